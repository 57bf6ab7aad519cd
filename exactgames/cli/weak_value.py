"""`exactgames weak-value`."""

from typing import Annotated

import typer

from exactgames.cli import common
from exactgames.exact.errors import located

Horizon = Annotated[int, typer.Option(metavar="N", min=1, help="The number of stages.")]

VERDICT_KEYS = ("value",)


def run(
    file: common.File,
    horizon: Horizon,
    assignments: common.Assignments = None,
    target: common.TargetFormula = None,
    player: common.Player = 1,
    time_limit: common.TimeLimit = common.DEFAULT_TIME_LIMIT,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    as_json: common.AsJson = False,
) -> None:
    """Solve the game of N stages whose payoff is the final squared distance to the target."""
    from exactgames.approach.nonconvex.horizon import finite_horizon_value

    problem = common.load_problem(file, assignments, rationalize, target, read=read)
    with located(file), common.progress_display() as progress:
        answer = finite_horizon_value(
            problem.game,
            problem.required_target(),
            horizon,
            time_limit=time_limit,
            player=player,
            progress=progress,
        )
    common.finish(common.AsRead(problem.reading, answer), as_json, common.answered(answer.value))
