"""What the open cells reveal: a witness, or a point at which the margin is zero or nearly so.

The proof that a cell has no linear response puts weights on its vertices and on the constraints. These are a good
start for maximising the shortfall: the amount by which even the best action misses the weighted constraints. A
positive shortfall is a witness. Shortfalls are on a scale of 1.
"""

from collections.abc import Sequence

import numpy as np

from exactgames.approach.convex.exclusion.ascent import ascend
from exactgames.approach.convex.exclusion.witness import Excluded, Witness, separates, try_mix
from exactgames.approach.convex.leaves.interior_point import NOISE, Floats
from exactgames.approach.convex.restatement import Restatement
from exactgames.approach.convex.scaling import to_integers
from exactgames.approach.convex.tight_points import TightPoints, simple_guesses
from exactgames.approach.convex.tree import CellNode, OpenCell
from exactgames.checker.cells import Vertex
from exactgames.exact.vectors import primitive

_STARTS = 8  # numpy runs this many ascents in about the time of one
_MOST_DOUBTFUL = 2  # each such point costs an exact program
_FEW_CELLS, _MANY_CELLS = 30, 700  # a cover that may end soon; one that has cost more than a precise search
_SMALL_TENSOR, _CELLS_FIRST = 100, 4  # on a small game a few cells cost less than a search, and often suffice
_QUICK_ZERO, _PRECISE_ZERO = 3e-4, 1e-7  # what the quick and the precise ascent cannot tell from zero
_FIRST_LITTLE_ROOM = 0.15  # times `_QUICK_ZERO`, before any cell has been examined
_SAME_POINT = 1e-5  # how far the precise ascent may stop from a maximum, before Newton's method
_TOWARDS_HINT, _TOWARDS_CENTER = 0.7, 0.03  # starts differ, and stay off the boundary


