"""Section 1.2, convex sets.

The notation is that of Section 1.1. ε_n bounds ⟨ḡ − π, E g' − π⟩ after n stages.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import accumulate, product
from typing import Any, NamedTuple

import sympy
from sympy import symbols

from exactgames.approach.margin import margin
from exactgames.exact.balls import between, exp, sqrt
from exactgames.exact.numbers import Matrix
from exactgames.model import Game, Polyhedron, Target, box, hull
from exactgames.reductions import polytope_game
from exactgames.replay import Inequality, Stage, law
from exactgames.replay.inequalities import distance
from exactgames.strategies import Blackwell
from exactgames.strategies.blackwell import Biased, Constant, Custom
from proofs_check import (
    NOT_CHECKABLE,
    REFUTED,
    VERIFIED,
    Facts,
    Hypothesis,
    agree,
    at_most,
    below,
    beside,
    claim,
    convex_problems,
    equal,
    for_all,
    identity,
    instance,
    problems,
)
from proofs_check import instances as on
from proofs_check.blackwell import (
    TO_A_HORIZON,
    Natures,
    Play,
    characterisation,
    late_tail,
    normal_pairs,
    pure_mixes,
    stubborn,
    tested_mixes,
    value_along,
)
from proofs_check.hypotheses import (
    APPROACHABLE,
    B_SET,
    BOUNDED,
    CONVEX,
    NOT_EMPTY,
    POLYHEDRAL,
    RESTRICTED_B_SET,
)
from proofs_check.notation import (
    dot,
    kappa,
    largest_entry,
    minus,
    nearest_points,
    payoffs,
    plus,
    probes,
    projected_value,
    restricted,
    scaled_simplex,
    square,
    squared_norm,
)
from proofs_check.plays import every_stage, horizon_for, in_mean, in_probability

_CONVEX_POLYHEDRON = (CONVEX, POLYHEDRAL, NOT_EMPTY)


@claim(
    "perchet.eq-7",
    "(7)",
    VERIFIED,
    given=_CONVEX_POLYHEDRON,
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
    """A closed convex set C is approachable if and only if each mix y has an answer x with g(x, y) in C. If it is
    not, it is excludable.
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
        yield at_most(side * projected_value(game, p, z), 0, z=z, p=p)


