"""Exact linear algebra, on python-flint."""

import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, fmpq, fmpq_mat, fmpz, fmpz_mat

from exactgames.exact.vectors import Rational, Vector, primitive

Rows = Sequence[Sequence[Rational]]


def to_flint(value: Rational) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def from_flint(value: fmpq | fmpz) -> Fraction:
    return from_coprime(value.numerator, value.denominator)


def from_coprime(numerator: fmpz, denominator: fmpz) -> Fraction:
    """Fraction copies another Rational as it stands. That spares it Python's slow gcd."""
    return Fraction(_LowestTerms(int(numerator), int(denominator)))  # type: ignore[call-overload,no-any-return]


@numbers.Rational.register
@dataclass(slots=True)
class _LowestTerms:
    numerator: int
    denominator: int


def from_arb(point: arb) -> Fraction:
    """The dyadic number that a ball of radius 0 holds."""
    mantissa, exponent = point.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def echelon(rows: Rows) -> dict[int, tuple[int, ...]]:
    """The reduced echelon basis of the rows' span, as primitive rows keyed by their positive pivot's column."""
    if not rows or not rows[0]:
        return {}
    reduced, denominator, rank = fmpz_mat([list(primitive(row)) for row in rows]).rref()
    sign = 1 if denominator > 0 else -1
    basis = [primitive([sign * int(entry) for entry in row]) for row in reduced.tolist()[:rank]]
    return {next(j for j, entry in enumerate(row) if entry): row for row in basis}


def null_space(rows: Rows, width: int) -> list[tuple[int, ...]]:
    """A basis of primitive integer vectors for {v : rows·v = 0}."""
    pivots = echelon(rows)

    def solution(free: int) -> list[Rational]:
        return [
            Fraction(-pivots[j][free], pivots[j][j]) if j in pivots else int(j == free) for j in range(width)
        ]

    return [primitive(solution(free)) for free in range(width) if free not in pivots]


def solve(rows: Rows, right: Sequence[Rational]) -> Vector | None:
    """A solution of rows·v = right, with free variables at 0, or None if there is none."""
    width = len(rows[0])
    pivots = echelon([(*row, value) for row, value in zip(rows, right)])
    if width in pivots:
        return None
    return tuple(Fraction(pivots[j][-1], pivots[j][j]) if j in pivots else Fraction(0) for j in range(width))


def inverse(rows: Sequence[Sequence[int]]) -> list[Vector]:
    """The inverse of a regular integer matrix."""
    inverted = fmpq_mat(fmpz_mat(list(map(list, rows)))).inv()
    return [tuple(map(from_flint, row)) for row in inverted.tolist()]
