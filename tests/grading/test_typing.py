"""One answer, typed in many ways, gets one grade."""

import re

import pytest
from hypothesis import given, settings, strategies as st

from exactgames.exact.errors import InputError
from exactgames.grading.grader import grade
from exactgames.model.chain import Chain
from tests.grading.sheet import machines, problem

# Only (1/4, 3/4) lands, and only that mix of Nature's excludes, so a misread number is noticed.
FIXED = machines("u = 0", [[[3, 0], [3, 0]], [[-1, 0], [-1, 0]]])
EXCLUDED = machines("u >= 1e-9", [[[3, 0], [-1, 0]], [[-3, 0], [1, 0]]])
GUESS = machines("v >= max(u, 1 - u)", [[[1, 1], [0, 0]], [[1, 0], [0, 1]]])
WEATHER = Chain([["1/2", "1/2"], ["1/6", "5/6"]], ["sun", "rain"])

QUARTERS = [
    "(1/4, 3/4)", "[1/4,3/4]", "1/4, 3/4.", "1/4 3/4", "0.25 0.75", "(0,25; 0,75)", "(0,25, 0,75)",
    "25%, 75 %",
    "(¼, ¾)", r"$(\frac{1}{4}, \frac{3}{4})$", '["1/4", "3/4"]', "{0}: 1/4, {1}: 3/4", "{1} = 3/4; {0} = 1/4",
    "{{{0}: .25, {1}: .75}}", "1/4 {0} + 3/4 {1}", "(1/4){0} + 0.75*{1}", "1/4", "{1}: 3/4", "(1/4,\n 3/4)",
    "\n  {0}: 1/4\n  {1}: 3/4", "(1/4, 1 - 1/4)  # by indifference",
]  # fmt: skip


@pytest.mark.parametrize("mix", QUARTERS)
@pytest.mark.parametrize(
    ("subject", "key", "labels"),
    [(FIXED, "x = ", "TB"), (EXCLUDED, "Nature: ", "lr"), (WEATHER, "π = ", ["Sun", "RAIN"])],
)
def test_mixes(subject, key, labels, mix):
    assert grade(subject, key + (mix if "frac" in mix else mix.format(*labels))).status == "right"


@pytest.mark.parametrize(
    "source",
    [
        "x = (y2, y1)",
        "X(y) = (y_R, y_L)",
        "x = (y₂, y₁)",
        "x = (y(R), y[1])",
        "x = (R, L)",
        "x = (1 - y, y)",
        "x1 = y2\nx2 = y1",
        "x_T = y2, x_B = y1",
        "y = (a, 1 - a)\nx = (1 - a, a)",
        "x ∝ (2y2, 2y1)",
        "play T : B = y[R] : y[L]",
        "x is proportional to (y2, y1)",
        "response: y2 T + y1 B",
        "x = (y2/(y1 + y2), y1/(y1 + y2)) for all y",
        "Sheet (3)\n\nName: Ada\nDate: 3/1/27\nThe set is approachable.\n\n**Answer:** (y2, y1)\nThanks!",
        "approachable: yes\n- x = (y2, y1)\nProof: then u = y1 y2 (by calculus).",
        "```\nx = (y2, y1)\n```\r\n\r\n",
        "(y2, y1)",
        "Play T: y2, B: y1",
        "Is the set approachable?\nWe claim that C is approachable.\nGiven y = (y1, y2), play x = (y2, y1).",
        "T with probability y2, B with probability y1",
        "The target is approachable: x = (y2,y1)",
        "Approachable\nresponse x*(y) = (y2, y1)\nSo the set is approachable, and it is not excludable.",
        "approachable\nI use (y2, y1), since y1*y2 <= 1/4.",
        "x = (y2, y1)\nThen u = v = y1*y2 <= 1/4, so done.\nu = y1 y2",
        "x = (y2, y1), because then u = v.",
    ],
)
def test_formulas(source):
    assert grade(machines(), source).status == "right"


@pytest.mark.parametrize(
    "source",
    [
        "if y1 >= 1/2: T\notherwise: B",
        "If y1 > y2 then play T, else play B.",
        "x = (1, 0) if y1 >= 1/2\nx = (0, 1) otherwise",
        "x = (1, 0) if y1 >= 1/2 else (0, 1)",
        "x = (1, 0) if y1 >= 1/2, (0, 1) if y1 < 1/2",
        "Answer: T when L ≥ R; B when L < R",
        "if y1 >= 0.5:\n    x = (1, 0)\nelse:\n    x = (0, 1)",
        "cases:\n  1. if y1 > 1/2: T: 1, B: 0\n  2. elif y1 = 1/2: uniform\n  3. else: B",
        "if y1 >= 0.5:\n    T\nelse\n    B",
        "y1 >= 1/2 -> (1, 0)\ny1 < 1/2 -> (0, 1)",
        "for y in [0, 1/2): x = (0, 1)\nfor y in [1/2, 1]: x = (1, 0)",
        "If y1 >= 1/2, x = (1, 0).\nOtherwise, x = (0, 1).",
        r"x = (1, 0) if $y_{1} \geq \frac{1}{2}$" + "\nx = (0, 1) if y1 <= 50%",
        "if y1 = y2: T\nelse: x ∝ (max(y1 - y2, 0), max(y2 - y1, 0))",
        "if y1/y2 <= 1: B\nelse: T",
    ],
)
def test_cases(source):
    assert grade(GUESS, source).status == "right"
    swapped = machines("v >= max(u, 1 - u)", [[[1, 0], [0, 1]], [[1, 1], [0, 0]]])
    assert grade(swapped, source).correct is not True


