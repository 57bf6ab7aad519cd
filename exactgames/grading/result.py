"""The grade of one answer."""

from dataclasses import dataclass, field
from typing import Literal

from exactgames.checker.reading import text
from exactgames.checker.wording import plain
from exactgames.exact.numbers import Vector
from exactgames.model.certificates import Json

Status = Literal["right", "wrong", "undecided", "unreadable"]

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
    "jump chain": "this is right once each row is scaled to sum to 1, which changes the measure",
    "missing class": "each closed class has an invariant measure of its own",
    "inward normal": "this is right with the opposite normal: a normal points away from the set",
    "single piece": "this is a normal to one piece, but it must be normal to every piece through the point",
}


@dataclass(frozen=True, repr=False)
class Grade:
    """Whether an answer is right, and why. `kind` is what it gave, such as "fixed mix".

    A wrong one has the vectors of a `counterexample`, by name, and the SLIPS that would explain it.
    """

    status: Status
    explanation: str
    counterexample: dict[str, Vector] = field(default_factory=dict)
    slips: tuple[str, ...] = ()
    kind: str = ""
    student: str = ""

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
        }

    def __bool__(self) -> bool:
        raise TypeError("a grade may be undecided: test its `correct` attribute")

    def __repr__(self) -> str:
        headline = self.status.capitalize() + (f" ({self.kind})" if self.kind else "")
        slips = (f"Likely slip, {slip}: {SLIPS[slip]}." for slip in self.slips)
        return "\n".join([plain(f"{headline}: {self.explanation}"), *slips])


AMBIGUOUS = Grade(
    "undecided",
    "it is wrong if each lone letter or number is the chance of the first action, and right if one is the "
    "chance of the second. The answer does not say which.",
)
