"""Convex sets, and extensions.

[Ay] is the hull of the payoffs of the rows against a mix y, and L the largest ‖g‖².
"""

from collections.abc import Callable
from typing import Any

from exactgames import Averaging, Blackwell, Game, Polyhedron, Target, hull, intersect
from exactgames.replay import distance
from proofs_check import (
    NOT_CHECKABLE,
    PROVED,
    VERIFIED,
    Facts,
    Instance,
    agree,
    certified,
    claim,
    convex_problems,
    drawn,
    identity,
    problems,
    vectors,
)
from proofs_check.plays import every_stage, in_mean
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import (
    Natures,
    answers_every_mix,
    at_points,
    b_subset,
    is_b_subset,
    normal_pairs,
    pure_mixes,
    tested_mixes,
    value_along,
)
from proofs_check.shared.hypotheses import APPROACHABLE, B_SET, CONVEX, NOT_EMPTY, POLYHEDRAL, SCALAR
from proofs_check.shared.notation import Vector, b_set, decision, dot, meets, minus, payoffs, square


@claim(
    "sorin.convex",
    "the theorem on convex sets",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL],
    on=convex_problems(*on.CONVEX_SETS),
    broken={"natures": pure_mixes},
)
def convex_case(game: Game, target: Target, natures: Natures = tested_mixes) -> Facts:
    """A closed convex set is a B-set if and only if it meets [Ay] for every y, and if and only if it is
    approachable.
    """
    yield agree(
        b_set(game, target).b_set, answers_every_mix(game, target, natures), "B-set ⇔ every [Ay] meets C"
    )
    yield agree(b_set(game, target).b_set, decision(game, target).approachable, "B-set ⇔ approachable")


@claim(
    "sorin.convex.step",
    "the proof for convex sets",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, APPROACHABLE],
    on=convex_problems(*on.APPROACHABLE_SETS),
    broken={"side": -1},
)
def convex_step(game: Game, target: Polyhedron, side: int = 1) -> Facts:
    """If w is the projection of z on C, the game with payoffs ⟨w − z, A⟩ has a value of at least ⟨w − z, w⟩."""

    def sides(z: Vector) -> tuple[Any, Any]:
        w = target.project(z)
        return dot(minus(w, z), w), side * value_along(game, minus(w, z))

    yield from at_points(Blackwell(game, target), "⟨w − z, w⟩ ≤ the value", sides)


@claim(
    "sorin.convex.support",
    "the corollary on directions",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, NOT_EMPTY],
    on=convex_problems(*on.CONVEX_SETS),
    broken={"facets_only": True},
)
def every_direction(game: Game, target: Polyhedron, facets_only: bool = False) -> Facts:
    """A closed convex set is a B-set if and only if, in every direction α, the value of ⟨α, A⟩ is at least
    the infimum of ⟨α, c⟩ over the set. The normals of its facets are not enough.
    """
    verdict = b_set(game, target)
    normals = [minus([0] * game.dimension, form[:-1]) for form in target.unlifted.inequalities]
    if not facets_only:
        normals += [p for _, p in normal_pairs(game, target)]
    tops = ((p, target.support(p)) for p in normals)  # α = −p
    secured = all(top is None or value_along(game, [-entry for entry in p]) >= -top for p, top in tops)
    yield agree(verdict.b_set, secured, "B-set ⇔ the inequality holds in each direction")


@claim(
    "sorin.dim-1",
    "extension 1",
    VERIFIED,
    given=[SCALAR, POLYHEDRAL],
    on=problems(
        on.PENNIES,
        on.OUT_OF_REACH,
        on.TWO_POINTS,
        on.GAP,
        on.LOOSE_POINT,
        draw=drawn("problems", max_dimension=1),
    ),
    broken={"enough": meets},
    note="With u = max_x min_y and v = min_x max_y, the set must meet [v, u] if v ≤ u, and contain [u, v] "
    "if not.",
)
def dimension_one(game: Game, target: Target, enough: Callable[..., bool] | None = None) -> Facts:
    """In dimension 1, a closed set is either approachable or excludable."""
    found = decision(game, target)
    u, v = value_along(game, [1]), -value_along(game, [-1])
    criterion = (enough or (meets if v <= u else _covered))(((u,), (v,)), target)
    yield certified(found, approachable=criterion, excludable=not criterion)


def _covered(ends: Any, target: Target) -> bool:
    return intersect(target, hull(ends)).same_set(hull(ends))


@claim("sorin.neither", "extension 1", PROVED, broken={"example": on.CHEVRON})
def neither(example: Instance = on.TWO_SEGMENTS) -> Facts:
    """Some sets are neither approachable nor excludable: Blackwell's two segments are one."""
    yield certified(decision(*example.arguments), approachable=False, excludable=False)


class _Noisy(Averaging):
    """Blackwell's strategy for the mean payoffs, when each coordinate also moves by one shock of mean 0.

    A row here is a row of the game with a shock, and the strategy draws the shock along with its move.
    """

    def __init__(self, game: Game, target: Target, shocks: dict[int, int]) -> None:
        rows = [[[z + shock for z in g] for g in row] for row in game.payoffs for shock in shocks]
        super().__init__(Game(rows), target)
        self.blackwell, self.odds = Blackwell(game, target), list(shocks.values())

    def weights(self, state: Any) -> list[int]:
        return [weight * odds for weight in self.blackwell.played(state) for odds in self.odds]


@claim(
    "sorin.random-payoffs",
    "extension 1",
    VERIFIED,
    given=[B_SET, POLYHEDRAL],
    on=problems(on.PENNIES, on.LOPSIDED),
    broken={"shocks": {3: 1, 0: 2}},
    case="a shock of 3 or −1, at odds of 1 to 3",
)
def random_payoffs(game: Game, target: Target, shocks: dict[int, int] | None = None) -> Facts:
    """The theorem extends to random payoffs that are bounded in L²: the mean of d² is at most 4L/n, with L
    the largest mean of ‖g‖².
    """
    law = shocks or {3: 1, -1: 3}
    second_moments = (sum(odds * square(z + s for z in g) for s, odds in law.items()) for g in payoffs(game))
    bound = max(second_moments) / sum(law.values())
    strategy = _Noisy(game, target, law)
    yield from every_stage(strategy, distance.separation())
    yield from in_mean(strategy, lambda n: 4 * bound / n)


@claim("sorin.weak", "extension 2", NOT_CHECKABLE, note="It is about a limit of values. See perchet.thm-1.9.")
def weak() -> None:
    """Every set is weakly approachable or weakly excludable (Vieille 1992)."""


@claim(
    "sorin.spinat",
    "extension 3",
    VERIFIED,
    given=[POLYHEDRAL, APPROACHABLE],
    on=problems(on.MACHINES, on.CROSS, on.LOOSE_POINT),
    broken={"inner": lambda game, target: target},
)
def spinat(game: Game, target: Target, inner: Callable[[Game, Target], Target] = b_subset) -> Facts:
    """An approachable set contains a B-set (Spinat 2002)."""
    yield from is_b_subset(game, inner(game, target), target)


@claim(
    "sorin.potential", "extension 6, (7) and (8)", PROVED, given=["the target is convex"], broken={"two": 1}
)
def potential(two: int = 2) -> Facts:
    """With Q = d² and its gradient 2(z − π), the condition ⟨g − π, z − π⟩ ≤ 0 reads ⟨g − z, ∇Q(z)⟩ ≤ −2Q(z)."""
    z, g, p = vectors("z g p")
    yield identity(dot(g - z, 2 * (z - p)) + two * square(z - p), 2 * dot(g - p, z - p))
