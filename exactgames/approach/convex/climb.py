"""A quick floating-point search for points at which no action meets the constraints."""

from typing import NamedTuple

import numpy as np

from exactgames.approach.convex.interior import Floats, advance

_BARRIERS = np.geomspace(3e-2, 1e-5, 20)
_DAMPING = 0.02


class Peak(NamedTuple):
    """Against the weights `point` on the vertices of `cell` and `weights` on the constraints, every action
    falls short by at least `height`."""

    cell: int
    height: float
    point: Floats
    weights: Floats


def climb(matrices: Floats, points: Floats, weights: Floats) -> Peak:
    """The highest point found of min_a −Σ point_i·weight_k·matrices[cell, i, k, a], from one start in each cell.

    This is an interior-point method on both simplices at once, linearised anew at each step. Optimising
    over one and then the other would stall at the kinks of the minimum.
    """
    count, size, constraints, actions = matrices.shape
    n = size + constraints
    by_vertex, by_constraint = (
        -matrices.reshape(count, size, -1),
        -matrices.swapaxes(1, 2).reshape(count, constraints, -1),
    )
    v = np.concatenate([points, weights], 1)
    gradients = -np.ones((count, n + 1, actions))  # of each action's shortfall less the level
    system, right = np.zeros((count, n + 3, n + 3)), np.zeros((count, n + 3))
    system[:, n + 1, :size] = system[:, :size, n + 1] = system[:, n + 2, size:n] = system[
        :, size:n, n + 2
    ] = 1
    best = Peak(0, -np.inf, points[0], weights[0])
    for iteration, barrier in enumerate(_BARRIERS):
        gradients[:, :size] = (v[:, None, size:] @ by_constraint).reshape(count, size, actions)
        gradients[:, size:n] = (v[:, None, :size] @ by_vertex).reshape(count, constraints, actions)
        shortfalls = (v[:, None, :size] @ gradients[:, :size])[:, 0]
        heights = shortfalls.min(1, keepdims=True)
        if heights[top := int(heights.argmax()), 0] > best.height:
            best = Peak(top, heights[top, 0], v[top, :size].copy(), v[top, size:].copy())
            if best.height > 3 * barrier:
                break
        if iteration == 0:
            level, reduced = heights - barrier, barrier / n / v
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
        advance(
            x, pull - x - stiffness * slack_step, reduced, (barrier / n - reduced * step[:, :n]) / v - reduced
        )
        level = level + advance(v, step[:, :n], slack, slack_step) * step[:, n:]
    return best
