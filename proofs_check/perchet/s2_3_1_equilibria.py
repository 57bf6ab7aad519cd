"""Section 2.3.1, regret and sets of equilibria.

Player i has the payoff ρ_i, q is a joint law of all the actions, and q_−i is its marginal on the others'
actions.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

from exactgames import (
    Experts,
    Game,
    Membership,
    NormalForm,
    SelfPlay,
    Stage,
    game_value,
    in_hannan_set,
    is_correlated_equilibrium,
    optimal_hannan_distribution,
    read_normal_form,
    self_play,
)
from proofs_check import NOT_CHECKABLE, VERIFIED, Domain, Facts, agree, at_most, claim, equal, holds, instance
from proofs_check.kit.domains import UserFile
from proofs_check.shared.notation import dot, mixes, plus
from proofs_check.shared.regret import GAMES, ROCK_PAPER_SCISSORS, UNIT, gains, log_rate, positive_regret

_SECTION = "Section 2.3.1"


def _read(file: UserFile) -> tuple[NormalForm]:
    return (read_normal_form(file.name, parameters=file.parameters, rationalize=file.rationalize),)


_THREE_PLAYERS = [
    [[[0, 1], [4, 2]], [[2, 4], [1, 0]]],
    [[[0, 4], [3, 4]], [[0, 5], [5, 0]]],
    [[[0, 0], [2, 6]], [[5, 6], [2, 0]]],
]
_NORMAL_FORMS = Domain(
    (
        instance("chicken", NormalForm([[[6, 2], [7, 0]], [[6, 7], [2, 0]]])),
        instance("rock-paper-scissors", NormalForm.from_game(*ROCK_PAPER_SCISSORS.arguments)),
        instance("a game of three players", NormalForm(_THREE_PLAYERS)),
    ),
    _read,
)


def _plays(game: NormalForm) -> list[SelfPlay]:
    return [self_play(game, "regret-matching", stages, seed=stages) for stages in (1, 3, 20)]


def _law_of(play: SelfPlay, game: NormalForm) -> dict[tuple[int, ...], Fraction]:
    return dict(zip(game.profiles(), play.distribution))


def _gain(found: Membership) -> Fraction:
    return found.deviation.gain if found.deviation else Fraction(0)


@claim(
    "perchet.def-2.3.1.hannan",
    _SECTION,
    VERIFIED,
    on=_NORMAL_FORMS,
    broken={"best": min},
    computed_by="exactgames.in_hannan_set",
)
def hannan_set(game: NormalForm, best: Callable[..., Any] = max) -> Facts:
    """q is in player i's Hannan set if ρ_i(a, q_−i) ≤ ρ_i(q) for each of his actions a."""
    for play, i in product(_plays(game), range(len(game.players))):
        weighted = list(zip(play.distribution, game.profiles()))
        fixed = (
            sum(q * game.payoff((*s[:i], a, *s[i + 1 :]))[i] for q, s in weighted)
            for a in range(game.shape[i])
        )
        member = in_hannan_set(game, _law_of(play, game), player=i + 1).member
        yield agree(
            member, best(fixed) <= dot(play.distribution, game.tables[i]), "q is a member iff no action gains"
        )


@claim(
    "perchet.sec-2.3.1.hannan",
    _SECTION,
    VERIFIED,
    on=_NORMAL_FORMS,
    broken={"member": is_correlated_equilibrium},
    case="the Nash equilibria tried are the pure ones",
)
def regret_and_the_hannan_set(game: NormalForm, member: Callable[..., Membership] = in_hannan_set) -> Facts:
    """The empirical law of a play misses player i's Hannan constraints by exactly his external regret. The
    players' Hannan sets have a common point, and each Nash equilibrium is one.
    """
    for play, i in product(_plays(game), range(len(game.players))):
        found = member(game, _law_of(play, game), player=i + 1)
        yield equal(_gain(found), positive_regret(play.runs[i].final), "the best gain", n=play.stages)
    yield holds(
        member(game, optimal_hannan_distribution(game).distribution).member, "the common part has a point"
    )
    for s in game.profiles():
        deviations = ((i, (*s[:i], a, *s[i + 1 :])) for i, size in enumerate(game.shape) for a in range(size))
        if all(game.payoff(other)[i] <= game.payoff(s)[i] for i, other in deviations):
            yield holds(member(game, {s: 1}).member, "a pure equilibrium is a member")


