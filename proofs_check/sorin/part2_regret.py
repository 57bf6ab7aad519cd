"""No-regret dynamics.

The agent has K actions, and Nature chooses a reward vector U in [−1, 1]^K. R(k, U) = U − U^k·1 is the
external regret. S(k, U) is the matrix whose row k is R(k, U), and whose other rows are 0. A bar is an average
over n stages.
"""

from typing import Any

from exactgames import Game, InternalRegretMatching, RegretMatching
from proofs_check import PROVED, VERIFIED, Facts, claim, scalar_games
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import Matrix
from proofs_check.shared.regret import (
    FLOWS,
    IN_MEAN,
    OBSTINATE,
    Alter,
    as_given,
    balance,
    external_geometry,
    internal_geometry,
    orthogonality,
    outcome_vectors,
    square_rate,
    transposed,
    within,
)

_REWARDS = scalar_games(outcome_vectors(2, (-1, 1)), outcome_vectors(3, (-1, 1)))
_BOUNDED = within(-1, 1)


@claim("sorin.external.lemma", "the lemma on external regret", PROVED, broken={"share": HALF})
def external_lemma(share: Any = 1) -> Facts:
    """⟨x, E_x R(·, U)⟩ = 0 for every mix x and every U."""
    yield external_geometry(share)


@claim(
    "sorin.external.step",
    "external regret",
    VERIFIED,
    on=_REWARDS,
    broken=OBSTINATE,
    step_of="sorin.external",
    reading="The condition called (*) there is that of a B-set.",
)
def external_step(game: Game, alter: Alter = as_given) -> Facts:
    """Playing in proportion to R̄⁺ meets the condition of a B-set for the negative orthant, with equality."""
    yield from orthogonality(alter(RegretMatching(game)))


@claim(
    "sorin.external",
    "external regret",
    VERIFIED,
    given=[_BOUNDED],
    on=_REWARDS,
    broken=OBSTINATE,
    case=IN_MEAN,
)
def external_consistency(game: Game, alter: Alter = as_given) -> Facts:
    """That strategy has no external regret: E‖R̄⁺‖² ≤ 4(K − 1)/n."""
    yield from square_rate(alter(RegretMatching(game)), 4 * (len(game.rows) - 1))


@claim(
    "sorin.invariant",
    "invariant measures",
    VERIFIED,
    on=FLOWS,
    broken={"alter": transposed},
    computed_by="exactgames.invariant_measures",
)
def invariant_measure(matrix: Matrix, alter: Alter = as_given) -> Facts:
    """Each non-negative square matrix A has a mix μ with Σ_k μ^k·A^{kl} = μ^l·Σ_k A^{lk} for every l."""
    yield from balance(matrix, alter)


@claim(
    "sorin.internal.lemma", "the lemma on internal regret", VERIFIED, on=FLOWS, broken={"alter": transposed}
)
def internal_lemma(matrix: Matrix, alter: Alter = as_given) -> Facts:
    """⟨A, E_μ S(·, U)⟩ = 0 for such a μ and every U."""
    yield from internal_geometry(matrix, alter)


@claim(
    "sorin.internal.step",
    "internal regret",
    VERIFIED,
    on=_REWARDS,
    broken=OBSTINATE,
    step_of="sorin.internal",
)
def internal_step(game: Game, alter: Alter = as_given) -> Facts:
    """Playing an invariant measure of S̄⁺ meets the condition of a B-set for the negative orthant, with equality."""
    yield from orthogonality(alter(InternalRegretMatching(game)))


@claim(
    "sorin.internal",
    "internal regret",
    VERIFIED,
    given=[_BOUNDED],
    on=_REWARDS,
    broken=OBSTINATE,
    case=IN_MEAN,
)
def internal_consistency(game: Game, alter: Alter = as_given) -> Facts:
    """That strategy has no internal regret: E‖S̄⁺‖² ≤ 4(K − 1)/n."""
    yield from square_rate(alter(InternalRegretMatching(game)), 4 * (len(game.rows) - 1))
