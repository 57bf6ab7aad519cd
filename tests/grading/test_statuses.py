"""What makes a grade right, wrong or one for review, and what it says of itself."""

import pickle
import time

import pytest

from exactgames import load
from exactgames.batch_jobs.grade import GradeSheet
from exactgames.exact.errors import InputError
from exactgames.grading.grader import grade
from tests.grading.sheet import machines, problem
from tests.grading.test_untidy import grader

DIAGONAL = [[3, 0], [0, 1]]


@pytest.mark.parametrize(
    ("name", "answer", "status"),
    [
        ("quarter", "It is false that the set is approachable.", "review"),
        ("quarter", "I do not think that the target is approachable.", "review"),
        ("quarter", "Q1. Show that the target is approachable.\nSorry, I ran out of time.", "review"),
        ("quarter", "I do not think that x = (y2, y1) is right, so I give up.", "review"),
        ("quarter", "The target is approachable, using the strategy (1/2, 1/2).", "wrong"),
        ("quarter", "The target is approachable: always choose first.", "wrong"),
        ("quarter", "x = (y2, y1)\nActually no, my final answer is (1/2, 1/2).", "review"),
        (
            "fifth",
            "Suppose the target is approachable. Against y = (1/2, 1/2) we get u + v = 1/2 > 2/5, a contradiction.",
            "review",
        ),
        *((name, "x = (1/4, 3/4)\nvalue = 2", "wrong") for name in ("scalar", "secure")),
        *((name, "x = (1/4, 3/4)\ny = (1, 0)", "wrong") for name in ("scalar", "secure")),
        *((name, "x = (1/4, 3/4)\ny = (1/4, 3/4)", "right") for name in ("scalar", "secure")),
        ("quarter", r"\[ x = \left(1-y_L,\, y_L\right) \]", "right"),
        ("fifth", r"$y=(\tfrac12,\tfrac12)$", "right"),
        ("weather", r"\pi = \begin{pmatrix} 1/4 \\ 1/2 \\ 1/4 \end{pmatrix}", "right"),
        ("weather", "pi = (1, 2, 1)/4", "right"),
        ("weather", "(1/4, 1/2, 1/4)^T", "right"),
        ("weather", "pi_0 = 1/4, pi_1 = 1/2, pi_2 = 1/4", "right"),
        ("weather", "array([0.25, 0.5, 0.25])", "right"),
        ("weather", "c(0.25, 0.5, 0.25)", "right"),
        ("scalar", {"value": 0.75, "x": ["1/4", "3/4"], "y": {"L": "1/4"}}, "right"),
        (
            "unequal",
            {"threshold": "6 - 4*sqrt(2)", "verdict": False, "name": "s1234", "exercise": 2},
            "right",
        ),
        ("quarter", {"x": "(y2, y1)", "notes": "I take this back."}, "review"),
        ("quarter", {"x": "(y2, y1)", "name": "what follows is wrong"}, "review"),
        ("quarter", {"cases": [{"if": "y1 ≥ 0", "mix": "proportional to (2y2, 2y1)"}]}, "right"),
        ("quarter", {"x": ["if y1 < 1/2: (y2, y1)", "else: (y2, y1)"]}, "right"),
        ("quarter", "Not approachable for t < 1/4, so it is approachable.", "review"),
        ("quarter", "Q1. x = (y2, y1)\nQ2. The target is not approachable.", "review"),
        ("quarter", "The target {u <= 0} is not approachable.", "review"),
        ("quarter", "Lloyd Shapley\n12/01/2027\nThe target is approachable.\nThanks,\nLloyd", "right"),
        ("quarter", "The convex set C is approachable iff t >= 1/4.", "right"),
        ("fifth", "Not approachable: Nature plays (q, 1 - q).", "review"),
        ("secure", "I play L.\nIt is approachable.", "review"),
        ("corner", "e = (0, 5), normal (0, 1) (1, 0)", "review"),
        ("quarter", "For t >= 1/5 play x = (y2, y1).", "review"),
        ("quarter", "It is approachable iff t >= 1/4. For t < 1/4 Nature plays (1/3, 2/3).", "review"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_status(name, answer, status):
    assert grader(name).grade(answer).status == status


def test_review_accounts_for_every_sentence():
    result = grade(machines(), "x = (1/2, 1/2). Or is it <b>?").to_json()
    assert (result["status"], result["correct"], result["slips"]) == ("review", None, [])
    assert [(c["text"], c["status"]) for c in result["checked"]] == [("x = (1/2, 1/2).", "wrong")]
    assert [c["text"] for c in result["unchecked"]] == ["Or is it <b>?"]


@pytest.mark.parametrize(
    ("answer", "status"),
    [("Approachable.", "review"), ("Approachable: x = (y2, y1).", "right"), ("Not approachable.", "wrong")],
)
def test_a_required_witness(answer, status):
    assert grade(machines(), answer, require="witness").status == status


def test_a_grade_says_when_it_rests_on_z3(monkeypatch):
    monkeypatch.setattr("exactgames.grading.conditions._SECONDS_FOR_LEMMA", 0)
    for result in (
        grade(machines(), "x = (y2, y1)"),
        grade(problem([[[0, 0]]], "z1^4 + z2^4 - z1^2 <= 1/100"), "It is a B-set."),
    ):
        assert (result.status, result.to_json()["evidence"]) == ("right", "solver")
        assert "Z3" in repr(result) and "Z3" in repr(GradeSheet({"1.txt": result}))
    monkeypatch.undo()
    assert grade(machines(), "Approachable").evidence == "certificate"
    assert "Z3" not in repr(grade(machines(), "x = (y2, y1)"))


def test_the_players_follow_the_option():
    guess = problem(DIAGONAL, "z1 <= 3/4")
    assert grade(guess, "Player 2 can approach it by playing (1/4, 3/4). v = 3/4", player=2).correct is True
    assert grade(guess, "Player 1 can approach it.", player=2).status == "review"


def test_a_row_player_who_minimises_is_not_marked_wrong_for_the_other_value():
    costs = problem([[1, 2], [3, 4]], "z1 <= 2")
    assert [grade(costs, f"value = {v}").status for v in (2, 3)] == ["right", "review"]


def test_a_range_is_not_proved_from_one_change_of_the_verdict():
    """The target is approachable just for t from 1 to 100."""
    window = problem([[0]], "z1 >= 1 - t and z1 <= 100 - t", parameters={"t": 2})
    assert grade(window, "The threshold is 1.").correct is True
    assert grade(window, "approachable iff t >= 1").correct is not True


def test_grades_are_plain_data_and_stay_text_in_a_notebook():
    result = grade(load("two-machines"), "Approachable. <script>alert(1)</script>\x1b")
    assert pickle.loads(pickle.dumps(result)) == result
    for graded in (result, GradeSheet({"<i>.txt": result})):
        shown = graded._repr_mimebundle_()["text/html"]
        assert "&lt;script&gt;" in shown and not {"<script>", "<i>", "\x1b"} & {*shown.split(), *shown}


@pytest.mark.parametrize(
    "text",
    [
        "x = " + "(" * 20_000 + "1" + ")" * 20_000,
        ", ".join(["x1 = 1"] * 60),
        "approachable and\n" * 1000,
        "\\frac{" * 10_000,
        "if " + " and ".join(["y1 < 1"] * 60) + ": first",
        "The threshold is 1e5000",
        "threshold = 1/(sqrt(2) - sqrt(2))",
    ],
    ids=lambda text: text[:20],
)
def test_long_and_odd_texts_end_quickly(text):
    start = time.process_time()
    try:
        assert grader("quarter").grade(text).status != "right"
    except InputError as error:
        assert str(error)
    assert time.process_time() - start < 5


def test_only_a_right_or_wrong_grade_has_evidence_and_none_has_a_truth_value():
    grades = {answer: grade(machines(), answer) for answer in ("x = (y2, y1)", "x = (1, 0)", "Who knows?")}
    assert [graded.evidence for graded in grades.values()] == ["certificate", "arithmetic", None]
    for result in (*grades.values(), GradeSheet(grades)):
        with pytest.raises(TypeError, match="no truth value"):
            bool(result)
