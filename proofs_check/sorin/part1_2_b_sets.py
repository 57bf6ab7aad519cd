"""B-sets.

The notation is that of the geometric principle, and E is the expectation given the past. [xA] is the hull of
the payoffs of a mix x against the columns, and [Ay] that of the rows against a mix y.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from exactgames import Blackwell, Constant, Game, Inequality, Stage, Target, ball, decide, hull, intersect
from exactgames.replay import distance
from proofs_check import (
    REFUTED,
    VERIFIED,
    Facts,
    agree,
    at_most,
    beside,
    certified,
    claim,
    holds,
    misreading,
    problems,
    provided,
    vector_games,
)
from proofs_check.plays import every_stage, horizon_for, in_mean
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import (
    TO_A_HORIZON,
    Play,
    blackwell_mean_square,
    blackwell_theorem,
    doob_tail,
    mean_distance,
    squares_telescope,
    stubborn,
    tested_mixes,
)
from proofs_check.shared.hypotheses import B_SET, NOT_EMPTY, POLYHEDRAL
from proofs_check.shared.notation import decision, largest_entry, meets, minus, mixes, square, squared_norm


@claim(
    "sorin.ball",
    "the definitions",
    VERIFIED,
    on=problems(*on.CONVEX_SETS, on.STEERING, on.CHEVRON),
    broken={"share": Fraction(1, 2)},
    reading="The ball of radius ‖A‖, the largest absolute entry, is that of the sup norm. A Euclidean one "
    "needs radius √L.",
)
def within_a_ball(game: Game, target: Target, share: Any = 1) -> Facts:
    """A set is approachable if and only if its part in the ball of radius ‖A‖ is."""
    inside = intersect(target, ball([0] * game.dimension, share * largest_entry(game), "inf"))
    yield agree(
        decision(game, target).approachable, decision(game, inside).approachable, "C and its part agree"
    )
    yield misreading(
        holds(ball([0, 0], 1).contains([1, 1]), "the sole payoff (1, 1) is in the Euclidean unit ball")
    )


@claim(
    "sorin.b-set",
    "the theorem on B-sets",
    VERIFIED,
    given=[B_SET, POLYHEDRAL],
    on=problems(*on.B_SETS),
    broken={"play": stubborn},
    case="the separation at each stage, and the mean distance at one horizon",
    reading="The move after n stages depends on the history h_n. The slides let a strategy depend on ε.",
)
def b_sets_are_approachable(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """If each z outside C has a nearest point w and a mix x with [xA] beyond the hyperplane through w, then
    playing that mix for z = ḡ approaches C.
    """
    yield from blackwell_theorem(play(game, target))


@claim(
    "sorin.b-set.step",
    "(6)",
    VERIFIED,
    given=[B_SET, POLYHEDRAL],
    on=problems(*on.B_SETS),
    broken={"play": stubborn},
)
def b_set_step(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """Under Blackwell's strategy, E d'² ≤ (n−1)/(n+1)·d² + E‖g' − ḡ‖²/(n+1)²."""
    yield from every_stage(play(game, target), distance.sorin_step())


@claim(
    "sorin.b-set.mean-square",
    "the induction after (6)",
    VERIFIED,
    given=[B_SET],
    on=problems(*on.B_SETS),
    broken={"c": 3},
    note="The sharper bound L/(n−1), which is in neither text, is checked beside it.",
)
def mean_square(game: Game, target: Target, c: int = 4) -> Facts:
    """Under Blackwell's strategy the mean of d² at stage n is at most 4L/n."""
    strategy, bound = Blackwell(game, target), squared_norm(game)
    yield from in_mean(strategy, lambda n: c * bound / n)
    yield from beside(in_mean(strategy, lambda n: bound / (n - 1), horizons=[max(2, horizon_for(strategy))]))


@claim(
    "sorin.b-set.mean",
    "the theorem on B-sets, the rate",
    REFUTED,
    given=[B_SET],
    on=problems(on.pennies(dimension=5)),
    note="With payoffs ±(1, 1, 1, 1, 1) and the target {0}, ‖A‖ = 1 and d = √5 after any first stage.",
)
def mean(game: Game, target: Target) -> Facts:
    """Under Blackwell's strategy the mean of d is at most 2‖A‖/√n, where ‖A‖ is the largest absolute entry."""
    yield from mean_distance(Blackwell(game, target), lambda n: 4 * largest_entry(game) ** 2 / n)


