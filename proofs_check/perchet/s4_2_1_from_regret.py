"""Section 4.2, from regret to calibration.

The notation is that of Section 3.1. The grid has L points, and there are Ω outcomes. Forecasts lie in the set
of q ≥ 0 with Σq ≤ 1, in dimension d = Ω − 1.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import comb, isqrt
from typing import Any

from sympy import symbols

from exactgames import Grid, GridCalibration, Inequality, MinimaxCalibration, Record
from exactgames.exact.balls import exp, log, sqrt
from proofs_check import (
    NOT_CHECKABLE,
    PROVED,
    REFUTED,
    VACUOUS,
    VERIFIED,
    Facts,
    at_most,
    beside,
    claim,
    equal,
    identity,
)
from proofs_check.plays import every_stage, in_mean
from proofs_check.shared.calibration import (
    RECORDS,
    SHORT_BINARY,
    THIRDS,
    UNEVEN,
    averages_commute,
    cells,
    corner_grid,
    grids,
    own_square,
    power_gap,
    score_of,
    single_bins,
)
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import fractions, square
from proofs_check.shared.regret import OBSTINATE, Alter, as_given, log_rate, positive, positive_regret

_THEOREM = "perchet.thm-4.3"
_BOREL = "perchet.thm-4.4"


@claim(
    _THEOREM,
    "Theorem 4.3",
    VERIFIED,
    broken=OBSTINATE,
    case="the grid {0, 1}, where the bound is below 1 from n = 25",
)
def grid_rate_by_regret(alter: Alter = as_given) -> Facts:
    """Some strategy has E max f_ℓ·(‖ω̄_ℓ − p_ℓ‖² − min ‖ω̄_ℓ − p_k‖²) ≤ 6√(log L/n). That score is the
    internal regret for the payoff −‖ω − p_ℓ‖².
    """
    strategy = GridCalibration(2, 1, rule="exponential-weights")
    yield from in_mean(alter(strategy.learner), log_rate(6, 2), positive_regret, horizons=[26])
    for grid in (THIRDS[1], corner_grid(2, 2)):
        same = Inequality(
            "the score is the regret",
            lambda at: (score_of(at).grid_score(at.strategy.grid), positive_regret(at)),
            over="state",
            identity=True,
        )
        yield from every_stage(GridCalibration(len(grid.outcomes), grid), same, horizon=2)


@claim(
    f"{_THEOREM}.unsquared",
    "Theorem 4.3",
    VERIFIED,
    on=grids(THIRDS, UNEVEN),
    broken={"extreme": max},
    reading="δ is called a diameter, but it is the least distance between two forecasts, as its formula "
    "says.",
)
def without_squares(grid: Grid, extreme: Callable[..., Any] = min) -> Facts:
    """The score without squares is at most the score with squares divided by δ = min ‖p_ℓ − p_k‖."""
    delta = extreme(abs(p - q) for (p,), (q,) in combinations(grid.points, 2))
    for _, _, record in single_bins(grid, 12):
        yield at_most(record.grid_score(grid, squared=False), record.grid_score(grid) / delta)


@claim(
    f"{_THEOREM}.identity", "the proof of Theorem 4.3", PROVED, broken={"gap": own_square}, step_of=_THEOREM
)
def mean_of_gaps(gap: Callable[[Any, Any, Any], Any] = power_gap) -> Facts:
    """The mean of ‖ω − p‖² − ‖ω − p'‖² over any number of outcomes is its value at ω̄."""
    yield averages_commute(gap)


def _payoff_range(grid: Grid) -> Fraction:
    entries = [-power for outcome in grid.outcomes for power in grid.powers(outcome)]
    return max(entries) - min(entries)


@claim(
    "perchet.rem-4.4",
    "Remark 4.4",
    REFUTED,
    step_of="perchet.thm-4.3",
    note="The proof's constant is 3 times the range of the payoffs. With three outcomes, two point masses "
    "as forecasts, and ν = (1, −1), that range is 4. The rate itself is not refuted.",
)
def weighted_constant() -> Facts:
    """With weights, the same proof gives the constant 6 + 3·max |ν| in place of 6."""
    grid = Grid([[1, 0], [0, 1]], [1, -1], corner_grid(2, 1).outcomes)
    yield at_most(3 * _payoff_range(grid), 6 + 3 * max(map(abs, grid.weights)), "the constant of the proof")


@weighted_constant.corrected(broken={"six": 5})
def weighted_constant_corrected(six: int = 6) -> Facts:
    """It gives 6 + 3(max ν − min ν), which is at most the printed value if ν ≥ 0. On other compact sets, 6
    becomes 3 times the squared diameter.
    """
    corners = corner_grid(2, 1)
    for weights in product(fractions([-1, 0, HALF]), repeat=3):
        found = _payoff_range(Grid(corners.points, weights, corners.outcomes))
        yield at_most(3 * found, six + 3 * (max(weights) - min(weights)))


@claim(
    _BOREL,
    "Theorem 4.4",
    VACUOUS,
    broken={"seven": Fraction(1, 10)},
    case="one block of the doubling, with ε = 1/4 and two outcomes",
    note="The bound exceeds 1 up to n = 343. The printed proof rests on two steps that fail, in Proposition "
    "4.5 and in the count of the grid. What holds on any ε-grid, E sup ≤ ε + √(L/n), is checked beside it.",
)
def borel_sets(seven: Any = 7) -> Facts:
    """Some strategy keeps the score of each Borel set of forecasts at most 7·n^(−1/(Ω+1)) in mean."""
    strategy = MinimaxCalibration(2, QUARTER)

    def in_mean_at_9(bound: Callable[[int], Any]) -> Facts:
        return in_mean(strategy, bound, lambda at: score_of(at).set_score(), horizons=[9])

    yield from in_mean_at_9(lambda n: seven * exp(log(n) * Fraction(-1, 3)))
    yield from beside(in_mean_at_9(lambda n: QUARTER + sqrt(Fraction(2, n))))


