"""Targets that are products, in any affine coordinates: each factor is a smaller problem of its own."""

from collections.abc import Callable, Sequence
from itertools import chain, product

from exactgames.approach.nonconvex.arena import Arena, Finding, Search
from exactgames.approach.nonconvex.atlas import written
from exactgames.approach.nonconvex.subsets import propose
from exactgames.approach.nonconvex.summands import summands
from exactgames.checker.pieces import Piece
from exactgames.checker.regions import Region, image
from exactgames.checker.removals import viewed
from exactgames.checker.sets import Form
from exactgames.exact.linear import null_space
from exactgames.exact.vectors import dot
from exactgames.exact.words import rows_json
from exactgames.sets.combinations import from_pieces, pieces_of
from exactgames.sets.convex import tidy
from exactgames.sets.target import Target
from exactgames.solvers.turns import take_turns

Matrix = Sequence[Sequence[int]]

_MOST_CELLS = 32


def by_factors(arena: Arena, search: Callable[[Arena], Search]) -> Search:
    """A factor that is not approachable settles the product. Otherwise try the product of their B-sets."""
    views = _views(arena)
    subsets: dict[int, Target] = {}

    def settle(k: int) -> Search:
        images = (image(cell, views[k]) for cell in arena.cells)
        cells = {frozenset(cell.generators): cell for cell in images}.values()
        factor = Arena(viewed(arena.game, views[k]), [Piece(cell.forms) for cell in cells], arena.deadline)
        # The checker starts from these very cells, so the factor's own bounds must not clip them.
        has_same_cells = all(cell.satisfies(form) for cell in cells for form in factor.payoffs.bounds)
        for found in search(factor):
            if found and found.subset:
                subsets[k] = found.subset
                return
            if found and found.claim != "approachable" and has_same_cells:
                yield _seen_through(arena, views[k], found)
            yield None

    yield from take_turns([settle(k) for k in range(len(views))])
    if views and len(subsets) == len(views):
        hull = Region.of(arena.payoffs.bounds, arena.dimension)
        factors = [[_pulled(p.inequalities, views[k]) for p in pieces_of(s)] for k, s in subsets.items()]
        regions = (hull.cut(*chain(*forms)) for forms in product(*factors))
        if kept := [region for region in regions if region.generators]:
            yield propose(arena, kept)


def _pulled(forms: Sequence[Form], view: Matrix) -> tuple[Form, ...]:
    """The forms as functions of the coordinates before the view."""
    return tidy([*(dot(form, column) for column in zip(*view)), form[-1]] for form in forms)


def _seen_through(arena: Arena, view: Matrix, found: Finding) -> Finding:
    """A finding about the factor as one about the product."""

    def cylinder(target: Target) -> Target:
        return from_pieces(arena.dimension, (Piece(_pulled(p.inequalities, view)) for p in pieces_of(target)))

    start = {"bounds": rows_json(arena.payoffs.bounds), "view": list(map(written, view))}
    return found._replace(
        proof=found.proof and found.proof | start,
        removals=tuple(removal._replace(region=cylinder(removal.region)) for removal in found.removals),
        haven=found.haven and cylinder(found.haven),
    )


def _views(arena: Arena) -> list[Matrix]:
    """For each factor, a linear map that forgets the others."""
    if not arena.is_polyhedral or not arena.payoffs.summands:
        return []
    hull = Region.of(arena.payoffs.bounds, arena.dimension)
    # The hull may split more finely than the problem does, and a cell cut across the factors not at all.
    products = [cell for cell in arena.cells[:_MOST_CELLS] if summands([hull, cell])]
    parts = summands([hull, *products]) or arena.payoffs.summands
    return [
        null_space([v for part in parts if part is not own for v in part], arena.dimension) for own in parts
    ]
