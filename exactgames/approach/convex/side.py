"""One of the orthants that a cover can subdivide, with the constraints that matter on it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Literal

from exactgames.checker.cells import Vertex, orthant
from exactgames.checker.games import Game
from exactgames.checker.sets import Conic, all_of, substituted
from exactgames.checker.systems import facets_and_choices, system_over
from exactgames.exact.vectors import opposite
from exactgames.limits.deadline import Deadline
from exactgames.sets.convex import ConvexSet

if TYPE_CHECKING:
    from exactgames.approach.convex.choices import Choices
    from exactgames.approach.convex.scaling import Scaled

Over = Literal["mixes", "normals", "directions"]


class Side:
    """Blackwell's condition as a question about every point of an orthant (see `checker.cover.System`)."""

    def __init__(self, over: Over, game: Game, target: ConvexSet, deadline: Deadline) -> None:
        self.over, self.game, self.target, self.deadline = over, game, target, deadline
        self.system = system_over(over, game, target)
        self.constraints: Conic = self.system.constraints
        self.size, self.actions = len(self.system.slices), self.system.actions

    @cached_property
    def binding(self) -> list[int]:
        """The constraints that some payoff breaks. The others would only hide how much room there is."""
        slices, linear = self.system.slices, len(self.constraints.inequalities)
        return [
            k
            for k, lift in enumerate(self.system.lifts)
            if k >= linear
            or self.system.choices
            or any(lift)
            or any(row[k] < 0 for matrix in slices for row in matrix)
        ]

    @cached_property
    def equations(self) -> list[tuple[int, int]]:
        """The pairs of the target's inequalities that are each other's opposite."""
        forms = facets_and_choices(self.target)[0] if self.over == "normals" else self.target.inequalities
        position = {form: k for k, form in enumerate(forms)}
        return [(k, j) for form, k in position.items() if (j := position.get(opposite(form), -1)) > k]

    @cached_property
    def units(self) -> list[int]:
        """What one unit of room is for each linear constraint. Half of an equation never has any."""
        if self.over != "mixes":
            return [1] * len(self.system.lifts)
        flat = {k for pair in self.equations for k in pair}
        return [
            0 if k in flat else max(map(abs, form[:-1])) for k, form in enumerate(self.target.inequalities)
        ]

    @property
    def is_plain(self) -> bool:
        """Whether the reply at a point is just a matrix game."""
        return self.constraints.has_facets_only and not self.system.choices

    @property
    def is_curved(self) -> bool:
        return bool(self.constraints.cones or self.constraints.matrices)

    @cached_property
    def working_bits(self) -> int:
        """Enough precision to see a margin as thin as the problem's own numbers suggest."""
        numbers = (
            *self.target.forms,
            *(cone.weights for cone in self.target.cones),
            *chain(*self.game.payoffs),
        )
        return 192 + 3 * max(max(map(abs, entries), default=0) for entries in numbers).bit_length()

    def is_idle(self, vertex: Vertex) -> bool:
        """Whether every action meets every constraint at the vertex, so that it needs no response."""
        return (
            self.over != "mixes"
            and not self.system.choices
            and min(map(min, self.system.at_vertex(vertex))) >= 0
        )

    @cached_property
    def scaled(self) -> "Scaled":
        from exactgames.approach.convex.scaling import Scaled

        return Scaled(self)

    @cached_property
    def choices(self) -> "Choices | None":
        from exactgames.approach.convex.choices import Choices

        return Choices(self.scaled) if self.system.choices else None

    def mixes_meeting(self, blocks: Sequence[Sequence[Sequence[int]]], width: int) -> Conic:
        """The mixes x, of `width` weights, that put block·x + Bu in the cone for each block, each with its own u.

        The inequalities that make x a mix come last.
        """
        lifted, parts = self.constraints.auxiliary, []
        for number, block in enumerate(blocks):
            before, after = [0] * (number * lifted), [0] * ((len(blocks) - number - 1) * lifted + 1)
            scale = self.lift_scale(block)
            forms = [
                (*row, *before, *(scale * b for b in lift), *after)
                for row, lift in zip(block, self.system.lifts)
            ]
            parts.append(substituted(self.constraints, forms, width))
        padding = [0] * (len(blocks) * lifted)
        total = (*[1] * width, *padding, -1)
        simplex = (*((*unit, *padding, 0) for unit in orthant(width).vertices), total, opposite(total))
        return all_of([*parts, Conic(width, simplex, len(padding))])

    def lift_scale(self, block: Sequence[Sequence[int]]) -> int:
        """The factor on u in `mixes_meeting`, which keeps u of about the size of x."""
        ratios = (
            max(map(abs, row)) // top
            for row, lift in zip(block, self.system.lifts)
            if (top := max(map(abs, lift), default=0))
        )
        return 1 << max(0, max(ratios, default=1).bit_length() - 1)

    def spread(self, values: Sequence[int]) -> list[int]:
        """From a value for each binding constraint to one for every constraint."""
        by_constraint = dict(zip(self.binding, values))
        return [by_constraint.get(k, 0) for k in range(len(self.system.lifts))]
