"""The reply to one mix of Nature or to all at once, or the proof that there is none."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from exactgames.approach.convex.side import Side
from exactgames.checker.cells import Vertex, orthant
from exactgames.exact.result import Json
from exactgames.exact.vectors import Vector
from exactgames.exact.words import text
from exactgames.sets.polyhedron import Polyhedron


class CommonReply(NamedTuple):
    """A `mix` with auxiliary values for each point asked about, or a `refutation`; neither if that is unknown."""

    mix: Vector | None = None
    lifts: Sequence[Vector] = ()
    refutation: Vector | None = None

    @property
    def exists(self) -> bool | None:
        return True if self.mix else False if self.refutation else None


def common_reply(side: Side, points: Sequence[Vertex], *, refuting: bool = True) -> CommonReply:
    """One mix that meets the constraints at all the points. Unless `refuting`, a failure may go unproved."""
    blocks = [side.system.at_vertex(point) for point in points]
    mixes = side.mixes_meeting(blocks, side.actions)
    if side.is_curved:
        from exactgames.sets.conic import feasibility

        point, refutation = feasibility(mixes, side.deadline, refuting=refuting)
    else:
        found = Polyhedron(side.actions, mixes.inequalities, mixes.auxiliary).maximize(
            [0] * side.actions, side.deadline
        )
        point, refutation = (found.point, None) if found.status == "optimal" else (None, found.dual)
    if point is None:
        own = len(mixes.inequalities) - side.actions - 2
        return CommonReply(
            refutation=refutation and (*refutation[:own], *refutation[len(mixes.inequalities) :])
        )
    values = iter(point[side.actions :])
    lifted = range(side.constraints.auxiliary)
    return CommonReply(
        point[: side.actions], [tuple(side.lift_scale(b) * next(values) for _ in lifted) for b in blocks]
    )


def refute(side: Side, point: Vertex) -> Vector | None:
    """Multipliers on the constraints that leave no reply at the point, if there are any to be found."""
    return common_reply(side, [point]).refutation


def fixed_reply(side: Side, *, refuting: bool = True) -> CommonReply:
    """One mix that is a reply everywhere."""
    return common_reply(side, orthant(side.size).vertices, refuting=refuting)


def constant_step(mix: Sequence[Fraction], lifts: Sequence[Vector]) -> Json:
    """The proof step for `fixed_reply`."""
    step = {"rule": "polynomial", "response": [[[text(weight), []]] if weight else [] for weight in mix]}
    auxiliary = [[[text(value), [i]] for i, value in enumerate(values)] for values in zip(*lifts)]
    return step | {"auxiliary": auxiliary} if auxiliary else step
