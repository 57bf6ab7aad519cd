"""The forecasters, their grids and their fixed points."""

from collections import Counter
from fractions import Fraction as F
from random import Random

import pytest
from hypothesis import given, strategies as st

from exactgames.exact.errors import InputError
from exactgames.reductions.calibration import regular_grid
from exactgames.replay import replay, worst_case
from exactgames.sets.shapes import box
from exactgames.strategies import make_strategy
from exactgames.strategies.calibration import (
    BoxCalibration,
    CheckingRule,
    CheckingRules,
    Foster,
    FromCalibration,
    Grid,
    GridCalibration,
    MinimaxCalibration,
    RandomCheckingRules,
    Record,
    SmoothCalibration,
)
from exactgames.strategies.calibration.checking import ONE
from exactgames.strategies.calibration.fixed_points import TOTAL, fixed_point
from exactgames.strategies.calibration.grids import hats, squared_distance
from tests.strategies.cases import MACHINES, MATCHING, QUARTER, ROCK_PAPER_SCISSORS, after, build


def play(strategy, outcomes):
    """The final state and the forecasts of a deterministic forecaster."""
    state, forecasts = strategy.start, []
    for outcome in outcomes:
        forecasts.append(strategy.forecast(state))
        state = strategy.step(state, 0, outcome)
    return state, forecasts


@given(st.lists(st.integers(0, 9), min_size=2, max_size=5).filter(any), st.integers(1, 5))
def test_hats_are_barycentric_weights_on_nearby_nodes(law, steps):
    weights, total = hats(law, steps), sum(law)
    assert sum(weights.values()) == total and min(weights.values()) > 0
    for k, chance in enumerate(law):
        assert sum(weight * node[k] for node, weight in weights.items()) == steps * chance
        assert all(node[k] >= 0 and abs(node[k] * total - steps * chance) < 2 * total for node in weights)
    corners = list(weights)
    assert all(abs(a - b) <= 1 for u in corners for v in corners for a, b in zip(u, v))


@pytest.mark.parametrize(("size", "seed"), [(size, seed) for size in range(2, 7) for seed in range(6)])
def test_settle_solves_symmetric_games(size, seed):
    random = Random(seed)
    upper = [[random.randint(-5, 5) for _ in range(size)] for _ in range(size)]
    skew = [[upper[i][j] - upper[j][i] for j in range(size)] for i in range(size)]

    def gains(law):
        return [sum(entry * weight for entry, weight in zip(row, law)) for row in skew]

    law = fixed_point(gains, size, TOTAL // 10**6)
    assert sum(law) == TOTAL and min(law) >= 0 and max(gains(law)) <= TOTAL // 10**6


@pytest.mark.parametrize(
    "grid", [Grid.regular(2, 3), Grid(["1/4", "1/3", "9/10"]), Grid([[1, 0, 0], ["1/3", "1/3", "1/3"]])]
)
def test_the_radius_is_the_largest_distance_to_the_grid(grid):
    fine = regular_grid(60, len(grid.outcomes))
    assert grid.squared_radius == max(min(squared_distance(q, p) for p in grid.points) for q in fine)


def test_weights_move_the_border_of_a_cell():
    assert Grid([0, 1], weights=[0, "1/2"]).cell(0).same_set(box([0], ["1/4"]))


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1)), max_size=12))
def test_foster_recovers_the_counts_from_its_sums(history):
    strategy, seen = Foster(cells=3), Counter(history)
    assert strategy.counts(after(strategy, history)) == [(seen[a, 0], seen[a, 1]) for a in range(3)]


def test_foster_gives_the_upper_forecast_the_weight_of_the_excess():
    strategy = Foster(cells=2)
    assert strategy.mixed(after(strategy, [(0, 1), (1, 0), (0, 1)])) == (F(1, 3), F(2, 3))


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 1)), min_size=1, max_size=9))
def test_each_measure_is_the_score_of_the_record(history):
    weighted = GridCalibration(2, [0, "1/3", 1], [0, "1/10", "-1/10"])
    state = after(weighted, history)
    assert weighted.quantities(state)["score"] == weighted.record(state).grid_score(weighted.grid)
    boxes = BoxCalibration(2, 2)
    state = after(boxes, history)
    assert boxes.squared_distance(state) == max(boxes.record(state).box_score() - F(1, 4), 0) ** 2
    minimax = MinimaxCalibration(2, "1/6")
    state = after(minimax, history)
    errors = [
        max(abs(mean - p) - F(1, 6), 0) * F(count, len(history))
        for (p,), (mean,), count in minimax.reliability(state)
    ]
    assert minimax.squared_distance(state) == sum(error**2 for error in errors)


