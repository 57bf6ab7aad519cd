"""Curved sets, against closed forms."""

from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

from exactgames import InputError, ball, formula, semidefinite
from exactgames.checker.sets import Cone
from exactgames.sets.combinations import convex_set

UV = ["u", "v"]


@pytest.mark.parametrize(
    ("shape", "point", "nearest"),
    [
        (ball([1, 1], 5), [7, 9], [4, 5]),
        (
            ball([0, 0], "5e-400"),
            [Fraction(6, 10**400), Fraction(8, 10**400)],
            [Fraction(3, 10**400), Fraction(4, 10**400)],
        ),
        (ball([10**30, 0], 5), [10**30 + 6000, 8000], [10**30 + 3, 4]),
        (formula("v >= u^2", UV), [3, 0], [1, 1]),
        (formula("u*v >= 1 and u >= 0", UV), [0, 0], [1, 1]),
        (formula("norm(u, 1) <= v", UV), [0, -3], [0, 1]),
        (formula("u^2 + v^2 <= 25 and u <= 3", UV), [9, 8], [3, 4]),
        (formula("u^2 + v^2 <= 25 and u = v + 1", UV), [9, 9], [4, 3]),
        (formula("norm(u, v) + norm(u - 6, v) <= 10", UV), [3, 9], [3, 4]),
        (semidefinite([["u", 1], [1, "v"]], UV), [0, 0], [1, 1]),
    ],
)
def test_rational_projections_are_exact(shape, point, nearest):
    found = shape.project(point, "1e-420" if max(point) < 1e-300 and any(point) else "1e-12")
    assert list(found.point) == nearest
    assert found.error == 0
    assert found.lower == found.upper == sum((a - b) ** 2 for a, b in zip(point, nearest))


@given(st.integers(2, 30), st.integers(1, 30), st.sampled_from([6, 40]))
def test_irrational_projection_on_a_disc_is_enclosed(u, v, digits):
    found = ball([0, 0], 1).project([u, v], Fraction(1, 10**digits))
    assert found.point in ball([0, 0], 1)
    assert found.error <= Fraction(1, 10**digits)
    for value, coordinate in zip(found.point, (u, v)):  # the projection is z/|z|
        assert (
            (value - found.error) ** 2 <= Fraction(coordinate**2, u * u + v * v) <= (value + found.error) ** 2
        )


def test_a_facet_that_touches_the_projection_without_pushing():
    found = formula("u^2 + 2 v^2 <= 0.173 and u >= 0 and v >= 0", UV).project([0, "1/2"], "1e-20")
    assert found.error <= Fraction(1, 10**20)
    assert (found.point[1] - found.error) ** 2 <= Fraction("0.0865") <= (found.point[1] + found.error) ** 2


def test_membership_on_the_boundary_with_auxiliary_variables():
    ellipse = formula("norm(u, v) + norm(u - 6, v) <= 10", UV)
    assert [3, 4] in ellipse
    assert [3, "4 + 1e-30"] not in ellipse
    assert [3, "4 - 1e-30"] in ellipse


@pytest.mark.parametrize(("distance", "empty"), [(1, False), (2, False), ("2 + 1e-30", True), (3, True)])
def test_discs_that_overlap_touch_or_miss(distance, empty):
    lens = ball([0, 0], 1) & ball([distance, 0], 1)
    assert lens.is_empty is empty
    if empty:
        with pytest.raises(InputError, match="empty"):
            lens.project([0, 5])


def test_a_strip_is_not_taken_for_a_ball():
    strip = convex_set(2, cones=[Cone((0, 0, 2), (0, 0, 2), (1, 1), ((1, 1, 0), (0, 0, 0)))])
    assert strip.as_ball is None
    assert formula("(u - 1)^2 + v^2 <= 2", UV).as_ball == ((1, 0), 2)


def test_support_point_is_inside_and_nearly_farthest():
    point = ball([0, 0], 5).support_point([3, 4])
    assert 25 - Fraction(1, 10**6) < 3 * point[0] + 4 * point[1] <= 25
    assert formula("v >= u^2", UV).support_point([0, 1]) is None