@claim(
    "perchet.rem-1.1",
    "Remark 1.1",
    VERIFIED,
    given=_CONVEX_POLYHEDRON,
    on=convex_problems(*on.CONVEX_SETS),
    broken={"play": stubborn},
    case="the cost of a stage; the hardness, by a reduction from 3-SAT, is not checked",
    computed_by="exactgames.Blackwell",
)
def one_linear_program(game: Game, target: Polyhedron, play: Play = Blackwell) -> Facts:
    """A stage of Blackwell's strategy takes one projection and one matrix game. Deciding whether a convex set is
    approachable is NP-hard.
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
    note="One row pays 1 or −1, and C = [−1, 1]. Nature tosses one coin and keeps that column, so ḡ is always at "
    "distance 1 from its mean, while the bound is below 1 from n = 45.",
)
def centring() -> Facts:
    """ḡ_n less its mean is an average of martingale differences, so its norm reaches η with probability at most
    4·exp(−η²n/(32L)).
    """
    n, strategy = 45, Constant(Game([[1, -1]]), box(-1, 1))
    plays = law(strategy, lambda at: ["1/2", "1/2"] if at.n == 0 else int(at.average[0] < 0), n)
    mean = plays.expect(lambda at: at.average[0])
    chance = plays.probability(lambda at: abs(at.average[0] - mean) >= 1)
    yield at_most(chance, 4 * exp(Fraction(-n, 32)), "the probability", n=n, η=1)


@centring.corrected(given=[B_SET], on=problems(on.PENNIES, on.LOPSIDED), broken={"play": stubborn})
def centring_corrected(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """With R² = 6L, which bounds ‖g' − π‖², cosh(λnd)/cosh(λR)^n is a supermartingale. So d_m ≥ η for some m ≥ n
    has probability at most 2·exp(−η²n/(12L)), which gives Corollary 1.5 for every B-set.
    """
    strategy, reach = play(game, target), 6 * (squared_norm(game) or Fraction(1))
    yield from every_stage(strategy, distance.cosh_step(reach))
    yield late_tail(strategy, lambda n, eta: 2 * exp(-(eta**2) * n / (2 * reach)))


@claim(
    "perchet.cor-1.6",
    "Corollary 1.6",
    VERIFIED,
    given=[*_CONVEX_POLYHEDRON, BOUNDED],
    on=convex_problems(
        on.OUT_OF_REACH, instance("two machines aimed at 0", on.MACHINES.arguments[0], hull([[0, 0]]))
    ),
    broken={"play": stubborn},
    reading="κ = (M + ‖C‖)², as in the proof. The part of C in the hull of the payoffs may be empty.",
    computed_by="exactgames.margin",
)
def biased_approachability(game: Game, target: Target, play: Play = Biased) -> Facts:
    """Let δ = max_y min_x of the distance from g(x, y) to C. Optimal play in the projected games keeps the mean of d
    at most δ + (√κ + δ)/√n, whether or not C is approachable.
    """
    bounds = margin(game, target)
    delta = between(bounds.lower, bounds.upper)
    root = sqrt(kappa(game, target))
    yield from in_mean(
        play(game, target), lambda n: delta + (root + delta) / sqrt(n), lambda at: sqrt(at.squared_distance)
    )


@claim(
    "perchet.cor-1.6.projection",
    "Corollary 1.6, the projection",
    VERIFIED,
    given=_CONVEX_POLYHEDRON,
    on=convex_problems(on.OUT_OF_REACH, on.MACHINES),
    broken={"stretch": 2},
    case="δ is a third of the distance from z to C",
    note="The last line of the proof needs that the distance to C is at most δ more than that to its neighbourhood.",
)
def projection_on_a_neighbourhood(game: Game, target: Polyhedron, stretch: int = 1) -> Facts:
    """From a point z outside the δ-neighbourhood of C, the nearest point of it is π + δ(z − π)/‖z − π‖."""
    for z in probes(game):
        nearest, gap = target.project(z), target.squared_distance(z)
        point = plus(nearest, minus(z, nearest), Fraction(stretch, 3))
        # It is in the neighbourhood, and as near to z as the triangle inequality allows.
        yield equal([target.squared_distance(point), square(minus(z, point))], [gap / 9, 4 * gap / 9], z=z)


class _Path(NamedTuple):
    """A sequence of payoffs, with d_n² and the least ε_n ≥ 0 at index n."""

    payoffs: Matrix
    squares: dict[int, Fraction]
    errors: dict[int, Fraction]


def _paths(game: Game, target: Target, most: int = 250) -> Iterator[_Path]:
    """All sequences of payoffs of one length, as long as there are at most `most` of them."""
    choices = payoffs(game)
    length = max(n for n in range(2, 7) if n == 2 or len(choices) ** n <= most)
    nearest = cache(lambda z: nearest_points(target, z)[0])
    for path in product(choices, repeat=length):
        averages = {n: tuple(z / n for z in total) for n, total in enumerate(accumulate(path, plus), 1)}
        normals = {n: minus(z, nearest(z)) for n, z in averages.items()}
        errors = {
            n: max(dot(normals[n], minus(path[n], nearest(averages[n]))), Fraction(0))
            for n in range(1, length)
        }
        yield _Path(path, {n: square(normal) for n, normal in normals.items()}, errors)


def _past(path: _Path, n: int) -> Fraction:
    """B_n."""
    return 2 * sum((m * path.errors[m] for m in range(1, n)), Fraction(0)) / n**2


_ONE_OR_NOTHING = instance("one column that pays 1 or 0", Game([[1], [0]]), hull([[0]]))
_THREE_PAYOFFS = instance("one column that pays 1, 0 or −1", Game([[1], [0], [-1]]), hull([[0]]))
_ON_PATHS = problems(_ONE_OR_NOTHING, _THREE_PAYOFFS, on.CHEVRON)
_WITH_ERRORS = [
    "⟨ḡ − π, E g' − π⟩ ≤ ε_n after n stages, with ε_n ≥ 0 and distances to E_g",
    POLYHEDRAL,
    Hypothesis("E_g is a B-set, so that a path can go on with ε = 0", RESTRICTED_B_SET.test, technical=True),
]


@claim(
    "perchet.prop-1.7",
    "Proposition 1.7, the mean",
    REFUTED,
    given=_WITH_ERRORS,
    on=problems(_ONE_OR_NOTHING),
    note="With the target {0} and κ = 1, the payoffs 1, 1, 0, … have ε = (1, 0, …) and d_2² = 1 > 13/18.",
)
def with_errors(game: Game, target: Target) -> Facts:
    """The mean of d_n² is at most κ/n + 2·Σ_{m≤n} m·ε_m/(n+1)²."""
    inner = restricted(game, target)
    constant = kappa(game, inner)
    for path in _paths(game, inner):
        for n in path.errors:
            yield at_most(path.squares[n], constant / n + _past(path, n + 1), "d²", payoffs=path.payoffs, n=n)


@with_errors.corrected(on=_ON_PATHS, broken={"share": on.HALF})
def with_errors_corrected(game: Game, target: Target, share: Any = 1) -> Facts:
    """The mean of d_n² is at most κ/n + B_n, where B_n = 2·Σ_{m<n} m·ε_m/n²."""
    inner = restricted(game, target)
    constant = kappa(game, inner)
    for path in _paths(game, inner):
        for n in path.squares:
            yield at_most(
                path.squares[n], constant / n + share * _past(path, n), "d²", payoffs=path.payoffs, n=n
            )


@claim(
    "perchet.prop-1.7.tail",
    "Proposition 1.7, the tail",
    REFUTED,
    given=_WITH_ERRORS,
    on=problems(_ONE_OR_NOTHING),
    note="With the target {0} and κ = 1, payoffs of 1 up to stage n and 0 after it have d_n = 1 surely, and ε_m = 0 "
    "for m ≥ n. At η = 1 the bound is 2/n.",
)
def tail_with_errors(game: Game, target: Target) -> Facts:
    """d_m ≥ η for some m ≥ n has probability at most (2κ + 2·Σ_{m≥n} ε_m/m)/(η²n)."""
    inner = restricted(game, target)
    constant = kappa(game, inner)
    for path in _paths(game, inner):
        for n in path.errors:
            future = 2 * sum(error / m for m, error in path.errors.items() if m >= n)
            yield at_most(path.squares[n], (2 * constant + future) / n, "η²", payoffs=path.payoffs, n=n)


@tail_with_errors.corrected(on=_ON_PATHS, broken={"share": 0})
def tail_with_errors_corrected(game: Game, target: Target, share: int = 1) -> Facts:
    """That probability is at most (2κ/n + B_n + 2·Σ_{m≥n} m·ε_m/(m+1)²)/η², where B_n = 2·Σ_{m<n} m·ε_m/n²."""
    inner = restricted(game, target)
    constant = kappa(game, inner)
    for path in _paths(game, inner):
        for n in path.squares:
            future = 2 * sum(m * error / (m + 1) ** 2 for m, error in path.errors.items() if m >= n)
            farthest = max(value for m, value in path.squares.items() if m >= n)
            bound = 2 * constant / n + share * _past(path, n) + future
            yield at_most(farthest, bound, "η²", payoffs=path.payoffs, n=n)


@claim(
    "perchet.prop-1.7.step",
    "Proposition 1.7, one stage",
    VERIFIED,
    given=_WITH_ERRORS,
    on=problems(on.PENNIES, on.MACHINES, on.CHEVRON),
    broken={"two": 1},
)
def stage_with_errors(game: Game, target: Target, two: int = 2) -> Facts:
    """(n+1)² E d'² ≤ n²d² + κ + 2n·ε_n, whatever is played."""
    inner = restricted(game, target)
    constant = kappa(game, inner)

    def sides(at: Stage, b: int) -> tuple[Any, Any]:
        error = at.expect(lambda then: dot(minus(at.average, at.nearest), minus(then.payoff, at.nearest)), b)
        bound = at.n**2 * at.squared_distance + constant + two * at.n * error
        return (at.n + 1) ** 2 * at.expect(lambda then: then.squared_distance, b), bound

    anything = Custom(game, inner, lambda n, average: None)
    yield from every_stage(anything, Inequality("(n+1)² E d'² ≤ n²d² + κ + 2nε", sides, first=1))


