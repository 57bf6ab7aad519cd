"""Pieces of Blackwell's argument that the checks of both texts use."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, cast

from sympy import symbols

from exactgames import (
    Averaging,
    Blackwell,
    Constant,
    Game,
    Inequality,
    Polyhedron,
    Stage,
    Target,
    decide,
    hull,
    intersect,
)
from exactgames.exact.balls import Real, sqrt
from exactgames.replay import distance
from proofs_check.kit.claims import Hypothesis
from proofs_check.kit.facts import Fact, Facts, agree, at_most, certified, holds
from proofs_check.kit.symbolic import for_all
from proofs_check.plays import every_stage, horizon_for, in_mean, in_probability
from proofs_check.shared.hypotheses import B_SET
from proofs_check.shared.notation import (
    Vector,
    b_set,
    decision,
    dot,
    largest_entry,
    meets,
    minus,
    mixes,
    nearest_points,
    payoffs,
    probes,
    projected_value,
    squared_norm,
)

Play = Callable[[Game, Target], Averaging]
Natures = Callable[[Game, Target], Sequence[Vector]]

TO_A_HORIZON = "the event is cut off at a horizon, which can refute the bound but not prove it"
CAN_BE_STEERED = Hypothesis("the target is a B-set, so that such sequences go on", B_SET.test, technical=True)


def stubborn(game: Game, target: Target) -> Averaging:
    """A wrong strategy, for broken variants: the first row throughout."""
    return Constant(game, target, 0)


class Steered(Averaging):
    """The sequences of payoffs with ⟨g' − π, ḡ − π⟩ ≤ slack(n), as the plays of a one-column game."""

    def __init__(self, game: Game, target: Target, slack: Callable[[int], Any] = lambda n: 0) -> None:
        super().__init__(Game([[g] for g in payoffs(game)]), target)
        self.slack = slack

    def weights(self, state: Any) -> list[int]:
        n, nearest = state[0], self.nearest(state)
        normal = minus(self.average(state), nearest)
        return [int(not n or dot(minus(g, nearest), normal) <= self.slack(n)) for (g,) in self.game.payoffs]


def mean_distance(strategy: Averaging, squared_bound: Callable[[int], Real]) -> Facts:
    """E d ≤ √squared_bound(n), against every strategy of Nature."""
    return in_mean(strategy, lambda n: sqrt(squared_bound(n)), lambda at: sqrt(at.squared_distance))


def late_tail(strategy: Averaging, bound: Callable[[int, Fraction], Real]) -> Fact:
    """A tail bound late in a long horizon, where it is smallest. η is half the largest entry."""
    last = horizon_for(strategy, moves=6000, longest=40)
    return in_probability(
        strategy, bound, (largest_entry(strategy.game) or Fraction(1)) / 2, max(1, last - 6), last
    )


def blackwell_mean_square(strategy: Averaging) -> Facts:
    """E d² ≤ 4L/n, against every strategy of Nature."""
    return in_mean(strategy, lambda n: 4 * squared_norm(strategy.game) / n)


def doob_tail(strategy: Averaging) -> Fact:
    """d_m ≥ η for some m ≥ n has probability at most 8L/(η²n)."""
    return late_tail(strategy, lambda n, eta: 8 * squared_norm(strategy.game) / (eta**2 * n))


def blackwell_theorem(strategy: Averaging) -> Facts:
    """The mean payoff of each stage is beyond the hyperplane through π, and E d² ≤ 4L/n."""
    yield from every_stage(strategy, distance.separation())
    yield from blackwell_mean_square(strategy)


def on_states(statement: str, sides: Callable[[Stage], Any]) -> Inequality:
    """An inequality about each position after one stage or more."""
    return Inequality(statement, sides, over="state", first=1)


def at_points(strategy: Averaging, statement: str, sides: Callable[[Vector], tuple[Real, Real]]) -> Facts:
    """An inequality in z: at probes around the payoffs, and at each average that the strategy reaches."""
    for z in probes(strategy.game):
        yield at_most(*sides(z), z=z)
    yield from every_stage(strategy, on_states(statement, lambda at: sides(at.average)))


def one_step(constant: Real, error: Callable[[Stage, int], Real] = lambda at, b: 0) -> Inequality:
    """The step of Corollary 1.1, where κ may be irrational and ε may depend on Nature's column."""
    growth = distance.one_step(0).sides

    def sides(at: Stage, b: int) -> tuple[Real, Real]:
        left, right = cast(tuple[Real, Real], growth(at, b))
        return left, right + constant + 2 * at.n * error(at, b)

    return Inequality("(n+1)² E d'² ≤ n²d² + κ + 2nε", sides)


