"""Section 1.3.7, bounded memory.

In Zapechelnyuk's game, T pays (0, −1) against L and (0, 1) against R, B pays (1, 0) and (−1, 0), and the
target is the negative orthant.
"""

from collections.abc import Callable
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

from exactgames import Blackwell, BoundedMemory, Game, Restarts, Target
from proofs_check import VERIFIED, Fact, Facts, at_most, claim, convex_problems, equal, holds, misreading
from proofs_check.plays import horizon_for, in_mean
from proofs_check.shared import instances as on
from proofs_check.shared.hypotheses import APPROACHABLE, CONVEX, POLYHEDRAL
from proofs_check.shared.instances import QUARTER
from proofs_check.shared.notation import Vector, kappa, plus, restricted

_GAME, _ORTHANT = on.REGRETS.arguments
_MEMORIES = range(2, 21)
_INSIDE = ["inside the target, the player keeps to one row"]


@claim(
    "perchet.sec-1.3.7.blocks",
    "Section 1.3.7, restarts",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, APPROACHABLE],
    on=convex_problems(on.PENNIES, on.STEERING, on.REGRETS),
    broken={"kept": lambda memory: 1},
    case="the player has a clock, and the mean of d² is at most κ/m at the ends of the first two blocks",
    computed_by="exactgames.strategies.Restarts",
)
def restarts(game: Game, target: Target, kept: Callable[[int], int] = int) -> Facts:
    """With a memory of m stages, restarting Blackwell's strategy comes within O(1/√m) of a convex set (Lehrer
    and Solan 2009).
    """
    inner = restricted(game, target)
    memory = min(4, horizon_for(Blackwell(game, inner), moves=100))
    strategy = Restarts(game, inner, kept(memory))
    yield from in_mean(strategy, lambda n: kappa(game, inner) / memory, horizons=[memory, 2 * memory])


class _Cycle(NamedTuple):
    plays: list[str]
    total: Vector
    farthest: Any
    surely: Fact


def _cycle(memory: int, run: int, inside: int) -> _Cycle:
    """The cycle that play enters when Nature repeats `run` stages of L and as many of R."""
    strategy = BoundedMemory(_GAME, _ORTHANT, memory)
    state, seen, log = strategy.start, {}, list[tuple[list[int], int, Any]]()
    while (position := (state[-1], len(log) % (2 * run))) not in seen:
        seen[position] = len(log)
        rows = [a for a, weight in enumerate(strategy.weights(state)) if weight] or [inside]
        b = position[1] // run
        log.append((rows, b, strategy.guide.squared_distance(strategy.guide_state(state))))
        state = strategy.step(state, rows[0], b)
    loop = log[seen[position] :]
    return _Cycle(
        plays=["TB"[rows[0]] + "LR"[b] for rows, b, _ in loop],
        total=reduce(plus, (_GAME.payoffs[rows[0]][b] for rows, b, _ in loop)),
        farthest=max(gap for *_, gap in loop),
        surely=holds(all(len(rows) == 1 for rows, *_ in loop), "the cycle has no random move", m=memory),
    )


@claim(
    "perchet.ex-1.3.7",
    "Section 1.3.7, Zapechelnyuk's example",
    VERIFIED,
    given=_INSIDE,
    broken={"run": lambda memory: 1},
    computed_by="exactgames.strategies.BoundedMemory",
)
def zapechelnyuk(run: Callable[[int], int] = lambda memory: memory + 1 - memory % 2) -> Facts:
    """If the player steers by the average of the last m payoffs, Nature forces a cycle TL, TR, BR, BL of
    length 2m (for odd m) or 2m + 2 (for even m), on which that average gets 1/2 away from the target.
    """
    for memory, inside in product(_MEMORIES, range(2)):
        cycle = _cycle(memory, run(memory), inside)
        yield cycle.surely
        blocks = [play for i, play in enumerate(cycle.plays) if play != cycle.plays[i - 1]]
        yield holds(
            len(blocks) == 4 and "TLTRBRBL" in "".join(2 * blocks), "the blocks are in that order", m=memory
        )
        yield equal(len(cycle.plays), 2 * memory + 2 * (memory % 2 == 0), "the length", m=memory)
        yield at_most(QUARTER, cycle.farthest, m=memory)


@claim(
    "perchet.ex-1.3.7.average",
    "Section 1.3.7, the last remark",
    VERIFIED,
    given=_INSIDE,
    broken={"run": lambda memory: memory},
    reading="This is about the cycle of length 2m + 2. On that of length 2m, ḡ tends to (1, 1)/(2m), "
    "outside the target.",
)
def overall_average(run: Callable[[int], int] = lambda memory: memory + 1) -> Facts:
    """In that example the average of all payoffs still converges to the target."""
    for memory, inside in product(_MEMORIES, range(2)):
        cycle = _cycle(memory, memory if memory % 2 else run(memory), inside)
        pays_inside = holds(_ORTHANT.contains(cycle.total), "the mean payoff of the cycle is in C", m=memory)
        yield misreading(pays_inside) if memory % 2 else pays_inside
        yield cycle.surely
