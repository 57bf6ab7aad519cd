"""Section 4.2, a rate that does not depend on ε.

The grid is the lattice of step h = 2ε/√d. The neighbours of a point differ from it by h in one coordinate,
and R' holds the internal regrets towards neighbours only.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from sympy import symbols

from exactgames import Grid, MinimaxCalibration, NeighbourCalibration, Stage
from exactgames.exact.balls import sqrt
from proofs_check import (
    PROVED,
    REFUTED,
    VACUOUS,
    VERIFIED,
    Fact,
    Facts,
    agree,
    at_most,
    beside,
    claim,
    holds,
    identity,
    vectors,
)
from proofs_check.plays import every_stage, horizon_for, in_mean
from proofs_check.shared.blackwell import on_states
from proofs_check.shared.calibration import cells, corner_grid, power_gap, score_of
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import Vector, dot, fractions, minus, mixes, plus, roots_in_order, square
from proofs_check.shared.regret import (
    OBSTINATE,
    Alter,
    after,
    as_given,
    imbalance,
    positive,
    proof_steps,
    theta_matrix,
)

_CLAIM = "perchet.prop-4.5"
_PROOF = "the proof of Proposition 4.5"
_ON_THE_FACE = fractions([0, HALF, HALF])
_OUTSIDE_ITS_CELL = fractions(["2/5", "3/10", "3/10"])
_FACE_NOTE = (
    "Neighbours are missing on the face Σq = 1. For d = 3 and h = 1/2, the point q = (2/5, 3/10, 3/10) is "
    "nearer to "
    "p = (0, 1/2, 1/2) than to both its neighbours, but nearer still to (1/2, 1/2, 0), and farther than ε "
    "from p."
)


def _around(p: Vector, h: Any, signs: Sequence[int] = (1, -1)) -> list[Vector]:
    """All 2d neighbours, whether or not they are forecasts."""
    return [plus(p, axis, sign * h) for axis in mixes(len(p), 1) for sign in signs]


def _neighbours(grid: Grid, p: Vector, h: Any) -> list[Vector]:
    return [other for other in _around(p, h) if other in grid.points]


def _positive_square(q: Vector, p: Vector, others: Sequence[Vector]) -> Any:
    return square(max(power_gap(q, p, other), 0) for other in others)


@claim(
    _CLAIM,
    "Proposition 4.5",
    VERIFIED,
    broken=OBSTINATE,
    computed_by="exactgames.strategies.calibration.MinimaxCalibration",
    note="The strategy is not the one of the printed proof, which can fail. It minimises the largest "
    "expected rise of the squared errors beyond ε, and works on any ε-grid.",
)
def rate_without_epsilon(alter: Alter = as_given) -> Facts:
    """For each ε, some grid and strategy have E max f_ℓ·(‖p_ℓ − ω̄_ℓ‖ − ε) ≤ 1/√n."""
    for outcomes, epsilon in ((2, QUARTER), (2, Fraction(1, 6)), (3, HALF)):
        strategy = alter(MinimaxCalibration(outcomes, epsilon))
        yield from in_mean(
            strategy,
            lambda n: sqrt(Fraction(1, n)),
            lambda at: score_of(at).largest_error(at.strategy.epsilon),
            horizons=[horizon_for(strategy)],
        )
        yield from proof_steps(strategy)


@claim(
    f"{_CLAIM}.balls",
    "Proposition 4.5",
    VACUOUS,
    broken={"gamma": Fraction(1, 1000)},
    case="two outcomes and ε = 1/4",
    reading="A ball holds at most (2√d)^d points of the lattice, not fewer: for d = 1 it can hold 2.",
    note="The bound says nothing up to n = 32. The count, and the bound with γ = 1/2, are checked beside it.",
)
def rate_on_balls(gamma: Any = 8) -> Facts:
    """The same strategy keeps the largest score of an ε-ball at most √(γ/n) in mean, with γ ≤ 2Ω^Ω."""

    def rate(constant: Any) -> Facts:
        return in_mean(
            MinimaxCalibration(2, QUARTER),
            lambda n: sqrt(Fraction(constant) / n),
            lambda at: score_of(at).ball_score(QUARTER),
            horizons=[8],
        )

    yield from rate(gamma)
    yield from beside(rate(HALF))
    for d in (1, 2, 3):
        lattice = list(product(range(-1, 3), repeat=d))
        most = max(
            sum(4 * square(minus(p, centre)) <= d for p in lattice)
            for centre in product((0, QUARTER, HALF), repeat=d)
        )
        yield from beside([at_most(most**2, (4 * d) ** d, "the squared count", d=d)])


@claim(
    f"{_CLAIM}.grid",
    _PROOF,
    REFUTED,
    step_of=_CLAIM,
    note="For d = 1 and ε = 2/7 the lattice is {0, 4/7}, and the outcome 1 is 3/7 away from it.",
)
def lattice_covers() -> Facts:
    """The points of the lattice that are forecasts form an ε-grid."""
    epsilon = Fraction(2, 7)
    grid = Grid([2 * epsilon * k for k in range(int(1 / (2 * epsilon)) + 1)])
    yield at_most(grid.squared_radius, epsilon**2, "the squared radius", ε=epsilon)


@lattice_covers.corrected(given=["1/h is a whole number"], broken={"four": 5})
def lattice_covers_corrected(four: int = 4) -> Facts:
    """For h = 1/m, every forecast is within h√d/2 of the lattice."""
    for d, m in ((1, 3), (2, 1), (2, 3), (3, 2)):
        yield at_most(corner_grid(d, m).squared_radius, Fraction(d, four * m * m), d=d, m=m)


@claim(f"{_CLAIM}.neighbours", _PROOF, REFUTED, step_of=_CLAIM, note=_FACE_NOTE)
def neighbours_decide() -> Facts:
    """A forecast that is no farther from p than from any of its neighbours lies in the cell of p."""
    grid, p, q = corner_grid(3, 2), _ON_THE_FACE, _OUTSIDE_ITS_CELL
    nearer = not _positive_square(q, p, _neighbours(grid, p, HALF))
    yield agree(
        nearer,
        q in grid.cell(grid.points.index(p)),
        "q is nearer to p than to its neighbours iff it is in the cell",
    )


@neighbours_decide.corrected(given=["all 2d neighbours of p are forecasts"], broken={"signs": (1,)})
def neighbours_decide_corrected(signs: Sequence[int] = (1, -1)) -> Facts:
    """The same, for a point that has all its neighbours."""
    for d in (1, 2, 3):
        grid, h = corner_grid(d, d + 1), Fraction(1, d + 1)
        p = (h,) * d
        among = Grid([p, *_around(p, h, signs)], outcomes=grid.outcomes)
        yield holds(
            grid.cell(grid.points.index(p)).includes(among.cell(0)), "the two cells are the same", d=d
        )


@claim(
    f"{_CLAIM}.norm",
    _PROOF,
    REFUTED,
    step_of=_CLAIM,
    note="2h bounds each entry, not the norm. For d = 1, h = 1/4, p = 1/4 and the outcome 1, R' is (−7/16, "
    "5/16).",
)
def neighbour_regret_size() -> Facts:
    """‖R'‖ ≤ 4ε/√d = 2h at each stage."""
    regrets = NeighbourCalibration(2, 4).game.payoffs[1][1]
    yield at_most(square(regrets), 4 * QUARTER**2, "‖R'‖²")


