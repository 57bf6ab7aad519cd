"""Boolean combinations of polynomial inequalities with rational coefficients."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from flint import fmpq_mpoly, fmpq_mpoly_ctx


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


def atoms(condition: Condition) -> Iterator[Atom]:
    if isinstance(condition, Atom):
        yield condition
    else:
        for part in condition.parts:
            yield from atoms(part)
