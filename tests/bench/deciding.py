"""Deciding, with the certificate checked, beside SCIP and Z3: `python -m tests.bench.deciding [ratio|growth]`.

Each problem is a random game with payoffs from −20 to 20 and the target max(z) <= t, with t a tenth below or
above its threshold. `ratio FOLDER` runs a folder of problem files instead.
"""

import json
import math
import multiprocessing
import re
import sys
import time
from fractions import Fraction
from pathlib import Path
from random import Random

from exactgames import Game, decide, load, verify
from tests.approach.convex.families import orthant, random_game
from tests.bench.peers import by_scip, by_z3, violations

USUAL = [
    (4, 4, 3),
    (6, 6, 5),
    (8, 8, 6),
    (10, 10, 8),
    (12, 12, 10),
    (15, 15, 6),
    (20, 20, 4),
    (30, 30, 5),
    (40, 40, 3),
    (100, 100, 3),
]
GROWTH = [
    *((rows, 10, 4) for rows in (10, 100, 300)),
    *((10, columns, 4) for columns in (100, 1000)),
    *((15, 15, facets) for facets in (4, 8, 12, 15)),
    *((size, size, size) for size in (20, 25)),
    *((size, size, 3) for size in (100, 300)),
]
SECONDS = 60


def near_threshold(shape, seed):
    """An excludable and an approachable level, 1/5 apart. A level that takes long to decide is approachable."""
    game = Game(random_game(Random(f"{shape}{seed}"), *shape))
    low, high = -2000, 2000
    while high - low > 2:
        middle = (low + high) // 2
        if (
            decide(
                game, orthant(shape[2], Fraction(middle, 100)), time_limit=1 + math.prod(shape) / 10**5
            ).approachable
            is False
        ):
            low = middle
        else:
            high = middle
    return [(game, orthant(shape[2], Fraction(low + 1 + offset, 100))) for offset in (-10, 10)]


def timed(work, *arguments, **options):
    started = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - started


def ratio(folder=None, seed=0):
    if folder:
        problems = [
            (problem.game, problem.target) for problem in map(load, sorted(Path(folder).glob("*.json")))
        ]
    else:
        problems = [problem for shape in USUAL for problem in near_threshold(shape, seed)]
    (
        by_scip(violations(*problems[0]), 0.1),
        [decide(*problem) for problem in problems[-4:]],
    )  # load the libraries
    print(
        "| game | facets | approachable | exactgames | of which checking | SCIP | ratio | Z3 |\n"
        + "|---" * 8
        + "|"
    )
    ratios = []
    for game, target in problems:
        decision, ours = timed(decide, Game(game.payoffs), target)
        _, checking = timed(verify, decision.certificate)
        tensor = violations(game, target)
        theirs, scip = timed(by_scip, tensor, 30)
        z3 = apart(timed, by_z3, tensor, seconds=3)
        assert theirs in (None, decision.approachable)
        assert not z3 or z3[0] == decision.approachable
        ratios.append(scip / ours)
        over, by_solver = "over " * (theirs is None), f"{z3[1]:.2f} s" if z3 else "over 3 s"
        print(
            f"| {len(game.rows)} x {len(game.columns)} | {len(tensor)} | {decision.approachable} | {ours:.3f} s | "
            f"{checking / ours:.0%} | {over}{scip:.2f} s | {over}{ratios[-1]:.0f} | {by_solver} |",
            flush=True,
        )
    print(
        f"\nGeometric mean {math.exp(sum(map(math.log, ratios)) / len(ratios)):.0f}, least {min(ratios):.1f}."
    )


def apart(work, *arguments, seconds):
    """Run in a process of its own, so that it can be stopped and its memory is its own."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(time.time)
        try:
            return pool.apply_async(work, arguments).get(seconds)
        except multiprocessing.TimeoutError:
            return None


def measured(game, target):
    decision, seconds = timed(decide, game, target, time_limit=SECONDS)
    # Linux's own figure, since getrusage would give the parent's peak if that is higher.
    megabytes = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
    return decision.approachable, seconds, megabytes, len(json.dumps(decision.certificate)) / 1000


def growth():
    print("| rows | columns | facets | time | memory | certificate | SCIP | Z3 |\n" + "|---" * 8 + "|")
    for shape in GROWTH:
        game, target = near_threshold(shape, 0)[1]
        verdict, seconds, megabytes, kilobytes = apart(measured, game, target, seconds=3 * SECONDS)
        tensor = violations(game, target)
        peers = [
            apart(timed, by_scip, tensor, 30, seconds=30),
            apart(timed, by_z3, tensor, seconds=5),
        ]
        cells = [f"{seconds:.2f} s", f"{megabytes:.0f} MB", f"{kilobytes:,.0f} kB"]
        if verdict is None:
            cells[::2] = f"over {SECONDS} s", "none"
        cells += [
            f"{p[1]:.1f} s" if p and p[0] is not None else f"over {limit} s"
            for p, limit in zip(peers, (30, 5))
        ]
        print("| " + " | ".join(map(str, [*shape, *cells])) + " |", flush=True)


if __name__ == "__main__":
    {"ratio": ratio, "growth": growth}[sys.argv[1] if sys.argv[1:] else "ratio"](*sys.argv[2:])
