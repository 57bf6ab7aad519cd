"""From the kernel of a matrix in floating point to the rational subspace on which the matrix lives.

A sharp inequality forces every matrix of its identity to be singular, and rounding would leave the cone. The common
kernel is usually spanned by simple fractions, which its echelon form shows. If it is irrational, as when equality holds
at √2, lattice reduction finds the short integer vectors that are orthogonal to it (Monniaux and Corbineau, On the
generation of Positivstellensatz witnesses in degenerate cases, 2011).
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

import numpy as np
from flint import fmpz_mat
from scipy.linalg import qr

from exactgames.exact.linear import null_space
from exactgames.lemmas.search.floats import Array

# The error of a kernel is between the solver's accuracy and its fourth root, by how degenerate the program is.
_ERRORS = (1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 4e-3, 1.5e-2, 5e-2)
# A fraction p/q within e of a number is taken for it if e·q² is below this; by chance that is rare.
_COINCIDENCE = 0.06
# In a reduced lattice, orthogonal vectors are at least this many times as short as the others.
_LATTICE_GAP = 6


def complement(kernel: Array) -> list[list[int]] | None:
    """Short integer vectors that span the rational vectors orthogonal to the kernel's rows, if they can be told."""
    count, size = kernel.shape
    if count == size:
        return []
    return next(_from_echelon_form(kernel), None) or next(_from_lattice(kernel), None)


def _from_echelon_form(kernel: Array) -> Iterator[list[list[int]]]:
    pivots = qr(kernel, mode="r", pivoting=True)[1][: len(kernel)]
    echelon = np.linalg.solve(kernel[:, pivots], kernel)
    for error in _ERRORS:
        denominators = np.zeros(echelon.shape, dtype=int)
        for q in range(int((_COINCIDENCE / error) ** 0.5), 0, -1):
            denominators[np.abs(echelon * q - np.round(echelon * q)) <= error * q] = q
        if denominators.all():
            rows = [
                [Fraction(round(x * q), int(q)) for x, q in zip(*pair)] for pair in zip(echelon, denominators)
            ]
            basis = fmpz_mat([list(row) for row in null_space(rows, kernel.shape[1])]).lll()
            yield [list(map(int, row)) for row in basis.tolist()]


def _from_lattice(kernel: Array) -> Iterator[list[list[int]]]:
    size = kernel.shape[1]
    for error in _ERRORS[:5]:
        lattice = np.hstack([np.eye(size), np.round(kernel.T / error)]).astype(np.int64)
        rows = sorted((list(map(int, row)) for row in fmpz_mat(lattice.tolist()).lll().tolist()), key=_length)
        ratios = [_length(b) / _length(a) for a, b in pairwise(rows[: size - len(kernel) + 1])]
        if max(ratios) >= _LATTICE_GAP:
            yield [row[:size] for row in rows[: 1 + int(np.argmax(ratios))]]


def _length(row: list[int]) -> float:
    return float(np.linalg.norm(row))
