"""Approachability from calibration (Perchet 2014, Section 4.4; Sorin 2015, after Foster and Vohra 1997)."""

from fractions import Fraction
from typing import Any

from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Vector, dot, over_common_denominator
from exactgames.model.game import Game
from exactgames.sets.convex import ConvexSet
from exactgames.sets.target import Target
from exactgames.strategies.blackwell import Blackwell
from exactgames.strategies.calibration.by_regret import GridCalibration
from exactgames.strategies.calibration.grids import as_law
from exactgames.strategies.calibration.scores import Bin
from exactgames.strategies.machine import Averaging, State, Weights


class FromCalibration(Averaging):
    """Make calibrated forecasts y of Nature's mix, and play a mix x with g(x, y) in the convex target.

    A row is a forecast together with an action of its reply. The memory is the forecaster's state.
    """

    def __init__(self, game: Game, target: Target, grid: Any = 4) -> None:
        from exactgames.approach.decide import decide

        if not isinstance(target, ConvexSet):
            raise InputError("the target must be convex")
        self.forecaster = GridCalibration(game, grid)
        decision: Any = decide(game, target)
        if not decision.approachable or decision.response is None:
            raise InputError("the target must be approachable, with a reply to each mix of Nature")
        laws = list(map(as_law, self.forecaster.grid.points))
        self.replies: list[Vector] = list(map(decision.response, laws))
        self.original = game
        self.aims = [game.payoff(x, y) for x, y in zip(self.replies, laws)]
        self.pairs = [
            (cell, a) for cell, x in enumerate(self.replies) for a, chance in enumerate(x) if chance
        ]
        self._chances, _ = over_common_denominator([self.replies[cell][a] for cell, a in self.pairs])
        rows = [f"{game.rows[a]} at {self.forecaster.rows[cell]}" for cell, a in self.pairs]
        super().__init__(
            Game([game.payoffs[a] for _, a in self.pairs], rows, game.columns, game.coordinates), target
        )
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
