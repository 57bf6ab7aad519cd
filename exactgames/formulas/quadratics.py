"""Recognising quadratic inequalities as second-order cones, exactly.

Completing squares writes the inequality as left·right >= Σ weights·terms². That is a double cone, whose two halves,
or nappes, have left and right both >= 0 or both <= 0. It is convex if the other constraints rule out one nappe.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isqrt
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from exactgames.checker.sets import Cone, Form
from exactgames.exact.expressions.evaluation import rational_root
from exactgames.exact.linear import from_flint
from exactgames.exact.polynomials import coefficients
from exactgames.exact.vectors import dot, opposite, over_common_denominator, primitive
from exactgames.sets.convex import tidy
from exactgames.sets.polyhedron import Polyhedron


class NotConvex(Exception):
    """The set is not recognised as convex. It may be convex all the same."""


class Squares(NamedTuple):
    """The quadratic Σ left·right − Σ weight·term² in affine functions, with positive weights."""

    products: list[tuple[fmpq_mpoly, fmpq_mpoly]]
    negatives: list[tuple[fmpq, fmpq_mpoly]]


def complete_squares(quadratic: fmpq_mpoly) -> Squares:
    """Lagrange's reduction. Each product stands for one positive eigenvalue of the homogeneous form."""
    if quadratic.total_degree() > 2:
        raise NotConvex
    squares, one = Squares([], []), quadratic.context().constant(1)
    while not quadratic.is_constant():
        slope, curvature = _pivot(quadratic)
        if slope.is_constant() and quadratic.total_degree() == 2:
            raise NotConvex  # the linear term and the quadratic terms each give a positive eigenvalue
        if not curvature:
            quotient, quadratic = divmod(quadratic, slope)
            squares.products.append((slope, quotient))
            continue
        quadratic -= slope * slope / (2 * curvature)
        if curvature < 0:
            squares.negatives.append((-1 / (2 * curvature), -slope))
        else:
            squares.products.append((slope, slope / (2 * curvature)))
    if (constant := quadratic.leading_coefficient()) < 0:
        squares.negatives.append((-constant, one))
    elif constant > 0:
        squares.products.append((one, quadratic))
    return squares


def _pivot(quadratic: fmpq_mpoly) -> tuple[fmpq_mpoly, fmpq]:
    """The first and second derivative in one variable.

    Negative squares go first, so that a concave quadratic leaves an affine function times a constant.
    """
    others = []
    for index in (i for i, power in enumerate(quadratic.degrees()) if power):
        slope = quadratic.derivative(index)
        if (curvature := slope.derivative(index).leading_coefficient()) < 0:
            return slope, curvature
        others.append((slope, curvature))
    return min(others, key=lambda derivatives: derivatives[1])


def two_sided_cones(quadratic: fmpq_mpoly, width: int) -> list[Cone]:
    """quadratic >= 0 as left·right >= Σ weights·terms², where left and right may be both negative.

    There is no such constraint if it always holds, and otherwise one. Raises NotConvex for other signatures.
    """
    products, negatives = complete_squares(quadratic)
    sides = [[_primitive(side, width) for side in product] for product in products]
    if not negatives and all(left == right for (left, _), (right, _) in sides):
        return []
    if len(sides) > 1:
        raise NotConvex
    (left, left_size), (right, right_size) = sides[0] if sides else [((0,) * (width + 1), Fraction(1))] * 2
    terms = [_primitive(term, width) for _, term in negatives]
    weights, scale = over_common_denominator(
        [from_flint(w) * size**2 / (left_size * right_size) for (w, _), (_, size) in zip(negatives, terms)]
    )
    return [Cone(left, tuple(scale * v for v in right), tuple(weights), tuple(term for term, _ in terms))]


def _primitive(affine: fmpq_mpoly, width: int) -> tuple[Form, Fraction]:
    """A form in coprime integers, and the positive number by which it must be multiplied."""
    entries = coefficients(affine, width)
    form = primitive(entries)
    return form, next(entry / integer for entry, integer in zip(entries, form) if integer)


