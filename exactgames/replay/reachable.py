"""All the states that a strategy can reach, stage by stage, with plays merged where they meet."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from exactgames.exact.linear import echelon
from exactgames.replay.batch.rationals import Array, Rationals, integers, plus, size
from exactgames.replay.batch.stages import Batch, StageArrays, has_arrays, listed
from exactgames.replay.inequality import History
from exactgames.replay.stage import Stage
from exactgames.replay.wording import horizon_too_long
from exactgames.strategies.machine import Averaging, State, Strategy
from exactgames.strategies.protocol import require_short_states

# These bound the memory, since every layer is kept for the induction. Vectorized strategies are quick enough to
# fill more of it.
MAX_HORIZON, MAX_STATES, MAX_VECTORIZED_STATES = 10_000, 500_000, 2_000_000
TRANSITIONS_PER_STATE = 12
# States between two looks at the clock; more of them where they share their linear programs.
_SLICE, _SLICE_BY_DIRECTION = 1024, 16384

Tick = Callable[[int], None]
"""Called now and then with the stage that is being worked on."""


@dataclass
class Layer:
    """The states after n stages. An edge is a state with a row that it may play, in that order."""

    states: Any
    weights: Array | None = None
    free: Array | None = None
    successors: Array | None = None
    """For each column and each edge, a place in the next layer."""

    def edges(self) -> tuple[Array, ...]:
        assert self.weights is not None
        return np.nonzero(self.weights)


def _by_direction(strategy: Any, n: int, states: Array) -> Array:
    """Blackwell's weights depend on the direction from the target alone, which many states share."""
    offsets = StageArrays(Batch(strategy, np.full(len(states), n), states)).offset.top[:, 0, 0]
    directions = offsets // np.maximum(np.gcd.reduce(abs(offsets)), 1)
    first: dict[tuple[int, ...], int] = {}
    alike = [first.setdefault(direction, i) for i, direction in enumerate(zip(*directions.tolist()))]
    distinct = list(first.values())
    return integers(list(map(strategy.checked, listed(states[distinct]))))[np.searchsorted(distinct, alike)]


