"""A seeded run, with every inequality checked at every stage.

The `Sampler` draws a batch of stages without checking them. The array engine then checks the batch at once, and
the run is cut back to the first violation, if there is one.
"""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from numbers import Integral
from random import Random
from tempfile import SpooledTemporaryFile
from time import monotonic
from typing import IO, Any, NamedTuple

from exactgames.exact.balls import Real, to_real, written
from exactgames.exact.errors import InputError
from exactgames.exact.result import Json
from exactgames.limits.deadline import Deadline, Progress
from exactgames.limits.watchdog import Overrun, time_limited
from exactgames.replay import wording
from exactgames.replay.catalog import make_nature
from exactgames.replay.inequalities import claims_on
from exactgames.replay.inequality import Bound, Check, History, Inequality, Rate, Tally
from exactgames.replay.natures import Nature, to_column_or_weights
from exactgames.replay.stage import Stage
from exactgames.strategies.machine import State, Strategy, Weights
from exactgames.strategies.protocol import explaining_mistakes, require_short_numbers, require_strategy
from exactgames.tables.arguments import to_count

MAX_STAGES = 10**9  # a guard against a slip: that many take hours
# Batches double, so that an early violation is found early and a long run shares the cost of setting up arrays.
_FIRST_BATCH, LARGEST_BATCH = 32, 4096
_BATCH_SECONDS = 0.25  # they stop doubling here, so that the time limit and the progress bar are looked at
# Where digits double at each stage, this stops play while the numbers are still short enough to check.
_SECONDS_AT_A_TIME = 0.05
_SPOOL_BYTES = 2**16  # a longer history goes to a temporary file
_TRACE_DENSITY = 150  # the trace keeps every (n/150)th stage, which is evenly spaced on a logarithmic axis
_NO_MOVE = object()


class Sampler:
    """A strategy against a Nature. The history goes to `spool`, so that a long run needs no more memory."""

    def __init__(self, strategy: Strategy, nature: Nature, seed: int, spool: IO[bytes]) -> None:
        self.strategy, self.nature, self.spool = strategy, nature, spool
        self.n, self.state, self.memory = 0, strategy.start, nature.start
        self.bits = Random(seed).getrandbits

    def _draw(self, ends: Sequence[int]) -> int:
        """An index with exactly the odds whose running sums are `ends`."""
        if (total := ends[-1]) <= 0:
            raise InputError("a mix needs a positive weight")
        length = (total - 1).bit_length()
        while (ticket := self.bits(length)) >= total:
            pass
        return bisect_right(ends, ticket)

    def advance(self, stages: int) -> tuple[list[State], list[Weights], list[tuple[int, int]]]:
        """Play on, for fewer stages if they are slow. Returns each stage's state, mix, and row and column."""
        strategy, nature, state, memory = self.strategy, self.nature, self.state, self.memory
        require_short_numbers(state, self.n)
        step, draw, end = strategy.step_by_index, self._draw, monotonic() + _SECONDS_AT_A_TIME
        states, mixes, moves = [], [], []
        last_move: Any = _NO_MOVE
        for n in range(self.n, self.n + stages):
            states.append(state)
            mixes.append(weights := strategy.played(state))
            move = nature.move(n, state, memory)
            if move is not last_move:  # a repeated move is read once, unless it is a list, which may change
                column = to_column_or_weights(move, strategy.columns)
                odds = None if isinstance(column, int) else list(accumulate(column))
                last_move = move if type(move) in (int, tuple) else _NO_MOVE
            if (a := nature.row(n, state)) is None:
                a = draw(list(accumulate(weights)))
            b: Any = column if odds is None else draw(odds)
            moves.append((a, b))
            state, memory = step(state, a, b), nature.step(memory, a, b)
            if monotonic() > end:
                break
        require_short_numbers(weights, n)
        self.n, self.state, self.memory = self.n + len(moves), state, memory
        self.spool.write(array("I", chain.from_iterable(moves)))
        return states, mixes, moves

    def history(self, stages: int) -> History:
        self.spool.seek(0)
        actions = array("I", self.spool.read())
        return tuple(zip(actions[: 2 * stages : 2], actions[1::2]))


class StageRecord(NamedTuple):
    """A stage, the move made from it (None at the end), and each inequality's tightest check there."""

    at: Stage
    move: tuple[int, int] | None
    checks: dict[str, Check]


