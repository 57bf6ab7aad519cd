"""Calibrating.

The forecasts v lie in a finite grid. After n stages, v was made N_v times, and X̄(v) is the mean outcome on
those.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from sympy import symbols

from exactgames import FromCalibration, Game, Grid, GridCalibration, Stage, Target
from proofs_check import PROVED, VERIFIED, Facts, claim, convex_problems, for_all, identity
from proofs_check.plays import every_stage
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import on_states
from proofs_check.shared.calibration import (
    CAN_BE_FORECAST,
    THIRDS,
    TRIANGLE,
    UNEVEN,
    averages_commute,
    frequency_identity,
    grids,
    own_square,
    power_gap,
    score_of,
)
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import dot, minus, roots_in_order, square
from proofs_check.shared.regret import positive_regret


@claim(
    "sorin.prediction-loss",
    "calibrating",
    PROVED,
    broken={"floor": Fraction(3, 5)},
    reading="The predictions and the outcomes are 0 and 1, and the loss is their distance.",
)
def prediction_loss(floor: Any = HALF) -> Facts:
    """Let the outcome be 1 exactly when the prediction 1 has a chance below 1/2. A random predictor then
    loses at least 1/2 in mean, and a deterministic one loses 1.
    """
    p = symbols("p")
    for outcome, chances, certain in ((1, (0, HALF), 0), (0, (HALF, 1), 1)):
        loss = p * abs(outcome - 1) + (1 - p) * outcome
        yield for_all(floor, loss, {p: chances})
        yield identity(loss.subs(p, certain), 1)


@claim(
    "sorin.calibration.def",
    "the definition of calibration",
    PROVED,
    broken={"power": 2},
    reading="The limit is an upper limit, almost surely.",
    computed_by="exactgames.strategies.calibration.Record.largest_error",
)
def calibration_score(power: int = 1) -> Facts:
    """A predictor is ε-calibrated if ‖Σ(X − v)‖/n over the stages of v ends below ε for each v. This score is
    (N_v/n)·‖X̄(v) − v‖.
    """
    yield frequency_identity(power)


@claim(
    "sorin.calibration.square", "from internal consistency to calibrating", PROVED, broken={"gap": own_square}
)
def squares_average(gap: Callable[[Any, Any, Any], Any] = power_gap) -> Facts:
    """Over the stages of v, Σ(‖X − v‖² − ‖X − w‖²) = N_v·(‖X̄(v) − v‖² − ‖X̄(v) − w‖²), for any number of them."""
    yield averages_commute(gap)


@claim(
    "sorin.calibration.from-internal",
    "from internal consistency to calibrating",
    VERIFIED,
    on=grids(THIRDS, UNEVEN, TRIANGLE),
    broken={"share": 0},
    reading="The terms o(n) are o(1).",
)
def calibration_from_regret(grid: Grid, share: int = 1) -> Facts:
    """On a grid of mesh δ, (N_v/n)·‖X̄(v) − v‖² is at most δ² plus the largest positive internal regret for
    the loss ‖X − v‖², on every path.
    """

    def sides(at: Stage) -> tuple[Any, Any]:
        largest = max(stages * square(minus(outcome, v)) for v, outcome, stages in score_of(at).bins())
        return largest / at.n, share * grid.squared_radius + positive_regret(at)

    yield from every_stage(GridCalibration(len(grid.outcomes), grid), on_states("the mesh bound", sides))


@claim(
    "sorin.calibration.to-approach",
    "from calibrating to approachability",
    VERIFIED,
    given=CAN_BE_FORECAST,
    on=convex_problems(on.MACHINES, on.LOPSIDED),
    broken={"share": 0},
    case="the inequality on every path that makes the argument quantitative",
    computed_by="exactgames.strategies.calibration.FromCalibration",
)
def approach_by_calibration(game: Game, target: Target, share: int = 1) -> Facts:
    """Forecast the mix y_v of Player 2, and play x_v with x_v A y_v in C. The distance from ḡ to C is then at
    most the calibration term ‖Σ(N_v/n)·x_v A(ȳ(v) − y_v)‖ plus the sampling term ‖ḡ − Σ(N_v/n)·x_v A ȳ(v)‖.
    """
    strategy = FromCalibration(game, target, 2)
    replies = [game.transposed().against(x) for x in strategy.replies]

    def sides(at: Stage) -> tuple[Any, Any]:
        counts = [count for row in strategy.forecaster.counts(at.state[-1]) for count in row]
        expected = [dot(counts, values) / at.n for values in zip(*(g for row in replies for g in row))]
        calibration = square(minus(expected, strategy.aim(at.state)))
        sampling = square(minus(at.average, expected))
        return roots_in_order(at.squared_distance, share * calibration, sampling)

    yield from every_stage(strategy, on_states("d ≤ calibration + sampling", sides))
