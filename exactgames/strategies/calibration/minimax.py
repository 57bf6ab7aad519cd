"""Calibration to within ε at the rate 1/√n, whatever ε (Perchet 2014, Prop 4.5)."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, isqrt
from operator import le
from typing import Any

from exactgames.exact.balls import Real, sqrt
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import primitive
from exactgames.exact.words import text
from exactgames.solvers.lp import solve_game
from exactgames.strategies.calibration.forecaster import GridForecaster, counted, outcomes_of
from exactgames.strategies.calibration.grids import Grid, label, to_grid
from exactgames.strategies.machine import State, Weights
from exactgames.strategies.regret.blocks import ceil_root
from exactgames.strategies.regret.family import STATES_CACHED
from exactgames.tables.arguments import to_positive

# Roots are rounded to this many binary places when the mix is chosen. With two outcomes they are exact; with
# more, the variance of an outcome is below its bound by far more than the rounding.
_ROOT_BITS = 16


class MinimaxCalibration(GridForecaster):
    """Play the mix that minimises the largest expected rise of the squared errors beyond ε.

    These sum to Ψ = Σ((‖S_ℓ‖ − εN_ℓ)⁺)², with S_ℓ = Σ(ω − p_ℓ) on the N_ℓ stages of forecast ℓ. Against a law
    q, a forecast within ε of q raises Ψ by at most the variance of q. By the minimax theorem one mix does as
    well against every outcome, so EΨ <= n, or n/4 with two outcomes. Any ε-grid will do.

    The state is (n, *counts).
    """

    def __init__(self, game: Any = 2, epsilon: Any = "1/10", grid: Any = None) -> None:
        self.columns, self.epsilon = outcomes_of(game), to_positive(epsilon, "epsilon")
        size, cells = len(self.columns), 1 / (2 * self.epsilon)
        if grid is None:
            self.grid = (
                Grid.midpoints(ceil(cells))
                if size == 2
                else Grid.regular(ceil_root(ceil(size * cells**2)), size)
            )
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
