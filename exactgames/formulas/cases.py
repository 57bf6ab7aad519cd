"""A formula as polynomial conditions: abs, max and min go by cases, and roots by squaring."""

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import Any, Literal, NamedTuple

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from exactgames.checker.polynomials import MAX_DEGREE, MAX_PRODUCT_TERMS
from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node, evaluate
from exactgames.exact.expressions.tree import FUNCTIONS
from exactgames.exact.linear import to_flint
from exactgames.exact.polynomials import And, Atom, Condition, Or, ring

Relation = Literal[">=", "="]

MAX_CASES = 5_000
_MAX_STEPS_DEEP = 60  # functions removed one inside another; more would exhaust Python's stack
TRUE, FALSE = And(()), Or(())


class TooManyCases(InputError):
    def __init__(self) -> None:
        super().__init__(
            f"the set is not recognised as convex, and as polynomial inequalities it passes the limit of "
            f"{MAX_CASES} cases, of degree {MAX_DEGREE} or of {MAX_PRODUCT_TERMS} terms"
        )


def expand(formula: Node, dimension: int, cases: int = MAX_CASES, degree: int = MAX_DEGREE) -> Condition:
    """The same set as a condition on polynomials. The formula is in the variables of ring(dimension).

    A comparison fails where one of its square roots is undefined.
    """
    if formula.operation in ("and", "or"):
        parts = [expand(part, dimension, cases, degree) for part in formula.operands]
        return _join(And if formula.operation == "and" else Or, parts)
    if formula.operation == "semidefinite":
        raise InputError("a matrix inequality is not taken as polynomial conditions")
    return _Comparison(formula, dimension, cases, degree).condition()


def polynomial(quantity: Node, space: fmpq_mpoly_ctx, functions: Any = None) -> fmpq_mpoly:
    variables = {name: space.gen(int(name[1:])) for name in quantity.names}
    return evaluate(quantity, variables, lambda value: space.constant(to_flint(value)), functions)


def _join(kind: type[And] | type[Or], parts: Iterable[Condition]) -> Condition:
    """All or any of the parts, flat and without constants."""
    joined: list[Condition] = []
    for part in parts:
        if isinstance(part, kind):
            joined += part.parts
        elif isinstance(part, Atom) or part.parts:
            joined.append(part)
        else:
            return part
    return joined[0] if len(joined) == 1 else kind(tuple(joined))


def _atom(value: fmpq_mpoly, relation: Relation = ">=") -> Condition:
    if not value.is_constant():
        return Atom(value, relation)
    return TRUE if value.is_zero() or (relation == ">=" and value.leading_coefficient() > 0) else FALSE


class _Call(NamedTuple):
    """The largest of the arguments, or the square root of the only one."""

    is_root: bool
    arguments: tuple[fmpq_mpoly, ...]


