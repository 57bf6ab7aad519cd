"""Foster's algorithm for two outcomes (Foster 1999; Perchet 2014, Section 3.1.2)."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exactgames.exact.errors import InputError
from exactgames.reductions.calibration import calibration_game
from exactgames.strategies.calibration.forecaster import GridForecaster, outcomes_of
from exactgames.strategies.calibration.grids import Grid
from exactgames.strategies.machine import Averaging, State, Weights
from exactgames.tables.arguments import to_count


class Foster(GridForecaster, Averaging):
    """Forecast the centre of an interval that holds its mean outcome, or mix two neighbours, by bisection.

    The `cells` intervals have half-width ε = 1/(2·cells). The sums of the state are, for each one, the excess
    e = Σ(ω − p − ε) and the deficit d = Σ(p − ε − ω) on its stages. Where an excess e is followed by a
    deficit d, the lower forecast has weight d and the upper e, so that their expected changes cancel.

    >>> strategy = Foster(2, cells=2)
    >>> strategy.mixed(strategy.step(strategy.start, 0, 1))
    (Fraction(0, 1), Fraction(1, 1))
    """

    def __init__(self, game: Any = 2, cells: Any = 5) -> None:
        if len(outcomes := outcomes_of(game)) != 2:
            raise InputError(f"there must be two outcomes, but the game has {len(outcomes)} columns")
        self.grid = Grid.midpoints(to_count(cells, "cells"))
        self.epsilon = Fraction(1, 2 * len(self.grid.points))
        reduction = calibration_game(self.grid.points, outcomes, tolerance=self.epsilon)
        Averaging.__init__(self, reduction.game, reduction.target)

    def weights(self, state: State) -> Weights:
        weights = [0] * len(self.rows)
        # The first deficit and the last excess are never positive, so a change of side lies between the ends.
        low, high = -1, len(weights)
        while high - low > 1:
            cell = (low + high) // 2
            if state[2 * cell + 1] > 0:
                low = cell
            elif state[2 * cell + 2] > 0:
                high = cell
            else:
                weights[cell] = 1
                return weights
        weights[low], weights[high] = state[2 * high + 2], state[2 * low + 1]
        return weights

    def counts(self, state: State) -> Sequence[Sequence[int]]:
        # In units of 2ε: e + d = −N, and e = cells·W − (ℓ + 1)N, with W the count of the second outcome.
        cells, counts = len(self.rows), []
        for cell, (excess, deficit) in enumerate(zip(state[1::2], state[2::2])):
            stages = -(excess + deficit)
            second = (excess + (cell + 1) * stages) // cells
            counts.append((stages - second, second))
        return counts