@claim("perchet.sec-2.3.1.zero-sum", _SECTION, VERIFIED, on=GAMES, broken={"player": 1})
def hannan_in_zero_sum_games(game: Game, player: int | None = None) -> Facts:
    """In a zero-sum game, each law of the Hannan set pays the value, and its two marginals are optimal."""
    rho, value = gains(game), game_value(gains(game)).value

    def largest(objective: Any) -> Fraction:
        return optimal_hannan_distribution(game, objective, player=player).value

    yield equal([largest("u1"), -largest("-u1")], [value, value], "the range of the payoff")
    for row in rho:
        yield at_most(largest([row] * len(rho)), value, "the most that a row gets against a marginal")
    for column in zip(*rho):
        yield at_most(value, -largest([[-gain] * len(rho[0]) for gain in column]), "the value")


@claim(
    "perchet.sec-2.3.1.potential",
    f"{_SECTION}, from Hart and Mas-Colell 2003",
    NOT_CHECKABLE,
    note="It is a limit without a rate, for a strategy that the text does not describe.",
)
def potential_games() -> None:
    """In a potential game, if both players follow a certain strategy without regret, the product of their
    empirical laws converges to the Nash equilibria.
    """


@claim(
    "perchet.thm-2.4",
    "Theorem 2.4",
    VERIFIED,
    on=GAMES,
    broken={"pure": True},
    case="the mixed extensions of matrix games",
    reading="The function g of the statement is ρ.",
)
def fan(game: Game, pure: bool = False) -> Facts:
    """Let the player's actions form a compact set, and let ρ be concave-like, convex-like, bounded below, and
    upper semicontinuous in the player's action. Then the zero-sum game has a value.
    """
    solved = game_value(gains(game))
    rows = mixes(len(game.rows), 1) if pure else [solved.row]
    columns = mixes(len(game.columns), 1) if pure else [solved.column]
    secured = max(min(game.transposed().against(x)) for x in rows)
    yield equal(secured, min(max(game.against(y)) for y in columns), "what the player secures")


@claim(
    "perchet.thm-2.4.chain",
    "the proof of Theorem 2.4",
    VERIFIED,
    given=[UNIT],
    on=GAMES,
    broken={"reply": max},
    step_of="perchet.thm-2.4",
    case="matrix games, with a mix as the player's action",
    reading="The minima run over the finite set of Nature's actions that the proof fixes.",
)
def value_by_regret(game: Game, reply: Callable[..., Any] = min) -> Facts:
    """Let Nature reply best to a player without regret. Then minmax ≤ ρ̄ + regret, and ρ̄ ≤ maxmin, so the
    two differ by at most the regret.
    """
    strategy, rho, value = Experts(game), gains(game), game_value(gains(game)).value
    at, earned, totals = Stage(strategy, 0, strategy.start), Fraction(0), (Fraction(0),) * len(rho)
    for n in range(1, 21):
        payoff, b = reply((dot(at.mix, column), b) for b, column in enumerate(zip(*rho)))
        at, earned, totals = at.after(0, b), earned + payoff, plus(totals, (row[b] for row in rho))
        yield at_most(value, max(totals) / n, "minmax", n=n)
        yield at_most(earned / n, value, "ρ̄", n=n)
        yield at_most((max(totals) - earned) / n, log_rate(2, len(rho))(n), "the regret", trivial=1, n=n)


@claim(
    "perchet.sec-2.3.1.correlated",
    _SECTION,
    VERIFIED,
    on=_NORMAL_FORMS,
    broken={"member": in_hannan_set},
    computed_by="exactgames.is_correlated_equilibrium",
)
def regret_and_correlated_equilibria(
    game: NormalForm, member: Callable[..., Membership] = is_correlated_equilibrium
) -> Facts:
    """The empirical law of a play misses player i's constraints of correlated equilibrium by exactly his
    internal regret.
    """
    for stages in (3, 20):
        play = self_play(game, "internal-regret-matching", stages)
        for i, run in enumerate(play.runs):
            found = member(game, _law_of(play, game), player=i + 1)
            yield equal(_gain(found), positive_regret(run.final), "the best gain", n=stages)