@claim(
    "perchet.prop-1.7.limit",
    "Proposition 1.7, the limits",
    NOT_CHECKABLE,
    note="It is about limits, which follow from the corrected bounds.",
)
def limits_with_errors() -> None:
    """If ε_n tends to 0 then so does the mean of d. If the sum of ε_n/n is finite, d tends to 0 almost surely."""


@claim(
    "perchet.prop-1.7.convex",
    "after Proposition 1.7, the convex tail",
    NOT_CHECKABLE,
    note="The quantity M_{η,n} is not defined there.",
)
def convex_tail_with_errors() -> None:
    """For a convex set, d_m² exceeds the error term by η for some m ≥ n with probability at most 3·exp(−M_{η,n}/2)."""


@claim(
    "perchet.prop-1.7.random",
    "after Proposition 1.7, random errors",
    REFUTED,
    given=["the target is convex"],
    note="The target is {0}. Independently for each k ≥ 2, the stages from 2^k to 2^(k+1) − 1 all pay 1 with "
    "probability 1/k, and else all pay 0. The mean of ε_n is at most 1/k, yet almost surely infinitely many blocks "
    "pay, and each ends with ḡ > 1/2.",
)
def random_errors() -> Facts:
    """If the mean of ε_n tends to 0, then d tends to 0 almost surely."""
    k, last, size = symbols("k K size", positive=True)
    quiet = (k - 1) / last  # the probability that no block from k to K pays
    yield from beside(
        [
            identity(quiet.subs(last, k), 1 - 1 / k),
            identity(quiet * (1 - 1 / (last + 1)), (k - 1) / (last + 1)),
        ]
    )
    yield from beside([for_all(on.HALF, size / (2 * size - 1), {size: (1, None)})])
    yield below(
        0, sympy.limit(quiet, last, sympy.oo), "convergence needs a chance that no late block pays: 0 < it"
    )


@random_errors.corrected(given=_WITH_ERRORS, on=_ON_PATHS, broken={"share": 0})
def random_errors_corrected(game: Game, target: Target, share: int = 1) -> Facts:
    """It is enough that ε_n tends to 0 almost surely. For k ≤ n, B_n is at most (k/n)² times the largest ε_m before
    stage k, plus the largest from k on; the check is that d_n² ≤ κ/n + that sum.
    """
    inner = restricted(game, target)
    constant = kappa(game, inner)
    for path in _paths(game, inner):
        n = len(path.payoffs)
        for k in range(2, n):
            early, late = (max(path.errors[m] for m in part) for part in (range(1, k), range(k, n)))
            bound = constant / n + Fraction(k, n) ** 2 * early + share * late
            yield at_most(path.squares[n], bound, "d²", payoffs=path.payoffs, k=k)
