"""Questions about all the plays of a strategy up to a horizon, and the backward induction that answers them.

The value of a state is the largest, over Nature's columns, of the mean value of the states that follow.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from exactgames.exact.balls import (
    PRECISIONS,
    Real,
    between,
    compare,
    enclosure,
    sign,
    to_real,
    working_precision,
)
from exactgames.exact.linear import from_flint
from exactgames.replay.batch.checking import examine
from exactgames.replay.batch.rationals import Array, Rationals, total
from exactgames.replay.batch.stages import has_arrays, listed, picked
from exactgames.replay.inequality import Inequality, Sides, Tally
from exactgames.replay.natures import Nature
from exactgames.replay.reachable import Layer, Reachable
from exactgames.replay.stage import SQUARED_DISTANCE, Stage
from exactgames.strategies.machine import State
from exactgames.tables.arguments import to_count

Plan = tuple[Array, Array, Array]
"""Places in a layer, and the column and the row (−1 for the mix) that are best for Nature there."""


class Attaining(Nature):
    """A strategy of Nature that attains a maximum. With worst free moves, she picks those rows too."""

    def __init__(self, reachable: Reachable, plans: list[Plan]) -> None:
        super().__init__(reachable.strategy)
        self.length = len(plans)
        self._layers = [
            (picked(layer.states, plan[0]), *plan[1:]) for layer, plan in zip(reachable.layers, plans)
        ]
        self._choices: dict[int, dict[State, tuple[int, int | None]]] = {}

    def _choice(self, n: int, state: State) -> tuple[int, int | None]:
        """Her column, and the row if she picks it. Where it does not matter, she plays the first column."""
        if n not in self._choices:
            states, columns, rows = self._layers[n]
            picks = zip(columns.tolist(), (None if a < 0 else a for a in rows.tolist()))
            self._choices[n] = dict(zip(listed(states), picks))
        return self._choices[n].get(state, (0, None))

    def __iter__(self) -> Iterator[tuple[Stage, int, int | None]]:
        """Each stage that can arise against her, with her column and the row that she picks, if any."""
        strategy, states = self.strategy, [self.strategy.start]
        for n in range(len(self._layers)):
            moves = [(Stage(strategy, n, state), *self._choice(n, state)) for state in states]
            yield from moves
            edges = ((at, a, b) for at, b, row in moves for a in (at.support if row is None else [row]))
            states = list(dict.fromkeys(strategy.step(at.state, a, b) for at, a, b in edges))

    def move(self, n: int, state: State, memory: Any) -> int:
        return self._choice(n, state)[0]

    def row(self, n: int, state: State) -> int | None:
        return self._choice(n, state)[1]


class Induction:
    """max E[final value], where a play is worth 1 once it meets one of `stops` (masks, by stage).

    Exact values grow to thousands of bits, so they are only worked out where they can matter. A first pass in
    floats, with a proved bound on its error, rules out most of Nature's columns, and so most states.
    """

    def __init__(
        self,
        reachable: Reachable,
        worst_free: bool,
        final: Rationals,
        horizon: int,
        stops: Mapping[int, Array],
    ) -> None:
        self.reachable, self.worst_free, self.stops = reachable, worst_free, stops
        self.layers = reachable.layers[:horizon]
        contenders = self._contenders(final)
        needed = np.ones(1, bool)
        for layer, following, columns in zip(self.layers, reachable.layers[1:], contenders):
            columns &= needed
            needed = np.zeros(len(following.states), bool)
            needed[layer.successors[columns[:, layer.edges()[0]]]] = True  # type: ignore[index]
        values = np.zeros(len(needed), object)
        values[needed] = list(map(fmpq, final.top[needed].tolist(), final.bottom[needed].tolist()))
        plans = []
        for n in reversed(range(horizon)):
            reachable.tick(n)
            values, plan = self._exact(self.layers[n], contenders.pop(), values)
            values[stops.get(n, slice(0))] = 1
            plans.append(plan)
        self.value, self.nature = from_flint(fmpq(values[0])), Attaining(reachable, plans[::-1])

    def _contenders(self, final: Rationals) -> list[Array]:
        """For each layer, by column and state, whether the column may be the best one."""
        sizes = Rationals(-abs(final.top), final.bottom)
        values = (final / (1 if self.stops else -sizes[sizes.argmin()] or Fraction(1))).floats()
        # Values lie in [−1, 1], and a layer adds fewer than rows + 8 roundings of 2^-53 to their error.
        error = (len(self.layers) + 1) * (len(self.reachable.strategy.rows) + 8) * 2.0**-52
        contenders = []
        for n, layer in reversed(list(enumerate(self.layers))):
            assert layer.weights is not None
            owners, rows = layer.edges()
            chances = Rationals(layer.weights[owners, rows], total(layer.weights, 1)[owners]).floats()
            starts, following = _starts(owners), values[layer.successors]
            means = np.add.reduceat(following * chances, starts, axis=1)
            if self.worst_free:
                means = np.where(layer.free, np.maximum.reduceat(following, starts, axis=1), means)  # type: ignore[arg-type]
            values = means.max(axis=0)
            contenders.append(means >= values - 2 * error)
            if n in self.stops:
                values[self.stops[n]], contenders[-1][:, self.stops[n]] = 1, False
        return contenders[::-1]

    def _exact(self, layer: Layer, contenders: Array, following: Array) -> tuple[Array, Plan]:
        """An option of Nature is a state, a column, and a row if she picks it. Its terms are edges."""
        assert layer.weights is not None and layer.free is not None and layer.successors is not None
        values = np.zeros(len(layer.states), object)
        owners, rows = layer.edges()
        columns, edges = np.nonzero(contenders[:, owners])
        if not edges.size:
            return values, (edges, edges, edges)
        order = np.argsort(owners[edges], kind="stable")
        columns, edges = columns[order], edges[order]
        states, rows = owners[edges], rows[edges]
        picks = np.where(layer.free[states] & self.worst_free, rows, -1)
        options = _starts(states, columns, picks)
        weights = layer.weights[states, rows].astype(object)
        terms = weights * following[layer.successors[columns, edges]]
        inverses = np.frompyfunc(fmpq, 2, 1)(1, np.add.reduceat(weights, options))
        means = np.add.reduceat(terms, options) * inverses
        states = states[options]
        places = states[first := _starts(states)]
        values[places] = np.maximum.reduceat(means, first)
        best = np.flatnonzero(means == values[states])
        chosen = options[best[_starts(states[best])]]
        return values, (places, columns[chosen], picks[chosen])


def _starts(*keys: Array) -> Array:
    """Where each run of equal keys begins."""
    return np.flatnonzero(np.any([np.diff(key, prepend=-2) != 0 for key in keys], axis=0))


# States between two looks at the clock: on arrays, and one by one.
_BATCH, _SCALAR_BATCH = 2**16, 512


class Maximum(NamedTuple):
    """Bounds on a maximum over Nature, equal if all is rational, and a Nature that attains `lower`."""

    lower: Fraction
    upper: Fraction
    nature: Attaining

    @property
    def value(self) -> Real:
        return between(self.lower, self.upper)


class Plays:
    """Every play of a strategy up to a horizon, against every strategy of Nature."""

    def __init__(self, reachable: Reachable, worst_free: bool) -> None:
        self.reachable, self.worst_free = reachable, worst_free
        self.horizon = len(reachable.layers) - 1

    def __iter__(self) -> Iterator[Stage]:
        """Each reachable stage once, in the order of n."""
        for n in range(self.horizon + 1):
            yield from self.reachable.stages(n)

    def check(self, inequalities: Sequence[Inequality]) -> dict[str, Tally]:
        """Each inequality on each reachable state."""
        tallies = {each.name: Tally(each) for each in inequalities}
        on_arrays = all(each.vectorized or each.screen for each in inequalities)
        length = _BATCH if on_arrays and has_arrays(self.reachable.strategy) else _SCALAR_BATCH
        for n in range(self.horizon + 1):
            due = [each for each in inequalities if n < self.horizon or each.over == "state"]
            for batch in self.reachable.batches(n, length, self.worst_free) if due else ():
                for name, findings in examine(due, batch).items():
                    tallies[name].add(findings.count, (check for _, check in findings.notable))
        for tally in tallies.values():
            if check := tally.violation:
                tally.violation = check._replace(history=self.reachable.history(check.n, check.state))
        return tallies

    def _enclosures(self, quantity: Callable[[Stage], Any], n: int) -> list[Rationals]:
        """The quantity on layer n; or a lower and an upper bound on it."""
        if quantity is SQUARED_DISTANCE and has_arrays(self.reachable.strategy):
            parts = []
            for batch in self.reachable.batches(n, _BATCH):
                batch.weights = None
                parts += [at.squared_distance.spread((1, 1, len(places))) for places, at in batch.parts()]
            tops, bottoms = zip(*((part.top[0, 0], part.bottom[0, 0]) for part in parts))
            return [Rationals(np.concatenate(tops), np.concatenate(bottoms))]
        with working_precision(PRECISIONS[1]):
            lower, upper = zip(*(enclosure(to_real(quantity(at))) for at in self.reachable.stages(n)))
        return [Rationals.listing(side) for side in ([lower] if lower == upper else [lower, upper])]

    def maximum(self, quantity: Callable[[Stage], Real] = SQUARED_DISTANCE, n: int | None = None) -> Maximum:
        """The largest expectation of a quantity after n stages; by default of d² at the horizon."""
        n = self.horizon if n is None else to_count(n, "n", 0, self.horizon)
        finals = self._enclosures(quantity, n)
        return _bounds([Induction(self.reachable, self.worst_free, final, n, {}) for final in finals])

    def probability(self, event: Callable[[Stage], bool | Sides], since: int = 0) -> Maximum:
        """The largest probability that an event happens at some stage from `since` to the horizon.

        The event returns a bool, or two sides (left, right) for left <= right.
        """

        def happens(at: Stage) -> tuple[bool, bool]:
            if not isinstance(sides := event(at), tuple):
                return bool(sides), bool(sides)
            order = sign(to_real(sides[1]) - to_real(sides[0]))
            if order is None:
                order = compare(lambda: event(Stage(at.strategy, at.n, at.state))).sign  # type: ignore[arg-type,return-value]
            return order in (0, 1), order != -1

        return self._reaching(lambda n: list(np.array(list(map(happens, self.reachable.stages(n)))).T), since)

    def tail(self, eta: Fraction, since: int) -> Maximum:
        """The largest probability that d >= η at some stage from `since` to the horizon."""
        level = Rationals.of(eta**2)
        return self._reaching(
            lambda n: [~(level > d2) for d2 in self._enclosures(SQUARED_DISTANCE, n)], since
        )

    def _reaching(self, masks: Callable[[int], list[Array]], since: int) -> Maximum:
        """`masks(n)` starts with where the event surely happens, and ends with where it may."""
        found = {n: masks(n) for n in range(to_count(since, "since", 0, self.horizon), self.horizon + 1)}
        certain = all((layer[0] == layer[-1]).all() for layer in found.values())
        inductions = []
        for side in (0,) if certain else (0, -1):
            stops = {n: layer[side] for n, layer in found.items()}
            final = Rationals(stops[self.horizon].astype(int)).spread(stops[self.horizon].shape)
            inductions.append(Induction(self.reachable, self.worst_free, final, self.horizon, stops))
        return _bounds(inductions)


def _bounds(inductions: Sequence[Induction]) -> Maximum:
    return Maximum(inductions[0].value, inductions[-1].value, inductions[0].nature)
