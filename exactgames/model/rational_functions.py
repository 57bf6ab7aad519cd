"""Quotients of polynomials with integer coefficients: the entries of a symbolic chain."""

import copyreg
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpz_mpoly, fmpz_mpoly_ctx

from exactgames.checker.polynomials import MAX_DEGREE
from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node, evaluate, quoted

MAX_TERMS = 3_000
MAX_COEFFICIENT_BITS = 10_000


def integer_ring(variables: int) -> fmpz_mpoly_ctx:
    return fmpz_mpoly_ctx.get(("x", variables), "lex")


def _from_terms(variables: int, terms: dict[Any, Any]) -> fmpz_mpoly:
    return integer_ring(variables).from_dict(terms)


# flint cannot pickle its polynomials, and symbolic chains are solved in another process.
copyreg.pickle(fmpz_mpoly, lambda p: (_from_terms, (p.context().nvars(), p.to_dict())))


def bounded(polynomial: Any) -> Any:
    """The polynomial, unless it is too large for anyone to read."""
    if (
        len(polynomial) > MAX_TERMS
        or polynomial.total_degree() > MAX_DEGREE
        or any(coefficient.bit_length() > MAX_COEFFICIENT_BITS for coefficient in polynomial.coeffs())
    ):
        raise InputError(
            f"a polynomial would pass the limits of {MAX_TERMS} terms, degree {MAX_DEGREE} and "
            f"coefficients of {MAX_COEFFICIENT_BITS} bits; give some of the symbols values"
        )
    return polynomial


@dataclass(frozen=True)
class Quotient:
    """top/bottom, in lowest terms when it comes from `reduced` or from arithmetic."""

    top: fmpz_mpoly
    bottom: fmpz_mpoly

    @classmethod
    def reduced(cls, top: fmpz_mpoly, bottom: fmpz_mpoly) -> "Quotient":
        if not bottom:
            raise ZeroDivisionError
        common = top.gcd(bottom) * (1 if bottom.leading_coefficient() > 0 else -1)
        return cls(bounded(top / common), bounded(bottom / common))

    @classmethod
    def of(cls, value: Any, names: Sequence[str]) -> "Quotient":
        """A number, a parsed formula or a sympy expression, in the variables `names`."""
        context = integer_ring(len(names))

        def constant(number: Fraction) -> Quotient:
            return cls.reduced(context.constant(number.numerator), context.constant(number.denominator))

        if isinstance(value, int | Fraction):
            return constant(Fraction(value))
        if not isinstance(value, Node):
            return cls.reduced(*_from_sympy(value, names))
        variables = {name: cls(context.gen(names.index(name)), context.constant(1)) for name in value.names}
        return evaluate(value, variables, constant)

    def __add__(self, other: "Quotient") -> "Quotient":
        return self.reduced(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: "Quotient") -> "Quotient":
        return self.reduced(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: "Quotient") -> "Quotient":
        return self.reduced(self.top * other.bottom, self.bottom * other.top)

    def __pow__(self, times: int) -> "Quotient":
        power = self.reduced(self.bottom, self.bottom)
        for _ in range(times):  # one factor at a time, so that the limits stop it early
            power *= self
        return power

    def to_sympy(self, symbols: Sequence[Any]) -> Any:
        import sympy

        from exactgames.exact.polynomials import monomial_of

        def expression(polynomial: fmpz_mpoly) -> Any:
            terms = ([int(c), *(symbols[i] for i in monomial_of(powers))] for powers, c in polynomial.terms())
            return sympy.Add(*(sympy.Mul(*factors) for factors in terms))

        def factored(polynomial: fmpz_mpoly) -> Any:
            content, factors = polynomial.factor()
            return sympy.Mul(int(content), *(expression(factor) ** int(times) for factor, times in factors))

        return factored(self.top) / factored(self.bottom)


def _from_sympy(expression: Any, names: Sequence[str]) -> list[fmpz_mpoly]:
    """Its numerator and denominator. Symbols count by their names alone."""
    import sympy

    field, *_ = sympy.field([sympy.Symbol(name) for name in names], sympy.ZZ)
    by_name = {symbol: sympy.Symbol(symbol.name) for symbol in expression.free_symbols}
    try:
        quotient = field.from_expr(expression.xreplace(by_name))
    except ValueError:
        raise InputError(f"{quoted(str(expression))} is no quotient of polynomials in its symbols") from None
    return [
        integer_ring(len(names)).from_dict({powers: int(coefficient) for powers, coefficient in part.items()})
        for part in (quotient.numer, quotient.denom)
    ]
