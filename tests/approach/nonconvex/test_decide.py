"""Approachability and exclusion of non-convex sets."""

from fractions import Fraction as F
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings, strategies as st

from exactgames import checker
from exactgames.approach.decide import decide
from exactgames.approach.nonconvex.bsets.decide import bset
from exactgames.approach.nonconvex.context import Context
from exactgames.approach.nonconvex.pieces import as_target
from exactgames.approach.nonconvex.removals.pruning import prune
from exactgames.approach.nonconvex.result import NonconvexDecision
from exactgames.formats.problems import load_problem
from exactgames.limits.deadline import NEVER
from exactgames.model.certificates import certify, problem_json
from exactgames.sets.combinations import union
from exactgames.sets.shapes import box, hull
from exactgames.solvers.lp import game_value
from exactgames.solvers.turns import first_finding
from tests.approach.nonconvex import plane, problems
from tests.approach.nonconvex.problems import (
    BLACKWELL,
    DIAGONAL,
    FORECAST,
    affine_image,
    chevron,
    either_or,
    majority,
    overshoot,
    times,
    with_a_cut,
    with_mixed_copies,
)
from tests.corpus import corpus

seeds = st.integers(0, 10**6)


@pytest.fixture(autouse=True)
def brief_exclusion(monkeypatch, request):
    if "exclu" not in request.node.name:
        monkeypatch.setattr("exactgames.approach.nonconvex.decide._SECONDS_FOR_EXCLUSION", 0.02)


def assert_certified(decision, approachable):
    assert (decision.approachable, decision.evidence) == (approachable, "certificate")
    statement = checker.check(decision.certificate).statement
    words = {
        (True, False): "is approachable, and so not excludable",
        (False, True): "is excludable, and so not approachable",
        (False, False): "is neither approachable nor excludable",
        (False, None): "is not approachable",
    }
    assert words[decision.approachable, decision.excludable] in statement


@pytest.mark.parametrize(
    "problem",
    [
        chevron(F(1, 10**30)),
        with_a_cut(affine_image(overshoot(), 4), 2),
        with_mixed_copies(affine_image(problems.axes(F(9, 10)), 2), 2),
        affine_image(either_or(F(49, 289), F(100, 289)), 1),
        either_or(F(1, 4) + F(1, 10**6)),
        either_or(F(1, 5), F(3, 10)),
        problems.polyline(60, dent=F(1, 20)),
        affine_image(times(majority(), problems.axes(F(3, 4))), 1),
        times(overshoot(), either_or(F(1, 4))),
    ],
)
def test_known_unions(problem):
    decision = decide(problem.game, problem.target)
    assert_certified(decision, problem.approachable)
    if problem.approachable:
        assert bset(problem.game, decision.subset).b_set
        assert union(problem.target, decision.subset).same_set(problem.target)


def test_the_b_set_inside_the_overshoot_is_the_chevron():
    assert decide(overshoot().game, overshoot().target).subset.same_set(chevron().target)


def test_two_segments_are_neither_approachable_nor_excludable():
    problem = problems.two_segments()
    decision = decide(problem.game, problem.target)
    assert_certified(decision, False)
    assert (decision.excludable, decision.nature) == (False, None)
    regions = union(*(removal.region for removal in decision.removals))
    assert all(vertex in regions for piece in problem.pieces for vertex in piece)


def test_exclusion_by_a_fixed_mix_and_by_a_haven():
    short = problems.axes(F(1, 2) - F(1, 10**20))
    decision = decide(short.game, short.target)
    assert_certified(decision, False)
    reach = hull(short.game.against(decision.nature))
    assert all((piece & reach).is_empty for piece in short.target.polyhedra)

    high = either_or(F(3, 10))
    decision = decide(high.game, high.target)
    assert_certified(decision, False)
    assert (decision.excludable, decision.nature) == (True, None)
    assert decide(high.game, decision.haven, player=2).approachable


def test_removals_alone_erode_a_thick_set():
    problem = either_or(F(1, 3))
    found = first_finding(prune(Context(problem.game.scaled, problem.target.pieces, NEVER)))
    assert any("merged" in step for step in found.proof["removals"])
    assert certify("nonconvex", "not_approachable", problem_json(problem.game, problem.target), found.proof)


@settings(max_examples=20)
@given(seeds)
def test_is_unchanged_by_affine_maps_and_cuts(seed):
    problem = plane.random_problem(Random(seed))
    variants = [problem, affine_image(problem, seed), with_a_cut(problem, seed)]
    decisions = [decide(variant.game, variant.target) for variant in variants]
    assert {decision.approachable for decision in decisions} in ({True}, {False})
    assert not {True, False} <= {decision.excludable for decision in decisions}


@settings(max_examples=12)
@given(seeds)
def test_a_path_that_nature_meets_once_is_approachable_only_as_a_b_set(seed):
    band = plane.random_band(Random(seed))
    problem = band._replace(pieces=[piece[::2] for piece in band.pieces])
    assert_certified(decide(problem.game, problem.target), plane.is_b_set(problem.payoffs, problem.pieces))


def test_a_band_whose_b_set_has_a_side_that_no_piece_has():
    rungs = [
        [[x, x * y] for x in (inner, inner + F(1, 8))]
        for inner, y in [(F(1, 2), 0), (F(5, 8), F(7, 12)), (F(11, 24), 1)]
    ]
    target = union(*(hull(first + second) for first, second in pairwise(rungs)))
    assert not bset(BLACKWELL, target).b_set
    assert_certified(decide(BLACKWELL, target), True)


