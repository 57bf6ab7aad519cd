"""Exact linear programs and matrix games.

A small program is solved by the exact `simplex` method. For a larger one HiGHS guesses an optimal basis, which is
solved exactly; if it proves not to be optimal, the exact method goes on from there.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, Literal, NamedTuple

from exactgames.exact.errors import InputError
from exactgames.exact.result import TupleResult
from exactgames.exact.vectors import Rational, Vector, dot, normalized, over_common_denominator
from exactgames.limits.deadline import NEVER, Deadline
from exactgames.limits.watchdog import apart
from exactgames.solvers.simplex import Tableau
from exactgames.tables.arguments import to_matrix, to_vector
from exactgames.tables.choices import Read, to_choices
from exactgames.tables.containers import listed, read_array
from exactgames.tables.payoffs import read_payoffs

Row = Sequence[Rational] | Mapping[int, Rational]
Status = Literal["optimal", "infeasible", "unbounded"]

# Below this many entries, exact pivoting takes less time than calling HiGHS.
_SMALL = 400
_PIVOTING_LIMIT = 2000  # entries; past it, a caller that may `give_up` does not wait for exact pivoting
# With this many entries of one machine word, a call of HiGHS or flint can take a second.
_LARGE = 150_000


class _SolutionFields(NamedTuple):
    status: Status
    value: Fraction = Fraction(0)
    point: Vector = ()
    dual: Vector = ()


class Solution(_SolutionFields, TupleResult):
    """The outcome of a linear program.

    If it is optimal, `dual` holds a multiplier y >= 0 for each row, with y·A = c (>= c on non-negative
    variables) and y·b = value. If it is infeasible, y·A = 0 (>= 0 on those variables) and y·b < 0.
    """


class _Scaled(NamedTuple):
    """A solution in integers over one denominator."""

    status: Status
    point: Sequence[int] = ()
    dual: Sequence[int] = ()
    denominator: int = 1


def linear_program(objective: Any, rows: Any, bounds: Any, *, nonnegative: bool = False) -> Solution:
    """Maximise objective·x subject to rows·x <= bounds, and x >= 0 if `nonnegative`.

    >>> linear_program([1, 1], [[2, 1], [1, 3]], [1, 1]).value
    Fraction(3, 5)
    """
    table = read_array(rows, "rows")
    costs = to_vector(objective, "objective", labels=table.columns)
    matrix = to_matrix(table, "rows", len(costs))
    limits = to_vector(bounds, "bounds", len(matrix), table.rows)
    return maximize(costs, matrix, limits, free=0 if nonnegative else len(costs))


def maximize(
    objective: Sequence[Rational],
    rows: Sequence[Row],
    bounds: Sequence[Rational],
    *,
    free: int = 0,
    deadline: Deadline = NEVER,
    give_up: bool = False,
) -> Solution:
    """Maximise objective·x subject to rows·x <= bounds. The first `free` variables may be negative.

    A row is a list, or a mapping from column to entry. With `give_up`, a large program that floats do not
    settle is called infeasible without proof (and without `dual`): for searches that just try elsewhere.
    """
    width = len(objective)
    costs, cost_scale = over_common_denominator(objective)
    costs += [-cost for cost in costs[:free]]  # a free variable is the difference of two
    sparse, limits, scales = [], [], []
    for row, bound in zip(rows, bounds):
        pairs = row.items() if isinstance(row, Mapping) else enumerate(row)
        used = {j: entry for j, entry in pairs if entry}
        (*entries, limit), scale = over_common_denominator([*used.values(), bound])
        scaled = dict(zip(used, entries))
        if free:
            scaled |= {width + j: -entry for j, entry in scaled.items() if j < free}
        sparse.append(scaled)
        limits.append(limit)
        scales.append(scale)

    status, point, dual, denominator = _solve(costs, sparse, limits, deadline, give_up)
    multipliers = tuple(Fraction(y * scale, denominator * cost_scale) for y, scale in zip(dual, scales))
    if status != "optimal":
        return Solution(status, dual=multipliers)
    x = tuple(Fraction(point[j] - (point[width + j] if j < free else 0), denominator) for j in range(width))
    return Solution(status, Fraction(dot(costs, point), denominator * cost_scale), x, multipliers)


def _solve(
    costs: list[int], rows: list[dict[int, int]], bounds: list[int], deadline: Deadline, give_up: bool
) -> _Scaled:
    start: tuple[Sequence[int], Sequence[int]] = (), ()
    if len(costs) * len(rows) > _SMALL:
        from exactgames.solvers.highs import best_basis

        longest = max((max(map(abs, row.values()), default=0) for row in rows), default=0)
        is_large = sum(map(len, rows)) * (1 + longest.bit_length() // 64) ** 2 > _LARGE
        basis = apart(partial(best_basis, costs, rows, bounds, deadline), needed=is_large)
        if basis.denominator:
            return _Scaled("optimal", basis.point, basis.dual, basis.denominator)
        if give_up and (not basis.looks_optimal or len(costs) * len(rows) > _PIVOTING_LIMIT):
            return _Scaled("infeasible")
        if not basis.looks_optimal:
            # The least relaxation of the rows has an optimal basis, and its dual is the proof if it is positive.
            width = len(costs)
            relaxed = [
                row | {width: -max(1, abs(b), *map(abs, row.values()))} for row, b in zip(rows, bounds)
            ]
            least = apart(partial(best_basis, [0] * width + [-1], relaxed, bounds, deadline), needed=is_large)
            if least.denominator and least.point[width]:
                return _Scaled("infeasible", dual=least.dual)
        start = basis.columns, basis.tight
    dense = [[*(row.get(j, 0) for j in range(len(costs))), bound] for row, bound in zip(rows, bounds)]
    tableau = Tableau(costs, dense)
    tableau.move_to(*start, deadline)
    if (refutation := tableau.make_feasible(deadline)) is not None:
        return _Scaled("infeasible", dual=refutation)
    if not tableau.optimize(deadline):
        return _Scaled("unbounded")
    (final,) = tableau.objectives
    (*point, unit), denominator = over_common_denominator([*tableau.point(), Fraction(1, final[-2])])
    return _Scaled("optimal", point, [unit * weight for weight in tableau.multipliers(final)], denominator)


class _GameValueFields(NamedTuple):
    value: Fraction
    row: Vector
    column: Vector


class GameValue(_GameValueFields, TupleResult):
    """The value of a matrix game, and an optimal mix of the maximising row player and of the column player."""


def game_value(matrix: Any, *, read: Read = None) -> GameValue:
    """Solve the zero-sum game in which the row player receives matrix[row][column].

    The result cannot say that a margin was set aside, so a table with one needs read="drop-margins".

    >>> game_value([[3, 0], [0, 1]]).value
    Fraction(3, 4)
    """
    choices = to_choices(read)
    table = read_payoffs(matrix, "matrix", choices)
    if not choices.says("drop-margins") and any(line.startswith("Set aside") for line in table.reading):
        raise InputError('matrix: has a margin, which read="drop-margins" sets aside')
    payoffs = to_matrix([listed(row, f"matrix[{i}]") for i, row in enumerate(table.entries)])
    if not payoffs or not payoffs[0]:
        raise InputError("matrix: a game needs at least one row and one column")
    return solve_game(payoffs)


def solve_game(matrix: Sequence[Sequence[Rational]], deadline: Deadline = NEVER) -> GameValue:
    """`game_value` for entries that are already exact. The same matrix always gives the same mixes."""
    width = len(matrix[0])
    entries, scale = over_common_denominator([entry for row in matrix for entry in row])
    # With positive entries, the column mixes y/Σy with A y <= top hold the payoff to top/Σy.
    least = min(entries)
    shift = (max(entries) - least or 1) - least
    top = 2 * (shift + least)
    shifted = [entry + shift for entry in entries]
    rows = [dict(enumerate(shifted[i : i + width])) for i in range(0, len(entries), width)]
    _, column, row, denominator = _solve([1] * width, rows, [top] * len(rows), deadline, False)
    value = (Fraction(top * denominator, sum(column)) - shift) / scale
    return GameValue(value, normalized(row), normalized(column))
