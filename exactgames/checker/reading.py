"""Numbers and lists as certificates write them, and the exception that rejects a certificate."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from math import gcd, lcm
from operator import mul
from typing import Any, overload

Rational = int | Fraction

MAX_DIGITS = 200_000
_NUMBER = re.compile(r"(-?[0-9]+)(?:/([0-9]+))?")
_SHORT_INTEGERS = re.compile(r"(?:-?[0-9]{1,600}+,)*+")


class Invalid(Exception):
    """The certificate does not prove its claim."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Invalid(complaint)


@contextmanager
def at(place: str) -> Iterator[None]:
    """Name the place of any rejection inside the block. Data of the wrong shape is a rejection too."""
    try:
        yield
    except Invalid as error:
        raise Invalid(f"{place}: {error}") from None
    except KeyError as error:
        raise Invalid(f"{place}: {error} is missing") from None
    except (TypeError, ValueError, IndexError, AttributeError, RecursionError):
        raise Invalid(f"{place}: not in the certificate format") from None


def number(written: Any) -> Rational:
    """Read "-7/12". Going through Decimal avoids Python's limit on the digits of an int."""
    require(isinstance(written, str) and len(written) <= MAX_DIGITS, "a number must be a string like '-7/12'")
    if not (parts := _NUMBER.fullmatch(written)):
        raise Invalid(f"{written[:40]!r} is not a number like '-7/12'")
    top, bottom = (int(part) if len(part) < 600 else int(Decimal(part)) for part in parts.groups("1"))
    require(bottom, "a denominator is zero")
    return top if bottom == 1 else Fraction(top, bottom)


def text(value: Rational) -> str:
    """Write a number of any length as `number` reads it."""
    try:
        return str(value)
    except ValueError:
        return str(Decimal(value.numerator)) + f"/{Decimal(value.denominator)}" * (value.denominator != 1)


def items(written: Any, length: int | None = None) -> list[Any]:
    """A list, of the given length if there is one."""
    if not isinstance(written, list):
        raise Invalid("a list is expected")
    if length is not None and len(written) != length:
        raise Invalid(f"a list has {len(written)} entries in place of {length}")
    return written


def vector(written: Any, length: int | None = None) -> Sequence[Rational]:
    joined = ",".join(items(written, length)) + ","
    if _SHORT_INTEGERS.fullmatch(joined):  # the common case, read without a call for each entry
        return list(map(int, written))
    return [number(entry) for entry in written]


def integers(written: Any, length: int | None = None) -> list[int]:
    entries, denominator = over_common_denominator(vector(written, length))
    require(denominator == 1, "integers are expected")
    return entries


def index(written: Any, size: int) -> int:
    require(type(written) is int and 0 <= written < size, "an index is out of range")
    return int(written)


def mix(written: Any, length: int) -> Sequence[Rational]:
    weights = vector(written, length)
    require(min(weights) >= 0 and sum(weights) == 1, "a mix must be non-negative and sum to 1")
    return weights


@overload
def dot(left: Iterable[int], right: Iterable[int]) -> int: ...
@overload
def dot(left: Iterable[Fraction], right: Iterable[Fraction]) -> Fraction: ...
@overload
def dot(left: Iterable[Rational], right: Iterable[Rational]) -> Rational: ...
@overload
def dot(left: Iterable[Any], right: Iterable[Any]) -> Any: ...
def dot(left: Iterable[Any], right: Iterable[Any]) -> Any:
    return sum(map(mul, left, right))


def over_common_denominator(values: Sequence[Rational]) -> tuple[list[int], int]:
    """Integers n and the least d > 0 with values = n / d."""
    denominator = lcm(*{value.denominator for value in values})
    if denominator == 1:
        return [value.numerator for value in values], 1
    return [value.numerator * (denominator // value.denominator) for value in values], denominator


def primitive(values: Sequence[Rational]) -> tuple[int, ...]:
    """The positive multiple of `values` whose entries are coprime integers; zero stays zero."""
    entries: Sequence[Any] = values if set(map(type, values)) == {int} else over_common_denominator(values)[0]
    divisor = gcd(*entries)
    return tuple(entries) if divisor <= 1 else tuple(entry // divisor for entry in entries)
