"""Likely B-sets: a convex part of one piece, the S(x) of a fixed mix, and curved pieces or their sides.

A convex set is a B-set when it is approachable (Perchet 2014, Thm 1.3), and S(x) always is.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, combinations, islice, product
from random import Random

from exactgames.approach.nonconvex.bsets.decide import b_set_test
from exactgames.approach.nonconvex.context import Context, Proved
from exactgames.approach.nonconvex.payoffs import few_facets, mixes_through
from exactgames.approach.nonconvex.pieces import PieceIndex, to_point
from exactgames.approach.nonconvex.result import Attempt, Conclusion
from exactgames.approach.nonconvex.subsets.proposals import propose
from exactgames.checker.games import Game as IntegerGame
from exactgames.checker.pieces import Piece
from exactgames.checker.polynomials import combine
from exactgames.checker.regions import Region
from exactgames.checker.removals import reachable
from exactgames.checker.sets import Cone
from exactgames.exact.linear import solve
from exactgames.exact.mixes import simple_mixes
from exactgames.exact.polynomials import ring, to_mpoly
from exactgames.exact.vectors import Vector, normalized, opposite, primitive
from exactgames.formulas.quadratics import NotConvex, two_sided_cones
from exactgames.limits.deadline import OutOfTime
from exactgames.sets.combinations import convex_set, from_pieces
from exactgames.sets.convex import ConvexSet

_SIMPLE_MIXES = 120  # most are dismissed by one look-up
_MOST_CORNERS, _STARTS = 40, 3  # each corner costs a run of Newton's method from each start
_MOST_CONVEX_PARTS = 8  # each quadratic of a piece can double them
_FIRST_Z3_SECONDS, _LAST_Z3_SECONDS = 6.0, 100  # Z3 cannot pause, so it starts again with twice the time
_TIME_FOR_Z3 = 1 / 2  # of what is left, at most, for one try


def single_point(context: Context) -> Conclusion | None:
    """A mix whose S(x) is one point of the target. This needs no piece's vertices, so it suits a huge union."""
    game, (rows, columns, d) = context.game, context.game.shape
    rays = [(*row[0], game.denominator) for row in game.payoffs if all(g == row[0] for g in row)]
    # Besides single actions, try one solution of g(x, b) = g(x, 0) for all b, with weights that sum to 1.
    equal = [[row[b][i] - row[0][i] for row in game.payoffs] for b in range(1, columns) for i in range(d)]
    if (mix := solve([[1] * rows, *equal], [1] + [0] * len(equal))) and min(mix) >= 0:
        rays += reachable(game.transposed(), mix).generators
    for point, (k, piece) in product(dict.fromkeys(map(to_point, rays)), enumerate(context.pieces)):
        context.deadline.check()
        if piece.contains(point):
            forms = [primitive([*axis, -z]) for axis, z in zip(context.hull.axes, point)]
            return propose(context, [Region.of([*forms, *map(opposite, forms)], d)], [{"piece": k}])
    return None


def convex_parts(context: Context) -> Attempt:
    """A piece that is convex and approachable, or such a part of a piece given by quadratics."""
    for k, piece in enumerate(context.pieces):
        for part in _convex_parts(piece, context.dimension):
            is_polyhedron = not piece.polynomials
            outcome = context.decide_polyhedron(part.forms) if is_polyhedron else context.decide_convex(part)
            if isinstance(outcome, Proved):
                proof = part.to_json() | {"piece": k, "cover": outcome.proof}
                yield Conclusion("approachable", outcome.proof and proof, subset=part)
        yield None


def _convex_parts(piece: Piece, dimension: int) -> Iterator[ConvexSet]:
    """A quadratic such as u·v >= 1 holds on two convex sets. Choose one of them for each quadratic."""
    choices: list[list[Cone]] = []
    for f in piece.polynomials:
        try:
            (cone,) = two_sided_cones(to_mpoly(f, ring(dimension).gens()), dimension)
        except (NotConvex, ValueError):
            return
        both = (cone, cone._replace(left=opposite(cone.left), right=opposite(cone.right)))
        choices.append([c for c in both if all(any(f[:-1]) or f[-1] >= 0 for f in (c.left, c.right))])
    for cones in islice(product(*choices), _MOST_CONVEX_PARTS):
        yield convex_set(dimension, piece.inequalities, cones=cones)


def held_by(game: IntegerGame, mix: Vector) -> list[Region]:
    """S(x), in a list that is empty if it has many facets."""
    forms = few_facets(reachable(game.transposed(), mix))
    return [] if forms is None else [Region.of(forms, game.shape[2])]


def fixed_mixes(context: Context) -> Attempt:
    """A mix whose S(x) lies in the target, where it may cross several pieces."""
    opponent = context.game.transposed()
    simple = islice(simple_mixes(context.game.shape[0], context.hull.rows), _SIMPLE_MIXES)
    for mix in chain(simple, _mixes_at_corners(context)):
        is_plausible = all(map(context.index.through, reachable(opponent, mix).generators))
        yield propose(context, held) if is_plausible and (held := held_by(context.game, mix)) else None


def _mixes_at_corners(context: Context) -> Iterator[Vector]:
    """An S(x) that only just fits passes through a corner of the common part of two pieces."""
    overlaps = PieceIndex(list(context.clipped_pieces.values())).overlaps()
    corners = islice((ray for common in overlaps for ray in common.generators), _MOST_CORNERS)
    swapped, random = (context.game.transposed(), context.hull.columns, context.hull.rows), Random(0)
    for corner in map(to_point, dict.fromkeys(corners)):
        runs = [mixes_through(corner, *swapped, random, context.deadline) for _ in range(_STARTS)]
        between = [normalized([a + b for a, b in zip(u[-1], v[-1])]) for u, v in combinations(runs, 2)]
        yield from dict.fromkeys(chain(*runs, between))


def curved_parts(context: Context) -> Attempt:
    """The target, one piece, or one curved side of a piece, within the payoffs' bounds. Z3 tests each."""
    if context.is_polyhedral:
        return
    clipped = [Piece(piece.inequalities + context.hull.bounds, piece.polynomials) for piece in context.pieces]
    waiting = [clipped, *([piece] for piece in clipped if piece.polynomials and len(clipped) > 1)]
    if context.failing_pair is None:  # the test of the whole target was cut short
        waiting.append(list(context.pieces))
    for forms, polynomials in clipped:
        negated = (combine([(-1, f)]) for f in polynomials)
        waiting += [[Piece(forms, (*polynomials, f))] for f in negated if f not in polynomials]
    tries = [(pieces, _FIRST_Z3_SECONDS) for pieces in waiting]
    for pieces, seconds in tries:  # the list grows as it is read
        outcome = None
        with suppress(OutOfTime):
            outcome = b_set_test(Context(context.game, pieces, context.sooner(_TIME_FOR_Z3, seconds)))
        if outcome is None and seconds < _LAST_Z3_SECONDS:
            tries.append((pieces, 2 * seconds))
        subset = from_pieces(context.dimension, pieces)
        yield Conclusion("approachable", None, subset=subset) if isinstance(outcome, Proved) else None