@dataclass(frozen=True, kw_only=True, repr=False)
class Run(wording.PlayResult):
    """A run up to `final`: the last stage that was asked for, the first with `violations`, or the time limit.

    `trace` has the early stages and ever fewer later ones, for plots. `records` has all if they were kept.
    """

    seed: int
    planned: int
    final: Stage
    squared_distance: Real
    quantities: dict[str, Real]
    """At the final stage, like `squared_distance`."""
    tallies: dict[str, Tally]
    rates: tuple[Rate, ...]
    trace: tuple[Stage, ...]
    records: tuple[StageRecord, ...]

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

    def content(self) -> Json:
        return {"stages": self.stages, **wording.tallies_json(self.strategy, self.tallies)} | {
            "seed": self.seed,
            "squared_distance": written(self.squared_distance),
            "quantities": {name: written(value) for name, value in self.quantities.items()},
        }

    def headline(self) -> str:
        cut_short = f" of {self.planned:,} (the time limit was reached)" if self.out_of_time else ""
        return wording.tallies_headline(self.tallies, f"{self.stages:,} stages{cut_short}")

    def reasons(self) -> list[str]:
        distance = f"Squared distance after {self.stages:,} stages: {wording.short(self.squared_distance)}"
        lines = wording.tallies_text(self.strategy, self.tallies)
        return [*lines, "", distance] if lines else [distance]


class _RunLog:
    """What is kept of a run as its batches are checked."""

    def __init__(
        self, strategy: Strategy, claims: Sequence[Bound], observers: Sequence[Callable[[StageRecord], Any]]
    ) -> None:
        self.strategy, self.observers = strategy, observers
        self.tallies = {claim.name: Tally(claim) for claim in claims if isinstance(claim, Inequality)}
        self.trace = [Stage(strategy, 0, strategy.start)]

    def enter(
        self, n: int, states: list[State], mixes: list[Weights], moves: Sequence[tuple[int, int]]
    ) -> Stage | None:
        """Check the stages from n on, and return the first with a violation. A run's last has no mix."""
        import numpy as np

        from exactgames.replay.batch.checking import examine, tightest_by_stage
        from exactgames.replay.batch.rationals import integers
        from exactgames.replay.batch.stages import Batch

        inequalities = [tally.inequality for tally in self.tallies.values()]
        due = inequalities if mixes else [each for each in inequalities if each.over == "state"]
        weights = integers(mixes) if mixes else None
        batch = Batch(self.strategy, np.arange(n, n + len(states)), states, weights)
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
            for i, checks in enumerate(tightest_by_stage(found, len(batch.n))):
                record = StageRecord(batch.stage(i), moves[i] if i < len(moves) else None, checks)
                for observe in self.observers:
                    observe(record)
        return batch.stage(len(batch.n) - 1) if failures else None


@time_limited
@explaining_mistakes()
def replay(
    strategy: Strategy,
    nature: Any,
    stages: int | None = None,
    *,
    seed: int = 0,
    inequalities: Iterable[Bound | str] | None = None,
    also: Iterable[Bound | str] = (),
    keep: bool = False,
    observers: Iterable[Callable[[StageRecord], Any]] = (),
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Run:
    """Play a strategy against a Nature, check each inequality at each stage, and stop where one fails.

    Expectations are exact and are taken against every column, not only the one that Nature plays.
    `inequalities` replaces the lines of the published proof, and `also` adds to them. Each of `observers` is
    called with the `StageRecord` of each stage, and `keep` stores these. A recorded Nature needs no `stages`.

    >>> from exactgames.strategies import make_strategy
    >>> run = replay(make_strategy("regret-matching", [[1, 0], [0, 1]]), "greedy", 100)
    >>> run.checks, run.violations
    (598, ())
    """
    deadline, claims = Deadline.after(time_limit), claims_on(require_strategy(strategy), inequalities, also)
    planned = None if stages is None else to_count(stages, "stages", 0, MAX_STAGES)
    opponent = make_nature(nature, strategy, planned)
    if (planned := opponent.length if planned is None else planned) is None:
        raise InputError("the number of stages is needed")
    opponent.require(planned)
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError("seed: must be a whole number, 0 or more")
    records: list[StageRecord] = []
    log = _RunLog(strategy, claims, [*observers, records.append] if keep else list(observers))
    reached = log.trace[0]
    with SpooledTemporaryFile(_SPOOL_BYTES) as spool:
        play, length, final = Sampler(strategy, opponent, int(seed), spool), _FIRST_BATCH, None
        try:
            while final is None and play.n < planned and deadline.remaining:
                began = monotonic()
                final = log.enter(play.n, *play.advance(min(length, planned - play.n)))
                reached = Stage(strategy, play.n, play.state)
                if monotonic() < began + _BATCH_SECONDS:
                    length = min(2 * length, LARGEST_BATCH)
                if progress:
                    progress(play.n / planned, f"stage {play.n:,}")
            final = final or log.enter(play.n, [play.state], [], []) or reached
        except Overrun:
            final = final or reached
        for tally in log.tallies.values():
            tally.violation = tally.violation and tally.violation._replace(history=play.history(final.n))
    return Run(
        strategy=strategy,
        seed=int(seed),
        planned=planned,
        final=final,
        squared_distance=to_real(final.squared_distance),
        quantities=strategy.quantities(final.state),
        tallies=log.tallies,
        rates=tuple(claim for claim in claims if isinstance(claim, Rate)),
        trace=(*(at for at in log.trace if at.n < final.n), final),
        records=tuple(records),
    )


replay_strategy = replay  # `exactgames.replay` is the package
