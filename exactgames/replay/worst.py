"""The exact worst case over all of Nature's strategies, beside the published bounds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from exactgames.exact.balls import Real, between, compare, maximum, written
from exactgames.exact.errors import InputError
from exactgames.exact.result import Displayed
from exactgames.exact.words import text
from exactgames.limits.deadline import Deadline, Progress
from exactgames.limits.watchdog import time_limited
from exactgames.replay import wording
from exactgames.replay.inequalities import claims_on
from exactgames.replay.inequality import (
    SQUARED_DISTANCE,
    Bound,
    Check,
    CheckStatus,
    Inequality,
    Rate,
    Tail,
    Tally,
    to_real,
)
from exactgames.replay.stage import Stage
from exactgames.strategies.machine import Strategy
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


@dataclass(frozen=True, kw_only=True, repr=False)
class WorstCase(Displayed):
    """The maxima over Nature of E d² at the horizon, and of P(d >= `eta` at some stage from `since` on).

    `plays` answers further questions about the same plays.
    """

    strategy: Strategy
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
        return tuple(
            sorted((t.violation for t in self.tallies.values() if t.violation), key=lambda check: check.n)
        )

    @property
    def violated(self) -> bool:
        """Whether a stage inequality, a rate or a tail bound is false."""
        return bool(self.violations) or any(verdict.status == "violated" for verdict in self.bounds.values())

    def to_json(self) -> dict[str, Any]:
        tail = self.tail and {"eta": text(self.eta or 0), "since": self.since} | _maximum_json(
            "probability", self.tail
        )
        return _maximum_json("mean_square", self.square) | {
            "horizon": self.plays.horizon,
            "states": self.states,
            "tail": tail,
            "bounds": [
                wording.claim_json(v.claim)
                | {"value": written(v.value), "bound": written(v.bound), "status": v.status}
                for v in self.bounds.values()
            ],
            **wording.tallies_json(self.strategy, self.tallies),
        }

    def __repr__(self) -> str:
        horizon, free = self.plays.horizon, ", with the worst free moves" * self.plays.worst_free
        lines = [f"Largest E[d²] after {horizon} stages{free}: {wording.in_full(self.square.value)}"]
        if self.tail:
            event = f"d ≥ {text(self.eta or 0)} at some stage from {self.since} to {horizon}"
            lines.append(f"Largest P({event}): {wording.in_full(self.tail.value)}")
        if self.bounds:
            rows = [
                [name, v.status, wording.short(v.value), wording.short(v.bound)]
                for name, v in self.bounds.items()
            ]
            lines += ["", *wording.table(["bound", "status", "worst case", "claimed"], rows), ""]
            lines += [wording.cited(v.claim) for v in self.bounds.values() if v.claim.source]
        scope = f"{self.states:,} reachable states"
        return "\n".join([*lines, "", *wording.tallies_text(self.strategy, self.tallies, scope)]).strip()


def _maximum_json(name: str, found: "Maximum") -> dict[str, Any]:
    lower, upper = text(found.lower), text(found.upper)
    return {name: lower if lower == upper else None, "lower": lower, "upper": upper}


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
        start, moves = (
            Stage(strategy, 0, strategy.start),
            product(range(len(strategy.rows)), range(len(strategy.columns))),
        )
        return maximum(*(rate.quantity(start.after(a, b)) for a, b in moves))

    found = square if rate.quantity is SQUARED_DISTANCE else plays.maximum(rate.quantity)
    return _judge(rate, found, lambda: rate.bound(n), ceiling)


def _judge_tail(tail: Tail, plays: "Plays", found: "Maximum", eta: Fraction, since: int) -> BoundStatus:
    if sides := tail.sides:
        found = plays.probability(lambda at: sides(at, eta), since)
    return _judge(tail, found, lambda: tail.bound(since, eta), lambda: 1)


@time_limited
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

    deadline, claims = Deadline.after(time_limit), claims_on(strategy, inequalities, also)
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
    return WorstCase(
        strategy=strategy,
        plays=plays,
        square=square,
        tail=tail,
        eta=level,
        since=first,
        tallies=tallies,
        bounds=bounds,
    )
