"""The order in which the searches run, and how their conclusion becomes a decision."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial

from exactgames.approach.nonconvex.bsets.decide import EmptySet, b_set_test
from exactgames.approach.nonconvex.bsets.strata import FEW_PIECES
from exactgames.approach.nonconvex.context import Context, Proved
from exactgames.approach.nonconvex.exclusion import excluding_mixes, growth, havens
from exactgames.approach.nonconvex.line import on_a_line
from exactgames.approach.nonconvex.pieces import as_target
from exactgames.approach.nonconvex.products import by_factors
from exactgames.approach.nonconvex.removals.pruning import prune
from exactgames.approach.nonconvex.result import Attempt, Conclusion, NonconvexDecision
from exactgames.approach.nonconvex.subsets.faces import unions_of_faces
from exactgames.approach.nonconvex.subsets.parts import convex_parts, curved_parts, fixed_mixes, single_point
from exactgames.approach.nonconvex.subsets.proposals import examine
from exactgames.checker.cones import TooManyRays
from exactgames.limits.deadline import Deadline, OutOfTime, Progress
from exactgames.limits.watchdog import is_ctrl_c
from exactgames.model.certificates import certify, problem_json
from exactgames.model.game import Game
from exactgames.sets.combinations import from_pieces, pieces_of
from exactgames.sets.target import Target
from exactgames.solvers.turns import first_finding, take_turns

_SECONDS_BEFORE_Z3 = 0.5  # the searches that give a certificate go first, since Z3 gives none
_SECONDS_FOR_Z3 = 8.0  # Z3 cannot pause; `curved_parts` returns to the question later
_TIME_FOR_THE_WHOLE = 3 / 4  # of what is left; the rest is kept for the other searches
_SECONDS_OF_HEAD_START = 3.0  # for `by_factors` on polyhedra; on a curved set, for the main searches
_SECONDS_FOR_EXCLUSION = 1.0  # the user is waiting for a verdict that is already known
_STOPS = (OutOfTime, KeyboardInterrupt, TooManyRays)


def decide_nonconvex(
    game: Game,
    target: Target,
    *,
    deadline: Deadline,
    player: int = 1,
    progress: Progress | None = None,
    subset: Target | None = None,
) -> NonconvexDecision:
    """Look for a B-set inside the target, `subset` first, and for removals that show that there is none."""
    context = Context(game.for_player(player).scaled, pieces_of(target), deadline)
    undecided = NonconvexDecision(game=game, target=target, player=player)
    try:
        found = None if subset is None else examine(context, subset)
        if isinstance(found, str):
            found, undecided = None, replace(undecided, objection=found)
        if found := found or first_finding(_with_progress(_approachability(context), context, progress)):
            return _decided(undecided, _with_exclusion(context, found))
    except _STOPS as stop:
        undecided = replace(undecided, interrupted=is_ctrl_c(stop))
    remaining = target if context.remaining is None else as_target(context.remaining, game.dimension)
    return replace(undecided, remaining=remaining)


def _approachability(context: Context, may_factor: bool = True) -> Attempt:
    """The quick tests, then the B-set test on the whole target, then all the searches in turns."""
    if context.dimension == 1:
        yield on_a_line(context)
        return
    if not context.is_polyhedral or len(context.pieces) > FEW_PIECES:
        yield single_point(context)  # a small union is soon tested as a whole, which tells the user more
    searches = (convex_parts, excluding_mixes, fixed_mixes, unions_of_faces, prune, havens)
    together = take_turns([search(context) for search in searches])
    if not context.is_polyhedral:
        yield first_finding(together, _SECONDS_BEFORE_Z3)
    yield _as_a_whole(context)
    of_a_factor = partial(_approachability, may_factor=False)
    factors = take_turns([by_factors(context, of_a_factor)] if may_factor else [])
    yield first_finding(factors if context.is_polyhedral else together, _SECONDS_OF_HEAD_START)
    yield from take_turns([factors, together, curved_parts(context)])


def _as_a_whole(context: Context) -> Conclusion | None:
    """The B-set test on the whole target. If it fails, the removals will start from its failing pair."""
    deadline, seconds = context.deadline, math.inf if context.is_polyhedral else _SECONDS_FOR_Z3
    context.deadline = context.sooner(_TIME_FOR_THE_WHOLE, seconds)
    try:
        outcome = b_set_test(context)
    except (OutOfTime, TooManyRays):
        return None
    finally:
        context.deadline = deadline
    if isinstance(outcome, Proved):
        whole = from_pieces(context.dimension, context.pieces)
        return Conclusion("approachable", outcome.proof and {"b_set": outcome.proof}, subset=whole)
    if isinstance(outcome, EmptySet):  # for polyhedra, `excluding_mixes` will give a certificate
        return None if context.is_polyhedral else Conclusion("excludable", None)
    context.failing_pair = outcome
    return None


def _with_exclusion(context: Context, found: Conclusion) -> Conclusion:
    """Sharpen "not approachable" to "excludable" or "neither", and a haven to a fixed mix, if quick."""
    if found.proof is None or found.claim == "approachable" or found.nature:
        return found
    searches = [excluding_mixes] if found.haven else [excluding_mixes, havens, growth]
    sharper = None
    with suppress(*_STOPS):
        sharper = first_finding(take_turns([search(context) for search in searches]), _SECONDS_FOR_EXCLUSION)
    if sharper is None or sharper.proof is None:
        return found
    if sharper.claim == "neither":
        return found._replace(claim="neither", proof=found.proof | sharper.proof)
    return sharper


def _with_progress(attempt: Attempt, context: Context, progress: Progress | None) -> Attempt:
    allowed = context.deadline.remaining
    for found in attempt:
        if found is None:
            context.deadline.check()
            if progress is not None:
                left = "" if context.remaining is None else f", {len(context.remaining)} cells remain"
                used = 1 - context.deadline.remaining / allowed if allowed < math.inf else 0
                progress(used, f"looking for a B-set{left}")
        yield found


def _decided(undecided: NonconvexDecision, found: Conclusion) -> NonconvexDecision:
    """Have the checker confirm the conclusion."""
    problem = problem_json(undecided.game, undecided.target, undecided.player)
    is_whole = found.subset is not None and pieces_of(found.subset) == pieces_of(undecided.target)
    return replace(
        undecided,
        approachable=found.claim == "approachable",
        excludable=None if found.claim == "not_approachable" else found.claim == "excludable",
        evidence="solver" if found.proof is None else "certificate",
        certificate=found.proof and certify("nonconvex", found.claim, problem, found.proof),
        nature=found.nature,
        subset=undecided.target if is_whole else found.subset,
        removals=found.removals,
        haven=found.haven,
    )