@claim(
    f"{_BOREL}.cells",
    "the proof of Theorem 4.4",
    VERIFIED,
    given=[SHORT_BINARY],
    on=RECORDS,
    broken={"share": 0},
    step_of=_BOREL,
)
def sets_by_cells(record: Record, share: int = 1) -> Facts:
    """The score of a set is at most ε + Σ f_ℓ·(‖p_ℓ − ω̄_ℓ‖ − ε), and the sum is at most √L times the
    Euclidean norm of its positive terms.
    """
    for epsilon in (Fraction(1, 8), HALF):
        terms = [f * (abs(outcome - p) - epsilon) for p, f, outcome in cells(record)]
        yield at_most(record.set_score(), share * epsilon + sum(terms), ε=epsilon)
        yield at_most(
            positive(sum(terms)) ** 2, len(terms) * square(positive(term) for term in terms), ε=epsilon
        )


@claim(
    f"{_BOREL}.count",
    "the proof of Theorem 4.4",
    REFUTED,
    step_of=_BOREL,
    note="For d = 2 and ε = 2/3 the lattice has 3 points, and the bound is 9/4.",
)
def lattice_size() -> Facts:
    """The lattice of step 2ε/√d has L ≤ ε^(−d) points."""
    dimension, epsilon = 2, Fraction(2, 3)
    steps = isqrt(int(dimension / (2 * epsilon) ** 2))
    yield at_most(len(corner_grid(dimension, steps).points), epsilon**-dimension, "L", d=dimension, ε=epsilon)


@lattice_size.corrected(given=["ε ≤ 1/2"], broken={"largest": 1})
def lattice_size_corrected(largest: Any = HALF) -> Facts:
    """L ≤ ε^(−d) for ε ≤ 1/2. With m whole steps L is C(m + d, d), and the largest ε with that m is tried."""
    for dimension, steps in product(range(1, 13), range(1, 21)):
        if dimension < (2 * largest * (steps + 1)) ** 2:
            squared = min(Fraction(largest) ** 2, Fraction(dimension, 4 * steps**2))
            yield at_most(
                comb(steps + dimension, steps) ** 2, squared**-dimension, "L²", d=dimension, m=steps
            )


@claim(
    f"{_BOREL}.doubling",
    "the proof of Theorem 4.4",
    VERIFIED,
    broken={"seven": 6},
    step_of=_BOREL,
    case="d up to 60, for any number of blocks",
    reading="The summand is 2^(k(d+1)/(d+2)), and the factor d^(1/(d+2)) of ε_k is kept.",
)
def doubling(seven: int = 7) -> Facts:
    """Blocks of 2^k stages with ε_k = (d/2^k)^(1/(d+2)) add up to the constant 4·d^(1/(d+2))/(2^((d+1)/(d+2))
    − 1), which is at most 7.
    """
    ratio, term = symbols("r t")
    yield identity(term / (ratio - 1) + term, ratio * term / (ratio - 1))  # the step of the geometric sum
    for d in range(1, 61):
        top, growth = 4 * exp(log(d) * Fraction(1, d + 2)), exp(log(2) * Fraction(d + 1, d + 2))
        yield at_most(top, seven * (growth - 1), d=d)


@claim(
    f"{_BOREL}.tail",
    "Theorem 4.4",
    NOT_CHECKABLE,
    reading="The α of the last display is Ω.",
    note="The bound exceeds 1 up to n = 729, far beyond exact reach. The proof treats Y − EY as martingale "
    "differences, which they need not be; we have not settled the statement.",
)
def borel_tail() -> None:
    """With chance 1 − δ the score of a Borel set is at most 9·n^(−1/(Ω+1)) + 2√(log(2/δ)/n), and almost
    surely its limsup, times n^(1/(Ω+1)), is at most 7.
    """


@claim(
    "perchet.sec-4.2.generalised",
    "the end of Section 4.2",
    VERIFIED,
    given=[SHORT_BINARY],
    on=RECORDS,
    broken={"sign": -1},
)
def calibration_as_generalised_regret(record: Record, sign: int = 1) -> Facts:
    """Let the payoff be 0, the departures 1{‖p' − p‖₁ ≤ λ}·(p' − δ_ω), and the evaluation the norm of the
    average. The generalised regret is then the largest score of a ball.
    """
    ends = combinations_with_replacement(sorted(p for p, _, _ in cells(record)), 2)
    departures = (
        sum(f * (p - sign * outcome) for p, f, outcome in cells(record) if low <= p <= high)
        for low, high in ends
    )
    yield equal(max(abs(Fraction(total)) for total in departures), record.box_score())


@claim(
    "perchet.sec-4.2.minimax-rate",
    "the end of Section 4.2, from Rakhlin, Sridharan and Tewari 2011",
    NOT_CHECKABLE,
    note="The constant c is not given, so no finite computation can contradict it.",
)
def ball_rate_at_a_horizon() -> None:
    """At a known horizon N, that score can be kept at most c·Ω²·√(log N/N), for a universal c."""
