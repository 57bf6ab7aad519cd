import json
from fractions import Fraction as F

import pytest
import sympy
import z3
from hypothesis import given, settings, strategies as st
from typer.testing import CliRunner

from exactgames import checker
from exactgames.approach.decide import decide
from exactgames.approach.decision import Decision
from exactgames.cli import application
from exactgames.exact.errors import InputError
from exactgames.formats.problems import from_table
from exactgames.thresholds import search
from exactgames.thresholds.search import threshold

X = sympy.Symbol("x")
BIASES = [[[0, 0, 0], [1, 0, 0]], [[0, "-1/2", 0], [0, "1/2", 0]], [[0, 0, -1], [0, 0, 0]]]
BELOW_T = {"box": {"upper": "t"}}


def loads(*weights):
    machines = range(len(weights))
    return [[[w if a == b == k else 0 for k, w in enumerate(weights)] for b in machines] for a in machines]


def family(payoffs, target, **keys):
    table = {"payoffs": payoffs, "target": target, "parameters": {"t": 1}} | keys
    return from_table({key: value for key, value in table.items() if value is not None})


def assert_brackets(result, value, precision="1e-9"):
    assert result.settled and result.upper - result.lower <= F(precision)
    assert sympy.Rational(result.lower) <= sympy.N(value, 80) + sympy.Rational(1, 10**70)
    assert sympy.Rational(result.upper) >= sympy.N(value, 80) - sympy.Rational(1, 10**70)


# For loads w the threshold is (Σ w_k^(-1/2))^(-2). The others are worked out by hand in the same way.
KNOWN = {
    "two machines": (loads(1, 2), "max(z1, z2) <= t", "6 - 4*sqrt(2)"),
    "equal machines": (loads(1, 1), BELOW_T, "1/4"),
    "one corner": (loads(1, 1), "z1 <= 1/2 and z2 <= t", "3/2 - sqrt(2)"),
    "three machines": (loads(1, 2, 3), BELOW_T, "(1 + 1/sqrt(2) + 1/sqrt(3))**-2"),
    "five machines": (loads(16, 16, 1, 1, 4), BELOW_T, "1/9"),
    "in the payoffs": (loads(1, "1/10 + t"), "max(z1, z2) <= 1/5", "(sqrt(5) - 1)**-2 - 1/10"),
    "as a slope": (loads(1, 1), "z1 <= 1/5 and t*z2 <= 1/5", "(sqrt(5) - 1)**-2"),
    "squared": (loads(1, 1), "max(z1, z2) <= t^2 - 1/12", "1/sqrt(3)"),
    "no room anywhere": ([[[0, 1], [1, 0]], [[0, 0], [1, 1]]], "z2 >= max(z1, 1 - z1) + t - 1/7", "1/7"),
    "diamond": (BIASES, {"ball": {"radius": "t", "norm": 1}}, "1/4"),
    "parabola": (
        [[[0, 0], [1, 1]], [[0, "1/4"], [1, "1/4"]], [[0, 1], [1, 0]]],
        "z2 <= z1 - z1^2 + t",
        "1/16",
    ),
    "ellipse": (loads(1, 1), "z1^2 + 2z2^2 <= t and z1 >= 0 and z2 >= 0", "(1 + 2**(-1/3))**-3"),
    "ball": (BIASES, {"ball": {"radius": "t"}}, "CRootOf(432*x**6 + 216*x**4 + 27*x**2 - 1, 1)"),
    "radius squared": (loads(1, 1), "z1^2 + z2^2 <= t^2", "sqrt(2)/4"),
}


@pytest.mark.parametrize("name", KNOWN)
def test_known_thresholds(name):
    payoffs, target, value = KNOWN[name]
    result, value = threshold(family(payoffs, target), "t", 0, 1), sympy.sympify(value)
    assert_brackets(result, value)
    assert abs(sympy.N(sympy.sympify(str(result.exact)), 80) - sympy.N(value, 80)) < 1e-70
    assert sympy.sympify(result.exact.minimal_polynomial) == sympy.minimal_polynomial(value, X)
    assert result.monotone


