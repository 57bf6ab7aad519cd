"""Blackwell's condition as a claim about every point of an orthant, and the replies at single points."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Literal, NamedTuple

from exactgames.checker.cells import Vertex, orthant
from exactgames.checker.games import Game as IntegerGame
from exactgames.checker.sets import Conic, all_of, substituted
from exactgames.checker.systems import facets_and_choices, system_over
from exactgames.exact.vectors import Vector, opposite, primitive, weighted_sum
from exactgames.limits.deadline import Deadline
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron

if TYPE_CHECKING:
    from exactgames.approach.convex.scaling import FloatTensor

Over = Literal["mixes", "normals", "directions"]
_LEAST_BITS = 192  # a third of them is enough to recognise a point with simple coordinates


class CommonReply(NamedTuple):
    """A `mix` with auxiliary values (`lifts`) for each point asked about. Without one, `exists` is False or None.

    A `refutation` is multipliers on the constraints, whose weighted sum every action makes negative.
    """

    exists: bool | None = None
    mix: Vector | None = None
    lifts: Sequence[Vector] = ()
    refutation: Vector | None = None


class Restatement:
    """At each point p >= 0, some mix x and auxiliary u must meet the constraints (`checker.systems.System`).

    Over mixes, p is Nature's mix and the constraints are the target's. Over normals or directions, p weighs facets
    or axes, and each column is a constraint. There the player may also choose a point: `has_choices`.
    `size` is the length of p. With `is_matrix_game`, the question at one p is the sign of a matrix game's value.
    """

    def __init__(self, over: Over, game: IntegerGame, target: ConvexSet, deadline: Deadline) -> None:
        self.over, self.game, self.target, self.deadline = over, game, target, deadline
        self.system = system_over(over, game, target)
        self.constraints: Conic = self.system.constraints
        self.size, self.actions = len(self.system.slices), self.system.actions
        self.has_choices = bool(self.system.choices)
        self.is_curved = bool(self.constraints.cones or self.constraints.matrices)
        self.is_matrix_game = self.constraints.has_facets_only and not self.has_choices
        self.fixed = CommonReply()
        """What is known so far of one mix that is a reply everywhere."""

    def restated_over(self, over: Over) -> "Restatement":
        return self if over == self.over else Restatement(over, self.game, self.target, self.deadline)

    @cached_property
    def breakable(self) -> list[int]:
        """The constraints that some payoff breaks. The others would only hide how much slack there is."""
        rows = [row for matrix in self.system.slices for row in matrix]

        def always_holds(k: int) -> bool:
            is_simple = k < len(self.constraints.inequalities) and not any(self.system.lifts[k])
            return is_simple and all(row[k] >= 0 for row in rows)

        return [k for k in range(len(self.system.lifts)) if self.has_choices or not always_holds(k)]

    @cached_property
    def equations(self) -> list[tuple[int, int]]:
        """The pairs of the target's inequalities that are each other's opposite."""
        forms = facets_and_choices(self.target)[0] if self.over == "normals" else self.target.inequalities
        position = {form: k for k, form in enumerate(forms)}
        return [(k, j) for form, k in position.items() if (j := position.get(opposite(form), -1)) > k]

    @cached_property
    def units(self) -> list[int]:
        """What one unit of slack is for each linear constraint. Half of an equation never has any."""
        if self.over != "mixes":
            return [1] * len(self.system.lifts)
        flat = {k for pair in self.equations for k in pair}
        return [
            0 if k in flat else max(map(abs, form[:-1])) for k, form in enumerate(self.target.inequalities)
        ]

    @cached_property
    def working_bits(self) -> int:
        """Enough precision to see a slack as small as the problem's own numbers suggest."""
        weights = (cone.weights for cone in self.target.cones)
        numbers = chain(*self.target.forms, *weights, *chain(*self.game.payoffs))
        return _LEAST_BITS + 3 * max(map(abs, numbers)).bit_length()

    def is_idle(self, vertex: Vertex) -> bool:
        """Whether every action meets every constraint at the vertex, so that it needs no response."""
        if self.over == "mixes" or self.has_choices:
            return False
        return min(map(min, self.system.at_vertex(vertex))) >= 0

    @cached_property
    def scaled(self) -> "FloatTensor":
        from exactgames.approach.convex.scaling import FloatTensor

        return FloatTensor(self)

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
        """From a value for each breakable constraint to one for every constraint."""
        by_constraint = dict(zip(self.breakable, values))
        return [by_constraint.get(k, 0) for k in range(len(self.system.lifts))]

    def common_reply(self, points: Sequence[Vertex], *, refuting: bool = True) -> CommonReply:
        """One mix that meets the constraints at all the points. Unless `refuting`, a failure may go unproved."""
        blocks, actions = [self.system.at_vertex(point) for point in points], self.actions
        mixes = self.mixes_meeting(blocks, actions)
        if self.is_curved:
            from exactgames.sets.conic import TOLERANCE, ConicProgram, exactly, feasibility, working_bits

            program = ConicProgram(mixes, bits=working_bits(mixes))
            if (
                not refuting and program.slack < -TOLERANCE
            ):  # the dual in floats is mostly a proof as it stands
                multipliers = program.standard.multipliers(exactly(program.optimum.dual))
                return CommonReply(False if _rules_out_every_mix(mixes, primitive(multipliers)) else None)
            point, dual = feasibility(mixes, self.deadline, program)
        else:
            polyhedron = Polyhedron(actions, mixes.inequalities, mixes.auxiliary)
            found = polyhedron.maximize([0] * actions, self.deadline)
            point, dual = (found.point, None) if found.status == "optimal" else (None, found.dual)
        if point is not None:
            values, lifted = iter(point[actions:]), range(self.constraints.auxiliary)
            lifts = [tuple(self.lift_scale(block) * next(values) for _ in lifted) for block in blocks]
            return CommonReply(True, point[:actions], lifts)
        if not dual:
            return CommonReply()
        end = len(mixes.inequalities)  # leave out the inequalities that make x a mix
        return CommonReply(False, refutation=(*dual[: end - actions - 2], *dual[end:]))

    def refute(self, point: Vertex) -> Vector | None:
        """Multipliers on the constraints that leave no reply at the point, if there are any to be found."""
        return self.common_reply([point]).refutation

    def fixed_reply(self, *, refuting: bool = True) -> CommonReply:
        """One mix that is a reply everywhere."""
        return self.common_reply(orthant(self.size).vertices, refuting=refuting)


def _rules_out_every_mix(mixes: Conic, multipliers: Vertex) -> bool:
    """Whether they add the constraints up to an inequality in x alone that every pure action breaks."""
    total = weighted_sum(multipliers, mixes.forms)
    breaks = max(total[: mixes.dimension]) + total[-1] < 0
    return breaks and not any(total[mixes.dimension : -1]) and mixes.in_dual_cone(multipliers)
