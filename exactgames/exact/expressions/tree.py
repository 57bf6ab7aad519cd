"""Formulas as trees."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from exactgames.exact.errors import InputError

MAX_NESTING = 100
FUNCTIONS = ("abs", "max", "min", "norm", "sqrt", "exp", "log")
CONDITIONS = (">=", ">", "=", "and", "or", "semidefinite")


@dataclass(frozen=True)
class Node:
    """An operation on operands, with the column at which it was typed, if it was.

    Quantities are "number" (with `value`), "name" (with `name`), "+" and "*" of any number of operands,
    "^" of a base and an exponent, and the FUNCTIONS. So u - v/2 is u + (-1)*v*2^-1. Conditions are ">=", ">"
    and "=" of two quantities, "and" and "or" of conditions, and "semidefinite" of a matrix's entries by rows.
    """

    operation: str
    operands: tuple["Node", ...] = ()
    value: Fraction = Fraction(0)
    name: str = ""
    column: int | None = field(default=None, compare=False)
    depth: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", 1 + max((operand.depth for operand in self.operands), default=0))
        if self.depth > MAX_NESTING:
            raise self.error(f"the nesting is deeper than the limit of {MAX_NESTING}")

    @property
    def is_number(self) -> bool:
        return self.operation == "number"

    @property
    def is_condition(self) -> bool:
        return self.operation in CONDITIONS

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, once for each place where they stand."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.operands)

    @property
    def names(self) -> set[str]:
        return {node.name for node in self.walk() if node.operation == "name"}

    def error(self, message: object) -> InputError:
        return InputError(f"column {self.column}: {message}" if self.column else str(message))

    def __neg__(self) -> "Node":
        return number(-self.value) if self.is_number else apply("*", number(-1), self)

    def __add__(self, other: "Node") -> "Node":
        return apply("+", self, other)

    def __sub__(self, other: "Node") -> "Node":
        return self + -other

    def __mul__(self, other: "Node") -> "Node":
        return apply("*", self, other)

    def __pow__(self, exponent: int) -> "Node":
        return apply("^", self, number(exponent))


def number(value: int | Fraction) -> Node:
    return Node("number", value=Fraction(value))


def variable(name: str) -> Node:
    return Node("name", name=name)


def apply(operation: str, *operands: Node) -> Node:
    return Node(operation, operands, column=next((node.column for node in operands if node.column), None))
