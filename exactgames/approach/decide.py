"""Is a set approachable?"""

from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactgames.approach.convex.response import Response
from exactgames.approach.convex.result import ConvexDecision
from exactgames.approach.convex.search import Outcome, Search
from exactgames.approach.decision import Decision, Progress
from exactgames.checker.convex import check_exclusion
from exactgames.exact.cores import processes
from exactgames.exact.deadline import Deadline
from exactgames.exact.errors import InputError
from exactgames.model.certificates import certify, problem_json
from exactgames.model.convex import ConvexSet
from exactgames.model.game import Game
from exactgames.model.question import read_question

# An undecided search ends this much early, to leave time for bounds.
_BOUNDS_SHARE, _BOUNDS_SECONDS = 0.1, 1.0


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
    if not isinstance(target, ConvexSet):
        from exactgames.approach.nonconvex import decide_nonconvex

        proposal = None if subset is None else read_question(game, subset)[1]
        return decide_nonconvex(
            game, target, deadline=deadline, player=player, progress=progress, subset=proposal
        )
    if subset is not None:
        raise InputError("subset: the target is convex, so it is a B-set as soon as it is approachable")
    reserve, interrupted = min(_BOUNDS_SECONDS, _BOUNDS_SHARE * deadline.remaining), False
    with processes(jobs) if jobs > 1 and not executor else nullcontext(executor) as pool:
        search = Search(
            game.for_player(player).scaled, target, Deadline(deadline.end - reserve), pool, progress
        )
        try:
            if (outcome := search.run()).approachable is not None:
                return _confirmed(game, target, player, outcome)
        except KeyboardInterrupt:
            interrupted = True
    from exactgames.approach.margin.measure import bounds_so_far

    bounds = bounds_so_far(game, target, player, Deadline.after(reserve))
    return ConvexDecision(
        game=game,
        target=target,
        player=player,
        interrupted=interrupted,
        covered=search.covered,
        bounds=bounds,
    )


def _confirmed(game: Game, target: ConvexSet, player: int, outcome: Outcome) -> ConvexDecision:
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
        return replace(decision, response=Response(played, target, proof))
    if not proof:
        return decision
    nature, (*inward, bound), gap = check_exclusion(played.scaled, target, proof)
    direction = tuple(Fraction(-entry) for entry in inward)
    return replace(
        decision, nature=tuple(map(Fraction, nature)), direction=direction, bound=Fraction(bound), gap=gap
    )
