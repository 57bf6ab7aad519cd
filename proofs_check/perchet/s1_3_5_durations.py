"""Section 1.3.5, stages of different lengths.

Stage m has the weight ω_m, Ω_n is the sum of the first n weights, and ḡ is the weighted average. When weights
depend on the actions they lie in [ω₋, ω₊] ⊂ (0, 1], and Ẽ = {(z, ω) : z/ω ∈ E} is aimed at with the payoffs
(ωg, ω).
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import accumulate, chain, product
from typing import Any

import sympy
from sympy import symbols

from exactgames import Durations, Game, Inequality, Stage, Target, Weighted, box, duration_game
from exactgames.exact.balls import Real, sqrt
from proofs_check import (
    NOT_CHECKABLE,
    PROVED,
    REFUTED,
    VERIFIED,
    Facts,
    agree,
    at_most,
    beside,
    claim,
    convex_problems,
    for_all,
    holds,
    identity,
    instance,
    problems,
    vectors,
)
from proofs_check.plays import every_stage, horizon_for, in_mean, in_probability
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import on_states, ratios_agree
from proofs_check.shared.hypotheses import AIMED_AT_E_G, CONVEX, NOT_EMPTY, POLYHEDRAL
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import (
    b_set,
    corners,
    decision,
    kappa,
    largest_entry,
    probes,
    restricted,
    squared_norm,
)

_WEIGHTS: dict[str, Callable[[int], Fraction]] = {"n": Fraction, "1/n": lambda n: Fraction(1, n)}
_CHEQUERED = "a stage lasts 1 if the indices of its row and column have an even sum, and else 1/2"
_TIMED = (
    instance("pennies aimed at [0, 1/3]", on.PENNIES.arguments[0], box(0, "1/3")),
    on.REGRETS,
    on.PENNIES,
    on.MACHINES,
)


def _mass(weight: Callable[[int], Fraction], n: int, power: int = 1) -> Fraction:
    return sum((weight(m) ** power for m in range(1, n + 1)), Fraction(0))


def _spread(weight: Callable[[int], Fraction], n: int) -> Fraction:
    """Σ ω_m²/Ω_n²."""
    return _mass(weight, n, 2) / _mass(weight, n) ** 2


@claim(
    "perchet.prop-1.10",
    "Proposition 1.10",
    VERIFIED,
    given=["the weights are fixed in advance", *AIMED_AT_E_G],
    on=problems(on.PENNIES, on.MACHINES, on.CHEVRON),
    broken={"spread": lambda weight, n: Fraction(1, n)},
    reading="The weighted average is that of the payoffs, and the strategy aims at E_g.",
    computed_by="exactgames.strategies.Weighted",
)
def weighted_rate(game: Game, target: Target, spread: Callable[..., Fraction] = _spread) -> Facts:
    """Under Blackwell's strategy on weighted averages, the mean of d² is at most κ·Σ_{m≤n} ω_m²/Ω_n²."""
    inner = restricted(game, target)

    def bound(weight: Callable[[int], Fraction], n: int) -> Real:
        return kappa(game, inner) * spread(weight, n)

    for weight in _WEIGHTS.values():
        yield from in_mean(Weighted(game, inner, weight), partial(bound, weight))


@claim(
    "perchet.prop-1.10.step",
    "Proposition 1.10, one stage",
    VERIFIED,
    given=AIMED_AT_E_G,
    on=problems(on.PENNIES, on.MACHINES, on.CHEVRON),
    broken={"share": Fraction(99, 100)},
)
def weighted_step(game: Game, target: Target, share: Any = 1) -> Facts:
    """Ω_{n+1}²·E d'² ≤ Ω_n²·d² + κ·ω_{n+1}²."""
    inner = restricted(game, target)
    constant = share * kappa(game, inner)

    def sides(at: Stage, b: int) -> tuple[Any, Any]:
        mass, weight = _mass(at.strategy.weight, at.n), at.strategy.weight(at.n + 1)
        left = (mass + weight) ** 2 * at.expected_square(b)
        return left, mass**2 * at.squared_distance + constant * weight**2

    for name, weight in _WEIGHTS.items():
        yield from every_stage(Weighted(game, inner, weight), Inequality(f"the step for ω_n = {name}", sides))


