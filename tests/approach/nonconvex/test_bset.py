"""The B-set question, against Z3, known families and invariances."""

from fractions import Fraction as F
from random import Random

import pytest
from hypothesis import given, settings, strategies as st

from exactgames import checker, load
from exactgames.approach.nonconvex.bsets.decide import bset
from exactgames.approach.nonconvex.bsets.pairs import check_pair
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import dot
from exactgames.model.game import Game
from exactgames.sets.combinations import union
from exactgames.sets.shapes import ball, box
from tests.approach.nonconvex import plane, problems
from tests.approach.nonconvex.problems import BLACKWELL, DIAGONAL, FORECAST, chevron, majority, times

seeds = st.integers(0, 10**6)


def assert_fails(answer):
    """The pair is checked afresh, from the definition."""
    assert answer.b_set is False
    e, p, nature = answer.failure
    pair = check_pair(answer.game, answer.target, e, p, player=answer.player)
    assert pair.proximal is True
    assert pair.holds is False
    assert all(dot(p, g) > dot(p, e) for g in answer.game.for_player(answer.player).against(nature))


@settings(max_examples=80)
@given(seeds)
def test_agrees_with_z3_in_the_plane(seed):
    problem = plane.random_problem(Random(seed))
    answer = bset(problem.game, problem.target)
    assert answer.b_set == plane.is_b_set(problem.payoffs, problem.pieces)
    assert checker.check(answer.certificate)
    if not answer.b_set:
        e, p, _ = answer.failure
        assert_fails(answer)
        assert not plane.meets_open_ball(problem.pieces, [a + b for a, b in zip(e, p)], dot(p, p))


@settings(max_examples=25)
@given(seeds)
def test_agrees_with_z3_on_bands(seed):
    problem = plane.random_band(Random(seed))
    assert bset(problem.game, problem.target).b_set == plane.is_b_set(problem.payoffs, problem.pieces)


@given(seeds, st.sampled_from([plane.random_problem, plane.random_band]))
def test_is_unchanged_by_affine_maps_cuts_and_mixed_copies(seed, family):
    problem = family(Random(seed))
    changes = (problems.affine_image, problems.with_a_cut, problems.with_mixed_copies)
    variants = [problem, *(change(problem, seed) for change in changes)]
    assert {bset(variant.game, variant.target).b_set for variant in variants} in ({True}, {False})


@pytest.mark.parametrize(
    "problem",
    [
        chevron(),
        chevron(F(1, 10**30)),
        problems.axes(1),
        problems.axes(1 - F(1, 10**400)),
        problems.polyline(40),
        problems.polyline(40, dent=F(1, 20)),
        problems.with_a_cut(
            problems.with_mixed_copies(problems.affine_image(times(chevron(), majority()), 1), 1), 1
        ),
        times(majority(), times(majority(), majority())),
        times(majority(), chevron(F(1, 100))),
    ],
)
def test_known_unions(problem):
    answer = bset(problem.game, problem.target)
    assert (answer.b_set, answer.evidence) == (problem.b_set, "certificate")
    if not problem.b_set:
        assert_fails(answer)


@pytest.mark.parametrize(
    ("payoffs", "target", "expected"),
    [
        (DIAGONAL, "z1 <= 1/4 and z2 <= 1/4", True),
        (DIAGONAL, "z1 <= 1/5 and z2 <= 1/4", False),
        (DIAGONAL, "z1^2 + z2^2 <= 1/16", False),
        (DIAGONAL, "z1 = 0 or z2 = 0", True),
        (DIAGONAL, "min(z1, z2) <= 0 or z1 + z2 = 1/2", True),
        (DIAGONAL, "z1 >= 0 or z1 <= 0", True),
        (DIAGONAL, "max(z1, z2) >= 1/4", False),
        (FORECAST, "z2 <= z1^2 - z1 + 3/4", False),
        (BLACKWELL, "z1^2 + z2^2 = 9/16 and 0 <= z2 <= z1", False),
    ],
)
def test_convex_unbounded_and_curved_sets_with_certificates(payoffs, target, expected):
    answer = bset(payoffs, target)
    assert (answer.b_set, answer.evidence) == (expected, "certificate")
    assert ("not a B-set" in checker.check(answer.certificate).statement) != expected
    if not expected:
        assert_fails(answer)


