"""Section 4.1.1, regret matching.

The notation is that of Section 2.1. Norms are Euclidean unless marked.
"""

from typing import Any

import sympy
from sympy import symbols

from exactgames import Game, RegretMatching
from proofs_check import PROVED, VERIFIED, Facts, claim, equal, identity
from proofs_check.shared.blackwell import TO_A_HORIZON
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import normalized
from proofs_check.shared.regret import (
    GAMES,
    OBSTINATE,
    TAIL_NOTE,
    TAILS,
    UNIT,
    Alter,
    after,
    as_given,
    external_geometry,
    histories,
    orthogonality,
    positive,
    proof_steps,
    regret_tail,
    square_rate,
)


@claim(
    "perchet.prop-4.1",
    "Proposition 4.1",
    VERIFIED,
    given=[UNIT],
    on=GAMES,
    broken=OBSTINATE,
    computed_by="exactgames.strategies.regret.RegretMatching",
)
def regret_matching(game: Game, alter: Alter = as_given) -> Facts:
    """Playing in proportion to r̄⁺, and anyhow if that is 0, gives E‖r̄⁺‖ ≤ √(A/n). Even E‖r̄⁺‖² ≤ (A − 1)/n."""
    yield from square_rate(alter(RegretMatching(game)), len(game.rows) - 1)


@claim(
    "perchet.prop-4.1.geometry",
    "the proof of Proposition 4.1",
    PROVED,
    broken={"share": HALF},
    step_of="perchet.prop-4.1",
    reading="The proof writes r for ρ in the coordinates of E r.",
)
def geometry(share: Any = 1) -> Facts:
    """⟨x, E_x r⟩ = 0 for every mix x and every column."""
    yield external_geometry(share)


@claim(
    "perchet.prop-4.1.blackwell",
    "the proof of Proposition 4.1",
    VERIFIED,
    on=GAMES,
    broken=OBSTINATE,
    step_of="perchet.prop-4.1",
)
def matching_is_blackwell(game: Game, alter: Alter = as_given) -> Facts:
    """With r̄⁻ = min(r̄, 0), regret matching has ⟨r̄ − r̄⁻, E r − r̄⁻⟩ = 0 at each stage, and so the one-step
    inequalities of Blackwell's strategy.
    """
    yield from orthogonality(strategy := alter(RegretMatching(game)))
    yield from proof_steps(strategy, "one-step", "cosh-step")


@claim(
    "perchet.prop-4.1.tail",
    "Proposition 4.1",
    VERIFIED,
    given=[UNIT],
    on=TAILS,
    broken=OBSTINATE,
    case=TO_A_HORIZON,
    note=TAIL_NOTE,
)
def matching_tail(game: Game, alter: Alter = as_given) -> Facts:
    """Once η²n ≥ 32A, the chance that ‖r̄⁺‖ ≥ η at some stage from n on is at most 3·exp(−η²n/64A)."""
    yield from regret_tail(alter(RegretMatching(game)), len(game.rows))


@claim(
    "perchet.rem-4.1",
    "Remark 4.1",
    VERIFIED,
    on=GAMES,
    broken={"power": 2},
    reading="The orthant is the negative one.",
    case="the two gradients; that √(A/n) is the best order in the Euclidean norm is not checked",
)
def two_potentials(game: Game, power: int = 1) -> Facts:
    """Regret matching plays the gradient of ‖z⁺‖², and exponential weights that of the soft maximum (1/η)·log
    Σ exp(η·z[a]).
    """
    strategy, z, eta = RegretMatching(game), symbols(f"z:{len(game.rows)}"), symbols("eta")
    for at in (after(strategy, history) for history in histories(game)):
        if any(gradient := [2 * positive(value) ** power for value in at.average]):
            yield equal(at.mix, normalized(gradient))
    total = sum(sympy.exp(eta * value) for value in z)
    yield identity((sympy.log(total) / eta).diff(z[0]), sympy.exp(eta * z[0]) / total)
