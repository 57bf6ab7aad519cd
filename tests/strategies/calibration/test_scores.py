"""Scores against their definitions, and the files and command that carry them."""

import json
import math
from fractions import Fraction as F
from itertools import combinations_with_replacement, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from typer.testing import CliRunner

from exactgames.cli import application
from exactgames.exact.errors import InputError
from exactgames.formats.csv.forecasts import read_forecasts
from exactgames.reductions.calibration import regular_grid
from exactgames.strategies.calibration import Grid, Record, score

binary = st.lists(
    st.tuples(st.integers(0, 6).map(lambda k: F(k, 6)), st.integers(0, 1)), min_size=1, max_size=9
)
ternary = st.lists(st.tuples(st.sampled_from(regular_grid(3, 3)), st.integers(0, 2)), min_size=1, max_size=7)


@given(binary, st.integers(1, 8).map(lambda k: F(k, 24)))
def test_binary_scores_by_brute_force(history, epsilon):
    record, n, values = Record.of(*zip(*history)), len(history), sorted({p for p, _ in history})

    def error(chosen):
        return abs(sum(w - p for p, w in history if p in chosen)) / F(n)

    def share(chosen):
        return F(sum(p in chosen for p, _ in history), n)

    assert record.brier() == sum((w - p) ** 2 for p, w in history) / n
    assert record.mean_error() == sum(error({p}) for p in values)
    assert record.squared_error() == sum(error({p}) ** 2 / share({p}) for p in values)
    assert record.largest_error(epsilon) == max(0, *(error({p}) - epsilon * share({p}) for p in values))
    subsets = ({p for p, keep in zip(values, mask) if keep} for mask in product((0, 1), repeat=len(values)))
    assert record.set_score() == max(map(error, subsets))
    ends = combinations_with_replacement(values, 2)
    assert record.box_score() == max(error({p for p in values if low <= p <= high}) for low, high in ends)
    balls = {F(k, 48): {p for p in values if abs(p - F(k, 48)) <= epsilon} for k in range(49)}
    by_center = {center: error(ball) - epsilon * share(ball) for center, ball in balls.items()}
    assert record.ball_score(epsilon) == max(0, *by_center.values())
    assert record.ball_score(epsilon, F(1, 4)) == by_center[F(1, 4)]
    smooth = [sum(max(1 - abs(4 * p - k), 0) * (w - p) for p, w in history) for k in range(5)]
    assert record.smooth_score(4) == max(map(abs, smooth)) / F(n)
    assert (
        record.rounded(4).bins()
        == Record.of([F(math.floor(4 * p + F(1, 2)), 4) for p, _ in history], [w for _, w in history]).bins()
    )


@given(ternary)
def test_scores_with_three_outcomes_by_brute_force(history):
    record, n = Record.of(*zip(*history)), len(history)

    def errors(keep):
        return [sum((w == k) - p[k] for p, w in history if keep(p)) / F(n) for k in range(3)]

    assert record.brier() == sum(((w == k) - p[k]) ** 2 for p, w in history for k in range(3)) / n
    expected = sum(math.hypot(*errors(p.__eq__)) for p in {p for p, _ in history})
    assert float(record.mean_error()) == pytest.approx(expected)
    sides = list(combinations_with_replacement([F(k, 3) for k in range(4)], 2))
    cut = {
        frozenset(p for p, _ in history if all(a <= q <= b for q, (a, b) in zip(p, box)))
        for box in product(sides, repeat=3)
    }
    assert record.box_score() == max(max(map(abs, errors(inside.__contains__))) for inside in cut)


def test_grid_scores():
    record = Record.of([0, 0], [0, 1])
    assert record.grid_score(Grid.regular(2)) == F(1, 4)
    assert record.grid_score(Grid.regular(2), squared=False) == F(1, 2)
    assert Record.of([0], [0]).grid_score(Grid([0, 1], weights=[0, 2])) == 1
    with pytest.raises(InputError, match="not on the grid"):
        record.grid_score(Grid.midpoints(2))


