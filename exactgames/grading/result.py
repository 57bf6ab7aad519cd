"""The grade of one answer."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Literal, NamedTuple

from exactgames.approach.decision import EVIDENCE_IN_WORDS
from exactgames.exact.result import Json
from exactgames.exact.vectors import Vector
from exactgames.exact.words import plain, text

Status = Literal["right", "wrong", "review", "undecided", "unreadable"]
Evidence = Literal["certificate", "arithmetic", "solver"]
"""A certificate that the checker accepted, the grader's own exact arithmetic, or the word of Z3."""

SLIPS = {
    "pure columns": "this works against each pure column, but Nature also mixes",
    "pure rows": "this stops each pure row, but the player also mixes",
    "single facets": "the target's inequalities can be met one at a time, but one mix must meet them all",
    "fixed mix": "the target is approachable, but no fixed mix does it: the mix must depend on Nature's",
    "boundary": "the payoffs only touch the target, but its boundary belongs to it",
    "convex criterion": "an answer to each mix of Nature proves approachability for convex targets only",
    "missing case": "the cases do not cover every mix of Nature",
    "division by zero": "the formula is right wherever it is defined, but needs a case for where it is not",
    "not normalised": "the weights are right once they are scaled to sum to 1",
    "rounded": "the decimals are roundings of a right answer",
    "order": "this is right with the actions in the opposite order",
    "transposed": "this is right for the transposed matrix",
    "other player": "this is optimal for the other player",
    "jump chain": "this is right once each row is scaled to sum to 1, which changes the measure",
    "missing class": "each closed class has an invariant measure of its own",
    "inward normal": "this is right with the opposite normal: a normal points away from the set",
    "single piece": "this is a normal to one piece, but it must be normal to every piece through the point",
}


def in_words(question: str, answer: bool) -> str:
    return f"the target is {'' if answer else 'not '}{'a B-set' if question == 'b_set' else question}"


class Checked(NamedTuple):
    """One claim of the sentence `text`, and its outcome."""

    text: str
    kind: str
    status: Status
    explanation: str
    evidence: Evidence


class Unchecked(NamedTuple):
    text: str
    cause: str


@dataclass(frozen=True, repr=False)
class Grade:
    """Whether an answer is right, and why. `kind` is what it gave, such as "fixed mix".

    A wrong one has the vectors of a `counterexample`, by name, and the SLIPS that would explain it.
    `checked` and `unchecked` account for every claim, and quote its sentence.
    """

    status: Status
    explanation: str
    counterexample: dict[str, Vector] = field(default_factory=dict)
    slips: tuple[str, ...] = ()
    kind: str = ""
    student: str = ""
    evidence: Evidence = "arithmetic"
    checked: tuple[Checked, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()

    @property
    def correct(self) -> bool | None:
        return {"right": True, "wrong": False}.get(self.status)

    def to_json(self) -> Json:
        return {
            "correct": self.correct,
            "status": self.status,
            "kind": self.kind,
            "student": self.student,
            "explanation": self.explanation,
            "counterexample": {name: list(map(text, vector)) for name, vector in self.counterexample.items()},
            "slips": list(self.slips),
            "evidence": None if self.correct is None else self.evidence,
            "checked": [claim._asdict() for claim in self.checked],
            "unchecked": [claim._asdict() for claim in self.unchecked],
        }

    def __bool__(self) -> bool:
        raise TypeError("a grade may be undecided: test its `correct` attribute")

    def __repr__(self) -> str:
        return "\n".join(map(plain, self._lines()))

    def _repr_html_(self) -> str:
        headline, *details = (escape(plain(line.strip())) for line in self._lines())
        status, _, explanation = headline.partition(":")
        return (
            f"<p><b>{status}:</b>{explanation}</p><ul>{''.join(f'<li>{line}</li>' for line in details)}</ul>"
        )

    def _lines(self) -> Iterator[str]:
        yield f"{self.status.capitalize()}{f' ({self.kind})' if self.kind else ''}: {self.explanation}"
        yield from (f"Likely slip, {slip}: {SLIPS[slip]}." for slip in self.slips)
        if self.correct is not None and self.evidence == "solver":
            yield from EVIDENCE_IN_WORDS["solver"]
        for claim in self.checked:
            if self.status == "review" or claim.explanation != self.explanation:
                rests = " This rests on Z3." if claim.evidence == "solver" else ""
                yield f'  {claim.status} ({claim.kind}) "{claim.text}": {claim.explanation}{rests}'
        yield from (f'  not checked "{claim.text}": {claim.cause}.' for claim in self.unchecked)


AMBIGUOUS = Grade(
    "undecided",
    "it is wrong if each lone letter or number is the chance of the first action, and right if one is the "
    "chance of the second. The answer does not say which.",
)
