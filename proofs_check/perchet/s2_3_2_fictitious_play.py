"""Section 2.3.2, fictitious play, smooth and perturbed.

ψ is a bonus on mixes, BR(U) is the mix x that maximises ⟨x, U⟩ + εψ(x), and W(U) is that maximum. For the
entropy, W(U) = ε·log Σ exp(U[a]/ε).
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import sympy
from sympy import symbols

from exactgames import FictitiousPlay, Game, RegretMatching, SmoothFictitiousPlay, Strategy, law
from exactgames.exact.balls import exp, log, sqrt
from proofs_check import NOT_CHECKABLE, PROVED, VERIFIED, Facts, at_most, below, claim, identity, misreading
from proofs_check.plays import in_mean
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import Vector, dot, minus, mixes
from proofs_check.shared.regret import (
    GAMES,
    MATCHING,
    OBSTINATE,
    ONE_COLUMN,
    UNIT,
    Alter,
    after,
    as_given,
    proof_steps,
    regret,
)

_SECTION = "Section 2.3.2"
_ENTROPY = "ψ is the entropy"
_PAYOFFS = [(Fraction(1), Fraction(0)), (HALF, QUARTER), (Fraction(1), QUARTER, HALF)]


def _smoothed_maximum(U: Sequence[Fraction], epsilon: Fraction) -> Any:
    return epsilon * log(sum(exp(gain / epsilon) for gain in U))


def _with_bonus(x: Vector, U: Vector, epsilon: Fraction) -> Any:
    return dot(x, U) - epsilon * sum(chance * log(chance) for chance in x if chance)


@claim(
    "perchet.sec-2.3.2.fictitious",
    _SECTION,
    VERIFIED,
    broken={"kind": RegretMatching},
    case="the matching game, to a horizon",
    computed_by="exactgames.strategies.regret.FictitiousPlay",
)
def fictitious_play_has_regret(kind: Callable[[Game], Strategy] = FictitiousPlay) -> Facts:
    """Fictitious play has external regret: in the matching game, a Nature who avoids its next action keeps
    the regret at 1/2 or more.
    """
    for n in range(1, 21):
        yield at_most(HALF, law(kind(*MATCHING.arguments), "oakes-dawid", n).expect(regret), n=n)


@claim(
    "perchet.alg-2.3.2.sfp",
    _SECTION,
    VERIFIED,
    given=[UNIT],
    on=GAMES,
    broken=OBSTINATE,
    case=f"{_ENTROPY}, ε = 1/4, and E max r̄ ≤ ε·log A + (2 + log n)/8εn to a horizon",
    computed_by="exactgames.strategies.regret.SmoothFictitiousPlay",
)
def smooth_fictitious_play(game: Game, alter: Alter = as_given) -> Facts:
    """Playing BR(Ū), for a smooth ψ of size at most 1 whose maximiser is unique and interior, leaves a regret
    of at most 2ε in the limit.
    """
    strategy = alter(SmoothFictitiousPlay(game, QUARTER))
    yield from in_mean(
        strategy, lambda n: QUARTER * log(len(game.rows)) + (2 + log(n)) * Fraction(1, 2 * n), regret
    )
    yield from proof_steps(strategy)


@claim(
    "perchet.alg-2.3.2.sandwich",
    _SECTION,
    VERIFIED,
    broken={"margin": -1},
    case=_ENTROPY,
    step_of="perchet.alg-2.3.2.sfp",
)
def smoothed_maximum_is_near(margin: int = 1) -> Facts:
    """W(U) ≥ max U − ε."""
    for U, epsilon in product(_PAYOFFS, (Fraction(1, 10), HALF)):
        yield at_most(max(U) - margin * epsilon, _smoothed_maximum(U, epsilon), ε=epsilon)


@claim(
    "perchet.alg-2.3.2.lyapunov",
    _SECTION,
    VERIFIED,
    broken={"sign": -1},
    case=_ENTROPY,
    step_of="perchet.alg-2.3.2.sfp",
)
def lyapunov(sign: int = 1) -> Facts:
    """Along U' = V − U and ρ' = ⟨BR(U), V⟩ − ρ, the function λ = W(U) − ρ has λ' + λ = εψ(BR(U)), which is at
    most ε.
    """
    for size in (2, 3):
        (epsilon, rho, level), U, V = symbols("epsilon rho L"), symbols(f"U:{size}"), symbols(f"V:{size}")
        powers = [sympy.exp(gain / epsilon) for gain in U]
        W, x = epsilon * sympy.log(sum(powers)), [power / sum(powers) for power in powers]
        rate = dot([W.diff(gain) for gain in U], minus(V, U)) - (dot(x, V) - rho)
        entropy = -dot(x, [gain / epsilon - sympy.log(sum(powers)) for gain in U])
        named = [(sympy.log(sum(powers)), level), *zip(powers, symbols(f"e:{size}"))]
        yield identity((rate + W - rho).subs(named), sign * epsilon * entropy.subs(named), A=size)


@claim(
    "perchet.alg-2.3.2.vanishing",
    f"{_SECTION}, from Benaïm and Faure",
    VERIFIED,
    given=[UNIT],
    on=GAMES,
    broken=OBSTINATE,
    case=f"{_ENTROPY}, γ = 1/2, and E max r̄ ≤ (log A + 3/8)/√n to a horizon",
    reading="ε_n = n^(−γ) with 0 < γ < 1. The printed n^γ allows a constant ε, which leaves regret.",
)
def vanishing_bonus(game: Game, alter: Alter = as_given) -> Facts:
    """Smooth fictitious play with a bonus ε_n that vanishes slowly has no regret."""
    strategy = alter(SmoothFictitiousPlay(game, 1, HALF))
    yield from in_mean(
        strategy, lambda n: (log(len(game.rows)) + Fraction(3, 8)) * sqrt(Fraction(1, n)), regret
    )
    constant = after(SmoothFictitiousPlay(ONE_COLUMN.arguments[0], 1), [(1, 0)] * 50)
    yield misreading(at_most(constant.mix[0], QUARTER, "the regret of each stage for ε = 1"))


@claim(
    "perchet.alg-2.3.2.entropy",
    _SECTION,
    VERIFIED,
    broken={"factor": 2},
    note="From three actions on, the entropy must be divided by log A to be at most 1, and it is smooth "
    "only inside the simplex.",
)
def entropy_gives_the_logit(factor: int = 1) -> Facts:
    """With the entropy and ε = 1/η, BR(U) is proportional to exp(ηU). The strategy's mix attains W(U) to
    within 10⁻⁹, and other mixes get less.
    """
    for U, epsilon in product(_PAYOFFS, (QUARTER, Fraction(1))):
        played = after(SmoothFictitiousPlay(Game([[gain] for gain in U]), factor * epsilon), [(0, 0)]).mix
        best = _smoothed_maximum(U, epsilon)
        yield at_most(best - Fraction(1, 10**9), _with_bonus(played, U, epsilon), ε=epsilon)
        yield from (below(_with_bonus(x, U, epsilon), best, ε=epsilon) for x in mixes(len(U)))


@claim(
    "perchet.alg-2.3.2.ftpl",
    f"{_SECTION}, from Hofbauer and Sandholm 2002",
    NOT_CHECKABLE,
    note="It asserts that a bonus exists for each density, and gives no formula. The next statement is one "
    "case.",
    computed_by="exactgames.strategies.regret.PerturbedLeader",
)
def perturbed_leader() -> None:
    """Playing the largest entry of Ū + noise, for noise with a positive smooth density, is smooth fictitious
    play for some ψ.
    """


@claim("perchet.alg-2.3.2.gumbel", _SECTION, PROVED, broken={"two": 2})
def gumbel_noise(two: int = 1) -> Facts:
    """Independent noises with distribution function F(t) = exp(−exp(−ηt − γ)) give the logit: action a leads
    with chance 1/(1 + r), where r = Σ exp(η(U[c] − U[a])) over the others.
    """
    (t, gamma, lead), (eta, r) = symbols("t gamma delta", real=True), symbols("eta r", positive=True)
    scale = sympy.exp(-eta * t - gamma)
    # A rival that trails by δ stays behind with chance F(t + δ), so all of them do with chance exp(−r·scale).
    yield identity(scale.subs(t, t + lead), scale * sympy.exp(-eta * lead))
    s = symbols("s", positive=True)
    primitive_in_s = sympy.exp(-(1 + r) * s) / (two + r)
    yield identity(primitive_in_s.subs(s, scale).diff(t), sympy.exp(-scale).diff(t) * sympy.exp(-r * scale))
    yield identity(primitive_in_s.subs(s, 0) - sympy.limit(primitive_in_s, s, sympy.oo), 1 / (1 + r))
