"""A proposed subset proves approachability if it lies in the target and passes the B-set test."""

from collections.abc import Sequence

from exactgames.approach.nonconvex.bsets.decide import EmptySet, b_set_test
from exactgames.approach.nonconvex.bsets.pairs import FailingPair, RoundedPair
from exactgames.approach.nonconvex.bsets.strata import by_strata
from exactgames.approach.nonconvex.context import Context, Proved
from exactgames.approach.nonconvex.pieces import NotShownInside, PieceIndex, as_target
from exactgames.approach.nonconvex.result import Conclusion
from exactgames.checker.cones import TooManyRays
from exactgames.checker.regions import Region
from exactgames.exact.result import Json
from exactgames.exact.words import point, rows_json
from exactgames.limits.deadline import OutOfTime
from exactgames.sets.combinations import pieces_of
from exactgames.sets.target import Target

_TIME_FOR_A_PROPOSAL = 1 / 2  # of what is left; the searches get the rest if it is refused


def propose(
    context: Context, regions: Sequence[Region], inclusions: Sequence[Json] = ()
) -> Conclusion | None:
    """The proof from non-empty regions that a search suggests, perhaps with their `inclusions` in the target."""
    try:
        inclusions = inclusions or [context.index.inclusion(region, context.deadline) for region in regions]
    except NotShownInside:
        return None
    if not isinstance(outcome := by_strata(context, PieceIndex(regions)), Proved):
        return None
    return _approachable(as_target(regions, context.dimension), regions, inclusions, outcome)


def examine(context: Context, subset: Target) -> Conclusion | str:
    """The proof from the user's subset, or else the objection to it."""
    try:
        proposed = Context(context.game, pieces_of(subset), context.sooner(_TIME_FOR_A_PROPOSAL))
        return _examined(context, proposed, subset)
    except (OutOfTime, TooManyRays):
        return "it could not be checked in time"


def _examined(context: Context, proposed: Context, subset: Target) -> Conclusion | str:
    regions, inclusions = proposed.index.regions, list[Json]()
    try:
        inclusions = [context.index.inclusion(r, proposed.deadline) if r.generators else {} for r in regions]
    except NotShownInside as failed:
        outside = failed.point
        if outside is None or not subset.contains(outside):
            status, outside = context.point_outside(proposed.pieces, proposed.deadline)
            if status == "unknown":
                return "it is not settled whether it lies inside the target"
        if outside:  # Z3's point may have been rounded
            where = f" at {point(outside)}" if subset.contains(outside) else ""
            return f"it goes outside the target{where}"
    match outcome := b_set_test(proposed):
        case Proved():
            return _approachable(subset, regions, inclusions, outcome)
        case RoundedPair():
            return "it is not a B-set"
        case FailingPair(e, p, _):
            return f"it is not a B-set, as the normal {point(p)} at {point(e)} has no answer"
        case EmptySet():
            return "it is empty"
    return "it is not settled whether it is a B-set"


def _approachable(
    subset: Target, regions: Sequence[Region], inclusions: Sequence[Json], b_set: Proved
) -> Conclusion:
    proof = {"subset": [rows_json(r.forms) for r in regions], "inclusions": inclusions, "b_set": b_set.proof}
    return Conclusion("approachable", proof if inclusions and b_set.proof else None, subset=subset)
