"""Targets that need not be convex: B-sets, approachability, exclusion and finite horizons."""

from exactgames.approach.nonconvex.arena import Removal
from exactgames.approach.nonconvex.bsets import BSet, bset
from exactgames.approach.nonconvex.deciding import decide_nonconvex
from exactgames.approach.nonconvex.decision import NonconvexDecision
from exactgames.approach.nonconvex.horizon import HorizonValue, finite_horizon_value
from exactgames.approach.nonconvex.pairs import FailingPair, PairCheck, check_pair

__all__ = [
    "BSet",
    "FailingPair",
    "HorizonValue",
    "NonconvexDecision",
    "PairCheck",
    "Removal",
    "bset",
    "check_pair",
    "decide_nonconvex",
    "finite_horizon_value",
]
