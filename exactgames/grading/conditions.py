"""Conditions on a mix: making them from formulas, and finding a mix that meets one.

The variables are the mix's weights, but for the last. A formula becomes a quotient of polynomials on each branch
that its max, min and abs can take. Simple mixes are tried first, so that a counterexample is small. Then two actions
are settled by real roots, linear conditions by linear programs, and the rest by Z3.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import islice, pairwise
from typing import NamedTuple

from flint import fmpq_mpoly, fmpq_poly, fmpz_mpoly

from exactgames.checker.polynomials import Polynomial
from exactgames.exact.algebraic import Algebraic
from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node, evaluate
from exactgames.exact.expressions.tree import variable
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.mixes import simple_mixes
from exactgames.exact.polynomials import And, Atom, Condition, Or, atoms, coefficients, ring, to_mpoly
from exactgames.exact.result import Evidence
from exactgames.exact.rounding import simplest_near
from exactgames.exact.vectors import Vector, normalized
from exactgames.formulas.cases import FALSE, TRUE
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.model import rational_functions
from exactgames.model.rational_functions import Quotient
from exactgames.sets.combinations import pieces_of
from exactgames.sets.target import Target
from exactgames.solvers.lp import maximize
from exactgames.solvers.z3 import satisfy

MAX_BRANCHES = 1000
_SIMPLE_MIXES = 40  # tried after the pure actions: each costs far less than a solver
_MOST_PROGRAMS = 300  # their number can be exponential in the branches, so then Z3 takes over


class FoundMix(NamedTuple):
    """A mix, or None if there is none. The evidence is "solver" where Z3's word for that is taken."""

    mix: Vector | None
    evidence: Evidence = "arithmetic"


def weights(size: int) -> list[fmpq_mpoly]:
    """The weights of a mix as polynomials."""
    free = ring(size - 1).gens()
    return [*free, ring(size - 1).constant(1) - sum(free)]


def evaluator(mix: Vector) -> Callable[[fmpq_mpoly], Fraction]:
    """The function that gives a polynomial's value at the mix."""
    free = list(map(to_flint, mix[:-1]))
    return lambda p: from_flint(p.leading_coefficient() if p.is_constant() else p(*free))


def negation(condition: Condition) -> Condition:
    if not isinstance(condition, Atom):
        return (Or if isinstance(condition, And) else And)(list(map(negation, condition.parts)))
    if condition.relation == "=":
        return Or([Atom(condition.polynomial, ">"), Atom(-condition.polynomial, ">")])
    return Atom(-condition.polynomial, ">" if condition.relation == ">=" else ">=")


def holds(condition: Condition, mix: Vector) -> bool:
    return _holds(condition, evaluator(mix))


def _holds(condition: Condition, sign: Callable[[fmpq_mpoly], Fraction]) -> bool:
    if not isinstance(condition, Atom):
        return (all if isinstance(condition, And) else any)(_holds(part, sign) for part in condition.parts)
    found = sign(condition.polynomial)
    return found == 0 if condition.relation == "=" else found > 0 if condition.relation == ">" else found >= 0


def _without_constants(condition: Condition) -> Condition:
    """The same condition, with what does not depend on the mix worked out."""
    if isinstance(condition, Atom):
        return (TRUE if holds(condition, ()) else FALSE) if condition.polynomial.is_constant() else condition
    neutral, decisive = (TRUE, FALSE) if isinstance(condition, And) else (FALSE, TRUE)
    parts = tuple(part for part in map(_without_constants, condition.parts) if part != neutral)
    return decisive if decisive in parts else parts[0] if len(parts) == 1 else type(condition)(parts)


def find_mix(condition: Condition, size: int, deadline: Deadline) -> FoundMix:
    """A simple mix that meets the condition, if there is one. Raises OutOfTime if that stays open.

    Where only irrational mixes meet it, the result is an approximation, at which `holds` is false.
    """
    condition = _without_constants(condition)
    for mix in islice(simple_mixes(size), size + _SIMPLE_MIXES):
        deadline.check()
        if holds(condition, mix):
            return FoundMix(mix)
    found, evidence = _solve(condition, size, deadline) if size > 1 else FoundMix(None)
    if found is None:
        return FoundMix(None, evidence)
    rounded = (_completed(simplest_near(found, bits)) for bits in range(2, 260, 2))
    nearest = FoundMix(normalized([max(weight, Fraction(0)) for weight in _completed(found)]), evidence)
    return next((FoundMix(mix) for mix in rounded if min(mix) >= 0 and holds(condition, mix)), nearest)


def _completed(free: Sequence[Fraction]) -> Vector:
    return (*free, Fraction(1) - sum(free))


