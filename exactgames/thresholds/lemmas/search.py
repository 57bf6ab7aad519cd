"""The search for a best constant, from the answers at the two ends to the proofs."""

from contextlib import suppress
from fractions import Fraction
from operator import attrgetter
from typing import Any

from exactgames.approach.bracket import Bracket, End, step_from
from exactgames.exact.algebraic import Algebraic
from exactgames.exact.errors import CheckerRejected
from exactgames.exact.result import Json
from exactgames.exact.words import text
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.prover import settle
from exactgames.lemmas.result import LemmaResult
from exactgames.lemmas.search.points import DIGITS
from exactgames.lemmas.search.trees import replaced
from exactgames.limits.deadline import Deadline, OutOfTime, Progress
from exactgames.model.certificates import certify
from exactgames.thresholds.lemmas.closed_forms import ClosedForm, approximate, is_certain
from exactgames.thresholds.lemmas.estimate import Estimator
from exactgames.thresholds.lemmas.family import LemmaFamily, Point
from exactgames.thresholds.lemmas.proof import BestConstant, carried_over, prove_best, prove_monotone
from exactgames.thresholds.parameter import at_value
from exactgames.thresholds.result import Threshold

_LONGEST_PLAN = 600.0  # seconds; without a time limit, shares are taken of this
_COARSEST = Fraction(1, 10**9)  # a coarser estimate would not tell the constant from its neighbours


def search_lemma(
    lemma: Lemma,
    name: str,
    ends: tuple[Fraction, Fraction],
    gap: Fraction,
    exact: bool,
    deadline: Deadline,
    progress: Progress | None = None,
) -> Threshold:
    deadline = deadline.within(_LONGEST_PLAN)

    def settle_at(value: Fraction, share: float = 1 / 3) -> LemmaResult:
        """No one value may take all the time that is left."""
        return settle(
            at_value(lemma, name, value), deadline.within(deadline.remaining * share), example=False
        )

    first, last = End(ends[0], settle_at(ends[0], 1 / 2)), End(ends[1], settle_at(ends[1], 2 / 3))
    verdicts = [end.decision.holds for end in (first, last)]
    best = monotone = None
    with suppress(OutOfTime, KeyboardInterrupt):  # the ends so far are still proved
        if {*verdicts} == {True, False}:
            by_verdict = {bool(end.decision.holds): end for end in (first, last)}
            outward = 1 if verdicts[0] else -1
            bracket = Bracket(settle_at, deadline, outward, by_verdict, verdict=attrgetter("holds"))
            family = LemmaFamily.of(lemma, name, outward)
            try:
                if family:
                    best = _leap(lemma, family, bracket, gap, exact)
                    monotone = prove_monotone(family, ends[outward < 0], ends[outward > 0], deadline)
                bracket.narrow(gap, lambda: False, progress)
            finally:
                first, last = sorted(bracket.ends.values(), key=lambda end: end.value)
        elif verdicts[0] is not None and verdicts[0] == verdicts[1]:
            for outward in (-1, 1):
                if not monotone and (family := LemmaFamily.of(lemma, name, outward)):
                    monotone = prove_monotone(family, ends[outward < 0], ends[outward > 0], deadline)
    if best and not is_certain(("and", ("<=", first.value, best.value), ("<=", best.value, last.value))):
        best = None  # the bracket has closed on another change
    return Threshold(
        name=name,
        values=(first.value, last.value),
        decisions=(first.decision, last.decision),
        precision=gap,
        exact=_constant(best) if best else None,
        exact_proof=best.words if best else None,
        exact_lemmas=(best.holds, best.sharp) if best else (),
        monotone_proof=monotone,
    )


def _constant(best: BestConstant) -> Algebraic | ClosedForm:
    return (
        ClosedForm(best.value) if isinstance(best.value, tuple) else Algebraic.rational(Fraction(best.value))
    )


def _leap(
    lemma: Lemma, family: LemmaFamily, bracket: Bracket[LemmaResult], gap: Fraction, exact: bool
) -> BestConstant | None:
    """Move both ends to the estimated change, and try to prove its value."""
    (outside, refuted), deadline, outward = bracket.outside, bracket.deadline, family.outward
    if refuted.point is None or refuted.link is None or refuted.undefined:
        return None
    estimator = Estimator(family, bracket.inside.value, min(gap, _COARSEST))
    found = estimator.pushed(refuted.point, refuted.link - 1, outside)
    found = estimator.best(found, deadline.within(deadline.remaining / 3))
    _refute(lemma, family, bracket, step_from(found.edge, outward * gap / 4), found.point, found.link)
    best = (
        prove_best(family, found, estimator.inside, deadline.within(deadline.remaining * 3 / 4))
        if exact
        else None
    )
    if best is None:
        bracket.probe(step_from(estimator.inside, -outward * gap / 4))
        return None
    constant = approximate(best.value)
    beyond = step_from(constant, outward * gap / 2)
    _refute(lemma, family, bracket, beyond, _written(family, best.point, abs(beyond - constant)), best.link)
    inside = step_from(constant, -outward * gap / 2) if isinstance(best.value, tuple) else constant
    if bracket.implied(inside) is None:
        there = at_value(lemma, family.name, inside)
        result = carried_over(family, best, there, inside, deadline.within(deadline.remaining / 3))
        if result is not None:
            bracket.ends[True] = End(inside, result)
        bracket.probe(inside)
    return best


def _refute(
    lemma: Lemma, family: LemmaFamily, bracket: Bracket[LemmaResult], value: Fraction, point: Json, link: int
) -> None:
    """Move the outer end to the value, if the checker finds that the point fails there."""
    if bracket.implied(value) is None:
        there, proof = at_value(lemma, family.name, value), {"point": point, "link": link, "digits": DIGITS}
        with suppress(CheckerRejected):
            bracket.ends[False] = End(
                value, LemmaResult.of(there, certify("lemma", "fails", there.problem, proof))
            )


def _written(family: LemmaFamily, point: Point, distance: Fraction) -> Json:
    """The point at this distance as certificates write it, with fractions for any irrational coordinates."""

    def value(name: str, sort: str) -> Any:
        rows = [[text(approximate(replaced(x, family.distance, distance))) for x in at[name]] for at in point]
        return {"random": rows, "vectors": rows[0]}.get(sort, rows[0][0])

    return {name: value(name, sort) for name, sort in family.statement.sorts.items()}