@neighbour_regret_size.corrected(broken={"two": 1})
def neighbour_regret_size_corrected(two: int = 2) -> Facts:
    """‖R'‖² ≤ 4h²·(2‖ω − p‖² + 2ε²)."""
    for d, m in ((1, 4), (2, 3), (3, 2)):
        strategy = NeighbourCalibration(d + 1, grid := corner_grid(d, m))
        for p, row in zip(grid.points, strategy.game.payoffs):
            for outcome, regrets in zip(grid.outcomes, row):
                bound = Fraction(4, m * m) * (two * square(minus(outcome, p)) + Fraction(d, 2 * m * m))
                yield at_most(square(regrets), bound, d=d)


@claim(f"{_CLAIM}.coordinate", _PROOF, PROVED, broken={"two": 1}, step_of=_CLAIM)
def one_coordinate(two: int = 2) -> Facts:
    """For a unit vector e: ‖q − p‖² − ‖q − p − he‖² = 2h·(⟨q − p, e⟩ − h/2)."""
    h, (direction, p, q) = symbols("h"), vectors("e p q")
    unit = direction / direction[0]
    yield identity(power_gap(q, p, p + h * unit), two * h * (dot(q - p, unit) - h / 2))


def _triangle(q: Vector, p: Vector, h: Any, others: Sequence[Vector], **where: object) -> Fact:
    sides = roots_in_order(
        square(minus(q, p)), len(p) * h**2 / 4, _positive_square(q, p, others) / (2 * h) ** 2
    )
    return at_most(*sides, "the excess, in squares,", **where)


@claim(f"{_CLAIM}.triangle", _PROOF, REFUTED, step_of=_CLAIM, note=_FACE_NOTE)
def distance_by_regrets() -> Facts:
    """‖p − q‖ − ε is at most 1/2h times the Euclidean norm of the positive regrets towards the neighbours of p."""
    yield _triangle(
        _OUTSIDE_ITS_CELL, _ON_THE_FACE, HALF, _neighbours(corner_grid(3, 2), _ON_THE_FACE, HALF), d=3
    )


