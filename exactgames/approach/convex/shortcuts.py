"""Proofs that need no subdivision: a pure column or one facet excludes, or a fixed mix or pure actions reply.

A pure action is a reply on a region of Nature's mixes, where some linear forms, its *needs*, are >= 0. Where two
regions touch, one action needs a form >= 0 and the other needs it <= 0: that form is a *wall*. If there are linear
scores whose differences are the walls, then playing the action with the largest score is tried as a response.
This is how a best reply avoids regret and how the nearest forecast is calibrated.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product, takewhile
from math import inf

from exactgames.approach.convex.exclusion.witness import Excluded, Witness, try_mix
from exactgames.approach.convex.restatement import CommonReply, Restatement
from exactgames.checker.cells import Cell, Vertex, largest, orthant
from exactgames.exact.linear import solve
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational, dot, opposite, over_common_denominator, primitive
from exactgames.exact.words import text
from exactgames.solvers.lp import maximize, solve_game

_SMALL_TENSOR = 50  # up to this many entries, a few exact matrix games cost less than one call of numpy
# Any large number. An inner point's distances from a cell's sides are weighted by this plus a little, and
# the unequal weights keep it off the walls through the cell's centre.
_DEPTH = 1009
Walls = dict[int, dict[int, Vertex]]


def quick_cover(mixes: Restatement) -> Json | None:
    """A cover of Nature's mixes, if one is easy to see. Raises `Excluded` if a witness is. Sets `mixes.fixed`."""
    if mixes.size == 1:
        try_mix(mixes, (1,))
    is_polyhedron = mixes.target.has_facets_only
    small = mixes.size * mixes.actions * len(mixes.breakable) <= _SMALL_TENSOR
    if is_polyhedron:
        _try_pure_columns(mixes, fully=small)
    mixes.fixed = (
        _fixed_reply_by_floats(mixes) if is_polyhedron and not small else mixes.fixed_reply(refuting=False)
    )
    if mixes.fixed.mix:
        return {"over": "mixes", "steps": [_constant_step(mixes.fixed.mix, mixes.fixed.lifts)]}
    if is_polyhedron and small:
        _try_single_facets(mixes)
    has_pure_replies = is_polyhedron and all(map(_has_pure_reply, mixes.system.slices))
    return _cover_by_scores(mixes) if has_pure_replies else None


def _has_pure_reply(column: Sequence[Sequence[int]]) -> bool:
    return any(min(slacks, default=0) >= 0 for slacks in column)


def _constant_step(mix: Sequence[Rational], lifts: Sequence[Sequence[Rational]] = ()) -> Json:
    """The proof step that plays one mix on a whole cell."""
    step = {"rule": "polynomial", "response": [[[text(weight), []]] if weight else [] for weight in mix]}
    auxiliary = [[[text(value), [i]] for i, value in enumerate(values)] for values in zip(*lifts)]
    return step | {"auxiliary": auxiliary} if auxiliary else step


def _largest_step(forms: Iterable[Vertex]) -> Json:
    return {"rule": "largest", "forms": [list(map(text, form)) for form in forms]}


