"""Calibration as internal regret for the loss ‖ω − p_ℓ‖² − ν_ℓ (Perchet 2014, Section 4.2)."""

from fractions import Fraction
from itertools import permutations
from typing import Any

from exactgames.exact.balls import Real
from exactgames.exact.errors import unknown
from exactgames.model.game import Game
from exactgames.reductions.reduction import check_size
from exactgames.strategies.calibration.forecaster import GridForecaster, counted, outcomes_of
from exactgames.strategies.calibration.grids import Grid, label, squared_distance, to_grid
from exactgames.strategies.machine import Averaging, State, Weights
from exactgames.strategies.regret.family import PhiRegretMatching, RegretStrategy
from exactgames.strategies.regret.leaders import ExponentialWeights

_RULES = {"regret-matching": PhiRegretMatching, "exponential-weights": ExponentialWeights}


def brier_game(grid: Grid, columns: tuple[str, ...] | None = None) -> Game:
    """The scalar game in which forecast ℓ and outcome ω pay ν_ℓ − ‖ω − p_ℓ‖²."""
    payoffs = [[-power for power in row] for row in zip(*map(grid.powers, grid.outcomes))]
    return Game(payoffs, list(map(label, grid.points)), columns)


class ByRegret(GridForecaster, Averaging):
    """A regret strategy of the Brier game, with the counts of forecasts and outcomes as its memory."""

    def __init__(self, grid: Grid, learner: RegretStrategy) -> None:
        Averaging.__init__(self, learner.game, learner.target)
        self.grid, self.learner = grid, learner
        self.memory = (0,) * (len(self.rows) * len(self.columns))

    def weights(self, state: State) -> Weights:
        return self.learner.weights(state)

    def remember(self, state: State, a: int, b: int) -> tuple[int, ...]:
        return counted(state[self.summed.stop :], a * len(self.columns) + b)

    def quantities(self, state: State) -> dict[str, Real]:
        return {"score": self.learner.positive_regret(state)} | super().quantities(state)


class GridCalibration(ByRegret):
    """Keep the mean outcome after each forecast in its cell of a weighted grid (Perchet 2014, Thm 4.3).

    `rule` is the strategy without internal regret: "regret-matching" or "exponential-weights".
    """

    def __init__(
        self, game: Any = 2, grid: Any = 4, weights: Any = None, rule: str = "regret-matching"
    ) -> None:
        if rule not in _RULES:
            raise unknown("rule", str(rule), _RULES)
        outcomes = outcomes_of(game)
        grid = to_grid(grid, len(outcomes), weights)
        super().__init__(grid, _RULES[rule](brier_game(grid, outcomes), "internal"))


class NeighbourCalibration(ByRegret):
    """Match only the regrets between nearest neighbours of the grid (Perchet 2014, proof of Prop 4.5).

    These regrets vanish, but they may not determine the cells. `MinimaxCalibration` has the proposition's
    rate.
    """

    def __init__(self, game: Any = 2, grid: Any = 4) -> None:
        outcomes = outcomes_of(game)
        grid = to_grid(grid, len(outcomes))
        check_size(len(grid.points), len(outcomes), 2 * len(grid.points))
        pairs = permutations(enumerate(grid.points), 2)
        gaps = {(old, new): squared_distance(p, q) for (old, p), (new, q) in pairs}
        step = min(gaps.values(), default=Fraction(0))
        maps = [{old: new} for (old, new), gap in gaps.items() if gap == step]
        super().__init__(grid, PhiRegretMatching(brier_game(grid, outcomes), maps or "internal"))
