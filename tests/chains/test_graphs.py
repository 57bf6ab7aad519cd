"""Chains as networkx graphs."""

from random import Random

import networkx as nx
import pytest

from exactgames import Chain, InputError, invariant_measures


@pytest.mark.parametrize("seed", range(20))
def test_classes_are_the_same_with_symbols_with_numbers_and_in_networkx(seed):
    random = Random(seed)
    matrix = [[random.choice([0, 0, 0, 0, 0, "p", 2]) for _ in range(6)] for _ in range(6)]
    matrix[0][1] = "p"
    symbolic = Chain(matrix, list("abcdef"), origin="rows", read="rates")
    numeric = symbolic.at({"p": "1/3"})
    classes = invariant_measures(numeric).classes
    assert invariant_measures(symbolic).classes == classes
    named = {frozenset(numeric.states[i] for i in states) for states in classes}
    assert set(map(frozenset, nx.attracting_components(numeric.graph()))) == named
    assert all(Chain(chain.graph(), read="rates") == chain for chain in (symbolic, numeric))


def test_states_with_one_label_are_not_merged():
    with pytest.raises(InputError, match="different label"):
        Chain([[0, 1], [1, 0]], ["a", "a"]).graph()
