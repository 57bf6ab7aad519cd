"""Section 1.4.3, potentials.

Φ is twice differentiable, δ = max_y min_x Φ(g(x, y)), and a_n is the mean of Φ(ḡ_n) − δ. G is the sum of the
payoffs. Condition (12) at z asks for an x with ⟨∇Φ(z), g(x, y) − z⟩ ≤ −β(Φ(z) − δ) for all y.
"""

from fractions import Fraction
from itertools import product
from math import ceil, comb
from typing import Any

import sympy
from sympy import symbols

from exactgames import Custom, Game, Inequality, Potential, Stage, hull, law
from exactgames.exact.balls import exp, log
from proofs_check import (
    NOT_CHECKABLE,
    PROVED,
    REFUTED,
    VERIFIED,
    Domain,
    Facts,
    at_most,
    beside,
    claim,
    equal,
    for_all,
    holds,
    identity,
    instance,
    misreading,
)
from proofs_check.plays import every_stage, horizon_for, in_mean, worst_mean
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import at_points
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import Vector, largest_square, minus, payoffs, projected_value, square

_PENNIES, _ORIGIN = on.PENNIES.arguments
_MACHINES = on.MACHINES.arguments[0]
# The arguments are the game, Φ, δ and β.
_POTENTIALS = Domain(
    (
        instance("pennies with Φ = z", _PENNIES, "z1", 0, 1),
        instance("pennies with Φ = z²", _PENNIES, "z1^2", 0, 2),
        instance("pennies with Φ = z⁴", _PENNIES, "z1^4", 0, 4),
        instance("two machines with Φ = ‖z‖²", _MACHINES, "z1^2 + z2^2", Fraction(1, 8), 1),
        instance("pennies with Φ = z² and β = 1/2", _PENNIES, "z1^2", 0, HALF),
    )
)
_ABOVE_THE_LEVEL = ["(12) holds wherever Φ(z) > δ, and the player follows it there"]
_EVERYWHERE = [
    "(12) holds on the whole hull P of the payoffs",
    "2κ_Φ ≥ (g − z)ᵀD²Φ(ξ)(g − z) for g, z and ξ in P",
]
_REFLECTED = (
    "Nothing constrains play where Φ ≤ δ. In pennies with Φ(z) = z, δ = 0 and β = 1, mix evenly while "
    "ḡ > 0 and else play the first row. Against the first column G is a reflected random walk"
)


def _descent(game: Game, potential: str, level: Any, beta: Any, kappa: Any = None) -> Potential:
    return Potential(game, hull(payoffs(game)), potential, level, beta, kappa)


def _excess(at: Stage) -> Any:
    return at.strategy.potential(at.average) - at.strategy.level


def _reflected_walk(n: int) -> Any:
    """a_n in the counterexample."""
    careless = Custom(_PENNIES, _ORIGIN, lambda n, average: ["1/2", "1/2"] if average[0] > 0 else 0)
    return law(careless, lambda at: 0, n).expect(lambda at: at.average[0])


@claim(
    "perchet.thm-1.8",
    "Theorem 1.8",
    REFUTED,
    given=_ABOVE_THE_LEVEL,
    note=_REFLECTED + ", and a_n ≥ 1/√(2n) for even n, which no constant allows.",
    computed_by="exactgames.strategies.Potential",
)
def potential_rates() -> Facts:
    """For a constant κ_Φ that depends on Φ alone, a_n ≤ κ_Φ/((β−1)n) if β > 1, and a_n ≤ κ_Φ(log n + 1)/n^β
    if 0 < β ≤ 1.
    """
    yield from beside(
        equal(_reflected_walk(2 * m), Fraction(comb(2 * m, m), 4**m), n=2 * m) for m in range(1, 11)
    )
    m = symbols("m", positive=True)
    ratio = (2 * m + 1) / (2 * m + 2)  # of two successive ones, which keeps their squares above 1/(4m)
    yield from beside([for_all(1 / (4 * (m + 1)), ratio**2 / (4 * m), {m: (1, None)})])
    needed = sympy.limit(2 * m / sympy.sqrt(4 * m) / (sympy.log(2 * m) + 1), m, sympy.oo)
    yield holds(needed.is_finite, f"a finite κ_Φ serves: the least one tends to {needed}")


