"""B-sets made of faces of the pieces, once these are cut along likely hyperplanes.

Cut the pieces into cells, drop each face on which the B-set test fails, and test what is left, until it passes or
is empty. A normal stays a normal when other points are dropped, so this finds the largest B-set made of faces.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from exactgames.approach.nonconvex.bsets.strata import StrataProof, StratumFails
from exactgames.approach.nonconvex.context import Context
from exactgames.approach.nonconvex.pieces import NotShownInside, PieceIndex, to_ray, vertices
from exactgames.approach.nonconvex.result import Attempt
from exactgames.approach.nonconvex.subsets.parts import held_by
from exactgames.approach.nonconvex.subsets.proposals import propose
from exactgames.checker.cones import Ray, TooManyRays
from exactgames.checker.regions import Region, convex_hull
from exactgames.checker.sets import Form
from exactgames.exact.linear import null_space
from exactgames.exact.mixes import simple_mixes
from exactgames.exact.vectors import opposite

Cutting = Generator[None, None, list[Region]]  # pauses like an attempt, and returns cells

_MOST_RIDGES = 40  # each gives one more cut for every payoff
_MOST_CELLS = 5_000  # each pass tests every cell


def unions_of_faces(context: Context) -> Attempt:
    """Cut the pieces along each other; then also along S(a) for each action a; then towards the payoffs."""
    flat = [region for k, region in context.clipped_pieces.items() if not context.pieces[k].polynomials]
    rows, held = context.hull.rows, []
    for action in islice(simple_mixes(context.game.shape[0], rows), len(rows)):
        held += held_by(context.game, action)
        yield None
    for cutters in map(PieceIndex, (flat, flat + held)):
        cells = list[Region]()
        for region in flat:
            cells += yield from _cut_by_regions(region, cutters)
        yield from _largest_b_set(context, cells)
    cells = yield from _cut_by_forms(cells, dict.fromkeys(_towards_payoffs(context, flat)))
    yield from _largest_b_set(context, cells)


def _towards_payoffs(context: Context, regions: Sequence[Region]) -> Iterator[Form]:
    """Hyperplanes through a payoff and a ridge where two pieces meet. A B-set without slack has such facets."""
    width = context.dimension + 1
    overlaps = PieceIndex(regions).overlaps()
    faces = islice((face for common in overlaps for _, face in common.faces()), _MOST_CELLS)
    ridges = (face.generators for face in faces if len(null_space(face.generators, width)) == 2)
    for ridge in islice(ridges, _MOST_RIDGES):
        context.deadline.check()
        for payoff in context.hull.points.generators:
            if len(forms := null_space([*ridge, payoff], width)) == 1:
                yield forms[0]


def _largest_b_set(context: Context, cells: Sequence[Region]) -> Attempt:
    while cells:
        proof, failing = StrataProof(context, PieceIndex(cells)), []
        for k in range(len(cells)):
            try:
                proof.piece(k)
            except StratumFails as failed:
                failing.append(to_ray(failed.pair.point))
            yield None
        if not failing:
            yield propose(context, _rejoined(context, proof.index))
            return
        cells = _faces_avoiding(proof.index, failing)


def _rejoined(context: Context, cells: PieceIndex) -> list[Region]:
    """The same union for a reader: the cells within one piece become one polytope where they fill it."""
    regions = list(cells.regions)
    for piece in context.clipped_pieces.values():
        within = [regions[k] for k in cells.near(piece.generators) if piece.includes(regions[k])]
        if len(within) > 1:
            joined = convex_hull(vertices(within), context.dimension)
            with suppress(NotShownInside):
                cells.inclusion(joined, context.deadline)
                regions.append(joined)
    return [convex_hull(region.generators, context.dimension) for region in _maximal(regions)]


def _cut_by_regions(region: Region, cutters: PieceIndex) -> Cutting:
    cells = [region]
    for cutter in (cutters.regions[k] for k in cutters.near(region.generators)):
        met, missed = list[Region](), list[Region]()
        for cell in cells:
            (met if cell.cut(*cutter.forms).generators else missed).append(cell)
            yield None
        cells = missed + (yield from _cut_by_forms(met, cutter.forms))
    return cells


def _cut_by_forms(cells: list[Region], forms: Iterable[Form]) -> Cutting:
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


def _faces_avoiding(cells: PieceIndex, points: Sequence[Ray]) -> list[Region]:
    """The largest faces of the cells that hold none of the points."""
    hit: dict[int, list[Ray]] = {}
    for point in points:
        for k in cells.through(point):
            hit.setdefault(k, []).append(point)
    kept = [cell for k, cell in enumerate(cells.regions) if k not in hit]
    for k, inside in hit.items():
        kept += [face for _, face in cells.regions[k].faces() if not any(map(face.contains, inside))]
    return _maximal(kept)


def _maximal(regions: Sequence[Region]) -> list[Region]:
    """The non-empty regions without those that lie inside another."""
    index, dropped = PieceIndex(regions), set()
    for k, region in enumerate(regions):
        others = (j for j in index.through(region.centre()) if j != k and j not in dropped)
        if any(regions[j].includes(region) for j in others):
            dropped.add(k)
    return [region for k, region in enumerate(regions) if k not in dropped]
