"""A union of pieces: which are near a point, and whether a set lies inside it.

A `Region` is a polyhedron with both its inequalities and its generators. A `Ray` (v, t) is the point v/t.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from operator import le

from flint import fmpq_mpoly

from exactgames.checker.cones import Ray
from exactgames.checker.pieces import Piece, includes
from exactgames.checker.polynomials import Polynomial
from exactgames.checker.regions import Region
from exactgames.checker.sets import Form
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.numbers import simplest_between
from exactgames.exact.polynomials import And, Atom, Condition, Or, ring, to_mpoly
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational, Vector, dot, opposite, primitive
from exactgames.exact.words import text
from exactgames.limits.deadline import Deadline
from exactgames.sets.combinations import from_pieces
from exactgames.sets.convex import tidy
from exactgames.sets.target import Target

Corners = tuple[list[float], list[float]]  # the lowest and the highest corner of a box

_BOXES_IN_A_LEAF = 4  # so few are quicker to scan than to split
_MOST_CURVED_SPLITS = 200  # where a polytope touches a curved boundary, splitting may never end


class NotShownInside(Exception):
    """No inclusion was proved. If `point` is given, it is outside the union."""

    def __init__(self, point: Vector | None = None) -> None:
        self.point = point


class PieceIndex:
    """Finds the pieces at a point or near a region without looking at them all.

    The pieces are the `regions`, unless they are given too, with polynomial constraints that the regions lack.
    """

    def __init__(self, regions: Sequence[Region], pieces: Sequence[Piece] = ()) -> None:
        self.regions, self.pieces = regions, pieces or [Piece(region.forms) for region in regions]
        self._tree = _BoxTree([(k, _box(r.generators)) for k, r in enumerate(regions) if r.generators])

    def near(self, generators: Sequence[Ray]) -> list[int]:
        """The pieces that may meet the polyhedron with these generators."""
        return sorted(self._tree.meeting(_box(generators)))

    def through(self, point: Ray) -> list[int]:
        flat = (k for k in self.near([point]) if self.regions[k].contains(point))
        return [k for k in flat if not self.pieces[k].polynomials or self.pieces[k].contains(to_point(point))]

    def overlaps(self) -> Iterator[Region]:
        """The common part of each two regions that meet."""
        for j, region in enumerate(self.regions):
            for k in self.near(region.generators):
                if k > j and (common := region.cut(*self.regions[k].forms)).generators:
                    yield common

    def inclusion(self, region: Region, deadline: Deadline) -> Json:
        """Split a non-empty region until each part is in one piece: the tree that `check_inclusion` accepts."""
        for ray in region.generators:
            if ray[-1] and not self.through(ray):
                raise NotShownInside(to_point(ray))
        return self._inclusion(region, deadline, iter(range(_MOST_CURVED_SPLITS)))

    def _inclusion(self, region: Region, deadline: Deadline, splits_left: Iterator[int]) -> Json:
        deadline.check()
        if not (through := self.through(region.centre())):
            raise NotShownInside(to_point(region.centre()))
        for k in through:
            if includes(self.pieces[k], region):
                return {"piece": k}
        crossing = (form for k in through for form in self.pieces[k].inequalities if region.straddles(form))
        if (form := next(crossing, None)) is None:
            if next(splits_left, None) is None or not all(ray[-1] for ray in region.generators):
                raise NotShownInside
            form = _curved_split(region, self.pieces[through[0]])
        halves = (region.cut(opposite(form)), region.cut(form))
        return {"split": written(form), "parts": [self._inclusion(h, deadline, splits_left) for h in halves]}


class _BoxTree:
    """A hierarchy of numbered boxes, each level split at the median along its longest side."""

    def __init__(self, boxes: Sequence[tuple[int, Corners]]) -> None:
        lowers, uppers = zip(*(box for _, box in boxes)) if boxes else ((), ())
        self.box: Corners = list(map(min, zip(*lowers))), list(map(max, zip(*uppers)))
        self.entries, self.children = boxes, list[_BoxTree]()
        if len(boxes) > _BOXES_IN_A_LEAF:
            spread = [max(side) - min(side) if max(side) > min(side) else 0 for side in zip(*lowers)]
            axis, half = spread.index(max(spread)), len(boxes) // 2
            ordered = sorted(boxes, key=lambda entry: entry[1][0][axis])
            self.entries, self.children = (), [_BoxTree(ordered[:half]), _BoxTree(ordered[half:])]

    def meeting(self, box: Corners) -> Iterator[int]:
        pending = [self]
        while pending:
            if _meet((node := pending.pop()).box, box):
                pending += node.children
                yield from (number for number, own in node.entries if _meet(own, box))


def _meet(first: Corners, second: Corners) -> bool:
    return all(map(le, first[0], second[1])) and all(map(le, second[0], first[1]))


def _box(generators: Sequence[Ray]) -> Corners:
    """A bounding box in floats. Rounding is monotone, so the boxes of two sets that meet do meet."""
    axes = range(len(generators[0]) - 1)
    values = [[_quotient(ray[i], ray[-1]) for ray in generators if ray[i] or ray[-1]] for i in axes]
    return list(map(min, values)), list(map(max, values))


def _quotient(top: int, bottom: int) -> float:
    try:
        return top / bottom
    except (OverflowError, ZeroDivisionError):
        return math.inf if top > 0 else -math.inf


def _curved_split(polytope: Region, piece: Piece) -> Form:
    """Cut across the longest chord: where the piece's boundary touches it, or else in the middle."""
    ends = combinations(map(to_point, polytope.generators), 2)
    chords = [(a, [q - p for p, q in zip(a, b)]) for a, b in ends]
    start, step = max(chords, key=lambda chord: dot(chord[1], chord[1]))
    for f in piece.polynomials:
        for t in roots_on_line(f, start, step):
            if 0 < t < 1:
                return primitive([*step, -dot(step, start) - t * dot(step, step)])
    direction = primitive(step)
    return primitive([*direction, -middle_value(polytope, direction)])


