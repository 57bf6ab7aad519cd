"""Examining a B-set that the user proposes."""

from exactgames.approach.nonconvex.arena import Arena, Empty, Finding
from exactgames.approach.nonconvex.atlas import NotShownInside
from exactgames.approach.nonconvex.bsets.gradients import Roughly
from exactgames.approach.nonconvex.conditions import sticks_out
from exactgames.approach.nonconvex.questions import Failure
from exactgames.checker.cones import TooManyRays
from exactgames.exact.result import Json
from exactgames.exact.words import point, rows_json
from exactgames.limits.deadline import OutOfTime
from exactgames.sets.combinations import pieces_of
from exactgames.sets.target import Target


def examine(arena: Arena, subset: Target) -> tuple[Finding | None, str | None]:
    """The finding if the subset is a B-set inside the target, and otherwise the objection to it."""
    try:
        return _examine(arena, Arena(arena.game, pieces_of(subset), arena.deadline).sooner(1 / 2), subset)
    except (OutOfTime, TooManyRays):
        return None, "it could not be checked in time"


def _examine(arena: Arena, proposed: Arena, subset: Target) -> tuple[Finding | None, str | None]:
    inclusions: list[Json] | None = None
    try:
        regions = proposed.atlas.regions
        inclusions = [arena.atlas.inclusion(r, proposed.deadline) if r.generators else {} for r in regions]
    except NotShownInside as failed:
        outside = failed.point
        if outside is None or not subset.contains(outside):
            status, outside = sticks_out(proposed.pieces, arena.pieces, arena.dimension, proposed.deadline)
            if status == "unknown":
                return None, "it is not settled whether it lies inside the target"
        if outside:
            where = f" at {point(outside)}" * subset.contains(outside)
            return None, f"it goes outside the target{where}"
    answer = proposed.b_set_test()
    if isinstance(answer, Failure):
        where = f", as the normal {point(answer.normal)} at {point(answer.point)} has no answer"
        return None, "it is not a B-set" + where * (not isinstance(answer, Roughly))
    if isinstance(answer, Empty):
        return None, "it is empty"
    if answer is None:
        return None, "it is not settled whether it is a B-set"
    pieces = [rows_json(piece.inequalities) for piece in proposed.pieces]
    proof = {"subset": pieces, "inclusions": inclusions, "b_set": answer.proof}
    return Finding("approachable", proof if inclusions and answer.proof else None, subset=subset), None
