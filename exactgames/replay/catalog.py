"""Natures by name."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from exactgames.exact.errors import InputError, located, unknown
from exactgames.model.game import Game
from exactgames.model.normal_form import NormalForm
from exactgames.replay import natures
from exactgames.replay.natures import Nature
from exactgames.replay.worst import worst_case
from exactgames.strategies.catalog import make_strategy
from exactgames.strategies.machine import Strategy
from exactgames.strategies.regret.family import RegretStrategy


def make_learner(strategy: Any, game: Game) -> RegretStrategy:
    """A regret strategy for `game`, from its name or from a function of the game."""
    made = make_strategy(strategy, game) if isinstance(strategy, str) else strategy(game)
    if not isinstance(made, RegretStrategy):
        raise InputError(f"{strategy!r} is not a regret strategy")
    return made


def learner(strategy: Strategy, name: Any = "regret-matching") -> Nature:
    """Nature plays a regret strategy too, in the zero-sum game; by default regret matching."""
    if not isinstance(strategy, RegretStrategy):
        raise InputError("plays against a regret strategy only")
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
    """A Nature from a function of the stage, or from her name, with any argument after a colon.

    >>> from exactgames.strategies import make_strategy
    >>> make_nature("fixed:1/4, 3/4", make_strategy("regret-matching", [[1, 0], [0, 1]])).weights
    (1, 3)
    """
    if isinstance(nature, Nature):
        return nature
    if callable(nature):
        return natures.Calling(strategy, nature)
    if not isinstance(nature, str):
        raise InputError("Nature must be a name, a function of the stage, or a Nature")
    name, _, argument = (part.strip() for part in nature.partition(":"))
    name = name.lower().replace("_", "-")
    if (builder := NATURES.get(name)) is None:
        raise unknown("Nature", name, NATURES)
    arguments = [argument] if argument else [stages] * (name == "worst")
    with located(name):
        if len(arguments) >= len(signature(builder).parameters):
            raise InputError("takes nothing after a colon")
        if name == "fixed" and not argument:
            raise InputError("needs a column or a mix, as in fixed:1/3,2/3")
        return builder(strategy, *arguments)
