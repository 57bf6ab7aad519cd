"""The simplex method in integers, for max c·x subject to A x <= b and x >= 0.

Variables 0..n-1 are x, and variable n + i is the slack of row i. Each row is kept in lowest terms
over a denominator of its own, so a pivot leaves alone the rows that it does not meet. HiGHS and sympy give no
exact answer that can be relied on, so this is written here.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd

from exactgames.exact.vectors import Rational
from exactgames.limits.deadline import Deadline

# The steepest pivot is usually far quicker, but only the least-index rule cannot cycle (Bland 1977).
_STALLS_BEFORE_BLAND = 12


class Tableau:
    """rows[i][-2]·basic[i] + Σ_j rows[i][j]·nonbasic[j] = rows[i][-1]; each objective is such a row too."""

    def __init__(self, objective: Sequence[int], rows: Sequence[Sequence[int]]) -> None:
        """Each of `rows` is a row of A followed by its entry of b."""
        self.rows = [[*row[:-1], 1, row[-1]] for row in rows]
        self.objectives = [[-weight for weight in objective] + [1, 0]]
        self.nonbasic = list(range(len(objective)))
        self.basic = list(range(len(objective), len(objective) + len(rows)))

    def pivot(self, i: int, j: int) -> None:
        source = self.rows[i] if self.rows[i][j] > 0 else [-entry for entry in self.rows[i]]
        pivot, source[j], source[-2] = source[j], source[-2], 0
        for row in (*self.rows[:i], *self.rows[i + 1 :], *self.objectives):
            if factor := row[j]:
                row[j] = 0
                row[:] = [entry * pivot - factor * other for entry, other in zip(row, source)]
                if (divisor := gcd(*row)) > 1:
                    row[:] = [entry // divisor for entry in row]
        source[-2] = pivot
        self.rows[i] = source
        self.basic[i], self.nonbasic[j] = self.nonbasic[j], self.basic[i]

    def move_to(self, columns: Sequence[int], tight: Sequence[int], deadline: Deadline) -> None:
        """From the first basis, bring in the given columns in place of the slacks of the `tight` rows."""
        available = list(tight)
        for j in columns:
            deadline.check()
            if (i := next((i for i in available if self.rows[i][j]), None)) is not None:
                available.remove(i)
                self.pivot(i, j)

    def make_feasible(self, deadline: Deadline) -> list[int] | None:
        """Dual simplex. Returns None once x is feasible, or else the row that proves that no x is."""
        costs = [max(cost, 0) or self.objectives[0][-2] for cost in self.objectives[0]]
        self.objectives.append(costs)
        stalls = 0
        while violated := [i for i, row in enumerate(self.rows) if row[-1] < 0]:
            deadline.check()
            bland = stalls > _STALLS_BEFORE_BLAND
            i = min(violated, key=lambda i: self.basic[i] if bland else self.rows[i][-1])
            row = self.rows[i]
            ratios = [(costs[j], -row[j], name, j) for j, name in enumerate(self.nonbasic) if row[j] < 0]
            if (j := _least_ratio(ratios)) is None:
                return self.multipliers(row, self.basic[i])
            stalls = 0 if costs[j] else stalls + 1
            self.pivot(i, j)
        self.objectives.pop()
        return None

    def optimize(self, deadline: Deadline) -> bool:
        """Primal simplex from a feasible basis. Returns whether the objective is bounded."""
        costs = self.objectives[0]
        stalls = 0
        while improving := [j for j in range(len(self.nonbasic)) if costs[j] < 0]:
            deadline.check()
            j = min(improving, key=(self.nonbasic if stalls > _STALLS_BEFORE_BLAND else costs).__getitem__)
            ratios = [(row[-1], row[j], self.basic[i], i) for i, row in enumerate(self.rows) if row[j] > 0]
            if (i := _least_ratio(ratios)) is None:
                return False
            stalls = 0 if self.rows[i][-1] else stalls + 1
            self.pivot(i, j)
        return True

    def point(self) -> list[Rational]:
        rows = zip(self.basic, self.rows)
        values = {name: Fraction(row[-1], row[-2]) for name, row in rows if name < len(self.nonbasic)}
        return [values.get(j, 0) for j in range(len(self.nonbasic))]

    def multipliers(self, row: Sequence[int], basic: int | None = None) -> list[int]:
        """The weights with which the rows of A were added up to give `row`."""
        weights = dict(zip([basic, *self.nonbasic], [row[-2], *row]))
        return [weights.get(len(self.nonbasic) + i, 0) for i in range(len(self.rows))]


def _least_ratio(candidates: Sequence[tuple[int, int, int, int]]) -> int | None:
    """Of (top, bottom, variable, position), the position of the least top/bottom, then the least variable."""
    best = None
    for candidate in candidates:
        if best is None or (candidate[0] * best[1], candidate[2]) < (best[0] * candidate[1], best[2]):
            best = candidate
    return None if best is None else best[3]