def squares_telescope() -> Fact:
    """1/m² ≤ 1/(m−1) − 1/m, so that the sum of 1/m² over m > n is at most 1/n."""
    m = symbols("m")
    return for_all(1 / m**2, 1 / (m - 1) - 1 / m, {m: (2, None)})


def value_along(game: Game, direction: Sequence[Any]) -> Fraction:
    """max_x min_y ⟨direction, g(x, y)⟩."""
    origin = (Fraction(0),) * game.dimension
    return -projected_value(game, minus(origin, direction), origin)


def separation(game: Game, target: Target, z: Vector) -> Fraction:
    """The least value of the game projected at z, over the nearest points of the target."""
    return min(projected_value(game, minus(z, nearest), nearest) for nearest in nearest_points(target, z))


def can_separate(game: Game, target: Target, side: int) -> Facts:
    """At each point tried, a projected game has a value of at most 0. A `side` of −1 is a broken variant."""
    strategy = Blackwell(game, target)
    return at_points(strategy, "the value ≤ 0", lambda z: (side * separation(game, target, z), 0))


def tested_mixes(game: Game, target: Target) -> list[Vector]:
    """A grid of Nature's mixes, and the one with which she excludes the target, if `decide` finds one."""
    grid, excluding = mixes(len(game.columns)), decision(game, target).nature
    return grid if excluding is None else [*grid, excluding]


def pure_mixes(game: Game, target: Target) -> list[Vector]:
    """Too few mixes, for broken variants."""
    return mixes(len(game.columns), 1)


def answers_every_mix(game: Game, target: Target, natures: Natures = tested_mixes) -> bool | None:
    """Blackwell's condition, by one linear program for each tested mix. None if `decide` has no witness."""
    answered = all(meets(game.against(y), target) for y in natures(game, target))
    found = decision(game, target)
    return None if answered and not (found.approachable or found.nature) else answered


def normal_pairs(game: Game, target: Target) -> list[tuple[Vector, Vector]]:
    """Points e of the target with proximal normals p: from probes, and where `bset` fails if it does."""
    pairs = [(e, minus(z, e)) for z in probes(game) for e in nearest_points(target, z) if e != z]
    failure = b_set(game, target).failure
    return [*pairs, (failure.point, failure.normal)] if failure else pairs


def b_subset(game: Game, target: Target) -> Target:
    """The B-set that `decide` finds inside an approachable set."""
    return getattr(decision(game, target), "subset", None) or target


def is_b_subset(game: Game, subset: Target, target: Target) -> Facts:
    yield holds(intersect(subset, target).same_set(subset), "the B-set lies in the target")
    yield certified(b_set(game, subset), b_set=True)


def characterisation(game: Game, target: Target, natures: Natures = tested_mixes) -> Facts:
    """For a convex set: Blackwell's condition and the rate that follows, or else an excluding mix."""
    found = decision(game, target)
    if isinstance(target, Polyhedron):
        yield agree(
            found.approachable,
            answers_every_mix(game, target, natures),
            "approachable ⇔ each mix is answered",
        )
    if found.approachable:
        for y in mixes(len(game.columns)) if found.response else ():
            yield holds(
                target.contains(game.payoff(found.response(y), y)), "the response pays a point of the set"
            )
        yield from blackwell_mean_square(Blackwell(game, target))
        return
    yield certified(found, excludable=True)
    if found.nature:
        yield certified(decide(game, hull(game.against(found.nature)), player=2), approachable=True)


def ratios_agree(game: Game, target: Target, weights: Any, reduced: Any) -> Facts:
    """The ratios E[ω·g]/E[ω], on a grid of mixes, bear out the decision on a reduced game."""
    lengths = Game(weights)
    cells = (zip(*rows) for rows in zip(lengths.payoffs, game.payoffs))
    totals = Game([[[w * z for z in g] for (w,), g in row] for row in cells])

    def inside(x: Vector, y: Vector) -> bool:
        return target.contains([z / lengths.payoff(x, y)[0] for z in totals.payoff(x, y)])

    if reduced.approachable and reduced.response:
        for y in mixes(len(game.columns)):
            yield holds(inside(reduced.response(y), y), "the response puts the ratio in the target", y=y)
    elif reduced.nature:
        for x in mixes(len(game.rows), 12):
            yield holds(not inside(x, reduced.nature), "Nature's mix keeps the ratio out of the target", x=x)
    else:
        yield holds(None, "the reduced game has a response or an excluding mix")
