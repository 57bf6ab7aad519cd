"""The preimage of a target under a change of coordinates."""

from collections.abc import Sequence

from exactgames.checker.polynomials import Polynomial, combine, product
from exactgames.checker.reading import Rational, dot, over_common_denominator
from exactgames.checker.sets import Cone, Form
from exactgames.model.convex import ConvexSet, convex_set
from exactgames.model.target import Target

Forms = Sequence[Sequence[Rational]]


def preimage(target: Target, images: Forms, domain: Forms) -> Target:
    """The w that meet the inequalities `domain` and at which (z, 1) ∝ images·(w, 1) for a z in the target.

    The last of `images` must be positive on the domain.
    """
    if isinstance(target, ConvexSet):
        return _convex_preimage(target, images, domain)
    from exactgames.checker.pieces import affine
    from exactgames.model.nonconvex import from_pieces, piece_from, pieces_of

    *variables, scale = map(affine, images)

    def pulled(f: Polynomial) -> Polynomial:
        degree = max(map(len, f), default=0)
        factors = ([*(variables[i] for i in monomial), *[scale] * (degree - len(monomial))] for monomial in f)
        return combine((weight, product({(): 1}, *term)) for weight, term in zip(f.values(), factors))

    dimension, bounds = len(images[0]) - 1, list(map(affine, domain))
    pieces = (
        piece_from(dimension, [*map(pulled, piece.constraints), *bounds]) for piece in pieces_of(target)
    )
    return from_pieces(dimension, pieces)


def _convex_preimage(target: ConvexSet, images: Forms, domain: Forms) -> ConvexSet:
    # Constraints are cones, so all forms may be scaled by one positive factor, which the lift absorbs.
    width, d = len(images[0]), target.dimension
    entries, _ = over_common_denominator([entry for image in images for entry in image])
    columns = [entries[j::width] for j in range(width)]

    def pulled(form: Form) -> Form:
        visible = (*form[:d], form[-1])
        *linear, constant = (dot(visible, column) for column in columns)
        return (*linear, *form[d:-1], constant)

    return convex_set(
        width - 1,
        [*map(pulled, target.inequalities), *((*f[:-1], *[0] * target.auxiliary, f[-1]) for f in domain)],
        target.auxiliary,
        [Cone(pulled(c.left), pulled(c.right), c.weights, tuple(map(pulled, c.terms))) for c in target.cones],
        [tuple(tuple(map(pulled, row)) for row in matrix) for matrix in target.matrices],
    )
