"""The convex hull of a game's payoffs: its bounds, whether it is a product, and mixes that reach a point of it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from random import Random

from exactgames.approach.nonconvex.pieces import extent
from exactgames.checker.cells import orthant
from exactgames.checker.cones import TooManyRays, generators
from exactgames.checker.games import Game as IntegerGame
from exactgames.checker.regions import Region
from exactgames.checker.sets import Form
from exactgames.exact.linear import Rows, echelon
from exactgames.exact.mixes import rounded_mix, spread_over
from exactgames.exact.vectors import Rational, Vector, dot, normalized, opposite, primitive
from exactgames.limits.deadline import Deadline
from exactgames.solvers.lp import maximize

Summands = list[list[Form]]  # a basis for each of several subspaces whose sum is direct

_MOST_FACETS = 50  # more would slow every later cut
_MOST_HULL_WORK = 20_000  # points times facets, which is what finding the facets costs
_MOST_BOX_DIMENSIONS = 5  # beyond this a box has too many vertices, and a simplex takes its place
_MOST_ACTIONS = 100  # finding those that are mixes of others takes a linear program for each
_MOST_VERTICES = 256  # finding the edges takes cubic time
_NEWTON_STEPS, _NEWTON_STALLS = 24, 2  # where Newton's method converges at all, it does so quickly
_LARGEST_DENOMINATOR = 2**400  # of an iterate, whose digits double at each step
_ERROR_WEIGHT = 2**20  # a step first removes the error, and only then prefers to be short
_ROUNDING_BITS = (4, 9, 16)  # a rough mix reads better, if it will do


class PayoffHull:
    """`rows` and `columns` are actions of which all the others are mixes, so searches need no more."""

    def __init__(self, game: IntegerGame) -> None:
        self.game, self.axes = game, orthant(game.shape[2]).vertices
        self._widths: dict[Form, Fraction] = {}

    @cached_property
    def rows(self) -> list[int]:
        return _extreme_columns(self.game.transposed())

    @cached_property
    def columns(self) -> list[int]:
        return _extreme_columns(self.game)

    @cached_property
    def points(self) -> Region:
        """The hull by points alone, all over the game's denominator."""
        extreme = ((*self.game.payoffs[a][b], self.game.denominator) for a in self.rows for b in self.columns)
        return Region((), tuple(dict.fromkeys(extreme)))

    @cached_property
    def _facets(self) -> tuple[Form, ...] | None:
        return few_facets(self.points)

    @cached_property
    def bounds(self) -> tuple[Form, ...]:
        """Forms that are >= 0 at every payoff, and bound a polytope."""
        return self._facets or frame(self.points)

    @cached_property
    def polytope(self) -> Region:
        return Region.of(self.bounds, len(self.axes))

    @cached_property
    def summands(self) -> Summands:
        """The directions of the factors, if the hull is a product. A plane is not worth splitting."""
        with suppress(TooManyRays):
            if len(self.axes) > 2 and self._facets:
                return summands([self.polytope])
        return []

    def width(self, direction: Form) -> Fraction:
        """The range of a linear function over the payoffs."""
        if direction not in self._widths:
            values = self.points.values(direction)
            self._widths[direction] = Fraction(max(values) - min(values), self.game.denominator)
        return self._widths[direction]

    def unit(self, direction: Form) -> Fraction:
        """The width, unless it is 0. Lengths in this unit do not depend on the coordinates."""
        return self.width(direction) or Fraction(1)


