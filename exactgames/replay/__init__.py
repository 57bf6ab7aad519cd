"""Runs and worst cases of strategies, with each line of their proofs checked exactly."""

from exactgames.replay.catalog import make_nature
from exactgames.replay.inequalities import distance, standard_inequalities
from exactgames.replay.inequality import Check, Inequality, Rate, Tail, Tally
from exactgames.replay.laws import Law, law
from exactgames.replay.learners import SelfPlay, self_play
from exactgames.replay.natures import Cycle, Excluding, FixedMix, Greedy, Nature, Recorded, Zapechelnyuk
from exactgames.replay.run import Run, replay
from exactgames.replay.stage import Stage
from exactgames.replay.worst import WorstCase, worst_case

__all__ = [
    "Check", "Cycle", "Excluding", "FixedMix", "Greedy", "Inequality", "Law", "Nature", "Rate", "Recorded",
    "Run", "SelfPlay", "Stage", "Tail", "Tally", "WorstCase", "Zapechelnyuk", "distance", "law",
    "make_nature", "replay", "self_play", "standard_inequalities", "worst_case",
]  # fmt: skip
