"""Strategies and Natures against their definitions, and their arithmetic against slower equivalents."""

from collections import Counter
from fractions import Fraction
from math import hypot
from random import Random

import numpy as np
import pytest
from flint import arb, ctx
from hypothesis import given, strategies as st

from exactgames.exact.balls import enclosure, exp, floor_of, root_above, to_arb
from exactgames.exact.errors import InputError
from exactgames.formats.problems import load
from exactgames.model.game import Game
from exactgames.replay import Excluding, Recorded, law, replay
from exactgames.replay.batch.projections import offsets
from exactgames.replay.batch.rationals import SCREEN_ERROR, Rationals, cosh_root, integers, product
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.projection import BallProjector, projector
from exactgames.sets.shapes import ball, box, halfspaces, hull
from exactgames.solvers.lp import solve_game
from exactgames.strategies import Blackwell, Custom, Strategy, make_strategy
from tests.corpus import corpus
from tests.replay.plain import MACHINES, ORIGIN, PENNIES, QUARTERS, average, games, state_after

SIZES = st.sampled_from([3, 2**31, 2**53, 2**62, 2**63, 10**30])
FRACTIONS = SIZES.flatmap(lambda size: st.builds(Fraction, st.integers(-size, size), st.integers(1, size)))


@given(st.lists(st.tuples(FRACTIONS, FRACTIONS), min_size=1, max_size=5), FRACTIONS)
def test_arrays_never_overflow(pairs, constant):
    def formula(x, y):
        return (x + y) * (constant - x) ** 2 - y * constant + 3 * x / 7

    values = [formula(x, y) for x, y in pairs]
    result = formula(*map(Rationals.listing, zip(*pairs)))
    assert [result[i] for i in range(len(pairs))] == values
    assert result.argmin() == (values.index(min(values)),)
    assert result.map(lambda part: part[:, None]).sum(-2)[0] == sum(values)


@given(SIZES.flatmap(lambda size: st.lists(st.integers(-size, size), min_size=4, max_size=4)))
def test_matrix_products_are_exact(entries):
    a, b, c, d = entries
    assert product(integers([[a, b]]), integers([[c], [d]])).tolist() == [[a * c + b * d]]


@given(st.lists(st.fractions(0, 2**18), min_size=1, max_size=4))
def test_the_error_of_cosh_in_floats(squares):
    with ctx.workprec(200):
        for square, value in zip(squares, cosh_root(Rationals.listing(squares))):
            assert abs(arb(float(value)) / to_arb(square).sqrt().cosh() - 1) < SCREEN_ERROR / 8


def test_roots_and_floors():
    assert floor_of(lambda: 10**30 * exp(1)) == 2718281828459045235360287471352
    for square in (Fraction(2), Fraction(3, 10**401), Fraction(10**61)):
        assert square < root_above(square) ** 2 < square * Fraction(10_002, 10_000)
    assert root_above(Fraction(9, 49)) == Fraction(3, 7)


@pytest.mark.parametrize("seed", range(12))
def test_kept_faces_give_the_fresh_projection(seed):
    random, dimension = Random(seed), 2 + seed % 3

    def vectors(count, size):
        return [[random.randint(-size, size) for _ in range(dimension)] for _ in range(count)]

    target = hull(vectors(2 + seed, 2)) if seed % 4 else halfspaces(vectors(6, 2), [0] * 6)
    kept, points = projector(target), vectors(40, 12)
    together = offsets(kept, np.array(points).T, 3).spread((dimension, len(points)))
    for k, sums in enumerate(points):
        z = [Fraction(total, 3) for total in sums]
        fresh = [a - b for a, b in zip(z, target.project(z))]
        offset, denominator = kept.offset(sums, 3)
        assert (
            [Fraction(entry, denominator) for entry in offset]
            == fresh
            == [together[i, k] for i in range(dimension)]
        )


@given(st.integers(-50, 50), st.integers(-50, 50))
def test_the_nearest_point_of_a_ball(x, y):
    target = ball(["1/2", -1], "7/3")
    kept = projector(target)
    offset, denominator = kept.offset((x, y), 7)
    assert isinstance(kept, BallProjector)
    assert target.contains([Fraction(z, 7) - Fraction(away, denominator) for z, away in zip((x, y), offset)])
    expected = max(hypot(x / 7 - 0.5, y / 7 + 1) - 7 / 3, 0) ** 2
    lower, upper = enclosure(kept.squared_distance((x, y), 7))
    assert lower - 1e-12 <= expected <= upper + 1e-12 and upper - lower < 1e-8


