"""Polynomials with rational coefficients. A monomial is the sorted tuple of its variables' indices."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from .reading import Rational, index, items, number, require

Polynomial = dict[tuple[int, ...], Any]

MAX_DEGREE = 200
MAX_PRODUCT_TERMS = 4_000_000


def read_polynomial(written: Any, variables: int) -> Polynomial:
    """[["3", [0, 0, 2]], ["-1/2", []]] is 3·v0²·v2 − 1/2."""
    terms: list[tuple[Rational, Polynomial]] = []
    for coefficient, factors in items(written):
        require(len(items(factors)) <= MAX_DEGREE, f"a degree is above the limit of {MAX_DEGREE}")
        terms.append((number(coefficient), {tuple(sorted(index(i, variables) for i in factors)): 1}))
    return combine(terms)


def linear(coefficients: Sequence[Rational]) -> Polynomial:
    return {(i,): coefficient for i, coefficient in enumerate(coefficients) if coefficient}


def combine(terms: Iterable[tuple[Any, Polynomial]]) -> Polynomial:
    """Σ weight·polynomial, without zero coefficients."""
    total: Polynomial = defaultdict(int)
    for weight, polynomial in terms:
        if weight:
            for monomial, coefficient in polynomial.items():
                total[monomial] += weight * coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def product(*factors: Polynomial) -> Polynomial:
    result, *others = factors
    for factor in others:
        require(len(result) * len(factor) <= MAX_PRODUCT_TERMS, "a product has too many terms")
        degree = max(map(len, result), default=0) + max(map(len, factor), default=0)
        require(degree <= MAX_DEGREE, f"a degree is above the limit of {MAX_DEGREE}")
        result = combine(
            (weight, {tuple(sorted(left + right)): value for right, value in factor.items()})
            for left, weight in result.items()
        )
    return result
