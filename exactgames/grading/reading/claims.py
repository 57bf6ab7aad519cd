"""What a sentence can say."""

from dataclasses import dataclass
from typing import Any, Literal

Question = Literal["approachable", "excludable", "b_set"]
VectorRole = Literal["response", "nature", "mix", "point", "normal", "measure", "measures"]


@dataclass(frozen=True, kw_only=True)
class Assertion:
    """Part of the sentence `quote`. It is made where the condition `where` holds or, with `unless`, fails.

    An empty `where` with `unless` is "otherwise". A `tentative` claim may not be meant as an answer, so
    its being false does not make the answer wrong.
    """

    quote: str = ""
    where: str | None = None
    unless: bool = False
    tentative: bool = False


@dataclass(frozen=True)
class ClaimedVerdict(Assertion):
    question: Question
    answer: bool


@dataclass(frozen=True)
class ClaimedVector(Assertion):
    """A vector as `VectorReader` takes it. The role "mix" does not say whose it is.

    It is `supposed` if it is what something else is said against, as in "against y = (1, 0), ...".
    """

    role: VectorRole
    written: Any
    proportional: bool = False
    optimal: bool = False
    supposed: bool = False


@dataclass(frozen=True)
class ClaimedValue(Assertion):
    formula: str


@dataclass(frozen=True)
class ClaimedThreshold(Assertion):
    """The verdict changes there. `parameter` is empty if the sentence names none."""

    formula: str
    parameter: str = ""


@dataclass(frozen=True)
class Compared(Assertion):
    """One link of a chain such as u = y1 y2 <= 1/4."""

    left: str
    relation: str
    right: str


@dataclass(frozen=True)
class Remark(Assertion):
    """A remark such as "convex" or "irreducible". With "works", the witness beside it is said to be one."""

    name: str


@dataclass(frozen=True)
class Described(Assertion):
    """The target is the set that this formula gives."""

    formula: str


@dataclass(frozen=True)
class Asked(Assertion):
    """The exercise, copied out. It claims nothing, but a later "yes" or "no" answers its `verdict`."""

    verdict: ClaimedVerdict | None


@dataclass(frozen=True)
class YesOrNo(Assertion):
    """Yes or no. One that `opens` its sentence may take back the sentence before."""

    yes: bool
    opens: bool = False


@dataclass(frozen=True)
class Heading(Assertion):
    """Matter that claims nothing: a "student" or an "exercise" with its `text`, a bare "name", a "closing", or the
    word "claim" or "solution"."""

    kind: str
    text: str = ""


@dataclass(frozen=True)
class Unread(Assertion):
    cause: str = ""
