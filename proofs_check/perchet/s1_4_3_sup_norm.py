"""Section 1.4.3, the sup norm.

The payoffs have K coordinates, each in [−1, 1], and the target is a box. d∞ is the distance in the sup norm,
and the soft maximum is Φ(z) = log(Σ exp(η·z_k))/η.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import sympy
from sympy import symbols

from exactgames import (
    Constant,
    CumulativePotential,
    Game,
    Inequality,
    Polyhedron,
    SoftMax,
    Stage,
    Target,
    box,
    hull,
    law,
)
from exactgames.exact.balls import Real, enclosure, exp, log, sqrt
from proofs_check import (
    PROVED,
    REFUTED,
    VERIFIED,
    Domain,
    Fact,
    Facts,
    Hypothesis,
    at_most,
    claim,
    drawn,
    equal,
    for_all,
    identity,
    instance,
    misreading,
    problems,
)
from proofs_check.plays import every_stage, horizon_for, in_mean, in_probability
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import Play, stubborn
from proofs_check.shared.hypotheses import APPROACHABLE, NOT_EMPTY
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import Vector, dot, largest_entry, minus, mixes, probes

_PENNIES, _ORIGIN = on.PENNIES.arguments
_A_BOX = Hypothesis(
    "the target is a box with at least one side",
    lambda game, target: (
        isinstance(target, Polyhedron)
        and {sum(map(bool, form[:-1])) for form in target.unlifted.inequalities} == {1}
    ),
)
_UNIT_PAYOFFS = Hypothesis(
    "each entry of a payoff is in [−1, 1]", lambda game, target: largest_entry(game) <= 1
)
_APPROACHABLE_BOX = [_A_BOX, _UNIT_PAYOFFS, APPROACHABLE]
_HALF_LINE = instance("pennies aimed at z ≤ 0", _PENNIES, box(upper=[0]))


def _root_of_log(x: int | Fraction, n: int) -> Real:
    """√(log x/n)."""
    return sqrt(log(x) / Fraction(n))


def _sup_distance(at: Stage) -> Any:
    return max(map(abs, minus(at.average, at.nearest)))


def _beyond(at: Stage, level: Fraction) -> tuple[Fraction, Any]:
    """The event d∞ ≥ level."""
    return level, _sup_distance(at)


@claim(
    "perchet.cor-1.16",
    "Corollary 1.16",
    VERIFIED,
    given=_APPROACHABLE_BOX,
    on=problems(on.PENNIES, on.STEERING, on.REGRETS, draw=drawn("box_problems")),
    broken={"play": stubborn},
    reading="The box is approachable, as the proof assumes.",
    computed_by="exactgames.strategies.SoftMax",
)
def sup_norm_rate(game: Game, target: Target, play: Play = SoftMax) -> Facts:
    """Some strategy keeps the mean of d∞ at most 14·√(log(2K)/n)."""
    strategy = play(game, target)
    horizons = [horizon_for(strategy, longest=40)]
    yield from in_mean(
        strategy, lambda n: 14 * _root_of_log(2 * game.dimension, n), _sup_distance, horizons=horizons
    )
    yield misreading(at_most(2, 14 * _root_of_log(2, 34), "the distance from the sole payoff 1 to {−1}"))


@claim(
    "perchet.cor-1.16.tail",
    "Corollary 1.16, the tail",
    REFUTED,
    given=["the box is approachable"],
    note="The display seems garbled. In pennies, d∞ ≥ 1/n after any odd number n of stages, and for δ = 1/n "
    "and n = 2141 the bound is below 1.",
)
def sup_norm_tail() -> Facts:
    """Some strategy has d∞ ≥ δ with probability at most 16·√(log(2K/δ)/n)."""
    n = 2141
    nearest = min(abs(Fraction(2 * wins - n, n)) for wins in range(n + 1))
    yield at_most(1, 16 * _root_of_log(2 / nearest, n), "the probability", n=n, δ=nearest)


@sup_norm_tail.corrected(on=Domain((on.STEERING,)), broken={"play": stubborn})
def sup_norm_tail_corrected(game: Game, target: Target, play: Play = SoftMax) -> Facts:
    """Some strategy has d∞ ≥ 16·√(log(2K/δ)/n) with probability at most δ."""
    delta, n = HALF, 100
    level = enclosure(16 * _root_of_log(2 * game.dimension / delta, n))[0]
    yield in_probability(play(game, target), lambda n, eta: delta, level, n, n, _beyond)


def _soft_maximum(z: Sequence[Any], eta: Any) -> Any:
    return sympy.log(sum(sympy.exp(eta * sympy.sympify(entry)) for entry in z)) / eta


@claim(
    "perchet.cor-1.16.softmax",
    "Corollary 1.16, the potential",
    REFUTED,
    step_of="perchet.cor-1.16",
    note="In dimension 1, Φ(z) = z, which is below the distance 0 at z = −1. Also Φ(0) = log(K)/η, which is "
    "above log K for η < 1.",
)
def soft_maximum() -> Facts:
    """For the negative orthant, d∞(z) ≤ Φ(z) and Φ(0) ≤ log K."""
    yield misreading(at_most(_soft_maximum([0, 0], HALF), sympy.log(2), "Φ(0)"))
    yield at_most(0, _soft_maximum([-1], 1), "d∞", z=-1, η=1)


@soft_maximum.corrected(broken={"appended": ()})
def soft_maximum_corrected(appended: Sequence[int] = (0,)) -> Facts:
    """Append a coordinate that is always 0. Then d∞(z) ≤ Φ(z), and Φ(0) = log(K + 1)/η."""
    for size, eta in product((1, 2), (HALF, Fraction(2))):
        for z in product((-2, 0, 1), repeat=size):
            yield at_most(max(0, *z), _soft_maximum([*z, *appended], eta), K=size, η=eta, z=z)
        yield equal(_soft_maximum([*[0] * size, *appended], eta), sympy.log(size + 1) / eta, K=size, η=eta)


def _known_horizon(game: Game, target: Target, base: Fraction) -> CumulativePotential:
    """Soft-max play with a zero coordinate and exp η = base. Its potential is exp(ηΦ), for integer payoffs."""

    def potential(total: Vector) -> tuple[Any, Any]:
        powers = [base ** int(entry) for entry in total]
        return 1 + sum(powers), powers

    return CumulativePotential(game, target, potential, kappa=1)


@claim(
    "perchet.cor-1.16.hessian",
    "Corollary 1.16, the Hessian",
    VERIFIED,
    on=Domain((_HALF_LINE, on.REGRETS)),
    broken={"share": Fraction(1, 5)},
    case="the formula in dimension K + 1, and the step for exp η = 3/2",
)
def hessian(game: Game, target: Target, share: Any = 1) -> Facts:
    """With p = ∇Φ, the Hessian is η(diag p − p·pᵀ), so wᵀD²Φ·w ≤ η‖w‖∞². A stage played against the gradient
    thus raises the mean of Φ(G) by at most η/2.
    """
    size, eta = game.dimension + 1, symbols("eta", positive=True)
    z, powers = symbols(f"z:{size}", real=True), symbols(f"u:{size}", positive=True)
    phi, named = _soft_maximum(z, eta), {sympy.exp(eta * entry): power for entry, power in zip(z, powers)}
    p = sympy.Matrix([phi.diff(entry) for entry in z]).subs(named)
    yield identity(sympy.hessian(phi, z).subs(named), eta * (sympy.diag(*p) - p * p.T), dimension=size)
    for mix, w in product(mixes(size), product((-1, 1), repeat=size)):
        yield at_most(dot(mix, [entry**2 for entry in w]) - dot(mix, w) ** 2, 1, dimension=size)

    base = Fraction(3, 2)
    strategy = _known_horizon(game, target, base)

    def scaled(at: Stage) -> Any:
        return log(strategy.potential(strategy.point(at.state)))

    step = Inequality(
        "E ηΦ(G') ≤ ηΦ(G) + η²/2",
        lambda at, b: (at.expect(scaled, b), scaled(at) + share * log(base) ** 2 / 2),
    )
    yield from every_stage(strategy, step)


@claim(
    "perchet.cor-1.16.horizon",
    "Corollary 1.16, a known horizon",
    REFUTED,
    given=["the negative orthant is approachable"],
    step_of="perchet.cor-1.16",
    note="In dimension 1 the bound is 0, but even mixing by Nature in pennies gives d∞ the mean 1/2 at N = "
    "1.",
)
def known_horizon() -> Facts:
    """For a horizon N known in advance, the mean of d∞ at stage N is at most 2·√(log K/N)."""
    means: list[Any] = [
        law(Constant(_PENNIES, box(upper=[0]), a), "random", 1).expect(_sup_distance) for a in range(2)
    ]
    yield at_most(min(means), 2 * _root_of_log(1, 1), "the least mean", N=1)


@known_horizon.corrected(on=Domain((_HALF_LINE, on.REGRETS)), broken={"two": HALF})
def known_horizon_corrected(game: Game, target: Target, two: Any = 2) -> Facts:
    """With a zero coordinate appended, the bound is 2·√(log(K + 1)/N)."""
    for horizon in (6, 12):
        eta = _root_of_log(game.dimension + 1, horizon)
        strategy = _known_horizon(game, target, enclosure(exp(eta))[0].limit_denominator(100))
        yield from in_mean(
            strategy, lambda n: two * _root_of_log(game.dimension + 1, n), _sup_distance, horizons=[horizon]
        )


@claim("perchet.cor-1.16.doubling", "Corollary 1.16, the doubling trick", PROVED, broken={"two": 1})
def doubling(two: int = 2) -> Facts:
    """Σ_{j<k} 2·2^(j/2) ≤ 2(1 + √2)·√(2^k − 1). For n = 2^k − 1 + m with 1 ≤ m ≤ 2^k, that bound plus
    m/2^(k/2) plus 2^(k/2) is at most (4 + 2√2)·√n.
    """
    r, m = symbols("r m")  # r = 2^(k/2)
    constant = two * (1 + sympy.sqrt(2))
    total = constant * (r - 1)  # the sum: it is 0 at k = 0, and grows by 2r
    yield identity(total.subs(r, sympy.sqrt(2) * r), total + 2 * r)
    yield for_all((r - 1) ** 2, r**2 - 1, {r: (1, None)})
    for term in (r**2 - 1, (m / r) ** 2, r**2):
        yield for_all(term, r**2 - 1 + m, {r: (1, None), m: (1, r**2)})
    yield identity(constant + 1 + 1, 4 + 2 * sympy.sqrt(2))


def _deviation(game: Game, epsilon: Fraction, n: int, exponent: Any) -> Fact:
    """Under even mixing each column pays 0 in mean, so ḡ is its own deviation."""
    strategy = Constant(game, hull([[0] * game.dimension]))
    return in_probability(
        strategy, lambda n, eta: 2 * game.dimension * exp(-n * exponent / 2), epsilon, n, n, _beyond
    )


@claim(
    "perchet.cor-1.16.hoeffding",
    "Corollary 1.16, concentration",
    REFUTED,
    step_of="perchet.cor-1.16",
    note="The exponent lacks a square: for 7 fair signs and ε = 3/7 the probability is 29/64 > 2·exp(−3/2). "
    "The centre must change too, as in perchet.cor-1.5.step.",
)
def concentration() -> Facts:
    """ḡ is at least ε from its mean in the sup norm with probability at most 2K·exp(−nε/2)."""
    yield _deviation(_PENNIES, Fraction(3, 7), 7, Fraction(3, 7))


@concentration.corrected(on=Domain((on.game_of(on.PENNIES), on.game_of(on.COMPASS))), broken={"power": 1})
def concentration_corrected(game: Game, power: int = 2) -> Facts:
    """ḡ is at least ε from the average of the conditional means with probability at most 2K·exp(−nε²/2)."""
    for n, epsilon in product((7, 12), (Fraction(3, 7), Fraction(2, 3))):
        yield _deviation(game, epsilon, n, epsilon**power)


@claim(
    "perchet.cor-1.16.box",
    "Corollary 1.16, boxes",
    VERIFIED,
    given=[_A_BOX, NOT_EMPTY],
    on=problems(on.OUT_OF_REACH, on.MIXED_EXCLUSION, on.LOPSIDED, draw=drawn("box_problems")),
    broken={"side": -1},
)
def boxes_as_orthants(game: Game, target: Polyhedron, side: int = 1) -> Facts:
    """For the box b ≤ z ≤ c put h = (z − c, b − z). Then d∞ from z to the box equals d∞ from h to the
    negative orthant.
    """
    for z in probes(game):
        sides = ((dot(form, (*z, Fraction(1))), abs(sum(form[:-1]))) for form in target.unlifted.inequalities)
        h = [-side * room / scale for room, scale in sides]
        yield equal(max(map(abs, minus(z, target.project(z)))), max(0, *h), z=z)
