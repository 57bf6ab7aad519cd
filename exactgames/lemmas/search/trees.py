"""Small operations on the checker's terms, for the search."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from exactgames.checker.lemma.facts import Context
from exactgames.checker.lemma.terms import Term, walk
from exactgames.checker.polynomials import Polynomial
from exactgames.exact.numbers import simplest_between
from exactgames.exact.vectors import Rational
from exactgames.exact.words import text

Json = dict[str, Any]
Steps = list[Json]


def to_json(term: Term) -> Any:
    """A term or a condition as certificates write it."""
    if isinstance(term, tuple):
        return [term[0], *map(to_json, term[1:])]
    return term if isinstance(term, str) else text(term)


def names(term: Term) -> set[str]:
    return {part for part in walk(term) if isinstance(part, str)}


def calls(term: Term, *operations: str) -> list[Term]:
    """The different subterms that have one of these operations, in the order in which they stand."""
    return list(
        dict.fromkeys(part for part in walk(term) if isinstance(part, tuple) and part[0] in operations)
    )


def replaced(term: Term, old: Term, new: Term) -> Term:
    if term == old:
        return new
    return (term[0], *(replaced(part, old, new) for part in term[1:])) if isinstance(term, tuple) else term


def total(terms: Iterable[Term]) -> Term:
    parts = [term for term in terms if term != 0]
    return ("+", *parts) if len(parts) > 1 else parts[0] if parts else 0


def times(*factors: Term) -> Term:
    parts = [factor for factor in factors if factor != 1]
    return ("*", *parts) if len(parts) > 1 else parts[0] if parts else 1


def is_square(term: Term) -> bool:
    return isinstance(term, tuple) and term[::2] == ("^", 2)


def power(base: Term, exponent: int) -> Term:
    if isinstance(base, tuple) and base[0] == "^" and type(base[2]) is int:
        base, exponent = base[1], base[2] * exponent
    return base if exponent == 1 else ("^", base, exponent)


def term_of(context: Context, polynomial: Polynomial) -> Term:
    """The polynomial in the user's symbols, with positive terms first and vectors at the end of their terms."""

    def monomial(indices: tuple[int, ...]) -> list[Term]:
        counts = sorted(Counter(indices).items(), key=lambda entry: context.atoms[entry[0]].kind != "number")
        counts.sort(key=lambda entry: context.atoms[entry[0]].kind == "vector")
        return [power(context.atoms[i].term, count) for i, count in counts]

    ordered = sorted(polynomial.items(), key=lambda entry: (-len(entry[0]), entry[0]))
    first = next((entry for entry in ordered if entry[1] > 0), None)
    ordered.sort(key=lambda entry: entry is not first)
    return total(times(whole(c), *monomial(m)) for m, c in ordered)


def whole(value: Rational) -> Rational:
    """An int if it is one, as the checker reads it."""
    return value.numerator if value.denominator == 1 else value


def simple(value: float, tolerance: float) -> Rational:
    """The simplest fraction within the tolerance."""
    return whole(
        simplest_between(Fraction(value) - Fraction(tolerance), Fraction(value) + Fraction(tolerance))
    )
