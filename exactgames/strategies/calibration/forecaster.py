"""What the forecasters share. The outcomes that they forecast are the columns of a game."""

from collections.abc import Sequence
from fractions import Fraction
from numbers import Number
from typing import Any

from exactgames.exact.balls import Real
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Vector, dot
from exactgames.strategies.calibration.grids import Grid
from exactgames.strategies.calibration.scores import Bin, Record
from exactgames.strategies.machine import State, Strategy, game_as_given
from exactgames.tables.arguments import to_count

# A guard against a slip: grids and fixed points are out of reach long before this.
MAX_OUTCOMES = 100


class Forecaster(Strategy):
    """A strategy whose columns are the outcomes: those of a game, or 0, 1, ... if `game` is their number."""

    def __init__(self, game: Any) -> None:
        if isinstance(game, Number | str):
            self.columns = tuple(map(str, range(to_count(game, "outcomes", 2, MAX_OUTCOMES))))
            return
        game = game_as_given(game)
        if not 2 <= len(game.columns) <= MAX_OUTCOMES:
            raise InputError(
                f"the outcomes are the game's columns, of which there must be 2 to {MAX_OUTCOMES}"
            )
        self.columns, self.reading = game.columns, game.reading


def counted(counts: tuple[int, ...], place: int) -> tuple[int, ...]:
    """The counts with one more at that place."""
    return (*counts[:place], counts[place] + 1, *counts[place + 1 :])


class GridForecaster(Forecaster):
    """A forecaster whose rows are the forecasts of a grid."""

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
