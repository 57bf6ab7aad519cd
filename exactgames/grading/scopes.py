"""Claims that are made for some values of a parameter, as in "for t = 1/5" or "iff t >= 1/4"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from exactgames.exact.algebraic import Algebraic
from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node, exact_value, quantity
from exactgames.exact.words import text
from exactgames.grading.comparisons import algebraic
from exactgames.grading.conclusion import ClaimGrade, graded, tentative, unchecked
from exactgames.grading.exercise import Exercise
from exactgames.grading.reading.claims import (
    Assertion,
    ClaimedThreshold,
    ClaimedVector,
    ClaimedVerdict,
    Compared,
    Unread,
)
from exactgames.grading.reading.vectors import read_condition
from exactgames.grading.result import Grade
from exactgames.grading.thresholds import HalfLine, Parameter
from exactgames.grading.witnesses import WitnessGrader
from exactgames.limits.deadline import Deadline
from exactgames.sets.convex import ConvexSet

Point = tuple[tuple[str, Fraction], ...]
"""The parameters that a claim sets to other values than the problem's."""


def grade_on_game(exercise: Exercise, claims: Sequence[Assertion], deadline: Deadline) -> list[ClaimGrade]:
    """A value that one sentence sets holds for the witnesses and remarks after it, until the next verdict."""
    claims = _lone_comparison(exercise, claims)
    at_points: dict[Point, list[Assertion]] = defaultdict(list)
    general: list[ClaimGrade] = []
    point: Point = ()
    scoped: Assertion | None = None
    is_mixed = any(isinstance(c, ClaimedThreshold) or _scope(exercise, c) not in (None, ()) for c in claims)
    for claim in claims:
        if isinstance(claim, Compared) and claim.relation == "≈":  # of numbers, whatever the parameters are
            claim = replace(claim, where=None)
        elif claim.where == "" and isinstance(claim, ClaimedVerdict) and scoped:  # "otherwise"
            claim = replace(claim, where=scoped.where, unless=not scoped.unless)
        elif claim.where is None and scoped and _shares_condition(claim, scoped, claims):
            claim = replace(claim, where=scoped.where, unless=scoped.unless, tentative=True)
        scope = _scope(exercise, claim)
        if isinstance(claim, ClaimedThreshold):
            general.append(graded(claim, "threshold", partial(_threshold, exercise, claim, deadline)))
        elif isinstance(scope, Node):
            general += _over_range(exercise, claim, scope, deadline)
            scoped, point = claim, ()
        elif scope is not None:
            at_points[scope].append(replace(claim, where=None))
            scoped, point = claim, scope
        elif claim.where is not None and not isinstance(claim, ClaimedVector | Compared):
            general.append(unchecked(Unread(quote=claim.quote), "its condition is not one on a parameter"))
        else:
            point = () if isinstance(claim, ClaimedVerdict) else point
            at_points[point].append(replace(claim, tentative=True) if is_mixed else claim)
    found = [f for at, group in sorted(at_points.items()) for f in _at_point(exercise, at, group, deadline)]
    return _with_topics(general) + found


def _shares_condition(claim: Assertion, scoped: Assertion, claims: Sequence[Assertion]) -> bool:
    """Whether it follows `scoped` in one sentence, which does not also speak of the opposite condition."""
    if claim.quote != scoped.quote or isinstance(claim, ClaimedThreshold):
        return False
    return not any(other.quote == claim.quote and other.unless for other in claims)


def _lone_comparison(exercise: Exercise, claims: Sequence[Assertion]) -> Sequence[Assertion]:
    """An answer that is just "t >= 1/4" or "t = 1/3" may give the threshold."""
    match claims:
        case [Compared(name, "=", formula) as claim] if name in exercise.parameters:
            with suppress(InputError):
                if algebraic(quantity(formula), {}).compare(exercise.parameters[name]):
                    return [ClaimedThreshold(formula, name, quote=claim.quote, tentative=True)]
        case [Compared(name, relation, formula, where=None) as claim] if name in exercise.parameters:
            where = f"{name} {relation} {formula}"
            there = ClaimedVerdict("approachable", True, quote=claim.quote, where=where, tentative=True)
            return [there, replace(there, answer=False, unless=True)]
    return claims


def _scope(exercise: Exercise, claim: Assertion) -> Point | Node | None:
    """The point, or the other condition, that the claim puts on the parameters. None if it puts none."""
    with suppress(InputError):
        where = read_condition(claim.where) if claim.where else None
        if where is not None and where.names and where.names <= exercise.parameters.keys():
            if where.operation != "=" or not (name := where.operands[0].name) or claim.unless:
                return where
            if not where.operands[1].names and not any(n.operation == "sqrt" for n in where.walk()):
                value = exact_value(where.operands[1], {})
                return () if value == exercise.parameters[name] else ((name, value),)
            return where
    return None


