"""Guesses at the best reply on a cell as a formula in its barycentric coordinates."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from math import comb
from random import Random
from typing import NamedTuple

from flint import fmpq_mpoly

from exactgames.approach.convex.side import Side
from exactgames.approach.convex.tree import Node
from exactgames.checker.cells import Vertex
from exactgames.exact.linear import echelon, from_flint, null_space, to_flint
from exactgames.exact.polynomials import combination, ring
from exactgames.exact.vectors import Rational, Vector, dot, opposite, primitive, weighted_sum
from exactgames.limits.deadline import Deadline
from exactgames.solvers.lp import maximize

# Past these sizes a formula takes long to find, and is all but sure to fail.
_MAX_MONOMIALS, _MAX_BITS = 8000, 80_000
_MAX_FITTED = 60
Row = list[fmpq_mpoly]


class Formula(NamedTuple):
    """Weights on the actions, and auxiliary values, as polynomials."""

    mix: Row
    lift: Row


class Frame:
    """A cell in coordinates μ that weigh its vertices, each divided by its mass."""

    def __init__(self, side: Side, node: Node, masses: Sequence[int], deadline: Deadline) -> None:
        self.deadline = deadline
        self.side, self.places, self.masses = side, node.live, masses
        self.vertices = vertices = node.vertices
        self.ring = ring(len(vertices))
        self.mu = [variable / mass for variable, mass in zip(self.ring.gens(), masses)]
        self.zero = self.ring.constant(0)
        matrices = map(side.system.at_vertex, vertices)
        lifts = ([self.ring.constant(entry) for entry in lift] for lift in side.system.lifts)
        self.rows = [
            [*(self.combine(column, self.mu) for column in zip(*rows)), *lift]
            for lift, *rows in zip(lifts, *matrices)
        ]
        """Each constraint as a linear form of (x, u) with polynomial coefficients."""

    def combine(
        self, weights: Sequence[Rational | fmpq_mpoly], polynomials: Sequence[fmpq_mpoly]
    ) -> fmpq_mpoly:
        return combination(self.ring, weights, polynomials)

    def point(self, mu: Sequence[Rational]) -> Vertex:
        return tuple(
            weighted_sum(primitive([Fraction(m, mass) for m, mass in zip(mu, self.masses)]), self.vertices)
        )


class Replies:
    """The best replies at points of a side, exact or to high precision, as (x, u)."""

    def __init__(self, side: Side, bits: int) -> None:
        self.side, self.bits = side, bits
        self._found: dict[Vertex, Vector | None] = {}

    def at(self, point: Vertex) -> Vector | None:
        if point not in self._found:
            self._found[point] = self._curved(point) if self.side.is_curved else self._linear(point)
        return self._found[point]

    def _linear(self, point: Vertex) -> Vector | None:
        side, lifted = self.side, self.side.constraints.auxiliary
        matrix = side.system.at_vertex(point)
        scale = max([1, *(max(map(abs, matrix[k])) // side.units[k] for k in side.binding if side.units[k])])
        # The unknowns are u, then x, then the room, which is kept between 0 and 1.
        rows = [
            [*opposite(side.system.lifts[k]), *opposite(matrix[k]), side.units[k] * scale]
            for k in side.binding
        ]
        total, room = [*[0] * lifted, *[1] * side.actions, 0], [*[0] * (lifted + side.actions), 1]
        bounds = [0] * len(rows) + [1, -1, 1]
        best = maximize(
            room, [*rows, total, opposite(total), room], bounds, free=lifted, deadline=side.deadline
        )
        return (*best.point[lifted:-1], *best.point[:lifted]) if best.status == "optimal" else None

    def _curved(self, point: Vertex) -> Vector | None:
        from exactgames.sets.conic import ConicProgram

        side, block = self.side, self.side.system.at_vertex(point)
        program = ConicProgram(side.mixes_meeting([block], side.actions), curved_only=True, bits=self.bits)
        found = program.point_on_face(program.refined(side.deadline))
        return found and (
            *found[: side.actions],
            *(u * side.lift_scale(block) for u in found[side.actions :]),
        )


def guesses(frame: Frame, replies: Replies, sample: Sequence[Rational]) -> Iterator[Formula]:
    """Formulas that are the best reply at the cell's vertices, or around the point with coordinates `sample`."""
    if formula := _stationary(frame, replies, sample):
        yield formula
    for guess in (_interpolated, _fitted) if frame.side.is_curved else ():
        if formula := guess(frame, replies):
            yield formula


def _interpolated(frame: Frame, replies: Replies) -> Formula | None:
    """Where the best reply is smooth, the error of interpolation costs only its square."""
    found = [reply for vertex in frame.vertices if (reply := replies.at(vertex))]
    if len(found) < len(frame.vertices):
        return None
    columns, weights = list(zip(*found)), frame.ring.gens()
    mix = [frame.combine(column, weights) for column in columns[: frame.side.actions]]
    return Formula(mix, [sum(weights) * frame.combine(column, frame.mu) for column in columns[len(mix) :]])


