"""`exactgames worst-case`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from exactgames.cli import common, playing
from exactgames.exact.errors import InputError
from exactgames.formats.output import output_file

Eta = Annotated[
    str | None,
    typer.Option(metavar="DISTANCE", help="Also maximise the probability of this distance or more."),
]
Since = Annotated[
    int | None, typer.Option(min=1, metavar="STAGE", help="Count --eta at any stage from this one on.")
]
WorstFree = Annotated[
    bool, typer.Option("--worst-free-moves", help="Where the text leaves a move free, make the worst.")
]
Nature = Annotated[
    str | None, typer.Option(metavar="NAME", help="Give the exact law against this Nature instead.")
]
Attaining = Annotated[
    Path | None, typer.Option(metavar="OUT", help="Write the Nature that attains the maximum, as CSV.")
]

VERDICT_KEYS = ("mean_square", "lower", "upper")


def run(
    file: common.File,
    horizon: Annotated[int, typer.Option(min=1, help="The number of stages.")],
    strategy: playing.Name = "blackwell",
    options: playing.Options = None,
    formulas: playing.Formulas = None,
    skipped: playing.Skipped = None,
    eta: Eta = None,
    since: Since = None,
    worst_free: WorstFree = False,
    attaining: Attaining = None,
    nature: Nature = None,
    max_states: Annotated[int | None, typer.Option(min=1, help="Raise or lower the limit on states.")] = None,
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    player: common.Player = 1,
    time_limit: playing.TimeLimit = None,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    listing: playing.Listing = False,
    as_json: common.AsJson = False,
) -> None:
    """Check a strategy on every play up to a horizon, and find Nature's exact best."""
    from exactgames.formats.runs import write_nature
    from exactgames.replay import law, worst_case

    problem = common.load_problem(file, assignments, rationalize, target, read=read)
    played = playing.strategy_for(problem, strategy, options, player)
    if nature and any([formulas, skipped, eta, since, worst_free, attaining]):
        raise InputError(
            "--nature gives a law, and takes no options about inequalities, tails or the worst play"
        )
    common.require_writable(attaining, file)
    with common.progress_display() as progress:
        limits: dict[str, Any] = {
            "max_states": max_states,
            "time_limit": time_limit,
            "progress": progress,
        }
        if nature:
            opponent, _ = playing.nature_for(problem, played, nature)
            distribution = law(played, opponent, horizon, **limits)
        else:
            claims = playing.claims_for(played, formulas, skipped)
            free: Any = "worst" if worst_free else "uniform"
            result = worst_case(
                played, horizon, inequalities=claims, eta=eta, since=since, free_moves=free, **limits
            )
    if nature:
        common.finish(playing.as_read(problem, opponent, distribution, as_json), as_json)
    if attaining:
        with output_file(attaining) as stream:
            write_nature(stream, result.nature)
    common.finish(
        common.AsRead(problem.reading, result),
        as_json,
        common.Status.FALSE if result.violated else common.Status.ANSWERED,
    )
