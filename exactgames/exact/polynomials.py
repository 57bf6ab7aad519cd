"""Boolean combinations of polynomial inequalities with rational coefficients."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Literal

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from exactgames.checker.polynomials import MAX_DEGREE, Polynomial
from exactgames.exact.errors import InputError
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.vectors import Rational


@dataclass(frozen=True)
class Atom:
    """`polynomial` stands in `relation` to zero."""

    polynomial: fmpq_mpoly
    relation: Literal[">=", ">", "="] = ">="


@dataclass(frozen=True)
class And:
    parts: Sequence["Condition"]


@dataclass(frozen=True)
class Or:
    parts: Sequence["Condition"]


Condition = Atom | And | Or


def ring(variables: int) -> fmpq_mpoly_ctx:
    """Polynomials in v0, v1, ...; `gens()` gives the variables and `constant(c)` a number."""
    return fmpq_mpoly_ctx.get(("v", variables), "lex")


def combination(
    polynomials: fmpq_mpoly_ctx, weights: Iterable[Rational | fmpq_mpoly], terms: Iterable[fmpq_mpoly]
) -> fmpq_mpoly:
    """Σ weight·term in the given ring."""
    exact = (to_flint(weight) if isinstance(weight, Fraction) else weight for weight in weights)
    return sum((weight * term for weight, term in zip(exact, terms) if weight), polynomials.constant(0))


def atoms(condition: Condition) -> Iterator[Atom]:
    if isinstance(condition, Atom):
        yield condition
    else:
        for part in condition.parts:
            yield from atoms(part)


def to_mpoly(polynomial: Polynomial, variables: Sequence[fmpq_mpoly]) -> fmpq_mpoly:
    """The polynomial with these put for its variables."""
    one = variables[0].context().constant(1)
    terms = (to_flint(w) * prod((variables[i] for i in m), start=one) for m, w in polynomial.items())
    return sum(terms, 0 * one)


def from_mpoly(polynomial: fmpq_mpoly) -> Polynomial:
    if polynomial.total_degree() > MAX_DEGREE:
        raise InputError(f"a polynomial has a degree above the limit of {MAX_DEGREE}")
    return {
        tuple(i for i, power in enumerate(powers) for _ in range(power)): from_flint(weight)
        for powers, weight in polynomial.terms()
    }
