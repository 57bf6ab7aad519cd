"""Real algebraic numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any

from flint import arb, fmpz, fmpz_poly

from exactgames.exact.balls import working_precision
from exactgames.exact.linear import from_arb
from exactgames.exact.numbers import simplest_between
from exactgames.exact.vectors import Rational
from exactgames.exact.words import combination, text


@dataclass(frozen=True)
class Algebraic:
    """The real root of the irreducible polynomial Σ coefficients[i]·x^i that has `index` real roots below it.

    The coefficients are coprime, and the last is positive. `str` gives a formula that sympy can read.

    >>> print(Algebraic((4, -12, 1), 0))
    6 - 4*sqrt(2)
    """

    coefficients: tuple[int, ...]
    index: int = 0

    @classmethod
    def rational(cls, value: Fraction) -> "Algebraic":
        return cls((-value.numerator, value.denominator))

    @classmethod
    def real_roots(cls, irreducible: fmpz_poly) -> list["Algebraic"]:
        sign = 1 if irreducible.leading_coefficient() > 0 else -1
        coefficients = tuple(sign * int(c) for c in irreducible.coeffs())
        return [cls(coefficients, index) for index in range(len(_real_roots(coefficients, 64)))]

    @property
    def degree(self) -> int:
        return len(self.coefficients) - 1

    @property
    def minimal_polynomial(self) -> str:
        """The irreducible polynomial, as a formula in x."""
        powers = ["", "x", *(f"x**{i}" for i in range(2, self.degree + 1))]
        return _formula(self.coefficients[::-1], powers[::-1])

    def enclosures(self) -> Iterator[tuple[Fraction, Fraction]]:
        """Ever tighter intervals around the number. For a rational, each is the number itself."""
        for doublings in count(7):
            if self.degree == 1:
                yield (value := Fraction(-self.coefficients[0], self.coefficients[1])), value
            else:
                root = _real_roots(self.coefficients, 2**doublings)[self.index]
                center, radius = from_arb(root.mid()), from_arb(root.rad())
                yield center - radius, center + radius

    def compare(self, value: Fraction) -> int:
        """The sign of this number minus the value."""
        low, high = next((a, b) for a, b in self.enclosures() if a == b or not a <= value <= b)
        return (low > value) - (high < value)

    def separator(self, other: "Algebraic") -> Fraction:
        """A simple fraction strictly between this number and a different one."""
        pairs = (sorted(pair) for pair in zip(self.enclosures(), other.enclosures()))
        return middle(*next((below[1], above[0]) for below, above in pairs if below[1] < above[0]))

    def __lt__(self, other: "Algebraic") -> bool:
        return self != other and self.compare(self.separator(other)) < 0

    def __float__(self) -> float:
        return float(next(self.enclosures())[0])

    def __str__(self) -> str:
        if self.degree == 1:
            return text(next(self.enclosures())[0])
        if self.degree > 2:
            return f"CRootOf({self.minimal_polynomial}, {self.index})"
        c, b, a = self.coefficients
        outer = inner = 1
        for factor, power in fmpz(b * b - 4 * a * c).factor_smooth(24):
            outer, inner = outer * int(factor) ** (power // 2), inner * int(factor) ** (power % 2)
        weights = [Fraction(-b, 2 * a), Fraction(outer if self.index else -outer, 2 * a)]
        return _formula(weights, ["", f"sqrt({text(inner)})"])


def middle(low: Fraction, high: Fraction) -> Fraction:
    """The simplest fraction in the middle third of an interval."""
    return simplest_between(low + (high - low) / 3, high - (high - low) / 3)


def _formula(weights: Sequence[Rational], names: Sequence[str]) -> str:
    return re.sub(r"(?<=\d) (?=[a-z])", "*", combination(weights, names))


def _real_roots(coefficients: Sequence[int], bits: int) -> list[arb]:
    """flint isolates the roots, and lists the real ones in order with an imaginary part of exactly 0."""
    with working_precision(bits):
        roots: Any = fmpz_poly(list(coefficients)).complex_roots()
    return [root.real for root, _ in roots if root.imag.is_zero()]
