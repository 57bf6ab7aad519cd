"""The hardest point near a hint, to high precision.

Where the margin is zero or a hair, subdivision alone never ends. The proof, either way, turns on the exact
point at which the player's best reply has least room.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exactgames.approach.convex.side import Side
from exactgames.checker.cells import Vertex
from exactgames.checker.polynomials import Polynomial, combine, product
from exactgames.exact.rounding import on_grid
from exactgames.exact.vectors import Vector, normalized, primitive, weighted_sum
from exactgames.sets.standard import Standard
from exactgames.solvers.conic import Floats, Layout, minimize
from exactgames.solvers.newton import refine

_STEPS = 40
_LARGEST_MULTIPLIER = 1e3


class Summit(NamedTuple):
    """A point at which every action falls short by about `height`; below zero, there is room."""

    height: Fraction
    point: Vertex


class Landscape:
    """max t subject to −wᵀM(μ)[:, a] >= t for every action a, over mixes μ of some `axes` and multipliers w."""

    def __init__(self, side: Side, axes: Sequence[int], bits: int) -> None:
        self.side, self.axes, self.bits, self.size = side, axes, bits, len(axes)
        sizes = [max(1, *(max(map(abs, row)) for row in side.system.slices[i])) for i in axes]
        self.units = [1 if side.over == "mixes" else max(sizes) // size for size in sizes]
        self.vertices = [
            tuple(unit * (j == i) for j in range(side.size)) for i, unit in zip(axes, self.units)
        ]
        matrices = [side.system.at_vertex(vertex) for vertex in self.vertices]
        rows = [[entry for row in rows for entry in row] for rows in zip(*matrices)]
        scale, binding = side.lift_scale(rows), set(side.binding)
        rows = [[*row, *(scale * b for b in lift)] for row, lift in zip(rows, side.system.lifts)]
        self.standard = Standard(
            side.constraints, [r if k in binding else [0] * len(r) for k, r in enumerate(rows)], bits + 16
        )
        self.layout, floats = self.standard.layout, self.standard.floats
        self.tensor = floats[:, : self.size * side.actions].reshape(len(floats), self.size, side.actions)
        self.lifts = floats[:, self.size * side.actions :]
        self.center = self.layout.center()

    def ascend(self, start: Vertex) -> float:
        """Reach a local maximum in floats, by steps on the linearised problem that are damped when they fail."""
        self.mu = np.array(
            normalized([Fraction(start[i], unit) for i, unit in zip(self.axes, self.units)]), float
        )
        self.w, self.height, self.reply = self._step(np.zeros(len(self.center)), None)[1:]
        damping = 0.3
        for _ in range(_STEPS):
            self.side.deadline.check()
            mu, w, promised, reply = self._step(self.w, damping)
            if promised - self.height < 1e-11:
                break
            previous, self.mu = self.mu, mu
            # The best multipliers at the new point repair what the linearisation got wrong.
            _, w, height, reply = self._step(w, None)
            gain = (height - self.height) / (promised - self.height)
            damping *= 0.4 if gain > 0.6 else 1 if gain > 0.25 else 4
            if gain > 0:
                self.w, self.height, self.reply = w, height, reply
            else:
                self.mu = previous
        return self.height

    def _step(self, w: Floats, damping: float | None) -> tuple[Floats, Floats, float, Floats]:
        """Maximise over w, and with a damping over μ too. Returns μ, w, t and the player's reply (x, u)."""
        n, size, lifted, actions = len(w), self.size, self.lifts.shape[1], self.side.actions
        moving = size if damping else 0

        def rows(
            on_w: Floats, on_mu: Floats | float = 0, on_t: float = 0, constant: Floats | float = 0
        ) -> Floats:
            block = np.zeros((len(on_w), n + moving + 2))
            block[:, :n], block[:, -2], block[:, -1] = on_w, on_t, constant
            if moving:
                block[:, n:-2] = on_mu
            return block

        free, cone = np.eye(n)[: self.layout.zeros], np.eye(n)[self.layout.zeros :]
        equations = [
            rows(self.lifts.T),
            rows(self.center[None], constant=-1),
            rows(np.zeros((min(moving, 1), n)), 1),
        ]
        shortfalls = rows(-(self.mu @ self.tensor).T, -np.tensordot(w, self.tensor, 1).T, -1)
        bounds = [
            rows(np.zeros((moving, n)), np.eye(size), 0, self.mu[:moving]),
            rows(np.vstack([free, -free]), constant=_LARGEST_MULTIPLIER),
        ]
        zeros = sum(map(len, equations))
        layout = Layout(
            zeros,
            actions + sum(map(len, bounds)) + self.layout.linear,
            self.layout.cones,
            self.layout.matrices,
        )
        symmetry = [
            rows(np.eye(n)[[span[i * m + j]]] - np.eye(n)[[span[j * m + i]]])
            for m, span in zip(layout.matrices, self.layout.spans()[1])
            for i in range(m)
            for j in range(i)
        ]
        forms = np.vstack([*symmetry, *equations, shortfalls, *bounds, rows(cone)])
        curvature = np.concatenate([np.full(n + moving, damping or 0.0), [0]])
        cost = np.concatenate([-curvature[:n] * w, np.zeros(moving), [-1]])
        _, v, dual = minimize(cost, forms, layout._replace(zeros=zeros + len(symmetry)), curvature)
        dual = dual[len(symmetry) :]
        mu = np.maximum(self.mu + v[n:-1], 0) if moving else self.mu
        return (
            mu / mu.sum(),
            v[:n],
            float(v[-1]),
            np.concatenate([dual[zeros : zeros + actions], -dual[:lifted]]),
        )

    def rough(self) -> Summit:
        return self._summit(Fraction(self.height), on_grid(list(map(Fraction, self.mu)), 40))

    def refined(self) -> Summit:
        """Newton's method on the conditions that hold at a local maximum, from where `ascend` stopped."""
        start = [self.mu, self.reply, self.w, np.array([self.height])]
        numbers = iter(range(sum(map(len, start))))
        unknowns: list[list[Polynomial]] = [[{(next(numbers),): 1} for _ in part] for part in start]
        mu, reply, w, (t,) = unknowns
        one: Polynomial = {(): 1}
        x, u, rows = reply[: self.side.actions], reply[self.side.actions :], self.standard.exact
        joint = [product(m, weight) for m in mu for weight in x]
        slack = [combine([*zip(row, [*joint, *u]), (int(e), t)]) for row, e in zip(rows, self.center)]
        priced = [combine(zip(column, w)) for column in zip(*rows)]
        by_vertex = [priced[i * len(x) : (i + 1) * len(x)] for i in range(self.size)]

        def excess(weights: list[Polynomial], prices: list[Polynomial]) -> Polynomial:
            return combine([(1, t), *((1, product(weight, price)) for weight, price in zip(weights, prices))])

        equations = [
            *self.layout.complementarity(slack, w),
            *(product(weight, excess(mu, list(prices))) for weight, prices in zip(x, zip(*by_vertex))),
            *(product(weight, excess(x, prices)) for weight, prices in zip(mu, by_vertex)),
            *priced[len(joint) :],
            *(combine([(-1, one), *((1, weight) for weight in mix)]) for mix in (mu, x)),
            combine([(-1, one), *zip(map(int, self.center), w)]),
        ]
        root = refine(equations, np.concatenate(start), self.bits, self.side.deadline).point
        return self._summit(root[-1], on_grid(root[: self.size], self.bits - 16))

    def _summit(self, height: Fraction, mu: Vector) -> Summit:
        return Summit(
            height, primitive(weighted_sum(primitive([max(m, Fraction(0)) for m in mu]), self.vertices))
        )
