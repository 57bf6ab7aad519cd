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
from exactgames.checker.regions import Region
from exactgames.checker.sets import Form
from exactgames.exact.vectors import opposite, primitive

# A hull is given up if it has more facets than this, as every later cut would be slow.
_MOST_FACETS = 50
_MOST_WORK = 20_000
# In more dimensions a box has too many vertices, and a simplex takes its place.
_MOST_BOX_DIMENSIONS = 5


def few_facets(points: Region) -> tuple[Form, ...] | None:
    """The inequalities of the points' convex hull, unless they are many."""
    limit = min(3 * _MOST_FACETS, _MOST_WORK // len(points.generators))
    try:
        lines, facets = generators(points.generators, len(points.generators[0]), limit)
    except TooManyRays:
        return None
    forms = tuple(form for form in (*lines, *map(opposite, lines), *facets) if any(form[:-1]))
    return forms if len(facets) <= _MOST_FACETS else None


def frame(points: Region) -> tuple[Form, ...]:
    """The inequalities of a box or a simplex around the points."""
    axes = orthant(len(points.generators[0]) - 1).vertices
    caps = map(opposite, axes) if len(axes) <= _MOST_BOX_DIMENSIONS else [(-1,) * len(axes)]
    return tuple(primitive([*axis, -extent(points, axis)[0]]) for axis in (*axes, *caps))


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
        """The hull by points alone, all over the game's denominator."""
        extreme = ((*self.game.payoffs[a][b], self.game.denominator) for a in self.rows for b in self.columns)
        return Region((), tuple(dict.fromkeys(extreme)))

    @cached_property
    def _facets(self) -> tuple[Form, ...] | None:
        return few_facets(self.points)

    @cached_property
    def bounds(self) -> tuple[Form, ...]:
        """Forms that are >= 0 at every payoff."""
        return self._facets or frame(self.points)

    @cached_property
    def summands(self) -> Summands:
        """The directions of the factors, if the hull is a product. A plane is not worth splitting."""
        with suppress(TooManyRays):
            if self.dimension > 2 and self._facets:
                return summands([Region.of(self._facets, self.dimension)])
        return []

    def width(self, direction: Form) -> Fraction:
        """The range of a linear function over the payoffs. Lengths in this unit ignore affine maps."""
        if direction not in self._widths:
            values = self.points.values(direction)
            self._widths[direction] = Fraction(max(values) - min(values), self.game.denominator)
        return self._widths[direction]
