"""The geometric principle and the minmax theorem.

Terms are bounded by ‖g‖² ≤ L. After n stages ḡ is their average, π its nearest point in the target C and d
its distance; g', ḡ' and d' belong to stage n + 1.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from sympy import symbols

from exactgames import Game, Inequality, Minimax, Stage, Target, box, game_value
from exactgames.replay import distance
from proofs_check import (
    PROVED,
    VERIFIED,
    Facts,
    Hypothesis,
    at_most,
    claim,
    drawn,
    for_all,
    identity,
    instance,
    problems,
    scalar_games,
    vectors,
)
from proofs_check.plays import every_stage
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import CAN_BE_STEERED, Steered, on_states
from proofs_check.shared.hypotheses import POLYHEDRAL
from proofs_check.shared.notation import decision, dot, largest_square, minus, square, squared_norm

_SEQUENCES = "each term of the sequence is a payoff of the game, and ⟨g' − π, ḡ − π⟩ ≤ 0 at each stage"


@claim(
    "sorin.geometric",
    "the geometric principle",
    VERIFIED,
    given=[_SEQUENCES, POLYHEDRAL, CAN_BE_STEERED],
    on=problems(*on.B_SETS),
    broken={"c": 3},
    reading="The projection in the proof is that of the average, not of the last term.",
)
def geometric_principle(game: Game, target: Target, c: int = 4) -> Facts:
    """A bounded sequence whose next term is always beyond the hyperplane through π has d² ≤ 4L/n."""
    bound = c * squared_norm(game)
    rate = on_states("d² ≤ 4L/n", lambda at: (at.squared_distance, bound / at.n))
    yield from every_stage(Steered(game, target), rate)


@claim("sorin.geometric.expand", "(2) and (3)", PROVED, broken={"two": 1})
def geometric_expansion(two: int = 2) -> Facts:
    """‖ḡ' − π‖² = (n−1)/(n+1)·d² + 2⟨g' − π, ḡ − π⟩/(n+1) + ‖g' − ḡ‖²/(n+1)², and this bounds d'²."""
    n, (z, g, p) = symbols("n"), vectors("z g p")
    right = (
        (n - 1) / (n + 1) * square(z - p) + two * dot(g - p, z - p) / (n + 1) + square(g - z) / (n + 1) ** 2
    )
    yield identity(square((n * z + g) / (n + 1) - p), right)


@claim(
    "sorin.geometric.step",
    "(4) and (5)",
    VERIFIED,
    given=[_SEQUENCES, POLYHEDRAL, CAN_BE_STEERED],
    on=problems(*on.B_SETS),
    broken={"c": 3, "slack": lambda n: 1},
)
def geometric_step(
    game: Game, target: Target, c: int = 4, slack: Callable[[int], Any] = lambda n: 0
) -> Facts:
    """d'² ≤ (n−1)/(n+1)·d² + ‖g' − ḡ‖²/(n+1)², in which ‖g' − ḡ‖² ≤ 4L."""

    def jump(at: Stage, a: int, b: int) -> tuple[Any, Any]:
        return square(minus(at.after(a, b).payoff, at.average)), c * squared_norm(game)

    def step(at: Stage, a: int, b: int) -> tuple[Any, Any]:
        shrunk = Fraction(at.n - 1, at.n + 1) * at.squared_distance
        return at.after(a, b).squared_distance, shrunk + jump(at, a, b)[0] / (at.n + 1) ** 2

    lines = [Inequality(name, sides, over="moves", first=1) for name, sides in (("(4)", step), ("(5)", jump))]
    yield from every_stage(Steered(game, target, slack), *lines)


@claim("sorin.geometric.induction", "the induction after (5)", PROVED, broken={"c": 3})
def geometric_induction(c: int = 4) -> Facts:
    """The recursion (5) carries the bound 4L/n to 4L/(n+1), for every n ≥ 1."""
    n, L = symbols("n L")
    yield for_all(
        (n - 1) / (n + 1) * c * L / n + 4 * L / (n + 1) ** 2, c * L / (n + 1), {n: (1, None), L: (0, None)}
    )


_ANSWERS_EACH_MIX = Hypothesis(
    "min_y max_x xAy ≥ 0", lambda game: decision(game, box(lower=[0])).approachable
)
_FAIR_GAMES = scalar_games(
    on.game_of(on.PENNIES),
    instance("rock-paper-scissors", Game([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])),
    instance("a fair 2 x 3 game", Game([[2, -1, 1], [-4, 2, 3]])),
    draw=drawn("games", max_dimension=1),
)


@claim(
    "sorin.minmax",
    "the minmax theorem",
    VERIFIED,
    given=[_ANSWERS_EACH_MIX],
    on=_FAIR_GAMES,
    broken={"floor": 1},
)
def minmax(game: Game, floor: int = 0) -> Facts:
    """In a matrix game A with min_y max_x xAy ≥ 0, one mix x has xAy ≥ 0 for all y."""
    x = game_value([[g for (g,) in row] for row in game.payoffs]).row
    for (secured,) in game.transposed().against(x):
        yield at_most(floor, secured)


@claim(
    "sorin.minmax.step",
    "the proof of the minmax theorem",
    VERIFIED,
    given=[_ANSWERS_EACH_MIX],
    on=_FAIR_GAMES,
    broken={"c": Fraction(1, 10)},
    reading="The accumulation point is one of the empirical frequencies of the rows.",
)
def minmax_procedure(game: Game, c: Any = 4) -> Facts:
    """Let ḡ be the average of the rows of A chosen so far, and choose next a row that pays at least 0 against
    the mix proportional to the negative part of ḡ. This meets the geometric condition for the positive
    orthant, so each entry of ḡ is at least −2√(L/n), where L is the largest squared norm of a row.
    """
    bound = c * largest_square(tuple(g for (g,) in row) for row in game.payoffs)
    rate = on_states(
        "the negative part of ḡ has a square of at most 4L/n",
        lambda at: (square(min(z, 0) for z in at.average), bound / at.n),
    )
    yield from every_stage(Minimax(game, level=0), distance.separation(), rate)
