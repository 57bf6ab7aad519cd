"""sympy relations as formulas."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import sympy

from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions import quoted
from exactgames.exact.expressions.tree import Node, apply, number, variable
from exactgames.exact.numbers import to_fraction
from exactgames.formulas import Names, coordinate

_OPERATIONS = {
    sympy.Add: "+", sympy.Mul: "*", sympy.Pow: "^", sympy.Abs: "abs", sympy.Max: "max", sympy.Min: "min",
}  # fmt: skip
_CONNECTIVES = {sympy.And: "and", sympy.Or: "or"}
_REAL, _NONNEGATIVE, _NONPOSITIVE = (
    sympy.Dummy(**{fact: True}).assumptions0.items() for fact in ("real", "nonnegative", "nonpositive")
)
# Each of these implies some of the next, so the first that holds is likely the one that was typed.
_TYPED_FIRST = (
    "prime", "even", "odd", "integer", "rational", "irrational", "imaginary", "positive", "negative",
)  # fmt: skip


class SympyTranslator:
    """Relations with <=, >= or Eq, joined by And and Or, in symbols named as coordinates or parameters."""

    def __init__(self, relations: Sequence[Any], coordinates: Sequence[str], names: Names) -> None:
        symbols: dict[str, Any] = {}
        for relation in relations:
            note_symbols(relation, symbols)
        self.assumptions = [
            condition for name, symbol in symbols.items() for condition in _assumed(symbol, names.get(name))
        ]
        seen = {names.get(name) for name in symbols}
        unseen = [label for i, label in enumerate(coordinates) if coordinate(i) not in seen]
        if unseen and any(relation is sympy.true for relation in relations):
            raise InputError(
                f"sympy has already turned a relation into True, as it does u >= 0 for a nonnegative u, and it "
                f"may have been on {unseen[0]!r}; write that one as text, or use symbols without assumptions"
            )

    def __call__(self, relation: Any) -> Node:
        if relation is sympy.true or relation is sympy.false:
            return apply("and" if relation else "or")
        if type(relation) in _CONNECTIVES:
            return apply(_CONNECTIVES[type(relation)], *map(self, relation.args))
        with located(quoted(str(relation))):
            if isinstance(relation, sympy.Eq):
                return apply("=", *map(_quantity, relation.args))
            if isinstance(relation, sympy.Le | sympy.Ge):
                return apply(">=", _quantity(relation.gts), _quantity(relation.lts))
            raise InputError("a relation with <=, >= or Eq is needed, since targets are closed")


def note_symbols(expression: Any, by_name: dict[str, Any]) -> None:
    """Symbols count by their names, so two that sympy tells apart must not share one."""
    for symbol in sympy.ordered(getattr(expression, "free_symbols", ())):
        if by_name.get(name := str(getattr(symbol, "name", symbol))) not in (None, symbol):
            raise InputError(f"two different sympy symbols are named {quoted(name)}")
        by_name[name] = symbol


def _assumed(symbol: Any, meaning: Node | Fraction | None) -> Iterator[Node]:
    """The assumptions of a coordinate as conditions. Those of a parameter are checked on its value."""
    facts, z, zero = symbol.assumptions0.items(), variable(symbol.name), number(0)
    if isinstance(meaning, Fraction):
        _require_assumptions(symbol, meaning)
    elif symbol.is_zero:
        yield apply("=", z, zero)
    elif meaning is None or facts <= _REAL:  # an unknown name is refused where it stands
        return
    elif facts <= _NONNEGATIVE:
        yield apply(">=", z, zero)
    elif facts <= _NONPOSITIVE:
        yield apply(">=", zero, z)
    else:
        raise InputError(
            f"the symbol {quoted(symbol.name)} is assumed {_named(facts - _REAL)}, which is refused; "
            "a coordinate may be real, nonnegative or nonpositive"
        )


def _require_assumptions(symbol: Any, value: Fraction) -> None:
    """sympy simplifies by a symbol's assumptions, so an expression means nothing at a value that breaks them."""
    exact = sympy.Rational(value.numerator, value.denominator)
    facts = symbol.assumptions0.items()
    if broken := {(fact, truth) for fact, truth in facts if getattr(exact, f"is_{fact}", None) != truth}:
        raise InputError(
            f"the symbol {quoted(symbol.name)} is assumed {_named(broken)}, but its value is not"
        )


def _named(facts: set[tuple[str, bool]]) -> str:
    def rank(entry: tuple[str, bool]) -> tuple[bool, int, int, str]:
        fact, truth = entry
        return not truth, (*_TYPED_FIRST, fact).index(fact), len(fact), fact

    return "{}={}".format(*min(facts, key=rank))


def _quantity(expression: Any) -> Node:
    if isinstance(expression, sympy.Symbol):
        return variable(expression.name)
    if isinstance(expression, sympy.Rational | sympy.Float):
        return number(to_fraction(expression))
    if type(expression) in _OPERATIONS:
        return apply(_OPERATIONS[type(expression)], *map(_quantity, expression.args))
    raise InputError(
        f"sympy's {type(expression).__name__} in {quoted(str(expression))} cannot be taken exactly"
    )
