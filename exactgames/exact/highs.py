"""A floating-point guess, by HiGHS, at the optimal basis of max c·x subject to A x <= b and x >= 0."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import highspy

from exactgames.exact.deadline import Deadline


class Basis(NamedTuple):
    optimal: bool
    columns: list[int]
    tight: list[int]


def guess_basis(
    objective: Sequence[int], rows: Sequence[Mapping[int, int]], bounds: Sequence[int], deadline: Deadline
) -> Basis:
    # Dividing ints before they become floats keeps 1e400 and 1e-400 in range.
    sizes = [max(abs(bound), *map(abs, row.values()), 1) for row, bound in zip(rows, bounds)]
    largest_cost = max(*map(abs, objective), 1)
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(objective), len(rows)
    program.col_cost_ = [-cost / largest_cost for cost in objective]
    program.col_lower_, program.col_upper_ = [0.0] * len(objective), [highspy.kHighsInf] * len(objective)
    program.row_lower_ = [-highspy.kHighsInf] * len(rows)
    program.row_upper_ = [bound / size for bound, size in zip(bounds, sizes)]
    program.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
    program.a_matrix_.start_ = list(accumulate(map(len, rows), initial=0))
    program.a_matrix_.index_ = [j for row in rows for j in row]
    program.a_matrix_.value_ = [entry / size for row, size in zip(rows, sizes) for entry in row.values()]

    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("time_limit", deadline.remaining)
    solver.passModel(program)
    solver.run()
    deadline.check()
    basis, basic = solver.getBasis(), highspy.HighsBasisStatus.kBasic
    if not basis.valid:
        return Basis(False, [], [])
    return Basis(
        solver.getModelStatus() == highspy.HighsModelStatus.kOptimal,
        [j for j, status in enumerate(basis.col_status) if status == basic],
        [i for i, status in enumerate(basis.row_status) if status != basic],
    )
