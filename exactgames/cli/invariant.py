"""`exactgames invariant`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from exactgames.cli import common
from exactgames.exact.errors import InputError, located
from exactgames.formats.output import output_file

if TYPE_CHECKING:
    from exactgames.chains.measures import InvariantMeasures
    from exactgames.chains.trees import TreeFormula

_PICTURES = (".svg", ".pdf", ".png")

Symbols = Annotated[
    str, typer.Option(metavar="P,Q,...", help="The names that stand as symbols in the entries.")
]
Trees = Annotated[bool, typer.Option("--trees", help="Also derive the measures from spanning trees.")]
Drawing = Annotated[Path | None, typer.Option(metavar="OUT", help="Draw the chain, as .svg, .pdf or .png.")]


class _Derived(NamedTuple):
    measures: "InvariantMeasures"
    formula: "TreeFormula"

    def to_json(self) -> dict[str, Any]:
        return self.measures.to_json() | self.formula.to_json()

    def __str__(self) -> str:
        from exactgames.model.display import own_lines

        return "\n".join([str(self.measures), "", *own_lines(self.formula)])


VERDICT_KEYS = ("measures", "evidence")


def run(
    file: common.File,
    certificate: common.CertificatePath = None,
    origin: common.Origin = None,
    symbols: Symbols = "",
    assignments: common.Assignments = None,
    trees: Trees = False,
    draw: Drawing = None,
    time_limit: common.TimeLimit = common.DEFAULT_TIME_LIMIT,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    as_json: common.AsJson = False,
) -> None:
    """Find every extreme invariant measure of a matrix, with its classes and periods."""
    from exactgames.chains.measures import invariant_measures
    from exactgames.chains.trees import spanning_trees
    from exactgames.formats.chains import read_chain

    if draw and draw.suffix.lower() not in _PICTURES:
        raise InputError(f"--draw: the file's name must end in one of {', '.join(_PICTURES)}")
    for output in (certificate, draw):
        common.require_writable(output, file)
    chain = read_chain(
        file,
        parameters=common.parameters(assignments),
        rationalize=rationalize,
        origin=origin,
        symbols=symbols.replace(",", " ").split(),
        read=read,
    ).chain
    with located(file):
        formula = spanning_trees(chain) if trees else None
        result = invariant_measures(chain, time_limit=time_limit)
    if draw:
        from exactgames.reports.chain_drawing import draw_chain

        figure = draw_chain(result)
        with output_file(draw) as stream:
            figure.savefig(stream.buffer, format=draw.suffix[1:].lower())
    common.write_certificate(certificate, result.certificate)
    common.finish(_Derived(result, formula) if formula else result, as_json)
