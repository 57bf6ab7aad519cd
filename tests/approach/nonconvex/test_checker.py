"""Each rule for non-convex sets rejects a broken proof."""

from copy import deepcopy
from fractions import Fraction as F
from functools import cache
from random import Random

import pytest
from hypothesis import given, strategies as st

from exactgames import checker
from exactgames.approach.decide import decide
from exactgames.approach.nonconvex.bsets.decide import bset
from exactgames.checker.pieces import value_at
from exactgames.checker.regions import Region, without
from exactgames.checker.strata import negative_on_ball
from exactgames.exact.vectors import dot
from exactgames.model.certificates import problem_json
from exactgames.model.question import read_question
from tests.approach.nonconvex import problems
from tests.approach.nonconvex.problems import DIAGONAL, FORECAST, Problem, chevron, majority, times


def given_by(payoffs, formula):
    return Problem(payoffs, formula, None, None)


SOURCES = {
    "strata": (bset, chevron()),
    "split": (bset, given_by(DIAGONAL, "min(z1, z2) <= 0 or z1 + z2 = 0 and -1 <= z1 <= 2")),
    "whole pieces": (bset, problems.axes(1)),
    "factors": (bset, times(chevron(), majority())),
    "pair": (bset, problems.two_segments()),
    "curved pair": (bset, given_by(FORECAST, "z2 <= z1^2 - z1 + 3/4")),
    "subset": (decide, problems.either_or(F(1, 4))),
    "curved subset": (decide, given_by(FORECAST, "z2 <= z1^2 - z1 + 3/4")),
    "convex": (decide, given_by(DIAGONAL, "z1^2 + z2^2 <= 1/4 or z1 >= 1")),
    "neither": (decide, problems.two_segments()),
    "fixed mix": (decide, problems.axes(F(2, 5))),
    "haven": (decide, given_by([[0, 2], [1, 3]], "z1 <= 7/5 or z1 >= 8/5")),
    "enclosure": (decide, given_by(FORECAST, "z2 <= (z1 - 1/2)^2 + 2/5")),
}


@cache
def _certificate(name):
    question, problem = SOURCES[name]
    return question(problem.game, problem.target).certificate


def valid(name):
    certificate = deepcopy(_certificate(name))
    assert checker.check(certificate)
    return certificate, certificate["proof"]


def assert_rejected(certificate, words=""):
    verdict = checker.check(certificate)
    assert not verdict
    assert words in verdict.statement


def about(certificate, problem):
    return certificate | {"problem": problem_json(*read_question(problem.game, problem.target))}


def test_a_stratum_left_out():
    for piece in range(2):
        for face in range(3):
            certificate, proof = valid("strata")
            del proof["pieces"][piece]["faces"][face]
            assert_rejected(certificate, "is left out")
    certificate, proof = valid("strata")
    del proof["pieces"][1]
    assert_rejected(certificate, "1 entries in place of 2")


def test_a_stratum_that_borrows_a_piece_or_a_set():
    certificate, proof = valid("strata")
    proof["pieces"][0]["faces"][0]["pieces"] = [0, 1]
    assert_rejected(certificate, "a piece misses the stratum")
    certificate, proof = valid("strata")
    proof["pieces"][0]["faces"][0]["set"] = proof["pieces"][1]["faces"][0]["set"]
    assert_rejected(certificate, "does not support")
    certificate, proof = valid("whole pieces")
    proof["pieces"].reverse()
    assert_rejected(certificate, "does not support")
    certificate, proof = valid("strata")
    proof["sets"][0]["cover"]["steps"].pop()
    assert_rejected(certificate, "convex set 1")


def test_a_split_needs_all_three_sides():
    def split(proof):
        return next(face for piece in proof["pieces"] for face in piece.get("faces", []) if "split" in face)

    certificate, proof = valid("split")
    del split(proof)["parts"][1]
    assert_rejected(certificate, "2 entries in place of 3")
    certificate, proof = valid("split")
    split(proof)["split"] = ["0", "0", "0"]
    assert_rejected(certificate, "does not cross")


def test_the_empty_set_is_no_b_set():
    certificate, _ = valid("strata")
    certificate["problem"]["target"]["union"] = [{"inequalities": [["0", "0", "-1"]]}]
    assert_rejected(certificate | {"proof": {"sets": [], "pieces": [{"faces": []}]}}, "empty")
    certificate, proof = valid("subset")
    proof.update(subset=[], inclusions=[], b_set={"sets": [], "pieces": []})
    assert_rejected(certificate, "empty")


