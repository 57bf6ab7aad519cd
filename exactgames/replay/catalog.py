"""Natures and learners: by name, as functions or classes, or from a user's file."""

from collections.abc import Callable
from typing import Any

from exactgames.exact.errors import InputError, located, unknown
from exactgames.model.game import Game
from exactgames.model.normal_form import NormalForm
from exactgames.replay import natures
from exactgames.replay.natures import Nature
from exactgames.replay.worst import worst_case
from exactgames.strategies.calibration.forecaster import Forecaster
from exactgames.strategies.catalog import load_definition, make_strategy, names_a_file
from exactgames.strategies.machine import Strategy
from exactgames.strategies.protocol import accepts, require_methods, require_strategy
from exactgames.strategies.regret.family import RegretStrategy

_METHODS = {
    "move(self, n, state, memory)": "a column, or a weight for each column",
    "step(self, memory, a, b)": "her memory after row a and column b",
    "row(self, n, state)": "None",
}


def make_learner(strategy: Any, game: Game) -> Strategy:
    """A strategy for one player's scalar game, from its name, or from a class or a function of the game."""
    if not isinstance(strategy, str) and not callable(strategy):
        raise InputError("strategies: give a name, or a class or function that takes the player's game")
    takes_game = callable(strategy) and accepts(strategy, 1)
    made = require_strategy(strategy(game) if takes_game else make_strategy(strategy, game))
    if isinstance(made, Forecaster) or (len(made.rows), len(made.columns)) != (
        len(game.rows),
        len(game.columns),
    ):
        raise InputError(
            f"{getattr(strategy, '__name__', strategy)!r} is not a regret strategy for the player's "
            f"{len(game.rows)} x {len(game.columns)} game. Your own class must take that game, and set "
            "rows = game.rows and columns = game.columns"
        )
    return made


def learner(strategy: Strategy, name: Any = "regret-matching") -> Nature:
    """Nature plays a regret strategy too, in the zero-sum game; by default regret matching."""
    if not isinstance(strategy, RegretStrategy):
        raise InputError("plays against a regret strategy only; derive your own from RegretStrategy")
    game = NormalForm.from_game(strategy.scalar_game)
    return natures.OtherPlayers(strategy, game, [make_learner(name, game.player_game(2))])


def _worst(strategy: Strategy, horizon: Any) -> Nature:
    """The exact worst case for the expected squared distance at the last stage."""
    return worst_case(strategy, horizon, inequalities=[]).nature


NATURES: dict[str, Callable[..., Nature]] = {
    "random": natures.FixedMix,
    "fixed": natures.FixedMix,
    "cycle": natures.Cycle,
    "greedy": natures.Greedy,
    "excluding": natures.Excluding,
    "worst": _worst,
    "zapechelnyuk": natures.Zapechelnyuk,
    "learner": learner,
    "oakes-dawid": natures.OakesDawid,
}


def make_nature(nature: Any, strategy: Strategy, stages: int | None = None) -> Nature:
    """A Nature from her name, with any argument after a colon, or from a function of the stage, or a class.

    A function or a class may be named as "file.py:Name".

    >>> from exactgames.strategies import make_strategy
    >>> make_nature("fixed:1/4, 3/4", make_strategy("regret-matching", [[1, 0], [0, 1]])).weights
    (1, 3)
    """
    if isinstance(nature, str):
        name, _, argument = (part.strip() for part in nature.partition(":"))
        if (name := name.lower().replace("_", "-")) in NATURES:
            with located(name):
                return _named(name, argument, strategy, stages)
        if not names_a_file(nature):
            raise unknown("Nature", name, NATURES)
        nature = load_definition(nature)
    if isinstance(nature, type):
        if not issubclass(nature, Nature):
            raise InputError(f"{nature.__name__}: derive the class from exactgames.Nature")
        if not accepts(nature, 1):
            raise InputError(f"{nature.__name__}: write its constructor as __init__(self, strategy)")
        nature = nature(strategy)
    if isinstance(nature, Nature):
        with located(type(nature).__name__):
            require_methods(nature, _METHODS)
        return nature
    if not callable(nature) or not accepts(nature, 1):
        raise InputError("Nature must be a name, a function of the stage, or a Nature")
    return natures.FromFunction(strategy, nature)


def _named(name: str, argument: str, strategy: Strategy, stages: int | None) -> Nature:
    if argument:
        if not accepts(NATURES[name], 2):
            raise InputError("takes nothing after a colon")
        return NATURES[name](strategy, argument)
    if name == "fixed":
        raise InputError("needs a column or a mix, as in fixed:1/3,2/3")
    return _worst(strategy, stages) if name == "worst" else NATURES[name](strategy)
