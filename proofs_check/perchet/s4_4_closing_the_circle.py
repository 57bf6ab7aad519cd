"""Sections 4.4 and 4.5, from calibration and from regret to approachability.

G(a, b) is an evaluation on two compact convex sets. The example is G = (1 − 4b)·a on [0, 1]².
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

from sympy import symbols

from exactgames import (
    Blackwell,
    FromCalibration,
    FromRegret,
    Game,
    MinimaxCalibration,
    RegretMatching,
    Stage,
    Target,
    hull,
    union,
)
from exactgames.exact.balls import sqrt
from proofs_check import (
    PROVED,
    VERIFIED,
    Fact,
    Facts,
    Hypothesis,
    at_most,
    below,
    claim,
    convex_problems,
    equal,
    for_all,
    identity,
    instance,
    misreading,
    vector_games,
    vectors,
)
from proofs_check.plays import every_stage, horizon_for, in_mean
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import on_states
from proofs_check.shared.calibration import CAN_BE_FORECAST, cells, power_gap, score_of
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import (
    decision,
    dot,
    mixes,
    normalized,
    probes,
    projected_value,
    square,
    squared_distance,
    squared_norm,
)
from proofs_check.shared.regret import (
    AT_EACH_STAGE,
    GAMES,
    OBSTINATE,
    Alter,
    after,
    as_given,
    histories,
    internal_regrets,
    mean,
    positive,
    proof_steps,
    regret,
)

_EVALUATION = "perchet.prop-4.7"
_DIRECTIONS = "perchet.alg-4.5"


@claim("perchet.sec-4.4.weighted", "Section 4.4", PROVED, broken={"two": 1})
def regret_as_calibration(two: int = 2) -> Facts:
    """Take the rows ρ(a, ·) as forecasts of Nature's mix, with weights ‖ρ(a, ·)‖². The weighted calibration
    score is then twice the internal regret.
    """
    own, other, nature = vectors("p q b")
    yield identity(
        power_gap(nature, own, other) - square(own) + square(other), two * dot(other - own, nature)
    )


@claim(
    "perchet.def-4.4.g-regret",
    "Section 4.4",
    VERIFIED,
    on=GAMES,
    broken={"independent": False},
    case=f"G is bilinear; {AT_EACH_STAGE}",
)
def evaluation_regret(game: Game, independent: bool = True) -> Facts:
    """The external G-regret is sup G(a, b̄) − G(ā, b̄). The internal one of an action a_ℓ is f_ℓ·(sup G(a,
    b̄_ℓ) − G(a_ℓ, b̄_ℓ) − ε). For a bilinear G and ε = 0, the second is the usual internal regret, and the
    first is the usual regret of the play that pairs each action with each column.
    """
    for history in histories(game):
        x = [mean(a == row for a, _ in history) for row in range(len(game.rows))]
        y = [mean(b == column for _, b in history) for column in range(len(game.columns))]
        paired = list(product(*zip(*history))) if independent else history
        yield equal(
            max(game.against(y))[0] - game.payoff(x, y)[0], regret(after(RegretMatching(game), paired))
        )
        for a in {a for a, _ in history}:
            given = game.against(normalized([history.count((a, b)) for b in range(len(game.columns))]))
            yield equal(x[a] * (max(given)[0] - given[a][0]), max(internal_regrets(game, history)[a]))


def _loss(forecast: Fraction, outcome: Any) -> Any:
    """sup G(a, outcome) − G(a_ℓ, outcome), for the best reply a_ℓ to the forecast."""
    return max(1 - 4 * outcome, 0) - (1 - 4 * outcome) * (forecast <= QUARTER)


@claim(
    _EVALUATION,
    "Proposition 4.7",
    VERIFIED,
    broken=OBSTINATE,
    case="the example's G and ε = 1, for which the internal regret is at most 2/√n in mean",
)
def internal_consistency(alter: Alter = as_given) -> Facts:
    """For a continuous G and each ε, replying best to calibrated forecasts of b leaves no internal G-regret
    beyond ε.
    """
    yield from in_mean(
        alter(MinimaxCalibration(2, QUARTER)),
        lambda n: 2 * sqrt(Fraction(1, n)),
        lambda at: max(0, *(f * (_loss(p, outcome) - 1) for p, f, outcome in cells(score_of(at)))),
    )


@claim(
    f"{_EVALUATION}.bound",
    "the proof of Proposition 4.7",
    VERIFIED,
    broken={"eight": 0},
    step_of=_EVALUATION,
    case="the example's G, for which δ = ε/8",
    reading="The supremum is taken at the mean b̄_ℓ, not at the forecast b_ℓ.",
)
def regret_by_calibration_error(eight: int = 8) -> Facts:
    """Let G move by at most ε/2 within δ. If f_ℓ·(‖b_ℓ − b̄_ℓ‖² − δ²/4) ≤ η, the internal G-regret is at most
    8‖G‖∞·η/δ².
    """
    for epsilon, (forecast, _), (outcome, _) in product((HALF, Fraction(2)), mixes(2, 8), mixes(2, 12)):
        delta = epsilon / 8
        error = positive((forecast - outcome) ** 2 - delta**2 / 4)
        yield at_most(_loss(forecast, outcome) - epsilon, eight * 3 * error / delta**2, ε=epsilon)


@claim(
    f"{_EVALUATION}.example",
    "the proof of Proposition 4.7",
    PROVED,
    broken={"least": HALF},
    reading="The mean action at stage 2N is at least about 1/2, not at most 1/2.",
)
def no_external_consistency(least: Fraction = Fraction(1, 3)) -> Facts:
    """Let b be 0 for N stages and then 1 for N more. The external G-regret is 1 − ā at stage N, and at least
    half that ā at stage 2N. So one of the two is at least 1/3, whatever the strategy.
    """
    (first, second), turn = symbols("x y"), 1 - least

    def regret_at(action: Any, nature: Any) -> Any:
        return max(1 - 4 * nature, 0) - (1 - 4 * nature) * action

    yield for_all(least, regret_at(first, 0), {first: (0, turn)})
    yield for_all(least, regret_at((first + second) / 2, HALF), {first: (turn, 1), second: (0, 1)})


@claim(
    "perchet.alg-4.4",
    "Section 4.4",
    VERIFIED,
    given=CAN_BE_FORECAST,
    on=convex_problems(on.MACHINES, on.LOPSIDED),
    broken=OBSTINATE,
    reading="The target is convex. For C = {0, 1} and two equally frequent cells with means 0 and 1, the "
    "first inequality fails.",
    case="one grid; the stage inequalities of the forecasts, and the use of convexity",
    computed_by="exactgames.strategies.calibration.FromCalibration",
)
def approach_by_calibration(game: Game, target: Target, alter: Alter = as_given) -> Facts:
    """Reply to a calibrated forecast y_ℓ with a mix x_ℓ that has g(x_ℓ, y_ℓ) in C. By convexity, d_C(ḡ) is at
    most the distance from ḡ to Σ f_ℓ·g(x_ℓ, y_ℓ), which holds only errors of calibration and of sampling.
    """
    yield from proof_steps(alter(FromCalibration(game, target, 3)))
    yield misreading(at_most(squared_distance(union(hull([[0]]), hull([[1]])), (HALF,)), 0))


def _origin(game: Game) -> Target:
    return hull([[0] * game.dimension])


_CAN_VANISH = Hypothesis("{0} is approachable", lambda game: decision(game, _origin(game)).approachable)
_VANISHING = vector_games(
    on.game_of(on.PENNIES),
    on.game_of(on.COMPASS),
    instance("a drifting game", Game([[2, -1], [-4, 2], [1, 1]])),
)


@claim(
    _DIRECTIONS,
    "Section 4.5",
    VERIFIED,
    given=[_CAN_VANISH],
    on=_VANISHING,
    broken=OBSTINATE,
    computed_by="exactgames.strategies.regret.FromRegret",
)
def approach_by_regret(game: Game, alter: Alter = as_given) -> Facts:
    """Choose θ in the unit ball by a rule without regret for the payoff ⟨θ, g⟩, and play a mix with ⟨θ, g(x,
    b)⟩ ≤ 0 for every b. Then E‖ḡ‖ is at most the rule's regret: for projected gradient with step η, 1/2ηn +
    η·max‖g‖²/2.
    """
    n = horizon_for(FromRegret(game, _origin(game), 9), longest=9)
    strategy = alter(FromRegret(game, _origin(game), n))
    inverse = strategy.inverse_step(0)
    bound = inverse / (2 * n) + squared_norm(game) / (2 * inverse)
    yield from in_mean(strategy, lambda n: bound, lambda at: sqrt(at.squared_distance), horizons=[n])
    yield from proof_steps(strategy)


@claim(f"{_DIRECTIONS}.duality", "Section 4.5", PROVED, broken={"c": HALF}, step_of=_DIRECTIONS)
def norm_as_a_supremum(c: Any = 1) -> Facts:
    """‖z‖ is the largest ⟨θ, z⟩ on the unit ball: ⟨θ, z⟩² ≤ ‖θ‖²·‖z‖², with equality along z."""
    t, (z, theta) = symbols("t"), vectors("z theta")
    yield for_all(dot(theta, z) ** 2, c * square(theta) * square(z), {})
    yield identity(dot(t * z, z) ** 2, square(t * z) * square(z))


@claim(
    f"{_DIRECTIONS}.value",
    "Section 4.5",
    VERIFIED,
    given=[_CAN_VANISH],
    on=_VANISHING,
    broken={"compare": below},
    step_of=_DIRECTIONS,
    reading="Negative means at most 0: in pennies each value is 0.",
)
def projected_values(game: Game, compare: Callable[..., Fact] = at_most) -> Facts:
    """For each θ, the game ⟨θ, g⟩, in which the player minimises, has a value of at most 0."""
    for theta in probes(game):
        yield compare(projected_value(game, theta, (Fraction(0),) * game.dimension), 0, "the value")


@claim(f"{_DIRECTIONS}.leader", "Section 4.5", VERIFIED, on=_VANISHING, broken=OBSTINATE)
def blackwell_follows_the_leader(game: Game, alter: Alter = as_given) -> Facts:
    """Blackwell's strategy for {0} plays optimally along ḡ, the direction that has earned most so far."""

    def sides(at: Stage) -> tuple[Any, Any]:
        reached = max(dot(at.average, at.expected_payoff(b)) for b in range(len(game.columns)))
        return reached, projected_value(game, at.average, at.nearest)

    yield from every_stage(
        alter(Blackwell(game, _origin(game))), on_states("the mix is optimal along ḡ", sides)
    )