@pytest.mark.parametrize(
    "source",
    [
        "Answer: excludable, y = (1/2, 1/2)",
        "Nature plays (1/2, 1/2).\nSo the set is not approachable",
        "Not approachable, because against (1/2,1/2) no mix reaches the target.",
        "Excludable\ny = (0.5, 0.5)\nThis gives u + v = 1/2 whatever x is.",
        "It is not approachable.\nMix: L 50%, R 50%",
    ],
)
def test_exclusions_in_prose(source):
    result = grade(machines("max(u, v) <= 1/5"), source)
    assert (result.correct, result.kind) == (True, "excluding mix")


def test_a_mix_in_an_argument_is_not_taken_for_the_answer():
    result = grade(machines(), "It is approachable, since even against (1/2, 1/2) the loads are 1/4.")
    assert result.status == "review"


def test_a_lone_letter_that_may_mean_either_column_is_not_marked_wrong():
    assert grade(machines(), "x = (y, 1 - y)").status == "undecided"
    assert grade(machines(), "x = (y1, 1 - y1)").status == "wrong"


def test_numbers_as_labels_name_the_columns():
    guess = problem(
        [[[0, 1], [1, 0]], [[0, 0], [1, 1]]], "z2 >= max(z1, 1 - z1)", rows=[0, 1], columns=[0, 1]
    )
    assert grade(guess, "if y1 >= y0: play 1\nelse: play 0").status == "right"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("Name: student 1", "there is no answer"),
        ("x = (1/3, 1/3, 1/3)", "has 3 entries"),
        ("x = (y3, y1)", "unknown name 'y3'"),
        ({"x": {"Top": 1}}, "unknown label 'Top'"),
        ({"verdikt": "yes"}, "did you mean 'verdict'"),
        ("x = (1/0, 1)", "division by zero"),
        ("x = (sqrt(2) - 1, 2 - sqrt(2))", "no exact value"),
        ("x = (9^9^9^9, 0)", "limit"),
        ("x = " + "(" * 30_000, "limit"),
        ("if y1 < 0: T\n" * 500, "limit"),
        ("if y1 < 1: " + "1, " * 5000 + "if", "limit"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_cause_is_named(source, cause):
    with pytest.raises(InputError, match=cause):
        grade(machines(), source)


WORDS = re.findall(r"\S+", "x y e p = : , ; ( ) [ ] if else then y1 y2 T B 1/2 0 1 - + / <= < max % ∝ play")


@settings(max_examples=300)
@given(
    st.sampled_from(["", "x = ", "y = ", "measures: "]), st.lists(st.sampled_from([*WORDS, "\n"]), max_size=9)
)
def test_any_text_is_graded_or_refused(start, words):
    for subject in (GUESS, WEATHER):
        try:
            assert grade(subject, start + " ".join(words)).status in ("right", "wrong", "review", "undecided")
        except InputError as error:
            assert str(error)


@pytest.mark.parametrize(("first", "second", "status"), [("1/4", "0.75", "right"), ("0.5", "1/2", "wrong")])
@pytest.mark.parametrize(
    ("subject", "source"),
    [
        (EXCLUDED, "Not approachable. Nature plays L with probability {} and R with probability {}."),
        (EXCLUDED, "Excludable\nNature picks L with probability {}, by symmetry. QED"),
        (EXCLUDED, "Excludable. Nature plays L with probability {} at every stage."),
        (EXCLUDED, "Excludable\nL with probability {} and R with probability {}"),
        (FIXED, "It is approachable.\nI choose T with probability {}, and B with probability {}"),
        (
            problem([[3, -1], [-3, 1]], "z1 >= 1e-9", columns=["shoot left", "shoot right"]),
            "It is NOT approachable\nshoot left with probability {}, shoot right with probability {}",
        ),
    ],
)
def test_chances_in_a_sentence_are_graded(subject, source, first, second, status):
    result = grade(subject, source.format(first, second))
    assert result.status == status and result.kind != "verdict"


@pytest.mark.parametrize("chance", ["1 in 4", "1 minus 3/4"])
def test_words_that_change_a_chance_are_not_dropped(chance):
    assert grade(EXCLUDED, f"Excludable. Nature plays L with probability {chance}.").status == "review"
