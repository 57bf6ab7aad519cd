"""Deciding whether a closed set that need not be convex is approachable, and whether it is excludable."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial

from exactgames.approach.nonconvex.arena import Arena, Empty, Finding, Search
from exactgames.approach.nonconvex.complexes import subcomplexes
from exactgames.approach.nonconvex.enclosures import prune
from exactgames.approach.nonconvex.exclusion import fixed_natures, growth, havens
from exactgames.approach.nonconvex.factors import by_factors
from exactgames.approach.nonconvex.line import on_a_line
from exactgames.approach.nonconvex.proposals import examine
from exactgames.approach.nonconvex.questions import Holds
from exactgames.approach.nonconvex.result import NonconvexDecision
from exactgames.approach.nonconvex.subsets import as_target, convex_parts, curved_parts, fixed_mixes
from exactgames.checker.cones import TooManyRays
from exactgames.limits.deadline import Deadline, OutOfTime, Progress
from exactgames.limits.watchdog import is_ctrl_c
from exactgames.model.certificates import certify, problem_json
from exactgames.model.game import Game
from exactgames.sets.combinations import from_pieces, pieces_of
from exactgames.sets.target import Target
from exactgames.solvers.turns import first_finding, take_turns

# How long each stage may take before the next one gets its turn.
_SECONDS_BEFORE_SOLVER = 0.5
_SECONDS_FOR_SOLVER = 8.0
_SECONDS_OF_HEAD_START = 3.0
_SECONDS_FOR_EXCLUSION = 1.0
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
    arena = Arena(game.for_player(player).scaled, pieces_of(target), deadline)
    question = NonconvexDecision(game=game, target=target, player=player)
    try:
        found, objection = (None, None) if subset is None else examine(arena, subset)
        question = replace(question, objection=objection)
        if found := found or first_finding(_reported(_approachability(arena), arena, progress)):
            return _answered(question, arena, _with_exclusion(arena, found))
    except _STOPS as stop:
        question = replace(question, interrupted=is_ctrl_c(stop))
    remaining = target if arena.remaining is None else as_target(arena.remaining, game.dimension)
    return replace(question, remaining=remaining)


def _approachability(arena: Arena, may_factor: bool = True) -> Search:
    if arena.dimension == 1:
        yield on_a_line(arena)
        return
    searches = [
        convex_parts(arena),
        fixed_natures(arena),
        fixed_mixes(arena),
        subcomplexes(arena),
        prune(arena),
        havens(arena),
    ]
    together = take_turns(searches)
    if not arena.is_polyhedral:
        yield first_finding(together, _SECONDS_BEFORE_SOLVER)
    yield _as_a_whole(arena)
    factors = take_turns([by_factors(arena, partial(_approachability, may_factor=False))] * may_factor)
    yield first_finding(factors if arena.is_polyhedral else together, _SECONDS_OF_HEAD_START)
    yield from take_turns([factors, together, curved_parts(arena)])


def _as_a_whole(arena: Arena) -> Finding | None:
    """The B-set test on the whole target. It leaves the other searches a share of the time."""
    try:
        answer = arena.sooner(3 / 4, math.inf if arena.is_polyhedral else _SECONDS_FOR_SOLVER).b_set_test()
    except (OutOfTime, TooManyRays):
        return None
    if isinstance(answer, Holds):
        whole = from_pieces(arena.dimension, arena.pieces)
        return Finding("approachable", answer.proof and {"b_set": answer.proof}, subset=whole)
    if isinstance(answer, Empty):
        return None if arena.is_polyhedral else Finding("excludable", None)
    arena.failure = answer
    return None


def _with_exclusion(arena: Arena, found: Finding) -> Finding:
    """Sharpen "not approachable" to "excludable" or "neither", and a haven to a fixed mix, if quick."""
    if found.proof is None or found.claim == "approachable" or found.nature:
        return found
    searches = [fixed_natures(arena)] + ([] if found.haven else [havens(arena), growth(arena)])
    sharper = None
    with suppress(*_STOPS):
        sharper = first_finding(take_turns(searches), _SECONDS_FOR_EXCLUSION)
    if sharper is None or sharper.proof is None:
        return found
    if sharper.claim == "neither":
        return found._replace(claim="neither", proof=found.proof | sharper.proof)
    return sharper


def _reported(search: Search, arena: Arena, progress: Progress | None) -> Search:
    allowed = arena.deadline.remaining
    for found in search:
        if found is None:
            arena.deadline.check()
            if progress is not None:
                left = "" if arena.remaining is None else f", {len(arena.remaining)} cells remain"
                used = 1 - arena.deadline.remaining / allowed if allowed < math.inf else 0
                progress(used, f"looking for a B-set{left}")
        yield found


def _answered(question: NonconvexDecision, arena: Arena, found: Finding) -> NonconvexDecision:
    problem = problem_json(question.game, question.target, question.player)
    is_whole = found.subset is not None and pieces_of(found.subset) == arena.pieces
    return replace(
        question,
        approachable=found.claim == "approachable",
        excludable=None if found.claim == "not_approachable" else found.claim == "excludable",
        evidence="solver" if found.proof is None else "certificate",
        certificate=found.proof and certify("nonconvex", found.claim, problem, found.proof),
        nature=found.nature,
        subset=question.target if is_whole else found.subset,
        removals=found.removals,
        haven=found.haven,
    )
