"""Grading an answer on a lemma: its verdict, its counterexample, and its best constant."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from exactgames.checker.lemma import failing_outcome, meets, read_point, undefined_term
from exactgames.checker.lemma.notation import written
from exactgames.checker.lemma.terms import Statement, Term, negation
from exactgames.checker.lemma.values import Valuation
from exactgames.checker.reading import Invalid
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.numbers import simplest_between, to_fraction
from exactgames.exact.result import Json
from exactgames.exact.vectors import Vector
from exactgames.exact.words import text
from exactgames.grading.conclusion import ClaimGrade, graded, unchecked
from exactgames.grading.reading.claims import Assertion, Unread
from exactgames.grading.reading.lemmas import ClaimedConstant, ClaimedPoint, ClaimedTruth
from exactgames.grading.result import Grade
from exactgames.grading.thresholds import REACHES
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.proving import prove
from exactgames.lemmas.result import LemmaResult
from exactgames.lemmas.search.points import DIGITS
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.limits.watchdog import apart
from exactgames.model.certificates import certify
from exactgames.tables.containers import is_sequence
from exactgames.thresholds.lemmas.closed_forms import approximate, is_certain
from exactgames.thresholds.lemmas.family import LemmaFamily
from exactgames.thresholds.lemmas.proof import prove_monotone, proved
from exactgames.thresholds.result import Threshold
from exactgames.thresholds.search import threshold

_DEPTHS = {"vectors": 1, "random": 2}  # of the lists in a value


@dataclass
class LemmaExercise:
    """What is settled for one answer serves those that follow."""

    lemma: Lemma
    _settled: LemmaResult | None = field(default=None, init=False)
    _changes: dict[str, Threshold] = field(default_factory=dict, init=False)

    def grade(self, claims: Sequence[Assertion], deadline: Deadline) -> list[ClaimGrade]:
        """Counterexamples come first, since a right one settles the verdict."""
        points = [
            graded(claim, "counterexample", partial(self._point, claim))
            for claim in claims
            if isinstance(claim, ClaimedPoint)
        ]
        is_refuted = any(found.grade.correct for found in points)
        others = (self._other(c, is_refuted, deadline) for c in claims if not isinstance(c, ClaimedPoint))
        return [*points, *others]

    def _other(self, claim: Assertion, is_refuted: bool, deadline: Deadline) -> ClaimGrade:
        if isinstance(claim, ClaimedTruth):
            return graded(claim, "verdict", partial(self._verdict, claim.holds, is_refuted, deadline))
        if isinstance(claim, ClaimedConstant):
            try:
                value = _constant_term(claim.formula)
            except InputError:  # words, as in "the least c is not 1"
                return unchecked(Unread(quote=claim.quote), "its constant was not read as a number")
            return graded(claim, "threshold", partial(self._constant, claim, value, deadline))
        return unchecked(claim, getattr(claim, "cause", "") or "it was not read")

    def _verdict(self, holds: bool, is_refuted: bool, deadline: Deadline) -> Grade:
        if is_refuted:
            fact = "the answer's own counterexample shows that the lemma is false."
            return Grade("wrong" if holds else "right", fact, evidence="certificate")
        if self._settled is None or self._settled.holds is None:
            self._settled = prove(self.lemma, time_limit=deadline.timeout)
        if (result := self._settled).holds is None:
            raise OutOfTime
        fact = f"the lemma is {result.headline().replace('True', 'true', 1).replace('False', 'false', 1)}"
        if result.holds == holds:
            return Grade("right", fact, evidence=result.evidence)
        return Grade("wrong", fact, _as_vectors(result.counterexample or {}), evidence=result.evidence)

    def _point(self, claim: ClaimedPoint) -> Grade:
        statement = self.lemma.statement
        point = _written_point(statement, claim)
        try:
            outcomes = read_point(statement, point, DIGITS)
        except Invalid as error:
            raise InputError(str(error)) from None
        if not meets(statement, outcomes):
            for condition in statement.given:
                if failing_outcome(statement, condition, outcomes):
                    return Grade("wrong", f"the point breaks the hypothesis {written(condition)}.")
            raise OutOfTime  # enclosures cannot tell
        for k, link in enumerate(statement.claim):
            fails = failing_outcome(statement, link, outcomes)
            if fails or undefined_term(link, outcomes) is not None:
                proof = {"point": point, "link": k, "digits": DIGITS}
                certificate = certify("lemma", "fails" if fails else "undefined", self.lemma.problem, proof)
                words = LemmaResult.of(self.lemma, certificate).headline().removeprefix("False")
                return Grade("right", f"the lemma is false{words}", evidence="certificate")
        if all(outcome.holds(("and", *statement.claim)) for outcome in outcomes):
            return Grade("wrong", "the claim holds at that point.")
        raise OutOfTime

    def _constant(self, claim: ClaimedConstant, value: Term, deadline: Deadline) -> Grade:
        names = [claim.parameter] if claim.parameter else list(self.lemma.parameters)
        if len(names) != 1:
            raise InputError("the parameter must be named" if names else "the lemma has no parameter")
        found = self._change(names[0], value, deadline)
        low, high = found.values
        if not found.monotone or found.changes is None:
            raise OutOfTime
        fact = found.headline().partition(": ")[2]
        if not found.changes or is_certain(("or", ("<", value, low), (">", value, high))):
            return Grade("wrong", fact, evidence=found.evidence)
        side = 1 if found.verdicts[1] else -1
        if claim.side == -side:
            return Grade(
                "wrong",
                f"the lemma holds {'above' if side > 0 else 'below'} that value too.",
                evidence=found.evidence,
            )
        if found.exact is None:
            raise OutOfTime
        best = getattr(found.exact, "term", None) or found.values[side > 0]
        if is_certain(negation(("=", value, best), {})):
            return Grade("wrong", fact, evidence=found.evidence)
        if not apart(partial(_is_best, self.lemma, found, value, best, bool(claim.side), deadline)):
            raise OutOfTime
        return Grade("right", fact, evidence=found.evidence)

    def _change(self, name: str, near: Term, deadline: Deadline) -> Threshold:
        """On ever wider intervals around the number, until the verdict changes."""
        size = approximate(near)
        center = simplest_between(size - abs(size) / 16, size + abs(size) / 16)
        if (known := self._changes.get(name)) is not None and is_certain(
            ("and", ("<=", known.values[0], near), ("<=", near, known.values[1]))
        ):
            return known
        for reach in REACHES:
            radius = reach * (abs(center) or 1)
            found = threshold(self.lemma, name, center - radius, center + radius, time_limit=deadline.timeout)
            if found.changes is not False or not found.monotone:
                break
            unchanged = found
        else:
            return unchanged
        if found.exact:
            self._changes[name] = found
        return found


def _is_best(
    lemma: Lemma, found: Threshold, value: Term, best: Term, is_extreme: bool, deadline: Deadline
) -> bool:
    """Whether the value is the constant. To be the least or the greatest, it must be so on the whole line."""
    if value != best and proved(Statement({}, (), (("=", value, best),)), deadline) is None:
        return False
    is_below = bool(found.verdicts[0])
    family = LemmaFamily.of(lemma, found.name, 1 if is_below else -1)
    return not is_extreme or bool(family and prove_monotone(family, found.values[is_below], None, deadline))


def _constant_term(formula: str) -> Term:
    """As a lemma's formulas are read. "log 2" is log(2), unless something follows that may belong to the 2."""
    formula = re.sub(r"\\(?=log|ln|exp)", " ", formula)
    formula = re.sub(r"(log|ln) ?(\d+)(?= ?(?:[-+)]|$))", r"\1(\2)", formula)
    match Lemma.from_table({"claim": f"{formula} = 0"}).statement.claim:
        case [("=", term, 0)] if is_certain(("or", (">", term, -1), ("<", term, 1))):
            return term
    raise InputError("a number is needed")


