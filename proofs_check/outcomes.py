"""Running a claim: on its own instances, on a user's file, or in search of a counterexample."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exactgames.exact import InputError
from proofs_check.claims import Check, Claim, Status
from proofs_check.domains import Arguments, Instance, UserFile
from proofs_check.findings import Finding, examine

SEARCH_EXAMPLES = 100
_HOLDS = (Status.PROVED, Status.VERIFIED, Status.VACUOUS)


@dataclass(frozen=True, repr=False)
class Outcome:
    """What one run established about a claim. `as_recorded` is false if that contradicts the record."""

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


def run(claim: Claim) -> Outcome:
    """Check a claim, and its correction if it has one, on the instances that it names."""
    found = examine(claim.check, finite_case=bool(claim.case))
    correction = examine(claim.correction, finite_case=bool(claim.case)) if claim.correction else None
    status = found.status if not correction or correction.status in _HOLDS else Status.FAILED
    evidence = claim.note if status is Status.NOT_CHECKABLE else found.evidence
    return Outcome(claim.id, status, claim.status, status is claim.status, evidence, correction)


def takes_problems(claim: Claim) -> bool:
    return any(check and check.on and check.on.read for check in (claim.check, claim.correction))


def can_be_searched(claim: Claim) -> bool:
    return any(check and check.on and check.on.draw for check in (claim.check, claim.correction))


def run_on(claim: Claim, file: str | Path | UserFile) -> Outcome:
    """Check a claim on a user's file. The status is "inapplicable" if a hypothesis does not hold there."""
    source = file if isinstance(file, UserFile) else UserFile(str(file))

    def on_file(check: Check | None) -> Finding | None:
        if not (check and check.on and check.on.read):
            return None
        return examine(check, [Instance(source.name, check.on.read(source))])

    if not takes_problems(claim):
        raise InputError(
            f"{claim.id} is not a statement about an arbitrary game, so it takes no problem file"
        )
    return _elsewhere(claim, on_file(claim.check), on_file(claim.correction))


def search(claim: Claim, examples: int = SEARCH_EXAMPLES, seed: int = 0) -> Outcome:
    """Try a claim on random instances that meet its hypotheses, and shrink the first counterexample."""

    def searched(check: Check | None) -> Finding | None:
        return _search(check, examples, seed) if check and check.on and check.on.draw else None

    if not can_be_searched(claim):
        raise InputError(
            f"{claim.id} is not a statement about an arbitrary game, so there is nothing to search"
        )
    return _elsewhere(claim, searched(claim.check), searched(claim.correction))


def _elsewhere(claim: Claim, found: Finding | None, correction: Finding | None) -> Outcome:
    """On other instances a refuted statement may well hold. Only a false one that is recorded to hold differs."""
    found = found or Finding(
        Status.INAPPLICABLE, "As it stands, the statement is checked on its own example only."
    )
    wrong = found.status is Status.FAILED or (
        correction and correction.status in (Status.REFUTED, Status.FAILED)
    )
    status = Status.FAILED if wrong else found.status
    differs = wrong or (status is Status.REFUTED and claim.status is not Status.REFUTED)
    return Outcome(claim.id, status, claim.status, not differs, found.evidence, correction)


def _search(check: Check, examples: int, seed: int) -> Finding:
    from random import Random

    import hypothesis
    from hypothesis.errors import NoSuchExample, Unsatisfiable

    assert check.on and check.on.draw
    seen: dict[str, Finding] = {}

    def finding(arguments: Arguments) -> Finding:
        drawn = Instance("the smallest instance found", arguments)
        if str(drawn) not in seen:
            seen[str(drawn)] = examine(check, [drawn])
        return seen[str(drawn)]

    def fails(arguments: Arguments) -> bool:
        hypothesis.assume(finding(arguments).status is not Status.INAPPLICABLE)
        return finding(arguments).status in (Status.REFUTED, Status.FAILED)

    settings = hypothesis.settings(max_examples=examples, database=None, deadline=None, derandomize=False)
    with suppress(NoSuchExample, Unsatisfiable):
        return finding(hypothesis.find(check.on.draw(), fails, settings=settings, random=Random(seed)))
    statuses = [found.status for found in seen.values()]
    best = next((s for s in (Status.VERIFIED, Status.VACUOUS, Status.UNDECIDED) if s in statuses), None)
    counts = ", ".join(f"{statuses.count(status)} {status}" for status in Status if status in statuses)
    return Finding(
        best or Status.INAPPLICABLE, f"No counterexample in {len(seen)} random instances: {counts}."
    )
