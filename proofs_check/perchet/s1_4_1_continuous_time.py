"""Section 1.4.1, continuous time.

T(z) holds the points of norm at most M that are beyond the hyperplane through a nearest point π of z, and δ =
d².
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
from sympy import symbols

from exactgames import Blackwell, Game, Inequality, Stage, Target
from proofs_check import (
    PROVED,
    REFUTED,
    VERIFIED,
    Facts,
    agree,
    at_most,
    claim,
    identity,
    problems,
    provided,
    vectors,
)
from proofs_check.plays import every_stage
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import normal_pairs, value_along
from proofs_check.shared.hypotheses import B_SET, NOT_EMPTY, POLYHEDRAL
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import Vector, b_set, dot, minus, plus, square, squared_norm


@claim(
    "perchet.sec-1.4.1.drift",
    "Section 1.4.1, the recurrence",
    VERIFIED,
    given=[B_SET, POLYHEDRAL],
    on=problems(*on.B_SETS),
    broken={"factor": lambda n: Fraction(n, n + 1)},
    reading="The factor 1/(1/n + 1) stands for n + 1.",
)
def stochastic_approximation(
    game: Game, target: Target, factor: Callable[[int], Any] = lambda n: n + 1
) -> Facts:
    """Under Blackwell's strategy, (n+1)(E ḡ' − ḡ) lies in T(ḡ) − ḡ."""

    def control(at: Stage, b: int) -> Vector:
        mean = [
            dot(at.mix, values) for values in zip(*(at.after(a, b).average for a in range(len(game.rows))))
        ]
        return plus(at.average, minus(mean, at.average), factor(at.n))

    def beyond(at: Stage, b: int) -> tuple[Any, Any]:
        return dot(minus(at.average, at.nearest), minus(control(at, b), at.nearest)), 0

    bounded = Inequality(
        "its norm is at most M", lambda at, b: (square(control(at, b)), squared_norm(game)), first=1
    )
    yield from every_stage(Blackwell(game, target), Inequality("it is beyond π", beyond, first=1), bounded)


@claim(
    "perchet.sec-1.4.1.lyapunov",
    "Section 1.4.1, the Lyapunov function",
    REFUTED,
    step_of="perchet.sec-1.4.1.drift",
    note="Two clocks are mixed. With the target {0}, g(t) = exp(−t) solves the inclusion and has δ' = −2δ, "
    "which is above −2δ/t for t < 1.",
)
def lyapunov() -> Facts:
    """Along a solution of g' ∈ T(g) − g, δ' ≤ −2δ/t, and so δ(t) ≤ δ(0)/t²."""
    t = symbols("t", positive=True)
    path = sympy.exp(-t)
    yield provided(identity(path.diff(t), 0 - path))
    yield at_most((path**2).diff(t).subs(t, HALF), (-2 * path**2 / t).subs(t, HALF), "δ'", t=HALF)


@lyapunov.corrected(broken={"two": 3})
def lyapunov_corrected(two: int = 2) -> Facts:
    """δ' ≤ −2δ, so δ(t) ≤ δ(0)·exp(−2t). In the original time, where g' ∈ (T(g) − g)/t, δ' ≤ −2δ/t and so
    δ(t) ≤ δ(1)/t² for t ≥ 1.
    """
    t, (z, w, p) = symbols("t", positive=True), vectors("z w p")
    # This bounds δ', since π stays a point of the target.
    slope = square(z + t * (w - z) - p).diff(t).subs(t, 0)
    yield identity(slope + two * square(z - p), 2 * dot(z - p, w - p))
    delta = sympy.Function("delta")(t)
    yield identity((delta * sympy.exp(2 * t)).diff(t), sympy.exp(2 * t) * (delta.diff(t) + 2 * delta))
    yield identity((delta * t**2).diff(t), t**2 * (delta.diff(t) + 2 * delta / t))


@claim(
    "perchet.sec-1.4.1.time",
    "Section 1.4.1, the change of time",
    PROVED,
    broken={"clock": lambda s: s**2},
    reading="The new function is s ↦ ḡ(exp s); the bars are swapped.",
)
def change_of_time(clock: Callable[[Any], Any] = sympy.exp) -> Facts:
    """With t = exp s, the equation dḡ/dt = (g − ḡ)/t becomes dḡ/ds = g − ḡ."""
    s, (g, z) = symbols("s", positive=True), vectors("g z")
    yield identity(clock(s).diff(s) * (g - z) / clock(s), g - z)


@claim(
    "perchet.sec-1.4.1.discriminating",
    "Section 1.4.1, discriminating domains",
    VERIFIED,
    given=[POLYHEDRAL, NOT_EMPTY],
    on=problems(*on.B_SETS, on.MIXED_EXCLUSION, on.CROSS, on.TWO_SEGMENTS),
    broken={"room": 1},
)
def discriminating_domain(game: Game, target: Target, room: int = 0) -> Facts:
    """A closed set is a B-set if and only if sup_y inf_x ⟨g(x, y) − e, p⟩ ≤ 0 at each of its points e, for
    each proximal normal p.
    """
    kept = all(value_along(game.transposed(), p) - dot(p, e) <= room for e, p in normal_pairs(game, target))
    yield agree(b_set(game, target).b_set, kept, "B-set ⇔ discriminating domain")
