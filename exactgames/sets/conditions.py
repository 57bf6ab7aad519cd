"""Membership in a set's cone, and in its dual cone, as polynomial conditions."""

from collections.abc import Sequence

from flint import fmpq_mpoly

from exactgames.checker.sets import Conic
from exactgames.exact.polynomials import Atom


def in_cone(conic: Conic, values: Sequence[fmpq_mpoly], *, dual: bool = False) -> list[Atom]:
    """What `Conic.in_cone`, or `Conic.in_dual_cone`, asks of polynomial values."""
    linear, cones, matrices = conic.blocks(values)
    nonnegative, zero = list(linear), []
    for cone, (left, right, *terms) in zip(conic.cones, cones):
        squares = (t * t / (4 * w) if dual else t * t * w for w, t in zip(cone.weights, terms))
        nonnegative += [left, right, left * right - sum(squares)]
    for matrix in matrices:
        nonnegative += _eigenvalue_sums(matrix)
        zero += [row[j] - matrix[j][i] for i, row in enumerate(matrix) for j in range(i)]
    return [*map(Atom, nonnegative), *(Atom(difference, "=") for difference in zero if difference)]


def _eigenvalue_sums(matrix: Sequence[Sequence[fmpq_mpoly]]) -> list[fmpq_mpoly]:
    """The elementary symmetric functions of the eigenvalues (Faddeev and LeVerrier).

    Real eigenvalues are all non-negative exactly when these are.
    """
    sums, power, size = [], matrix, range(len(matrix))
    for order in size:
        sums.append(sum((power[i][i] for i in size), 0 * matrix[0][0]) / (order + 1))
        power = [
            [sums[-1] * row[j] - sum(row[k] * power[k][j] for k in size) for j in size] for row in matrix
        ]
    return sums
