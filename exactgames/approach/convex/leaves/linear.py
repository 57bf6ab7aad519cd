"""Linear responses on cells, where finding one is a linear program."""

from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from functools import partial
from itertools import combinations_with_replacement
from math import gcd, lcm

import numpy as np

from exactgames.approach.convex.leaves.interior_point import (
    NOISE,
    Floats,
    Proposals,
    WarmStart,
    propose,
    unknowns,
)
from exactgames.approach.convex.scaling import FloatTensor
from exactgames.approach.convex.tree import CellNode, OpenCell
from exactgames.checker.cells import Vertex
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational, dot, over_common_denominator, primitive, weighted_sum
from exactgames.exact.words import text
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.solvers.lp import maximize

_SMALL = 100  # up to this many entries, exact pivoting beats floating point even on one cell
# If the bounds stay this far apart, floats have broken down, and the cell is split.
_BREAKDOWN = 1e-7
_BATCH_ENTRIES = 150_000  # enough to hide numpy's overhead, few enough to stay in the cache


def examine(scaled: FloatTensor, nodes: Sequence[CellNode], executor: Executor | None) -> list[OpenCell]:
    """Close the cells that have a linear response, and return the others. All have as many live vertices."""
    restated, size, (_, constraints, actions) = scaled.restated, len(nodes[0].live), scaled.tensor.shape
    if size * actions * size * (size + 1) // 2 * constraints <= _SMALL:
        return [open_cell for node in nodes if (open_cell := _examine_exactly(scaled, node))]
    positions = np.array([scaled.positions(node.vertices) for node in nodes])
    matrices = scaled.matrices(positions)[:, None]
    if restated.has_choices:
        levels = np.array([[scaled.farthest(vertex).floats for vertex in node.vertices] for node in nodes])
        matrices = matrices + (levels @ positions.mT)[..., None, None]
        matrices /= max(1, abs(matrices).max())
    open_cells = []
    for node, x, dual, lower, upper in zip(
        nodes, *_propose_all(nodes, matrices, executor, restated.deadline)
    ):
        if lower > NOISE:  # whole numbers, so large that rounding moves no constraint by half its slack
            node.step = partial(_step, scaled, node, np.rint(x * (2 * actions / lower)))
        elif upper < -NOISE or upper - lower > _BREAKDOWN:
            open_cells.append(OpenCell(node, min(upper, 0), dual, dual.sum(2), response=x))
        elif not restated.has_choices and (vertex := next(filter(restated.refute, node.vertices), None)):
            open_cells.append(OpenCell(node, 0, dual, dual.sum(2), vertex))
        elif open_cell := _examine_exactly(scaled, node, OpenCell(node, 0, dual, dual.sum(2), response=x)):
            open_cells.append(open_cell)
    return open_cells


def screen(scaled: FloatTensor, points: Sequence[Vertex]) -> Iterator[tuple[Vertex, Vertex | None]]:
    """The points that may have no reply, each with multipliers if floats can see that it has none."""
    _, weights, lower, upper = propose(scaled.matrices(scaled.positions(points))[:, None, None])
    for point, found, least, most in zip(points, weights, lower, upper):
        if least <= NOISE:
            yield point, scaled.multipliers(found.ravel()) if most < -NOISE else None