@potential_rates.corrected(given=_EVERYWHERE, on=_POTENTIALS, broken={"share": Fraction(1, 10)})
def potential_rates_corrected(game: Game, potential: str, level: Any, beta: Any, share: Any = 1) -> Facts:
    """For β ≤ 1, a_n ≤ max(κ_Φ, a_1)·(log n + 1)/n^β. For β > 1 and n ≥ k = ⌈β⌉ − 1, a_n ≤ max(κ_Φ/(β−1),
    k·a_k)/n. The constant depends on the payoffs too.
    """
    strategy, first = _descent(game, potential, level, beta), max(1, ceil(beta) - 1)
    opening = first * worst_mean(strategy, _excess, first)
    constant = share * max(strategy.kappa / (beta - 1 if beta > 1 else 1), opening)

    def bound(n: int) -> Any:
        return constant / n if beta > 1 else constant * (log(n) + 1) / exp(beta * log(n))

    yield from in_mean(strategy, bound, _excess, horizons=[first, 8, horizon_for(strategy, 2000, 24)])


@claim(
    "perchet.thm-1.8.step",
    "Theorem 1.8, the recursion",
    REFUTED,
    given=_ABOVE_THE_LEVEL,
    step_of="perchet.thm-1.8",
    note=_REFLECTED + ". The proof's κ_Φ is 0, and a_2 = a_3 = 1/2.",
)
def recursion() -> Facts:
    """a_{n+1} ≤ (1 − β/(n+1))·a_n + κ_Φ/(n+1)²."""
    for n in (1, 2):
        yield at_most(_reflected_walk(n + 1), Fraction(n, n + 1) * _reflected_walk(n), "a_{n+1}", n=n)


@recursion.corrected(given=_EVERYWHERE, on=_POTENTIALS, broken={"share": Fraction(1, 10)})
def recursion_corrected(game: Game, potential: str, level: Any, beta: Any, share: Any = 1) -> Facts:
    """The recursion holds, and even given the past."""
    strategy = _descent(game, potential, level, beta)

    def sides(at: Stage, b: int) -> tuple[Any, Any]:
        rate = Fraction(1, at.n + 1)
        return at.expect(_excess, b), (1 - beta * rate) * _excess(at) + share * strategy.kappa * rate**2

    yield from every_stage(strategy, Inequality("the recursion", sides, first=1))


@claim(
    "perchet.thm-1.8.induction-fast",
    "Theorem 1.8, the induction for β > 1",
    PROVED,
    broken={"share": HALF},
    note="To use it one needs n + 1 ≥ β, and a first stage at which the bound holds.",
)
def fast_induction(share: Any = 1) -> Facts:
    """For β > 1 and every n ≥ 1, the recursion carries the bound κ_Φ/((β−1)n) to κ_Φ/((β−1)(n+1))."""
    n, beta, k = symbols("n beta kappa")
    bound = share * k / (beta - 1)
    carried = (1 - beta / (n + 1)) * bound / n + k / (n + 1) ** 2
    yield for_all(carried, bound / (n + 1), {n: (1, None), beta: (1, None), k: (0, None)})


