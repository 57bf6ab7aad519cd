"""Proofs that a polynomial is non-negative on the orthant, as sums of squares times non-negative polynomials."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq_mpoly

from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.polynomials import combination
from exactgames.exact.vectors import Rational, dot, primitive
from exactgames.limits.deadline import Deadline
from exactgames.solvers.lp import maximize

_LARGEST_PROGRAM = 12_000  # unknowns, one for each form and monomial
_AXIS_SCALE = 1024  # an axis of curvature is rounded to integers of this size


class WeightedSquare(NamedTuple):
    """weight·root², where the weight has no negative coefficient."""

    weight: fmpq_mpoly
    root: fmpq_mpoly


def is_plain(polynomial: fmpq_mpoly) -> bool:
    return all(coefficient >= 0 for coefficient in polynomial.coeffs())


def decompose(
    polynomial: fmpq_mpoly, zero: Sequence[Rational] | None, deadline: Deadline
) -> list[WeightedSquare] | None:
    """Terms whose removal leaves no negative coefficient in a homogeneous polynomial, or None if none are found.

    `zero` is a point at which the polynomial vanishes or nearly so. Every square must vanish there too.
    """
    if is_plain(polynomial):
        return []
    ring = polynomial.context()
    content, factors = polynomial.factor()
    root = prod((factor ** (power // 2) for factor, power in factors), start=ring.constant(1))
    odd = [factor for factor, power in factors if power % 2]
    plain = prod(filter(is_plain, odd), start=ring.constant(1))
    core = prod((factor for factor in odd if not is_plain(factor)), start=ring.constant(content))
    terms = [] if is_plain(core) else _with_squares(core, zero, deadline) if zero else None
    if terms is None:
        return None
    remainder = core - sum(term.weight * term.root**2 for term in terms)
    return [
        WeightedSquare(plain * weight, root * other)
        for weight, other in [*terms, (remainder, ring.constant(1))]
        if weight
    ]


def _with_squares(
    polynomial: fmpq_mpoly, zero: Sequence[Rational], deadline: Deadline
) -> list[WeightedSquare] | None:
    """A linear program for the weights of squared linear forms: first the few obvious forms, then more."""
    ring, degree = polynomial.context(), polynomial.total_degree()
    if degree < 2 or polynomial(*map(to_flint, zero)) < 0:
        return None
    size = ring.nvars()
    scale = max(map(abs, polynomial.coeffs()))
    for forms in _vanishing_forms(polynomial / scale, zero):
        if not forms or len(forms) * comb(size + degree - 3, degree - 2) > _LARGEST_PROGRAM:
            continue
        roots = [combination(ring, form, ring.gens()) / max(map(abs, form)) for form in forms]
        monomials = [
            ring.term(1, [counts[i] for i in range(size)])
            for counts in map(Counter, combinations_with_replacement(range(size), degree - 2))
        ]
        columns = [(root, monomial) for root in roots for monomial in monomials]
        bounds = {exponents: from_flint(c / scale) for exponents, c in polynomial.terms()}
        rows: dict[tuple[int, ...], dict[int, Rational]] = {exponents: {} for exponents in bounds}
        for j, (root, monomial) in enumerate(columns):
            for exponents, coefficient in (monomial * root**2).terms():
                rows.setdefault(exponents, {})[j] = from_flint(coefficient)
        limits = [bounds.get(exponents, 0) for exponents in rows]
        found = maximize([0] * len(columns), list(rows.values()), limits, deadline=deadline, give_up=True)
        if found.status == "optimal":
            weights = iter(found.point)
            return [
                WeightedSquare(scale * combination(ring, [next(weights) for _ in monomials], monomials), root)
                for root in roots
            ]
    return None


def _vanishing_forms(polynomial: fmpq_mpoly, zero: Sequence[Rational]) -> list[list[tuple[int, ...]]]:
    """Two sets of linear forms that vanish at `zero`; the second follows the polynomial's curvature there."""
    size, pivot = len(zero), zero.index(max(zero))

    def ratio(i: int, j: int) -> tuple[int, ...]:
        return primitive([zero[j] * (k == i) - zero[i] * (k == j) for k in range(size)])

    ratios = [ratio(i, j) for i, j in combinations(range(size), 2) if zero[i] and zero[j]]
    point = [to_flint(Fraction(entry) / sum(zero)) for entry in zero]
    slopes = [polynomial.derivative(i) for i in range(size)]
    hessian = np.array([[float(slope.derivative(j)(*point)) for j in range(size)] for slope in slopes])
    # Along an edge on which the polynomial starts to rise, its linear term is enough, and no square is needed.
    level = [
        i
        for i in range(size)
        if i != pivot and (zero[i] or float(slopes[i](*point)) <= 1e-9 * abs(hessian).max())
    ]
    curvature = hessian[np.ix_(level, level)]
    units = np.sqrt(np.maximum(abs(curvature.diagonal()), 1e-300))
    axes: Any = np.linalg.eigh(curvature / units / units[:, None])[1].T if level else []
    mixtures = [
        *axes,
        *(np.eye(len(level))[i] - np.eye(len(level))[j] for i, j in combinations(range(len(level)), 2)),
    ]
    basis = [[Fraction(entry, ratio(i, pivot)[i]) for entry in ratio(i, pivot)] for i in level]
    curved = []
    for mixture in [*mixtures, *np.eye(len(level))]:
        weights = [round(weight) for weight in _AXIS_SCALE * mixture * units / abs(mixture * units).max()]
        curved.append(primitive([dot(weights, column) for column in zip(*basis)]))
    return [ratios, list(dict.fromkeys([*ratios, *curved]))]
