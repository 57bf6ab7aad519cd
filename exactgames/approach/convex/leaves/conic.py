"""Linear responses on cells of Nature's mixes, where the target is curved or has auxiliary variables."""

from fractions import Fraction
from math import lcm

import numpy as np

from exactgames.approach.convex.restatement import Restatement
from exactgames.approach.convex.tree import CannotSubdivide, CellNode, OpenCell
from exactgames.checker.cover import pairs
from exactgames.exact.vectors import over_common_denominator
from exactgames.exact.words import text
from exactgames.sets.conic import TOLERANCE, ConicProgram

MAX_ENTRIES = 500_000  # a cell's program is written out in full, in Python integers


def examine(restated: Restatement, node: CellNode) -> OpenCell | None:
    """Close the cell if it has a linear response. The unknowns are the responses at the normalised vertices."""
    size, actions, edges = len(node.live), restated.actions, pairs(node.cell)
    unknowns = size * actions + len(edges) * restated.constraints.auxiliary
    if len(edges) * len(restated.system.lifts) * unknowns > MAX_ENTRIES:
        raise CannotSubdivide
    masses = list(map(sum, node.vertices))
    common = lcm(*masses)
    matrices = [
        [[entry * (common // mass) for entry in row] for row in restated.system.at_vertex(vertex)]
        for vertex, mass in zip(node.vertices, masses)
    ]

    def form(i: int, j: int, k: int) -> list[int]:
        row = [0] * (size * actions)
        for own, other in ((i, j), (j, i)):
            for a, entry in enumerate(matrices[other][k]):
                row[own * actions + a] += entry
        return row

    blocks = [[form(i, j, k) for k in range(len(restated.system.lifts))] for i, j in edges]
    program = ConicProgram(restated.mixes_meeting(blocks, size * actions), bits=restated.working_bits // 2)
    point = program.point(program.guess()) if program.slack > -TOLERANCE else None
    if point is None and abs(program.slack) <= TOLERANCE and restated.is_curved:
        point = program.point_on_face(program.refined(restated.deadline))
    if point is None:
        return _open_cell(restated, node, program)
    values, _ = over_common_denominator(point)
    rest, lifted = iter(values[size * actions :]), range(restated.constraints.auxiliary)
    response = [[text(w * mass) for w in values[i * actions :][:actions]] for i, mass in enumerate(masses)]
    step = {"rule": "linear", "response": response}
    if lifted:
        scales = zip(map(restated.lift_scale, blocks), edges)
        units = [Fraction(scale * masses[i] * masses[j], common) for scale, (i, j) in scales]
        step["auxiliary"] = [[text(unit * next(rest)) for _ in lifted] for unit in units]
    node.close(step)
    return None


def _open_cell(restated: Restatement, node: CellNode, program: ConicProgram) -> OpenCell:
    """Sort the dual solution by the pair of vertices that each constraint belongs to."""
    size, constraints = len(node.live), restated.constraints
    raw = np.zeros(len(program.conic.forms))
    for value, row in zip(program.optimum.dual, program.standard.mixing):
        raw[list(row)[-1]] += value
    # The program lists all the pairs' inequalities, then their cones, then their matrices.
    kinds = (constraints.inequalities, constraints.cones, constraints.matrices)
    blocks = [iter(of_kind) for of_kind in program.conic.blocks(raw.tolist())]
    dual = np.zeros((size, size, len(constraints.forms)))
    for i, j in pairs(node.cell):
        values = np.concatenate([np.ravel(next(rest)) for rest, kind in zip(blocks, kinds) for _ in kind])
        dual[i, j] += values
        dual[j, i] += values
    return OpenCell(node, min(program.slack, 0), dual, np.linalg.norm(dual, axis=2) + 1e-300)
