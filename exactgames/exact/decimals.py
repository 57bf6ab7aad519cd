"""Exact bounds as short decimals, rounded outwards so that they stay true."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction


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