def test_outcomes_may_be_booleans_or_arrays():
    assert score(Record.of(np.array([0.25, 0.5]), np.array([True, False])))["brier"] == F(13, 32)


def saved(tmp_path, text):
    (path := tmp_path / "record.csv").write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("forecast,outcome\n0.7,1\n0.7,0\n0.2,0\n", {}),
        ("0.7,1\n7/10,0\n0.2,0", {}),
        (
            "\ufeffRain\r\n\r\nDay;Observed;Probability\r\n1;Yes;70 %\r\n2;no;0,7\r\n;;\r\n3;NO;20%\r\n",
            {},
        ),
        ("y_true\ty_prob\nTRUE\t0.70\nFALSE\t.7\n0.0\t2e-1\n", {}),
        (
            "sky,chance\nRain,0.7\ndry,0.7\nfog,0.2\n",
            {"forecast": ["Chance"], "outcome": "sky", "event": "rain"},
        ),
        ("forecast,outcome,count\n0.7,1,1\n0.7,0,1\n0.2,0,1\n0.9,1,0\n", {}),
        ("forecast,outcome,n\n0.7,1,5\n0.7,0,1\n0.2,0,3\n", {"ignore": "n"}),
        ("forecast,outcome\n0.7,1.0\n0.7,2\n0.2,0\n", {"event": "1"}),
        ("actual,prediction,confidence\n1,1,0.7\n0,1,0.7\n0,0,0.2\n", {"forecast": "confidence"}),
        ("a,b,c,d\n.3,.7,0,1\n.3,.7,1,0\n.8,.2,1,0\n", {"forecast": ["a", "b"], "outcome": ["c", "d"]}),
        ("p_dry,p_rain,rained,dry\n.3,.7,1,0\n.3,.7,0,1\n.8,.2,0,1\n", {}),
        ("dry,rain,outcome\n0.3,0.7,rain\n0.3,0.7,dry\n0.8,0.2,dry\n", {}),
        ("dry,rain,outcome\n3,7,rain\n30,70,dry\n4,1,dry\n", {"normalize": True}),
    ],
)
def test_one_record_as_people_write_it(tmp_path, text, options):
    assert read_forecasts(saved(tmp_path, text), **options) == Record.of([0.7, 0.7, 0.2], [1, 0, 0])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("forecast,outcome\n", {}, "no forecasts"),
        ("forecast,outcome\n0.5,1\n70,1\n", {}, "line 3, column 1: '70' is not between 0 and 1"),
        ("forecast,outcome\n0.5,1\n0.5,2\n0.5,2\n", {}, "line 3, column 2: the outcome '2'"),
        ("forecast,outcome\n0.5,1\n0.4,\n", {}, "line 3, column 2: the outcome is missing"),
        ("forecast,outcome\n0.5,rain\n0.5,dry\n", {"event": "rian"}, "did you mean 'rain'"),
        ("forecast,outcome\n0.3333333333333333,1\n", {}, "--rationalize"),
        ("prediction,prob,outcome\n1,0.6,1\n", {}, "could both be meant"),
        ("forecast,outcome\n0.9,rain\n0.1,dry\n0.9,NA\n", {"event": "rain"}, "line 4, column 2: .* missing"),
        ("forecast,outcome\n0.9,rain\n0.9,None\n", {"event": "rain"}, "missing"),
        ("forecast,outcome,weight\n0.8,1,80\n", {}, "--count, or set it aside with --ignore"),
        ("forecast,outcome,count\n0.8,1,0.5\n", {}, "line 2, column 3: a count must be a whole number"),
        ("actual,prediction,confidence\n1,1,0.8\n0,0,0.3\n", {}, "'confidence' may hold the chances"),
        ("day,forecast,outcome\nMon,0.5,1\nMean,0.5,1\n", {}, "summary"),
        ("a,b,c,d\n.3,.7,0,1\n", {}, "in the same order"),
        (
            "p_a,p_b,a,b\n.3,.7,0,1\n",
            {"forecast": ["p_a", "p_b"], "outcome": ["b", "a"]},
            "in the same order",
        ),
        ("p_a,p_b,a,b\n.3,.7,1,1\n", {}, "line 2: of 'a', 'b', one must be 1"),
        ("a,b\n0.5,1\n", {}, "--outcome"),
        ("a,outcome\n0.5,1\n", {}, "--forecast"),
        ("1,0.5,1\n2,0.5,0\n", {}, "needs a header"),
        ("0.5\n0.4\n", {}, "a column of outcomes"),
        ("H,D,A,result\n0.5,0.3,0.2,H\n0.5,0.3,0.2,A\n", {}, "line 2: the chances do not sum to 1"),
        ("H,D,A,result\n0.5,0.3,0.2,H\n0.5,0.3,0.2,A\n", {"normalize": True}, "'D'"),
        ("H,A,result\n0.5,0.5,H\n0.5,0.5,X\n", {"forecast": ["H", "A"]}, "line 3, column 3: unknown outcome"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, text, options, message):
    with pytest.raises(InputError, match=message):
        read_forecasts(saved(tmp_path, text), **options)


