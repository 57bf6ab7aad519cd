"""The lines of Blackwell's proof, for any strategy that averages vector payoffs.

Write g for the next payoff, ḡ for the average after n stages, π for its nearest target point, d for the
distance, d' for the next one, and E for the expectation over the player's mix against one column. The `sides`
here run on one `Stage` and on `StageArrays` of many alike.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactgames.exact.balls import Real, cosh, exp, sqrt
from exactgames.exact.vectors import Rational, dot
from exactgames.exact.words import text
from exactgames.replay.inequality import Bound, Inequality, Rate, Sides, Tail
from exactgames.replay.stage import Stage
from exactgames.strategies.machine import State

Error = Callable[[State], Rational]
"""ε_n, by which separation may fail (Perchet 2014, Prop 1.7)."""

_COR_1_1 = "Perchet 2014, Cor 1.1"
_VILLE = "Ville's inequality for the cosh step"


def minus(left: Sequence[Fraction], right: Sequence[Fraction]) -> list[Fraction]:
    return [x - y for x, y in zip(left, right)]


def inner(left: Any, right: Any) -> Any:
    return dot(left, right) if isinstance(left, tuple | list) else (left * right).sum(-4)


def distance_at(at: Stage) -> Real:
    return sqrt(at.squared_distance)


def drift(at: Stage, b: int) -> Any:
    """⟨ḡ − π, E g − π⟩."""
    return at.expected_along(at.offset, b) - inner(at.offset, at.nearest)


def spread(at: Stage, b: int, point: Any) -> Any:
    """E‖g − point‖²."""
    return at.expected_norm(b) - 2 * at.expected_along(point, b) + inner(point, point)


def _line(
    name: str, sides: Callable[[Stage, int], Sides], statement: str, source: str, **more: Any
) -> Inequality:
    return Inequality(name, sides, statement=statement, source=source, vectorized=True, **more)


def on_every_path(
    name: str, sides: Callable[[Stage], Sides | None], statement: str, source: str, vectorized: bool = True
) -> Inequality:
    """An inequality on the state alone, from the first stage on."""
    return Inequality(
        name, sides, over="state", statement=statement, source=source, first=1, vectorized=vectorized
    )


def separation(
    *, identity: bool = False, source: str = "Perchet 2014, Def 1.2", error: Error | None = None
) -> Inequality:
    """The expected payoff is on the far side of the hyperplane through π; on it, if this is an `identity`."""
    name, sign = ("orthogonality", "=") if identity else ("separation", "≤")
    statement = f"⟨ḡ − π, E g − π⟩ {sign} {'ε' if error else 0}"
    line = _line(name, lambda at, b: (drift(at, b), at.read(error) if error else 0), statement, source)
    return replace(line, first=1, identity=identity)


def one_step(kappa: Rational, source: str = _COR_1_1, error: Error | None = None) -> Inequality:
    """n²d² − nκ is a supermartingale."""

    def sides(at: Stage, b: int) -> Sides:
        rise = kappa + 2 * at.n * at.read(error) if error else kappa
        return (at.n + 1) ** 2 * at.expected_square(b), at.n**2 * at.squared_distance + rise

    growth = "κ + 2nε" if error else "κ"
    return _line("one-step", sides, f"(n+1)² E d'² ≤ n² d² + {growth}, κ = {text(kappa)}", source)


def sorin_step() -> Inequality:
    def sides(at: Stage, b: int) -> Sides:
        right = (at.n**2 - 1) * at.squared_distance + spread(at, b, at.average)
        return (at.n + 1) ** 2 * at.expected_square(b), right

    return _line("recursion", sides, "(n+1)² E d'² ≤ (n² − 1) d² + E‖g − ḡ‖²", "Sorin 2015, (6)", first=1)


def _supermartingale(letter: str, centre: str, symbol: str, source: str) -> Inequality:
    """d_n² + Σ_{m>=n} E_n‖g_{m+1} − c_m‖²/(m+1)². All terms of the sum but the first cancel in its drift."""

    def sides(at: Stage, b: int) -> Sides:
        first_term = spread(at, b, getattr(at, centre)) / (at.n + 1) ** 2
        return at.expected_square(b), at.squared_distance + first_term

    return _line(f"supermartingale-{letter}", sides, f"E d'² ≤ d² + E‖g − {symbol}‖²/(n+1)²", source, first=1)


def supermartingale_w() -> Inequality:
    """Sorin's W_n. The printed one has a factor L and centres g_m at ḡ_m, and is no supermartingale."""
    return _supermartingale("W", "average", "ḡ", "Sorin 2015, corrected")


