"""Linear responses on cells of Nature's mixes, where the target is curved or has auxiliary variables."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

import numpy as np

from exactgames.approach.convex.side import Side
from exactgames.approach.convex.tree import Failure, Node, Stuck
from exactgames.checker.cover import pairs
from exactgames.exact.vectors import over_common_denominator
from exactgames.exact.words import text
from exactgames.sets.conic import TOLERANCE, ConicProgram

# A cell's program is written out in full, in Python integers.
MAX_ENTRIES = 500_000


def examine(side: Side, node: Node) -> Failure | None:
    """Close the cell if it has a linear response. The unknowns are the responses at the normalised vertices."""
    size, actions = len(node.live), side.actions
    if (
        len(pairs(node.cell))
        * len(side.system.lifts)
        * (size * actions + len(pairs(node.cell)) * side.constraints.auxiliary)
        > MAX_ENTRIES
    ):
        raise Stuck
    masses = list(map(sum, node.vertices))
    common = lcm(*masses)
    matrices = [
        [[entry * (common // mass) for entry in row] for row in side.system.at_vertex(vertex)]
        for vertex, mass in zip(node.vertices, masses)
    ]

    def form(i: int, j: int, k: int) -> list[int]:
        row = [0] * (size * actions)
        for own, other in ((i, j), (j, i)):
            for a, entry in enumerate(matrices[other][k]):
                row[own * actions + a] += entry
        return row

    blocks = [[form(i, j, k) for k in range(len(side.system.lifts))] for i, j in pairs(node.cell)]
    program = ConicProgram(side.mixes_meeting(blocks, size * actions), bits=side.working_bits // 2)
    point = program.point(program.guess()) if program.slack > -TOLERANCE else None
    if point is None and abs(program.slack) <= TOLERANCE and side.is_curved:
        point = program.point_on_face(program.refined(side.deadline))
    if point is None:
        return _failure(side, node, program)
    values, _ = over_common_denominator(point)
    rest, lifted = iter(values[size * actions :]), range(side.constraints.auxiliary)
    step = {
        "rule": "linear",
        "response": [
            [text(w * mass) for w in values[i * actions : (i + 1) * actions]] for i, mass in enumerate(masses)
        ],
    }
    if lifted:
        units = [
            Fraction(side.lift_scale(b) * masses[i] * masses[j], common)
            for b, (i, j) in zip(blocks, pairs(node.cell))
        ]
        step["auxiliary"] = [[text(unit * next(rest)) for _ in lifted] for unit in units]
    node.close(step)
    return None


def _failure(side: Side, node: Node, program: ConicProgram) -> Failure:
    """Sort the dual solution by the pair of vertices that each constraint belongs to."""
    size, constraints, edges = len(node.live), side.constraints, pairs(node.cell)
    raw = np.zeros(len(program.conic.forms))
    for value, row in zip(program.optimum.dual, program.standard.mixing):
        raw[list(row)[-1]] += value
    linear, cones, matrices = program.conic.blocks(raw.tolist())

    def part(blocks: Sequence[object], each: int, number: int) -> list[float]:
        return [value for block in blocks[number * each : (number + 1) * each] for value in np.ravel(block)]  # type: ignore[call-overload]

    dual = np.zeros((size, size, len(constraints.forms)))
    for number, (i, j) in enumerate(edges):
        own = zip(
            (linear, cones, matrices), (constraints.inequalities, constraints.cones, constraints.matrices)
        )
        values = [value for blocks, kind in own for value in part(blocks, len(kind), number)]
        dual[i, j] += values
        dual[j, i] += values
    return Failure(node, min(program.slack, 0), dual, np.linalg.norm(dual, axis=2) + 1e-300)
