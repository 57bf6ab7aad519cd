"""Calibration from internal regret, and approachability from calibration.

Without internal regret for the loss ‖ω − p_ℓ‖² − ν_ℓ, forecasts are calibrated (Perchet 2014, Section 4.2). Replying
to such forecasts of Nature's mix approaches a convex set (Section 4.4; Sorin 2015, after Foster and Vohra 1997).
"""

from fractions import Fraction
from itertools import permutations
from typing import Any

from exactgames.exact.balls import Real
from exactgames.exact.errors import InputError, unknown
from exactgames.exact.vectors import Vector, dot, over_common_denominator
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.reductions.reduction import check_size
from exactgames.sets.convex import ConvexSet
from exactgames.strategies.blackwell import Blackwell
from exactgames.strategies.calibration.forecaster import GridForecaster, counted
from exactgames.strategies.calibration.grids import Grid, as_law, label, squared_distance, to_grid
from exactgames.strategies.calibration.scores import Bin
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

    def follow(self, grid: Grid, learner: RegretStrategy) -> None:
        """The rest of the construction, once a subclass has chosen these."""
        Averaging.__init__(self, learner.game, learner.target)
        self.grid, self.learner = grid, learner
        self.memory = (0,) * (len(self.rows) * len(self.columns))

    def weights(self, state: State) -> Weights:
        return self.learner.weights(state)

    def remember(self, state: State, a: int, b: int) -> tuple[int, ...]:
        return counted(self.remembered(state), a * len(self.columns) + b)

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
        super().__init__(game)
        grid = to_grid(grid, len(self.columns), weights)
        self.follow(grid, _RULES[rule](brier_game(grid, self.columns), "internal"))


class NeighbourCalibration(ByRegret):
    """Match only the regrets between nearest neighbours of the grid (Perchet 2014, proof of Prop 4.5).

    These regrets vanish, but they may not determine the cells. `MinimaxCalibration` has the proposition's
    rate.
    """

    def __init__(self, game: Any = 2, grid: Any = 4) -> None:
        super().__init__(game)
        grid = to_grid(grid, len(self.columns))
        check_size(len(grid.points), len(self.columns), 2 * len(grid.points))
        pairs = permutations(enumerate(grid.points), 2)
        gaps = {(old, new): squared_distance(p, q) for (old, p), (new, q) in pairs}
        step = min(gaps.values(), default=Fraction(0))
        maps = [{old: new} for (old, new), gap in gaps.items() if gap == step]
        self.follow(grid, PhiRegretMatching(brier_game(grid, self.columns), maps or "internal"))


class FromCalibration(Averaging):
    """Make calibrated forecasts y of Nature's mix, and play a mix x with g(x, y) in the convex target.

    A row is a forecast together with an action of its reply. The memory is the forecaster's state.
    """

    def __init__(self, game: Any, target: Any = None, grid: Any = 4) -> None:
        from exactgames.approach.decide import decide

        game, target = read_question(game, target)
        if not isinstance(target, ConvexSet):
            raise InputError("the target must be convex")
        self.forecaster = GridCalibration(game, grid)
        decision: Any = decide(game, target)
        if not decision.approachable or decision.response is None:
            raise InputError("the target must be approachable, with a reply to each mix of Nature")
        laws = list(map(as_law, self.forecaster.grid.points))
        self.replies: list[Vector] = list(map(decision.response, laws))
        self.original, self.reading = game, game.reading
        self.aims = [game.payoff(x, y) for x, y in zip(self.replies, laws)]
        self.pairs = [
            (cell, a) for cell, x in enumerate(self.replies) for a, chance in enumerate(x) if chance
        ]
        self._chances, _ = over_common_denominator([self.replies[cell][a] for cell, a in self.pairs])
        rows = [f"{game.rows[a]} at {self.forecaster.rows[cell]}" for cell, a in self.pairs]
        payoffs = [game.payoffs[a] for _, a in self.pairs]
        super().__init__(Game(payoffs, rows, game.columns, game.coordinates), target)
        self.memory = (self.forecaster.start,)
        regrets = [self.forecaster.game.payoffs[cell] for cell, _ in self.pairs]
        self.guide = Blackwell(Game(regrets, rows, game.columns), self.forecaster.target)
        """The forecaster's regrets as a game with these rows, in which its inequalities are checked."""

    def guide_state(self, state: State) -> State:
        return state[-1][: self.forecaster.summed.stop]

    def weights(self, state: State) -> Weights:
        forecasts = self.forecaster.played(state[-1])
        return [forecasts[cell] * chance for (cell, _), chance in zip(self.pairs, self._chances)]

    def remember(self, state: State, a: int, b: int) -> tuple[State]:
        return (self.forecaster.step(state[-1], self.pairs[a][0], b),)

    def aim(self, state: State) -> Vector:
        """Σ f·g(x, y) over the forecasts y made: a point of the target, by convexity."""
        stages = list(map(sum, self.forecaster.counts(state[-1])))
        return tuple(Fraction(dot(stages, values), state[0]) for values in zip(*self.aims))

    def reliability(self, state: State) -> list[Bin]:
        return self.forecaster.reliability(state[-1])
