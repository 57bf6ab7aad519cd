"""A set's constraints, rescaled and turned into the standard cones that numerical methods expect."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from exactgames.checker.reading import Rational, dot
from exactgames.checker.sets import Conic, opposite
from exactgames.checker.systems import weighted_sum
from exactgames.exact.conic import Floats, Layout
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.numbers import Vector
from exactgames.exact.rounding import on_grid, root_bounds


class Standard:
    """Standard coordinate r is Σ_k mixing[r][k]·(value of form k), up to square roots taken to `bits` bits.

    `rows` says what each form stands for, by default the form itself; it sets the scales.
    """

    def __init__(self, conic: Conic, rows: Sequence[Sequence[int]] | None = None, bits: int = 64) -> None:
        self.conic, self.rows = conic, conic.forms if rows is None else rows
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
        self.layout = Layout(
            zeros, len(self.linear) - zeros, tuple(map(len, cones)), tuple(map(len, matrices))
        )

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
        for head, *tail in self.layout.spans()[0]:
            values = [from_flint(dot(self.exact[i], exact)) for i in (head, *tail)]
            if (top := max(map(abs, values[1:]))) and values[0] < root_bounds(
                dot(values[1:], values[1:]), bits
            )[0]:
                normal = on_grid([-value / top for value in values[1:]], bits)
                length = root_bounds(dot(normal, normal), bits)[1] + Fraction(1, 1 << bits)
                dual = dict(zip((head, *tail), (length, *normal)))
                found.append(self.multipliers([dual.get(i, 0) for i in range(len(self.mixing))]))
        return list(filter(self.conic.in_dual_cone, found))

    def cuts(self, dual: Sequence[Rational], spread: Fraction) -> list[Vector]:
        """Multipliers in the dual cone that surround `dual` on each curved block, and are zero elsewhere.

        They give a polyhedron around the set, on which an exact linear program can finish the job.
        """
        cones, matrices = self.layout.spans()
        center = [int(entry) for entry in self.layout.center()]
        directions = [[[i] for i in span[1:]] for span in cones]
        directions += [
            [[span[i * n + j], span[j * n + i]] for i in range(n) for j in range(i + 1)]
            for n, span in zip(self.layout.matrices, matrices)
        ]
        found = []
        for span, moves in zip([*cones, *matrices], directions):
            middle = [dual[i] + 2 * spread * center[i] if i in span else 0 for i in range(len(dual))]
            found.append(self.multipliers([entry * (i in span) for i, entry in enumerate(center)]))
            found.append(self.multipliers(middle))
            if self.conic.auxiliary:  # the auxiliary variables must cancel exactly, which takes some freedom
                for move in moves:
                    for step in (spread, -spread):
                        found.append(self.multipliers([v + step * (i in move) for i, v in enumerate(middle)]))
        return list(filter(self.conic.in_dual_cone, found))


def _within_range(block: list[dict[int, Fraction]], sizes: Sequence[int]) -> list[dict[int, Fraction]]:
    """Scale a whole block down if a tiny cone would make its entries huge."""
    excess = int(max(abs(weight) * sizes[k] for row in block for k, weight in row.items())) >> 10
    return [{k: weight / excess for k, weight in row.items()} for row in block] if excess else block
