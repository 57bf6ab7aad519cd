"""Running a claim: on its own instances, on a user's file, or in search of a counterexample."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from exactgames import Game, InputError, Target
from proofs_check.kit.claims import Claim, StatementCheck, Status
from proofs_check.kit.domains import Arguments, Draw, Instance, UserFile
from proofs_check.kit.facts import notebook_form
from proofs_check.kit.findings import Finding, examine

SEARCH_EXAMPLES = 100  # as in Hypothesis
_IF_THE_CORRECTION_IS = {
    Status.REFUTED: Status.FAILED,
    Status.FAILED: Status.FAILED,
    Status.NOT_CHECKABLE: Status.FAILED,
    Status.UNDECIDED: Status.UNDECIDED,
}
_UNTESTED = (Status.INAPPLICABLE, Status.UNDECIDED)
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
        return _counterexample(check, check.on.draw, examples, seed) if check.on and check.on.draw else None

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


def _counterexample(check: StatementCheck, draw: Draw, examples: int, seed: int) -> Finding:
    """The finding on a shrunk counterexample or, if `examples` instances pass, a count of how they fared."""
    import hypothesis
    from hypothesis.errors import NoSuchExample, Unsatisfiable

    seen: dict[str, Finding] = {}

    def finding(arguments: Arguments) -> Finding:
        drawn = Instance("the smallest instance found", arguments)
        if (key := str(drawn)) not in seen:
            seen[key] = examine(check, [drawn])
        return seen[key]

    def fails(arguments: Arguments) -> bool:
        hypothesis.assume(finding(arguments).status not in _UNTESTED)
        return finding(arguments).is_false

    phases = hypothesis.Phase.generate, hypothesis.Phase.shrink
    settings = hypothesis.settings(
        max_examples=examples, phases=phases, database=None, deadline=None, derandomize=False
    )
    with suppress(NoSuchExample, Unsatisfiable):
        found = hypothesis.find(draw(), fails, settings=settings, random=Random(seed))
        return finding(_without_idle_actions(found, lambda arguments: finding(arguments).is_false))
    counts = Counter(found.status for found in seen.values())
    best = next(filter(counts.get, (Status.VERIFIED, Status.VACUOUS, Status.UNDECIDED)), Status.INAPPLICABLE)
    listed = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    return Finding(best, f"No counterexample in {len(seen)} random instances: {listed}.")


def _without_idle_actions(arguments: Arguments, fails: Callable[[Arguments], bool]) -> Arguments:
    """Shrinking misses these deletions when the target is drawn from the game, and changes with it."""
    game, *rest = arguments
    # Any other kind of argument may have an entry for each action.
    if not isinstance(game, Game) or not all(isinstance(part, Target) for part in rest):
        return arguments
    smaller = next(filter(fails, ((part, *rest) for part in _subgames(game))), None)
    return _without_idle_actions(smaller, fails) if smaller else arguments


def _subgames(game: Game) -> Iterator[Game]:
    table, rows, columns = game.payoffs, len(game.rows), len(game.columns)
    yield from (Game(table[:a] + table[a + 1 :]) for a in range(rows) if rows > 1)
    yield from (Game([row[:b] + row[b + 1 :] for row in table]) for b in range(columns) if columns > 1)
