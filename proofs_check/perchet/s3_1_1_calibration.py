"""Section 3.1, calibration on balls and on grids.

A forecast p is a law on the outcomes ω; with two outcomes, it is the chance of outcome 1. For a forecast p_ℓ
of a grid, f_ℓ is its frequency and ω̄_ℓ the mean outcome on its stages. p̄ and ω̄ are means over a set of
stages.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import ceil
from operator import le, lt
from typing import Any

from exactgames import Grid, GridCalibration, Record, regular_grid
from exactgames.exact.balls import log, sqrt
from proofs_check import (
    REFUTED,
    VERIFIED,
    Facts,
    agree,
    at_most,
    below,
    claim,
    equal,
    holds,
    identity,
    misreading,
    vectors,
)
from proofs_check.plays import in_mean
from proofs_check.shared.calibration import (
    RECORDS,
    SHORT_BINARY,
    THIRDS,
    TRIANGLE,
    UNEVEN,
    cells,
    error_on,
    grids,
    power_gap,
    score_of,
    single_bins,
)
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import dot, mixes, square
from proofs_check.shared.regret import AT_EACH_STAGE, IN_MEAN, OBSTINATE, Alter, as_given

_WEIGHTED = ("the grid {0, 1/2, 1} with weights (0, 1/8, −1/8)", Grid([0, HALF, 1], [0, "1/8", "-1/8"]))
_RECORD = "exactgames.strategies.calibration.Record"


def _cell_membership(grid: Grid, shift: int) -> Facts:
    """The score is 0 exactly on the cell, and each mean outcome lies in some cell."""
    polytopes = [grid.cell(index) for index in range(len(grid.points))]
    for index, outcome, record in single_bins(grid):
        inside = outcome in polytopes[index - shift]
        yield agree(record.grid_score(grid) == 0, inside, "the score is 0 iff ω̄ is in the cell")
        yield holds(any(outcome in cell for cell in polytopes), "the cells cover")


def _grid_rate(grid: Grid, alter: Alter) -> Facts:
    """The grid score is at most K/√n in mean, where K is the largest norm of one stage's regrets."""
    strategy = alter(GridCalibration(len(grid.outcomes), grid))
    return in_mean(
        strategy, lambda n: sqrt(strategy.squared_norm / n), lambda at: score_of(at).grid_score(grid)
    )


@claim(
    "perchet.def-3.1",
    "Definition 3.1",
    VERIFIED,
    given=[SHORT_BINARY],
    on=RECORDS,
    broken={"inside": lt},
    case=AT_EACH_STAGE,
    computed_by=f"{_RECORD}.ball_score",
)
def epsilon_calibration(record: Record, inside: Callable[[Any, Any], bool] = le) -> Facts:
    """A strategy is ε-calibrated if, on the forecasts within ε of any centre, frequency × (‖p̄ − ω̄‖ − ε) has
    limsup ≤ 0.
    """
    for epsilon, (centre, _) in product((Fraction(1, 8), QUARTER), mixes(2, 8)):
        ball = {p for p, _, _ in cells(record) if inside(abs(p - centre), epsilon)}
        frequency = sum(f for p, f, _ in cells(record) if p in ball)
        score = error_on(record, ball) - epsilon * frequency
        yield equal(record.ball_score(epsilon, centre), score, ε=epsilon)
        yield at_most(score, record.ball_score(epsilon), ε=epsilon)


@claim(
    "perchet.def-3.1.grid",
    "after Definition 3.1",
    VERIFIED,
    on=grids(THIRDS, UNEVEN, TRIANGLE),
    broken={"c": HALF},
    computed_by="exactgames.strategies.calibration.Grid",
)
def epsilon_grid(grid: Grid, c: Any = 1) -> Facts:
    """An ε-grid has a point within ε of every forecast. It is regular if it is a lattice cut to the set. The
    least such ε is reached at a vertex of a cell.
    """
    fine = regular_grid(20 if len(grid.outcomes) == 2 else 12, len(grid.outcomes))
    yield equal(
        max(min(grid.powers(q)) for q in fine), c * grid.squared_radius, "the largest squared distance"
    )


def _by_definition(grid: Grid, gap: Callable[[Fraction, Fraction, Fraction], Any], record: Record) -> Any:
    """The largest f·(gap to its own forecast − least gap), for a gap that takes ω̄, p and ν."""
    options = {p: weight for (p,), weight in zip(grid.points, grid.weights)}
    return max(
        f * (gap(w, p, options[p]) - min(gap(w, *other) for other in options.items()))
        for p, f, w in cells(record)
    )


@claim(
    "perchet.def-3.2",
    "Definition 3.2",
    VERIFIED,
    given=[SHORT_BINARY],
    on=RECORDS,
    broken={"power": 2},
    case=AT_EACH_STAGE,
    reading="The mean outcome is written both q̄ and ω̄.",
    computed_by=f"{_RECORD}.grid_score",
)
def grid_calibration(record: Record, power: int = 1) -> Facts:
    """A strategy is calibrated on a grid if f_ℓ·(‖ω̄_ℓ − p_ℓ‖ − min ‖ω̄_ℓ − p_k‖) has limsup ≤ 0 for each ℓ."""
    grid = Grid(sorted(record.counts))
    yield equal(
        record.grid_score(grid, squared=False),
        _by_definition(grid, lambda w, p, _: abs(w - p) ** power, record),
    )


