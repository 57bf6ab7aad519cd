"""Floating-point proposals for linear responses: an interior-point method that works on many cells at once.

Let M_ij be the matrix that the response x_i of vertex i meets at vertex j. The best linear response solves a
matrix game: one side mixes over (i, action a), the other over (i, j, constraint k), for (M_ij x_i + M_ji x_j)[k].
A general solver would ignore the block structure, and would go on long after the value's sign is plain.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactgames.limits.deadline import Deadline

Floats = NDArray[np.float64]

NOISE = 1e-12
"""Entries are at most 1 in size, so a value below this is left to exact arithmetic."""

_CENTERING, _STEP = 0.17, 0.97  # aim at this share of the gap, and go this share of the way to the boundary
_ENOUGH = 0.96  # a gap below this share of the larger bound leaves the value's sign in no doubt
_START_SLACK = 0.3  # the least slack at the start, as a part of the mean excess over the minimum
_MAX_ITERATIONS = 40  # by then floats have run out of digits
_TRUST_IN_START = (0.85, 0.7)  # in the response and the dual; the rest is uniform, to start well inside


class Proposals(NamedTuple):
    """For each cell: a response [i, a] that secures `lower`, and a dual [i, j, k] that holds it to `upper`."""

    response: Floats
    dual: Floats
    lower: Floats
    upper: Floats


class WarmStart(NamedTuple):
    """A response and a dual from which to start, up to a factor."""

    response: Floats
    dual: Floats


def propose(matrices: Floats, start: WarmStart | None = None, seconds: float = math.inf) -> Proposals:
    """Solve each cell of matrices[cell, i, j, k, a] until its bounds agree in sign.

    The axis i has length 1 if the matrices do not depend on it. After `seconds`, the bounds stay as they are.
    """
    count, _, size, constraints, actions = matrices.shape
    if unknowns(size, constraints, actions) < size * actions:
        return _from_the_other_side(matrices, seconds)
    deadline = Deadline.after(seconds)
    shapes = (size, actions), (size, size, constraints), (), ()
    result = Proposals(*(np.empty((count, *shape)) for shape in shapes))
    active = np.arange(count)
    x = np.full((count, size * actions), 1 / (size * actions))
    w = np.full((count, size * size * constraints), 1 / (size * size * constraints))
    if start:
        for uniform, given, trust in zip((x, w), start, _TRUST_IN_START):
            known = given.reshape(count, -1)
            uniform += trust * (known / known.sum(1, keepdims=True) - uniform)
    slack, reduced = _inside(_payoffs(matrices, x)), _inside(-_prices(matrices, w))
    order = size * actions + 1
    workspace = _Workspace(
        np.empty((count, size, size, constraints, actions)), np.empty((count, order, order))
    )
    for iteration in range(_MAX_ITERATIONS + 1):
        lower, upper = _payoffs(matrices, x).min(1), _prices(matrices, w).max(1)
        enough = np.maximum(_ENOUGH * np.maximum(upper, -lower), NOISE / 4)
        done = ~(upper - lower > enough) | (iteration == _MAX_ITERATIONS or not deadline.remaining)
        if done.any():
            for stored, found in zip(result, (x, w, lower, upper)):
                stored[active[done]] = found[done].reshape(-1, *stored.shape[1:])
            if done.all():
                break
            active, matrices, x, w, slack, reduced = (
                v[~done] for v in (active, matrices, x, w, slack, reduced)
            )
        _newton_step(matrices, x, w, slack, reduced, workspace)
    return result


def unknowns(size: int, constraints: int, actions: int) -> int:
    """The order of the Newton matrix. Its cube is the cost, so the side with far fewer choices is solved for."""
    other = size * (size + 1) // 2 * constraints
    return other if 3 * other < 2 * size * actions else size * actions


def _from_the_other_side(matrices: Floats, seconds: float) -> Proposals:
    """Write each cell's game out in full, and swap its players."""
    count, _, size, constraints, actions = matrices.shape
    matrices = np.broadcast_to(matrices, (count, size, size, constraints, actions))
    first, second = np.triu_indices(size)
    pairs = np.arange(len(first))
    game = np.zeros((count, len(pairs), size, constraints, actions))
    game[:, pairs, first] = matrices[:, first, second]
    game[:, pairs, second] += matrices[:, second, first]
    # With one vertex `propose` doubles the payoff, hence the half.
    transposed = game.transpose(0, 2, 4, 1, 3).reshape(count, 1, 1, size * actions, -1)
    swapped = propose(-0.5 * transposed, None, seconds)
    dual = np.zeros((count, size, size, constraints))
    dual[:, first, second] = swapped.response.reshape(count, len(pairs), constraints) / 2
    response = swapped.dual.reshape(count, size, actions)
    return Proposals(response, dual + dual.swapaxes(1, 2), -swapped.upper, -swapped.lower)


