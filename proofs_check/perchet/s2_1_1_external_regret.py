"""Section 2.1.1, external regret.

The player has A actions, and ρ(a, b) is a payoff in [0, 1]. U = ρ(·, b) is a stage's vector of payoffs and
r = U − U[a] its regrets. A bar is an average over n stages, and z⁺ = max(z, 0).
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

import sympy
from sympy import symbols

from exactgames import ExponentialWeights, Game, ProjectedGradient, RegretMatching, Stage, hull, law
from exactgames.exact.balls import exp, log, sqrt
from proofs_check import (
    PROVED,
    REFUTED,
    VERIFIED,
    Facts,
    Hypothesis,
    at_most,
    claim,
    equal,
    for_all,
    identity,
    misreading,
    scalar_games,
    vectors,
)
from proofs_check.plays import every_stage, horizon_for, in_mean
from proofs_check.shared.blackwell import on_states
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import dot, minus, mixes, square
from proofs_check.shared.regret import (
    AT_EACH_STAGE,
    GAMES,
    MATCHING,
    OBSTINATE,
    UNIT,
    Alter,
    History,
    after,
    as_given,
    gains,
    histories,
    log_rate,
    long_horizon,
    mean,
    outcome_vectors,
    positive,
    positive_regret,
    proof_steps,
    regret,
)

_THEOREM = "perchet.thm-2.1"
_PROOF = "the proof of Theorem 2.1"
_FULL_RANGE = Hypothesis(
    "some column holds both 0 and 1",
    lambda game: any(max(U) - min(U) == 1 for U in zip(*gains(game))),
    technical=True,
)


def _advantages(game: Game, history: History) -> list[Fraction]:
    """ρ(a, b̄) − ρ̄ for each a."""
    nature = [mean(b == column for _, b in history) for column in range(len(game.columns))]
    return [fixed - mean(gains(game)[a][b] for a, b in history) for (fixed,) in game.against(nature)]


@claim(
    "perchet.def-2.1",
    "Definition 2.1",
    VERIFIED,
    on=GAMES,
    broken={"part": abs},
    case=AT_EACH_STAGE,
    computed_by="exactgames.reductions.external_regret_game",
)
def no_external_regret(game: Game, part: Callable[[Any], Any] = positive) -> Facts:
    """A strategy has no external regret if limsup ‖r̄⁺‖∞ ≤ 0 almost surely. That norm is the positive part of
    max ρ(a, b̄) − ρ̄.
    """
    strategy = RegretMatching(game)
    for history in histories(game):
        yield equal(max(map(part, after(strategy, history).average)), max(0, *_advantages(game, history)))


@claim("perchet.def-2.1.linearity", "before Definition 2.1", VERIFIED, on=GAMES, broken={"sign": -1})
def regret_is_linear(game: Game, sign: int = 1) -> Facts:
    """r̄[a] = ρ(a, b̄) − ρ̄."""
    strategy = RegretMatching(game)
    for history in histories(game):
        yield equal(after(strategy, history).average, [sign * gain for gain in _advantages(game, history)])


@claim(_THEOREM, "Theorem 2.1", VERIFIED, given=[UNIT], on=GAMES, broken=OBSTINATE)
def logarithmic_rate(game: Game, alter: Alter = as_given) -> Facts:
    """Some strategy has E‖r̄⁺‖∞ ≤ 2√(log A/n) against every Nature. Exponential weights is one."""
    strategy = alter(ExponentialWeights(game))
    yield from in_mean(
        strategy, log_rate(2, len(game.rows)), positive_regret, horizons=long_horizon(strategy)
    )


@claim(
    "perchet.thm-2.1.equality",
    "Theorem 2.1, the equality",
    REFUTED,
    note="In the matching game let Nature play her two columns in turn. A player who matches both times has "
    "every regret negative.",
)
def signed_regret() -> Facts:
    """E max r̄[a] = E‖r̄⁺‖∞."""
    outcomes = law(ExponentialWeights(*MATCHING.arguments), "cycle", 2)
    yield equal(outcomes.expect(regret), outcomes.expect(positive_regret), "E max r̄", n=2)


@signed_regret.corrected(on=GAMES, broken={"order": -1})
def signed_regret_corrected(game: Game, order: int = 1) -> Facts:
    """max r̄[a] ≤ ‖r̄⁺‖∞ on every path, so the theorem's bound holds for both means."""
    line = on_states("max r̄ ≤ ‖r̄⁺‖∞", lambda at: (regret(at), positive_regret(at))[::order])
    yield from every_stage(ExponentialWeights(game), line, horizon=2)


@claim(
    "perchet.alg-2.1.1.gradient",
    _PROOF,
    VERIFIED,
    given=[UNIT],
    on=GAMES,
    broken=OBSTINATE,
    note="Where √(nA) is irrational, it is rounded up.",
    computed_by="exactgames.strategies.regret.ProjectedGradient",
)
def gradient_rate(game: Game, alter: Alter = as_given) -> Facts:
    """Start from the uniform mix, and replace x by the projection of x + ηU on the simplex, with η = 1/√(nA).
    Then E max r̄[a] ≤ √(A/n) at the horizon n.
    """
    (n,) = long_horizon(ProjectedGradient(game, 8), 8)
    yield from in_mean(
        alter(ProjectedGradient(game, n)), lambda n: sqrt(Fraction(len(game.rows), n)), regret, horizons=[n]
    )


