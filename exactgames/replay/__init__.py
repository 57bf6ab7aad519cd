"""Runs and worst cases of strategies, with each line of their proofs checked exactly."""

from exactgames.replay.inequalities import standard_inequalities
from exactgames.replay.inequality import Inequality, Rate, Tail
from exactgames.replay.natures import FixedMix, Nature, make_nature
from exactgames.replay.run import Run, replay
from exactgames.replay.stage import Stage
from exactgames.replay.worst import WorstCase, worst_case

__all__ = [
    "FixedMix", "Inequality", "Nature", "Rate", "Run", "Stage", "Tail", "WorstCase", "make_nature", "replay",
    "standard_inequalities", "worst_case",
]  # fmt: skip
