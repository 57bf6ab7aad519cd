"""Section 2.2, compact action spaces, generalised regret and experts."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

from sympy import symbols

from exactgames import Experts, Game, PhiRegretMatching, Target, box, follow_experts, hull, union
from proofs_check import (
    NOT_CHECKABLE,
    VERIFIED,
    Facts,
    at_most,
    below,
    beside,
    claim,
    equal,
    for_all,
    misreading,
)
from proofs_check.shared.instances import HALF, QUARTER
from proofs_check.shared.notation import Vector, fractions, mixes, nearest_points, squared_distance
from proofs_check.shared.regret import (
    AT_EACH_STAGE,
    GAMES,
    HEDGE,
    ONE_COLUMN,
    after,
    gains,
    histories,
    log_rate,
    mean,
    proof_steps,
    some_maps,
)

_INTERVAL = box([0], [HALF])


@claim(
    "perchet.def-2.2.1",
    "Section 2.2.1",
    NOT_CHECKABLE,
    reading="The sum has U_m in place of U_n, and the norm is that of the positive part.",
    note="It defines a limit, for each of infinitely many comparators.",
)
def compact_regret() -> None:
    """On a compact set of actions, a strategy has no Φ-regret if limsup R̄^φ ≤ 0 for each φ: the supremum
    over the maps comes after the limit.
    """


@claim("perchet.rem-2.2", "Remark 2.2", VERIFIED, broken={"reach": 2}, case="horizons up to 30")
def order_of_limits(reach: Any = HALF) -> Facts:
    """Let U_n be 1 on (0, 1/n) and 0 elsewhere. A fixed action a earns less than 1/a in all, so its average
    tends to 0. Yet for each N the action 1/2N earns 1 at each of the first N stages.
    """

    def earned(action: Fraction, stages: int) -> int:
        return sum(0 < action < Fraction(1, n) for n in range(1, stages + 1))

    for N in range(1, 31):
        yield equal(earned(Fraction(reach) / N, N), N, N=N)
        yield below(earned(Fraction(1, N), 100), N, N=N)


@claim(
    "perchet.def-2.2.2",
    "Section 2.2.2",
    NOT_CHECKABLE,
    note="It defines a limit for arbitrary evaluations, and claims nothing.",
)
def generalised_regret() -> None:
    """Given evaluations B_n of n payoffs and a class of departures ξ, a strategy has no generalised regret
    if, for each ξ, B_n of the payoffs ξ[g] less B_n of the real ones has limsup ≤ 0.
    """


@claim(
    "perchet.def-2.2.2.cases",
    "Section 2.2.2, cases i and ii",
    VERIFIED,
    on=GAMES,
    broken={"target": union(hull([[0]]), hull([[1]]))},
    case=AT_EACH_STAGE,
)
def special_cases(game: Game, target: Target = _INTERVAL) -> Facts:
    """If B_n is the average and ξ[g] = ρ(φ(a), b), generalised regret is Φ-regret. If B_n is minus the
    distance from the average to a convex set, and ξ[g] takes its values there, it is that distance.
    """
    strategy, rho = PhiRegretMatching(game, maps := some_maps(game)), gains(game)
    for history in histories(game):
        played = mean(rho[a][b] for a, b in history)
        departed = [mean(rho[phi[a]][b] for a, b in history) - played for phi in maps]
        yield equal(departed, after(strategy, history).average)
        inside = mean(nearest_points(target, game.payoffs[a][b])[0][0] for a, b in history)
        yield equal(squared_distance(target, (inside,)), 0, "the squared distance of the departures' average")


@claim(
    "perchet.ex-2.2.2",
    "Section 2.2.2, case iii",
    VERIFIED,
    broken={"G": lambda z: z},
    case="one play stands for a strategy",
    reading="In the second display, b̄ is the average over the stages of the action a.",
)
def internal_but_not_external(G: Callable[[Fraction], Fraction] = lambda z: (z - HALF) ** 2) -> Facts:
    """With a non-linear evaluation G of the average payoff, a play can have no internal regret and yet
    external regret. Let two actions pay 0 and 1, take G(z) = (z − 1/2)², and alternate: the regrets are 0 and
    1/4.
    """
    (game,) = ONE_COLUMN.arguments
    best = max(G(game.payoff(x, [1])[0]) for x in mixes(2))
    yield equal([best - G(gain) for (gain,) in gains(game)], [0, 0], "the internal regrets")
    yield equal(best - G(game.payoff([HALF, HALF], [1])[0]), QUARTER, "the external regret")


def _squared_loss(decision: Vector, outcome: int) -> Fraction:
    return (decision[0] - outcome) ** 2


@claim(
    "perchet.cor-2.3",
    "Corollary 2.3",
    VERIFIED,
    given=["the loss is convex, with values in [0, 1]"],
    broken={"c": Fraction(1, 5)},
    computed_by="exactgames.strategies.regret.follow_experts",
    case="the squared loss, three experts, and every sequence of up to six outcomes",
)
def experts(c: Any = 2) -> Facts:
    """Averaging the advice of k experts with exponential weights keeps the mean loss within 2√(log k/n) of
    the best expert's, on every path.
    """
    for outcomes in product((0, 1), repeat=6):
        rounds = [(fractions([0, 1, Fraction(n % 3, 2)]), outcome) for n, outcome in enumerate(outcomes)]
        own, theirs = Fraction(0), fractions([0] * 3)
        for n, (decision, (advice, outcome)) in enumerate(
            zip(follow_experts(rounds, _squared_loss), rounds), 1
        ):
            own += _squared_loss(decision, outcome)
            theirs = tuple(total + (said - outcome) ** 2 for total, said in zip(theirs, advice))
            yield at_most((own - min(theirs)) / n, log_rate(c, 3)(n), trivial=1, n=n)
    yield from beside(proof_steps(Experts(*HEDGE.arguments), "experts"))


@claim(
    "perchet.cor-2.3.jensen",
    "the proof of Corollary 2.3",
    VERIFIED,
    broken={"sign": -1},
    step_of="perchet.cor-2.3",
    case="two experts and the squared loss",
    reading="An expert's payoff is ρ = −L, so the mean loss is −Eρ and not Eρ.",
)
def averaged_advice(sign: int = 1) -> Facts:
    """The loss of the averaged advice is at most the average of the experts' losses."""
    x, first, second, outcome = symbols("x d e s", real=True)
    mixed = x * (first - outcome) ** 2 + (1 - x) * (second - outcome) ** 2
    yield for_all(sign * (x * first + (1 - x) * second - outcome) ** 2, sign * mixed, {x: (0, 1)})
    yield misreading(at_most(loss := _squared_loss((Fraction(0),), 1), -loss, "one expert's loss"))