@claim("perchet.thm-2.1.three-point", _PROOF, PROVED, broken={"two": 1}, step_of=_THEOREM)
def three_points(two: int = 2) -> Facts:
    """With x' = x + ηU: 2η⟨a − x, U⟩ = ‖a − x‖² + ‖x − x'‖² − ‖a − x'‖²."""
    eta, (a, x, U) = symbols("eta"), vectors("a x U")
    yield identity(two * eta * dot(a - x, U), square(a - x) + square(eta * U) - square(a - x - eta * U))


@claim("perchet.thm-2.1.projection", _PROOF, VERIFIED, broken={"c": HALF}, step_of=_THEOREM)
def projection_comes_nearer(c: Any = 1) -> Facts:
    """The projection of a point on the simplex is no farther from an action than the point is."""
    for size in (2, 3):
        actions = mixes(size, 1)
        for point in product((-HALF, QUARTER, HALF, 2), repeat=size):
            nearest = hull(actions).project(point)
            yield from (
                at_most(square(minus(a, nearest)), c * square(minus(a, point)), A=size) for a in actions
            )


@claim(
    "perchet.thm-2.1.telescope",
    _PROOF,
    REFUTED,
    step_of=_THEOREM,
    note="The last distance is dropped. With two actions, one stage and U = 0, the sum is 0 but ‖a − x₁‖² "
    "is 1/2.",
)
def telescope() -> Facts:
    """Σ(‖a − x'_m‖² + η²‖U_m‖² − ‖a − x'_{m+1}‖²) over m ≤ n equals ‖a − x₁‖² + η²Σ‖U_m‖²."""
    start = Stage(strategy := ProjectedGradient([[0], [0]], 2), 0, strategy.start)
    first, second = (square(minus((1, 0), at.mix)) for at in (start, start.after(0, 0)))
    yield equal(first - second, first, "the sum", n=1)


@telescope.corrected(broken={"c": HALF})
def telescope_corrected(c: Any = 1) -> Facts:
    """The sum is at most that, for every n: it is the right side less ‖a − x'_{n+1}‖²."""
    first, current, following, steps, step = symbols("d_1 d_n d_next q_n q")
    yield identity(
        (first + steps - current) + (current + step - following), first + (steps + step) - following
    )
    yield for_all(first + steps - current, c * first + steps, {first: (0, None), current: (0, None)})


@claim(
    "perchet.thm-2.1.anytime", _PROOF, VERIFIED, given=[UNIT], on=GAMES, broken=OBSTINATE, step_of=_THEOREM
)
def gradient_before_the_horizon(game: Game, alter: Alter = as_given) -> Facts:
    """Tuned to the horizon n, the gradient strategy has mean cumulative regret at most √(nA)/2 + t√A/(2√n) at
    stage t ≤ n.
    """
    size = len(game.rows)
    strategy = alter(ProjectedGradient(game, n := 4 * size))
    yield from in_mean(
        strategy,
        lambda t: (sqrt(n * size) + t * sqrt(Fraction(size, n))) * Fraction(1, 2 * t),
        regret,
        horizons=[horizon_for(strategy, longest=n)],
    )
    yield from proof_steps(strategy)


@claim(
    "perchet.alg-2.1.1.exp-weights",
    "after Theorem 2.1",
    VERIFIED,
    given=[UNIT, _FULL_RANGE],
    on=GAMES,
    broken=OBSTINATE | {"eight": 4},
    computed_by="exactgames.strategies.regret.ExponentialWeights",
)
def exponential_weights(game: Game, alter: Alter = as_given, eight: int = 8) -> Facts:
    """Exponential weights plays x ∝ exp(η_n·Ū) with η_n = √(8n·log A), here to within 2⁻¹⁰⁰. The soft maximum
    of the cumulative regrets then rises in mean by at most η_n/8n at each stage.
    """

    def gap(at: Stage) -> tuple[Any, Any]:
        powers = [exp(sqrt(eight * at.n * log(len(game.rows))) * value) for value in at.average]
        return sum(abs(x * sum(powers) - power) for x, power in zip(at.mix, powers)), sum(powers) * HALF**100

    strategy = alter(ExponentialWeights(game))
    yield from proof_steps(strategy)
    yield from every_stage(strategy, on_states("x is the logit", gap), horizon=2)


@claim(
    "perchet.cor-2.1",
    "Corollary 2.1",
    VERIFIED,
    given=[UNIT],
    on=scalar_games(outcome_vectors(2, (0, 1))),
    broken=OBSTINATE,
    case="Nature has finitely many vectors",
    reading="Both terms are averages over the stages. The regret of stage n alone is 1/2 against a fair "
    "coin.",
)
def outcome_vectors_rate(game: Game, alter: Alter = as_given) -> Facts:
    """The rate 2√(log A/n) holds when Nature chooses each vector U in a compact subset of [0, 1]^A."""
    strategy = alter(ExponentialWeights(game))
    yield from in_mean(
        strategy, log_rate(2, len(game.rows)), positive_regret, horizons=long_horizon(strategy, 10)
    )
    yield misreading(
        at_most(mean(max(U) - U[0] for U in mixes(2, 1)), log_rate(2, 2)(12), "one stage's regret")
    )


@claim("perchet.rem-2.1", "Remark 2.1", PROVED, broken={"three": 2})
def halfway(three: int = 3) -> Facts:
    """At t = n/2, the gradient strategy's bound on the average regret is (3√2/4)·√(A/t)."""
    t, A = symbols("t A", positive=True)
    root = sympy.sqrt
    yield identity(
        (root(2 * t * A) / 2 + t * root(A) / (2 * root(2 * t))) / t, three * root(2) / 4 * root(A / t)
    )
