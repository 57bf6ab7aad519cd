"""Blackwell's strategy for weighted averages."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from exactgames.exact.errors import located
from exactgames.exact.expressions import constant
from exactgames.exact.vectors import Rational, over_common_denominator
from exactgames.model.game import Game
from exactgames.sets.target import Target
from exactgames.strategies.blackwell import Blackwell
from exactgames.strategies.machine import State
from exactgames.tables.arguments import to_positive


class Weighted(Blackwell):
    """Blackwell's strategy on the average in which stage n has the weight ω_n (Perchet 2014, Prop 1.10).

    `weights` is a formula in n, or a function of n, with positive rational values. The state is (n, *sums,
    Ω_n).

    >>> from exactgames.sets.shapes import box
    >>> strategy = Weighted([[1, -1], [-1, 1]], box(0, 0), weights="n^2")
    >>> strategy.average(strategy.step(strategy.step(strategy.start, 0, 0), 0, 1))
    (Fraction(-3, 5),)
    """

    def __init__(self, game: Game, target: Target, weights: Any = "n") -> None:
        super().__init__(game, target)
        self.rule, self.memory = weights, (0,)
        self.weight = lru_cache(4096)(self._weight)
        self.weight(1)

    def _weight(self, n: int) -> Rational:
        with located(f"weights at n = {n}"):
            given = self.rule(n) if callable(self.rule) else constant(str(self.rule), {"n": Fraction(n)})
        weight = to_positive(given, f"weights at n = {n}")
        return weight.numerator if weight.denominator == 1 else weight

    def step(self, state: State, a: int, b: int) -> State:
        weight = self.weight(state[0] + 1)
        sums = [total + weight * entry for total, entry in zip(state[self.summed], self.payoffs[a][b])]
        return (state[0] + 1, *sums, state[-1] + weight)

    def position(self, state: State) -> tuple[Sequence[int], int]:
        (*sums, mass), _ = over_common_denominator(state[1:])
        return sums, mass * self.denominator or 1
