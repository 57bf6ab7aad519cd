"""The convex hull of a game's payoffs."""

from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from exactgames.approach.nonconvex.atlas import extent
from exactgames.approach.nonconvex.mixes import extreme_columns
from exactgames.approach.nonconvex.summands import Summands, summands
from exactgames.checker.cells import orthant
from exactgames.checker.cones import TooManyRays, generators
from exactgames.checker.games import Game
from exactgames.checker.reading import primitive
from exactgames.checker.regions import Region
from exactgames.checker.sets import Form, opposite

# Past either of these, the bounding box stands in for the convex hull.
_MOST_FACETS = 300
_MOST_POINTS = 2_000


class Payoffs:
    def __init__(self, game: Game) -> None:
        self.game, self.dimension = game, game.shape[2]
        self._widths: dict[Form, Fraction] = {}

    @cached_property
    def rows(self) -> list[int]:
        """Rows of which every row is a mix."""
        return extreme_columns(self.game.transposed())

    @cached_property
    def columns(self) -> list[int]:
        """Columns of which every column is a mix."""
        return extreme_columns(self.game)

    @cached_property
    def points(self) -> Region:
        """The hull by points alone."""
        extreme = ((*self.game.payoffs[a][b], self.game.denominator) for a in self.rows for b in self.columns)
        return Region((), tuple(dict.fromkeys(map(primitive, extreme))))

    @cached_property
    def bounds(self) -> tuple[Form, ...]:
        """Forms that are >= 0 at every payoff."""
        if len(self.points.generators) <= _MOST_POINTS:
            with suppress(TooManyRays):
                lines, facets = generators(self.points.generators, self.dimension + 1, _MOST_FACETS)
                return tuple(form for form in (*lines, *map(opposite, lines), *facets) if any(form[:-1]))
        axes = [side for axis in orthant(self.dimension).vertices for side in (axis, opposite(axis))]
        return tuple(primitive([*axis, -extent(self.points, axis)[0]]) for axis in axes)

    @cached_property
    def summands(self) -> Summands:
        """The directions of the factors, if the hull is a product. A plane is not worth splitting."""
        try:
            return summands([Region.of(self.bounds, self.dimension)]) if self.dimension > 2 else []
        except TooManyRays:
            return []

    def width(self, direction: Form) -> Fraction:
        """The range of a linear function over the payoffs. Lengths in this unit ignore affine maps."""
        if direction not in self._widths:
            low, high = extent(self.points, direction)
            self._widths[direction] = high - low
        return self._widths[direction]
