"""Following the leader: as it stands, smoothed or perturbed, on the actual or on the expected regrets.

The leader is the action with the largest regret. Following it fails, since the choice jumps. Playing the gradient
of a smooth stand-in for the maximum mends that (Perchet 2014, Sections 2.1.1, 2.1.3, 2.2.3 and 2.3.2).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import isqrt
from typing import Any

from flint import arb, fmpq, fmpq_poly

from exactgames.exact.balls import STEADY, Ball, Real, exp, log, sqrt, to_arb, working_bits, working_precision
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.linear import from_flint
from exactgames.exact.mixes import apportioned
from exactgames.exact.numbers import to_fraction
from exactgames.exact.vectors import Rational, Vector, dot, normalized, primitive
from exactgames.exact.words import text
from exactgames.strategies.machine import STATES_CACHED, State, Weights
from exactgames.strategies.regret.family import RegretStrategy
from exactgames.tables.arguments import to_matrix, to_positive

# Hoeffding's lemma leaves a slack of about rate³/192, far above a rounding of this size at any horizon in
# reach.
MIX_BITS = 128
_GUARD_BITS = 32  # so that the errors of exp stay below the last bit of a mix


class RegretPotential(ABC):
    """A smooth stand-in for the largest of `size` cumulative regrets S.

    If ⟨gradient, u⟩ = 0 and the entries of u span at most `spread`, then

        value(n + 1, S + u) <= value(n, S) + growth(n),   value(0, 0) = 0,   max S <= value(n, S) + shortfall(n),

    so the regret after n stages is at most shortfall(n) + Σ growth. Regrets and `spread` are in one unit.
    """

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


class FictitiousPlay(RegretStrategy):
    """Play the first best reply to Nature's past. Its regret can stay large."""

    def __init__(self, game: Any) -> None:
        super().__init__(game)

    def weights(self, state: State) -> Weights:
        regrets = state[self.summed]
        leader = regrets.index(max(regrets))
        return [int(a == leader) for a in range(len(regrets))]


class SmoothedLeader(RegretStrategy):
    """Play the gradient of a potential of the regrets or, for a family of maps, its fixed point."""

    potential: RegretPotential

    def weights(self, state: State) -> Weights:
        mix = self.fixed_point(self.potential.gradient(state[0], state[self.summed]))
        # One total for every state keeps the denominators of backward induction short.
        return apportioned(mix, 1 << self.potential.bits) if any(mix) else mix


class ExponentialWeights(SmoothedLeader):
    """Weigh each action, or each map, by the exponential of its regret (Perchet 2014, Thms 2.1 to 2.3).

    A family other than "external" gains the identity, whose regret is 0, so the largest regret is never
    negative.

    >>> strategy = ExponentialWeights([[1, 0], [0, 1]])
    >>> round(float(strategy.mixed(strategy.step(strategy.start, 0, 0))[0]), 4)
    0.9133
    """

    def __init__(self, game: Any, maps: Any = "external") -> None:
        super().__init__(game, maps)
        if not self.external and (identity := tuple(range(len(self.rows)))) not in self.maps:
            super().__init__(self.scalar_game, [*self.maps, identity])
        # A change of action shifts all external regrets alike. For other families it widens their range.
        self.potential = Logit(len(self.maps), self.spread * (1 if self.external else 2))


class SmoothFictitiousPlay(SmoothedLeader):
    """Best reply to Nature's past, with a bonus of ε·n^(−decay) times the entropy of the mix."""

    def __init__(self, game: Any, epsilon: Any = "1/10", decay: Any = 0) -> None:
        super().__init__(game)
        self.epsilon = to_positive(epsilon, "epsilon")
        with located("decay"):
            if not 0 <= (gamma := to_fraction(decay)) < 1:
                raise InputError("must be at least 0 and below 1")

        def rate(n: int) -> Real:
            return exp(gamma * log(n) if gamma else 0) * Fraction(1, n * self.denominator) / self.epsilon

        self.potential = Logit(len(self.rows), self.spread, rate)
        # A bonus far above the payoffs leaves less slack for the rounding.
        self.potential.bits += 3 * int(self.epsilon * self.denominator / self.spread).bit_length()


