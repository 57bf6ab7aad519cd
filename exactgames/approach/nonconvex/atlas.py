"""The pieces of a union, indexed by position, and proofs that a polyhedron lies inside their union."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from exactgames.checker.cones import Ray
from exactgames.checker.pieces import Piece, includes
from exactgames.checker.polynomials import Polynomial
from exactgames.checker.regions import Region
from exactgames.checker.sets import Form
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.numbers import simplest_between
from exactgames.exact.polynomials import ring, to_mpoly
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational, Vector, dot, opposite, primitive
from exactgames.exact.words import text
from exactgames.limits.deadline import Deadline
from exactgames.model.boxes import BoxTree, bounding_box

_MOST_CURVED_SPLITS = 200


class NotShownInside(Exception):
    """No inclusion was proved. If `point` is given, it is outside the union."""

    def __init__(self, point: Vector | None = None) -> None:
        self.point = point


def to_point(ray: Ray) -> Vector:
    return tuple(Fraction(entry, ray[-1]) for entry in ray[:-1])


def written(values: Sequence[Rational]) -> list[str]:
    return list(map(text, values))


def extent(region: Region, direction: Sequence[int]) -> tuple[Fraction, Fraction]:
    """The least and the greatest value of a linear function on a polytope."""
    values = [Fraction(dot(direction, ray[:-1]), ray[-1]) for ray in region.generators]
    return min(values), max(values)


def middle(points: Sequence[Ray]) -> Ray:
    """The mean of the points."""
    return primitive([*map(sum, zip(*map(to_point, points))), len(points)])


def halving(region: Region, direction: Sequence[int]) -> Form:
    """A short form that cuts a polytope near its middle, across the direction."""
    low, high = extent(region, direction)
    return primitive([*direction, -simplest_between((3 * low + 2 * high) / 5, (2 * low + 3 * high) / 5)])


class Atlas:
    """Finds the pieces at a point or near a region without looking at them all."""

    def __init__(self, pieces: Sequence[Piece], regions: Sequence[Region]) -> None:
        """Each region is its piece without the polynomial constraints."""
        self.pieces, self.regions = pieces, regions
        self._tree = BoxTree([(k, bounding_box(r.generators)) for k, r in enumerate(regions) if r.generators])

    @classmethod
    def of_pieces(cls, pieces: Sequence[Piece], dimension: int, deadline: Deadline) -> "Atlas":
        regions = []
        for piece in pieces:
            deadline.check()
            regions.append(Region.of(piece.inequalities, dimension))
        return cls(pieces, regions)

    @classmethod
    def of_regions(cls, regions: Sequence[Region]) -> "Atlas":
        return cls([Piece(region.forms) for region in regions], regions)

    def near(self, generators: Sequence[Ray]) -> list[int]:
        """The pieces that may meet the polyhedron with these generators."""
        return sorted(self._tree.near(bounding_box(generators)))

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
        """The tree that `check_inclusion` accepts for a non-empty region. Raises NotShownInside."""
        for ray in region.generators:
            if ray[-1] and not self.through(ray):
                raise NotShownInside(to_point(ray))
        return self._inclusion(region, deadline, iter(range(_MOST_CURVED_SPLITS)))

    def _inclusion(self, region: Region, deadline: Deadline, allowance: Iterator[int]) -> Json:
        deadline.check()
        centre = region.centre()
        if not (through := self.through(centre)):
            raise NotShownInside(to_point(centre))
        for k in through:
            if includes(self.pieces[k], region):
                return {"piece": k}
        crossing = (form for k in through for form in self.pieces[k].inequalities if region.straddles(form))
        if (form := next(crossing, None)) is None:
            if next(allowance, None) is None or not all(ray[-1] for ray in region.generators):
                raise NotShownInside
            form = _curved_split(region, self.pieces[through[0]])
        halves = (region.cut(opposite(form)), region.cut(form))
        return {"split": written(form), "parts": [self._inclusion(h, deadline, allowance) for h in halves]}


def _curved_split(polytope: Region, piece: Piece) -> Form:
    """Cut across the longest chord: where the piece's boundary touches it, or else in the middle."""
    chords = [
        (a, [q - p for p, q in zip(a, b)]) for a, b in combinations(map(to_point, polytope.generators), 2)
    ]
    start, step = max(chords, key=lambda chord: dot(chord[1], chord[1]))
    for f in piece.polynomials:
        for t in roots_on_line(f, start, step):
            if 0 < t < 1:
                return primitive([*step, -dot(step, start) - t * dot(step, step)])
    return halving(polytope, primitive(step))


def roots_on_line(f: Polynomial, start: Sequence[Rational], step: Sequence[Rational]) -> list[Fraction]:
    """The rational t with f(start + t·step) = 0, unless all are."""
    (t,) = ring(1).gens()
    _, factors = to_mpoly(f, [to_flint(s) + to_flint(v) * t for s, v in zip(start, step)]).factor()
    return [-from_flint(q(0) / q.leading_coefficient()) for q, _ in factors if q.total_degree() == 1]
