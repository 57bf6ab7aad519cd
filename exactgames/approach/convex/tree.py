"""The tree of cells that a subdivision grows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from exactgames.approach.convex.leaves.interior_point import Floats, WarmStart
from exactgames.checker.cells import Cell, Vertex, cut
from exactgames.exact.result import Json
from exactgames.exact.words import text


@dataclass(eq=False, slots=True)
class CellNode:
    """A cell, with the positions of its `live` vertices, which need a response; the others are *idle*.

    Its `portion` measures progress, and is not a volume: the root has 1, and the parts of a cell get equal amounts.
    `step` writes the node's step of the proof. It is put off because most trees are never finished or read.
    """

    cell: Cell
    live: tuple[int, ...]
    portion: float = 1.0
    depth: int = 0
    start: WarmStart | None = None
    step: Callable[[], Json] | None = None
    children: list["CellNode"] = field(default_factory=list)

    @property
    def vertices(self) -> list[Vertex]:
        return [self.cell.vertices[i] for i in self.live]

    def close(self, step: Json) -> None:
        self.step, self.children = lambda: step, []

    def split(self, weights: Sequence[int], *, idle: bool = False) -> list["CellNode"]:
        """Cut at a weighted sum of the cell's vertices. An `idle` new vertex needs no response."""
        self.step = lambda: {"rule": "cut", "at": list(map(text, weights))}
        replaced = [i for i, weight in enumerate(weights) if weight]
        for i, cell in zip(replaced, cut(self.cell, weights)):
            live = set(self.live) - {i} if idle else {*self.live, i}
            self.children.append(
                CellNode(cell, tuple(sorted(live)), self.portion / len(replaced), self.depth + 1)
            )
        return self.children

    def steps(self) -> Iterator[Json]:
        pending = [self]
        while pending:
            node = pending.pop()
            assert node.step is not None
            yield node.step()
            pending += reversed(node.children)


class CannotSubdivide(Exception):
    """The cells of a restatement are too large to solve, or cannot be split further."""


class OpenCell(NamedTuple):
    """A cell that has no linear response, so far as could be seen.

    `value` <= 0 says by how much, on a scale of 1. dual[i, j, k] is the weight that the refutation puts on
    constraint k between the live vertices i and j, and dual_size[i, j] is its size over all k. `doubtful` is a
    point that may have no reply at all, where floats could not tell. `response` is the one that came closest.
    """

    node: CellNode
    value: float
    dual: Floats
    dual_size: Floats
    doubtful: Vertex | None = None
    response: Floats | None = None
