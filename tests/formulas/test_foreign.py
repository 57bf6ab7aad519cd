import random
from fractions import Fraction

import cvxpy as cp
import numpy as np
import pytest
import sympy
from hypothesis import given, reject, settings, strategies as st
from sympy.abc import u, v

import exactgames
from exactgames.exact.errors import InputError
from exactgames.formats.problems import load_problem
from exactgames.formulas import formula
from exactgames.model.chain import Chain
from exactgames.model.game import Game
from exactgames.model.question import as_target
from exactgames.sets.convex import ConvexSet
from exactgames.sets.shapes import box
from tests.formulas.membership import is_member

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
        (cp.power(z, 1.5) <= 1, "[Pp]ower 1.5"),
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
        (sympy.false, "1 <= 0"),
        ({"box": {"upper": ["t", None]}}, "u <= 1/4"),
    ],
)
def test_sympy_and_tables(thing, text):
    game = Game([[[0, 0]]], coordinates=["u", "v"])
    assert as_target(thing, game, {"t": "1/4"}).same_set(formula(text, game.coordinates))


p, q = sympy.symbols("u v", nonnegative=True)
w = cp.Variable(2)
MACHINES = Game([[[1, 0], [0, 0]], [[0, 0], [0, 1]]], coordinates=["u", "v"])


