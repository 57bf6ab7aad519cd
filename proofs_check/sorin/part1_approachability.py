"""Approachability.

Payoffs are bounded by ‖g‖² ≤ L. After n stages ḡ is their average, π its nearest point in the target C and d its
distance; g', ḡ' and d' belong to stage n + 1, and E is the expectation given the past. [xA] and [Ay] are the hulls
of the payoffs of a mix x against the columns, and of the rows against a mix y.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from sympy import symbols

from exactgames.approach import decide
from exactgames.exact import game_value
from exactgames.model import Game, Polyhedron, Target, ball, box, hull, intersect
from exactgames.replay import Inequality, Stage
from exactgames.replay.inequalities import distance
from exactgames.strategies import Averaging, Blackwell
from exactgames.strategies.blackwell import Constant, Minimax
from proofs_check import (
    NOT_CHECKABLE,
    PROVED,
    REFUTED,
    VERIFIED,
    Facts,
    Hypothesis,
    Instance,
    agree,
    at_most,
    beside,
    certified,
    claim,
    convex_problems,
    drawn,
    for_all,
    holds,
    identity,
    instance,
    misreading,
    problems,
    provided,
    scalar_games,
    vector_games,
    vectors,
)
from proofs_check import instances as on
from proofs_check.blackwell import (
    CAN_BE_STEERED,
    TO_A_HORIZON,
    Natures,
    Play,
    Steered,
    answers_every_mix,
    b_subset,
    is_b_subset,
    late_tail,
    mean_distance,
    normal_pairs,
    on_states,
    pure_mixes,
    squares_telescope,
    stubborn,
    tested_mixes,
    value_along,
)
from proofs_check.hypotheses import APPROACHABLE, B_SET, CONVEX, NOT_EMPTY, POLYHEDRAL, SCALAR
from proofs_check.notation import (
    b_set,
    decision,
    dot,
    largest_entry,
    largest_square,
    meets,
    minus,
    mixes,
    payoffs,
    probes,
    square,
    squared_norm,
)
from proofs_check.plays import every_stage, horizon_for, in_mean

_SEQUENCES = "each term of the sequence is a payoff of the game, and ⟨g' − π, ḡ − π⟩ ≤ 0 at each stage"


@claim(
    "sorin.geometric",
    "the geometric principle",
    VERIFIED,
    given=[_SEQUENCES, CAN_BE_STEERED],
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
    given=[_SEQUENCES, CAN_BE_STEERED],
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
    """Let ḡ be the average of the rows of A chosen so far, and choose next a row that pays at least 0 against the
    mix proportional to the negative part of ḡ. This meets the geometric condition for the positive orthant, so
    each entry of ḡ is at least −2√(L/n), where L is the largest squared norm of a row.
    """
    bound = c * largest_square(tuple(g for (g,) in row) for row in game.payoffs)
    rate = on_states("min ḡ ≥ −2√(L/n)", lambda at: (min(0, *at.average) ** 2, bound / at.n))
    yield from every_stage(Minimax(game, level=0), distance.separation(), rate)


@claim(
    "sorin.ball",
    "the definitions",
    VERIFIED,
    on=problems(*on.CONVEX_SETS, on.STEERING, on.CHEVRON),
    broken={"share": Fraction(1, 2)},
    reading="The ball of radius ‖A‖, the largest absolute entry, is that of the sup norm. A Euclidean one needs radius √L.",
)
def within_a_ball(game: Game, target: Target, share: Any = 1) -> Facts:
    """A set is approachable if and only if its part in the ball of radius ‖A‖ is."""
    inside = intersect(target, ball([0] * game.dimension, share * largest_entry(game), "inf"))
    yield agree(
        decision(game, target).approachable, decision(game, inside).approachable, "C and its part agree"
    )
    yield misreading(
        holds(ball([0, 0], 1).contains([1, 1]), "the sole payoff (1, 1) is in the Euclidean unit ball")
    )


@claim(
    "sorin.b-set",
    "the theorem on B-sets",
    VERIFIED,
    given=[B_SET],
    on=problems(*on.B_SETS),
    broken={"play": stubborn},
    case="the separation at each stage, and the mean distance at one horizon",
    reading="The move after n stages depends on the history h_n. The slides let a strategy depend on ε.",
)
def b_sets_are_approachable(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """If each z outside C has a nearest point w and a mix x with [xA] beyond the hyperplane through w, then playing
    that mix for z = ḡ approaches C.
    """
    yield from every_stage(play(game, target), distance.separation())
    yield from in_mean(play(game, target), lambda n: 4 * squared_norm(game) / n)


@claim("sorin.b-set.step", "(6)", VERIFIED, given=[B_SET], on=problems(*on.B_SETS), broken={"play": stubborn})
def b_set_step(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """Under Blackwell's strategy, E d'² ≤ (n−1)/(n+1)·d² + E‖g' − ḡ‖²/(n+1)²."""
    yield from every_stage(play(game, target), distance.sorin_step())


