"""Simple rational vectors near a given one."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isqrt

from exactgames.exact.linear import solve
from exactgames.exact.numbers import simplest_between
from exactgames.exact.vectors import Rational, Vector, dot, over_common_denominator, primitive, weighted_sum


def simplest_near(values: Sequence[Rational], bits: int) -> Vector:
    """The simplest fraction within 2^-bits of each value."""
    tolerance = Fraction(1, 1 << bits)
    return tuple(simplest_between(value - tolerance, value + tolerance) for value in values)


def on_grid(values: Sequence[Rational], bits: int) -> Vector:
    return tuple(Fraction(round(value * (1 << bits)), 1 << bits) for value in values)


def precisions(first: int, last: int) -> Iterator[int]:
    """Numbers of bits from `first` to `last`, each about half as large again as the one before."""
    while first < last:
        yield first
        first += first // 2 + 1
    yield last


def nearby_rays(ray: Sequence[Rational]) -> Iterator[tuple[int, ...]]:
    """Integer vectors that point ever more closely along `ray`, small ones first, ending with the ray itself."""
    exact = primitive(ray)
    top, size, seen = max(map(abs, exact)), 1, {exact}
    while size < top:
        rounded = primitive([(2 * entry * size + top) // (2 * top) for entry in exact])
        if rounded not in seen:
            seen.add(rounded)
            yield rounded
        # Small sizes grow by 4%, so as to miss few simple rays, and large ones by a quarter of their bits.
        size = size + 1 + size // 24 if size < 1000 else size << size.bit_length() // 4
    yield exact


def onto(forms: Sequence[Sequence[int]], point: Vector) -> Vector:
    """The nearest point at which each affine form vanishes, or the point itself if there is none."""
    *scaled, one = whole = primitive((*point, 1))
    errors = [dot(form, whole) for form in forms]
    if not any(errors):
        return point
    normals = [form[:-1] for form in forms]
    if (weights := solve([[dot(first, second) for second in normals] for first in normals], errors)) is None:
        return point
    numerators, scale = over_common_denominator(weights)
    return tuple(
        Fraction(v * scale - move, one * scale) for v, move in zip(scaled, weighted_sum(numerators, normals))
    )


def root_bounds(square: Rational, bits: int) -> tuple[Fraction, Fraction]:
    """Fractions below and above √square, within a relative 2^-bits; both are the root if it is rational."""
    scaled, scale = square.numerator * square.denominator << 2 * bits, square.denominator << bits
    floor = isqrt(scaled)
    return Fraction(floor, scale), Fraction(floor + (floor * floor != scaled), scale)
