"""Users' numbers as fractions, and fractions as text."""

import numbers
from array import array
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from functools import lru_cache
from typing import Any

from exactgames.checker.reading import MAX_DIGITS
from exactgames.exact.errors import InputError
from exactgames.tables.containers import described, is_sequence

MAX_EXPONENT = 20_000
_EXPONENT_TOO_LARGE = f"an exponent is beyond the limit of ±{MAX_EXPONENT}"
_ROUNDED_DIGITS = range(15, 18)
_PRECISION = 10**14
_SMALL_DENOMINATOR = 10_000
# A large game repeats a few integers, and looking one up is quicker than making its Fraction.
_whole = lru_cache(maxsize=4096)(Fraction)


class Unquoted(Decimal):
    """A decimal as a file has it outside quotes, where it may have been through a float."""

    def __repr__(self) -> str:
        return str(self)


def to_fraction(value: Any) -> Fraction:
    """The exact value of an int, Fraction, Decimal, float, string, sympy rational or numpy scalar.

    A float means the decimal that it prints as, and is refused if that looks like a rounded fraction.
    """
    if type(value) is int:
        return _whole(value)
    if type(value) is float:  # ahead of the slower tests on abstract classes
        return from_unquoted(Decimal(repr(value)))
    if isinstance(value, bool):
        raise InputError(f"{value} is not a number")
    if isinstance(value, numbers.Rational):  # int() because numpy's integers wrap, even inside a Fraction
        if type(value) is Fraction and type(value.numerator) is int and type(value.denominator) is int:
            return value
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Decimal):
        return from_unquoted(value) if isinstance(value, Unquoted) else from_decimal(value)
    if isinstance(value, numbers.Real):
        return from_unquoted(as_decimal(value))
    if isinstance(value, str):
        from exactgames.exact.expressions import constant

        return constant(value)
    if is_sequence(value) or isinstance(value, Mapping):
        raise InputError(f"a number is needed here, not a {'list' if is_sequence(value) else 'table'}")
    if isinstance(value, set | frozenset):
        raise InputError(f"a number is needed here, not {described(value)}")
    raise InputError(f"{repr(value)[:60]} is not a rational number")


def as_decimal(value: Any) -> Decimal:
    if getattr(value, "is_Float", False):
        from exactgames.exact.sympy_floats import decimal_of

        return decimal_of(value)
    return Decimal(str(value))


def from_decimal(value: Decimal) -> Fraction:
    if not value.is_finite():
        raise InputError(f"{value} is not a finite number")
    _, digits, exponent = value.as_tuple()
    if abs(int(exponent)) > MAX_EXPONENT:
        raise InputError(_EXPONENT_TOO_LARGE)
    if len(digits) > MAX_DIGITS:
        raise InputError(f"a number is longer than the limit of {MAX_DIGITS} digits")
    return Fraction(*value.as_integer_ratio())


def unquoted(literal: str) -> Unquoted:
    """A well-formed decimal literal, such as -1.5e-3, digit for digit."""
    try:
        return Unquoted(literal)
    except InvalidOperation:
        raise InputError(_EXPONENT_TOO_LARGE) from None


def read_decimal(literal: str) -> Fraction:
    """The value of a well-formed decimal literal of any length."""
    return from_decimal(unquoted(literal))


def rounded_fraction(value: Decimal) -> Fraction | None:
    """The small fraction, different from `value`, of which it looks like a floating-point rounding."""
    return _rounded_from(value, from_decimal(value))


def _rounded_from(value: Decimal, literal: Fraction) -> Fraction | None:
    if len(bytes(value.as_tuple().digits).rstrip(b"\0")) not in _ROUNDED_DIGITS or _is_generic(literal):
        return None
    simple = literal.limit_denominator(_SMALL_DENOMINATOR)
    return simple if 0 < abs(simple - literal) * _PRECISION <= abs(literal) else None


def _is_generic(literal: Fraction) -> bool:
    """A quick proof, for most floats, that no small fraction is near.

    No fraction p/q has |q·literal − p| below that of the last convergent with a small denominator.
    """
    size = abs(literal.numerator)
    before, remainder, previous, denominator = literal.denominator, size % literal.denominator, 0, 1
    while remainder and (following := before // remainder * denominator + previous) <= _SMALL_DENOMINATOR:
        before, remainder, previous, denominator = remainder, before % remainder, denominator, following
    return remainder * _PRECISION > size * _SMALL_DENOMINATOR


def from_unquoted(value: Decimal) -> Fraction:
    """A decimal that may have been through a float. Either reading of a rounded 1/3 can flip a verdict."""
    literal = from_decimal(value)
    if (simple := _rounded_from(value, literal)) is not None:
        raise _ambiguous(value, simple)
    return literal


def _ambiguous(value: Decimal, simple: Fraction) -> InputError:
    return InputError(
        f'{value} may mean that decimal exactly, or {simple} rounded. Write "{value}" in quotes for the '
        f'decimal; for the fraction write "{simple}", or use --rationalize or exactgames.rationalize'
    )


def from_printed(value: Decimal, rationalize: bool) -> Fraction:
    """A decimal in a table, which a program may have printed with more digits than its float has."""
    literal = from_decimal(value)
    simple = _rounded_from(value, literal) or _overprinted(value)
    if simple is None or simple == literal:
        return literal
    if rationalize:
        return simple
    raise _ambiguous(value, simple)


def _overprinted(value: Decimal) -> Fraction | None:
    """The short decimal or small fraction whose float prints as `value`, as 0.3 does as 2.999999999999999889e-01."""
    _, digits, exponent = value.as_tuple()
    if len(digits) < _ROUNDED_DIGITS[-1] or exponent == 0:
        return None
    if Decimal(f"{(double := float(value)):.{len(digits) - 1}e}") != value:
        return None
    if float(short := f"{double:.{_ROUNDED_DIGITS[0] - 1}g}") == double:
        return Fraction(short)
    if array("f", [float(short := f"{double:.6g}")])[0] == double:  # single precision
        return Fraction(short)
    return rounded_fraction(Decimal(repr(double))) if len(digits) not in _ROUNDED_DIGITS else None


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
