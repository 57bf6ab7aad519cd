"""What is claimed of the strategies that descend a potential, in the corrected forms."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from operator import add
from typing import Any

from exactgames.exact.balls import Real, exp, log, sqrt, working_bits
from exactgames.exact.vectors import Vector, dot
from exactgames.exact.words import text
from exactgames.replay.inequalities.distance import inner
from exactgames.replay.inequality import Bound, Inequality, Rate, Sides, Tail, standard_inequalities
from exactgames.replay.stage import Stage
from exactgames.strategies.machine import State
from exactgames.strategies.potentials import SOFTMAX_UNIT, CumulativePotential, Descent, Potential, SoftMax

_AVERAGE = "Perchet 2014, Thm 1.8, corrected"
_CUMULATIVE = "Perchet 2014, Prop 1.14, corrected"
_SOFT_MAX = "Perchet 2014, Cor 1.16, corrected"


def _readers(strategy: Descent) -> tuple[Callable[[Stage], Any], Callable[[Stage], Any]]:
    """Φ and its gradient at a stage, or at arrays of them."""

    @lru_cache(4096)
    def potential(state: State) -> Fraction:
        return strategy.potential(strategy.point(state))

    def gradient(state: State) -> Vector:
        return strategy.gradient(strategy.point(state))

    return lambda at: at.read(potential), lambda at: at.read(gradient)


@standard_inequalities.register
def average_descent(strategy: Potential) -> list[Bound]:
    """As printed, the theorem asks for descent above the level only, and fails. Here it is everywhere."""
    (potential, gradient), kappa, beta = _readers(strategy), strategy.kappa, strategy.beta

    def excess(at: Stage) -> Any:
        return potential(at) - strategy.level

    def slope(at: Stage, b: int) -> Any:
        return at.expected_along(gradient(at), b) - inner(gradient(at), at.average)

    def descent(at: Stage, b: int) -> Sides:
        return slope(at, b), -beta * excess(at)

    def taylor(at: Stage, b: int) -> Sides:
        return at.expect(potential, b), potential(at) + (slope(at, b) + kappa / (at.n + 1)) / (at.n + 1)

    def step(at: Stage, b: int) -> Sides:
        return at.expect(excess, b), (1 - beta / (at.n + 1)) * excess(at) + kappa / (at.n + 1) ** 2

    def bound(n: int) -> Real:
        opening = max(strategy.potential(g) for row in strategy.game.payoffs for g in row) - strategy.level
        if beta > 1:
            return max(kappa / (beta - 1), opening) / n
        return max(kappa, opening) * (log(n) + 1) / (n if beta == 1 else exp(beta * log(n)))

    lines = [
        ("descent", descent, "⟨∇Φ(ḡ), E g − ḡ⟩ ≤ −β(Φ − δ)"),
        ("taylor", taylor, f"E Φ' ≤ Φ + ⟨∇Φ(ḡ), E g − ḡ⟩/(n+1) + κ/(n+1)², κ = {text(kappa)}"),
        ("potential-step", step, "E Φ' − δ ≤ (1 − β/(n+1))(Φ − δ) + κ/(n+1)²"),
    ]
    statement = "E Φ − δ ≤ " + ("max(κ/(β − 1), Φ₁ − δ)/n" if beta > 1 else "max(κ, Φ₁ − δ)(log n + 1)/n^β")
    rate = Rate("potential-rate", bound, quantity=excess, statement=statement, source=_AVERAGE)
    claims: list[Bound] = [
        Inequality(name, sides, statement=words, source=_AVERAGE, first=1, vectorized=True)
        for name, sides, words in lines
    ]
    return claims + [rate] * (beta <= 2)  # beyond 2 the induction starts later than stage 1


@standard_inequalities.register
def cumulative_descent(strategy: CumulativePotential) -> list[Bound]:
    (potential, gradient), kappa = _readers(strategy), strategy.kappa
    start = strategy.potential(strategy.point(strategy.start))

    def ceiling(n: int) -> Fraction:
        return max(strategy.potential(tuple(n * z for z in g)) for row in strategy.game.payoffs for g in row)

    return [
        Inequality(
            "descent",
            lambda at, b: (at.expected_along(gradient(at), b), 0),
            statement="⟨∇Φ(G), E g⟩ ≤ 0",
            source=_CUMULATIVE,
            vectorized=True,
        ),
        Inequality(
            "potential-step",
            lambda at, b: (at.expect(potential, b), potential(at) + kappa / 2),
            statement=f"E Φ(G') ≤ Φ(G) + κ/2, κ = {text(kappa)}",
            source=_CUMULATIVE,
            vectorized=True,
        ),
        Rate(
            "potential-rate",
            lambda n: start + n * kappa / 2,
            quantity=potential,
            ceiling=ceiling,
            statement="E Φ(G) ≤ Φ(0) + nκ/2",
            source=_CUMULATIVE,
        ),
    ]


@standard_inequalities.register
def soft_max(strategy: SoftMax) -> list[Bound]:
    """Hoeffding's lemma bounds each step of Φ. Over all blocks, d is at most `growth` plus a martingale."""
    size, count, unit = strategy.size, len(strategy.memory), strategy.unit
    rounding = size * count / SOFTMAX_UNIT

    def descent(at: Stage, b: int) -> Sides:
        gradient = strategy.gradient(at.state)
        slope = sum(at.weights[a] * dot(gradient, strategy.excesses[a][b]) for a in at.support)
        return Fraction(slope, sum(gradient) * sum(at.weights) * unit), 0

    @lru_cache(4096)
    def potential(bits: int, block: int, sums: tuple[int, ...]) -> Real:
        """A play comes back to the same sums within a block. `bits` is the precision of the ball."""
        eta: Any = strategy.rate(2**block - 1) / Fraction(unit)
        return log(sum(times * exp(eta * total) for total, times in Counter(sums).items())) / (eta * unit)  # type: ignore[no-any-return]

    @lru_cache(64)
    def rise(bits: int, block: int) -> Real:
        return strategy.rate(2**block - 1) * size**2 / 2 + rounding

    def step(at: Stage, b: int) -> Sides:
        setting, sums = (working_bits(), (at.n + 1).bit_length() - 1), tuple(strategy.block_sums(at.state))
        later = at.expect(
            lambda then: potential(*setting, tuple(map(add, sums, strategy.excesses[then.row][b]))), b
        )
        return later, potential(*setting, sums) + rise(*setting)

    def growth(n: int) -> Real:
        return (2 + sqrt(2)) * size * sqrt(Fraction(2, n) * log(count)) + rounding

    def event(at: Stage, eta: Fraction) -> Sides:
        return growth(at.n) + eta, sqrt(at.squared_distance)

    return [
        Inequality("descent", descent, statement="⟨∇Φ(H), E h⟩ ≤ 0", source=_SOFT_MAX),
        Inequality(
            "potential-step",
            step,
            statement=f"E Φ(H + h) ≤ Φ(H) + ηs²/2 + rounding, s = {text(size)}",
            source=_SOFT_MAX,
        ),
        Rate(
            "mean-distance",
            growth,
            quantity=lambda at: sqrt(at.squared_distance),
            statement=f"E d∞ ≤ (2 + √2) s √(2 log K/n) + rounding, K = {count}",
            source=_SOFT_MAX,
        ),
        Tail(
            "soft-max-tail",
            lambda n, eta: exp(-n * eta**2 / (2 * size**2)),
            sides=event,
            statement="P(some d∞ ≥ that bound + η) ≤ exp(−nη²/2s²)",
            source="Hoeffding's and Ville's inequalities",
        ),
    ]
