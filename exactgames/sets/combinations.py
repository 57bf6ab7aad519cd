"""Sets made from constraints or from other sets: unions, intersections and preimages."""

from collections.abc import Iterable, Sequence
from typing import Any

from exactgames.checker.cones import TooManyRays
from exactgames.checker.pieces import Piece, read_union
from exactgames.checker.polynomials import Polynomial
from exactgames.checker.regions import MAX_RAYS, dual
from exactgames.checker.sets import Cone, Conic, Form, substituted
from exactgames.exact.errors import InputError
from exactgames.exact.polynomials import And, Atom, Condition, Or, affine, from_mpoly, in_cone, ring, to_mpoly
from exactgames.exact.vectors import Rational, dot, over_common_denominator
from exactgames.sets.convex import ConvexSet, intersection, tidy
from exactgames.sets.curved import CurvedSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.sets.unions import PolyhedralUnion, PolynomialSet, piece_key, tidy_piece

Forms = Sequence[Sequence[Rational]]

MAX_PIECES = 10_000
"""The most pieces that multiplying out one `and` of unions may give."""
MAX_MATRIX_SIZE = 5  # a matrix inequality becomes polynomials of this degree


def convex_set(
    dimension: int,
    inequalities: Iterable[Sequence[Rational]] = (),
    auxiliary: int = 0,
    cones: Iterable[Cone] = (),
    matrices: Iterable[tuple[tuple[Form, ...], ...]] = (),
) -> ConvexSet:
    """The set with these constraints (see `Conic`): a `Polyhedron`, unless there are cones or matrices."""
    cones, matrices = tuple(cones), tuple(matrices)
    kind = CurvedSet if cones or matrices else Polyhedron
    return kind(dimension, tidy(inequalities), auxiliary, cones, matrices)


def as_set(conic: Conic) -> ConvexSet:
    return convex_set(conic.dimension, conic.inequalities, conic.auxiliary, conic.cones, conic.matrices)


def closed_set(dimension: int, condition: Condition) -> Target:
    """The z that meet a condition on polynomials in z.

    It is a `Polyhedron` or a `PolyhedralUnion` if the polynomials are affine, and else a `PolynomialSet`.
    """
    return from_pieces(dimension, _normal_form(dimension, condition))


def union(*targets: Target) -> Target:
    """The points that lie in at least one of the targets.

    >>> from exactgames import box
    >>> print(union(box(upper=0), box(1, 2)))
    {z1 <= 0} or {z1 >= 1, z1 <= 2}
    """
    dimension = _common_dimension(targets)
    if len(targets) == 1:
        return targets[0]
    pieces = [piece for target in targets for piece in pieces_of(target)]
    return from_pieces(dimension, pieces).labelled(_common_labels(targets))


def intersect(*targets: Target) -> Target:
    """The points that lie in all the targets. It is a `ConvexSet` if they all are."""
    dimension = _common_dimension(targets)
    convex = [target for target in targets if isinstance(target, ConvexSet)]
    if len(convex) == len(targets):
        return intersection(*convex).labelled(_common_labels(targets))
    pieces = _multiply_out(dimension, map(pieces_of, targets))
    return from_pieces(dimension, pieces).labelled(_common_labels(targets))


def _common_labels(targets: Sequence[Target]) -> Sequence[Any] | None:
    labels = next(filter(None, (target.labels for target in targets)), None)
    for target in targets if labels else ():
        target.require_order(labels)
    return labels


def from_pieces(dimension: int, pieces: Iterable[Piece]) -> Target:
    """The union of the pieces, as the class that fits it."""
    tidied = (tidy_piece(dimension, piece) for piece in pieces)
    distinct = tuple({piece_key(p): p for p in tidied if all(any(f[:-1]) for f in p.inequalities)}.values())
    if any(piece.polynomials for piece in distinct):
        return PolynomialSet(dimension, distinct)
    if len(distinct) > 1:
        return PolyhedralUnion(dimension, distinct)
    return Polyhedron(dimension, distinct[0].inequalities if distinct else ((0,) * dimension + (-1,),))


def union_from_json(written: Any, dimension: int) -> PolynomialSet:
    """The set under the key "union" of a certificate that the checker has accepted."""
    pieces = tuple(read_union(written, dimension))
    return (PolynomialSet if any(p.polynomials for p in pieces) else PolyhedralUnion)(dimension, pieces)


