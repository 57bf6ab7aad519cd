"""Formulas in a mix as quotients of polynomials, with a branch for each way that max, min and abs go."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import islice
from typing import NamedTuple

from flint import fmpq_mpoly, fmpz_mpoly

from exactgames.checker.polynomials import Polynomial
from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node, evaluate
from exactgames.exact.expressions.tree import variable
from exactgames.exact.polynomials import And, Atom, Condition, Or, ring, to_mpoly
from exactgames.grading.points import negation
from exactgames.model import rational_functions
from exactgames.model.rational_functions import Quotient
from exactgames.sets.combinations import pieces_of
from exactgames.sets.target import Target

MAX_BRANCHES = 1000


class Branch(NamedTuple):
    """Where `guard` holds, the formulas are defined and have the values tops[i]/bottom."""

    guard: Condition
    tops: Sequence[fmpq_mpoly]
    bottom: fmpq_mpoly


def _free_names(size: int) -> dict[str, int]:
    """Names for the weights of the mix that varies."""
    return {f"weight__{i}": i for i in range(size)}


def free_weights(size: int) -> list[Node]:
    return list(map(variable, _free_names(size)))


def branches(formulas: Sequence[Node], size: int) -> list[Branch]:
    """The formulas are in the `free_weights` of this size. Guards fail just where a divisor is 0."""
    found = list(islice(_Walk(size).branches(formulas), MAX_BRANCHES + 1))
    if len(found) > MAX_BRANCHES:
        raise InputError(f"max, min and abs give more cases than the limit of {MAX_BRANCHES}")
    return [branch for branch in found if branch]


def to_condition(formula: Node, size: int) -> Condition:
    """A comparison fails where one of its sides is undefined."""
    if formula.operation in ("and", "or"):
        parts = [to_condition(part, size) for part in formula.operands]
        return And(parts) if formula.operation == "and" else Or(parts)
    cases = branches([formula.operands[0] - formula.operands[1]], size)
    if formula.operation == "=":
        return Or([And([guard, Atom(top, "=")]) for guard, (top,), _ in cases])
    strict = formula.operation == ">"
    return Or([And([guard, Atom(top * bottom, ">" if strict else ">=")]) for guard, (top,), bottom in cases])


def in_target(target: Target, tops: Sequence[fmpq_mpoly], bottom: fmpq_mpoly) -> Condition:
    """That the point tops/bottom is in the target, wherever bottom is not 0."""

    def cleared(f: Polynomial) -> Atom:
        degree = max(map(len, f), default=0)
        even = degree + degree % 2  # an even power of the denominator keeps the sign
        return Atom(
            to_mpoly({(*m, *[len(tops)] * (even - len(m))): w for m, w in f.items()}, [*tops, bottom])
        )

    return Or([And(list(map(cleared, piece.constraints))) for piece in pieces_of(target)])


class _Walk:
    """Evaluates formulas once for each sequence of choices of a largest argument."""

    def __init__(self, size: int) -> None:
        self.integers, self.rationals = rational_functions.ring(size - 1), ring(size - 1)
        one = self.integers.constant(1)
        mix = [*self.integers.gens(), one - sum(self.integers.gens())]
        self.variables = {name: Quotient(mix[i], one) for name, i in _free_names(size).items()}
        self.pending: list[list[int]] = [[]]
        self.choices: list[int] = []
        self.calls: list[Sequence[Quotient]] = []
        self.guards: list[Condition] = []

    def branches(self, formulas: Sequence[Node]) -> Iterator[Branch | None]:
        """None stands for a branch on which some divisor is 0 throughout."""
        powers = (
            node for formula in formulas for node in reversed(list(formula.walk())) if node.operation == "^"
        )
        divisors = dict.fromkeys(node.operands[0] for node in powers if node.operands[1].value < 0)
        while self.pending:
            self.choices, self.calls, self.guards = self.pending.pop(), [], []
            yield (
                self._together(list(map(self._value, formulas))) if all(map(self._guard, divisors)) else None
            )

    def _guard(self, divisor: Node) -> bool:
        top = self._value(divisor).top
        self.guards.append(negation(Atom(self._rational(top), "=")))
        return not top.is_zero()

    def _together(self, values: Sequence[Quotient]) -> Branch:
        bottom = reduce(lambda a, b: a * b / a.gcd(b), (value.bottom for value in values))
        tops = [self._rational(value.top * bottom / value.bottom) for value in values]
        return Branch(And(self.guards), tops, self._rational(bottom))

    def _value(self, formula: Node) -> Quotient:
        functions = {
            "max": self._largest,
            "min": lambda *values: _opposite(self._largest(*map(_opposite, values))),
            "abs": lambda value: self._largest(value, _opposite(value)),
        }
        return evaluate(formula, self.variables, self._constant, functions)

    def _largest(self, *values: Quotient) -> Quotient:
        if values not in self.calls:
            if len(self.calls) == len(self.choices):
                self.pending += [[*self.choices, other] for other in range(1, len(values))]
                self.choices.append(0)
            leads = (values[self.choices[len(self.calls)]] + _opposite(other) for other in values)
            self.guards += [Atom(self._rational(lead.top * lead.bottom)) for lead in leads]
            self.calls.append(values)
        return values[self.choices[self.calls.index(values)]]

    def _constant(self, number: Fraction) -> Quotient:
        return Quotient(self.integers.constant(number.numerator), self.integers.constant(number.denominator))

    def _rational(self, polynomial: fmpz_mpoly) -> fmpq_mpoly:
        return self.rationals.from_dict(polynomial.to_dict())


def _opposite(value: Quotient) -> Quotient:
    return Quotient(-value.top, value.bottom)