@pytest.mark.parametrize(
    ("thing", "text"),
    [
        ([p >= 0, q >= 0, p + q <= 1], "u >= 0, v >= 0, u + v <= 1"),
        (sympy.Abs(p) + v <= 1, "u >= 0, u + v <= 1"),
        (sympy.Symbol("u", nonpositive=True) >= v, "v <= u <= 0"),
        (sympy.Symbol("u", negative=False) <= v, "0 <= u <= v"),
        (sympy.Symbol("u", real=True) <= sympy.Symbol("t", positive=True), "u <= 1/4"),
        ({"union": [p <= 1, q <= 1]}, "u >= 0 and v >= 0 and (u <= 1 or v <= 1)"),
        (u <= sympy.Float(0.7071067811865476), "u <= 0.7071067811865476"),
        (cp.geo_mean(w, [1, 0]) >= 0.5, "u >= 1/2"),
        (cp.geo_mean(w, [0, 3]) >= 0.5, "v >= 1/2"),
        (cp.geo_mean(w, [2, 2]) >= 0.5, "u v >= 1/4, u >= 0, v >= 0"),
        (w[0] ** 2.0 <= 1, "u^2 <= 1"),
        (np.array([0, 1]) @ cp.sqrt(w) >= 0, "u >= 0, v >= 0"),
        (sum(w[0] for _ in range(70)) <= 7, "u <= 1/10"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_implicit_is_kept(thing, text):
    target, expected = as_target(thing, MACHINES, {"t": "1/4"}), formula(text, MACHINES.coordinates)
    grid = [(Fraction(a, 4), Fraction(b, 4)) for a in range(-5, 6) for b in range(-5, 6)]
    assert target.same_set(expected) or all(is_member(target, z) == (z in expected) for z in grid)


@pytest.mark.parametrize(
    ("thing", "message"),
    [
        (sympy.Symbol("u", integer=True) <= 1, "'u' is assumed integer=True"),
        (sympy.Symbol("u", positive=True) <= 1, "positive=True"),
        (sympy.Symbol("u", nonzero=True) <= 1, "nonzero=True"),
        (sympy.Symbol("u", rational=True) <= 1, "rational=True"),
        (u <= sympy.Symbol("t", integer=True), "integer=True, but its value is not"),
        (p >= 0, "into True"),
        ([p >= 0, q <= 1], "may have been on 'u'"),
        ([p <= 1, u >= -1], "two different sympy symbols are named 'u'"),
        (u == v, "Eq"),
        (sympy.Interval(0, 1), "a relation"),
        (sympy.Matrix([u]), "a relation"),
        (u <= sympy.Float(1 + 2**-50), "may mean that decimal"),
        (cp.Variable(name="u") <= cp.Variable(name="u"), "two different cvxpy variables"),
        (cp.geo_mean(w, [1, 2]) >= 1, "weights 1, 2"),
        (cp.geo_mean(w, [1, 1.0001]) >= 1, "weights"),
        (cp.Variable(2, boolean=True) <= 1, "boolean"),
        (cp.Variable(2, pos=True) <= 1, "pos"),
        (cp.transforms.indicator([w >= 0]) <= 1, "indicator"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_taken_whole_is_refused(thing, message):
    with pytest.raises(InputError, match=message):
        as_target(thing, MACHINES, {"t": "1/4"})


@pytest.mark.parametrize("square", [[p <= 0.25, q <= 0.25], w <= 0.25], ids=["sympy", "cvxpy"])
def test_functions_take_constraints_directly(square):
    assert exactgames.decide(MACHINES, square).approachable
    assert exactgames.bset(MACHINES, square).b_set
    assert exactgames.margin(MACHINES, square).upper == 0
    assert exactgames.make_strategy("blackwell", MACHINES, square).target.contains(["1/4", 0])


def test_a_threshold_of_a_sympy_target():
    problem = load_problem("two-machines", target=sympy.Max(u, v) <= sympy.Symbol("t"))
    assert problem.joint_target("t").same_set(formula("max(z1, z2) <= z3", 3))


def sympy_relations(symbols):
    leaves = st.sampled_from([*symbols, *symbols, *map(sympy.S, (1, -2, 0.5)), sympy.Rational(1, 3)])
    binary = st.sampled_from([sympy.Add, sympy.Mul, sympy.Max, sympy.Min, lambda a, b: a - b])
    unary = st.sampled_from([sympy.Abs, lambda a: a**2, lambda a: sympy.sqrt(a**2 + 1)])

    def grown(parts):
        return st.builds(lambda f, *xs: f(*xs), binary, parts, parts) | st.builds(
            lambda f, x: f(x), unary, parts
        )

    quantities = st.recursive(leaves, grown, max_leaves=3)
    relations = st.builds(
        lambda f, *xs: f(*xs), st.sampled_from([sympy.Le, sympy.Ge]), quantities, quantities
    )
    return st.lists(relations | st.builds(sympy.Or, relations, relations), min_size=1, max_size=2)


@settings(max_examples=100)
@given(st.data())
def test_sympy_agrees_with_its_own_evaluation(data):
    facts = st.sampled_from(["real", "nonnegative", "nonpositive"])
    assumed = {name: data.draw(facts) for name in "uv"}
    symbols = [sympy.Symbol(name, **{fact: True}) for name, fact in assumed.items()]
    relations = data.draw(sympy_relations(symbols))
    try:
        target = as_target(relations, ["u", "v"])
    except InputError:
        reject()
    used, draw = set().union(*(relation.free_symbols for relation in relations)), random.Random(0)
    for _ in range(6):
        point = [Fraction(draw.randint(-20, 20), 8) for _ in symbols]  # floats are exact on eighths
        values = dict(zip(symbols, map(sympy.Rational, point)))
        allowed = all(getattr(values[x], f"is_{assumed[x.name]}") for x in used)
        assert is_member(target, point) == (allowed and all(r.xreplace(values) for r in relations))


def parts(expression):
    return [expression, *(part for argument in expression.args for part in parts(argument))]


AXES = st.sampled_from([None, 0, 1])
STEPS = st.one_of(
    st.sampled_from(
        [
            cp.abs, cp.pos, cp.neg, cp.square, cp.sqrt, cp.sum_squares, cp.diag, cp.trace, cp.upper_tri, cp.cumsum,
            lambda x: x.T, lambda x: -x / 4, lambda x: x[::-1], lambda x: x[1], lambda x: x[:, [1, 0]],
            lambda x: x**3, lambda x: x @ np.array([[1, 2], [0, -1]]), lambda x: np.array([2, -1]) @ x,
            lambda x: x + np.array([[1], [-1]]), lambda x: cp.multiply(x, np.array([1, -2])),
            lambda x: cp.maximum(x, np.array([0.5, -1])), lambda x: cp.hstack([x, 1 - x]),
            lambda x: cp.vstack([x, 2 * x]), lambda x: cp.Parameter(value=-1.5) * x,
            lambda x: cp.vec(x, order="F"), lambda x: cp.vec(x, order="C"), lambda x: cp.diag(x, 1),
            lambda x: cp.reshape(x, (2, -1), order="F"), lambda x: cp.quad_over_lin(x, 2),
            lambda x: cp.geo_mean(x), lambda x: cp.geo_mean(x, [0, 1]), lambda x: cp.geo_mean(x, [0, 1, 0, 1]),
            lambda x: cp.geo_mean(x, axis=1),
        ]
    ),
    st.builds(
        lambda f, axis, keep: lambda x: f(x, axis=axis, keepdims=keep),
        st.sampled_from([cp.sum, cp.max, cp.min, cp.mean, cp.norm1, cp.norm_inf, cp.pnorm]), AXES, st.booleans(),
    ),
)  # fmt: skip


@settings(max_examples=250)
@given(
    st.sampled_from(
        [{}, {"nonneg": True}, {"nonpos": True}, {"bounds": [np.array([-1, -np.inf]), np.ones(2)]}]
    ),
    st.booleans(),
    st.lists(STEPS, min_size=1, max_size=3),
    st.sampled_from([lambda x: x <= 1, lambda x: x >= 0.5, lambda x: x <= np.array([0.5, 2])]),
)
@pytest.mark.filterwarnings("ignore")
def test_random_cvxpy_expressions_agree_with_their_own_evaluation(attributes, is_matrix, steps, compared):
    x = cp.Variable(2, **attributes)
    expression = cp.vstack([x, cp.hstack([1 - x[1], 2 * x[0]])]) if is_matrix else x
    try:
        for step in steps:
            expression = step(expression)
        constraint = compared(expression)
        conditions = [*expression.domain, constraint]
        x.save_value(np.ones(2))
        assert all(np.shape(part.value) == part.shape for part in parts(constraint.expr))
    except Exception:  # cvxpy refuses these shapes, or its own evaluation does not keep to them
        reject()
    try:
        target = as_target(constraint, 2)
    except InputError:
        reject()
    draw = random.Random(0)
    for _ in range(8):
        point = [Fraction(draw.randint(-200, 200), 101) for _ in range(2)]
        x.save_value(np.array(point, dtype=float))  # as a solver does, without the check of attributes
        expected = all(np.all(c.violation() <= 1e-9) for c in conditions)
        assert is_member(target, point) == expected


@pytest.mark.parametrize(
    ("number", "meaning"),
    [
        (sympy.Float(0.1), Fraction(1, 10)),
        (sympy.Float(0.1234567890123456), Fraction("0.1234567890123456")),
        (sympy.Float("0.1", 50), Fraction(1, 10)),
        (sympy.Float("0.123", 3), Fraction(123, 1000)),
        (sympy.Float("1.000000000000000000001", 50), 1 + Fraction(1, 10**21)),
        (sympy.Float("1e400", 15), 10**400),
        (sympy.Float(1 + 2**-50), None),
        (sympy.Float(1 / 3), None),
        (sympy.Float(0.1, 30), None),
        (sympy.Float(0.1, 70), None),
        (sympy.Float(1, 30) + sympy.Float("1e-30", 30), None),
        *((sympy.Rational(2, 3).evalf(digits), None) for digits in range(2, 40)),
    ],
)
def test_sympy_floats_are_read_alike_everywhere(number, meaning):
    readers = [
        lambda: Game([[number]]).payoffs[0][0][0],
        lambda: as_target(u <= number, ["u"]).support([1]),
        lambda: Chain([[0, number * u], [1, 0]], parameters={"u": 1}).entry(0, 1),
    ]
    for read in readers:
        if meaning is None:
            with pytest.raises(InputError, match="rounded"):
                read()
        else:
            assert read() == meaning


def test_a_symbolic_chain_keeps_to_its_symbols():
    with pytest.raises(InputError, match="two different sympy symbols"):
        Chain([[0, u], [p, 0]])
