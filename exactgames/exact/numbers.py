"""Users' numbers as fractions, and the simplest fraction in an interval."""

import numbers
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from exactgames.exact.decimals import Unquoted, from_decimal, from_float
from exactgames.exact.errors import InputError

# A large game repeats a few integers, and looking one up is quicker than making its Fraction.
_whole = lru_cache(maxsize=4096)(Fraction)


def to_fraction(value: Any) -> Fraction:
    """The exact value of an int, Fraction, Decimal, float, string, sympy rational or numpy scalar.

    A float means the decimal that it prints as, and is refused if that looks like a rounded fraction.
    """
    if type(value) is int:
        return _whole(value)
    if type(value) is float:  # ahead of the slower tests on abstract classes
        return from_float(value)
    if isinstance(value, bool):
        raise InputError(f"{value} is not a number")
    if isinstance(value, numbers.Rational):  # int() because numpy's integers wrap, even inside a Fraction
        if type(value) is Fraction and type(value.numerator) is int and type(value.denominator) is int:
            return value
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Unquoted | numbers.Real):
        return from_float(value)
    if isinstance(value, Decimal):
        return from_decimal(value)
    if isinstance(value, str):
        from exactgames.exact.expressions import constant  # it loads flint

        return constant(value)
    if isinstance(value, Mapping):
        raise InputError("a number is needed here, not a table")
    if isinstance(value, set | frozenset):
        raise InputError(f"a number is needed here, not this {type(value).__name__}, which has no order")
    if getattr(value, "shape", isinstance(value, Iterable) and not isinstance(value, bytes)):
        raise InputError("a number is needed here, not a list")
    raise InputError(f"{repr(value)[:60]} is not a rational number")


def is_infinite(value: Any) -> bool:
    """Whether the value is an infinity of either sign, as a number or as a word."""
    if isinstance(value, numbers.Rational):
        return False
    return str(value).strip().lower().lstrip("+-−") in ("inf", "infinity", "∞", "oo")


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction of least denominator, and then of least size, in [low, high]."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    # Follow the continued fractions of both ends, a/b and c/d, until they part.
    (a, b), (c, d) = low.as_integer_ratio(), high.as_integer_ratio()
    top, bottom, previous_top, previous_bottom = 1, 0, 0, 1
    while (ceiling := -(-a // b)) * d > c:
        whole = ceiling - 1
        top, previous_top = whole * top + previous_top, top
        bottom, previous_bottom = whole * bottom + previous_bottom, bottom
        a, b, c, d = d, c - whole * d, b, a - whole * b
    return Fraction(ceiling * top + previous_top, ceiling * bottom + previous_bottom)
