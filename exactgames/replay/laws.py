"""The exact law of a run against one Nature."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq

from exactgames.exact.balls import Real, enclosure, estimate, to_real, written
from exactgames.exact.linear import from_flint
from exactgames.exact.result import Json
from exactgames.limits.deadline import Deadline, Progress
from exactgames.limits.watchdog import time_limited
from exactgames.replay import wording
from exactgames.replay.catalog import make_nature
from exactgames.replay.natures import Nature, to_column_or_weights
from exactgames.replay.stage import Stage
from exactgames.replay.wording import PlayResult, horizon_too_long
from exactgames.strategies.machine import State, Strategy, Weights
from exactgames.strategies.protocol import explaining_mistakes, require_short_states, require_strategy
from exactgames.tables.arguments import to_count

MAX_LAW_STATES = 500_000  # over all stages; each holds a tuple and a long fraction
_VALUES_SHOWN = 20  # they fit a screen


@dataclass(frozen=True, repr=False)
class Law(PlayResult):
    """The probability of each state of a strategy after n stages."""

    n: int
    probabilities: dict[State, Fraction]
    squares: list[tuple[Real, Fraction]]
    """The values of d² in increasing order, with their probabilities. Balls are not merged."""
    mean_square: Real

    def __iter__(self) -> Iterator[tuple[Stage, Fraction]]:
        return ((Stage(self.strategy, self.n, state), chance) for state, chance in self.probabilities.items())

    def expect(self, quantity: Callable[[Stage], Real]) -> Real:
        return sum((to_real(quantity(at)) * chance for at, chance in self), Fraction(0))

    def probability(self, event: Callable[[Stage], bool]) -> Fraction:
        return sum((chance for at, chance in self if event(at)), Fraction(0))

    def content(self) -> Json:
        table = [{"squared_distance": written(d2), "probability": chance} for d2, chance in self.squares]
        return wording.enclosure_json("mean_square", *enclosure(self.mean_square)) | {"law": table}

    def headline(self) -> str:
        return f"E[d²] after {self.n} stages against this Nature: {wording.in_full(self.mean_square)}"

    def reasons(self) -> Iterator[str]:
        rows = [list(map(wording.short, pair)) for pair in self.squares[:_VALUES_SHOWN]]
        yield from ["", *wording.table(["d²", "probability"], rows)]
        if len(self.squares) > _VALUES_SHOWN:
            yield f"… and {len(self.squares) - _VALUES_SHOWN:,} larger values"


def _chances(move: int | Weights) -> list[tuple[int, Any]]:
    if isinstance(move, int):
        return [(move, 1)]
    total = sum(move)
    return [(i, fmpq(weight, total)) for i, weight in enumerate(move) if weight]


def _branches(
    strategy: Strategy, nature: Nature, n: int, state: State, memory: Any
) -> Iterator[tuple[Any, Any]]:
    """Each state and memory that may follow, with its probability."""
    columns = _chances(to_column_or_weights(nature.move(n, state, memory), strategy.columns))
    row, step = nature.row(n, state), strategy.step_by_index
    for a, p in _chances(strategy.played(state) if row is None else row):
        for b, q in columns:
            yield (step(state, a, b), nature.step(memory, a, b)), p * q


@time_limited
@explaining_mistakes()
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
    limit = states_left = MAX_LAW_STATES if max_states is None else to_count(max_states, "max_states")
    opponent = make_nature(nature, require_strategy(strategy), horizon)
    opponent.require(horizon)
    layer = {(strategy.start, opponent.start): fmpq(1)}
    for n in range(horizon):
        states_left -= len(layer)
        previous, layer = layer, defaultdict(fmpq)
        for (state, memory), chance in previous.items():
            deadline.check()
            for reached, share in _branches(strategy, opponent, n, state, memory):
                layer[reached] += chance * share
            if len(layer) > states_left:
                raise horizon_too_long(f"{limit:,} states", n)
        require_short_states([*layer], n + 1)
        if progress:
            progress((n + 1) / horizon, f"stage {n + 1}")
    return _law_of(strategy, horizon, layer)


def _law_of(strategy: Strategy, n: int, layer: dict[tuple[State, Any], fmpq]) -> Law:
    """Merge the chances of states and memories by state, and by squared distance."""
    by_state: dict[State, Fraction] = defaultdict(Fraction)
    for (state, _), chance in layer.items():
        by_state[state] += from_flint(chance)
    by_square: dict[Real, Fraction] = defaultdict(Fraction)
    for state, probability in by_state.items():
        by_square[strategy.squared_distance(state)] += probability
    squares = sorted(by_square.items(), key=lambda pair: estimate(to_real(pair[0])))
    mean = sum((square * probability for square, probability in squares), Fraction(0))
    return Law(strategy, n, dict(by_state), squares, mean)
