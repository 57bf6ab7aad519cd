"""Section 4.1.1, invariant measures.

Θ(M)[a, a'] is the sum of M^φ over the maps with φ(a) = a', and A_Φ is the largest number of maps of Φ that
move one action.
"""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

from sympy import symbols

from exactgames import (
    ExponentialWeights,
    Game,
    InternalRegretMatching,
    PhiRegretMatching,
    SwapRegretMatching,
    internal_maps,
    invariant_measures,
)
from proofs_check import VERIFIED, Facts, at_most, claim, equal, identity, scalar_games
from proofs_check.plays import horizon_for, in_mean
from proofs_check.shared.blackwell import TO_A_HORIZON
from proofs_check.shared.notation import Matrix, dot, squared_norm
from proofs_check.shared.regret import (
    FEW,
    FLOWS,
    GAMES,
    HEDGE,
    MATCHING,
    OBSTINATE,
    SEVERAL,
    TAIL_NOTE,
    TAILS,
    UNIT,
    Alter,
    as_given,
    balance,
    imbalance,
    internal_geometry,
    log_rate,
    orthogonality,
    positive_regret,
    proof_steps,
    regret_tail,
    some_maps,
    square_rate,
    theta_matrix,
    transposed,
)


def _moved(maps: Sequence[Sequence[int]]) -> int:
    return max(sum(image != a for image in images) for a, images in enumerate(zip(*maps)))


@claim(
    "perchet.def-4.1.invariant",
    "before Proposition 4.3",
    VERIFIED,
    on=FLOWS,
    broken={"alter": transposed},
    computed_by="exactgames.invariant_measures",
)
def invariant_measure(matrix: Matrix, alter: Alter = as_given) -> Facts:
    """Each non-negative square matrix M has an invariant measure: a law λ with Σ_k λ_k·M[k, i] = λ_i·Σ_k M[i,
    k] for every i.
    """
    yield from balance(matrix, alter)


@claim(
    "perchet.prop-4.3",
    "Proposition 4.3",
    VERIFIED,
    given=[UNIT],
    on=GAMES,
    broken=OBSTINATE,
    computed_by="exactgames.strategies.regret.InternalRegretMatching",
)
def internal_matching(game: Game, alter: Alter = as_given) -> Facts:
    """Playing an invariant measure of R̄⁺ gives E‖R̄⁺‖ ≤ √(A/n). Even E‖R̄⁺‖² ≤ (A − 1)/n."""
    yield from square_rate(strategy := alter(InternalRegretMatching(game)), len(game.rows) - 1)
    yield from proof_steps(strategy)


@claim(
    "perchet.prop-4.3.geometry",
    "the proof of Proposition 4.3",
    VERIFIED,
    on=FLOWS,
    broken={"alter": transposed},
    step_of="perchet.prop-4.3",
)
def internal_orthogonality(matrix: Matrix, alter: Alter = as_given) -> Facts:
    """⟨M, E_λ R⟩ = 0 for each invariant measure λ of M and every vector of payoffs."""
    yield from internal_geometry(matrix, alter)


@claim(
    "perchet.prop-4.3.tail",
    "Proposition 4.3",
    VERIFIED,
    given=[UNIT],
    on=TAILS,
    broken=OBSTINATE,
    case=TO_A_HORIZON,
    note=TAIL_NOTE,
)
def internal_tail(game: Game, alter: Alter = as_given) -> Facts:
    """Once η²n ≥ 32A, the chance that ‖R̄⁺‖ ≥ η at some stage from n on is at most 3·exp(−η²n/64A)."""
    yield from regret_tail(alter(InternalRegretMatching(game)), len(game.rows))


@claim(
    "perchet.prop-4.3.reduction",
    "after Proposition 4.3",
    VERIFIED,
    on=FLOWS,
    broken={"alter": transposed},
    case="both are given the same matrix of regrets",
)
def reduction_of_matching(matrix: Matrix, alter: Alter = as_given) -> Facts:
    """If regret matching weighs the maps that replace one action, the fixed points of Section 2.1.3 are the
    invariant measures of R̄⁺.
    """
    size = len(matrix)
    weights = [alter(matrix)[a][other] for a, other in permutations(range(size), 2)]
    chain = theta_matrix(internal_maps(size), weights) if weights else matrix
    fixed, invariant = (invariant_measures(m, origin="rows", read="rates") for m in (chain, matrix))
    yield equal(list(fixed), list(invariant), "the extreme fixed points")


