"""Projected gradient ascent: on the simplex for regret, and on the unit ball for approachability.

The step is tuned to a horizon, so without one the ascent starts afresh on blocks that double (Perchet 2014, proof
of Thm 2.1, after Zinkevich 2003; Section 4.5, after Abernethy et al. 2011).
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import ceil, isqrt, trunc
from typing import Any

from exactgames.exact.errors import InputError
from exactgames.exact.mixes import apportioned
from exactgames.exact.vectors import Vector, dot, primitive
from exactgames.reductions.reduction import identity
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.shapes import box
from exactgames.strategies.blackwell import ProjectedGame
from exactgames.strategies.machine import STATES_CACHED, Averaging, State, Weights
from exactgames.strategies.regret.family import RegretStrategy
from exactgames.tables.arguments import to_count


def ceil_root(value: int) -> int:
    """The least positive integer whose square is at least `value`."""
    return isqrt(max(value, 1) - 1) + 1


class Blocks:
    """Blocks of `horizon` stages or, without one, of 1, 2, 4, ... stages. The rule starts afresh in each."""

    def __init__(self, horizon: Any = None) -> None:
        self.horizon = None if horizon is None else to_count(horizon, "horizon")

    def length(self, n: int) -> int:
        """Of the block that holds the stage after n stages."""
        return self.horizon or 1 << (n + 1).bit_length() - 1

    def starts(self, n: int) -> bool:
        """Whether a block starts after n stages."""
        return n % self.horizon == 0 if self.horizon else n + 1 == self.length(n)

    def begun(self, n: int) -> Iterator[tuple[int, int]]:
        """The first stage, from 0, and the number of stages played, of each block begun in n stages."""
        first = 0
        while first < n:
            yield first, min(self.length(first), n - first)
            first += self.length(first)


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
        return self.remembered(state)

    def ascended(self, n: int, mix: Weights, b: int) -> list[int]:
        """The projection of mix + ηU, with the same total."""
        stride = (total := sum(mix)) // self.inverse_step(n)
        return nearest_mix([weight + stride * gain for weight, gain in zip(mix, self.gains[b])], total)

    def remember(self, state: State, a: int, b: int) -> tuple[int, ...]:
        if self.blocks.starts(state[0] + 1):
            return self._uniform(state[0] + 1)
        return tuple(self.ascended(state[0], self.remembered(state), b))


# Projecting from radius r gains (r − 1)² in the proof. From this far out, that pays for rounding to
# 1/_LATTICE.
_OUTSIDE = Fraction(1025, 1024) ** 2
_LATTICE = 1 << 48


class FromRegret(Averaging):
    """Learn a direction θ in the unit ball by gradient ascent, and play optimally in the game along θ.

    The distance from z to C is the largest ⟨θ, z − c(θ)⟩ on the ball, where c(θ) is a point of C that
    maximises ⟨θ, ·⟩. So θ climbs along g − c(θ); for C = {0} that is the payoff itself. C is a polyhedron,
    cut here to the box around the payoffs. The memory is θ.
    """

    def __init__(self, game: Any, target: Any = None, horizon: Any = None) -> None:
        super().__init__(game, target)
        game, target = self.game, self.target
        if not isinstance(target, Polyhedron):
            raise InputError("the target must be a polyhedron")
        payoffs = [g for row in game.payoffs for g in row]
        self.body = target & box(list(map(min, zip(*payoffs))), list(map(max, zip(*payoffs))))
        if self.body.is_empty:
            raise InputError("no average of the payoffs is in the target")
        self.blocks, self.projected = Blocks(horizon), ProjectedGame(self.payoffs)
        self.memory = (Fraction(0),) * game.dimension
        self.support_point = lru_cache(STATES_CACHED)(self._support_point)
        ends = [
            [self._support_point(tuple(sign * entry for entry in axis))[i] for sign in (-1, 1)]
            for i, axis in enumerate(identity(game.dimension))
        ]
        self.squared_reach = max(
            Fraction(sum(max((z - end) ** 2 for end in pair) for z, pair in zip(g, ends))) for g in payoffs
        )
        """An upper bound on ‖g − c‖²."""

    def _support_point(self, direction: Vector) -> Vector:
        return (self.body.support_point(direction) or ())[: len(direction)]

    def direction(self, state: State) -> Vector:
        return self.remembered(state)

    def inverse_step(self, n: int) -> Fraction:
        """1/η after n stages: √(squared_reach × the block's length), rounded up."""
        top, bottom = self.squared_reach.as_integer_ratio()
        return Fraction(ceil_root(top * bottom * self.blocks.length(n)), bottom)

    def weights(self, state: State) -> Weights:
        theta = self.direction(state)
        return self.projected.mix(primitive(theta)) if any(theta) else (0,) * len(self.rows)

    def climbed(self, state: State, a: int, b: int) -> Vector:
        """θ + η(g − c(θ))."""
        theta, inverse = self.direction(state), self.inverse_step(state[0])
        moves = zip(theta, self.game.payoffs[a][b], self.support_point(theta))
        return tuple(old + (g - c) / inverse for old, g, c in moves)

    def into_ball(self, theta: Vector) -> Vector:
        if (square := dot(theta, theta)) <= _OUTSIDE:
            return theta
        norm = Fraction(isqrt(ceil(square * _LATTICE**2)) + 1, _LATTICE)
        return tuple(Fraction(trunc(entry / norm * _LATTICE), _LATTICE) for entry in theta)

    def remember(self, state: State, a: int, b: int) -> Vector:
        return self.memory if self.blocks.starts(state[0] + 1) else self.into_ball(self.climbed(state, a, b))
