"""Rules without external regret that play the gradient of a potential of the cumulative regrets S.

If ⟨gradient, u⟩ = 0 and the entries of u span at most `spread`, then

    value(n + 1, S + u) <= value(n, S) + growth(n),   value(0, 0) = 0,   max S <= value(n, S) + shortfall(n),

so the regret after n stages is at most shortfall(n) + Σ growth. Regrets and `spread` are in one unit.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import isqrt

from flint import arb, fmpq, fmpq_poly

from exactgames.exact.balls import STEADY, Ball, Real, log, sqrt, to_arb, working_bits, working_precision
from exactgames.exact.linear import from_flint
from exactgames.exact.vectors import Rational, primitive
from exactgames.strategies.machine import STATES_CACHED, Weights

# Hoeffding's lemma leaves a slack of about rate³/192, far above a rounding of this size at any horizon in
# reach.
MIX_BITS = 128
_GUARD_BITS = 32  # so that the errors of exp stay below the last bit of a mix


class RegretPotential(ABC):
    """A smooth stand-in for the largest of `size` regrets."""

    bits = MIX_BITS
    """The binary places to which a mix may be rounded."""

    def __init__(self, size: int, spread: int) -> None:
        self.size, self.spread = size, spread

    @abstractmethod
    def gradient(self, n: int, regrets: Sequence[int]) -> Weights: ...

    @abstractmethod
    def value(self, n: int, regrets: Sequence[int]) -> Real: ...

    @abstractmethod
    def growth(self, n: int) -> Real: ...

    @abstractmethod
    def shortfall(self, n: int) -> Real: ...

    def regret_bound(self, n: int) -> Real:
        return self.shortfall(n) + sum(map(self.growth, range(n)))


class Logit(RegretPotential):
    """(1/r) log of the mean of exp(r·S), for a rate r that does not grow with n.

    The default is r = √(8 log size / n)/spread, that of exponential weights (Perchet 2014, Section 2.1.1).
    """

    def __init__(self, size: int, spread: int, rate: Callable[[int], Real] | None = None) -> None:
        super().__init__(size, spread)
        formula = rate or (lambda n: sqrt(log(max(size, 2)) * Fraction(8, n * spread**2)))
        self._rate = lru_cache(STATES_CACHED)(lambda n, bits: formula(n))

    def rate(self, n: int) -> Real:
        """The checks of one stage ask for it many times, so it is kept for each precision."""
        with STEADY:
            return self._rate(n or 1, working_bits())

    def gradient(self, n: int, regrets: Sequence[Rational]) -> Weights:
        with working_precision(self.bits + _GUARD_BITS):
            rate, top = to_arb(self.rate(n)), max(regrets)
            powers = ((rate * to_arb(regret - top)).exp() * (1 << self.bits) for regret in regrets)
            return [int(power.mid().floor().unique_fmpz() or 0) for power in powers]

    def value(self, n: int, regrets: Sequence[int]) -> Real:
        if (top := max(regrets)) == min(regrets):
            return top
        with STEADY:
            rate = to_arb(self.rate(n))
            total = sum(((rate * (regret - top)).exp() for regret in regrets), arb())
            return Ball(top + (total / self.size).log() / rate)

    def growth(self, n: int) -> Real:
        return self.rate(n) * Fraction(self.spread**2, 8)

    def shortfall(self, n: int) -> Real:
        with STEADY:
            return Ball(to_arb(log(self.size)) / to_arb(self.rate(n)))


class UniformNoise(RegretPotential):
    """E max(S + noise) − E max(noise), for independent uniform noises on [0, width] (Hannan 1957).

    Its gradient is the law of the perturbed leader. Both are integrals of polynomials, so they are rational.
    """

    def width(self, n: int) -> int:
        return self.spread * (isqrt(self.size * n) + 1)

    def _pieces(self, n: int, regrets: Sequence[int]) -> Iterator[tuple[list[int], fmpq_poly, int, int]]:
        """The distribution function of max(S + noise) − max S, as contenders, polynomial and interval."""
        width, top = self.width(n), max(regrets)
        ranked = sorted(range(self.size), key=regrets.__getitem__, reverse=True)
        ends = [max(regrets[a] - top + width, 0) for a in ranked] + [0]
        law = fmpq_poly([1])
        for k, a in enumerate(ranked):
            law *= fmpq_poly([top - regrets[a], 1], width)
            if ends[k + 1] < ends[k]:
                yield ranked[: k + 1], law, ends[k + 1], ends[k]

    def gradient(self, n: int, regrets: Sequence[int]) -> Weights:
        chances, top = [fmpq()] * self.size, max(regrets)
        for contenders, law, low, high in self._pieces(n, regrets):
            for a in contenders:
                wins = (law // fmpq_poly([top - regrets[a], 1])).integral()
                chances[a] += wins(high) - wins(low)
        return primitive(list(map(from_flint, chances)))

    def value(self, n: int, regrets: Sequence[int]) -> Real:
        total = max(regrets) + fmpq(self.width(n), self.size + 1)
        for _, law, low, high in self._pieces(n, regrets):
            area = law.integral()
            total -= area(high) - area(low)
        return from_flint(total)

    def growth(self, n: int) -> Real:
        # The Hessian is a graph Laplacian whose diagonal entries are at most 1/width.
        return Fraction(self.size * self.spread**2, 4 * self.width(n))

    def shortfall(self, n: int) -> Real:
        return self.width(n) * (Fraction(self.size, self.size + 1) - Fraction(1, 2))
