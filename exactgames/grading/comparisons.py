"""Checking a remark such as u = y1 y2 <= 1/4, and numbers written with square roots."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import count, pairwise

from flint import arb, ctx, fmpz_poly

from exactgames.exact.algebraic import Algebraic
from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node, evaluate, substitute
from exactgames.exact.expressions.tree import number
from exactgames.exact.linear import to_flint
from exactgames.exact.polynomials import Condition
from exactgames.grading.conditions import find_mix, negation, to_condition
from exactgames.grading.reading.claims import Compared
from exactgames.grading.reading.vectors import listed
from exactgames.grading.result import Grade
from exactgames.limits.deadline import Deadline

MAX_ROOTS = 3
MAX_DIGITS = 100

Values = Mapping[str, Fraction | Node]

_SIGNS = {"=": (0,), "==": (0,), "<": (-1,), ">": (1,), "!=": (-1, 1), "≠": (-1, 1)}
_SIGNS |= {"<=": (-1, 0), "≤": (-1, 0), ">=": (0, 1), "≥": (0, 1)}


def algebraic(formula: Node, values: Values) -> Algebraic:
    """The exact value of a formula in numbers and square roots.

    >>> print(algebraic(listed("2/(3 + 2 sqrt(2))")[0], {}))
    6 - 4*sqrt(2)
    """
    formula = substitute(formula, values)
    if formula.is_number:
        return Algebraic.rational(formula.value)
    if formula.names or sum(node.operation == "sqrt" for node in formula.walk()) > MAX_ROOTS:
        raise InputError(f"a number is needed, with at most {MAX_ROOTS} square roots")
    numbers = (node.value for node in formula.walk())
    if any(max(abs(value.numerator), value.denominator) > 10**MAX_DIGITS for value in numbers):
        raise InputError(f"beside a square root, a number is longer than the limit of {MAX_DIGITS} digits")
    if not _ball(formula, 1024).is_finite():
        raise InputError("a divisor is 0, or a negative number has a square root")
    import sympy

    exact = evaluate(formula, {}, sympy.Rational, {"sqrt": sympy.sqrt})
    minimal = sympy.minimal_polynomial(exact, sympy.Symbol("x"), polys=True)
    roots = Algebraic.real_roots(fmpz_poly([int(c) for c in reversed(minimal.all_coeffs())]))
    for root, following in pairwise(roots):
        gaps = (_ball(formula - number(root.separator(following)), 2**k) for k in count(10))
        if next(gap for gap in gaps if not gap.contains(0)) < 0:
            return root
    return roots[-1]


def _ball(formula: Node, bits: int) -> arb:
    with ctx.workprec(bits):
        return evaluate(formula, {}, lambda value: arb(to_flint(value)), {"sqrt": arb.sqrt})


def grade_comparison(
    claim: Compared, values: Values, size: int, payoff: Sequence[Node], deadline: Deadline
) -> Grade:
    """It must hold at every mix of this size, whose weights are the names left in `values`."""
    left, right = (
        payoff if side == "payoff" else [substitute(entry, values) for entry in listed(side)]
        for side in (claim.left, claim.right)
    )
    if claim.left == "payoff" and len(right) == 1:  # "both loads are at most 1/4"
        right = [right[0] for _ in left]
    if len(left) != len(right) or not left:
        raise InputError("the two sides have different lengths")
    grade = Grade("right", "it holds.")
    for a, b in zip(left, right):
        difference = substitute(a - b, dict.fromkeys(a.names | b.names))
        if claim.relation == "≈":
            holds = _is_rounding(difference, claim.right)
        elif not difference.names:
            holds = algebraic(difference, {}).compare(Fraction(0)) in _SIGNS[claim.relation]
        else:
            found = find_mix(negation(_condition(difference, claim.relation, size)), size, deadline)
            holds = found.mix is None
            grade = Grade("right", "it holds at every mix.", evidence=found.evidence)
        if not holds:
            every = " at every mix" if difference.names else ""
            return Grade("wrong", f"{claim.left} {claim.relation} {claim.right} does not hold{every}.")
    return grade


def _condition(difference: Node, relation: str, size: int) -> Condition:
    zero = number(0)
    cases = {
        -1: Node(">", (zero, difference)),
        0: Node("=", (difference, zero)),
        1: Node(">", (difference, zero)),
    }
    return to_condition(Node("or", tuple(cases[sign] for sign in _SIGNS[relation])), size)


def _is_rounding(difference: Node, rounded: str) -> bool:
    """A decimal after ≈ says that the number is within one unit of its last place."""
    if not (places := max(map(len, re.findall(r"\.(\d{1,100})", rounded)), default=0)):
        raise InputError("≈ is checked only before a decimal")
    error, unit = algebraic(difference, {}), Fraction(1, 10**places)
    return error.compare(-unit) > 0 > error.compare(unit)
