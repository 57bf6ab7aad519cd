"""Finite sets of forecasts.

A forecast is a law on the outcomes, and an outcome is its point mass. With two outcomes both are one number:
the chance of the second outcome, and 0 or 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, combinations, pairwise
from math import lcm
from typing import Any

from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Matrix, Rational, Vector, dot
from exactgames.exact.words import point, text
from exactgames.reductions.calibration import regular_grid
from exactgames.reductions.reduction import identity
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.shapes import halfspaces, hull
from exactgames.tables.arguments import to_count, to_matrix, to_mix, to_vector
from exactgames.tables.containers import is_sequence


def point_masses(outcomes: int) -> Matrix:
    return tuple(map(as_forecast, identity(outcomes)))


def as_forecast(law: Sequence[Rational]) -> Vector:
    return tuple(map(Fraction, law[1:] if len(law) == 2 else law))


def as_law(forecast: Vector) -> Vector:
    return (1 - forecast[0], forecast[0]) if len(forecast) == 1 else forecast


def to_forecast(chances: Any, name: str = "forecast") -> Vector:
    """A law on the outcomes, or the chance of the second of two."""
    law = as_law(to_vector(chances, name))
    if len(law) < 2 or (len(law) == 2 and min(law) < 0):
        raise InputError(f"{name}: a probability lies between 0 and 1")
    return as_forecast(to_mix(law, name, len(law)))


def squared_distance(p: Sequence[Rational], q: Sequence[Rational]) -> Fraction:
    return Fraction(sum((a - b) ** 2 for a, b in zip(p, q)))


def label(forecast: Vector) -> str:
    return text(forecast[0]) if len(forecast) == 1 else point(forecast)


@dataclass(frozen=True, init=False)
class Grid:
    """Forecasts p_ℓ with weights ν_ℓ, which are 0 unless given (Perchet 2014, Section 3.1).

    With `outcomes`, a list of vectors, forecasts and outcomes are any points of one space (Remark 4.4).

    >>> Grid.regular(2).squared_radius
    Fraction(1, 16)
    """

    points: Matrix
    weights: Vector
    outcomes: Matrix

    def __init__(self, points: Any, weights: Any = None, outcomes: Any = None) -> None:
        if not (rows := to_matrix(points, "grid")) or len(set(rows)) < len(rows):
            raise InputError("grid: at least one forecast is needed, and none may be repeated")
        if outcomes is None:
            rows = tuple(to_forecast(row, f"grid[{k}]") for k, row in enumerate(rows))
            outcomes = point_masses(max(len(rows[0]), 2))
        nu = to_vector([0] * len(rows) if weights is None else weights, "weights", len(rows))
        object.__setattr__(self, "points", rows)
        object.__setattr__(self, "weights", nu)
        object.__setattr__(self, "outcomes", to_matrix(outcomes, "outcomes", len(rows[0])))

    @classmethod
    def regular(cls, steps: int, outcomes: int = 2) -> "Grid":
        """The forecasts in multiples of 1/steps. Each forecast is within √Ω/(2·steps) of one."""
        return cls(regular_grid(steps, outcomes))

    @classmethod
    def midpoints(cls, cells: int) -> "Grid":
        """The centres of equal intervals of [0, 1]: Foster's grid for ε = 1/(2·cells)."""
        return cls([(low + high) / 2 for (low,), (high,) in pairwise(regular_grid(cells))])

    def powers(self, q: Sequence[Rational]) -> list[Fraction]:
        """‖q − p_ℓ‖² − ν_ℓ for each ℓ."""
        return [squared_distance(q, p) - weight for p, weight in zip(self.points, self.weights)]

    @cached_property
    def unit(self) -> int:
        """The common denominator of the forecasts and the outcomes."""
        return lcm(*(entry.denominator for vector in (*self.points, *self.outcomes) for entry in vector))

    @cached_property
    def _misses(self) -> list[list[list[int]]]:
        return [
            [[int((w - entry) * self.unit) for w in values] for entry, values in zip(p, zip(*self.outcomes))]
            for p in self.points
        ]

    def squared_error(self, index: int, counts: Sequence[int]) -> int:
        """‖Σ(ω − p_ℓ)‖² times unit², with each outcome counted so many times."""
        return sum([dot(counts, misses) ** 2 for misses in self._misses[index]])

    def cell(self, index: int) -> Polyhedron:
        """The mean outcomes where `index` has the least power: its Voronoi or Laguerre cell."""
        own = self.points[index]
        heights = self.powers([0] * len(own))
        normals = [[2 * (a - b) for a, b in zip(p, own)] for p in self.points]
        nearer = halfspaces(normals, [height - heights[index] for height in heights])
        return nearer & hull(self.outcomes)  # type: ignore[return-value]

    @cached_property
    def squared_radius(self) -> Fraction:
        """The largest ‖q − p_ℓ‖² for q in the cell of p_ℓ. Without weights: the least ε² of an ε-grid."""
        if self.outcomes == point_masses(2) and not any(self.weights):
            line = sorted(p for (p,) in self.points)
            return max(line[0], 1 - line[-1], *((b - a) / 2 for a, b in pairwise(line))) ** 2
        return max(
            squared_distance(corner, p)
            for index, p in enumerate(self.points)
            for corner in self.cell(index).generators.vertices
        )

    @cached_property
    def squared_diameter(self) -> Fraction:
        """The largest squared distance between two outcomes."""
        return max((squared_distance(*pair) for pair in combinations(self.outcomes, 2)), default=Fraction(0))


def to_grid(grid: Any, outcomes: int, weights: Any = None) -> Grid:
    """A `Grid`, a list of forecasts, or the steps of a regular grid. A list may be text: "0, 1/2, 1"."""
    grid, weights = (
        value.split(",") if isinstance(value, str) and "," in value else value for value in (grid, weights)
    )
    if not isinstance(grid, Grid):
        grid = Grid(grid if is_sequence(grid) else regular_grid(to_count(grid, "grid"), outcomes), weights)
    elif weights is not None:
        grid = Grid(grid.points, weights, grid.outcomes)
    if len(grid.outcomes) != outcomes:
        raise InputError(
            f"grid: its forecasts are on {len(grid.outcomes)} outcomes, but there are {outcomes}"
        )
    return grid  # type: ignore[no-any-return]


def hats(law: Sequence[int], steps: int) -> dict[tuple[int, ...], int]:
    """A law, given in proportion, as a mix of the corners of its simplex in Kuhn's triangulation.

    A key is a law of the regular grid times `steps`. The weights are positive and sum to the sum of `law`. As
    functions of the law they are continuous: the hat functions of Perchet 2014, Section 3.3.

    >>> hats([7, 3], 2)
    {(1, 1): 6, (2, 0): 4}
    """
    # In partial sums the triangulation is that of a cube: raise the coordinates by decreasing remainder.
    above = total = sum(law)
    floors, remainders = zip(*[divmod(steps * partial, total) for partial in accumulate(law)])
    corner = [high - low for low, high in pairwise((0, *floors))]
    weights = {}
    for remainder, k in sorted(zip(remainders, range(len(law))), reverse=True):
        if remainder < above:
            weights[tuple(corner)] = above - remainder
        if not (above := remainder):
            break
        corner[k] += 1
        corner[k + 1] -= 1
    return weights