class Reachable:
    """The layers of a strategy up to a horizon. Past a limit it names the largest horizon that fits."""

    def __init__(self, strategy: Strategy, horizon: int, limit: int | None, tick: Tick) -> None:
        self.strategy, self.tick = strategy, tick
        # The states are then integers that a step adds to, and are kept as the rows of an array.
        has_sums_only = isinstance(strategy, Averaging) and not strategy.memory
        self.additive = has_sums_only and strategy.declares("additive")
        self.vectorized = self.additive and strategy.declares("vectorized")
        self.by_direction = self.additive and strategy.declares("by_direction") and has_arrays(strategy)
        self.limit = limit or (MAX_VECTORIZED_STATES if self.vectorized else MAX_STATES)
        self.layers = [Layer(integers([strategy.start]) if self.additive else [strategy.start])]
        self.count, self.transitions = 1, 0
        for _ in range(horizon):
            self._expand(self.layers[-1])

    def _require(self, condition: bool, limit: str) -> None:
        if not condition:
            raise horizon_too_long(limit, len(self.layers) - 1)

    def _expand(self, layer: Layer) -> None:
        self._require(len(self.layers) <= MAX_HORIZON, f"{MAX_HORIZON:,} stages")
        weights = self._weights(layer.states)
        layer.free = ~(weights != 0).any(axis=1)
        weights[layer.free] = 1
        layer.weights = weights
        owners, rows = layer.edges()
        merged = self._merge_sums(layer.states, owners, rows)
        states, layer.successors = merged or self._merge(layer.states, owners, rows)
        self._has_room(len(states))
        if not self.additive:
            require_short_states(states, len(self.layers))
        self.count += len(states)
        self.layers.append(Layer(states))

    def _has_room(self, states: int) -> None:
        self._require(self.count + states <= self.limit, f"{self.limit:,} states")

    def _weights(self, states: Any) -> Array:
        def of_slice(part: Any) -> Array:
            self.tick(len(self.layers) - 1)
            if self.vectorized and not isinstance(part, list):
                columns: Any = self.strategy.weights(tuple(map(Rationals, part.T)))
                weights = np.stack([column.top for column in columns], axis=1)
            elif self.by_direction and not isinstance(part, list):
                weights = _by_direction(self.strategy, len(self.layers) - 1, part)
            else:
                weights = integers(list(map(self.strategy.checked, listed(part))))
            supports = np.count_nonzero(weights, axis=1)
            edges = int(np.where(supports, supports, weights.shape[1]).sum())
            self.transitions += edges * len(self.strategy.columns)
            most = TRANSITIONS_PER_STATE * self.limit
            self._require(self.transitions <= most, f"{most:,} transitions between states")
            return weights

        length = len(states) if self.vectorized else _SLICE_BY_DIRECTION if self.by_direction else _SLICE
        return np.concatenate([of_slice(states[i : i + length]) for i in range(0, len(states), length)])

    def _merge(self, states: Any, owners: Array, rows: Array) -> tuple[list[State], Array]:
        places: dict[State, int] = {}
        states, step, columns = listed(states), self.strategy.step_by_index, range(len(self.strategy.columns))
        parts = []
        for i in range(0, len(rows), _SLICE):
            self.tick(len(self.layers) - 1)
            edges = zip(owners[i : i + _SLICE].tolist(), rows[i : i + _SLICE].tolist())
            reached = [
                places.setdefault(step(states[owner], a, b), len(places))
                for owner, a in edges
                for b in columns
            ]
            parts.append(np.array(reached, dtype=np.int32))
            self._has_room(len(places))
        return list(places), np.concatenate(parts).reshape(-1, len(columns)).T

    @cached_property
    def _increments(self) -> tuple[Array, list[int]]:
        """By column and row; and entries of the state that determine the others."""
        increments = self.strategy.increments  # type: ignore[attr-defined]
        basis = echelon(list({step for row in increments for step in row}))
        return integers(increments).transpose(1, 0, 2), list(basis)

    def _merge_sums(self, states: Any, owners: Array, rows: Array) -> tuple[Array, Array] | None:
        """Where a step adds a vector to the state, number the states so that it adds a number, and sort."""
        if isinstance(states, list):
            return None
        increments, basis = self._increments
        if size(states) + size(increments) >= 2**61:
            return None
        here, steps = states[:, basis], increments[:, :, basis]
        here, steps = here - here.min(axis=0), steps - steps.min(axis=(0, 1))
        ranges = (here.max(axis=0) + steps.max(axis=(0, 1)) + 1).tolist()
        if prod(ranges) >= 2**62:
            return None
        radix = np.cumprod([1, *ranges[:-1]])
        keys = (here @ radix)[owners] + (steps @ radix)[:, rows]
        _, first, places = np.unique(keys, return_index=True, return_inverse=True)
        self._has_room(len(first))
        columns, edges = np.divmod(first, len(rows))
        following = plus(states[owners[edges]], increments[columns, rows[edges]])
        return following, places.reshape(keys.shape).astype(np.int32)

    def batches(self, n: int, length: int, pure: bool = False) -> Iterator[Batch]:
        """Layer n in batches. With `pure`, a state whose move is free comes once with each row as its mix."""
        layer = self.layers[n]
        for start in range(0, len(layer.states), length):
            part = slice(start, start + length)
            weights = None if layer.weights is None else layer.weights[part]
            batch = Batch(self.strategy, np.full(len(layer.states[part]), n), layer.states[part], weights)
            if pure and layer.free is not None and (free := np.flatnonzero(layer.free[part])).size:
                rows = len(self.strategy.rows)
                batch = batch.take(np.concatenate([np.flatnonzero(~layer.free[part]), np.repeat(free, rows)]))
                batch.weights[-rows * len(free) :] = np.tile(np.eye(rows, dtype=int), (len(free), 1))  # type: ignore[index]
            self.tick(n)
            yield batch

    def stages(self, n: int) -> Iterator[Stage]:
        for batch in self.batches(n, _SLICE):
            yield from map(batch.stage, range(len(batch.n)))

    def history(self, n: int, state: State) -> History:
        """A play that reaches the state in n stages."""
        place, moves = listed(self.layers[n].states).index(state), []
        for layer in reversed(self.layers[:n]):
            b, edge = np.argwhere(layer.successors == place)[0].tolist()
            place, a = (int(part[edge]) for part in layer.edges())
            moves.append((a, b))
        return tuple(reversed(moves))