class _Comparison:
    """Each function's value is first a new variable. Then these variables are removed one at a time."""

    def __init__(self, formula: Node, dimension: int, cases: int, degree: int) -> None:
        self.formula, self.dimension, self.cases_left, self.degree = formula, dimension, cases, degree
        self.space = ring(dimension + sum(node.operation in FUNCTIONS for node in formula.walk()))
        self.calls: list[_Call] = []
        self.radicands: list[fmpq_mpoly] = []

    def condition(self) -> Condition:
        functions: Mapping[str, Any] = {
            "abs": lambda x: self.variable(False, x, -x),
            "max": lambda *xs: self.variable(False, *xs),
            "min": lambda *xs: -self.variable(False, *(-x for x in xs)),
            "norm": lambda *xs: self.variable(True, sum((x * x for x in xs), self.space.constant(0))),
            "sqrt": self.root,
        }
        left, right = (polynomial(side, self.space, functions) for side in self.formula.operands)
        relation: Relation = "=" if self.formula.operation == "=" else ">="
        return _join(And, [*map(self.sign, self.radicands), self.sign(left - right, relation)])

    def variable(self, is_root: bool, *arguments: fmpq_mpoly) -> fmpq_mpoly:
        if (call := _Call(is_root, arguments)) not in self.calls:
            self.calls.append(call)
        return self.space.gen(self.dimension + self.calls.index(call))

    def root(self, radicand: fmpq_mpoly) -> fmpq_mpoly:
        self.radicands.append(radicand)
        return self.variable(True, radicand)

    def sign(self, value: fmpq_mpoly, relation: Relation = ">=", depth: int = 0) -> Condition:
        """`value` stands in `relation` to zero, in the coordinates alone."""
        if self.cases_left < 0 or depth > _MAX_STEPS_DEEP or value.total_degree() > self.degree:
            raise TooManyCases
        present = [i for i, power in enumerate(value.degrees()) if power > 0 and i >= self.dimension]
        if not present:
            self.cases_left -= 1
            return _atom(value.project_to_context(ring(self.dimension)), relation)
        # Any order is right. A variable that is only subtracted gives "and", which keeps convex sets convex.
        index = max(present, key=lambda i: (_constant_sign(value.derivative(i)) < 0, i))
        powers = _coefficients(value, self.space.gen(index))
        is_root, arguments = self.calls[index - self.dimension]
        if is_root:
            return self.without_root(powers, arguments[0], relation, depth + 1)
        return self.without_maximum(powers, arguments, relation, depth + 1)

    def without_maximum(
        self, powers: Sequence[fmpq_mpoly], arguments: Sequence[fmpq_mpoly], relation: Relation, depth: int
    ) -> Condition:
        values = [_horner(powers, argument) for argument in arguments]
        if all(value == values[0] for value in values):
            return self.sign(values[0], relation, depth)
        if relation == ">=" and len(powers) == 2 and (slope := _constant_sign(powers[1])):
            return _join(Or if slope > 0 else And, (self.sign(value, relation, depth) for value in values))

        def case(largest: fmpq_mpoly, value: fmpq_mpoly) -> Condition:
            guards = [self.sign(largest - other, ">=", depth) for other in arguments]
            return _join(And, [*guards, self.sign(value, relation, depth)])

        return _join(Or, map(case, arguments, values))

    def without_root(
        self, powers: Sequence[fmpq_mpoly], radicand: fmpq_mpoly, relation: Relation, depth: int
    ) -> Condition:
        """The sign of a + b·√radicand."""
        a, b = _horner(powers[::2], radicand), _horner(powers[1::2], radicand)
        if b.is_zero():
            return self.sign(a, relation, depth)
        _require_short(a, a)
        _require_short(b, b, radicand)
        excess = a * a - b * b * radicand

        def all_of(*values: fmpq_mpoly) -> Condition:
            return _join(And, (self.sign(value, ">=", depth) for value in values))

        if relation == "=":
            return _join(And, [all_of(-a * b), self.sign(excess, "=", depth)])
        if slope := _constant_sign(b):
            return all_of(a, excess) if slope < 0 else _join(Or, map(all_of, (a, -excess)))
        return _join(Or, [all_of(a, b), all_of(a, excess), all_of(b, -excess)])


def _constant_sign(value: fmpq_mpoly) -> int:
    """1 or -1 for a constant of that sign, and otherwise 0."""
    if value.is_zero() or not value.is_constant():
        return 0
    return 1 if value.leading_coefficient() > 0 else -1


def _coefficients(value: fmpq_mpoly, variable: fmpq_mpoly) -> list[fmpq_mpoly]:
    """The coefficients of variable^0, variable^1, ..."""
    powers = []
    while not value.is_zero():
        value, lowest = divmod(value, variable)
        powers.append(lowest)
    return powers


def _horner(powers: Sequence[fmpq_mpoly], argument: fmpq_mpoly) -> fmpq_mpoly:
    total = powers[-1]
    for coefficient in reversed(powers[:-1]):
        _require_short(total, argument)
        total = total * argument + coefficient
    return total


def _require_short(*factors: fmpq_mpoly) -> None:
    if prod(map(len, factors)) > MAX_PRODUCT_TERMS:
        raise TooManyCases
