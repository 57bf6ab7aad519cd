"""Polyhedral outer sets of a target, and the pruning of finer and finer ones."""

from collections.abc import Callable
from fractions import Fraction
from itertools import count

from exactgames.approach.nonconvex.arena import Arena, Search
from exactgames.approach.nonconvex.atlas import extent, halving, written
from exactgames.approach.nonconvex.pruning import Pruning
from exactgames.checker.cells import orthant
from exactgames.checker.pieces import Piece, affine, on_generators, value_at
from exactgames.checker.polynomials import Polynomial, combine, linear, product
from exactgames.checker.regions import Region
from exactgames.exact.numbers import simplest_between
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational, Vector, dot, opposite, primitive
from exactgames.exact.words import rows_json
from exactgames.sets.unions import gradient

Refinement = Callable[[Region, int], bool]
"""Whether a cell at this depth is to be split."""

_DEEPEST = 120
_LOCAL_DEPTH = 10
_MOST_CELLS = 3_000


def enclose(arena: Arena, refine: Refinement) -> tuple[list[Region], Json]:
    """Polytopes that cover the target within the bounds, and the proof of them for `outer_cells`."""
    cells: list[Region] = []

    def tree(piece: Piece, region: Region, depth: int) -> Json:
        arena.deadline.check()
        if not region.generators:
            return {}
        above = [_bound_above(f, region) for f in piece.polynomials]
        cell = region.cut(*map(primitive, above))
        if cell.generators and depth < _DEEPEST and len(cells) < _MOST_CELLS and refine(cell, depth):
            curved = sorted({i for f in piece.polynomials for m in f if len(m) > 1 for i in m})
            axes = [orthant(arena.dimension).vertices[i] for i in curved]
            axis = max(axes, key=lambda axis: _span(arena, region, axis))
            if _span(arena, region, axis):
                form = halving(region, axis)
                halves = (region.cut(opposite(form)), region.cut(form))
                return {"split": written(form), "parts": [tree(piece, half, depth + 1) for half in halves]}
        cells.extend([cell] if cell.generators else [])
        return {"above": list(map(written, above))}

    trees = []
    for piece, region in zip(arena.pieces, arena.clipped):
        if piece.polynomials:
            trees.append(tree(piece, region, 0))
        elif region.generators:
            cells.append(region)
    return cells, {"bounds": rows_json(arena.payoffs.bounds), "enclosures": trees}


def _span(arena: Arena, region: Region, axis: tuple[int, ...]) -> Fraction:
    low, high = extent(region, axis)
    return (high - low) / (arena.payoffs.width(axis) or 1)


def _bound_above(f: Polynomial, polytope: Region) -> list[Rational]:
    """The tangent near the middle, raised until the Bernstein coefficients show that it is above f."""
    ranges = [extent(polytope, axis) for axis in orthant(len(polytope.generators[0]) - 1).vertices]
    middle = [simplest_between((3 * low + 2 * high) / 5, (2 * low + 3 * high) / 5) for low, high in ranges]
    slope = gradient(f, middle)
    constant = value_at(f, middle) - dot(slope, middle)
    excess = on_generators(combine([(1, f), (-1, affine([*slope, constant]))]), polytope)
    one = product(*[linear([ray[-1] for ray in polytope.generators])] * max(map(len, f)))
    rise = max(Fraction(excess.get(monomial, 0), weight) for monomial, weight in one.items())
    return [*slope, simplest_between(constant + rise, constant + rise + abs(rise) / 16)]


def prune(arena: Arena) -> Search:
    """Prune a union of polyhedra, or outer sets that are finest where the B-set test failed."""
    if arena.is_polyhedral:
        yield from Pruning(arena, *enclose(arena, lambda *_: False)).run(arena.failure)
        return
    for level in count(1):
        cells, cover = enclose(arena, _graded(arena, arena.failure and arena.failure.point, level))
        yield None
        yield from Pruning(arena, cells, cover).run(arena.failure, rounds=2 * level)
        if len(cells) >= _MOST_CELLS:
            return


def _graded(arena: Arena, spot: Vector | None, level: int) -> Refinement:
    def refine(cell: Region, depth: int) -> bool:
        if depth <= level or spot is None or depth > _LOCAL_DEPTH * level:
            return depth <= level
        axes = orthant(arena.dimension).vertices
        size = max(_span(arena, cell, axis) for axis in axes)
        ranges = ((extent(cell, axis), size * arena.payoffs.width(axis), z) for axis, z in zip(axes, spot))
        return all(low - margin <= z <= high + margin for (low, high), margin, z in ranges)

    return refine
