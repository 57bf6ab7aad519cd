"""Projected gradient ascent on the simplex (Perchet 2014, proof of Thm 2.1, after Zinkevich 2003)."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from exactgames.exact.mixes import apportioned
from exactgames.strategies.machine import State, Weights
from exactgames.strategies.regret.blocks import Blocks, ceil_root
from exactgames.strategies.regret.family import RegretStrategy

# Multiples of every small number, so that the first projections need no rounding.
_DIVISIBLE = 720720**2


def nearest_mix(point: Sequence[int], total: int) -> list[int]:
    """The projection on {x >= 0, Σx = total}, each entry rounded by less than 1."""
    ranked = sorted(point, reverse=True)
    count, excess = max(
        (k, top - total) for k, top in enumerate(accumulate(ranked), 1) if k * ranked[k - 1] > top - total
    )
    return apportioned([max(count * entry - excess, 0) for entry in point], total)


class ProjectedGradient(RegretStrategy):
    """Add η times the payoffs to the mix, and project it on the simplex.

    η is 1/⌈√(A·horizon)⌉. Without a horizon, the strategy starts afresh on blocks of 1, 2, 4, ... stages.

    The payoffs U of a column are scaled to lie in [0, 1] with least entry 0. A projection then brings the mix
    nearer to every action by at least η²(ΣU)²/A in squared distance, and the mix is kept on a lattice so fine
    that rounding uses less than that. So the inequalities of the proof hold as printed.

    >>> strategy = ProjectedGradient([[1, 0], [0, 1]], horizon=8)
    >>> strategy.mixed(strategy.step(strategy.start, 1, 0))
    (Fraction(5, 8), Fraction(3, 8))
    """

    def __init__(self, game: Any, horizon: Any = None) -> None:
        super().__init__(game)
        self.blocks = Blocks(horizon)
        self.gains = [[regret - min(column) for regret in column] for column in self.payoffs[0]]
        self.memory = self._uniform(0)

    def inverse_step(self, n: int) -> int:
        """1/η after n stages, for payoffs in units of 1/denominator."""
        return self.spread * ceil_root(len(self.rows) * self.blocks.length(n))

    def _uniform(self, n: int) -> tuple[int, ...]:
        return (8 * self.inverse_step(n) ** 2 * _DIVISIBLE,) * len(self.rows)

    def weights(self, state: State) -> Weights:
        return state[self.summed.stop :]  # type: ignore[no-any-return]

    def ascended(self, n: int, mix: Weights, b: int) -> list[int]:
        """The projection of mix + ηU, with the same total."""
        stride = (total := sum(mix)) // self.inverse_step(n)
        return nearest_mix([weight + stride * gain for weight, gain in zip(mix, self.gains[b])], total)

    def remember(self, state: State, a: int, b: int) -> tuple[int, ...]:
        if self.blocks.starts(state[0] + 1):
            return self._uniform(state[0] + 1)
        return tuple(self.ascended(state[0], state[self.summed.stop :], b))
