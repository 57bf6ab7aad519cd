"""Strategies by name."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from exactgames.exact.errors import InputError, located, unknown
from exactgames.strategies import calibration, regret
from exactgames.strategies.blackwell import Biased, Blackwell, Constant, Minimax, Weighted
from exactgames.strategies.guided import Activation, BoundedMemory, Durations, Information, InLaw, Restarts
from exactgames.strategies.machine import Strategy
from exactgames.strategies.potentials import CumulativePotential, Potential, SoftMax

Builder = Callable[..., Strategy]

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
    "regret-matching": regret.RegretMatching,
    "internal-regret-matching": regret.InternalRegretMatching,
    "swap-regret-matching": regret.SwapRegretMatching,
    "phi-regret-matching": regret.PhiRegretMatching,
    "projected-gradient": regret.ProjectedGradient,
    "exponential-weights": regret.ExponentialWeights,
    "experts": regret.Experts,
    "external-to-phi": regret.ExternalToPhi,
    "fictitious-play": regret.FictitiousPlay,
    "smooth-fictitious-play": regret.SmoothFictitiousPlay,
    "perturbed-leader": regret.PerturbedLeader,
    "from-regret": regret.FromRegret,
    "foster": calibration.Foster,
    "grid-calibration": calibration.GridCalibration,
    "neighbour-calibration": calibration.NeighbourCalibration,
    "minimax-calibration": calibration.MinimaxCalibration,
    "box-calibration": calibration.BoxCalibration,
    "checking-rules": calibration.CheckingRules,
    "random-checking-rules": calibration.RandomCheckingRules,
    "smooth-calibration": calibration.SmoothCalibration,
    "rounded-calibration": calibration.RoundedCalibration,
    "from-calibration": calibration.FromCalibration,
}


def options_of(builder: Builder) -> dict[str, Any]:
    """The options of a strategy, with their defaults."""
    parameters = signature(builder).parameters
    return {name: given.default for name, given in parameters.items() if name not in ("game", "target")}


def find_builder(name: str) -> Builder:
    wanted = name.strip().lower().replace("_", "-").replace(" ", "-")
    if wanted not in STRATEGIES:
        raise unknown("strategy", name, STRATEGIES)
    return STRATEGIES[wanted]


def make_strategy(name: str, /, game: Any = None, target: Any = None, **options: Any) -> Strategy:
    """The strategy of that name. It takes the game and the target if it needs them; options may be text.

    >>> make_strategy("restarts", [[1, -1], [-1, 1]], "z1 = 0", memory=4).length
    4
    """
    builder = find_builder(name)
    parameters, valid = signature(builder).parameters, options_of(builder)
    given = {key: value for key, value in (("game", game), ("target", target)) if value is not None} | options
    with located(name):
        for option in options.keys() - valid.keys():
            raise unknown("option", option, valid)
        for key, parameter in parameters.items():
            if key not in given and parameter.default is parameter.empty:
                raise InputError(f"needs the option {key}" if key in valid else f"needs a {key}")
        return builder(**{key: value for key, value in given.items() if key in parameters})
