"""Unions of pieces given by polynomial inequalities, and polyhedra that lie inside or around them."""

from collections.abc import Sequence
from itertools import groupby
from math import prod
from typing import Any, NamedTuple

from .polynomials import Polynomial, combine, linear, product, read_polynomial
from .reading import Rational, dot, index, items, primitive, require, vector
from .regions import Region, parts, read_forms
from .sets import Cone, Conic, Form
from .wording import combination

LARGEST_UNION_IN_WORDS = 12


class Piece(NamedTuple):
    """The z at which each affine form of `inequalities` and each of `polynomials` is >= 0."""

    inequalities: tuple[Form, ...]
    polynomials: tuple[Polynomial, ...] = ()

    @property
    def constraints(self) -> list[Polynomial]:
        return [*map(affine, self.inequalities), *self.polynomials]

    def contains(self, point: Sequence[Rational]) -> bool:
        scaled = primitive((*point, 1))
        return all(dot(form, scaled) >= 0 for form in self.inequalities) and all(
            value_at(f, point) >= 0 for f in self.polynomials
        )

    def describe(self, coordinates: Sequence[str]) -> str:
        flat = Conic(len(coordinates), self.inequalities).describe(coordinates)
        if not self.polynomials:
            return flat
        constraints = []
        for k, f in enumerate(self.polynomials):
            negated = combine([(-1, f)])
            if negated not in self.polynomials[:k]:
                relation = "=" if negated in self.polynomials else ">="
                constraints.append(f"{in_words(f, coordinates)} {relation} 0")
        return "{" + ", ".join(constraints + [flat[1:-1]] * bool(self.inequalities)) + "}"


def in_words(polynomial: Polynomial, names: Sequence[str]) -> str:
    def term(monomial: Sequence[int]) -> str:
        powers = ((names[i], len(list(copies))) for i, copies in groupby(monomial))
        return "*".join(name + f"^{power}" * (power > 1) for name, power in powers)

    monomials = sorted(polynomial, key=lambda monomial: (-len(monomial), monomial))
    return combination(map(polynomial.__getitem__, monomials), map(term, monomials))


def describe_union(pieces: Sequence[Piece], coordinates: Sequence[str]) -> str:
    shown = " or ".join(piece.describe(coordinates) for piece in pieces[:LARGEST_UNION_IN_WORDS])
    others = len(pieces) - LARGEST_UNION_IN_WORDS
    return (shown or "{}") + f" or {others} more" * (others > 0)


def read_union(written: Any, dimension: int) -> list[Piece]:
    def piece(entry: Any) -> Piece:
        require(entry.keys() <= set(Piece._fields), "a piece has a kind of constraint that is not known")
        polynomials = (read_polynomial(f, dimension) for f in items(entry.get("polynomials", [])))
        return Piece(read_forms(entry["inequalities"], dimension), tuple(polynomials))

    return list(map(piece, items(written)))


def affine(form: Sequence[Rational]) -> Polynomial:
    return linear(form[:-1]) | ({(): form[-1]} if form[-1] else {})


def value_at(polynomial: Polynomial, point: Sequence[Rational]) -> Rational:
    return sum(weight * prod(point[i] for i in monomial) for monomial, weight in polynomial.items())


def substitute(polynomial: Polynomial, variables: Sequence[Polynomial]) -> Polynomial:
    return combine((w, product({(): 1}, *(variables[i] for i in m))) for m, w in polynomial.items())


def on_generators(polynomial: Polynomial, region: Region) -> Polynomial:
    """t^degree·f(v/t) at (v, t) = Σ μ_i·generators[i], as a polynomial in μ."""
    height, degree = len(region.generators[0]) - 1, max(map(len, polynomial), default=0)
    homogeneous = {m + (height,) * (degree - len(m)): weight for m, weight in polynomial.items()}
    return substitute(homogeneous, list(map(linear, zip(*region.generators))))


def is_nonnegative(polynomial: Polynomial, region: Region) -> bool:
    """A sufficient test: no Bernstein coefficient is negative."""
    return min(on_generators(polynomial, region).values(), default=0) >= 0


def includes(piece: Piece, region: Region) -> bool:
    return all(map(region.satisfies, piece.inequalities)) and all(
        is_nonnegative(f, region) for f in piece.polynomials
    )


def check_inclusion(region: Region, pieces: Sequence[Piece], tree: Any) -> None:
    """The region is in the union: each part of it is in the piece that its leaf names."""
    for part, leaf in parts(region, tree):
        require(includes(pieces[index(leaf["piece"], len(pieces))], part), "a part is not inside its piece")


def determinant(cone: Cone) -> Polynomial:
    """left·right − Σ weight·term², which is >= 0 where the cone's constraint holds."""
    squares = ((-w, product(affine(term), affine(term))) for w, term in zip(cone.weights, cone.terms))
    return combine([(1, product(affine(cone.left), affine(cone.right))), *squares])


def ray_of(polynomial: Polynomial) -> frozenset[tuple[tuple[int, ...], int]]:
    """The same for two polynomials exactly when one is a positive multiple of the other."""
    return frozenset(zip(polynomial, primitive(list(polynomial.values()))))


def check_convex_inclusion(convex: Conic, piece: Piece) -> None:
    """Each constraint of the piece is one that the convex set states too."""
    require(not convex.auxiliary, "a convex subset has auxiliary variables")
    stated = {ray_of(f) for f in (*map(affine, convex.inequalities), *map(determinant, convex.cones))}
    require(stated.issuperset(map(ray_of, piece.constraints)), "the convex set is not inside its piece")


def enclosure(region: Region, piece: Piece, tree: Any) -> list[Region]:
    """Polyhedra that cover the piece's points in the region. A leaf bounds each polynomial from above."""
    cells = []
    for part, leaf in parts(region, tree):
        written = items(leaf["above"], len(piece.polynomials))
        bounds = [vector(form, len(part.generators[0])) for form in written]
        for bound, f in zip(bounds, piece.polynomials):
            require(
                is_nonnegative(combine([(1, affine(bound)), (-1, f)]), part), "a bound is not shown to hold"
            )
        cells.append(part.cut(*map(primitive, bounds)))
    return [cell for cell in cells if cell.generators]