@claim(
    "sorin.b-set.mean-square",
    "the induction after (6)",
    VERIFIED,
    given=[B_SET],
    on=problems(*on.B_SETS),
    broken={"c": 3},
    note="The sharper bound L/(n−1), which is in neither text, is checked beside it.",
)
def mean_square(game: Game, target: Target, c: int = 4) -> Facts:
    """Under Blackwell's strategy the mean of d² at stage n is at most 4L/n."""
    strategy, bound = Blackwell(game, target), squared_norm(game)
    yield from in_mean(strategy, lambda n: c * bound / n)
    yield from beside(in_mean(strategy, lambda n: bound / (n - 1), horizons=[max(2, horizon_for(strategy))]))


@claim(
    "sorin.b-set.mean",
    "the theorem on B-sets, the rate",
    REFUTED,
    given=[B_SET],
    on=problems(on.pennies(dimension=5)),
    note="With payoffs ±(1, 1, 1, 1, 1) and the target {0}, ‖A‖ = 1 and d = √5 after any first stage.",
)
def mean(game: Game, target: Target) -> Facts:
    """Under Blackwell's strategy the mean of d is at most 2‖A‖/√n, where ‖A‖ is the largest absolute entry."""
    yield from mean_distance(Blackwell(game, target), lambda n: 4 * largest_entry(game) ** 2 / n)


@mean.corrected(on=problems(on.pennies(dimension=5), *on.B_SETS), broken={"c": 3})
def mean_corrected(game: Game, target: Target, c: int = 4) -> Facts:
    """The mean of d is at most 2√(L/n), and so at most 2‖A‖√(K/n) in dimension K."""
    yield from mean_distance(Blackwell(game, target), lambda n: c * squared_norm(game) / n)
    yield from beside([at_most(squared_norm(game), game.dimension * largest_entry(game) ** 2, "L")])


@claim(
    "sorin.b-set.w",
    "the supermartingale W",
    REFUTED,
    given=[B_SET],
    on=problems(on.PENNIES),
    step_of="sorin.b-set.doob",
    note="In pennies, W rises in mean after an average of 0: the index of the average is off by one. The factor L is "
    "also too small where L < 1.",
)
def w(game: Game, target: Target) -> Facts:
    """W_n = d_n² + L·Σ_{m>n} E‖g_m − ḡ_m‖²/m² is a supermartingale, and its mean at stage N is at most 8L/N."""

    def drift(at: Stage, b: int) -> tuple[Any, Any]:
        spent = at.expect(lambda then: square(minus(then.payoff, then.average)), b) / (at.n + 1) ** 2
        return at.expect(lambda then: then.squared_distance, b), at.squared_distance + squared_norm(
            game
        ) * spent

    line = Inequality("E d'² ≤ d² + L·E‖g' − ḡ'‖²/(n+1)²", drift, first=1)
    yield from every_stage(Blackwell(game, target), line, free="uniform")


