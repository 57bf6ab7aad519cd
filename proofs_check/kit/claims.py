"""Declaring a claim: its statement, its hypotheses, its check and the status that the check is known to earn."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from inspect import getdoc

from proofs_check.kit.domains import Domain
from proofs_check.kit.facts import Fact


class Status(StrEnum):
    """What a run established. A claim records one of the first five."""

    PROVED = "proved"
    VERIFIED = "verified"
    VACUOUS = "vacuous"
    REFUTED = "refuted"
    NOT_CHECKABLE = "not-checkable"
    INAPPLICABLE = "inapplicable"
    UNDECIDED = "undecided"
    FAILED = "failed"


MEANINGS = {
    Status.PROVED: "holds in all cases, by a symbolic identity or by a certificate",
    Status.VERIFIED: "holds on the named instances, or to the named horizon; this is not a proof",
    Status.VACUOUS: "wherever it could be checked, the bound is no better than a trivial one",
    Status.REFUTED: "false as it stands: a counterexample was computed",
    Status.NOT_CHECKABLE: "no finite computation bears on it",
    Status.INAPPLICABLE: "a hypothesis does not hold here, so the statement says nothing",
    Status.UNDECIDED: "a comparison or a search was not settled",
    Status.FAILED: "the check went wrong: an error, a false correction, or a false fact beside the statement",
}
PROVED, VERIFIED, VACUOUS, REFUTED, NOT_CHECKABLE, *_ = Status

Function = Callable[..., Iterable[Fact] | None]


@dataclass(frozen=True)
class Hypothesis:
    """A condition on an instance. `test` takes the same arguments as the check; None means undecided.

    A `technical` one is needed by the check and not by the statement, so without it the outcome is undecided.
    """

    words: str
    test: Callable[..., bool | None]
    technical: bool = False


@dataclass(frozen=True)
class StatementCheck:
    """One statement, which is the docstring of `function`, and the facts that the function yields for it."""

    function: Function
    given: Sequence[Hypothesis | str] = ()
    on: Domain | None = None
    broken: Mapping[str, object] = field(default_factory=dict)

    @property
    def statement(self) -> str:
        return " ".join((getdoc(self.function) or "").split())

    @property
    def hypotheses(self) -> list[str]:
        return [
            h if isinstance(h, str) else h.words for h in self.given if isinstance(h, str) or not h.technical
        ]


@dataclass
class Claim:
    """A statement as it stands and, if that is false, its correction. Make one with `claim`."""

    id: str
    reference: str
    status: Status
    check: StatementCheck
    case: str = ""
    reading: str = ""
    note: str = ""
    step_of: str = ""
    computed_by: str = ""
    correction: StatementCheck | None = None

    @property
    def surviving(self) -> StatementCheck:
        """The form of the statement that is recorded to hold."""
        return self.correction or self.check

    @property
    def domains(self) -> list[Domain]:
        return [check.on for check in (self.check, self.correction) if check and check.on]

    @property
    def details(self) -> list[tuple[str, str]]:
        """What stands beside the statement, under headings."""
        correction = self.correction
        changed = correction and correction.hypotheses != self.check.hypotheses
        note = {Status.REFUTED: "Counterexample", Status.NOT_CHECKABLE: "Reason"}.get(self.status, "Note")
        parts = [
            ("Hypotheses", "; ".join(self.check.hypotheses)),
            ("Reading", self.reading),
            ("A step of", self.step_of),
            ("Finite case", self.case),
            (note, self.note),
            ("Corrected", correction.statement if correction else ""),
            ("Its hypotheses", "; ".join(correction.hypotheses) if correction and changed else ""),
            ("Computed by", self.computed_by),
        ]
        return [(heading, words) for heading, words in parts if words]

    def corrected(
        self,
        *,
        given: Sequence[Hypothesis | str] | None = None,
        on: Domain | None = None,
        broken: Mapping[str, object] | None = None,
    ) -> Callable[[Function], Function]:
        """Declare the statement that replaces a refuted one. It keeps the hypotheses unless `given` is set."""

        def declare(function: Function) -> Function:
            self.correction = StatementCheck(
                function, self.check.given if given is None else given, on, broken or {}
            )
            return function

        return declare


def claim(
    id: str,
    reference: str,
    status: Status,
    *,
    given: Sequence[Hypothesis | str] = (),
    on: Domain | None = None,
    broken: Mapping[str, object] | None = None,
    case: str = "",
    reading: str = "",
    note: str = "",
    step_of: str = "",
    computed_by: str = "",
) -> Callable[[Function], Claim]:
    """Turn a generator of facts into a claim. Its docstring is the statement.

    status: what the check is recorded to earn. A run derives its own status from the facts, and compares.
    given: the hypotheses. A `Hypothesis` is tested on each instance, and a string is only stated.
    on: the instances. The function is called on each, and on those of `--problem` and `--search`.
    broken: keyword arguments of the function, each with a value that makes the statement false.
    case: the finite case that stands for an infinite or asymptotic statement, which is then never "proved".
    reading: how a misprint or an ambiguous notation is read.
    note: anything else; the reason, if the claim is not checkable; the example, if it is refuted.
    step_of: the id of the statement in whose proof this is a step.
    computed_by: for a definition, the dotted name of the function that computes it.

    >>> from proofs_check import at_most, run
    >>> @claim("squares", "folklore", VERIFIED, broken={"c": 0})
    ... def squares(c=1):
    ...     "2n − 1 ≤ n² for n ≤ 9."
    ...     for n in range(10):
    ...         yield at_most(2 * n - c, n * n, n=n)
    >>> print(run(squares))
    squares: verified
    10 comparisons [n = 0 to 9; with equality].
    """

    def declare(function: Function) -> Claim:
        check = StatementCheck(function, given, on, broken or {})
        return Claim(id, reference, Status(status), check, case, reading, note, step_of, computed_by)

    return declare
