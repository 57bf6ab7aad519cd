"""What reports say is true: their tables are read back and worked out again."""

import re
from fractions import Fraction as F
from random import Random

import pytest
import sympy

from exactgames import Game, bset, decide, invariant_measures, load, margin, threshold
from exactgames.approach.convex.response import Response
from exactgames.checker.cover import check_cover
from exactgames.exact.errors import InputError
from exactgames.replay import replay
from exactgames.reports import render
from exactgames.reports.content.convex import approachable
from exactgames.reports.content.results import document_of
from exactgames.reports.document import Display, Math, Paragraph, Section, Stepper, Table, Verdict
from exactgames.strategies import make_strategy
from tests.reports.reading import found, value, words

MACHINES = Game([[[1, 0], [0, 0]], [[0, 0], [0, 1]]], ["first", "second"], ["L", "R"], ["u", "v"])


def tables(document, heading):
    return [t for t in found(document, Table) if heading in map(words, t.header)]


def payoff(game, x, y):
    g = sympy.Array(game.payoffs)
    pairs = [(i, j) for i in range(len(x)) for j in range(len(y))]
    return [sum(x[i] * y[j] * g[i, j, k] for i, j in pairs) / sum(x) / sum(y) for k in range(game.dimension)]


def fresh_decisions():
    """Random games, each with a target just wide enough and with one that is just too narrow."""
    for seed in range(6):
        random = Random(seed)
        columns = 2 + seed % 2
        game = Game([[[random.randint(-9, 9) for _ in "uv"] for _ in range(columns)] for _ in range(3)])
        shape = "z1^2 + z2^2 <= {0}^2" if seed % 4 == 3 else "z1 <= {0} - 5 and 2 z2 + z1 <= {0} - 9"
        before = decide(game, shape.format(0))
        for size in range(1, 40):
            if (decision := decide(game, shape.format(size))).approachable:
                break
            before = decision
        yield from (before, decision)


def test_the_tables_of_fresh_problems_are_right():
    seen = set()
    for decision in fresh_decisions():
        game, names, document = decision.game, sympy.symbols("z1 z2"), document_of(decision)
        for corners, points in zip(tables(document, "k"), tables(document, "k, l")):
            y, w = ([value(row[k]) for row in corners.rows] for k in (1, 2))
            for pair, point, *_ in points.rows:
                k, m = (index - 1 for index in value(pair))
                parts = [
                    sum(w[a]) * sympy.Matrix(payoff(game, w[a], y[b]))
                    for a, b in ((k, m), (m, k))
                    if any(w[a])
                ]
                assert tuple(sum(parts[1:], parts[0]) / (sum(w[k]) + sum(w[m]))) == value(point)
                seen.add("points")
        for table in tables(document, "point") + tables(document, "g(x, j)"):
            for _, point, *comparisons in table.rows:
                assert decision.target.contains(value(point))
                for heading, cell in zip(table.header[2:], comparisons, strict=True):
                    at_point = value(heading).lhs.subs(zip(names, value(point)))
                    assert value(cell) and at_point == value(re.split(" [≤≥] ", words(cell))[0])
        for table in tables(document, "⟨p, g(i, y)⟩"):
            bound = value(words(list(found(document, Display))[-1].text).split(" = ")[1][:-1])
            for g, (_, point, level) in zip(game.against(decision.nature), table.rows, strict=True):
                assert value(point) == g
                assert value(level) == bound.lhs.subs(zip(names, g)) > bound.rhs
            for weighted in tables(document, "constraint"):
                total = sum(value(w) * (value(c).lhs - value(c).rhs) for w, c in weighted.rows)
                assert sympy.expand(total) == bound.lhs - bound.rhs
                seen.add("sum")
    assert seen == {"points", "sum"}


def halved(game, target):
    """For predicting bits: a cut at the even mix, and one guess on each side."""
    guesses = ({"rule": "polynomial", "response": x} for x in ([[], [["1", []]]], [[["1", []]], []]))
    check_cover(
        game.scaled,
        target,
        proof := {"over": "mixes", "steps": [{"rule": "cut", "at": ["1", "1"]}, *guesses]},
    )
    return Response(game, target, proof)


@pytest.mark.parametrize("name", ["three-machines", "external-regret", "calibration", "bit-prediction"])
def test_a_slack_is_a_positive_multiple_of_the_true_one(name):
    problem = load(name)
    game, target, checked = Game(problem.game.payoffs), problem.target, 0
    response = halved(game, target) if name == "bit-prediction" else decide(game, target).response
    y, z = sympy.symbols(f"y1:{len(game.columns) + 1}"), sympy.symbols(f"z1:{game.dimension + 1}")
    _, checks = approachable(response, response.proof)
    for case, section in zip(response.cases(), list(found(checks.blocks, Section)) or [checks]):
        x = [sum(c * sympy.prod(y[b] for b in m) for m, c in p.items()) for p in case.weights]
        defined = [m.source.split(" = ") for m in found(section, Math) if re.match(r"μ\S+ = ", m.source)]
        for condition, slack in (row for table in tables(section, "condition") for row in table.rows):
            true = (value(condition).gts - value(condition).lts).subs(zip(z, payoff(game, x, y)))
            shown = value(slack).subs([tuple(map(value, pair)) for pair in defined])
            ratio = sympy.cancel(true * sum(x) * sum(y) / shown)
            assert ratio.is_Rational and ratio > 0
            checked += 1
    assert checked