def supermartingale_z() -> Inequality:
    """Perchet's Z_n, with the expectation conditional on the history."""
    return _supermartingale("Z", "nearest", "π", "Perchet 2014, proof of Cor 1.1")


def cosh_step(kappa: Rational, rate: Rational | None = None) -> Inequality:
    """cosh(λnd)/cosh(λ√κ)^n is a supermartingale for every λ, if no payoff is farther than √κ from π.

    For a cone it is enough that none is longer than √κ. `rate` is λ², by default 1/64κ.
    """
    square = 1 / Fraction(64 * kappa or 1) if rate is None else rate

    def length(at: Any) -> Any:
        return at.n**2 * at.squared_distance

    def sides(at: Stage, b: int) -> Sides:
        now = length(at)
        right = cosh(sqrt(square * now)) * cosh(sqrt(square * kappa))
        # Balls cannot prove a tie. By Lindemann–Weierstrass, the only one is nd moving by ±√κ at even odds.
        steps = all((length(at.after(a, b)) - now - kappa) ** 2 == 4 * now * kappa for a in at.support)
        if steps and at.expect(length, b) == now + kappa:
            return right, right
        return at.expect(lambda then: cosh(sqrt(square * length(then))), b), right

    def screen(at: Any, b: int) -> Any:
        from exactgames.replay.batch.rationals import cosh_root

        later = at.expect(lambda then: cosh_root(square * then.n**2 * then.squared_distance), b)
        return later, cosh_root(square * length(at)) * cosh_root(square * kappa)

    statement = f"E cosh(λ(n+1)d') ≤ cosh(λnd) cosh(λ√κ), λ² = {text(square)}"
    source = "convexity of t ↦ cosh √t"
    return Inequality("cosh-step", sides, statement=statement, source=source, screen=screen)


def mean_square(kappa: Rational, source: str = _COR_1_1) -> Rate:
    statement = f"E d² ≤ κ/n, κ = {text(kappa)}"
    return Rate("mean-square", lambda n: Fraction(kappa, n), statement=statement, source=source)


def variance_rate(squared_norm: Rational) -> Rate:
    """Times n/(n+1), the last term of Sorin's recursion is the increment of Σ‖g_m − ḡ_n‖² <= nM²."""
    statement = f"E d² ≤ M²/(n − 1), M² = {text(squared_norm)}"
    source = "Sorin 2015, (6), summed"
    return Rate(
        "variance", lambda n: Fraction(squared_norm, n - 1), statement=statement, source=source, first=2
    )


def doob_tail(kappa: Rational) -> Tail:
    statement = f"P(sup d ≥ η) ≤ 2κ/η²n, κ = {text(kappa)}"
    return Tail("doob-tail", lambda n, eta: 2 * kappa / (eta**2 * n), statement=statement, source=_COR_1_1)


def cosh_tail(kappa: Rational) -> Tail:
    def bound(n: int, eta: Fraction) -> Real:
        return 2 * exp(-n * eta**2 / (2 * kappa)) if kappa else 0

    statement = f"P(sup d ≥ η) ≤ 2 exp(−nη²/2κ), κ = {text(kappa)}"
    return Tail("cosh-tail", bound, statement=statement, source=_VILLE)


def convex_tail(squared_norm: Rational) -> Tail:
    def sides(at: Stage, eta: Fraction) -> Sides:
        rate = Fraction(4 * squared_norm, at.n)
        return eta**2 + rate + 2 * eta * sqrt(rate), at.squared_distance

    return Tail(
        "convex-tail",
        lambda n, eta: 4 * exp(-n * eta**2 / (32 * squared_norm)) if squared_norm else 0,
        sides=sides,
        statement="P(some d_m ≥ η + 2M/√m) ≤ 4 exp(−nη²/32M²)",
        source="Perchet 2014, Cor 1.5",
    )


def blackwell_proof(kappa: Rational) -> list[Bound]:
    """All that follows from separation, when no payoff is farther than √κ from a nearest point."""
    lines = [separation(), one_step(kappa), sorin_step(), supermartingale_w(), supermartingale_z()]
    return [*lines, cosh_step(kappa), mean_square(kappa), doob_tail(kappa), cosh_tail(kappa)]


def cone_proof(squared_norm: Rational, *, source: str, identity: bool = False) -> list[Bound]:
    """For a convex cone, with ‖g‖² <= squared_norm: separation, the one-step and cosh steps, their rates."""
    lines = [separation(identity=identity, source=source), one_step(squared_norm, source)]
    return [*lines, cosh_step(squared_norm), mean_square(squared_norm, source), cosh_tail(squared_norm)]
