from fractions import Fraction as F

import pytest
import z3
from hypothesis import given, strategies as st

from exactgames.approach.decide import decide
from exactgames.grading.grader import grade
from tests.grading.sheet import machines, problem

LOADS_3 = [[[int(a == b == k) for k in range(3)] for b in range(3)] for a in range(3)]
RPS = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]
AXES = "u >= 0 and v = 0 or u = 0 and v >= 0"
CORNER = machines("u <= 0 or v <= 0", [[[1, 1], [1, 1]], [[2, 1], [1, 2]]])


def test_a_fixed_mix_fails_at_a_pure_column():
    result = grade(machines(), {"x": ["1/4", "3/4"]})
    assert result.counterexample == {"nature": (0, 1), "mix": (F(1, 4), F(3, 4)), "payoff": (0, F(3, 4))}
    assert "against (R)" in result.explanation and "v = 3/4" in result.explanation
    assert result.slips == ("fixed mix", "single facets")


def test_a_response_that_was_checked_on_pure_columns_only():
    result = grade(machines("max(u, v) <= 1/5"), "x = (y2, y1)")
    assert result.counterexample["nature"] == (F(1, 2), F(1, 2))
    assert result.slips == ("pure columns", "single facets")


def test_a_miss_by_a_hair_is_found():
    """The response pays 2·y1·y2/(y1 + 2·y2), at most 6 − 4√2 = 0.34314575050761980479..."""
    loads = [[[1, 0], [0, 0]], [[0, 0], [0, 2]]]
    assert grade(machines("max(u, v) <= 0.34314575050761980480", loads), "x ∝ (2y2, y1)").correct is True
    result = grade(machines("max(u, v) <= 0.34314575050761980479", loads), "x ∝ (2y2, y1)")
    y1, y2 = result.counterexample["nature"]
    assert 2 * y1 * y2 / (y1 + 2 * y2) > F("0.34314575050761980479")


def test_a_gap_at_one_irrational_mix(monkeypatch):
    monkeypatch.setattr("exactgames.grading.conditions._SECONDS_FOR_LEMMA", 0.5)  # it would all be used
    result = grade(machines(), "if 2y1^2 < 1: (y2, y1)\nif 2y1^2 > 1: (y2, y1)")
    assert result.correct is False and "0.707107" in result.explanation
    assert grade(machines(), "if 2y1^2 < 1: (y2, y1)\nif 2y1^2 >= 1: (y2, y1)").correct is True


def test_a_response_on_three_machines_gets_a_certificate():
    loads = problem(LOADS_3, "max(z1, z2, z3) <= 1/9")
    formula = "x ∝ (y2*y3, y1*y3, y1*y2)"
    assert grade(loads, formula).slips == ("division by zero",)
    result = grade(loads, f"if y1 = 0: (1, 0, 0)\nif y2 = 0: (0, 1, 0)\nelse: {formula}")
    assert (result.correct, result.evidence) == (True, "certificate")
    short = problem(LOADS_3, "max(z1, z2, z3) <= 1/10")
    assert grade(short, "x ∝ (y2*y3 + 1e-9, y1*y3 + 1e-9, y1*y2 + 1e-9)").correct is False


def test_best_replies_need_no_solver(monkeypatch):
    monkeypatch.setattr("exactgames.grading.conditions.satisfy", None)
    moves = ["rock", "paper", "scissors"]
    regret = problem(RPS, None, rows=moves, columns=moves, question="external-regret")
    cases = "if y3 >= 1/3 and y2 <= 1/3: rock\nif y1 >= 1/3 and y3 <= 1/3: paper\nelse: scissors"
    assert grade(regret, cases).correct is True
    hairline = grade(regret, cases.replace("y2 <= 1/3", "y2 <= 1/3 + 1e-9"))
    assert F(1, 3) < hairline.counterexample["nature"][1] <= F(1, 3) + F(1, 10**9)


@pytest.mark.parametrize(
    ("subject", "source", "slip"),
    [
        (machines(), "x = (2y2, 2y1)", "not normalised"),
        (machines(), "x = (y1, y2)", "order"),
        (machines(), "if y1 < 1/2: (y2, y1)\nif y1 > 1/2: (y2, y1)", "missing case"),
        (problem([[2, -1], [-1, 1]], "z1 >= 1/5"), "x = (2, 3)", "not normalised"),
        (problem([[2, 2], [-1, -1]], "z1 = 0"), "x = (0.33, 0.67)", "rounded"),
        (problem([[3, 0], [1, 2]], "z1 >= 3/2"), "x = (1/2, 1/2)", "transposed"),
        (machines(), "y = (1/2, 1/2)", "pure rows"),
        (machines(), "y = (1/2, 1/2)", "boundary"),
        (machines("max(u, v) <= 1/5"), "y = (1, 1)", "not normalised"),
        (machines("u <= 1/2 and v <= 35/408"), "Approachable.", "pure columns"),
        (machines("u <= 1/2 and v <= 35/408"), "Approachable.", "single facets"),
        (machines(), "It is not approachable.", "fixed mix"),
        (problem([[0, 1]], "z1 = 0 or z1 = 1"), "x = (1)", "pure columns"),
        (CORNER, "e = (0, 5), p = (-1, 0)", "inward normal"),
        (CORNER, "e = (0, 0), p = (1, 0)", "single piece"),
    ],
)
def test_slips(subject, source, slip):
    result = grade(subject, source)
    assert result.correct is False and slip in result.slips


