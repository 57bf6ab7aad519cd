"""Convex sets as certificates describe them, and membership in their cones."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from .reading import Rational, dot, index, integers, items, primitive, require
from .wording import combination, relation

Form = tuple[int, ...]
"""An affine function of (z, u): the coefficients of z, those of u, then the constant."""

MAX_AUXILIARY = 100_000


def opposite(form: Sequence[int]) -> Form:
    return tuple(-entry for entry in form)


class Cone(NamedTuple):
    """left >= 0, right >= 0 and left·right >= Σ weights[i]·terms[i]², with positive weights."""

    left: Form
    right: Form
    weights: tuple[int, ...]
    terms: tuple[Form, ...]


@dataclass(frozen=True)
class Conic:
    """The closure of the set of z for which some u meets every constraint.

    Each of `inequalities` is non-negative, each of `cones` holds, and each of `matrices` is positive
    semidefinite. In short, the values of `forms` at (z, u) lie in a closed convex cone K.
    """

    dimension: int
    inequalities: tuple[Form, ...] = ()
    auxiliary: int = 0
    cones: tuple[Cone, ...] = ()
    matrices: tuple[tuple[tuple[Form, ...], ...], ...] = ()

    @cached_property
    def forms(self) -> tuple[Form, ...]:
        in_cones = (form for cone in self.cones for form in (cone.left, cone.right, *cone.terms))
        in_matrices = (form for matrix in self.matrices for row in matrix for form in row)
        return (*self.inequalities, *in_cones, *in_matrices)

    @property
    def has_facets_only(self) -> bool:
        return not (self.auxiliary or self.cones or self.matrices)

    def blocks(self, values: Sequence[Any]) -> tuple[Sequence[Any], list[list[Any]], list[list[list[Any]]]]:
        """One value for each form, grouped as the inequalities, the cones and the matrices."""
        rest = iter(values[len(self.inequalities) :])
        cones = [[next(rest) for _ in range(2 + len(cone.terms))] for cone in self.cones]
        matrices = [[[next(rest) for _ in row] for row in matrix] for matrix in self.matrices]
        return values[: len(self.inequalities)], cones, matrices

    def in_cone(self, values: Sequence[Rational]) -> bool:
        linear, cones, matrices = self.blocks(values)
        return (
            min(linear, default=0) >= 0
            and all(
                left >= 0
                and right >= 0
                and left * right >= sum(w * t * t for w, t in zip(cone.weights, terms))
                for cone, (left, right, *terms) in zip(self.cones, cones)
            )
            and all(map(is_semidefinite, matrices))
        )

    def in_dual_cone(self, values: Sequence[Rational]) -> bool:
        linear, cones, matrices = self.blocks(values)
        return (
            min(linear, default=0) >= 0
            and all(
                min(left, right) >= 0
                and 4 * left * right >= sum(Fraction(t * t, w) for w, t in zip(cone.weights, terms))
                for cone, (left, right, *terms) in zip(self.cones, cones)
            )
            and all(map(is_semidefinite, matrices))
        )

    def holds_at(self, lifted: Sequence[Rational]) -> bool:
        """Whether the point (z, u) meets every constraint."""
        point = primitive((*lifted, 1))
        return self.in_cone([dot(form, point) for form in self.forms])

    def valid_inequality(self, multipliers: Sequence[Rational]) -> list[Rational]:
        """The form Σ multipliers[k]·forms[k] of z alone, after checking that it is >= 0 on the set."""
        require(self.in_dual_cone(multipliers), "the multipliers are not in the dual cone")
        total = [dot(multipliers, column) for column in zip(*self.forms)] or [0] * (self.dimension + 1)
        require(not any(total[self.dimension : -1]), "the auxiliary variables do not cancel")
        return [*total[: self.dimension], total[-1]]

    def describe(self, coordinates: Sequence[str]) -> str:
        hidden = [f"u[{i + 1}]" for i in range(self.auxiliary)]
        names = [*coordinates, *hidden]

        def affine(form: Form) -> str:
            return combination(form, [*names, ""])

        def factor(form: Form) -> str:
            return affine(form) if affine(form) in names else f"({affine(form)})"

        constraints = []
        position = {form: k for k, form in enumerate(self.inequalities)}
        for form, k in position.items():
            if k <= position.get(opposite(form), k):
                constraints.append(relation(form, names, equal=opposite(form) in position))
        for left, right, weights, terms in self.cones:
            bound = f"{factor(left)} {factor(right)}"
            for constant, other in ((left, right), (right, left)):
                if not any(constant[:-1]):
                    bound = affine(tuple(constant[-1] * entry for entry in other))
            constraints.append(f"{combination(weights, [f'{factor(term)}^2' for term in terms])} <= {bound}")
            constraints += [relation(form, names) for form in (left, right) if any(form[:-1]) or form[-1] < 0]
        for matrix in self.matrices:
            rows = "; ".join(", ".join(map(affine, row)) for row in matrix)
            constraints.append(f"[{rows}] is positive semidefinite")
        if not constraints:
            return "the whole space"
        return (
            "{"
            + ", ".join(dict.fromkeys(constraints))
            + (f" for some {', '.join(hidden)}" if hidden else "")
            + "}"
        )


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


def is_semidefinite(matrix: Sequence[Sequence[Rational]]) -> bool:
    """Symmetric elimination: no pivot is negative, and a zero pivot has a zero row."""
    if any(list(row) != list(column) for row, column in zip(matrix, zip(*matrix))):
        return False
    while matrix:
        (pivot, *first), *others = matrix
        if pivot < 0 or (pivot == 0 and any(first)):
            return False
        matrix = [[v - Fraction(head * f, pivot or 1) for v, f in zip(row, first)] for head, *row in others]
    return True


def read_convex(written: Any, dimension: int) -> Conic:
    known = {"inequalities", "auxiliary", "cones", "matrices"}
    require(written.keys() <= known, "the set has a kind of constraint that this version does not know")
    auxiliary = index(written.get("auxiliary", 0), MAX_AUXILIARY)

    def form(entries: Any) -> Form:
        return tuple(integers(entries, dimension + auxiliary + 1))

    def cone(parts: Any) -> Cone:
        require(parts.keys() <= set(Cone._fields), "a cone has a key that this version does not know")
        weights = tuple(integers(parts["weights"]))
        require(min(weights, default=1) > 0, "a cone's weights must be positive")
        terms = tuple(map(form, items(parts["terms"], len(weights))))
        return Cone(form(parts["left"]), form(parts["right"]), weights, terms)

    def matrix(rows: Any) -> tuple[tuple[Form, ...], ...]:
        entries = tuple(tuple(map(form, items(row, len(rows)))) for row in items(rows))
        require(entries == tuple(zip(*entries)), "a matrix is not symmetric")
        return entries

    return Conic(
        dimension,
        tuple(map(form, items(written["inequalities"]))),
        auxiliary,
        tuple(map(cone, items(written.get("cones", [])))),
        tuple(map(matrix, items(written.get("matrices", [])))),
    )
