"""Targets on a line, where every closed set is approachable or excludable.

Let the player guarantee at least `low`, or at most `high`. If low <= high, he approaches [low, high] and
Nature approaches any of its points. Otherwise he approaches any point of [high, low], and she all of it.
"""

from fractions import Fraction

from exactgames.approach.nonconvex.bsets.rational import rational_points
from exactgames.approach.nonconvex.context import Context
from exactgames.approach.nonconvex.exclusion import haven
from exactgames.approach.nonconvex.pieces import NotShownInside, as_target, inside, to_point
from exactgames.approach.nonconvex.removals.enclosures import enclose
from exactgames.approach.nonconvex.result import Conclusion
from exactgames.approach.nonconvex.subsets.proposals import propose
from exactgames.checker.pieces import Piece
from exactgames.checker.regions import Region
from exactgames.exact.polynomials import And, ring
from exactgames.exact.vectors import primitive
from exactgames.solvers.lp import solve_game
from exactgames.solvers.z3 import satisfy


def on_a_line(context: Context) -> Conclusion | None:
    """None only if Z3 runs out of time."""
    matrix = [[Fraction(g, context.game.denominator) for (g,) in row] for row in context.game.payoffs]
    low = solve_game(matrix, context.deadline).value
    high = -solve_game([[-entry for entry in row] for row in matrix], context.deadline).value
    if low <= high:
        return _needs_all(context, _interval(low, high))
    return _needs_one(context, _interval(high, low))


def _interval(low: Fraction, high: Fraction) -> Region:
    return Region.of([primitive([1, -low]), primitive([-1, high])], 1)


def _needs_all(context: Context, interval: Region) -> Conclusion | None:
    """The target is approachable if it includes the interval. Otherwise any point of a gap is a haven."""
    try:
        context.index.inclusion(interval, context.deadline)
    except NotShownInside as failed:
        gap = failed.point
    else:
        return propose(context, [interval])
    if gap is None:
        status, gap = context.point_outside([Piece(interval.forms)], context.deadline)
        if status == "unsat":
            return Conclusion("approachable", None, subset=as_target([interval], 1))
        if status != "sat":
            return None
        if any(piece.contains(gap) for piece in context.pieces):  # Z3's point is irrational, and was rounded
            return Conclusion("excludable", None)
    return _excluded_by(context, _interval(*gap, *gap))


def _needs_one(context: Context, interval: Region) -> Conclusion | None:
    """Any common point of the target and the interval is a B-set. Without one, the interval is a haven."""
    common = [part for region in context.index.regions if (part := region.cut(*interval.forms)).generators]
    points = [to_point(ray) for part in common for ray in (*part.generators, part.centre())]
    status = "unknown" if common else "unsat"
    if not context.is_polyhedral:
        z = ring(1).gens()
        in_both = And([inside(context.pieces, z), inside([Piece(interval.forms)], z)])
        status, near = satisfy(in_both, context.deadline)
        points += [near, *rational_points(context.pieces, near, context.deadline)] if status == "sat" else []
    for point in points:
        if found := propose(context, [_interval(*point, *point)]):
            return found
    if status == "unsat":
        return _excluded_by(context, interval)
    return Conclusion("approachable", None) if status == "sat" else None


def _excluded_by(context: Context, interval: Region) -> Conclusion | None:
    """The interval is known to miss the target."""

    def meets(cell: Region, depth: int = 0) -> bool:
        return bool(cell.cut(*interval.forms).generators)

    cells, outer = enclose(context, meets)
    swapped = Context(context.game.transposed(), [], context.deadline)
    return haven(swapped, [interval], None if any(map(meets, cells)) else outer)
