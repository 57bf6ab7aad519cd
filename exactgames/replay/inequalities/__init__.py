"""The inequalities in the proof of each strategy."""

from collections.abc import Iterable

from exactgames.exact.errors import InputError
from exactgames.replay.inequalities import approachability, calibration, potentials, regret
from exactgames.replay.inequality import Bound, standard_inequalities
from exactgames.strategies.machine import Strategy

__all__ = ["approachability", "calibration", "claims_on", "potentials", "regret", "standard_inequalities"]


def claims_on(
    strategy: Strategy, inequalities: Iterable[Bound | str] | None, also: Iterable[Bound | str]
) -> list[Bound]:
    """The given claims, or else the standard ones, and then `also`. A text stands for its `formula`."""
    if not isinstance(strategy, Strategy):
        raise InputError("a strategy is needed: build one with make_strategy(name, game, target), or Custom")
    claims: dict[str, Bound] = {}
    for given in (standard_inequalities(strategy) if inequalities is None else inequalities, also):
        for claim in [given] if isinstance(given, Bound | str) else given:
            if isinstance(claim, str):
                from exactgames.replay.formulas import formula

                claim = formula(claim, strategy)
            if not isinstance(claim, Bound):
                raise InputError("an inequality must be a formula, an Inequality, a Rate or a Tail")
            if claims.setdefault(claim.name, claim) != claim and not claim.name == claim.statement:
                raise InputError(f"two inequalities are named {claim.name!r}")
    return list(claims.values())
