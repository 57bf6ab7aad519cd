"""sympy relations as formulas."""

from decimal import Decimal
from typing import Any

import sympy

from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions import quoted
from exactgames.exact.expressions.tree import Node, apply, number, variable
from exactgames.exact.numbers import from_unquoted, to_fraction
from exactgames.formats.foreign import float_constant

_OPERATIONS = {sympy.Add: "+", sympy.Mul: "*", sympy.Abs: "abs", sympy.Max: "max", sympy.Min: "min"}
_CONNECTIVES = {sympy.And: "and", sympy.Or: "or"}
_BITS_OF_A_FLOAT = 53


def read_relation(relation: Any) -> Node:
    """Relations with <=, >= or Eq, joined by And and Or. Symbols count by their names alone."""
    if relation in (sympy.true, sympy.false):
        return apply("and" if relation else "or")
    if type(relation) in _CONNECTIVES:
        return apply(_CONNECTIVES[type(relation)], *map(read_relation, relation.args))
    if isinstance(relation, sympy.Eq):
        return apply("=", *map(_quantity, relation.args))
    if isinstance(relation, sympy.Le | sympy.Ge):
        return apply(">=", _quantity(relation.gts), _quantity(relation.lts))
    raise InputError(
        f"{quoted(str(relation))}: a relation with <=, >= or Eq is needed, since targets are closed"
    )


def _quantity(expression: Any) -> Node:
    if expression.is_Symbol:
        return variable(expression.name)
    if expression.is_Rational:
        return number(to_fraction(expression))
    if expression.is_Float:
        if expression._prec > _BITS_OF_A_FLOAT or sympy.Float(float(expression)) != expression:
            return number(from_unquoted(Decimal(str(expression))))
        return float_constant(float(expression))
    if expression.is_Pow:
        return apply("^", *map(_quantity, expression.args))
    if type(expression) in _OPERATIONS:
        return apply(_OPERATIONS[type(expression)], *map(_quantity, expression.args))
    with located(quoted(str(expression))):
        raise InputError(f"sympy's {type(expression).__name__} cannot be taken exactly")
