"""Listing, rounding and apportioning mixes."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, count
from math import gcd


def simple_rays(size: int) -> Iterator[tuple[int, ...]]:
    """Every non-negative vector of coprime integers, by rising sum."""
    for total in count(1) if size > 1 else [1]:
        for chosen in combinations_with_replacement(range(size), total):
            if gcd(*(counts := tuple(map(chosen.count, range(size))))) == 1:
                yield counts
