"""Polynomial responses, for cells in which the slack of the best reply reaches zero.

There only the best reply will do. It is guessed as a formula in the cell's coordinates: by Cramer's rule from the
constraints that are tight near the tightest point, or by interpolation. Sums of squares then prove each constraint.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from math import comb, prod
from operator import add
from random import Random
from typing import NamedTuple

from flint import fmpq_mpoly

from exactgames.approach.convex.leaves.squares import WeightsAndRoots, decompose
from exactgames.approach.convex.restatement import Restatement
from exactgames.approach.convex.tree import CellNode
from exactgames.checker.cells import Vertex
from exactgames.checker.polynomials import MAX_DEGREE
from exactgames.exact.linear import echelon, from_flint, null_space, to_flint
from exactgames.exact.polynomials import combination, from_mpoly, in_cone, polynomial_json, ring
from exactgames.exact.result import Json
from exactgames.exact.rounding import on_grid
from exactgames.exact.vectors import Rational, Vector, dot, opposite, primitive, weighted_sum
from exactgames.limits.deadline import Deadline
from exactgames.solvers.lp import maximize

# Past these sizes a formula takes long to find, and is all but sure to fail.
_MAX_MONOMIALS, _MAX_BITS, _MAX_FITTED = 8000, 80_000, 60
Row = list[fmpq_mpoly]
Replies = dict[Vertex, Vector | None]


class PolynomialResponse(NamedTuple):
    """Weights on the actions, and auxiliary values, as polynomials."""

    mix: Row
    lift: Row


class CellCoordinates:
    """A cell in coordinates μ that weigh its vertices, each divided by its mass. Cells share the known `replies`."""

    def __init__(
        self,
        restated: Restatement,
        node: CellNode,
        masses: Sequence[int],
        deadline: Deadline,
        replies: Replies,
    ) -> None:
        self.deadline, self.replies = deadline, replies
        self.restated, self.places, self.masses = restated, node.live, masses
        self.vertices = vertices = node.vertices
        self.ring = ring(len(vertices))
        self.combine = partial(combination, self.ring)
        self.mu = [variable / mass for variable, mass in zip(self.ring.gens(), masses)]
        self.zero = self.ring.constant(0)
        matrices = map(restated.system.at_vertex, vertices)
        lifts = ([self.ring.constant(entry) for entry in lift] for lift in restated.system.lifts)
        self.rows = [
            [*(self.combine(column, self.mu) for column in zip(*rows)), *lift]
            for lift, *rows in zip(lifts, *matrices)
        ]
        """Each constraint as a linear form of (x, u) with polynomial coefficients."""

    def point(self, mu: Sequence[Rational]) -> Vertex:
        weights = primitive([Fraction(m, mass) for m, mass in zip(mu, self.masses)])
        return tuple(weighted_sum(weights, self.vertices))

    def best_reply(self, point: Vertex) -> Vector | None:
        """The (x, u) with most slack at a point, exactly or to high precision."""
        if point not in self.replies:
            solve = _curved_reply if self.restated.is_curved else _linear_reply
            self.replies[point] = solve(self.restated, point)
        return self.replies[point]


def formula_step(cell: CellCoordinates, tightest: Sequence[Rational], *, exact: bool) -> Json | None:
    """A proof step for the cell, whose tightest point has these coordinates, exactly or not."""
    # Near that point, but moved by irregular amounts, to be off every wall through it.
    offsets = [Fraction(37 + (i + 2) ** 3 % 29, 1024 * len(tightest)) for i in range(len(tightest))]
    stationary = partial(_stationary, sample=list(map(add, on_grid(tightest, 8), offsets)))
    for guess in (stationary, _interpolated, _fitted) if cell.restated.is_curved else (stationary,):
        if (formula := guess(cell)) and (step := _proved_step(cell, formula, tightest if exact else None)):
            return step
    return None


def _linear_reply(restated: Restatement, point: Vertex) -> Vector | None:
    """The unknowns are u, then x, then the slack, which is kept between 0 and 1."""
    matrix, lifts, units = restated.system.at_vertex(point), restated.system.lifts, restated.units
    scale = max([1, *(max(map(abs, matrix[k])) // units[k] for k in restated.breakable if units[k])])
    rows = [[*opposite(lifts[k]), *opposite(matrix[k]), units[k] * scale] for k in restated.breakable]
    lifted, bounds = restated.constraints.auxiliary, [0] * len(rows) + [1, -1, 1]
    total, slack = [*[0] * lifted, *[1] * restated.actions, 0], [*[0] * (lifted + restated.actions), 1]
    rows += [total, list(opposite(total)), slack]
    best = maximize(slack, rows, bounds, free=lifted, deadline=restated.deadline)
    return (*best.point[lifted:-1], *best.point[:lifted]) if best.status == "optimal" else None


def _curved_reply(restated: Restatement, point: Vertex) -> Vector | None:
    from exactgames.sets.conic import ConicProgram

    block, actions, bits = restated.system.at_vertex(point), restated.actions, restated.working_bits
    program = ConicProgram(restated.mixes_meeting([block], actions), curved_only=True, bits=bits)
    found = program.point_on_face(program.refined(restated.deadline))
    return found and (*found[:actions], *(u * restated.lift_scale(block) for u in found[actions:]))


def _interpolated(cell: CellCoordinates) -> PolynomialResponse | None:
    """Where the best reply is smooth, the error of interpolation costs only its square."""
    found = [reply for vertex in cell.vertices if (reply := cell.best_reply(vertex))]
    if len(found) < len(cell.vertices):
        return None
    columns, weights = list(zip(*found)), cell.ring.gens()
    mix = [cell.combine(column, weights) for column in columns[: cell.restated.actions]]
    return PolynomialResponse(
        mix, [sum(weights) * cell.combine(column, cell.mu) for column in columns[len(mix) :]]
    )


def _fitted(cell: CellCoordinates) -> PolynomialResponse | None:
    """The linear formula that is proportional to the best reply at several inner points.

    It serves where several cones are tight at once and leave no slack anywhere.
    """
    size, actions = len(cell.vertices), cell.restated.actions
    if cell.restated.constraints.auxiliary or size * actions > _MAX_FITTED:
        return None
    random, equations = Random(0), []
    for _ in range(2 * size + 1):
        cell.deadline.check()
        mu = [random.randint(1, 9) for _ in range(size)]
        if not (reply := cell.best_reply(cell.point(mu))):
            return None
        x = primitive(reply)
        equations += [
            [m * (sum(x) * (b == a) - x[a]) for b in range(actions) for m in mu] for a in range(actions)
        ]
        if not (kernel := null_space(equations, size * actions)):
            return None
    weights = kernel[0] if sum(kernel[0]) > 0 else opposite(kernel[0])
    mix = [cell.combine(weights[a * size : (a + 1) * size], cell.ring.gens()) for a in range(actions)]
    return PolynomialResponse(mix, [])


def _stationary(cell: CellCoordinates, sample: Sequence[Rational]) -> PolynomialResponse | None:
    """Suppose that what is tight at the sample stays tight, and solve for the best reply by Cramer's rule."""
    restated, point = cell.restated, cell.point(sample)
    if (reply := cell.best_reply(point)) is None:
        return None
    matrix = restated.system.at_vertex(point)
    values = [dot([*row, *lift], reply) for row, lift in zip(matrix, restated.system.lifts)]
    used = [j for j, value in enumerate(reply) if value or j >= restated.actions]
    rows = [[row[j] for j in used] for row in cell.rows]
    if restated.is_curved:
        equations = _lagrange_conditions(cell, rows, values, [j < restated.actions for j in used])
    else:
        units = restated.units
        slack = min((values[k] / units[k] for k in restated.breakable if units[k]), default=0)
        tight = [k for k in restated.breakable if values[k] == slack * units[k]]
        equations = [[*rows[k], cell.ring.constant(-units[k])] for k in tight]
    kernel = _kernel(cell, equations, sample) if equations else None
    if kernel is None:
        return None
    solution = dict(zip(used, kernel))
    entries = [solution.get(j, cell.zero) for j in range(len(reply))]
    common = reduce(fmpq_mpoly.gcd, entries)
    if not common:
        return None
    entries = [entry / common for entry in entries]
    if not (total := sum(entry(*map(to_flint, sample)) for entry in entries[: restated.actions])):
        return None
    unit = max(abs(c) for entry in entries for c in entry.coeffs()) * (1 if total > 0 else -1)
    entries = [entry / unit for entry in entries]
    return PolynomialResponse(entries[: restated.actions], entries[restated.actions :])


