"""The exact law of a run against one Nature."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq

from exactgames.exact.balls import Ball, Real, enclosure, estimate, written
from exactgames.exact.linear import from_flint
from exactgames.exact.result import Displayed
from exactgames.exact.words import text
from exactgames.limits.deadline import Deadline, Progress
from exactgames.limits.watchdog import time_limited
from exactgames.replay import wording
from exactgames.replay.catalog import make_nature
from exactgames.replay.growth import STATES_MEASURED, beyond, require_short_numbers
from exactgames.replay.inequality import to_real
from exactgames.replay.natures import Nature
from exactgames.replay.stage import Stage
from exactgames.strategies.machine import State, Strategy, Weights
from exactgames.tables.arguments import to_count

MAX_LAW_STATES = 500_000
_VALUES_SHOWN = 20


@dataclass(frozen=True, repr=False)
class Law(Displayed):
    """The probability of each state of a strategy after n stages."""

    strategy: Strategy
    n: int
    probabilities: dict[State, Fraction]

    def __iter__(self) -> Iterator[tuple[Stage, Fraction]]:
        return ((Stage(self.strategy, self.n, state), chance) for state, chance in self.probabilities.items())

    def expect(self, quantity: Callable[[Stage], Real]) -> Real:
        return sum((to_real(quantity(at)) * chance for at, chance in self), Fraction(0))

    def probability(self, event: Callable[[Stage], bool]) -> Fraction:
        return sum((chance for at, chance in self if event(at)), Fraction(0))

    @cached_property
    def squares(self) -> list[tuple[Real, Fraction]]:
        """The values of d² in increasing order, with their probabilities. Balls are not merged."""
        merged: dict[Real, Fraction] = defaultdict(Fraction)
        for at, chance in self:
            merged[at.squared_distance] += chance
        return sorted(merged.items(), key=lambda pair: estimate(pair[0]))

    @cached_property
    def mean_square(self) -> Real:
        return sum((square * chance for square, chance in self.squares), Fraction(0))

    def to_json(self) -> dict[str, Any]:
        lower, upper = enclosure(self.mean_square)
        return {
            "mean_square": None if isinstance(self.mean_square, Ball) else text(lower),
            "lower": text(lower),
            "upper": text(upper),
            "law": [
                {"squared_distance": written(square), "probability": text(chance)}
                for square, chance in self.squares
            ],
        }

    def __repr__(self) -> str:
        rows = [
            [wording.short(square), wording.short(chance)] for square, chance in self.squares[:_VALUES_SHOWN]
        ]
        rest = [f"… and {len(self.squares) - _VALUES_SHOWN:,} larger values"] * (
            len(self.squares) > _VALUES_SHOWN
        )
        headline = f"E[d²] after {self.n} stages against this Nature: {wording.in_full(self.mean_square)}"
        return "\n".join([headline, "", *wording.table(["d²", "probability"], rows), *rest])


def _chances(move: int | Weights) -> list[tuple[int, Any]]:
    if isinstance(move, int):
        return [(move, 1)]
    total = sum(move)
    return [(i, fmpq(weight, total)) for i, weight in enumerate(move) if weight]


def _branches(
    strategy: Strategy, nature: Nature, n: int, state: State, memory: Any
) -> Iterator[tuple[Any, Any]]:
    row, columns = nature.row(n, state), _chances(nature.checked(n, state, memory))
    for a, p in _chances(strategy.played(state) if row is None else row):
        for b, q in columns:
            yield (strategy.step(state, a, b), nature.step(memory, a, b)), p * q


@time_limited
def law(
    strategy: Strategy,
    nature: Any,
    horizon: int,
    *,
    max_states: int | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Law:
    """The exact law of the strategy's state after `horizon` stages against this Nature.

    >>> from exactgames.strategies import make_strategy
    >>> law(make_strategy("regret-matching", [[1, 0], [0, 1]]), "cycle", 2).mean_square
    Fraction(1, 4)
    """
    deadline, horizon = Deadline.after(time_limit), to_count(horizon, "horizon", 0)
    limit = room = MAX_LAW_STATES if max_states is None else to_count(max_states, "max_states")
    opponent = make_nature(nature, strategy, horizon)
    opponent.require(horizon)
    layer = {(strategy.start, opponent.start): fmpq(1)}
    for n in range(horizon):
        room -= len(layer)
        previous, layer = layer, defaultdict(fmpq)
        for (state, memory), chance in previous.items():
            deadline.check()
            for reached, share in _branches(strategy, opponent, n, state, memory):
                layer[reached] += chance * share
            if len(layer) > room:
                raise beyond(f"{limit:,} states", n)
        require_short_numbers([*layer][:: 1 + len(layer) // STATES_MEASURED], n + 1)
        if progress:
            progress((n + 1) / horizon, f"stage {n + 1}")
    states: dict[State, fmpq] = defaultdict(fmpq)
    for (state, _), chance in layer.items():
        states[state] += chance
    return Law(strategy, horizon, {state: from_flint(chance) for state, chance in states.items()})
