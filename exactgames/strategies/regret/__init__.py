"""Strategies without regret, and approachability by way of regret."""

from exactgames.strategies.regret.family import (
    InternalRegretMatching,
    PhiRegretMatching,
    RegretMatching,
    RegretStrategy,
    SwapRegretMatching,
)
from exactgames.strategies.regret.gradient import FromRegret, ProjectedGradient
from exactgames.strategies.regret.in_law import Experts, ExternalToPhi, follow_experts
from exactgames.strategies.regret.leaders import (
    ExponentialWeights,
    FictitiousPlay,
    PerturbedLeader,
    SmoothFictitiousPlay,
)

__all__ = [
    "Experts", "ExponentialWeights", "ExternalToPhi", "FictitiousPlay", "FromRegret",
    "InternalRegretMatching", "PerturbedLeader", "PhiRegretMatching", "ProjectedGradient", "RegretMatching",
    "RegretStrategy", "SmoothFictitiousPlay", "SwapRegretMatching", "follow_experts",
]  # fmt: skip
