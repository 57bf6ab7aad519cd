"""Sections 2.1.2 and 2.1.3, regret with activation, and the reduction to external regret."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from sympy import symbols

from exactgames import (
    ExternalToPhi,
    Game,
    Inequality,
    Stage,
    Strategy,
    internal_maps,
    invariant_measures,
    invariant_weights,
    swap_maps,
)
from proofs_check import NOT_CHECKABLE, VERIFIED, Facts, claim, equal, identity
from proofs_check.plays import every_stage
from proofs_check.shared.notation import dot, minus, mixes, square, whole_weights
from proofs_check.shared.regret import (
    GAMES,
    OBSTINATE,
    Alter,
    as_given,
    gains,
    proof_steps,
    some_maps,
    theta_matrix,
    transposed,
)

_REDUCTION = "Section 2.1.3"


@claim(
    "perchet.def-2.4",
    "Definition 2.4",
    NOT_CHECKABLE,
    note="It defines a limit along infinitely many active stages.",
)
def regret_with_activation() -> None:
    """Let an activation and a swap depend on the history and on the action. A strategy has no regret for the
    pair if the mean gain of the swap over the active stages has limsup ≤ 0, whenever those are infinitely
    many.
    """


class _Switching(Strategy):
    """A pair is active after one column, and swaps by one map. The state is that column, and each pair's N and sum."""

    def __init__(self, game: Game) -> None:
        self.rows, self.columns, self.gains = game.rows, game.columns, gains(game)
        self.pairs = list(product(range(len(game.columns)), some_maps(game)))
        self.start = (0, ((0, 0),) * len(self.pairs))

    def pulls(self, state: Any) -> list[Any]:
        """(mean regret)⁺/(N + 1) for the active pairs."""
        return [
            Fraction(max(total, 0), count * (count + 1) or 1) if column == state[0] else 0
            for (column, _), (count, total) in zip(self.pairs, state[1])
        ]

    def weights(self, state: Any) -> Sequence[int]:
        return invariant_weights(
            theta_matrix([phi for _, phi in self.pairs], whole_weights(self.pulls(state)))
        )

    def step(self, state: Any, a: int, b: int) -> Any:
        tallies = list(state[1])
        for k, (column, phi) in enumerate(self.pairs):
            if column == state[0]:
                count, total = tallies[k]
                tallies[k] = count + 1, total + self.gains[phi[a]][b] - self.gains[a][b]
        return b, tuple(tallies)

    def squared_distance(self, state: Any) -> Any:
        return square(Fraction(max(total, 0), count or 1) for count, total in state[1])


@claim(
    "perchet.def-2.4.existence",
    "after Definition 2.4, from Lehrer 2003",
    VERIFIED,
    on=GAMES,
    broken=OBSTINATE,
    case="finitely many pairs, each active after one column; the condition from which Lemma 5.5 gives "
    "convergence",
)
def regret_with_activation_vanishes(game: Game, alter: Alter = as_given) -> Facts:
    """Given a law on such pairs, one strategy has no regret for almost all of them. An invariant measure
    makes the next regrets orthogonal to the positive mean regrets, each divided by its number of active
    stages.
    """
    strategy = alter(_Switching(game))

    def drift(at: Stage, b: int) -> tuple[Any, int]:
        pulls, totals = strategy.pulls(at.state), [total for _, total in at.state[1]]
        return at.expect(lambda then: dot(pulls, minus((total for _, total in then.state[1]), totals)), b), 0

    yield from every_stage(strategy, Inequality("the weighted drift is 0", drift, identity=True), horizon=3)


@claim(
    "perchet.alg-2.1.3",
    _REDUCTION,
    VERIFIED,
    on=GAMES,
    broken=OBSTINATE,
    computed_by="exactgames.strategies.regret.ExternalToPhi",
)
def reduction(game: Game, alter: Alter = as_given) -> Facts:
    """Let a rule without external regret weigh the maps by θ, for the payoffs V^φ = Σ p[a]·U[φ(a)], and play
    a mix p = Σ θ^φ·p∘φ⁻¹. The expected Φ-regrets then obey the rule's own stage inequality.
    """
    yield from proof_steps(alter(ExternalToPhi(game, "internal")))


@claim(
    "perchet.alg-2.1.3.fixed-point",
    _REDUCTION,
    VERIFIED,
    broken={"alter": transposed},
    step_of="perchet.alg-2.1.3",
)
def reduction_has_a_fixed_point(alter: Alter = as_given) -> Facts:
    """For every θ some mix p equals Σ θ^φ·p∘φ⁻¹."""
    for maps in (swap_maps(2), internal_maps(3), [(1, 2, 0), (0, 0, 2), (1, 1, 1)]):
        for theta in mixes(len(maps), 3):
            p = invariant_measures(alter(matrix := theta_matrix(maps, theta)), origin="rows", read="rates")[0]
            yield equal([dot(p, column) for column in zip(*matrix)], p, "the image of p", A=len(p))


@claim("perchet.alg-2.1.3.identity", _REDUCTION, VERIFIED, broken={"sign": -1}, step_of="perchet.alg-2.1.3")
def reduction_identity(sign: int = 1) -> Facts:
    """V^φ − ⟨θ, V⟩ = E R^φ + ⟨p − Σ θ^φ·p∘φ⁻¹, U⟩, so the two regrets agree at the fixed point."""
    for size, maps in ((2, swap_maps(2)), (3, internal_maps(3))):
        p, U, theta = symbols(f"p:{size}"), symbols(f"U:{size}"), symbols(f"t:{len(maps)}")
        V = [dot(p, [U[image] for image in phi]) for phi in maps]
        moved = minus(p, (dot(p, column) for column in zip(*theta_matrix(maps, theta))))
        for phi, value in zip(maps, V):
            expected = sum(p[a] * (U[phi[a]] - U[a]) for a in range(size))
            yield identity(value - dot(theta, V), expected + sign * dot(moved, U), A=size)
