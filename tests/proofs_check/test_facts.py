"""Facts are exact, and the symbolic ones are never true by accident."""

from fractions import Fraction
from types import SimpleNamespace

import pytest
import sympy
import z3
from hypothesis import given, strategies as st
from sympy import Rational, exp, log, sqrt, symbols

from exactgames.exact import balls
from proofs_check import agree, at_most, below, equal, for_all, holds, identity, misreading, vectors

n, x, y = symbols("n x y")
TINY = Fraction(1, 10**400)


@pytest.mark.parametrize(
    ("fact", "verdict"),
    [
        (at_most(1 + TINY, 1), False),
        (at_most(1, 1), True),
        (below(1, 1), False),
        (at_most(sqrt(2) + sqrt(3), sqrt(5 + 2 * sqrt(6)) - TINY), False),
        (equal((1 + sqrt(2)) ** 2, 3 + 2 * sqrt(2)), True),
        (equal(log(6), log(2) + log(3)), True),
        (below(exp(sympy.pi * sqrt(163)), 640320**3 + 744), True),
        (at_most(balls.sqrt(2) ** 2, 2), None),
        (equal([1, [2, 3]], (1, (2, 3))), True),
        (equal([1, 2], [1, 2, 3]), False),
        (holds(None, "it ends"), None),
        (agree(False, None, "both"), None),
        (agree(False, False, "both"), True),
        (misreading(at_most(2, 1)), True),
        (misreading(at_most(1, 2)), False),
        (misreading(holds(None, "it ends")), None),
    ],
)
def test_comparisons(fact, verdict):
    assert fact.holds is verdict


@pytest.mark.parametrize("number", [0.5, sympy.Float("0.5") * sqrt(2), x])
def test_floats_and_symbols_are_no_numbers(number):
    with pytest.raises(TypeError):
        at_most(number, 1)


@pytest.mark.parametrize("prove", [identity, lambda left, right: for_all(left, right, {x: (0, 1)})])
def test_floats_prove_nothing(prove):
    with pytest.raises(TypeError, match="float"):
        prove((0.5 + 1e-20) * x, x / 2)


def test_a_fact_is_no_truth_value():
    with pytest.raises(TypeError):
        bool(at_most(2, 1))


def test_a_bound_is_vacuous_from_the_trivial_one_up():
    assert [at_most(0, bound, trivial=1).vacuous for bound in (1 - TINY, 1, 2)] == [False, True, True]


def test_a_number_of_any_length_is_printed():
    assert "≈" in str(at_most(Fraction(10**5000 + 1, 10**5000), 1))


def test_vectors_are_not_confined_to_a_plane():
    triple = vectors("u v w")
    gram = sympy.Matrix(3, 3, lambda i, j: triple[i].dot(triple[j]))
    assert identity(gram.det(), 0).holds is False


def test_identities():
    assert identity((x**2 - y**2) / (x - y), x + y).general
    assert not identity(x + x, 2 * x, K=2).general
    assert identity(x + TINY, x).holds is False
    assert identity(sympy.Abs(x), x).holds is False
    assert identity(sympy.Matrix([x, y]), sympy.Matrix([x, x])).holds is False


@pytest.mark.parametrize(
    ("left", "right", "ranges", "verdict"),
    [
        (0, (x - y) ** 2, {}, True),
        (0, x, {}, False),
        (0, x * y, {x: (0, None)}, False),
        (0, x * y, {x: (None, 0), y: (None, x)}, True),
        (x**2, x, {x: (0, 1)}, True),
        (x**2, x, {x: (0, 2)}, False),
        (0, x**2, {x: (None, None)}, True),
        (1 / (x - 2), 0, {x: (0, None)}, False),
        (0, (sympy.I * x) ** 2, {x: (0, 1)}, False),
        (x, 1, {y: (0, 2), x: (y, 1)}, True),
        (x, y, {x: (0, y), y: (0, 1)}, True),
        (n, 10**9, {n: (1, None)}, False),
        (0, x**2 - x + Rational(1, 3), {x: (0, None)}, True),
        (x * (1 - x), Rational(1, 3), {x: (0, 1)}, True),
        (sympy.log(x), x - 1, {}, True),
        (sympy.exp(x), 1 + x, {}, False),
        (0, 1 / x, {x: (0, 1)}, True),
        (0, x**y, {x: (1, 2)}, True),
        (x, sympy.pi, {x: (0, 3)}, True),
        (x, sympy.pi, {x: (0, 4)}, False),
        (sympy.sin(x), 1, {}, None),
    ],
)
def test_inequalities(left, right, ranges, verdict):
    assert for_all(left, right, ranges).holds is verdict


def test_an_empty_range_proves_nothing():
    fact = for_all(1, x, {x: (1, 0)})
    assert fact.vacuous and not fact.general


def test_the_word_of_z3_is_no_proof(monkeypatch):
    answer = SimpleNamespace(holds=True, evidence="solver", is_contradictory=False, counterexample=None)
    monkeypatch.setattr("proofs_check.kit.symbolic.prove", lambda *_, **__: answer)
    assert for_all(0, x**2, {}).holds is None


def test_a_counterexample_to_an_induction_is_an_integer():
    k = symbols("k", integer=True)
    assert for_all(0, k * (k - 1), {k: (0, None)}).holds is not False


@given(
    st.lists(st.integers(-3, 3), min_size=4, max_size=4), st.integers(-2, 2), st.sampled_from([None, 1, 3])
)
def test_inequalities_agree_with_z3(weights, low, width):
    def cubic(t):
        return sum(weight * t**power for power, weight in enumerate(weights) if power) + weights[0]

    high, t = width and low + width, z3.Real("t")
    solver = z3.Solver()
    solver.add(cubic(t) > 0, t >= low, *[t <= high] if width else [])
    verdict = for_all(cubic(x), 0, {x: (low, high if width else None)}).holds
    assert verdict is (solver.check() == z3.unsat)
