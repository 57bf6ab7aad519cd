"""Grading what an answer on a game says besides its vectors: verdicts, values, remarks and comparisons."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node, quantity, substitute
from exactgames.exact.expressions.tree import apply, number
from exactgames.exact.words import point
from exactgames.formulas.targets import read_target
from exactgames.grading.comparisons import algebraic, grade_comparison
from exactgames.grading.conclusion import ClaimGrade, graded, tentative, unchecked
from exactgames.grading.conditions import free_weights
from exactgames.grading.exclusions import answering_mix
from exactgames.grading.exercise import Exercise
from exactgames.grading.reading.claims import (
    Assertion,
    ClaimedValue,
    ClaimedVerdict,
    Compared,
    Described,
    Remark,
    Unread,
)
from exactgames.grading.result import Grade, in_words
from exactgames.grading.roles import GameAnswer
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.sets.convex import ConvexSet

# The verdicts that a right witness of each kind proves.
_IMPLIED = {
    "fixed mix": {"approachable": True, "excludable": False},
    "response": {"approachable": True, "excludable": False},
    "excluding mix": {"approachable": False, "excludable": True, "b_set": False},
    "failing pair": {"b_set": False},
}


def grade_statements(answer: GameAnswer, of_witnesses: Sequence[ClaimGrade]) -> list[ClaimGrade]:
    right = [found.grade for found in of_witnesses if found.grade.correct]
    proved = {question: grade for grade in right for question in _IMPLIED.get(grade.kind, ())}
    return [_statement(answer, claim, proved) for claim in answer.claims]


def _statement(answer: GameAnswer, claim: Assertion, proved: dict[str, Grade]) -> ClaimGrade:
    match claim:
        case ClaimedVerdict(question):
            topic = "b_set" if question == "b_set" else "verdict"
            return graded(claim, "verdict", partial(_verdict, answer, claim, proved.get(question)), topic)
        case ClaimedValue():
            return grade_value(answer.exercise, claim)
        case Compared():
            return _comparison(answer, claim)
        case Described(formula) if _is_target(answer.exercise, formula):
            return graded(claim, "remark", lambda: Grade("right", "this is the target."))
        case Described():
            return unchecked(Unread(quote=claim.quote), "the set may not be the problem's target")
        case Remark(name):
            return _remark(answer, claim, name)
    return unchecked(claim, getattr(claim, "cause", "") or "it was not read")


def _verdict(answer: GameAnswer, claim: ClaimedVerdict, proof: Grade | None) -> Grade:
    """By the answer's own witness, if that settles the question, or else by the problem's decision."""
    exercise, question = answer.exercise, claim.question
    if proof is not None:
        truth = _IMPLIED[proof.kind][question]
        fact = f"the answer's own witness shows that {in_words(question, truth)}."
        return Grade("right" if truth == claim.answer else "wrong", fact, evidence=proof.evidence)
    decision = exercise.b_set if question == "b_set" else exercise.decision
    if (truth := getattr(decision, question)) is None:
        raise OutOfTime
    fact = in_words(question, truth)
    if truth == claim.answer:
        return Grade("right", f"{fact}.", evidence=decision.evidence or "solver")
    return replace(
        _refutation(exercise, question, fact, answer.deadline), evidence=decision.evidence or "solver"
    )


def _refutation(exercise: Exercise, question: str, fact: str, deadline: Deadline) -> Grade:
    if question == "b_set":
        if (failure := exercise.b_set.failure) is None:
            return Grade("wrong", f"{fact}.")
        why = f"no mix answers the normal {point(failure.normal)} at {point(failure.point)}"
        return Grade("wrong", f"{fact}: {why}.", dict(failure._asdict()))
    if (nature := exercise.decision.nature) is not None:
        why = f"against {exercise.column_mix(nature)}, no mix of the player reaches it"
        return Grade("wrong", f"{fact}: {why}.", {"nature": nature}, tuple(_shortcuts(exercise, deadline)))
    response = getattr(exercise.decision, "response", None)
    if response is not None and response.fixed is not None:
        why = f"{exercise.row_mix(response.fixed)} keeps the payoff in it"
        return Grade("wrong", f"{fact}: {why}.", {"mix": response.fixed})
    return Grade("wrong", f"{fact}.", slips=("fixed mix",) if exercise.needs_a_response else ())


def _shortcuts(exercise: Exercise, deadline: Deadline) -> Iterator[str]:
    """The weaker tests that an excludable target passes."""
    if all(
        answering_mix(exercise, column, deadline).mix is not None for column in zip(*exercise.game.payoffs)
    ):
        yield "pure columns"
    if exercise.facets_are_approachable:
        yield "single facets"


def _is_target(exercise: Exercise, formula: str) -> bool:
    with suppress(InputError):
        return exercise.target.same_set(read_target(formula, exercise.game.coordinates, exercise.parameters))
    return False


def grade_value(exercise: Exercise, claim: ClaimedValue) -> ClaimGrade:
    if (game := exercise.zero_sum) is None:
        return unchecked(claim, "only a game with numbers for payoffs has a value")
    values = exercise.parameters
    found = graded(claim, "value", lambda: game.grade_value(algebraic(quantity(claim.formula), values)))
    return tentative(found) if exercise.is_unusual else found


def _remark(answer: GameAnswer, claim: Assertion, name: str) -> ClaimGrade:
    def no_fixed_mix() -> Grade:
        if answer.exercise.decision.approachable is False or answer.exercise.needs_a_response:
            return Grade("right", "no fixed mix keeps the payoff in the target.")
        return Grade("review", "it was not shown")

    if name == "no fixed mix":
        return graded(claim, "remark", no_fixed_mix)
    if name == "closed" or (name == "convex" and isinstance(answer.exercise.problem.target, ConvexSet)):
        return graded(claim, "remark", lambda: Grade("right", f"the target is {name}."))
    if name == "works" and answer.witnesses:
        return graded(claim, "remark", lambda: Grade("right", "this is checked with the witness."))
    return unchecked(claim, "it was not shown")


def _comparison(answer: GameAnswer, claim: Compared) -> ClaimGrade:
    """A false one may be part of a proof by contradiction, or may set a parameter, so it is never held against
    the answer."""
    claim = replace(claim, left=answer.names.spelled(claim.left), right=answer.names.spelled(claim.right))
    found = tentative(graded(claim, "remark", partial(_compare, answer, claim)))
    if not found.grade.correct and claim.left in answer.exercise.parameters:
        return unchecked(Unread(quote=claim.quote), "it may be about another value of the parameter")
    return found


def _compare(answer: GameAnswer, claim: Compared) -> Grade:
    """With the answer's own mix put in, it must hold for every mix of the other side."""
    exercise, game = answer.exercise, answer.exercise.game
    x, y = answer.only(exercise.rows, "response", "mix"), answer.only(exercise.columns, "nature")
    size = len(game.rows) if y and not x else len(game.columns)
    values = answer.names.values(y or free_weights(size), {name for weight in x for name in weight.names})
    x = [substitute(weight, values) for weight in x] or (free_weights(size) if y else [])
    y = [substitute(weight, values) for weight in y] or free_weights(size)
    payoff: list[Node] = []
    if x:
        cells = [(p * q, g) for p, row in zip(x, game.payoffs) for q, g in zip(y, row)]
        payoff = [apply("+", *(w * number(g[k]) for w, g in cells)) for k in range(game.dimension)]
        weights = {alias: x[i] for alias, i in exercise.rows.aliases.items()}
        values = weights | dict(zip(game.coordinates, payoff)) | values
    return grade_comparison(claim, values, size, payoff, answer.deadline)
