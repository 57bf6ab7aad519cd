"""Forecasters that steer their errors to a set, as Blackwell's strategy steers payoffs."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import ceil, comb, isqrt
from operator import le
from typing import Any

from exactgames.exact.balls import Real, sqrt
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import primitive
from exactgames.exact.words import text
from exactgames.model.game import Game
from exactgames.reductions.calibration import calibration_game
from exactgames.reductions.reduction import check_size
from exactgames.sets.shapes import box
from exactgames.solvers.lp import solve_game
from exactgames.strategies.calibration.forecaster import GridForecaster, counted
from exactgames.strategies.calibration.grids import Grid, label, to_grid
from exactgames.strategies.machine import STATES_CACHED, Averaging, State, Weights
from exactgames.strategies.potentials import SoftMax
from exactgames.strategies.regret.gradient import ceil_root
from exactgames.tables.arguments import to_count, to_positive


class Foster(GridForecaster, Averaging):
    """Forecast the centre of an interval that holds its mean outcome, or mix two neighbours, by bisection.

    This is Foster's algorithm for two outcomes (Foster 1999; Perchet 2014, Section 3.1.2).
    The `cells` intervals have half-width ε = 1/(2·cells). The sums of the state are, for each one, the excess
    e = Σ(ω − p − ε) and the deficit d = Σ(p − ε − ω) on its stages. Where an excess e is followed by a
    deficit d, the lower forecast has weight d and the upper e, so that their expected changes cancel.

    >>> strategy = Foster(2, cells=2)
    >>> strategy.mixed(strategy.step(strategy.start, 0, 1))
    (Fraction(0, 1), Fraction(1, 1))
    """

    def __init__(self, game: Any = 2, cells: Any = 5) -> None:
        super().__init__(game)
        if len(outcomes := self.columns) != 2:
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


# Roots are rounded to this many binary places when the mix is chosen. With two outcomes they are exact; with
# more, the variance of an outcome is below its bound by far more than the rounding.
_ROOT_BITS = 16


class MinimaxCalibration(GridForecaster):
    """Play the mix that minimises the largest expected rise of the squared errors beyond ε.

    These sum to Ψ = Σ((‖S_ℓ‖ − εN_ℓ)⁺)², with S_ℓ = Σ(ω − p_ℓ) on the N_ℓ stages of forecast ℓ. Against a law
    q, a forecast within ε of q raises Ψ by at most the variance of q. By the minimax theorem one mix does as
    well against every outcome, so EΨ <= n, or n/4 with two outcomes. Any ε-grid will do
    (Perchet 2014, Prop 4.5). The state is (n, *counts).
    """

    def __init__(self, game: Any = 2, epsilon: Any = "1/10", grid: Any = None) -> None:
        super().__init__(game)
        self.epsilon = to_positive(epsilon, "epsilon")
        size, cells = len(self.columns), 1 / (2 * self.epsilon)
        if grid is None and size == 2:
            self.grid = Grid.midpoints(ceil(cells))
        elif grid is None:
            self.grid = Grid.regular(ceil_root(ceil(size * cells**2)), size)
        else:
            self.grid = to_grid(grid, size)
            if self.grid.squared_radius > self.epsilon**2:
                raise InputError(
                    f"grid: some forecast is farther than {text(self.epsilon)} from all its points"
                )
        self.rows = tuple(map(label, self.grid.points))
        self.start = (0,) * (1 + len(self.rows) * size)
        cache = lru_cache(STATES_CACHED + 4 * len(self.rows))
        self._error, self._rises = cache(self._error_of), cache(self._rises_of)

    def _error_of(self, cell: int, counts: Sequence[int]) -> tuple[int, int]:
        """‖S‖² and εN, in units of the grid's unit times the denominator of ε."""
        radius, finer = self.epsilon.as_integer_ratio()
        return self.grid.squared_error(cell, counts) * finer**2, radius * self.grid.unit * sum(counts)

    def _term(self, cell: int, counts: Sequence[int]) -> Real:
        square, margin = self._error(cell, counts)
        if square <= margin**2:
            return 0
        whole = isqrt(square)  # with two outcomes it is the root, and integers are quicker than fractions
        return ((whole if whole**2 == square else sqrt(square)) - margin) ** 2

    def _rises_of(self, cell: int, counts: tuple[int, ...]) -> tuple[int, ...]:
        def term(counts: tuple[int, ...]) -> int:
            square, margin = self._error(cell, counts)
            if square <= margin**2:
                return 0
            return (square + margin**2 << _ROOT_BITS) - isqrt(4 * square * margin**2 << 2 * _ROOT_BITS)

        now = term(counts)
        return tuple(term(counted(counts, outcome)) - now for outcome in range(len(counts)))

    def weights(self, state: State) -> Weights:
        cells = range(len(self.rows))
        front: dict[tuple[int, ...], int] = {}  # the rows that no other beats at every outcome
        for rises, cell in sorted(zip(map(self._rises, cells, self.counts(state)), cells)):
            if not any(all(map(le, better, rises)) for better in front):
                front[rises] = cell
        mix = primitive(solve_game([[-rise for rise in rises] for rises in front]).row)
        chances = dict(zip(front.values(), mix))
        return [chances.get(cell, 0) for cell in cells]

    def step(self, state: State, a: int, b: int) -> State:
        return (state[0] + 1, *counted(state[1:], a * len(self.columns) + b))

    def squared_distance(self, state: State) -> Real:
        """Ψ/n² = Σ(f(‖ω̄ − p‖ − ε)⁺)²."""
        potential = sum(map(self._term, range(len(self.rows)), self.counts(state)))
        scale = (self.grid.unit * self.epsilon.denominator * state[0]) ** 2 or 1
        return potential * Fraction(1, scale)


# Each box is a coordinate of the game that is played.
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
    score over ε. The state is that of the soft-max strategy, followed by the counts (Perchet 2014, Thm 4.5).
    """

    def __init__(self, game: Any = 2, grid: Any = 4) -> None:
        super().__init__(game)
        steps = to_count(grid, "grid")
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
