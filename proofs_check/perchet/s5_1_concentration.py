"""Section 5.1, Ky Fan's inequality and concentration.

Z_t are martingale differences of norm at most K, here 1, and Z̄_t is their average. φ(x) = (1 +
x)·exp(−x²/2).
"""

from fractions import Fraction
from itertools import product
from typing import Any

import sympy
from flint import arb
from sympy import symbols

from exactgames import CheckingRules, Constant, Game, Stage, game_value, hull
from exactgames.exact.balls import Ball, exp, sqrt
from proofs_check import (
    PROVED,
    REFUTED,
    VERIFIED,
    Domain,
    Facts,
    at_most,
    below,
    beside,
    claim,
    for_all,
    identity,
    instance,
    misreading,
)
from proofs_check.plays import in_probability
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import TO_A_HORIZON
from proofs_check.shared.calibration import CONDITIONAL_RULES
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import dot

_WALKS = "fair steps ±1, or ± a unit vector that Nature chooses at each stage"
_LINE = instance("a walk on the line", Game([[1], [-1]]))
_BOTH = Domain((_LINE, instance("a steered walk in the plane", on.COMPASS.arguments[0])))
_BIASED = {"mix": 0}


def _walk(game: Game, mix: Any) -> Constant:
    return Constant(game, hull([[0] * game.dimension]), mix)


def _phi(x: Any) -> Any:
    return (1 + x) * exp(-x * x * HALF)


@claim(
    "perchet.sec-5.1.ky-fan",
    "Section 5.1, from Fan 1972",
    VERIFIED,
    broken={"diagonal": 1},
    case="g(x, y) = xᵀSy for antisymmetric matrices S, on a simplex",
)
def ky_fan(diagonal: int = 0) -> Facts:
    """Let g(x, y) be concave in x, continuous in y, and 0 on the diagonal of a compact convex set. Then some
    y has g(x, y) ≤ 0 for all x.
    """
    for a, b, c in product((-2, 0, 1), repeat=3):
        matrix = [[diagonal, a, b], [-a, diagonal, c], [-b, -c, diagonal]]
        y = game_value(matrix).column
        yield at_most(max(dot(row, y) for row in matrix), 0)


@claim(
    "perchet.lem-5.1",
    "Lemma 5.1",
    VERIFIED,
    broken={"tolerance": 0},
    case="the function g of Theorem 4.6 for three rules, whose conditional chances have no limit on the "
    "boundary",
)
def ky_fan_inside(tolerance: int = 1) -> Facts:
    """If g is bounded, and those conditions hold for interior y only, then the largest g(x, y) over x can be
    brought as near to 0 as one likes with an interior y.
    """
    strategy = CheckingRules(3, CONDITIONAL_RULES)
    for errors, n in product(product((-1, 1), repeat=3), (10, 1000)):
        y = strategy.forecast((n, (), tuple((1, error * strategy.chance_unit) for error in errors)))
        terms = [
            (rule, error * HALF / 3, Fraction(*rule.masses(y)))
            for rule, error in zip(CONDITIONAL_RULES, errors)
        ]
        drifts = [
            sum(c * ((k in rule.tested) - chance) for rule, c, chance in terms if k in (rule.universe or ()))
            for k in range(3)
        ]
        yield below(0, min(y))
        yield at_most(max(drifts), Fraction(tolerance, n * n), tolerance=Fraction(1, n * n))


@claim(
    "perchet.lem-5.1.slope",
    "the proof of Lemma 5.1",
    VERIFIED,
    broken={"two": 3},
    step_of="perchet.lem-5.1",
    case="the set is an interval [−r, R] with r ≤ R",
)
def beyond_the_shrunk_set(two: int = 2) -> Facts:
    """A concave function that is at most 0 on (1 − ε) times the set, and at least −M, is at most εMR/((2 −
    ε)r) on the set, where R and r are its outer and inner radii.
    """
    epsilon, r, R, M = symbols("epsilon r R M")
    ranges = {epsilon: (0, 1), r: (0, None), R: (r, None), M: (0, None)}
    for end, opposite in ((R, r), (r, R)):
        # By concavity it lies below the line through −M at the far end and 0 at the near end of the shrunk
        # set.
        yield for_all(
            M * epsilon * end / ((1 - epsilon) * end + opposite),
            epsilon * M * R / ((two - epsilon) * r),
            ranges,
        )


