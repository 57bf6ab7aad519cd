"""Nearest points of a target, in integers."""

from collections.abc import Sequence
from fractions import Fraction

from exactgames.checker.reading import dot, over_common_denominator
from exactgames.exact.balls import Real
from exactgames.model.target import Target


class Projector:
    def __init__(self, target: Target) -> None:
        self.target = target

    def offset(self, sums: Sequence[int], scale: int) -> tuple[Sequence[int], int]:
        """z − π(z) for z = sums/scale, as integers over a denominator."""
        z = [Fraction(total, scale) for total in sums]
        return over_common_denominator([a - b for a, b in zip(z, self.target.project(z))])  # type: ignore[attr-defined]

    def squared_distance(self, sums: Sequence[int], scale: int) -> Real:
        offset, denominator = self.offset(sums, scale)
        return Fraction(dot(offset, offset), denominator**2)


def projector(target: Target) -> Projector:
    return Projector(target)
