"""How well forecasts matched the outcomes (Perchet 2014, Section 3)."""

import numbers
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, combinations_with_replacement, product
from math import lcm, prod
from operator import add
from typing import Any, NamedTuple

from exactgames.exact.balls import Real, maximum, sqrt
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.numbers import to_fraction
from exactgames.exact.result import Displayed
from exactgames.exact.vectors import Matrix, Vector, dot, primitive
from exactgames.strategies.calibration import grids
from exactgames.strategies.calibration.grids import Grid, as_forecast, as_law, point_masses, squared_distance
from exactgames.tables.arguments import to_count, to_entries, to_positive, to_vector
from exactgames.tables.choices import Reading
from exactgames.tables.containers import is_sequence, read_array

# Forecasts with unrelated denominators would otherwise make every sum as long as the table.
MAX_DENOMINATOR_BITS = 4096
# Boxes times forecasts. Their number grows as a power of the number of outcomes.
MAX_BOX_WORK = 2_000_000


class Bin(NamedTuple):
    """A forecast, the mean of the outcomes that followed it, and how often it was made."""

    forecast: Vector
    mean: Vector
    stages: int


class _Error(NamedTuple):
    """A forecast p, its count N, and S = Σ(ω − p) on its stages; p and S in the record's unit."""

    forecast: tuple[int, ...]
    stages: int
    total: tuple[int, ...]


