"""Narrow floats, against the fractions and decimals from which numpy made them."""

from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

from exactgames import InputError, decide, invariant_measures, rationalize
from exactgames.exact.numbers import to_fraction


@pytest.mark.parametrize(("kind", "largest"), [(np.float16, 10), (np.float32, 64)])
def test_a_rounded_fraction_is_never_read_as_another_number(kind, largest):
    for fraction in {F(p, q) for q in range(1, largest + 1) for p in range(-3 * q, 3 * q)}:
        value = kind(float(fraction))
        assert rationalize(value) == fraction
        if F(str(value)) == fraction:
            assert to_fraction(value) == fraction
        else:
            with pytest.raises(InputError, match=f"or {fraction} rounded"):
                to_fraction(value)


@pytest.mark.parametrize(
    ("value", "fraction"),
    [
        (np.float32(1) - np.float32(1 / 3), F(2, 3)),
        (np.float32(1 / 300), F(1, 300)),
        (np.float32(10**6 / 3), F(10**6, 3)),
        (np.float16(100 / 3), F(100, 3)),
        (np.float16(8192), F(8192)),  # it prints as 8190
    ],
)
def test_small_large_and_computed_fractions(value, fraction):
    assert rationalize(value) == fraction
    with pytest.raises(InputError, match="rationalize"):
        to_fraction(value)


def test_typed_decimals_mean_what_they_say():
    short = [F(k, 10**places) for places in range(7) for k in range(1, 100_000, 97)]
    for decimal in [*short, F("0.123456"), F("1234.56"), F("12345.67"), F("1e-30"), F(10**30), F(0)]:
        assert to_fraction(np.float32(float(decimal))) == decimal
    for decimal in [*(F(k, 100) for k in range(100)), F("0.123"), F("0.333"), F("12.3"), F(2048)]:
        assert to_fraction(np.float16(float(decimal))) == decimal


@pytest.mark.parametrize("container", [np.array, pd.DataFrame])
def test_a_tight_verdict_is_not_flipped(container):
    payoffs = container(np.array([[1 / 3]], np.float32))
    with pytest.raises(InputError, match=r"payoffs\[0\]\[0\]: 0.33333334"):
        decide(payoffs, "z1 <= 1/3")
    assert decide(rationalize(payoffs), "z1 <= 1/3").approachable
    assert decide(np.array(payoffs).astype(str), "z1 <= 1/3").approachable is False


def test_a_chain_undoes_the_rounding_on_request():
    matrix = np.array([[2 / 3, 1 / 3], [1, 0]], np.float32)
    assert invariant_measures(matrix, rationalize=True) == [(F(3, 4), F(1, 4))]
