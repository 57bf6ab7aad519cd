"""Sections 1.2.1 and 1.2.2, convex sets.

The notation is that of Section 1.1.1.
"""

from fractions import Fraction
from itertools import product
from typing import Any

from exactgames import (
    Blackwell,
    Constant,
    Game,
    Inequality,
    Polyhedron,
    Stage,
    Target,
    box,
    law,
    polytope_game,
)
from exactgames.exact.balls import exp, sqrt
from exactgames.replay import distance
from proofs_check import REFUTED, VERIFIED, Facts, agree, at_most, claim, convex_problems, equal, problems
from proofs_check.plays import every_stage, horizon_for, in_probability
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import (
    TO_A_HORIZON,
    Natures,
    Play,
    can_separate,
    characterisation,
    late_tail,
    normal_pairs,
    pure_mixes,
    stubborn,
    tested_mixes,
    value_along,
)
from proofs_check.shared.hypotheses import APPROACHABLE, B_SET, CONVEX, NOT_EMPTY, POLYHEDRAL
from proofs_check.shared.notation import (
    dot,
    largest_entry,
    minus,
    probes,
    projected_value,
    scaled_simplex,
    square,
    squared_norm,
)


@claim(
    "perchet.eq-7",
    "(7)",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, NOT_EMPTY],
    on=convex_problems(on.MACHINES, on.OUT_OF_REACH, on.REGRETS),
    broken={"side": -1},
    computed_by="exactgames.Polyhedron.normal_cone",
)
def normal_cone(game: Game, target: Polyhedron, side: int = 1) -> Facts:
    """The proximal normals of a convex set C at z are the p with ⟨p, c − z⟩ ≤ 0 for all c in C."""
    for z, far in product(dict.fromkeys(map(target.project, probes(game, 6))), probes(game, 6)):
        p = minus(far, z)
        supports = target.support([side * entry for entry in p]) == side * dot(p, z)
        yield agree(target.squared_distance(far) == square(p), supports, "proximal ⇔ supporting", z=z, p=p)


@claim(
    "perchet.thm-1.3",
    "Theorem 1.3",
    VERIFIED,
    given=[CONVEX],
    on=convex_problems(*on.CONVEX_SETS),
    broken={"natures": pure_mixes},
    computed_by="exactgames.decide",
)
def blackwell_condition(game: Game, target: Target, natures: Natures = tested_mixes) -> Facts:
    """A closed convex set C is approachable if and only if each mix y has an answer x with g(x, y) in C. If
    it is not, it is excludable.
    """
    yield from characterisation(game, target, natures)


@claim(
    "perchet.thm-1.3.step",
    "Theorem 1.3, (9)",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, APPROACHABLE],
    on=convex_problems(*on.APPROACHABLE_SETS),
    broken={"side": -1},
)
def projected_games(game: Game, target: Target, side: int = 1) -> Facts:
    """For each normal p at a point z of C, min_x max_y ⟨p, g(x, y) − z⟩ = max_y min_x ⟨p, g(x, y) − z⟩ ≤ 0."""
    for z, p in normal_pairs(game, target):
        yield equal(projected_value(game, p, z), value_along(game.transposed(), p) - dot(p, z))
    yield from can_separate(game, target, side)


@claim(
    "perchet.rem-1.1",
    "Remark 1.1",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, NOT_EMPTY],
    on=convex_problems(*on.CONVEX_SETS),
    broken={"play": stubborn},
    case="the cost of a stage; the hardness, by a reduction from 3-SAT, is not checked",
    computed_by="exactgames.strategies.Blackwell",
)
def one_linear_program(game: Game, target: Polyhedron, play: Play = Blackwell) -> Facts:
    """A stage of Blackwell's strategy takes one projection and one matrix game. Deciding whether a convex set
    is approachable is NP-hard.
    """

    def optimal(at: Stage, b: int) -> tuple[Any, Any]:
        nearest = target.project(at.average)
        normal = minus(at.average, nearest)
        conceded = at.expect(lambda then: dot(normal, minus(then.payoff, nearest)), b)
        return conceded, projected_value(game, normal, nearest)

    line = Inequality("the mix concedes at most the value of the projected game", optimal, first=1)
    yield from every_stage(play(game, target), line, horizon=horizon_for(play(game, target), 150))