def _lagrange_conditions(
    cell: CellCoordinates, rows: list[Row], values: Sequence[Rational], in_mix: list[bool]
) -> list[Row]:
    """The tightest cone's quadratic form is stationary on the face. Unknowns: (x, u), then the multipliers."""
    constraints = cell.restated.constraints
    if not constraints.cones:
        return []
    linear, cones, _ = constraints.blocks(range(len(rows)))

    def fullness(number: int) -> Rational:
        left, right, *terms = (values[k] for k in cones[number])
        return Fraction(dot(constraints.cones[number].weights, [t * t for t in terms])) / (left * right or 1)

    number = max(range(len(cones)), key=fullness)
    (left, right, *terms), weights = (rows[k] for k in cones[number]), constraints.cones[number].weights
    face = [rows[k] for k in linear if not values[k] and k in cell.restated.breakable]
    size = range(len(in_mix))

    def hessian(i: int, j: int) -> fmpq_mpoly:
        squares = (-2 * weight * term[i] * term[j] for weight, term in zip(weights, terms))
        entry: fmpq_mpoly = sum(squares, left[i] * right[j] + right[i] * left[j])
        return entry

    gradient = [
        [*(hessian(i, j) for j in size), *(row[i] for row in face), cell.ring.constant(int(in_mix[i]))]
        for i in size
    ]
    return [*gradient, *([*row, *[cell.zero] * (len(face) + 1)] for row in face)]


