"""Formulas typed as on paper. A grammar reads them; nothing is ever evaluated as Python."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from exactgames.exact.decimals import read_decimal
from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions.evaluation import evaluate, exact_value, substitute
from exactgames.exact.expressions.tree import Node

__all__ = ["Node", "condition", "constant", "evaluate", "exact_value", "quantity", "quoted", "substitute"]

_PLAIN = re.compile(r"\s*([-+]?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?)(?:/([1-9][0-9]*))?\s*")
_SHORT = 600  # int() takes this many digits under any setting


@lru_cache(maxsize=1024)
def _parse(text: str) -> Node:
    from exactgames.exact.expressions.grammar import read_formula

    return read_formula(text)


def quantity(text: str) -> Node:
    """A formula without comparisons, such as "2u + |v|"."""
    if (formula := _parse(text)).is_condition:
        raise InputError("a quantity is needed, not a comparison")
    return formula


def condition(text: str, strict: bool = False) -> Node:
    """Comparisons joined by "and" and "or", such as "0 <= u <= v or u = 1". `strict` allows <, > and ≠."""
    if not (formula := _parse(text)).is_condition:
        raise InputError("a comparison with <=, >= or = is needed")
    for node in formula.walk():
        if node.operation == ">" and not strict:
            raise node.error("a strict inequality is refused, because targets are closed; use <= or >=")
    return formula


def constant(text: str, parameters: Mapping[str, Fraction] | None = None) -> Fraction:
    """The exact value of a number, or of a formula in numbers and parameters.

    >>> constant("1/4 - 2t", {"t": Fraction(1, 10)})
    Fraction(1, 20)
    """
    if plain := _PLAIN.fullmatch(text):  # most entries; no need to load the grammar
        top, bottom = plain.groups("1")
        if len(text) < _SHORT and top.lstrip("+-").isdigit():
            return Fraction(int(top), int(bottom))
        return read_decimal(top) / read_decimal(bottom)
    with located(quoted(text)):
        return exact_value(quantity(text), parameters or {})


def quoted(text: str) -> str:
    """A user's formula, short enough to stand in a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
