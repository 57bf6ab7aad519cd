"""Many stages at once: one by one as `Stage`s, or together as arrays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from exactgames.exact.balls import estimate
from exactgames.exact.vectors import over_common_denominator
from exactgames.replay.batch.projections import box_offsets, offsets
from exactgames.replay.batch.rationals import (
    Array,
    Integers,
    Rationals,
    integers,
    plus,
    product,
    size,
    sum_of_squares,
    times,
    total,
)
from exactgames.replay.stage import Stage
from exactgames.sets.projection import BoxProjector
from exactgames.strategies.machine import Averaging, State

# StageArrays of about this many entries stay in the processor's cache.
_ENTRIES = 200_000
# A mix whose total is at most this many times a vector's entries is cheap to multiply in first.
_SHORT_MIX = 2**10


def has_arrays(strategy: Any) -> bool:
    """Whether the strategy measures the exact Euclidean distance of an average, as `StageArrays` assume."""
    return isinstance(strategy, Averaging) and strategy.projector.exact and strategy.declares("euclidean")


def listed(states: Any) -> list[State]:
    """States are kept in a list, or as the rows of an array."""
    return states if isinstance(states, list) else list(map(tuple, states.tolist()))


def picked(states: Any, places: Array) -> Any:
    return [states[i] for i in places.tolist()] if isinstance(states, list) else states[places]


@dataclass
class Batch:
    """States of one strategy, with the number of stages behind each and its mix (a row of `weights`)."""

    strategy: Any
    n: Array
    states: Any
    weights: Array | None = None

    def take(self, places: Array) -> "Batch":
        weights = None if self.weights is None else self.weights[places]
        return Batch(self.strategy, self.n[places], picked(self.states, places), weights)

    def stage(self, i: int) -> Stage:
        state = self.states[i] if isinstance(self.states, list) else tuple(self.states[i].tolist())
        weights = None if self.weights is None else self.weights[i].tolist()
        return Stage(self.strategy, int(self.n[i]), state, weights)

    def guide(self) -> "Batch":
        states = list(map(self.strategy.guide_state, listed(self.states)))
        return Batch(self.strategy.guide, np.array([state[0] for state in states]), states, self.weights)

    def parts(self) -> Iterator[tuple[Array, "StageArrays"]]:
        """The stages in pieces whose mixes have equally many rows, each with its places in the batch."""
        weights = np.ones((len(self.n), 1)) if self.weights is None else self.weights
        supports = np.count_nonzero(weights, axis=1)
        dimension, is_by_coordinate = self.strategy.game.dimension, by_coordinate(self.strategy)
        for support in np.unique(supports).tolist():
            alike = np.flatnonzero(supports == support)
            per_column = max(support, dimension) if is_by_coordinate else support * dimension
            length = 1 + _ENTRIES // (per_column * len(self.strategy.columns))
            for places in np.split(alike, range(length, len(alike), length)):
                yield places, StageArrays(self.take(places))


def _adds_payoffs(strategy: Averaging) -> bool:
    """Whether the average after n stages is the state's sums over n, and a step adds its payoff to them."""
    return strategy.declares("additive") and strategy.declares("equally_weighted") and not strategy.start[0]


def by_coordinate(strategy: Averaging) -> bool:
    """Whether a step adds its payoff, and each coordinate adds its own part to the squared distance."""
    return isinstance(strategy.projector, BoxProjector) and _adds_payoffs(strategy)


class _Payoffs(NamedTuple):
    entries: Array
    """By coordinate, column and row."""
    norms: Array
    extremes: Array
    """The least and the largest entry of each coordinate."""


@lru_cache(4)
def _payoffs(strategy: Averaging) -> _Payoffs:
    entries = np.ascontiguousarray(integers(strategy.payoffs).T)
    extremes = np.stack([entries.min(axis=(1, 2)), entries.max(axis=(1, 2))], axis=1)
    return _Payoffs(entries, sum_of_squares(entries), extremes[:, None, :, None])


def _positions(strategy: Averaging, states: list[State], shape: tuple[int, ...]) -> tuple[Array, Array]:
    table = integers([(*sums, scale) for sums, scale in map(strategy.position, states)])
    table = np.ascontiguousarray(table.T).reshape(-1, *shape)
    return table[:-1], table[-1]


