"""Hyperplanes between one polytope and many, and around what a removal leaves."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from exactgames.approach.nonconvex.arena import Arena
from exactgames.approach.nonconvex.atlas import extent
from exactgames.checker.cones import Ray
from exactgames.checker.regions import Region, convex_hull, without
from exactgames.checker.sets import Form
from exactgames.exact.numbers import simplest_between
from exactgames.exact.vectors import dot, opposite, primitive
from exactgames.solvers.lp import maximize

# A separator lies within this share of the gap from its cell: the nearer, the more is removed.
_SLACK = Fraction(1, 12)


def separators(
    arena: Arena, polytope: Region, cells: Sequence[Region], axes: Iterable[Form]
) -> list[Form] | None:
    """Forms that are positive on the polytope, one of them negative on each cell. None if a cell meets it.

    The nearest cells go first. Normals are taken from `axes` and the cells' own facets where these serve.
    """
    gaps = _Gaps(arena, polytope)
    shared = [axis for axis in dict.fromkeys(axes) if arena.payoffs.width(axis)]
    found: list[Form] = []
    for cell in sorted(cells, key=lambda cell: max((gaps(axis, cell) for axis in shared), default=0)):
        if any(map(cell.violates, found)):
            continue
        arena.deadline.check()
        own = list(filter(arena.payoffs.width, (primitive(opposite(form[:-1])) for form in cell.forms)))
        axis: Form | None = max(shared + own, key=lambda axis: gaps(axis, cell)) if shared or own else None
        if axis is None or extent(cell, axis)[1] >= extent(polytope, axis)[0]:
            axis = _best_axis(arena, polytope, cell)
        if axis is None:
            return None
        found.append(_beyond(axis, polytope, cell))
    for form in found[:-1]:
        others = [other for other in found if other != form]
        if all(any(map(cell.violates, others)) for cell in cells):
            found = others
    return found


class _Gaps:
    """How far a cell lies below the polytope along an axis, in floats, as a share of the payoffs' width."""

    def __init__(self, arena: Arena, polytope: Region) -> None:
        self.arena, self.polytope = arena, polytope
        self._levels: dict[Form, tuple[Form, int]] = {}

    def __call__(self, axis: Form, cell: Region) -> float:
        if axis not in self._levels:
            width, low = self.arena.payoffs.width(axis), extent(self.polytope, axis)[0]
            *form, unit = primitive([*opposite(axis), low, width])
            self._levels[axis] = tuple(form), unit
        level, unit = self._levels[axis]
        return min(dot(level, ray) / (unit * ray[-1]) for ray in cell.generators)


def _best_axis(arena: Arena, polytope: Region, cell: Region) -> Form | None:
    """The direction in which the polytope lies farthest above the cell, if there is one."""
    d = arena.dimension
    # The variables are the form, and the least value that it takes on the polytope.
    rows: list[Sequence[int | Fraction]] = [(*ray, 0) for ray in cell.generators]
    rows += [(*opposite(ray), ray[-1]) for ray in polytope.generators]
    count = len(rows)
    for i in range(d):
        axis = tuple(int(i == j) for j in range(d))
        rows += [
            [sign * entry * (arena.payoffs.width(axis) or 1) for entry in (*axis, 0, 0)] for sign in (1, -1)
        ]
    best = maximize([0] * (d + 1) + [1], rows, [0] * count + [1] * 2 * d, free=d + 1, deadline=arena.deadline)
    if not best.value:
        return None
    return _short(primitive(best.point[:d]), polytope, cell)


def _short(axis: Form, above: Region, below: Region) -> Form:
    """A short vector along which `above` keeps most of its lead, so that numbers do not grow step by step."""

    def lead(direction: Form) -> Fraction:
        return (extent(above, direction)[0] - extent(below, direction)[1]) / max(map(abs, direction))

    largest, wanted = max(map(abs, axis)), lead(axis) * (1 - _SLACK)
    for bits in range(2, largest.bit_length(), 2):
        if lead(short := primitive([round(Fraction(entry << bits, largest)) for entry in axis])) >= wanted:
            return short
    return axis


def _beyond(axis: Form, above: Region, below: Region) -> Form:
    """A form that is positive on `above` and negative on `below`, and vanishes near the latter."""
    high = extent(below, axis)[1]
    room = (extent(above, axis)[0] - high) * _SLACK
    return primitive([*axis, -simplest_between(high + room / 4, high + room)])


def kept_convex(cell: Region, removed: Sequence[Form], point: Ray) -> Region | None:
    """One polytope around the several parts that a removal leaves of the cell, if it can leave out the point.

    Few cells with few facets are pruned much faster than the many that exact differences give.
    """
    if len(parts := without([cell], removed)) < 2:
        return None
    hull = convex_hull(dict.fromkeys(ray for part in parts for ray in part.generators), len(point) - 1)
    cuts = []
    for facet in hull.forms:
        deepest = Region((), (min(cell.generators, key=lambda ray: Fraction(dot(facet, ray), ray[-1])),))
        if deepest.violates(facet):
            cuts.append(opposite(_beyond(_short(opposite(facet[:-1]), deepest, hull), deepest, hull)))
    trimmed = cell.cut(*cuts)
    return None if trimmed.contains(point) else trimmed
