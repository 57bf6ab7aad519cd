"""Section 1.4.2, strategies based on information.

θ is a law on the A·B pairs of actions, g(θ) its mean payoff, and Ẽ = {θ : g(θ) ∈ E}.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import sympy
from sympy import symbols

from exactgames import (
    Blackwell,
    Game,
    Information,
    Polyhedron,
    Target,
    ball,
    hull,
    information_game,
    linear_program,
    union,
)
from proofs_check import (
    REFUTED,
    VERIFIED,
    Domain,
    Facts,
    Hypothesis,
    agree,
    at_most,
    beside,
    claim,
    convex_problems,
    equal,
    holds,
    instance,
    problems,
)
from proofs_check.plays import every_stage, horizon_for, in_mean
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import Natures, on_states, pure_mixes, tested_mixes
from proofs_check.shared.hypotheses import CONVEX, NOT_EMPTY, POLYHEDRAL
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import (
    Matrix,
    Vector,
    corners,
    decision,
    dot,
    mixes,
    payoffs,
    restricted,
    squared_distance,
    squared_norm,
)

_ZERO_OR_ONE = Game([[0], [1]])
_REACHED = Hypothesis("E_g is not empty", lambda game, target: bool(corners(restricted(game, target))))


def _distances(game: Game, target: Target, measured: Target) -> Iterator[tuple[Vector, Any, Any]]:
    """For θ on a grid: θ, the squared distance from it to Ẽ, and that from g(θ) to `measured`."""
    laws, cells = information_game(game, target).target, [g for row in game.payoffs for g in row]
    for theta in mixes(len(cells)):
        mean = tuple(dot(theta, values) for values in zip(*cells))
        yield theta, squared_distance(laws, theta), squared_distance(measured, mean)


@claim(
    "perchet.lem-1.12.upper",
    "Lemma 1.12, the upper bound",
    VERIFIED,
    given=[POLYHEDRAL, _REACHED],
    on=problems(on.PENNIES, on.MACHINES, on.CHEVRON),
    broken={"share": Fraction(9, 10)},
    reading="‖g‖_∞ is M.",
    computed_by="exactgames.information_game",
)
def upper_bound(game: Game, target: Target, share: Any = 1) -> Facts:
    """d_E(g(θ)) ≤ M·√(AB)·d_Ẽ(θ)."""
    for theta, among_laws, among_payoffs in _distances(game, target, target):
        yield at_most(among_payoffs, share * squared_norm(game) * len(theta) * among_laws, θ=theta)
    yield from _along_plays(game, target)


def _along_plays(game: Game, target: Target) -> Facts:
    """The upper bound at the frequencies θ that the strategy for Ẽ reaches."""
    strategy = Information(game, target)
    guide = strategy.guide.squared_distance
    line = on_states("d_E² ≤ L·AB·d_Ẽ²", lambda at: (at.squared_distance, strategy.stretch * guide(at.state)))
    yield from every_stage(strategy, line, horizon=horizon_for(strategy, moves=150), stages=15)


def _just_beyond(gap: Fraction) -> Target:
    return union(hull([[0]]), hull([[1 + gap]]))


@claim(
    "perchet.lem-1.12.lower",
    "Lemma 1.12, the lower bound",
    REFUTED,
    note="One column pays 0 or 1, and E = {0, 1 + s}. At the payoff 1 the distances are s and √2, whose "
    "ratio tends to 0 with s.",
)
def lower_bound() -> Facts:
    """For a given game, some γ > 0 has γ·d_Ẽ(θ) ≤ d_E(g(θ)) for every θ and every set E."""
    s = symbols("s", positive=True)
    for gap in (Fraction(1, 10**k) for k in range(1, 7)):
        *_, (_, among_laws, among_payoffs) = _distances(_ZERO_OR_ONE, _just_beyond(gap), _just_beyond(gap))
        yield from beside([equal(among_payoffs / among_laws, gap**2 / 2, s=gap)])
    limit = sympy.limit(s / sympy.sqrt(2), s, 0)
    yield holds(limit > 0, f"γ can be positive: it is at most {limit}")


@lower_bound.corrected(
    on=Domain(
        (
            instance("one column that pays 0 or 1", _ZERO_OR_ONE, _just_beyond(Fraction(1, 10)), HALF),
            instance("pennies", *on.PENNIES.arguments, 2),
            instance("pennies aimed at [1/2, 1]", *on.OUT_OF_REACH.arguments, 2),
        )
    ),
    broken={"part": lambda game, target: target},
)
def lower_bound_corrected(
    game: Game, target: Target, gamma_squared: Any, part: Callable[[Game, Target], Target] = restricted
) -> Facts:
    """The bound holds with E_g in place of E on the right. Each instance names its γ²."""
    for theta, among_laws, among_payoffs in _distances(game, target, part(game, target)):
        yield at_most(gamma_squared * among_laws, among_payoffs, θ=theta)


@claim(
    "perchet.lem-1.12.transfer",
    "after Lemma 1.12",
    VERIFIED,
    given=[POLYHEDRAL],
    on=problems(*on.CONVEX_SETS),
    broken={"coded": lambda game, target: hull(payoffs(game))},
    case="the two decisions agree, and the strategy for Ẽ bounds the distance to E",
    computed_by="exactgames.strategies.Information",
)
def transfer(
    game: Game, target: Target, coded: Callable[[Game, Target], Target] = lambda game, target: target
) -> Facts:
    """A strategy approaches Ẽ if and only if it approaches E."""
    laws = information_game(game, coded(game, target))
    yield agree(
        decision(game, target).approachable, decision(laws.game, laws.target).approachable, "E and Ẽ agree"
    )
    if decision(game, target).approachable:
        yield from _along_plays(game, target)


def _gap(points: Matrix, target: Polyhedron, norm: str) -> Fraction:
    """The distance in the norm "1" or "inf" from the hull of the points to the target.

    It is the least r for which the hull, thickened by r times the unit ball, meets the target: a linear
    program in the weights of the points and of the ball's vertices.
    """
    moves = corners(ball([0] * target.dimension, 1, norm))
    forms, mix = target.unlifted.inequalities, [1] * len(points) + [0] * len(moves)
    rows = [*([-dot(form, v) for v in (*points, *moves)] for form in forms), mix, [-weight for weight in mix]]
    bounds = [*(form[-1] for form in forms), 1, -1]
    return -linear_program([weight - 1 for weight in mix], rows, bounds, nonnegative=True).value


@claim(
    "perchet.thm-1.7",
    "Theorem 1.7",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, NOT_EMPTY],
    on=convex_problems(on.MACHINES, on.REGRETS, on.MIXED_EXCLUSION),
    broken={"natures": pure_mixes},
    case="the 1-norm and the sup norm, in finite dimension",
    reading="The set is closed.",
)
def any_norm(game: Game, target: Polyhedron, natures: Natures = tested_mixes) -> Facts:
    """In any normed space, a convex set is approachable if and only if each y has an x with g(x, y) in it."""
    found = decision(game, target)
    for norm in ("1", "inf"):
        widest = max(_gap(game.against(y), target, norm) for y in natures(game, target))
        yield agree(
            found.approachable, widest == 0, "approachable ⇔ no mix of Nature leaves a gap", norm=norm
        )
    if found.approachable:  # the 1-norm is the larger, and at most √K times the Euclidean one
        bound = 4 * game.dimension * squared_norm(game)
        yield from in_mean(
            Blackwell(game, target), lambda n: bound / n, lambda at: _gap((at.average,), target, "1") ** 2
        )
