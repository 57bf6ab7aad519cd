"""Polyhedra, against the conditions that characterise each answer."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import assume, given, strategies as st

from exactgames import InputError, Polyhedron, Target, ball, box, halfspaces, hull, linear_program
from exactgames.exact.vectors import dot
from exactgames.sets.shapes import _lifted_hull

small = st.integers(-3, 3)
points = st.tuples(small, small, small)
polyhedra = st.lists(st.tuples(points, small), max_size=6).map(
    lambda rows: halfspaces([a for a, _ in rows], [b for _, b in rows], 3)
)


def in_hull(z, vertices, rays):
    columns = [(*v, 1) for v in vertices] + [(*r, 0) for r in rays]
    rows, goal = list(zip(*columns)), [*z, 1]
    both = [*rows, *([-entry for entry in row] for row in rows)]
    return (
        linear_program([0] * len(columns), both, goal + [-g for g in goal], nonnegative=True).status
        == "optimal"
    )


@given(st.lists(points, min_size=1, max_size=6), st.lists(points, max_size=3))
def test_hull_has_the_points_that_a_linear_program_finds(vertices, rays):
    shape, lifted = hull(vertices, rays), _lifted_hull(vertices, rays)
    midpoints = [
        [Fraction(a + b, 2) for a, b in zip(v, w)] for v, w in product(vertices[:3], [*vertices[3:], *rays])
    ]
    for z in [*midpoints, *product((-1, 0, 2), repeat=3)]:
        assert (z in shape) == (z in lifted) == in_hull(z, vertices, rays)
    assert lifted.project([4, -5, 1]) == shape.project([4, -5, 1])
    assert lifted.unlifted.same_set(shape)


@given(polyhedra, points)
def test_projection_meets_the_variational_inequality(shape, z):
    assume(not shape.is_empty)
    nearest = shape.project(z)
    normal = [a - b for a, b in zip(z, nearest)]
    assert nearest in shape
    assert shape.support(normal) == dot(normal, nearest)
    assert shape.squared_distance(z) == dot(normal, normal)
    assert in_hull(normal, [(0, 0, 0)], shape.normal_cone(nearest))
    assert all(shape.support(n) == dot(n, nearest) for n in shape.normal_cone(nearest))


@given(polyhedra)
def test_generators_give_the_set_back(shape):
    vertices, rays, lines = shape.generators
    assert hull(vertices, [*rays, *lines, *([-c for c in line] for line in lines)], 3).same_set(shape)


def test_a_single_point_is_not_missed():
    shape = halfspaces([[1, "1/10"], [-1, "-1/10"], [1, 1], [0, -1]], [10, -10, 10, 0])
    assert shape.generators.vertices == ((10, 0),)
    assert shape.squared_distance([0, 10]) == 200


def test_empty_set_and_whole_space():
    empty, whole = box([1], [0]), box(dimension=2)
    assert empty.is_empty
    with pytest.raises(InputError, match="empty"):
        empty.project([0])
    assert whole.project([5, 7]) == (5, 7)
    assert (whole.support([1, 0]), whole.support([0, 0]), whole.normal_cone([1, 1])) == (None, 0, ())


@pytest.mark.parametrize("dimension", [3, 12])
def test_one_norm_ball_with_and_without_listing_its_facets(dimension):
    diamond, rest = ball([1] * dimension, 1, norm=1), [1] * (dimension - 2)
    assert diamond.project([2, 2, *rest]) == (Fraction(3, 2), Fraction(3, 2), *rest)
    assert diamond.support([3, -5] + [0] * (dimension - 2)) == 3


def test_different_sets_are_not_the_same():
    assert box([0, 0], [1, 1]).same_set(hull([[0, 0], [0, 1], [1, 0], [1, 1], ["1/2", 0]]))
    assert not box([0, 0], [1, 1]).same_set(box([0, 0], [1, "1 + 1e-30"]))
    assert not box([0, 0]).same_set(box([0, 0], [1, 1]))


@pytest.mark.parametrize("base", [Target, Polyhedron])
def test_a_subclass_is_refused_by_name(base):
    with pytest.raises(InputError, match="Disc: sets are built, not derived"):
        type("Disc", (base,), {})
