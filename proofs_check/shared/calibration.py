"""What the claims on calibration share: records, grids and checking rules."""

from collections.abc import Callable, Container, Iterator
from fractions import Fraction
from itertools import product
from typing import Any

import sympy

from exactgames import CheckingRule, Grid, Record, Stage, read_forecasts, regular_grid
from proofs_check import Domain, Fact, Hypothesis, identity, instance, vectors
from proofs_check.kit.domains import UserFile
from proofs_check.shared.hypotheses import APPROACHABLE, CONVEX, POLYHEDRAL
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import Vector, dot, minus, mixes, square, whole_weights

FINITE_RULES = "finitely many rules; the stage inequalities from which Lemma 5.5 gives convergence"
HATS = "the hat functions of a grid stand for a dense family; the forecast is a root to within 1/16"

BINARY = instance(
    "nine binary forecasts",
    Record.of([0, "1/4", "1/4", HALF, HALF, HALF, "3/4", 1, 1], [1, 0, 1, 0, 0, 0, 1, 1, 0]),
)
SHARP = instance("four confident forecasts", Record.of([0, 0, "1/4", 1], [1, 1, 1, 0]))


def _read(file: UserFile) -> tuple[Record]:
    return (read_forecasts(file.name, rationalize=file.rationalize),)


RECORDS = Domain((BINARY, SHARP), _read)
SHORT_BINARY = Hypothesis(
    "there are two outcomes and at most 12 different forecasts",
    lambda record: len(record.outcomes) == 2 and len(record.counts) <= 12,
    technical=True,
)


def grids(*named: tuple[str, Grid]) -> Domain:
    return Domain(tuple(instance(name, grid) for name, grid in named))


THIRDS = ("the grid {0, 1/2, 1}", Grid.regular(2))
UNEVEN = ("the grid {1/5, 1/2, 9/10}", Grid(["1/5", HALF, "9/10"]))
TRIANGLE = ("the grid of halves on three outcomes", Grid.regular(2, 3))
CONDITIONAL_RULES = [
    CheckingRule({0}, {0, 1}),
    CheckingRule({1}, {1, 2}),
    CheckingRule({2}, {0, 2}, when=lambda n, past: n % 2 == 0),
]


def cells(record: Record) -> list[tuple[Fraction, Fraction, Fraction]]:
    """For each binary forecast: its value p, its frequency f and the mean outcome ω̄, from the counts."""
    return [
        (p, Fraction(dry + wet, record.stages), Fraction(wet, dry + wet))
        for (p,), (dry, wet) in record.counts.items()
        if dry + wet
    ]


def error_on(record: Record, chosen: Container[Fraction]) -> Any:
    """|Σ(ω − p)|/n on the chosen binary forecasts."""
    return abs(sum(f * (outcome - p) for p, f, outcome in cells(record) if p in chosen))


def single_bins(grid: Grid, steps: int = 6) -> Iterator[tuple[int, Vector, Record]]:
    """Each forecast of a grid with each of many mean outcomes, and the record of just that."""
    for law, (index, p) in product(mixes(len(grid.outcomes), steps), enumerate(grid.points)):
        outcome = tuple(dot(law, values) for values in zip(*grid.outcomes))
        yield index, outcome, Record({p: whole_weights(law)}, grid.outcomes)


def score_of(at: Stage) -> Record:
    return at.strategy.record(at.state)  # type: ignore[no-any-return]


def corner_grid(dimension: int, steps: int) -> Grid:
    """The regular grid as Perchet 2014 places it: in {q ≥ 0, Σq ≤ 1}, with one outcome at the origin."""
    outcomes = [[int(i == k) for i in range(1, dimension + 1)] for k in range(dimension + 1)]
    points = regular_grid(steps, dimension + 1)
    return Grid([p[-dimension:] for p in points], outcomes=outcomes)


def power_gap(outcome: Any, own: Any, other: Any) -> Any:
    """‖ω − p‖² − ‖ω − p'‖²."""
    return square(minus(outcome, own)) - square(minus(outcome, other))


def averages_commute(gap: Callable[[Any, Any, Any], Any]) -> Fact:
    """The step from n outcomes to n + 1 in: the mean of a gap is its value at the mean outcome."""
    n, (average, outcome, p, q) = sympy.Symbol("n"), vectors("m w p q")
    return identity(
        n * gap(average, p, q) + gap(outcome, p, q), (n + 1) * gap((n * average + outcome) / (n + 1), p, q)
    )


def own_square(outcome: Any, own: Any, other: Any) -> Any:
    """A wrong gap, for broken variants."""
    return square(minus(outcome, own))


def frequency_identity(power: int) -> Fact:
    """(N/n)‖W/N − P/N‖ = ‖W − P‖/n in squares, where W and P are sums of N outcomes and forecasts."""
    (N, n), (W, P) = sympy.symbols("N n"), vectors("W P")
    return identity((N / n) ** (2 * power) * square(W / N - P / N), square(W - P) / n**2)


CAN_BE_FORECAST = [
    CONVEX,
    APPROACHABLE,
    POLYHEDRAL,
    Hypothesis("Nature has 2 to 4 columns", lambda game, target: 2 <= len(game.columns) <= 4, technical=True),
]
