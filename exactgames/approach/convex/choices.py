"""The point that the player picks at each vertex, on a side where she has `choices`: the farthest one."""

from fractions import Fraction
from typing import NamedTuple

from exactgames.approach.convex.scaling import Scaled
from exactgames.approach.convex.tree import Stuck
from exactgames.checker.cells import Vertex
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Vector, dot, weighted_sum
from exactgames.sets.combinations import as_set
from exactgames.sets.convex import ConvexSet, intersection
from exactgames.sets.shapes import box

# Beyond this many times the payoffs, a level would drown them in floating point.
_FAR = 10**4


class Choice(NamedTuple):
    """A point, with what it adds to each slice: exactly, and on the scale of the float tensor."""

    point: Vector
    levels: Vector
    floats: list[float]


class Choices:
    def __init__(self, scaled: Scaled) -> None:
        self.scaled, self.side = scaled, scaled.side
        assert self.side.system.choices
        self.among = (
            self._target_near_payoffs()
            if self.side.over == "directions"
            else as_set(self.side.system.choices)
        )
        self._chosen: dict[Vertex, Choice] = {}

    def _target_near_payoffs(self) -> ConvexSet:
        """Only this part of the target can matter, and it has a farthest point in every direction."""
        game = self.side.game
        coordinates = list(zip(*(payoff for row in game.payoffs for payoff in row)))
        pad = max(max(values) - min(values) for values in coordinates) or game.denominator
        lower = [Fraction(4 * min(values) - pad, 4 * game.denominator) for values in coordinates]
        upper = [Fraction(4 * max(values) + pad, 4 * game.denominator) for values in coordinates]
        return (
            self.side.target
            if self.side.target.as_ball
            else intersection(self.side.target, box(lower, upper))
        )

    def at(self, vertex: Vertex) -> Choice:
        if vertex not in self._chosen:
            moves, scaled = self.side.system.moves, self.scaled
            try:
                point = self.among.support_point(weighted_sum(vertex, moves)[: self.among.dimension])
            except InputError:
                point = None
            if point is None:
                raise Stuck
            levels = tuple(Fraction(dot(move, point)) for move in moves)
            factor = Fraction(max(scaled.vertex_units), 1 << scaled.top)
            floats = [level * factor / unit for level, unit in zip(levels, scaled.vertex_units)]
            if max(map(abs, floats)) > _FAR:
                raise Stuck
            self._chosen[vertex] = Choice(point, levels, list(map(float, floats)))
        return self._chosen[vertex]