def _families(game: Game) -> list[Any]:
    return [PhiRegretMatching(game, some_maps(game)), SwapRegretMatching(game)]


@claim(
    "perchet.thm-4.1",
    "Theorem 4.1",
    VERIFIED,
    given=[UNIT, FEW],
    on=scalar_games(MATCHING, HEDGE),
    broken=OBSTINATE,
    computed_by="exactgames.strategies.regret.PhiRegretMatching",
)
def phi_matching(game: Game, alter: Alter = as_given) -> Facts:
    """Playing an invariant measure of Θ((R̄^Φ)⁺) gives E‖(R̄^Φ)⁺‖ ≤ √(A_Φ/n), and the same in mean square."""
    for strategy in map(alter, _families(game)):
        yield from square_rate(strategy, _moved(strategy.maps))


@claim(
    "perchet.thm-4.1.geometry",
    "the proof of Theorem 4.1",
    VERIFIED,
    given=[FEW],
    on=GAMES,
    broken=OBSTINATE,
    step_of="perchet.thm-4.1",
)
def phi_orthogonality(game: Game, alter: Alter = as_given) -> Facts:
    """⟨M, E_λ R^Φ⟩ is ⟨U, the imbalance of λ under Θ(M)⟩, so it is 0 for an invariant λ."""
    size, maps = len(game.rows), some_maps(game)
    U, x, M = symbols(f"U:{size}"), symbols(f"x:{size}"), symbols("M:2")
    regrets = [sum(x[a] * (U[phi[a]] - U[a]) for a in range(size)) for phi in maps]
    yield identity(dot(M, regrets), dot(U, imbalance(theta_matrix(maps, M), x)))
    for strategy in map(alter, _families(game)):
        yield from orthogonality(strategy)


@claim(
    "perchet.thm-4.1.norm",
    "the proof of Theorem 4.1",
    VERIFIED,
    given=[UNIT, FEW],
    on=GAMES,
    broken={"less": 1},
    step_of="perchet.thm-4.1",
)
def phi_step_size(game: Game, less: int = 0) -> Facts:
    """‖R^Φ‖² ≤ A_Φ at every stage."""
    for strategy in _families(game):
        yield at_most(squared_norm(strategy.game), _moved(strategy.maps) - less)


@claim(
    "perchet.thm-4.1.tail",
    "Theorem 4.1",
    VERIFIED,
    given=[UNIT, FEW, SEVERAL],
    on=TAILS,
    broken=OBSTINATE,
    case=TO_A_HORIZON,
    note=TAIL_NOTE,
)
def phi_tail(game: Game, alter: Alter = as_given) -> Facts:
    """Once η²n ≥ 32A_Φ, the chance that ‖(R̄^Φ)⁺‖ ≥ η at some stage from n on is at most 3·exp(−η²n/64A_Φ)."""
    strategy = alter(SwapRegretMatching(game))
    yield from regret_tail(strategy, _moved(strategy.maps))


@claim(
    "perchet.rem-4.3",
    "Remark 4.3",
    VERIFIED,
    given=[UNIT, FEW],
    on=scalar_games(MATCHING),
    broken=OBSTINATE,
    case="the constant is 3",
)
def sup_norm_factors(game: Game, alter: Alter = as_given) -> Facts:
    """In the sup norm, the factors √A and √A_Φ become √(log A) for external and internal regret, and √(A·log
    A) for all maps, up to a constant.
    """
    size = len(game.rows)
    for maps, count in (("external", size), ("internal", size), ("swap", size**size)):
        strategy = alter(ExponentialWeights(game, maps))
        horizons = [horizon_for(strategy, 5000, 13 if maps == "swap" else 8)]
        yield from in_mean(strategy, log_rate(3, count), positive_regret, horizons=horizons)
