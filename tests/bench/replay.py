"""Replays and worst cases with every check on, against unchecked peers, in CPU time.

    python -m tests.bench.replay [blackwell | regret | memory | worst-case | strategies]

Needs pyblackwell, open_spiel and stormpy. Without an argument it runs `blackwell`, `regret` and `memory`.
"""

import resource
import subprocess
import sys
import time
from fractions import Fraction
from functools import partial
from itertools import product
from operator import attrgetter
from random import Random

from exactgames import Game, ball, box, halfspaces
from exactgames.replay import Recorded, replay, worst_case
from exactgames.solvers.lp import solve_game
from exactgames.strategies import make_strategy
from exactgames.strategies.catalog import STRATEGIES
from tests.bench import replay_peers as peers

STAGES = 1000
ROCK_PAPER_SCISSORS = [[1, 0, 2], [2, 1, 0], [0, 2, 1]]
TWO_MACHINES = Game([[[1, 0], [0, 0]], [[0, 0], [0, 1]]])


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def per_second(run, stages=20, seconds=1.0):
    """Stages a second, on a run that takes about that long."""
    run(2)
    while (spent := timed(partial(run, stages))[0]) < seconds / 2:
        stages = int(stages * min(10, seconds / max(spent, 1e-3))) + 1
    return stages / spent


def checked(strategy, nature, stages):
    run = replay(strategy, nature, stages)
    assert run.stages == stages and run.checks and not run.violations


def header(*names):
    print("\n| " + " | ".join(names) + " |\n" + "|---" * len(names) + "|")


def random_matrix(size):
    random = Random(size)
    return [[random.randint(0, 100) for _ in range(size)] for _ in range(size)]


