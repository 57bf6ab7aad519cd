"""Terms in floating point, at many points at once. The search uses these values only to choose what to try.

A name's values are an array with the axes point, outcome and coordinate; an axis that it lacks has length 1.
Where a term is not defined its value is nan.
"""

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactgames.checker.lemma.terms import Term
from exactgames.exact.vectors import Rational

Array = NDArray[Any]
Points = Mapping[str, Array]

# Rounding errors stay below this share of the sizes of the terms that were added.
NOISE = 1e-11

_FUNCTIONS: dict[str, Any] = {
    "abs": np.abs, "sqrt": np.sqrt, "exp": np.exp, "cosh": np.cosh, "sinh": np.sinh, "tanh": np.tanh,
    "log": lambda u: np.log(np.where((u > 0) & (u < np.inf), u, np.nan)),
    "^": lambda u, k: np.where((u == 0) & (k < 0), np.nan, u**k),
    "dot": lambda u, v: (u * v).sum(axis=2, keepdims=True),
    "norm": lambda u: np.sqrt((u * u).sum(axis=2, keepdims=True)),
    "E": lambda u: u.mean(axis=1, keepdims=True),
}  # fmt: skip
# Beyond this, a product of a few exponentials could underflow, and so seem to have another sign.
_CAUTIOUS = _FUNCTIONS | {"exp": lambda u: np.exp(np.where(np.abs(u) < 100, u, np.nan))}
_FOLDS = {"+": np.add, "*": np.multiply, "max": np.maximum, "min": np.minimum}


def to_float(value: Rational) -> float:
    try:
        return float(value)
    except OverflowError:
        return np.inf if value > 0 else -np.inf


def value(term: Term, points: Points) -> Array:
    with np.errstate(all="ignore"):
        return _evaluate(term, points, False, _FUNCTIONS)[0]


def with_size(term: Term, points: Points) -> tuple[Array, Array]:
    """The value, and what its size would be if nothing cancelled in sums."""
    with np.errstate(all="ignore"):
        return _evaluate(term, points, True, _FUNCTIONS)


def _evaluate(
    term: Term, points: Points, is_sized: bool, functions: Mapping[str, Any]
) -> tuple[Array, Array]:
    if not isinstance(term, tuple):
        result = points[term] if isinstance(term, str) else np.full((1, 1, 1), to_float(term))
        return result, np.abs(result) if is_sized else result
    operation = term[0]
    values, sizes = zip(*(_evaluate(operand, points, is_sized, functions) for operand in term[1:]))
    result = reduce(_FOLDS[operation], values) if operation in _FOLDS else functions[operation](*values)
    if not is_sized:
        return result, result
    if operation in _FOLDS:
        return result, reduce(_FOLDS["max" if operation == "min" else operation], sizes)
    if operation in ("dot", "norm", "E", "abs", "sqrt"):
        return result, _FUNCTIONS[operation](*sizes)
    if operation == "^":
        return result, np.where(values[1] > 0, sizes[0] ** values[1], np.abs(result))
    return result, np.abs(result) + (1 if operation == "log" else 0)


def signs(term: Term, points: Points) -> Array:
    """1, -1, or 0 where the value is within rounding errors of 0; nan where it is not defined or overflows."""
    with np.errstate(all="ignore"):
        result, size = _evaluate(term, points, True, _CAUTIOUS)
        return np.where(np.abs(result) <= NOISE * size, 0 * result, np.sign(result))