def test_the_command(tmp_path):
    def invoke(text, *options):
        return CliRunner().invoke(application(("score",)), ["score", str(saved(tmp_path, text)), *options])

    binary = json.loads(invoke("forecast,outcome\n0.71,1\n0.68,0\n0.2,0\n", "--grid", "10", "--json").stdout)
    assert (binary["stages"], binary["mean_error"], binary["grid_score"]) == (3, "1/5", "2/75")
    three = json.loads(invoke("H,D,A,result\n.5,.3,.2,H\n.5,.3,.2,D\n1,0,0,A\n", "--json").stdout)
    root = (math.sqrt(0.32) + math.sqrt(2)) / 3
    assert float(F(three["mean_error"]["lower"])) == pytest.approx(root) and three["ball_score"] is None
    assert "mean_error" in invoke("0.5,1\n").stdout
    assert invoke("0.5,1\n", "--epsilon", "0").exit_code == 2


def test_counts_weigh_their_lines(tmp_path):
    scores = score(read_forecasts(saved(tmp_path, "day,forecast,outcome,count\nx,0.8,1,80\ny,0.8,0,20\n")))
    assert (scores["brier"], scores["mean_error"]) == (F(4, 25), 0)
    assert str(scores).splitlines()[:4] == [
        "Read the forecasts from 'forecast', and the outcomes from 'outcome'.",
        "Counted each line as often as 'count' says.",
        "Ignored 'day'.",
        "A forecast is the chance of yes. Read '1' as yes, and '0' as no.",
    ]


def test_one_hot_outcomes(tmp_path):
    text = "season,p_home,home_won,p_draw,drawn,p_away,away_won\n"
    text += "2020,0.6,1.0,0.2,0.0,0.2,0.0\n2020,0.25,0.0,0.25,1.0,0.5,0.0\n"
    assert read_forecasts(saved(tmp_path, text)).brier() == (F("0.24") + F("0.875")) / 2


def test_the_brier_score_is_not_rounded():
    assert score(Record.of([0.7, 0.2], [1, 0]), grid=2)["brier"] == (F("0.09") + F("0.04")) / 2


def test_frames_and_arrays_are_read_as_files_are():
    expected = Record.of([0.7, 0.7, 0.2], [1, 0, 0])
    frame = pd.DataFrame({"outcome": ["rain", "dry", "dry"], "dry": [0.3, 0.3, 0.8], "rain": [0.7, 0.7, 0.2]})
    assert read_forecasts(frame) == read_forecasts(frame, forecast="rain", event="rain") == expected
    assert read_forecasts(frame.assign(day=pd.date_range("2020", periods=3))) == expected
    assert read_forecasts(np.array([[0.7, 1], [0.7, 0], [0.2, 0]], np.float32)) == expected
    assert Record.of(frame[["dry", "rain"]], frame.outcome) == expected
    assert Record.of(frame.rain, (frame.outcome == "rain")[::-1]) == expected
    with pytest.raises(InputError, match="missing"):
        read_forecasts(pd.DataFrame({"forecast": [0.5, 0.5], "outcome": [1, None]}), event=1)
