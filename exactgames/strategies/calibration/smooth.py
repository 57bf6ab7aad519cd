"""Deterministic smooth calibration, and its rounding (Perchet 2014, Section 3.3 and Thm 4.7)."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from exactgames.exact.balls import Real
from exactgames.exact.vectors import Vector, dot
from exactgames.strategies.calibration.fixed_points import TOTAL, LatticeLaw, fixed_point
from exactgames.strategies.calibration.forecaster import Forecaster, GridForecaster, counted
from exactgames.strategies.calibration.grids import Grid, as_forecast, as_law, hats, label
from exactgames.strategies.machine import STATES_CACHED, State, Weights
from exactgames.tables.arguments import to_count

TOLERANCE = Fraction(1, 16)
"""How far Σ μ_v(p)⟨S_v, ω − p⟩ may be above 0. Exact roots would double the state's digits at each stage."""


class SmoothCalibration(Forecaster):
    """Forecast, without chance, a law p at which Σ μ_v(p)⟨S_v, ω − p⟩ is at most about 0 for every outcome ω.

    The μ_v are the hat functions of a regular grid, and S_v = Σ μ_v(p)(ω − p) over the past. The state is
    (n, the S_v in units of 1/TOTAL²). There is one row, and `forecast` gives p.

    >>> strategy = SmoothCalibration(2, grid=2)
    >>> strategy.forecast(strategy.step(strategy.start, 0, 1))
    (Fraction(3, 4),)
    """

    def __init__(self, game: Any = 2, grid: Any = 4) -> None:
        super().__init__(game)
        self.rows, self.steps = ("forecast",), to_count(grid, "grid")
        self.grid = Grid.regular(self.steps, len(self.columns))
        nodes = (tuple(int(self.steps * chance) for chance in as_law(p)) for p in self.grid.points)
        self._places = {node: place for place, node in enumerate(nodes)}
        self._skipped = int(len(self.columns) == 2)  # norms then leave out the first outcome's chance
        self.start = (0, ((0,) * len(self.columns),) * len(self._places))
        self.law = lru_cache(STATES_CACHED)(self._law)

    def hat_weights(self, law: LatticeLaw) -> list[tuple[int, int]]:
        """The places in the grid where μ_v(law) > 0, and its values times TOTAL."""
        return [(self._places[node], weight) for node, weight in hats(law, self.steps).items()]

    def drifts(self, sums: Sequence[Sequence[int]], law: LatticeLaw) -> list[int]:
        """Σ μ_v(p)⟨S_v, ω − p⟩ for each outcome ω, in units of 1/TOTAL⁴."""
        pull = [0] * len(law)
        for place, weight in self.hat_weights(law):
            pull = [old + weight * entry for old, entry in zip(pull, sums[place])]
        pull[: self._skipped] = [0] * self._skipped
        mean = dot(pull, law)
        return [TOTAL * entry - mean for entry in pull]

    def _law(self, sums: Sequence[Sequence[int]]) -> LatticeLaw:
        return fixed_point(lambda law: self.drifts(sums, law), len(self.columns), int(TOLERANCE * TOTAL**4))

    def forecast(self, state: State) -> Vector:
        return as_forecast([Fraction(weight, TOTAL) for weight in self.law(state[1])])

    def weights(self, state: State) -> Weights:
        return (1,)

    def step(self, state: State, a: int, b: int) -> State:
        law, sums = self.law(state[1]), list(state[1])
        error = [TOTAL * (outcome == b) - chance for outcome, chance in enumerate(law)]
        for place, weight in self.hat_weights(law):
            sums[place] = tuple([old + weight * entry for old, entry in zip(sums[place], error)])
        return state[0] + 1, tuple(sums)

    def smooth_square(self, state: State) -> Fraction:
        """Σ‖S_v‖²/n²."""
        entries = [entry for total in state[1] for entry in total[self._skipped :]]
        return Fraction(dot(entries, entries), (state[0] * TOTAL**2) ** 2 or 1)

    def squared_distance(self, state: State) -> Real:
        return self.smooth_square(state)


class RoundedCalibration(GridForecaster, SmoothCalibration):
    """Draw a corner v of the simplex around the smooth forecast p, with chance μ_v(p): almost deterministic.

    The state is the smooth one, followed by the counts of the forecasts drawn and their outcomes.
    """

    def __init__(self, game: Any = 2, grid: Any = 4) -> None:
        super().__init__(game, grid)
        self.rows = tuple(map(label, self.grid.points))
        self.start += (0,) * (len(self.rows) * len(self.columns))

    def weights(self, state: State) -> Weights:
        chances = dict(self.hat_weights(self.law(state[1])))
        return [chances.get(place, 0) for place in range(len(self.rows))]

    def step(self, state: State, a: int, b: int) -> State:
        return super().step(state, a, b) + counted(state[2:], a * len(self.columns) + b)

    def squared_distance(self, state: State) -> Real:
        """Σ(f‖ω̄ − v‖)² over the corners v."""
        total = sum(map(self.grid.squared_error, range(len(self.rows)), self.counts(state)))
        return Fraction(total, (state[0] * self.grid.unit) ** 2 or 1)
