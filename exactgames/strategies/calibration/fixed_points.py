"""Approximate solutions of Ky Fan's inequality on a simplex, by Sperner's lemma and Newton's method."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from math import inf

from exactgames.exact.errors import InputError
from exactgames.exact.mixes import apportioned
from exactgames.exact.vectors import primitive
from exactgames.solvers.lp import solve_game

LatticeLaw = tuple[int, ...]
Gains = Callable[[LatticeLaw], Sequence[int]]

_REFINEMENT = 4  # each mesh is this much finer than the last
TOTAL = _REFINEMENT**24  # 2^48: room for 24 meshes
MAX_TRIALS = 200_000  # gains that are not continuous may have no solution
_TRIALS_BEFORE_NEWTON = 8  # for each outcome; a Newton step costs one trial for each
_NEWTON_STEPS, _HALVINGS = 12, 6  # it converges in a few steps or not at all, and then the walk goes on
_SECANT = 1 << 28  # derivatives are taken over 1/_SECANT of the simplex, which is still 2^20 lattice steps


def fixed_point(gains: Gains, outcomes: int, tolerance: int) -> LatticeLaw:
    """A law p, as integers that sum to TOTAL, with gains(p)[ω] <= tolerance for every outcome ω.

    One exists if the gains are continuous in p, and have mean about 0 under p (Perchet 2014, Lemma 5.1).
    Walks on finer and finer meshes are sure to find it, but a fine walk can be long, so Newton's method cuts
    it short.
    """

    labels: dict[LatticeLaw, int] = {}
    mesh = TOTAL // _REFINEMENT
    node = best = tuple(mesh * ((_REFINEMENT + k) // outcomes) for k in range(outcomes))
    least, trials = inf, 0
    while mesh and trials < MAX_TRIALS:
        start, newton_due = node, trials + _TRIALS_BEFORE_NEWTON * outcomes
        for node in islice(_walk(start, mesh, labels), MAX_TRIALS):
            if node in labels:
                continue
            if (largest := max(values := gains(node))) <= tolerance:
                return node
            labels[node] = min((value, k) for k, value in enumerate(values) if node[k])[1]
            least, best = min((least, best), (largest, node))
            if (trials := trials + 1) == newton_due:
                if (found := _newton(best, gains, tolerance)) is not None:
                    return found
                newton_due *= 2
        mesh //= _REFINEMENT
    raise InputError(f"no forecast was found within the limit of {MAX_TRIALS:,} trials")


def _newton(node: LatticeLaw, gains: Gains, tolerance: int) -> LatticeLaw | None:
    """Move towards the law with the least linearised gains, for as long as the largest gain falls."""

    def towards(goal: Sequence[int], parts: int) -> LatticeLaw:
        total = sum(goal)
        weights = [(parts - 1) * total * old + TOTAL * new for old, new in zip(node, goal)]
        return tuple(apportioned(weights, TOTAL))

    corners = [[int(i == k) for i in range(len(node))] for k in range(len(node))]
    for _ in range(_NEWTON_STEPS):
        if max(here := gains(node)) <= tolerance:
            return node
        nearby = (gains(towards(corner, _SECANT)) for corner in corners)
        losses = [[_SECANT * (g - h) - g for g, h in zip(here, row)] for row in nearby]
        goal = primitive(solve_game(losses).row)
        trials = (towards(goal, 1 << halvings) for halvings in range(_HALVINGS))
        if (better := next((trial for trial in trials if max(gains(trial)) < max(here)), None)) is None:
            break
        node = better
    return None


def _walk(start: LatticeLaw, mesh: int, labels: Mapping[LatticeLaw, int]) -> Iterator[LatticeLaw]:
    """The nodes on the way to a cell with every label (van der Laan and Talman 1979). The caller labels each.

    Label k calls for the step that moves mass from outcome k to the next. The current cell is its first
    corner followed by the steps of `order`, and `taken[k]` counts the steps k from `start` to that corner.
    """
    size = len(start)

    def moved(node: LatticeLaw, k: int, sign: int = 1) -> LatticeLaw:
        entries = list(node)
        entries[k] -= sign * mesh
        entries[(k + 1) % size] += sign * mesh
        return tuple(entries)

    corners, order, taken, new = [start], list[int](), [0] * size, 0
    while True:
        yield corners[new]
        if (found := labels[corners[new]]) not in order:
            if len(order) == size - 1:
                return
            order.append(found)
            corners.append(moved(corners[-1], found))
            new = len(order)
            continue
        old = next(i for i, corner in enumerate(corners) if i != new and labels[corner] == found)
        while old == len(order) and not taken[order[-1]]:  # the cell has met the edge of its region
            corners.pop()
            old = [labels[corner] for corner in corners].index(order.pop())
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
