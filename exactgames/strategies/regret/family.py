"""Regret matching, and what all regret strategies share: a family Φ of maps on the actions, and its regrets.

The regret of a map φ is the gain from having played φ(a) whenever a was played. Regret matching is Blackwell's
strategy for the negative orthant of these regrets, in closed form (Perchet 2014, Section 4.1).
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Any

from exactgames.chains.weights import balancing_weights
from exactgames.exact.balls import Real
from exactgames.exact.errors import unknown
from exactgames.exact.vectors import dot
from exactgames.reductions import regret
from exactgames.strategies.machine import Averaging, State, Weights, game_as_given

_FAMILIES = {
    "external": regret.external_regret_game,
    "internal": regret.internal_regret_game,
    "swap": regret.swap_regret_game,
}


def regret_game(game: Any, maps: Any) -> regret.RegretReduction:
    """`maps` is "external", "internal", "swap", a list of maps, or text such as "A->B, B->A; C->A"."""
    if isinstance(maps, str) and "->" in maps:
        moves = ([move.partition("->") for move in phi.split(",")] for phi in maps.split(";"))
        maps = [{old.strip(): new.strip() for old, _, new in phi} for phi in moves]
    if not isinstance(maps, str):
        return regret.phi_regret_game(game, maps)
    if (family := _FAMILIES.get(maps.strip().lower())) is None:
        raise unknown("family of maps", maps, _FAMILIES)
    return family(game)


class RegretStrategy(Averaging):
    """A strategy for a scalar game, judged by the distance from its average Φ-regret to the negative orthant.

    The sums of the state are the cumulative regrets, one for each of `maps`.
    """

    def __init__(self, game: Any, maps: Any = "external") -> None:
        self.scalar_game = game_as_given(game)
        reduction = regret_game(self.scalar_game, maps)
        super().__init__(reduction.game, reduction.target)
        self.maps, self.reading = reduction.maps, self.scalar_game.reading
        self.external = list(self.maps) == regret.external_maps(len(self.rows))

    @cached_property
    def spread(self) -> int:
        """The largest gap between two payoffs of one column, in units of 1/denominator; at least 1."""
        columns = zip(*self.scalar_game.payoffs)
        widest = max(max(column)[0] - min(column)[0] for column in columns)
        return max(1, ceil(widest * self.denominator))

    @cached_property
    def _moves(self) -> list[list[tuple[int, int]]]:
        return [[(a, image) for a, image in enumerate(phi) if image != a] for phi in self.maps]

    def fixed_point(self, theta: Sequence[int]) -> Weights:
        """A mix p ∝ Σ (θ^φ)⁺ p∘φ⁻¹: an invariant measure of Θ(θ⁺) (Perchet 2014, Thm 4.1)."""
        if self.external:
            return [weight if weight > 0 else 0 for weight in theta]
        flows = [[0] * len(self.rows) for _ in self.rows]
        for weight, moves in zip(theta, self._moves):
            if weight > 0:
                for a, image in moves:
                    flows[a][image] += weight
        return balancing_weights(flows) if any(map(any, flows)) else (0,) * len(self.rows)

    def expected_regrets(self, weights: Weights, b: int) -> list[int]:
        """E R^φ against column b for each φ, times the denominator and the sum of the weights."""
        return [dot(weights, regrets) for regrets in self.by_column[b]]

    def regret(self, state: State) -> Fraction:
        """The largest average regret, which may be negative."""
        sums, scale = self.position(state)
        return Fraction(max(sums), scale)

    def positive_regret(self, state: State) -> Fraction:
        return max(self.regret(state), Fraction(0))

    def quantities(self, state: State) -> dict[str, Real]:
        return {"regret": self.regret(state)} | super().quantities(state)


class RegretMatching(RegretStrategy):
    """Play each action in proportion to its positive regret (Perchet 2014, Prop 4.1).

    >>> strategy = RegretMatching([[3, 0, 1], [0, 2, 1]])
    >>> strategy.mixed(strategy.step(strategy.step(strategy.start, 0, 1), 1, 0))
    (Fraction(3, 5), Fraction(2, 5))
    """

    vectorized = True

    def __init__(self, game: Any) -> None:
        super().__init__(game)

    def weights(self, state: State) -> Weights:
        # The positive part, written so that it works on arrays too.
        return [regret * (regret > 0) for regret in state[self.summed]]


class PhiRegretMatching(RegretStrategy):
    """Play an invariant measure of the positive regrets of a family of maps (Perchet 2014, Thm 4.1)."""

    def weights(self, state: State) -> Weights:
        return self.fixed_point(state[self.summed])


class InternalRegretMatching(PhiRegretMatching):
    """Play an invariant measure of the positive internal regrets (Perchet 2014, Prop 4.3)."""

    def __init__(self, game: Any) -> None:
        super().__init__(game, "internal")


class SwapRegretMatching(PhiRegretMatching):
    """Play an invariant measure of the positive regrets of all maps from actions to actions."""

    def __init__(self, game: Any) -> None:
        super().__init__(game, "swap")
