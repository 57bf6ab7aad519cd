"""Several attempts at one question share a processor, since nobody knows beforehand which will succeed.

An attempt is an iterator that yields after each short stretch of work: a finding if it has one, and otherwise
None. The next turn goes to the attempt that has been charged least so far. The clock is the processor time of
this thread, plus the time spent `waiting` for another process, so the load on the machine hardly affects it.
"""

import math
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from exactgames.checker.cones import TooManyRays

T = TypeVar("T")
_thread = threading.local()


@dataclass(frozen=True)
class SitOut:
    """An attempt yields this to be charged `seconds` without working, which lets the others go ahead."""

    seconds: float


@dataclass(eq=False)
class Handicapped(Generic[T]):
    """An attempt that starts with some seconds `charged`, and is charged `handicap` for each second of work."""

    attempt: Iterator[T | SitOut | None]
    handicap: float = 1.0
    charged: float = 0.0


def take_turns(attempts: Iterable[Iterator[T | None] | Handicapped[T]]) -> Iterator[T | None]:
    """One attempt made of several. One that meets a polyhedron with too many vertices drops out.

    >>> list(take_turns([Handicapped(iter("ab"), charged=60), iter("cd")]))
    ['c', 'd', 'a', 'b']
    """
    running = [each if isinstance(each, Handicapped) else Handicapped[T](each) for each in attempts]
    while running:
        turn, start = min(running, key=lambda each: each.charged), _clock()
        try:
            found = next(turn.attempt)
        except (StopIteration, TooManyRays):
            running.remove(turn)
            continue
        turn.charged += turn.handicap * (_clock() - start)
        if isinstance(found, SitOut):
            turn.charged += found.seconds
            found = None
        yield found


def first_finding(attempt: Iterator[T | None], seconds: float = math.inf) -> T | None:
    """The attempt's next finding. None if it ends, or has used up the seconds; it can then be resumed."""
    end = _clock() + seconds
    for found in attempt:
        if found is not None or _clock() > end:
            return found
    return None


@contextmanager
def waiting() -> Iterator[None]:
    """Count the block as work of the running attempt, although another process does it."""
    start = time.monotonic() - time.thread_time()
    try:
        yield
    finally:
        idle = time.monotonic() - time.thread_time() - start
        _thread.waited = getattr(_thread, "waited", 0.0) + idle


def _clock() -> float:
    return time.thread_time() + getattr(_thread, "waited", 0.0)