@claim("perchet.eq-14", "(14)", VERIFIED, on=_BOTH, broken=_BIASED, case=_WALKS)
def azuma(game: Game, mix: Any = None) -> Facts:
    """P(‖Z̄_T‖ ≥ ε) ≤ φ(ε√T/K)."""
    for T in (9, 16):
        yield in_probability(_walk(game, mix), lambda n, eta: _phi(eta * sqrt(n)), HALF, T, T)


@claim("perchet.eq-14.simplified", "(14)", PROVED, broken={"two": Fraction(3, 2)})
def simpler_bound(two: Any = 2) -> Facts:
    """φ(x) ≤ 2·exp(−x²/4) for x ≥ 0: the ratio (1 + x)·exp(−x²/4) rises up to x = 1, falls after it, and is
    below 2 there.
    """
    x = symbols("x")
    ratio, slope = (1 + x) * sympy.exp(-(x**2) / 4), (1 - x) * (2 + x) / 2
    yield identity(ratio.diff(x), slope * sympy.exp(-(x**2) / 4))
    yield for_all(0, slope, {x: (0, 1)})
    yield for_all(slope, 0, {x: (1, None)})
    yield for_all(ratio.subs(x, 1), two, {})


@claim("perchet.eq-14.maximal", "after (14)", VERIFIED, on=_BOTH, broken=_BIASED, case=_WALKS)
def maximal(game: Game, mix: Any = None) -> Facts:
    """The same bound holds for the chance that t·‖Z̄_t‖ ≥ Tε at some t ≤ T."""
    T = 12
    yield in_probability(
        _walk(game, mix),
        lambda n, eta: _phi(eta * sqrt(T)),
        HALF,
        1,
        T,
        lambda at, eta: ((T * eta) ** 2, at.n**2 * at.squared_distance),
    )


@claim(
    "perchet.eq-14.scalar",
    "after (14)",
    VERIFIED,
    on=_BOTH,
    broken=_BIASED,
    case=_WALKS,
    reading="These forms take K = 1; in general x stands for x/K.",
)
def short_forms(game: Game, mix: Any = None) -> Facts:
    """φ may be replaced by 2·exp(−x²/2) in dimension 1, and by 2·exp(−x²/4) in any dimension."""
    spread = 2 if game.dimension == 1 else 4
    yield in_probability(_walk(game, mix), lambda n, eta: 2 * exp(-n * eta**2 / spread), HALF, 16, 16)
    yield misreading(
        in_probability(
            _walk(Game([[2], [-2]]), None), lambda n, eta: 2 * exp(-n * eta**2 / 2), Fraction(2), 1, 1
        )
    )


@claim(
    "perchet.lem-5.2",
    "Lemma 5.2",
    VERIFIED,
    on=Domain((_LINE,)),
    broken=_BIASED,
    case="fair steps ±1, δ = 1/2 and T = 32; below T = 27 the event is empty",
    reading="φ is inverted where it decreases.",
)
def peeled_maximum(game: Game, mix: Any = None) -> Facts:
    """With chance at least 1 − δ, no t ≤ T has ‖Z̄_t‖ ≥ 2·φ⁻¹(δt/4T)/√t."""
    T, delta = 32, HALF

    def event(at: Stage, eta: Fraction) -> tuple[Any, Any]:
        return _phi(sqrt(at.n * at.squared_distance * QUARTER)), delta * at.n / (4 * T)

    yield in_probability(_walk(game, mix), lambda n, eta: delta, HALF, 1, T, event)


