"""The command on chains: invariant."""

from pathlib import Path
from typing import Annotated

import typer

import exactgames as eg
from exactgames.cli.common import (
    PICTURES,
    Output,
    finish,
    require_suffix,
    require_writable,
    text_without,
    write_certificate,
)
from exactgames.cli.options import DEFAULT_TIME_LIMIT, AsJson, CertificatePath, ChainOptions, File, TimeLimit
from exactgames.cli.running import verdict_keys
from exactgames.exact.errors import located
from exactgames.formats.files import output_file

Trees = Annotated[bool, typer.Option("--trees", help="Also derive the measures from spanning trees.")]
Drawing = Annotated[Path | None, typer.Option(metavar="OUT", help="Draw the chain, as .svg, .pdf or .png.")]


@verdict_keys("measures", "evidence")
def invariant(
    file: File,
    options: ChainOptions,
    certificate: CertificatePath = None,
    trees: Trees = False,
    draw: Drawing = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    as_json: AsJson = False,
) -> None:
    """Find every extreme invariant measure of a matrix, with its classes and periods."""
    require_suffix(draw, PICTURES)
    for output in (certificate, draw):
        require_writable(output, file)
    chain = options.chain(file).chain
    with located(file):
        formula = eg.spanning_trees(chain) if trees else None
        measures = eg.invariant_measures(chain, time_limit=time_limit)
    if draw:
        with output_file(draw) as stream:
            eg.draw_chain(measures).savefig(stream.buffer, format=draw.suffix[1:].lower())
    write_certificate(certificate, measures.certificate)
    if formula is None:
        finish(measures, as_json)
    words = f"{measures}\n\n{text_without(chain.reading, formula)}"
    finish(Output(formula.to_json() | measures.to_json(), words), as_json)
