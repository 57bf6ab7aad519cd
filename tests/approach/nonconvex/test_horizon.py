"""Values of the games of n stages."""

import json
from fractions import Fraction as F
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings, strategies as st
from typer.testing import CliRunner

from exactgames import load
from exactgames.approach.nonconvex.horizon import finite_horizon_value
from exactgames.cli import application
from exactgames.exact.errors import InputError
from tests.approach.nonconvex import plane
from tests.approach.nonconvex.problems import two_segments


def guarantee(answer, history, side):
    """What one side's optimal play secures against the other's best pure replies, over all histories."""
    game = answer.game
    if len(history) == answer.horizon:
        totals = map(sum, zip(*(game.payoffs[a][b] for a, b in history)))
        return answer.target.squared_distance([total / answer.horizon for total in totals])
    play, rows, columns = answer.play(history), range(len(game.rows)), range(len(game.columns))
    later = {(a, b): guarantee(answer, [*history, (a, b)], side) for a, b in product(rows, columns)}
    if side == "player":
        return max(sum(play.mix[a] * later[a, b] for a in rows) for b in columns)
    return min(sum(play.nature[b] * later[a, b] for b in columns) for a in rows)


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.integers(1, 3))
def test_both_optimal_plays_secure_the_value(seed, horizon):
    problem = plane.random_problem(Random(seed))
    answer = finite_horizon_value(problem.game, problem.target, horizon)
    assert guarantee(answer, [], "player") == answer.value == guarantee(answer, [], "nature")


@pytest.mark.parametrize("horizon", range(1, 13))
def test_two_segments_are_weakly_approachable(horizon):
    """Perchet 2014, Section 1.4.4: the distance can be made 0 at an even horizon, and 1/n at an odd one."""
    problem = two_segments()
    value = finite_horizon_value(problem.game, problem.target, horizon).value
    assert value == 0 if horizon % 2 == 0 else 0 < value <= F(1, horizon**2)


def test_pennies_have_the_variance_of_a_random_walk():
    assert finite_horizon_value([[1, -1], [-1, 1]], "z1 = 0", 30).value == F(1, 30)


def test_bad_input_and_no_time():
    pennies = [[1, -1], [-1, 1]]
    assert finite_horizon_value(pennies, "z1 = 0", 5, time_limit=0).to_json()["value"] is None
    for target, horizon, words in [
        ("z1 = 0", 0, "horizon"),
        ("z1 = 0", 10**9, "limit"),
        ("z1^2 = 2", 2, "polyhedr"),
    ]:
        with pytest.raises(InputError, match=words):
            finite_horizon_value(pennies, target, horizon)
    for history in ([(0, 2)], [(0, 0), (0, 0)]):
        with pytest.raises(InputError, match="history"):
            finite_horizon_value(pennies, "z1 = 0", 2).play(history)


def test_the_commands(tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(application(arguments[:1]), [*arguments, "--json"])
        return result.exit_code, json.loads(result.stdout)

    status, answer = run("weak-value", "two-segments", "--horizon", "6")
    assert (status, answer["value"]) == (0, "0")
    status, answer = run("bset", "two-segments", "--certificate", str(tmp_path / "proof.json"))
    assert (status, answer["b_set"], answer["evidence"], len(answer["normal"])) == (
        0,
        False,
        "certificate",
        2,
    )
    assert run("verify", str(tmp_path / "proof.json"), "--problem", "two-segments")[1]["valid"]
    assert not run("verify", str(tmp_path / "proof.json"), "--problem", "either-or")[1]["valid"]
    assert run("bset", "two-segments", "--time-limit", "0")[0] == 3
    assert run("weak-value", "disc", "--horizon", "2")[0] == 2


def test_a_problem_stands_for_the_game_and_the_target():
    problem = load("either-or")
    expected = finite_horizon_value(problem.game, problem.target, 2).to_json()
    assert expected["evidence"] == "arithmetic"
    assert finite_horizon_value(problem, 2).to_json() == expected
    assert finite_horizon_value(problem, horizon=2).to_json() == expected
    with pytest.raises(InputError, match="horizon"):
        finite_horizon_value(problem)
