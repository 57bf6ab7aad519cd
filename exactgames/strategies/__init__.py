"""Strategies for approachability, regret and calibration, as pure state machines."""

from exactgames.strategies.blackwell import Biased, Blackwell, Constant, Custom, Minimax, Weighted
from exactgames.strategies.catalog import make_strategy
from exactgames.strategies.guided import Activation, BoundedMemory, Durations, Information, InLaw, Restarts
from exactgames.strategies.machine import Averaging, Strategy
from exactgames.strategies.potentials import CumulativePotential, Potential, SoftMax

__all__ = [
    "Activation", "Averaging", "Biased", "Blackwell", "BoundedMemory", "Constant", "CumulativePotential",
    "Custom", "Durations", "InLaw", "Information", "Minimax", "Potential", "Restarts", "SoftMax", "Strategy",
    "Weighted", "make_strategy",
]  # fmt: skip
