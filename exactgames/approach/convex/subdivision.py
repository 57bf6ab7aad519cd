"""Subdivide one side until every cell has a response, looking for a witness on the way."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import cached_property
from heapq import heappop, heappush
from itertools import count, groupby

import numpy as np

from exactgames.approach.convex import linear_leaves
from exactgames.approach.convex.interior import Start, unknowns
from exactgames.approach.convex.lookout import Lookout
from exactgames.approach.convex.side import Side
from exactgames.approach.convex.tight import TightPoints
from exactgames.approach.convex.tree import Failure, Node, Stuck
from exactgames.checker.cells import orthant
from exactgames.exact.result import Json
from exactgames.exact.vectors import primitive

# A cell's Newton matrix has the square of this many entries.
MAX_UNKNOWNS = 2500
# From this many unknowns on, a search for a witness costs less than one cell.
_SURVEY_FIRST, _SURVEYS = 100, 10
_PATIENCE = 3
_BATCHES_PER_ROUND = 8
_CONIC_CELLS_PER_ROUND = 8


class Subdivision:
    def __init__(self, side: Side, mixes: Side, executor: Executor | None) -> None:
        self.side, self.executor, self.scaled = side, executor, side.scaled
        self.points = TightPoints(side)
        self.lookout = Lookout(side, mixes, self.points)
        cell = orthant(side.size)
        self.root = Node(cell, tuple(i for i, vertex in enumerate(cell.vertices) if not side.is_idle(vertex)))
        self._order = count()
        self._open = [(0.0, next(self._order), self.root)]  # the worst cell first: that is where a witness is
        self.covered = 0.0
        self.leaves = 0

    def run(self) -> Iterator[None]:
        """Work until the cover is complete, pausing after each round. A witness is raised as `Excluded`."""
        while self._open:
            nodes = self._take()
            failures = [
                f for _, group in groupby(nodes, lambda n: len(n.live)) for f in self._examine(list(group))
            ]
            if failures:
                self.lookout.inspect(failures, len(nodes))
                if step := self.points.formula_for_all(self.root):
                    self.root.close(step)
                    return
            for failure in failures:
                self.side.deadline.check()
                if step := self.points.formula(failure.node):
                    failure.node.close(step)
                else:
                    self._split(failure)
            closed = [node for node in nodes if not node.children]
            self.covered += sum(node.share for node in closed)
            self.leaves += len(closed)
            for node in closed:
                node.start = None
            yield

    def proof(self) -> Json:
        return {"over": self.side.over, "steps": list(self.root.steps())}

    def _take(self) -> list[Node]:
        """The next cells to examine. One that spans both signs of an equation or axis is halved unseen."""
        size, constraints, actions = self.scaled.tensor.shape
        batch = linear_leaves.batch_size(len(self._open[0][2].live) or size, constraints, actions)
        limit = batch * (_BATCHES_PER_ROUND if self.executor else 1)
        nodes: list[Node] = []
        while self._open and len(nodes) < (
            limit if self.side.constraints.has_facets_only else _CONIC_CELLS_PER_ROUND
        ):
            value, _, node = heappop(self._open)
            if pair := next((pair for pair in self._opposites if set(pair) <= set(node.live)), None):
                self._push(value, node.split([int(i in pair) for i in range(size)], idle=True), first=True)
            else:
                nodes.append(node)
        return sorted(nodes, key=lambda node: len(node.live))

    @cached_property
    def _opposites(self) -> list[tuple[int, int]]:
        if self.side.over == "directions":
            return [(i, i + 1) for i in range(0, self.side.size, 2)]
        return self.side.equations if self.side.over == "normals" else []

    def _push(self, value: float, nodes: Sequence[Node], *, first: bool = False) -> None:
        for node in nodes:
            heappush(self._open, (value, -next(self._order) if first else next(self._order), node))

    def _examine(self, nodes: list[Node]) -> list[Failure]:
        self.side.deadline.check()
        order = unknowns(len(nodes[0].live), *self.scaled.tensor.shape[1:])
        if order > _SURVEY_FIRST and not self.lookout.cells and self.side.is_plain:
            for _ in range(1 if order <= MAX_UNKNOWNS else _SURVEYS):
                self.side.deadline.check()
                self.lookout.survey(nodes[0])
        if order > MAX_UNKNOWNS:
            raise Stuck
        if self.side.constraints.has_facets_only:
            return linear_leaves.examine(self.scaled, nodes, self.executor)
        from exactgames.approach.convex import conic_leaves

        return [failure for node in nodes if (failure := conic_leaves.examine(self.side, node))]

    def _split(self, failure: Failure) -> None:
        node = failure.node
        if len(node.live) == 1:  # floats could not settle a single point, and there is nothing to split
            raise Stuck
        weights = self.points.cut(node) or self._halving(failure)
        children, node.start = node.split(weights), None
        if failure.response is not None:
            ends = [place for place, i in enumerate(node.live) if weights[i]]
            for child, place in zip(children, ends):
                child.start = Start(failure.response.copy(), failure.dual)
                child.start.response[place] = failure.response[ends].mean(0)
        self._push(failure.value, children)

    def _halving(self, failure: Failure) -> Sequence[int]:
        """Halve the edge whose ends the refutation leans on most, and treats most differently."""
        node, weight = failure.node, failure.mass.sum(1)
        positions = self.scaled.positions(node.vertices)
        ends = self.scaled.matrices(positions).reshape(len(positions), -1)
        blame = failure.dual.sum(1) / np.maximum(weight, 1e-300)[:, None]
        length, contrast = (np.linalg.norm(rows[:, None] - rows, axis=2) for rows in (ends, blame))
        if self.side.choices:  # the chosen points differ along every edge
            contrast = contrast + length / (length.max() or 1)
        score = (weight * weight[:, None] + 1e-9) * (length + 1e-30) * (contrast + 1e-6)
        if (node.depth + 1) % (
            _PATIENCE * len(positions)
        ) == 0:  # or cells could become slivers that never shrink
            score = length
        np.fill_diagonal(score, -1)
        i, j = (node.live[place] for place in divmod(int(score.argmax()), len(positions)))
        weights = [0] * self.side.size
        weights[i], weights[j] = (self.scaled.mass(node.cell.vertices[end]) for end in (j, i))
        return primitive(weights)
