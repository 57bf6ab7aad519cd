"""StageArrays of exact rationals. They are int64 while no overflow is possible, and Python's ints from then on."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactgames.exact.vectors import Rational

Array = NDArray[Any]
Integers = Any
"""An int, or an array of them."""

_WIDE = 2**62  # numbers below this fit int64, with a bit to spare
SCREEN_ERROR = 2.0**-32
"""Bounds the relative error of `cosh_root`, of a product of two such values, and of their expectations."""


def integers(values: Any) -> Array:
    try:
        return np.array(values, dtype=np.int64)
    except OverflowError:
        return np.array(values, dtype=object)


def size(values: Integers) -> int:
    """A positive bound on the absolute values, which is only accurate for those that fit in int64."""
    if isinstance(values, int):
        return abs(values) or 1
    if values.dtype == object:
        return _WIDE
    return max(int(values.max(initial=1)), -int(values.min(initial=0)))


def _guarded(operation: Callable[..., Any], bound: int, *operands: Integers) -> Integers:
    """The operation, in Python's ints if `bound`, which bounds its result, may not fit int64."""
    if bound >= _WIDE:
        operands = tuple(x if isinstance(x, int) else x.astype(object, copy=False) for x in operands)
    return operation(*operands)


def times(x: Integers, y: Integers) -> Integers:
    if isinstance(y, int) and y == 1:
        return x
    if isinstance(x, int) and x == 1:
        return y
    return _guarded(lambda x, y: x * y, size(x) * size(y), x, y)


def plus(x: Integers, y: Integers) -> Integers:
    return _guarded(lambda x, y: x + y, size(x) + size(y), x, y)


def minus(x: Integers, y: Integers) -> Integers:
    return _guarded(lambda x, y: x - y, size(x) + size(y), x, y)


def total(x: Array, axis: int) -> Array:
    return _guarded(lambda x: x.sum(axis), size(x) * x.shape[axis], x)  # type: ignore[no-any-return]


def sum_of_squares(x: Array) -> Array:
    """Along the first axis."""
    if size(x) ** 2 * len(x) < _WIDE:
        return np.einsum("i...,i...->...", x, x)  # type: ignore[no-any-return]
    return total(times(x, x), 0)


def product(matrix: Array, columns: Array) -> Array:
    bound = size(matrix) * size(columns) * len(columns)
    if bound < 2**53:  # every partial sum is then a float without rounding, and floats multiply far faster
        return np.asarray(matrix.astype(float) @ columns.astype(float), dtype=np.int64)
    return _guarded(np.matmul, bound, matrix, columns)  # type: ignore[no-any-return]


def coprime(x: Integers, y: Integers) -> tuple[Integers, Integers]:
    """Both divided by their greatest common divisor. y is positive."""
    if isinstance(x, int) and isinstance(y, int):
        return x // (divisor := math.gcd(x, y)), y // divisor
    if any(isinstance(z, int) and z == 1 for z in (x, y)):
        return x, y

    def divided(x: Integers, y: Integers) -> tuple[Integers, Integers]:
        divisor = np.gcd(*(np.array(z, dtype=object) if size(z) >= _WIDE else z for z in (x, y)))
        return x // divisor, y // divisor

    return _guarded(divided, max(size(x), size(y)), x, y)  # type: ignore[no-any-return]


