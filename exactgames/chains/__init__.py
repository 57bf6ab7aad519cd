"""Invariant measures of non-negative matrices."""

from exactgames.chains.measures import InvariantMeasures, invariant_measures
from exactgames.chains.trees import TreeFormula, spanning_trees
from exactgames.chains.weights import invariant_weights
from exactgames.model.chain import Chain

__all__ = [
    "Chain",
    "InvariantMeasures",
    "TreeFormula",
    "invariant_measures",
    "invariant_weights",
    "spanning_trees",
]
