"""Certain comparisons of real numbers that involve exp, log and roots, with Arb's balls (Johansson 2017).

A `Ball` holds its number at the working precision. `compare` takes a function in place of two numbers, so
that it can compute them again with more bits until the answer is certain.
"""

import operator
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import wraps
from math import floor, prod
from threading import RLock
from typing import Any, NamedTuple, ParamSpec, TypeVar

from flint import arb, ctx, fmpq

from exactgames.exact.errors import InputError
from exactgames.exact.linear import from_arb
from exactgames.exact.numbers import simplest_between, to_fraction
from exactgames.exact.rounding import root_bounds
from exactgames.exact.words import text

PRECISIONS = (64, 256, 1024, 4096)  # the bits that a comparison tries in turn

P = ParamSpec("P")
T = TypeVar("T")

STEADY = RLock()
"""python-flint has one precision for all threads. While a thread holds this, it is its own, or the user's."""

if hasattr(os, "register_at_fork"):  # a child would wait for ever for a thread that it does not have
    os.register_at_fork(before=STEADY.acquire, after_in_parent=STEADY.release, after_in_child=STEADY.release)


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    with STEADY, ctx.workprec(bits):
        yield


def working_bits() -> int:
    with STEADY:
        return int(ctx.prec)


def _steady(function: Callable[P, T]) -> Callable[P, T]:
    """A function that rounds must not meet the precision of another thread, or runs would not repeat."""

    @wraps(function)
    def held(*arguments: P.args, **options: P.kwargs) -> T:
        with STEADY:
            return function(*arguments, **options)

    return held


def _arithmetic(operation: Callable[[arb, arb], arb]) -> tuple[Any, Any]:
    """The two methods of an operator. They take the lock themselves, since they are a replay's inner loop."""

    def direct(self: "Ball", other: "Real") -> "Ball":
        with STEADY:
            return Ball(operation(self.ball, to_arb(other)))

    def reflected(self: "Ball", other: "Real") -> "Ball":
        with STEADY:
            return Ball(operation(to_arb(other), self.ball))

    return direct, reflected


class Ball:
    """A real number known to lie in an interval. It mixes with ints and Fractions, but has no order."""

    __slots__ = ("ball",)

    def __init__(self, ball: arb) -> None:
        self.ball = ball

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)

    @_steady
    def __pow__(self, exponent: int) -> "Ball":
        # Arb's own power of a ball around 0 is not a number.
        power = prod([self.ball] * abs(exponent), start=arb(1))
        return Ball(power if exponent >= 0 else 1 / power)

    @_steady
    def __neg__(self) -> "Ball":
        return Ball(-self.ball)

    @_steady
    def __abs__(self) -> "Ball":
        return Ball(abs(self.ball))

    def __float__(self) -> float:
        return float(self.ball)

    def to_digits(self, digits: int) -> str:
        return "≈" + str(self.ball.mid().str(digits, radius=False))

    def __repr__(self) -> str:
        return self.to_digits(9)


Real = int | Fraction | Ball


def to_real(value: Any) -> Real:
    """A number as a user's function returned it. A float has been rounded, so it would decide nothing."""
    if isinstance(value, float):
        raise InputError(f"{value} is a float; use Fractions, and sqrt, exp and log from {__name__}")
    return value if type(value) is int or isinstance(value, Ball) else to_fraction(value)


def to_arb(value: Real) -> arb:
    if isinstance(value, Ball):
        return value.ball
    return arb(value) if type(value) is int else arb(fmpq(value.numerator, value.denominator))


@_steady
def between(lower: Real, upper: Real) -> Real:
    """A number known only to lie between two others."""
    return lower if lower == upper else Ball(to_arb(lower).union(to_arb(upper)))


@_steady
def sqrt(value: Real) -> Real:
    """The square root of a non-negative number, exactly if it is rational."""
    if isinstance(value, Ball):
        return Ball(value.ball.nonnegative_part().sqrt())
    lower, upper = root_bounds(value, 0)
    return lower if lower == upper else Ball(to_arb(value).sqrt())


@_steady
def exp(value: Real) -> Real:
    return Fraction(1) if value == 0 else Ball(to_arb(value).exp())


@_steady
def log(value: Real) -> Real:
    return Fraction(0) if value == 1 else Ball(to_arb(value).log())


@_steady
def cosh(value: Real) -> Real:
    return Fraction(1) if value == 0 else Ball(to_arb(value).cosh())


@_steady
def maximum(*values: Real) -> Real:
    largest = values[0]
    for value in values[1:]:
        if (order := sign(value - largest)) is None:
            largest = Ball(to_arb(largest).max(to_arb(value)))
        elif order > 0:
            largest = value
    return largest


def sign(value: Real) -> int | None:
    """-1, 0 or 1, or None if the ball is too wide to tell."""
    if not isinstance(value, Ball):
        return (value.numerator > 0) - (value.numerator < 0)
    return 1 if value.ball > 0 else -1 if value.ball < 0 else 0 if value.ball.is_zero() else None


def enclosure(value: Real) -> tuple[Fraction, Fraction]:
    """Rational bounds on a number."""
    if not isinstance(value, Ball):
        return Fraction(value), Fraction(value)
    middle, radius = (from_arb(part) for part in (value.ball.mid(), value.ball.rad()))
    return middle - radius, middle + radius


def estimate(value: Real) -> Fraction:
    """The number, or the middle of its ball: for ranking and drawing, never for a verdict."""
    return from_arb(value.ball.mid()) if isinstance(value, Ball) else Fraction(value)


class Ordering(NamedTuple):
    """Two numbers and the sign of right − left: None if they agree to all the bits that were tried."""

    left: Real
    right: Real
    sign: int | None


def compare(sides: Callable[[], tuple[Real, Real]]) -> Ordering:
    """Compute two numbers with more and more bits, until their order is certain.

    >>> compare(lambda: (exp(1), Fraction(2721, 1001))).sign
    -1
    """
    for bits in PRECISIONS:
        with working_precision(bits):
            left, right = sides()
            if (order := sign(right - left)) is not None:
                break
    return Ordering(left, right, order)


def floor_of(compute: Callable[[], Real]) -> int:
    """The floor of a number, whatever the working precision. One too near an integer to tell counts as it."""
    for bits in PRECISIONS:
        with working_precision(bits):
            value = compute()
            if isinstance(value, Ball) and (whole := value.ball.floor().unique_fmpz()) is not None:
                return int(whole)
            if not isinstance(value, Ball):
                break
    return floor(enclosure(value)[1])


def root_above(value: int | Fraction) -> Fraction:
    """√value if that is rational, and else a short fraction above it by less than a part in 10,000."""
    lower, upper = root_bounds(value, 16)
    return upper if lower == upper else simplest_between(upper, upper + upper / 2**16)


def written(value: Real) -> str:
    """A rational exactly, and a ball as ≈ and nine digits."""
    return repr(value) if isinstance(value, Ball) else text(value)
