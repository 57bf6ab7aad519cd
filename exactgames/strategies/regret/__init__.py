"""Strategies without regret for a scalar game, and approachability by way of regret.

`family` turns the game into one whose vector payoffs are regrets, and matches them. `leaders` follows the
largest regret, smoothed by a potential, and `gradient` has projected gradient ascent.
"""

from exactgames.strategies.regret.family import (
    InternalRegretMatching,
    PhiRegretMatching,
    RegretMatching,
    RegretStrategy,
    SwapRegretMatching,
)
from exactgames.strategies.regret.gradient import FromRegret, ProjectedGradient
from exactgames.strategies.regret.leaders import (
    Experts,
    ExponentialWeights,
    ExternalToPhi,
    FictitiousPlay,
    PerturbedLeader,
    SmoothFictitiousPlay,
    follow_experts,
)

__all__ = [
    "Experts", "ExponentialWeights", "ExternalToPhi", "FictitiousPlay", "FromRegret",
    "InternalRegretMatching", "PerturbedLeader", "PhiRegretMatching", "ProjectedGradient", "RegretMatching",
    "RegretStrategy", "SmoothFictitiousPlay", "SwapRegretMatching", "follow_experts",
]  # fmt: skip
