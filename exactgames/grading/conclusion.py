"""From the outcome of each claim to the grade of the answer."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from exactgames.exact.errors import InputError
from exactgames.grading.reading.claims import Assertion, Unread
from exactgames.grading.result import Checked, Grade, Unchecked
from exactgames.limits.deadline import OutOfTime

# What a lecturer can ask for, and the kinds of claim that give it.
_WITNESSES = ("fixed mix", "response", "excluding mix", "failing pair", "optimal mix", "measure", "measures")
REQUIREMENTS = {"witness": (*_WITNESSES, "counterexample"), "value": ("value",), "threshold": ("threshold",)}
SLOW = Grade("undecided", "no counterexample and no proof were found.")
_STRONGEST_FIRST = ("certificate", "arithmetic", "solver", None)
_LONGEST_QUOTE = 200  # characters: enough to find the sentence in the answer


class ClaimGrade(NamedTuple):
    """The grade of one claim, with the status "review" or "unreadable" if it was not checked.

    Of two claims on one `topic`, either may replace the other. An `aside` does not answer the problem.
    """

    claim: Assertion
    grade: Grade
    topic: str = ""
    aside: bool = False


def graded(claim: Assertion, kind: str, check: Callable[[], Grade], topic: str = "") -> ClaimGrade:
    try:
        grade = check()
    except OutOfTime:
        grade = SLOW
    except InputError as error:
        grade = Grade("unreadable", str(error))
    return ClaimGrade(claim, replace(grade, kind=grade.kind or kind), topic or kind, kind == "remark")


def unchecked(claim: Assertion, cause: str) -> ClaimGrade:
    return ClaimGrade(claim, Grade("review", cause))


def together(claims: Sequence[Assertion]) -> Assertion:
    quote = " ".join(dict.fromkeys(claim.quote for claim in claims))
    return Assertion(quote=quote, tentative=any(claim.tentative for claim in claims))


def tentative(found: ClaimGrade) -> ClaimGrade:
    return found._replace(claim=replace(found.claim, tentative=True))


def conclusion(grades: Sequence[ClaimGrade], required: Collection[str]) -> Grade:
    """Raises InputError if nothing could be checked because a formula or a vector is at fault."""
    checked = [f for f in grades if f.grade.status not in ("review", "unreadable")]
    skipped = [f for f in grades if f.grade.status in ("review", "unreadable")]
    if not checked and all(f.grade.status == "unreadable" for f in skipped):
        causes = (f"{_quote(f)}: {f.grade.explanation}" for f in skipped)
        raise InputError(next(causes, "there is no answer: give `x`, `y`, `e` and `p`, or a `verdict`"))
    false = [f for f in checked if f.grade.status == "wrong"]
    meant = [f for f in false if _is_meant(f, grades)]
    open_ = [f for f in checked if f.grade.status == "undecided"]
    answers = [f for f in checked if not f.aside]
    given = {f.grade.kind for f in answers}
    if "verdict" in given:
        given.discard("optimal mix")  # it is not that verdict's witness
    lacking = [name for name in required if given.isdisjoint(REQUIREMENTS[name])]
    if meant:
        grade = meant[0].grade
    elif skipped or false or lacking or not answers:
        grade = Grade("review", _for_review(checked, skipped, lacking))
    elif open_:
        grade = open_[0].grade
    else:
        weakest = max((f.grade.evidence for f in checked), key=_STRONGEST_FIRST.index)
        grade = replace(answers[0].grade, evidence=weakest)
    return replace(
        grade,
        checked=tuple(dict.fromkeys(_as_checked(f) for f in checked)),
        unchecked=tuple(dict.fromkeys(Unchecked(_quote(f), f.grade.explanation) for f in skipped)),
    )


def _is_meant(false: ClaimGrade, grades: Sequence[ClaimGrade]) -> bool:
    """Any unread text could deny it or take it back, and so could another claim on its topic."""
    return not false.claim.tentative and not any(
        isinstance(other.claim, Unread)
        or other.grade.status == "unreadable"
        or (other.topic == false.topic and other.grade.status != "wrong")
        for other in grades
    )


def _quote(found: ClaimGrade) -> str:
    quote = found.claim.quote
    return quote if len(quote) <= _LONGEST_QUOTE else quote[: _LONGEST_QUOTE - 3] + "..."


def _as_checked(found: ClaimGrade) -> Checked:
    grade = found.grade
    return Checked(_quote(found), grade.kind, grade.status, grade.explanation, grade.evidence)


def _for_review(checked: Sequence[ClaimGrade], skipped: Sequence[ClaimGrade], lacking: Sequence[str]) -> str:
    outcomes = dict.fromkeys(f"{f.grade.kind} {f.grade.status}" for f in checked)
    parts = [f"checked: {', '.join(outcomes)}." if checked else "nothing was checked."]
    if skipped:
        parts.append("Not checked: " + " ".join(dict.fromkeys(f'"{_quote(f)}"' for f in skipped)))
    elif any(f.grade.status == "wrong" for f in checked):
        parts.append("What is false may not be meant as the answer.")
    elif lacking:
        parts.append(f"A {' and a '.join(lacking)} must be given.")
    else:
        parts.append("None of it answers the problem as it is set.")
    return " ".join(parts)
