"""Stages per CPU second of each regret and calibration strategy, and of OpenSpiel's regret matching.

OpenSpiel (`open_spiel.python.algorithms.regret_matching`) updates both players in floating point and checks
nothing, so one of its iterations is set against one stage of self-play, and against two stages of a replay.
"""

import os
import tempfile
import time
from pathlib import Path
from random import Random

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from exactgames.formats.csv.forecasts import read_forecasts
from exactgames.model.game import Game
from exactgames.model.normal_form import NormalForm
from exactgames.replay import replay
from exactgames.replay.learners import self_play
from exactgames.strategies import make_strategy
from exactgames.strategies.calibration import score
from tests.strategies.cases import CASES, ROCK_PAPER_SCISSORS, build


def per_second(work, stages):
    work(10)
    start = time.process_time()
    work(stages)
    return stages / (time.process_time() - start)


def against_open_spiel():
    from open_spiel.python.algorithms.regret_matching import regret_matching

    random = Random(7)
    games = {"rock-paper-scissors": ROCK_PAPER_SCISSORS} | {
        f"random {size} x {size}": Game([[random.randint(0, 20) for _ in range(size)] for _ in range(size)])
        for size in (5, 10, 30)
    }
    print(
        "| game | OpenSpiel, both players | checked replay | ratio per player | checked self-play | ratio |"
    )
    print("|---|---|---|---|---|---|")
    for name, game in games.items():
        print(f"| {name} | " + " | ".join(_race(game, regret_matching)) + " |")


def _race(game, regret_matching, stages=30_000):
    matrix = np.array([[float(g) for (g,) in row] for row in game.payoffs])
    peer = per_second(lambda n: regret_matching([matrix, -matrix], iterations=n), stages)
    alone = per_second(lambda n: replay(make_strategy("regret-matching", game), "random", n), stages)
    both = per_second(lambda n: self_play(NormalForm.from_game(game), "regret-matching", n), stages)
    return f"{peer:,.0f}", f"{alone:,.0f}", f"{alone / (2 * peer):.2f}", f"{both:,.0f}", f"{both / peer:.2f}"


def every_strategy():
    print("\n| strategy | game | checked | unchecked |\n|---|---|---|---|")
    for case in CASES:
        checked, bare = (
            per_second(
                lambda n, case=case, claims=claims: replay(build(case), "random", n, inequalities=claims),
                3000,
            )
            for claims in (None, [])
        )
        game = CASES[case][0]
        print(f"| {case} | {len(game.rows)} x {len(game.columns)} | {checked:,.0f} | {bare:,.0f} |")


def scoring(rows=200_000):
    print("\n| record | rows per second, read and scored |\n|---|---|")
    random = Random(1)
    for digits in (2, 6):
        with tempfile.TemporaryDirectory() as folder:
            lines = (f"{(p := random.random()):.{digits}f},{int(random.random() < p)}\n" for _ in range(rows))
            (path := Path(folder, "record.csv")).write_text("forecast,outcome\n" + "".join(lines))
            start = time.process_time()
            score(read_forecasts(path))
            print(f"| {rows:,} forecasts of {digits} digits | {rows / (time.process_time() - start):,.0f} |")


if __name__ == "__main__":
    against_open_spiel()
    every_strategy()
    scoring()