def _at_point(
    exercise: Exercise, point: Point, claims: Sequence[Assertion], deadline: Deadline
) -> list[ClaimGrade]:
    if not point:
        return WitnessGrader(exercise, claims, deadline).grades()
    try:
        there = replace(exercise, problem=exercise.problem.with_parameters(**dict(point)))
    except InputError as error:
        return [unchecked(claim, str(error)) for claim in claims]
    at = ", ".join(f"{name} = {text(value)}" for name, value in point)
    return [
        ClaimGrade(
            claim, replace(grade, explanation=f"at {at}, {grade.explanation}"), f"{topic} at {at}", True
        )
        for claim, grade, topic, _ in WitnessGrader(there, claims, deadline).grades()
    ]


def _threshold(exercise: Exercise, claim: ClaimedThreshold, deadline: Deadline) -> Grade:
    names = [claim.parameter] if claim.parameter else list(exercise.parameters)
    if len(names) != 1 or names[0] not in exercise.parameters:
        return Grade("review", "it does not say which parameter of the problem is meant")
    parameter = exercise.parameter(names[0])
    return parameter.grade_threshold(_number(exercise, quantity(claim.formula), names[0]), deadline)


def _number(exercise: Exercise, formula: Node, name: str) -> Algebraic:
    return algebraic(formula, {other: value for other, value in exercise.parameters.items() if other != name})


def _half_lines(exercise: Exercise, where: Node, unless: bool) -> list[HalfLine]:
    """The condition is that all of them hold."""
    if where.operation == "and" and not unless:
        return [line for part in where.operands for line in _half_lines(exercise, part, False)]
    if where.operation in (">", ">="):
        for side, (name, end) in zip((1, -1), (where.operands, where.operands[::-1])):
            if name.name:
                line = HalfLine(name.name, _number(exercise, end, name.name), side, where.operation == ">=")
                return [line.complement() if unless else line]
    raise InputError("only ranges such as t >= 1/4 are checked")


def _over_range(
    exercise: Exercise, claim: Assertion, where: Node, deadline: Deadline
) -> Iterator[ClaimGrade]:
    """A claim on an interval is proved on one of the half-lines that hold it."""
    try:
        lines = _half_lines(exercise, where, claim.unless)
    except InputError as error:
        yield unchecked(claim, str(error))
        return
    kind = "threshold" if isinstance(claim, ClaimedVerdict) else "response"
    found = [graded(claim, kind, partial(_on_half_line, exercise, claim, line, deadline)) for line in lines]
    best = next((f for f in found if f.grade.correct), found[0])
    if lines[1:] and not best.grade.correct:
        best = unchecked(claim, "it was not shown on the whole interval")
    covers = all(line.holds(Algebraic.rational(exercise.parameters[line.name])) for line in lines)
    yield (best if isinstance(claim, ClaimedVerdict) else tentative(best))._replace(aside=not covers)


def _on_half_line(exercise: Exercise, claim: Assertion, line: HalfLine, deadline: Deadline) -> Grade:
    parameter = exercise.parameter(line.name)
    # A convex set is approachable iff it is a B-set, and iff it is not excludable.
    if isinstance(claim, ClaimedVerdict) and (
        claim.question == "approachable" or isinstance(exercise.target, ConvexSet)
    ):
        return parameter.grade_range(line, claim.answer != (claim.question == "excludable"), deadline)
    if isinstance(claim, ClaimedVector) and parameter.nests_targets:
        lands = claim.role == "response" or (claim.role == "mix" and line.closed)
        if lands and line.end.degree == 1 and parameter.grade_range(line, True, deadline).correct:
            end = ((line.name, next(line.end.enclosures())[0]),)  # the smallest of the targets
            return _at_point(exercise, end, [replace(claim, role="response", where=None)], deadline)[0].grade
        if not lands and claim.role in ("nature", "mix") and isinstance(exercise.target, ConvexSet):
            payoffs = exercise.game.against(exercise.columns.typed(claim).values({}))
            table = {
                key: value for key, value in exercise.problem.source.items() if key not in ("rows", "columns")
            }
            against = exercise.problem.from_table(table | {"payoffs": [[g] for g in payoffs]})
            if Parameter(against, line.name).grade_range(line, False, deadline).correct:
                why = f"the mix excludes the target at every such {line.name}."
                return Grade("right", why, kind="excluding mix")
    return Grade("review", "it was not shown for a range of values")


def _with_topics(grades: Sequence[ClaimGrade]) -> list[ClaimGrade]:
    """The two halves of one sentence with "iff" stand or fall together."""
    false = {f.claim.quote for f in grades if f.topic == "threshold" and f.grade.correct is False}
    return [f._replace(topic="") if f.claim.quote in false and f.grade.correct else f for f in grades]
