"""Listing, rounding and apportioning mixes."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from math import gcd

from exactgames.exact.numbers import simplest_between
from exactgames.exact.vectors import Rational, Vector, normalized


def compositions(total: int, size: int) -> Iterator[tuple[int, ...]]:
    """Every way to share `total` among `size` actions, in falling lexicographic order.

    >>> list(compositions(2, 2))
    [(2, 0), (1, 1), (0, 2)]
    """
    parts = [total] + [0] * (size - 1)
    yield tuple(parts)
    while parts[-1] < total:
        last, parts[-1] = parts[-1], 0
        giver = next(i for i in reversed(range(size)) if parts[i])
        parts[giver] -= 1
        parts[giver + 1] = last + 1
        yield tuple(parts)


def grid_mixes(size: int, steps: int) -> list[Vector]:
    """The mixes whose weights are multiples of 1/steps."""
    return [tuple(Fraction(part, steps) for part in parts) for parts in compositions(steps, size)]


def simple_rays(size: int) -> Iterator[tuple[int, ...]]:
    """Every non-negative vector of coprime integers, by rising sum."""
    for total in count(1) if size > 1 else [1]:
        yield from (parts for parts in compositions(total, size) if gcd(*parts) == 1)


def simple_mixes(size: int, used: Sequence[int] | None = None) -> Iterator[Vector]:
    """The pure actions, then the mixes with denominator 2, 3, and so on; of the `used` actions, if given."""
    actions = range(size) if used is None else used
    return (spread_over(size, actions, normalized(ray)) for ray in simple_rays(len(actions)))


def spread_over(size: int, used: Sequence[int], mix: Vector) -> Vector:
    """A mix of the `used` actions as a mix of all `size` actions."""
    weights = dict(zip(used, mix))
    return tuple(weights.get(action, Fraction(0)) for action in range(size))


def rounded_mix(weights: Sequence[Rational], denominator: int) -> Vector:
    """A mix of simple fractions within about 1/denominator of these weights, whose sum is about 1."""
    error = Fraction(1, denominator * len(weights))
    simple = [simplest_between(weight - error, weight + error) for weight in weights]
    largest = max(range(len(weights)), key=weights.__getitem__)
    simple[largest] += 1 - sum(simple)
    return normalized([max(weight, Fraction(0)) for weight in simple])


def apportioned(weights: Sequence[int], total: int) -> list[int]:
    """Integers that sum to `total`, each within 1 of its share."""
    whole, running, given, shares = sum(weights), 0, 0, []
    for weight in weights:
        running += weight
        shares.append(running * total // whole - given)
        given += shares[-1]
    return shares
