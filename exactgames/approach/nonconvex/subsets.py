"""Searches for a B-set inside the target, which makes it approachable (Perchet 2014, Thm 1.2)."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, product
from random import Random

from exactgames.approach.nonconvex.arena import Arena, Finding, Search
from exactgames.approach.nonconvex.atlas import Atlas, NotShownInside, to_point
from exactgames.approach.nonconvex.mixes import grid, mixes_through
from exactgames.approach.nonconvex.questions import Holds
from exactgames.approach.nonconvex.strata import Fails, Strata
from exactgames.checker.cones import Ray
from exactgames.checker.games import Game
from exactgames.checker.pieces import Piece
from exactgames.checker.regions import Region, convex_hull
from exactgames.checker.removals import reachable
from exactgames.checker.sets import Cone, opposite
from exactgames.exact.logic import ring
from exactgames.exact.numbers import Vector, normalized
from exactgames.model.convex import ConvexSet, convex_set, tidy
from exactgames.model.formulas.quadratics import NotConvex, two_sided_cones
from exactgames.model.nonconvex import from_pieces, to_mpoly
from exactgames.model.target import Target
from exactgames.model.unions import forms_json

_GRID_MIXES = 120
_MOST_CORNERS = 40
_MOST_NAPPES = 8


def as_target(regions: Iterable[Region], dimension: int) -> Target:
    return from_pieces(dimension, (Piece(tidy(region.forms)) for region in regions))


def propose(arena: Arena, regions: Sequence[Region]) -> Finding | None:
    """The proof of approachability, if the non-empty regions lie in the target and make up a B-set."""
    try:
        inclusions = [arena.atlas.inclusion(region, arena.deadline) for region in regions]
    except NotShownInside:
        return None
    answer = Strata(arena.questions, Atlas.of_regions(regions)).test()
    if not isinstance(answer, Holds):
        return None
    proof = {
        "subset": [forms_json(r.forms) for r in regions],
        "inclusions": inclusions,
        "b_set": answer.proof,
    }
    return Finding("approachable", answer.proof and proof, subset=as_target(regions, arena.dimension))


def convex_parts(arena: Arena) -> Search:
    """A piece that is convex and approachable, or such a part of a piece given by quadratics."""
    for k, piece in enumerate(arena.pieces):
        for part in _convex_parts(piece, arena.dimension):
            answer = (
                arena.questions.convex(part) if piece.polynomials else arena.questions.polyhedron(part.forms)
            )
            if isinstance(answer, Holds):
                proof = part.to_json() | {"piece": k, "cover": answer.proof}
                yield Finding("approachable", answer.proof and proof, subset=part)
        yield None


def _convex_parts(piece: Piece, dimension: int) -> Iterator[ConvexSet]:
    choices: list[list[Cone]] = []
    for f in piece.polynomials:
        try:
            (cone,) = two_sided_cones(to_mpoly(f, ring(dimension).gens()), dimension)
        except (NotConvex, ValueError):
            return
        nappes = (cone, cone._replace(left=opposite(cone.left), right=opposite(cone.right)))
        choices.append([c for c in nappes if all(any(f[:-1]) or f[-1] >= 0 for f in (c.left, c.right))])
    for cones in islice(product(*choices), _MOST_NAPPES):
        yield convex_set(dimension, piece.inequalities, cones=cones)


def held_by(game: Game, mix: Vector) -> Region:
    """The polytope {g(x, y) : y}, in which a fixed mix x keeps the expected payoff."""
    return convex_hull(reachable(game.transposed(), mix).generators, game.shape[2])


def fixed_mixes(arena: Arena) -> Search:
    """A mix whose polytope lies in the target, where it may cross several pieces."""
    opponent = arena.game.transposed()
    on_grid = grid(arena.game.shape[0], arena.payoffs.rows, _GRID_MIXES)
    for mix in chain(on_grid, _mixes_at_corners(arena)):
        is_plausible = all(map(arena.atlas.through, reachable(opponent, mix).generators))
        yield propose(arena, [held_by(arena.game, mix)]) if is_plausible else None


def _mixes_at_corners(arena: Arena) -> Iterator[Vector]:
    """A polytope that only just fits passes through a corner of the common part of two pieces."""
    atlas, random = Atlas.of_regions(arena.cells), Random(0)
    pairs = (
        (cell, arena.cells[k])
        for j, cell in enumerate(arena.cells)
        for k in atlas.near(cell.generators)
        if k > j
    )
    corners = (ray for first, second in pairs for ray in first.cut(*second.forms).generators)
    opponent, used = arena.game.transposed(), (arena.payoffs.columns, arena.payoffs.rows)
    for corner in dict.fromkeys(islice(corners, _MOST_CORNERS)):
        runs = [mixes_through(opponent, used, to_point(corner), random, arena.deadline) for _ in range(3)]
        between = [normalized([a + b for a, b in zip(u[-1], v[-1])]) for u, v in combinations(runs, 2)]
        yield from dict.fromkeys(chain(*runs, between))


def largest_subcomplex(arena: Arena) -> Search:
    """Cut the pieces along each other, and keep the largest union of faces of the parts that is a B-set.

    A normal at a point stays a normal when other points are dropped, so a face that fails once never returns.
    """
    flat = [r for piece, r in zip(arena.pieces, arena.clipped) if r.generators and not piece.polynomials]
    rows = arena.game.shape[0]
    pure = [held_by(arena.game, mix) for mix in grid(rows, range(rows), rows)]
    for knives in (flat, flat + pure):
        cells: list[Region] = []
        blades = Atlas.of_regions(knives)
        for region in flat:
            cells += _sliced(region, blades)
            yield None
        while cells:
            strata = Strata(arena.questions, Atlas.of_regions(cells))
            failing = []
            for k in range(len(cells)):
                try:
                    strata.piece(k)
                except Fails as fails:
                    failing.append(fails.point)
                yield None
            if not failing:
                yield propose(arena, [convex_hull(cell.generators, arena.dimension) for cell in cells])
                break
            cells = _avoiding(cells, failing)


def _sliced(region: Region, knives: Atlas) -> list[Region]:
    cells = [region]
    for knife in map(knives.regions.__getitem__, knives.near(region.generators)):
        met = [cell for cell in cells if cell.cut(*knife.forms).generators]
        cells = [cell for cell in cells if cell not in met]
        for form in knife.forms:
            met = [
                half
                for c in met
                for half in ((c.cut(form), c.cut(opposite(form))) if c.straddles(form) else (c,))
            ]
        cells += met
    return cells


def _avoiding(cells: Sequence[Region], points: Sequence[Ray]) -> list[Region]:
    """The largest faces of the cells that hold none of the points."""
    atlas = Atlas.of_regions(cells)
    hit: dict[int, list[Ray]] = {}
    for point in points:
        for k in atlas.through(point):
            hit.setdefault(k, []).append(point)
    kept = [cell for k, cell in enumerate(cells) if k not in hit]
    for k, inside in hit.items():
        kept += [f for _, f in cells[k].faces() if not any(map(f.contains, inside))]
    return maximal(kept)


def maximal(regions: Sequence[Region]) -> list[Region]:
    """The non-empty regions without those that lie inside another."""
    atlas, dropped = Atlas.of_regions(regions), set()
    for k, region in enumerate(regions):
        others = (j for j in atlas.through(region.centre()) if j != k and j not in dropped)
        if any(regions[j].includes(region) for j in others):
            dropped.add(k)
    return [region for k, region in enumerate(regions) if k not in dropped]
