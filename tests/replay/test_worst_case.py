"""Backward induction against published values and a plain enumeration of histories."""

from fractions import Fraction
from math import comb

import pytest
from hypothesis import given, settings, strategies as st

from exactgames.exact.balls import sqrt
from exactgames.exact.errors import InputError
from exactgames.limits.deadline import OutOfTime
from exactgames.replay import Rate, Recorded, Tail, law, replay, worst_case
from exactgames.replay.inequalities import distance
from exactgames.sets.combinations import union
from exactgames.sets.shapes import ball, box, halfspaces
from exactgames.strategies import Blackwell, Custom, make_strategy
from tests.bench.replay_peers import fraction_recursion
from tests.replay.plain import (
    MACHINES,
    ORIGIN,
    PENNIES,
    QUARTERS,
    ROCK_PAPER_SCISSORS,
    average,
    best_for_nature,
    games,
)


def targets(scale):
    corner = box(upper=[0, scale])
    return [corner, halfspaces([[1, 2], [-1, 1]], [scale, 0]), union(corner, box(lower=[scale, 2 * scale]))]


def test_rock_paper_scissors():
    strategy = make_strategy("regret-matching", ROCK_PAPER_SCISSORS)
    values = [str(worst_case(strategy, horizon).mean_square) for horizon in range(1, 6)]
    assert values == ["1/2", "49/144", "59/243", "503/2592", "5257/32400"]


@pytest.mark.parametrize(
    "matrix", [[[3, 0, 1], [0, 2, 1]], [[5, 0], [1, 4], [2, 3]], [[10**17, 0], [1, 3]], [[10**30, 0], [1, 3]]]
)
def test_regret_matching_against_a_recursion(matrix):
    result = worst_case(make_strategy("regret-matching", matrix), 7)
    assert result.mean_square == fraction_recursion(matrix, 7) and not result.violated


@settings(max_examples=25)
@given(
    games(), st.integers(0, 2), st.booleans(), st.sampled_from(["blackwell", "restarts", "bounded-memory"])
)
def test_against_all_histories(scaled, shape, worst_free, name):
    game, scale = scaled
    target, eta = targets(scale)[shape], Fraction(scale, 2)
    strategy = make_strategy(name, game, target, **({} if name == "blackwell" else {"memory": 2}))

    def square(history):
        return target.squared_distance(average(game, history))

    def far(history):
        return int(any(square(history[:m]) >= eta**2 for m in (2, 3)))

    result = worst_case(strategy, 3, eta=eta, since=2, free_moves="worst" if worst_free else "uniform")
    assert result.mean_square == best_for_nature(strategy, 3, square, worst_free)
    assert result.tail_probability == best_for_nature(strategy, 3, far, worst_free)
    assert law(strategy, result.nature, 3).mean_square == result.mean_square
    for check in result.violations:
        assert len(check.history) == check.n
        assert replay(strategy, Recorded(strategy, check.history), inequalities=[]).final.state == check.state


def test_columns_that_floats_cannot_tell_apart():
    tiny = Fraction(1, 10**40)
    strategy = Blackwell([[1, 1 + tiny, 1 - tiny]], ORIGIN)
    result = worst_case(strategy, 5)
    assert result.mean_square == (1 + tiny) ** 2
    assert [column for _, column, _ in result.nature] == [1] * 5


def test_fair_signs():
    n, strategy = 12, Blackwell(PENNIES, ORIGIN)
    result = worst_case(strategy, n, eta="1/2")
    assert result.mean_square == Fraction(1, n)
    assert result.tail_probability == sum(
        Fraction(comb(n, k), 2**n) for k in range(n + 1) if abs(2 * k - n) >= 6
    )
    assert law(strategy, "random", n).probability(lambda at: not at.squared_distance) == Fraction(
        comb(n, 6), 2**n
    )
    assert [result.plays.maximum(n=m).value for m in (1, 5)] == [1, Fraction(1, 5)]
    assert result.plays.probability(lambda at: at.n == 2 and at.average == (0,)).value == Fraction(1, 2)
    assert result.states == len(list(result.plays)) == comb(n + 2, 2)


@pytest.mark.parametrize(
    ("name", "horizon", "status"),
    [
        ("cosh-tail", 5, "vacuous"),
        ("cosh-tail", 6, "holds"),
        ("doob-tail", 8, "vacuous"),
        ("doob-tail", 9, "holds"),
        ("convex-tail", 9, "vacuous"),
        ("mean-square", 1, "vacuous"),
        ("mean-square", 2, "holds"),
    ],
)
def test_a_bound_that_says_nothing_is_not_passed(name, horizon, status):
    assert worst_case(Blackwell(PENNIES, ORIGIN), horizon, eta="1/2").bounds[name].status == status


def test_wrong_bounds_are_caught():
    wrong = [
        distance.mean_square(1 - Fraction(1, 10**30)),
        distance.variance_rate(Fraction(1, 2)),
        distance.doob_tail(Fraction(1, 20)),
        distance.cosh_tail(Fraction(1, 20)),
        distance.convex_tail(Fraction(1, 1000)),
        Rate("root", lambda n: sqrt(Fraction(1, 2 * n + 1)), quantity=lambda at: sqrt(at.squared_distance)),
        Tail("never", lambda n, eta: 0),
    ]
    result = worst_case(Blackwell(PENNIES, ORIGIN), 6, inequalities=wrong, eta="1/2")
    assert [verdict.status for verdict in result.bounds.values()] == ["violated"] * len(wrong)
    assert result.violated and not result.violations


def test_the_worst_free_move_is_checked_too():
    strategy = Custom(PENNIES, box(-1, 1), lambda n, mean: None)
    fair = "next_z1 <= z1 + abs(z1)"
    assert not worst_case(strategy, 4, inequalities=[fair]).violations
    assert worst_case(strategy, 4, inequalities=[fair], free_moves="worst").violations


def test_a_curved_target_gives_an_enclosure():
    strategy = Blackwell(MACHINES, ball([0, 0], "2/5"))
    result = worst_case(strategy, 3)
    expected = best_for_nature(strategy, 3, lambda h: max(abs(complex(*average(MACHINES, h))) - 0.4, 0) ** 2)
    assert result.mean_square is None and not result.violated
    assert 0 < result.square.upper - result.square.lower < 1e-8
    assert float(result.square.lower) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("name", ["blackwell", "in-law", "regret-matching"])
def test_the_largest_horizon_that_fits_is_named(name):
    strategy = make_strategy(name, ROCK_PAPER_SCISSORS, box("1/2", "1/2"))
    with pytest.raises(InputError, match="limit of 300 states; the largest horizon that fits is") as refusal:
        worst_case(strategy, 10**12, max_states=300)
    fits = int(str(refusal.value).split()[-1])
    assert worst_case(strategy, fits, max_states=300).states <= 300 < worst_case(strategy, fits + 1).states


def test_other_limits():
    with pytest.raises(InputError, match=r"transitions .* fits is 0"):
        worst_case(Blackwell([[0] * 10] * 10, ORIGIN), 3, max_states=5)
    with pytest.raises(InputError, match="fits is 3"):
        law(Blackwell(PENNIES, ORIGIN), "random", 10**12, max_states=10)
    with pytest.raises(OutOfTime):
        worst_case(Blackwell(MACHINES, QUARTERS), 5, time_limit=0)
