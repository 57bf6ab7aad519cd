"""Finding a mix that meets a condition. The variables are the mix's weights, but for the last."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, pairwise
from typing import NamedTuple

from flint import fmpq_mpoly, fmpq_poly

from exactgames.exact.algebraic import Algebraic
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.mixes import simple_mixes
from exactgames.exact.polynomials import And, Atom, Condition, Or, atoms, coefficients, ring
from exactgames.exact.rounding import simplest_near
from exactgames.exact.vectors import Vector, normalized
from exactgames.formulas.cases import FALSE, TRUE
from exactgames.grading.result import Evidence
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.solvers.lp import maximize
from exactgames.solvers.z3 import satisfy

_SIMPLE_MIXES = 40
_MOST_PROGRAMS = 300


class Found(NamedTuple):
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


def find_mix(condition: Condition, size: int, deadline: Deadline) -> Found:
    """A simple mix that meets the condition, if there is one. Raises OutOfTime if that stays open.

    Where only irrational mixes meet it, the result is an approximation, at which `holds` is false.
    """
    condition = _without_constants(condition)
    for mix in islice(simple_mixes(size), size + _SIMPLE_MIXES):
        deadline.check()
        if holds(condition, mix):
            return Found(mix)
    found, evidence = _solve(condition, size, deadline) if size > 1 else Found(None)
    if found is None:
        return Found(None, evidence)
    rounded = (_completed(simplest_near(found, bits)) for bits in range(2, 260, 2))
    nearest = Found(normalized([max(weight, Fraction(0)) for weight in _completed(found)]), evidence)
    return next((Found(mix) for mix in rounded if min(mix) >= 0 and holds(condition, mix)), nearest)


def _completed(free: Sequence[Fraction]) -> Vector:
    return (*free, Fraction(1) - sum(free))


def _solve(condition: Condition, size: int, deadline: Deadline) -> Found:
    if size == 2:
        return Found(_on_segment(condition, deadline))
    simplex = list(map(Atom, weights(size)))
    if all(atom.polynomial.total_degree() <= 1 for atom in atoms(condition)):
        for found in islice(_by_linear_programs(simplex, [condition], deadline), _MOST_PROGRAMS):
            if found != ():
                return Found(found)
    answer = satisfy(And([*simplex, condition]), deadline)
    if answer.status == "unknown":
        raise OutOfTime
    return Found(answer.point if answer.status == "sat" else None, "solver")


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
