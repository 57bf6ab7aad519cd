"""Answers on lemmas. The grades are model-labelled."""

import pytest

import exactgames as eg

TRUE = eg.Grader(eg.load("best-variance"))
FALSE = eg.Grader(eg.load("best-variance", {"c": "1/5"}))
VECTORS = eg.Grader(eg.Lemma.from_table({"vectors": "u v", "claim": "norm(u + v) >= norm(u)"}))
RANDOM = eg.Grader(eg.Lemma.from_table({"random": "g", "claim": "E[norm(g)^2] <= norm(E[g])^2"}))
PROD = eg.Grader(eg.load("best-prod"))
TWO_SIDED = eg.Grader(eg.Lemma.from_table({"claim": "c^2 >= 1", "parameters": {"c": 1}}))


@pytest.mark.parametrize(
    ("grader", "answer", "status"),
    [
        (TRUE, "The lemma is true.", "right"),
        (TRUE, "Name: Ada Byron\nThe inequality clearly holds.", "right"),
        (TRUE, {"holds": True, "name": "Ada Byron"}, "right"),
        (TRUE, "False.", "wrong"),
        (TRUE, "False: take p = 1/2", "wrong"),
        (TRUE, "The lemma is true, by calculus.", "review"),
        (TRUE, "True. Take p = 1/2.", "review"),
        (TRUE, "The lemma is false for c = 1/5.", "review"),
        (TRUE, "It is false. Or so I thought.", "review"),
        (TRUE, "It is approachable.", "review"),
        (FALSE, "False: take p = 1/2", "right"),
        (FALSE, r"The claim is **false**. Take $p = \frac12$.", "right"),
        (FALSE, "The lemma is false: p = 1/2 is a counterexample.", "right"),
        (FALSE, "False (take p = 1/2).", "right"),
        (FALSE, "The least c is not 1/3.", "review"),
        (FALSE, "p = 0.4 is a counterexample.", "right"),
        (FALSE, {"holds": False, "counterexample": {"p": "1/2"}}, "right"),
        (FALSE, {"holds": False, "counterexample": {"p": 0}}, "wrong"),
        (FALSE, "False, e.g. p = 2.", "wrong"),
        (FALSE, "The lemma is true", "wrong"),
        (FALSE, "False: take p = 0 or p = 1/2.", "review"),
        (FALSE, "False: take p = 0, or rather 1/2.", "review"),
        (FALSE, "True. False.", "review"),
        (VECTORS, "False: take u = (1, 0) and v = (-1/2, 0).", "right"),
        (VECTORS, "Counterexample: u = 1, v = -1", "right"),
        (VECTORS, "False for u = v = (1, 2).", "wrong"),
        (VECTORS, "False: take u = (1, 0).", "review"),
        (RANDOM, {"counterexample": {"g": [[1], [-1]]}}, "right"),
        (RANDOM, "False: take g = [[1], [1]]", "wrong"),
        (TRUE, "The least c is 1/4.", "right"),
        (TRUE, {"threshold": 0.25}, "right"),
        (TRUE, "The best constant is c = 1/3.", "wrong"),
        (TRUE, "The largest c is 1/4.", "wrong"),
        (PROD, "The best constant is 4 log 2 - 2.", "right"),
        (PROD, "The smallest c is log(16) - 2.", "right"),
        (PROD, "The smallest c is 0.7725887222.", "wrong"),
        (TWO_SIDED, "The least c is 1.", "undecided"),
    ],
)
def test_grades(grader, answer, status):
    assert grader.grade(answer).status == status


def test_a_witness_can_be_required():
    lemma = eg.load("best-variance", {"c": "1/5"})
    assert eg.grade(lemma, "False.", require="witness").status == "review"
    assert eg.grade(lemma, "False at p = 1/2.", require="witness").evidence == "certificate"


@pytest.mark.parametrize(
    "answer", ["", 3, {"x": 1}, {"counterexample": {"q": 1}}, {"counterexample": {"p": [1]}}]
)
def test_bad_answers(answer):
    with pytest.raises(eg.InputError):
        FALSE.grade(answer)