def test_the_arc_changes_at_its_critical_radius():
    tight, beyond = problems.arc(F(1, 2)), problems.arc(F(51, 100))
    assert bset(tight.game, tight.target).to_json().items() >= {"b_set": True, "evidence": "solver"}.items()
    answer = bset(beyond.game, beyond.target)  # 51 is not a sum of two squares, so no point is rational
    assert (answer.b_set, answer.evidence, answer.point) == (False, "solver", None)
    assert abs(dot(answer.near, answer.near) - F(51, 100)) < F(1, 10**5)


def test_a_point_where_the_gradient_vanishes_is_not_overlooked():
    """The curve is a line, which is a B-set, and the isolated point (2, 2), which spoils it."""
    assert_fails(bset(DIAGONAL, "z1 * ((z1 - 2)^2 + (z2 - 2)^2) = 0"))


@pytest.mark.parametrize("target", ["z1 >= 1 and z1 <= 0", union(box([1, 0], [0, 0]), box([0, 1], [0, 0]))])
def test_the_empty_set_is_not_a_b_set(target):
    answer = bset(DIAGONAL, target)
    assert (answer.b_set, answer.evidence, answer.point) == (False, "certificate", None)
    assert "empty" in repr(answer)


def test_pieces_with_too_many_vertices_to_list():
    game = Game([[[1] * 14, [-1] * 14], [[-1] * 14, [1] * 14]])
    around, aside = box([-1] * 14, [1] * 14), box([3] * 14, [4] * 14)
    assert bset(game, union(around, box([0] * 14, [2] * 14))).b_set is True
    assert_fails(bset(game, union(around, aside)))


def test_the_column_player_is_the_row_player_of_the_transposed_game():
    problem = chevron()
    assert bset(problem.game.transposed(), problem.target, player=2).b_set is True
    assert_fails(bset(problem.game, problem.target, player=2))


def test_no_time_is_undecided():
    problem = chevron()
    answer = bset(problem.game, problem.target, time_limit=0)
    assert (answer.b_set, answer.evidence, answer.certificate) == (None, None, None)
    with pytest.raises(TypeError):
        bool(answer)


def test_one_pair():
    problem = problems.two_segments()
    game, target, top = problem.game, problem.target, ["1/2", "1/4"]
    failing = check_pair(game, target, top, ["-1/20", "1/20"])
    assert (failing.proximal, failing.value, failing.nature) == (True, F(1, 80), (0, 1))
    answered = check_pair(game, target, top, ["1/8", 0])
    assert (answered.proximal, answered.holds, answered.mix) == (True, True, (0, 1))
    assert check_pair(game, target, top, ["1/4", 0]).proximal is True
    assert check_pair(game, target, top, ["1/3", 0]).proximal is False
    assert check_pair(game, union(ball([0, 0], 1), box([3, -1], [4, 1])), [1, 0], [2, 0]).proximal is False
    with pytest.raises(InputError, match="points of the set"):
        check_pair(game, target, [0, 0], [1, 0])


def test_a_pair_is_checked_in_a_problem():
    problem, e, p = load("either-or"), ["1/4", 0], ["-1/8", 0]
    expected = check_pair(problem.game, problem.target, e, p).to_json()
    assert (expected["holds"], expected["evidence"]) == (False, "arithmetic")
    assert check_pair(problem, e, p).to_json() == check_pair(problem, point=e, normal=p).to_json() == expected
    with pytest.raises(InputError, match="normal"):
        check_pair(problem.game, problem.target, e)
    assert check_pair(DIAGONAL, "z1 z2 = 0", e, p).evidence == "solver"