class StageArrays:
    """Stages with the interface of one `Stage`. Every column is taken at once, so the argument b is ignored.

    The axes are the coordinate (for vectors), Nature's column, the row played, and the stage.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch, self.strategy = batch, batch.strategy
        self.count: Integers = int(batch.n[0]) if (batch.n == batch.n[0]).all() else batch.n[None, None]
        self.n = Rationals(self.count)
        shape = (1, 1, len(batch.n))
        self.read = _reader(lambda: listed(batch.states), shape)
        if not _adds_payoffs(self.strategy):
            self.position = _positions(self.strategy, listed(batch.states), shape)
            return
        states, summed = batch.states, self.strategy.summed
        table = (
            integers([state[summed] for state in states]) if isinstance(states, list) else states[:, summed]
        )
        scale = times(self.count + (self.count == 0), self.strategy.denominator)
        self.position = np.ascontiguousarray(table.T).reshape(-1, *shape), scale

    @cached_property
    def offset(self) -> Rationals:
        return offsets(self.strategy.projector, *self.position)

    @cached_property
    def average(self) -> Rationals:
        return Rationals(*self.position)

    @cached_property
    def nearest(self) -> Rationals:
        return self.average - self.offset

    @cached_property
    def squared_distance(self) -> Rationals:
        return self.offset.squared_norms()

    @cached_property
    def mix(self) -> tuple[Array, Rationals]:
        """The rows that are played, and their probabilities."""
        assert self.batch.weights is not None
        stages, rows = np.nonzero(self.batch.weights)
        rows, weights = (
            np.ascontiguousarray(part.reshape(len(self.batch.n), -1).T)
            for part in (rows, self.batch.weights[stages, rows])
        )
        return rows, Rationals(weights, total(weights, 0))

    @cached_property
    def then(self) -> "Successors":
        rows, strategy, batch = self.mix[0], self.strategy, self.batch
        shape = (len(strategy.columns), *rows.shape)

        def following() -> list[State]:
            edges = [edge for line in rows.tolist() for edge in zip(listed(batch.states), line)]
            step = strategy.step_by_index
            return [step(state, a, b) for b in range(shape[0]) for state, a in edges]

        if by_coordinate(strategy):
            squares = self._squares_from_box(strategy.projector)
        elif _adds_payoffs(strategy):
            sums = plus(self.position[0], _payoffs(strategy).entries[:, :, rows])
            squares = offsets(strategy.projector, sums, self._next_scale()).squared_norms()
        else:
            squares = offsets(strategy.projector, *_positions(strategy, following(), shape)).squared_norms()
        return Successors(self.n + 1, squares, _reader(following, shape))

    def _next_scale(self) -> Integers:
        return times(self.count + 1, self.strategy.denominator)

    def _squares_from_box(self, box: BoxProjector) -> Rationals:
        """The next squared distances. Most coordinates are often too deep inside to get out in one step."""
        payoffs, rows = _payoffs(self.strategy), self.mix[0]
        sums, scale = self.position[0], self._next_scale()
        farthest = offsets(box, plus(sums, payoffs.extremes), scale)
        live = np.flatnonzero((farthest.top != 0).any(axis=(1, 2, 3))).tolist()
        squares = np.zeros((len(self.strategy.columns), *rows.shape), int)
        length = 1 + _ENTRIES // squares.size
        for block in (live[k : k + length] for k in range(0, len(live), length)):
            following = plus(sums[block], payoffs.entries[block].take(rows, axis=2))
            squares = plus(squares, sum_of_squares(box_offsets(box, block, following, scale).top))
        return Rationals(squares, times(farthest.bottom, farthest.bottom))

    def expect(self, value: Callable[["Successors"], Any], b: int = 0) -> Any:
        values = value(self.then)
        if isinstance(values, Rationals):
            return self._weighed(values)
        return (values * self.mix[1].floats()).sum(-2, keepdims=True)

    def _weighed(self, values: Rationals) -> Rationals:
        chances = self.mix[1]
        summed = Rationals(times(values.top, chances.top), values.bottom).sum(-2)
        mean = Rationals(summed.top, times(summed.bottom, chances.bottom))
        return mean.map(lambda part: part[..., None, :])

    @cached_property
    def _payoff(self) -> Rationals:
        assert self.batch.weights is not None
        entries = _payoffs(self.strategy).entries
        sums = product(entries.reshape(-1, entries.shape[-1]), self.batch.weights.T)
        bottom = times(self.mix[1].bottom, self.strategy.denominator)
        return Rationals(sums.reshape(*entries.shape[:-1], 1, -1), bottom)

    def expected_along(self, vector: Rationals, b: int) -> Rationals:
        rows, chances = self.mix
        if size(chances.bottom) <= _SHORT_MIX * size(vector.top):
            return (vector * self._payoff).sum(-4)
        # The long weights come last, when the coordinates are summed and only the rows played remain.
        entries = _payoffs(self.strategy).entries
        heights = product(entries.reshape(len(entries), -1).T, vector.top[:, 0, 0])
        played = heights.reshape(*entries.shape[1:], -1)[:, rows, np.arange(rows.shape[1])]
        return self._weighed(Rationals(played, times(vector.bottom, self.strategy.denominator)))

    def expected_norm(self, b: int) -> Rationals:
        return self._norm

    def expected_square(self, b: int) -> Rationals:
        return self._square

    @cached_property
    def _norm(self) -> Rationals:
        norms = _payoffs(self.strategy).norms[:, self.mix[0]]
        return self._weighed(Rationals(norms, self.strategy.denominator**2))

    @cached_property
    def _square(self) -> Rationals:
        return self._weighed(self.then.squared_distance)


def _reader(
    states: Callable[[], list[State]], shape: tuple[int, ...]
) -> Callable[[Callable[[State], Any]], Rationals]:
    """Evaluates a function of the state, once; its value is a rational, or a tuple of them for a vector."""

    @cache
    def read(number: Callable[[State], Any]) -> Rationals:
        values = list(map(number, states()))
        if not isinstance(values[0], tuple):
            return Rationals.listing(values).map(lambda part: part.reshape(shape))
        tops, bottoms = zip(*map(over_common_denominator, values))
        return Rationals(integers(tops).T.reshape(-1, *shape), integers(bottoms).reshape(shape))

    return read


class Successors(NamedTuple):
    """The stages that may follow, for each column and each row that is played."""

    n: Rationals
    squared_distance: Rationals
    read: Callable[[Callable[[State], Any]], Rationals]


Lookahead = Callable[[int, State], list[Any]]
"""From n and the state, a positive multiple of E d'² for each column."""

