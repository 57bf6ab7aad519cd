"""Closed convex sets, described by cones."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from exactgames.checker.reading import Rational, primitive, text
from exactgames.checker.sets import Cone, Conic, Form
from exactgames.exact.errors import InputError
from exactgames.exact.numbers import Vector
from exactgames.model.target import Target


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

    def to_json(self) -> dict[str, Any]:
        def written(forms: Iterable[Form]) -> list[list[str]]:
            return [list(map(text, form)) for form in forms]

        def cone(cone: Cone) -> dict[str, Any]:
            left, right, weights, *terms = written([cone.left, cone.right, cone.weights, *cone.terms])
            return {"left": left, "right": right, "weights": weights, "terms": terms}

        optional = {
            "auxiliary": self.auxiliary,
            "cones": list(map(cone, self.cones)),
            "matrices": [list(map(written, matrix)) for matrix in self.matrices],
        }
        return {
            "convex": {"inequalities": written(self.inequalities)} | {k: v for k, v in optional.items() if v}
        }

    def __and__(self, other: "ConvexSet") -> "ConvexSet":
        return intersection(self, other)


def convex_set(
    dimension: int,
    inequalities: Iterable[Sequence[Rational]] = (),
    auxiliary: int = 0,
    cones: Iterable[Cone] = (),
    matrices: Iterable[tuple[tuple[Form, ...], ...]] = (),
) -> ConvexSet:
    """The set with these constraints (see `Conic`), as the class that fits it."""
    from exactgames.model.polyhedron import Polyhedron

    parts = (dimension, tidy(inequalities), auxiliary, tuple(cones), tuple(matrices))
    if not parts[3] and not parts[4]:
        return Polyhedron(*parts)
    from exactgames.model.curved import CurvedSet

    return CurvedSet(*parts)


def tidy(inequalities: Iterable[Sequence[Rational]]) -> tuple[Form, ...]:
    """The inequalities in coprime integers, without repeats and without those that hold everywhere."""
    return tuple(
        form for form in dict.fromkeys(map(primitive, inequalities)) if any(form[:-1]) or form[-1] < 0
    )


def intersection(first: ConvexSet, *others: ConvexSet) -> ConvexSet:
    """The common part of convex sets. Each keeps its own auxiliary variables."""
    sets, dimension = (first, *others), first.dimension
    if any(other.dimension != dimension for other in others):
        raise InputError(f"sets of dimensions {[part.dimension for part in sets]} cannot be intersected")
    auxiliary = sum(part.auxiliary for part in sets)
    moved, before = [], 0
    for part in sets:
        after = auxiliary - before - part.auxiliary
        forms = [(*f[:dimension], *[0] * before, *f[dimension:-1], *[0] * after, f[-1]) for f in part.forms]
        moved.append(substituted(part, forms, dimension))
        before += part.auxiliary
    return as_set(all_of(moved))


def substituted(conic: Conic, forms: Sequence[Form], dimension: int) -> Conic:
    """The same constraints on other `forms`, in whose variables the first `dimension` are not auxiliary."""
    linear, quadratic, square = conic.blocks(forms)
    cones = (Cone(a, b, cone.weights, tuple(terms)) for cone, (a, b, *terms) in zip(conic.cones, quadratic))
    auxiliary = len(forms[0]) - dimension - 1 if forms else 0
    return Conic(
        dimension, tuple(linear), auxiliary, tuple(cones), tuple(tuple(map(tuple, m)) for m in square)
    )


def all_of(parts: Sequence[Conic]) -> Conic:
    """Every constraint of sets that share their variables, in order."""
    return Conic(
        parts[0].dimension,
        tuple(form for part in parts for form in part.inequalities),
        max(part.auxiliary for part in parts),
        tuple(cone for part in parts for cone in part.cones),
        tuple(matrix for part in parts for matrix in part.matrices),
    )


def as_set(conic: Conic) -> ConvexSet:
    return convex_set(conic.dimension, conic.inequalities, conic.auxiliary, conic.cones, conic.matrices)
