"""The approachability strategies by name."""

from exactgames.strategies.blackwell import Blackwell
from exactgames.strategies.names import Builder

STRATEGIES: dict[str, Builder] = {"blackwell": Blackwell}
