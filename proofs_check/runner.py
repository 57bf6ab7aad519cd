"""Running many claims on several processes, which are stopped at a time limit."""

import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from exactgames.exact.deadline import Deadline
from proofs_check.catalogue import claims
from proofs_check.claims import Claim, Status
from proofs_check.domains import UserFile
from proofs_check.outcomes import Outcome, run, run_on, search

_LONGEST_WAIT = 1e6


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


def _start_worker() -> None:
    """Ctrl-C is for the parent, which then stops its workers."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def run_all(
    chosen: Sequence[Claim], task: Task, jobs: int | None = None, time_limit: float | None = None
) -> Iterator[Outcome]:
    """The outcomes in order. A claim is undecided if it keeps us waiting for `time_limit` seconds."""
    waiting = list(chosen)
    while waiting:
        workers = min(jobs or multiprocessing.cpu_count(), len(waiting))
        with multiprocessing.Pool(workers, _start_worker) as pool:
            results = pool.imap(task, [claim.id for claim in waiting])
            while waiting:
                claim = waiting.pop(0)
                try:
                    yield results.next(min(Deadline.after(time_limit).remaining, _LONGEST_WAIT))
                except multiprocessing.TimeoutError:
                    yield Outcome(
                        claim.id, Status.UNDECIDED, claim.status, False, "The time limit was reached."
                    )
                    break  # a new pool, without the worker that is stuck