@w.corrected(on=problems(*on.B_SETS), broken={"play": stubborn})
def w_corrected(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """The same holds for W_n = d_n² + Σ_{m>n} E‖g_m − ḡ_{m−1}‖²/m²."""
    yield from every_stage(play(game, target), distance.supermartingale_w())
    yield from beside([squares_telescope()])


@claim(
    "sorin.b-set.doob",
    "the theorem on B-sets, the tail",
    VERIFIED,
    given=[B_SET],
    on=problems(on.PENNIES, on.LOPSIDED),
    broken={"play": stubborn},
    case=TO_A_HORIZON,
)
def doob(game: Game, target: Target, play: Play = Blackwell) -> Facts:
    """Under Blackwell's strategy, d_n² ≥ ε for some n ≥ N has probability at most 8L/(εN)."""
    yield late_tail(play(game, target), lambda n, eta: 8 * squared_norm(game) / (eta**2 * n))


@claim(
    "sorin.constant",
    "the corollary on constant strategies",
    VERIFIED,
    on=vector_games(*map(on.game_of, (on.PENNIES, on.MACHINES, on.REGRETS))),
    broken={"played": lambda x: x[::-1]},
    reading="x is any mix of the rows.",
)
def constant_strategy(game: Game, played: Callable[[Any], Any] = tuple) -> Facts:
    """Playing one mix x at every stage approaches [xA]."""
    for x in mixes(len(game.rows), 3):
        strategy = Constant(game, hull(game.transposed().against(x)), played(x))
        yield from in_mean(strategy, lambda n: 4 * squared_norm(game) / n)


@claim(
    "sorin.necessary",
    "the necessary condition",
    VERIFIED,
    given=[POLYHEDRAL, NOT_EMPTY],
    on=problems(on.OUT_OF_REACH, on.MIXED_EXCLUSION),
    broken={"rows": 1},
)
def necessary_condition(game: Game, target: Target, rows: int | None = None) -> Facts:
    """If [Ay] misses the closed set C for some y, then Player 2 excludes C: she approaches the compact set [Ay]."""
    missing = [y for y in tested_mixes(game, target) if not meets(game.against(y), target)]
    yield provided(holds(bool(missing), "[Ay] misses C for one of the mixes tested"))
    for y in missing:
        yield certified(decide(game, hull(game.against(y)[:rows]), player=2), approachable=True)
    yield certified(decision(game, target), approachable=False, excludable=True)


@claim(
    "sorin.convex",
    "the theorem on convex sets",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL],
    on=convex_problems(*on.CONVEX_SETS),
    broken={"natures": pure_mixes},
)
def convex_case(game: Game, target: Target, natures: Natures = tested_mixes) -> Facts:
    """A closed convex set is a B-set if and only if it meets [Ay] for every y, and if and only if it is approachable."""
    yield agree(
        b_set(game, target).b_set, answers_every_mix(game, target, natures), "B-set ⇔ every [Ay] meets C"
    )
    yield agree(b_set(game, target).b_set, decision(game, target).approachable, "B-set ⇔ approachable")


@claim(
    "sorin.convex.step",
    "the proof for convex sets",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, APPROACHABLE],
    on=convex_problems(*on.APPROACHABLE_SETS),
    broken={"side": -1},
)
def convex_step(game: Game, target: Polyhedron, side: int = 1) -> Facts:
    """If w is the projection of z on C, the game with payoffs ⟨w − z, A⟩ has a value of at least ⟨w − z, w⟩."""
    for z in probes(game):
        w = target.project(z)
        yield at_most(dot(minus(w, z), w), side * value_along(game, minus(w, z)), z=z)


@claim(
    "sorin.convex.support",
    "the corollary on directions",
    VERIFIED,
    given=[CONVEX, POLYHEDRAL, NOT_EMPTY],
    on=convex_problems(*on.CONVEX_SETS),
    broken={"facets_only": True},
)
def every_direction(game: Game, target: Polyhedron, facets_only: bool = False) -> Facts:
    """A closed convex set is a B-set if and only if, in every direction α, the value of ⟨α, A⟩ is at least the
    infimum of ⟨α, c⟩ over the set. The normals of its facets are not enough.
    """
    verdict = b_set(game, target)
    normals = [minus([0] * game.dimension, form[:-1]) for form in target.unlifted.inequalities]
    if not facets_only:
        normals += [p for _, p in normal_pairs(game, target)]
    tops = ((p, target.support(p)) for p in normals)  # α = −p
    secured = all(top is None or value_along(game, [-entry for entry in p]) >= -top for p, top in tops)
    yield agree(verdict.b_set, secured, "B-set ⇔ the inequality holds in each direction")


