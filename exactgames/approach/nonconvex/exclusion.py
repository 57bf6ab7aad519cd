"""Searches for a way in which Nature stays clear of the target, or a proof that she has none."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice

from exactgames.approach.nonconvex.arena import Arena, Finding, Search
from exactgames.approach.nonconvex.atlas import Atlas, NotShownInside, written
from exactgames.approach.nonconvex.bsets.strata import Strata
from exactgames.approach.nonconvex.complexes import subcomplexes
from exactgames.approach.nonconvex.enclosures import enclose
from exactgames.approach.nonconvex.payoffs import few_facets
from exactgames.approach.nonconvex.pruning import Pruning
from exactgames.approach.nonconvex.questions import Holds, Refutation
from exactgames.approach.nonconvex.subsets import as_target, convex_parts, fixed_mixes, held_by
from exactgames.checker.pieces import Piece
from exactgames.checker.regions import Region, without
from exactgames.checker.removals import widened
from exactgames.checker.sets import Form
from exactgames.exact.mixes import rounded_mix, simple_mixes
from exactgames.exact.result import Json
from exactgames.exact.vectors import Vector, dot, primitive
from exactgames.exact.words import rows_json
from exactgames.sets.combinations import pieces_of
from exactgames.solvers.lp import solve_game

_GRID_MIXES = 40
_SIMPLEST_MIXES = 5
_MOST_CELLS = 60
_MOST_WORK = 3_000
_OUTER_DEPTH = 5
_MARGINS = tuple(Fraction(1, 2**bits) for bits in (4, 10, 30, 120))
_GROWTH_MIXES = 12
_GROWTH_ROUNDS = 3


def _outer(arena: Arena) -> tuple[list[Region], Json]:
    return enclose(arena, lambda _, depth: depth < _OUTER_DEPTH)


def fixed_natures(arena: Arena) -> Search:
    """A mix of Nature against which no expected payoff is in the target."""
    cells, cover = _outer(arena)
    pruning = Pruning(arena, cells, cover)
    on_grid = islice(simple_mixes(arena.game.shape[1], arena.payoffs.columns), _GRID_MIXES)
    for nature in chain(islice(on_grid, _SIMPLEST_MIXES), _mixes_into_gaps(arena, cells), on_grid):
        yield pruning.finding() if pruning.finish(nature) else None


def _mixes_into_gaps(arena: Arena, cells: Sequence[Region]) -> Iterator[Vector]:
    """Mixes that keep R(y) outside the cells' convex hull, or deep in one convex part of their complement."""
    if not 0 < len(cells) <= _MOST_CELLS:
        return
    hull = few_facets(Region((), tuple(dict.fromkeys(ray for cell in cells for ray in cell.generators))))
    if hull and isinstance(answer := arena.questions.polyhedron(hull), Refutation):
        yield answer.nature
    bounds, game = arena.payoffs.bounds, arena.game
    for gap in _complement(arena, [cell.forms for cell in cells]):
        walls = [(form, _unit(arena, form)) for form in gap.touching(gap.forms) if form not in bounds]
        depths = [
            [dot(form, (*g, game.denominator)) / unit for form, unit in walls for g in column]
            for column in zip(*game.payoffs)
        ]
        if walls and (best := solve_game(depths, arena.deadline)).value > 0:
            yield from (rounded_mix(best.row, 64), best.row)


def _unit(arena: Arena, form: Form) -> Fraction:
    return arena.payoffs.width(form[:-1]) or Fraction(1)


def _complement(arena: Arena, polyhedra: Sequence[Sequence[Form]]) -> list[Region]:
    """Polytopes that make up the closure of the rest of the bounds, or none if they are too many."""
    gaps = [Region.of(arena.payoffs.bounds, arena.dimension)]
    for forms in polyhedra:
        arena.deadline.check()
        if sum(len(gap.generators) for gap in gaps) * len(forms) * arena.dimension > _MOST_WORK:
            return []
        gaps = without(gaps, forms)
    return gaps


def havens(arena: Arena) -> Search:
    """A B-set of Nature in the complement of a neighbourhood of the target."""
    cells, cover = _outer(arena)
    for margin in _MARGINS if len(cells) <= _MOST_CELLS else ():
        grown = [[primitive([*f[:-1], f[-1] + margin * _unit(arena, f)]) for f in c.forms] for c in cells]
        gaps = [Piece(gap.forms) for gap in _complement(arena, grown)]
        swapped = Arena(arena.game.transposed(), gaps, arena.deadline)
        for found in chain(convex_parts(swapped), subcomplexes(swapped), fixed_mixes(swapped)):
            pieces = pieces_of(found.subset) if found and found.subset else ()
            regions = [Region.of(piece.inequalities, arena.dimension) for piece in pieces]
            yield haven(swapped, regions, cover) if regions else None


def haven(swapped: Arena, regions: Sequence[Region], cover: Json | None) -> Finding | None:
    """The proof of exclusion from regions that miss the cover, if they are a B-set of the swapped game."""
    answer = Strata(swapped.questions, Atlas.of_regions(regions)).test()
    if not isinstance(answer, Holds):
        return None
    proof = {"haven": {"pieces": [rows_json(region.forms) for region in regions], "b_set": answer.proof}}
    return Finding(
        "excludable", cover and answer.proof and cover | proof, haven=as_target(regions, swapped.dimension)
    )


def growth(arena: Arena) -> Search:
    """Grow the target by points that Nature must avoid too, until it holds the polytope of a fixed mix."""
    opponent = arena.game.transposed()
    mixes = list(islice(simple_mixes(arena.game.shape[0], arena.payoffs.rows), _GROWTH_MIXES))
    pieces, regions = list(arena.pieces), list(arena.atlas.regions)
    steps: list[Json] = []
    fresh = [(k, r) for k, r in enumerate(arena.clipped) if r.generators and not pieces[k].polynomials]
    for _ in range(_GROWTH_ROUNDS):
        sources, fresh = fresh, []
        for k, source in sources:
            for mix in mixes:
                region = widened(source.forms, opponent.against(mix))
                useful = region.cut(*arena.payoffs.bounds)
                if not any(other.includes(useful) for other, p in zip(regions, pieces) if not p.polynomials):
                    steps.append(
                        {"from": rows_json(source.forms), "inclusion": {"piece": k}, "mix": written(mix)}
                    )
                    fresh.append((len(pieces), useful))
                    pieces.append(Piece(region.forms))
                    regions.append(region)
                yield None
        atlas = Atlas(pieces, regions)
        for mix, held in ((x, held) for x in mixes for held in held_by(arena.game, x)):
            try:
                tree = atlas.inclusion(held, arena.deadline)
            except NotShownInside:
                yield None
            else:
                yield Finding("neither", {"growth": {"steps": steps, "mix": written(mix), "inclusion": tree}})
