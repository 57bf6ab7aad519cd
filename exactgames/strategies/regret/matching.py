"""Blackwell's strategy for the negative orthant of regrets, in closed form."""

from typing import Any

from exactgames.strategies.machine import State, Weights
from exactgames.strategies.regret.family import RegretStrategy


class RegretMatching(RegretStrategy):
    """Play each action in proportion to its positive regret (Perchet 2014, Prop 4.1).

    >>> strategy = RegretMatching([[3, 0, 1], [0, 2, 1]])
    >>> strategy.mixed(strategy.step(strategy.step(strategy.start, 0, 1), 1, 0))
    (Fraction(3, 5), Fraction(2, 5))
    """

    vectorized = True

    def __init__(self, game: Any) -> None:
        super().__init__(game)

    def weights(self, state: State) -> Weights:
        return [regret * (regret > 0) for regret in state[self.summed]]


class PhiRegretMatching(RegretStrategy):
    """Play an invariant measure of the positive regrets of a family of maps (Perchet 2014, Thm 4.1)."""

    def weights(self, state: State) -> Weights:
        return self.fixed_point(state[self.summed])


class InternalRegretMatching(PhiRegretMatching):
    """Play an invariant measure of the positive internal regrets (Perchet 2014, Prop 4.3)."""

    def __init__(self, game: Any) -> None:
        super().__init__(game, "internal")


class SwapRegretMatching(PhiRegretMatching):
    """Play an invariant measure of the positive regrets of all maps from actions to actions."""

    def __init__(self, game: Any) -> None:
        super().__init__(game, "swap")
