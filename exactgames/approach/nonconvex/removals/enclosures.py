"""Covering the target, within the payoffs' bounds, by polytopes.

A polyhedral piece is its own cell. A curved one is halved again and again, and on each part every constraint
f >= 0 is replaced by an affine function that lies above f there.
"""

from collections.abc import Callable
from fractions import Fraction

from exactgames.approach.nonconvex.context import Context
from exactgames.approach.nonconvex.payoffs import PayoffHull
from exactgames.approach.nonconvex.pieces import extent, middle_value, written
from exactgames.checker.pieces import Piece, affine, on_generators, value_at
from exactgames.checker.polynomials import Polynomial, combine, linear, product
from exactgames.checker.regions import Region
from exactgames.checker.sets import Form
from exactgames.exact.numbers import simplest_between
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational, Vector, dot, opposite, primitive
from exactgames.exact.words import rows_json
from exactgames.sets.unions import gradient

Refinement = Callable[[Region, int], bool]  # whether a cell at this depth is to be split

MOST_CELLS, _DEEPEST = 3_000, 120  # each removal visits every cell, and each split nests the certificate
_LOCAL_DEPTH = 10  # only a few cells are near a point, so they can be split this many times as often
_EXTRA_RISE = Fraction(1, 16)  # a tangent may be raised by this much more, for the sake of a short number


def enclose(context: Context, refine: Refinement = lambda *_: False) -> tuple[list[Region], Json]:
    """The cells, and the part of a proof (OUTER in the manual) from which the checker finds the same."""
    hull, cells = context.hull, list[Region]()

    def tree(piece: Piece, region: Region, depth: int) -> Json:
        context.deadline.check()
        if not region.generators:
            return {}
        middle = [middle_value(region, axis) for axis in hull.axes]
        above = [_bound_above(f, region, middle) for f in piece.polynomials]
        cell = region.cut(*map(primitive, above))
        if cell.generators and depth < _DEEPEST and len(cells) < MOST_CELLS and refine(cell, depth):
            curved = sorted({i for f in piece.polynomials for m in f if len(m) > 1 for i in m})
            i = max(curved, key=lambda i: _span(hull, region, hull.axes[i]))
            if _span(hull, region, hull.axes[i]):
                form = primitive([*hull.axes[i], -middle[i]])
                halves = (region.cut(opposite(form)), region.cut(form))
                return {"split": written(form), "parts": [tree(piece, half, depth + 1) for half in halves]}
        if cell.generators:
            cells.append(cell)
        return {"above": rows_json(above)}

    trees = []
    for k, piece in enumerate(context.pieces):
        region = context.clipped_pieces.get(k)
        if piece.polynomials:
            trees.append(tree(piece, region, 0) if region else {})
        elif region:
            cells.append(region)
    return cells, {"bounds": rows_json(hull.bounds), "enclosures": trees}


def finest_near(hull: PayoffHull, point: Vector | None, level: int) -> Refinement:
    """Split every cell down to the depth `level`, and go on with those within their own size of the point."""

    def refine(cell: Region, depth: int) -> bool:
        if depth <= level or point is None or depth > _LOCAL_DEPTH * level:
            return depth <= level
        size = max(_span(hull, cell, axis) for axis in hull.axes)
        ranges = ((extent(cell, axis), size * hull.width(axis), z) for axis, z in zip(hull.axes, point))
        return all(low - reach <= z <= high + reach for (low, high), reach, z in ranges)

    return refine


def _span(hull: PayoffHull, region: Region, axis: Form) -> Fraction:
    low, high = extent(region, axis)
    return (high - low) / hull.unit(axis)


def _bound_above(f: Polynomial, polytope: Region, middle: list[Fraction]) -> list[Rational]:
    """The tangent at `middle`, raised until the Bernstein coefficients show that it is above f, and rounded up."""
    slope = gradient(f, middle)
    constant = value_at(f, middle) - dot(slope, middle)
    excess = on_generators(combine([(1, f), (-1, affine([*slope, constant]))]), polytope)
    one = product(*[linear([ray[-1] for ray in polytope.generators])] * max(map(len, f)))
    rise = max(Fraction(excess.get(monomial, 0), weight) for monomial, weight in one.items())
    return [*slope, simplest_between(constant + rise, constant + rise + abs(rise) * _EXTRA_RISE)]