def test_factors_must_be_independent():
    """Each of z1 <= 0 and z2 <= 0 can be held, but not both."""
    certificate, _ = valid("factors")
    problem = given_by([[[0, 1]], [[1, 0]]], "z1 <= 0 and z2 <= 0 or z1 <= -1 and z2 <= 0")
    factors = [
        {"inequalities": [form], "cover": {"over": "mixes", "steps": [{"rule": "linear", "response": [x]}]}}
        for form, x in [(["-1", "0", "0"], ["1", "0"]), (["0", "-1", "0"], ["0", "1"])]
    ]
    proof = {"sets": [{"rows": [0, 1], "factors": factors}], "pieces": [{"set": 0}, {"set": 0}]}
    assert_rejected(about(certificate, problem) | {"proof": proof}, "not independent")
    certificate, proof = valid("factors")
    next(entry for entry in proof["sets"] if "factors" in entry)["factors"].pop()
    assert_rejected(certificate)


@pytest.mark.parametrize("name", ["pair", "curved pair"])
def test_a_pair_that_does_not_fail(name):
    def broken(**changes):
        certificate, proof = valid(name)
        proof.update({key: change(proof[key]) for key, change in changes.items()})
        return certificate

    assert_rejected(broken(point=lambda e: ["1/3", "7"]), "not in the set")
    assert_rejected(broken(normal=lambda p: ["0", "0"]), "answers the normal")
    assert_rejected(broken(normal=lambda p: [str(1000 * F(entry)) for entry in p]), "ball may meet")
    assert_rejected(broken(multipliers=lambda rows: [["0"] * len(row) for row in rows]), "ball may meet")
    assert_rejected(broken(multipliers=lambda rows: [["-1"] * len(row) for row in rows]), "negative")
    assert_rejected(broken(multipliers=lambda rows: rows[1:]), "entries")


@given(st.integers(0, 10**6))
def test_the_ball_test_is_sound_on_sampled_points(seed):
    random = Random(seed)
    f = {m: random.randint(-3, 3) for m in [(0,), (1,), (0, 0), (0, 1), (1, 1), (0, 0, 1)]} | {(0,): -4}
    p = [F(-f[(i,)], 2 ** random.choice([0, 4, 6, 9])) for i in range(2)] if seed % 2 else [F(1, 16), F(1, 8)]
    if negative_on_ball({m: w for m, w in f.items() if w}, [0, 0], p):
        for _ in range(50):
            t, share = F(random.randint(-99, 99), 10), F(random.randint(1, 99), 100)
            z = [2 * share * dot(p, [1, t]) / (1 + t * t) * entry for entry in (1, t)]
            assert not any(z) or value_at(f, z) < 0


def test_a_subset_that_leaves_the_target():
    certificate, proof = valid("subset")
    assert_rejected(about(certificate, problems.either_or(F(26, 100))), "not inside its piece")
    proof["inclusions"] = [{"piece": 0}]
    assert_rejected(certificate, "not inside its piece")
    certificate, proof = valid("curved subset")
    assert_rejected(
        about(certificate, given_by(FORECAST, "z2 <= z1^2 - z1 + 3/4 - 1e-30")), "not inside its piece"
    )
    certificate, proof = valid("convex")
    assert_rejected(
        about(certificate, given_by(DIAGONAL, "z1^2 + z2^2 <= 1/25 or z1 >= 1")), "not inside its piece"
    )
    assert_rejected(
        about(certificate, given_by(DIAGONAL, "z1^2 + z2^2 >= 1/4 or z1 >= 1")), "not inside its piece"
    )


def test_a_removal_that_a_remaining_piece_blocks():
    certificate, proof = valid("neither")
    proof["removals"].reverse()
    assert_rejected(certificate, "removal 1: a remaining piece blocks it")
    certificate, _ = valid("neither")
    blocker = problems.two_segments()
    blocker.pieces.append([[0, 0]])
    assert_rejected(about(certificate, blocker), "a remaining piece blocks it")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda proof: proof["removals"].pop(), "leave part of the set"),
        (lambda proof: proof["removals"][0].update(share="0"), "share"),
        (lambda proof: proof["removals"][0].update(share="2"), "share"),
        (lambda proof: proof["removals"][0].update(separators=[["0", "0", "0"]]), "blocks"),
        (lambda proof: proof["removals"][0].update(separators=[["0", "0", "-1"]]), "blocks"),
        (lambda proof: proof["removals"][0].update(separators=[]), "blocks"),
        (lambda proof: proof["removals"][-1].update(merged=[[["1", "0", "0"]]]), "leave part of the set"),
        (lambda proof: proof["bounds"].append(["-1", "0", "0"]), "a bound fails"),
        (lambda proof: proof.update(view=[["0", "0"]]), ""),
        (lambda proof: proof["growth"].update(steps=[]), "last mix"),
        (lambda proof: proof["growth"]["steps"][0].update({"from": []}), "growth 1"),
    ],
)
def test_broken_removals_and_growth(change, words):
    certificate, proof = valid("neither")
    change(proof)
    assert_rejected(certificate, words)


