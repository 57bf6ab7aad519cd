"""Strategies for approachability, regret and calibration, as pure state machines."""

from exactgames.strategies.blackwell import Blackwell, Custom
from exactgames.strategies.machine import Averaging, Strategy
from exactgames.strategies.names import make_strategy

__all__ = ["Averaging", "Blackwell", "Custom", "Strategy", "make_strategy"]