@claim(
    "perchet.prop-1.10.tail",
    "Proposition 1.10, the tail",
    VERIFIED,
    given=AIMED_AT_E_G,
    on=problems(on.PENNIES, on.LOPSIDED),
    broken={"share": Fraction(1, 100)},
    case="ω_n = n, with the event and the series both cut off at a horizon",
)
def weighted_tail(game: Game, target: Target, share: Any = 1) -> Facts:
    """d_m ≥ η for some m ≥ n has probability at most (κ/η²)·[Σ_{m≤n} ω_m²/Ω_n² + Σ_{k>n} (ω_k/Ω_k)²]."""
    inner = restricted(game, target)
    strategy = Weighted(game, inner, Fraction)
    last = horizon_for(strategy, moves=2000, longest=12)

    def bound(n: int, eta: Fraction) -> Any:
        later = sum((k / _mass(Fraction, k)) ** 2 for k in range(n + 1, last + 1))
        return share * kappa(game, inner) / eta**2 * (_spread(Fraction, n) + later)

    yield in_probability(strategy, bound, (largest_entry(game) or Fraction(1)) / 2, max(1, last - 2), last)


@claim(
    "perchet.prop-1.10.polynomial",
    "after Proposition 1.10",
    REFUTED,
    note="Take pennies and α = −3/4. Against even mixing the first stage alone gives d a mean of at least "
    "1/Ω_n, and Ω_n ≤ 4·n^(1/4).",
)
def polynomial_weights() -> Facts:
    """With the weights n^α, for any α > −1, a B-set is approached at the rate 1/√n."""
    n, u, v = symbols("n u v", positive=True)
    # With u⁴ = n and v⁴ = n + 1, the next weight 1/v³ is at most the growth of 4·n^(1/4).
    yield from beside([for_all((v**4 - u**4) / v**3, 4 * (v - u), {u: (0, None), v: (u, None)})])
    limit = sympy.limit(sympy.sqrt(n) / (4 * sympy.root(n, 4)), n, sympy.oo)
    yield holds(limit.is_finite, f"√n times the mean of d is bounded: a lower bound on it tends to {limit}")


@polynomial_weights.corrected(broken={"share": QUARTER})
def polynomial_weights_corrected(share: Any = 1) -> Facts:
    """That rate needs α > −1/2: then Σ ω_m²/Ω_n² ≤ c/n, with c the larger of (α+1)² and 1/(2α+1). For smaller
    α, Proposition 1.10 gives √(log n/n) at α = −1/2, and n^(−1−α) below it; these two are not checked.
    """
    m, n = symbols("m n", positive=True, integer=True)
    for alpha in range(4):
        squares, mass = (sympy.summation(m ** (power * alpha), (m, 1, n)) for power in (2, 1))
        yield for_all(squares / mass**2, share * (alpha + 1) ** 2 / n, {n: (1, None)}, α=alpha)
    weights = [1 / sqrt(sqrt(Fraction(k))) for k in range(1, 201)]
    for k, (mass, squares) in enumerate(zip(accumulate(weights), accumulate(w**2 for w in weights)), 1):
        yield at_most(squares / mass**2, share * Fraction(2, k), α="−1/4", n=k)


@claim(
    "perchet.prop-1.10.robbins-monro",
    "after Proposition 1.10",
    NOT_CHECKABLE,
    note="It is about limits of series.",
)
def robbins_monro() -> None:
    """A B-set is approachable with any weights for which Σ ω_n/Ω_n diverges and Σ (ω_n/Ω_n)² converges."""


def _durations(game: Game) -> list[list[Fraction]]:
    return [[Fraction(1, 1 + (a + b) % 2) for b in range(len(game.columns))] for a in range(len(game.rows))]


