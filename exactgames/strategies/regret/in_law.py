"""Strategies that learn from expected regrets (Perchet 2014, Sections 2.1.3 and 2.2.3)."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.mixes import apportioned
from exactgames.exact.numbers import to_fraction
from exactgames.exact.vectors import Vector, dot, normalized
from exactgames.exact.words import text
from exactgames.strategies.machine import State, Weights
from exactgames.strategies.regret.family import STATES_CACHED, RegretStrategy
from exactgames.strategies.regret.potentials import MIX_BITS, Logit, RegretPotential, UniformNoise
from exactgames.tables.arguments import to_matrix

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
        return state[self.summed.stop :]  # type: ignore[no-any-return]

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
