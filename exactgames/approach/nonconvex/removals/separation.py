"""Exact hyperplanes, in short numbers, between a landing set and the cells, and around what a removal leaves."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache

from exactgames.approach.nonconvex.context import Context
from exactgames.approach.nonconvex.pieces import extent, vertices
from exactgames.checker.cones import Ray
from exactgames.checker.regions import Region, convex_hull, without
from exactgames.checker.sets import Form
from exactgames.exact.numbers import simplest_between
from exactgames.exact.vectors import Rational, dot, opposite, primitive
from exactgames.solvers.lp import maximize

_GIVEN_UP = Fraction(1, 12)  # the part of a gap that may be lost for the sake of short numbers


def separators(
    context: Context, landing: Region, cells: Sequence[Region], axes: Iterable[Form]
) -> list[Form] | None:
    """Forms that are positive on the landing set, one of them negative on each cell. None if a cell meets it.

    The nearest cells go first, since their separators often serve for the others. A normal is taken from `axes`
    or the cell's own facets if one will do, and otherwise from a linear program.
    """
    width = context.hull.width

    @cache
    def depth_and_unit(axis: Form) -> tuple[Form, int]:
        *depth, unit = primitive([*opposite(axis), extent(landing, axis)[0], width(axis)])
        return tuple(depth), unit

    def gap(axis: Form, cell: Region) -> float:
        """How far the cell lies below the landing set along the axis, in widths of the payoffs."""
        depth, unit = depth_and_unit(axis)
        return min(dot(depth, ray) / (unit * ray[-1]) for ray in cell.generators)

    shared = list(filter(width, dict.fromkeys(axes)))
    found: list[Form] = []
    for cell in sorted(cells, key=lambda cell: max((gap(axis, cell) for axis in shared), default=0)):
        if any(map(cell.violates, found)):
            continue
        context.deadline.check()
        own = filter(width, (primitive(opposite(form[:-1])) for form in cell.forms))
        axis = max([*shared, *own], key=lambda axis: gap(axis, cell), default=None)
        if axis is None or extent(cell, axis)[1] >= extent(landing, axis)[0]:
            axis = _best_axis(context, landing, cell)
        if axis is None:
            return None
        found.append(_between(axis, landing, cell))
    for form in found[:-1]:  # a later separator may have made this one needless
        others = [other for other in found if other != form]
        if all(any(map(cell.violates, others)) for cell in cells):
            found = others
    return found


def _best_axis(context: Context, above: Region, below: Region) -> Form | None:
    """The direction in which one polytope lies farthest above the other, if they do not meet."""
    d, hull = context.dimension, context.hull
    # The variables are a form that is <= 0 on `below`, and the least value that it takes on `above`.
    rows: list[Sequence[Rational]] = [(*ray, 0) for ray in below.generators]
    rows += [(*opposite(ray), ray[-1]) for ray in above.generators]
    scale = [[sign * v * hull.unit(axis) for v in (*axis, 0, 0)] for axis in hull.axes for sign in (1, -1)]
    bounds = [0] * len(rows) + [1] * len(scale)
    best = maximize([0] * (d + 1) + [1], [*rows, *scale], bounds, free=d + 1, deadline=context.deadline)
    return _shortened(primitive(best.point[:d]), above, below) if best.value else None


def _shortened(axis: Form, above: Region, below: Region) -> Form:
    """A short vector along which `above` keeps most of its lead, so that numbers do not grow step by step."""

    def lead(direction: Form) -> Fraction:
        return (extent(above, direction)[0] - extent(below, direction)[1]) / max(map(abs, direction))

    largest, wanted = max(map(abs, axis)), lead(axis) * (1 - _GIVEN_UP)
    for bits in range(2, largest.bit_length(), 2):
        if lead(short := primitive([round(Fraction(entry << bits, largest)) for entry in axis])) >= wanted:
            return short
    return axis


def _between(axis: Form, above: Region, below: Region) -> Form:
    """A form that is positive on `above` and negative on `below`. It vanishes near `below`, to remove more."""
    top = extent(below, axis)[1]
    allowance = (extent(above, axis)[0] - top) * _GIVEN_UP
    return primitive([*axis, -simplest_between(top + allowance / 4, top + allowance)])


def kept_convex(cell: Region, removed: Sequence[Form], point: Ray) -> Region | None:
    """One polytope around the several parts that a removal leaves of the cell, if it can leave out the point.

    It gives some removed points back, which is sound. The exact parts would be many, and slow every later removal.
    """
    if len(parts := without([cell], removed)) < 2:
        return None
    hull, cuts = convex_hull(vertices(parts), len(point) - 1), []
    for facet in hull.forms:
        deepest = Region((), (min(cell.generators, key=lambda ray: Fraction(dot(facet, ray), ray[-1])),))
        if deepest.violates(facet):  # the facet cuts the cell; take a shorter one just outside it
            cuts.append(opposite(_between(_shortened(opposite(facet[:-1]), deepest, hull), deepest, hull)))
    trimmed = cell.cut(*cuts)
    return None if trimmed.contains(point) else trimmed
