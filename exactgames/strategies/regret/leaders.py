"""Following the leader: as it stands, smoothed, or perturbed (Perchet 2014, Sections 2.1.1 and 2.3.2)."""

from fractions import Fraction
from typing import Any

from exactgames.exact.balls import Real, exp, log
from exactgames.exact.errors import InputError, located
from exactgames.exact.mixes import apportioned
from exactgames.exact.numbers import to_fraction
from exactgames.strategies.machine import State, Weights
from exactgames.strategies.regret.family import RegretStrategy
from exactgames.strategies.regret.potentials import Logit, RegretPotential, UniformNoise
from exactgames.tables.arguments import to_positive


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
            super().__init__(game, [*self.maps, identity])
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
