"""Time limits."""

import math
import time
from dataclasses import dataclass

from exactgames.exact.errors import InputError


class OutOfTime(Exception):
    """A search reached its deadline."""


@dataclass(frozen=True)
class Deadline:
    """The moment at which a search gives up, on the monotonic clock."""

    end: float = math.inf

    @classmethod
    def after(cls, seconds: float | None) -> "Deadline":
        if seconds is None:
            return cls()
        if not seconds >= 0:
            raise InputError(f"the time limit must be a number of seconds, 0 or more, not {seconds}")
        return cls(time.monotonic() + seconds)

    @property
    def remaining(self) -> float:
        return max(0.0, self.end - time.monotonic())

    def within(self, seconds: float) -> "Deadline":
        """This deadline, or `seconds` from now if that comes first."""
        return Deadline(min(self.end, time.monotonic() + seconds))

    def check(self) -> None:
        if time.monotonic() >= self.end:
            raise OutOfTime


NEVER = Deadline()
