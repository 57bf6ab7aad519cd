"""Grading a bare verdict against the problem's own decision."""

from collections.abc import Iterator
from dataclasses import replace

from exactgames.exact.words import point
from exactgames.grading.exclusions import answering_mix
from exactgames.grading.result import Grade, in_words
from exactgames.grading.setting import Setting
from exactgames.limits.deadline import Deadline, OutOfTime


def grade_verdict(setting: Setting, question: str, claimed: bool, deadline: Deadline) -> Grade:
    decision = setting.b_set if question == "b_set" else setting.decision
    if (truth := getattr(decision, question)) is None:
        raise OutOfTime
    fact = in_words(question, truth)
    grade = Grade("right", f"{fact}.") if truth == claimed else _refutation(setting, question, fact, deadline)
    return replace(grade, evidence=decision.evidence or "solver")


def _refutation(setting: Setting, question: str, fact: str, deadline: Deadline) -> Grade:
    if question == "b_set":
        if (failure := setting.b_set.failure) is None:
            return Grade("wrong", f"{fact}.")
        why = f"no mix answers the normal {point(failure.normal)} at {point(failure.point)}"
        return Grade("wrong", f"{fact}: {why}.", dict(failure._asdict()))
    if (nature := setting.decision.nature) is not None:
        why = f"against {setting.column_mix(nature)}, no mix of the player reaches it"
        return Grade("wrong", f"{fact}: {why}.", {"nature": nature}, tuple(_shortcuts(setting, deadline)))
    response = getattr(setting.decision, "response", None)
    if response is not None and response.fixed is not None:
        why = f"{setting.row_mix(response.fixed)} keeps the payoff in it"
        return Grade("wrong", f"{fact}: {why}.", {"mix": response.fixed})
    return Grade("wrong", f"{fact}.", slips=("fixed mix",) if setting.needs_a_response else ())


def _shortcuts(setting: Setting, deadline: Deadline) -> Iterator[str]:
    """The weaker tests that an excludable target passes."""
    if all(answering_mix(setting, column, deadline).mix is not None for column in zip(*setting.game.payoffs)):
        yield "pure columns"
    if setting.facets_are_approachable:
        yield "single facets"
