"""Grading a bare verdict against the problem's own decision."""

from collections.abc import Iterator

from exactgames.checker.wording import point
from exactgames.exact.deadline import Deadline, OutOfTime
from exactgames.grading.exclusions import answering_mix
from exactgames.grading.result import Grade
from exactgames.grading.setting import Setting


def in_words(question: str, answer: bool) -> str:
    return f"the target is {'' if answer else 'not '}{'a B-set' if question == 'b_set' else question}"


def grade_verdict(setting: Setting, question: str, claimed: bool, deadline: Deadline) -> Grade:
    truth = setting.b_set.b_set if question == "b_set" else getattr(setting.decision, question)
    if truth is None:
        raise OutOfTime
    fact = in_words(question, truth)
    if truth == claimed:
        return Grade("right", f"{fact}. No witness was found in the answer.")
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
    return Grade("wrong", f"{fact}.", slips=("fixed mix",) * setting.needs_a_response)


def _shortcuts(setting: Setting, deadline: Deadline) -> Iterator[str]:
    """The weaker tests that an excludable target passes."""
    if all(answering_mix(setting, column, deadline) is not None for column in zip(*setting.game.payoffs)):
        yield "pure columns"
    if setting.facets_are_approachable:
        yield "single facets"
