"""Closed convex sets, described by cones."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from exactgames.checker.sets import Cone, Conic, Form, all_of, substituted
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Rational, Vector, dot, primitive
from exactgames.exact.words import rows_json
from exactgames.sets.target import Target


class EuclideanBall(NamedTuple):
    center: Vector
    squared_radius: Fraction


class ConvexSet(Conic, Target):
    """A closed convex set: a `Polyhedron`, or a `CurvedSet` if it has cones or matrices."""

    __repr__ = Target.__repr__

    @cached_property
    @abstractmethod
    def is_empty(self) -> bool:
        """Whether the set has no point."""

    @cached_property
    @abstractmethod
    def refutation(self) -> Vector | None:
        """Multipliers that add the forms up to a negative constant, if the set is empty and they were found."""

    @abstractmethod
    def project(self, point: Any) -> Any:
        """The nearest point of the set."""

    @abstractmethod
    def support_point(self, direction: Any) -> Vector | None:
        """A point (z, u) that meets the constraints and maximises ⟨direction, z⟩, nearly if the set is curved.

        None if there is no maximum.
        """

    @cached_property
    def as_ball(self) -> EuclideanBall | None:
        """The centre and squared radius, if the set is written as a Euclidean ball."""
        if self.inequalities or self.auxiliary or self.matrices or len(self.cones) != 1:
            return None
        left, right, weights, terms = self.cones[0]
        if any(left[:-1] + right[:-1]) or min(left[-1], right[-1]) < 0 or len(terms) != self.dimension:
            return None
        # Each term must be c·(z_i − center_i) for an axis i of its own, and all must have one weight·c².
        center, stretches = {}, set()
        for weight, (*normal, constant) in zip(weights, terms):
            if len(axes := [i for i, c in enumerate(normal) if c]) != 1:
                return None
            center[axes[0]] = Fraction(-constant, normal[axes[0]])
            stretches.add(weight * normal[axes[0]] ** 2)
        if len(center) < self.dimension or len(stretches) > 1:
            return None
        squared_radius = Fraction(left[-1] * right[-1], stretches.pop())
        return EuclideanBall(tuple(center[i] for i in range(self.dimension)), squared_radius)

    def to_json(self) -> dict[str, Any]:
        def cone(cone: Cone) -> dict[str, Any]:
            left, right, weights, *terms = rows_json([cone.left, cone.right, cone.weights, *cone.terms])
            return {"left": left, "right": right, "weights": weights, "terms": terms}

        parts = {
            "inequalities": rows_json(self.inequalities),
            "auxiliary": self.auxiliary,
            "cones": list(map(cone, self.cones)),
            "matrices": [list(map(rows_json, matrix)) for matrix in self.matrices],
        }
        return {"convex": {key: part for key, part in parts.items() if part or key == "inequalities"}}

    def __and__(self, other: "ConvexSet") -> "ConvexSet":
        return intersection(self, other)


def tidy(inequalities: Iterable[Sequence[Rational]]) -> tuple[Form, ...]:
    """The inequalities in coprime integers, without repeats and without those that hold everywhere."""
    distinct = dict.fromkeys(map(primitive, inequalities))
    return tuple(form for form in distinct if any(form[:-1]) or form[-1] < 0)


def intersection(first: ConvexSet, *others: ConvexSet) -> ConvexSet:
    """The common part of convex sets. Each keeps its own auxiliary variables."""
    sets, dimension = (first, *others), first.dimension
    if any(other.dimension != dimension for other in others):
        raise InputError(f"sets of dimensions {[part.dimension for part in sets]} cannot be intersected")
    auxiliary = sum(part.auxiliary for part in sets)
    parts, before = [], 0
    for part in sets:
        after = auxiliary - before - part.auxiliary
        forms = [(*f[:dimension], *[0] * before, *f[dimension:-1], *[0] * after, f[-1]) for f in part.forms]
        parts.append(substituted(part, forms, dimension))
        before += part.auxiliary
    whole, kind = all_of(parts), type(next((part for part in sets if part.cones or part.matrices), first))
    return kind(dimension, tidy(whole.inequalities), auxiliary, whole.cones, whole.matrices)


def moved(conic: Conic, origin: Sequence[Rational], unit: Rational = 1) -> Conic:
    """The constraints on v, where (z, u) = origin + unit·v. A short origin is padded with zeros."""
    *shift, stretch, one = primitive((*origin, unit, 1))
    forms = [(*(stretch * c for c in form[:-1]), one * form[-1] + dot(form, shift)) for form in conic.forms]
    return substituted(conic, forms, conic.dimension)
