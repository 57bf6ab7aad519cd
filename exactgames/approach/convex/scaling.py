"""A side's tensor in floating point, scaled by powers of two so that no axis is lopsided."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from exactgames.approach.convex.interior import Floats
from exactgames.approach.convex.side import Side
from exactgames.checker.cells import Vertex
from exactgames.exact.vectors import Rational, dot, primitive

_MANTISSA_BITS = 60


class Scaled:
    """tensor[i, k, a] is a fixed multiple of slices[i][a][k]·constraint_units[k]·action_units[a]/vertex_units[i].

    Only binding constraints are kept. The largest entry has size between 1/2 and 1.
    """

    def __init__(self, side: Side) -> None:
        self.side = side
        mantissas, exponents = (part.swapaxes(1, 2)[:, side.binding] for part in _split(side.system.slices))
        with np.errstate(divide="ignore"):
            sizes = np.log2(abs(mantissas)) + exponents
        shifts = [[0] * length for length in sizes.shape]
        # The facets come first because their scale is arbitrary. A choice adds one level to a whole slice.
        for axis in (0,) if side.system.choices else (1, 0, 2) if side.over == "mixes" else (0, 1, 2):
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
        return dot(vertex, self.vertex_units)

    def positions(self, vertices: Sequence[Vertex]) -> Floats:
        """Each vertex as weights, summing to 1, on the tensor's slices."""
        weights = ([entry * unit for entry, unit in zip(vertex, self.vertex_units)] for vertex in vertices)
        return np.array([[weight / mass for weight in row] for row in weights for mass in [sum(row)]])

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
        matrix = self.side.system.at_vertex(vertex)
        return [
            [entry * unit * weight for entry, unit in zip(matrix[k], self.action_units)]
            for k, weight in zip(self.side.binding, (factor * unit for unit in self.constraint_units))
        ]

    def multipliers(self, weights: Floats) -> Vertex:
        """From weights on the tensor's constraints to multipliers on the side's."""
        return primitive(
            self.side.spread([w * unit for w, unit in zip(to_integers(weights), self.constraint_units)])
        )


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
