"""The decimal for which a sympy Float stands. It prints fewer digits than it holds, so `str` alone would round."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from sympy import Float, Rational

from exactgames.exact.errors import InputError

_BITS_OF_A_FLOAT = 53
_SMALL_DENOMINATOR = 10_000


def decimal_of(value: Any) -> Decimal:
    """As for Python's float where it is one. Any other Float must be just the decimal that it prints as."""
    bits, printed = value._prec, Decimal(str(value))
    is_a_float = bool(abs(float(value)) < float("inf")) and Rational(float(value)) == Rational(value)
    if is_a_float and bits == _BITS_OF_A_FLOAT:
        return Decimal(repr(float(value)))
    is_widened = is_a_float and bits > _BITS_OF_A_FLOAT and Decimal(repr(float(value))) != printed
    if is_widened or not _rounds_to(value, printed) or _is_a_rounded_fraction(value, Fraction(printed)):
        raise InputError(
            f"sympy's Float {str(printed)[:60]} looks rounded, by arithmetic or by a change of precision; "
            "use sympy.Rational, or write the number as text"
        )
    return printed


def _rounds_to(value: Any, number: Decimal | Fraction) -> bool:
    return bool(Float(Rational(*number.as_integer_ratio()), precision=value._prec) == value)


def _is_a_rounded_fraction(value: Any, printed: Fraction) -> bool:
    """With few bits, many fractions round to any Float, so only the simplest are looked for."""
    simple = printed.limit_denominator(min(_SMALL_DENOMINATOR, 2 ** (value._prec // 4)))
    return simple != printed and _rounds_to(value, simple)