@pytest.mark.parametrize(
    "target, verdict, phrase",
    [
        ("max(u, v) <= 1/4", "Approachable.", "No single mix"),
        ("max(u, v) <= 1", "Approachable.", "one mix"),
        ("max(u, v) <= 1/5", "Excludable.", "weighted sum"),
        ("u^2 + v^2 <= 1/10", "Excludable.", "dual cone"),
        ("u <= 0 and u >= 1", "Excludable.", "contradict"),
        ("u >= 1/4 or v >= 1/4", "Approachable.", "contains the B-set"),
        ("u >= 3/10 or v >= 3/10", "Excludable.", "B-set for Nature"),
        ("u >= 2 or v >= 2", "Excludable.", "at every stage"),
    ],
)
def test_each_kind_of_decision_has_its_argument(target, verdict, phrase):
    document = document_of(decide(MACHINES, target))
    assert words(next(found(document, Verdict)).text).startswith(verdict)
    assert any(phrase in words(p.text) for p in found(document, Paragraph))


def test_an_undecided_report_claims_nothing():
    text = render(decide(MACHINES, "max(u, v) <= 1/4", time_limit=0), "md")
    assert "**Undecided.**" in text and "Proof" not in text and "accepted" not in text


def test_the_column_player_has_the_rows():
    game = Game([[1, 2, 3], [4, 5, 6]], ["T", "B"], ["L", "M", "R"])
    table = next(found(document_of(decide(game, "z1 >= 3", player=2)), Table))
    assert [list(map(words, row)) for row in table.rows] == [
        ["L", "1", "4"],
        ["M", "2", "5"],
        ["R", "3", "6"],
    ]


def test_a_failing_pair_shows_positive_products():
    result = bset(MACHINES, "u >= 1/4 or v >= 1/4")
    (table,) = tables(document_of(result), "⟨p, g(i, y) − e⟩")
    for _, g, product in table.rows:
        assert (
            value(product) == sum(p * (z - e) for p, z, e in zip(result.normal, value(g), result.point)) > 0
        )


@pytest.mark.parametrize(
    "matrix", [[[0, 1, 2], [3, 5, "1/2"], [1, 1, 0]], [["1 - p", "p", 0], ["q", 0, "p + 1"], [1, "1/q", 0]]]
)
def test_the_flows_of_a_chain_balance(matrix):
    result = invariant_measures(matrix)
    (table,) = tables(document_of(result), "flow in")
    for mass, (_, shown, flow_in, flow_out) in zip(result[0], table.rows, strict=True):
        assert sympy.cancel(value(shown) - sympy.sympify(str(mass))) == 0
        assert sympy.cancel(value(flow_in) - value(flow_out)) == 0 != value(flow_in)


@pytest.mark.parametrize("name", ["blackwell", "in-law"])
def test_the_frames_have_the_checks_that_the_run_recorded(name):
    run = replay(make_strategy(name, MACHINES, "max(u, v) <= 1/4"), "random", 6, keep=True)
    (stepper,) = found(document_of(run), Stepper)
    for frame, record in zip(stepper.steps, run.records, strict=True):
        rows = [row for table in found(frame, Table) for row in table.rows]
        for row, check in zip(
            rows, (record.checks[n] for n in run.tallies if n in record.checks), strict=True
        ):
            for cell, side in ((row[2], check.left), (row[4], check.right)):
                assert float(value(words(cell).lstrip("≈"))) == pytest.approx(float(side), rel=1e-4, abs=1e-9)


def test_a_violation_is_the_last_frame():
    run = replay(make_strategy("blackwell", MACHINES, "max(u, v) <= 1/5"), "greedy", 500)
    document = document_of(run)
    last = next(found(document, Stepper)).steps[-1]
    assert next(found(document, Verdict)).tone == "no" and str(run.stages) in last.title
    broken = [row for row in next(found(last, Table)).rows if words(row[3]) == ">"]
    assert len(broken) == len(run.violations) and value(broken[0][2]) > value(broken[0][4])


def test_long_numbers_keep_every_digit():
    digits = "".join(Random(1).choices("123456789", k=5000))
    text = render(decide([[digits, 0]], "z1 <= 1"), "md")
    assert "$N_{1}$" in text and digits in text.replace(" ", "")


def test_a_large_problem_is_summarised():
    random = Random(0)
    game = Game([[[random.randint(0, 99) for _ in range(20)] for _ in range(40)] for _ in range(40)])
    text = render(decide(game, {"box": {"upper": [1] * 20}}), "md")
    assert "40 rows and 40 columns" in text and "first 24 of 40 rows" in text and len(text) < 20_000


def test_other_results_have_reports():
    problem = load("two-machines")
    assert "1/4" in render(threshold(problem, "t", 0, 1), "md")
    assert r"\mathrm{max}" in render(margin(MACHINES, "max(u, v) <= 1/5"), "md")
    assert "Yes: the player can" in render(load("external-regret").reduction.decide(), "md")
    assert not re.search("Proof|Notes", render(problem, "md"))


def test_the_problem_must_be_the_one_that_was_answered():
    problem = load("two-machines")
    decision = decide(problem.game, problem.with_parameters(t=F(1, 5)).target)
    with pytest.raises(InputError, match="another game or target"):
        render(decision, "md", problem=problem)
    with pytest.raises(InputError, match="no report for a"):
        render([1], "md")
