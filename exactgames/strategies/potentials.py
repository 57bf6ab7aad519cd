"""Strategies that descend a potential Φ in place of the Euclidean distance (Perchet 2014, Section 1.4.3)."""

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from math import prod
from typing import Any

from exactgames.exact.balls import Real, exp, floor_of, log, sqrt
from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions import evaluate, quantity
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.numbers import to_fraction
from exactgames.exact.polynomials import ring
from exactgames.exact.vectors import Rational, Vector, primitive
from exactgames.sets.projection import BoxProjector
from exactgames.strategies.blackwell import ProjectedGame
from exactgames.strategies.machine import STATES_CACHED, Averaging, State, Weights, required
from exactgames.tables.arguments import to_positive, to_vector

# Rounding the soft-max gradient this finely adds s·K/2^24 to the rate, and keeps the linear programs short.
SOFTMAX_UNIT = 2**24


class Descent(Averaging):
    """It plays optimally in the game projected on the gradient of Φ at `point`, wherever that is not zero.

    Φ is a polynomial in the coordinates, or a function of the point that returns its value and its gradient.
    """

    def __init__(self, game: Any, target: Any = None, potential: Any = None, kappa: Any = None) -> None:
        super().__init__(game, target)
        self.projected, self.function = ProjectedGame(self.payoffs), required(potential, "potential")
        if not callable(potential):
            context = ring(self.game.dimension)
            variables = dict(zip(self.game.coordinates, context.gens()))
            with located("potential"):
                self.polynomial = evaluate(
                    quantity(str(potential)), variables, lambda c: context.constant(to_flint(c))
                )
            self.partials = [self.polynomial.derivative(i) for i in range(self.game.dimension)]
        elif kappa is None:
            raise InputError("a potential that is given as a function needs kappa, a bound on its curvature")

        self.kappa = self.default_kappa() if kappa is None else to_positive(kappa, "kappa")

    @abstractmethod
    def default_kappa(self) -> Fraction:
        """The constant of the proof, for a polynomial."""

    def point(self, state: State) -> Vector:
        return self.average(state)

    def potential(self, z: Vector) -> Fraction:
        if callable(self.function):
            return to_fraction(self.function(z)[0])
        return from_flint(self.polynomial(*map(to_flint, z)))

    def gradient(self, z: Vector) -> Vector:
        if callable(self.function):
            return to_vector(self.function(z)[1], "gradient", len(z))
        point = list(map(to_flint, z))
        return tuple(from_flint(partial(*point)) for partial in self.partials)

    def weights(self, state: State) -> Weights:
        direction = primitive(self.gradient(self.point(state)))
        return self.projected.mix(direction) if any(direction) else (0,) * len(self.rows)

    def quantities(self, state: State) -> dict[str, Real]:
        return super().quantities(state) | {"potential": self.potential(self.point(state))}

    def curvature(self, steps: Sequence[Rational]) -> Fraction:
        """Bounds vᵀ·D²Φ(z)·v for |v_i| <= steps[i], and z no larger in any coordinate than a payoff."""
        sizes = [Fraction(max(map(abs, values))) for values in self.by_coordinate]
        total = Fraction(0)
        for i, j in product(range(len(steps)), repeat=2):
            for powers, weight in self.partials[i].derivative(j).terms():
                monomial = prod(size ** int(power) for size, power in zip(sizes, powers))
                total += abs(from_flint(weight)) * monomial * steps[i] * steps[j]
        return total

    @cached_property
    def by_coordinate(self) -> list[Vector]:
        return list(zip(*(g for row in self.game.payoffs for g in row)))


