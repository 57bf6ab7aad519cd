"""Strategies without regret, and approachability by way of regret."""

from exactgames.strategies.names import Builder
from exactgames.strategies.regret.family import RegretStrategy
from exactgames.strategies.regret.gradient import ProjectedGradient
from exactgames.strategies.regret.in_law import Experts, ExternalToPhi, follow_experts
from exactgames.strategies.regret.leaders import (
    ExponentialWeights,
    FictitiousPlay,
    PerturbedLeader,
    SmoothFictitiousPlay,
)
from exactgames.strategies.regret.matching import (
    InternalRegretMatching,
    PhiRegretMatching,
    RegretMatching,
    SwapRegretMatching,
)
from exactgames.strategies.regret.to_approach import FromRegret

STRATEGIES: dict[str, Builder] = {
    "regret-matching": RegretMatching,
    "internal-regret-matching": InternalRegretMatching,
    "swap-regret-matching": SwapRegretMatching,
    "phi-regret-matching": PhiRegretMatching,
    "projected-gradient": ProjectedGradient,
    "exponential-weights": ExponentialWeights,
    "experts": Experts,
    "external-to-phi": ExternalToPhi,
    "fictitious-play": FictitiousPlay,
    "smooth-fictitious-play": SmoothFictitiousPlay,
    "perturbed-leader": PerturbedLeader,
    "from-regret": FromRegret,
}

__all__ = [
    "Experts", "ExponentialWeights", "ExternalToPhi", "FictitiousPlay", "FromRegret",
    "InternalRegretMatching", "PerturbedLeader", "PhiRegretMatching", "ProjectedGradient", "RegretMatching",
    "RegretStrategy", "SmoothFictitiousPlay", "SwapRegretMatching", "follow_experts",
]  # fmt: skip
