"""The status comes from the facts, whatever is recorded."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest
from sympy import Symbol

from exactgames import Game, box, decide
from exactgames.replay import Inequality
from exactgames.strategies import Blackwell
from proofs_check import (
    PROVED,
    REFUTED,
    VERIFIED,
    Domain,
    Hypothesis,
    at_most,
    beside,
    certified,
    claim,
    holds,
    identity,
    instance,
    provided,
    run,
    scalar_games,
    search,
)
from proofs_check.catalogue import claims
from proofs_check.plays import every_stage, horizon_for, in_mean, in_probability
from proofs_check.shared import instances

x = Symbol("x")
GENERAL, TRUE, FALSE, OPEN = identity(x + x, 2 * x), at_most(0, 1), at_most(1, 0), holds(None, "it ends")
TRIVIAL = at_most(0, 2, trivial=1)
PENNIES = Blackwell(*instances.PENNIES.arguments)


def declared(facts, status=VERIFIED, **options):
    return claim("mine", "here", status, **options)(lambda *arguments: facts)


@pytest.mark.parametrize(
    ("facts", "options", "status"),
    [
        ([GENERAL], {}, "proved"),
        ([GENERAL, *beside([TRUE])], {}, "proved"),
        ([GENERAL, TRUE], {}, "verified"),
        ([GENERAL], {"case": "a finite one"}, "verified"),
        ([GENERAL], {"on": Domain((instance("one", 1),))}, "verified"),
        ([TRIVIAL, TRUE], {}, "verified"),
        ([TRIVIAL, *beside([TRUE]), provided(TRUE)], {}, "vacuous"),
        ([], {"on": Domain((instance("one", 1),))}, "vacuous"),
        (None, {}, "not-checkable"),
        (list(beside([GENERAL])), {}, "not-checkable"),
        ([TRUE, OPEN], {}, "undecided"),
        ([OPEN, FALSE], {}, "refuted"),
        ([provided(FALSE), FALSE], {}, "inapplicable"),
        ([provided(OPEN), FALSE], {}, "undecided"),
        ([FALSE], {"given": [Hypothesis("no", lambda: False)]}, "inapplicable"),
        ([FALSE], {"given": [Hypothesis("no", lambda: False, technical=True)]}, "undecided"),
        ([*beside([FALSE]), FALSE], {}, "failed"),
    ],
)
def test_the_status_is_derived(facts, options, status):
    outcome = run(declared(facts, **options))
    assert (outcome.status, outcome.as_recorded) == (status, status == "verified")


@pytest.mark.parametrize(
    ("stated", "corrected", "status"),
    [
        (FALSE, [TRUE], "refuted"),
        (FALSE, [FALSE], "failed"),
        (FALSE, [], "failed"),
        (FALSE, [provided(FALSE)], "failed"),
        (FALSE, [OPEN], "undecided"),
        (TRUE, [TRUE], "verified"),
    ],
)
def test_a_refutation_needs_its_counterexample_and_its_correction(stated, corrected, status):
    erratum = declared([stated], REFUTED)
    erratum.corrected()(lambda: corrected)
    assert (run(erratum).status, run(erratum).as_recorded) == (status, status == "refuted")


def test_a_bare_truth_value_is_refused():
    with pytest.raises(TypeError, match="yields facts"):
        run(declared([True]))


def test_only_a_certificate_proves():
    decision = decide(Game([[1, -1], [-1, 1]]), box(0, 0))
    assert run(declared([certified(decision, approachable=True)], PROVED)).as_recorded
    assert run(declared([certified(decision, approachable=False)])).status == "refuted"
    by_solver = type("Result", (), {"approachable": True, "evidence": "solver"})
    assert run(declared([certified(by_solver, approachable=True)])).status == "verified"


def test_a_stage_inequality_is_checked_everywhere_and_along_a_run():
    def unless(condition):
        return Inequality("rule", lambda at: (int(condition(at)), 0), over="state")

    far = every_stage(PENNIES, unless(lambda at: at.n == 9 and at.average == (1,)), horizon=9, free="uniform")
    late = every_stage(PENNIES, unless(lambda at: at.n == 30), horizon=9)
    assert [fact.holds for fact in (*far, *late)] == [False, True, True, False]


def test_means_and_tails_of_fair_signs():
    exact = list(in_mean(PENNIES, lambda n: Fraction(1, n), horizons=[1, 5], free="uniform"))
    assert [(fact.holds, fact.tight, fact.vacuous) for fact in exact] == [
        (True, True, True),
        (True, True, False),
    ]
    for bound, verdict in ((Fraction(1, 4), True), (Fraction(1, 5), False)):  # three equal signs
        fact = in_probability(PENNIES, lambda n, eta, bound=bound: bound, Fraction(1), 3, 3, free="uniform")
        assert fact.holds is verdict


def test_the_horizon_shrinks_with_the_game():
    large = Game([[a * b % 31 for b in range(30)] for a in range(30)])
    assert (horizon_for(PENNIES), horizon_for(Blackwell(large, box(lower=0)))) == (10, 1)


def test_a_search_shrinks_to_a_smallest_game():
    @claim("saddle", "here", VERIFIED, on=scalar_games())
    def saddle(game):
        yield at_most(min(map(max, zip(*game.payoffs)))[0], max(map(min, game.payoffs))[0])

    outcome = search(saddle, 300)
    assert (outcome.status, outcome.as_recorded) == ("refuted", False)
    assert re.search(r"payoffs (\[\[0, 1\], \[1, 0\]\]|\[\[1, 0\], \[0, 1\]\])", outcome.evidence)


def test_a_search_in_which_no_hypothesis_holds_verifies_nothing():
    never = declared([TRUE], given=[Hypothesis("no", lambda game: False)], on=scalar_games())
    assert search(never, 5).status == "inapplicable"


def test_a_search_finds_an_erratum_again():
    claim = claims()["sorin.b-set.w"]
    assert search(replace(claim, correction=None)).status == "refuted"


def test_an_outcome_has_no_truth_value():
    with pytest.raises(TypeError, match="no truth value"):
        bool(run(claims()["sorin.geometric.induction"]))