@claim(
    "perchet.thm-1.3.compact",
    "Section 1.2.1, the compact case",
    VERIFIED,
    given=[CONVEX],
    on=convex_problems(on.MACHINES, on.OUT_OF_REACH, on.MIXED_EXCLUSION),
    broken={"natures": pure_mixes},
    case="U in the simplex shrunk by 9/10 about its centre",
)
def compact_case(game: Game, target: Target, natures: Natures = tested_mixes) -> Facts:
    """With outcomes U in a compact convex set, C is approachable if and only if each U has an x with x·U in C."""
    outcomes = scaled_simplex(len(game.columns), Fraction(9, 10))
    yield from characterisation(polytope_game(game, target, nature=outcomes).game, target, natures)


@claim(
    "perchet.cor-1.5",
    "Corollary 1.5",
    VERIFIED,
    given=[CONVEX, APPROACHABLE],
    on=convex_problems(on.PENNIES),
    broken={"play": stubborn},
    case=TO_A_HORIZON,
    reading="‖g‖_∞ is M.",
    note="It follows from the corrected form of perchet.cor-1.5.step.",
)
def exponential_tail(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """Under Blackwell's strategy, d_m ≥ η + 2M/√m for some m ≥ n has probability at most 4·exp(−η²n/(32L))."""
    strategy, bound = play(game, target), squared_norm(game) or 1
    last = horizon_for(strategy, moves=15_000, longest=82)
    yield in_probability(
        strategy,
        lambda n, eta: 4 * exp(-(eta**2) * n / (32 * bound)),
        (largest_entry(game) or Fraction(1)) * Fraction(3, 4),
        max(1, last - 2),
        last,
        lambda at, eta: (eta + 2 * sqrt(Fraction(bound, at.n)), sqrt(at.squared_distance)),
    )


@claim(
    "perchet.cor-1.5.step",
    "Corollary 1.5, the proof",
    REFUTED,
    step_of="perchet.cor-1.5",
    note="One row pays 1 or −1, and C = [−1, 1]. Nature tosses one coin and keeps that column, so ḡ is "
    "always at distance 1 from its mean, while the bound is below 1 from n = 45.",
)
def centring() -> Facts:
    """ḡ_n less its mean is an average of martingale differences, so its norm reaches η with probability at
    most 4·exp(−η²n/(32L)).
    """
    n, strategy = 45, Constant(Game([[1, -1]]), box(-1, 1))
    plays = law(strategy, lambda at: ["1/2", "1/2"] if at.n == 0 else int(at.average[0] < 0), n)
    mean = plays.expect(lambda at: at.average[0])
    chance = plays.probability(lambda at: abs(at.average[0] - mean) >= 1)
    yield at_most(chance, 4 * exp(Fraction(-n, 32)), "the probability", n=n, η=1)


@centring.corrected(
    given=[B_SET, POLYHEDRAL], on=problems(on.PENNIES, on.LOPSIDED), broken={"play": stubborn}
)
def centring_corrected(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """If R bounds ‖g' − π‖, then cosh(λnd)/cosh(λR)^n is a supermartingale. R² = 6L always serves, so d_m ≥ η
    for some m ≥ n has probability at most 2·exp(−η²n/(12L)). This gives Corollary 1.5 for every B-set.
    """
    strategy, bound = play(game, target), 6 * (squared_norm(game) or Fraction(1))
    yield from every_stage(strategy, distance.cosh_step(Blackwell(game, target).kappa))
    yield late_tail(strategy, lambda n, eta: 2 * exp(-(eta**2) * n / (2 * bound)))
