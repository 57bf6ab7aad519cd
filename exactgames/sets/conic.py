"""Points of a conic set, and proofs that it has none: proposed in floating point, confirmed exactly."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import log2
from typing import NamedTuple

import numpy as np

from exactgames.checker.polynomials import Polynomial, combine, linear
from exactgames.checker.sets import Conic, Form
from exactgames.exact.linear import to_flint
from exactgames.exact.rounding import on_grid, onto, precisions, simplest_near
from exactgames.exact.vectors import Rational, Vector, dot, primitive
from exactgames.limits.deadline import NEVER, Deadline
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.standard import Standard
from exactgames.solvers.conic import ConeLayout, Floats, minimize
from exactgames.solvers.newton import refine

FLOAT_BITS = 34
"""About how many bits of a floating-point optimum are right."""
TOLERANCE = 1e-8
"""Floats cannot tell the sign of a smaller slack."""
# Exact cutting planes lengthen their numbers at each round, so they are for few variables and rounds.
_CUTTING_WIDTH, _CUTTING_ROUNDS = 20, 12


class Guess(NamedTuple):
    """A point (z, u) with a dual vector in standard coordinates, believed right to `bits` bits."""

    point: Vector
    dual: Vector
    bits: int

    @property
    def sure_bits(self) -> int:
        """Fewer bits, for tests that must hold even if the guess is worse than believed."""
        return self.bits * 2 // 3


class ConicProgram:
    """Minimise cost·v + Σ curvature_i·v_i²/2 over the points v = (z, u) that meet a set's constraints.

    Without a cost, the program looks for the point with most `slack` in the constraints (in the curved ones
    alone if `curved_only`), which is negative if the set is empty. The slack is then a last variable.
    """

    def __init__(
        self,
        conic: Conic,
        cost: Sequence[Rational] | None = None,
        curvature: Sequence[Rational] | None = None,
        *,
        curved_only: bool = False,
        bits: int = 64,
    ) -> None:
        self.conic, self.bits, self.standard = conic, bits, Standard(conic, bits=bits + 16)
        self.width = conic.dimension + conic.auxiliary
        self.center = self.standard.layout.center(curved_only=curved_only) if cost is None else None
        # The slack's small curvature keeps it finite when the set is unbounded.
        self.cost = [*[0] * self.width, -1] if cost is None else [*cost, *[0] * (self.width - len(cost))]
        self.curvature: list[Rational] = [*(curvature or ()), *[0] * (len(self.cost) - len(curvature or ()))]
        forms = self.standard.floats
        if self.center is not None:
            self.curvature[-1] = Fraction(1, 16)
            forms = np.insert(forms, -1, -self.center, 1)
        self.optimum = minimize(
            np.array(self.cost, float), forms, self.layout, np.array(self.curvature, float)
        )

    @property
    def layout(self) -> ConeLayout:
        return self.standard.layout

    @property
    def slack(self) -> float:
        return float(self.optimum.point[-1]) if self.optimum.solved else -1.0

    def guess(self) -> Guess:
        return Guess(exactly(self.optimum.point[: self.width]), exactly(self.optimum.dual), FLOAT_BITS)

    def refined(self, deadline: Deadline = NEVER) -> Guess:
        """The optimum to `bits` bits, by Newton's method on the optimality conditions."""
        rows, size = self.standard.exact, len(self.cost)
        if self.center is not None:
            rows = [[*row[:-1], -int(e), row[-1]] for row, e in zip(rows, self.center)]
        slack = [combine([(1, linear(row[:-1])), (row[-1], {(): 1})]) for row in rows]
        dual: list[Polynomial] = [{(size + r,): 1} for r in range(len(rows))]
        stationary = [
            combine([(-to_flint(cost), {(): 1}), (-to_flint(bend), {(i,): 1}), *zip(column, dual)])
            for i, (cost, bend, column) in enumerate(zip(self.cost, self.curvature, zip(*rows)))
        ]
        start = np.concatenate([self.optimum.point, self.optimum.dual])
        equations = [*stationary, *self.layout.complementarity(slack, dual)]
        root, bits = refine(equations, start, self.bits, deadline)
        return Guess(root[: self.width], root[size:], max(bits, FLOAT_BITS))

    def face(self, guess: Guess) -> list[Form]:
        """The set's equations, and the facets that the guess touches."""
        forms = [self.conic.forms[k] for k in self.standard.linear]
        point = primitive((*guess.point, 1))
        touched = [f for f in forms if dot(f, point) << guess.sure_bits <= point[-1] * max(map(abs, f))]
        return list(dict.fromkeys([*self.equations, *touched]))

    @property
    def equations(self) -> list[Form]:
        return [self.conic.forms[k] for k in self.standard.opposites]

    def point(self, guess: Guess) -> Vector | None:
        """A point that meets the constraints exactly, rounded from the guess as coarsely as its slack allows."""
        if self.slack > TOLERANCE:
            forms, grids = self.equations, precisions(max(2, int(-log2(self.slack))), guess.bits)
        else:  # the set is flat here, and only a simple point on its face has a chance
            forms, grids = self.face(guess), precisions(5, 20)
        for bits in grids:
            if self.conic.holds_at(point := onto(forms, on_grid(guess.point, bits))):
                return point
        return self.point_on_face(guess)

    def point_on_face(self, guess: Guess) -> Vector | None:
        """The guess as simple fractions if it looks like them, or else moved exactly onto its face."""

        def candidates() -> Iterator[Vector]:
            simple = simplest_near(guess.point, guess.sure_bits)
            if max(value.denominator for value in simple).bit_length() < guess.bits // 4:
                yield simple
            face, needed = self.face(guess), 16 + int(-log2(max(self.slack, TOLERANCE)))
            for bits in precisions(min(needed, guess.bits), guess.bits):
                yield onto(face, on_grid(guess.point, bits))
            yield from (simplest_near(guess.point, bits) for bits in (20, 10))

        return next(filter(self.conic.holds_at, candidates()), None)

    def outer(self, guess: Guess) -> "Outer":
        """Tangent planes around the guess's dual vector, at a wide and at a narrow spread."""
        spreads = (Fraction(1, 1 << guess.bits * share // 8) for share in (4, 7))
        cuts = [cut for spread in spreads for cut in self.standard.cuts(guess.dual, spread)]
        return Outer(self.conic, cuts)


class Outer:
    """The polyhedron that a set's linear constraints and some `cuts` from its dual cone put around it."""

    def __init__(self, conic: Conic, cuts: Sequence[Sequence[Rational]]) -> None:
        self.conic, self.cuts = conic, list(dict.fromkeys(map(primitive, cuts)))
        columns = list(zip(*conic.forms))
        tangents = (tuple(dot(cut, column) for column in columns) for cut in self.cuts)
        self.polyhedron = Polyhedron(conic.dimension, (*conic.inequalities, *tangents), conic.auxiliary)

    def multipliers(self, weights: Sequence[Rational]) -> Vector:
        """From weights on the polyhedron's inequalities to multipliers on the set's forms."""
        count = len(self.conic.inequalities)
        own = [*weights[:count], *[0] * (len(self.conic.forms) - count)]
        return tuple(
            Fraction(w + dot(weights[count:], [cut[k] for cut in self.cuts])) for k, w in enumerate(own)
        )

    def refutation(self) -> Vector | None:
        """Multipliers that add the set's forms up to a negative constant, if the polyhedron is empty."""
        weights = self.polyhedron.refutation
        return None if weights is None else self.multipliers(weights)


class Feasibility(NamedTuple):
    """A point of a set or a refutation of its constraints; neither if the search could not tell."""

    point: Vector | None = None
    refutation: Vector | None = None


def feasibility(conic: Conic, deadline: Deadline = NEVER, program: ConicProgram | None = None) -> Feasibility:
    """Look for a point of the set or a proof that it is empty, in high precision if floats cannot tell."""
    program = program or ConicProgram(conic, bits=working_bits(conic))
    for attempt in (program.guess, lambda: program.refined(deadline)):
        guess = attempt()
        if program.slack > -TOLERANCE and (point := program.point(guess)) is not None:
            return Feasibility(point=point)
        if program.slack < TOLERANCE and (refutation := program.outer(guess).refutation()) is not None:
            return Feasibility(refutation=refutation)
    return _by_cutting_planes(program, guess, deadline) if program.width <= _CUTTING_WIDTH else Feasibility()


def _by_cutting_planes(program: ConicProgram, guess: Guess, deadline: Deadline) -> Feasibility:
    """Slow but exact: for optima so degenerate that Newton's method cannot resolve them."""
    cuts: list[Vector] = []
    for _ in range(_CUTTING_ROUNDS):
        deadline.check()
        outer = Outer(program.conic, cuts)
        if (refutation := outer.refutation()) is not None:
            return Feasibility(refutation=refutation)
        lifted = Polyhedron(program.width, outer.polyhedron.inequalities)
        nearest = lifted.project(on_grid(guess.point, FLOAT_BITS))
        if program.conic.holds_at(nearest):
            return Feasibility(point=nearest)
        if not (new := program.standard.separating(nearest, program.bits // 2)):
            break
        cuts += new
    return Feasibility()


def working_bits(conic: Conic) -> int:
    """Enough precision to see a margin as thin as the set's own numbers suggest."""
    weights = (cone.weights for cone in conic.cones)
    return 128 + 2 * max(abs(entry).bit_length() for form in (*conic.forms, *weights) for entry in form)


def exactly(values: Floats) -> Vector:
    return tuple(map(Fraction, values.tolist()))
