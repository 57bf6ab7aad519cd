"""The commands on one matrix, a game in normal form or a chain: value, equilibrium, convert and invariant."""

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
from exactgames.cli.options import (
    DEFAULT_TIME_LIMIT,
    AsJson,
    CertificatePath,
    ChainOptions,
    File,
    FileOptions,
    TimeLimit,
    read_with,
)
from exactgames.cli.running import guarded, verdict_keys
from exactgames.exact.errors import InputError, located
from exactgames.exact.words import plain
from exactgames.formats.files import output_file

Hannan = Annotated[bool, typer.Option("--hannan", help="Use the Hannan set, not the correlated equilibria.")]
Distribution = Annotated[
    str | None,
    typer.Option(metavar="FILE_OR_ROWS", help='Test this joint distribution, such as "1/3, 1/3; 1/3, 0".'),
]
ReadDistribution = Annotated[
    list[str] | None, typer.Option(metavar="WORD", help="As --read, for the distribution: sheet=NAME, say.")
]
Objective = Annotated[
    str | None,
    typer.Option(
        metavar="FORMULA", help="A linear formula in the payoffs u1, u2, ... The default is their sum."
    ),
]
OnlyPlayer = Annotated[
    str | None, typer.Option(metavar="NAME_OR_NUMBER", help="Count only this player's deviations.")
]
RowPlayer = Annotated[
    str,
    typer.Option(metavar="NAME_OR_NUMBER", help="Who chooses rows, against all the others. Not for .nfg."),
]
Own = Annotated[
    bool, typer.Option("--own", help="Keep only that player's payoff, as a CSV file always does.")
]
Trees = Annotated[bool, typer.Option("--trees", help="Also derive the measures from spanning trees.")]
Drawing = Annotated[Path | None, typer.Option(metavar="OUT", help="Draw the chain, as .svg, .pdf or .png.")]


@verdict_keys("value", "evidence")
def value(
    file: File,
    options: FileOptions,
    certificate: CertificatePath = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    as_json: AsJson = False,
) -> None:
    """Find the value of a zero-sum game, and an optimal mix for each player."""
    require_writable(certificate, file)
    game = options.normal_form(file)
    with located(file):
        result = eg.zero_sum_value(game, time_limit=time_limit)
    write_certificate(certificate, result.certificate)
    finish(result, as_json, reading=game.reading)


@verdict_keys("value", "evidence")
def equilibrium(
    file: File,
    options: FileOptions,
    hannan: Hannan = False,
    distribution: Distribution = None,
    read_distribution: ReadDistribution = None,
    maximize: Objective = None,
    player: OnlyPlayer = None,
    certificate: CertificatePath = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    as_json: AsJson = False,
) -> None:
    """Find the best correlated equilibrium or element of the Hannan set, or test a distribution."""
    from exactgames.equilibria.games import EquilibriumSet
    from exactgames.equilibria.membership import membership
    from exactgames.equilibria.optimum import optimum
    from exactgames.formats import games

    if distribution is not None and maximize is not None:
        raise InputError("give --distribution to test one, or --maximize to find one, but not both")
    if read_distribution and distribution is None:
        raise InputError("--read-distribution needs --distribution FILE")
    require_writable(certificate, file, distribution or file)
    game = options.normal_form(file)
    equilibria, reading = EquilibriumSet.of(game, "hannan" if hannan else "correlated", player), game.reading
    result: eg.Membership | eg.Optimum
    if distribution is None:
        result = optimum(equilibria, maximize, time_limit)
    else:
        with read_with("--read-distribution"):
            weights = games.read_distribution(
                distribution, game, rationalize=options.rationalize, read=read_distribution
            )
        reading += tuple(f"The distribution: {sentence}" for sentence in getattr(weights, "reading", ()))
        result = membership(equilibria, weights)
    write_certificate(certificate, result.certificate)
    finish(result, as_json, reading=reading)


@guarded
def convert(
    file: File,
    output: Annotated[Path, typer.Argument(metavar="OUT", help="A .nfg, .csv, .toml or .json file.")],
    options: FileOptions,
    player: RowPlayer = "1",
    own: Own = False,
    as_json: AsJson = False,
) -> None:
    """Write a game as Gambit's .nfg, as CSV or as a problem file."""
    from exactgames.formats.games import write_game

    require_writable(output, file)
    game = options.normal_form(file)
    with output_file(output) as stream:
        write_game(stream, output.suffix.lower(), game, player, own)
    finish(Output({"output": str(output)}, plain(f"Wrote {output}.")), as_json, reading=game.reading)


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
