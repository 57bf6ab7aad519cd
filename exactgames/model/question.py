"""A game and a target, as users pass them to a function."""

from typing import Any

from exactgames.exact.errors import InputError
from exactgames.model.game import Game
from exactgames.model.target import Target


def read_question(game: Any, target: Any) -> tuple[Game, Target]:
    """Accept payoffs in place of a game, and a formula or a problem file's table in place of a set."""
    game = game if isinstance(game, Game) else Game(game)
    if not isinstance(target, Target):
        from exactgames.model.targets import read_target

        target = read_target(target, game.coordinates, {})
    if target.dimension != game.dimension:
        raise InputError(
            f"target: has dimension {target.dimension}, but the payoffs have dimension {game.dimension}"
        )
    return game, target
