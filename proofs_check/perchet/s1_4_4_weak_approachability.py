"""Section 1.4.4, weak approachability.

In Blackwell's example, T pays (1, 0) against L and (1, 1) against R, and B pays (0, 0). The set is the union
of {1/2} × [0, 1/4] and {1} × [1/4, 1].
"""

from fractions import Fraction
from functools import cache
from typing import Any

from exactgames import Constant, Custom, Game, Target, finite_horizon_value, game_value
from proofs_check import (
    NOT_CHECKABLE,
    PROVED,
    VERIFIED,
    Facts,
    Instance,
    at_most,
    certified,
    claim,
    convex_problems,
)
from proofs_check.plays import horizon_for, worst_mean
from proofs_check.shared import instances as on
from proofs_check.shared.hypotheses import APPROACHABLE, CONVEX, POLYHEDRAL
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import Vector, decision, pieces, squared_norm

_APPROACHABLE_POLYHEDRON = (CONVEX, POLYHEDRAL, APPROACHABLE)


def _in_two_halves(half: int, majority: Fraction) -> Custom:
    def choose(n: int, average: Vector) -> str:
        stays = n < half or (average[1] > majority if n == half else average[0] == 1)
        return "T" if stays else "B"

    game, target = on.TWO_SEGMENTS.arguments
    return Custom(game, target, choose)


@claim("perchet.ex-1.4.4", "Section 1.4.4, Blackwell's example", VERIFIED, broken={"majority": QUARTER})
def known_length(majority: Fraction = HALF) -> Facts:
    """Play T for N stages, and go on with T if R was played more than half of the time, else with B. Then ḡ
    is in the set at stage 2N, and within 1/n of it at stage n = 2N + 1. N need not be even.
    """
    for half in range(1, 13):
        strategy = _in_two_halves(half, majority)
        for n in (2 * half, 2 * half + 1):  # the play has no random move, so the worst mean is the worst path
            yield at_most(
                worst_mean(strategy, lambda at: at.squared_distance, n), Fraction(n % 2, n**2), "d²", n=n
            )


@claim(
    "perchet.ex-1.4.4.neither", "Section 1.4.4, Blackwell's example", PROVED, broken={"example": on.CHEVRON}
)
def neither(example: Instance = on.TWO_SEGMENTS) -> Facts:
    """That set is neither approachable nor excludable, and each of its two segments is excludable."""
    game, target = example.arguments
    yield certified(decision(game, target), approachable=False, excludable=False)
    yield from (certified(decision(game, segment), excludable=True) for segment in pieces(target))


@claim(
    "perchet.thm-1.9",
    "Theorem 1.9",
    NOT_CHECKABLE,
    note="It is about the limit of the values of the n-stage games, of which only finitely many can be "
    "computed.",
    reading="In Definition 1.6 the length is at least N_ε, and Nature weakly approaches the complement of a "
    "neighbourhood.",
    computed_by="exactgames.finite_horizon_value",
)
def vieille() -> None:
    """A closed set is weakly approachable or weakly excludable (Vieille 1992)."""


def _lengths(game: Game, target: Target) -> range:
    return range(1, horizon_for(Constant(game, target), moves=150, longest=6) + 1)


@claim(
    "perchet.sec-1.4.4.value",
    "Section 1.4.4, the value v_n",
    VERIFIED,
    given=_APPROACHABLE_POLYHEDRON,
    on=convex_problems(*on.APPROACHABLE_SETS),
    broken={"share": Fraction(99, 100)},
    reading="The martingale is centred at the conditional means. The constant is ours.",
    note="The value for d² is computed, whose root bounds the value for d.",
    computed_by="exactgames.finite_horizon_value",
)
def terminal_value(game: Game, target: Target, share: Any = 1) -> Facts:
    """The value of the n-stage game with the payoff d_n is at most the largest mean norm of an average of
    martingale differences, and so at most M/√n.
    """
    for n in _lengths(game, target):
        yield at_most(finite_horizon_value(game, target, n).value, share * squared_norm(game) / n, n=n)


@claim(
    "perchet.sec-1.4.4.maximal",
    "Section 1.4.4, the value v'_n",
    VERIFIED,
    given=_APPROACHABLE_POLYHEDRON,
    on=convex_problems(*on.APPROACHABLE_SETS),
    broken={"c": 1},
    reading="The middle term keeps the maximum over m. The constant is ours, from Doob's inequality.",
    note="The value for the square is computed, with one matrix game at each node.",
)
def maximal_value(game: Game, target: Target, c: int = 4) -> Facts:
    """The value of the n-stage game whose payoff is the largest (m/n)·d_m for m ≤ n is at most 2M/√n."""
    walk = Constant(game, target)

    @cache
    def value(state: Any, record: Fraction, left: int) -> Fraction:
        record = max(record, state[0] ** 2 * walk.squared_distance(state))
        if not left:
            return record
        columns = range(len(game.columns))
        table = [
            [-value(walk.step(state, a, b), record, left - 1) for b in columns] for a in range(len(game.rows))
        ]
        return -game_value(table).value

    for n in _lengths(game, target):
        yield at_most(value(walk.start, Fraction(0), n) / n**2, c * squared_norm(game) / n, n=n)