@pytest.mark.parametrize("precision", ["1/3", "1e-12", "1e-30"])
def test_the_ends_are_certified_for_their_own_values(precision):
    problem = family(loads(1, 2), BELOW_T)
    result = threshold(problem, "t", 1, 0, precision=precision)
    assert str(result.exact) == "6 - 4*sqrt(2)"
    assert_brackets(result, 6 - 4 * sympy.sqrt(2), precision)
    for value, decision, verdict in zip(result.values, result.decisions, ("excludable", "approachable")):
        assert decision.certificate["claim"] == verdict and checker.check(decision.certificate)
        assert decision.certificate["problem"]["target"] == problem.with_parameters(t=value).target.to_json()


def test_locating_the_excluding_mixes_changes_no_value(monkeypatch, no_workers):
    monkeypatch.setattr("exactgames.thresholds.proof._QUICK_SECONDS", 0)
    for name in ("two machines", "three machines", "ellipse", "ball"):  # the last has two maximisers
        payoffs, target, value = KNOWN[name]
        found = threshold(family(payoffs, target), "t", 0, 1).exact
        assert sympy.sympify(found.minimal_polynomial) == sympy.minimal_polynomial(sympy.sympify(value), X)


def test_vertices_that_move():
    diamond = [[f"{sign}t" if i == k else 0 for i in range(3)] for k in range(3) for sign in "+-"]
    assert str(threshold(family(BIASES, {"vertices": diamond}), "t", 0, 1).exact) == "1/4"
    corner = {"vertices": [["1/2", "t"]], "rays": [[-1, 0], [0, -1]]}
    assert str(threshold(family(loads(1, 1), corner), "t", 0, 1).exact) == "3/2 - sqrt(2)"


def test_a_near_miss_of_a_simple_number_is_not_taken_for_it():
    result = threshold(family(loads(1, 1), "max(z1, z2) <= t + 1e-20"), "t", 0, 1)
    assert str(result.exact) == str(F(1, 4) - F(1, 10**20))
    result = threshold(family(loads(1, "1 - 1e-15"), BELOW_T), "t", 0, 1)
    assert result.exact.degree == 2 and result.exact.compare(F(1, 4)) < 0


def test_the_same_verdict_at_both_ends():
    result = threshold(family(loads(1, 1), BELOW_T), "t", 1, 2)
    assert (result.changes, result.lower, result.exact, result.monotone) == (False, None, None, True)
    assert "approachable at both" in repr(result)


def test_monotonicity_is_not_claimed_where_it_fails():
    window = family([[0]], "z1 = t - 1/2")  # approachable at t = 1/2 alone
    assert threshold(window, "t", 0, 1).monotone is False
    wave = threshold(family([["(t - 1)(t - 2)(t - 3)"]], "z1 >= 0"), "t", 0, 7)
    assert wave.monotone is False and str(wave.exact) in ("1", "3")
    assert threshold(family([[0]], "z1 <= -1 or z1 >= t^2 - t"), "t", -1, 2).monotone is False


def test_a_target_that_is_not_convex():
    result = threshold(family([[1, -1], [-1, 1]], "z1 >= t or z1 <= -5"), "t", -1, "2/3", precision="1e-6")
    assert (result.lower, result.exact, result.monotone) == (0, None, True)
    assert_brackets(result, 0, "1e-6")


def test_a_dependence_that_is_not_polynomial():
    result = threshold(family(loads(1, 1), "max(z1, z2) <= 1/t"), "t", 1, 9)
    assert (result.lower, result.exact, result.monotone) == (4, None, False)


