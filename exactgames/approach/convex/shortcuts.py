"""Proofs that need no subdivision: a pure column or one facet against, a fixed mix or pure actions for."""

from collections.abc import Generator
from fractions import Fraction
from itertools import chain

from exactgames.approach.convex import regions
from exactgames.approach.convex.replies import CommonReply, constant_step, fixed_reply, refute
from exactgames.approach.convex.side import Side
from exactgames.approach.convex.witness import Excluded, Witness, try_mix
from exactgames.checker.cells import orthant
from exactgames.exact.result import Json
from exactgames.exact.vectors import dot, primitive
from exactgames.solvers.lp import solve_game

# Up to this many entries, a few exact matrix games cost less than one call of numpy.
_SMALL_TENSOR = 50


def quick_cover(mixes: Side) -> tuple[list[Json] | None, CommonReply]:
    """The steps of a cover of Nature's mixes if one is easy to see, and what was learnt about a fixed mix.

    Raises `Excluded` if a witness is easy to see.
    """
    if mixes.size == 1:
        try_mix(mixes, (1,))
    is_flat = mixes.target.has_facets_only
    small = mixes.size * mixes.actions * len(mixes.binding) <= _SMALL_TENSOR
    if is_flat:
        _try_pure_columns(mixes, fully=small)
    fixed = _fixed_reply_by_floats(mixes) if is_flat and not small else fixed_reply(mixes, refuting=False)
    if fixed.mix:
        return [constant_step(fixed.mix, fixed.lifts)], fixed
    if is_flat and small:
        _try_single_facets(mixes)
    return regions.cover_by_scores(mixes) if is_flat and regions.answers_each_vertex(mixes) else None, fixed


def _fixed_reply_by_floats(mixes: Side) -> CommonReply:
    """Where floats see that no fixed mix is enough, their weights on the facets at each column mostly prove it."""
    from exactgames.approach.convex.interior import NOISE, propose
    from exactgames.approach.convex.scaling import to_integers

    scaled = mixes.scaled
    found = propose(scaled.tensor.reshape(1, 1, 1, -1, mixes.actions), seconds=mixes.deadline.remaining)
    if found.upper[0] > -NOISE:
        return fixed_reply(mixes, refuting=False)
    weights, heaviest = iter(to_integers(found.dual.ravel())), max(scaled.vertex_units)
    multipliers = [
        mixes.spread([next(weights) * unit * (heaviest // vertex_unit) for unit in scaled.constraint_units])
        for vertex_unit in scaled.vertex_units
    ]
    is_refuted = all(sum(map(dot, multipliers, rows)) < 0 for rows in zip(*mixes.system.slices))
    return CommonReply(refutation=tuple(map(Fraction, chain(*multipliers))) if is_refuted else None)


def _facet(mixes: Side, k: int) -> list[int]:
    return [int(j == k) for j in range(len(mixes.target.inequalities))]


def _try_pure_columns(mixes: Side, *, fully: bool) -> None:
    """Look for a column that breaks one facet whatever the row or, `fully`, for any column that excludes."""
    for column, matrix in zip(orthant(mixes.size).vertices, mixes.system.slices):
        if any(min(row, default=0) >= 0 for row in matrix):
            continue
        for k, values in enumerate(zip(*matrix)):
            if max(values) < 0:
                raise Excluded(Witness(column, _facet(mixes, k)))
        if fully and (best := solve_game(matrix)).value < 0:
            raise Excluded(Witness(column, best.column))


def _try_single_facets(mixes: Side) -> None:
    for k in mixes.binding:
        best = solve_game([[row[k] for row in rows] for rows in zip(*mixes.system.slices)])
        if best.value < 0:
            raise Excluded(Witness(primitive(best.column), _facet(mixes, k)))


def cover_without_margin(mixes: Side) -> Generator[None, None, list[Json] | None]:
    """Exact methods for a polyhedron whose margin is zero on whole regions, where a local search sees nothing."""
    for column in orthant(mixes.size).vertices:
        try_mix(mixes, column)
        yield
    normals = Side("normals", mixes.game, mixes.target, mixes.deadline)
    evenly = tuple(int(k in mixes.binding) for k in range(normals.size))
    if nature := refute(normals, evenly):
        raise Excluded(Witness(primitive(nature), evenly))
    found = yield from regions.cover_by_walls(mixes)
    if isinstance(found, list):
        return found
    try_mix(mixes, found)
    return None
