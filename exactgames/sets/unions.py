"""Closed sets that need not be convex: unions of polyhedra, and sets given by polynomials."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from exactgames.checker.cones import TooManyRays
from exactgames.checker.pieces import Piece, describe_union, ray_of, value_at
from exactgames.checker.polynomials import Polynomial, combine
from exactgames.checker.regions import Region, dual, without
from exactgames.checker.sets import Form
from exactgames.exact.errors import InputError
from exactgames.exact.polynomials import polynomial_json
from exactgames.exact.vectors import Matrix, Rational, Vector, dot, opposite, primitive
from exactgames.exact.words import rows_json
from exactgames.sets.convex import tidy
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.tables.arguments import to_vector


@dataclass(frozen=True, repr=False)
class PolynomialSet(Target):
    """A finite union of pieces given by polynomial inequalities. Build one with `union` or a formula."""

    dimension: int
    pieces: tuple[Piece, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "pieces", tuple(tidy_piece(self.dimension, piece) for piece in self.pieces))

    def contains(self, point: Any) -> bool:
        z = to_vector(point, "point", self.dimension)
        return any(piece.contains(z) for piece in self.pieces)

    def describe(self, coordinates: Sequence[str]) -> str:
        return describe_union(self.pieces, coordinates)

    def to_json(self) -> dict[str, Any]:
        def written(piece: Piece) -> dict[str, Any]:
            curved = {"polynomials": list(map(polynomial_json, piece.polynomials))}
            return {"inequalities": rows_json(piece.inequalities)} | (curved if piece.polynomials else {})

        return {"union": list(map(written, self.pieces))}

    def same_set(self, other: Target) -> bool:
        return (
            isinstance(other, PolynomialSet)
            and other.dimension == self.dimension
            and set(map(piece_key, self.pieces)) == set(map(piece_key, other.pieces))
        )

    def __hash__(self) -> int:
        return hash(tuple(map(piece_key, self.pieces)))


class PolyhedralUnion(PolynomialSet):
    """A finite union of polyhedra, which may be flat or unbounded, and may touch or overlap.

    >>> from exactgames import hull, union
    >>> axes = union(hull([[0, 0], [2, 0]]), hull([[0, 0], [0, 2]]))
    >>> [tuple(map(int, e)) for e in axes.nearest_points([1, 1])]
    [(0, 1), (1, 0)]
    >>> axes.proximal_normal_cone([0, 0])
    ((-1, 0), (0, -1))
    """

    @cached_property
    def polyhedra(self) -> tuple[Polyhedron, ...]:
        return tuple(Polyhedron(self.dimension, piece.inequalities) for piece in self.pieces)

    def nearest_points(self, point: Any) -> Matrix:
        """Every point of the set at the least Euclidean distance from this one, in lexicographic order."""
        return self._nearest(point)[1]

    def squared_distance(self, point: Any) -> Fraction:
        """The square of the Euclidean distance from the point to the set."""
        return self._nearest(point)[0]

    def _nearest(self, point: Any) -> tuple[Fraction, Matrix]:
        z = to_vector(point, "point", self.dimension)
        scaled = primitive((*z, 1))
        floors = [_distance_floor(piece.inequalities, scaled) for piece in self.pieces]
        least, nearest = Fraction(0), set[Vector]()
        for k in sorted(range(len(floors)), key=floors.__getitem__):
            if nearest and floors[k] > least:
                break
            if not self.polyhedra[k].is_empty:
                e = self.polyhedra[k].project(z)
                distance = sum(((a - b) ** 2 for a, b in zip(z, e)), Fraction(0))
                if not nearest or distance < least:
                    least, nearest = distance, {e}
                elif distance == least:
                    nearest.add(e)
        if not nearest:
            raise InputError("the set is empty, so it has no nearest point")
        return least, tuple(sorted(nearest))

    def proximal_normal_cone(self, point: Any) -> tuple[Form, ...]:
        """Vectors that generate the cone spanned by the proximal normals at a point of the set.

        It is the intersection of the normal cones of the pieces through the point (Perchet 2014, Def 1.3).
        """
        e = to_vector(point, "point", self.dimension)
        if not self.contains(e):
            raise InputError("point: proximal normals are defined at points of the set only")
        try:
            return tuple(sorted(common_normals(self.pieces, e)))
        except TooManyRays as error:
            raise InputError(f"point: {error}") from None

    def same_set(self, other: Target) -> bool:
        if isinstance(other, Polyhedron) and not other.auxiliary:
            other = PolyhedralUnion(other.dimension, (Piece(other.inequalities),))
        if super().same_set(other):
            return True
        if not isinstance(other, PolyhedralUnion) or other.dimension != self.dimension:
            return False
        try:
            return not any(self._outside(other)) and not any(other._outside(self))
        except TooManyRays:
            return False

    def _outside(self, other: "PolyhedralUnion") -> Iterator[Region]:
        """Regions that make up the closure of the part of this set that is not in the other."""
        shared = set(map(piece_key, self.pieces)) & set(map(piece_key, other.pieces))
        others = sorted(other.pieces, key=lambda piece: piece_key(piece) in shared)
        for piece in self.pieces:
            if piece_key(piece) not in shared:
                left = [Region.of(piece.inequalities, self.dimension)]
                for cover in others:
                    left = without(left, cover.inequalities)
                yield from (region for region in left if region.generators)


def tidy_piece(dimension: int, piece: Piece) -> Piece:
    """The same set without repeats or constraints that hold everywhere, and with the affine ones as forms."""
    flat: list[Sequence[Rational]] = [*piece.inequalities]
    curved = {}
    for written in piece.polynomials:
        f = combine((weight, {tuple(sorted(monomial)): 1}) for monomial, weight in written.items())
        if max(map(len, f), default=0) <= 1:
            flat.append([*(f.get((i,), 0) for i in range(dimension)), f.get((), 0)])
        else:
            curved[ray_of(f)] = dict[tuple[int, ...], Any](sorted(ray_of(f)))
    return Piece(tidy(flat), tuple(curved.values()))


def gradient(f: Polynomial, point: Sequence[Rational]) -> list[Rational]:
    slope: list[Rational] = [0] * len(point)
    for monomial, weight in f.items():
        for position, i in enumerate(monomial):
            slope[i] += value_at({monomial[:position] + monomial[position + 1 :]: weight}, point)
    return slope


def active_gradients(piece: Piece, point: Sequence[Rational]) -> dict[int, list[Rational]]:
    """The gradients of the constraints that vanish at the point, by their indices."""
    return {k: gradient(f, point) for k, f in enumerate(piece.constraints) if not value_at(f, point)}


def common_normals(pieces: Iterable[Piece], point: Sequence[Rational]) -> list[Form]:
    """Generators of the p for which −p is in the cone of active gradients of each piece through the point."""
    tangents = [
        tangent
        for piece in pieces
        if piece.contains(point)
        for tangent in dual(list(map(primitive, active_gradients(piece, point).values())), len(point))
    ]
    return dual(list(map(opposite, tangents)), len(point))


def _distance_floor(forms: Iterable[Form], scaled: Sequence[int]) -> Fraction:
    """The squared distance to the farthest of the half-spaces, at a point given as (v, t)."""
    top, bottom = 0, 1
    for form in forms:
        if (value := dot(form, scaled)) < 0:
            length = dot(form[:-1], form[:-1]) or 1
            if value * value * bottom > top * length:
                top, bottom = value * value, length
    return Fraction(top, bottom * scaled[-1] ** 2)


def piece_key(piece: Piece) -> frozenset[object]:
    """The same for two pieces with the same constraints in any order."""
    return frozenset((*piece.inequalities, *map(ray_of, piece.polynomials)))