class PerturbedLeader(SmoothedLeader):
    """Play the exact law of the leader after uniform noise of width about √(A·n) is added to each total."""

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.potential = UniformNoise(len(self.rows), self.spread)

    def weights(self, state: State) -> Weights:
        return self.potential.gradient(state[0], state[self.summed])


# Exact expected regrets would double their digits at each stage. They are rounded down to 1/FINE of the
# payoffs' unit, which an increasing potential cannot notice, and which hides at most 1/FINE a stage.
FINE = 1 << 40
_RULES: dict[str, Callable[[int, int], RegretPotential]] = {
    "exponential-weights": Logit,
    "perturbed-leader": UniformNoise,
}


class ExternalToPhi(RegretStrategy):
    """Run a rule without external regret on the maps, and play the fixed point of its weights.

    Map φ earns V^φ = Σ p[a]·U[φ(a)] in the auxiliary game. At the fixed point p, its external regret there is
    the expected Φ-regret of p (Perchet 2014, Section 2.1.3). The memory holds the sums of these.
    """

    def __init__(self, game: Any, maps: Any = "internal", rule: str = "exponential-weights") -> None:
        super().__init__(game, maps)
        if rule not in _RULES:
            raise unknown("rule", str(rule), _RULES)
        self.potential = _RULES[rule](len(self.maps), self.spread * FINE)
        self.memory = (0,) * len(self.maps)
        self.theta = lru_cache(STATES_CACHED)(self.potential.gradient)
        self._mix = lru_cache(STATES_CACHED)(lambda n, regrets: self.fixed_point(self.theta(n, regrets)))

    def auxiliary_regrets(self, state: State) -> tuple[int, ...]:
        return self.remembered(state)

    def weights(self, state: State) -> Weights:
        return self._mix(state[0], self.auxiliary_regrets(state))

    def remember(self, state: State, a: int, b: int) -> tuple[int, ...]:
        total = sum(weights := self.played(state))
        gains = self.expected_regrets(weights, b)
        return tuple(old + gain * FINE // total for old, gain in zip(self.auxiliary_regrets(state), gains))


class Experts(ExternalToPhi):
    """Exponential weights on expected payoffs: the rows are experts, and the mix averages their advice."""

    def __init__(self, game: Any) -> None:
        super().__init__(game, "external")


def follow_experts(rounds: Iterable[tuple[Any, Any]], loss: Callable[[Vector, Any], Any]) -> Iterator[Vector]:
    """The decision for each (advice, outcome): the experts' advice, averaged with exponential weights.

    A decision uses the past outcomes only. If loss(decision, outcome) lies in [0, 1] and is convex, the mean
    loss after n rounds is within 2√(log k / n) of the best of k experts' (Perchet 2014, Cor 2.3).

    >>> first, second = follow_experts([([0, 1], 1)] * 2, lambda said, outcome: abs(said[0] - outcome))
    >>> first[0], round(float(second[0]), 4)
    (Fraction(1, 2), 0.9133)
    """
    gains: list[Fraction] = []
    for n, (advice, outcome) in enumerate(rounds):
        with located(f"round {n + 1}"):
            decisions = to_matrix(advice, "advice")
            gains = gains or [Fraction(0)] * len(decisions)
            if not decisions or len(decisions) != len(gains):
                raise InputError("the same experts, at least one, must advise in every round")
            losses = [to_fraction(loss(decision, outcome)) for decision in decisions]
            for value in losses:
                if not 0 <= value <= 1:
                    raise InputError(f"a loss is {text(value)}, but must lie between 0 and 1")
        mix = normalized(apportioned(Logit(len(gains), 1).gradient(n, gains), 1 << MIX_BITS))
        yield tuple(dot(mix, values) for values in zip(*decisions))
        gains = [gain - value for gain, value in zip(gains, losses)]