def _written_point(statement: Statement, claim: ClaimedPoint) -> Json:
    for name in claim.values:
        if name not in statement.sorts:
            raise unknown("variable", str(name), statement.sorts)
    if missing := [name for name in statement.sorts if name not in claim.values]:
        raise InputError(f"a counterexample needs a value for {', '.join(missing)}")
    point = {}
    for name, sort in statement.sorts.items():
        with located(name):
            point[name] = _entries(claim.values[name], _DEPTHS.get(sort, 0))
    return point


def _entries(value: Any, depth: int) -> Any:
    """As certificates write a value. A lone number is a vector with one coordinate."""
    if depth == 0:
        return text(_fraction(value))
    parts = list(value) if is_sequence(value) else _split(value) if isinstance(value, str) else [value]
    if depth > 1 and not all(is_sequence(part) or str(part).startswith(("(", "[")) for part in parts):
        raise InputError("a random vector is a list of equally likely vectors, such as [[1], [-1]]")
    return [_entries(part, depth - 1) for part in parts]


def _fraction(value: Any) -> Fraction:
    if not isinstance(value, str):
        return to_fraction(value)
    ((low, high),) = Valuation([{}], DIGITS).of(_constant_term(value))
    if low != high:
        raise InputError("only a counterexample with rational values is checked")
    return Fraction(low)


def _split(source: str) -> list[str]:
    """The entries within brackets that enclose all of the text, or else the text."""
    source, depth, start, parts = source.strip(), 0, 1, []
    for k, sign in enumerate(source):
        depth += (sign in "([") - (sign in ")]")
        if depth == 0 and (k < len(source) - 1 or sign not in ")]"):
            return [source]
        if depth == 0 or (depth == 1 and sign == ","):
            parts.append(source[start:k].strip())
            start = k + 1
    return parts if depth == 0 else [source]


def _as_vectors(point: dict[str, Any]) -> dict[str, Vector]:
    return {name: value if isinstance(value, tuple) else (value,) for name, value in point.items()}
