"""Targets that are products, in any affine coordinates: each factor is a smaller problem of its own."""

from collections.abc import Callable, Sequence
from itertools import product

from exactgames.approach.nonconvex.arena import Arena, Finding, Search
from exactgames.approach.nonconvex.atlas import written
from exactgames.approach.nonconvex.race import take_turns
from exactgames.approach.nonconvex.subsets import propose
from exactgames.approach.nonconvex.summands import summands
from exactgames.checker.pieces import Piece
from exactgames.checker.reading import dot
from exactgames.checker.regions import Region, image
from exactgames.checker.removals import viewed
from exactgames.checker.sets import Form
from exactgames.exact.linear import null_space
from exactgames.model.convex import tidy
from exactgames.model.nonconvex import from_pieces, pieces_of
from exactgames.model.polyhedron import Polyhedron
from exactgames.model.target import Target
from exactgames.model.unions import forms_json

Matrix = Sequence[Sequence[int]]


def by_factors(arena: Arena, search: Callable[[Arena], Search]) -> Search:
    """A factor that is not approachable settles the product. Otherwise try the product of their B-sets."""
    views = _views(arena)
    subsets: dict[int, Target] = {}

    def settle(k: int) -> Search:
        images = {
            frozenset(seen.generators): seen for seen in (image(cell, views[k]) for cell in arena.cells)
        }
        factor = Arena(
            viewed(arena.game, views[k]), [Piece(r.forms) for r in images.values()], arena.deadline
        )
        for found in search(factor):
            if found is None:
                yield None
            elif found.subset is not None:
                subsets[k] = found.subset
                return
            elif found.claim != "approachable" and all(
                region.satisfies(form) for region in images.values() for form in factor.payoffs.bounds
            ):
                yield _seen_through(arena, views[k], found)

    yield from take_turns([settle(k) for k in range(len(views))])
    if views and len(subsets) == len(views):
        factors = [
            [_pulled(piece.inequalities, views[k]) for piece in pieces_of(s)] for k, s in subsets.items()
        ]
        regions = (
            Region.of(sum(forms, arena.payoffs.bounds), arena.dimension) for forms in product(*factors)
        )
        if kept := [region for region in regions if region.generators]:
            yield propose(arena, kept)


def _pulled(forms: Sequence[Form], view: Matrix) -> tuple[Form, ...]:
    """The forms as functions of the coordinates before the view."""
    return tidy([*(dot(form, column) for column in zip(*view)), form[-1]] for form in forms)


def _seen_through(arena: Arena, view: Matrix, found: Finding) -> Finding:
    d = arena.dimension
    removals = (
        r._replace(region=Polyhedron(d, _pulled(r.region.inequalities, view))) for r in found.removals
    )
    haven = found.haven and from_pieces(
        d, (Piece(_pulled(p.inequalities, view)) for p in pieces_of(found.haven))
    )
    proof = found.proof and found.proof | {
        "bounds": forms_json(arena.payoffs.bounds),
        "view": list(map(written, view)),
    }
    return Finding(found.claim, proof, removals=tuple(removals), haven=haven)


def _views(arena: Arena) -> list[Matrix]:
    """For each factor, a linear map that forgets the others."""
    if not arena.is_polyhedral or not arena.payoffs.summands:
        return []
    hull = Region.of(arena.payoffs.bounds, arena.dimension)
    parts = summands([hull, *arena.cells]) or arena.payoffs.summands
    return [
        null_space([v for part in parts if part is not own for v in part], arena.dimension) for own in parts
    ]