class ExclusionSearch:
    """Searches from the worst cells each time that `cells` reaches `due`, which then doubles or triples."""

    def __init__(self, restated: Restatement, mixes: Restatement, points: TightPoints) -> None:
        self.restated, self.scaled, self.mixes, self.points = restated, restated.scaled, mixes, points
        self.cells = 0  # the work so far: cells of the rounds that left one open, and 1 for each quick ascent
        self.due = 1 if self.scaled.tensor.size > _SMALL_TENSOR else _CELLS_FIRST
        self.margin_looks_zero = False

    def inspect(self, open_cells: Sequence[OpenCell], examined: int) -> None:
        """Test what the cells suggest at once, and search from them if that is due. May raise `Excluded`."""
        self.cells += examined
        worst = sorted(open_cells, key=lambda cell: cell.value)[:_STARTS]
        for point in [cell.doubtful for cell in worst if cell.doubtful][:_MOST_DOUBTFUL]:
            self._test(point)
        if self.restated.is_matrix_game:
            self._try_vertices(worst[0])
        if self.cells < self.due and len(worst[-1].node.live) > 1:
            return
        if known := self.points.exact_count:  # cells that shrink away from the known points lead to new ones
            elsewhere = [cell for cell in open_cells if not self.points.inside(cell.node)]
            worst = sorted(elsewhere, key=lambda cell: cell.node.portion)[:_STARTS] or worst
        self.margin_looks_zero |= worst[0].value > -_PRECISE_ZERO
        self._search_from(worst)
        self.due = self._next_search(found_tightest_point=self.points.exact_count > known)

    def _next_search(self, *, found_tightest_point: bool) -> int:
        """The number of cells at which to search again."""
        if found_tightest_point:  # there may be more of them
            return self.cells + 1
        may_end_soon = self.cells < _FEW_CELLS and not self.margin_looks_zero
        return (3 if may_end_soon else 2) * self.cells + 1

    def from_random_starts(self, node: CellNode) -> None:
        no_points, no_weights = np.empty((0, len(node.live))), np.empty((0, len(self.restated.breakable)))
        self._ascend_quickly([node], no_points, no_weights)

    def _try_vertices(self, cell: OpenCell) -> None:
        """The refutation's weights at one vertex may already leave no reply there."""
        weights, matrices = cell.dual.sum(1), self.scaled.matrices(self.scaled.positions(cell.node.vertices))
        best = (weights[:, None] @ matrices).max(2)
        if best[place := int(best.argmin()), 0] < -NOISE:
            self._test_weights(cell.node.vertices[place], weights[place])

    def _test_weights(self, point: Vertex, weights: Floats) -> None:
        if separates(self.mixes, witness := self._witness(point, self.scaled.multipliers(weights))):
            raise Excluded(witness)

    def _test(self, point: Vertex) -> None:
        """Raise `Excluded` if there is no reply at the point. With choices, the point is a mix of Nature."""
        if self.restated.has_choices:
            try_mix(self.mixes, point)
        elif multipliers := self.restated.refute(point):
            raise Excluded(self._witness(point, primitive(multipliers)))

    def _witness(self, point: Vertex, multipliers: Vertex) -> Witness:
        """Over normals, Nature's mix and the multipliers change places."""
        return Witness(point, multipliers) if self.restated.over == "mixes" else Witness(multipliers, point)

    def _search_from(self, cells: Sequence[OpenCell]) -> None:
        first = cells[0]
        if self.restated.has_choices:  # the refutation weighs Nature's columns, so it hints at her mix
            heaviest = first.dual[first.dual_size.sum(1).argmax()].sum(0)
            self._ascend_precisely(self.mixes, primitive(to_integers(heaviest)))
        elif self.restated.is_matrix_game:
            alike = [cell for cell in cells if len(cell.node.live) == len(first.node.live)]
            duals = np.array([cell.dual for cell in alike])
            self._ascend_quickly([cell.node for cell in alike], duals.sum((2, 3)), duals.sum((1, 2)))
        else:
            self._ascend_precisely(self.restated, self._point(first.node, first.dual_size.sum(1)))

    def _point(self, node: CellNode, weights: Floats) -> Vertex:
        return self.scaled.vertex(to_integers(weights @ self.scaled.positions(node.vertices)))

    def _ascend_quickly(self, nodes: Sequence[CellNode], points: Floats, weights: Floats) -> None:
        """Start near the given points and weights, one pair for each cell, and at random in the same cells."""
        self.cells += 1
        random = np.random.default_rng(self.cells)

        def scattered(hints: Floats) -> Floats:
            starts: Floats = random.dirichlet([0.5] * hints.shape[1], _STARTS)
            starts[: len(hints)] += _TOWARDS_HINT * (hints - starts[: len(hints)])
            starts += _TOWARDS_CENTER * (1 / hints.shape[1] - starts)
            return starts

        positions = np.array([self.scaled.positions(node.vertices) for node in nodes])
        matrices = self.scaled.matrices(positions)[np.arange(_STARTS) % len(nodes)]
        best = ascend(matrices, scattered(points), scattered(weights))
        point = self._point(nodes[best.cell % len(nodes)], best.point)
        if best.shortfall > NOISE:
            self._test_weights(point, best.weights)
        if best.shortfall > -self._little_room or self.margin_looks_zero:
            self._ascend_precisely(self.restated, point)

    @property
    def _little_room(self) -> float:
        """The slack below which the precise ascent is run. That is costly, so this grows with the work so far."""
        return _QUICK_ZERO * (_FIRST_LITTLE_ROOM + self.cells / _MANY_CELLS)

    def _ascend_precisely(self, restated: Restatement, start: Vertex) -> None:
        from exactgames.approach.convex.exclusion.tightest import TightestPointSearch

        # Of an equation's two facets keep the one in use: together they have shortfall 0 and say nothing.
        axes = [i for i, weight in enumerate(start) if weight or restated.over == "mixes"]
        search = TightestPointSearch(restated, axes, restated.working_bits)
        if (shortfall := search.ascend(start)) > _PRECISE_ZERO:
            self._test(search.rough().point)
            return
        # A formula may also cut short a long subdivision whose room is small but clearly positive.
        if shortfall < -(self._little_room if self.cells > _MANY_CELLS else _PRECISE_ZERO):
            return
        self.margin_looks_zero |= shortfall > -_PRECISE_ZERO
        if restated is self.restated and self.points.has_one_near(search.rough().point, _SAME_POINT):
            return
        tightest = search.refined()
        for point in dict.fromkeys([*simple_guesses(tightest.point, restated.working_bits), tightest.point]):
            self._test(point)
        if restated is self.restated:
            self.points.note(tightest.point, tightest.shortfall)
