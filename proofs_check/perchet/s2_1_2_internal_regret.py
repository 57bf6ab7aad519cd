"""Section 2.1.2, internal regret and Φ-regret.

R[a, a'] is U[a'] − U[a] if a is played, and else 0. For a map φ from actions to actions, R^φ = U[φ(a)] −
U[a], and R^Φ lists these for a family Φ. f_a is the frequency of a, and b̄[a], ρ̄[a] are averages over its
stages.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from operator import getitem
from typing import Any

from exactgames import (
    ExponentialWeights,
    Game,
    InternalRegretMatching,
    PhiRegretMatching,
    RegretMatching,
    SwapRegretMatching,
    swap_maps,
)
from proofs_check import REFUTED, VERIFIED, Facts, agree, at_most, claim, equal, scalar_games
from proofs_check.plays import in_mean
from proofs_check.shared.notation import Vector
from proofs_check.shared.regret import (
    AT_EACH_STAGE,
    FEW,
    GAMES,
    HEDGE,
    MATCHING,
    OBSTINATE,
    ONE_COLUMN,
    ROCK_PAPER_SCISSORS,
    SEVERAL,
    UNIT,
    Alter,
    History,
    after,
    as_given,
    gains,
    histories,
    internal_regrets,
    log_rate,
    long_horizon,
    mean,
    positive,
    positive_regret,
    regret,
    regret_for,
    some_maps,
    transposed,
)


def _conditional_gains(game: Game, history: History, a: int, weighted: bool) -> list[Any]:
    """f_a·(ρ(a', b̄[a]) − ρ̄[a]) for each a'."""
    columns = [b for played, b in history if played == a]
    share = Fraction(len(columns), len(history)) if weighted else 1
    return [
        share * mean(row[b] - gains(game)[a][b] for b in columns) if columns else 0 for row in gains(game)
    ]


@claim(
    "perchet.def-2.2",
    "Definition 2.2",
    VERIFIED,
    on=GAMES,
    broken={"weighted": False},
    case=AT_EACH_STAGE,
    computed_by="exactgames.reductions.internal_regret_game",
)
def no_internal_regret(game: Game, weighted: bool = True) -> Facts:
    """A strategy has no internal regret if limsup ‖R̄⁺‖∞ ≤ 0 almost surely. That norm is the largest
    f_a·(ρ(a', b̄[a]) − ρ̄[a]).
    """
    strategy = InternalRegretMatching(game)
    for history in histories(game):
        rows = (_conditional_gains(game, history, a, weighted) for a in range(len(game.rows)))
        yield equal(positive_regret(after(strategy, history)), max(map(max, rows)))


@claim("perchet.def-2.2.rows", "Definition 2.2", VERIFIED, on=GAMES, broken={"weighted": False})
def rows_of_regret(game: Game, weighted: bool = True) -> Facts:
    """R̄[a, a'] = f_a·(ρ(a', b̄[a]) − ρ̄[a])."""
    for history in histories(game):
        rows = [_conditional_gains(game, history, a, weighted) for a in range(len(game.rows))]
        yield equal(internal_regrets(game, history), rows)


@claim(
    "perchet.thm-2.2",
    "Theorem 2.2",
    VERIFIED,
    given=[UNIT],
    on=scalar_games(MATCHING, HEDGE),
    broken=OBSTINATE,
)
def internal_rate(game: Game, alter: Alter = as_given) -> Facts:
    """Some strategy has E‖R̄⁺‖∞ ≤ 3√(log A/n). The fixed point of exponential weights on the pairs of actions
    is one.
    """
    strategy = alter(ExponentialWeights(game, "internal"))
    yield from in_mean(
        strategy, log_rate(3, len(game.rows)), positive_regret, horizons=long_horizon(strategy, 10)
    )


@claim(
    "perchet.def-2.3",
    "Definition 2.3",
    REFUTED,
    computed_by="exactgames.reductions.phi_regret_game",
    note="Let two actions pay 0 and 1, and Φ hold the constants. Playing the better one gives R̄^Φ = (−1, "
    "0) for ever.",
)
def no_phi_regret() -> Facts:
    """A strategy has no Φ-regret if limsup ‖R̄^Φ‖∞ ≤ 0, which is the same as limsup max R̄^φ ≤ 0."""
    regrets = after(RegretMatching(*ONE_COLUMN.arguments), [(1, 0)] * 5).average
    yield agree(max(map(abs, regrets)) <= 0, max(regrets) <= 0, "the norm is at most 0 iff the maximum is")


@no_phi_regret.corrected(on=GAMES, broken={"part": abs})
def no_phi_regret_corrected(game: Game, part: Callable[[Any], Any] = positive) -> Facts:
    """The norm is that of the positive part: ‖(R̄^Φ)⁺‖∞ = (max R̄^φ)⁺."""
    strategy = PhiRegretMatching(game, maps := some_maps(game))
    for history in histories(game):
        largest = max(regret_for(game, phi, history) for phi in maps)
        yield equal(max(map(part, after(strategy, history).average)), max(largest, 0))


@claim(
    "perchet.thm-2.3",
    "Theorem 2.3",
    REFUTED,
    note="In the same game, the two regrets differ by 1 whatever is played. So the norm is at least 1/2, "
    "which is above the bound from n = 25 on.",
)
def phi_rate() -> Facts:
    """Some strategy has E max R̄^φ = E‖R̄^Φ‖∞ ≤ 3√(log #Φ/n)."""
    strategy, n = RegretMatching(*ONE_COLUMN.arguments), 25
    plays = ([(0, 0)] * k + [(1, 0)] * (n - k) for k in range(n + 1))
    least = min(max(map(abs, after(strategy, history).average)) for history in plays)
    yield at_most(least, log_rate(3, 2)(n), "the least norm on any path", n=n)


@phi_rate.corrected(
    given=[UNIT, SEVERAL, "Φ has two maps or more"], on=scalar_games(MATCHING, HEDGE), broken=OBSTINATE
)
def phi_rate_corrected(game: Game, alter: Alter = as_given) -> Facts:
    """Some strategy has E‖(R̄^Φ)⁺‖∞ ≤ 3√(log #Φ/n)."""
    strategy = alter(ExponentialWeights(game, maps := some_maps(game)))
    yield from in_mean(strategy, log_rate(3, len(maps)), positive_regret, horizons=long_horizon(strategy, 10))


def _swap_and_internal(game: Game) -> Iterator[tuple[Vector, list[list[Fraction]]]]:
    strategy = SwapRegretMatching(game)
    return (
        (after(strategy, history).average, internal_regrets(game, history)) for history in histories(game)
    )


@claim(
    "perchet.prop-2.2.linear-map",
    "Proposition 2.2",
    VERIFIED,
    given=[FEW],
    on=GAMES,
    broken={"alter": transposed},
)
def phi_from_internal(game: Game, alter: Alter = as_given) -> Facts:
    """R̄^φ = Σ R̄[a, φ(a)] over the actions a: R̄^Φ is the image of R̄ by a matrix of zeros and ones."""
    for swaps, matrix in _swap_and_internal(game):
        yield equal(swaps, [sum(map(getitem, alter(matrix), phi)) for phi in swap_maps(len(game.rows))])


@claim("perchet.prop-2.2.norm", "Proposition 2.2", VERIFIED, given=[FEW], on=GAMES, broken={"less": 1})
def phi_norm(game: Game, less: int = 0) -> Facts:
    """‖R̄^Φ‖∞ ≤ A·‖R̄‖∞, and the same for the positive parts."""
    for (swaps, matrix), part in product(_swap_and_internal(game), (abs, positive)):
        yield at_most(
            max(map(part, swaps)), (len(game.rows) - less) * max(part(z) for row in matrix for z in row)
        )


@claim(
    "perchet.prop-2.2.external",
    "Proposition 2.2",
    REFUTED,
    note="Let two actions pay 0 and 1, and play the first once. Then r = (0, 1), but the rows of R sum to "
    "(1, 0).",
)
def external_from_rows() -> Facts:
    """r̄ = R̄·1."""
    (game,) = ONE_COLUMN.arguments
    yield equal(
        after(RegretMatching(game), [(0, 0)]).average, list(map(sum, internal_regrets(game, [(0, 0)]))), "r̄"
    )


@external_from_rows.corrected(on=GAMES, broken={"alter": as_given})
def external_from_columns(game: Game, alter: Alter = transposed) -> Facts:
    """r̄ = R̄ᵀ·1."""
    strategy = RegretMatching(game)
    for history in histories(game):
        yield equal(after(strategy, history).average, list(map(sum, alter(internal_regrets(game, history)))))


@claim(
    "perchet.prop-2.2.converse",
    "Proposition 2.2",
    VERIFIED,
    broken={"ties": 2},
    case="one play stands for a strategy",
)
def internal_without_external(ties: int = 3) -> Facts:
    """The internal regret can stay large while the external one is 0. In rock-paper-scissors with payoffs 0,
    1/2 and 1, the three ties in turn leave regrets of 1/6 and 0.
    """
    (game,) = ROCK_PAPER_SCISSORS.arguments
    for rounds in range(1, 5):
        history = [(a, a) for a in range(ties)] * rounds
        regrets = [regret(after(kind(game), history)) for kind in (InternalRegretMatching, RegretMatching)]
        yield equal(regrets, [Fraction(1, 6), 0], n=len(history))
