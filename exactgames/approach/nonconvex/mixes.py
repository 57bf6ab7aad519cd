"""Mixes of the column player that are worth trying."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from exactgames.checker.games import Game
from exactgames.exact.linear import echelon
from exactgames.exact.mixes import rounded_mix, spread_over
from exactgames.exact.vectors import Rational, Vector, dot, normalized
from exactgames.limits.deadline import Deadline
from exactgames.solvers.lp import maximize

_NEWTON_STEPS = 24
_LARGEST_PRECISION = 2**400
# A Newton step first removes the error, and only then prefers to be short.
_ERROR_WEIGHT = 2**20
# With more actions than this, finding those that are mixes of others costs more than it saves.
_MOST_ACTIONS = 100


def extreme_columns(game: Game) -> list[int]:
    """Columns of which every column is a mix."""
    count = game.shape[1]
    coordinates = [[g[i] for g in row] for row in game.payoffs for i in range(game.shape[2])]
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


def random_mix(size: int, used: Sequence[int], random: Random) -> Vector:
    return normalized([random.randint(1, 8) * (b in used) for b in range(size)])


def mixes_through(
    whole: Game, used: tuple[Sequence[int], Sequence[int]], point: Vector, random: Random, deadline: Deadline
) -> list[Vector]:
    """Mixes y for which some g(x, y) is at or near the point, the roughest first, by Newton's method.

    Only the `used` rows and columns get weight.
    """
    game = Game([[whole.payoffs[a][b] for b in used[1]] for a in used[0]], whole.denominator)
    rows, columns, _ = game.shape
    x, y = random_mix(rows, range(rows), random), random_mix(columns, range(columns), random)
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
        if not error or stalls > 2:
            break
        # g(x', y') is about g(x', y) + g(x, y') − g(x, y).
        goal = [z + entry for z, entry in zip(here, point)]
        step = _newton_step([*by_row, *by_column], goal, units, x, y, deadline)
        precision = min(_LARGEST_PRECISION, int(64 / error**2))
        x, y = rounded_mix(step[:rows], precision + 16), rounded_mix(step[rows:], precision + 16)
    found = dict.fromkeys([*(rounded_mix(best, 2**bits) for bits in (4, 9, 16)), best])
    return [spread_over(whole.shape[1], used[1], mix) for mix in found]


def _newton_step(
    vectors: Sequence[Sequence[Fraction]],
    goal: Sequence[Fraction],
    units: Sequence[Fraction],
    x: Vector,
    y: Vector,
    deadline: Deadline,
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
