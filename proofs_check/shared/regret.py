"""What the claims on regret share: games, histories, and the parts of a strategy's proof."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from random import Random
from typing import Any

import sympy

from exactgames import (
    Game,
    Inequality,
    InternalRegretMatching,
    Stage,
    Strategy,
    invariant_measures,
    standard_inequalities,
)
from exactgames.exact.balls import Real, exp, log, sqrt
from exactgames.replay import distance
from proofs_check import (
    Fact,
    Facts,
    Hypothesis,
    Instance,
    at_most,
    beside,
    chains,
    equal,
    identity,
    instance,
    scalar_games,
    vectors,
)
from proofs_check.plays import every_stage, horizon_for, in_mean, in_probability
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import Matrix, dot, fractions

History = Sequence[tuple[int, int]]
Alter = Callable[[Any], Any]
"""What is done to a strategy before it is checked: nothing, except in a broken variant."""

AT_EACH_STAGE = "the score after finitely many stages stands for its limit"
IN_MEAN = "a rate in mean, to a horizon, stands for almost sure convergence"


def _matrix(rows: Iterable[Iterable[int]]) -> Matrix:
    return tuple(map(fractions, rows))


MATCHING = instance("the matching game", Game([[1, 0], [0, 1]]))
ROCK_PAPER_SCISSORS = instance("rock-paper-scissors", Game([[HALF, 0, 1], [1, HALF, 0], [0, 1, HALF]]))
HEDGE = instance("a 3 x 2 game", Game([[1, 0], [0, 1], ["3/4", HALF]]))
ONE_COLUMN = instance("one column", Game([[0], [1]]))
GAMES = scalar_games(MATCHING, ROCK_PAPER_SCISSORS, HEDGE)
FLOWS = chains(
    instance("a cycle", _matrix([[0, 1, 0], [0, 0, 2], [3, 0, 0]])),
    instance("two closed classes", _matrix([[5, 1, 0, 0], [2, 0, 0, 0], [1, 1, 1, 1], [0, 0, 0, 0]])),
    instance("the zero matrix", _matrix([[0, 0], [0, 0]])),
)


def gains(game: Game) -> Matrix:
    return tuple(tuple(gain for (gain,) in row) for row in game.payoffs)


def within(low: int, high: int) -> Hypothesis:
    return Hypothesis(
        f"the payoffs lie in [{low}, {high}]".replace("-", "−"),
        lambda game: all(low <= gain <= high for row in gains(game) for gain in row),
    )


UNIT = within(0, 1)
SEVERAL = Hypothesis("the player has two actions or more", lambda game: len(game.rows) > 1)
FEW = Hypothesis("the player has at most 4 actions", lambda game: len(game.rows) <= 4, technical=True)


def outcome_vectors(actions: int, values: Sequence[int]) -> Instance:
    """The game in which Nature chooses any vector of payoffs with these entries."""
    name = "the vectors {" + ", ".join(map(str, values)).replace("-", "−") + "}^" + str(actions)
    return instance(name, Game(list(zip(*product(values, repeat=actions)))))


def as_given(strategy: Any) -> Any:
    return strategy


def obstinate(strategy: Any) -> Any:
    """A wrong strategy: it keeps to its first row or, if it is a deterministic forecaster, to one forecast."""
    strategy.weights, strategy.vectorized = lambda state: (1,) + (0,) * (len(strategy.rows) - 1), False
    if len(strategy.rows) == 1 and hasattr(strategy, "law"):
        others, own_law = len(strategy.columns) - 1, strategy.law
        strategy.law = lambda *state: (sum(own_law(*state)) - others,) + (1,) * others
    return strategy


OBSTINATE = {"alter": obstinate}


def histories(game: Game) -> list[History]:
    """The same few histories each time, of lengths from 1 to 8."""
    random, rows, columns = Random(0), len(game.rows), len(game.columns)
    return [
        [(random.randrange(rows), random.randrange(columns)) for _ in range(1 + k % 8)] for k in range(24)
    ]


def after(strategy: Strategy, history: History) -> Stage:
    return reduce(lambda at, move: at.after(*move), history, Stage(strategy, 0, strategy.start))


def mean(values: Iterable[Any]) -> Any:
    terms = list(values)
    return sum(terms) * Fraction(1, len(terms))


def regret_for(game: Game, phi: Sequence[int], history: History) -> Any:
    """The average regret for a map, from its definition."""
    return mean(game.payoffs[phi[a]][b][0] - game.payoffs[a][b][0] for a, b in history)


def internal_regrets(game: Game, history: History) -> list[list[Fraction]]:
    """The matrix R̄, as the strategy without internal regret keeps it."""
    size, entries = len(game.rows), iter(after(InternalRegretMatching(game), history).average)
    return [[Fraction(0) if a == other else next(entries) for other in range(size)] for a in range(size)]


def some_maps(game: Game) -> list[tuple[int, ...]]:
    """A family that is neither external nor internal: the cyclic shift, and the first constant."""
    size = len(game.rows)
    return [(*range(1, size), 0), (0,) * size]


def positive(value: Any) -> Any:
    return max(value, 0)


def regret(at: Stage) -> Fraction:
    return max(at.average)


def positive_regret(at: Stage) -> Fraction:
    return max(Fraction(0), *at.average)


def log_rate(constant: Any, size: int) -> Callable[[int], Real]:
    """constant·√(log size / n)."""
    return lambda n: constant * sqrt(log(size) * Fraction(1, n))


def long_horizon(strategy: Strategy, longest: int = 14) -> list[int]:
    """One horizon, as long as is cheap, since bounds with a logarithm say nothing at first."""
    return [horizon_for(strategy, moves=3000, longest=longest)]


def proof_steps(strategy: Strategy, *names: str, stages: int = 30) -> Facts:
    """The stage inequalities that come with a strategy, or those with these names."""
    lines = [line for line in standard_inequalities(strategy) if isinstance(line, Inequality)]
    chosen = [line for line in lines if line.name in names or not names]
    horizon = horizon_for(strategy, moves=250, longest=6)
    return every_stage(strategy, *chosen, horizon=horizon, stages=stages, free="uniform")


def orthogonality(strategy: Strategy) -> Facts:
    return every_stage(strategy, distance.separation(identity=True))


def imbalance(matrix: Sequence[Sequence[Any]], measure: Sequence[Any]) -> list[Any]:
    """The flow into each state, less the flow out of it."""
    return [dot(measure, into) - mass * sum(out) for mass, out, into in zip(measure, matrix, zip(*matrix))]


def theta_matrix(maps: Sequence[Sequence[int]], weights: Sequence[Any]) -> list[list[Any]]:
    """Θ: the total weight of the maps that send a to a'."""
    actions = range(len(maps[0]))
    return [
        [sum(w for w, phi in zip(weights, maps) if phi[a] == other) for other in actions] for a in actions
    ]


