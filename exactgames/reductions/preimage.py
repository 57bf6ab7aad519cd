"""The preimage of a target under a change of coordinates."""

from collections.abc import Sequence

from flint import fmpq_mpoly

from exactgames.checker.polynomials import Polynomial
from exactgames.checker.sets import Form, substituted
from exactgames.exact.polynomials import And, Atom, Or, combination, ring
from exactgames.exact.vectors import Rational, dot, over_common_denominator
from exactgames.sets.convex import ConvexSet, as_set, convex_set, intersection
from exactgames.sets.target import Target

Forms = Sequence[Sequence[Rational]]


def preimage(target: Target, images: Forms, domain: Forms) -> Target:
    """The w that meet the inequalities `domain` and at which (z, 1) ∝ images·(w, 1) for a z in the target.

    The last of `images` must be positive on the domain.
    """
    dimension = len(images[0]) - 1
    if isinstance(target, ConvexSet):
        return intersection(_convex_preimage(target, images), convex_set(dimension, domain))
    from exactgames.exact.polynomials import to_mpoly
    from exactgames.sets.combinations import closed_set, pieces_of

    space = ring(dimension)

    def affine(form: Sequence[Rational]) -> fmpq_mpoly:
        return combination(space, form, [*space.gens(), space.constant(1)])

    def pulled(f: Polynomial) -> Atom:
        degree = max(map(len, f), default=0)
        homogeneous = {(*m, *[target.dimension] * (degree - len(m))): weight for m, weight in f.items()}
        return Atom(to_mpoly(homogeneous, variables))

    variables = list(map(affine, images))
    pieces = Or([And(list(map(pulled, piece.constraints))) for piece in pieces_of(target)])
    return closed_set(dimension, And([*(Atom(affine(form)) for form in domain), pieces]))


def _convex_preimage(target: ConvexSet, images: Forms) -> ConvexSet:
    # Constraints are cones, so all forms may be scaled by one positive factor, which the lift absorbs.
    width, d = len(images[0]), target.dimension
    entries, _ = over_common_denominator([entry for image in images for entry in image])
    columns = [entries[j::width] for j in range(width)]

    def pulled(form: Form) -> Form:
        *linear, constant = (dot((*form[:d], form[-1]), column) for column in columns)
        return (*linear, *form[d:-1], constant)

    return as_set(substituted(target, list(map(pulled, target.forms)), width - 1))
