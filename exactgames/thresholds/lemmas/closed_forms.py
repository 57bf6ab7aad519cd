"""Constants such as 4 log 2 - 2. sympy proposes them from trees, and the checker's enclosures place them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactgames.checker.lemma.notation import written
from exactgames.checker.lemma.terms import HALF, Condition, Term
from exactgames.checker.lemma.values import Valuation
from exactgames.exact.numbers import simplest_between
from exactgames.lemmas.search.trees import names, whole

_DIGITS = 200  # twice as many as a counterexample can tell apart
_HIGHEST_DEGREE = 2  # roots of cubics are written with complex numbers


@dataclass(frozen=True)
class ClosedForm:
    """A constant as the checker's term. `str` gives a formula that sympy can read."""

    term: Term

    def __float__(self) -> float:
        return float(approximate(self.term))

    def __str__(self) -> str:
        return written(self.term).replace("^", "**")


def approximate(constant: Term) -> Fraction:
    """The constant itself if it is made without roots, exp and log, and else a fraction very near it."""
    return simplest_between(*map(Fraction, Valuation([{}], _DIGITS).of(constant)[0]))


def is_certain(condition: Condition) -> bool:
    """Whether enclosures show a condition on constants."""
    return Valuation([{}], _DIGITS).holds(condition)


def roots(gap: Term, name: str) -> Iterator[Term]:
    """Values of the name, its only one, at which the term seems to be 0."""
    if name not in names(gap):
        return
    import sympy

    unknown = sympy.Symbol("c", real=True)
    numerator = sympy.together(_to_sympy(gap, unknown)).as_numer_denom()[0]
    polynomial = numerator.as_poly(unknown)
    if polynomial is not None and polynomial.degree() > _HIGHEST_DEGREE and polynomial.length() > 2:
        return
    with suppress(NotImplementedError):
        for root in sympy.solve(numerator, unknown, simplify=False, check=False):
            with suppress(KeyError):  # it is complex, or has a function that lemmas lack
                yield _from_sympy(sympy.expand(sympy.expand_log(sympy.radsimp(root), factor=True)))


def _to_sympy(term: Term, unknown: Any) -> Any:
    import sympy

    if not isinstance(term, tuple):
        return unknown if isinstance(term, str) else sympy.Rational(term.numerator, term.denominator)
    special = {"+": "Add", "*": "Mul", "^": "Pow", "abs": "Abs", "max": "Max", "min": "Min"}
    return getattr(sympy, special.get(term[0]) or term[0])(*(_to_sympy(part, unknown) for part in term[1:]))


def _from_sympy(value: Any) -> Term:
    if value.is_Rational:
        return whole(Fraction(value.p, value.q))
    if (kind := type(value).__name__) == "Exp1":
        return ("exp", 1)
    operation = (
        {"Add": "+", "Mul": "*", "Pow": "^"} | {f: f for f in ("exp", "log", "cosh", "sinh", "tanh")}
    )[kind]
    parts = sorted(value.args, key=lambda part: operation == "+" and part.could_extract_minus_sign())
    operands = list(map(_from_sympy, parts))
    return ("sqrt", operands[0]) if operation == "^" and operands[1] == HALF else (operation, *operands)
