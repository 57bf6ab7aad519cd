"""Non-convex targets: growth with the number of pieces, Z3 on the same question, and harder families.

Times are processor seconds and include the checker. Run as `python -m tests.bench.nonconvex`.
"""

import json
import time
import tracemalloc
from fractions import Fraction as F

import z3

from exactgames import checker
from exactgames.approach.decide import decide
from exactgames.approach.nonconvex.bsets.decide import bset
from exactgames.approach.nonconvex.horizon import finite_horizon_value
from tests.approach.nonconvex import plane, problems
from tests.approach.nonconvex.problems import (
    affine_image,
    chevron,
    either_or,
    majority,
    times,
    with_mixed_copies,
)

Z3_SECONDS = 15


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def by_z3(problem):
    z3.set_param("timeout", 1000 * Z3_SECONDS)
    try:
        verdict, seconds = timed(plane.is_b_set, problem.payoffs, problem.pieces)
    except AssertionError:
        return f"over {Z3_SECONDS} s"
    assert verdict == problem.b_set
    return f"{seconds:.2f} s"


def polylines():
    print("| segments | `bset` | per segment | checker alone | certificate | Z3 | `decide`, with a dent |")
    print("|---|---|---|---|---|---|---|")
    for count in (10, 40, 300, 3000):
        problem, dented = problems.polyline(count), problems.polyline(count, dent=F(2, count))
        answer, seconds = timed(bset, problem.game, problem.target)
        verdict, checking = timed(checker.check, answer.certificate)
        decision, deciding = timed(decide, dented.game, dented.target)
        assert answer.b_set and verdict and decision.approachable is False
        size = len(json.dumps(answer.certificate, separators=(",", ":"))) // 1000
        peer = by_z3(problem) if count <= 300 else "not run"
        print(
            f"| {count} | {seconds:.2f} s | {1000 * seconds / count:.2f} ms | {checking:.2f} s | {size} kB "
            f"| {peer} | {deciding:.2f} s |"
        )


def disguised(problem, seed=1):
    return with_mixed_copies(affine_image(problem, seed), seed)


def families():
    print("| affine image, with mixed actions, of | `bset` | `decide` | approachable | excludable |")
    print("|---|---|---|---|---|")
    for name, problem in {
        "two segments": problems.two_segments(),
        "a chevron bent by 1e-30": chevron(F(1, 10**30)),
        "crossing segments": problems.overshoot(),
        "axes of length 99/100": problems.axes(F(99, 100)),
        "either-or at 1/4": either_or(F(1, 4)),
        "either-or at 0.2501": either_or(F(2501, 10**4)),
        "a product of three B-sets": times(chevron(), times(majority(), majority())),
        "a product with short axes": times(chevron(), problems.axes(F(3, 4))),
        "a product of two sets with B-subsets": times(problems.overshoot(), either_or(F(1, 4))),
    }.items():
        game, target = disguised(problem).game, disguised(problem).target
        (answer, first), (decision, second) = timed(bset, game, target), timed(decide, game, target)
        assert (answer.b_set, decision.approachable) == (problem.b_set, problem.approachable)
        print(
            f"| {name} | {first:.2f} s | {second:.2f} s | {decision.approachable} | {decision.excludable} |"
        )


def horizons():
    print("| stages of the two segments | states | time |")
    print("|---|---|---|")
    problem = problems.two_segments()
    for horizon in (11, 41, 101):
        answer, seconds = timed(finite_horizon_value, problem.game, problem.target, horizon)
        print(f"| {horizon} | {sum(map(len, answer.values))} | {seconds:.2f} s |")


def memory():
    problem = problems.polyline(300)
    game, target = problem.game, problem.target
    tracemalloc.start()
    bset(game, target)
    print(f"Peak memory of `bset`: {tracemalloc.get_traced_memory()[1] // 300_000} kB a segment.")


if __name__ == "__main__":
    warm_up = problems.axes(F(3, 4))
    decide(warm_up.game, warm_up.target)
    for table in (polylines, families, horizons, memory):
        table()
        print()
