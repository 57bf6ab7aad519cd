"""Split an orthant into cells until each has a response, and look for a mix without a reply on the way.

A linear response misses the best reply by the square of the cell's size, so a target with room takes few
cells. Cells shrink to points, since now and then the longest edge is the one halved; so with room the splitting ends.
docs/certificates.md says why a response that fits each pair of vertices fits the whole cell.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from functools import cached_property
from heapq import heappop, heappush
from itertools import count, groupby

import numpy as np

from exactgames.approach.convex.exclusion.search import ExclusionSearch
from exactgames.approach.convex.leaves import linear
from exactgames.approach.convex.leaves.interior_point import WarmStart, unknowns
from exactgames.approach.convex.restatement import Restatement
from exactgames.approach.convex.tight_points import TightPoints
from exactgames.approach.convex.tree import CannotSubdivide, CellNode, OpenCell
from exactgames.checker.cells import orthant
from exactgames.exact.result import Json
from exactgames.exact.vectors import primitive

MAX_UNKNOWNS = 2500  # a cell's Newton matrix has the square of this many entries
_COSTLY_CELL = 100  # from this many unknowns on, an exclusion search costs less than one cell
_SEARCHES_IN_PLACE_OF_CELLS = 10  # if cells are out of reach, exclusion is all that can be shown
# After this many splits for each vertex, the longest edge is halved. Otherwise a cell could stay long for ever.
_SPLITS_PER_VERTEX = 3
_BATCHES_PER_ROUND, _CONIC_CELLS_PER_ROUND = 8, 8  # work for several processes, yet a short turn


class Subdivision:
    """The cells of `restated`. A witness is always stated over `mixes`."""

    def __init__(self, restated: Restatement, mixes: Restatement, executor: Executor | None) -> None:
        self.restated, self.executor, self.scaled = restated, executor, restated.scaled
        self.points = TightPoints(restated)
        self.exclusion = ExclusionSearch(restated, mixes, self.points)
        cell = orthant(restated.size)
        self.root = CellNode(
            cell, tuple(i for i, vertex in enumerate(cell.vertices) if not restated.is_idle(vertex))
        )
        self._order = count()
        self._open = [(0.0, next(self._order), self.root)]  # the worst cell first: that is where a witness is
        self.covered = 0.0  # the sum of the leaves' portions
        self.leaves = 0

    @property
    def margin_looks_zero(self) -> bool:
        return self.exclusion.margin_looks_zero

    def run(self) -> Iterator[Json | None]:
        """Pause after each round, and yield the cover if it gets complete. A witness is raised as `Excluded`."""
        with suppress(CannotSubdivide):
            while self._open:
                self._work_on(self._take())
                yield None
            yield {"over": self.restated.over, "steps": list(self.root.steps())}

    def _work_on(self, nodes: list[CellNode]) -> None:
        """Give each cell a linear response, or else a polynomial one, or else split it."""
        groups = groupby(nodes, lambda node: len(node.live))
        open_cells = [cell for _, group in groups for cell in self._examine(list(group))]
        if open_cells:
            self.exclusion.inspect(open_cells, len(nodes))
            if step := self.points.formula_for_all(self.root):
                self.root.close(step)
                self._open.clear()
                return
        for open_cell in open_cells:
            self.restated.deadline.check()
            if step := self.points.formula(open_cell.node):
                open_cell.node.close(step)
            else:
                self._split(open_cell)
        for node in nodes:
            node.start = None
            if not node.children:
                self.covered += node.portion
                self.leaves += 1

    def _take(self) -> list[CellNode]:
        """The next cells to examine. One with two opposite facets as vertices is first cut where they cancel."""
        size, constraints, actions = self.scaled.tensor.shape
        batch = linear.batch_size(len(self._open[0][2].live) or size, constraints, actions)
        limit = batch * _BATCHES_PER_ROUND if self.executor else batch
        if not self.restated.constraints.has_facets_only:
            limit = _CONIC_CELLS_PER_ROUND
        nodes: list[CellNode] = []
        while self._open and len(nodes) < limit:
            value, _, node = heappop(self._open)
            if pair := next((pair for pair in self._opposites if set(pair) <= set(node.live)), None):
                self._push(value, node.split([int(i in pair) for i in range(size)], idle=True), first=True)
            else:
                nodes.append(node)
        return sorted(nodes, key=lambda node: len(node.live))

    @cached_property
    def _opposites(self) -> list[tuple[int, int]]:
        if self.restated.over == "directions":
            return [(i, i + 1) for i in range(0, self.restated.size, 2)]
        return self.restated.equations if self.restated.over == "normals" else []

    def _push(self, value: float, nodes: Sequence[CellNode], *, first: bool = False) -> None:
        for node in nodes:
            heappush(self._open, (value, -next(self._order) if first else next(self._order), node))

    def _examine(self, nodes: list[CellNode]) -> list[OpenCell]:
        self.restated.deadline.check()
        order = unknowns(len(nodes[0].live), *self.scaled.tensor.shape[1:])
        if order > _COSTLY_CELL and not self.exclusion.cells and self.restated.is_matrix_game:
            for _ in range(1 if order <= MAX_UNKNOWNS else _SEARCHES_IN_PLACE_OF_CELLS):
                self.restated.deadline.check()
                self.exclusion.from_random_starts(nodes[0])
        if order > MAX_UNKNOWNS:
            raise CannotSubdivide
        if self.restated.constraints.has_facets_only:
            return linear.examine(self.scaled, nodes, self.executor)
        from exactgames.approach.convex.leaves import conic

        return [open_cell for node in nodes if (open_cell := conic.examine(self.restated, node))]

    def _split(self, open_cell: OpenCell) -> None:
        node = open_cell.node
        if len(node.live) == 1:  # floats could not settle a single point, and there is nothing to split
            raise CannotSubdivide
        weights = self.points.cut(node) or self._halving(open_cell)
        children = node.split(weights)
        if open_cell.response is not None:
            ends = [place for place, i in enumerate(node.live) if weights[i]]
            for child, place in zip(children, ends):
                child.start = WarmStart(open_cell.response.copy(), open_cell.dual)
                child.start.response[place] = open_cell.response[ends].mean(0)
        self._push(open_cell.value, children)

    def _halving(self, open_cell: OpenCell) -> Sequence[int]:
        """Weights that halve one edge: a long one whose ends have large, and different, dual multipliers."""
        node, weight = open_cell.node, open_cell.dual_size.sum(1)
        positions = self.scaled.positions(node.vertices)
        ends = self.scaled.matrices(positions).reshape(len(positions), -1)
        multipliers = open_cell.dual.sum(1) / np.maximum(weight, 1e-300)[:, None]
        length, contrast = (np.linalg.norm(rows[:, None] - rows, axis=2) for rows in (ends, multipliers))
        if self.restated.has_choices:  # the chosen points differ along every edge
            contrast = contrast + length / (length.max() or 1)
        # The small terms keep a factor that is zero on every edge from hiding the others.
        score = (weight * weight[:, None] + 1e-9) * (length + 1e-30) * (contrast + 1e-6)
        if (node.depth + 1) % (_SPLITS_PER_VERTEX * len(positions)) == 0:
            score = length
        np.fill_diagonal(score, -1)
        i, j = (node.live[place] for place in divmod(int(score.argmax()), len(positions)))
        weights = [0] * self.restated.size
        weights[i], weights[j] = (self.scaled.mass(node.cell.vertices[end]) for end in (j, i))
        return primitive(weights)
