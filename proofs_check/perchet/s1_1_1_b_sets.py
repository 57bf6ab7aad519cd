"""Section 1.1.1, Blackwell's sufficient condition.

After n stages ḡ is the average payoff, π a nearest point of the target and d its distance; g' and d' belong
to stage n + 1, and E before a quantity is its expectation given the past. M is the largest norm of a payoff
and L = M². E_g is the part of the target E in the hull of the payoffs, ‖S‖ is the largest norm in a set S,
and κ = (M + ‖E_g‖)². Pennies(c) is the game [[c, −c], [−c, c]] with the target {0}.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

from sympy import symbols

from exactgames import (
    Blackwell,
    Constant,
    Game,
    Inequality,
    Stage,
    Target,
    hull,
    intersect,
    law,
    polytope_game,
)
from exactgames.exact.balls import Real, sqrt
from exactgames.replay import distance
from proofs_check import (
    NOT_CHECKABLE,
    PROVED,
    VERIFIED,
    Facts,
    agree,
    at_most,
    beside,
    claim,
    convex_problems,
    equal,
    identity,
    misreading,
    problems,
    vector_games,
    vectors,
)
from proofs_check.plays import every_stage, in_mean
from proofs_check.shared import instances as on
from proofs_check.shared.blackwell import (
    TO_A_HORIZON,
    Play,
    blackwell_theorem,
    can_separate,
    doob_tail,
    late_tail,
    mean_distance,
    one_step,
    squares_telescope,
    stubborn,
)
from proofs_check.shared.hypotheses import AIMED_AT_E_G, APPROACHABLE, B_SET, CONVEX, POLYHEDRAL
from proofs_check.shared.instances import HALF
from proofs_check.shared.notation import (
    corners,
    decision,
    dot,
    kappa,
    largest_square,
    minus,
    mixes,
    restricted,
    scaled_simplex,
    square,
    squared_norm,
)


@claim(
    "perchet.def-1.1",
    "Definition 1.1",
    NOT_CHECKABLE,
    note="It is a definition, about all large n.",
    computed_by="exactgames.decide",
)
def approachability() -> None:
    """A closed set is approachable if one strategy makes d small from some stage on, in mean and with high
    probability, against all strategies of Nature at once. It is excludable if Nature can approach the
    complement of one of its neighbourhoods.
    """


@claim(
    "perchet.def-1.2",
    "Definition 1.2",
    VERIFIED,
    given=[POLYHEDRAL, B_SET],
    on=problems(*on.B_SETS),
    broken={"side": -1},
    reading="The hyperplane passes through π, as in formula (2), and not through z.",
    computed_by="exactgames.bset",
)
def b_set_from_outside(game: Game, target: Target, side: int = 1) -> Facts:
    """In a B-set, each z has a nearest point π and a mix x with ⟨g(x, y) − π, z − π⟩ ≤ 0 for all y."""
    yield from can_separate(game, target, side)


@claim(
    "perchet.norm",
    "Theorem 1.1, the constant",
    VERIFIED,
    on=vector_games(*map(on.game_of, (on.pennies(5), on.MACHINES, on.CHEVRON))),
    broken={"norm": lambda game: sqrt(squared_norm(game))},
    reading="‖g‖_∞ stands for M² in Theorem 1.1, and for M from Corollary 1.1 on. Neither reading serves "
    "throughout.",
)
def norm_of_the_game(game: Game, norm: Callable[[Game], Real] = squared_norm) -> Facts:
    """The largest mean of ‖g‖² under a pair of mixes is L = M², its largest value on a pair of actions."""
    squares = Game([list(map(square, row)) for row in game.payoffs])
    pairs = product(mixes(len(game.rows), 2), mixes(len(game.columns), 2))
    yield equal(max(squares.payoff(x, y)[0] for x, y in pairs), norm(game))
    yield misreading(at_most(5, 2 * sqrt(5), "with M in Theorem 1.1, the first distance in pennies(5)"))
    yield misreading(at_most(HALF, HALF**2, "with M² in Corollary 1.1, the first distance in pennies(1/2)"))


@claim("perchet.thm-1.1", "Theorem 1.1", VERIFIED, given=[B_SET], on=problems(*on.B_SETS), broken={"c": 3})
def blackwell_rate(game: Game, target: Target, c: int = 4) -> Facts:
    """Under Blackwell's strategy the mean of d at stage n is at most 2√(L/n)."""
    yield from mean_distance(Blackwell(game, target), lambda n: c * squared_norm(game) / n)


