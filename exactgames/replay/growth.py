"""Ending a play whose exact numbers grow without bound, as when their digits double at each stage."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from numbers import Rational
from typing import Any

from exactgames.exact.errors import InputError

MAX_DIGITS = 50_000
_MAX_BITS = MAX_DIGITS * 10 // 3
STATES_MEASURED = 16
"""Of all the states that one stage can reach, so many are measured."""


def require_short_numbers(content: Any, stage: int) -> None:
    if any(bits > _MAX_BITS for bits in _lengths(content)):
        raise InputError(
            f"the strategy's exact numbers grow too fast: at stage {stage:,} one has more than {MAX_DIGITS:,} "
            "digits. Round its weights or its state, or play fewer stages"
        )


def _lengths(content: Any) -> Iterator[int]:
    if isinstance(content, tuple | list | frozenset):
        for part in content:
            yield from _lengths(part)
    elif isinstance(content, Rational) or hasattr(content, "height_bits"):
        yield max(int(content.numerator).bit_length(), int(content.denominator).bit_length())
    elif is_dataclass(content):
        yield from _lengths([getattr(content, field.name) for field in fields(content)])


def beyond(limit: str, largest: int) -> InputError:
    return InputError(f"horizon: is beyond the limit of {limit}; the largest horizon that fits is {largest}")
