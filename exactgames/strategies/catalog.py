"""Strategies by name, from a user's file, or for a decision."""

import sys
from collections.abc import Callable
from functools import cache
from inspect import Parameter, signature
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any

from exactgames.approach.decision import Decision
from exactgames.exact.errors import InputError, located, unknown
from exactgames.model.question import read_question
from exactgames.strategies import calibration, regret
from exactgames.strategies.blackwell import Biased, Blackwell, Constant, Minimax, Weighted
from exactgames.strategies.guided import Activation, BoundedMemory, Durations, Information, InLaw, Restarts
from exactgames.strategies.machine import Strategy, game_as_given
from exactgames.strategies.potentials import CumulativePotential, Potential, SoftMax
from exactgames.strategies.protocol import USERS_MODULE, explaining_mistakes, require_strategy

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


def _parameters(builder: Builder) -> dict[str, Any]:
    """The parameters that have a name, with their defaults."""
    named = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
    return {each.name: each.default for each in signature(builder).parameters.values() if each.kind in named}


def options_of(builder: Builder) -> dict[str, Any]:
    """The options of a strategy, with their defaults."""
    return {name: default for name, default in _parameters(builder).items() if name not in ("game", "target")}


def names_a_file(name: str) -> bool:
    return name.strip().endswith(".py") or ".py:" in name


def load_definition(reference: str) -> Callable[..., Any]:
    """The class or function that "file.py:Name" names. The file is run, as `import` would run it."""
    path, _, name = (part.strip() for part in reference.rpartition(":"))
    if not path.endswith(".py") or not name:
        raise InputError(f"{reference}: add the name of a class or a function, as in file.py:Name")
    try:
        module = _run_file(path, Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give the path of the file that defines {name}") from None
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno or 1}: SyntaxError: {error.msg}") from None
    if not hasattr(module, name):
        homes = {key: getattr(value, "__module__", None) for key, value in vars(module).items()}
        own = ", ".join(key for key, home in homes.items() if home == module.__name__) or "none"
        raise InputError(f"{path}: add a class or function {name!r}; the file defines {own}")
    if not callable(definition := getattr(module, name)):
        raise InputError(f"{path}: {name} must be a class or a function, not a {type(definition).__name__}")
    return definition  # type: ignore[no-any-return]


@cache
def _run_file(path: str, source: bytes) -> ModuleType:
    """Once for each content, so that two names from one file see the same classes."""
    code = compile(source, path, "exec", dont_inherit=True)
    module = ModuleType(f"{USERS_MODULE}_{_run_file.cache_info().misses}")
    module.__file__, sys.modules[module.__name__] = path, module  # dataclasses and pickle look it up there
    with explaining_mistakes():
        exec(code, vars(module))
    return module


def find_builder(name: str) -> Builder:
    if names_a_file(name):
        return load_definition(name)
    if (wanted := name.strip().lower().replace("_", "-").replace(" ", "-")) not in STRATEGIES:
        raise unknown("strategy", name, STRATEGIES)
    return STRATEGIES[wanted]


@explaining_mistakes()
def make_strategy(name: str | Builder, /, game: Any = None, target: Any = None, **options: Any) -> Strategy:
    """The strategy of that name, or your own class, which may be named as "file.py:Name".

    It takes the game and the target if it needs them. The game may be a `Problem` or a table, the target a set, a
    formula, or sympy or cvxpy constraints, and options may be text.

    >>> make_strategy("restarts", [[1, -1], [-1, 1]], "z1 = 0", memory=4).length
    4
    """
    builder = name if callable(name) else find_builder(str(name))
    parameters, valid = _parameters(builder), options_of(builder)
    with located(getattr(name, "__name__", str(name))):
        for option in options.keys() - valid.keys():
            raise unknown("option", option, valid)
        has_target = target is not None or getattr(game, "target", None) is not None
        if "target" in parameters and has_target and game is not None:
            game, target = read_question(game, target)
        elif game is not None and not isinstance(game, Number | str):  # which count a forecaster's outcomes
            game = game_as_given(game)
        given = {key: value for key, value in (("game", game), ("target", target)) if value is not None}
        given |= options
        for key in [key for key in parameters if key not in given]:
            if key in valid and parameters[key] is Parameter.empty:
                raise InputError(f"needs the option {key}; the game goes to a parameter named game")
            if parameters[key] is Parameter.empty or (key == "target" and builder in STRATEGIES.values()):
                raise InputError(f"needs a {key}")
        strategy = builder(**{key: value for key, value in given.items() if key in parameters})
    if builder not in STRATEGIES.values():
        require_strategy(strategy)
        vars(strategy).setdefault("reading", getattr(game, "reading", ()))
    return strategy


def strategy_of(decision: Decision) -> Blackwell:
    """What `Decision.strategy` gives. An approachable convex set is its own B-set."""
    if decision.approachable is None:
        raise InputError("it is undecided whether the target is approachable, so no strategy is known")
    if not decision.approachable:
        raise InputError("the target is not approachable, so no strategy approaches it")
    b_set = getattr(decision, "subset", None) or decision.target
    with located("Blackwell's strategy cannot be played on the B-set that was found"):
        return Blackwell(decision.played.with_reading(decision.game.reading), b_set)
