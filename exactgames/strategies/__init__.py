"""Strategies for approachability, regret and calibration, as pure state machines."""

from exactgames.strategies.blackwell import Blackwell
from exactgames.strategies.machine import Averaging, Strategy
from exactgames.strategies.names import make_strategy

__all__ = ["Averaging", "Blackwell", "Strategy", "make_strategy"]
