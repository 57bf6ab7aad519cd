"""Section 1.4.3, potentials of sums, and cones.

G is the sum of the payoffs, Φ is twice differentiable, and δ = max_y min_x Φ(g(x, y)).
"""

from fractions import Fraction
from typing import Any

import sympy
from sympy import symbols

from exactgames import Blackwell, Constant, CumulativePotential, Game, Inequality, Stage, Target, hull
from proofs_check import (
    REFUTED,
    VERIFIED,
    Domain,
    Facts,
    at_most,
    claim,
    drawn,
    equal,
    for_all,
    identity,
    instance,
    problems,
    provided,
)
from proofs_check.plays import every_stage, in_mean
from proofs_check.shared import instances as on
from proofs_check.shared.hypotheses import APPROACHABLE, CONE, CONVEX, POLYHEDRAL
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import dot, minus, payoffs, square, squared_norm


@claim(
    "perchet.prop-1.14",
    "Proposition 1.14",
    REFUTED,
    given=["wherever Φ(z) > δ, the mix x(z) has ⟨∇Φ(z), g(x, y)⟩ ≤ 0 for all y, and gᵀD²Φ(z)g ≤ κ_Φ"],
    note="In pennies take Φ(z) = z for z ≥ 0 and z(1 + z³)² for z ≤ 0. Then δ = 0 and κ_Φ = 1/4 is allowed, "
    "but even mixing by Nature gives Φ(G_1) the mean 1/2 against every strategy.",
    computed_by="exactgames.strategies.CumulativePotential",
)
def cumulative_potential() -> Facts:
    """Playing x(G) keeps the mean of Φ(G_n) at most Φ(0) + n·κ_Φ."""
    z = symbols("z")
    above, beneath = z, z * (1 + z**3) ** 2
    yield from (provided(equal(*(side.diff(z, k).subs(z, 0) for side in (above, beneath)))) for k in range(3))
    yield provided(for_all(beneath, 0, {z: (None, 0)}))
    yield provided(at_most(above.diff(z, 2), QUARTER))
    yield at_most((above.subs(z, 1) + beneath.subs(z, -1)) / 2, QUARTER, "the mean of Φ(G)", n=1)


@cumulative_potential.corrected(
    given=["both hypotheses hold at every z"],
    on=Domain(
        (
            instance("pennies", on.PENNIES.arguments[0], "z1^2"),
            instance("a compass", on.COMPASS.arguments[0], "z1^2 + 2 z2^2"),
        )
    ),
    broken={"two": 3},
)
def cumulative_potential_corrected(game: Game, potential: str, two: int = 2) -> Facts:
    """Each stage raises the mean of Φ(G) by at most κ_Φ/2, so that it is at most Φ(0) + n·κ_Φ/2."""
    strategy = CumulativePotential(game, hull(payoffs(game)), potential)
    curvature = 2 * max(map(strategy.potential, payoffs(game)))  # gᵀD²Φg, for a quadratic form

    def value(at: Stage) -> Any:
        return strategy.potential(strategy.point(at.state))

    step = Inequality(
        "E Φ(G') ≤ Φ(G) + κ_Φ/2", lambda at, b: (at.expect(value, b), value(at) + curvature / two)
    )
    yield from every_stage(strategy, step)
    yield from in_mean(
        strategy, lambda n: n * curvature / two, value, horizons=[6], ceiling=6**2 * curvature / 2
    )


@claim(
    "perchet.prop-1.14.taylor",
    "Proposition 1.14, Taylor's formula",
    VERIFIED,
    broken={"half": 1},
    case="Φ is any quadratic polynomial in dimension 3",
    reading="The last term has the factor 1/2, which only helps the bound.",
)
def taylor(half: Any = HALF) -> Facts:
    """Φ(G + g) = Φ(G) + ⟨∇Φ(G), g⟩ + gᵀD²Φ(ξ)g/2, for some ξ between G and G + g."""
    total, g, slope = (sympy.Matrix(symbols(f"{name}:3")) for name in "Ggc")
    phi = dot(slope, total) + dot(total, sympy.Matrix(3, 3, symbols("q:9")) * total)
    expansion = (
        phi + dot([phi.diff(z) for z in total], g) + half * dot(g, sympy.hessian(phi, list(total)) * g)
    )
    yield identity(phi.subs(dict(zip(total, total + g)), simultaneous=True), expansion, dimension=3)


_CONES = problems(on.PENNIES, on.REGRETS, draw=drawn("cone_problems"))


@claim(
    "perchet.cor-1.15",
    "Corollary 1.15",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, CONE, APPROACHABLE],
    on=_CONES,
    broken={"share": Fraction(99, 100)},
    reading="‖g‖_∞ is M, and the proof's G_{n+1} is G_n.",
)
def cones(game: Game, target: Target, share: Any = 1) -> Facts:
    """For a convex cone, Blackwell's strategy keeps the mean of d² at most L/n."""
    yield from in_mean(Blackwell(game, target), lambda n: share * squared_norm(game) / n)


@claim(
    "perchet.cor-1.15.step",
    "Corollary 1.15, one stage",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, CONE],
    on=_CONES,
    broken={"two": 1},
)
def cone_step(game: Game, target: Target, two: int = 2) -> Facts:
    """On a convex cone ⟨z − π(z), π(z)⟩ = 0, and d²(G + g) ≤ d²(G) + 2⟨G − π(G), g⟩ + ‖g‖²."""

    def step(at: Stage, a: int, b: int) -> tuple[Any, Any]:
        then, g = at.after(a, b), game.payoffs[a][b]
        cross = at.n * dot(minus(at.average, at.nearest), g)
        return then.n**2 * then.squared_distance, at.n**2 * at.squared_distance + two * cross + square(g)

    def right_angle(at: Stage) -> tuple[Any, Any]:
        return dot(minus(at.average, at.nearest), at.nearest), 0

    lines = (
        Inequality("the step", step, over="moves"),
        Inequality("⟨z − π, π⟩ = 0", right_angle, over="state", identity=True),
    )
    yield from every_stage(Constant(game, target), *lines)
