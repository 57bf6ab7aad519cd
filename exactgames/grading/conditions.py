"""Conditions on a mix: making them from formulas, and finding a mix that meets one.

The variables are the mix's weights, but for the last. A formula becomes a quotient of polynomials on each branch
that its max, min and abs can take. Simple mixes are tried first, so that a counterexample is small. Then linear
conditions are settled by linear programs. For the rest, "no mix meets it" is a lemma, and Z3 is the last resort.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from itertools import islice
from typing import NamedTuple

from flint import fmpq_mpoly, fmpz_mpoly

from exactgames.checker.polynomials import Polynomial
from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node, evaluate
from exactgames.exact.expressions.tree import variable
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.mixes import simple_mixes
from exactgames.exact.polynomials import (
    And,
    Atom,
    Condition,
    Or,
    atoms,
    coefficients,
    from_mpoly,
    ring,
    to_mpoly,
)
from exactgames.exact.result import Evidence
from exactgames.exact.rounding import simplest_near
from exactgames.exact.vectors import Vector, normalized
from exactgames.formulas.cases import FALSE, TRUE
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.limits.watchdog import apart
from exactgames.model import rational_functions
from exactgames.model.rational_functions import Quotient
from exactgames.sets.combinations import pieces_of
from exactgames.sets.target import Target
from exactgames.solvers.lp import maximize
from exactgames.solvers.z3 import satisfy

MAX_BRANCHES = 1000
_SIMPLE_MIXES = 40  # tried after the pure actions: each costs far less than a solver
_MOST_PROGRAMS = 300  # their number can be exponential in the branches, so then a lemma takes over
_MOST_PROGRAMS_ON_A_SEGMENT = 5000  # there each is tiny, and a case of a response takes only a few
_SECONDS_FOR_LEMMA = 4.0  # enough to import cvxpy and use it; a class's answers should not wait longer


class FoundMix(NamedTuple):
    """A mix, or None if there is none. That rests on a lemma's certificate, on arithmetic, or on Z3's word."""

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


def _holds(condition: Condition, value: Callable[[fmpq_mpoly], Fraction]) -> bool:
    if not isinstance(condition, Atom):
        return (all if isinstance(condition, And) else any)(_holds(part, value) for part in condition.parts)
    found = value(condition.polynomial)
    return found == 0 if condition.relation == "=" else found > 0 if condition.relation == ">" else found >= 0


def _without_constants(condition: Condition) -> Condition:
    """The same condition, with what does not depend on the mix worked out."""
    if isinstance(condition, Atom):
        return (TRUE if holds(condition, ()) else FALSE) if condition.polynomial.is_constant() else condition
    neutral, decisive = (TRUE, FALSE) if isinstance(condition, And) else (FALSE, TRUE)
    parts = tuple(part for part in map(_without_constants, condition.parts) if part != neutral)
    return decisive if decisive in parts else parts[0] if len(parts) == 1 else type(condition)(parts)


def find_mix(condition: Condition, size: int, deadline: Deadline, *, is_hint: bool = False) -> FoundMix:
    """A simple mix that meets the condition, if there is one. Raises OutOfTime if that stays open.

    Where only irrational mixes meet it, the result is an approximation, at which `holds` is false.
    No grade rests on a hint, so no time is spent on a certificate for one.
    """
    condition = _without_constants(condition)
    for mix in islice(simple_mixes(size), size + _SIMPLE_MIXES):
        deadline.check()
        if holds(condition, mix):
            return FoundMix(mix)
    found, evidence = _solve(condition, size, deadline, is_hint) if size > 1 else FoundMix(None)
    if found is None:
        return FoundMix(None, evidence)
    rounded = (_completed(simplest_near(found, bits)) for bits in range(2, 260, 2))
    nearest = FoundMix(normalized([max(weight, Fraction(0)) for weight in _completed(found)]), evidence)
    return next((FoundMix(mix) for mix in rounded if min(mix) >= 0 and holds(condition, mix)), nearest)


def _completed(free: Sequence[Fraction]) -> Vector:
    return (*free, Fraction(1) - sum(free))


def _solve(condition: Condition, size: int, deadline: Deadline, is_hint: bool) -> FoundMix:
    simplex = list(map(Atom, weights(size)))
    if all(atom.polynomial.total_degree() <= 1 for atom in atoms(condition)):
        most = _MOST_PROGRAMS if size > 2 else _MOST_PROGRAMS_ON_A_SEGMENT
        for found in islice(_by_linear_programs(simplex, [condition], deadline), most):
            if found != ():
                return FoundMix(found)
    with suppress(OutOfTime, InputError):  # the second, if the condition passes a limit of lemmas
        patience = deadline.within(min(_SECONDS_FOR_LEMMA, deadline.remaining / 2))
        if not is_hint and (settled := _by_lemma(negation(condition), size, patience)):
            return settled
    # A lemma that fails only at irrational points is undecided, but Z3 finds them.
    answer = satisfy(And([*simplex, condition]), deadline)
    if answer.status == "unknown":
        raise OutOfTime
    return FoundMix(answer.point if answer.status == "sat" else None, "solver")


def _by_lemma(claim: Condition, size: int, deadline: Deadline) -> FoundMix | None:
    """Settle the claim for every mix.

    Past two actions, the variables are all the weights up to scale, and each polynomial is made homogeneous.
    That keeps the symmetry between the actions, so that simple squares are more often enough.
    """
    from exactgames.lemmas.lemma import Lemma
    from exactgames.lemmas.prover import settle
    from exactgames.lemmas.search.trees import power, times, total

    y = weights(size) if size == 2 else list(ring(size).gens())
    names, mass = y[0].context().names(), sum(y[1:], y[0])

    def tree(part: Condition) -> tuple[object, ...]:
        if not isinstance(part, Atom):
            return ("and" if isinstance(part, And) else "or", *map(tree, part.parts))
        polynomial = part.polynomial
        if polynomial.context() is not mass.context():
            polynomial = _homogeneous(from_mpoly(polynomial), y[:-1], mass, int(polynomial.total_degree()))
        terms = (
            times(from_flint(c), *(power(name, int(k)) for name, k in zip(names, powers) if k))
            for powers, c in polynomial.terms()
        )
        return part.relation, total(terms), 0

    given = [tree(atom) for atom in (*map(Atom, y), Atom(mass, ">"))]
    lemma = Lemma.from_trees(dict.fromkeys(names, "numbers"), given, [tree(claim)])
    result = apart(partial(settle, lemma, deadline, example=False))
    if (point := result.counterexample) is None:
        return FoundMix(None, result.evidence) if result.evidence else None
    values = tuple(point[name] for name in names)
    return FoundMix(values if size == 2 else normalized(values)[:-1])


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
        return Atom(_homogeneous(f, tops, bottom, even))

    return Or([And(list(map(cleared, piece.constraints))) for piece in pieces_of(target)])


def _homogeneous(f: Polynomial, tops: Sequence[fmpq_mpoly], bottom: fmpq_mpoly, degree: int) -> fmpq_mpoly:
    """bottom^degree · f(tops/bottom)."""
    return to_mpoly({(*m, *[len(tops)] * (degree - len(m))): w for m, w in f.items()}, [*tops, bottom])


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
