"""The named games and targets on which statements are checked."""

from fractions import Fraction
from typing import Any

from exactgames import Game, box, hull, union
from proofs_check.kit.domains import Instance, instance

HALF, QUARTER = Fraction(1, 2), Fraction(1, 4)
_MACHINES = Game([[[1, 0], [0, 0]], [[0, 0], [0, 1]]])
_TOP_OR_NOTHING = Game([[[1, 0], [1, 1]], [[0, 0], [0, 0]]], rows=["T", "B"], columns=["L", "R"])


def pennies(stake: Any = 1, dimension: int = 1) -> Instance:
    """Payoffs ±stake·(1, …, 1) and the target {0}. If either side mixes evenly, they are independent fair signs."""
    win, loss = [stake] * dimension, [-stake] * dimension
    name = "pennies" if stake == 1 else f"pennies({stake})"
    if dimension != 1:
        name += f" in dimension {dimension}"
    return instance(name, Game([[win, loss], [loss, win]]), hull([[0] * dimension]))


def game_of(problem: Instance) -> Instance:
    return instance(problem.name, problem.arguments[0])


def _segments(*ends: tuple[Any, Any]) -> Any:
    return union(*map(hull, ends))


# Approachable and convex, each with no room to spare.
PENNIES = pennies()
LOPSIDED = instance("a lopsided game", Game([[1, -1], [0, 1]]), box(lower=[Fraction(1, 3)]))
STEERING = instance("one column", Game([[1], [-1]]), hull([[-1]]))
MACHINES = instance("two machines", _MACHINES, box(upper=[QUARTER, QUARTER]))
COMPASS = instance("a compass", Game([[[1, 0], [0, 1]], [[-1, 0], [0, -1]]]), hull([[0, 0]]))
REGRETS = instance(
    "Zapechelnyuk's game",
    Game([[[0, -1], [0, 1]], [[1, 0], [-1, 0]]], rows=["T", "B"], columns=["L", "R"]),
    box(upper=[0, 0]),
)

# Convex and excludable. In the second, each pure column and each facet can be answered.
OUT_OF_REACH = instance("pennies aimed at [1/2, 1]", PENNIES.arguments[0], box([HALF], [1]))
MIXED_EXCLUSION = instance("two overloaded machines", _MACHINES, box(upper=[HALF, Fraction(1, 20)]))

# Not convex: two B-sets, a set that holds a B-set without being one, and two sets that hold none.
CHEVRON = instance(
    "a chevron", _TOP_OR_NOTHING, _segments((["1/2", 0], ["5/8", "1/4"]), (["5/8", "1/4"], ["2/5", "2/5"]))
)
TWO_POINTS = instance("two points", Game([[0, HALF], [1, 1], [-1, -1]]), union(hull([[-1]]), hull([[1]])))
CROSS = instance(
    "a cross", _TOP_OR_NOTHING, _segments((["1/2", 0], ["3/4", "1/2"]), (["2/5", "2/5"], ["17/20", "1/10"]))
)
GAP = instance("an interval with a gap", Game([[0, 2], [1, 3]]), _segments(([0], ["7/5"]), (["8/5"], [3])))
TWO_SEGMENTS = instance(
    "Blackwell's two segments", _TOP_OR_NOTHING, _segments((["1/2", 0], ["1/2", "1/4"]), ([1, "1/4"], [1, 1]))
)
LOOSE_POINT = instance(
    "an interval and a point", Game([[0, 2], [1, 3]]), union(hull([[1], [2]]), hull([[3]]))
)

APPROACHABLE_SETS = (PENNIES, LOPSIDED, MACHINES, REGRETS)
CONVEX_SETS = (*APPROACHABLE_SETS, OUT_OF_REACH, MIXED_EXCLUSION)
B_SETS = (PENNIES, STEERING, MACHINES, CHEVRON, TWO_POINTS)
