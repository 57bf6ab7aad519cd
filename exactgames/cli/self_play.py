"""`exactgames self-play`."""

from typing import Annotated

import typer

from exactgames.cli import common

Strategies = Annotated[
    list[str] | None,
    typer.Option(
        "--strategy", metavar="NAME", help="A regret strategy for all; or repeat it for each player."
    ),
]


def run(
    file: common.File,
    strategy: Strategies = None,
    stages: Annotated[int, typer.Option(min=1, help="How many stages to play.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same play.")] = 0,
    assignments: common.Assignments = None,
    rationalize: common.Rationalize = False,
    read: common.Read = None,
    as_json: common.AsJson = False,
) -> None:
    """Let every player learn, by default with regret matching, and check each one's inequalities."""
    from exactgames.formats.games import read_normal_form
    from exactgames.replay.learners import self_play

    game = read_normal_form(
        file, parameters=common.parameters(assignments), rationalize=rationalize, read=read
    )
    names = strategy or ["regret-matching"]
    with common.progress_display() as progress:
        result = self_play(game, names if names[1:] else names[0], stages, seed=seed, progress=progress)
    common.finish(
        common.AsRead(game.reading, result),
        as_json,
        common.Status.FALSE if result.violations else common.Status.ANSWERED,
    )