class Rationals:
    """top/bottom, with bottom > 0. Both broadcast, so a denominator that many entries share is kept once."""

    __array_ufunc__ = None

    def __init__(self, top: Integers, bottom: Integers = 1) -> None:
        self.top, self.bottom = top, bottom

    @classmethod
    def of(cls, value: Any) -> "Rationals":
        if isinstance(value, Rationals):
            return value
        return cls(value) if isinstance(value, np.ndarray) else cls(value.numerator, value.denominator)

    @classmethod
    def listing(cls, values: Sequence[Rational]) -> "Rationals":
        tops, bottoms = [value.numerator for value in values], [value.denominator for value in values]
        return cls(integers(tops), integers(bottoms))

    def _aligned(self, other: Any, operation: Callable[[Integers, Integers], Integers]) -> "Rationals":
        other = Rationals.of(other)
        mine, theirs = (1, 1) if self.bottom is other.bottom else coprime(self.bottom, other.bottom)
        top = operation(times(self.top, theirs), times(other.top, mine))
        return Rationals(top, times(self.bottom, theirs))

    def __add__(self, other: Any) -> "Rationals":
        return self._aligned(other, plus)

    def __sub__(self, other: Any) -> "Rationals":
        return self._aligned(other, minus)

    def __rsub__(self, other: Any) -> "Rationals":
        return Rationals.of(other) - self

    def __mul__(self, other: Any) -> "Rationals":
        small, large = sorted((Rationals.of(other), self), key=lambda factor: np.size(factor.top))
        top, bottom = small.top, large.bottom
        if np.size(top) <= np.size(bottom) < np.size(large.top):  # many entries share the cancelling
            top, bottom = coprime(top, bottom)
        return Rationals(times(top, large.top), times(small.bottom, bottom))

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, positive: Any) -> "Rationals":
        divisor = Rationals.of(positive)
        return self * Rationals(divisor.bottom, divisor.top)

    def __rtruediv__(self, other: Any) -> "Rationals":
        return Rationals.of(other) / self

    def __pow__(self, exponent: int) -> "Rationals":
        return math.prod([self] * (exponent - 1), start=self)

    def __gt__(self, other: Any) -> Array:
        other = Rationals.of(other)
        return minus(times(self.top, other.bottom), times(other.top, self.bottom)) > 0  # type: ignore[no-any-return]

    def sum(self, axis: int) -> "Rationals":
        """The sum along an axis, which is counted from the end."""
        top, bottom = self.top, self.bottom
        if np.ndim(bottom) >= -axis and bottom.shape[axis] > 1:
            terms = zip(np.moveaxis(top, axis, 0), np.moveaxis(bottom, axis, 0))
            first, *others = (Rationals(*term) for term in terms)
            return sum(others, first)
        return Rationals(total(top, axis), bottom.squeeze(axis) if np.ndim(bottom) >= -axis else bottom)

    def squared_norms(self) -> "Rationals":
        """Of vectors along the first axis, whose entries share a denominator."""
        return Rationals(sum_of_squares(self.top), times(self.bottom, self.bottom))

    def map(self, rearrange: Callable[[Array], Array]) -> "Rationals":
        """Index or reshape the entries."""
        parts = (part if isinstance(part, int) else rearrange(part) for part in (self.top, self.bottom))
        return Rationals(*parts)

    def spread(self, shape: tuple[int, ...]) -> "Rationals":
        """The same numbers with one top and one bottom for each entry of that shape."""
        parts = (integers(part) if isinstance(part, int) else part for part in (self.top, self.bottom))
        return Rationals(*(np.broadcast_to(part, shape) for part in parts))

    def __getitem__(self, place: Any) -> Fraction:
        return Fraction(int(self.top[place]), int(self.bottom[place]))

    def floats(self) -> Array:
        """The values to within three roundings; not a number if some are out of range."""
        try:
            bound = max(size(self.top), size(self.bottom))
            return np.asarray(_guarded(lambda x, y: x / y, bound, self.top, self.bottom), dtype=float)
        except OverflowError:
            return np.full(np.broadcast(self.top, self.bottom).shape, np.nan)

    def least(self) -> Array:
        """For each column of a full matrix, the first row with its least entry, by comparing rows in pairs."""
        rows, columns = np.indices(self.top.shape)
        while len(rows) > 1:
            first, second, unpaired = rows[:-1:2], rows[1::2], rows[len(rows) // 2 * 2 :]
            worse = self._rows(first, columns[0]) > self._rows(second, columns[0])
            rows = np.concatenate([np.where(worse, second, first), unpaired])
        return rows[0]  # type: ignore[no-any-return]

    def _rows(self, rows: Array, columns: Array) -> "Rationals":
        return Rationals(self.top[rows, columns], self.bottom[rows, columns])

    def argmin(self) -> tuple[int, ...]:
        """The first place of the least entry of a full array. Floats rule out most; integers decide."""
        if self.top.min() == 0:
            place = (self.top == 0).argmax()
        else:
            estimates = self.floats()
            least = estimates.min()
            near = ~(estimates > least + abs(least) * SCREEN_ERROR + 1e-300)
            place = np.flatnonzero(near)[self.map(lambda part: part[near][:, None]).least()[0]]
        return tuple(map(int, np.unravel_index(place, self.top.shape)))


def cosh_root(square: Any) -> Array:
    """cosh √t for t >= 0, and not a number beyond t = 2^18.

    It uses +, × and ÷ on positive floats only. The series is exact to 2^-60 for t <= 2^-8 and takes 16
    roundings; each of the at most 13 doublings at most doubles the relative error and adds two. So that stays
    below 2^-35.
    """
    t = Rationals.of(square).floats()
    t = np.where(t <= 2.0**18, t, np.nan)
    bits = math.frexp(np.fmax.reduce(t, axis=None, initial=2.0**-9))[1]
    doublings = min((bits + 9) // 2, 13)
    t *= 0.25**doublings
    excess = t / 2 * (1 + t / 12 * (1 + t / 30 * (1 + t / 56 * (1 + t / 90))))  # cosh − 1
    for _ in range(doublings):
        excess *= 2 * excess + 4
    return 1 + excess
