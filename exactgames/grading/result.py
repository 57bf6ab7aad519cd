"""The grade of one answer."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal, NamedTuple

from exactgames.exact.result import Evidence, Json, Result
from exactgames.exact.vectors import Vector
from exactgames.exact.words import plain

GradeStatus = Literal["right", "wrong", "review", "undecided", "unreadable"]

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
    status: GradeStatus
    explanation: str
    evidence: Evidence | None


class Unchecked(NamedTuple):
    text: str
    cause: str


@dataclass(frozen=True, repr=False)
class Grade(Result):
    """Whether an answer is right, and why. `kind` is what it gave, such as "fixed mix".

    A wrong one has the vectors of a `counterexample`, by name, and the SLIPS that would explain it.
    `checked` and `unchecked` account for every claim, and quote its sentence.
    `evidence` is the weakest that any claim rests on. A grade keeps no `certificate`: `decide` gives the problem's.
    """

    status: GradeStatus
    explanation: str
    counterexample: dict[str, Vector] = field(default_factory=dict)
    slips: tuple[str, ...] = ()
    kind: str = ""
    student: str = ""
    evidence: Evidence | None = "arithmetic"
    checked: tuple[Checked, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()

    def __post_init__(self) -> None:
        if self.correct is None:
            object.__setattr__(self, "evidence", None)

    @property
    def correct(self) -> bool | None:
        return {"right": True, "wrong": False}.get(self.status)

    def content(self) -> Json:
        return {
            "correct": self.correct,
            "status": self.status,
            "kind": self.kind,
            "student": self.student,
            "explanation": self.explanation,
            "counterexample": self.counterexample,
            "slips": self.slips,
            "checked": [claim._asdict() for claim in self.checked],
            "unchecked": [claim._asdict() for claim in self.unchecked],
        }

    def headline(self) -> str:
        kind = f" ({self.kind})" if self.kind else ""
        return f"{self.status.capitalize()}{kind}: {self.explanation}"

    def reasons(self) -> Iterator[str]:
        yield from (f"Likely slip, {slip}: {SLIPS[slip]}." for slip in self.slips)
        if self.evidence == "solver":
            yield "Evidence: the Z3 solver. It is exact, but gives no certificate."
        for claim in self.checked:
            if self.status == "review" or claim.status != self.status:
                rests = " This rests on Z3." if claim.evidence == "solver" else ""
                yield f'  {claim.status} ({claim.kind}) "{claim.text}": {claim.explanation}{rests}'
        yield from (f'  not checked "{claim.text}": {claim.cause}.' for claim in self.unchecked)

    def __repr__(self) -> str:
        """Any line may quote the student, so all are made safe for a terminal."""
        return "\n".join(map(plain, [self.headline(), *self.reasons()]))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        status, _colon, explanation = escape(plain(self.headline().strip())).partition(":")
        items = "".join(f"<li>{escape(plain(line.strip()))}</li>" for line in self.reasons())
        return {"text/html": f"<p><b>{status}:</b>{explanation}</p><ul>{items}</ul>"}


AMBIGUOUS = Grade(
    "undecided",
    "it is wrong if each lone letter or number is the chance of the first action, and right if one is the "
    "chance of the second. The answer does not say which.",
)
