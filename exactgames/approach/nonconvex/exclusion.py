"""Can Nature stay clear of the target?

She can if the R(y) of a fixed mix misses it, or if she has a *haven*: a B-set of her own that misses it.
`growth` proves that she has none, by the argument of the removals with the players swapped.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice, product

from exactgames.approach.nonconvex.bsets.strata import by_strata
from exactgames.approach.nonconvex.context import Context, Proved, Refutation
from exactgames.approach.nonconvex.payoffs import few_facets
from exactgames.approach.nonconvex.pieces import NotShownInside, PieceIndex, as_target, vertices, written
from exactgames.approach.nonconvex.removals.enclosures import enclose
from exactgames.approach.nonconvex.removals.pruning import Pruning
from exactgames.approach.nonconvex.result import Attempt, Conclusion
from exactgames.approach.nonconvex.subsets.faces import unions_of_faces
from exactgames.approach.nonconvex.subsets.parts import convex_parts, fixed_mixes, held_by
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

_FIRST_MIXES, _SIMPLE_MIXES = 5, 40  # the simplest read best, so a few go before the computed ones
_READABLE_DENOMINATOR = 64  # a computed mix is first tried rounded
_ENCLOSURE_DEPTH = 5  # a curved piece gets at most 32 cells, so that the complement stays simple
_MOST_CELLS, _MOST_WORK = 60, 3_000  # the parts of a complement multiply with each cell
_WIDENINGS = tuple(Fraction(1, 2**bits) for bits in (4, 10, 30, 120))  # wide first, for shorter numbers
_GROWTH_MIXES, _GROWTH_ROUNDS = 12, 3  # each round can multiply the pieces by the number of mixes


def excluding_mixes(context: Context) -> Attempt:
    """A mix of Nature against which no expected payoff is in the target."""
    cells, outer = enclose(context, lambda _, depth: depth < _ENCLOSURE_DEPTH)
    pruning = Pruning(context, cells, outer)
    simple = islice(simple_mixes(context.game.shape[1], context.hull.columns), _SIMPLE_MIXES)
    for nature in chain(islice(simple, _FIRST_MIXES), _mixes_into_gaps(context, cells), simple):
        yield pruning.conclusion() if pruning.finish(nature) else None


def _mixes_into_gaps(context: Context, cells: Sequence[Region]) -> Iterator[Vector]:
    """Mixes that keep R(y) outside the cells' convex hull, or deep in one convex part of their complement."""
    if not 0 < len(cells) <= _MOST_CELLS:
        return
    around = few_facets(Region((), vertices(cells)))
    if around and isinstance(outcome := context.decide_polyhedron(around), Refutation):
        yield outcome.nature
    hull, game = context.hull, context.game
    for gap in _complement(context, [cell.forms for cell in cells]):
        walls = [(form, hull.unit(form[:-1])) for form in gap.touching(gap.forms) if form not in hull.bounds]
        depths = [
            [dot(form, (*g, game.denominator)) / unit for form, unit in walls for g in column]
            for column in zip(*game.payoffs)
        ]
        if walls and (best := solve_game(depths, context.deadline)).value > 0:
            yield from (rounded_mix(best.row, _READABLE_DENOMINATOR), best.row)


def _complement(context: Context, polyhedra: Sequence[Sequence[Form]]) -> list[Region]:
    """Polytopes that make up the closure of the rest of the payoffs' bounds, or none if they are too many."""
    if (key := tuple(map(tuple, polyhedra))) not in context.complements:
        gaps = [context.hull.polytope]
        for forms in polyhedra:
            context.deadline.check()
            work = sum(len(gap.generators) for gap in gaps) * len(forms) * context.dimension
            gaps = without(gaps, forms) if work <= _MOST_WORK else []
        context.complements[key] = gaps
    return context.complements[key]


def havens(context: Context) -> Attempt:
    """Swap the players, and look for a B-set in the complement of a neighbourhood of the target."""
    (cells, outer), unit = enclose(context, lambda _, depth: depth < _ENCLOSURE_DEPTH), context.hull.unit
    for extra in _WIDENINGS if len(cells) <= _MOST_CELLS else ():
        grown = [[primitive([*f[:-1], f[-1] + extra * unit(f[:-1])]) for f in cell.forms] for cell in cells]
        gaps = [Piece(gap.forms) for gap in _complement(context, grown)]
        swapped = Context(context.game.transposed(), gaps, context.deadline)
        for found in chain(convex_parts(swapped), unions_of_faces(swapped), fixed_mixes(swapped)):
            pieces = pieces_of(found.subset) if found and found.subset else ()
            regions = [Region.of(piece.inequalities, context.dimension) for piece in pieces]
            yield haven(swapped, regions, outer) if regions else None


def haven(swapped: Context, regions: Sequence[Region], outer: Json | None) -> Conclusion | None:
    """The proof of exclusion, if the regions are a B-set of the swapped game. They miss the cells of `outer`."""
    if not isinstance(outcome := by_strata(swapped, PieceIndex(regions)), Proved):
        return None
    own = {"pieces": [rows_json(region.forms) for region in regions], "b_set": outcome.proof}
    proof = outer | {"haven": own} if outer and outcome.proof else None
    return Conclusion("excludable", proof, haven=as_target(regions, swapped.dimension))


def growth(context: Context) -> Attempt:
    """Add the points from which a fixed mix leads surely into the target, since a haven must miss them too.

    Every haven would meet each S(x). So there is none once the grown target includes some S(x).
    """
    opponent = context.game.transposed()
    mixes = list(islice(simple_mixes(context.game.shape[0], context.hull.rows), _GROWTH_MIXES))
    pieces, regions, steps = list(context.pieces), list(context.index.regions), list[Json]()
    newest = {k: region for k, region in context.clipped_pieces.items() if not pieces[k].polynomials}
    for _ in range(_GROWTH_ROUNDS):
        sources, newest = newest, {}
        for (k, source), mix in product(sources.items(), mixes):
            region = widened(source.forms, opponent.against(mix))
            clipped = region.cut(*context.hull.bounds)
            if not any(other.includes(clipped) for other, p in zip(regions, pieces) if not p.polynomials):
                origin = {"from": rows_json(source.forms), "inclusion": {"piece": k}}
                steps.append(origin | {"mix": written(mix)})
                newest[len(pieces)] = clipped
                pieces.append(Piece(region.forms))
                regions.append(region)
            yield None
        index = PieceIndex(regions, pieces)
        for mix, held in ((x, held) for x in mixes for held in held_by(context.game, x)):
            try:
                tree = index.inclusion(held, context.deadline)
            except NotShownInside:
                yield None
            else:
                proof = {"steps": steps, "mix": written(mix), "inclusion": tree}
                yield Conclusion("neither", {"growth": proof})
