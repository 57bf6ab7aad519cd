"""Questions about all the plays of a strategy up to a horizon."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from exactgames.exact.balls import PRECISIONS, Real, between, compare, enclosure, sign, working_precision
from exactgames.replay.arrays import Array, Rationals
from exactgames.replay.audit import examine
from exactgames.replay.batch import has_arrays
from exactgames.replay.checks import Tally, to_real
from exactgames.replay.induction import Attaining, Induction
from exactgames.replay.inequality import SQUARED_DISTANCE, Inequality, Sides
from exactgames.replay.reachable import Reachable
from exactgames.replay.stage import Stage
from exactgames.tables.arguments import to_count

_BATCH = 2**16
_SCALAR_BATCH = 512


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
        quick = has_arrays(self.reachable.strategy) and all(
            each.vectorized or each.screen for each in inequalities
        )
        for n in range(self.horizon + 1):
            due = [each for each in inequalities if n < self.horizon or each.over == "state"]
            for batch in (
                self.reachable.batches(n, _BATCH if quick else _SCALAR_BATCH, self.worst_free) if due else ()
            ):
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
            return [
                Rationals(
                    *(
                        np.concatenate([getattr(part, side)[0, 0] for part in parts])
                        for side in ("top", "bottom")
                    )
                )
            ]
        with working_precision(PRECISIONS[1]):
            lower, upper = zip(*(enclosure(to_real(quantity(at))) for at in self.reachable.stages(n)))
        return [Rationals.listing(side) for side in ([lower] if lower == upper else [lower, upper])]

    def maximum(self, quantity: Callable[[Stage], Real] = SQUARED_DISTANCE, n: int | None = None) -> Maximum:
        """The largest expectation of a quantity after n stages; by default of d² at the horizon."""
        n = self.horizon if n is None else to_count(n, "n", 0, self.horizon)
        return _bounds(
            [
                Induction(self.reachable, self.worst_free, final, n, {})
                for final in self._enclosures(quantity, n)
            ]
        )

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
        return self._reaching(
            lambda n: [~(Rationals.of(eta**2) > side) for side in self._enclosures(SQUARED_DISTANCE, n)],
            since,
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
