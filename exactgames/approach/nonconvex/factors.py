"""Targets that are products, in any affine coordinates: each factor is a smaller problem of its own."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product

from exactgames.approach.nonconvex.arena import Arena, Finding, Search
from exactgames.approach.nonconvex.atlas import written
from exactgames.approach.nonconvex.race import take_turns
from exactgames.approach.nonconvex.subsets import propose
from exactgames.checker.pieces import Piece
from exactgames.checker.reading import dot, primitive
from exactgames.checker.regions import Region, image
from exactgames.checker.removals import viewed
from exactgames.checker.sets import Form
from exactgames.exact.linear import echelon, null_space
from exactgames.model.convex import tidy
from exactgames.model.nonconvex import from_pieces, pieces_of
from exactgames.model.polyhedron import Polyhedron
from exactgames.model.target import Target
from exactgames.model.unions import forms_json

Matrix = Sequence[Sequence[int]]

_MOST_VERTICES = 4_000


def by_factors(arena: Arena, search: Callable[[Arena], Search]) -> Search:
    """A factor that is not approachable settles the product. Otherwise try the product of their B-sets."""
    if not arena.is_polyhedral or not 0 < sum(len(cell.generators) for cell in arena.cells) <= _MOST_VERTICES:
        return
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
            elif all(region.satisfies(form) for region in images.values() for form in factor.bounds):
                yield _seen_through(arena, views[k], found)

    yield from take_turns([settle(k) for k in range(len(views))])
    if views and len(subsets) == len(views):
        factors = [
            [_pulled(piece.inequalities, views[k]) for piece in pieces_of(s)] for k, s in subsets.items()
        ]
        regions = (Region.of(sum(forms, arena.bounds), arena.dimension) for forms in product(*factors))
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
        "bounds": forms_json(arena.bounds),
        "view": list(map(written, view)),
    }
    return Finding(found.claim, proof, removals=tuple(removals), haven=haven)


def _views(arena: Arena) -> list[Matrix]:
    """Split the span of all edges, of the cells and of the payoffs' hull, into as many direct summands as can
    be. For each, give a linear map that forgets the others."""
    polytopes = [Region.of(arena.bounds, arena.dimension), *arena.cells]
    edges = list(dict.fromkeys(edge for polytope in polytopes for edge in _edges(arena, polytope)))
    summands: list[set[int]] = []
    for row in echelon(list(zip(*edges))).values():
        linked = {j for j, entry in enumerate(row) if entry}
        summands = [s for s in summands if not s & linked] + [
            linked.union(*(s for s in summands if s & linked))
        ]
    if len(summands) < 2:
        return []
    return [null_space([e for j, e in enumerate(edges) if j not in own], arena.dimension) for own in summands]


def _edges(arena: Arena, polytope: Region) -> Iterator[Form]:
    zeros = {
        v: sum(1 << k for k, f in enumerate(polytope.forms) if not dot(f, v)) for v in polytope.generators
    }
    for u, v in combinations(zeros, 2):
        arena.deadline.check()
        shared = zeros[u] & zeros[v]
        if sum(shared & others == shared for others in zeros.values()) == 2:
            yield primitive([a * v[-1] - b * u[-1] for a, b in zip(u[:-1], v)])