@claim(
    "perchet.thm-1.1.tail",
    "Theorem 1.1, (3)",
    VERIFIED,
    given=[B_SET],
    on=problems(on.PENNIES, on.LOPSIDED),
    broken={"play": stubborn},
    case=TO_A_HORIZON,
)
def blackwell_tail(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """Under Blackwell's strategy, d_m ≥ η for some m ≥ n has probability at most 8L/(η²n)."""
    yield doob_tail(play(game, target))


@claim(
    "perchet.cor-1.1.restrict",
    "Corollary 1.1, the equivalence",
    VERIFIED,
    given=[POLYHEDRAL],
    on=problems(*on.CONVEX_SETS, on.CROSS, on.GAP),
    broken={"part": lambda game, target: intersect(target, hull(game.payoffs[0]))},
)
def restriction(game: Game, target: Target, part: Callable[[Game, Target], Target] = restricted) -> Facts:
    """A closed set E is approachable if and only if its part E_g in the hull of the payoffs is, and ‖E_g‖ ≤ M."""
    inner = part(game, target)
    yield agree(decision(game, target).approachable, decision(game, inner).approachable, "E and E_g agree")
    yield at_most(largest_square(corners(inner)), squared_norm(game), "‖E_g‖²")


@claim(
    "perchet.cor-1.1",
    "Corollary 1.1",
    VERIFIED,
    given=AIMED_AT_E_G,
    on=problems(*on.B_SETS),
    broken={"share": Fraction(99, 100)},
    reading="κ = (M + ‖E_g‖)², with M not squared.",
)
def sharper_rate(game: Game, target: Target, share: Any = 1) -> Facts:
    """Under Blackwell's strategy for E_g the mean of d² at stage n is at most κ/n."""
    inner = restricted(game, target)
    yield from in_mean(Blackwell(game, inner), lambda n: share * kappa(game, inner) / n)


@claim(
    "perchet.cor-1.1.tail",
    "Corollary 1.1, the tail",
    VERIFIED,
    given=AIMED_AT_E_G,
    on=problems(on.PENNIES, on.LOPSIDED),
    broken={"play": stubborn},
    case=TO_A_HORIZON,
    reading="κ = (M + ‖E_g‖)², with M not squared.",
)
def sharper_tail(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """Under Blackwell's strategy for E_g, d_m ≥ η for some m ≥ n has probability at most 2κ/(η²n)."""
    inner = restricted(game, target)
    yield late_tail(play(game, inner), lambda n, eta: 2 * kappa(game, inner) / (eta**2 * n))


@claim("perchet.cor-1.1.expand", "Corollary 1.1, the expansion", PROVED, broken={"two": 1})
def expansion(two: int = 2) -> Facts:
    """(n+1)²‖ḡ' − π‖² = n²d² + ‖g' − π‖² + 2n⟨ḡ − π, g' − π⟩."""
    n, (z, g, p) = symbols("n"), vectors("z g p")
    left = (n + 1) ** 2 * square((n * z + g) / (n + 1) - p)
    yield identity(left, n**2 * square(z - p) + square(g - p) + two * n * dot(z - p, g - p))


@claim(
    "perchet.cor-1.1.step",
    "Corollary 1.1, one stage",
    VERIFIED,
    given=AIMED_AT_E_G,
    on=problems(*on.B_SETS),
    broken={"share": Fraction(99, 100), "play": stubborn},
)
def one_stage(game: Game, target: Target, share: Any = 1, play: Play = Blackwell) -> Facts:
    """(n+1)² E d'² ≤ n²d² + κ, with distances to E_g. So n²d² − nκ is a supermartingale."""
    inner = restricted(game, target)
    yield from every_stage(play(game, inner), one_step(share * kappa(game, inner)))


@claim(
    "perchet.cor-1.1.z",
    "Corollary 1.1, the supermartingale Z",
    VERIFIED,
    given=AIMED_AT_E_G,
    on=problems(*on.B_SETS),
    broken={"play": stubborn},
    reading="The expectation in Z_n is conditional on the first n stages, and Doob's inequality is for m ≥ "
    "n.",
)
def z(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """Z_n = d_n² + E Σ_{k≥n} ‖g_{k+1} − π_k‖²/(k+1)² is a supermartingale, and its mean is at most 2κ/n."""
    inner = restricted(game, target)
    term = Inequality(
        "‖g' − π‖² ≤ κ",
        lambda at, a, b: (square(minus(game.payoffs[a][b], at.nearest)), kappa(game, inner)),
        over="moves",
        first=1,
    )
    yield from every_stage(play(game, inner), distance.supermartingale_z(), term)
    yield from beside([squares_telescope()])
    yield misreading(at_most(_unconditional_drift(), 0, "without conditioning, the drift of Z"))


def _unconditional_drift() -> Any:
    """In pennies with a column of zeros, Nature tosses a coin to play the first column at stage 1 or at stage 2."""
    strategy = Constant(Game([[1, -1, 0], [-1, 1, 0]]), hull([[0]]))
    second_term = law(strategy, "fixed:1/2,0,1/2", 1).probability(lambda at: not any(at.average)) / 4
    return Stage(strategy, 0, strategy.start).after(0, 2).expected_square(0) - second_term


@claim(
    "perchet.compact",
    "Section 1.1.1, the compact case",
    VERIFIED,
    given=[CONVEX, APPROACHABLE, POLYHEDRAL],
    on=convex_problems(on.PENNIES, on.MACHINES),
    broken={"play": stubborn},
    case="x in the simplex stretched by 2 about its centre, and U in the simplex shrunk by 1/2",
    computed_by="exactgames.polytope_game",
)
def compact_case(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """Theorem 1.1 holds for payoffs x·U, with x and U chosen in compact convex sets."""
    player, nature = scaled_simplex(len(game.rows), 2), scaled_simplex(len(game.columns), HALF)
    vertices = polytope_game(game, target, player=player, nature=nature).game
    yield from blackwell_theorem(play(vertices, target))
