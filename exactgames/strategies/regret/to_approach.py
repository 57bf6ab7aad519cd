"""Approachability from a rule without regret (Perchet 2014, Section 4.5, after Abernethy et al. 2011)."""

from fractions import Fraction
from functools import lru_cache
from math import ceil, isqrt, trunc
from typing import Any

from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Vector, dot, primitive
from exactgames.model.game import Game
from exactgames.reductions.reduction import identity
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.shapes import box
from exactgames.sets.target import Target
from exactgames.strategies.machine import Averaging, State, Weights
from exactgames.strategies.projected import ProjectedGame
from exactgames.strategies.regret.blocks import Blocks, ceil_root
from exactgames.strategies.regret.family import STATES_CACHED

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

    def __init__(self, game: Game, target: Target, horizon: Any = None) -> None:
        super().__init__(game, target)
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
        return state[self.summed.stop :]  # type: ignore[no-any-return]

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
