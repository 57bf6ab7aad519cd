"""`threshold` beside plain bisection with Z3, and with `decide`. Run as python -m tests.bench.thresholds."""

import random
import time
from fractions import Fraction

from exactgames.approach.decide import decide
from exactgames.problems.problem import Problem
from exactgames.thresholds.search import threshold
from tests.bench.peers import by_z3, violations

SECONDS = 6
LOW, HIGH = Fraction(-10), Fraction(10)


def loads(*weights):
    machines = range(len(weights))
    return [[[w * (a == b == k) for k, w in enumerate(weights)] for b in machines] for a in machines]


def drawn(rows, columns, dimension):
    draw = random.Random(rows * columns).randint
    return [[[draw(-9, 9) for _ in range(dimension)] for _ in range(columns)] for _ in range(rows)]


GAMES = {
    "2 machines": loads(2, 7),
    "3 machines": loads(2, 3, 7),
    "random 3 x 3 x 3": drawn(3, 3, 3),
    "random 8 x 2 x 5": drawn(8, 2, 5),
    "random 6 x 6 x 3": drawn(6, 6, 3),
}


def bisection(problem, precision, verdict):
    """The time that it takes, or None if that is more than SECONDS."""
    low, high, start = LOW, HIGH, time.perf_counter()
    while high - low > precision:
        there = problem.with_parameters(t=(middle := (low + high) / 2))
        left = SECONDS - (time.perf_counter() - start)
        if left <= 0.01 or (approachable := verdict(there.game, there.target, left)) is None:
            return None
        low, high = (low, middle) if approachable else (middle, high)
    return time.perf_counter() - start


def with_z3(game, target, seconds):
    return by_z3(violations(game, target), seconds)


def with_decide(game, target, seconds):
    return decide(game, target, time_limit=seconds).approachable


def main():
    print("| game | precision | threshold | exact value | bisection with decide | bisection with Z3 |")
    print("|---|---|---|---|---|---|")
    for number, (name, payoffs) in enumerate(GAMES.items()):
        problem = Problem.from_table(
            {"payoffs": payoffs, "target": {"box": {"upper": "t"}}, "parameters": {"t": 0}}
        )
        if not number:
            threshold(problem, "t", LOW, HIGH)  # loads the libraries
        for precision in ("1e-12", "1e-30"):
            start = time.perf_counter()
            result = threshold(problem, "t", LOW, HIGH, precision=precision, time_limit=3 * SECONDS)
            own = time.perf_counter() - start
            others = (bisection(problem, Fraction(precision), verdict) for verdict in (with_decide, with_z3))
            cells = [
                f"over {SECONDS} s" if other is None else f"{other:.2f} s ({other / own:.1f}x)"
                for other in others
            ]
            degree = f"degree {result.exact.degree}" if result.exact else "not proved"
            timing = f"{own:.2f} s" if result.settled else "not settled"
            print(f"| {name} | {precision} | {timing} | {degree} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
