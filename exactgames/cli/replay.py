"""`exactgames replay`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from exactgames.cli import common, playing
from exactgames.exact.errors import InputError
from exactgames.formats.output import output_file

DEFAULT_STAGES = 1000
_EXPORTS, _PICTURES = (".csv", ".jsonl"), (".png", ".svg", ".pdf")

Nature = Annotated[
    str, typer.Option(metavar="NAME", help="Such as random, greedy, cycle:L,R or recorded:FILE.")
]
Stages = Annotated[
    int | None, typer.Option(min=0, help=f"By default {DEFAULT_STAGES}, or all of a recorded history.")
]
Exports = Annotated[
    list[Path] | None,
    typer.Option(
        "--export", metavar="OUT", help="Write each stage to a .csv or .jsonl file. May be repeated."
    ),
]
Plot = Annotated[Path | None, typer.Option(metavar="OUT", help="Draw the run in a .png, .svg or .pdf file.")]

VERDICT_KEYS = ("stages", "checks", "violations")


def run(
    file: common.File,
    strategy: playing.Name = "blackwell",
    nature: Nature = "random",
    stages: Stages = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same run.")] = 0,
    options: playing.Options = None,
    formulas: playing.Formulas = None,
    skipped: playing.Skipped = None,
    exports: Exports = None,
    plot: Plot = None,
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    player: common.Player = 1,
    time_limit: playing.TimeLimit = None,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    listing: playing.Listing = False,
    as_json: common.AsJson = False,
) -> None:
    """Play a strategy, and check each line of its proof at each stage."""
    from exactgames.formats.runs import CsvExport, JsonLinesExport
    from exactgames.replay import Rate, replay

    problem = common.load_problem(file, assignments, rationalize, target, read=read)
    played = playing.strategy_for(problem, strategy, options, player)
    opponent, inputs = playing.nature_for(problem, played, nature)
    claims = playing.claims_for(played, formulas, skipped)
    for claim in claims:
        if isinstance(claim, Rate) and claim.name in (formulas or ()):
            raise InputError(f"--check {claim.name!r}: one run cannot check an expectation; use worst-case")
    for path, suffixes in [
        *((path, _EXPORTS) for path in exports or ()),
        *([(plot, _PICTURES)] if plot else []),
    ]:
        if path.suffix.lower() not in suffixes:
            raise InputError(f"{path}: the name must end in {' or '.join(suffixes)}")
        common.require_writable(path, file, *inputs)
    if stages is None:
        stages = getattr(opponent, "length", None) or DEFAULT_STAGES
    with ExitStack() as files, common.progress_display() as progress:
        observers: list[Any] = []
        for path in exports or ():
            stream = files.enter_context(output_file(path))
            observers.append(
                CsvExport(stream, claims) if path.suffix.lower() == ".csv" else JsonLinesExport(stream)
            )
        result = replay(
            played,
            opponent,
            stages,
            seed=seed,
            inequalities=claims,
            observers=observers,
            time_limit=time_limit,
            progress=progress,
        )
    if plot:
        from exactgames.reports.plots import plot_run

        with output_file(plot) as stream:
            plot_run(result).savefig(stream.buffer, format=plot.suffix.lower()[1:], dpi=150)
    status = common.Status.UNDECIDED if result.out_of_time else common.Status.ANSWERED
    common.finish(
        playing.as_read(problem, opponent, result, as_json),
        as_json,
        common.Status.FALSE if result.violations else status,
    )
