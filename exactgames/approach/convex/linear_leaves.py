"""Linear responses on cells, where finding one is a linear program."""

from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from functools import partial
from itertools import combinations_with_replacement
from math import gcd, lcm

import numpy as np

from exactgames.approach.convex.interior import NOISE, Floats, Proposals, Start, propose, unknowns
from exactgames.approach.convex.replies import refute
from exactgames.approach.convex.scaling import Scaled
from exactgames.approach.convex.tree import Failure, Node
from exactgames.checker.cells import Vertex
from exactgames.exact.result import Json
from exactgames.exact.vectors import Rational, dot, over_common_denominator, primitive, weighted_sum
from exactgames.exact.words import text
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.solvers.lp import maximize

# Up to this many entries, exact pivoting beats floating point even on one cell.
_SMALL = 100
# If the bounds stay this far apart, floats have broken down, and smaller cells are the cure.
_BREAKDOWN = 1e-7
_BATCH_ENTRIES = 150_000


def examine(scaled: Scaled, nodes: Sequence[Node], executor: Executor | None) -> list[Failure]:
    """Close the cells that have a linear response, and return the others. All have as many live vertices."""
    size, (_, constraints, actions) = len(nodes[0].live), scaled.tensor.shape
    if size * actions * size * (size + 1) // 2 * constraints <= _SMALL:
        return [failure for node in nodes if (failure := examine_exactly(scaled, node))]
    positions = np.array([scaled.positions(node.vertices) for node in nodes])
    matrices, choices = scaled.matrices(positions)[:, None], scaled.side.choices
    if choices:
        levels = np.array([[choices.at(vertex).floats for vertex in node.vertices] for node in nodes])
        matrices = matrices + (levels @ positions.mT)[..., None, None]
        matrices /= max(1, abs(matrices).max())
    failures = []
    for node, (x, dual, lower, upper) in zip(
        nodes, zip(*_propose_all(nodes, matrices, executor, scaled.side.deadline))
    ):
        if lower > NOISE:
            node.step = partial(linear_step, scaled, node, rounded(x, lower))
        elif upper < -NOISE or upper - lower > _BREAKDOWN:
            failures.append(Failure(node, min(upper, 0), dual, dual.sum(2), response=x))
        elif not choices and (vertex := next((v for v in node.vertices if refute(scaled.side, v)), None)):
            failures.append(Failure(node, 0, dual, dual.sum(2), vertex))
        elif failure := examine_exactly(scaled, node, Failure(node, 0, dual, dual.sum(2), response=x)):
            failures.append(failure)
    return failures


def screen(scaled: Scaled, points: Sequence[Vertex]) -> Iterator[tuple[Vertex, Vertex | None]]:
    """The points that may have no reply, each with multipliers if floats can see that it has none."""
    _, weights, lower, upper = propose(scaled.matrices(scaled.positions(points))[:, None, None])
    for point, found, least, most in zip(points, weights, lower, upper):
        if least <= NOISE:
            yield point, scaled.multipliers(found.ravel()) if most < -NOISE else None


def batch_size(size: int, constraints: int, actions: int) -> int:
    """How many cells to solve at once: enough to hide numpy's overhead, few enough to stay in the cache."""
    return max(
        1,
        _BATCH_ENTRIES
        // (size * size * actions * max(unknowns(size, constraints, actions) // size, constraints)),
    )


def _propose_all(
    nodes: Sequence[Node], matrices: Floats, executor: Executor | None, deadline: Deadline
) -> Proposals:
    _, _, size, constraints, actions = matrices.shape
    cold = Start(np.ones((size, actions)), np.ones((size, size, constraints)))
    responses, duals = map(np.array, zip(*(node.start or cold for node in nodes)))
    length = batch_size(size, constraints, actions)
    batches = [slice(first, first + length) for first in range(0, len(nodes), length)]
    work = (
        [matrices[batch] for batch in batches],
        [Start(responses[batch], duals[batch]) for batch in batches],
        [deadline.remaining] * len(batches),
    )
    try:
        spread = partial(executor.map, timeout=deadline.timeout) if executor and len(batches) > 1 else map
        parts = list(spread(propose, *work))
    except TimeoutError:  # a cluster may have no workers
        raise OutOfTime from None
    except BrokenExecutor:
        parts = list(map(propose, *work))
    deadline.check()
    return Proposals(*map(np.concatenate, zip(*parts)))


