"""Proofs that a polynomial is non-negative on the orthant, as sums of squares times non-negative polynomials.

The lemma search finds the identity. What a cell adds is the tightest point, at which every square must vanish.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import prod
from typing import Any

import numpy as np
from flint import fmpq_mpoly

from exactgames.exact.linear import to_flint
from exactgames.exact.polynomials import combination
from exactgames.exact.vectors import Rational, dot, primitive
from exactgames.limits.deadline import Deadline

_AXIS_SCALE = 1024  # an axis of curvature is rounded to integers of this size
WeightsAndRoots = list[tuple[fmpq_mpoly, fmpq_mpoly]]


def is_plain(polynomial: fmpq_mpoly) -> bool:
    return all(coefficient >= 0 for coefficient in polynomial.coeffs())


def decompose(
    polynomial: fmpq_mpoly, zero: Sequence[Rational] | None, deadline: Deadline
) -> WeightsAndRoots | None:
    """Terms weight·root² whose removal leaves a homogeneous polynomial plain, or None if none are found.

    The weights are plain. `zero` is a point at which the polynomial vanishes or nearly so.
    """
    if is_plain(polynomial):
        return []
    ring = polynomial.context()
    content, factors = polynomial.factor()
    root = prod((factor ** (power // 2) for factor, power in factors), start=ring.constant(1))
    odd = [factor for factor, power in factors if power % 2]
    plain = prod(filter(is_plain, odd), start=ring.constant(1))
    core = prod((factor for factor in odd if not is_plain(factor)), start=ring.constant(content))
    if is_plain(core):
        return [(plain * core, root)]
    if not zero or core.total_degree() < 2 or core(*map(to_flint, zero)) < 0:
        return None
    from exactgames.lemmas.search.plain import as_squares

    suggestions = (
        [combination(ring, form, ring.gens()) / max(map(abs, form)) for form in forms]
        for forms in _vanishing_forms(core / max(map(abs, core.coeffs())), zero)
    )
    if (terms := as_squares(core, ring.gens(), deadline, suggestions)) is None:
        return None
    # A root's monomial factor goes into the weight, so that the terms with one root can be added up.
    merged: dict[str, tuple[fmpq_mpoly, fmpq_mpoly]] = {}
    for weight, other in terms:
        monomial = other.term_content()
        earlier, rest = merged.get(key := str(other / monomial), (0, root * other / monomial))
        merged[key] = earlier + plain * weight * monomial**2, rest
    return list(merged.values())


def _vanishing_forms(polynomial: fmpq_mpoly, zero: Sequence[Rational]) -> Iterator[list[tuple[int, ...]]]:
    """Two sets of linear forms that vanish at `zero`; the second follows the polynomial's curvature there."""
    size, pivot = len(zero), zero.index(max(zero))

    def ratio(i: int, j: int) -> tuple[int, ...]:
        return primitive([zero[j] * (k == i) - zero[i] * (k == j) for k in range(size)])

    ratios = [ratio(i, j) for i, j in combinations(range(size), 2) if zero[i] and zero[j]]
    yield ratios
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
    yield list(dict.fromkeys([*ratios, *curved]))
