"""Covers on which the response is one pure action in each cell.

Where two actions' regions touch, each has the same wall among its constraints, from opposite sides. If there
are linear scores whose differences are those walls, the action with the largest score is always a reply.
This is how a best reply avoids regret and how the nearest forecast is calibrated.
"""

from collections import defaultdict
from collections.abc import Generator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import inf

from exactgames.approach.convex.side import Side
from exactgames.checker.cells import Cell, Vertex, largest, orthant
from exactgames.exact.linear import solve
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational, dot, opposite, over_common_denominator, primitive
from exactgames.exact.words import text
from exactgames.solvers.lp import maximize

Walls = dict[int, dict[int, Vertex]]


def demands(side: Side) -> list[dict[int, Vertex]]:
    """For each action, the forms of the point that must be >= 0 for it to be a reply, by constraint."""
    return [
        {k: form for k, form in enumerate(zip(*rows)) if min(form) < 0} for rows in zip(*side.system.slices)
    ]


def answers_each_vertex(side: Side) -> bool:
    """Whether some pure action is a reply at each vertex, without which no such cover exists."""
    return all(any(min(row) >= 0 for row in matrix) for matrix in side.system.slices)


def cover_by_scores(side: Side) -> list[Json] | None:
    needs = demands(side)
    for find_walls in (partial(_shared_walls, owners_at_most=1), _shared_walls, _walls_in_overlaps):
        if scores := _scores(find_walls(needs), side.size):
            steps: list[Json] = [
                {"rule": "largest", "forms": [list(map(text, form)) for form in scores.values()]}
            ]
            for a, cell in zip(scores, largest(orthant(side.size), list(scores.values()))):
                if not (leaf := pure_leaf(side, cell, a, needs[a])):
                    break
                steps.append(leaf)
            else:
                return steps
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


def pure_leaf(side: Side, cell: Cell, action: int, needs: dict[int, Vertex]) -> Json | None:
    """The step that answers a cell of the whole orthant with one action, if its forms imply the action's needs."""
    parallel = {primitive(_slope(form)): j for j, form in enumerate(cell.forms) if any(_slope(form))}
    terms = []
    for k, need in needs.items():
        slope, multiple = _slope(need), None
        if (j := parallel.get(primitive(slope))) is not None:
            multiple = Fraction(dot(slope, slope), dot(slope, _slope(cell.forms[j])))
        if j is not None and multiple and need[0] >= multiple * cell.forms[j][0]:
            weights = {j: multiple}
        else:
            rows = [[form[i] for form in cell.forms] for i in range(side.size)]
            found = maximize([0] * len(cell.forms), rows, need, deadline=side.deadline)
            if found.status != "optimal":
                return None
            weights = {j: weight for j, weight in enumerate(found.point) if weight}
        condition = side.actions + k
        terms += [
            {"condition": condition, "weight": [[text(w), []]], "forms": [j]} for j, w in weights.items()
        ]
    response = [[["1", []]] if a == action else [] for a in range(side.actions)]
    return {"rule": "polynomial", "response": response, "terms": terms}


def cover_by_walls(side: Side) -> Generator[None, None, list[Json] | Vertex]:
    """Split along the walls of an action that is a reply somewhere in the cell, until none is left to split.

    This needs no scores, but can take exponentially many steps, so it pauses after each. In place of the
    steps it may end with a point at which no pure action is a reply.
    """
    needs = demands(side)
    steps: list[Json] = []
    pending: list[tuple[Cell, int | None]] = [(orthant(side.size), None)]
    while pending:
        yield
        cell, action = pending.pop()
        inside = _interior_point(side, cell)
        if action is None:
            replies = [
                a for a, forms in enumerate(needs) if all(dot(form, inside) >= 0 for form in forms.values())
            ]
            if not replies:
                return inside
            action = min(replies, key=lambda a: len(needs[a]))
        wall = next(
            (form for k, form in needs[action].items() if not pure_leaf(side, cell, action, {k: form})), None
        )
        if wall is None:
            steps.append(pure_leaf(side, cell, action, needs[action]) or {})
            continue
        forms = [wall, (0,) * side.size]
        steps.append({"rule": "largest", "forms": [list(map(text, form)) for form in forms]})
        within, beyond = largest(cell, forms)
        pending += [(beyond, None), (within, action)]
    return steps


def _interior_point(side: Side, cell: Cell) -> Vertex:
    """A point deep in the cell. Uneven depths keep it off walls that pass through the centre."""
    forms = [form for form in (*cell.vertices, *cell.forms) if any(form)]
    rows = [[(1009 + j * j) * max(map(abs, form)), *opposite(form)] for j, form in enumerate(forms)]
    best = maximize(
        [1] + [0] * side.size, [*rows, [0] + [1] * side.size], [0] * len(rows) + [1], deadline=side.deadline
    )
    return primitive(best.point[1:])
