"""Unions and polynomial sets as geometric objects."""

from fractions import Fraction as F
from itertools import product
from random import Random

import pytest
from hypothesis import given, strategies as st

from exactgames.exact.errors import InputError
from exactgames.exact.polynomials import And, Atom, Or, ring
from exactgames.exact.vectors import dot
from exactgames.formulas import formula
from exactgames.formulas.targets import read_target
from exactgames.sets.combinations import closed_set, intersect, union, union_from_json
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.shapes import ball, box, hull
from exactgames.sets.unions import PolyhedralUnion, PolynomialSet
from tests.approach.nonconvex import plane
from tests.approach.nonconvex.problems import with_a_cut

U, V = ring(2).gens()
GRID = list(product([F(k, 2) for k in range(-4, 5)], repeat=2))
randoms = st.integers(0, 10**6).map(Random)


def test_a_condition_gives_the_class_that_fits():
    assert type(closed_set(2, And([Atom(U), Atom(V - 1, "=")]))) is Polyhedron
    assert type(closed_set(2, Or([Atom(U), Atom(V)]))) is PolyhedralUnion
    assert type(closed_set(2, Atom(U * U + V * V - 1))) is PolynomialSet
    assert closed_set(2, Or([])).is_empty
    assert closed_set(2, And([])).contains([7, 7])
    assert type(closed_set(2, And([Or([Atom(U - 1), Atom(-U - 1)]), Atom(U)]))) is Polyhedron


def test_the_normal_form_keeps_the_set():
    condition = And([Or([Atom(U - 1), Atom(U * V, "=")]), Or([Atom(1 - V), Atom(V * V * V - U - 2)])])
    target = closed_set(2, condition)
    for u, v in GRID:
        assert target.contains([u, v]) == ((u >= 1 or u * v == 0) and (v <= 1 or v**3 >= u + 2))


def test_a_blow_up_and_a_strict_inequality_are_refused():
    z = ring(40).gens()
    with pytest.raises(InputError, match="more pieces than the limit"):
        closed_set(40, And([Or([Atom(z[i]), Atom(z[i + 20])]) for i in range(20)]))
    with pytest.raises(InputError, match="strict"):
        closed_set(2, Atom(U, ">"))


def test_curved_and_lifted_sets_combine():
    disc, square, diamond = ball([0, 0], 1), box([0, 0], [2, 2]), ball([1] * 9, 1, norm=1)
    matrix = read_target({"semidefinite": [["u", 1], [1, "v"]]}, ["u", "v"], {})
    both = intersect(union(disc, square, matrix), box(upper=[1, 2]))
    for z in GRID:
        assert (z in both) == ((z in disc or z in square or z in matrix) and z[0] <= 1)
    assert intersect(disc, square).same_set(disc & square)
    lifted = union(diamond, box([5] * 9))
    assert [1] * 8 + [2] in lifted
    assert [1] * 7 + [F(3, 2), F(8, 5)] not in lifted
    with pytest.raises(InputError, match="dimensions"):
        union(disc, diamond)


@given(randoms)
def test_nearest_points_are_nearest_by_z3(random):
    problem = plane.random_problem(random)
    target = union(*map(hull, problem.pieces), hull([[9, 9]]))
    z = [F(random.randint(-4, 12), 8) for _ in "uv"]
    nearest, distance = target.nearest_points(z), target.squared_distance(z)
    assert not plane.meets_open_ball(problem.pieces, z, distance)
    for e in nearest:
        offset = [a - b for a, b in zip(z, e)]
        assert e in target
        assert dot(offset, offset) == distance
    assert set(nearest) == {p.project(z) for p in target.polyhedra if p.squared_distance(z) == distance}


@given(randoms)
def test_the_normal_cone_holds_the_directions_whose_small_ball_misses_the_set(random):
    problem = plane.random_problem(random)
    target, e = union(*map(hull, problem.pieces), hull([[9, 9]])), random.choice(problem.pieces)[0]
    cone = hull([[0, 0]], target.proximal_normal_cone(e))
    for p in random.sample(GRID, 3):
        tiny = [entry / 10**4 for entry in p]
        assert (p in cone) != plane.meets_open_ball(
            problem.pieces, [*map(sum, zip(e, tiny))], dot(tiny, tiny)
        )


def test_a_seam_and_a_reflex_corner_have_no_normal():
    shape = union(box([0, 0], [1, 2]), box([1, 0], [2, 1]))
    assert shape.proximal_normal_cone([1, F(1, 2)]) == ()
    assert shape.proximal_normal_cone([1, 1]) == ()
    assert shape.proximal_normal_cone([1, 0]) == ((0, -1),)
    with pytest.raises(InputError, match="points of the set"):
        shape.proximal_normal_cone([2, 2])
    with pytest.raises(InputError, match="empty"):
        union(box([1, 0], [0, 0]), box([0, 1], [0, 0])).nearest_points([0, 0])


@given(randoms)
def test_same_set_ignores_order_and_cuts_but_not_a_point(random):
    problem = plane.random_problem(random)
    far = hull([[9, 9]])
    target = union(problem.target, far)
    assert target.same_set(union(far, with_a_cut(problem, random.random()).target))
    assert target.same_set(union_from_json(target.to_json()["union"], 2))
    assert not target.same_set(union(target, hull([[9, 8]])))
    assert not union(target, hull([[9, 8]])).same_set(target)


def test_same_set_for_polynomials():
    first = formula("z1^2 + z2^2 >= 1 and z1 >= 0 or z2 >= 3", 2)
    assert first.same_set(formula("z2 >= 3 or 2z1 >= 0 and 3z1^2 + 3z2^2 >= 3", 2))
    assert first.same_set(union_from_json(first.to_json()["union"], 2))
    assert not first.same_set(formula("z1^2 + z2^2 >= 2 and z1 >= 0 or z2 >= 3", 2))
    assert str(formula("z1^2 + z2^2 = 1/2 and z2 >= 0", 2)) == "{2 z1^2 + 2 z2^2 - 1 = 0, z2 >= 0}"
