"""Hypotheses on a pair (game, target) that many statements share."""

from fractions import Fraction
from itertools import combinations

from exactgames import ConvexSet, Game, PolyhedralUnion, Polyhedron, Target
from proofs_check.kit.claims import Hypothesis
from proofs_check.shared.notation import b_set, corners, decision, dot, minus, pieces, plus, restricted


def _is_convex(game: Game, target: Target) -> bool | None:
    """A union is shown not to be convex by a point that it misses between two of its first 20 corners."""
    if isinstance(target, ConvexSet):
        return True
    points = corners(target)[:20] if isinstance(target, PolyhedralUnion) else []
    between = (
        plus(u, minus(v, u), Fraction(k, 16)) for u, v in combinations(points, 2) for k in range(1, 16)
    )
    return None if all(map(target.contains, between)) else False


def _is_cone(game: Game, target: Polyhedron) -> bool:
    """A polyhedron through 0 is a cone if it holds the half-line through each of its vertices."""
    forms = target.unlifted.inequalities
    half_lines = all(dot(form, vertex) >= 0 for form in forms for vertex in corners(target))
    return target.contains([0] * target.dimension) and half_lines


def _is_bounded(game: Game, target: Target) -> bool:
    return not any(piece.generators.rays or piece.generators.lines for piece in pieces(target))


CONVEX = Hypothesis("the target is closed and convex", _is_convex)
APPROACHABLE = Hypothesis(
    "the target is approachable", lambda game, target: decision(game, target).approachable
)
B_SET = Hypothesis("the target is a B-set", lambda game, target: b_set(game, target).b_set)
RESTRICTED_B_SET = Hypothesis(
    "E_g is a B-set", lambda game, target: b_set(game, restricted(game, target)).b_set
)
CONE = Hypothesis("the target is a cone", _is_cone)
BOUNDED = Hypothesis("the target is bounded", _is_bounded)
SCALAR = Hypothesis("the payoffs are numbers", lambda game, target: game.dimension == 1)
NOT_EMPTY = Hypothesis(
    "the target is not empty", lambda game, target: not all(p.is_empty for p in pieces(target))
)
# On a curved set nearest points are approximate, which would break an inequality that is tight.
POLYHEDRAL = Hypothesis(
    "the target is a polyhedron or a union of polyhedra",
    lambda game, target: isinstance(target, Polyhedron | PolyhedralUnion),
    technical=True,
)
AIMED_AT_E_G = (POLYHEDRAL, RESTRICTED_B_SET)