@pytest.mark.parametrize(
    ("payoffs", "question", "value"),
    [
        (None, {"kind": "calibration", "grid": 5, "tolerance": "t"}, "1/10"),
        (None, {"kind": "calibration", "grid": 2, "tolerance": "2t", "norm": 1}, "1/8"),
        (loads(1, 1), {"kind": "incomplete-information", "guarantee": ["1/2", "t"]}, "3/2 - sqrt(2)"),
        ([[1, 0], [0, 1]], {"kind": "external-regret", "tolerance": "t - 1/3"}, "1/3"),
        (loads(1, "t"), {"kind": "incomplete-information", "guarantee": ["1/5", "1/5"]}, "None"),
        (None, {"kind": "calibration", "grid": ["t/4", "3/4"], "tolerance": "1/4"}, "None"),
    ],
)
def test_questions(payoffs, question, value):
    result = threshold(family(payoffs, None, question=question), "t", 0, 1, precision="1e-4")
    assert result.settled and result.changes and str(result.exact) == value


def test_undecided_values_do_not_stop_the_search(monkeypatch, no_workers):
    def blind_near(center, radius):
        def partial_decide(game, target, **options):
            if abs(target.support([1, 0]) - center) <= radius:
                return Decision(game=game, target=target)
            return decide(game, target, **options)

        monkeypatch.setattr(search, "decide", partial_decide)
        return threshold(family(loads(1, 1), BELOW_T), "t", 0, 1)

    assert blind_near(F(1, 2), F(1, 10)).upper == F(1, 4)
    assert blind_near(F(1, 4), 0).settled
    wide = blind_near(F(1, 4), F(1, 100))
    assert not wide.settled and F(1, 5) < wide.lower < F(1, 4) < wide.upper < F(1, 3)
    assert blind_near(1, 0).changes is None


CELL = st.tuples(st.integers(-3, 3), st.integers(-3, 3))


@settings(max_examples=20)
@given(
    st.integers(2, 3).flatmap(
        lambda n: st.lists(st.lists(CELL, min_size=n, max_size=n), min_size=2, max_size=2)
    )
)
def test_exact_values_agree_with_z3(payoffs):
    result = threshold(family(payoffs, BELOW_T), "t", -4, 4)
    t, w, y = z3.Real("t"), z3.Real("w"), z3.RealVector("y", len(payoffs[0]))
    solver = z3.SolverFor("QF_NRA")
    solver.add(sum(c * z3.Product([1, *[t] * i]) for i, c in enumerate(result.exact.coefficients)) == 0)
    solver.add(
        t >= str(result.lower), t <= str(result.upper), w >= 0, w <= 1, sum(y) == 1, *(p >= 0 for p in y)
    )
    levels = [sum(p * (w * g[0] + (1 - w) * g[1]) for p, g in zip(y, row)) for row in payoffs]
    assert solver.check(*(level >= t for level in levels)) == z3.sat
    assert solver.check(*(level > t for level in levels)) == z3.unsat


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("s", 0, 1), "did you mean 't'"), (("t", 1, 1), "must differ"), (("t", "a", 1), "the interval")],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(InputError, match=cause):
        threshold(family(loads(1, 1), BELOW_T), *arguments)


def test_the_command(tmp_path):
    path, ends = tmp_path / "loads.json", [tmp_path / "lower.json", tmp_path / "upper.json"]
    path.write_text(json.dumps({"payoffs": loads(1, 2), "target": BELOW_T, "parameters": {"t": 0}}))

    def run(*words):
        return CliRunner().invoke(
            application(("threshold",)), ["threshold", str(path), "t", *map(str, words)]
        )

    result = run("--between", "-1/2", 1, "--precision", "1e-12", "--json", "--certificates", *ends)
    keys = json.loads(result.stdout)
    assert (result.exit_code, keys["exact"], keys["monotone"]) == (0, "6 - 4*sqrt(2)", True)
    assert 0 < F(keys["upper"]) - F(keys["lower"]) <= F(1, 10**12)
    assert all(checker.check(json.loads(end.read_text())) for end in ends)
    assert run("--between", 0, 1, "--precision", 0).exit_code == 2
    assert run("--between", 0, 1, "--time-limit", 0).exit_code == 3
    assert json.loads(run("--between", 1, 2, "--json").stdout)["lower"] is None


def test_a_path_in_place_of_a_problem_is_bad_input():
    with pytest.raises(InputError, match="a Problem is needed"):
        threshold("two-machines", "t", 0, 1)
