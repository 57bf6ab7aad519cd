"""`exactgames margin`."""

from typing import Annotated

import typer

from exactgames.cli import common
from exactgames.exact.errors import located

Precision = Annotated[str, typer.Option(metavar="EPS", help="How far apart the bounds may be.")]
Norm = Annotated[str, typer.Option(metavar="2|inf", help="2 for the Euclidean norm, inf for the sup norm.")]

VERDICT_KEYS = ("lower", "upper")


def run(
    file: common.File,
    precision: Precision = "1e-6",
    norm: Norm = "2",
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    player: common.Player = 1,
    time_limit: common.TimeLimit = common.DEFAULT_TIME_LIMIT,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    as_json: common.AsJson = False,
) -> None:
    """Bound how far a convex target is from being approachable, or how much room it has."""
    from exactgames.approach.margins import margin

    problem = common.load_problem(file, assignments, rationalize, target, read=read)
    with located(file), common.progress_display() as progress:
        bounds = margin(
            problem.game,
            problem.required_target(),
            precision=precision,
            norm=norm,
            player=player,
            time_limit=time_limit,
            progress=progress,
        )
    common.finish(common.AsRead(problem.reading, bounds), as_json, common.answered(bounds.settled or None))
