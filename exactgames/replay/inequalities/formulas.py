"""Users' inequalities as formulas in n and the quantities of a stage."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactgames.exact.balls import Real, exp, log, maximum, sign, sqrt
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.expressions import Node, condition, evaluate, quoted
from exactgames.exact.expressions.tree import number, variable
from exactgames.replay.inequalities.distance import drift
from exactgames.replay.inequality import Inequality, Rate, Sides
from exactgames.replay.stage import Stage
from exactgames.strategies.machine import Averaging, Strategy

Reader = Callable[[Stage, int], Any]


def _in_domain(function: Callable[[Real], Real], least: int) -> Callable[[Real], Real]:
    def applied(value: Real) -> Real:
        if (order := sign(value)) is not None and order < least:
            raise InputError(f"{function.__name__} is not defined there")
        return function(value)

    return applied


_FUNCTIONS: dict[str, Callable[..., Real]] = {
    "abs": abs,
    "max": maximum,
    "min": lambda *values: -maximum(*(-value for value in values)),
    "norm": lambda *values: sqrt(sum(value * value for value in values)),
    "sqrt": _in_domain(sqrt, 0),
    "exp": exp,
    "log": _in_domain(log, 1),
}


def _readers(strategy: Any) -> dict[str, Reader]:
    """The names of a formula. Those that begin with next_, and `separation`, depend on Nature's column."""

    def quantity(name: str) -> Callable[[Stage], Real]:
        return lambda at: strategy.quantities(at.state)[name]

    now = {name: quantity(name) for name in strategy.quantities(strategy.start)}
    now |= {"d2": lambda at: at.squared_distance, "d": lambda at: sqrt(at.squared_distance)}
    readers: dict[str, Any] = {name: lambda at, b, read=read: read(at) for name, read in now.items()}
    readers |= {f"next_{name}": lambda at, b, read=read: at.expect(read, b) for name, read in now.items()}
    if isinstance(strategy, Averaging):
        readers = {"separation": drift, "M2": lambda at, b: strategy.squared_norm} | readers
    if hasattr(strategy, "kappa"):
        readers.setdefault("kappa", lambda at, b: strategy.kappa)
    return readers | {"n": lambda at, b: Fraction(at.n)}


def _even_powers(node: Node) -> Node:
    """d² as the rational d2, so that a tie is not lost in a root."""
    base, exponent = node.operands if node.operation == "^" else (node, number(1))
    if base == variable("d") and exponent.is_number and exponent.value % 2 == 0:
        return replace(node, operands=(variable("d2"), number(exponent.value / 2)))
    return replace(node, operands=tuple(map(_even_powers, node.operands)))


def _value(side: Node, values: Mapping[str, Real]) -> Real:
    return evaluate(side, values, Fraction, _FUNCTIONS)


def formula(text: str, strategy: Strategy) -> Inequality | Rate:
    """One comparison, checked from stage 1 on. It says nothing at a stage where it divides by zero.

    It may use n, the distance d and its square d2, the strategy's quantities (such as the coordinates of the
    average payoff), M2 and kappa. next_d2, next_d and so on are expected values one stage later, and
    `separation` is ⟨ḡ − π, E g − π⟩; with these it is checked for each column. "mean_d2 <= 1/n" and the like
    bound an expectation.
    """
    with located(quoted(text)):
        comparison, readers = _even_powers(condition(text)), _readers(strategy)
        if comparison.operation not in (">=", "="):
            raise InputError("give one comparison at a time")
        right, left = comparison.operands if comparison.operation == ">=" else comparison.operands[::-1]
        if left.name.startswith("mean_") and left.name not in readers and comparison.operation == ">=":
            return _rate(text, left.name.removeprefix("mean_"), right, readers, strategy)
        for name in comparison.names - readers.keys():
            raise unknown("name", name, readers)
    used = {name: readers[name] for name in comparison.names}

    def sides(at: Stage, b: int = 0) -> Sides | None:
        values = {name: read(at, b) for name, read in used.items()}
        try:
            return _value(left, values), _value(right, values)
        except InputError as error:
            if "division by zero" in str(error):
                return None
            raise InputError(f"{quoted(text)} at n = {at.n}: {error}") from None

    by_column = any(name.startswith("next_") or name == "separation" for name in used)
    over: Any = "columns" if by_column else "state"
    return Inequality(text, sides, over=over, statement=text, first=1, identity=comparison.operation == "=")


def _rate(text: str, name: str, bound: Node, readers: Mapping[str, Reader], strategy: Strategy) -> Rate:
    if name not in readers or f"next_{name}" not in readers:
        raise unknown("name", f"mean_{name}", [known.replace("next_", "mean_") for known in readers])
    if varying := bound.names - ({"n", "M2", "kappa"} & readers.keys()):
        raise InputError(f"the bound on an expectation cannot use {min(varying)}")

    def at_stage(n: int) -> Real:
        with located(f"{quoted(text)} at n = {n}"):
            at = Stage(strategy, n, None)
            return _value(bound, {known: readers[known](at, 0) for known in bound.names})

    return Rate(text, at_stage, quantity=lambda at: readers[name](at, 0), statement=text)
