"""Answers as students write them get the grade of their class. The classes are explained in answers.txt."""

import re
from functools import cache
from pathlib import Path

import pytest

from exactgames import load
from exactgames.exact.errors import InputError
from exactgames.grading.grader import Grader
from exactgames.grading.result import Grade
from exactgames.model.chain import Chain
from tests.grading.sheet import machines, problem

PROBLEMS = {
    "quarter": lambda: load("two-machines"),
    "fifth": lambda: load("two-machines", {"t": "1/5"}),
    "unequal": lambda: load("loads-irrational"),  # the threshold is 6 - 4√2
    "either": lambda: load("either-or"),  # approachable, and not a B-set
    "pennies": lambda: load("pennies"),
    "weather": lambda: load("weather"),  # (1/4, 1/2, 1/4)
    "ruin": lambda: load("gamblers-ruin"),
    "switch": lambda: Chain([["1 - a", "a"], ["b", "1 - b"]], ["on", "off"]),
    # The value is 3/4, and both play (1/4, 3/4).
    "scalar": lambda: problem([[3, 0], [0, 1]], None, rows=["T", "B"], columns=["L", "R"]),
    "secure": lambda: problem([[3, 0], [0, 1]], "z1 >= 3/4", rows=["T", "B"], columns=["L", "R"]),
    # The value is 3/2, with x = (1/4, 3/4) and y = (1/2, 1/2).
    "uneven": lambda: problem([[3, 0], [1, 2]], None, rows=["up", "down"], columns=["left", "right"]),
    "corner": lambda: machines("u <= 0 or v <= 0", [[[1, 1], [1, 1]], [[2, 1], [1, 2]]]),
}
ALLOWED = {
    "right": {"right"},
    "wrong": {"wrong"},
    "review": {"review"},
    "not wrong": {"right", "review", "unreadable"},
    "not right": {"wrong", "review", "unreadable"},
}
_, *PARTS = re.split(r"(?m)^== (\w+): (.+)\n", Path(__file__).with_name("answers.txt").read_text("utf-8"))
ANSWERS = list(zip(PARTS[::3], PARTS[1::3], PARTS[2::3]))


@cache
def grader(name):
    return Grader(PROBLEMS[name]())


@pytest.mark.parametrize(("name", "expected", "answer"), ANSWERS, ids=lambda text: text[:40])
def test_untidy_answer(name, expected, answer):
    try:
        result = grader(name).grade(answer)
    except InputError as error:
        result = Grade("unreadable", str(error))
    assert result.status in ALLOWED[expected], result