def few_facets(points: Region) -> tuple[Form, ...] | None:
    """The inequalities of the points' convex hull, unless they are many. On the way there may be thrice as many."""
    limit = min(3 * _MOST_FACETS, _MOST_HULL_WORK // len(points.generators))
    try:
        lines, facets = generators(points.generators, len(points.generators[0]), limit)
    except TooManyRays:
        return None
    forms = tuple(form for form in (*lines, *map(opposite, lines), *facets) if any(form[:-1]))
    return forms if len(facets) <= _MOST_FACETS else None


def frame(points: Region) -> tuple[Form, ...]:
    """The inequalities of a box or a simplex around the points."""
    axes = orthant(len(points.generators[0]) - 1).vertices
    caps = map(opposite, axes) if len(axes) <= _MOST_BOX_DIMENSIONS else [(-1,) * len(axes)]
    return tuple(primitive([*axis, -extent(points, axis)[0]]) for axis in (*axes, *caps))


def _extreme_columns(game: IntegerGame) -> list[int]:
    _, count, dimension = game.shape
    coordinates = [[g[i] for g in row] for row in game.payoffs for i in range(dimension)]
    equations = echelon([[1] * count, *coordinates]).values()
    kept = list(range(count))
    for b in reversed(range(count) if count <= _MOST_ACTIONS else ()):
        if len(kept) == len(equations):  # they are affinely independent
            break
        others = [c for c in kept if c != b]
        rows = [[sign * row[c] for c in others] for row in equations for sign in (1, -1)]
        bounds = [sign * row[b] for row in equations for sign in (1, -1)]
        if maximize([0] * len(others), rows, bounds, give_up=True).status == "optimal":
            kept = others
    return kept


def summands(polytopes: Sequence[Region]) -> Summands:
    """Split the span of the polytopes' edges as finely as can be, with each edge in one summand.

    The polytopes are then products along the summands. There are none if the span cannot be split.
    """
    if any(len(polytope.generators) > _MOST_VERTICES for polytope in polytopes):
        return []
    edges = list(dict.fromkeys(edge for polytope in polytopes for edge in _edges(polytope)))
    basis = echelon(list(zip(*edges)))
    groups = _linked({j for j, entry in enumerate(row) if entry} for row in basis.values())
    return [[edges[j] for j in basis if j in group] for group in groups] if len(groups) > 1 else []


def _edges(polytope: Region) -> Iterator[Form]:
    """Two vertices share an edge if no third lies on all their common facets, which are held as bits."""
    forms = polytope.forms
    facets = {v: sum(1 << k for k, f in enumerate(forms) if not dot(f, v)) for v in polytope.generators}
    for u, v in combinations(facets, 2):
        shared = facets[u] & facets[v]
        if not any(shared & facets[w] == shared for w in facets if w not in (u, v)):
            yield primitive([a * v[-1] - b * u[-1] for a, b in zip(u[:-1], v)])


def _linked(sets: Iterable[set[int]]) -> list[set[int]]:
    """The unions of the sets that chains of overlaps connect."""
    groups: list[set[int]] = []
    for members in sets:
        touched = [group for group in groups if group & members]
        groups = [group for group in groups if group not in touched] + [members.union(*touched)]
    return groups


def factored(forms: Sequence[Form], parts: Summands) -> list[tuple[Form, ...]]:
    """Inequalities for the same polyhedron, in as many groups as can be with no summand seen by two."""
    basis = [(k, vector) for k, part in enumerate(parts) for vector in part]

    def with_slopes(form: Form) -> Form:
        return (*(dot(vector, form) for _, vector in basis), *form)

    equations = echelon([with_slopes(form) for form in forms if opposite(form) in forms])
    rows = [side for row in equations.values() for side in (row, opposite(row))]
    for row in (with_slopes(form) for form in forms if opposite(form) not in forms):
        for j, equation in equations.items():
            row = primitive([equation[j] * entry - row[j] * other for entry, other in zip(row, equation)])
        rows.append(row)
    seen = {row[len(basis) :]: {k for (k, _), slope in zip(basis, row) if slope} or {-1} for row in rows}
    return [tuple(sorted(primitive(f) for f in seen if seen[f] <= group)) for group in _linked(seen.values())]


def random_mix(size: int, used: Sequence[int], random: Random) -> Vector:
    weights = [random.randint(1, 8) for _ in range(size)]
    return normalized([weight if b in used else 0 for b, weight in enumerate(weights)])


def mixes_through(
    point: Vector, whole: IntegerGame, rows: list[int], columns: list[int], random: Random, deadline: Deadline
) -> list[Vector]:
    """Mixes y of the columns whose R(y) passes through or near the point, the roughest first.

    Newton's method solves g(x, y) = point from a random start, with x a mix of the rows.
    """
    game = IntegerGame([[whole.payoffs[a][b] for b in columns] for a in rows], whole.denominator)
    x, y = (random_mix(size, range(size), random) for size in game.shape[:2])
    spread = [max(values) - min(values) or 1 for values in zip(*(g for row in game.payoffs for g in row))]
    units = [Fraction(entry, game.denominator) for entry in spread]
    best, least, stalls = y, None, 0
    for _ in range(_NEWTON_STEPS):
        by_row, by_column = game.against(y), game.transposed().against(x)
        here = [dot(x, values) for values in zip(*by_row)]
        error = max(abs(z - goal) / unit for z, goal, unit in zip(here, point, units))
        if least is None or error < least:
            best, least = y, error
        else:
            stalls += 1
        if not error or stalls > _NEWTON_STALLS:
            break
        # g(x', y') is about g(x', y) + g(x, y') − g(x, y), and the next error about the square of this one.
        goal = [z + entry for z, entry in zip(here, point)]
        step = _newton_step([*by_row, *by_column], goal, units, x, y, deadline)
        denominator = 16 + min(_LARGEST_DENOMINATOR, int(64 / error**2))
        x, y = rounded_mix(step[: len(x)], denominator), rounded_mix(step[len(x) :], denominator)
    found = dict.fromkeys([*(rounded_mix(best, 2**bits) for bits in _ROUNDING_BITS), best])
    return [spread_over(whole.shape[1], columns, mix) for mix in found]


def _newton_step(
    vectors: Rows, goal: list[Fraction], units: list[Fraction], x: Vector, y: Vector, deadline: Deadline
) -> Vector:
    """Two mixes near x and y whose weights, put on the vectors, come closest to the goal."""
    size = len(vectors)
    # The variables are the weights, how far each one falls, and the error.
    rows: list[dict[int, Rational]] = [{j: -1, size + j: -1} for j in range(size)]
    bounds: list[Rational] = [-weight for weight in (*x, *y)]
    for sign in (1, -1):
        for values, level, unit in zip(zip(*vectors), goal, units):
            rows.append({j: sign * value for j, value in enumerate(values)} | {2 * size: -unit})
            bounds.append(sign * level)
        for own in (range(len(x)), range(len(x), size)):
            rows.append(dict.fromkeys(own, sign))
            bounds.append(sign)
    return maximize([0] * size + [-1] * size + [-_ERROR_WEIGHT], rows, bounds, deadline=deadline).point[:size]
