"""The inequalities in the proof of each strategy."""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType

from exactgames.exact.errors import InputError
from exactgames.replay.inequality import Claim
from exactgames.strategies.machine import Strategy


def family(name: str) -> ModuleType:
    """The module with a family's table INEQUALITIES, from a class to the function that lists its claims."""
    return import_module(f"{__name__}.{name}")


def standard_inequalities(strategy: Strategy) -> list[Claim]:
    """What the published proof claims of this strategy, or of the nearest class that it derives from."""
    for kind in type(strategy).__mro__:
        package = kind.__module__.split(".")
        if package[:2] == ["exactgames", "strategies"]:
            table = family(
                package[2] if package[2] in ("regret", "calibration") else "approachability"
            ).INEQUALITIES
            if kind in table:
                return list(table[kind](strategy))
    return []


def claims_on(
    strategy: Strategy, inequalities: Iterable[Claim | str] | None, also: Iterable[Claim | str]
) -> list[Claim]:
    """The given claims, or else the standard ones, and then `also`. A text stands for its `formula`."""
    if not isinstance(strategy, Strategy):
        raise InputError("a strategy is needed: build one with make_strategy(name, game, target), or Custom")
    claims: dict[str, Claim] = {}
    for given in (standard_inequalities(strategy) if inequalities is None else inequalities, also):
        for claim in [given] if isinstance(given, Claim | str) else given:
            if isinstance(claim, str):
                from exactgames.replay.formulas import formula

                claim = formula(claim, strategy)
            if not isinstance(claim, Claim):
                raise InputError("an inequality must be a formula, an Inequality, a Rate or a Tail")
            if claims.setdefault(claim.name, claim) != claim and not claim.name == claim.statement:
                raise InputError(f"two inequalities are named {claim.name!r}")
    return list(claims.values())
