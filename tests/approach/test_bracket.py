"""The bracket, on a verdict that changes at a known value."""

from fractions import Fraction

import pytest

from exactgames.approach.bracket import Bracket
from exactgames.approach.decision import Decision
from exactgames.limits.deadline import NEVER

PRECISION = Fraction(1, 10**12)


@pytest.mark.parametrize("outward", [1, -1])
@pytest.mark.parametrize("guess", [Fraction(-5), Fraction(1, 2), Fraction(355, 1130)])
@pytest.mark.parametrize("change", [Fraction(355, 1130), Fraction(1, 10**30)])
def test_the_ends_enclose_the_change_whatever_the_estimator_says(outward, guess, change):
    asked = []

    def decide_at(value):
        asked.append(value)
        return Decision(game=None, target=None, approachable=(value - change) * outward <= 0)

    def estimator():
        return bracket.probe(guess - PRECISION / 2) != bracket.probe(guess + PRECISION / 2)

    bracket = Bracket(decide_at, NEVER, outward)
    assert bracket.probe(Fraction(0)) != bracket.probe(Fraction(1))
    bracket.narrow(PRECISION, estimator)
    low, high = bracket.values
    assert low <= change <= high <= low + PRECISION
    assert len(set(asked)) == len(asked) <= (5 if guess == change else 100)