@dataclass(frozen=True)
class Record(Displayed):
    """How often each outcome followed each forecast. Norms are Euclidean unless a score says otherwise.

    Below, f is the frequency of a forecast p, and ω̄ the mean outcome after it. With two outcomes every score
    is a Fraction; with more, one that holds a root is a `Ball`.

    >>> record = Record.of(["1/4", "1/4", "3/4", "3/4"], [0, 1, 1, 1])
    >>> record.mean_error(), record.brier()
    (Fraction(1, 4), Fraction(3, 16))
    """

    counts: Mapping[Vector, Sequence[int]]
    outcomes: Matrix
    names: tuple[str, ...] = field(default=(), compare=False)
    """Of the outcomes, if they have any."""
    reading: Reading = field(default=(), compare=False)

    @classmethod
    def of(cls, forecasts: Any, outcomes: Any) -> "Record":
        """Forecasts are laws, or chances of outcome 1 of two. Outcomes are numbered from 0.

        If the forecasts are a data frame, an outcome is instead the label of one of its columns.
        """
        if not is_sequence(forecasts) or not is_sequence(outcomes):
            raise InputError("a record needs a list of forecasts and a list of outcomes")
        table = read_array(forecasts if hasattr(forecasts, "shape") else list(forecasts), "forecasts")
        made = [grids.to_forecast(p, f"forecasts[{i}]") for i, p in enumerate(table.entries)]
        given = outcomes if hasattr(outcomes, "shape") else list(outcomes)
        happened = to_entries(given, "outcomes", table.rows)
        if not made or len(made) != len(happened) or len(set(map(len, made))) > 1:
            raise InputError("a record needs one outcome for each forecast, and forecasts of one length")
        size = len(as_law(made[0]))
        labels = list(table.columns) if table.columns is not None and len(table.columns) == size else None
        counts: dict[Vector, list[int]] = defaultdict(lambda: [0] * size)
        for i, (forecast, outcome) in enumerate(zip(made, happened)):
            counts[forecast][_outcome(outcome, labels, size, f"outcomes[{i}]")] += 1
        names = () if isinstance(table.columns, range) else tuple(map(str, labels or ()))
        return cls(dict(counts), point_masses(size), names)

    @cached_property
    def stages(self) -> int:
        return sum(map(sum, self.counts.values()))

    @cached_property
    def _unit(self) -> int:
        unit = 1
        for denominator in {entry.denominator for p in (*self.counts, *self.outcomes) for entry in p}:
            if (unit := lcm(unit, denominator)).bit_length() > MAX_DENOMINATOR_BITS:
                raise InputError(
                    f"the forecasts' common denominator is beyond the limit of {MAX_DENOMINATOR_BITS} bits: "
                    "round them to a grid"
                )
        return unit

    def _scaled(self, vector: Vector) -> tuple[int, ...]:
        return tuple([entry.numerator * (self._unit // entry.denominator) for entry in vector])

    @cached_property
    def _errors(self) -> list[_Error]:
        coordinates, errors = list(zip(*map(self._scaled, self.outcomes))), []
        for forecast, counts in self.counts.items():
            if stages := sum(counts):
                p = self._scaled(forecast)
                totals = [dot(counts, values) - stages * entry for values, entry in zip(coordinates, p)]
                errors.append(_Error(p, stages, tuple(totals)))
        return sorted(errors)

    @cached_property
    def _scale(self) -> Fraction:
        """The factor that turns a sum over the stages, in units, into an average."""
        return Fraction(1, self._unit * self.stages or 1)

    def bins(self) -> list[Bin]:
        """The points of a calibration diagram, ordered by forecast."""
        return [
            Bin(
                tuple(Fraction(entry, self._unit) for entry in p),
                tuple(Fraction(stages * entry + s, stages * self._unit) for entry, s in zip(p, total)),
                stages,
            )
            for p, stages, total in self._errors
        ]

    def rounded(self, steps: Any) -> "Record":
        """The record with each forecast moved to a nearest multiple of 1/steps; a binary tie goes up."""
        steps = to_count(steps, "steps")
        merged: dict[tuple[int, ...], Sequence[int]] = {}
        for forecast, counts in self.counts.items():
            total = sum(law := primitive(as_law(forecast)))
            node, remainders = map(list, zip(*[divmod(steps * weight, total) for weight in law]))
            for _, k in sorted(zip(remainders, range(len(law))), reverse=True)[: steps - sum(node)]:
                node[k] += 1
            key = tuple(node)
            merged[key] = tuple(map(add, counts, merged[key])) if key in merged else counts
        forecasts = (as_forecast([Fraction(k, steps) for k in node]) for node in merged)
        return Record(dict(zip(forecasts, merged.values())), self.outcomes, self.names, self.reading)

    def brier(self) -> Fraction:
        """The mean of ‖ω − p‖² over the stages."""
        squares = [dot(outcome, outcome) for outcome in map(self._scaled, self.outcomes)]
        total = dot(squares, map(sum, zip(*self.counts.values())))
        total -= sum(2 * dot(p, s) + stages * dot(p, p) for p, stages, s in self._errors)
        return self._scale * total / self._unit

    def squared_error(self) -> Fraction:
        """Σ f‖ω̄ − p‖²: the part of the Brier score that recalibration would remove."""
        by_count: Counter[int] = Counter()
        for _, stages, total in self._errors:
            by_count[stages] += dot(total, total)
        return self._scale * sum(Fraction(v, stages) for stages, v in by_count.items()) / self._unit

    def mean_error(self) -> Real:
        """Σ f‖ω̄ − p‖."""
        return self._scale * sum(_norm(error.total) for error in self._errors)

    def largest_error(self, epsilon: Any = 0) -> Real:
        """The largest f(‖ω̄ − p‖ − ε), or 0 (Perchet 2014, Prop 4.5; with ε = 0, Sorin 2015)."""
        margin = to_fraction(epsilon) * self._unit
        worst = {stages: 0 for _, stages, _ in self._errors}
        for _, stages, total in self._errors:
            worst[stages] = max(worst[stages], dot(total, total))
        return self._scale * maximum(0, *(sqrt(v) - margin * stages for stages, v in worst.items()))

    def grid_score(self, grid: Grid, *, squared: bool = True) -> Real:
        """The largest f(‖ω̄ − p_ℓ‖² − ν_ℓ − min_k(‖ω̄ − p_k‖² − ν_k)) (Perchet 2014, Thm 4.3, Remark 4.4).

        Unless `squared`, distances stand in place of the squares, and weights play no part (Def 3.2).
        """
        places, scores = {p: k for k, p in enumerate(grid.points)}, list[Real]()
        for forecast, mean, stages in self.bins():
            if forecast not in places:
                raise InputError("a forecast of the record is not on the grid")
            powers = grid.powers(mean) if squared else [squared_distance(mean, p) for p in grid.points]
            own, least = powers[places[forecast]], min(powers)
            gap = own - least if squared or own == least else sqrt(own) - sqrt(least)
            scores.append(gap * Fraction(stages, self.stages))
        return maximum(0, *scores)

    def weighted_score(self, weight: Callable[[Vector], Any]) -> Real:
        """‖Σ g(p)(ω − p)‖/n for a weight g, such as the indicator of a set (Perchet 2014, Section 3.3)."""
        weights = [weight(entry.forecast) for entry in self.bins()]
        exact = [to_fraction(int(w) if isinstance(w, bool) else w) for w in weights]
        totals = [dot(exact, values) for values in zip(*(error.total for error in self._errors))]
        return self._scale * sqrt(dot(totals, totals))

    def ball_score(self, epsilon: Any, center: Any = None) -> Real:
        """f(‖p̄ − ω̄‖ − ε) on the forecasts within ε of `center` (Perchet 2014, Def 3.1).

        With two outcomes the centre may be left out: the score is then the largest over all centres, or 0.
        """
        radius = to_positive(epsilon, "epsilon")
        if center is not None:
            middle = to_vector(center, "center", len(self.outcomes[0]))
            inside = {p for p in self.counts if squared_distance(p, middle) <= radius**2}
            share = Fraction(sum(sum(self.counts[p]) for p in inside), self.stages or 1)
            return self.weighted_score(inside.__contains__) - radius * share
        if self.outcomes != point_masses(2):
            raise InputError("center: is needed with more than two outcomes")
        units, finer = (radius * self._unit).as_integer_ratio()
        return max(self._windows(units, finer)) * self._scale / finer

    def _windows(self, radius: int, finer: int) -> Iterator[int]:
        """|S| − εN in a window whose centre crosses [0, 1], in units of 1/(finer·unit)."""
        # At one centre, forecasts enter before the window is measured, and leave before it is measured again.
        events: dict[tuple[int, bool], list[int]] = defaultdict(lambda: [0, 0])
        for (p,), stages, (total,) in self._errors:
            for place, sign in ((max(p * finer - radius, 0), 1), (p * finer + radius, -1)):
                change = events[place, sign < 0]
                change[:] = change[0] + sign * stages, change[1] + sign * total * finer
        count = error = 0
        yield 0
        for event in sorted(events):
            if event >= (finer * self._unit, True):
                return
            count, error = count + events[event][0], error + events[event][1]
            yield abs(error) - radius * count

    def set_score(self) -> Fraction:
        """The largest ‖Σ 1{p ∈ F}(ω − p)‖∞/n over all sets F (Perchet 2014, Def 3.3 and Thm 4.4)."""
        columns = zip(*(error.total for error in self._errors))
        return self._scale * max((sum(map(abs, s)) + abs(sum(s)) for s in columns), default=0) / 2

    def box_score(self) -> Fraction | None:
        """The same over boxes, or intervals with two outcomes (Thm 4.5). None past a limit of work."""
        ticks = [sorted(set(values)) for values in zip(*(error.forecast[:-1] for error in self._errors))]
        boxes = prod(len(values) * (len(values) + 1) // 2 for values in ticks)
        if ticks and boxes * len(self._errors) > MAX_BOX_WORK:
            return None
        by_last, best = sorted(self._errors, key=lambda error: error.forecast[-1]), 0
        for sides in product(*(combinations_with_replacement(values, 2) for values in ticks)):
            # Forecasts with one last coordinate enter together, so only the last running sum of each counts.
            inside = [
                e for e in by_last if all(low <= p <= high for p, (low, high) in zip(e.forecast, sides))
            ]
            for totals in zip(*(error.total for error in inside)):
                running = dict(zip((error.forecast[-1] for error in inside), accumulate(totals))).values()
                best = max(best, max(0, *running) - min(0, *running))
        return self._scale * best

    def smooth_score(self, steps: Any) -> Real:
        """The largest `weighted_score` of a hat function of the regular grid (Perchet 2014, Section 3.3)."""
        steps = to_count(steps, "steps")
        sums: dict[tuple[int, ...], list[int]] = defaultdict(lambda: [0] * len(self.outcomes[0]))
        for p, _, total in self._errors:
            for node, weight in grids.hats(p if p[1:] else (self._unit - p[0], *p), steps).items():
                sums[node] = [old + weight * entry for old, entry in zip(sums[node], total)]
        return self._scale / self._unit * sqrt(max((dot(s, s) for s in sums.values()), default=0))


def _outcome(outcome: Any, labels: Sequence[Any] | None, size: int, name: str) -> int:
    if is_sequence(outcome):
        raise InputError(
            f"{name}: one outcome is needed; read_forecasts takes a table with columns of 0 and 1"
        )
    if labels is None:
        is_boolean = str(outcome) in ("True", "False") and not isinstance(outcome, str)  # numpy's too
        return to_count(int(outcome) if is_boolean else outcome, name, 0, size - 1)
    for k, label in enumerate(labels):
        if str(label) == str(outcome) or (isinstance(outcome, numbers.Real) and label == outcome):
            return k
    with located(name):
        raise unknown("outcome", str(outcome), map(str, labels))


def _norm(vector: Sequence[int]) -> Real:
    return abs(vector[0]) if len(vector) == 1 else sqrt(dot(vector, vector))
