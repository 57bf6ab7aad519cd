"""Roots of polynomial systems to any precision, from a floating-point start."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactgames.checker.polynomials import Polynomial
from exactgames.exact.vectors import Vector
from exactgames.limits.deadline import Deadline

_PATIENCE = 6  # steps in a row that may fail to halve the error
_TINY = 1e-6  # an unknown below this, where the method crawls, is taken to be 0
_GUARD_BITS = 16  # carried beyond those asked for, to absorb rounding


class Root(NamedTuple):
    """An approximation at which the equations hold to about `bits` bits."""

    point: Vector
    bits: int


def refine(
    equations: Sequence[Polynomial], start: NDArray[np.float64], bits: int, deadline: Deadline
) -> Root:
    """The best approximation found to a common root near `start`, aiming at an error of 2^-bits."""
    root = _gauss_newton(equations, start, bits, deadline)
    if root.bits >= bits:
        return root
    # Where both factors of an equation a·b = 0 vanish, the method crawls. Pinning tiny unknowns cures that.
    pins: list[Polynomial] = [{(i,): 1} for i, value in enumerate(root.point) if abs(value) < _TINY]
    pinned = _gauss_newton([*equations, *pins], np.array(root.point, float), bits, deadline)
    return pinned if pinned.bits > root.bits else root._replace(bits=root.bits // 2)


def _gauss_newton(
    equations: Sequence[Polynomial], start: NDArray[np.float64], bits: int, deadline: Deadline
) -> Root:
    """Residuals are taken in fixed point and corrections in floats, so each step gains a float's worth of digits.

    Corrections are least squares, so equations may be redundant and roots need not be isolated.
    """
    size, one = len(start), 1 << (bits + _GUARD_BITS)
    degree = max(len(monomial) for equation in equations for monomial in equation)
    # Pad each monomial with a variable that is always 1.
    terms = [[(c, (*m, *[size] * (degree - len(m)))) for m, c in equation.items()] for equation in equations]
    fixed = [[(int(c.numerator * one // c.denominator), m) for c, m in equation] for equation in terms]
    rows = np.repeat(np.arange(len(terms)), list(map(len, terms)))
    factors = np.array([m for equation in terms for _, m in equation])
    coefficients = np.array([c / one for equation in fixed for c, _ in equation])

    point = [round(Fraction(value) * one) for value in start] + [one]
    best, least, stalls = point, None, 0
    while stalls < _PATIENCE:
        deadline.check()
        residuals = [
            sum(c * prod(map(point.__getitem__, m)) for c, m in equation) // one**degree for equation in fixed
        ]
        error = max(map(abs, residuals))
        stalls = 0 if least is None or 2 * error < least else stalls + 1
        if least is None or error < least:
            best, least = point, error
        if error < 1 << _GUARD_BITS or error > one << 30:  # converged, or diverging
            break
        values = np.array([value / one for value in point])[factors]
        jacobian = np.zeros((len(terms), size + 1))
        for place in range(degree):
            np.add.at(jacobian, (rows, factors[:, place]), coefficients * np.delete(values, place, 1).prod(1))
        step, *_ = np.linalg.lstsq(jacobian[:, :size], [r / error for r in residuals], rcond=1e-11)
        point = [value - round(Fraction(move) * error) for value, move in zip(point, step)] + [one]
    accuracy = min(bits, bits + _GUARD_BITS - (least or 0).bit_length())
    return Root(tuple(Fraction(value, one) for value in best[:size]), accuracy)
