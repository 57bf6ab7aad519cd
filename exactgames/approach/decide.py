"""Is a set approachable?"""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from exactgames.approach.convex.restatement import Restatement
from exactgames.approach.convex.result import ConvexDecision, checked_decision
from exactgames.approach.convex.search import ConvexSearch
from exactgames.approach.decision import Decision
from exactgames.approach.size import needs_own_process
from exactgames.exact.errors import InputError
from exactgames.limits.deadline import Deadline, OutOfTime, Progress
from exactgames.limits.watchdog import Overrun, apart, is_ctrl_c, time_limited
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.sets.convex import ConvexSet

# An undecided search ends this much early, to leave time for bounds.
_BOUNDS_SHARE, _BOUNDS_SECONDS = 0.1, 1.0
_BOUNDS_SECONDS_AFTER_CTRL_C = 0.4  # the user is waiting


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
    search: Callable[..., Decision]
    if isinstance(target, ConvexSet):
        if subset is not None:
            raise InputError("subset: the target is convex, so it is a B-set as soon as it is approachable")
        search = partial(_decide_convex, game, target, player, deadline, jobs, executor)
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
    mixes = Restatement("mixes", game.for_player(player).scaled, target, Deadline(deadline.end - reserve))
    with _pool(jobs) if jobs > 1 and not executor else nullcontext(executor) as pool:
        search = ConvexSearch(mixes, pool, progress)
        try:
            if (verdict := search.run()).approachable is not None:
                decision = checked_decision(game, target, player, verdict)
                if decision.response:
                    with suppress(Overrun):
                        decision.response.prepare_to_print(mixes.fixed)
                return decision
        except KeyboardInterrupt as stop:
            interrupted, reserve = is_ctrl_c(stop), min(reserve, _BOUNDS_SECONDS_AFTER_CTRL_C)
    from exactgames.approach.margins import bounds_so_far

    undecided = ConvexDecision(game=game, target=target, player=player, interrupted=interrupted)
    bounds = bounds_so_far(game, target, player, deadline.within(reserve))
    return replace(undecided, covered=search.covered, bounds=bounds)


def _pool(jobs: int) -> Executor:
    from exactgames.limits.pool import Pool

    return Pool(jobs)
