"""B-sets made of faces of the pieces, once these are cut along each other and along likely hyperplanes."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from exactgames.approach.nonconvex.arena import Arena, Search
from exactgames.approach.nonconvex.atlas import Atlas, NotShownInside
from exactgames.approach.nonconvex.bsets.strata import Fails, Strata
from exactgames.approach.nonconvex.subsets import held_by, propose
from exactgames.checker.cones import Ray, TooManyRays
from exactgames.checker.regions import Region, convex_hull
from exactgames.checker.sets import Form
from exactgames.exact.linear import null_space
from exactgames.exact.mixes import simple_mixes
from exactgames.exact.vectors import opposite

Cutting = Generator[None, None, list[Region]]
"""Gives cells in the end, and pauses like a search."""

_MOST_RIDGES = 40
_MOST_CELLS = 5_000


def subcomplexes(arena: Arena) -> Search:
    flat = [r for piece, r in zip(arena.pieces, arena.clipped) if r.generators and not piece.polynomials]
    rows = arena.payoffs.rows
    pure = []
    for mix in islice(simple_mixes(arena.game.shape[0], rows), len(rows)):
        pure += held_by(arena.game, mix)
        yield None
    for knives in (flat, flat + pure):
        atlas, cells = Atlas.of_regions(knives), list[Region]()
        for region in flat:
            cells += yield from _sliced(region, atlas)
        yield from _largest_b_set(arena, cells)
    cells = yield from _halved(cells, dict.fromkeys(_sight_lines(arena, flat)))
    yield from _largest_b_set(arena, cells)


def _sight_lines(arena: Arena, regions: Sequence[Region]) -> Iterator[Form]:
    """Hyperplanes through a payoff and a corner between two pieces. A B-set without slack has such facets."""
    atlas, width = Atlas.of_regions(regions), arena.dimension + 1
    faces = islice((face for common in atlas.overlaps() for _, face in common.faces()), _MOST_CELLS)
    ridges = (face.generators for face in faces if len(null_space(face.generators, width)) == 2)
    for ridge in islice(ridges, _MOST_RIDGES):
        arena.deadline.check()
        for payoff in arena.payoffs.points.generators:
            if len(forms := null_space([*ridge, payoff], width)) == 1:
                yield forms[0]


def _largest_b_set(arena: Arena, cells: Sequence[Region]) -> Search:
    """A normal stays a normal when other points are dropped, so a face that fails once never returns."""
    while cells:
        strata, failing = Strata(arena.questions, Atlas.of_regions(cells)), []
        for k in range(len(cells)):
            try:
                strata.piece(k)
            except Fails as fails:
                failing.append(fails.point)
            yield None
        if not failing:
            yield propose(arena, _rejoined(arena, cells))
            return
        cells = _avoiding(cells, failing)


def _rejoined(arena: Arena, cells: Sequence[Region]) -> list[Region]:
    """The same union for a reader: the cells within one piece become one polytope where they fill it."""
    atlas, regions = Atlas.of_regions(cells), list(cells)
    for piece in arena.cells:
        within = [cells[k] for k in atlas.near(piece.generators) if piece.includes(cells[k])]
        if len(within) > 1:
            hull = convex_hull(
                dict.fromkeys(ray for cell in within for ray in cell.generators), arena.dimension
            )
            with suppress(NotShownInside):
                atlas.inclusion(hull, arena.deadline)
                regions.append(hull)
    return [convex_hull(region.generators, arena.dimension) for region in _maximal(regions)]


def _sliced(region: Region, knives: Atlas) -> Cutting:
    cells = [region]
    for knife in map(knives.regions.__getitem__, knives.near(region.generators)):
        met, missed = list[Region](), list[Region]()
        for cell in cells:
            (met if cell.cut(*knife.forms).generators else missed).append(cell)
            yield None
        cells = missed + (yield from _halved(met, knife.forms))
    return cells


def _halved(cells: list[Region], forms: Iterable[Form]) -> Cutting:
    for form in forms:
        if len(cells) > _MOST_CELLS:
            raise TooManyRays
        whole, cells = cells, []
        for cell in whole:
            if cell.straddles(form):
                cells += cell.cut(form), cell.cut(opposite(form))
                yield None
            else:
                cells.append(cell)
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
    return _maximal(kept)


def _maximal(regions: Sequence[Region]) -> list[Region]:
    """The non-empty regions without those that lie inside another."""
    atlas, dropped = Atlas.of_regions(regions), set()
    for k, region in enumerate(regions):
        others = (j for j in atlas.through(region.centre()) if j != k and j not in dropped)
        if any(regions[j].includes(region) for j in others):
            dropped.add(k)
    return [region for k, region in enumerate(regions) if k not in dropped]
