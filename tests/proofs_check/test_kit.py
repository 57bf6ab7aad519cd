"""The strategies draw what they promise, and a failed assertion shows its witness."""

import pytest
from hypothesis import given, strategies as st

from exactgames import Game, box
from proofs_check import VERIFIED, at_most, claim, holds, scalar_games, testing
from proofs_check.shared import instances
from proofs_check.shared.hypotheses import CONE, CONVEX

PENNIES = Game([[1, -1], [-1, 1]])


@given(st.data(), testing.games())
def test_approachable_sets_are_approachable(data, game):
    testing.assert_approachable(game, data.draw(testing.approachable_sets(game)))


@given(testing.cone_problems())
def test_cones_are_approachable_cones(problem):
    testing.assert_b_set(*problem)
    assert CONE.test(*problem)


@given(testing.box_problems())
def test_boxes_are_approachable(problem):
    testing.assert_approachable(*problem)


@given(testing.chains())
def test_chains_are_stochastic(matrix):
    assert all(len(row) == len(matrix) and min(row) >= 0 and sum(row) == 1 for row in matrix)


@given(testing.histories(Game([[1, 2, 3]])))
def test_histories_stay_in_the_game(history):
    assert history and set(history) <= {(0, 0), (0, 1), (0, 2)}


def test_hypotheses_can_fail():
    assert CONVEX.test(*instances.CHEVRON.arguments) is False
    assert not any(CONE.test(PENNIES, target) for target in (box(0, 1), box(lower=-1), box(lower=1)))


@pytest.mark.parametrize(
    ("assertion", "target", "witness"),
    [
        (testing.assert_approachable, box(lower=1), "Excludable.*1/2"),
        (testing.assert_b_set, box(lower=1), "B-set"),
        (testing.assert_not_approachable, box(0, 0), "Approachable"),
        (testing.assert_excludable, box(0, 0), "Approachable"),
    ],
)
def test_a_wrong_verdict_shows_the_game_and_the_witness(assertion, target, witness):
    with pytest.raises(AssertionError, match=rf"(?s)payoffs \[\[1, -1\], \[-1, 1\]\].*{witness}"):
        assertion(PENNIES, target)


def test_blackwells_segments_are_neither():
    testing.assert_not_approachable(*instances.TWO_SEGMENTS.arguments)
    with pytest.raises(AssertionError):
        testing.assert_excludable(*instances.TWO_SEGMENTS.arguments)


@pytest.mark.parametrize(
    ("facts", "witness"),
    [
        ((at_most(n, 2, n=n) for n in range(5)), "at n = 3, 3 > 2"),
        (holds(None, "it ends"), "not settled"),
        (at_most(0, 1, trivial=1), "vacuous"),
        ([], "nothing to compare"),
    ],
)
def test_facts_that_do_not_hold(facts, witness):
    with pytest.raises(AssertionError, match=witness):
        testing.assert_holds(facts)


def test_assertions_on_claims():
    @claim("small", "here", VERIFIED, on=scalar_games(instances.game_of(instances.PENNIES)), broken={"c": 5})
    def small(game, c=2):
        yield at_most(len(game.rows), c)

    testing.assert_claim(small)
    with pytest.raises(AssertionError, match=r"payoffs \[\[0\], \[0\], \[0\]\]"):
        testing.assert_no_counterexample(small)
    with pytest.raises(AssertionError, match="survives a broken c"):
        testing.assert_can_fail(small)
