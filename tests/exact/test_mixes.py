from fractions import Fraction
from itertools import islice, product

import pytest
from hypothesis import given, strategies as st

from exactgames.exact.mixes import apportioned, compositions, grid_mixes, rounded_mix, simple_mixes

weights = st.lists(st.integers(0, 10**6), min_size=1, max_size=6).filter(any)


@pytest.mark.parametrize(("total", "size"), list(product(range(5), range(1, 5))))
def test_compositions_agree_with_brute_force(total, size):
    every = [parts for parts in product(range(total + 1), repeat=size) if sum(parts) == total]
    assert list(compositions(total, size)) == sorted(every, reverse=True)


def test_simple_mixes_list_each_mix_of_the_used_actions_once():
    wanted = {(a, 0, b, c) for steps in range(1, 5) for a, b, c in grid_mixes(3, steps)}
    assert set(islice(simple_mixes(4, [0, 2, 3]), len(wanted))) == wanted
    assert list(simple_mixes(3, [1])) == [(0, 1, 0)]


@given(weights, st.integers(1, 1000))
def test_rounding_and_apportioning_stay_near_the_mix(weights, total):
    mix = [Fraction(weight, sum(weights)) for weight in weights]
    near, shares = rounded_mix(mix, total), apportioned(weights, total)
    assert (sum(near), sum(shares)) == (1, total)
    assert all(weight >= 0 and abs(weight - exact) * total <= 2 for weight, exact in zip(near, mix))
    assert all(abs(share - exact * total) < 1 for share, exact in zip(shares, mix))