def _solve(condition: Condition, size: int, deadline: Deadline) -> FoundMix:
    if size == 2:
        return FoundMix(_on_segment(condition, deadline))
    simplex = list(map(Atom, weights(size)))
    if all(atom.polynomial.total_degree() <= 1 for atom in atoms(condition)):
        for found in islice(_by_linear_programs(simplex, [condition], deadline), _MOST_PROGRAMS):
            if found != ():
                return FoundMix(found)
    answer = satisfy(And([*simplex, condition]), deadline)
    if answer.status == "unknown":
        raise OutOfTime
    return FoundMix(answer.point if answer.status == "sat" else None, "solver")


def _on_segment(condition: Condition, deadline: Deadline) -> Vector | None:
    """Signs change only at roots, so the roots and one point between each two settle the question."""
    zero, one = Algebraic.rational(Fraction(0)), Algebraic.rational(Fraction(1))
    roots = {zero, one}
    for atom in atoms(condition):
        deadline.check()
        for factor, _ in _univariate(atom.polynomial).factor()[1]:
            roots.update(root for root in Algebraic.real_roots(factor.numer()) if zero < root < one)
    for root, following in pairwise(sorted(roots)):
        deadline.check()
        after, minimal = _completed([root.separator(following)]), fmpq_poly(list(root.coefficients))
        if holds(condition, after):
            return after[:1]
        if _holds(condition, lambda p: evaluator(after)(p) if _univariate(p) % minimal else Fraction(0)):  # noqa: B023
            return next(root.enclosures())[:1]
    return None  # the two ends are pure actions, which were tried first


def _univariate(polynomial: fmpq_mpoly) -> fmpq_poly:
    return fmpq_poly([polynomial[(power,)] for power in range(int(polynomial.total_degree()) + 1)])


def _by_linear_programs(
    known: list[Atom], conditions: list[Condition], deadline: Deadline
) -> Iterator[Vector | None]:
    """Search the choices that each "or" leaves. Yields () after each program, then a point or None."""
    pending = [(known, conditions)]
    while pending:
        deadline.check()
        settled, conditions = pending.pop()
        known, choices = list(settled), []
        for part in conditions:  # the list grows as each "and" is opened
            if isinstance(part, And):
                conditions += part.parts
            elif isinstance(part, Or):
                choices.append(part)
            else:
                known.append(part)
        found = _linear_point(known)
        yield found if found and not choices else ()
        if found and choices:
            first, *others = sorted(choices, key=lambda choice: len(choice.parts))
            pending += [(known, [part, *others]) for part in first.parts]
    yield None


def _linear_point(known: Sequence[Atom]) -> Vector | None:
    """Maximise the room, up to 1, in the strict inequalities."""
    width = known[0].polynomial.context().nvars()
    rows, bounds = [[Fraction(0)] * width + [Fraction(1)]], [Fraction(1)]
    for atom in known:
        *slopes, constant = coefficients(atom.polynomial, width)
        for sign in (1, -1) if atom.relation == "=" else (1,):
            rows.append([*(-sign * slope for slope in slopes), Fraction(atom.relation == ">")])
            bounds.append(sign * constant)
    best = maximize(rows[0], rows, bounds)
    return best.point[:-1] if best.status == "optimal" and best.value > 0 else None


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
        homogeneous = {(*m, *[len(tops)] * (even - len(m))): w for m, w in f.items()}
        return Atom(to_mpoly(homogeneous, [*tops, bottom]))

    return Or([And(list(map(cleared, piece.constraints))) for piece in pieces_of(target)])


class _Walk:
    """Evaluates formulas once for each sequence of choices of a largest argument."""

    def __init__(self, size: int) -> None:
        self.integers, self.rationals = rational_functions.integer_ring(size - 1), ring(size - 1)
        one = self.integers.constant(1)
        mix = [*self.integers.gens(), one - sum(self.integers.gens())]
        self.variables = {name: Quotient(mix[i], one) for name, i in _free_names(size).items()}
        self.pending: list[list[int]] = [[]]
        self.choices: list[int] = []
        self.calls: list[Sequence[Quotient]] = []
        self.guards: list[Condition] = []

    def branches(self, formulas: Sequence[Node]) -> Iterator[Branch | None]:
        """None stands for a branch on which some divisor is 0 throughout."""
        inner_first = (node for formula in formulas for node in reversed(list(formula.walk())))
        powers = (node.operands for node in inner_first if node.operation == "^")
        divisors = dict.fromkeys(base for base, exponent in powers if exponent.value < 0)
        while self.pending:
            self.choices, self.calls, self.guards = self.pending.pop(), [], []
            is_defined = all(map(self._guard, divisors))
            yield self._together(list(map(self._value, formulas))) if is_defined else None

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
