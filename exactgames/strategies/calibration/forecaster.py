"""What the forecasters share. The outcomes that they forecast are the columns of a game."""

from collections.abc import Sequence
from fractions import Fraction
from numbers import Number
from typing import Any

from exactgames.exact.balls import Real
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Vector, dot
from exactgames.model.question import to_game
from exactgames.strategies.calibration.grids import Grid
from exactgames.strategies.calibration.scores import Bin, Record
from exactgames.strategies.machine import State, Strategy
from exactgames.tables.arguments import to_count

MAX_OUTCOMES = 100


def outcomes_of(game: Any) -> tuple[str, ...]:
    """The labels of the outcomes: the columns of a game, or 0, 1, ... if `game` is their number."""
    if isinstance(game, Number | str):
        return tuple(map(str, range(to_count(game, "outcomes", 2, MAX_OUTCOMES))))
    if not 2 <= len(columns := to_game(game).columns) <= MAX_OUTCOMES:
        raise InputError(f"the outcomes are the game's columns, of which there must be 2 to {MAX_OUTCOMES}")
    return columns


def counted(counts: tuple[int, ...], place: int) -> tuple[int, ...]:
    return (*counts[:place], counts[place] + 1, *counts[place + 1 :])


class GridForecaster(Strategy):
    """A strategy whose rows are the forecasts of a grid, and whose columns are the outcomes."""

    grid: Grid

    def counts(self, state: State) -> Sequence[Sequence[int]]:
        """How often each outcome followed each forecast. By default the state ends with these, row by row."""
        width = len(self.columns)
        return list(zip(*[iter(state[-width * len(self.rows) :])] * width))

    def record(self, state: State) -> Record:
        return Record(dict(zip(self.grid.points, self.counts(state))), self.grid.outcomes)

    def reliability(self, state: State) -> list[Bin]:
        return self.record(state).bins()

    def forecast(self, state: State) -> Vector:
        """The mean of the next forecast."""
        weights = self.played(state)
        return tuple(Fraction(dot(weights, values), sum(weights)) for values in zip(*self.grid.points))

    def quantities(self, state: State) -> dict[str, Real]:
        record = self.record(state)
        return {"brier": record.brier(), "error": record.mean_error()}
