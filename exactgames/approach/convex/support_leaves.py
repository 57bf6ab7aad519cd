"""Responses on cells of directions, each measured against the target's farthest point in that direction."""

from collections.abc import Sequence
from concurrent.futures import Executor
from fractions import Fraction
from functools import partial

import numpy as np

from exactgames.approach.convex.interior import NOISE, Floats
from exactgames.approach.convex.linear_leaves import linear_step, propose_all, rounded
from exactgames.approach.convex.scaling import Scaled
from exactgames.approach.convex.tree import Failure, Node
from exactgames.checker.cells import Vertex
from exactgames.checker.reading import text
from exactgames.exact.errors import InputError
from exactgames.exact.numbers import Vector
from exactgames.model.certificates import Json
from exactgames.model.convex import intersection
from exactgames.model.shapes import box


class NoSupport(Exception):
    """No farthest point of the target was found, so directions cannot be used."""


class Supports:
    """The farthest points of the target near the payoffs, found once for each direction."""

    def __init__(self, scaled: Scaled) -> None:
        self.scaled, game = scaled, scaled.side.game
        coordinates = list(zip(*(payoff for row in game.payoffs for payoff in row)))
        lows, highs = [min(c) for c in coordinates], [max(c) for c in coordinates]
        pad = max(high - low for low, high in zip(lows, highs)) or game.denominator
        lower = [Fraction(4 * low - pad, 4 * game.denominator) for low in lows]
        upper = [Fraction(4 * high + pad, 4 * game.denominator) for high in highs]
        self.bounded = intersection(scaled.side.target, box(lower, upper))
        self._points: dict[Vertex, tuple[Vector, Floats]] = {}

    def at(self, vertex: Vertex) -> tuple[Vector, Floats]:
        """The point, and what it adds to each slice of the scaled tensor."""
        if vertex not in self._points:
            try:
                point = self.bounded.support_point([p - q for p, q in zip(vertex[::2], vertex[1::2])])
            except InputError:
                point = None
            if point is None:
                raise NoSupport
            signed = [sign * c for c in point[: self.bounded.dimension] for sign in (1, -1)]
            factor = Fraction(
                self.scaled.side.game.denominator * max(self.scaled.vertex_units), 1 << self.scaled.top
            )
            levels = [float(c * factor / unit) for c, unit in zip(signed, self.scaled.vertex_units)]
            self._points[vertex] = point, np.array(levels)
        return self._points[vertex]

    def examine(self, nodes: Sequence[Node], executor: Executor | None) -> list[Failure]:
        """Close the cells that have a response, and return the others."""
        scaled = self.scaled
        positions = np.array([list(map(scaled.position, node.vertices)) for node in nodes])
        levels = np.array([[self.at(vertex)[1] for vertex in node.vertices] for node in nodes])
        matrices = scaled.matrices(positions)[:, None] + (levels @ positions.mT)[..., None, None]
        matrices /= max(1, abs(matrices).max())
        failures = []
        for node, (x, dual, lower, upper) in zip(nodes, zip(*propose_all(nodes, matrices, executor))):
            if lower > NOISE:
                node.step = partial(self._step, node, rounded(x, lower))
            else:
                failures.append(Failure(node, min(upper, 0), dual, dual.sum(2), response=x))
        return failures

    def _step(self, node: Node, x: Floats) -> Json:
        anywhere = node.vertices[0]  # an idle vertex has no response, so any point of the target will do
        points = [self.at(v if i in node.live else anywhere)[0] for i, v in enumerate(node.cell.vertices)]
        return linear_step(self.scaled, node, x) | {
            "rule": "support",
            "points": [list(map(text, p)) for p in points],
        }
