"""A quick floating-point search for points at which no action meets the constraints."""

from typing import NamedTuple

import numpy as np

from exactgames.approach.convex.leaves.interior_point import Floats, advance

_BARRIERS = np.geomspace(3e-2, 1e-5, 20)  # one Newton step for each: enough to see a plain shortfall
_DAMPING = 0.02  # keeps steps where the linearisation holds


class AscentResult(NamedTuple):
    """At `point`, which weighs the vertices of `cell`, every action misses the weighted constraints by `shortfall`."""

    cell: int
    shortfall: float
    point: Floats
    weights: Floats


def ascend(matrices: Floats, points: Floats, weights: Floats) -> AscentResult:
    """The largest value found of min_a −Σ point_i·weight_k·matrices[cell, i, k, a], from one start in each cell.

    This is an interior-point method on both simplices at once, linearised anew at each step. Optimising
    over one and then the other would stall at the kinks of the minimum.
    """
    count, size, constraints, actions = matrices.shape
    n = size + constraints
    by_vertex = -matrices.reshape(count, size, -1)
    by_constraint = -matrices.swapaxes(1, 2).reshape(count, constraints, -1)
    v = np.concatenate([points, weights], 1)  # with the level, these are the n + 1 unknowns
    gradients = -np.ones((count, n + 1, actions))  # of each action's shortfall less the level
    system, right = np.zeros((count, n + 3, n + 3)), np.zeros((count, n + 3))
    system[:, n + 1, :size] = system[:, :size, n + 1] = 1  # the point sums to 1
    system[:, n + 2, size:n] = system[:, size:n, n + 2] = 1  # and so do the weights
    best = AscentResult(0, -np.inf, points[0], weights[0])
    for iteration, barrier in enumerate(_BARRIERS):
        gradients[:, :size] = (v[:, None, size:] @ by_constraint).reshape(count, size, actions)
        gradients[:, size:n] = (v[:, None, :size] @ by_vertex).reshape(count, constraints, actions)
        shortfalls = (v[:, None, :size] @ gradients[:, :size])[:, 0]
        least = shortfalls.min(1, keepdims=True)
        if least[top := int(least.argmax()), 0] > best.shortfall:
            best = AscentResult(top, least[top, 0], v[top, :size].copy(), v[top, size:].copy())
            if best.shortfall > 3 * barrier:  # plainly positive
                break
        if iteration == 0:
            level, reduced = least - barrier, barrier / n / v
            slack = shortfalls - level
            x = 1 / slack / (1 / slack).sum(1, keepdims=True)
        residual, stiffness, pull = shortfalls - level - slack, x / slack, barrier / actions / slack
        system[:, : n + 1, : n + 1] = (gradients * stiffness[:, None]) @ gradients.mT
        system[:, range(n), range(n)] += (reduced + _DAMPING) / v
        right[:, : n + 1] = (gradients @ (pull - stiffness * residual)[..., None])[..., 0]
        right[:, :n] += barrier / n / v
        right[:, n] += 1
        step = np.linalg.solve(system, right[..., None])[:, : n + 1, 0]
        slack_step = (step[:, None] @ gradients)[:, 0] + residual
        reduced_step = (barrier / n - reduced * step[:, :n]) / v - reduced
        advance(x, pull - x - stiffness * slack_step, reduced, reduced_step)
        level = level + advance(v, step[:, :n], slack, slack_step) * step[:, n:]
    return best
