"""The approachability strategies by name."""

from exactgames.strategies.blackwell import Biased, Blackwell, Constant, Minimax
from exactgames.strategies.guided import Activation, BoundedMemory, Durations, Information, InLaw, Restarts
from exactgames.strategies.names import Builder
from exactgames.strategies.potentials import CumulativePotential, Potential, SoftMax
from exactgames.strategies.weighted import Weighted

STRATEGIES: dict[str, Builder] = {
    "blackwell": Blackwell,
    "biased": Biased,
    "in-law": InLaw,
    "weighted": Weighted,
    "durations": Durations,
    "activation": Activation,
    "bounded-memory": BoundedMemory,
    "restarts": Restarts,
    "potential": Potential,
    "cumulative-potential": CumulativePotential,
    "soft-max": SoftMax,
    "information": Information,
    "minimax": Minimax,
    "constant": Constant,
}