def batch_size(size: int, constraints: int, actions: int) -> int:
    """How many cells to solve at once."""
    entries = size * size * actions * max(unknowns(size, constraints, actions) // size, constraints)
    return max(1, _BATCH_ENTRIES // entries)


def _propose_all(
    nodes: Sequence[CellNode], matrices: Floats, executor: Executor | None, deadline: Deadline
) -> Proposals:
    _, _, size, constraints, actions = matrices.shape
    cold = WarmStart(np.ones((size, actions)), np.ones((size, size, constraints)))
    responses, duals = map(np.array, zip(*(node.start or cold for node in nodes)))
    length = batch_size(size, constraints, actions)
    batches = [slice(first, first + length) for first in range(0, len(nodes), length)]
    starts = [WarmStart(responses[batch], duals[batch]) for batch in batches]
    work = [matrices[batch] for batch in batches], starts, [deadline.remaining] * len(batches)
    try:
        spread = partial(executor.map, timeout=deadline.timeout) if executor and len(batches) > 1 else map
        parts = list(spread(propose, *work))
    except TimeoutError:  # a cluster may have no workers
        raise OutOfTime from None
    except BrokenExecutor:
        parts = list(map(propose, *work))
    deadline.check()
    return Proposals(*map(np.concatenate, zip(*parts)))


def _step(scaled: FloatTensor, node: CellNode, x: Floats | Sequence[Sequence[int]]) -> Json:
    """The proof step for a response given on the live vertices in scaled terms."""
    masses = list(map(scaled.mass, node.vertices))
    common = gcd(*masses)
    response = [["0"] * scaled.restated.actions for _ in node.cell.vertices]
    for i, mass, weights in zip(node.live, masses, x.tolist() if isinstance(x, np.ndarray) else x):
        factor = mass // common
        response[i] = [text(int(w) * unit * factor) for w, unit in zip(weights, scaled.action_units)]
    step: Json = {"rule": "linear", "response": response}
    if scaled.restated.has_choices:  # an idle vertex has no weight, so any point will do there
        chosen = (v if i in node.live else node.vertices[0] for i, v in enumerate(node.cell.vertices))
        step["points"] = [list(map(text, scaled.farthest(vertex).point)) for vertex in chosen]
    return step


def _examine_exactly(
    scaled: FloatTensor, node: CellNode, if_too_hard: OpenCell | None = None
) -> OpenCell | None:
    """The same game as `propose` solves, by an exact linear program. Variable 0 is the shortfall."""
    restated, size, actions = scaled.restated, len(node.live), scaled.restated.actions
    masses = list(map(scaled.mass, node.vertices))
    common = lcm(*masses)
    matrices = [scaled.exact_matrix(vertex, common // mass) for vertex, mass in zip(node.vertices, masses)]
    unit = max(1, *(max(map(abs, row)) for matrix in matrices for row in matrix))
    places, rows = [], []

    def facing(i: int, j: int) -> Sequence[Sequence[Rational]]:
        """The matrix that the response of vertex i meets at vertex j."""
        if not restated.has_choices:
            return matrices[j]
        level = dot(node.vertices[j], scaled.farthest(node.vertices[i]).levels) * (common // masses[j])
        return [[entry + level for entry in row] for row in matrices[j]]

    for i, j in combinations_with_replacement(range(size), 2):
        for k, (for_i, for_j) in enumerate(zip(facing(i, j), facing(j, i))):
            if min(for_i) < 0 or min(for_j) < 0:
                row: dict[int, Rational] = {0: -unit}
                for first, entries in ((1 + i * actions, for_i), (1 + j * actions, for_j)):
                    row |= {a: row.get(a, 0) - entry for a, entry in enumerate(entries, first) if entry}
                places.append((i, j, k))
                rows.append(row)
    # Only the value's sign matters, so minimise the shortfall and stop at 0.
    objective, total = [-1] + [0] * (size * actions), [0] + [-1] * (size * actions)
    bounds = [0] * len(rows) + [-1]
    best = maximize(objective, [*rows, total], bounds, deadline=restated.deadline, give_up=bool(if_too_hard))
    if best.status != "optimal":
        return if_too_hard
    if best.value == 0:
        x = primitive(best.point[1:])
        node.step = partial(_step, scaled, node, [x[i * actions : (i + 1) * actions] for i in range(size)])
        return None
    weights, _ = over_common_denominator(best.dual[:-1])
    dual, marginal, whole = np.zeros((size, size, len(restated.breakable))), [0] * size, 2 * sum(weights)
    for (i, j, k), weight in zip(places, weights):
        if weight:
            for first, second in ((i, j), (j, i)):
                dual[first, second, k] += weight / whole
                marginal[first] += weight * (common // masses[first])
    doubtful = None if restated.has_choices else primitive(weighted_sum(marginal, node.vertices))
    return OpenCell(node, float(best.value), dual, dual.sum(2), doubtful)