@claim("perchet.rem-3.1", "Remark 3.1", VERIFIED, on=grids(THIRDS, UNEVEN, TRIANGLE), broken={"shift": 1})
def voronoi_cells(grid: Grid, shift: int = 0) -> Facts:
    """The score of a forecast that was made is 0 iff ω̄_ℓ lies in its Voronoi cell. The cells are polytopes
    that cover the forecasts.
    """
    yield from _cell_membership(grid, shift)


@claim(
    "perchet.thm-3.1",
    "Theorem 3.1",
    VERIFIED,
    on=grids(THIRDS, UNEVEN),
    broken=OBSTINATE,
    case=f"one grid at a time; {IN_MEAN}",
    computed_by="exactgames.strategies.calibration.GridCalibration",
)
def calibrated_strategies(grid: Grid, alter: Alter = as_given) -> Facts:
    """Each grid has a calibrated strategy, and so there are ε-calibrated and calibrated ones. An invariant
    measure of the regrets has a squared score of order 1/√n.
    """
    yield from _grid_rate(grid, alter)


@claim(
    "perchet.def-3.2.weighted",
    "after Theorem 3.1",
    VERIFIED,
    given=[SHORT_BINARY],
    on=RECORDS,
    broken={"sign": -1},
    case=AT_EACH_STAGE,
    reading="The weight ν_k belongs inside the minimum.",
    computed_by=f"{_RECORD}.grid_score",
)
def weighted_calibration(record: Record, sign: int = 1) -> Facts:
    """With weights ν, the score is f_ℓ·(‖ω̄_ℓ − p_ℓ‖² − ν_ℓ − min(‖ω̄_ℓ − p_k‖² − ν_k))."""
    grid = Grid(sorted(record.counts), [Fraction(k % 3, 4) for k in range(len(record.counts))])
    yield equal(
        record.grid_score(grid), _by_definition(grid, lambda w, p, nu: (w - p) ** 2 - sign * nu, record)
    )
    # The forecast 0 is the point nearest to ω̄ = 0, so taking the weight of the nearest point would give 0.
    yield misreading(equal(Record.of([0], [0]).grid_score(Grid([0, 1], [0, 2])), 0))


@claim("perchet.cor-3.1", "Corollary 3.1", VERIFIED, on=grids(_WEIGHTED), broken=OBSTINATE, case=IN_MEAN)
def weighted_strategies(grid: Grid, alter: Alter = as_given) -> Facts:
    """Each grid with weights has a calibrated strategy."""
    yield from _grid_rate(grid, alter)


@claim("perchet.cor-3.1.laguerre", "after Corollary 3.1", VERIFIED, on=grids(_WEIGHTED), broken={"shift": 1})
def laguerre_cells(grid: Grid, shift: int = 0) -> Facts:
    """A difference of two powers is affine, so the Laguerre cells are polytopes. The weighted score is 0 iff
    ω̄_ℓ lies in the cell of p_ℓ.
    """
    q, p, other = vectors("q p r")
    yield identity(power_gap(q, p, other), 2 * dot(q, other - p) + square(p) - square(other))
    yield from _cell_membership(grid, shift)


def _against_oakes(forecasts: Sequence[Fraction]) -> Record:
    return Record.of(forecasts, [int(p < HALF) for p in forecasts])


@claim(
    "perchet.ex-3.1.1.oakes",
    "Section 3.1.1",
    REFUTED,
    case=AT_EACH_STAGE,
    note="A bound on ε is missing. For ε = 1/2 the constant forecast 1/2 is never off by more than ε.",
    computed_by="exactgames.replay.inequalities.calibration.OakesDawid",
)
def oakes_and_dawid() -> Facts:
    """Let the outcome be 1 exactly when the forecast is below 1/2. Then no deterministic forecaster is ε-calibrated."""
    for n in range(1, 6):
        yield below(0, _against_oakes([HALF] * n).ball_score(HALF), n=n, ε=HALF)


@oakes_and_dawid.corrected(given=["ε < 1/2"], broken={"c": 3})
def oakes_and_dawid_corrected(c: int = 1) -> Facts:
    """For ε < 1/2, at every stage some ball has a score of at least (1/2 − ε)/(2⌈1/4ε⌉), whatever the forecasts."""
    values = [p for p, _ in mixes(2, 4)]
    for epsilon, n in product((Fraction(1, 8), QUARTER, Fraction(2, 5)), range(1, 5)):
        floor = c * (HALF - epsilon) / (2 * ceil(1 / (4 * epsilon)))
        for made in combinations_with_replacement(values, n):
            yield at_most(floor, _against_oakes(made).ball_score(epsilon), n=n, ε=epsilon)


@claim(
    "perchet.ex-3.1.1.accumulation",
    "Section 3.1.1",
    VERIFIED,
    broken={"shift": 1},
    case="the first 300 stages",
)
def accumulation_point(shift: int = 0) -> Facts:
    """Forecast 1/2 at odd stages and 1/2 − 1/n at even ones, against that Nature. On each ball around 1/2 the
    error vanishes: it is at most (1/ε + log n)/n.
    """
    for epsilon, n in product((Fraction(1, 10), QUARTER), (100, 300)):
        record = _against_oakes([HALF - Fraction(1 - m % 2, m) for m in range(1, n + 1)])
        ball = {p for p in record.counts if abs(p[0] - HALF - shift * epsilon) <= epsilon}
        yield at_most(
            record.weighted_score(ball.__contains__), (1 / epsilon + log(n)) / n, trivial=HALF, n=n, ε=epsilon
        )
