"""Is a set approachable?"""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import nullcontext, suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from exactgames.approach.convex.replies import CommonReply
from exactgames.approach.convex.response import Response
from exactgames.approach.convex.result import ConvexDecision
from exactgames.approach.convex.search import ConvexSearch, UncheckedVerdict
from exactgames.approach.decision import Decision
from exactgames.approach.size import needs_own_process
from exactgames.checker.convex import check_exclusion
from exactgames.exact.errors import InputError
from exactgames.limits.deadline import Deadline, OutOfTime, Progress
from exactgames.limits.watchdog import Overrun, apart, is_ctrl_c, time_limited
from exactgames.model.certificates import certify, problem_json
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.sets.convex import ConvexSet

# An undecided search ends this much early, to leave time for bounds.
_BOUNDS_SHARE, _BOUNDS_SECONDS = 0.1, 1.0
_BOUNDS_SECONDS_AFTER_CTRL_C = 0.4


@time_limited
def decide(
    game: Any,
    target: Any = None,
    *,
    time_limit: float | None = 60,
    player: int = 1,
    subset: Any = None,
    jobs: int = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Decision:
    """Decide whether `player` can approach `target`, and whether Nature can exclude it.

    The game is a `Game`, its payoffs or a whole `Problem`; the target is a set or a formula in its coordinates. A
    convex target gives a `ConvexDecision`; for any other, `subset` may propose a B-set inside it. Cells are
    spread over `jobs` processes, or over an `executor`. At the time limit, or on Ctrl-C, the answer is undecided.

    >>> decide([[1, -1], [-1, 1]], "z1 >= 1e-30").nature
    (Fraction(1, 2), Fraction(1, 2))
    """
    deadline = Deadline.after(time_limit)
    game, target = read_question(game, target)
    if jobs < 1:
        raise InputError(f"jobs: must be at least 1, not {jobs}")
    if isinstance(target, ConvexSet):
        if subset is not None:
            raise InputError("subset: the target is convex, so it is a B-set as soon as it is approachable")
        search: Callable[..., Decision] = partial(
            _decide_convex, game, target, player, deadline, jobs, executor
        )
        undecided: type[Decision] = ConvexDecision
    else:
        from exactgames.approach.nonconvex.decide import decide_nonconvex
        from exactgames.approach.nonconvex.result import NonconvexDecision

        proposal = None if subset is None else read_question(game, subset)[1]
        search = partial(decide_nonconvex, game, target, deadline=deadline, player=player, subset=proposal)
        undecided, executor = NonconvexDecision, None
    try:  # an executor cannot be handed to another process
        return apart(search, progress, needed=not executor and needs_own_process(game, target))
    except (OutOfTime, KeyboardInterrupt) as stop:
        return undecided(game=game, target=target, player=player, interrupted=is_ctrl_c(stop))


def _decide_convex(
    game: Game,
    target: ConvexSet,
    player: int,
    deadline: Deadline,
    jobs: int,
    executor: Executor | None,
    progress: Progress | None = None,
) -> ConvexDecision:
    reserve, interrupted = min(_BOUNDS_SECONDS, _BOUNDS_SHARE * deadline.remaining), False
    with _pool(jobs) if jobs > 1 and not executor else nullcontext(executor) as pool:
        search = ConvexSearch(
            game.for_player(player).scaled, target, Deadline(deadline.end - reserve), pool, progress
        )
        try:
            if (outcome := search.run()).approachable is not None:
                return _confirmed(game, target, player, outcome, search.fixed)
        except KeyboardInterrupt as stop:
            interrupted, reserve = is_ctrl_c(stop), min(reserve, _BOUNDS_SECONDS_AFTER_CTRL_C)
    from exactgames.approach.margins import bounds_so_far

    return ConvexDecision(
        game=game,
        target=target,
        player=player,
        interrupted=interrupted,
        covered=search.covered,
        bounds=bounds_so_far(game, target, player, deadline.within(reserve)),
    )


def _pool(jobs: int) -> Executor:
    from exactgames.limits.pool import Pool

    return Pool(jobs)


def _confirmed(
    game: Game, target: ConvexSet, player: int, outcome: UncheckedVerdict, fixed: CommonReply
) -> ConvexDecision:
    """Have the checker confirm an outcome, and put it in the user's terms."""
    approachable, proof, played = outcome.approachable, outcome.proof, game.for_player(player)
    claim = "approachable" if approachable else "excludable"
    decision = ConvexDecision(
        game=game,
        target=target,
        player=player,
        approachable=approachable,
        excludable=not approachable,
        evidence="certificate" if proof else "solver",
        certificate=proof and certify("convex", claim, problem_json(game, target, player), proof),
    )
    if approachable:
        response = Response(played, target, proof, fixed)
        with suppress(Overrun):
            response.prepare_to_print()
        return replace(decision, response=response)
    if not proof:
        return decision
    nature, (*inward, bound), gap = check_exclusion(played.scaled, target, proof)
    direction = tuple(Fraction(-entry) for entry in inward)
    return replace(
        decision, nature=tuple(map(Fraction, nature)), direction=direction, bound=Fraction(bound), gap=gap
    )
