"""Convex compositions as quadratic constraints on auxiliary variables (Grant, Boyd and Ye 2006).

Each step keeps the set as it is, whatever the curvature. Whether the result is convex is for quadratics.py.
"""

from math import prod

from flint import fmpq_mpoly

from exactgames.exact.expressions import Node
from exactgames.exact.expressions.tree import FUNCTIONS
from exactgames.exact.linear import to_flint
from exactgames.exact.polynomials import ring
from exactgames.formulas.cases import polynomial
from exactgames.formulas.quadratics import NotConvex

ABOVE, BELOW = 1, -1


class Lifting:
    """The comparisons hold at z if and only if some u makes all of `constraints` non-negative at (z, u)."""

    def __init__(self, comparisons: list[Node], dimension: int) -> None:
        self.width = dimension
        self.constraints: list[fmpq_mpoly] = []
        needed = sum(_most_variables(node) for comparison in comparisons for node in comparison.walk())
        self.space = ring(dimension + needed)
        for comparison in comparisons:
            left, right = comparison.operands
            self.require(self.bound(left, BELOW) - self.bound(right, ABOVE))
            if comparison.operation == "=":
                self.require(self.bound(right, BELOW) - self.bound(left, ABOVE))

    def require(self, *values: fmpq_mpoly) -> None:
        self.constraints += values

    def variable(self) -> fmpq_mpoly:
        self.width += 1
        return self.space.gen(self.width - 1)

    def beyond(self, side: int, *values: fmpq_mpoly) -> fmpq_mpoly:
        """A new variable that is above, or below, all the values."""
        variable = self.variable()
        self.require(*(side * (variable - value) for value in values))
        return variable

    def exactly(self, node: Node, degree: int) -> fmpq_mpoly | None:
        """The quantity itself, if it is a polynomial of at most that degree."""
        if any(part.operation in FUNCTIONS for part in node.walk()):
            return None
        value = polynomial(node, self.space)
        return value if value.total_degree() <= degree else None

    def bound(self, node: Node, side: int) -> fmpq_mpoly:
        """A quadratic that the constraints keep on that side of the quantity, and allow to equal it."""
        if (quadratic := self.exactly(node, 2)) is not None:
            return quadratic
        operation, operands = node.operation, node.operands
        if operation == "+":
            return sum((self.bound(term, side) for term in operands), self.space.constant(0))
        if operation == "*" and len(varying := [factor for factor in operands if not factor.is_number]) == 1:
            scale = prod(factor.value for factor in operands if factor.is_number)
            return self.bound(varying[0], side if scale >= 0 else -side) * to_flint(scale)
        if operation == "^" and operands[1].value == 1:
            return self.bound(operands[0], side)
        if (operation, side) in (("max", ABOVE), ("min", BELOW)):
            return self.beyond(side, *(self.bound(argument, side) for argument in operands))
        if (operation, side) == ("sqrt", BELOW):
            root = self.variable()
            self.require(root, self.bound(operands[0], BELOW) - root**2)
            return root
        if side == BELOW:
            raise NotConvex
        return self.magnitude_bound(node)

    def magnitude_bound(self, node: Node) -> fmpq_mpoly:
        """`bound` from above for the functions that grow with the magnitudes of their arguments."""
        operation, operands = node.operation, node.operands
        if operation == "abs":
            return self.magnitude(operands[0])
        if operation == "norm":
            return self.root_above(sum(map(self.square, operands), self.space.constant(0)))
        if operation == "sqrt" and (radicand := self.exactly(operands[0], 2)) is not None:
            self.require(radicand)
            return self.root_above(radicand)
        if operation == "^" and operands[1].value >= 2 and _never_negative(node):
            base, times = operands[0], int(operands[1].value)
            if times % 2:
                return self.power(self.magnitude(base), times)
            square = self.square(base)
            return square if times == 2 else self.power(self.beyond(ABOVE, square), times // 2)
        raise NotConvex

    def magnitude(self, node: Node) -> fmpq_mpoly:
        """An affine bound from above on the absolute value."""
        above = self.bound(node, ABOVE)
        if not _never_negative(node):
            return self.beyond(ABOVE, above, -self.bound(node, BELOW))
        return above if above.total_degree() <= 1 else self.beyond(ABOVE, above)

    def square(self, node: Node) -> fmpq_mpoly:
        affine = self.exactly(node, 1)
        return (self.magnitude(node) if affine is None else affine) ** 2

    def root_above(self, radicand: fmpq_mpoly) -> fmpq_mpoly:
        root = self.beyond(ABOVE, self.space.constant(0))
        self.require(root**2 - radicand)
        return root

    def power(self, base: fmpq_mpoly, times: int) -> fmpq_mpoly:
        """A bound from above on base^times, for an affine base >= 0, by repeated squaring."""
        if times == 2:
            return base**2
        if times % 2 == 0:
            return self.beyond(ABOVE, self.power(base, times // 2)) ** 2
        odd_power = self.beyond(ABOVE, self.space.constant(0))
        self.require(odd_power * base - self.power(base, times + 1))
        return odd_power


def _never_negative(node: Node) -> bool:
    """True only if the form of the quantity shows it."""
    match node.operation:
        case "abs" | "norm" | "sqrt":
            return True
        case "max":
            return any(map(_never_negative, node.operands))
        case "min" | "+" | "*":
            return all(map(_never_negative, node.operands))
        case "^":
            return node.operands[1].value % 2 == 0 or _never_negative(node.operands[0])
    return node.is_number and node.value >= 0


def _most_variables(node: Node) -> int:
    """How many variables the node itself can take. It is bounded at most once from each side."""
    if node.operation == "^":
        return 2 * node.operands[1].value.numerator.bit_length()
    if node.operation == "norm":
        return 2 + len(node.operands)
    return 2 if node.operation in FUNCTIONS else 0