def pieces_of(target: Target) -> Sequence[Piece]:
    """Pieces whose union is the target."""
    if isinstance(target, PolynomialSet):
        return target.pieces
    assert isinstance(target, ConvexSet)
    if isinstance(target, Polyhedron):
        return [Piece(_facets(target) if target.auxiliary else target.inequalities)]
    if target.auxiliary:
        raise InputError(
            "this curved convex set is described with auxiliary variables, so it cannot be part of a "
            "non-convex set; write it with polynomial inequalities in the coordinates"
        )
    if any(len(matrix) > MAX_MATRIX_SIZE for matrix in target.matrices):
        raise InputError(f"a matrix in a non-convex set has more rows than the limit of {MAX_MATRIX_SIZE}")
    values = [affine(ring(target.dimension), form) for form in target.forms]
    return _normal_form(target.dimension, And(in_cone(target, values)))


def _common_dimension(targets: Sequence[Target]) -> int:
    if not targets or not all(isinstance(target, Target) for target in targets):
        raise InputError("one or more sets are needed, each as an argument of its own")
    if len(dimensions := {target.dimension for target in targets}) > 1:
        raise InputError(f"sets of dimensions {sorted(dimensions)} cannot be combined")
    return targets[0].dimension


def _normal_form(dimension: int, condition: Condition) -> Sequence[Piece]:
    if isinstance(condition, Atom):
        if condition.relation == ">":
            raise InputError("a strict inequality is refused, because targets are closed")
        signs = (1, -1) if condition.relation == "=" else (1,)
        polynomials = tuple(from_mpoly(sign * condition.polynomial) for sign in signs)
        return [tidy_piece(dimension, Piece((), polynomials))]
    unions = (_normal_form(dimension, part) for part in condition.parts)
    if isinstance(condition, And):
        return _multiply_out(dimension, unions)
    return [piece for pieces in unions for piece in pieces]


def _multiply_out(dimension: int, unions: Iterable[Sequence[Piece]]) -> Sequence[Piece]:
    """The pieces of an intersection of unions, without those whose affine constraints have no solution."""
    pieces = [Piece(())]
    for factor in sorted(unions, key=len):
        if len(pieces) > 1 and len(pieces) * len(factor) > MAX_PIECES:
            raise InputError(f"multiplied out, the set has more pieces than the limit of {MAX_PIECES}")
        common = (_both(first, second) for first in pieces for second in factor)
        pieces = list({piece_key(piece): piece for piece in common}.values())
        if len(pieces) > 1:
            pieces = [piece for piece in pieces if not _is_empty(dimension, piece.inequalities)]
    return pieces


def _is_empty(dimension: int, forms: tuple[Form, ...]) -> bool:
    # Where each variable occurs with one sign only, a point far out meets every form.
    one_sided = all(min(column) >= 0 or max(column) <= 0 for column in zip(*(form[:-1] for form in forms)))
    return not one_sided and Polyhedron(dimension, forms).is_empty


def _both(first: Piece, second: Piece) -> Piece:
    added = tuple(f for f in second.polynomials if f not in first.polynomials)
    return Piece(tuple(dict.fromkeys(first.inequalities + second.inequalities)), first.polynomials + added)


def _facets(lifted: Polyhedron) -> tuple[Form, ...]:
    d, width = lifted.dimension, lifted.dimension + lifted.auxiliary + 1
    try:
        rays = dual([(0,) * (width - 1) + (1,), *lifted.inequalities], width)
        return tidy(dual([(*ray[:d], ray[-1]) for ray in rays], d + 1))
    except TooManyRays:
        raise InputError(f"a piece of a non-convex set has more than {MAX_RAYS} vertices or facets") from None


def preimage(target: Target, images: Forms, domain: Forms) -> Target:
    """The w that meet the inequalities `domain` and at which (z, 1) ∝ images·(w, 1) for a z in the target.

    The last of `images` must be positive on the domain.
    """
    dimension = len(images[0]) - 1
    if isinstance(target, ConvexSet):
        return intersection(_convex_preimage(target, images), convex_set(dimension, domain))

    def pulled(f: Polynomial) -> Atom:
        degree = max(map(len, f), default=0)
        homogeneous = {(*m, *[target.dimension] * (degree - len(m))): weight for m, weight in f.items()}
        return Atom(to_mpoly(homogeneous, variables))

    variables = [affine(ring(dimension), image) for image in images]
    pieces = Or([And(list(map(pulled, piece.constraints))) for piece in pieces_of(target)])
    return closed_set(dimension, And([*(Atom(affine(ring(dimension), form)) for form in domain), pieces]))


def _convex_preimage(target: ConvexSet, images: Forms) -> ConvexSet:
    # Constraints are cones, so all forms may be scaled by one positive factor, which the lift absorbs.
    width, d = len(images[0]), target.dimension
    entries, _ = over_common_denominator([entry for image in images for entry in image])
    columns = [entries[j::width] for j in range(width)]

    def pulled(form: Form) -> Form:
        *linear, constant = (dot((*form[:d], form[-1]), column) for column in columns)
        return (*linear, *form[d:-1], constant)

    return as_set(substituted(target, list(map(pulled, target.forms)), width - 1))
