"""Calibration on every ball of the sup norm (Perchet 2014, Thm 4.5)."""

from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import comb
from typing import Any

from exactgames.exact.balls import Real
from exactgames.exact.errors import InputError
from exactgames.model.game import Game
from exactgames.reductions.reduction import check_size
from exactgames.sets.shapes import box
from exactgames.strategies.calibration.forecaster import GridForecaster, counted, outcomes_of
from exactgames.strategies.calibration.grids import Grid, label
from exactgames.strategies.machine import State, Weights
from exactgames.strategies.potentials import SoftMax
from exactgames.tables.arguments import to_count

MAX_BOXES = 100_000


def box_sets(grid: Grid) -> list[frozenset[int]]:
    """The different non-empty sets of a grid's forecasts that boxes, such as sup-norm balls, cut out."""
    ticks = [sorted(set(values)) for values in zip(*grid.points)]
    if comb(len(ticks[0]) + 1, 2) ** len(ticks) > MAX_BOXES:
        raise InputError(f"grid: has more boxes than the limit of {MAX_BOXES:,}")
    slabs = [
        [
            frozenset(k for k, p in enumerate(grid.points) if low <= p[i] <= high)
            for low, high in combinations_with_replacement(values, 2)
        ]
        for i, values in enumerate(ticks)
    ]
    return list(filter(None, dict.fromkeys(frozenset.intersection(*sides) for sides in product(*slabs))))


class BoxCalibration(GridForecaster):
    """Keep the mean error on every box of forecasts within ε, by the soft-max strategy on a regular grid.

    Every law is within ε = (1 − 1/Ω)/grid of the grid in the sup norm. The distance is the excess of the box
    score over ε. The state is that of the soft-max strategy, followed by the counts.
    """

    def __init__(self, game: Any = 2, grid: Any = 4) -> None:
        self.columns, steps = outcomes_of(game), to_count(grid, "grid")
        self.grid = Grid.regular(steps, size := len(self.columns))
        self.rows, self.epsilon = tuple(map(label, self.grid.points)), Fraction(size - 1, size * steps)
        sets = box_sets(self.grid)
        check_size(len(self.rows), size, dimension := len(sets) * len(self.grid.points[0]))
        errors = [
            [
                [w - q if k in inside else 0 for inside in sets for w, q in zip(ω, p)]
                for ω in self.grid.outcomes
            ]
            for k, p in enumerate(self.grid.points)
        ]
        target = box([-self.epsilon] * dimension, [self.epsilon] * dimension)
        self.guide = SoftMax(Game(errors, self.rows, self.columns), target)
        self.start = (self.guide.start, *[0] * (len(self.rows) * size))

    def guide_state(self, state: State) -> State:
        return state[0]

    def weights(self, state: State) -> Weights:
        return self.guide.weights(state[0])

    def step(self, state: State, a: int, b: int) -> State:
        return (self.guide.step(state[0], a, b), *counted(state[1:], a * len(self.columns) + b))

    def squared_distance(self, state: State) -> Real:
        return self.guide.squared_distance(state[0])