@claim(
    "perchet.lem-5.2.peeling", "the proof of Lemma 5.2", PROVED, broken={"four": 3}, step_of="perchet.lem-5.2"
)
def peeling(four: int = 4) -> Facts:
    """The blocks from 2^m to 2^(m+1) cost 2^(m+1)·δ/4T each. Up to the last with 2^m ≤ T they cost at most δ,
    even with the block m = 0 that the proof leaves out.
    """
    power, T, delta = symbols("P T delta")
    total = 4 * power - 2  # Σ 2^(k+1) over k ≤ m, with P = 2^m
    yield identity(total.subs(power, 1), 2)
    yield identity(total + 4 * power, total.subs(power, 2 * power))
    yield for_all(total * delta / (four * T), delta, {power: (1, None), T: (power, None), delta: (0, None)})


@claim(
    "perchet.lem-5.3",
    "Lemma 5.3",
    VERIFIED,
    on=Domain((_LINE,)),
    broken=_BIASED,
    case=f"fair steps ±1; {TO_A_HORIZON}",
)
def late_deviations(game: Game, mix: Any = None) -> Facts:
    """P(‖Z̄_t‖ ≥ ε at some t ≥ T) ≤ 4·exp(−Tε²/8K²)."""
    yield in_probability(_walk(game, mix), lambda n, eta: 4 * exp(-n * eta**2 / 8), HALF, 48, 64)


def _bracket(y: Any) -> Any:
    return 1 + sqrt(y) + sqrt(1 / Fraction(y))


@claim(
    "perchet.lem-5.3.sharp",
    "the proof of Lemma 5.3",
    REFUTED,
    step_of="perchet.lem-5.3",
    note="The integral starts at x = √(2y), so the proof gives 1 + √(2y) + 1/√(2y). At y = 2 it is "
    "3.42·e⁻², and the stated bound is 3.12·e⁻². The lemma's second bound is true all the same.",
)
def sharper_tail() -> Facts:
    """With y = Tε²/2K² ≥ 1, the proof's integral of (u + u²)·exp(−u²/2) from √(2y) on is at most (1 + √y +
    1/√y)·exp(−y).
    """
    integral = _phi(2) + Ball((arb.pi() / 2).sqrt() * arb(2).sqrt().erfc())
    yield at_most(integral, _bracket(2) * exp(-2), "the integral", y=2)


@sharper_tail.corrected(on=Domain((_LINE,)), broken=_BIASED)
def sharper_tail_corrected(game: Game, mix: Any = None) -> Facts:
    """For y ≥ 1, P(‖Z̄_t‖ ≥ ε at some t > T) ≤ (2K²/ε²)·(1 + √y + 1/√y)·exp(−y) still holds, because Ville's
    inequality for cosh(λt‖Z̄_t‖) gives 2·exp(−y).
    """
    T = 32
    y = T * HALF**2 / 2
    yield in_probability(_walk(game, mix), lambda n, eta: 2 / eta**2 * _bracket(y) * exp(-y), HALF, T + 1, 48)
    yield from beside([in_probability(_walk(game, mix), lambda n, eta: 2 * exp(-y), HALF, T, 48)])


@claim(
    "perchet.lem-5.3.integral",
    "the proof of Lemma 5.3",
    PROVED,
    broken={"share": HALF},
    step_of="perchet.lem-5.3",
)
def tail_integral(share: Any = 1) -> Facts:
    """From x > 0 on, the integral of (u + u²)·exp(−u²/2) is φ(x) plus that of exp(−u²/2), which is at most
    exp(−x²/2)/x.
    """
    u = symbols("u", positive=True)
    bell = sympy.exp(-(u**2) / 2)
    yield identity(-((1 + u) * bell).diff(u) + bell, (u + u**2) * bell)
    yield for_all(1, sympy.simplify(-(share * bell / u).diff(u) / bell), {u: (0, None)})
    yield identity(sympy.limit((1 + u + 1 / u) * bell, u, sympy.oo), 0)
