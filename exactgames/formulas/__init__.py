"""Target sets from formulas. A set is treated as convex only when this translation proves that it is.

`targets` walks through what the user wrote, and `foreign` turns sympy and cvxpy constraints into formulas. Then
`to_target` removes abs, max, min and roots, by `cases` or by `lifting` to auxiliary variables, and asks `quadratics`
whether what is left are cones. If they are not, the set is a union of pieces given by polynomials.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, product
from math import isqrt
from typing import Any

from flint import fmpq_mpoly

from exactgames.checker.sets import Form
from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions import Node, condition, quoted, substitute
from exactgames.exact.expressions.tree import apply, variable
from exactgames.exact.polynomials import And, Atom, Or, coefficients, ring
from exactgames.exact.vectors import primitive
from exactgames.formulas.cases import TooManyCases, expand, polynomial
from exactgames.formulas.lifting import Lifting
from exactgames.formulas.quadratics import NotConvex, has_one_positive_square, select_nappes, two_sided_cones
from exactgames.sets.combinations import closed_set, convex_set, intersect
from exactgames.sets.convex import ConvexSet, intersection
from exactgames.sets.shapes import MAX_FACETS
from exactgames.sets.target import Target
from exactgames.tables.arguments import to_labels
from exactgames.tables.keys import read_parameters

Names = Mapping[str, Node | Fraction]
"""What each name in a formula stands for: a coordinate, or the value of a parameter."""

# Removing a root squares a polynomial, so a result of degree 2 may pass through degree 4.
_DEGREE_ON_THE_WAY = 4


def formula(
    text: str, coordinates: Sequence[str] | int, parameters: Mapping[str, Any] | None = None
) -> Target:
    """The set of points at which a formula holds. A number d stands for the coordinates z1, ..., zd.

    >>> formula("max(u, v) <= t", ["u", "v"], {"t": "1/4"})
    <Polyhedron {4 z1 <= 1, 4 z2 <= 1}>
    """
    labels = coordinate_labels(coordinates)
    resolved = read_condition(text, names_of(labels, read_parameters(parameters)))
    with located(quoted(text)):
        return to_target(resolved, len(labels))


def coordinate_labels(coordinates: Sequence[str] | int) -> tuple[str, ...]:
    labels, count = (None, coordinates) if isinstance(coordinates, int) else (coordinates, len(coordinates))
    if count < 1:
        raise InputError("coordinates: at least one is needed")
    return to_labels(labels, "coordinates", count, "z")


def coordinate(index: int) -> Node:
    """A coordinate, by the name that it has in `exact.polynomials.ring`."""
    return variable(f"v{index}")


def names_of(coordinates: Sequence[str], parameters: Names) -> Names:
    """Coordinates go by their labels, and also by z1, z2, ... unless some name looks like those."""
    names: dict[str, Node | Fraction] = {label: coordinate(i) for i, label in enumerate(coordinates)}
    for label in coordinates:
        if label in parameters:
            raise InputError(f"{label!r} names both a coordinate and a parameter")
    if len(names) < len(coordinates):
        repeated = next(label for i, label in enumerate(coordinates) if names[label] != coordinate(i))
        raise InputError(f"{repeated!r} names two coordinates")
    names |= parameters
    if not any(re.fullmatch(r"z\d+", name) for name in names):
        names |= {f"z{i + 1}": coordinate(i) for i in range(len(coordinates))}
    return names


def read_condition(text: Any, names: Names) -> Node:
    if not isinstance(text, str):
        raise InputError("a formula in quotes is needed")
    with located(quoted(text)):
        return substitute(condition(text), names)


def to_target(formula: Node, dimension: int, within: Sequence[ConvexSet] = (), lift: bool = True) -> Target:
    """The part of the sets `within` where a formula in the `coordinate`s holds.

    Without `lift` there are no new auxiliary variables, which a piece of a non-convex set cannot have.
    """
    parts = [part for part in _conjuncts(formula) if part.operation != "semidefinite"]
    matrices = [_pencil(part, dimension) for part in _conjuncts(formula) if part.operation == "semidefinite"]
    within = [*within, convex_set(dimension, matrices=matrices)]
    try:
        facets = [form for part in within if not part.auxiliary for form in part.inequalities]
        return intersection(_convex(parts, dimension, facets, lift), *within)
    except NotConvex:
        return intersect(closed_set(dimension, expand(apply("and", *parts), dimension)), *within)


def _convex(parts: Sequence[Node], dimension: int, facets: Sequence[Form], lift: bool) -> ConvexSet:
    constraints: list[fmpq_mpoly] = []
    composite = []
    for part in parts:
        if (direct := _without_auxiliaries(part, dimension)) is not None:
            constraints += direct
        elif part.operation == "or" or not lift:
            raise NotConvex
        else:
            composite.append(part)
    lifting = Lifting(composite, dimension)
    width = lifting.width
    linear = [(*form[:-1], *[0] * (width - dimension), form[-1]) for form in facets]
    two_sided = []
    for constraint in constraints + lifting.constraints:
        if constraint.total_degree() <= 1:
            linear.append(primitive(coefficients(constraint, width)))
        else:
            two_sided += two_sided_cones(constraint, width)
    linear, cones = select_nappes(linear, two_sided)
    return convex_set(dimension, linear, width - dimension, cones)


def _conjuncts(formula: Node) -> Iterator[Node]:
    if formula.operation == "and":
        for part in formula.operands:
            yield from _conjuncts(part)
    else:
        yield formula


def _without_auxiliaries(formula: Node, dimension: int) -> list[fmpq_mpoly] | None:
    """Polynomials that are all >= 0 just where the formula holds, if they are few and may well be convex."""
    try:
        # A formula that lists its many facets one by one gains nothing from auxiliary variables.
        most = max(MAX_FACETS, sum(1 for _ in formula.walk()))
        expanded = expand(formula, dimension, most, _DEGREE_ON_THE_WAY)
    except TooManyCases:
        return None
    if expanded == Or(()):
        return [ring(dimension).constant(-1)]
    constraints = []
    for atom in expanded.parts if isinstance(expanded, And) else [expanded]:
        if not isinstance(atom, Atom):
            return None
        constraints += [atom.polynomial, -atom.polynomial] if atom.relation == "=" else [atom.polynomial]
    return constraints if all(map(has_one_positive_square, constraints)) else None


def _pencil(matrix: Node, dimension: int) -> tuple[tuple[Form, ...], ...]:
    """A symmetric matrix of affine functions, scaled to integers."""
    size = isqrt(len(matrix.operands))
    entries = [polynomial(entry, ring(dimension)) for entry in matrix.operands]
    for i, j in product(range(size), repeat=2):
        if entries[i * size + j].total_degree() > 1:
            raise InputError(f"semidefinite[{i}][{j}]: the entries must be affine in the coordinates")
        if entries[i * size + j] != entries[j * size + i]:
            raise InputError(
                f"semidefinite[{i}][{j}]: differs from [{j}][{i}], but the matrix must be symmetric"
            )
    flat = iter(primitive([value for entry in entries for value in coefficients(entry, dimension)]))
    return tuple(tuple(tuple(islice(flat, dimension + 1)) for _ in range(size)) for _ in range(size))