def roots_on_line(f: Polynomial, start: Sequence[Rational], step: Sequence[Rational]) -> list[Fraction]:
    """The rational t with f(start + t·step) = 0, unless all are."""
    (t,) = ring(1).gens()
    _, factors = to_mpoly(f, [to_flint(s) + to_flint(v) * t for s, v in zip(start, step)]).factor()
    return [-from_flint(q(0) / q.leading_coefficient()) for q, _ in factors if q.total_degree() == 1]


def inside(pieces: Sequence[Piece], z: Sequence[fmpq_mpoly]) -> Condition:
    """The condition, for Z3, that z is in the union."""
    return Or([And([Atom(to_mpoly(f, z)) for f in piece.constraints]) for piece in pieces])


def outside(pieces: Sequence[Piece], z: Sequence[fmpq_mpoly]) -> Condition:
    return And([Or([Atom(-to_mpoly(f, z), ">") for f in piece.constraints]) for piece in pieces])


def as_target(regions: Iterable[Region], dimension: int) -> Target:
    return from_pieces(dimension, (Piece(tidy(region.forms)) for region in regions))


def to_point(ray: Ray) -> Vector:
    return tuple(Fraction(entry, ray[-1]) for entry in ray[:-1])


def to_ray(point: Iterable[Rational]) -> Ray:
    return primitive((*point, 1))


def written(values: Sequence[Rational]) -> list[str]:
    """Numbers as a certificate holds them: as strings, integers too."""
    return list(map(text, values))


def vertices(polytopes: Iterable[Region]) -> tuple[Ray, ...]:
    return tuple(dict.fromkeys(ray for polytope in polytopes for ray in polytope.generators))


def extent(polytope: Region, direction: Sequence[int]) -> tuple[Fraction, Fraction]:
    """The least and the greatest value of a linear function on a polytope."""
    values = [Fraction(dot(direction, ray[:-1]), ray[-1]) for ray in polytope.generators]
    return min(values), max(values)


def middle_value(polytope: Region, direction: Sequence[int]) -> Fraction:
    """The simplest number in the middle fifth of the extent."""
    low, high = extent(polytope, direction)
    return simplest_between((3 * low + 2 * high) / 5, (2 * low + 3 * high) / 5)
