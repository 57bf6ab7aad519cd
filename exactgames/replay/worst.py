"""The exact worst case over all of Nature's strategies, beside the published bounds.

Against a fixed strategy, Nature faces a finite decision problem whose states are the strategy's. So list the
states of each stage, check every inequality on each, and maximise by backward induction.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from exactgames.exact.balls import Real, between, compare, maximum, to_real, written
from exactgames.exact.errors import InputError
from exactgames.exact.result import Json
from exactgames.exact.words import text
from exactgames.limits.deadline import Deadline, Progress
from exactgames.limits.watchdog import time_limited
from exactgames.replay import wording
from exactgames.replay.inequalities import claims_on
from exactgames.replay.inequality import Bound, Check, CheckStatus, Inequality, Rate, Tail, Tally
from exactgames.replay.stage import SQUARED_DISTANCE, Stage
from exactgames.strategies.machine import Strategy
from exactgames.strategies.protocol import explaining_mistakes, require_strategy
from exactgames.tables.arguments import to_count, to_positive

if TYPE_CHECKING:
    from exactgames.replay.exhaustive import Attaining, Maximum, Plays


class BoundStatus(NamedTuple):
    """A rate or a tail bound, beside the exact maximum that it bounds."""

    claim: Rate | Tail
    value: Real
    bound: Real
    status: CheckStatus
    nature: "Attaining"


@dataclass(frozen=True, repr=False)
class WorstCase(wording.PlayResult):
    """The maxima over Nature of E d² at the horizon, and of P(d >= `eta` at some stage from `since` on).

    `plays` answers further questions about the same plays.
    """

    plays: "Plays"
    square: "Maximum"
    tail: "Maximum | None"
    eta: Fraction | None
    since: int
    tallies: dict[str, Tally]
    bounds: dict[str, BoundStatus]

    @property
    def mean_square(self) -> Fraction | None:
        """None if it is only known to lie between `square.lower` and `square.upper`."""
        return self.square.lower if self.square.lower == self.square.upper else None

    @property
    def tail_probability(self) -> Real | None:
        return self.tail and self.tail.value

    @property
    def nature(self) -> "Attaining":
        return self.square.nature

    @property
    def states(self) -> int:
        return self.plays.reachable.count

    @property
    def violations(self) -> tuple[Check, ...]:
        """The first violation of each stage inequality that has one, earliest first."""
        return wording.violations_in(self.tallies)

    @property
    def violated(self) -> bool:
        """Whether a stage inequality, a rate or a tail bound is false."""
        return bool(self.violations) or any(bound.status == "violated" for bound in self.bounds.values())

    def content(self) -> Json:
        tail, event = self.tail, {"eta": self.eta, "since": self.since}
        return wording.enclosure_json("mean_square", self.square.lower, self.square.upper) | {
            "horizon": self.plays.horizon,
            "states": self.states,
            "tail": tail and event | wording.enclosure_json("probability", tail.lower, tail.upper),
            "bounds": [
                wording.claim_json(claim)
                | {"value": written(value), "bound": written(bound), "status": status}
                for claim, value, bound, status, _ in self.bounds.values()
            ],
            **wording.tallies_json(self.strategy, self.tallies),
        }

    def headline(self) -> str:
        free = ", with the worst free moves" if self.plays.worst_free else ""
        return f"Largest E[d²] after {self.plays.horizon} stages{free}: {wording.in_full(self.square.value)}"

    def reasons(self) -> Iterator[str]:
        if self.tail:
            event = f"d ≥ {text(self.eta or 0)} at some stage from {self.since} to {self.plays.horizon}"
            yield f"Largest P({event}): {wording.in_full(self.tail.value)}"
        if bounds := self.bounds.values():
            rows = [[b.claim.name, b.status, wording.short(b.value), wording.short(b.bound)] for b in bounds]
            yield from ["", *wording.table(["bound", "status", "worst case", "claimed"], rows)]
        if sources := [wording.cited(bound.claim) for bound in bounds if bound.claim.source]:
            yield from ["", *sources]
        yield from ["", wording.tallies_headline(self.tallies, f"{self.states:,} reachable states")]
        yield from wording.tallies_text(self.strategy, self.tallies)


def _judge(
    claim: Rate | Tail, found: "Maximum", bound: Callable[[], Any], ceiling: Callable[[], Real]
) -> BoundStatus:
    """A bound that no play at all could exceed is vacuous, and is never said to hold."""
    value, claimed, order = compare(lambda: (between(found.lower, found.upper), to_real(bound())))
    status: CheckStatus = "undecided" if order is None else "violated" if order < 0 else "holds"
    if status == "holds" and compare(lambda: (ceiling(), bound())).sign != -1:
        status = "vacuous"
    return BoundStatus(claim, value, claimed, status, found.nature)


def _judge_rate(rate: Rate, plays: "Plays", square: "Maximum") -> BoundStatus:
    strategy, n = plays.reachable.strategy, plays.horizon

    def ceiling() -> Real:
        if rate.ceiling is not None:
            return rate.ceiling(n) if callable(rate.ceiling) else rate.ceiling
        start = Stage(strategy, 0, strategy.start)
        moves = product(range(len(strategy.rows)), range(len(strategy.columns)))
        return maximum(*(rate.quantity(start.after(a, b)) for a, b in moves))

    found = square if rate.quantity is SQUARED_DISTANCE else plays.maximum(rate.quantity)
    return _judge(rate, found, lambda: rate.bound(n), ceiling)


def _judge_tail(tail: Tail, plays: "Plays", found: "Maximum", eta: Fraction, since: int) -> BoundStatus:
    if sides := tail.sides:
        found = plays.probability(lambda at: sides(at, eta), since)
    return _judge(tail, found, lambda: tail.bound(since, eta), lambda: 1)


@time_limited
@explaining_mistakes()
def worst_case(
    strategy: Strategy,
    horizon: int,
    *,
    inequalities: Iterable[Bound | str] | None = None,
    also: Iterable[Bound | str] = (),
    eta: Any = None,
    since: int | None = None,
    free_moves: Literal["uniform", "worst"] = "uniform",
    max_states: int | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> WorstCase:
    """Check every inequality on every reachable state, and maximise E d² over Nature by backward induction.

    With `eta` it also maximises the probability that d >= eta at some stage from `since` (by default the
    horizon) on. Where the text leaves a move free it is played uniformly, or in the worst way. Raises
    OutOfTime at the limit.

    >>> from exactgames.strategies import make_strategy
    >>> rock_paper_scissors = [["1/2", 0, 1], [1, "1/2", 0], [0, 1, "1/2"]]
    >>> worst_case(make_strategy("regret-matching", rock_paper_scissors), 3).mean_square
    Fraction(59, 243)
    """
    from exactgames.replay.exhaustive import Plays
    from exactgames.replay.reachable import Reachable

    deadline, claims = Deadline.after(time_limit), claims_on(require_strategy(strategy), inequalities, also)
    horizon = to_count(horizon, "horizon")
    if free_moves not in ("uniform", "worst"):
        raise InputError('free_moves: must be "uniform" or "worst"')
    if eta is None and since is not None:
        raise InputError("since: is the start of a tail event, which needs eta")
    level = None if eta is None else to_positive(eta, "eta")
    first = horizon if since is None else to_count(since, "since", 1, horizon)
    doing = "finding the states"

    def tick(n: int) -> None:
        deadline.check()
        if progress:
            progress(n / horizon, f"{doing} of stage {n}")

    limit = None if max_states is None else to_count(max_states, "max_states")
    plays = Plays(Reachable(strategy, horizon, limit, tick), free_moves == "worst")
    doing = "checking the inequalities"
    tallies = plays.check([claim for claim in claims if isinstance(claim, Inequality)])
    doing = "maximising over the moves"
    square, tail = plays.maximum(), None if level is None else plays.tail(level, first)
    bounds = {}
    for claim in claims:
        if isinstance(claim, Rate) and horizon >= claim.first:
            bounds[claim.name] = _judge_rate(claim, plays, square)
        elif isinstance(claim, Tail) and tail and level and claim.bound(first, level) is not None:
            bounds[claim.name] = _judge_tail(claim, plays, tail, level, first)
    plays.reachable.tick = lambda n: None
    return WorstCase(strategy, plays, square, tail, level, first, tallies, bounds)
