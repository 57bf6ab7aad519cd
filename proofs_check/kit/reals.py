"""The numbers that facts compare: rationals, balls, and sympy constants."""

from fractions import Fraction
from math import prod
from typing import Any

import sympy
from flint import arb

from exactgames.exact import balls

Real = Any
"""An int, a Fraction, a ball from `exactgames.exact.balls`, or a sympy constant. Never a float."""

_LONGEST_NUMBER = 40  # characters: both sides of a comparison then fit on one line
_CONSTANTS = {sympy.pi: arb.pi, sympy.E: arb.const_e, sympy.EulerGamma: arb.const_euler}
_FUNCTIONS: dict[Any, Any] = {
    sympy.Add: lambda *terms: sum(terms),
    sympy.Mul: lambda *factors: prod(factors),
    sympy.Abs: abs,
    sympy.Max: balls.maximum,
    sympy.exp: balls.exp,
    sympy.log: balls.log,
    sympy.cosh: balls.cosh,
}


def sign(value: Real) -> int | None:
    """−1, 0 or 1. None if the number cannot be told from 0, and cannot be shown to be 0 either.

    A ball is taken as it is. A sympy constant is computed with more and more bits, and can be simplified to
    0.
    """
    if isinstance(value, int | Fraction | balls.Ball):
        return balls.sign(value)
    if not isinstance(value, sympy.Expr):
        raise TypeError(f"{value!r} is not an exact number: use a Fraction")
    order = balls.compare(lambda: (0, _enclose(value))).sign
    return 0 if order is None and sympy.simplify(sympy.expand(value)) == 0 else order


def bounds(constant: Any) -> tuple[Fraction, Fraction]:
    """Fractions on either side of a sympy constant."""
    return balls.enclosure(_enclose(constant))


def _enclose(value: Any) -> Real:
    if value.is_Rational:
        return Fraction(value.p, value.q)
    if value in _CONSTANTS:
        return balls.Ball(_CONSTANTS[value]())
    if value.is_Pow:
        base = _enclose(value.base)
        if value.exp.is_Integer:
            return base ** int(value.exp)
        return balls.exp(_enclose(value.exp) * balls.log(base))
    if value.func not in _FUNCTIONS:
        raise TypeError(f"{value} is not an exact constant that can be enclosed")
    return _FUNCTIONS[value.func](*map(_enclose, value.args))


def in_words(value: object) -> str:
    """A number, or a vector or table of them, as on paper. A long number is rounded, and marked with ≈."""
    if isinstance(value, list | tuple):
        return in_words(value[0]) if len(value) == 1 else "(" + ", ".join(map(in_words, value)) + ")"
    if not isinstance(value, int | Fraction):
        return str(value)
    exact = balls.written(value)
    return exact if len(exact) <= _LONGEST_NUMBER else balls.written(balls.Ball(balls.to_arb(value)))
