"""Best constants, against values that are published or follow from elementary calculus."""

from fractions import Fraction

import pytest
import sympy

import exactgames as eg
from exactgames.limits.deadline import Deadline
from exactgames.thresholds.lemmas.estimate import Counterexample
from exactgames.thresholds.lemmas.family import LemmaFamily
from exactgames.thresholds.lemmas.proof import prove_best


def lemma(claim, *given, **keys):
    return eg.Lemma.from_table(
        {"claim": claim, "given": list(given), "parameters": {"c": 1}, **keys}, infer=True
    )


@pytest.mark.parametrize(
    ("subject", "value"),
    [
        (eg.load("best-variance"), "1/4"),
        (eg.load("best-prod"), "4*log(2) - 2"),
        (eg.load("best-hoeffding"), "1/8"),
        (eg.load("best-norms"), "sqrt(2)"),
        (eg.load("best-regret-two"), "1"),
        (eg.load("best-regret-three"), "2"),
        (lemma("x - x^3 <= c", "0 <= x <= 1"), "2/(3*sqrt(3))"),
        (lemma("x/(1 + x) <= c", "x >= 0"), "1"),
        (lemma("x^2 + y^2 >= c*x*y"), "2"),
        (lemma("x^2 <= 4", "0 <= x <= c"), "2"),
        (lemma("norm(u + v)^2 <= c(norm(u)^2 + norm(v)^2)", vectors="u v"), "2"),
        (lemma("E[norm(g - E[g])^2] <= c*E[norm(g)^2]", random="g"), "1"),
    ],
)
def test_exact_constants(subject, value):
    (name,) = subject.parameters
    result = eg.threshold(subject, name, 0, 3)
    assert sympy.simplify(sympy.sympify(result.to_json()["exact"]) - sympy.sympify(value)) == 0
    assert result.lower <= sympy.sympify(value) <= result.upper
    assert result.settled
    for end, answer in zip(result.values, result.decisions):
        assert eg.verify(answer.certificate, subject, parameters={name: end}).valid
    assert all(eg.verify(part.certificate).valid for part in result.exact_lemmas)
    assert "At the exact value" in eg.render(result, "md")


def test_a_strict_claim_has_no_least_constant():
    result = eg.threshold(lemma("p(1 - p) < c"), "c", 0, 1)
    assert result.exact is None
    assert result.lower <= Fraction(1, 4) < result.upper
    assert result.settled


def test_a_simple_neighbour_is_not_taken_for_the_constant():
    for hair in ("+ 1e-20", "- 1e-20"):
        assert str(eg.threshold(lemma(f"p(1 - p) {hair} <= c"), "c", 0, 1).exact) != "1/4"


def test_a_point_that_is_not_the_worst_proves_nothing():
    family = LemmaFamily.of(lemma("p(1 - p) <= c"), "c", -1)
    found = Counterexample({"p": "1/3"}, 0, Fraction(2, 9) - Fraction(1, 10**12))
    assert prove_best(family, found, Fraction(2, 9), Deadline.after(20)) is None


def test_one_verdict_at_both_ends():
    result = eg.threshold(lemma("p(1 - p) <= c"), "c", 1, 2)
    assert (result.changes, result.monotone) == (False, True)
    assert not eg.threshold(lemma("c^2 >= 1"), "c", -2, 2).monotone


def test_a_parameter_that_follows_the_other_is_bisected():
    linked = lemma("p(1 - p) <= d", parameters={"c": 1, "d": "2c"})
    result = eg.threshold(linked, "c", 0, 1, precision="1/100")
    assert result.lower < Fraction(1, 8) <= result.upper


def test_without_time():
    assert eg.threshold(eg.load("best-prod"), "c", 0, 1, time_limit=0).changes is None
