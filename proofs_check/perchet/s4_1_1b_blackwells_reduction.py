"""Section 4.1.1, Blackwell's reduction of external regret."""

from fractions import Fraction
from itertools import product
from typing import Any

import sympy
from sympy import symbols

from exactgames import Blackwell, Game, Stage, blackwell_game, box, hull
from proofs_check import VERIFIED, Facts, at_most, certified, claim, equal, holds, misreading, scalar_games
from proofs_check.plays import every_stage
from proofs_check.shared.blackwell import mean_distance, on_states
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import decision, dot, fractions, payoffs
from proofs_check.shared.regret import (
    GAMES,
    HEDGE,
    MATCHING,
    OBSTINATE,
    UNIT,
    Alter,
    as_given,
    gains,
    outcome_vectors,
)


def _above_the_best(size: int) -> Any:
    """{(z, V) in the unit cube : z ≥ max V}."""
    above: Any = blackwell_game([[0]] * size).target
    return above & box([0] * (size + 1), [1] * (size + 1))


@claim(
    "perchet.prop-4.2",
    "Proposition 4.2",
    VERIFIED,
    broken={"two": Fraction(3, 2)},
    computed_by="exactgames.reductions.blackwell_game",
)
def sup_norm_by_approachability(two: Any = 2) -> Facts:
    """Let the payoff be (U[a], U), and C the set of (z, V) in the unit cube with z ≥ max V. Then d_C(ḡ) ≤
    ‖r̄⁺‖∞ ≤ √2·d_C(ḡ).
    """
    for size in (1, 2, 3):
        target = _above_the_best(size)
        for point in product(fractions([0, HALF, 1]), repeat=size + 1):
            away, largest = target.squared_distance(point), max(point) - point[0]
            yield at_most(away, largest**2, A=size)
            yield at_most(largest**2, two * away, A=size)


@claim(
    "perchet.prop-4.2.approachable",
    "Proposition 4.2",
    VERIFIED,
    given=[UNIT],
    on=GAMES,
    broken={"top": HALF},
    step_of="perchet.prop-4.2",
)
def above_the_best_is_approachable(game: Game, top: Any = 1) -> Facts:
    """C is a polytope, and it is approachable, because (max U, U) lies in it."""
    size = len(game.rows)
    target = _above_the_best(size) & box(upper=[top] + [1] * size)
    yield certified(decision(blackwell_game(game).game, target), approachable=True)


def _blackwell(game: Game, form: str) -> Any:
    reduced = blackwell_game(game, form)
    return Blackwell(reduced.game, reduced.target)


@claim(
    "perchet.prop-4.2.finite",
    "after Proposition 4.2",
    VERIFIED,
    given=[UNIT],
    on=scalar_games(MATCHING, HEDGE),
    broken=OBSTINATE,
)
def rate_in_natures_actions(game: Game, alter: Alter = as_given) -> Facts:
    """With the payoff (ρ(a, b), δ_b), the distance to {(z, y) : z ≥ max ρ(a, y)} is at most √(2/n) in mean.
    If Nature has B actions, the regret is at most √(1 + B) times that distance.
    """
    strategy = alter(_blackwell(game, "frequencies"))

    def sides(at: Stage) -> tuple[Any, Any]:
        largest = max(0, *(dot(row, at.average[1:]) - at.average[0] for row in gains(game)))
        return largest**2, (1 + len(game.columns)) * at.squared_distance

    yield from mean_distance(strategy, lambda n: Fraction(2, n))
    yield from every_stage(strategy, on_states("regret² ≤ (1 + B)d²", sides))


@claim(
    "perchet.rem-4.2",
    "Remark 4.2",
    VERIFIED,
    given=[UNIT],
    on=scalar_games(MATCHING, HEDGE),
    broken=OBSTINATE,
)
def blackwell_rate(game: Game, alter: Alter = as_given) -> Facts:
    """For the payoff (U[a], U), Blackwell's strategy has E d_C(ḡ) ≤ √((A + 1)/n)."""
    yield from mean_distance(alter(_blackwell(game, "outcomes")), lambda n: Fraction(len(game.rows) + 1, n))


@claim(
    "perchet.rem-4.2.volumes",
    "Remark 4.2",
    VERIFIED,
    broken={"more": 0},
    reading="The volumes are those of the cubes [−1, 1]^A and [0, 1]^(A+1). The hulls of the payoffs are "
    "smaller.",
)
def volumes(more: int = 1) -> Facts:
    """The cube of payoffs has 2^A times the volume of the target in Proposition 4.1, and A + 1 times in
    Proposition 4.2.
    """
    z = symbols("z")
    for size in range(1, 6):
        yield equal(1 / sympy.integrate(z**size, (z, 0, 1)), size + more, "the ratio for z ≥ max V", A=size)
        yield equal(sum(map(all, signs := list(product((0, 1), repeat=size)))) * 2**size, len(signs), A=size)
    feasible = hull(payoffs(blackwell_game(*outcome_vectors(2, (0, 1)).arguments).game))
    yield misreading(holds(feasible.includes(box([0] * 3, [1] * 3)), "the hull of the payoffs is the cube"))