def rounded(x: Floats, room: float) -> Floats:
    """Whole numbers, as small as are safe: the rounding moves no constraint by more than half its room."""
    whole: Floats = np.rint(x * (2 * x.shape[-1] / room))
    return whole


def linear_step(scaled: Scaled, node: Node, x: Floats | Sequence[Sequence[int]]) -> Json:
    """The proof step for a response given on the live vertices in scaled terms."""
    masses = list(map(scaled.mass, node.vertices))
    common = gcd(*masses)
    response = [["0"] * scaled.side.actions for _ in node.cell.vertices]
    for i, mass, weights in zip(node.live, masses, x.tolist() if isinstance(x, np.ndarray) else x):
        response[i] = [
            text(int(w) * unit * (mass // common)) for w, unit in zip(weights, scaled.action_units)
        ]
    step: Json = {"rule": "linear", "response": response}
    if choices := scaled.side.choices:  # an idle vertex has no weight, so any point will do there
        chosen = (
            vertex if i in node.live else node.vertices[0] for i, vertex in enumerate(node.cell.vertices)
        )
        step["points"] = [list(map(text, choices.at(vertex).point)) for vertex in chosen]
    return step


def examine_exactly(scaled: Scaled, node: Node, if_too_hard: Failure | None = None) -> Failure | None:
    """The same game as `interior.propose` solves, by an exact linear program. Variable 0 is its value."""
    side, size = scaled.side, len(node.live)
    masses = list(map(scaled.mass, node.vertices))
    common = lcm(*masses)
    matrices = [scaled.exact_matrix(vertex, common // mass) for vertex, mass in zip(node.vertices, masses)]
    unit = max(1, *(max(map(abs, row)) for matrix in matrices for row in matrix))
    places, rows = [], []

    def facing(i: int, j: int) -> Sequence[Sequence[Rational]]:
        """The matrix that the response of vertex i meets at vertex j."""
        if not side.choices:
            return matrices[j]
        level = dot(node.vertices[j], side.choices.at(node.vertices[i]).levels) * (common // masses[j])
        return [[entry + level for entry in row] for row in matrices[j]]

    for i, j in combinations_with_replacement(range(size), 2):
        for k, (for_i, for_j) in enumerate(zip(facing(i, j), facing(j, i))):
            if min(for_i) < 0 or min(for_j) < 0:
                row = {1 + i * side.actions + a: -entry for a, entry in enumerate(for_i) if entry}
                row |= {
                    1 + j * side.actions + a: -entry * (1 + (i == j))
                    for a, entry in enumerate(for_j)
                    if entry
                }
                places.append((i, j, k))
                rows.append(row | {0: -unit})
    # Only the value's sign matters, so minimise the shortfall and stop at 0.
    objective, total = [-1] + [0] * (size * side.actions), [0] + [-1] * (size * side.actions)
    best = maximize(
        objective, [*rows, total], [0] * len(rows) + [-1], deadline=side.deadline, give_up=bool(if_too_hard)
    )
    if best.status != "optimal":
        return if_too_hard
    if best.value == 0:
        x = primitive(best.point[1:])
        node.step = partial(
            linear_step, scaled, node, [x[i * side.actions : (i + 1) * side.actions] for i in range(size)]
        )
        return None
    weights, _ = over_common_denominator(best.dual[:-1])
    dual, marginal, whole = np.zeros((size, size, len(side.binding))), [0] * size, 2 * sum(weights)
    for (i, j, k), weight in zip(places, weights):
        if weight:
            for first, second in ((i, j), (j, i)):
                dual[first, second, k] += weight / whole
                marginal[first] += weight * (common // masses[first])
    hint = None if side.choices else primitive(weighted_sum(marginal, node.vertices))
    return Failure(node, float(best.value), dual, dual.sum(2), hint)