def _kernel(cell: CellCoordinates, equations: list[Row], sample: Sequence[Rational]) -> Row | None:
    """A polynomial solution of homogeneous equations, with the rank that they have at the sample."""
    point = list(map(to_flint, sample))
    numeric = [[from_flint(entry(*point)) for entry in row] for row in equations]
    independent, pivots = list(echelon(list(zip(*numeric)))), echelon(numeric)
    # Of the free unknowns, keep one that moves the first, which is a weight of the mix.
    unpinned = [j for j in range(len(numeric[0])) if j not in pivots and (0 not in pivots or pivots[0][j])]
    degree = sum(max(entry.total_degree() for entry in equations[i]) for i in independent)
    monomials = comb(min(degree, 2 * len(independent)) + len(point) - 1, len(point) - 1)
    if not unpinned or monomials > _MAX_MONOMIALS:
        return None
    columns = [*pivots, unpinned[-1]]
    rows = [[equations[i][j] for j in columns] for i in independent]
    previous = cell.ring.constant(1)
    for step in range(len(rows)):  # fraction-free Gauss–Jordan (Bareiss 1968)
        swap = next(i for i in range(step, len(rows)) if rows[i][step])
        rows[step], rows[swap] = rows[swap], rows[step]
        source = rows[step]
        for row in rows[:step] + rows[step + 1 :]:
            cell.deadline.check()
            row[:] = [
                (source[step] * entry - row[step] * other) / previous for entry, other in zip(row, source)
            ]
        previous = source[step]
        if len(previous) * previous.leading_coefficient().height_bits() > _MAX_BITS:
            return None
    solution = dict(zip(columns, [*(-row[-1] for row in rows), previous]))
    return [solution.get(j, cell.zero) for j in range(len(numeric[0]))]


def _proved_step(
    cell: CellCoordinates, formula: PolynomialResponse, zero: Sequence[Rational] | None
) -> Json | None:
    restated = cell.restated
    if restated.constraints.matrices or 2 * max(p.total_degree() for p in formula.mix) + 2 > MAX_DEGREE:
        return None
    values = [cell.combine(row, [*formula.mix, *formula.lift]) for row in cell.rows]
    conditions = [*formula.mix, *(atom.polynomial for atom in in_cone(restated.constraints, values))]
    proved: dict[str, WeightsAndRoots | None] = {}
    terms = []
    for number, condition in enumerate(conditions):
        scale = max(map(abs, condition.coeffs()), default=1)
        if (key := str(condition / scale)) not in proved:  # equalised constraints repeat one polynomial
            proved[key] = decompose(condition / scale, zero, cell.deadline)
        if (found := proved[key]) is None:
            return None
        terms += [
            {"condition": number, "weight": _written(cell, scale * weight), "square": _written(cell, root)}
            for weight, root in found
            if not root.is_constant()
        ]
    step = {"rule": "polynomial", "response": [_written(cell, p) for p in formula.mix], "terms": terms}
    return step | {"auxiliary": [_written(cell, p) for p in formula.lift]} if formula.lift else step


def _written(cell: CellCoordinates, polynomial: fmpq_mpoly) -> list[list[object]]:
    """The polynomial in the checker's coordinates, which weigh the vertices as they stand."""
    weighed = {
        tuple(cell.places[i] for i in monomial): weight * prod(cell.masses[i] for i in monomial)
        for monomial, weight in from_mpoly(polynomial).items()
    }
    return polynomial_json(weighed)
