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
from exactgames.grading.findings import Finding, finding, left, tentative
from exactgames.grading.games import GameAnswer
from exactgames.grading.reading.claims import Claim, Comparison, Threshold, Unread, Verdict, Witness
from exactgames.grading.reading.vectors import read_condition
from exactgames.grading.result import Grade
from exactgames.grading.setting import Setting
from exactgames.grading.thresholds import HalfLine, Parameter
from exactgames.limits.deadline import Deadline
from exactgames.sets.convex import ConvexSet

Point = tuple[tuple[str, Fraction], ...]
"""The parameters that a claim sets to other values than the problem's."""


def game_findings(setting: Setting, claims: Sequence[Claim], deadline: Deadline) -> list[Finding]:
    """A value that one sentence sets holds for the witnesses and remarks after it, until the next verdict."""
    claims = _lone_comparison(setting, claims)
    at_points: dict[Point, list[Claim]] = defaultdict(list)
    general: list[Finding] = []
    point: Point = ()
    scoped: Claim | None = None
    is_mixed = any(isinstance(c, Threshold) or _scope(setting, c) not in (None, ()) for c in claims)
    for claim in claims:
        if isinstance(claim, Comparison) and claim.relation == "≈":  # of numbers, whatever the parameters are
            claim = replace(claim, where=None)
        elif claim.where == "" and isinstance(claim, Verdict) and scoped:  # "otherwise"
            claim = replace(claim, where=scoped.where, unless=not scoped.unless)
        elif (
            claim.where is None
            and scoped
            and scoped.quote == claim.quote
            and not isinstance(claim, Threshold)
        ):
            is_both_ways = any(c.quote == claim.quote and c.unless for c in claims)
            claim = (
                claim
                if is_both_ways
                else replace(claim, where=scoped.where, unless=scoped.unless, tentative=True)
            )
        scope = _scope(setting, claim)
        if isinstance(claim, Threshold):
            general.append(finding(claim, "threshold", partial(_threshold, setting, claim, deadline)))
        elif isinstance(scope, Node):
            general += _over_range(setting, claim, scope, deadline)
            scoped, point = claim, ()
        elif scope is not None:
            at_points[scope].append(replace(claim, where=None))
            scoped, point = claim, scope
        elif claim.where is not None and not isinstance(claim, Witness | Comparison):
            general.append(left(Unread(quote=claim.quote), "its condition is not one on a parameter"))
        else:
            point = () if isinstance(claim, Verdict) else point
            at_points[point].append(replace(claim, tentative=True) if is_mixed else claim)
    found = [f for at, group in sorted(at_points.items()) for f in _at_point(setting, at, group, deadline)]
    return _with_topics(general) + found


def _lone_comparison(setting: Setting, claims: Sequence[Claim]) -> Sequence[Claim]:
    """An answer that is just "t >= 1/4" or "t = 1/3" may give the threshold."""
    match claims:
        case [Comparison(name, "=", formula) as claim] if name in setting.parameters:
            with suppress(InputError):
                if algebraic(quantity(formula), {}).compare(setting.parameters[name]):
                    return [Threshold(formula, name, quote=claim.quote, tentative=True)]
        case [Comparison(name, relation, formula, where=None) as claim] if name in setting.parameters:
            there = Verdict(
                "approachable", True, quote=claim.quote, where=f"{name} {relation} {formula}", tentative=True
            )
            return [there, replace(there, answer=False, unless=True)]
    return claims


def _scope(setting: Setting, claim: Claim) -> Point | Node | None:
    """The point, or the other condition, that the claim puts on the parameters. None if it puts none."""
    with suppress(InputError):
        if (
            claim.where
            and (where := read_condition(claim.where)).names
            and where.names <= setting.parameters.keys()
        ):
            if where.operation != "=" or not (name := where.operands[0].name) or claim.unless:
                return where
            if not where.operands[1].names and not any(n.operation == "sqrt" for n in where.walk()):
                value = exact_value(where.operands[1], {})
                return () if value == setting.parameters[name] else ((name, value),)
            return where
    return None