def _fitted(frame: Frame, replies: Replies) -> Formula | None:
    """The linear formula that is proportional to the best reply at several inner points.

    It serves where several cones bind at once and leave no room anywhere.
    """
    size, actions = len(frame.vertices), frame.side.actions
    if frame.side.constraints.auxiliary or size * actions > _MAX_FITTED:
        return None
    random, equations = Random(0), []
    for _ in range(2 * size + 1):
        frame.deadline.check()
        mu = [random.randint(1, 9) for _ in range(size)]
        if not (reply := replies.at(frame.point(mu))):
            return None
        x = primitive(reply)
        equations += [
            [m * (sum(x) * (b == a) - x[a]) for b in range(actions) for m in mu] for a in range(actions)
        ]
        if not (kernel := null_space(equations, size * actions)):
            return None
    weights = kernel[0] if sum(kernel[0]) > 0 else opposite(kernel[0])
    return Formula(
        [frame.combine(weights[a * size : (a + 1) * size], frame.ring.gens()) for a in range(actions)], []
    )


def _stationary(frame: Frame, replies: Replies, sample: Sequence[Rational]) -> Formula | None:
    """Keep the constraints that bind at the sample binding, and solve for the best reply by Cramer's rule."""
    side, point = frame.side, frame.point(sample)
    if (reply := replies.at(point)) is None:
        return None
    matrix = side.system.at_vertex(point)
    values = [dot([*row, *lift], reply) for row, lift in zip(matrix, side.system.lifts)]
    used = [j for j, value in enumerate(reply) if value or j >= side.actions]
    rows = [[row[j] for j in used] for row in frame.rows]
    if side.is_curved:
        equations = _lagrange_conditions(frame, rows, values, [j < side.actions for j in used])
    else:
        room = min((values[k] / side.units[k] for k in side.binding if side.units[k]), default=0)
        tight = [k for k in side.binding if values[k] == room * side.units[k]]
        equations = [[*rows[k], frame.ring.constant(-side.units[k])] for k in tight]
    kernel = _kernel(frame, equations, sample) if equations else None
    if kernel is None:
        return None
    solution = dict(zip(used, kernel))
    entries = [solution.get(j, frame.zero) for j in range(len(reply))]
    common = reduce(fmpq_mpoly.gcd, entries)
    if not common or not (
        total := sum((p / common)(*map(to_flint, sample)) for p in entries[: side.actions])
    ):
        return None
    entries = [entry / common for entry in entries]
    unit = max(abs(c) for entry in entries for c in entry.coeffs()) * (1 if total > 0 else -1)
    entries = [entry / unit for entry in entries]
    return Formula(entries[: side.actions], entries[side.actions :])


def _lagrange_conditions(
    frame: Frame, rows: list[Row], values: Sequence[Rational], in_mix: list[bool]
) -> list[Row]:
    """The tightest cone's quadratic form is stationary on the face. Unknowns: (x, u), then the multipliers."""
    constraints = frame.side.constraints
    if not constraints.cones:
        return []
    linear, cones, _ = constraints.blocks(range(len(rows)))

    def fullness(number: int) -> Rational:
        left, right, *terms = (values[k] for k in cones[number])
        return Fraction(dot(constraints.cones[number].weights, [t * t for t in terms])) / (left * right or 1)

    number = max(range(len(cones)), key=fullness)
    (left, right, *terms), weights = (rows[k] for k in cones[number]), constraints.cones[number].weights
    face = [rows[k] for k in linear if not values[k] and k in frame.side.binding]
    size = range(len(in_mix))
    hessian = [
        [
            left[i] * right[j] + right[i] * left[j] - 2 * frame.combine(weights, [t[i] * t[j] for t in terms])
            for j in size
        ]
        for i in size
    ]
    gradient = [[*hessian[i], *(row[i] for row in face), frame.ring.constant(int(in_mix[i]))] for i in size]
    return [*gradient, *([*row, *[frame.zero] * (len(face) + 1)] for row in face)]


def _kernel(frame: Frame, equations: list[Row], sample: Sequence[Rational]) -> Row | None:
    """A polynomial solution of homogeneous equations, with the rank that they have at the sample."""
    point = list(map(to_flint, sample))
    numeric = [[from_flint(entry(*point)) for entry in row] for row in equations]
    independent, pivots = list(echelon(list(zip(*numeric)))), echelon(numeric)
    # Of the free unknowns, keep one that moves the first, which is a weight of the mix.
    free = next(
        (
            j
            for j in reversed(range(len(numeric[0])))
            if j not in pivots and (0 not in pivots or pivots[0][j])
        ),
        None,
    )
    degree = sum(max(entry.total_degree() for entry in equations[i]) for i in independent)
    if (
        free is None
        or comb(min(degree, 2 * len(independent)) + len(point) - 1, len(point) - 1) > _MAX_MONOMIALS
    ):
        return None
    columns = [*pivots, free]
    rows = [[equations[i][j] for j in columns] for i in independent]
    previous = frame.ring.constant(1)
    for step in range(len(rows)):  # fraction-free Gauss–Jordan (Bareiss 1968)
        swap = next(i for i in range(step, len(rows)) if rows[i][step])
        rows[step], rows[swap] = rows[swap], rows[step]
        source = rows[step]
        for row in rows[:step] + rows[step + 1 :]:
            frame.deadline.check()
            row[:] = [
                (source[step] * entry - row[step] * other) / previous for entry, other in zip(row, source)
            ]
        previous = source[step]
        if len(previous) * previous.leading_coefficient().height_bits() > _MAX_BITS:
            return None
    solution = dict(zip(columns, [*(-row[-1] for row in rows), previous]))
    return [solution.get(j, frame.zero) for j in range(len(numeric[0]))]
