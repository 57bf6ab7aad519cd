"""One invariant measure of a small integer matrix, for strategies that need one at every stage."""

from collections.abc import Sequence
from math import gcd
from typing import Any

from flint import fmpz_mat

from exactgames.exact.errors import InputError
from exactgames.exact.vectors import over_common_denominator
from exactgames.tables.arguments import to_matrix
from exactgames.tables.containers import read_array


def invariant_weights(matrix: Any) -> tuple[int, ...]:
    """Coprime integers w >= 0 with Σ_i w_i·M⁺[i][j] = w_j·Σ_k M⁺[j][k] for every j (Perchet 2014, Sect. 4.1).

    M⁺ is the positive part of the square `matrix`, whose diagonal plays no part. Of several closed
    classes, the one whose last state comes first carries w. Rows are "from", and nothing is certified.

    >>> invariant_weights([[0, 1], [2, 0]]), invariant_weights([[0, -5], [0, 0]])
    ((2, 1), (1, 0))
    """
    table = read_array(matrix, "matrix")
    if not (rows := to_matrix(table, "matrix", len(table.entries), (None, table.rows))):
        raise InputError("matrix: at least one state is needed")
    entries, _ = over_common_denominator([entry for row in rows for entry in row])
    return balancing_weights([entries[i : i + len(rows)] for i in range(0, len(entries), len(rows))])


def balancing_weights(matrix: Sequence[Sequence[int]]) -> tuple[int, ...]:
    """`invariant_weights` for a square matrix that is already in integers, as at each stage of a strategy."""
    size = len(matrix)
    generator = [entry if entry > 0 else 0 for row in matrix for entry in row]
    for i in range(size):
        generator[i * size + i] -= sum(generator[i * size : (i + 1) * size])
    reduced, scale, last = fmpz_mat(size, size, generator).transpose().rref()
    # The first column without a pivot completes a closed class, and holds the earlier states' weights.
    while last and not reduced[last - 1, last - 1]:
        last -= 1
    weights = [abs(int(reduced[i, last])) for i in range(last)]
    weights.append(abs(int(scale)))
    divisor = gcd(*weights)
    return tuple([weight // divisor for weight in weights] + [0] * (size - last - 1))