def test_minimax_calibration_has_the_rate_of_a_coin():
    assert all(worst_case(MinimaxCalibration(2, "1/4"), n).mean_square <= F(1, 4 * n) for n in (1, 4, 8))


@pytest.mark.parametrize("case", ["foster", "grid-calibration", "minimax-calibration", "rounded-calibration"])
def test_chance_defeats_the_nature_of_oakes_and_dawid(case):
    strategy = build(case)
    final = replay(strategy, "oakes-dawid", 400, inequalities=[]).final
    assert strategy.record(final.state).largest_error("1/6") < F(1, 20)


def test_a_deterministic_forecaster_is_smoothly_calibrated_but_not_calibrated():
    strategy, state, forecasts, outcomes = SmoothCalibration(2, 4), SmoothCalibration(2, 4).start, [], []
    for _ in range(200):
        forecasts.append(strategy.forecast(state))
        outcomes.append(int(forecasts[-1][0] < F(1, 2)))
        state = strategy.step(state, 0, outcomes[-1])
    record = Record.of(forecasts, outcomes)
    assert replay(strategy, "oakes-dawid", 200).final.state == state
    assert record.mean_error() >= F(1, 2)
    assert record.smooth_score(4) ** 2 <= strategy.squared_distance(state) <= F(9, 8 * 200)


def test_checking_rules_learn_what_plain_calibration_misses():
    random, outcomes, last = Random(0), [], 1
    for _ in range(300):  # outcome 0 has chance 1/3; otherwise 1 and 2 alternate
        outcomes.append(0 if random.random() < 1 / 3 else (last := 3 - last))
    rules = [CheckingRule({1}, {1, 2}, when=lambda n, past, k=k: tuple(past[-1:]) == (k,)) for k in (1, 2)]
    rules += [CheckingRule({0}), CheckingRule({1}, {0, 1})]
    _, forecasts = play(CheckingRules(3, rules), outcomes)
    assert rules[0].score([["1/3"] * 3] * 300, outcomes) > F(1, 12)
    assert max(rule.score(forecasts, outcomes) for rule in rules) < F(1, 25)
    assert not replay(CheckingRules(3, rules), "oakes-dawid", 100).violations


def test_rules_on_the_current_forecast_need_chance():
    rules = [CheckingRule({1}, forecasts=lambda p, low=low: (p[0] < F(1, 2)) == low) for low in (True, False)]
    with pytest.raises(InputError, match="must use chance"):
        CheckingRules(2, rules)
    run = replay(RandomCheckingRules(2, rules), "oakes-dawid", 300)
    assert not run.violations
    assert all(abs(total) < 10 * ONE for _, total in run.final.state[2])


def test_calibrated_forecasts_approach_a_tight_target():
    strategy = FromCalibration(MACHINES, QUARTER, grid=6)
    assert all(aim in QUARTER for aim in strategy.aims)
    assert replay(strategy, "random", 2000, inequalities=[]).final.squared_distance < F(1, 400)


@pytest.mark.parametrize(
    ("name", "game", "target", "options", "message"),
    [
        ("foster", [[1, 2, 3]], None, {}, "two outcomes"),
        ("foster", MATCHING, None, {"cells": 10**9}, "limit"),
        ("grid-calibration", MATCHING, None, {"grid": "0, 2"}, "between 0 and 1"),
        ("grid-calibration", MATCHING, None, {"grid": "0, 0"}, "repeated"),
        ("grid-calibration", MATCHING, None, {"grid": 4000}, "limit"),
        ("grid-calibration", ROCK_PAPER_SCISSORS, None, {"grid": "0, 1"}, "on 2 outcomes"),
        ("neighbour-calibration", MATCHING, None, {"grid": 4000}, "limit"),
        ("minimax-calibration", MATCHING, None, {"grid": 2, "epsilon": "1/5"}, "farther than 1/5"),
        ("minimax-calibration", MATCHING, None, {"epsilon": "1e-30"}, "limit"),
        ("box-calibration", ROCK_PAPER_SCISSORS, None, {"grid": 50}, "limit"),
        ("checking-rules", MATCHING, None, {"recall": 10**9}, "limit"),
        ("checking-rules", MATCHING, None, {"rules": [CheckingRule({2})]}, "numbered from 0 to 1"),
        ("checking-rules", MATCHING, None, {"rules": "all"}, "CheckingRule"),
        ("from-calibration", MACHINES, box(upper=["1/5", "1/5"]), {}, "approachable"),
    ],
)
def test_bad_input(name, game, target, options, message):
    with pytest.raises(InputError, match=message):
        make_strategy(name, game, target, **options)