@given(
    st.lists(st.lists(st.integers(0, 6), min_size=2, max_size=2), min_size=2, max_size=3),
    st.lists(st.tuples(st.integers(0, 12), st.integers(0, 5)), min_size=2, max_size=4),
)
def test_a_line_always_has_a_full_answer(matrix, spans):
    intervals = [(F(start, 2), F(start + length, 2)) for start, length in [*spans, (40, 0)]]
    low, high = game_value(matrix).value, -game_value([[-entry for entry in row] for row in matrix]).value
    ends = sorted(
        {low, high, *(v for pair in intervals for v in pair if min(low, high) < v < max(low, high))}
    )
    inside = [any(a <= z <= b for a, b in intervals) for z in ends + [(u + v) / 2 for u, v in pairwise(ends)]]
    decision = decide(matrix, union(*(box(*pair) for pair in intervals)))
    assert_certified(decision, all(inside) if low <= high else any(inside))
    assert decision.excludable == (not decision.approachable)


@pytest.mark.parametrize(
    ("payoffs", "target", "approachable", "evidence"),
    [
        ([[0, 2], [1, 3]], "(z1^2 - 2)^2 >= 1e-10", False, "certificate"),
        ([[0, 1], [2, 3]], "z1^2 = 2", True, "solver"),
        ([[0, 1], [2, 3]], "z1^2 = 5", False, "certificate"),
        (FORECAST, "z2 <= (z1 - 1/3)^2 + 1/2", True, "certificate"),
        (FORECAST, "z2 <= (z1 - 1/2)^2 + 49/100", False, "certificate"),
        (DIAGONAL, "z1^2 + z2^2 <= 1/4 or (z1 - 1)^2 + z2^2 <= 1/9", True, "certificate"),
        (BLACKWELL, "z1^2 + z2^2 = 3/5 and 0 <= z2 <= z1", False, "certificate"),
        (BLACKWELL, "z1^2 + z2^2 = 1/3", True, "solver"),
    ],
)
def test_sets_given_by_polynomials(payoffs, target, approachable, evidence):
    decision = decide(payoffs, target)
    assert (decision.approachable, decision.evidence) == (approachable, evidence)


@pytest.mark.parametrize(
    ("subset", "objection"),
    [
        ("z1 + z2 = 1/2 and z1 >= 0 and z2 >= 0", None),
        ("z1 + z2 = 2/5", "outside the target"),
        ("z1 >= 1/4", "not a B-set"),
        ("z1 >= 1 and z1 <= 0", "empty"),
    ],
)
def test_a_proposed_subset_is_used_or_refused_with_a_reason(subset, objection):
    decision = decide(DIAGONAL, "max(z1, z2) >= 1/4", subset=subset)
    assert_certified(decision, True)
    assert decision.objection is None if objection is None else objection in decision.objection


def test_a_bad_proposal_does_not_make_a_set_approachable():
    assert decide(DIAGONAL, "max(z1, z2) >= 3/10", subset="z1 + z2 = 1/2").approachable is False


def test_undecided_returns_what_is_not_ruled_out():
    problem = problems.axes(F(3, 4))
    decision = decide(problem.game, problem.target, time_limit=0)
    assert (decision.approachable, decision.excludable, decision.evidence) == (None, None, None)
    assert decision.remaining.same_set(problem.target)

    def interrupt(share, words):
        raise KeyboardInterrupt

    decision = decide(problem.game, problem.target, progress=interrupt)
    assert (decision.approachable, decision.interrupted) == (None, True)
    assert "Not ruled out" not in repr(decision)


def test_what_is_not_ruled_out_takes_two_lines_at_most():
    problem = problems.polyline(60)
    question = {"game": problem.game, "target": box([0, 0], [9, 9])}
    short, long = (
        repr(NonconvexDecision(**question, remaining=r)) for r in (box([0, 0], [1, 1]), problem.target)
    )
    assert "Not ruled out: {" in short
    assert long.endswith("Not ruled out: 60 polytopes, listed under `remaining`.")


@pytest.mark.parametrize(
    ("payoffs", "point"),
    [
        ([[[2, 3]]], (2, 3)),
        ([[[9, 9], [0, 0]], [[2, 3], [2, 3]]], (2, 3)),
        ([[[0, 0], [1000, 2000]], [[1001, 2002], [0, 0]]], (F(1001000, 2001), F(2002000, 2001))),
    ],
)
def test_a_mix_that_fixes_the_payoff_settles_a_curved_set_with_a_certificate(payoffs, point):
    decision = decide(payoffs, f"(z1 - {point[0]})^3 = (z2 - {point[1]})^2")
    assert_certified(decision, True)
    assert decision.subset.same_set(hull([point]))


def test_a_huge_union_that_holds_the_only_payoff():
    assert_certified(
        decide(load_problem(Path(__file__).parents[2] / "limits/overrun/one-payoff-checking.json")), True
    )


def test_pruning_never_removes_a_point_of_a_b_set():
    problem = overshoot()
    context = Context(problem.game.scaled, problem.target.pieces, NEVER)
    for _, found in zip(range(25), prune(context)):
        assert found is None
    remaining = as_target(context.remaining, 2)
    assert union(remaining, chevron().target).same_set(remaining)
    assert all(piece[1] not in remaining for piece in problem.pieces)


@corpus("nonconvex/*.json")
def test_corpus(path):
    problem = load_problem(path)
    assert bset(problem.game, problem.target).b_set == problem.expect["b_set"]
    assert decide(problem.game, problem.target).approachable == problem.expect["approachable"]
