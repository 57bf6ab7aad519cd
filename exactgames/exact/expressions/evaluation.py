"""The values of formulas: exact on fractions, and in any other arithmetic on request."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from math import comb, isqrt, prod
from typing import Any, NamedTuple, TypeVar

from flint.utils.flint_exceptions import DomainError

from exactgames.checker.polynomials import MAX_DEGREE
from exactgames.checker.reading import MAX_DIGITS
from exactgames.exact.decimals import MAX_EXPONENT
from exactgames.exact.errors import InputError, unknown
from exactgames.exact.expressions.tree import FUNCTIONS, Node

T = TypeVar("T")

MAX_TERMS = 200_000
_MAX_BITS = MAX_DIGITS * 10 // 3
_MAX_TOTAL_BITS = 10**8
_TOO_LARGE = f"a number would pass the limit of {MAX_DIGITS} digits"


def evaluate(
    formula: Node,
    values: Mapping[str, Any],
    lift: Callable[[Fraction], T],
    functions: Mapping[str, Callable[..., T]] | None = None,
) -> T:
    """The value of a quantity in an arithmetic such as flint's polynomials or balls.

    `values` gives each name a Fraction or an element of that arithmetic, and `lift` turns a Fraction into an
    element. What involves only Fractions is worked out exactly first. Elements need +, * and ** by a natural
    number, and / if the formula divides by one. `functions` holds those of FUNCTIONS that they support.
    """
    formula = substitute(formula, values)
    _require_small(formula)

    def value(node: Node) -> Any:
        if not node.operands:
            return lift(node.value) if node.is_number else values[node.name]
        if node.operation == "^":
            return power(node, *node.operands)
        if node.operation in ("+", "*"):
            return reduce(operator.add if node.operation == "+" else operator.mul, map(value, node.operands))
        if not functions or node.operation not in functions:
            raise node.error(f"{node.operation}(...) has no exact value here")
        return functions[node.operation](*map(value, node.operands))

    def power(node: Node, base: Node, exponent: Node) -> Any:
        raised = value(base) ** abs(int(exponent.value))
        try:
            return raised if exponent.value >= 0 else lift(Fraction(1)) / raised
        except ZeroDivisionError:
            raise node.error("division by zero") from None
        except DomainError:  # the quotient is no polynomial
            raise node.error("division by a variable is refused; multiply both sides by it") from None

    result: T = value(formula)
    return result


def exact_value(formula: Node, values: Mapping[str, Fraction]) -> Fraction:
    """The value of a quantity, which must be rational."""
    return evaluate(formula, values, Fraction)


def substitute(formula: Node, values: Mapping[str, Any]) -> Node:
    """The formula with the names whose values are Fractions or Nodes replaced, and rational parts worked out.

    Each name must be in `values`. Afterwards each exponent is an integer: u^(3/2) becomes sqrt(u)^3.
    """
    if formula.operation == "name":
        if formula.name not in values:
            if 1 < len(formula.name) < 4 and all(letter in values for letter in formula.name):
                raise formula.error(
                    f"unknown name {formula.name!r}; for a product, write {'*'.join(formula.name)}"
                )
            known = [*values, *FUNCTIONS] if values and len(formula.name) > 2 else values
            raise formula.error(unknown("name", formula.name, known))
        value = values[formula.name]
        if isinstance(value, int | Fraction):
            return _number(value, formula)
        return replace(value, column=formula.column) if isinstance(value, Node) else formula
    if formula.is_number:
        return formula
    operands = tuple(substitute(operand, values) for operand in formula.operands)
    if formula.operation == "^":
        return _power(formula, *operands)
    if formula.operation in _EXACT and all(operand.is_number for operand in operands):
        try:
            result = _EXACT[formula.operation]([operand.value for operand in operands])
        except InputError as error:
            raise formula.error(error) from None
        if result is not None:
            return _number(result, formula)
    return Node(formula.operation, operands, column=formula.column)


def _number(value: int | Fraction, place: Node) -> Node:
    return Node("number", value=Fraction(value), column=place.column)


def _power(place: Node, base: Node, exponent: Node) -> Node:
    if not exponent.is_number or exponent.value.denominator > 2:
        raise place.error("an exponent must be a whole number, or half of one")
    if exponent.value.denominator == 2:
        base = Node("sqrt", (base,), column=place.column)
        base = substitute(base, {}) if base.operands[0].is_number else base
    times = exponent.value.numerator
    if not base.is_number:
        return replace(place, operands=(base, _number(times, place)))
    if times < 0 and not base.value:
        raise place.error("division by zero")
    if abs(times) > 1 and (_bits(base.value) - 1) * abs(times) > MAX_EXPONENT * 10 // 3:
        raise place.error(f"a power would pass the limit of {MAX_EXPONENT} digits")
    return _number(base.value**times, place)


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Fraction) -> Fraction:
    if _bits(value) > _MAX_BITS:
        raise InputError(_TOO_LARGE)
    return value


def rational_root(value: Fraction) -> Fraction | None:
    """The square root, if it is rational."""
    if value < 0:
        raise InputError("a negative number has no square root")
    root = Fraction(isqrt(value.numerator), isqrt(value.denominator))
    return root if root * root == value else None


def _sum(values: Sequence[Fraction]) -> Fraction:
    return reduce(lambda total, value: _bounded(total + value), values, Fraction(0))


_EXACT: dict[str, Callable[[Sequence[Fraction]], Fraction | None]] = {
    "+": _sum,
    "*": lambda values: reduce(lambda total, value: _bounded(total * value), values),
    "abs": lambda values: abs(values[0]),
    "max": max,
    "min": min,
    "sqrt": lambda values: rational_root(values[0]),
    "norm": lambda values: rational_root(_sum([value * value for value in values])),
}


class _Size(NamedTuple):
    """Bounds on a formula once it is multiplied out, if each name and each function's value is a variable."""

    degree: int
    terms: int
    bits: int


def _require_small(formula: Node) -> None:
    variables = len({node for node in formula.walk() if node.operation in ("name", *FUNCTIONS)})

    def size(node: Node) -> _Size:
        if not node.operands:
            return _Size(0, 1, _bits(node.value)) if node.is_number else _Size(1, 1, 1)
        degrees, terms, bits = zip(*map(size, node.operands))
        times = abs(int(node.operands[1].value)) if node.operation == "^" else 1
        degree = sum(degrees) if node.operation == "*" else max(1, *degrees) * times
        if degree > MAX_DEGREE:
            raise node.error(f"the degree is above the limit of {MAX_DEGREE}")
        if node.operation == "*":
            count, length = prod(terms), sum(bits)
        elif node.operation == "^":
            count, length = comb(terms[0] + times - 1, times), bits[0] * times
        else:
            count, length = sum(terms), max(bits) + 1
        count = min(count, comb(variables + degree, degree))
        if count > MAX_TERMS:
            raise node.error(f"multiplied out, this would pass the limit of {MAX_TERMS} terms")
        if length > _MAX_BITS or count * length > _MAX_TOTAL_BITS:
            raise node.error(_TOO_LARGE)
        return _Size(degree, count, length)

    size(formula)
