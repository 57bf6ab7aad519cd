"""Strategies for approachability, regret and calibration, as pure state machines.

A strategy maps a state to a mix, and a state with a pair of actions to the next state. It draws nothing and
checks nothing: `exactgames.replay` does both.

    machine       `Strategy`, and `Averaging` for those that steer an average payoff to a target
    blackwell     Blackwell's strategy, and those that differ only in the mix or in the average
    guided        Blackwell's strategy on other data: recent payoffs, expected ones, another game
    potentials    descending a potential in place of the distance
    regret/, calibration/     learners and forecasters, and approachability by way of each
    catalog       strategies by name, from a user's file, or for a decision
    protocol      messages on what a user's class lacks
"""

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
