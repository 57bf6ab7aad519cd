"""Polyhedra and their exact geometry."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from exactgames.checker.cells import orthant
from exactgames.checker.cones import generators
from exactgames.checker.sets import Form
from exactgames.exact.errors import InputError
from exactgames.exact.linear import solve
from exactgames.exact.vectors import Matrix, Rational, Vector, dot, opposite, primitive
from exactgames.limits.deadline import NEVER, Deadline
from exactgames.sets.convex import ConvexSet, tidy
from exactgames.sets.target import Target
from exactgames.solvers.lp import Solution, maximize
from exactgames.tables.arguments import to_vector


class Hull(NamedTuple):
    """co(vertices) + cone(rays) + span(lines). With lines, a vertex stands for a smallest face."""

    vertices: Matrix
    rays: tuple[Form, ...]
    lines: tuple[Form, ...]


class Polyhedron(ConvexSet):
    """The z for which some u makes every form of `inequalities` non-negative at (z, u, 1).

    Build one with `halfspaces`, `hull`, `box` or `ball`. Auxiliary variables u appear only where the facets
    would be too many to list.
    """

    def contains(self, point: Any) -> bool:
        return self.separate(to_vector(point, "point", self.dimension)) is None

    def separate(self, point: Sequence[Rational]) -> Form | None:
        """A form of z that is >= 0 on the set and negative at the point, or None if the point is inside."""
        d = self.dimension
        *scaled, one = primitive((*point, 1))
        values = [dot(form, scaled) + form[-1] * one for form in self.inequalities]
        if not self.auxiliary:
            return next((form for form, value in zip(self.inequalities, values) if value < 0), None)
        rows = [[-entry for entry in form[d:-1]] for form in self.inequalities]
        lift = maximize([0] * self.auxiliary, rows, values, free=self.auxiliary)
        return None if lift.status == "optimal" else primitive(self.valid_inequality(lift.dual))

    def maximize(self, direction: Sequence[Rational], deadline: Deadline = NEVER) -> Solution:
        """The linear program max ⟨direction, z⟩. Its point is (z, u), and its dual weighs `inequalities`."""
        rows = [[-entry for entry in form[:-1]] for form in self.inequalities]
        bounds = [form[-1] for form in self.inequalities]
        objective = [*direction, *[0] * self.auxiliary]
        return maximize(objective, rows, bounds, free=len(objective), deadline=deadline)

    @cached_property
    def is_empty(self) -> bool:
        return self.refutation is not None

    @cached_property
    def refutation(self) -> Vector | None:
        found = self.maximize([0] * self.dimension)
        return found.dual if found.status == "infeasible" else None

    def support(self, direction: Any) -> Fraction | None:
        """The support function sup ⟨direction, z⟩, or None where it is +∞."""
        point = self.support_point(direction)
        return None if point is None else dot(to_vector(direction), point)

    def support_point(self, direction: Any) -> Vector | None:
        best = self.maximize(to_vector(direction, "direction", self.dimension))
        if best.status == "infeasible":
            raise InputError("the set is empty, so it has no support function")
        return best.point if best.status == "optimal" else None

    def project(self, point: Any) -> Vector:
        """The nearest point of the set in the Euclidean norm."""
        z = nearest = to_vector(point, "point", self.dimension)
        if not self.auxiliary:
            return _project(self.inequalities, z)
        cuts: list[Form] = []  # finitely many can arise: each comes from a basis of one linear program
        while (cut := self.separate(nearest)) is not None:
            cuts.append(cut)
            nearest = _project(cuts, z)
        return nearest

    def squared_distance(self, point: Any) -> Fraction:
        """The square of the Euclidean distance from the point to the set."""
        z = to_vector(point, "point", self.dimension)
        offset = [a - b for a, b in zip(z, self.project(z))]
        return dot(offset, offset)

    def normal_cone(self, point: Any) -> tuple[Form, ...]:
        """Vectors that generate the cone of outward normals at a point of the set; none in the interior."""
        z = to_vector(point, "point", self.dimension)
        if not self.contains(z):
            raise InputError("point: the normal cone is defined at points of the set only")
        active = (form for form in self.unlifted.inequalities if dot(form, (*z, 1)) == 0)
        return tuple(primitive([-entry for entry in form[:-1]]) for form in active)

    @cached_property
    def generators(self) -> Hull:
        """The set as a convex hull. Their number can be exponential in the dimension."""
        d, width = self.dimension, self.dimension + self.auxiliary + 1
        lines, rays = generators([(0,) * (width - 1) + (1,), *self.inequalities], width)
        vertices = tuple(tuple(Fraction(entry, ray[-1]) for entry in ray[:d]) for ray in rays if ray[-1])
        if not vertices:
            return Hull((), (), ())
        directions = tuple(ray[:d] for ray in rays if not ray[-1])
        return Hull(vertices, directions, tuple(line[:d] for line in lines))

    @cached_property
    def unlifted(self) -> "Polyhedron":
        """The same set without auxiliary variables. Its facets can be exponentially many."""
        return self.eliminate(None) if self.auxiliary else self

    def eliminate(self, limit: int | None) -> "Polyhedron":
        """Add up the inequalities in each extreme way that cancels u. Raises TooManyRays past `limit` ways."""
        lifts = list(zip(*self.inequalities))[self.dimension : -1]
        count = len(self.inequalities)
        conditions = [*orthant(count).vertices, *(side for lift in lifts for side in (lift, opposite(lift)))]
        _, multipliers = generators(conditions, count, limit)
        return Polyhedron(self.dimension, tidy(map(self.valid_inequality, multipliers)))

    def includes(self, other: "Polyhedron") -> bool:
        """Whether `other` is a subset."""
        if other.is_empty:
            return True
        for form in set(self.unlifted.inequalities).difference(other.inequalities):
            farthest = other.support(opposite(form[:-1]))
            if farthest is None or farthest > form[-1]:
                return False
        return True

    def same_set(self, other: Target) -> bool:
        if not isinstance(other, Polyhedron) or other.dimension != self.dimension:
            return False
        if other.auxiliary == self.auxiliary and set(other.inequalities) == set(self.inequalities):
            return True
        return not (self.auxiliary or other.auxiliary) and self.includes(other) and other.includes(self)


def from_generators(
    dimension: int,
    vertices: Sequence[Sequence[Rational]],
    rays: Sequence[Sequence[Rational]] = (),
    limit: int | None = None,
) -> Polyhedron:
    """co(vertices) + cone(rays) by its equations and facets. Raises TooManyRays past `limit` facets."""
    if not vertices:
        return Polyhedron(dimension, ((0,) * dimension + (-1,),))
    points = [primitive((*vertex, 1)) for vertex in vertices]
    equations, facets = generators([*points, *(primitive((*ray, 0)) for ray in rays)], dimension + 1, limit)
    finite = [facet for facet in facets if any(dot(facet, point) == 0 for point in points)]
    return Polyhedron(dimension, tidy([*(side for e in equations for side in (e, opposite(e))), *finite]))


def _project(inequalities: Sequence[Form], z: Vector) -> Vector:
    """Least distance as non-negative least squares (Lawson and Hanson 1974, ch. 23)."""
    *scaled, one = primitive((*z, 1))
    rays = [(*form[:-1], -dot(form, (*scaled, one))) for form in inequalities]
    weights = nearest_combination(rays, [0] * len(z) + [1])
    *step, height = (sum(w * rays[k][i] for k, w in weights.items()) for i in range(len(z) + 1))
    if height == 1:
        raise InputError("the set is empty, so it has no nearest point")
    return tuple(value + Fraction(move) / ((1 - height) * one) for value, move in zip(z, step))


def nearest_combination(rays: Sequence[Sequence[Rational]], goal: Sequence[Rational]) -> dict[int, Fraction]:
    """The positive weights, by index, of the point of cone(rays) nearest to `goal` (Lawson and Hanson 1974)."""
    weights: dict[int, Fraction] = {}
    while True:
        residual = primitive(
            [g - sum(w * rays[k][i] for k, w in weights.items()) for i, g in enumerate(goal)]
        )
        gains = [dot(ray, residual) for ray in rays]
        if max(gains, default=0) <= 0:
            return weights
        weights[gains.index(max(gains))] = Fraction(0)
        while True:
            used = [rays[k] for k in weights]
            best = solve([[dot(r, s) for s in used] for r in used], [dot(ray, goal) for ray in used])
            assert best is not None  # normal equations always have a solution
            # Walk towards the unconstrained optimum, and drop the weights that reach zero first.
            step = min((w / (w - b) for w, b in zip(weights.values(), best) if b < 0), default=1)
            weights = {k: moved for (k, w), b in zip(weights.items(), best) if (moved := w + step * (b - w))}
            if step == 1:
                break
