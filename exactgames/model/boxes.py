"""Finding the few polyhedra, among many, that may meet a given one."""

import math
from collections.abc import Iterator, Sequence
from operator import le

from exactgames.checker.cones import Ray

Box = tuple[list[float], list[float]]

_LEAF_SIZE = 4


def bounding_box(generators: Sequence[Ray]) -> Box:
    """Rounding is monotone, so the boxes of two sets that meet do meet."""
    lower, upper = [], []
    for i in range(len(generators[0]) - 1):
        values = [_quotient(ray[i], ray[-1]) for ray in generators if ray[i] or ray[-1]]
        lower.append(min(values))
        upper.append(max(values))
    return lower, upper


def _quotient(top: int, bottom: int) -> float:
    try:
        return top / bottom
    except (OverflowError, ZeroDivisionError):
        return math.inf if top > 0 else -math.inf


class BoxTree:
    """A hierarchy of bounding boxes, each split at the median of its longest side."""

    def __init__(self, boxes: Sequence[tuple[int, Box]]) -> None:
        lowers, uppers = zip(*(box for _, box in boxes)) if boxes else ((), ())
        self.box: Box = list(map(min, zip(*lowers))), list(map(max, zip(*uppers)))
        self.entries: Sequence[tuple[int, Box]] = boxes
        self.children: list[BoxTree] = []
        if len(boxes) > _LEAF_SIZE:
            spread = [max(side) - min(side) if max(side) > min(side) else 0 for side in zip(*lowers)]
            axis, half = spread.index(max(spread)), len(boxes) // 2
            ordered = sorted(boxes, key=lambda entry: entry[1][0][axis])
            self.entries, self.children = (), [BoxTree(ordered[:half]), BoxTree(ordered[half:])]

    def near(self, box: Box) -> Iterator[int]:
        """The numbers of the boxes that meet this one."""
        pending = [self]
        while pending:
            node = pending.pop()
            if _meet(node.box, box):
                pending += node.children
                yield from (number for number, own in node.entries if _meet(own, box))


def _meet(first: Box, second: Box) -> bool:
    return all(map(le, first[0], second[1])) and all(map(le, second[0], first[1]))
