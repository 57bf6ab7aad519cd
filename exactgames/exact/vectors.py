"""Exact vectors. The operations that the checker needs too are written once, in the checker, and reached from here."""

from collections.abc import Sequence
from fractions import Fraction

from exactgames.checker.reading import (
    Rational as Rational,
    dot as dot,
    over_common_denominator as over_common_denominator,
    primitive as primitive,
)
from exactgames.checker.sets import opposite as opposite
from exactgames.checker.systems import weighted_sum as weighted_sum

Vector = tuple[Fraction, ...]
Matrix = tuple[Vector, ...]


def normalized(weights: Sequence[Rational]) -> Vector:
    """The mix proportional to `weights`."""
    numerators, _ = over_common_denominator(weights)
    total = sum(numerators)
    return tuple(Fraction(numerator, total) for numerator in numerators)
