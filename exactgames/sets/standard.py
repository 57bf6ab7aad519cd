"""A set's constraints, rescaled and turned into the standard cones that numerical methods expect."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import isqrt
from typing import Any

import numpy as np

from exactgames.checker.sets import Conic
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.rounding import on_grid, root_bounds
from exactgames.exact.vectors import Rational, Vector, dot, opposite, weighted_sum
from exactgames.solvers.conic import ConeLayout, Floats

# With more curved blocks than this, one cut for all of them has to do.
_BLOCKS_APART = 12


class Standard:
    """Standard coordinate r is Σ_k mixing[r][k]·(value of form k), up to square roots taken to `bits` bits.

    `rows` says what each form stands for, by default the form itself; it sets the scales.
    """

    def __init__(self, conic: Conic, rows: Sequence[Sequence[int]] | None = None, bits: int = 64) -> None:
        self.conic, self.rows = conic, conic.forms if rows is None else rows
        self.bits = bits
        sizes = [max(map(abs, row)) for row in self.rows]
        linear, cones, matrices = conic.blocks(range(len(sizes)))
        position = {tuple(self.rows[k]): k for k in linear if sizes[k]}
        self.opposites = {k: j for row, k in position.items() if (j := position.get(opposite(row), -1)) > k}
        paired = {*self.opposites, *self.opposites.values()}
        self.linear = [*self.opposites, *(k for k in position.values() if k not in paired)]
        self.mixing: list[dict[int, Fraction]] = [{k: Fraction(1, sizes[k])} for k in self.linear]
        for cone, (left, right, *terms) in zip(conic.cones, cones):
            # left·right >= Σ w t² says that (left + right, left − right, 2√w t) is in the Lorentz cone.
            a, b = Fraction(1, 2 * sizes[left] or 1), Fraction(1, 2 * sizes[right] or 1)
            block = [{left: a, right: b}, {left: a, right: -b}]
            block += [{k: root_bounds(4 * w * a * b, bits)[0]} for k, w in zip(terms, cone.weights)]
            self.mixing += _within_range(block, sizes)
        for matrix in matrices:
            scales = [Fraction(1, 1 << sizes[row[i]].bit_length() // 2) for i, row in enumerate(matrix)]
            block = [{k: s * t} for row, s in zip(matrix, scales) for k, t in zip(row, scales)]
            self.mixing += _within_range(block, sizes)
        zeros = len(self.opposites)
        sizes_of_blocks = tuple(map(len, cones)), tuple(map(len, matrices))
        self.layout = ConeLayout(zeros, len(self.linear) - zeros, *sizes_of_blocks)

    @cached_property
    def exact(self) -> list[list[Any]]:
        """`rows` in standard coordinates, as flint's rationals, which are several times quicker than fractions."""
        return [
            weighted_sum([to_flint(w) for w in row.values()], [self.rows[k] for k in row])
            for row in self.mixing
        ]

    @cached_property
    def floats(self) -> Floats:
        def part(k: int, weight: Fraction) -> Floats:
            top, bottom = weight.as_integer_ratio()
            return np.array([entry * top / bottom for entry in self.rows[k]])

        return np.array([sum(part(k, weight) for k, weight in row.items()) for row in self.mixing])

    def multipliers(self, dual: Sequence[Rational]) -> Vector:
        """From a dual vector in standard coordinates to a multiplier for each form."""
        raw = [Fraction(0)] * len(self.rows)
        for value, row in zip(dual, self.mixing):
            for k, weight in row.items():
                raw[k] += weight * value
        for k, j in self.opposites.items():
            raw[k], raw[j] = max(raw[k], Fraction(0)), max(-raw[k], Fraction(0))
        return tuple(raw)

    def separating(self, point: Sequence[Rational], bits: int) -> list[Vector]:
        """Multipliers for a tangent plane of each Lorentz cone that the point lies outside."""
        exact = [*map(to_flint, point), 1]
        found = []
        for span in self.layout.spans()[0]:
            head, *tail = (from_flint(dot(self.exact[i], exact)) for i in span)
            if any(tail) and head < root_bounds(dot(tail, tail), bits)[0]:
                top = max(abs(value) for value in tail)
                direction = on_grid([-value / top for value in tail], bits)
                found.append(self._cut({span: _tangent(direction, bits)}))
        return list(filter(self.conic.in_dual_cone, found))

    def cuts(self, dual: Sequence[Rational], spread: Fraction) -> list[Vector]:
        """Multipliers in the dual cone that surround `dual` on the curved blocks, and are zero elsewhere.

        They give a polyhedron around the set, on which an exact linear program can finish the job.
        """
        cones, matrices = self.layout.spans()
        bits = min(self.bits - 4, 2 * spread.denominator.bit_length())
        nearby = {span: _around_vector(dual[span[1] : span.stop], spread, bits) for span in cones}
        nearby |= {span: _around_matrix(dual[span.start : span.stop], spread) for span in matrices}
        found = [self._cut({span: blocks[0] for span, blocks in nearby.items()})]
        for span, blocks in nearby.items() if len(nearby) <= _BLOCKS_APART else ():
            center: list[Rational] = [int(entry) for entry in self.layout.center()[span]]
            # Auxiliary variables must cancel exactly, which takes the freedom of the points around.
            around = blocks if self.conic.auxiliary else blocks[:1]
            found += [self._cut({span: block}) for block in [center, *around]]
        return list(filter(self.conic.in_dual_cone, found))

    def _cut(self, blocks: Mapping[range, Sequence[Rational]]) -> Vector:
        dual = {i: value for span, values in blocks.items() for i, value in zip(span, values)}
        return self.multipliers([dual.get(i, 0) for i in range(len(self.mixing))])


def _tangent(tail: Sequence[Rational], bits: int) -> list[Rational]:
    """The point of the Lorentz cone with this tail that is just inside its boundary."""
    return [root_bounds(dot(tail, tail), bits)[1] * (1 + Fraction(1, 1 << bits)), *tail]


def _around_vector(tail: Sequence[Rational], spread: Fraction, bits: int) -> list[list[Rational]]:
    """Staying on the boundary costs only the square of the error in the tail."""
    moves = product(range(len(tail)), (spread, -spread))
    moved = ([v + step if j == i else v for j, v in enumerate(tail)] for i, step in moves)
    return [_tangent(values, bits) for values in (tail, *moved)]


def _around_matrix(entries: Sequence[Rational], spread: Fraction) -> list[list[Rational]]:
    n = isqrt(len(entries))
    places = list(product(range(n), repeat=2))
    middle: list[Rational] = [
        Fraction(entries[i * n + j] + entries[j * n + i], 2) + 2 * spread * (i == j) for i, j in places
    ]
    moves = ((pair, step) for pair in places if pair[0] <= pair[1] for step in (spread, -spread))
    around: list[list[Rational]] = [
        [v + step if pair in (p, p[::-1]) else v for v, p in zip(middle, places)] for pair, step in moves
    ]
    return [middle, *around]


def _within_range(block: list[dict[int, Fraction]], sizes: Sequence[int]) -> list[dict[int, Fraction]]:
    """Scale a whole block down if a tiny cone would make its entries huge."""
    excess = int(max(abs(weight) * sizes[k] for row in block for k, weight in row.items())) >> 10
    return [{k: weight / excess for k, weight in row.items()} for row in block] if excess else block
