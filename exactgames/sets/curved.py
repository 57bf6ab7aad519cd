"""Convex sets with second-order cones or matrix inequalities among their constraints.

Points are guessed in floats, in a chart in which the set has about unit size, and then rounded until they meet the
constraints exactly. So a point that is given is always in the set, though it may be only nearly the best.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import log10
from typing import TYPE_CHECKING, Any, NamedTuple

from exactgames.checker.sets import Conic, substituted
from exactgames.exact.errors import InputError
from exactgames.exact.linear import solve
from exactgames.exact.numbers import to_fraction
from exactgames.exact.polynomials import And, affine, in_cone, ring
from exactgames.exact.result import TupleResult
from exactgames.exact.rounding import on_grid, onto, root_bounds, simplest_near
from exactgames.exact.vectors import Rational, Vector, dot, over_common_denominator, primitive
from exactgames.limits.deadline import Deadline
from exactgames.sets.convex import ConvexSet, EuclideanBall, moved, tidy
from exactgames.tables.arguments import to_vector

if TYPE_CHECKING:
    from exactgames.sets.conic import ConicProgram, Feasibility, Guess

_SOLVER_SECONDS = 30  # for Z3, on the rare set whose constraints only just touch


class _ProjectionFields(NamedTuple):
    point: Vector
    error: Fraction
    lower: Fraction
    upper: Fraction


class Projection(_ProjectionFields, TupleResult):
    """`point` is in the set, and at most `error` away from the nearest point; it is that point if the error is 0.

    The squared distance to the set lies between `lower` and `upper`.
    """


class _Chart(NamedTuple):
    """The constraints on v, where (z, u) = origin + unit·v."""

    origin: Vector
    unit: Fraction
    conic: Conic

    def inward(self, point: Vector) -> Vector:
        return tuple((value - start) / self.unit for value, start in zip(point, self.origin))

    def outward(self, local: Vector) -> Vector:
        return tuple(start + self.unit * value for value, start in zip(local, self.origin))


class CurvedSet(ConvexSet):
    """A convex set such as a ball, an ellipsoid or a spectrahedron. Its nearest points may be irrational."""

    def contains(self, point: Any) -> bool:
        z = to_vector(point, "point", self.dimension)
        return not self._slice(z).is_empty if self.auxiliary else self.holds_at(z)

    def _slice(self, z: Sequence[Rational]) -> ConvexSet:
        """The auxiliary values that go with z."""
        numerators, denominator = over_common_denominator(z)
        forms = [
            (*(denominator * c for c in f[self.dimension : -1]), dot(f, numerators) + denominator * f[-1])
            for f in self.forms
        ]
        conic = substituted(self, forms, self.auxiliary)
        return CurvedSet(self.auxiliary, tidy(conic.inequalities), 0, conic.cones, conic.matrices)

    @cached_property
    def _chart(self) -> "_Chart":
        """Coordinates in which the set is near the origin and of about unit size, as floats need."""
        terms = [term for cone in self.cones for term in cone.terms]
        terms = terms or [form for matrix in self.matrices for row in matrix for form in row]
        center = solve([term[:-1] for term in terms], [-term[-1] for term in terms]) if terms else None
        origin = center or (Fraction(0),) * (self.dimension + self.auxiliary)
        centered = moved(self, origin)
        sizes = [
            Fraction(abs(f[-1]), top) for f in centered.forms if f[-1] and (top := max(map(abs, f[:-1])))
        ]
        for left, right, weights, squared in centered.cones:
            top = max((w * c * c for w, t in zip(weights, squared) for c in t[:-1]), default=0)
            if top and left[-1] * right[-1] > 0:  # the radius of a ball says more than any facet
                sizes = [root_bounds(Fraction(left[-1] * right[-1], top), 4)[1]]
        size = sorted(sizes)[len(sizes) // 2] if sizes else Fraction(1)
        # A power of ten keeps users' decimals simple.
        unit = Fraction(10) ** round(log10(size.numerator) - log10(size.denominator))
        return _Chart(origin, unit, moved(self, origin, unit))

    @cached_property
    def _feasibility(self) -> "Feasibility":
        from exactgames.sets.conic import feasibility

        return feasibility(self._chart.conic)

    @cached_property
    def refutation(self) -> Vector | None:
        return self._feasibility.refutation

    @cached_property
    def is_empty(self) -> bool:
        point, refutation = self._feasibility
        if point is not None or refutation is not None:
            return point is None
        from exactgames.solvers.z3 import satisfy

        values = [affine(ring(self.dimension + self.auxiliary), form) for form in self.forms]
        status = satisfy(And(in_cone(self, values)), Deadline.after(_SOLVER_SECONDS)).status
        if status == "unknown":
            raise InputError(
                "the set's constraints only just touch, and whether they meet could not be settled"
            )
        return status == "unsat"

    @cached_property
    def _inside(self) -> Vector:
        """A point of the chart with as much slack as there is."""
        if (point := self._feasibility.point) is None:
            raise InputError(
                "the set is empty" if self.is_empty else "no rational point of the set was found"
            )
        return point

    def _points_near(self, program: "ConicProgram", guess: "Guess") -> Iterator[Vector]:
        """Points of the chart that meet the constraints, ever farther from an optimum on the boundary."""
        equations = program.equations
        simple = simplest_near(guess.point, guess.sure_bits)
        yield from filter(program.conic.holds_at, (simple, onto(equations, on_grid(guess.point, guess.bits))))
        for bits in range(guess.bits - 4, -1, -max(4, guess.bits // 16)):
            inward = [v + (inner - v) / (1 << bits) for v, inner in zip(guess.point, self._inside)]
            if program.conic.holds_at(point := onto(equations, on_grid(inward, bits + 8))):
                yield point
        if (on_face := program.point_on_face(guess)) is not None:
            yield on_face
        yield self._inside

    def support_point(self, direction: Any) -> Vector | None:
        p = to_vector(direction, "direction", self.dimension)
        if self.as_ball:
            return _farthest_in_ball(self.as_ball, primitive(p))
        from exactgames.sets.conic import ConicProgram

        program = ConicProgram(self._chart.conic, [-entry / (max(abs(v) for v in p) or 1) for entry in p])
        if not program.optimum.solved:
            return None
        return self._chart.outward(next(self._points_near(program, program.guess())))

    def project(self, point: Any, precision: Any = "1e-12") -> Projection:
        """The nearest point of the set: exact where it is a simple fraction, else to within `precision`.

        >>> from exactgames import ball
        >>> ball([0, 0], 1).project([3, 4]).point
        (Fraction(3, 5), Fraction(4, 5))
        """
        z, tolerance = to_vector(point, "point", self.dimension), to_fraction(precision)
        if tolerance <= 0:
            raise InputError("precision: must be positive")
        if self.contains(z):
            return Projection(z, Fraction(0), Fraction(0), Fraction(0))
        bits = 3 * (32 + int(self._chart.unit / tolerance).bit_length())
        found = self._enclose_projection(z, bits)
        return found if found.error <= tolerance else self._enclose_projection(z, 4 * bits)

    def _enclose_projection(self, z: Vector, bits: int) -> Projection:
        """A point c of the set is within √(|z − c|² − d²) of the projection, and tangents bound d from below."""
        from exactgames.sets.conic import ConicProgram, Outer

        local = self._chart.inward(z)
        far = max(Fraction(1), *(abs(v) for v in local))
        program = ConicProgram(self._chart.conic, [-v / far for v in local], [1 / far] * len(z), bits=bits)
        if not program.optimum.solved and self.is_empty:
            raise InputError("the set is empty, so it has no nearest point")
        guess = program.refined()
        nearest = self._chart.outward(next(self._points_near(program, guess)))[: self.dimension]
        upper = sum((a - b) ** 2 for a, b in zip(z, nearest))
        dual = program.standard.multipliers(guess.dual)
        simple = simplest_near([w / (max(map(abs, dual)) or 1) for w in dual], guess.sure_bits)
        outer = Outer(self, [*program.outer(guess).cuts, *filter(self.in_dual_cone, [simple])])
        lower = outer.polyhedron.squared_distance(z)
        return Projection(nearest, root_bounds(upper - lower, 8)[1], lower, Fraction(upper))


def _farthest_in_ball(ball: EuclideanBall, direction: Sequence[int]) -> Vector:
    """Directions in larger integers can be nearer each other, so their points are given more digits."""
    bits = 24 + 2 * max(map(abs, direction)).bit_length()
    length = root_bounds(dot(direction, direction), bits)[1] or 1
    stretch = root_bounds(ball.squared_radius, bits)[0] / length
    return tuple(middle + stretch * entry for middle, entry in zip(ball.center, direction))
