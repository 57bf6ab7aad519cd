"""Running many claims on several processes, which are stopped at a time limit."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from exactgames import OutOfTime
from exactgames.limits.pool import Pool
from proofs_check.catalogue import claims
from proofs_check.kit.claims import Claim, Status
from proofs_check.kit.domains import UserFile
from proofs_check.kit.outcomes import Outcome, run, run_on, search


@dataclass(frozen=True)
class Task:
    """Check a claim on `problem`, or search `examples` instances, or else run it as recorded.

    Workers look a claim up by its id, because functions from a user's `source` cannot be sent to them.
    """

    source: Path | None = None
    problem: UserFile | None = None
    examples: int = 0
    seed: int = 0

    def __call__(self, id: str) -> Outcome:
        claim = claims(self.source)[id]
        try:
            if self.problem:
                return run_on(claim, self.problem)
            return search(claim, self.examples, self.seed) if self.examples else run(claim)
        except Exception as error:  # one faulty check must not hide the others
            return Outcome(id, Status.FAILED, claim.status, False, f"{type(error).__name__}: {error}")


def run_all(
    chosen: Sequence[Claim], task: Task, jobs: int | None = None, time_limit: float | None = None
) -> Iterator[Outcome]:
    """The outcomes in order. A claim is undecided if it takes more than `time_limit` seconds."""
    with Pool(jobs or os.cpu_count() or 1, time_limit) as pool:
        for claim, future in [(claim, pool.submit(task, claim.id)) for claim in chosen]:
            try:
                yield future.result()
            except OutOfTime:
                yield Outcome(claim.id, Status.UNDECIDED, claim.status, False, "The time limit was reached.")
