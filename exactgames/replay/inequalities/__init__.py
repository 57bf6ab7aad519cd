"""The inequalities in the proof of each strategy.

`distance` has the lines of Blackwell's proof, which the others reuse. The three modules imported below register,
for each class of strategies, a function that lists its claims. `formulas` reads a user's own.
"""

from collections.abc import Iterable
from typing import Any

import exactgames.replay.inequalities.approachability
import exactgames.replay.inequalities.calibration
import exactgames.replay.inequalities.regret  # noqa: F401
from exactgames.exact.errors import InputError
from exactgames.replay.inequality import Bound, standard_inequalities
from exactgames.strategies.machine import Strategy
from exactgames.strategies.protocol import accepts, explaining_mistakes

__all__ = ["claims_on", "standard_inequalities"]


@explaining_mistakes()
def claims_on(
    strategy: Strategy, inequalities: Iterable[Bound | str] | None = None, also: Iterable[Bound | str] = ()
) -> list[Bound]:
    """The given claims, or else those registered for the strategy and declared on it; and then `also`.

    A text stands for its `formula`.
    """
    lists: list[Any] = [inequalities, also]
    if inequalities is None:
        declared = strategy.inequalities
        if callable(declared) and not accepts(declared, 0):
            raise InputError("inequalities has the wrong parameters: write it as inequalities(self)")
        lists = [standard_inequalities(strategy), declared() if callable(declared) else declared, also]
    claims: dict[str, Bound] = {}
    for given in lists:
        for claim in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
            if isinstance(claim, str):
                from exactgames.replay.inequalities.formulas import formula

                claim = formula(claim, strategy)
            if not isinstance(claim, Bound):
                raise InputError(
                    f"an inequality must be a formula, an Inequality, a Rate or a Tail, not {repr(claim)[:60]}"
                )
            is_formula = claim.name == claim.statement  # which may be given twice
            if claims.setdefault(claim.name, claim) != claim and not is_formula:
                raise InputError(f"two inequalities are named {claim.name!r}")
    return list(claims.values())
