import random
from fractions import Fraction

import cvxpy as cp
import numpy as np
import pytest
import sympy
from sympy.abc import u, v

from exactgames.exact.errors import InputError
from exactgames.formats import as_target
from exactgames.model import ConvexSet, Game, box, formula
from tests.front.membership import is_member

z = cp.Variable(3, name="z")
A = np.array([[1, 2, 0], [0, -1, 3]])
P = np.array([[2, 1, 0], [1, 2, 0], [0, 0, 0.5]])
SQUARE = cp.vstack([z, z[::-1], [1, 0, 2]])

CONSTRAINTS = [
    A @ z <= [1, 2],
    z @ A.T >= -1,
    cp.multiply([1, 2, 3], z) / 3 <= 1,
    cp.mean(z) >= 0.1,
    z[[0, 2]] >= z[1],
    cp.cumsum(z) <= 1,
    cp.diff(z) >= 0,
    cp.sum(SQUARE, axis=0) <= [1, 2, 3],
    cp.max(SQUARE[:2], axis=1) <= [1, 1.5],
    cp.reshape(SQUARE, (1, 9), order="F")[0, 1:4] >= 0,
    cp.reshape(SQUARE, (1, 9), order="C")[0, 1:4] >= 0,
    (SQUARE @ P).T[0, 1] + cp.trace(SQUARE) <= 2,
    cp.diag(SQUARE) + cp.sum(cp.upper_tri(SQUARE)) <= 2,
    cp.norm(z, 1) + cp.norm_inf(z - 1) <= 4,
    cp.sum(cp.pos(z)) <= cp.min(z) + cp.minimum(z[0], 1) + 3,
    cp.norm(A @ z - 1) <= z[2] + 3,
    cp.norm(SQUARE[:2], 2, axis=0) <= [2, 1, 3],
    cp.sum_squares(z) <= 2,
    cp.quad_form(z, P) <= 3,
    cp.square(z) <= 2,
    cp.power(z[0], 3) <= z[1] + 2,
    cp.power(z[0], 4) <= z[1] + 2,
    cp.sqrt(z[0]) >= z[1],
    cp.geo_mean(z[:2]) >= z[2],
    cp.SOC(z[0] + 1, z[1:]),
    cp.SOC(np.array([2, 1, 3]), SQUARE[:2]),
    cp.bmat([[z[0] + 1, z[1]], [z[2], 2]]) >> 0,
    cp.diag(z) << P,
]


@pytest.mark.parametrize("constraint", CONSTRAINTS, ids=map(str, range(len(CONSTRAINTS))))
def test_cvxpy_agrees_with_its_own_evaluation(constraint):
    target, draw, seen = as_target(constraint, 3), random.Random(0), set()
    assert isinstance(target, ConvexSet)
    domain = [condition for side in constraint.args for condition in side.domain]
    for _ in range(40):
        point = [Fraction(draw.randint(-200, 200), 101) for _ in range(3)]
        z.value = np.array(point, dtype=float)
        expected = all(np.all(c.violation() <= 1e-9) for c in (*domain, constraint))
        assert is_member(target, point) == expected
        seen.add(expected)
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("constraints", "text"),
    [
        ([z[0] / 3 <= 0.1, cp.mean(z) == 1], "10 z1 <= 3 and z1 + z2 + z3 = 3"),
        (cp.quad_form(z, np.diag([1, 1e-30, 0])) <= 1, "z1^2 + 1e-30 z2^2 <= 1"),
        (
            cp.Variable(3, nonneg=True) <= cp.Parameter(value=2),
            "0 <= min(z1, z2, z3) and max(z1, z2, z3) <= 2",
        ),
        (cp.Variable(3, bounds=[0, 1])[0] <= 1, "0 <= min(z1, z2, z3) and max(z1, z2, z3) <= 1"),
        ([cp.Variable(name="z3") <= 2 * cp.Variable(name="z1"), "z2 = 0"], "z3 <= 2 z1 and z2 = 0"),
    ],
)
def test_cvxpy_is_taken_exactly(constraints, text):
    assert as_target(constraints, 3).same_set(formula(text, 3))


@pytest.mark.parametrize(
    ("thing", "message"),
    [
        (cp.exp(z[0]) <= 1, "exp"),
        (cp.norm(z, 3) <= 1, "Pnorm"),
        (cp.power(z, 1.5) <= 1, "power 1.5"),
        (z <= Fraction(1, 3), "rounded"),
        (z <= Fraction(1, 30011), "rounded"),
        (z <= 10**17 + 1, "rounded"),
        (z <= cp.Parameter(), "no real value"),
        (cp.Variable(3, integer=True) <= 1, "integer"),
        (cp.Variable(2) <= 1, "does not fit"),
        (z <= cp.Variable(3), "does not fit"),
        (z + 1, "a constraint is needed"),
        (u < 1, "closed"),
        (sympy.Ne(u, 1), "closed"),
        (u <= sympy.pi, "pi"),
        (sympy.sin(u) <= 1, "sin"),
        (u <= 1 / 3, "rounded"),
        (u <= 0.1 + 0.2, "rounded"),
        (sympy.Symbol("U") <= 1, "did you mean 'u'"),
        (box([0], [1]), "dimension"),
        (None, "a formula"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_part(thing, message):
    with pytest.raises(InputError, match=message):
        as_target(thing, ["u", "v", "w"])


@pytest.mark.parametrize(
    ("thing", "text"),
    [
        (u / 3 + 0.1 * v <= sympy.Rational(1, 7), "u/3 + v/10 <= 1/7"),
        ([sympy.Eq(u, v), sympy.Max(u, 2 * v) <= sympy.Symbol("t")], "u = v and v <= 1/8"),
        (sympy.sqrt(u**2 + v**2) <= 1, "u^2 + v^2 <= 1"),
        ((sympy.Abs(u) >= 1) | (v >= 0) & (v <= 1), "|u| >= 1 or 0 <= v <= 1"),
        (u <= sympy.Float("1e-400"), "u <= 1e-400"),
        (sympy.true, "0 <= 1"),
        ({"box": {"upper": ["t", None]}}, "u <= 1/4"),
    ],
)
def test_sympy_and_tables(thing, text):
    game = Game([[[0, 0]]], coordinates=["u", "v"])
    assert as_target(thing, game, {"t": "1/4"}).same_set(formula(text, game.coordinates))