@distance_by_regrets.corrected(
    given=["no neighbour of p in the direction of q is missing"], broken={"signs": (1,)}
)
def distance_by_regrets_corrected(signs: Sequence[int] = (1, -1)) -> Facts:
    """The same, with the regrets towards all 2d neighbours."""
    for d in (1, 2, 3):
        for p, q in product(corner_grid(d, 2).points, corner_grid(d, 3).points):
            yield _triangle(q, p, HALF, _around(p, HALF, signs), d=d)


def _summed_squares(at: Stage, part: Callable[[Any], Any]) -> tuple[Any, Any]:
    """Both sides for d = 1 and ε = 1/4."""
    errors = (part(f * (abs(outcome - p) - QUARTER)) for p, f, outcome in cells(score_of(at)))
    return square(errors), at.squared_distance / (4 * QUARTER) ** 2


@claim(
    f"{_CLAIM}.sum",
    _PROOF,
    REFUTED,
    step_of=_CLAIM,
    note="A negative term is squared. For d = 1 and ε = 1/4, one exact forecast makes the left side 1/16 "
    "and the right side 0.",
)
def sum_of_squares() -> Facts:
    """Σ(f_ℓ·(‖p_ℓ − ω̄_ℓ‖ − ε))² ≤ (d/16ε²)·‖R̄'⁺‖²."""
    yield at_most(*_summed_squares(after(NeighbourCalibration(2, 2), [(0, 0)]), as_given), "the sum")


@sum_of_squares.corrected(
    given=["no neighbour that is needed is missing, as for d = 1"], broken={"part": abs}
)
def sum_of_squares_corrected(part: Callable[[Any], Any] = positive) -> Facts:
    """The same, with the positive part of each term."""
    yield from every_stage(
        NeighbourCalibration(2, 2), on_states("the sum of squares", lambda at: _summed_squares(at, part))
    )


def _is_invariant(at: Stage, mix: dict[int, Fraction]) -> bool:
    flows = theta_matrix(
        at.strategy.learner.maps, [positive(value) for value in at.state[at.strategy.summed]]
    )
    return not any(imbalance(flows, [mix.get(row, 0) for row in range(len(flows))]))


@claim(
    "perchet.alg-4.5.neighbour",
    _PROOF,
    REFUTED,
    computed_by="exactgames.strategies.calibration.NeighbourCalibration",
    note="Take d = 3 and h = 1/2. Three stages lead to an invariant measure that gives p = (0, 1/2, 1/2) "
    "the chance 9/13. If p is drawn, Nature can keep the point mass at p invariant while the mean outcome "
    "stays farther than ε from it.",
)
def neighbour_algorithm() -> Facts:
    """Playing any invariant measure of R̄'⁺ has the rate 1/√n of the proposition."""
    strategy = NeighbourCalibration(4, grid := corner_grid(3, 2))
    p, near, origin = (
        grid.points.index(fractions(point)) for point in (_ON_THE_FACE, (0, HALF, 0), (0, 0, 0))
    )
    chance, n = Fraction(9, 13), 200
    plan = [({p: Fraction(1)}, 2), ({near: Fraction(1)}, 3), ({origin: Fraction(1)}, 2)]
    plan += [({p: chance, near: chance / 3, origin: chance / 9}, 3)]
    plan += [({p: Fraction(1)}, outcome) for outcome in (2, 3, 1, 1) * (n // 4 - 1)]
    at = Stage(strategy, 0, strategy.start)
    for mix, outcome in plan:
        yield from beside([holds(_is_invariant(at, mix), "the mix is invariant", n=at.n)])
        at = at.after(next(iter(mix)), outcome)
    _, outcome_mean, stages = next(found for found in score_of(at).bins() if found.forecast == _ON_THE_FACE)
    epsilon = sqrt(Fraction(3, 16))
    score = Fraction(stages, n) * (sqrt(square(minus(outcome_mean, _ON_THE_FACE))) - epsilon)
    # On the other paths, the rarest forecast alone has a score of at least −ε/L.
    least = chance * score - (1 - chance) / len(grid.points) * epsilon
    yield at_most(least, sqrt(Fraction(1, n)), "a lower bound on the mean score", n=n)


@neighbour_algorithm.corrected(broken=OBSTINATE)
def neighbour_algorithm_corrected(alter: Alter = as_given) -> Facts:
    """On the same grid, the mix that minimises the largest expected rise of Ψ = Σ((‖Σ(ω − p_ℓ)‖ − εN_ℓ)⁺)²
    raises it by at most 1 a stage, which gives the rate. Here ε is rounded up to 7/16.
    """
    yield from proof_steps(alter(MinimaxCalibration(4, Fraction(7, 16), corner_grid(3, 2))))
