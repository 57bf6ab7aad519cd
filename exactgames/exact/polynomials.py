"""Polynomials with rational coefficients: conditions on them, and the conversions between their forms.

Searches compute with flint's `fmpq_mpoly`, in the variables of a `ring`. The checker's `Polynomial` maps each monomial,
the sorted tuple of its variables' indices, to its coefficient. Certificates hold `polynomial_json` of that.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any, Literal

from flint import fmpq_mpoly, fmpq_mpoly_ctx, fmpz_mpoly

from exactgames.checker.polynomials import MAX_DEGREE, Polynomial
from exactgames.checker.sets import Conic
from exactgames.exact.errors import InputError
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.vectors import Rational
from exactgames.exact.words import text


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


def affine(polynomials: fmpq_mpoly_ctx, form: Iterable[Rational]) -> fmpq_mpoly:
    """form·(v0, v1, ..., 1) in the given ring."""
    return combination(polynomials, form, [*polynomials.gens(), polynomials.constant(1)])


def coefficients(polynomial: fmpq_mpoly, width: int) -> list[Fraction]:
    """The inverse of `affine`: the coefficients of the first `width` variables, then the constant."""
    assert polynomial.total_degree() <= 1
    entries = [Fraction(0)] * (width + 1)
    for powers, coefficient in polynomial.terms():
        entries[powers.index(1) if 1 in powers else width] = from_flint(coefficient)
    return entries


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


def from_mpoly(polynomial: fmpq_mpoly | fmpz_mpoly) -> Polynomial:
    if polynomial.total_degree() > MAX_DEGREE:
        raise InputError(f"a polynomial has a degree above the limit of {MAX_DEGREE}")
    return {monomial_of(powers): from_flint(weight) for powers, weight in polynomial.terms()}


def monomial_of(powers: Iterable[int]) -> tuple[int, ...]:
    """The powers (2, 0, 1) as the monomial (0, 0, 2)."""
    return tuple(i for i, power in enumerate(powers) for _ in range(power))


def monomial_text(monomial: Iterable[int], names: Sequence[str], exponent: str = "^{}") -> str:
    """The monomial (0, 0, 2) as "u^2 w". `exponent` is the format of a power."""
    powers = Counter(monomial).items()
    return " ".join(names[i] + exponent.format(power) if power > 1 else names[i] for i, power in powers)


def polynomial_json(polynomial: Polynomial) -> list[list[Any]]:
    """3·v0²·v2 − 1/2 is [["3", [0, 0, 2]], ["-1/2", []]]."""
    return [[text(weight), list(monomial)] for monomial, weight in polynomial.items()]


def in_cone(conic: Conic, values: Sequence[fmpq_mpoly], *, dual: bool = False) -> list[Atom]:
    """What `Conic.in_cone`, or `Conic.in_dual_cone`, asks of polynomial values."""
    linear, cones, matrices = conic.blocks(values)
    nonnegative, zero = list(linear), []
    for cone, (left, right, *terms) in zip(conic.cones, cones):
        squares = (t * t / (4 * w) if dual else t * t * w for w, t in zip(cone.weights, terms))
        nonnegative += [left, right, left * right - sum(squares)]
    for matrix in matrices:
        nonnegative += _eigenvalue_sums(matrix)
        zero += [row[j] - matrix[j][i] for i, row in enumerate(matrix) for j in range(i)]
    return [*map(Atom, nonnegative), *(Atom(difference, "=") for difference in zero if difference)]


def _eigenvalue_sums(matrix: Sequence[Sequence[fmpq_mpoly]]) -> list[fmpq_mpoly]:
    """The elementary symmetric functions of the eigenvalues (Faddeev and LeVerrier).

    Real eigenvalues are all non-negative exactly when these are.
    """
    sums, power, size = [], matrix, range(len(matrix))
    for order in size:
        sums.append(sum((power[i][i] for i in size), 0 * matrix[0][0]) / (order + 1))
        power = [
            [sums[-1] * row[j] - sum(row[k] * power[k][j] for k in size) for j in size] for row in matrix
        ]
    return sums