def _even(game: Game) -> list[list[int]]:
    return [[1] * len(game.columns)] * len(game.rows)


@claim(
    "perchet.prop-1.11",
    "Proposition 1.11",
    VERIFIED,
    given=[POLYHEDRAL, NOT_EMPTY],
    on=problems(*_TIMED, on.GAP),
    broken={"durations": _even},
    case=_CHEQUERED,
    computed_by="exactgames.duration_game",
)
def reduction_to_cesaro(game: Game, target: Target, durations: Callable[[Game], Any] = _durations) -> Facts:
    """E is approachable for averages over time if and only if Ẽ is approachable for plain averages."""
    lengths, timed = _durations(game), duration_game(game, target, durations(game))
    for z, length in product(probes(game, 12) + corners(target), set(chain(*lengths))):
        lifted = timed.target.contains([*(length * entry for entry in z), length])
        yield agree(target.contains(z), lifted, "z is in E ⇔ (ωz, ω) is in Ẽ")
    if b_set(timed.game, timed.target).b_set:
        strategy = Durations(game, target, lengths)
        yield from in_mean(strategy, lambda n: strategy.stretch * 4 * squared_norm(timed.game) / n)


@claim(
    "perchet.prop-1.11.dual",
    "Proposition 1.11, convex sets",
    VERIFIED,
    given=[CONVEX],
    on=convex_problems(*_TIMED),
    broken={"durations": _even},
    case=_CHEQUERED,
)
def ratio_condition(game: Game, target: Target, durations: Callable[[Game], Any] = _durations) -> Facts:
    """A convex E is approachable for averages over time if and only if each y has an x with E[ωg]/E[ω] in E."""
    timed = duration_game(game, target, durations(game))
    yield from ratios_agree(game, target, _durations(game), decision(timed.game, timed.target))


@claim(
    "perchet.prop-1.11.split",
    "Proposition 1.11, the proof",
    PROVED,
    broken={"as_transcribed": True},
    reading="The first denominator is ω_e, or ω₋. With ω there it fails at (z, ω) = (0, 1), (z_e, ω_e) = "
    "(1/2, 1/2).",
)
def split(as_transcribed: bool = False) -> Facts:
    """z/ω − z_e/ω_e = (z − z_e)/ω_e + z·(1/ω − 1/ω_e), so its norm is at most ‖z − z_e‖/ω_e + ‖z‖·|1/ω − 1/ω_e|."""
    (w, we), (z, ze) = symbols("omega omega_e", positive=True), vectors("z e")
    yield identity(z / w - ze / we, (z - ze) / (w if as_transcribed else we) + z * (1 / w - 1 / we))


@claim(
    "perchet.prop-1.11.distances",
    "Proposition 1.11, the distances",
    VERIFIED,
    given=["(z, ω) is an average of payoffs", POLYHEDRAL, NOT_EMPTY],
    on=problems(*_TIMED),
    broken={"share": HALF},
    case=_CHEQUERED,
    note="The better constant √(1 + L)/ω₋ is checked too.",
)
def distances(game: Game, target: Target, share: Any = 1) -> Facts:
    """d_E(z/ω) ≤ (1/ω₋ + M/ω₋²)·d_Ẽ(z, ω), and d_Ẽ(z, ω) ≤ ω₊·d_E(z/ω)."""
    lengths = list(chain(*_durations(game)))
    strategy, low, high = Durations(game, target, _durations(game)), min(lengths), max(lengths)
    lifted, stated = strategy.guide.squared_distance, (1 / low + sqrt(squared_norm(game)) / low**2) ** 2
    yield from every_stage(
        strategy,
        on_states("the upper bound", lambda at: (at.squared_distance, stated * lifted(at.state))),
        on_states("the better one", lambda at: (at.squared_distance, strategy.stretch * lifted(at.state))),
        on_states("the lower bound", lambda at: (lifted(at.state), share * high**2 * at.squared_distance)),
    )
