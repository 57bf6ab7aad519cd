"""Runs and worst cases of strategies, with each line of their proofs checked exactly.

A strategy meets a Nature (`natures`, by name in `catalog`). Each state that arises is a `Stage`, at which each
`Inequality` compares two sides; `inequalities/` has those of the published proofs, and reads a user's formulas.

    run         `replay` draws one play, and hands its stages in batches to the array engine, `batch/`
    worst       `worst_case` lists all states (`reachable`), checks them, and maximises over Nature (`exhaustive`)
    laws        `law` carries the probability of each state forward against one Nature
    learners    `self_play` draws one play of several learners, and replays it for each
"""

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
