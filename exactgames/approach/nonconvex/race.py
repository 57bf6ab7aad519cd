"""Letting several searches share the processor."""

import math
import time
from collections.abc import Sequence

from exactgames.approach.nonconvex.arena import Finding, Search
from exactgames.checker.cones import TooManyRays


def take_turns(searches: Sequence[Search]) -> Search:
    """One search made of several: the next turn goes to the one that has had the least time so far."""
    spent = dict.fromkeys(searches, 0.0)
    while spent:
        search, start = min(spent, key=spent.__getitem__), time.monotonic()
        try:
            found = next(search)
        except (StopIteration, TooManyRays):
            del spent[search]
            continue
        spent[search] += time.monotonic() - start
        yield found


def first_finding(search: Search, processor_seconds: float = math.inf) -> Finding | None:
    """None if the search ends or pauses without one. A paused search can be resumed."""
    end = time.process_time() + processor_seconds
    for found in search:
        if found is not None or time.process_time() > end:
            return found
    return None