def random_problem(size, dimension, facets, seed):
    """A game, and a polyhedron that just holds the payoffs of one mix; a box if there are no `facets`."""
    random = Random(seed)
    # Half of the rows are poor, so that the uniform mix of a free move does not keep the average inside.
    payoffs = [
        [[random.randint(-9, 9) + 8 * (a % 2) for _ in range(dimension)] for _ in range(size)]
        for a in range(size)
    ]
    normals = [[random.randint(-1, 3) or 1 for _ in range(dimension)] for _ in range(facets)]
    normals = normals or [[int(i == k) for i in range(dimension)] for k in range(dimension)]
    heights = [[[sum(map(int.__mul__, normal, g)) for normal in normals] for g in row] for row in payoffs]
    value = -solve_game([[-height for cell in row for height in cell] for row in heights]).value
    return Game(payoffs), halfspaces(normals, [Fraction(-(-4 * value // 1), 4)] * len(normals))


def blackwell():
    def regrets(matrix):
        return attrgetter("game", "target")(make_strategy("regret-matching", matrix))

    problems = {
        "pennies, a point": (Game([[1, -1], [-1, 1]]), box(0, 0)),
        "two machines, a box": (TWO_MACHINES, box(upper=["1/4", "1/4"])),
        "two machines, a disc": (TWO_MACHINES, ([0, 0], Fraction(9, 25))),
        "regrets of rock-paper-scissors": regrets(ROCK_PAPER_SCISSORS),
        "5 x 5, d = 3, a box": random_problem(5, 3, 0, 1),
        "5 x 5, d = 3, 6 facets": random_problem(5, 3, 6, 2),
        "10 x 10, d = 4, a box": random_problem(10, 4, 0, 3),
        "10 x 10, d = 4, 8 facets": random_problem(10, 4, 8, 4),
        "regrets of a 10 x 10 game": regrets(random_matrix(10)),
        "regrets of a 30 x 30 game": regrets(random_matrix(30)),
        "30 x 30, d = 5, a box": random_problem(30, 5, 0, 5),
    }
    header("Blackwell's strategy", "Nature", "checked stages/s", "pyblackwell stages/s", "ratio")
    for name, (game, target) in problems.items():
        goal = ball(*target) if isinstance(target, tuple) else target
        random = Random(0)
        # A random Nature often leaves the average inside the target, where there is less to do.
        greedy = replay(make_strategy("blackwell", game, goal), "greedy", STAGES, inequalities=[], keep=True)
        histories = {
            "random": [random.randrange(len(game.columns)) for _ in range(STAGES)],
            "greedy, recorded": [record.move[1] for record in greedy.records[:-1]],
        }
        for nature, columns in histories.items():
            strategy = make_strategy("blackwell", game, goal)
            peers.pyblackwell_run(game, target, columns[:2])
            ours = timed(lambda s=strategy, c=columns: checked(s, Recorded(s, c), len(c)))[0]
            theirs = timed(lambda g=game, t=target, c=columns: peers.pyblackwell_run(g, t, c))[0]
            print(
                f"| {name} | {nature} | {STAGES / ours:,.0f} | {STAGES / theirs:,.0f}",
                f"| {theirs / ours:.1f} |",
                flush=True,
            )


def regret():
    header("regret matching", "Nature", "checked stages/s", "OpenSpiel stages/s", "ratio")
    for size, nature in product((3, 10, 30), ("random", "greedy")):
        matrix = ROCK_PAPER_SCISSORS if size == 3 else random_matrix(size)
        ours = per_second(partial(checked, make_strategy("regret-matching", matrix), nature))
        theirs = per_second(partial(peers.open_spiel_run, matrix))
        print(
            f"| {size} x {size} | {nature} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.1f} |", flush=True
        )


def command(*arguments):
    """CPU seconds and peak megabytes of the command line, in a process of its own."""
    script = "import sys, atexit; from exactgames.cli import main; "
    script += "peak = lambda: next(line for line in open('/proc/self/status') if 'VmHWM' in line); "
    script += "atexit.register(lambda: print(peak(), file=sys.stderr)); main()"
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, int(done.stderr.split()[-2]) / 1024


def memory():
    header("exactgames replay", "stages", "seconds", "peak MB")
    for problem, strategy in (("two-machines", "blackwell"), ("rock-paper-scissors", "regret-matching")):
        for stages in (10**5, 10**6):
            seconds, peak = command("replay", problem, "--strategy", strategy, "--stages", str(stages))
            print(f"| {strategy} | {stages:,} | {seconds:.1f} | {peak:.0f} |", flush=True)


def worst(horizon=40):
    header(f"regret matching on rock-paper-scissors, horizon {horizon}", "seconds", "ratio")
    ours, result = timed(lambda: worst_case(make_strategy("regret-matching", ROCK_PAPER_SCISSORS), horizon))
    print(f"| worst_case, {result.states:,} states, all checked | {ours:.2f} | |")
    seconds, peak = command(
        "worst-case", "rock-paper-scissors", "--strategy", "regret-matching", "--horizon", str(horizon)
    )
    print(f"| exactgames worst-case, peak {peak:.0f} MB | {seconds:.2f} | |", flush=True)
    for name, peer in (("Fraction recursion", peers.fraction_recursion), ("Storm, exact", peers.storm_exact)):
        theirs, value = timed(lambda peer=peer: peer(ROCK_PAPER_SCISSORS, horizon))
        assert value == result.mean_square
        print(f"| {name} | {theirs:.1f} | {theirs / ours:.1f} |", flush=True)


def strategies():
    options = {
        "biased": {"margin": 0},
        "durations": {"durations": [[1, 1], [2, 2]]},
        "activation": {"active": [[1, 1], [1, [0, 1]]]},
        "potential": {"potential": "(z1 + z2)^2", "level": "1/4"},
        "cumulative-potential": {"potential": "(z1 - z2)^2"},
    }
    header("strategy", "checked stages/s")
    for name, builder in STRATEGIES.items():
        family = builder.__module__.split(".")[2]
        scalar = name == "minimax" or (family == "regret" and name != "from-regret")
        game, target = Game(ROCK_PAPER_SCISSORS) if scalar else TWO_MACHINES, box(upper=["1/4", "1/4"])
        target = box(upper=["1/2", "1/2"]) if name in ("durations", "activation", "constant") else target
        strategy = make_strategy(name, game, target, **options.get(name, {}))
        print(f"| {name} | {per_second(lambda n, s=strategy: checked(s, 'random', n)):,.0f} |", flush=True)


if __name__ == "__main__":
    parts = {
        "blackwell": blackwell,
        "regret": regret,
        "memory": memory,
        "worst-case": worst,
        "strategies": strategies,
    }
    for part in sys.argv[1:] or ("blackwell", "regret", "memory"):
        parts[part]()
