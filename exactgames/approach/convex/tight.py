"""The points of a side at which the margin is zero or nearly so, and the proof steps that they suggest."""

import time
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from exactgames.approach.convex.side import Side
from exactgames.approach.convex.tree import Node
from exactgames.checker.cells import Vertex
from exactgames.exact.linear import solve
from exactgames.exact.result import Json
from exactgames.exact.rounding import on_grid, simplest_near
from exactgames.exact.vectors import Vector, normalized, primitive
from exactgames.limits.deadline import OutOfTime

if TYPE_CHECKING:
    from exactgames.approach.convex.formulas import Replies

_MAX_POINTS = 60
# Where a summit is too flat for Newton's method, this many bits of it may still show a simple point.
_COARSE_BITS = 24
_FIRST_FORMULA_SECONDS = 1.0


class TightPoint(NamedTuple):
    """A cut helps only at a point that is `exact`: not an approximation to an irrational zero of the margin."""

    point: Vertex
    exact: bool


def simple_guesses(point: Vertex, bits: int) -> list[Vertex]:
    """The vectors of small integers that the point, known to about `bits` bits, appears to stand for."""
    ratios = [Fraction(entry, max(point)) for entry in point]
    guesses = ((primitive(simplest_near(ratios, known)), known) for known in (bits // 3, _COARSE_BITS))
    return [guess for guess, known in guesses if 3 * max(guess).bit_length() <= known]


class TightPoints:
    def __init__(self, side: Side) -> None:
        self.side = side
        self.known: list[TightPoint] = []
        # Formulas may be hopelessly large, so they get a fixed allowance and then a share that falls with each failure.
        self._started, self._spent = time.monotonic(), 0.0
        self._failures = 0
        self._allowance_for_all: float | None = 0.0

    @property
    def cuts(self) -> int:
        return sum(known.exact for known in self.known)

    def note(self, point: Vertex, height: Fraction) -> None:
        bits = self.side.working_bits
        if guesses := simple_guesses(point, bits):
            found = TightPoint(guesses[0], exact=True)
        elif height < -Fraction(1, 1 << bits // 2):  # with a hair of room, a near enough point is as good
            needed = int(-1 / height).bit_length() + 12
            found = TightPoint(primitive(on_grid(normalized(point), needed)), exact=True)
        else:
            found = TightPoint(point, exact=False)
        if len(self.known) < _MAX_POINTS and not self.has_one_near(found.point, 1e-9):
            self.known.append(found)

    def has_one_near(self, point: Vertex, distance: float) -> bool:
        first, *others = self.side.scaled.positions([point, *(known.point for known in self.known)])
        return any(abs(first - other).max() < distance for other in others)

    def inside(self, node: Node) -> list[tuple[Vector, bool]]:
        """The known points that lie in the cell, as weights on its vertices, and whether each is exact."""
        columns = list(zip(*node.vertices))
        located = ((solve(columns, point), exact) for point, exact in self.known)
        return [(weights, exact) for weights, exact in located if weights and min(weights) >= 0]

    def cut(self, node: Node) -> Sequence[int] | None:
        """Weights on the cell's vertices that would make a known point a vertex."""
        for weights, exact in self.inside(node):
            if exact and sum(map(bool, weights)) > 1:
                by_place = dict(zip(node.live, primitive(weights)))
                return [by_place.get(i, 0) for i in range(self.side.size)]
        return None

    @property
    def _allowance(self) -> float:
        return _FIRST_FORMULA_SECONDS + time.monotonic() - self._started - self._spent

    def formula_for_all(self, root: Node) -> Json | None:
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

    def formula(self, node: Node) -> Json | None:
        """A polynomial response on a cell that holds a known point."""
        try:
            # While the whole orthant waits for its next try, the allowance is saved up for it.
            return self._attempt(node) if self._allowance_for_all is None and node.share < 1 else None
        except OutOfTime:
            return None

    def _attempt(self, node: Node) -> Json | None:
        from exactgames.approach.convex.formula_leaves import formula_step
        from exactgames.approach.convex.formulas import Frame

        if len(node.live) < 2 or not (inside := self.inside(node)):
            return None
        side, (weights, exact) = self.side, inside[0]
        masses = list(map(sum if side.over == "mixes" else side.scaled.mass, node.vertices))
        summit = normalized([weight * mass for weight, mass in zip(weights, masses)])
        deadline, started = side.deadline.within(self._allowance), time.monotonic()
        deadline.check()
        step = None
        try:
            step = formula_step(Frame(side, node, masses, deadline), self._replies, summit, exact=exact)
        finally:
            self._failures = 0 if step else self._failures + 1
            self._spent += (time.monotonic() - started) * min(1 + self._failures, 8)
        return step

    @cached_property
    def _replies(self) -> "Replies":
        from exactgames.approach.convex.formulas import Replies

        return Replies(self.side, self.side.working_bits)
