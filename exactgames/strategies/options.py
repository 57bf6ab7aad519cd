"""Options of strategies and runs, which may arrive as text."""

from fractions import Fraction
from typing import Any

from exactgames.exact.errors import InputError, located
from exactgames.exact.numbers import to_fraction


def to_count(value: Any, name: str, least: int = 1, most: int | None = None) -> int:
    with located(name):
        count = to_fraction(value)
        if count.denominator != 1 or count < least:
            raise InputError(f"must be a whole number, {least} or more")
        if most is not None and count > most:
            raise InputError(f"is beyond the limit of {most:,}")
    return int(count)


def to_positive(value: Any, name: str) -> Fraction:
    with located(name):
        if (number := to_fraction(value)) <= 0:
            raise InputError("must be positive")
    return number


def to_flag(value: Any, name: str) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "1", "false", "no", "0"):
        raise InputError(f"{name}: must be true or false")
    return word in ("true", "yes", "1")
