"""Exact numbers, labels and tables as text. Statements and answers are worded alike, by the checker's functions."""

import sys
from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from exactgames.checker.reading import text as text
from exactgames.checker.wording import (
    combination as combination,
    plain as plain,
    point as point,
    relation as relation,
)


def rounded(value: Fraction, digits: int, *, up: bool) -> str:
    context = Context(digits, ROUND_CEILING if up else ROUND_FLOOR, MIN_EMIN, MAX_EMAX)
    return format(context.divide(Decimal(value.numerator), Decimal(value.denominator)), "g")


def interval(lower: Fraction, upper: Fraction | None) -> str:
    """Such as "between 0.0353 and 0.0354", with enough digits to tell the ends apart."""
    if upper is None:
        return f"at least {rounded(lower, 6, up=False)}"
    spread = int(max(abs(lower), abs(upper)) / (upper - lower)) if upper > lower else 10**4
    digits = 2 + spread.bit_length() // 3
    return f"between {rounded(lower, digits, up=False)} and {rounded(upper, digits, up=True)}"


def aligned(rows: Sequence[Sequence[str]], widest: int = sys.maxsize) -> list[str]:
    """The rows with their cells in columns. A cell longer than `widest` does not widen the others."""
    widths = [min(max(map(len, column)), widest) for column in zip(*rows)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
