"""A restatement in floating point, scaled by powers of two so that all its slices are of about one size."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactgames.approach.convex.leaves.interior_point import Floats
from exactgames.approach.convex.tree import CannotSubdivide
from exactgames.checker.cells import Vertex
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Rational, Vector, dot, primitive, weighted_sum
from exactgames.sets.combinations import as_set
from exactgames.sets.convex import ConvexSet, intersection
from exactgames.sets.shapes import box

if TYPE_CHECKING:
    from exactgames.approach.convex.restatement import Restatement

_MANTISSA_BITS = 60  # a few more than a float has
_LARGEST_LEVEL = 10**4  # beyond this many times the payoffs, a level would hide them in floating point


class FarthestPoint(NamedTuple):
    """A chosen point, with the *level* that it adds to each slice: exactly, and on the scale of the float tensor."""

    point: Vector
    levels: Vector
    floats: list[float]


class FloatTensor:
    """tensor[i, k, a] is a fixed multiple of slices[i][a][k]·constraint_units[k]·action_units[a]/vertex_units[i].

    Only breakable constraints are kept. The largest entry has size between 1/2 and 1.
    """

    def __init__(self, restated: "Restatement") -> None:
        self.restated = restated
        self._farthest: dict[Vertex, FarthestPoint] = {}
        mantissas, exponents = (
            part.swapaxes(1, 2)[:, restated.breakable] for part in _split(restated.system.slices)
        )
        with np.errstate(divide="ignore"):
            sizes = np.log2(abs(mantissas)) + exponents
        shifts = [[0] * length for length in sizes.shape]
        # The facets come first because their scale is arbitrary. A choice adds one level to a whole slice.
        axes = (1, 0, 2) if restated.over == "mixes" else (0, 1, 2)
        for axis in (0,) if restated.has_choices else axes:
            largest = sizes.max(tuple({0, 1, 2} - {axis}), keepdims=True)
            shift = np.where(np.isfinite(largest), np.rint(largest.max() - largest), 0).astype(np.int64)
            sizes, exponents = sizes + shift, exponents + shift
            shifts[axis] = shift.ravel().tolist()
        self.top = int(exponents[mantissas != 0].max(initial=0))
        self.tensor: Floats = np.ascontiguousarray(np.ldexp(mantissas, exponents - self.top))
        self.vertex_units = [1 << (max(shifts[0]) - shift) for shift in shifts[0]]
        self.constraint_units = [1 << shift for shift in shifts[1]]
        self.action_units = [1 << shift for shift in shifts[2]]

    def mass(self, vertex: Sequence[int]) -> int:
        """The sum of the vertex's entries, in the tensor's units."""
        return dot(vertex, self.vertex_units)

    def positions(self, vertices: Sequence[Vertex]) -> Floats:
        """Each vertex as weights, summing to 1, on the tensor's slices."""
        weights = ([entry * unit for entry, unit in zip(vertex, self.vertex_units)] for vertex in vertices)
        return np.array(
            [[weight / mass for weight in row] for row, mass in zip(weights, map(self.mass, vertices))]
        )

    def vertex(self, position: Sequence[Rational]) -> Vertex:
        """The inverse of `positions`."""
        largest = max(self.vertex_units)
        return primitive([weight * (largest // unit) for weight, unit in zip(position, self.vertex_units)])

    def matrices(self, positions: Floats) -> Floats:
        """[..., k, a] at each of positions[..., i]."""
        flat = positions @ self.tensor.reshape(len(self.tensor), -1)
        return flat.reshape(*positions.shape[:-1], *self.tensor.shape[1:])

    def exact_matrix(self, vertex: Vertex, factor: int) -> list[list[int]]:
        """The scaled matrix at a vertex in integers, times `factor`."""
        matrix = self.restated.system.at_vertex(vertex)
        return [
            [entry * unit * weight for entry, unit in zip(matrix[k], self.action_units)]
            for k, weight in zip(self.restated.breakable, (factor * unit for unit in self.constraint_units))
        ]

    def multipliers(self, weights: Floats) -> Vertex:
        """From weights on the tensor's constraints to multipliers on the restatement's."""
        return primitive(
            self.restated.spread([w * unit for w, unit in zip(to_integers(weights), self.constraint_units)])
        )

    def farthest(self, vertex: Vertex) -> FarthestPoint:
        """Where the player has choices, the best one at a vertex: the farthest in the vertex's direction."""
        if vertex not in self._farthest:
            moves, point = self.restated.system.moves, None
            with suppress(InputError):
                point = self._choices.support_point(weighted_sum(vertex, moves)[: self._choices.dimension])
            if point is None:
                raise CannotSubdivide
            levels = tuple(Fraction(dot(move, point)) for move in moves)
            factor = Fraction(max(self.vertex_units), 1 << self.top)
            scaled = [level * factor / unit for level, unit in zip(levels, self.vertex_units)]
            if max(map(abs, scaled)) > _LARGEST_LEVEL:
                raise CannotSubdivide
            self._farthest[vertex] = FarthestPoint(point, levels, list(map(float, scaled)))
        return self._farthest[vertex]

    @cached_property
    def _choices(self) -> ConvexSet:
        """Over directions, only the target near the payoffs can matter, and that part is bounded."""
        game, target, choices = self.restated.game, self.restated.target, self.restated.system.choices
        if self.restated.over == "normals" and choices:
            return as_set(choices)
        coordinates = list(zip(*(payoff for row in game.payoffs for payoff in row)))
        pad = Fraction(max(max(values) - min(values) for values in coordinates) or game.denominator, 4)
        lower = [(min(values) - pad) / game.denominator for values in coordinates]
        upper = [(max(values) + pad) / game.denominator for values in coordinates]
        return target if target.as_ball else intersection(target, box(lower, upper))


def to_integers(weights: Floats) -> list[int]:
    """Non-negative integers nearly proportional to the weights."""
    return np.rint(np.maximum(weights, 0) * (2.0**48 / weights.max())).astype(np.int64).tolist()  # type: ignore[no-any-return]


def _split(slices: Sequence[Sequence[Sequence[int]]]) -> tuple[Floats, NDArray[np.int64]]:
    """Mantissas and exponents, also of integers beyond the range of floats."""
    try:
        mantissas, exponents = np.frexp(np.array(slices, float))
        return mantissas, exponents.astype(np.int64)
    except OverflowError:
        exact = np.array(slices, object)
        dropped = np.maximum(np.frompyfunc(int.bit_length, 1, 1)(exact) - _MANTISSA_BITS, 0)
        mantissas, exponents = np.frexp((exact >> dropped).astype(float))
        return mantissas, exponents + dropped.astype(np.int64)
