"""Time limits, as the searches see them. `limits` enforces them on a search that does not look."""

import math
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real

from exactgames.exact.errors import InputError

LEAST_GRACE = 2.0
_GRACE_SHARE = 0.1
# Three years. Libraries that take a time-out overflow on much more.
_LONGEST_LIMIT = 1e8

Progress = Callable[[float, str], None]
"""Called now and then with the share of the work that is done, from 0 to 1, and a few words on it."""


class OutOfTime(Exception):
    """A computation reached its time limit, and has no partial answer to give."""


@dataclass(frozen=True)
class Deadline:
    """The moment at which a search gives up, on the monotonic clock. The user is answered `grace` later at most."""

    end: float = math.inf
    grace: float = LEAST_GRACE

    @classmethod
    def after(cls, seconds: float | None) -> "Deadline":
        """`seconds` from now, or the deadline of the command or function that is running, if that comes first."""
        if seconds is not None and not (isinstance(seconds, Real | Decimal) and seconds >= 0):
            raise InputError(f"the time limit must be a number of seconds, 0 or more, not {seconds!r}")
        if seconds is None or seconds > _LONGEST_LIMIT:
            return enclosing.get()
        own = cls(time.monotonic() + float(seconds), max(LEAST_GRACE, _GRACE_SHARE * float(seconds)))
        return own if own.end < enclosing.get().end else enclosing.get()

    @property
    def remaining(self) -> float:
        return max(0.0, self.end - time.monotonic())

    @property
    def timeout(self) -> float | None:
        """`remaining`, as functions that wait take it."""
        return None if math.isinf(self.end) else self.remaining

    def within(self, seconds: float) -> "Deadline":
        """This deadline, or `seconds` from now if that comes first."""
        return Deadline(min(self.end, time.monotonic() + seconds))

    def later(self, share: float) -> "Deadline":
        """The moment at which this share of the grace is used up."""
        return Deadline(self.end + share * self.grace)

    def check(self) -> None:
        if time.monotonic() >= self.end:
            raise OutOfTime


NEVER = Deadline()

enclosing = ContextVar("enclosing", default=NEVER)
"""The deadline of the innermost command or function that is running."""
