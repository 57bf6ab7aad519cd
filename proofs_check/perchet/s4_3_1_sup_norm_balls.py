"""Section 4.3, calibration on the balls of the sup norm.

The grid has step 2ε, and balls cut K different sets out of it. ḡ lists the mean errors Σ 1{p ∈ ball}(p − ω)/n
on those.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, product
from typing import Any

from exactgames import BoxCalibration, Grid, Record
from exactgames.exact.balls import log, sqrt
from proofs_check import NOT_CHECKABLE, REFUTED, VERIFIED, Fact, Facts, at_most, claim, equal
from proofs_check.plays import in_mean
from proofs_check.shared.calibration import corner_grid, score_of
from proofs_check.shared.instances import QUARTER
from proofs_check.shared.notation import minus, mixes
from proofs_check.shared.regret import OBSTINATE, Alter, after, as_given, histories, mean, proof_steps

_BALLS = "perchet.thm-4.5"
_PROOF = "the proof of Theorem 4.5"


def _ball_rate(twelve: Any, n: int) -> Any:
    return twelve * sqrt(log(n) * Fraction(4, n))


@claim(
    _BALLS,
    "Theorem 4.5",
    REFUTED,
    computed_by="exactgames.strategies.calibration.BoxCalibration",
    case="two outcomes",
    note="For Ω = 2 and n = 1 the bound is 0, while a fair coin gives every forecast the mean score 1/2. "
    "Below n = Ω/2 the bound is not a real number.",
)
def sup_norm_balls() -> Facts:
    """Some strategy keeps the largest sup-norm score of a sup-norm ball at most 12·√(2(Ω/n)·log(2n/Ω)) in
    mean, for every n.
    """
    scores = (mean(Record.of([p], [outcome]).box_score() for outcome in (0, 1)) for p, _ in mixes(2, 12))
    yield at_most(min(scores), _ball_rate(12, 1), "the least mean score", n=1)


@sup_norm_balls.corrected(given=["n ≥ Ω"], broken={"twelve": Fraction(1, 10)})
def sup_norm_balls_corrected(twelve: Any = 12) -> Facts:
    """The same for n ≥ Ω. With two outcomes it says nothing below n = 4894."""
    yield from in_mean(
        BoxCalibration(2, 2),
        lambda n: _ball_rate(twelve, n),
        lambda at: score_of(at).box_score(),
        horizons=[2, 5],
    )


@claim(
    f"{_BALLS}.count",
    _PROOF,
    VERIFIED,
    given=["ε ≤ 1/2"],
    broken={"two": 1},
    step_of=_BALLS,
    reading="The number bounded is K, which the text writes as L.",
)
def number_of_boxes(two: int = 2) -> Facts:
    """K ≤ ε^(−2d). Even boxes, which include the balls, cut out no more sets than that."""
    for d, steps in product((1, 2, 3), (1, 2, 3)):
        count = len(_cut_out_by_boxes(corner_grid(d, steps).points))
        yield at_most(count, (2 * steps) ** (two * d), "K", d=d, ε=Fraction(1, 2 * steps))


def _cut_out_by_boxes(points: Sequence[Any]) -> set[frozenset[int]]:
    """The different non-empty sets of the points, by their indices, that lie in a box."""
    parts = {frozenset(range(len(points)))}
    for values in zip(*points):
        intervals = combinations_with_replacement(sorted(set(values)), 2)
        slabs = [{k for k, value in enumerate(values) if low <= value <= high} for low, high in intervals]
        parts = {part & slab for part in parts for slab in slabs}
    return parts - {frozenset()}


def _sup_gap(q: Sequence[Any], grid: Grid) -> Any:
    return min(max(map(abs, minus(q, p))) for p in grid.points)


@claim(
    f"{_BALLS}.cover",
    _PROOF,
    REFUTED,
    step_of=_BALLS,
    note="For d = 3 and ε = 1/4, the forecast (1/3, 1/3, 1/3) is 1/3 away from the grid, because (1/2, 1/2, "
    "1/2) is not a forecast.",
)
def grid_covers() -> Facts:
    """Every forecast is within ε of the grid in the sup norm."""
    yield at_most(_sup_gap([Fraction(1, 3)] * 3, corner_grid(3, 2)), QUARTER, "the distance")


@grid_covers.corrected(broken={"two": 1})
def grid_covers_corrected(two: int = 2) -> Facts:
    """Every forecast is within 2ε of the grid, by rounding down."""
    for d, steps in product((1, 2, 3), (2, 4)):
        grid = corner_grid(d, steps)
        yield at_most(max(_sup_gap(q, grid) for q in corner_grid(d, 3).points), Fraction(two, 2 * steps), d=d)


@claim(
    f"{_BALLS}.potential",
    _PROOF,
    VERIFIED,
    broken=OBSTINATE,
    step_of=_BALLS,
    reading="The second exponent of the potential is η(−z − ε), so that it measures the other side of the "
    "box.",
    case="two outcomes; the stage inequalities whose sum is the bound, which itself exceeds 1 at every "
    "horizon in reach",
)
def soft_max_on_boxes(alter: Alter = as_given) -> Facts:
    """Playing against the gradient of the soft maximum of ±ḡ − ε gives E‖ḡ‖∞ ≤ ε + 4η + log(2dK)/ηn."""
    for steps in (2, 3):
        yield from proof_steps(alter(BoxCalibration(2, steps)))


def _tuned(d: int, N: int, six: Any) -> Fact:
    level = log(Fraction(N, 2 * d)) * Fraction(d, N)
    eta: Any = sqrt(level * Fraction(1, 8))
    return at_most(
        8 * eta + (log(2 * d) - 2 * d * log(4 * eta)) / (eta * N), six * sqrt(level), "the bound", d=d, N=N
    )


@claim(
    f"{_BALLS}.tuning",
    _PROOF,
    REFUTED,
    step_of=_BALLS,
    note="For d = 1 and N = 6, which is above 2e, the constant is more than 7.",
)
def tuning() -> Facts:
    """For N ≥ 2ed, taking ε = 4η = √(2d·log(N/2d)/N) makes ε + 4η + (log 2d + 2d·log(1/ε))/ηN at most
    6√(d·log(N/2d)/N).
    """
    yield _tuned(1, 6, 6)


@tuning.corrected(given=["N ≥ 11d"], broken={"six": 5})
def tuning_corrected(six: int = 6) -> Facts:
    """The same for N ≥ 11d."""
    for d, ratio in product(range(1, 9), (*range(11, 30), 100, 10**4, 10**8)):
        yield _tuned(d, ratio * d, six)


@claim(
    f"{_BALLS}.score",
    _PROOF,
    VERIFIED,
    broken={"score": Record.largest_error},
    step_of=_BALLS,
    case="two outcomes and one grid; across blocks with different grids it is an inequality",
)
def score_is_the_sup_norm(score: Callable[[Record], Any] = Record.box_score) -> Facts:
    """The largest score of a sup-norm ball is ‖ḡ‖∞."""
    strategy = BoxCalibration(2, 3)
    for history in histories(strategy.guide.game):
        at = after(strategy, history)
        yield equal(
            score(score_of(at)), max(map(abs, strategy.guide.average(strategy.guide_state(at.state))))
        )


@claim(
    f"{_BALLS}.extensions",
    "after Theorem 4.5",
    NOT_CHECKABLE,
    note="These come without proof, as orders of growth or with bounds above 1 at every horizon in reach.",
)
def extensions() -> None:
    """The bound also holds with high probability, for other ℓ_p balls up to a polynomial in Ω, and for Borel
    sets at the rate n^(−1/(d+2)).
    """