class Potential(Descent):
    """Descend Φ at the average payoff, so that E Φ falls to `level` (Perchet 2014, Thm 1.8 and Cor 1.13).

    It descends below the level too, which the theorem needs. `beta` is the strength claimed for the descent,
    and `kappa` bounds half the curvature of Φ between two averages.
    """

    def __init__(
        self,
        game: Any,
        target: Any = None,
        potential: Any = None,
        level: Any = 0,
        beta: Any = 1,
        kappa: Any = None,
    ) -> None:
        super().__init__(game, target, potential, kappa)
        with located("level"):
            self.level = to_fraction(level)
        self.beta = to_positive(beta, "beta")

    def default_kappa(self) -> Fraction:
        return self.curvature([max(values) - min(values) for values in self.by_coordinate]) / 2


class CumulativePotential(Descent):
    """Descend Φ at the sum of the payoffs, so that E Φ grows at most linearly (Perchet 2014, Prop 1.14).

    `kappa` bounds gᵀ·D²Φ·g everywhere. It is worked out if Φ is quadratic.
    """

    def point(self, state: State) -> Vector:
        return tuple(Fraction(total, self.denominator) for total in state[self.summed])

    def default_kappa(self) -> Fraction:
        if self.polynomial.total_degree() > 2:
            raise InputError("the curvature of this potential is unbounded, so kappa must be given")
        return self.curvature([max(map(abs, values)) for values in self.by_coordinate])


class SoftMax(Averaging):
    """Approach a box in the sup norm, by the soft-max potential with doubling (Perchet 2014, Cor 1.16).

    h is 0 followed by the excess of the payoff over each side of the box, and the memory is its sum H over
    the current block. Block k has 2^k stages, and there Φ(H) = log(Σ exp(η H_i))/η. The gradient of Φ is
    rounded to multiples of 1/SOFTMAX_UNIT of its largest entry. The distance is that of the sup norm.
    """

    def __init__(self, game: Any, target: Any = None) -> None:
        super().__init__(game, target)
        if not isinstance(box := self.projector, BoxProjector):
            raise InputError("the target must be a box")
        self.unit = self.denominator * box.denominator
        sides = [
            (k, sign, end * self.denominator)
            for sign, ends in ((1, box.upper), (-1, box.lower))
            for k, end in enumerate(ends)
            if end is not None
        ]
        self.excesses = [
            [(0, *(sign * (g[k] * box.denominator - end) for k, sign, end in sides)) for g in row]
            for row in self.payoffs
        ]
        self.projected = ProjectedGame(self.excesses)
        self.memory = (0,) * len(self.excesses[0][0])
        if len(self.memory) == 1:
            raise InputError("the box must have a side")
        self.size = Fraction(max(max(map(abs, h)) for row in self.excesses for h in row) or 1, self.unit)
        """s, the largest entry of h in absolute value."""
        self._share = lru_cache(STATES_CACHED)(self._rounded_share)

    def rate(self, n: int) -> Real:
        """η for stage n + 1: √(2·log K / 2^k)/s, where h has K entries."""
        return sqrt(2 * log(len(self.memory)) / Fraction(2) ** ((n + 1).bit_length() - 1)) / self.size

    def _rounded_share(self, block: int, lag: int) -> int:
        """exp(−η·lag), for an entry of H that is `lag` below the largest."""
        return floor_of(lambda: SOFTMAX_UNIT * exp(self.rate(2**block - 1) * Fraction(-lag, self.unit)))

    def gradient(self, state: State) -> list[int]:
        sums, block = self.remembered(state), (state[0] + 1).bit_length() - 1
        top = max(sums)
        return [self._share(block, top - total) for total in sums]

    def weights(self, state: State) -> Weights:
        return self.projected.mix(self.gradient(state))

    def remember(self, state: State, a: int, b: int) -> tuple[int, ...]:
        if (state[0] + 2).bit_count() == 1:  # the block ends
            return self.memory
        return tuple(total + entry for total, entry in zip(self.remembered(state), self.excesses[a][b]))

    def squared_distance(self, state: State) -> Real:
        offset, denominator = self.projector.offset(*self.position(state))
        return Fraction(max(map(abs, offset)), denominator) ** 2
