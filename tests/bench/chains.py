"""Invariant measures beside sympy, python-flint and Storm's exact mode (stormpy, if it is installed).

Our time runs from the user's fractions to the measure as fractions, with the certificate written and checked.
A peer's time is its solver's alone, without building its matrix or reading its answer. Times are on the
clock, since some work is in other processes, so run this on an idle machine. The chains are drawn afresh at every run.
"""

import multiprocessing
import sys
import time
import timeit
from fractions import Fraction
from importlib.util import find_spec
from random import Random

from flint import fmpq, fmpq_mat

from exactgames.chains.measures import invariant_measures
from exactgames.chains.weights import invariant_weights
from tests.chains import families

CAP = 8
CASES = {
    "dense, 300 states": lambda random: families.dense(300, random),
    "dense, 300 states, one denominator": lambda random: families.dense_decimals(300, random),
    "birth and death, 5,000 states": lambda random: families.band(5000, random),
    "birth and death, 5,000 states, constant rates": lambda random: families.queue(5000, random),
    "grid, 25 x 40": lambda random: families.grid(25, 40, random),
    "random links, 1,000 states": lambda random: families.scattered(1000, random),
}


def ours(rows):
    matrix = families.as_lists(rows) if len(rows[0]) == len(rows) else rows
    return lambda: invariant_measures(matrix)[0], lambda measure: measure[0]


def balance_equations(rows):
    """The entries of Pᵀ − I, with Σπ = 1 in place of the last equation."""
    last = len(rows) - 1
    entries = {(j, i): p for i, row in enumerate(rows) for j, p in row.items()}
    for i in range(len(rows)):
        entries[i, i] = entries.get((i, i), 0) - 1
        entries[last, i] = 1
    return entries


def by_flint(rows):
    size = len(rows)
    matrix, right = fmpq_mat(size, size), fmpq_mat(size, 1, [0] * (size - 1) + [1])
    for place, p in balance_equations(rows).items():
        matrix[place] = fmpq(p.numerator, p.denominator)
    return lambda: matrix.solve(right), lambda x: Fraction(int(x[0, 0].p), int(x[0, 0].q))


def by_sympy(rows):
    """Its sparse DomainMatrix, which is far quicker than Matrix.nullspace."""
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    size = len(rows)
    entries = balance_equations(rows) | {(size - 1, size): 1}
    exact = {place: QQ(p.numerator, p.denominator) for place, p in entries.items() if p}
    matrix = DomainMatrix.from_dok(exact, (size, size + 1), QQ)
    return matrix.rref, lambda result: Fraction(result[0].getitem_sympy(0, size))


def by_storm(rows):
    import stormpy

    builder = stormpy.datastructures.SparseMatrixBuilder[stormpy.Rational](rows=len(rows), columns=len(rows))
    for i, row in enumerate(rows):
        for j, p in sorted(row.items()):
            builder.add_next_value(i, j, stormpy.Rational(str(p)))
    labels = stormpy.models.StateLabeling(len(rows))
    labels.add_label("init")
    labels.add_label_to_state("init", 0)
    parts = stormpy.models.SparseModelComponents[stormpy.Rational](builder.build(), labels)
    model = stormpy.models.SparseDtmc[stormpy.Rational](parts)
    return lambda: stormpy.analysis.compute_steady_state_distribution(model), lambda x: Fraction(str(x.at(0)))


PEERS = {"python-flint": by_flint, "sympy": by_sympy} | ({"Storm": by_storm} if find_spec("stormpy") else {})


def timed(method, rows, pipe):
    solve, first_entry = method(rows)
    pipe.send("ready")
    start = time.perf_counter()
    result = solve()
    pipe.send((time.perf_counter() - start, first_entry(result)))


def measured(method, rows):
    """(seconds, the measure's first entry), from a process that is stopped at the cap."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=timed, args=(method, rows, sender))
    process.start()
    sender.close()
    receiver.recv()
    result = receiver.recv() if receiver.poll(CAP) else None
    process.kill()
    process.join()
    return result


def large_chains():
    print(
        f"| chain | exactgames | {' | '.join(PEERS)} | times the fastest |",
        "|---" * (len(PEERS) + 3) + "|",
        sep="\n",
    )
    for name, case in CASES.items():
        rows = case(Random())
        seconds, answer = measured(ours, rows)
        results = [measured(peer, rows) for peer in PEERS.values()]
        assert all(result[1] == answer for result in results if result), name
        cells = " | ".join(f"{result[0]:.2f} s" if result else f"over {CAP} s" for result in results)
        fastest = min((result[0] for result in results if result), default=None)
        ratio = f"{fastest / seconds:.1f}" if fastest else f"over {CAP / seconds:.1f}"
        print(f"| {name} | {seconds:.2f} s | {cells} | {ratio} |", flush=True)


def regrets_by_flint(matrix):
    """Here the matrix is built inside the timing, as it would be at every stage of a replay."""
    size = len(matrix)
    equations = [[row[j] - (i == j) * sum(row) for i, row in enumerate(matrix)] for j in range(size - 1)]
    return fmpq_mat([*equations, [1] * size]).solve(fmpq_mat(size, 1, [0] * (size - 1) + [1]))


def microseconds(solve, matrices):
    runs = timeit.repeat(lambda: list(map(solve, matrices)), timer=time.perf_counter, number=1, repeat=5)
    return 1e6 * min(runs) / len(matrices)


def small_chains():
    print("\n| states | invariant_weights | invariant_measures, certified | python-flint | sympy |")
    print("|---" * 5 + "|")
    random = Random()
    for size in (3, 5, 10):
        matrices = [[[random.randint(1, 1000) for _ in range(size)] for _ in range(size)] for _ in range(50)]
        solvers = (invariant_weights, invariant_measures, regrets_by_flint)
        times = [microseconds(solve, matrices) for solve in solvers]
        times.append(microseconds(lambda rows: by_sympy(rows)[0](), [families.dense(size, random)] * 5))
        print(f"| {size} | " + " | ".join(f"{value:.0f} µs" for value in times) + " |")


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    large_chains()
    small_chains()
