"""The known points at which the margin is zero or nearly so, and the proof steps that they suggest.

No linear response fits around such a point. It may do once the point is a vertex; if not, a polynomial is tried.
"""

import time
from collections.abc import Sequence
from fractions import Fraction

from exactgames.approach.convex.restatement import Restatement
from exactgames.approach.convex.tree import CellNode
from exactgames.checker.cells import Vertex
from exactgames.exact.linear import solve
from exactgames.exact.result import Json
from exactgames.exact.rounding import on_grid, simplest_near
from exactgames.exact.vectors import Vector, normalized, primitive
from exactgames.limits.deadline import OutOfTime

_MAX_POINTS, _SAME_POINT = 60, 1e-9  # more points than that, or nearer, mean a whole region without margin
# Where Newton's method stalls on a flat maximum, this many bits may still show a simple point.
_COARSE_BITS = 24
_SPARE_BITS = 12  # so that rounding a point uses up little of its slack
# Polynomials may be hopelessly large. They get these seconds, and then a share of the time that falls as they fail.
_FIRST_FORMULA_SECONDS, _MOST_PENALTY = 1.0, 8


def simple_guesses(point: Vertex, bits: int) -> list[Vertex]:
    """The vectors of small integers that the point, known to about `bits` bits, appears to stand for."""
    ratios = [Fraction(entry, max(point)) for entry in point]
    guesses = ((primitive(simplest_near(ratios, known)), known) for known in (bits // 3, _COARSE_BITS))
    return [guess for guess, known in guesses if 3 * max(guess).bit_length() <= known]


class TightPoints:
    def __init__(self, restated: Restatement) -> None:
        self.restated = restated
        self.known: dict[Vertex, bool] = {}
        """Whether each point counts as exact: it is simple, or it has slack to spare. Only then does a cut help."""
        self._replies: dict[Vertex, Vector | None] = {}
        self._started, self._spent, self._failures = time.monotonic(), 0.0, 0
        self._allowance_for_all: float | None = 0.0
        """The seconds needed before the whole orthant is tried again; None once a try there has run to its end."""

    @property
    def exact_count(self) -> int:
        return sum(self.known.values())

    def note(self, point: Vertex, shortfall: Fraction) -> None:
        """Keep a tightest point, in shorter numbers if they will do."""
        bits = self.restated.working_bits
        has_slack = shortfall < -Fraction(1, 1 << bits // 2)
        if guesses := simple_guesses(point, bits):
            point = guesses[0]
        elif has_slack:  # then a near enough point is as good
            point = primitive(on_grid(normalized(point), int(-1 / shortfall).bit_length() + _SPARE_BITS))
        if len(self.known) < _MAX_POINTS and not self.has_one_near(point, _SAME_POINT):
            self.known[point] = has_slack or bool(guesses)

    def has_one_near(self, point: Vertex, distance: float) -> bool:
        first, *others = self.restated.scaled.positions([point, *self.known])
        return any(abs(first - other).max() < distance for other in others)

    def inside(self, node: CellNode) -> list[tuple[Vector, bool]]:
        """The known points that lie in the cell, as weights on its vertices, and whether each is exact."""
        columns = list(zip(*node.vertices))
        located = ((solve(columns, point), exact) for point, exact in self.known.items())
        return [(weights, exact) for weights, exact in located if weights and min(weights) >= 0]

    def cut(self, node: CellNode) -> Sequence[int] | None:
        """Weights on the cell's vertices that would make a known point a vertex."""
        for weights, exact in self.inside(node):
            if exact and sum(map(bool, weights)) > 1:
                by_place = dict(zip(node.live, primitive(weights)))
                return [by_place.get(i, 0) for i in range(self.restated.size)]
        return None

    @property
    def _allowance(self) -> float:
        """The seconds that polynomials may use now: all the time so far, less what they have been charged."""
        return _FIRST_FORMULA_SECONDS + time.monotonic() - self._started - self._spent

    def formula_for_all(self, root: CellNode) -> Json | None:
        """One formula on the whole orthant. If time runs out, it is tried again once there is twice as much."""
        if not self.known or self._allowance_for_all is None or self._allowance < self._allowance_for_all:
            return None
        self._allowance_for_all = 2 * self._allowance
        try:
            step = self._attempt(root)
        except OutOfTime:
            return None
        self._allowance_for_all = None
        return step

    def formula(self, node: CellNode) -> Json | None:
        """A polynomial response on a cell that holds a known point."""
        try:
            # While the whole orthant waits for its next try, the allowance is saved up for it.
            return self._attempt(node) if self._allowance_for_all is None and node.portion < 1 else None
        except OutOfTime:
            return None

    def _attempt(self, node: CellNode) -> Json | None:
        from exactgames.approach.convex.leaves.polynomial import CellCoordinates, formula_step

        if len(node.live) < 2 or not (inside := self.inside(node)):
            return None
        restated, (weights, exact) = self.restated, inside[0]
        masses = list(map(sum if restated.over == "mixes" else restated.scaled.mass, node.vertices))
        tightest = normalized([weight * mass for weight, mass in zip(weights, masses)])
        deadline, started = restated.deadline.within(self._allowance), time.monotonic()
        deadline.check()
        step = None
        try:
            cell = CellCoordinates(restated, node, masses, deadline, self._replies)
            step = formula_step(cell, tightest, exact=exact)
        finally:
            self._failures = 0 if step else self._failures + 1
            self._spent += (time.monotonic() - started) * min(1 + self._failures, _MOST_PENALTY)
        return step
