from fractions import Fraction as F
from random import Random

import pytest

from exactgames import checker
from exactgames.chains.measures import invariant_measures
from exactgames.chains.trees import spanning_trees
from tests.chains.mutations import damaged

ONE, P, Q = [["1", []]], [["1", [0]]], [["1", [1]]]


def certificate(targets, rates, classes, denominators=None, symbols=(), claim="measures"):
    return {
        "format": checker.FORMAT,
        "version": checker.VERSION,
        "kind": "chain",
        "claim": claim,
        "problem": {
            "symbols": list(symbols),
            "targets": targets,
            "rates": rates,
            "denominators": denominators or [ONE if symbols else "1"] * len(targets),
        },
        "proof": {"classes": [{"states": states, "flows": flows} for states, flows in classes]},
    }


FLIP, BOTH = [[1], [0]], [([0, 1], ["1", "1"])]
ONES = [["1"], ["1"]]


def test_certificates_written_from_the_documented_format():
    statement = checker.check(
        certificate(FLIP, [["1"], ["0x10"]], [([1, 0], ["1", "16"])], ["2", "16"])
    ).statement
    assert (
        "rows (0, 1/2), (1, 0) has exactly 1 extreme invariant measure: (2/3, 1/3) of period 2" in statement
    )
    symbolic = checker.check(certificate(FLIP, [[P], [Q]], [([0, 1], [Q, P])], symbols="pq"))
    assert symbolic.valid and "q on state 1, p on state 2" in symbolic.statement


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        (certificate([[0], [1]], ONES, [([0], ["1"])]), "a measure is missing"),
        (certificate([[0], [1]], ONES, []), "a measure is missing"),
        (certificate([[0], [1]], ONES, BOTH), "not what its first state can reach"),
        (certificate(FLIP, ONES, [([0], ["1"]), ([1], ["1"])]), "not what its first state can reach"),
        (certificate(FLIP, ONES, [*BOTH, ([], [])]), "not what its first state can reach"),
        (certificate(FLIP, ONES, BOTH * 2), "listed twice"),
        (certificate(FLIP, ONES, [([0, -1], ["1", "1"])]), "out of range"),
        (certificate(FLIP, ONES, [([0, 1], ["1", "2"])]), "differ"),
        (certificate(FLIP, ONES, [([0, 1], ["0", "0"])]), "not positive"),
        (certificate(FLIP, ONES, [([0, 1], ["1"])]), "in place of 2"),
        (certificate(FLIP, ONES, [([0, 1], ["1/2", "1/2"])]), "integers"),
        (certificate(FLIP, [["-1"], ["-1"]], BOTH), "rate is negative"),
        (certificate(FLIP, [["0"], ["0"]], BOTH), "is zero"),
        (certificate(FLIP, ONES, BOTH, ["1", "0"]), "is zero"),
        (certificate(FLIP, ONES, BOTH, ["1", "-1"]), "denominator is negative"),
        (certificate([[1, 1], [0]], [["5", "1"], ["1"]], BOTH), "target twice"),
        (certificate([[-1], [0]], ONES, BOTH), "not a state"),
        (certificate([[True], [0]], ONES, BOTH), "not a state"),
        (certificate([], [], []), "no states"),
        (certificate(FLIP, ONES, BOTH, claim="unique"), "unknown claim"),
        (certificate(FLIP, [[P], [Q]], [([0, 1], [P, Q])], symbols="pq"), "differ"),
        (certificate(FLIP, [[P], [Q]], [([0, 1], [[], []])], symbols="pq"), "add up to zero"),
        (
            certificate([[1, 2], [], []], [[P, Q], [], []], [([0, 1, 2], [[], ONE, ONE])], symbols="pq"),
            "a measure is missing",
        ),
    ],
)
def test_broken_proofs(broken, reason):
    verification = checker.check(broken)
    assert not verification.valid and reason in verification.statement


def test_whatever_survives_damage_is_still_true():
    random, accepted = Random(0), 0
    original = invariant_measures([[1, 2, 0, 0], ["1/2", 0, 0, 0], [1, 0, -2, 1], [0, 0, 0, 1]]).certificate
    for _ in range(1500):
        if checker.check(changed := damaged(original, random)) and not changed["problem"]["symbols"]:
            problem, accepted = changed["problem"], accepted + 1
            denominators = [int(d, 0) for d in problem["denominators"]]
            rows = [
                {j: F(int(rate, 0), d) for j, rate in zip(targets, rates)}
                for targets, rates, d in zip(problem["targets"], problem["rates"], denominators)
            ]
            claimed = []
            for entry in changed["proof"]["classes"]:
                weights = {i: int(y, 0) * denominators[i] for i, y in zip(entry["states"], entry["flows"])}
                claimed.append(tuple(F(weights.get(i, 0), sum(weights.values())) for i in range(len(rows))))
            assert sorted(claimed) == sorted(spanning_trees(rows, origin="rows", read="rates").measures)
    assert 0 < accepted < 500


def test_a_damaged_symbolic_certificate_is_mostly_rejected_and_never_crashes():
    random = Random(0)
    original = invariant_measures([[0, "p", "1/(1 + q)"], ["q", 0, 0], [2, 1, 0]]).certificate
    assert sum(checker.check(damaged(original, random)).valid for _ in range(500)) < 100
