"""Blocks of stages for a rule that is tuned to a horizon."""

from collections.abc import Iterator
from math import isqrt
from typing import Any

from exactgames.tables.arguments import to_count


def ceil_root(value: int) -> int:
    """The least positive integer whose square is at least `value`."""
    return isqrt(max(value, 1) - 1) + 1


class Blocks:
    """Blocks of `horizon` stages or, without one, of 1, 2, 4, ... stages. The rule starts afresh in each."""

    def __init__(self, horizon: Any = None) -> None:
        self.horizon = None if horizon is None else to_count(horizon, "horizon")

    def length(self, n: int) -> int:
        """Of the block that holds the stage after n stages."""
        return self.horizon or 1 << (n + 1).bit_length() - 1

    def starts(self, n: int) -> bool:
        """Whether a block starts after n stages."""
        return n % self.horizon == 0 if self.horizon else n + 1 == self.length(n)

    def begun(self, n: int) -> Iterator[tuple[int, int]]:
        """The first stage, from 0, and the number of stages played, of each block begun in n stages."""
        first = 0
        while first < n:
            yield first, min(self.length(first), n - first)
            first += self.length(first)
