"""Approximate solutions of Ky Fan's inequality on a simplex, by Sperner's lemma."""

from collections.abc import Callable, Sequence
from functools import cache

Node = tuple[int, ...]
_REFINEMENT = 4
TOTAL = _REFINEMENT**24


def settle(gains: Callable[[Node], Sequence[int]], outcomes: int, tolerance: int) -> Node:
    """A law p, as integers that sum to TOTAL, with gains(p)[ω] <= tolerance for every outcome ω.

    One exists if the gains are continuous in p, and have mean about 0 under p (Perchet 2014, Lemma 5.1).
    Coarse meshes come first, so the answer is as simple as the tolerance allows.
    """

    @cache
    def label(node: Node) -> int | None:
        values = gains(node)
        return None if max(values) <= tolerance else min((v, k) for k, v in enumerate(values) if node[k])[1]

    mesh = TOTAL // _REFINEMENT
    node = tuple(mesh * ((_REFINEMENT + k) // outcomes) for k in range(outcomes))
    while mesh:
        if label(node := _walk(node, mesh, label)) is None:
            return node
        mesh //= _REFINEMENT
    raise ArithmeticError("no forecast on the finest mesh is within the tolerance")


def _walk(start: Node, mesh: int, label: Callable[[Node], int | None]) -> Node:
    """A node with no label, or a corner of a cell with every label (van der Laan and Talman 1979).

    Label k calls for the step that moves mass from outcome k to the next. The current cell is its first corner
    followed by the steps of `order`, and `taken[k]` counts the steps k from `start` to that corner.
    """
    size = len(start)

    def moved(node: Node, k: int, sign: int = 1) -> Node:
        entries = list(node)
        entries[k] -= sign * mesh
        entries[(k + 1) % size] += sign * mesh
        return tuple(entries)

    corners, order, taken, new = [start], list[int](), [0] * size, 0
    while (found := label(corners[new])) is not None:
        if found not in order:
            if len(order) == size - 1:
                break
            order.append(found)
            corners.append(moved(corners[-1], found))
            new = len(order)
            continue
        old = next(i for i, corner in enumerate(corners) if i != new and label(corner) == found)
        while old == len(order) and not taken[order[-1]]:  # the cell has met the edge of its region
            corners.pop()
            old = list(map(label, corners)).index(order.pop())
        if old == 0:
            order = [*order[1:], order[0]]
            taken[order[-1]] += 1
            corners, new = [*corners[1:], moved(corners[-1], order[-1])], len(order)
        elif old == len(order):
            order = [order[-1], *order[:-1]]
            taken[order[0]] -= 1
            corners, new = [moved(corners[0], order[0], -1), *corners[:-1]], 0
        else:
            order[old - 1], order[old] = order[old], order[old - 1]
            corners[old], new = moved(corners[old - 1], order[old - 1]), old
    return corners[new]
