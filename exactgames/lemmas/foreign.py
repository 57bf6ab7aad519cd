"""sympy's relations as formulas. One is taken whole, with its symbols' assumptions, or refused by name."""

from collections.abc import Iterator, Sequence
from typing import Any

import sympy

from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node, quoted
from exactgames.exact.expressions.tree import apply, number, variable
from exactgames.exact.numbers import to_fraction

_OPERATIONS = {
    sympy.Add: "+", sympy.Mul: "*", sympy.Pow: "^", sympy.Abs: "abs", sympy.Max: "max", sympy.Min: "min",
    sympy.exp: "exp", sympy.log: "log", sympy.cosh: "cosh", sympy.sinh: "sinh", sympy.tanh: "tanh",
}  # fmt: skip
_SIGNS = {
    "zero": "==",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


def relation(value: Any) -> Node:
    if isinstance(value, bool) or value is sympy.true or value is sympy.false:
        raise InputError(
            f"this is already {value}, so the relation is lost; write it as text, or with evaluate=False, "
            "and use sympy.Eq in place of =="
        )
    if isinstance(value, sympy.And | sympy.Or):
        return apply("and" if isinstance(value, sympy.And) else "or", *map(relation, value.args))
    if not isinstance(value, sympy.Eq | sympy.Ne | sympy.Le | sympy.Lt | sympy.Ge | sympy.Gt):
        raise InputError(f"a comparison is needed, as text or from sympy, not {type(value).__name__}")
    left, right = map(_quantity, value.args)
    if isinstance(value, sympy.Ne):
        return apply("or", apply("<", left, right), apply(">", left, right))
    return apply(value.rel_op.replace("==", "="), left, right)


def _quantity(value: Any) -> Node:
    if isinstance(value, sympy.Symbol):
        return variable(value.name)
    if isinstance(value, sympy.Rational | sympy.Float):
        return number(to_fraction(value))
    if value is sympy.E:
        return apply("exp", number(1))
    if type(value) not in _OPERATIONS or (isinstance(value, sympy.log) and len(value.args) > 1):
        raise InputError(f"sympy's {type(value).__name__} in {quoted(str(value))} cannot be taken exactly")
    parts = value.as_ordered_terms() if isinstance(value, sympy.Add) else value.args
    return apply(_OPERATIONS[type(value)], *map(_quantity, parts))


def symbols(relations: Sequence[Any]) -> Iterator[tuple[str, str, list[Any]]]:
    """Each symbol's name, its sort, and the relations that its assumptions amount to."""
    found = list(sympy.ordered({s for value in relations for s in getattr(value, "free_symbols", ())}))
    for symbol in found:
        if not isinstance(symbol, sympy.Symbol):
            raise InputError(f"sympy's {type(symbol).__name__} {quoted(str(symbol))} cannot be taken exactly")
        if sum(str(getattr(other, "name", "")) == symbol.name for other in found) > 1:
            raise InputError(f"two different sympy symbols are named {quoted(symbol.name)}")
        facts = symbol.assumptions0
        sign = next((sign for sign in _SIGNS if facts.get(sign)), None)
        taken = dict.fromkeys(filter(None, ("real", sign, facts.get("integer") and "integer")), True)
        if others := facts.items() - sympy.Symbol("x", **taken).assumptions0.items():
            fact, truth = min(
                others, key=lambda entry: (entry[0] != "real", not entry[1], len(entry[0]), entry[0])
            )
            raise InputError(
                f"the symbol {quoted(symbol.name)} is assumed {fact}={truth}, which is refused; "
                "a symbol may be real or an integer, with a sign"
            )
        assumed = [sympy.Rel(symbol, 0, _SIGNS[sign], evaluate=False)] if sign else []
        yield symbol.name, "integers" if facts.get("integer") else "numbers", assumed
