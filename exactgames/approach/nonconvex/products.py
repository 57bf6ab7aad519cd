"""Targets that are products, in any affine coordinates: each factor is a smaller problem of its own.

A strategy that approaches a set approaches its image under a linear map, so removals for a factor serve the product.
"""

from collections.abc import Callable, Sequence
from itertools import chain, islice, product

from exactgames.approach.nonconvex.context import Context
from exactgames.approach.nonconvex.payoffs import summands
from exactgames.approach.nonconvex.result import Attempt, Conclusion
from exactgames.approach.nonconvex.subsets.proposals import propose
from exactgames.checker.pieces import Piece
from exactgames.checker.regions import image
from exactgames.checker.removals import viewed
from exactgames.checker.sets import Form
from exactgames.exact.linear import null_space
from exactgames.exact.vectors import dot
from exactgames.exact.words import rows_json
from exactgames.sets.combinations import from_pieces, pieces_of
from exactgames.sets.convex import tidy
from exactgames.sets.target import Target
from exactgames.solvers.turns import take_turns

View = Sequence[Sequence[int]]  # the matrix of a linear map that forgets all factors but one

_MOST_PIECES = 32  # a sample is enough to guess the factors, since the result is checked


def by_factors(context: Context, search: Callable[[Context], Attempt]) -> Attempt:
    """A factor that is not approachable settles the product. Otherwise try the product of their B-sets."""
    views = _views(context)
    subsets: dict[int, Target] = {}

    def settle(k: int) -> Attempt:
        images = (image(cell, views[k]) for cell in context.clipped_pieces.values())
        cells = {frozenset(cell.generators): cell for cell in images}.values()
        pieces = [Piece(cell.forms) for cell in cells]
        factor = Context(viewed(context.game, views[k]), pieces, context.deadline)
        # The checker starts from these very cells, so the factor's own bounds must not clip them.
        has_same_cells = all(cell.satisfies(form) for cell in cells for form in factor.hull.bounds)
        for found in search(factor):
            if found and found.subset:
                subsets[k] = found.subset
                return
            if found and found.claim != "approachable" and has_same_cells:
                yield _seen_through(context, views[k], found)
            yield None

    yield from take_turns([settle(k) for k in range(len(views))])
    if views and len(subsets) == len(views):
        factors = [_pulled_back(subset, views[k]) for k, subset in subsets.items()]
        regions = (context.hull.polytope.cut(*chain(*forms)) for forms in product(*factors))
        if kept := [region for region in regions if region.generators]:
            yield propose(context, kept)


def _pulled_back(target: Target, view: View) -> list[tuple[Form, ...]]:
    """The inequalities of each piece of a factor's set, in the coordinates before the view."""
    return [
        tidy([*(dot(form, column) for column in zip(*view)), form[-1]] for form in piece.inequalities)
        for piece in pieces_of(target)
    ]


def _seen_through(context: Context, view: View, found: Conclusion) -> Conclusion:
    """A conclusion about the factor as one about the product."""

    def cylinder(target: Target) -> Target:
        return from_pieces(context.dimension, map(Piece, _pulled_back(target, view)))

    start = {"bounds": rows_json(context.hull.bounds), "view": rows_json(view)}
    return found._replace(
        proof=found.proof and found.proof | start,
        removals=tuple(removal._replace(region=cylinder(removal.region)) for removal in found.removals),
        haven=found.haven and cylinder(found.haven),
    )


def _views(context: Context) -> list[View]:
    if not context.is_polyhedral or not context.hull.summands:
        return []
    hull, clipped = context.hull.polytope, islice(context.clipped_pieces.values(), _MOST_PIECES)
    # The hull may split more finely than the problem does, and a cell cut across the factors not at all.
    parts = summands([hull, *(cell for cell in clipped if summands([hull, cell]))]) or context.hull.summands
    others = ([v for part in parts if part is not own for v in part] for own in parts)
    return [null_space(vectors, context.dimension) for vectors in others]
