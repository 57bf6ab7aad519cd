"""A seeded run, with every inequality checked at every stage."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from numbers import Integral
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from exactgames.exact.balls import written
from exactgames.exact.errors import InputError
from exactgames.exact.result import Displayed
from exactgames.limits.deadline import Deadline, Progress
from exactgames.limits.watchdog import Overrun, time_limited
from exactgames.replay import wording
from exactgames.replay.checks import Check, Tally
from exactgames.replay.inequalities import claims_on
from exactgames.replay.inequality import Claim, Inequality, Rate
from exactgames.replay.natures import make_nature
from exactgames.replay.play import Play
from exactgames.replay.stage import Stage
from exactgames.strategies.machine import State, Strategy, Weights
from exactgames.tables.arguments import to_count

MAX_STAGES = 10**9
_FIRST_BATCH, _LARGEST_BATCH, _BATCH_SECONDS = 32, 4096, 0.25
_SPOOL_BYTES = 2**16
_TRACE_DENSITY = 150


class Record(NamedTuple):
    """A stage, the move made from it (None at the end), and each inequality's tightest check there."""

    at: Stage
    move: tuple[int, int] | None
    checks: dict[str, Check]


@dataclass(frozen=True, kw_only=True, repr=False)
class Run(Displayed):
    """A run up to `final`: the last stage that was asked for, the first with `violations`, or the time limit.

    `trace` has the early stages and ever fewer later ones, for plots. `records` has all if they were kept.
    """

    strategy: Strategy
    seed: int
    planned: int
    final: Stage
    tallies: dict[str, Tally]
    rates: tuple[Rate, ...]
    trace: tuple[Stage, ...]
    records: tuple[Record, ...]

    @property
    def stages(self) -> int:
        return self.final.n

    @property
    def checks(self) -> int:
        return sum(tally.checks for tally in self.tallies.values())

    @property
    def violations(self) -> tuple[Check, ...]:
        return tuple(tally.violation for tally in self.tallies.values() if tally.violation)

    @property
    def out_of_time(self) -> bool:
        return self.stages < self.planned and not self.violations

    def to_json(self) -> dict[str, Any]:
        return {"stages": self.stages, **wording.tallies_json(self.strategy, self.tallies)} | {
            "seed": self.seed,
            "squared_distance": written(self.final.squared_distance),
            "quantities": {
                name: written(value) for name, value in self.strategy.quantities(self.final.state).items()
            },
        }

    def __repr__(self) -> str:
        scope = (
            f"{self.stages:,} stages"
            + f" of {self.planned:,} (the time limit was reached)" * self.out_of_time
        )
        distance = (
            f"Squared distance after {self.stages:,} stages: {wording.short(self.final.squared_distance)}"
        )
        return "\n".join([*wording.tallies_text(self.strategy, self.tallies, scope), distance])


class _Ledger:
    """What is kept of a run as its batches are checked."""

    def __init__(
        self, strategy: Strategy, claims: Sequence[Claim], observers: Sequence[Callable[[Record], Any]]
    ) -> None:
        self.strategy, self.observers = strategy, observers
        self.tallies = {claim.name: Tally(claim) for claim in claims if isinstance(claim, Inequality)}
        self.trace = [Stage(strategy, 0, strategy.start)]

    def enter(
        self, n: int, states: list[State], mixes: list[Weights], moves: Sequence[tuple[int, int]]
    ) -> Stage | None:
        """Check the stages from n on, and return the first with a violation. A run's last has no mix."""
        import numpy as np

        from exactgames.replay.arrays import integers
        from exactgames.replay.audit import examine
        from exactgames.replay.batch import Batch

        due = [
            tally.inequality for tally in self.tallies.values() if mixes or tally.inequality.over == "state"
        ]
        batch = Batch(
            self.strategy, np.arange(n, n + len(states)), states, integers(mixes) if mixes else None
        )
        found = examine(due, batch, bool(self.observers))
        failures = [i for findings in found.values() for i, check in findings.notable if check.holds is False]
        if failures:
            batch, moves = batch.take(np.arange(min(failures) + 1)), moves[: min(failures)]
            found = examine(due, batch, bool(self.observers))
        for name, findings in found.items():
            self.tallies[name].add(findings.count, (check for _, check in findings.notable))
        while (i := self.trace[-1].n + 1 + self.trace[-1].n // _TRACE_DENSITY - n) < len(batch.n):
            self.trace.append(batch.stage(i))
        if self.observers:
            records = [
                Record(batch.stage(i), moves[i] if i < len(moves) else None, {}) for i in range(len(batch.n))
            ]
            for each in due:
                for i, check in found[each.name].notable:
                    records[i].checks[each.name] = min(
                        records[i].checks.get(each.name, check), check, key=Check.severity
                    )
            for record, observe in product(records, self.observers):
                observe(record)
        return batch.stage(len(batch.n) - 1) if failures else None


@time_limited
def replay(
    strategy: Strategy,
    nature: Any,
    stages: int | None = None,
    *,
    seed: int = 0,
    inequalities: Iterable[Claim | str] | None = None,
    also: Iterable[Claim | str] = (),
    keep: bool = False,
    observers: Iterable[Callable[[Record], Any]] = (),
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Run:
    """Play a strategy against a Nature, check each inequality at each stage, and stop where one fails.

    Expectations are exact and are taken against every column, not only the one that Nature plays.
    `inequalities` replaces the lines of the published proof, and `also` adds to them. Each of `observers` is
    called with the `Record` of each stage, and `keep` stores these. A recorded Nature needs no `stages`.

    >>> from exactgames.strategies import make_strategy
    >>> run = replay(make_strategy("regret-matching", [[1, 0], [0, 1]]), "greedy", 100)
    >>> run.checks, run.violations
    (598, ())
    """
    deadline, claims = Deadline.after(time_limit), claims_on(strategy, inequalities, also)
    planned = None if stages is None else to_count(stages, "stages", 0, MAX_STAGES)
    opponent = make_nature(nature, strategy, planned)
    if (planned := opponent.length if planned is None else planned) is None:
        raise InputError("the number of stages is needed")
    opponent.require(planned)
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError("seed: must be a whole number, 0 or more")
    records: list[Record] = []
    ledger = _Ledger(strategy, claims, [*observers, *[records.append] * keep])
    reached = ledger.trace[0]
    with SpooledTemporaryFile(_SPOOL_BYTES) as spool:
        play, length, final = Play(strategy, opponent, int(seed), spool), _FIRST_BATCH, None
        try:
            while final is None and play.n < planned and deadline.remaining:
                began = time.monotonic()
                final = ledger.enter(play.n, *play.advance(min(length, planned - play.n)))
                reached = Stage(strategy, play.n, play.state)
                if time.monotonic() < began + _BATCH_SECONDS:
                    length = min(2 * length, _LARGEST_BATCH)
                if progress:
                    progress(play.n / planned, f"stage {play.n:,}")
            final = final or ledger.enter(play.n, [play.state], [], []) or reached
        except Overrun:
            final = final or reached
        for tally in ledger.tallies.values():
            tally.violation = tally.violation and tally.violation._replace(history=play.history(final.n))
    return Run(
        strategy=strategy,
        seed=int(seed),
        planned=planned,
        final=final,
        tallies=ledger.tallies,
        rates=tuple(claim for claim in claims if isinstance(claim, Rate)),
        trace=(*(at for at in ledger.trace if at.n < final.n), final),
        records=tuple(records),
    )
