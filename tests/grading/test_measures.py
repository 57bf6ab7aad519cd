from fractions import Fraction as F

import pytest

from exactgames.grading.grader import grade
from exactgames.model.chain import Chain

WEATHER = Chain([["1/2", "1/2"], [1, 0]], ["sun", "rain"])
CYCLE = Chain([[0, 1, 0], [0, 0, 2], [3, 0, 0]])
TWO_CLASSES = Chain([[1, 0, 0], ["1/2", 0, "1/2"], [0, 0, 1]], ["a", "b", "c"])
SYMBOLIC = Chain([["1 - p", "p"], ["q", "1 - q"]])


@pytest.mark.parametrize(
    ("chain", "source"),
    [
        (WEATHER, "pi = (2/3, 1/3)"),
        (WEATHER, "2/3 1/3"),
        (CYCLE, "mu1 = 6/11, mu2 = 3/11, mu3 = 2/11"),
        (TWO_CLASSES, "measure: a: 1/5, c: 4/5"),
        (TWO_CLASSES, "measures: (0, 0, 1) and (1, 0, 0)"),
        (TWO_CLASSES, "measures = [[1, 0, 0], [0, 0, 1]]"),
        (TWO_CLASSES, "measures:\n 1 0 0\n 0 0 1"),
        (WEATHER, "measures: (2/3, 1/3)"),
        (SYMBOLIC, "pi = (q/(p + q), 1 - q/(q + p))"),
    ],
)
def test_right(chain, source):
    assert grade(chain, source).correct is True


@pytest.mark.parametrize(
    ("chain", "source", "slips"),
    [
        (WEATHER, "pi = (2, 1)", ("not normalised",)),
        (WEATHER, "pi = (0.67, 0.33)", ("rounded",)),
        (WEATHER, "pi = (1/2, 1/2)", ("transposed",)),
        (WEATHER, "pi = (1/3, 2/3)", ("transposed",)),
        (WEATHER, "pi = (0, 0)", ()),
        (CYCLE, "pi = uniform", ("transposed", "jump chain")),
        (TWO_CLASSES, "measure: (2, 0, -1)", ()),
        (TWO_CLASSES, "measures: (1, 0, 0)", ("missing class",)),
        (TWO_CLASSES, "measures: (1, 0, 0), (1/2, 0, 1/2), (0, 0, 1)", ()),
        (SYMBOLIC, "pi = (p/(p + q), q/(p + q))", ("transposed",)),
    ],
)
def test_wrong(chain, source, slips):
    result = grade(chain, source)
    assert (result.correct, result.slips) == (False, slips)


def test_the_counterexample_names_a_state():
    assert (
        "into the state sun is 3/4, but the flow out of it is 1/8" in grade(WEATHER, "(1/4, 3/4)").explanation
    )
    assert grade(TWO_CLASSES, "measures: (1, 0, 0)").counterexample == {"measure": (0, 0, F(1))}
