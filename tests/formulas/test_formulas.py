"""The translation of formulas into sets is trusted, so it is compared with direct evaluation and with Z3."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
import z3

from exactgames.exact.errors import InputError
from exactgames.formulas import formula
from exactgames.formulas.targets import read_target, semidefinite
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.shapes import ball
from tests.formulas.membership import holds, is_member

NAMES = ["u", "v", "w"]
GRID = [Fraction(k, 2) for k in range(-4, 5)]


def kind(target):
    if not isinstance(target, ConvexSet):
        return "not convex"
    return ("lifted " if target.auxiliary else "") + ("flat" if isinstance(target, Polyhedron) else "curved")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("max(u, v) + |w| <= min(1, 2u)", "flat"),
        ("u^2 <= 4 and (v - w)^2 <= 0", "flat"),
        ("u^2 >= 1, u >= 0", "flat"),
        ("u v >= 0, u >= 0, v >= 0", "flat"),
        ("u <= 1 or 1 <= 0", "flat"),
        ("u^2 + v^2 >= 0", "flat"),
        ("u² + 2v² - u v <= 1 + w", "curved"),
        ("abs(u)^2 + norm(v, w)^2 <= 1", "curved"),
        ("norm(u, v - 1) <= 2w + 1", "curved"),
        ("norm(u, v) <= sqrt(2)", "curved"),
        ("max(u^2, v^2 + w) <= 1", "curved"),
        ("u v >= 1/2, u >= 0", "curved"),
        ("u v >= 1/2, v <= 0", "curved"),
        ("u v >= 1, u + v >= -1", "curved"),
        ("sqrt(u v) >= 1, u >= 0", "curved"),
        ("u(v + w) <= v w, 0 <= u <= min(v, w)", "curved"),
        ("norm(u, v) + norm(v, w) + norm(u - 1, w) <= 4", "lifted curved"),
        ("u^4 + (v - 1)^6 + |w|^3 <= 2", "lifted curved"),
        ("max(u, 0)^2 + max(v, 0)^2 <= 1", "lifted curved"),
        ("sqrt(u) + sqrt(v) >= w", "lifted curved"),
        ("u v >= 0, u >= 0", "not convex"),
        ("u v >= w^2 and u >= 0", "not convex"),
        ("u v >= 1/2", "not convex"),
        ("u v >= 1, u + v >= -2", "not convex"),
        ("u^2 + v^2 = 1", "not convex"),
        ("u^2 + v^2 <= w^2", "not convex"),
        ("u^3 <= v", "not convex"),
        ("u^2 >= v", "not convex"),
        ("(u^2 - 1)^2 <= v", "not convex"),
        ("max(u, v) >= 1", "not convex"),
        ("|u| = v", "not convex"),
        ("sqrt(u) <= v", "not convex"),
        ("sqrt(u^2 - 1) <= v", "not convex"),
    ],
)
def test_recognition(text, expected):
    assert kind(formula(text, NAMES)) == expected


def test_makespan_is_convex():
    text = "z1(z3 + z4) <= z3 z4 and z2(z3 + z4) <= z3 z4 and 0 <= z1 <= z3 and 0 <= z2 <= z4"
    assert kind(formula(text, 4)) == "curved"


def test_auxiliary_variables_only_past_the_limit_on_facets():
    small, large = (formula(" + ".join(f"|z{i + 1}|" for i in range(d)) + " <= 1", d) for d in (8, 30))
    assert small.same_set(ball([0] * 8, 1, norm=1))
    assert large.auxiliary == 30
    assert ["-1/30"] * 30 in large and ["-1/29"] * 30 not in large
    assert not formula(f"max({', '.join(f'{k}u + {k * k}v' for k in range(400))}) <= 1", NAMES).auxiliary


def test_tables_and_formulas_are_considered_together():
    branch = read_target(
        {"intersection": [{"constraints": ["z1*z2 >= 1"]}, {"box": {"upper": [0, None]}}]}, 2
    )
    assert kind(branch) == "curved" and is_member(branch, (-1, -1)) and not is_member(branch, (1, 1))


def test_matrix_inequalities():
    target = semidefinite([["u", "w/2"], ["w/2", "v + t"]], NAMES, {"t": 1})
    for u, v, w in product(GRID[::2], repeat=3):
        assert is_member(target, (u, v, w)) == (min(u, v + 1) >= 0 and 4 * u * (v + 1) >= w * w)
    for matrix, message in [
        ([["u", 1], [2, "v"]], "symmetric"),
        ([["u v"]], "affine"),
        ([["u", 1]], "square"),
    ]:
        with pytest.raises(InputError, match=message):
            semidefinite(matrix, NAMES)


def affine(draw):
    terms = [f"{draw.choice([-2, -1, 1, 1])}*{name}" for name in draw.sample(NAMES, draw.randint(1, 2))]
    return f"({' + '.join(terms)} + {draw.randint(-1, 1)})"


def term(draw, depth, sign):
    """Mostly a convex function if the sign is 1, and a concave one if it is -1, but with lapses."""
    if depth == 0 or draw.random() < 0.2:
        return affine(draw)
    sign = -sign if draw.random() < 0.15 else sign
    a, b, opposite = (term(draw, depth - 1, s) for s in (sign, sign, -sign))
    x, y = affine(draw), affine(draw)
    shared = [f"({a} + {b})", f"({a} - {opposite})", f"(-2*{opposite})"]
    if sign < 0:
        return draw.choice([*shared, f"min({a}, {b})", f"sqrt({a})", f"sqrt({x}*{y})", f"({x}*{y})"])
    powers = [f"{base}**{draw.randint(2, 5)}" for base in (x, a, f"max({a}, 0)", f"abs({x})")]
    roots = [f"norm({x}, {y})", f"norm({a}, abs({y}))", f"sqrt({x}**2 + {draw.randint(-1, 2)})"]
    return draw.choice([*shared, f"max({a}, {b})", f"abs({a})", *(f"({p})" for p in powers), *roots])


def compare_with_direct_evaluation(seed, points=10):
    draw = random.Random(seed)
    relation = draw.choice(["<="] * 6 + [">=", "="])
    comparisons = [(term(draw, 2, 1), relation, f"{term(draw, 1, -1)} + {draw.randint(0, 4)}")]
    comparisons += [(affine(draw), ">=", "0") for _ in range(draw.choice([0, 0, 1, 2]))]
    word, combine = draw.choice([(" and ", all)] * 5 + [(" or ", any)])
    text = word.join(map(" ".join, comparisons))
    try:
        target = formula(text, NAMES)
    except InputError as error:
        assert "limit" in str(error)
        return "refused"
    for _ in range(points):
        point = draw.choices(GRID, k=3)
        assert is_member(target, point) == combine(holds(*c, point) for c in comparisons), (text, point)
    return kind(target)


def test_membership_agrees_with_direct_evaluation():
    kinds = Counter(map(compare_with_direct_evaluation, range(250)))
    assert min(kinds[name] for name in ("flat", "curved", "lifted curved", "not convex")) >= 20, kinds


def compare_nappes_with_z3(seed):
    """A double cone within a polyhedron is taken as convex exactly if one half lies in the other there."""
    draw = random.Random(seed)
    u, v, w = z3.Reals("u v w")
    square = draw.choice(["1", "w**2", "2*w**2 + 1", "3*w**2", "0"])
    sides = [affine(draw) for _ in range(draw.randint(1, 3))]
    target = formula(" and ".join([f"u*v >= {square}", *(f"{side} >= 0" for side in sides)]), NAMES)
    names = {"u": u, "v": v, "w": w}
    inside = [
        u * v >= eval(square.replace("w**2", "w*w"), names),
        *(eval(side, names) >= 0 for side in sides),
    ]
    meets = [z3.SolverFor("QF_NRA").check(*inside, half) == z3.sat for half in (u + v > 0, u + v < 0)]
    assert isinstance(target, ConvexSet) == (not all(meets)), (square, sides)
    for point in (draw.choices(GRID, k=3) for _ in range(30)):
        expected = holds("u*v", ">=", square, point) and all(holds(side, ">=", "0", point) for side in sides)
        assert is_member(target, point) == expected
    return all(meets)


def test_choice_of_nappe_agrees_with_z3():
    assert 20 < sum(map(compare_nappes_with_z3, range(150))) < 130