def test_the_convex_criterion_does_not_prove_a_union_approachable():
    """Blackwell's two segments meet every {g(x, y) : x}, and are not approachable."""
    payoffs = [[[0, 0], [0, 0]], [[1, 0], [1, 1]]]
    segments = machines("u = 1/2 and 0 <= v <= 1/4 or u = 1 and 1/4 <= v <= 1", payoffs)
    result = grade(segments, "if y2 <= 1/2: (1/2, 1/2)\nelse: B")
    assert (result.correct, result.slips) == (False, ("convex criterion",))


@pytest.mark.parametrize(
    ("source", "correct"),
    [
        ("not a B-set\ne = (0, 5) and p = (1, 0)", True),
        (
            "e = (0, 5), p = (100, 0)",
            True,
        ),  # too long for its ball to miss the set, but the direction is right
        ("e = (0, 5), p = (1, 0), y = (1/2, 1/2)", True),
        ("e = (0, 5), p = (1, 0), x = (1, 0)", False),
        ("e = (0, 5), p = (0, 0)", False),
        ("e = (1, 5), p = (1, 0)", False),
        ("It is a B-set", False),
    ],
)
def test_pairs(source, correct):
    assert grade(CORNER, source).correct is correct


def test_a_pair_that_has_an_answer():
    assert grade(machines(), "e = (1/4, 1/4), p = (1, 1)").counterexample == {"mix": (F(1, 2), F(1, 2))}
    assert grade(machines(), "e = (1/4, 1/4), p = (1, 1), x = (1/2, 1/2)").correct is True


def test_verdicts_and_directions_are_checked_beside_the_witness():
    tight = machines("max(u, v) <= 1/5")
    assert grade(tight, "Excludable\nmix: (1/2, 1/2)\ndirection: (1, 1)").correct is True
    assert grade(tight, "y = (1/2, 1/2)\ndirection: (1, 0)").correct is False
    assert grade(tight, "Approachable\ny = (1/2, 1/2)").correct is False


@pytest.mark.parametrize(
    ("target", "source", "correct"),
    [
        ("norm(u, v) <= 0.3536", "x = (y2, y1)", True),  # the largest norm is √2/4 = 0.35355...
        ("norm(u, v) <= 0.3535", "x = (y2, y1)", False),
        ("norm(u, v) <= 0.3535", "y = (1/2, 1/2)", True),
        ("norm(u, v) <= 0.3536", "y = (1/2, 1/2)", False),
        (AXES, "x = T", True),
        (AXES, "y = (1/2, 1/2)", False),
    ],
)
def test_other_targets(target, source, correct):
    assert grade(machines(target), source).correct is correct


def test_out_of_time_is_undecided():
    assert grade(machines(), {"x": "(y2, y1)"}, time_limit=0).status == "undecided"


def small_games(columns):
    cell = st.lists(st.integers(-2, 2), min_size=2, max_size=2)
    return st.lists(st.lists(cell, min_size=columns, max_size=columns), min_size=2, max_size=2)


def z3_finds(*constraints):
    solver = z3.SolverFor("QF_NRA")
    solver.add(*constraints)
    return solver.check() == z3.sat


@given(st.integers(2, 3).flatmap(small_games), st.integers(0, 8), st.integers(0, 4), st.booleans())
def test_responses_agree_with_z3(payoffs, level, cut, linear):
    first = "y2" if linear else "1/3"
    cases = [{"if": f"y1 < {cut}/4", "x": [first, f"1 - {first}"]}, {"x": [1, 0]}]
    result = grade(problem(payoffs, f"max(z1, z2) <= {level}/4"), {"x": cases})
    y = z3.RealVector("y", len(payoffs[0]))
    top = z3.If(4 * y[0] < cut, y[1] if linear else z3.Q(1, 3), 1)
    paid = [sum(w * (top * g[k] + (1 - top) * h[k]) for w, g, h in zip(y, *payoffs)) for k in range(2)]
    fails = [sum(y) == 1, *(w >= 0 for w in y), z3.Or([4 * z > level for z in paid])]
    assert result.correct is not z3_finds(*fails)
    if not result.correct:
        assert z3_finds(*fails, *(w == str(v) for w, v in zip(y, result.counterexample["nature"])))


@given(small_games(3), st.integers(-4, 4))
def test_the_tool_s_own_answers_are_right(payoffs, level):
    subject = problem(payoffs, f"max(z1, z2) <= {level}/4")
    decision = decide(subject.game, subject.target)
    if decision.excludable:
        assert grade(subject, {"y": decision.nature, "direction": decision.direction}).correct is True
    else:
        reply = grade(subject, {"y": ["1/3", "1/3", "1/3"]}).counterexample["mix"]
        assert max(subject.game.payoff(reply, ["1/3"] * 3)) <= F(level, 4)
