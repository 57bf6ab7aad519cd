"""The inequalities in the proof of each strategy."""

from importlib import import_module

from exactgames.replay.inequality import Claim
from exactgames.strategies.machine import Strategy


def standard_inequalities(strategy: Strategy) -> list[Claim]:
    """What the published proof claims of this strategy.

    Each family of strategies has a module here with a table INEQUALITIES, from a class to the function that
    lists its claims. The nearest class that is in a table decides.
    """
    for kind in type(strategy).__mro__:
        family = next(
            (name for name in ("regret", "calibration") if name in kind.__module__.split(".")), None
        )
        if kind.__module__.startswith("exactgames."):
            table = import_module(f"{__name__}.{family or 'approachability'}").INEQUALITIES
            if kind in table:
                return list(table[kind](strategy))
    return []
