"""What is claimed of each approachability strategy."""

from collections.abc import Callable, Iterable
from typing import Any

from exactgames.replay.inequalities import distance
from exactgames.replay.inequality import Claim
from exactgames.strategies.blackwell import Blackwell

INEQUALITIES: dict[type, Callable[[Any], Iterable[Claim]]] = {
    Blackwell: lambda strategy: distance.blackwell_proof(6 * strategy.squared_norm)
}