def transposed(matrix: Any) -> Any:
    return list(zip(*matrix))


def balance(matrix: Matrix, alter: Alter) -> Facts:
    """There is an invariant measure, and each extreme one balances the flows."""
    measures = invariant_measures(alter(matrix), origin="rows", read="rates")
    yield at_most(1, len(measures), "the number of measures")
    for measure in measures:
        yield equal(
            [sum(measure), *imbalance(matrix, measure)], [1] + [0] * len(matrix), "mass and imbalance"
        )


def external_geometry(share: Any) -> Fact:
    """⟨x, U − share·⟨x, U⟩·1⟩ = 0 for a mix x, in any dimension."""
    weights, outcome, ones = vectors("x U one")
    x = weights / dot(weights, ones)
    return identity(dot(x, outcome - share * dot(x, outcome) * ones), 0)


def internal_geometry(matrix: Matrix, alter: Alter) -> Facts:
    """⟨M, E R⟩ = 0 for symbolic payoffs, at each extreme invariant measure."""
    U, pairs = sympy.symbols(f"U:{len(matrix)}"), list(product(range(len(matrix)), repeat=2))
    for measure in invariant_measures(alter(matrix), origin="rows", read="rates"):
        yield identity(sum(matrix[a][c] * measure[a] * (U[c] - U[a]) for a, c in pairs), 0)


_LATE = 180  # stages: with η = 9/10 and two actions, the published tail bound is below 1 only from 174 on
TAILS = scalar_games(ONE_COLUMN, MATCHING)
TAIL_NOTE = (
    "The bound is below 1 only after hundreds of stages, which are in reach with one column alone. The "
    "sharper bound "
    "2·exp(−η²n/2K²), with K the largest norm of a stage's regrets, is checked beside it."
)


def square_rate(strategy: Any, size: int) -> Facts:
    """E d² ≤ size/n. The mean square is rational, and implies the rate in mean."""
    return in_mean(strategy, lambda n: Fraction(size, n))


def regret_tail(strategy: Any, size: int) -> Facts:
    last = horizon_for(strategy, 40_000 if len(strategy.columns) == 1 else 3000, _LATE)
    eta, since = Fraction(9, 10) if last == _LATE else HALF, max(1, last - 4)
    yield in_probability(strategy, lambda n, eta: 3 * exp(-(eta**2) * n / (64 * size)), eta, since, last)
    sharper = distance.cosh_tail(strategy.squared_norm).bound
    yield from beside([in_probability(strategy, sharper, eta, since, last)])