# With fewer pairs of actions, setting up arrays takes longer than projecting one by one.
_MANY_MOVES = 100


def lookahead(strategy: Any) -> Lookahead:
    """For the greedy Nature, who asks at every stage."""
    columns = range(len(strategy.columns))

    def singly(n: int, state: State) -> list[Any]:
        at = Stage(strategy, n, state)
        return [estimate(at.expected_square(b)) for b in columns]

    def together(n: int, state: State) -> list[Any]:
        at = StageArrays(Batch(strategy, np.array([n]), [state], integers([strategy.played(state)])))
        squares = at.expected_square(0).spread((len(columns), 1, 1))
        return [squares[b, 0, 0] for b in columns]

    has_many_moves = len(strategy.rows) * len(columns) >= _MANY_MOVES
    general = together if has_arrays(strategy) and has_many_moves else singly
    return _from_box(strategy, general) if has_arrays(strategy) and by_coordinate(strategy) else general


def _from_box(strategy: Any, otherwise: Lookahead) -> Lookahead:
    """In int64, with one bound on all the numbers of a stage in place of a guard on each operation."""
    box, summed = strategy.projector, strategy.summed
    payoffs = integers([[[box.denominator * entry for entry in g] for g in row] for row in strategy.payoffs])
    walls = [[end and end * strategy.denominator for end in side] for side in (box.lower, box.upper)]
    far = max([size(payoffs), *(abs(end) for side in walls for end in side if end)])
    lower = integers([-far if end is None else end for end in walls[0]])
    upper = integers([far if end is None else end for end in walls[1]])
    has_lower = any(end is not None for end in box.lower)

    def scores(n: int, state: State) -> list[Any]:
        weights = strategy.played(state)
        if (2 * far * (n + 1)) ** 2 * len(lower) * sum(weights) >= 2**62:
            return otherwise(n, state)
        rows = [a for a, weight in enumerate(weights) if weight]
        sums = payoffs.take(rows, 0) + [box.denominator * total for total in state[summed]]
        sums -= np.minimum(np.maximum(sums, lower * (n + 1)) if has_lower else sums, upper * (n + 1))
        return np.dot([weights[a] for a in rows], np.einsum("abk,abk->ab", sums, sums)).tolist()  # type: ignore[no-any-return]

    return scores