def _fixed_reply_by_floats(mixes: Restatement) -> CommonReply:
    """Where floats see that no fixed mix is enough, their weights on the facets at each column mostly prove it."""
    from exactgames.approach.convex.leaves.interior_point import NOISE, propose
    from exactgames.approach.convex.scaling import to_integers

    scaled = mixes.scaled
    found = propose(scaled.tensor.reshape(1, 1, 1, -1, mixes.actions), seconds=mixes.deadline.remaining)
    if found.upper[0] > -NOISE:
        return mixes.fixed_reply(refuting=False)
    weights, heaviest = iter(to_integers(found.dual.ravel())), max(scaled.vertex_units)
    multipliers = [
        mixes.spread([next(weights) * unit * (heaviest // vertex_unit) for unit in scaled.constraint_units])
        for vertex_unit in scaled.vertex_units
    ]
    is_refuted = all(sum(map(dot, multipliers, rows)) < 0 for rows in zip(*mixes.system.slices))
    return CommonReply(exists=False) if is_refuted else CommonReply()


def _facet(mixes: Restatement, k: int) -> list[int]:
    return [int(j == k) for j in range(len(mixes.target.inequalities))]


def _try_pure_columns(mixes: Restatement, *, fully: bool) -> None:
    """Look for a column that breaks one facet whatever the row or, `fully`, for any column that excludes."""
    for column, matrix in zip(orthant(mixes.size).vertices, mixes.system.slices):
        if _has_pure_reply(matrix):
            continue
        for k, values in enumerate(zip(*matrix)):
            if max(values) < 0:
                raise Excluded(Witness(column, _facet(mixes, k)))
        if fully and (best := solve_game(matrix)).value < 0:
            raise Excluded(Witness(column, best.column))


def _try_single_facets(mixes: Restatement) -> None:
    for k in mixes.breakable:
        best = solve_game([[row[k] for row in rows] for rows in zip(*mixes.system.slices)])
        if best.value < 0:
            raise Excluded(Witness(primitive(best.column), _facet(mixes, k)))


def cover_without_margin(mixes: Restatement) -> Iterator[Json | None]:
    """Exact methods for a polyhedron whose best slack is 0 on whole regions, where an ascent has no slope."""
    for column in orthant(mixes.size).vertices:
        try_mix(mixes, column)
        yield None
    normals = mixes.restated_over("normals")
    evenly = tuple(int(k in mixes.breakable) for k in range(normals.size))
    if nature := normals.refute(evenly):
        raise Excluded(Witness(primitive(nature), evenly))
    yield from _cover_by_walls(mixes)


def _needs(mixes: Restatement) -> list[dict[int, Vertex]]:
    """For each action, the forms of the point that must be >= 0 for it to be a reply, by constraint."""
    return [
        {k: form for k, form in enumerate(zip(*rows)) if min(form) < 0} for rows in zip(*mixes.system.slices)
    ]


def _cover_by_scores(mixes: Restatement) -> Json | None:
    needs = _needs(mixes)
    for find_walls in (partial(_shared_walls, owners_at_most=1), _shared_walls, _walls_in_overlaps):
        if scores := _scores(find_walls(needs), mixes.size):
            cells = largest(orthant(mixes.size), list(scores.values()))
            leaves = list(takewhile(bool, (_pure_leaf(mixes, c, a, needs[a]) for a, c in zip(scores, cells))))
            if len(leaves) == len(scores):
                return {"over": "mixes", "steps": [_largest_step(scores.values()), *leaves]}
    return None


def _shared_walls(needs: Sequence[dict[int, Vertex]], owners_at_most: float = inf) -> Walls:
    """walls[a][b] is a form that a needs >= 0 and b needs <= 0.

    On a symmetric grid one plane separates many pairs, and it takes the other walls to tell which.
    """
    owners = defaultdict(set)
    for a, forms in enumerate(needs):
        for form in forms.values():
            owners[primitive(form)].add(a)
    walls: Walls = defaultdict(dict)
    for form, actions in owners.items():
        others = owners.get(opposite(form), set())
        if max(len(actions), len(others)) <= owners_at_most:
            for a, b in product(actions, others):
                if a != b:
                    walls[a][b] = form
    return walls


def _walls_in_overlaps(needs: Sequence[dict[int, Vertex]]) -> Walls:
    """Where two needs are opposite but for a constant that makes them overlap, a wall down the middle."""
    owners = defaultdict(list)
    for a, forms in enumerate(needs):
        for form in forms.values():
            if any(normal := primitive(slope := _slope(form))):
                owners[normal].append((a, Fraction(form[0] * dot(normal, normal), dot(normal, slope))))
    walls: Walls = defaultdict(dict)
    for normal, entries in owners.items():
        for b, other_offset in owners.get(opposite(normal), ()):
            for a, offset in entries:
                if a != b and offset + other_offset >= 0:
                    walls[a][b] = primitive([entry + (offset - other_offset) / 2 for entry in normal])
    return walls


def _slope(form: Sequence[int]) -> list[int]:
    """The form less a constant, which on mixes is a multiple of (1, ..., 1)."""
    return [entry - form[0] for entry in form]


def _scores(walls: Walls, size: int) -> dict[int, Vertex]:
    """Scores with score[a] − score[b] a positive multiple of walls[a][b], placed one action at a time."""
    if not walls:
        return {}
    placed: dict[int, Sequence[Rational]] = {max(walls, key=lambda a: len(walls[a])): [0] * size}
    while waiting := {
        a: known for a in walls if a not in placed and (known := [b for b in walls[a] if b in placed])
    }:
        a = max(waiting, key=lambda a: len(waiting[a]))
        first, *others = waiting[a]
        stretch: Rational = 1
        for second in others:  # two walls that are not parallel fix the multiple
            if walls[a][second] not in (walls[a][first], opposite(walls[a][first])):
                columns = list(zip(walls[a][first], opposite(walls[a][second])))
                multiples = solve(columns, [q - p for p, q in zip(placed[first], placed[second])])
                if multiples and multiples[0] > 0:
                    stretch = multiples[0]
                    break
        placed[a] = [score + stretch * entry for score, entry in zip(placed[first], walls[a][first])]
    entries, _ = over_common_denominator([entry for score in placed.values() for entry in score])
    return {a: tuple(entries[i * size : (i + 1) * size]) for i, a in enumerate(placed)}


def _pure_leaf(mixes: Restatement, cell: Cell, action: int, needs: dict[int, Vertex]) -> Json | None:
    """The step that plays one action on a cell of the whole orthant, if the cell's forms imply the action's needs."""
    parallel = {primitive(_slope(form)): j for j, form in enumerate(cell.forms) if any(_slope(form))}
    terms = []
    for k, need in needs.items():
        slope, multiple = _slope(need), None
        if (j := parallel.get(primitive(slope))) is not None:
            multiple = Fraction(dot(slope, slope), dot(slope, _slope(cell.forms[j])))
        if j is not None and multiple and need[0] >= multiple * cell.forms[j][0]:
            weights = {j: multiple}
        else:
            rows = [[form[i] for form in cell.forms] for i in range(mixes.size)]
            found = maximize([0] * len(cell.forms), rows, need, deadline=mixes.deadline)
            if found.status != "optimal":
                return None
            weights = {j: weight for j, weight in enumerate(found.point) if weight}
        condition = mixes.actions + k
        terms += [
            {"condition": condition, "weight": [[text(w), []]], "forms": [j]} for j, w in weights.items()
        ]
    return _constant_step([int(a == action) for a in range(mixes.actions)]) | {"terms": terms}


def _cover_by_walls(mixes: Restatement) -> Iterator[Json | None]:
    """Split along the walls of an action that is a reply somewhere in the cell, until none is left to split.

    This needs no scores, but can take exponentially many steps. It fails at a point without a pure reply.
    """
    needs, steps = _needs(mixes), []
    pending: list[tuple[Cell, int | None]] = [(orthant(mixes.size), None)]
    while pending:
        yield None
        cell, action = pending.pop()
        if action is None:
            inside = _interior_point(mixes, cell)
            replies = [a for a, own in enumerate(needs) if all(dot(f, inside) >= 0 for f in own.values())]
            if not replies:
                try_mix(mixes, inside)
                return
            action = min(replies, key=lambda a: len(needs[a]))
        unmet = (form for k, form in needs[action].items() if not _pure_leaf(mixes, cell, action, {k: form}))
        if wall := next(unmet, None):
            forms = [wall, (0,) * mixes.size]
            within, beyond = largest(cell, forms)
            pending += [(beyond, None), (within, action)]
        steps.append(_largest_step(forms) if wall else _pure_leaf(mixes, cell, action, needs[action]))
    yield {"over": "mixes", "steps": steps}


def _interior_point(mixes: Restatement, cell: Cell) -> Vertex:
    """A point deep in the cell."""
    forms = [form for form in (*cell.vertices, *cell.forms) if any(form)]
    rows = [[(_DEPTH + j * j) * max(map(abs, form)), *opposite(form)] for j, form in enumerate(forms)]
    best = maximize(
        [1] + [0] * mixes.size,
        [*rows, [0] + [1] * mixes.size],
        [0] * len(rows) + [1],
        deadline=mixes.deadline,
    )
    return primitive(best.point[1:])
