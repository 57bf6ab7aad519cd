"""Targets on a line, where every closed set is approachable or excludable.

Let the player guarantee at least `low`, or at most `high`. If low <= high, he approaches [low, high] and
Nature approaches any of its points. Otherwise he approaches any point of [high, low], and she all of it.
"""

from fractions import Fraction

from exactgames.approach.nonconvex.arena import Arena, Finding
from exactgames.approach.nonconvex.atlas import NotShownInside, to_point
from exactgames.approach.nonconvex.bsets.rational import rational_points
from exactgames.approach.nonconvex.conditions import inside, sticks_out
from exactgames.approach.nonconvex.enclosures import enclose
from exactgames.approach.nonconvex.exclusion import haven
from exactgames.approach.nonconvex.subsets import as_target, propose
from exactgames.checker.pieces import Piece
from exactgames.checker.regions import Region
from exactgames.exact.polynomials import And, ring
from exactgames.exact.vectors import primitive
from exactgames.solvers.lp import solve_game
from exactgames.solvers.z3 import satisfy


def on_a_line(arena: Arena) -> Finding | None:
    """None only if Z3 runs out of time."""
    matrix = [[Fraction(g, arena.game.denominator) for (g,) in row] for row in arena.game.payoffs]
    low = solve_game(matrix, arena.deadline).value
    high = -solve_game([[-entry for entry in row] for row in matrix], arena.deadline).value
    return _needs_all(arena, _interval(low, high)) if low <= high else _needs_one(arena, _interval(high, low))


def _interval(low: Fraction, high: Fraction) -> Region:
    return Region.of([primitive([1, -low]), primitive([-1, high])], 1)


def _needs_all(arena: Arena, interval: Region) -> Finding | None:
    try:
        arena.atlas.inclusion(interval, arena.deadline)
    except NotShownInside as failed:
        gap = failed.point
    else:
        return propose(arena, [interval])
    if gap is None:
        status, gap = sticks_out([Piece(interval.forms)], arena.pieces, 1, arena.deadline)
        if status != "sat":
            return (
                Finding("approachable", None, subset=as_target([interval], 1)) if status == "unsat" else None
            )
        if any(piece.contains(gap) for piece in arena.pieces):  # Z3's point is irrational, and was rounded
            return Finding("excludable", None)
    return _excluded_by(arena, _interval(*gap, *gap))


def _needs_one(arena: Arena, interval: Region) -> Finding | None:
    common = [part for region in arena.atlas.regions if (part := region.cut(*interval.forms)).generators]
    points = [to_point(ray) for part in common for ray in (*part.generators, part.centre())]
    status = "unknown" if common else "unsat"
    if not arena.is_polyhedral:
        z = ring(1).gens()
        status, near = satisfy(
            And([inside(arena.pieces, z), inside([Piece(interval.forms)], z)]), arena.deadline
        )
        points += [near, *rational_points(arena.pieces, near, arena.deadline)] if status == "sat" else []
    for point in points:
        if found := propose(arena, [_interval(*point, *point)]):
            return found
    if status == "unsat":
        return _excluded_by(arena, interval)
    return Finding("approachable", None) if status == "sat" else None


def _excluded_by(arena: Arena, interval: Region) -> Finding | None:
    """The interval is known to miss the target."""

    def meets(cell: Region, depth: int = 0) -> bool:
        return bool(cell.cut(*interval.forms).generators)

    cells, cover = enclose(arena, meets)
    swapped = Arena(arena.game.transposed(), [], arena.deadline)
    return haven(swapped, [interval], None if any(map(meets, cells)) else cover)
