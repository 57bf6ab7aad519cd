"""What people type is read as they mean it, or refused with the cause."""

import pytest
import sympy

from exactgames import InputError, Lemma

NAMES = {"vectors": "u v", "random": "g", "numbers": "c"}


def read(claim, **names):
    return Lemma.from_table({**NAMES, "claim": claim, **names}, infer=True).to_json()["claim"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("-x^2 <= 2^-x", "-(x^2) <= 2^(-x)"),
        ("x^2y > a/b/d", "(x^2)*y > (a/b)/d"),
        ("x log x + 1 >= y/log 2", "x*log(x) + 1 >= y/log(2)"),
        ("(exp x)^2 > 1/√n", "exp(x)^2 > 1/sqrt(n)"),
        ("|x| + 2|y| >= ||x| - |y||", "abs(x) + 2abs(y) >= abs(abs(x) - abs(y))"),
        ("|x||y| >= |x|^2 y|z|", "abs(x)*abs(y) >= abs(x)^2*y*abs(z)"),
        ("|E| > E*L", "abs(E) > E*L"),
        ("x, y, z > 0", "x > 0 and y > 0 and z > 0"),
        ("a <= b >= d", "a <= b and b >= d"),
        ("x > 0 or y > 0 and z > 0", "x > 0 or (y > 0 and z > 0)"),
        ("0<=2<u, v - u>", "0 <= 2dot(u, v - u)"),
        ("<u,v>=0", "dot(u, v) = 0"),
        ("c < 1, norm(v) > 1", "c < 1 and norm(v) > 1"),
        ("||u|| c ||v||_2 >= ‖u‖₂²", "norm(u)*c*norm(v) >= norm(u)^2"),
        ("u != v and 0 != u", "norm(u - v) > 0 and norm(-u) > 0"),
        ("E‖g‖² + 1 >= E<g, u>", "E[norm(g)^2] + 1 >= E[dot(g, u)]"),
        ("2e-3 < xᵢ + x'", "1/500 < xᵢ + x'"),
    ],
)
def test_notation_from_paper(typed, meant):
    assert read(typed) == read(meant)


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("x > 0 => x^2 > 0", "column 7: => is ambiguous"),
        ("x^+ - x >= 0", "positive part"),
        ("x^- + x >= 0", "positive part"),
        ("(x)_+ - x >= 0", "positive part"),
        ("x^1/2 >= 0", r"x\^\(1/2\)"),
        ("log x y > 0", "in brackets"),
        ("log^2 x > 0", "in brackets"),
        ("exp -x > 0", "in brackets"),
        ("|2|x| - 1| >= 0", "paired in two ways"),
        ("2e1 < e1", "ambiguous beside the name e1"),
        ("x[1] <= x", "no indices"),
        ("||w|| >= 0", "--vectors w"),
        ("norm(c*w) >= 0", "--vectors w"),
        ("E[c*X] > 0", "--random X"),
        ("E[c] > 0", "expectation"),
        ("E|X| >= 0", "expectation"),
        ("E‖g‖ ‖u‖ >= 0", "expectation"),
        ("‖u‖₁ >= 0", "ambiguous"),
        ("2ⁿ > 1", "ambiguous"),
        ("Σ x_i > 0", "written out"),
        ("ℯ^x > 0", r"exp\(x\)"),
        ("x_1y > 0", "ambiguous"),
        ("x_ty > x_t + y", r"x_t\*y"),
        ("x₁ > x_1", "spelled differently"),
        ("0 <= x, y <= 1", "comma is ambiguous"),
        (sympy.Symbol("q", real=False) + sympy.Symbol("x") > 0, "real=False"),
        (sympy.Symbol("x") / 3.0 <= 1, "1/3 rounded"),
        (sympy.Piecewise((1, sympy.Symbol("x") > 0), (-1, True)) >= 0, "Piecewise"),
    ],
)
def test_what_has_two_readings_is_refused(typed, complaint):
    with pytest.raises(InputError, match=complaint):
        read(typed)


def test_a_variable_e_beside_a_power_of_ten():
    assert read("2e - 3 < 1e-3", numbers="e") == "2*e - 3 < 1/1000"
    assert read("norm(e) < 2e-3", vectors="e") == "‖e‖ < 1/500"
    with pytest.raises(InputError, match="beside the name e"):
        read("2e-3 < 1", numbers="e")


def test_a_first_power_is_not_written_like_a_root():
    assert read("x^p/2 > 0", parameters={"p": 1}) == "x^(1)/2 > 0"
