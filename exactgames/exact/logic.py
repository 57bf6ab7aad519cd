"""Boolean combinations of polynomial inequalities with rational coefficients."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from exactgames.checker.reading import Rational
from exactgames.exact.linear import to_flint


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
