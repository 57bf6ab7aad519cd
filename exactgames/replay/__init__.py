"""Runs and worst cases of strategies, with each line of their proofs checked exactly."""

from exactgames.replay.checks import Check, Tally
from exactgames.replay.inequalities import distance, standard_inequalities
from exactgames.replay.inequality import Inequality, Rate, Tail
from exactgames.replay.law import Law, law
from exactgames.replay.natures import (
    Cycle,
    Excluding,
    FixedMix,
    Greedy,
    Nature,
    Recorded,
    Zapechelnyuk,
    make_nature,
)
from exactgames.replay.run import Run, replay
from exactgames.replay.self_play import SelfPlay, self_play
from exactgames.replay.stage import Stage
from exactgames.replay.worst import WorstCase, worst_case

__all__ = [
    "Check", "Cycle", "Excluding", "FixedMix", "Greedy", "Inequality", "Law", "Nature", "Rate", "Recorded",
    "Run", "SelfPlay", "Stage", "Tail", "Tally", "WorstCase", "Zapechelnyuk", "distance", "law",
    "make_nature", "replay", "self_play", "standard_inequalities", "worst_case",
]  # fmt: skip
