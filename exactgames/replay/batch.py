"""Many stages at once: one by one as `Stage`s, or together as arrays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from exactgames.replay.arrays import Array, Integers, Rationals, integers, plus, times, total
from exactgames.replay.projections import offsets, squared_norms
from exactgames.replay.stage import Stage
from exactgames.strategies.machine import Averaging, State

# Arrays of about this many entries stay in the processor's cache.
_ENTRIES = 200_000


def has_arrays(strategy: Any) -> bool:
    """Whether the strategy measures the exact Euclidean distance of an average, so that `Arrays` can stand for it."""
    return (
        isinstance(strategy, Averaging)
        and strategy.projector.exact
        and strategy.keeps("squared_distance", "average", "nearest")
    )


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
        return Stage(
            self.strategy, int(self.n[i]), state, None if self.weights is None else self.weights[i].tolist()
        )

    def guide(self) -> "Batch":
        states = list(map(self.strategy.guide_state, listed(self.states)))
        return Batch(self.strategy.guide, np.array([state[0] for state in states]), states, self.weights)

    def parts(self) -> Iterator[tuple[Array, "Arrays"]]:
        """The stages in pieces of a handy size, whose mixes have equally many rows; each with its places here."""
        supports = (
            np.ones(len(self.n), int) if self.weights is None else np.count_nonzero(self.weights, axis=1)
        )
        for support in np.unique(supports).tolist():
            alike = np.flatnonzero(supports == support)
            length = 1 + _ENTRIES // (support * len(self.strategy.columns) * self.strategy.game.dimension)
            for places in np.split(alike, range(length, len(alike), length)):
                yield places, Arrays(self.take(places))


@lru_cache(4)
def _payoffs(strategy: Averaging) -> tuple[Array, Array]:
    """The payoffs by coordinate, column and row, and their squared norms by column and row."""
    payoffs = np.ascontiguousarray(integers(strategy.payoffs).T)
    return payoffs, total(times(payoffs, payoffs), 0)


class _Points:
    """Average payoffs, with an axis for the coordinates, Nature's column, the row played and the stage."""

    strategy: Averaging
    position: tuple[Array, Integers]

    def positions(self, states: list[State], shape: tuple[int, ...]) -> tuple[Array, Array]:
        table = integers([(*sums, scale) for sums, scale in map(self.strategy.position, states)])
        table = np.ascontiguousarray(table.T).reshape(-1, *shape)
        return table[:-1], table[-1]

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
        return squared_norms(self.offset)


class Arrays(_Points):
    """Stages with the interface of one `Stage`. Every column is taken at once, so the argument b is ignored."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.strategy = batch, batch.strategy
        self.count: Integers = int(batch.n[0]) if (batch.n == batch.n[0]).all() else batch.n[None, None]
        self.n = Rationals(self.count)
        shape = (1, 1, len(batch.n))
        if not self.strategy.keeps("position"):
            self.position = self.positions(listed(batch.states), shape)
            return
        summed = self.strategy.summed
        table = (
            integers([state[summed] for state in batch.states])
            if isinstance(batch.states, list)
            else batch.states[:, summed]
        )
        scale = times(self.count + (self.count == 0), self.strategy.denominator)
        self.position = np.ascontiguousarray(table.T).reshape(-1, *shape), scale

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
        return Successors(self)

    def expect(self, value: Callable[["Successors"], Any], b: int = 0) -> Any:
        values, chances = value(self.then), self.mix[1]
        if not isinstance(values, Rationals):
            return (values * chances.floats()).sum(-2, keepdims=True)
        summed = Rationals(times(values.top, chances.top), values.bottom).sum(-2)
        return Rationals(summed.top, times(summed.bottom, chances.bottom)).map(
            lambda part: part[..., None, :]
        )

    @cached_property
    def _moments(self) -> tuple[Rationals, Rationals, Rationals]:
        norms = Rationals(_payoffs(self.strategy)[1][:, self.mix[0]], self.strategy.denominator**2)
        return (
            self.expect(lambda then: then.payoff),
            self.expect(lambda then: norms),
            self.expect(lambda then: then.squared_distance),
        )

    def expected_payoff(self, b: int) -> Rationals:
        return self._moments[0]

    def expected_norm(self, b: int) -> Rationals:
        return self._moments[1]

    def expected_square(self, b: int) -> Rationals:
        return self._moments[2]

    def read(self, number: Callable[[State], Any]) -> Rationals:
        return Rationals.listing(list(map(number, listed(self.batch.states)))).map(
            lambda part: part[None, None]
        )


class Successors(_Points):
    """The stages that may follow, for each column and each row that is played."""

    def __init__(self, at: Arrays) -> None:
        self.strategy, self.n, rows = at.strategy, at.n + 1, at.mix[0]
        self.payoff = Rationals(_payoffs(self.strategy)[0][:, :, rows], self.strategy.denominator)
        if self.strategy.keeps("position", "step"):
            self.position = (
                plus(at.position[0], self.payoff.top),
                times(at.count + 1, self.strategy.denominator),
            )
            return
        states, columns = listed(at.batch.states), range(len(self.strategy.columns))
        following = [
            self.strategy.step(state, a, b)
            for b in columns
            for line in rows.tolist()
            for state, a in zip(states, line)
        ]
        self.position = self.positions(following, self.payoff.top.shape[1:])