def has_one_positive_square(quadratic: fmpq_mpoly) -> bool:
    """Whether quadratic >= 0 is a cone, or two opposite ones of which other constraints might select one."""
    try:
        if quadratic.total_degree() > 1:
            two_sided_cones(quadratic, quadratic.context().nvars())
    except NotConvex:
        return False
    return True


def select_nappes(inequalities: Sequence[Form], two_sided: Sequence[Cone]) -> tuple[list[Form], list[Cone]]:
    """The same set by inequalities and true cones, if it is proved to meet only one half of each."""
    linear, known, cones = list(inequalities), list(inequalities), []
    while two_sided:
        waiting = []
        for both in two_sided:
            if (cone := _only_nappe(both, known)) is None:
                waiting.append(both)
                continue
            known += tidy([cone.left, cone.right])
            if (facets := _facets(cone)) is None:
                cones.append(cone)
            else:
                linear += facets
        if len(waiting) == len(two_sided):
            raise NotConvex
        two_sided = waiting
    return linear, cones


def _only_nappe(both: Cone, known: Sequence[Form]) -> Cone | None:
    flipped = both._replace(left=opposite(both.left), right=opposite(both.right))
    for side in (both.left, both.right):
        if not any(side[:-1]):  # a constant factor fixes the sign; if it is 0, so is the other
            return both if side[-1] >= 0 else flipped
    for misses in (_misses_quadrant, _misses_nappe):
        for cone, other in ((both, flipped), (flipped, both)):
            if misses(known, other):
                return cone
    return None


def _misses_quadrant(known: Sequence[Form], cone: Cone) -> bool:
    """Whether left = right = 0 wherever both are >= 0 in the polyhedron. It is the quick test."""
    *direction, constant = (a + b for a, b in zip(cone.left, cone.right))
    best = Polyhedron(len(direction), (*known, cone.left, cone.right)).maximize(direction)
    return best.status == "infeasible" or (best.status == "optimal" and best.value + constant == 0)


def _misses_nappe(known: Sequence[Form], cone: Cone) -> bool:
    """Whether left = right = 0 wherever the polyhedron meets the cone. Such points are in both nappes.

    Scale any other common point (z, 1) to (z', h), with h > 0 and left + right = 1. The cone then reads
    |y|² <= 1, where y lists left − right and the terms times 2√weight. So find the least |y| over h >= 0.
    """
    rows = [[a - b for a, b in zip(cone.left, cone.right)]]
    for weight, term in zip(cone.weights, cone.terms):
        rows += [[2 * root * entry for entry in term] for root in _roots_of_squares(weight)]
    count, width = len(rows), len(cone.left)
    height = (0,) * (width - 1) + (1,)
    equations = [(*(-(i == j) for j in range(count)), *row, 0) for i, row in enumerate(rows)]
    equations.append((*[0] * count, *(a + b for a, b in zip(cone.left, cone.right)), -1))
    forms = [(*[0] * count, *form, 0) for form in (*known, height)] + equations + [*map(opposite, equations)]
    values = Polyhedron(count, tuple(forms), width)
    if values.is_empty:
        return True
    y = values.project([0] * count)
    if dot(y, y) != 1:
        return dot(y, y) > 1
    # The cone is only touched, at this y. That is harmless if it happens at h = 0 alone.
    touching = [(*form[count:-1], dot(form, y) + form[-1]) for form in forms]
    highest = Polyhedron(width, tidy(touching)).maximize(height)
    return highest.status == "optimal" and highest.value == 0


def _roots_of_squares(number: int) -> Iterator[int]:
    """Integers whose squares add up to the number."""
    while number:
        yield (root := isqrt(number))
        number -= root * root


def _facets(cone: Cone) -> list[Form] | None:
    """The cone as linear inequalities, if it is a polyhedron with rational facets."""
    if not cone.terms:
        return [cone.left, cone.right]
    if not any(cone.left):
        return [*cone.terms, *map(opposite, cone.terms)]
    if len(cone.terms) > 1 or primitive(cone.left) != primitive(cone.right):
        return None
    slope = rational_root(Fraction(dot(cone.left, cone.right), cone.weights[0] * dot(cone.left, cone.left)))
    if slope is None:
        return None
    return [primitive([slope * a + sign * t for a, t in zip(cone.left, cone.terms[0])]) for sign in (1, -1)]