def _at_point(setting: Setting, point: Point, claims: Sequence[Claim], deadline: Deadline) -> list[Finding]:
    if not point:
        return GameAnswer(setting, claims, deadline).findings()
    try:
        there = replace(setting, problem=setting.problem.with_parameters(**dict(point)))
    except InputError as error:
        return [left(claim, str(error)) for claim in claims]
    at = ", ".join(f"{name} = {text(value)}" for name, value in point)
    return [
        Finding(claim, replace(grade, explanation=f"at {at}, {grade.explanation}"), f"{topic} at {at}", True)
        for claim, grade, topic, _ in GameAnswer(there, claims, deadline).findings()
    ]


def _threshold(setting: Setting, claim: Threshold, deadline: Deadline) -> Grade:
    names = [claim.parameter] if claim.parameter else list(setting.parameters)
    if len(names) != 1 or names[0] not in setting.parameters:
        return Grade("review", "it does not say which parameter of the problem is meant")
    return setting.parameter(names[0]).grade_threshold(
        _number(setting, quantity(claim.formula), names[0]), deadline
    )


def _number(setting: Setting, formula: Node, name: str) -> Algebraic:
    return algebraic(formula, {other: value for other, value in setting.parameters.items() if other != name})


def _half_lines(setting: Setting, where: Node, unless: bool) -> list[HalfLine]:
    """The condition is that all of them hold."""
    if where.operation == "and" and not unless:
        return [line for part in where.operands for line in _half_lines(setting, part, False)]
    if where.operation in (">", ">="):
        for side, (name, end) in zip((1, -1), (where.operands, where.operands[::-1])):
            if name.name:
                line = HalfLine(name.name, _number(setting, end, name.name), side, where.operation == ">=")
                return [line.complement() if unless else line]
    raise InputError("only ranges such as t >= 1/4 are checked")


def _over_range(setting: Setting, claim: Claim, where: Node, deadline: Deadline) -> Iterator[Finding]:
    """A claim on an interval is proved on one of the half-lines that hold it."""
    try:
        lines = _half_lines(setting, where, claim.unless)
    except InputError as error:
        yield left(claim, str(error))
        return
    kind = "threshold" if isinstance(claim, Verdict) else "response"
    found = [finding(claim, kind, partial(_on_half_line, setting, claim, line, deadline)) for line in lines]
    best = next((f for f in found if f.grade.correct), found[0])
    if lines[1:] and not best.grade.correct:
        best = left(claim, "it was not shown on the whole interval")
    covers = all(line.holds(Algebraic.rational(setting.parameters[line.name])) for line in lines)
    yield (best if isinstance(claim, Verdict) else tentative(best))._replace(aside=not covers)


def _on_half_line(setting: Setting, claim: Claim, line: HalfLine, deadline: Deadline) -> Grade:
    parameter = setting.parameter(line.name)
    # A convex set is approachable iff it is a B-set, and iff it is not excludable.
    if isinstance(claim, Verdict) and (
        claim.question == "approachable" or isinstance(setting.target, ConvexSet)
    ):
        return parameter.grade_range(line, claim.answer != (claim.question == "excludable"), deadline)
    if isinstance(claim, Witness) and parameter.nests_targets:
        lands = claim.role == "response" or (claim.role == "mix" and line.closed)
        if lands and line.end.degree == 1 and parameter.grade_range(line, True, deadline).correct:
            end = ((line.name, next(line.end.enclosures())[0]),)  # the smallest of the targets
            return _at_point(setting, end, [replace(claim, role="response", where=None)], deadline)[0].grade
        if not lands and claim.role in ("nature", "mix") and isinstance(setting.target, ConvexSet):
            payoffs = setting.game.against(setting.columns.typed(claim).values({}))
            table = {
                key: value for key, value in setting.problem.source.items() if key not in ("rows", "columns")
            }
            against = setting.problem.from_table(table | {"payoffs": [[g] for g in payoffs]})
            if Parameter(against, line.name).grade_range(line, False, deadline).correct:
                return Grade(
                    "right", f"the mix excludes the target at every such {line.name}.", kind="excluding mix"
                )
    return Grade("review", "it was not shown for a range of values")


def _with_topics(findings: Sequence[Finding]) -> list[Finding]:
    """The two halves of one sentence with "iff" stand or fall together."""
    false = {f.claim.quote for f in findings if f.topic == "threshold" and f.grade.correct is False}
    return [f._replace(topic="") if f.claim.quote in false and f.grade.correct else f for f in findings]
