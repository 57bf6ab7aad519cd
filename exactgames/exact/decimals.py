"""Decimals and floats as fractions.

A float means the decimal that it prints as, so 0.1 is 1/10. But 0.3333333333333333 may also mean 1/3, and either
reading can flip a tight verdict. Such a number is refused, unless the user has asked to `rationalize` it.
"""

import math
from array import array
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

from exactgames.checker.reading import MAX_DIGITS
from exactgames.exact.errors import InputError

MAX_EXPONENT = 20_000
_EXPONENT_TOO_LARGE = f"an exponent is beyond the limit of ±{MAX_EXPONENT}"
_DOUBLE_BITS, _DOUBLE_BYTES = 53, 8
_ROUNDED_DIGITS = range(15, 18)  # as many as programs print of a double
# A double looks rounded if it is within one part in _PRECISION of a fraction with a small denominator.
_PRECISION, _SMALL_DENOMINATOR = 10**14, 10_000
# For numpy's float16 and float32, by their bytes: their bits, the digits that always survive in them, and the
# largest small denominator. With a larger one, many floats would be near some fraction by chance.
_NARROW_FLOATS = {2: (11, 3, 10), 4: (24, 6, 64)}


class Unquoted(Decimal):
    """A decimal as a file has it outside quotes, where it may have been through a float."""

    def __repr__(self) -> str:
        return str(self)


def from_decimal(value: Decimal) -> Fraction:
    """The decimal, digit for digit."""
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


def from_float(value: Any, rationalize: bool = False) -> Fraction:
    """A float of Python, numpy or sympy, or a decimal that may have been through one."""
    written = _sympy_decimal(value) if getattr(value, "is_Float", False) else Decimal(str(value))
    literal = from_decimal(written)
    if narrow := _NARROW_FLOATS.get(getattr(value, "itemsize", 0)):
        return _chosen(written, literal, _narrowed_from(float(value), written, *narrow), rationalize)
    if getattr(value, "itemsize", 0) > _DOUBLE_BYTES and value == float(value):  # it may have been widened
        return from_printed(written, rationalize)
    return _chosen(written, literal, _rounded_from(written, literal), rationalize)


def from_printed(value: Decimal, rationalize: bool) -> Fraction:
    """A decimal in a table, which a program may have printed with more digits than its float has."""
    literal = from_decimal(value)
    return _chosen(value, literal, _rounded_from(value, literal) or _overprinted(value), rationalize)


def _chosen(written: Decimal, literal: Fraction, simple: Fraction | None, rationalize: bool) -> Fraction:
    if simple is None or simple == literal:
        return literal
    if rationalize:
        return simple
    raise InputError(
        f'{written} may mean that decimal exactly, or {simple} rounded. Write "{written}" in quotes for the '
        f'decimal; for the fraction write "{simple}", or use --rationalize or exactgames.rationalize'
    )


def _narrowed_from(value: float, written: Decimal, bits: int, digits: int, small: int) -> Fraction | None:
    """The simple fraction of which a float with few bits looks like the rounding."""
    _, shown, exponent = written.normalize().as_tuple()
    if len(shown) < digits:
        return None
    # The fraction must be much shorter than the decimal. Near 0 its denominator may be larger, as in 1/300.
    largest = min(10 ** (-int(exponent) / 2), small / math.sqrt(min(abs(value), 1)))
    simple = Fraction(value).limit_denominator(max(1, int(largest)))
    # More digits than survive were hardly typed, and arithmetic, as in 1 − 1/3, may have added an error.
    last_places = 0.5 if len(shown) == digits else 1.5
    return (
        simple if abs(simple - value) <= last_places * math.ulp(value) * 2 ** (_DOUBLE_BITS - bits) else None
    )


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


def _sympy_decimal(value: Any) -> Decimal:
    """A sympy Float prints fewer digits than it holds. It must be a Python float, or just what it prints as."""
    from sympy import Float, Rational

    def rounds_to_it(number: Decimal | Fraction) -> bool:
        return bool(Float(Rational(*number.as_integer_ratio()), precision=bits) == value)

    bits, printed, double = value._prec, Decimal(str(value)), float(value)
    is_a_double = math.isfinite(double) and Rational(double) == Rational(value)
    if is_a_double and bits == _DOUBLE_BITS:
        return Decimal(repr(double))
    is_widened = is_a_double and bits > _DOUBLE_BITS and Decimal(repr(double)) != printed
    if not is_widened and rounds_to_it(printed):
        # With few bits, many fractions round to any Float, so only the simplest are looked for.
        simple = Fraction(printed).limit_denominator(min(_SMALL_DENOMINATOR, 2 ** (bits // 4)))
        if simple == printed or not rounds_to_it(simple):
            return printed
    raise InputError(
        f"sympy's Float {str(printed)[:60]} looks rounded, by arithmetic or by a change of precision; "
        "use sympy.Rational, or write the number as text"
    )