def test_removals_do_not_prove_exclusion():
    certificate, _ = valid("neither")
    assert checker.check(certificate | {"claim": "not_approachable"})
    assert_rejected(certificate | {"claim": "excludable"})
    certificate, proof = valid("fixed mix")
    assert_rejected(about(certificate, problems.axes(F(1, 2))), "blocks")
    proof["removals"][0]["nature"] = ["1", "0"]
    assert_rejected(certificate, "leave part of the set")


def test_a_haven_that_touches_the_set_or_is_out_of_reach():
    certificate, _ = valid("haven")
    assert_rejected(about(certificate, given_by([[0, 2], [1, 3]], "z1 <= 3/2 or z1 >= 3/2")), "meets the set")
    assert_rejected(about(certificate, given_by([[0, 1], [2, 3]], "z1 <= 7/5 or z1 >= 8/5")), "haven")


def test_an_enclosure_that_loses_points():
    certificate, proof = valid("enclosure")
    assert_rejected(
        about(certificate, given_by(FORECAST, "z2 <= (z1 - 1/2)^2 + 1/2")), "a bound is not shown"
    )
    proof["enclosures"] = [{"above": [["0", "0", "-1"]]}]
    assert_rejected(certificate, "a bound is not shown")
    proof["enclosures"] = []
    assert_rejected(certificate, "entries")


def test_strata_do_not_speak_of_polynomials():
    certificate, _ = valid("whole pieces")
    certificate["problem"]["target"]["union"][0]["polynomials"] = [[["-1", [0, 0]]]]
    assert_rejected(certificate, "union of polyhedra")


@pytest.mark.parametrize("name", SOURCES)
def test_no_proof_serves_the_opposite_claim_and_garbage_is_rejected(name):
    certificate, proof = valid(name)
    holds = certificate["claim"] in ("b_set", "approachable")
    for claim in (
        ("not_approachable", "excludable", "neither") if holds else ("b_set", "approachable", "other")
    ):
        assert_rejected(certificate | {"claim": claim})
    for garbage in (None, [], {}, "1", dict.fromkeys(proof, 0)):
        assert_rejected(certificate | {"proof": garbage})


@given(st.integers(0, 10**6))
def test_a_difference_of_polytopes_loses_no_point_and_keeps_none_from_deep_inside(seed):
    random = Random(seed)

    def forms(count):
        return [tuple(random.randint(-2, 2) for _ in range(4)) for _ in range(count)]

    cells, removed = [Region.of(forms(3), 3) for _ in range(2)], forms(2)
    rest = without(cells, removed)
    for point in [(*form[:3], 2) for form in forms(60)]:
        is_in_cells, is_left = (any(r.contains(point) for r in regions) for regions in (cells, rest))
        if (depth := min(dot(form, point) for form in removed)) != 0:
            assert is_left == (is_in_cells and depth < 0)


def nest_a_factor(certificate, proof):
    next(entry for entry in proof["sets"] if "factors" in entry)["factors"][0]["factors"] = []


def lift_the_subset(certificate, proof):
    proof["convex"] = {"inequalities": [], "auxiliary": 1}


def add_an_unknown_constraint(certificate, proof):
    certificate["problem"]["target"]["union"][0]["strict"] = []


def unbind_a_piece(certificate, proof):
    certificate["problem"]["target"]["union"][0]["inequalities"] = proof["bounds"] = []


def grow_from_nothing(certificate, proof):
    proof["growth"]["steps"][0]["from"] = [["0", "0", "-1"]]


@pytest.mark.parametrize(
    ("name", "damage", "complaint"),
    [
        ("factors", nest_a_factor, "a factor has factors"),
        ("convex", lift_the_subset, "auxiliary variables"),
        ("strata", add_an_unknown_constraint, "not known"),
        ("fixed mix", unbind_a_piece, "unbounded"),
        ("fixed mix", lambda _, proof: proof["removals"][0].update(share="1/2"), "its share is 1"),
        ("fixed mix", lambda _, proof: proof.update(view=[]), "a view needs a row"),
        ("neither", grow_from_nothing, "a polyhedron is empty"),
    ],
)
def test_a_side_condition_that_is_not_met(name, damage, complaint):
    certificate, proof = valid(name)
    damage(certificate, proof)
    assert_rejected(certificate, complaint)
