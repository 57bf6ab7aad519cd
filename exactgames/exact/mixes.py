"""Mixes that are played, and prove nothing. Floats seldom sum to exactly 1, so they are scaled to do so."""

from collections.abc import Sequence
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from exactgames.checker.reading import primitive
from exactgames.exact.errors import InputError, located
from exactgames.exact.numbers import (
    Vector,
    is_sequence,
    normalized,
    rationalize,
    to_entries,
    to_mix,
    to_vector,
)

# Enough for a softmax in single precision, and far below a slip such as 0.33 for a third.
_ROUNDING = Fraction(1, 10**6)
_PLAIN = (tuple, list)


def to_played_mix(weights: Any, name: str, labels: Sequence[str]) -> Vector:
    """A mix of these actions. If there are floats among its weights, their sum need only be 1 up to rounding."""
    entries, length = to_entries(weights, name, labels) if is_sequence(weights) else [weights], len(labels)
    if not any(map(_is_float, entries)):
        return to_mix(entries, name, length)
    exact = _exact(entries, name, length)
    return to_mix(normalized(exact) if abs(sum(exact, Fraction(-1))) <= _ROUNDING else exact, name, length)


def to_proportions(weights: Any, name: str, length: int) -> Sequence[int]:
    """Non-negative weights with any sum, as integers in the same proportions."""
    try:  # as at nearly every stage of a run
        if (
            type(weights) in _PLAIN
            and type(sum(weights)) is int
            and len(weights) == length
            and min(weights) >= 0
        ):
            return weights  # type: ignore[no-any-return]
    except TypeError:
        pass
    if is_sequence(weights) and min(exact := _exact(to_entries(weights, name), name, length)) >= 0:
        return primitive(exact)
    raise InputError(f"{name} must be {length} non-negative numbers, not {repr(weights)[:200]}")


def _is_float(weight: Any) -> bool:
    return isinstance(weight, Real) and not isinstance(weight, Rational)


def _exact(weights: Sequence[Any], name: str, length: int) -> Vector:
    with located(name):
        entries = [rationalize(weight) if _is_float(weight) else weight for weight in weights]
    return to_vector(entries, name, length)
