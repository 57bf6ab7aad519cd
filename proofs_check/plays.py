"""Facts about a strategy: on every stage of a run, on every reachable state, and in the worst case."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal

from exactgames import Check, Inequality, Rate, Stage, Strategy, Tail, Tally, worst_case
from exactgames.exact.balls import sign
from exactgames.replay import replay
from proofs_check.kit.facts import Fact, Facts
from proofs_check.kit.reals import Real, in_words

FreeMoves = Literal["worst", "uniform"]
_VERDICTS = {"holds": True, "vacuous": True, "violated": False, "undecided": None}


def horizon_for(strategy: Strategy, moves: int = 600, longest: int = 10) -> int:
    """The longest horizon, from 1 to `longest`, that takes at most about `moves` pairs of actions to explore.

    It is what lets one check run on a user's game of any size.
    """
    layer, columns = {strategy.start}, range(len(strategy.columns))
    for n in range(longest):
        if (moves := moves - len(layer) * len(strategy.rows) * len(columns)) < 0:
            return max(1, n)
        played = ((state, a) for state in layer for a, weight in enumerate(strategy.played(state)) if weight)
        layer = {strategy.step(state, a, b) for state, a in played for b in columns}
    return longest


def every_stage(
    strategy: Strategy,
    *inequalities: Inequality,
    horizon: int | None = None,
    stages: int = 40,
    free: FreeMoves = "worst",
) -> Facts:
    """The inequalities on all states reachable within `horizon`, and along a seeded run of `stages` stages.

    Where the text leaves a move free, each row is tried, unless `free` is "uniform".
    """
    horizon = horizon or horizon_for(strategy)
    everywhere = worst_case(strategy, horizon, inequalities=inequalities, free_moves=free)
    along = replay(strategy, "random", stages, inequalities=inequalities)
    yield from tallied(everywhere.tallies.values(), **{"all states to n": horizon})
    yield from tallied(along.tallies.values(), **{"a run to n": stages})


def tallied(tallies: Iterable[Tally], **where: object) -> Facts:
    """One fact for each tally of a replay or a worst case in which something was compared."""
    for tally in tallies:
        if check := tally.violation or tally.tightest:
            tight = sign(check.slack) == 0 and not tally.inequality.identity
            verdict, words = _VERDICTS[tally.status], _stage_in_words(tally.inequality, check)
            yield Fact(verdict, words, where if verdict else {}, tight=tight, count=tally.checks)


def _stage_in_words(inequality: Inequality, check: Check) -> str:
    actions = (("row", check.row), ("column", check.column))
    moves = "".join(f", {name} {action + 1}" for name, action in actions if action is not None)
    history = " ".join(f"({a + 1}, {b + 1})" for a, b in check.history)
    sides = f"{in_words(check.left)} and {in_words(check.right)}"
    words = f"{inequality.statement or inequality.name} has the sides {sides} for n = {check.n}{moves}"
    return f"{words}, after the plays {history}" if history else words


def in_mean(
    strategy: Strategy,
    bound: Callable[[int], Real],
    quantity: Callable[[Stage], Real] | None = None,
    *,
    horizons: Iterable[int] | None = None,
    ceiling: Real = None,
    free: FreeMoves = "worst",
) -> Facts:
    """E quantity ≤ bound(n) at each horizon n, against every strategy of Nature. The default quantity is d².

    The default horizons are 1, where bounds are often tight, and the last that is cheap to reach. A fact is
    vacuous where the bound reaches `ceiling`: by default, the most that one stage can give.
    """
    rate = Rate("rate", bound, ceiling=ceiling)
    rate = replace(rate, quantity=quantity) if quantity else rate
    for n in sorted({1, horizon_for(strategy)}) if horizons is None else horizons:
        worst = worst_case(strategy, n, inequalities=[rate], free_moves=free)
        yield _judged(worst.bounds["rate"], "mean", n=n)


def worst_mean(strategy: Strategy, quantity: Callable[[Stage], Real], horizon: int) -> Real:
    """The largest mean of a quantity at the horizon, over Nature's strategies and the player's free moves."""
    return worst_case(strategy, horizon, inequalities=[], free_moves="worst").plays.maximum(quantity).value


def in_probability(
    strategy: Strategy,
    bound: Callable[[int, Fraction], Real],
    eta: Fraction,
    since: int,
    horizon: int,
    event: Callable[[Stage, Fraction], tuple[Real, Real]] | None = None,
    *,
    free: FreeMoves = "worst",
) -> Fact:
    """P(d_m ≥ η for some m from `since` to `horizon`) ≤ bound(since, η), against every strategy of Nature.

    `event(stage, η)` gives two sides, and left ≤ right then replaces d_m ≥ η. A bound of 1 or more is
    vacuous.
    """
    tail = Tail("tail", bound, sides=event)
    worst = worst_case(strategy, horizon, inequalities=[tail], eta=eta, since=since, free_moves=free)
    return _judged(worst.bounds["tail"], "probability", η=eta, n=since, horizon=horizon)


def _judged(verdict: Any, quantity: str, **where: object) -> Fact:
    words = f"the worst {quantity} is {in_words(verdict.value)}, and the bound is {in_words(verdict.bound)}"
    tight = sign(verdict.bound - verdict.value) == 0
    return Fact(_VERDICTS[verdict.status], words, where, vacuous=verdict.status == "vacuous", tight=tight)