def test_an_ellipse():
    strategy = Blackwell(MACHINES, "u^2 + 2v^2 <= 1/4")
    assert not isinstance(strategy.projector, BallProjector)
    assert {tally.status for tally in replay(strategy, "greedy", 6).tallies.values()} == {"holds"}


def test_the_mix_is_a_function_of_the_state():
    tied = Game([[[1, 0], [0, 1]], [[1, 0], [0, 1]], [[0, 1], [1, 0]], [[0, 1], [1, 0]]])
    target = hull([[0, 0], ["1/2", "1/2"], [0, "1/2"]])
    used = Blackwell(tied, target)
    for at, _, _ in replay(used, "random", 60, keep=True).records:
        assert used.mixed(at.state) == Blackwell(tied, target).mixed(at.state)


@corpus("classic/*.json")
def test_approachable_problems_replay_without_a_violation(path):
    problem = load(path)
    if (
        not problem.expect["approachable"]
        or not isinstance(problem.target, Polyhedron)
        or len(problem.game.rows) > 12
    ):
        pytest.skip("not a small approachable polyhedron")
    assert not replay(Blackwell(problem.game, problem.target), "random", 30).violations


def test_other_averages():
    history = [(0, 0), (1, 1), (1, 0), (0, 0)]

    def mean(name, **options):
        strategy = make_strategy(name, MACHINES, box(upper=[1, 1]), **options)
        return strategy.average(state_after(strategy, history))

    assert mean("information") == tuple(average(MACHINES, history))
    assert mean("weighted", weights=lambda n: 2**n) == (Fraction(18, 30), Fraction(4, 30))
    assert mean("durations", durations=[[1, 5], [2, 3]]) == (Fraction(2, 7), Fraction(3, 7))
    assert mean("activation", active=[[[1, 0], 1], [[1, 1], [0, 1]]]) == (Fraction(2, 3), Fraction(1, 2))


def test_in_law_keeps_short_numbers_and_ignores_its_own_draws():
    strategy = make_strategy("in-law", MACHINES, QUARTERS)
    first, second = (replay(strategy, "cycle:L,R,R", 300, seed=seed).final.state for seed in (1, 2))
    assert strategy.guide_state(first) == strategy.guide_state(second) and max(first).bit_length() < 100


def test_minimax_finds_a_nearly_optimal_mix():
    matrix = [[3, 0, 1], [0, 2, 1], [1, 1, 4]]
    strategy = make_strategy("minimax", matrix)
    mix = strategy.frequencies(replay(strategy, "random", 2500).final.state)
    secured = min(sum(p * entry for p, entry in zip(mix, column)) for column in zip(*matrix))
    assert 0 <= solve_game(matrix).value - secured <= Fraction(3, 50)


@pytest.mark.parametrize("memory", [6, 9, 12])
def test_zapechelnyuk_keeps_a_bounded_memory_away(memory):
    game = Game([[[0, -1], [0, 1]], [[1, 0], [-1, 0]]])
    strategy = make_strategy("bounded-memory", game, box(upper=[0, 0]), memory=memory, free=0)
    run = replay(strategy, "zapechelnyuk", 30 * memory, keep=True)
    moves = [record.move for record in run.records[:-1]]
    window = average(game, moves[-memory:])
    assert strategy.guide.average(strategy.guide_state(run.final.state)) == tuple(window)
    late = [strategy.quantities(record.at.state)["guide_d2"] for record in run.records[-8 * memory :]]
    assert max(late) >= Fraction(1, 4) and not run.violations
    period = 2 * memory + 2 * (memory % 2 == 0)
    assert moves[-period:] == moves[-2 * period : -period] and len(set(moves[-period:])) == 4


def test_the_excluding_mix_keeps_the_average_away():
    from exactgames.approach.decide import decide

    strategy = Blackwell(MACHINES, box(upper=["1/5", "1/5"]))
    decision = decide(strategy.game, strategy.target)
    for nature in ("excluding", Excluding(strategy, decision), Excluding(strategy, decision.certificate)):
        assert replay(strategy, nature, 3000, inequalities=[]).final.squared_distance > Fraction(1, 500)
    with pytest.raises(InputError, match="not valid"):
        Excluding(
            strategy, decision.certificate | {"proof": decision.certificate["proof"] | {"nature": ["1", "0"]}}
        )


