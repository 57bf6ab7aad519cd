"""Section 4.1.2, from approachability to regret with infinitely many actions.

The actions form a compact set, here [0, 1], and at each stage Nature chooses a payoff function U on it.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from sympy import symbols

from exactgames import Game, PhiRegretMatching, RegretMatching
from proofs_check import REFUTED, VERIFIED, Facts, at_most, claim, equal, for_all, identity
from proofs_check.plays import in_mean
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import dot, mixes
from proofs_check.shared.regret import OBSTINATE, Alter, as_given, gains, histories, mean, regret_for

Function = Callable[[Fraction], Fraction]

_ACTIONS = (Fraction(0), HALF, Fraction(1))
_LIPSCHITZ: list[Function] = [lambda a: a, lambda a: 1 - a, lambda a: abs(a - HALF)]
_SWAPS: list[Function] = [lambda a: 1 - a, lambda a: a * a, lambda a: (1 + a) / 2]


def _sampled(functions: Sequence[Function], actions: Sequence[Fraction] = _ACTIONS) -> Game:
    return Game([[U(a) for U in functions] for a in actions])


def _rounded(phi: Function) -> tuple[int, ...]:
    return tuple(round(2 * phi(a)) for a in _ACTIONS)


@claim(
    "perchet.thm-4.2",
    "Theorem 4.2",
    VERIFIED,
    broken=OBSTINATE,
    case="three actions of [0, 1], three 1-Lipschitz payoffs and three continuous maps, rounded to those "
    "actions",
)
def continuous_swaps(alter: Alter = as_given) -> Facts:
    """If the actions are compact and convex, and Nature's functions are equicontinuous with values in [0, 1],
    some strategy has no regret for any continuous map.
    """
    strategy = alter(PhiRegretMatching(_sampled(_LIPSCHITZ), list(map(_rounded, _SWAPS))))
    yield from in_mean(strategy, lambda n: strategy.squared_norm / n)


@claim(
    "perchet.thm-4.2.density",
    "the proof of Theorem 4.2",
    VERIFIED,
    broken={"epsilon": Fraction(1, 8)},
    step_of="perchet.thm-4.2",
    case="1-Lipschitz payoffs, and maps within 1/4",
)
def nearby_swaps(epsilon: Fraction = QUARTER) -> Facts:
    """Two maps within the modulus of continuity δ(ε) of each other have regrets within ε, on every path."""
    game = _sampled(_LIPSCHITZ)
    for phi, history in product(_SWAPS, histories(game)):
        exact = mean(_LIPSCHITZ[b](phi(_ACTIONS[a])) - gains(game)[a][b] for a, b in history)
        yield at_most(abs(exact - regret_for(game, _rounded(phi), history)), epsilon)


@claim(
    "perchet.cor-4.4",
    "Corollary 4.4",
    VERIFIED,
    broken=OBSTINATE,
    case="two step functions, against the actions that are multiples of 1/12",
)
def semicontinuous_payoffs(alter: Alter = as_given) -> Facts:
    """The same holds for the constant maps, when Nature's functions are the hull of finitely many that are
    upper semicontinuous and bounded below. Countably many actions, here three, then do as well as all.
    """
    steps: list[Function] = [
        lambda a: Fraction(a <= Fraction(1, 3)),
        lambda a: Fraction(1 + (a == HALF), 2) * (a >= HALF),
    ]
    game, everywhere = _sampled(steps), _sampled(steps, [a for a, _ in mixes(2, 12)])
    for y in mixes(2):
        yield equal(max(game.against(y)), max(everywhere.against(y)), "the best payoff")
    yield from in_mean(alter(RegretMatching(game)), lambda n: Fraction(2, n))


@claim(
    "perchet.alg-4.1.2.weighted", "Section 4.1.2", VERIFIED, broken={"power": 0}, case="up to four actions"
)
def weighted_matching(power: int = 1) -> Facts:
    """Playing a_k in proportion to λ_k·r̄⁺[a_k] makes E r orthogonal to r̄⁺ in the inner product with weights λ."""
    for size in (2, 3, 4):
        weights, regrets, U = (symbols(f"{name}:{size}") for name in ("lambda", "r", "U"))
        odds = [weight**power * value for weight, value in zip(weights, regrets)]
        # Multiplied through by the sum of the odds.
        drifts = [gain * sum(odds) - dot(odds, U) for gain in U]
        yield identity(sum(map(prod, zip(weights, regrets, drifts))), 0, A=size)


@claim(
    "perchet.alg-4.1.2.discretised",
    "Section 4.1.2",
    REFUTED,
    step_of="perchet.thm-4.2",
    note="The error grows with q. Take U(a) = a, ε = 1/2, the grid {1/2}, the single map φ = 1, and q = 2.",
)
def rounding_the_maps() -> Facts:
    """Rounding the maps to a δ(ε)-grid changes ∫ q(φ)·U(φ(a)) dλ by at most ε, for every q ≥ 0."""
    U, q = _LIPSCHITZ[0], 2
    yield at_most(abs(q * U(HALF) - q * U(Fraction(1))), HALF, "the change")


@rounding_the_maps.corrected(broken={"share": HALF})
def rounding_the_maps_corrected(share: Any = 1) -> Facts:
    """The change is at most ε·∫ q dλ, since it is at most ε·q at each map."""
    q, epsilon, change = symbols("q epsilon u")
    for sign in (1, -1):
        yield for_all(
            sign * q * change,
            share * epsilon * q,
            {q: (0, None), epsilon: (0, None), change: (-epsilon, epsilon)},
        )