@mean.corrected(on=problems(on.pennies(dimension=5), *on.B_SETS), broken={"c": 3})
def mean_corrected(game: Game, target: Target, c: int = 4) -> Facts:
    """The mean of d is at most 2√(L/n), and so at most 2‖A‖√(K/n) in dimension K."""
    yield from mean_distance(Blackwell(game, target), lambda n: c * squared_norm(game) / n)
    yield from beside([at_most(squared_norm(game), game.dimension * largest_entry(game) ** 2, "L")])


@claim(
    "sorin.b-set.w",
    "the supermartingale W",
    REFUTED,
    given=[B_SET, POLYHEDRAL],
    on=problems(on.PENNIES),
    step_of="sorin.b-set.doob",
    note="In pennies, W rises in mean after an average of 0: the index of the average is off by one. The "
    "factor L is also too small where L < 1.",
)
def w(game: Game, target: Target) -> Facts:
    """W_n = d_n² + L·Σ_{m>n} E‖g_m − ḡ_m‖²/m² is a supermartingale, and its mean at stage N is at most 8L/N."""

    def drift(at: Stage, b: int) -> tuple[Any, Any]:
        spent = at.expect(lambda then: square(minus(then.payoff, then.average)), b) / (at.n + 1) ** 2
        return at.expected_square(b), at.squared_distance + squared_norm(game) * spent

    line = Inequality("E d'² ≤ d² + L·E‖g' − ḡ'‖²/(n+1)²", drift, first=1)
    yield from every_stage(Blackwell(game, target), line, free="uniform")


@w.corrected(on=problems(*on.B_SETS), broken={"play": stubborn})
def w_corrected(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """The same holds for W_n = d_n² + Σ_{m>n} E‖g_m − ḡ_{m−1}‖²/m²."""
    yield from every_stage(play(game, target), distance.supermartingale_w())
    yield from beside([squares_telescope()])


@claim(
    "sorin.b-set.doob",
    "the theorem on B-sets, the tail",
    VERIFIED,
    given=[B_SET],
    on=problems(on.PENNIES, on.LOPSIDED),
    broken={"play": stubborn},
    case=TO_A_HORIZON,
)
def doob(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """Under Blackwell's strategy, d_n² ≥ ε for some n ≥ N has probability at most 8L/(εN)."""
    yield doob_tail(play(game, target))


@claim(
    "sorin.constant",
    "the corollary on constant strategies",
    VERIFIED,
    on=vector_games(*map(on.game_of, (on.PENNIES, on.MACHINES, on.REGRETS))),
    broken={"played": lambda x: x[::-1]},
    reading="x is any mix of the rows.",
)
def constant_strategy(game: Game, played: Callable[[Any], Any] = tuple) -> Facts:
    """Playing one mix x at every stage approaches [xA]."""
    for x in mixes(len(game.rows), 3):
        strategy = Constant(game, hull(game.transposed().against(x)), played(x))
        yield from blackwell_mean_square(strategy)


@claim(
    "sorin.necessary",
    "the necessary condition",
    VERIFIED,
    given=[POLYHEDRAL, NOT_EMPTY],
    on=problems(on.OUT_OF_REACH, on.MIXED_EXCLUSION),
    broken={"rows": 1},
)
def necessary_condition(game: Game, target: Target, rows: int | None = None) -> Facts:
    """If [Ay] misses the closed set C for some y, then Player 2 excludes C: she approaches the compact set [Ay]."""
    missing = [y for y in tested_mixes(game, target) if not meets(game.against(y), target)]
    yield provided(holds(bool(missing), "[Ay] misses C for one of the mixes tested"))
    for y in missing:
        yield certified(decide(game, hull(game.against(y)[:rows]), player=2), approachable=True)
    yield certified(decision(game, target), approachable=False, excludable=True)