def test_runs_are_seeded_and_follow_the_law():
    strategy = Custom(PENNIES, ORIGIN, lambda n, mean: {"H": "1/5", "T": "4/5"})

    def moves(seed):
        run = replay(strategy, "fixed:1/3,2/3", 3000, seed=seed, inequalities=[], keep=True)
        return [record.move for record in run.records[:-1]]

    assert moves(1) == moves(1) != moves(2)
    shares = [Counter(moves(1))[a, b] / 3000 for a in (0, 1) for b in (0, 1)]
    assert shares == pytest.approx([1 / 15, 2 / 15, 4 / 15, 8 / 15], abs=0.03)
    assert law(strategy, "fixed:1/3,2/3", 1).expect(lambda at: at.average[0]) == Fraction(1, 5)


def test_a_violation_stops_the_run_and_keeps_its_history():
    strategy = Custom(PENNIES, ORIGIN, lambda n, mean: "H" if n > 700 else ["1/2", "1/2"])
    run = replay(strategy, lambda at: "t" if at.row else "h" if at.n % 3 else ["1/2", "1/2"], 5000, keep=True)
    check = run.violations[0]
    assert (check.name, check.n, run.stages, run.tallies["separation"].checks) == (
        "separation",
        701,
        701,
        1402,
    )
    assert list(check.history) == [record.move for record in run.records[:-1]]
    assert check.left == abs(average(PENNIES, check.history)[0])
    assert replay(strategy, Recorded(strategy, check.history)).final.state == check.state


@given(games(), st.booleans())
def test_greedy_maximises_the_next_distance(scaled, in_box):
    game, scale = scaled
    strategy = Blackwell(
        game, box([None, 7 * scale], [Fraction(scale, 2), None]) if in_box else halfspaces([[1, 2]], [scale])
    )
    for at, (_, b), _ in replay(strategy, "greedy", 5, inequalities=[], keep=True).records[:-1]:
        squares = [at.expected_square(column) for column in range(len(game.columns))]
        assert b == squares.index(max(squares))


def test_greedy_and_worst():
    strategy = Custom([[0, 3, -4]], ORIGIN, lambda n, mean: 0)
    for nature in ("greedy", "worst"):
        assert replay(strategy, nature, 5, inequalities=[]).final.average == (-4,)


def test_a_run_keeps_little_by_default():
    run = replay(make_strategy("regret-matching", PENNIES), "random", 30_000)
    assert not run.records and len(run.trace) < 1000 and run.trace[-1].n == 30_000


class Negative(Strategy):
    rows, columns, start = ("a", "b"), ("c",), 0
    weights = staticmethod(lambda state: (1.5, -0.5))
    step = staticmethod(lambda state, a, b: 0)
    squared_distance = staticmethod(lambda state: 0)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: make_strategy("blackwel", PENNIES, ORIGIN), "did you mean 'blackwell'"),
        (lambda: make_strategy("blackwell", PENNIES), "needs a target"),
        (lambda: make_strategy("durations", PENNIES, ORIGIN), "needs the option durations"),
        (lambda: make_strategy("restarts", PENNIES, ORIGIN, memroy=3), "did you mean 'memory'"),
        (lambda: make_strategy("restarts", PENNIES, ORIGIN, memory="1/2"), "whole number"),
        (lambda: make_strategy("weighted", PENNIES, ORIGIN, weights="n - 1"), "n = 1: must be positive"),
        (lambda: make_strategy("soft-max", MACHINES, "u + v <= 1"), "must be a box"),
        (lambda: make_strategy("cumulative-potential", PENNIES, ORIGIN, potential="z1^4"), "kappa"),
        (lambda: Blackwell(PENNIES, box(1, 0)), "empty"),
        (lambda: Blackwell(MACHINES, "u + v <= 0 and u + v >= 1"), "empty"),
        (lambda: Blackwell(MACHINES, "u^2 + v^2 >= 1"), "union of polyhedra"),
        (lambda: replay(Blackwell(PENNIES, ORIGIN), "gredy", 1), "did you mean 'greedy'"),
        (lambda: replay(Blackwell(PENNIES, ORIGIN), "greedy:3", 1), "nothing after a colon"),
        (lambda: replay(Blackwell(PENNIES, ORIGIN), "cycle:h,x", 1), "unknown action 'x'"),
        (lambda: replay(Blackwell(PENNIES, ORIGIN), "fixed:1/2,1/3", 1), "sum to 1"),
        (lambda: replay(Blackwell(PENNIES, ORIGIN), "excluding", 1), "approachable"),
        (lambda: replay(Blackwell(PENNIES, ORIGIN), lambda at: -1, 1), "stage 1: the index -1"),
        (lambda: replay(Blackwell(PENNIES, ORIGIN), "random", -1), "stages"),
        (lambda: replay(Negative(), "random", 1), "non-negative numbers"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