@claim("perchet.thm-1.8.induction-slow", "Theorem 1.8, the induction for β ≤ 1", PROVED, broken={"noise": 2})
def slow_induction(noise: int = 1) -> Facts:
    """(1 − β/(n+1))·(log n + 1)/n^β + 1/(n+1)² ≤ (log(n+1) + 1)/(n+1)^β, for every n ≥ 1 and 0 < β ≤ 1."""
    n, beta, x = symbols("n beta x", positive=True)
    # Three bounds from calculus: each gap is 0 with its slope at one point, and convex or increasing.
    bernoulli = 1 + beta * (x - 1) - x**beta
    logarithm = x - 1 - sympy.log(x)
    series = -sympy.log(1 - x) - x - x**2 / 2
    for gap, point in ((bernoulli, 1), (logarithm, 1), (series, 0)):
        yield identity(sympy.Matrix([gap.subs(x, point), gap.diff(x).subs(x, point)]), sympy.zeros(2, 1))
    yield identity(bernoulli.diff(x, 2), beta * (1 - beta) * x ** (beta - 2))
    yield for_all(0, logarithm.diff(x, 2), {x: (0, None)})
    yield for_all(0, series.diff(x), {x: (0, 1)})

    # Multiply by (n+1)^β. The powers and logarithms that remain are unknowns within those bounds.
    level, growth, decay, rise = symbols("level growth decay rise")
    left, right = (1 - beta / (n + 1)) * growth * level + noise * decay / (n + 1), level + rise
    meanings = {
        level: sympy.log(n) + 1,
        growth: (n + 1) ** beta / n**beta,
        decay: (n + 1) ** (beta - 1),
        rise: sympy.log(n + 1) - sympy.log(n),
    }
    stated = (
        (1 - beta / (n + 1)) * (sympy.log(n) + 1) / n**beta
        + noise / (n + 1) ** 2
        - (sympy.log(n + 1) + 1) / (n + 1) ** beta
    )
    yield identity((left - right).subs(meanings), stated * (n + 1) ** beta)
    ranges = {
        n: (1, None),
        beta: (0, 1),
        level: (0, n),
        growth: (None, 1 + beta / n),
        decay: (None, 1 - (1 - beta) * n / (n + 1)),
        rise: (1 / (n + 1) + 1 / (2 * (n + 1) ** 2), None),
    }
    yield for_all(left, right, ranges)


@claim(
    "perchet.thm-1.8.strict",
    "Theorem 1.8, the case β = 0",
    NOT_CHECKABLE,
    note="It is a limit with no rate.",
    reading="In the definition of A_Φ, the inner product is negative.",
)
def strict_descent() -> None:
    """If (12) holds with β = 0 and a strict inequality, Φ(ḡ) still falls to δ."""


@claim(
    "perchet.thm-1.8.convex",
    "before Corollary 1.13",
    VERIFIED,
    given=["Φ is convex"],
    on=Domain(_POTENTIALS.instances[:4]),
    broken={"one": 2},
)
def convex_potentials(game: Game, potential: str, level: Any, beta: Any, one: int = 1) -> Facts:
    """(12) holds with β = 1, at every z."""
    strategy = _descent(game, potential, level, beta)

    def sides(z: Vector) -> tuple[Any, Any]:
        return projected_value(game, strategy.gradient(z), z), -one * (strategy.potential(z) - level)

    yield from at_points(strategy, "(12)", sides)


@claim(
    "perchet.cor-1.13",
    "Corollary 1.13",
    REFUTED,
    given=["C = {Φ ≤ 0} for a convex Φ whose Hessian has norm at most H on the hull of the payoffs"],
    note="With Φ(z) = z² and H = 2, any first stage of pennies(3) gives Φ = 9 > 4. C must also be "
    "approachable: the sole payoff 1 fails at n = 20.",
)
def convex_rate() -> Facts:
    """Some strategy keeps the mean of Φ(ḡ) at most 2H(log n + 1)/n."""
    hessian = 2
    yield misreading(at_most(1, 2 * hessian * (log(20) + 1) / 20, "with the sole payoff 1, Φ"))
    yield at_most(
        min(map(square, payoffs(on.pennies(3).arguments[0]))), 2 * hessian * (log(1) + 1), "the least Φ", n=1
    )


@convex_rate.corrected(
    given=[*convex_rate.check.given, "C is approachable"],
    on=Domain(
        (
            instance("pennies(3)", on.pennies(3).arguments[0], "z1^2"),
            instance("two machines", _MACHINES, "z1^2 + z2^2 - 1/8"),
        )
    ),
    broken={"share": Fraction(1, 5)},
)
def convex_rate_corrected(game: Game, potential: str, share: Any = 1) -> Facts:
    """The bound is (H·D²/2)(log n + 1)/n, where D is the diameter of the payoffs. For M ≤ 1 this gives the
    transcribed one.
    """
    strategy, hessian = _descent(game, potential, 0, 1), 2
    constant = share * hessian * largest_square(minus(g, h) for g, h in product(payoffs(game), repeat=2)) / 2
    horizons = [1, horizon_for(strategy, 3000, 24)]
    yield from in_mean(strategy, lambda n: constant * (log(n) + 1) / n, _excess, horizons=horizons)
