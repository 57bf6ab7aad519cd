"""The tightest point near a hint, to high precision.

At zero margin subdivision alone may never end, and close to that it takes many cells. The proof, either way,
turns on the exact point at which the player's best reply has least slack.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exactgames.approach.convex.restatement import Restatement
from exactgames.checker.cells import Vertex
from exactgames.checker.polynomials import Polynomial, combine, product
from exactgames.exact.rounding import on_grid
from exactgames.exact.vectors import Vector, normalized, primitive, weighted_sum
from exactgames.sets.standard import Standard
from exactgames.solvers.conic import Floats, minimize
from exactgames.solvers.newton import refine

_MOST_STEPS, _LEAST_GAIN = 40, 1e-11  # Newton's method takes over, so the ascent need only come near
_LARGEST_MULTIPLIER = 1e3  # of an equation; it keeps each step's program bounded
_FIRST_DAMPING = 0.3  # the weight of a step's squared length, against its gain
_ROUGH_BITS = 40  # about what the ascent in floats gets right
_GUARD_BITS = 16  # lost to rounding


class TightestPoint(NamedTuple):
    """A point at which every action falls short by about `shortfall`; below zero, there is slack."""

    shortfall: Fraction
    point: Vertex


class TightestPointSearch:
    """max t subject to −wᵀM(μ)[:, a] >= t for every action a, over mixes μ of some `axes` and multipliers w.

    Call `ascend`, and then `rough` or `refined` for the point that it reached.
    """

    def __init__(self, restated: Restatement, axes: Sequence[int], bits: int) -> None:
        self.restated, self.axes, self.bits, self.size = restated, axes, bits, len(axes)
        sizes = [max(1, *(max(map(abs, row)) for row in restated.system.slices[i])) for i in axes]
        self.units = [1 if restated.over == "mixes" else max(sizes) // size for size in sizes]
        self.vertices = [
            tuple(unit * (j == i) for j in range(restated.size)) for i, unit in zip(axes, self.units)
        ]
        matrices = [restated.system.at_vertex(vertex) for vertex in self.vertices]
        rows = [[entry for row in rows for entry in row] for rows in zip(*matrices)]
        scale, breakable = restated.lift_scale(rows), set(restated.breakable)
        rows = [[*row, *(scale * b for b in lift)] for row, lift in zip(rows, restated.system.lifts)]
        rows = [row if k in breakable else [0] * len(row) for k, row in enumerate(rows)]
        self.standard = Standard(restated.constraints, rows, bits + _GUARD_BITS)
        self.layout, floats = self.standard.layout, self.standard.floats
        self.tensor = floats[:, : self.size * restated.actions].reshape(
            len(floats), self.size, restated.actions
        )
        self.lifts = floats[:, self.size * restated.actions :]
        self.center = self.layout.center()

    def ascend(self, start: Vertex) -> float:
        """Reach a local maximum in floats, by steps on the linearised problem that are damped when they fail."""
        weights = [Fraction(start[i], unit) for i, unit in zip(self.axes, self.units)]
        self.mu = np.array(normalized(weights), float)
        self.w, self.shortfall, self.reply = self._step(np.zeros(len(self.center)), None)[1:]
        damping = _FIRST_DAMPING
        for _ in range(_MOST_STEPS):
            self.restated.deadline.check()
            mu, w, promised, reply = self._step(self.w, damping)
            if promised - self.shortfall < _LEAST_GAIN:
                break
            previous, self.mu = self.mu, mu
            # The best multipliers at the new point repair what the linearisation got wrong.
            _, w, shortfall, reply = self._step(w, None)
            gain = (shortfall - self.shortfall) / (promised - self.shortfall)
            damping *= 0.4 if gain > 0.6 else 1 if gain > 0.25 else 4  # the usual rule for a trust region
            if gain > 0:
                self.w, self.shortfall, self.reply = w, shortfall, reply
            else:
                self.mu = previous
        return self.shortfall

    def _step(self, w: Floats, damping: float | None) -> tuple[Floats, Floats, float, Floats]:
        """Maximise over w, and with a damping over μ too. Returns μ, w, t and the player's reply (x, u)."""
        n, size, lifted, actions = len(w), self.size, self.lifts.shape[1], self.restated.actions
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
        # A matrix of multipliers is symmetric, u cancels, w has size 1, and a step in μ sums to 0.
        equations = [
            rows(np.eye(n)[[span[i * m + j]]] - np.eye(n)[[span[j * m + i]]])
            for m, span in zip(self.layout.matrices, self.layout.spans()[1])
            for i in range(m)
            for j in range(i)
        ]
        first_lift = len(equations)
        equations += [rows(self.lifts.T), rows(self.center[None], constant=-1)]
        equations.append(rows(np.zeros((min(moving, 1), n)), 1))
        inequalities = [
            rows(-(self.mu @ self.tensor).T, -np.tensordot(w, self.tensor, 1).T, -1),  # one for each action
            rows(np.zeros((moving, n)), np.eye(size), 0, self.mu[:moving]),
            rows(np.vstack([free, -free]), constant=_LARGEST_MULTIPLIER),
        ]
        zeros, linear = sum(map(len, equations)), sum(map(len, inequalities)) + self.layout.linear
        forms = np.vstack([*equations, *inequalities, rows(cone)])
        curvature = np.concatenate([np.full(n + moving, damping or 0.0), [0]])
        cost = np.concatenate([-curvature[:n] * w, np.zeros(moving), [-1]])
        _, v, dual = minimize(cost, forms, self.layout._replace(zeros=zeros, linear=linear), curvature)
        mu = np.maximum(self.mu + v[n:-1], 0) if moving else self.mu
        reply = np.concatenate([dual[zeros : zeros + actions], -dual[first_lift : first_lift + lifted]])
        return mu / mu.sum(), v[:n], float(v[-1]), reply

    def rough(self) -> TightestPoint:
        return self._exactly(Fraction(self.shortfall), on_grid(list(map(Fraction, self.mu)), _ROUGH_BITS))

    def refined(self) -> TightestPoint:
        """Newton's method on the conditions that hold at a local maximum, from where `ascend` stopped."""
        start = [self.mu, self.reply, self.w, np.array([self.shortfall])]
        numbers = iter(range(sum(map(len, start))))
        unknowns: list[list[Polynomial]] = [[{(next(numbers),): 1} for _ in part] for part in start]
        mu, reply, w, (t,) = unknowns
        one: Polynomial = {(): 1}
        x, u, rows = reply[: self.restated.actions], reply[self.restated.actions :], self.standard.exact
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
        root = refine(equations, np.concatenate(start), self.bits, self.restated.deadline).point
        return self._exactly(root[-1], on_grid(root[: self.size], self.bits - _GUARD_BITS))

    def _exactly(self, shortfall: Fraction, mu: Vector) -> TightestPoint:
        weights = primitive([max(m, Fraction(0)) for m in mu])
        return TightestPoint(shortfall, primitive(weighted_sum(weights, self.vertices)))
