"""Every report of every gallery example, through the command and the API, and some large problems.

Figures are CPU seconds. A command's include starting Python and finding the answer.
"""

import os
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import exactgames
from exactgames.replay import replay
from exactgames.reports import render
from exactgames.strategies import make_strategy
from tests.bench.startup import COMMAND, cpu_seconds

FORMATS = ("html", "tex", "md")
QUESTIONS = {"decision": [], "B-set": ["--bset"], "replay of 100 stages": ["--stages", "100"]}


def api_seconds(result, problem=None):
    """The slowest of the three formats."""
    seconds = []
    for name in FORMATS:
        start = time.process_time()
        render(result, name, problem=problem)
        seconds.append(time.process_time() - start)
    return max(seconds)


def gallery_results():
    for name in exactgames.gallery():
        problem = exactgames.load(name)
        if hasattr(problem, "chain"):
            yield "chain", name, problem, exactgames.invariant_measures(problem.chain)
            continue
        question = problem.game, problem.target
        yield "decision", name, problem, exactgames.decide(*question)
        yield "B-set", name, problem, (answer := exactgames.bset(*question))
        if answer.b_set:  # on any other set the replay soon stops at a violation
            run = replay(make_strategy("blackwell", *question), "random", 100, keep=True)
            yield "replay of 100 stages", name, problem, run


def large_results():
    random = Random(0)
    payoffs = [[[random.randint(-20, 20) for _ in range(2)] for _ in range(100)] for _ in range(100)]
    yield "100 x 100 game in the plane", exactgames.decide(payoffs, "z1 >= 5 and z2 >= 5")
    rates = [[random.randint(0, 9) for _ in range(200)] for _ in range(200)]
    yield "dense chain of 200 states", exactgames.invariant_measures(rates)
    strategy = make_strategy("regret-matching", [[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
    yield "replay of 100,000 stages", replay(strategy, "random", 100_000)


def main():
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(OPENBLAS_NUM_THREADS="1", PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=folder)
        output = ["--output", str(Path(folder, "report.html"))]
        for warming in (["disc"], ["disc", "--stages", "1"], ["either-or"], ["weather"]):
            cpu_seconds([COMMAND, "report", *warming, *output])
        for kind, name, problem, result in gallery_results():
            command = cpu_seconds([COMMAND, "report", name, *QUESTIONS.get(kind, []), *output])
            times.setdefault(kind, []).append((command, name, api_seconds(result, problem)))
    print("| report | examples | command, median | command, slowest | API, median | API, slowest |")
    print("|---|---|---|---|---|---|")
    for kind, rows in times.items():
        commands, _, calls = zip(*rows)
        slowest = f"{max(commands):.2f} ({max(rows)[1]})"
        api = f"{median(calls):.3f} | {max(calls):.3f}"
        print(f"| {kind} | {len(rows)} | {median(commands):.2f} | {slowest} | {api} |")
    for name, result in large_results():
        print(f"| {name} | 1 | | | | {api_seconds(result):.3f} |")


if __name__ == "__main__":
    main()
