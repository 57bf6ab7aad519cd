"""A game and a target, as users pass them to a function."""

from collections.abc import Mapping
from typing import Any

from exactgames.exact.errors import InputError
from exactgames.model.game import Game
from exactgames.model.problem import Problem
from exactgames.model.target import Target
from exactgames.model.targets import read_target


def read_question(game: Any, target: Any = None) -> tuple[Game, Target]:
    """Accept payoffs or a `Problem` in place of a game, and a formula or a file's table in place of a set."""
    parameters: Mapping[str, Any] = {}
    if isinstance(game, Problem):
        game, parameters, target = (
            game.game,
            game.parameters,
            game.required_target() if target is None else target,
        )
    game = game if isinstance(game, Game) else Game(game)
    if target is None:
        raise InputError("target: is missing")
    if not isinstance(target, Target):
        target = read_target(target, game.coordinates, parameters)
    if target.dimension != game.dimension:
        raise InputError(
            f"target: has dimension {target.dimension}, but the payoffs have dimension {game.dimension}"
        )
    return game, target
