"""Optimal bases of max c·x subject to A x <= b and x >= 0: guessed by HiGHS, and solved exactly."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import highspy
from flint import fmpz_mat

from exactgames.exact.vectors import dot
from exactgames.limits.deadline import Deadline

_ZOOMS = 4  # each magnification shows some ten more digits
_FAR = (
    10**7
)  # a constraint with this many times more slack than the miss is dropped from the magnified program


class Basis(NamedTuple):
    """The columns and tight rows of a basis. If it is exactly optimal, also x and the dual, over a denominator."""

    looks_optimal: bool
    columns: Sequence[int] = ()
    tight: Sequence[int] = ()
    point: Sequence[int] = ()
    dual: Sequence[int] = ()
    denominator: int = 0


def best_basis(
    costs: Sequence[int], rows: Sequence[Mapping[int, int]], bounds: Sequence[int], deadline: Deadline
) -> Basis:
    """When the guess misses a constraint by less than floats can see, magnify the miss and solve again.

    That is the primal half of iterative refinement (Gleixner, Steffy and Wolter 2016).
    """
    sizes = [max(abs(bound), *map(abs, row.values()), 1) for row, bound in zip(rows, bounds)]
    solver = _load(costs, rows, bounds, sizes)
    basis = _guess(solver, deadline)
    for _ in range(_ZOOMS):
        if not basis.looks_optimal or not (solved := _solve_basis(costs, rows, bounds, basis)):
            break
        x, one = solved.point, solved.denominator
        slacks = [
            bound * one - dot(row.values(), map(x.__getitem__, row)) for row, bound in zip(rows, bounds)
        ]
        if min(*x, *slacks, 0) == 0:
            if max(costs) <= 0 == dot(costs, x):  # no point can do better, whatever the basis says
                return solved._replace(dual=[0] * len(rows))
            return solved if _is_dual_feasible(costs, rows, solved) else basis
        common = max(sizes)
        row_slacks = [slack * common // size for slack, size in zip(slacks, sizes)]
        distances = [value * common for value in x] + row_slacks
        miss, infinity = -min(distances), highspy.kHighsInf
        magnified = [distance / miss if distance < _FAR * miss else infinity for distance in distances]
        lower = [-distance for distance in magnified[: len(x)]]
        solver.changeColsBounds(len(x), list(range(len(x))), lower, [infinity] * len(x))
        for i, upper in enumerate(magnified[len(x) :]):
            solver.changeRowBounds(i, -infinity, upper)
        basis = _guess(solver, deadline)
    return basis


def _load(
    costs: Sequence[int], rows: Sequence[Mapping[int, int]], bounds: Sequence[int], sizes: Sequence[int]
) -> highspy.Highs:
    # Dividing ints before they become floats keeps 1e400 and 1e-400 in range.
    largest_cost = max(*map(abs, costs), 1)
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(costs), len(rows)
    program.col_cost_ = [-cost / largest_cost for cost in costs]
    program.col_lower_, program.col_upper_ = [0.0] * len(costs), [highspy.kHighsInf] * len(costs)
    program.row_lower_ = [-highspy.kHighsInf] * len(rows)
    program.row_upper_ = [bound / size for bound, size in zip(bounds, sizes)]
    program.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
    program.a_matrix_.start_ = list(accumulate(map(len, rows), initial=0))
    program.a_matrix_.index_ = [j for row in rows for j in row]
    program.a_matrix_.value_ = [entry / size for row, size in zip(rows, sizes) for entry in row.values()]
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("primal_feasibility_tolerance", 1e-10)
    solver.setOptionValue("dual_feasibility_tolerance", 1e-10)
    solver.passModel(program)
    return solver


def _guess(solver: highspy.Highs, deadline: Deadline) -> Basis:
    solver.setOptionValue("time_limit", solver.getRunTime() + deadline.remaining)
    solver.run()
    deadline.check()
    basis, basic = solver.getBasis(), highspy.HighsBasisStatus.kBasic
    if not basis.valid:
        return Basis(False)
    return Basis(
        solver.getModelStatus() == highspy.HighsModelStatus.kOptimal,
        [j for j, status in enumerate(basis.col_status) if status == basic],
        [i for i, status in enumerate(basis.row_status) if status != basic],
    )


def _solve_basis(
    costs: Sequence[int], rows: Sequence[Mapping[int, int]], bounds: Sequence[int], basis: Basis
) -> Basis | None:
    """The exact primal and dual solutions at a basis, or None if it is singular."""
    columns, tight, size = basis.columns, basis.tight, len(basis.columns)
    if not 0 < size == len(tight):
        return None
    square: Any = fmpz_mat([[rows[i].get(j, 0) for j in columns] for i in tight])
    try:
        x, x_scale = square.solve(fmpz_mat(size, 1, [bounds[i] for i in tight])).numer_denom()
    except ZeroDivisionError:
        return None
    prices = fmpz_mat(size, 1, [costs[j] for j in columns])
    y, y_scale = square.transpose().solve(prices).numer_denom() if any(costs) else (prices, x_scale)
    denominator = x_scale.lcm(y_scale)
    point = dict(zip(columns, map(int, (x * (denominator // x_scale)).entries())))
    dual = dict(zip(tight, map(int, (y * (denominator // y_scale)).entries())))
    return basis._replace(
        point=[point.get(j, 0) for j in range(len(costs))],
        dual=[dual.get(i, 0) for i in range(len(rows))],
        denominator=int(denominator),
    )


def _is_dual_feasible(costs: Sequence[int], rows: Sequence[Mapping[int, int]], solved: Basis) -> bool:
    excess = [-cost * solved.denominator for cost in costs]
    for i in solved.tight:
        for j, entry in rows[i].items():
            excess[j] += solved.dual[i] * entry
    return min(*excess, *solved.dual) >= 0