def _payoffs(matrices: Floats, x: Floats) -> Floats:
    count, groups, size, _, actions = matrices.shape
    half = x.reshape(count, groups, -1, actions) @ matrices.reshape(count, groups, -1, actions).mT
    half = half.reshape(count, size, size, -1)
    return (half + half.swapaxes(1, 2)).reshape(count, -1)


def _prices(matrices: Floats, w: Floats) -> Floats:
    """The adjoint of `_payoffs`, for w symmetric in i and j."""
    count, groups, size, _, actions = matrices.shape
    prices = w.reshape(count, groups, size // groups, -1) @ matrices.reshape(count, groups, -1, actions)
    return 2 * prices.reshape(count, -1)


def _inside(values: Floats) -> Floats:
    """The values, shifted to be safely positive: slacks from which to start."""
    excess: Floats = values - values.min(1, keepdims=True)
    excess += _START_SLACK * excess.mean(1, keepdims=True) + NOISE
    return excess


class _Workspace(NamedTuple):
    """The two large arrays of a step. Fresh memory at every step would cost more than the arithmetic."""

    weighted: Floats
    normal: Floats


def _normal_matrix(matrices: Floats, weights: Floats, diagonal: Floats, workspace: _Workspace) -> Floats:
    """The Newton matrix for (x, value), assembled block by block."""
    count, _, size, constraints, actions = matrices.shape
    weighted, normal = (array[:count] for array in workspace)
    # With one vertex the two kinds of block coincide.
    factor = 4 if size == 1 else 2
    np.multiply(factor * weights.reshape(count, size, size, constraints, 1), matrices, out=weighted)
    blocks = normal[:, :-1, :-1].reshape(count, size, actions, size, actions).swapaxes(2, 3)  # a view
    np.matmul(weighted.mT, matrices.swapaxes(1, 2), out=blocks)
    if size > 1:
        stacked = (count, -1, size * constraints, actions)
        blocks[:, range(size), range(size)] += weighted.reshape(stacked).mT @ matrices.reshape(stacked)
    normal[:, -1, :-1] = normal[:, :-1, -1] = -_prices(matrices, weights)
    normal[:, -1, -1] = weights.sum(1)
    entries = normal.reshape(count, -1)[:, :: size * actions + 2]
    entries[:, :-1] += diagonal
    entries *= 1 + 1e-14  # keeps the matrix regular when the game is degenerate
    return normal


def _newton_step(
    matrices: Floats, x: Floats, w: Floats, slack: Floats, reduced: Floats, workspace: _Workspace
) -> None:
    """One primal-dual step towards the central path, in place."""
    weights, diagonal = w / slack, reduced / x
    target = _CENTERING / 2 * (np.vecdot(x, reduced) + np.vecdot(w, slack))[:, None]
    x_residual, w_residual = target / x.shape[1] / x - reduced, target / w.shape[1] / slack - w
    right = np.zeros((len(x), x.shape[1] + 1, 2))
    right[:, :-1, 0], right[:, -1, 0] = x_residual + _prices(matrices, w_residual), -w_residual.sum(1)
    right[:, :-1, 1] = 1
    solved = np.linalg.solve(_normal_matrix(matrices, weights, diagonal, workspace), right)
    totals = solved[:, :-1].sum(1)
    step = solved[..., 0] - totals[:, :1] / totals[:, 1:] * solved[..., 1]  # so that x still sums to 1
    dx = step[:, :-1]
    dslack = _payoffs(matrices, dx) - step[:, -1:]
    advance(x, dx, slack, dslack)
    advance(w, w_residual - weights * dslack, reduced, x_residual - diagonal * dx)


def advance(first: Floats, first_step: Floats, second: Floats, second_step: Floats) -> Floats:
    """Move both, in place, as far along their steps as keeps them positive. Returns the steps' lengths."""
    steepest = np.minimum((first_step / first).min(1), (second_step / second).min(1))
    length: Floats = (_STEP / np.maximum(_STEP, -steepest))[:, None]
    first += length * first_step
    second += length * second_step
    return length