@claim(
    "sorin.dim-1",
    "extension 1",
    VERIFIED,
    given=[SCALAR, POLYHEDRAL],
    on=problems(
        on.PENNIES,
        on.OUT_OF_REACH,
        on.TWO_POINTS,
        on.GAP,
        on.LOOSE_POINT,
        draw=drawn("problems", max_dimension=1),
    ),
    broken={"enough": meets},
    note="With u = max_x min_y and v = min_x max_y, the set must meet [v, u] if v ≤ u, and contain [u, v] if not.",
)
def dimension_one(game: Game, target: Target, enough: Callable[..., bool] | None = None) -> Facts:
    """In dimension 1, a closed set is either approachable or excludable."""
    found = decision(game, target)
    u, v = value_along(game, [1]), -value_along(game, [-1])
    criterion = (enough or (meets if v <= u else _covered))(((u,), (v,)), target)
    yield certified(found, approachable=criterion, excludable=not criterion)


def _covered(ends: Any, target: Target) -> bool:
    return intersect(target, hull(ends)).same_set(hull(ends))


@claim("sorin.neither", "extension 1", PROVED, broken={"example": on.CHEVRON})
def neither(example: Instance = on.TWO_SEGMENTS) -> Facts:
    """Some sets are neither approachable nor excludable: Blackwell's two segments are one."""
    yield certified(decision(*example.arguments), approachable=False, excludable=False)


class _Noisy(Averaging):
    """Blackwell's strategy for the mean payoffs, when each coordinate also moves by one shock of mean 0.

    A row here is a row of the game with a shock, and the strategy draws the shock along with its move.
    """

    def __init__(self, game: Game, target: Target, shocks: dict[int, int]) -> None:
        rows = [[[z + shock for z in g] for g in row] for row in game.payoffs for shock in shocks]
        super().__init__(Game(rows), target)
        self.blackwell, self.odds = Blackwell(game, target), list(shocks.values())

    def weights(self, state: Any) -> list[int]:
        return [weight * odds for weight in self.blackwell.played(state) for odds in self.odds]


@claim(
    "sorin.random-payoffs",
    "extension 1",
    VERIFIED,
    given=[B_SET],
    on=problems(on.PENNIES, on.LOPSIDED),
    broken={"shocks": {3: 1, 0: 2}},
    case="a shock of 3 or −1, at odds of 1 to 3",
)
def random_payoffs(game: Game, target: Target, shocks: dict[int, int] | None = None) -> Facts:
    """The theorem extends to random payoffs that are bounded in L²: the mean of d² is at most 4L/n, with L the
    largest mean of ‖g‖².
    """
    law = shocks or {3: 1, -1: 3}
    second_moments = (sum(odds * square(z + s for z in g) for s, odds in law.items()) for g in payoffs(game))
    bound = max(second_moments) / sum(law.values())
    strategy = _Noisy(game, target, law)
    yield from every_stage(strategy, distance.separation())
    yield from in_mean(strategy, lambda n: 4 * bound / n)


@claim("sorin.weak", "extension 2", NOT_CHECKABLE, note="It is about a limit of values. See perchet.thm-1.9.")
def weak() -> None:
    """Every set is weakly approachable or weakly excludable (Vieille 1992)."""


@claim(
    "sorin.spinat",
    "extension 3",
    VERIFIED,
    given=[POLYHEDRAL, APPROACHABLE],
    on=problems(on.MACHINES, on.CROSS, on.LOOSE_POINT),
    broken={"inner": lambda game, target: target},
)
def spinat(game: Game, target: Target, inner: Callable[[Game, Target], Target] = b_subset) -> Facts:
    """An approachable set contains a B-set (Spinat 2002)."""
    yield from is_b_subset(game, inner(game, target), target)


@claim(
    "sorin.potential", "extension 6, (7) and (8)", PROVED, given=["the target is convex"], broken={"two": 1}
)
def potential(two: int = 2) -> Facts:
    """With Q = d² and its gradient 2(z − π), the condition ⟨g − π, z − π⟩ ≤ 0 reads ⟨g − z, ∇Q(z)⟩ ≤ −2Q(z)."""
    z, g, p = vectors("z g p")
    yield identity(dot(g - z, 2 * (z - p)) + two * square(z - p), 2 * dot(g - p, z - p))
