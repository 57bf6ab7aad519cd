"""Section 1.2.3, biased approachability.

The notation is that of Section 1.1.1. ε_n bounds ⟨ḡ − π, E g' − π⟩ after n stages.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import accumulate, product
from typing import Any, NamedTuple

import sympy
from sympy import symbols

from exactgames import Biased, Custom, Game, Polyhedron, Target, hull, margin
from exactgames.exact.balls import Real, between, sqrt
from exactgames.replay import distance
from proofs_check import (
    NOT_CHECKABLE,
    REFUTED,
    VERIFIED,
    Facts,
    Hypothesis,
    at_most,
    beside,
    claim,
    convex_problems,
    equal,
    for_all,
    holds,
    identity,
    instance,
    problems,
    provided,
)
from proofs_check.plays import every_stage, in_mean
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import Play, one_step, stubborn
from proofs_check.shared.hypotheses import BOUNDED, CONVEX, NOT_EMPTY, POLYHEDRAL, RESTRICTED_B_SET
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import (
    Matrix,
    dot,
    kappa,
    minus,
    nearest_points,
    payoffs,
    plus,
    probes,
    restricted,
    square,
)


@claim(
    "perchet.cor-1.6",
    "Corollary 1.6",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, NOT_EMPTY, BOUNDED],
    on=convex_problems(
        on.OUT_OF_REACH, instance("two machines aimed at 0", on.MACHINES.arguments[0], hull([[0, 0]]))
    ),
    broken={"play": stubborn},
    reading="κ = (M + ‖C‖)², as in the proof. The part of C in the hull of the payoffs may be empty.",
    computed_by="exactgames.margin",
)
def biased_approachability(game: Game, target: Target, play: Play = Biased) -> Facts:
    """Let δ = max_y min_x of the distance from g(x, y) to C. Optimal play in the projected games keeps the
    mean of d at most δ + (√κ + δ)/√n, whether or not C is approachable.
    """
    bounds = margin(game, target)
    yield provided(holds(bounds.upper is not None or None, "δ has a proved upper bound"))
    delta = between(bounds.lower, bounds.upper or 0)
    root = sqrt(kappa(game, target))
    yield from in_mean(
        play(game, target), lambda n: delta + (root + delta) / sqrt(n), lambda at: sqrt(at.squared_distance)
    )


@claim(
    "perchet.cor-1.6.projection",
    "Corollary 1.6, the projection",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, NOT_EMPTY],
    on=convex_problems(on.OUT_OF_REACH, on.MACHINES),
    broken={"stretch": 2},
    case="δ is a third of the distance from z to C",
    note="The last line of the proof needs that the distance to C is at most δ more than that to its "
    "neighbourhood.",
)
def projection_on_a_neighbourhood(game: Game, target: Polyhedron, stretch: int = 1) -> Facts:
    """From a point z outside the δ-neighbourhood of C, the nearest point of it is π + δ(z − π)/‖z − π‖."""
    for z in probes(game):
        nearest, gap = target.project(z), target.squared_distance(z)
        point = plus(nearest, minus(z, nearest), Fraction(stretch, 3))
        # It is in the neighbourhood, and as near to z as the triangle inequality allows.
        yield equal([target.squared_distance(point), square(minus(z, point))], [gap / 9, 4 * gap / 9], z=z)


class _Path(NamedTuple):
    """A sequence of payoffs, with κ, and with d_n² and the least ε_n ≥ 0 under the key n."""

    payoffs: Matrix
    kappa: Real
    squares: dict[int, Fraction]
    errors: dict[int, Fraction]

    def past(self, n: int) -> Fraction:
        """B_n."""
        return Fraction(2 * sum(m * self.errors[m] for m in range(1, n)), n**2)


def _paths(game: Game, target: Target, most: int = 250) -> Iterator[tuple[int, _Path]]:
    """Each stage n, from the first, with each sequence of payoffs of a length at which there are at most `most`."""
    choices, inner = payoffs(game), restricted(game, target)
    length = max(n for n in range(2, 7) if n == 2 or len(choices) ** n <= most)
    constant, nearest = kappa(game, inner), cache(lambda z: nearest_points(inner, z)[0])

    def measured(path: Matrix) -> _Path:
        averages = {n: tuple(z / n for z in total) for n, total in enumerate(accumulate(path, plus), 1)}
        normals = {n: minus(z, nearest(z)) for n, z in averages.items()}
        drifts = {n: dot(normals[n], minus(path[n], nearest(averages[n]))) for n in range(1, length)}
        errors = {n: max(drift, Fraction(0)) for n, drift in drifts.items()}
        return _Path(path, constant, {n: square(normal) for n, normal in normals.items()}, errors)

    return product(range(1, length), map(measured, product(choices, repeat=length)))


_ONE_OR_NOTHING = instance("one column that pays 1 or 0", Game([[1], [0]]), hull([[0]]))
_THREE_PAYOFFS = instance("one column that pays 1, 0 or −1", Game([[1], [0], [-1]]), hull([[0]]))
_ON_PATHS = problems(_ONE_OR_NOTHING, _THREE_PAYOFFS, on.CHEVRON)
_WITH_ERRORS: list[Hypothesis | str] = [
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
    for n, path in _paths(game, target):
        yield at_most(path.squares[n], path.kappa / n + path.past(n + 1), "d²", payoffs=path.payoffs, n=n)


@with_errors.corrected(on=_ON_PATHS, broken={"share": HALF})
def with_errors_corrected(game: Game, target: Target, share: Any = 1) -> Facts:
    """The mean of d_n² is at most κ/n + B_n, where B_n = 2·Σ_{m<n} m·ε_m/n²."""
    for n, path in _paths(game, target):
        yield at_most(path.squares[n], path.kappa / n + share * path.past(n), payoffs=path.payoffs, n=n)


@claim(
    "perchet.prop-1.7.tail",
    "Proposition 1.7, the tail",
    REFUTED,
    given=_WITH_ERRORS,
    on=problems(_ONE_OR_NOTHING),
    note="With the target {0} and κ = 1, payoffs of 1 up to stage n and 0 after it have d_n = 1 surely, and "
    "ε_m = 0 for m ≥ n. At η = 1 the bound is 2/n.",
)
def tail_with_errors(game: Game, target: Target) -> Facts:
    """d_m ≥ η for some m ≥ n has probability at most (2κ + 2·Σ_{m≥n} ε_m/m)/(η²n)."""
    for n, path in _paths(game, target):
        future = 2 * sum(error / m for m, error in path.errors.items() if m >= n)
        yield at_most(path.squares[n], (2 * path.kappa + future) / n, "η²", payoffs=path.payoffs, n=n)


@tail_with_errors.corrected(on=_ON_PATHS, broken={"share": 0})
def tail_with_errors_corrected(game: Game, target: Target, share: int = 1) -> Facts:
    """That probability is at most (2κ/n + B_n + 2·Σ_{m≥n} m·ε_m/(m+1)²)/η², where B_n = 2·Σ_{m<n} m·ε_m/n²."""
    for n, path in _paths(game, target):
        future = 2 * sum(m * error / (m + 1) ** 2 for m, error in path.errors.items() if m >= n)
        farthest = max(value for m, value in path.squares.items() if m >= n)
        bound = 2 * path.kappa / n + share * path.past(n) + future
        yield at_most(farthest, bound, "η²", payoffs=path.payoffs, n=n)


@claim(
    "perchet.prop-1.7.step",
    "Proposition 1.7, one stage",
    VERIFIED,
    given=_WITH_ERRORS,
    on=problems(on.PENNIES, on.MACHINES, on.CHEVRON),
    broken={"share": HALF},
)
def stage_with_errors(game: Game, target: Target, share: Any = 1) -> Facts:
    """(n+1)² E d'² ≤ n²d² + κ + 2n·ε_n, whatever is played."""
    anything = Custom(game, inner := restricted(game, target), lambda n, average: None)
    yield from every_stage(
        anything, one_step(kappa(game, inner), lambda at, b: share * distance.drift(at, b))
    )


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
    note="The target is {0}. Independently for each k ≥ 2, the stages from 2^k to 2^(k+1) − 1 all pay 1 "
    "with probability 1/k, and else all pay 0. The mean of ε_n is at most 1/k, yet almost surely infinitely "
    "many blocks pay, and each ends with ḡ > 1/2.",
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
    yield from beside([for_all(HALF, size / (2 * size - 1), {size: (1, None)})])
    limit = sympy.limit(quiet, last, sympy.oo)
    yield holds(limit > 0, f"from some block on, none may pay: that has probability {limit}")


@random_errors.corrected(given=_WITH_ERRORS, on=_ON_PATHS, broken={"share": 0})
def random_errors_corrected(game: Game, target: Target, share: int = 1) -> Facts:
    """It is enough that ε_n tends to 0 almost surely. For k ≤ n, B_n is at most (k/n)² times the largest ε_m
    before stage k, plus the largest from k on; the check is that d_n² ≤ κ/n + that sum.
    """
    for k, path in _paths(game, target):
        n = len(path.payoffs)
        early = max((path.errors[m] for m in range(1, k)), default=0)
        late = max((path.errors[m] for m in range(k, n)), default=0)
        bound = path.kappa / n + Fraction(k, n) ** 2 * early + share * late
        yield at_most(path.squares[n], bound, "d²", payoffs=path.payoffs, k=k)
