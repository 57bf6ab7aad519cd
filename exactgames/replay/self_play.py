"""Learners against each other (Perchet 2014, Section 2.3.1)."""

from typing import Any

from exactgames.exact.errors import InputError
from exactgames.model.game import Game
from exactgames.replay.natures import Nature
from exactgames.strategies.machine import State, Strategy, Weights
from exactgames.strategies.names import make_strategy
from exactgames.strategies.regret import RegretStrategy


def _learner(strategy: Any, game: Game) -> RegretStrategy:
    """A regret strategy for `game`, from its name or from a function of the game."""
    made = make_strategy(strategy, game) if isinstance(strategy, str) else strategy(game)
    if not isinstance(made, RegretStrategy):
        raise InputError(f"{strategy!r} is not a regret strategy")
    return made


class Learner(Nature):
    """Nature plays a regret strategy too, in the zero-sum game; by default regret matching."""

    def __init__(self, strategy: Strategy, name: Any = "regret-matching") -> None:
        super().__init__(strategy)
        if not isinstance(strategy, RegretStrategy):
            raise InputError("learner: plays against a regret strategy only")
        losses = [[-gain for (gain,) in column] for column in zip(*strategy.scalar_game.payoffs)]
        self.learner = _learner(name, Game(losses, strategy.columns, strategy.rows))
        self.start = self.learner.start

    def move(self, n: int, state: State, memory: Any) -> Weights:
        return self.learner.played(memory)

    def step(self, memory: Any, a: int, b: int) -> Any:
        return self.learner.step(memory, b, a)
