"""Following the leader: as it stands, smoothed or perturbed, on the actual or on the expected regrets.

The leader is the action with the largest regret. Following it fails, since the choice jumps; a smooth stand-in for
the maximum mends that (Perchet 2014, Sections 2.1.1, 2.1.3, 2.2.3 and 2.3.2).
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from exactgames.exact.balls import Real, exp, log
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.mixes import apportioned
from exactgames.exact.numbers import to_fraction
from exactgames.exact.vectors import Vector, dot, normalized
from exactgames.exact.words import text
from exactgames.strategies.machine import STATES_CACHED, State, Weights
from exactgames.strategies.regret.family import RegretStrategy
from exactgames.strategies.regret.potentials import MIX_BITS, Logit, RegretPotential, UniformNoise
from exactgames.tables.arguments import to_matrix, to_positive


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
