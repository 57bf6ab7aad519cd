"""Running a claim: on its own instances, on a user's file, or in search of a counterexample."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from exactgames import InputError
from proofs_check.kit.claims import Claim, StatementCheck, Status
from proofs_check.kit.counterexamples import counterexample
from proofs_check.kit.domains import Instance, UserFile
from proofs_check.kit.facts import notebook_form
from proofs_check.kit.findings import Finding, examine

SEARCH_EXAMPLES = 100  # as in Hypothesis
_IF_THE_CORRECTION_IS = {
    Status.REFUTED: Status.FAILED,
    Status.FAILED: Status.FAILED,
    Status.NOT_CHECKABLE: Status.FAILED,
    Status.UNDECIDED: Status.UNDECIDED,
}
_HOLDS = {Status.PROVED: True, Status.VERIFIED: True, Status.REFUTED: False, Status.FAILED: False}


@dataclass(frozen=True, repr=False)
class Outcome:
    """What one run established about a claim. `as_recorded` is false if that contradicts the record.

    It prints, converts to JSON and shows in a notebook as the results of exactgames do, and has no truth value.
    Its `evidence`, unlike theirs, is a sentence: what was compared, or the counterexample.
    """

    id: str
    status: Status
    recorded: Status
    as_recorded: bool
    evidence: str
    correction: Finding | None = None

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"correction": self.correction and self.correction._asdict()}

    def lines(self) -> list[str]:
        surprise = "" if self.as_recorded else f", but recorded as {self.recorded}"
        lines = [f"{self.id}: {self.status}{surprise}", self.evidence]
        if self.correction:
            lines.append(f"Corrected statement: {self.correction.status}. {self.correction.evidence}")
        return lines

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def __bool__(self) -> bool:
        raise TypeError("an outcome has no truth value: test its `status` or `as_recorded`")

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return notebook_form(_HOLDS.get(self.status), *self.lines())


def run(claim: Claim) -> Outcome:
    """Check a claim, and its correction if it has one, on the instances that it names."""
    outcome = _outcome(claim)
    if outcome.correction and outcome.correction.status is Status.INAPPLICABLE:
        outcome = replace(outcome, status=Status.FAILED)
    return replace(outcome, as_recorded=outcome.status is claim.status)


def takes_problems(claim: Claim) -> bool:
    return any(domain.read for domain in claim.domains)


def can_be_searched(claim: Claim) -> bool:
    return any(domain.draw for domain in claim.domains)


def run_on(claim: Claim, file: str | Path | UserFile) -> Outcome:
    """Check a claim on a user's file. The status is "inapplicable" if a hypothesis does not hold there."""
    source = file if isinstance(file, UserFile) else UserFile(str(file))

    def on_file(check: StatementCheck) -> Finding | None:
        read = check.on and check.on.read
        if not read:
            return None
        given = Instance(source.name, read(source))
        try:
            return examine(check, [given])
        except InputError as error:  # the file is sound, but past what a strategy or a search takes
            return Finding(Status.UNDECIDED, f"The check cannot run on {source.name}: {error}.")

    if not takes_problems(claim):
        raise InputError(f"{claim.id} is not checked on arbitrary games, so it takes no problem file")
    return _outcome(claim, on_file)


def search(claim: Claim, examples: int = SEARCH_EXAMPLES, seed: int = 0) -> Outcome:
    """Try a claim on random instances that meet its hypotheses, and shrink the first counterexample."""

    def searched(check: StatementCheck) -> Finding | None:
        return counterexample(check, check.on.draw, examples, seed) if check.on and check.on.draw else None

    if not can_be_searched(claim):
        raise InputError(f"{claim.id} is not checked on arbitrary games, so there is nothing to search")
    return _outcome(claim, searched)


def _outcome(claim: Claim, elsewhere: Callable[[StatementCheck], Finding | None] | None = None) -> Outcome:
    """Each form of the statement on other instances or, if it takes none, on its own.

    On other instances a refuted statement may well hold, so only a failure can contradict the record.
    """

    def finding(check: StatementCheck) -> Finding:
        if elsewhere and (found := elsewhere(check)):
            return found
        status, evidence = examine(check, finite_case=bool(claim.case))
        return Finding(status, f"This form has its own instances only. {evidence}" if elsewhere else evidence)

    (status, evidence), correction = finding(claim.check), None
    if claim.correction:
        correction = finding(claim.correction)
        status = _IF_THE_CORRECTION_IS.get(correction.status, status)
    differs = status is Status.FAILED or (status is Status.REFUTED and claim.status is not Status.REFUTED)
    evidence = claim.note if status is Status.NOT_CHECKABLE and claim.note else evidence
    return Outcome(claim.id, status, claim.status, not differs, evidence, correction)
