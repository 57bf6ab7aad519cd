"""Times of `prove`: python -m tests.bench.lemmas [suites|command|peers|growth] [SUITE...]. Each lemma gets 10 s."""

import multiprocessing
import statistics
import subprocess
import sys
import time
from functools import reduce
from importlib import import_module
from operator import add, mul
from pathlib import Path

from exactgames.checker.lemma.facts import Context
from exactgames.checker.lemma.terms import difference, negation
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.prover import settle
from exactgames.lemmas.search.solver import ask
from exactgames.lemmas.search.trees import calls
from exactgames.limits.deadline import Deadline
from exactgames.limits.processes import one_blas_thread, start_without_blas_threads
from tests.lemmas.suites import suite

SECONDS = 10
SUITES = ("gallery", "classical", "extra", "public", "learning", "later", "steps", "fresh", "harder")


def ours(lemma):
    return settle(lemma, Deadline.after(SECONDS))


def by_z3(lemma):
    """With k vectors in dimension k. Of exp and log it knows nothing, so there only "unsat" counts."""
    sorts, given, (claim,) = lemma.statement
    status = ask(Context(sorts).branch(*given, negation(claim, sorts)), Deadline.after(SECONDS))[0]
    return status == "unsat" or (status == "sat" and not calls(("and", claim, *given), "exp", "log", "cosh"))


def by_triples(lemma):
    """It proves and does not refute. Vectors get two coordinates, which asks less of it than the lemma does."""
    import sympy
    from triples import sum_of_squares

    sorts, given, (claim,) = lemma.statement
    operations = {
        "+": lambda *terms: reduce(add, terms), "*": lambda *terms: reduce(mul, terms), "^": sympy.Pow,
        "dot": lambda u, v: u.dot(v), "norm": lambda u: sympy.sqrt(u.dot(u)),
        "abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min,
    }  # fmt: skip

    def value(term):
        if isinstance(term, tuple):
            return (operations.get(term[0]) or getattr(sympy, term[0]))(*map(value, term[1:]))
        if not isinstance(term, str):
            return sympy.Rational(term)
        return sympy.Matrix(sympy.symbols(f"{term}_:2")) if sorts[term] == "vectors" else sympy.Symbol(term)

    sides = [[value(difference(c)[0]) for c in given if (c[0] == "=") == equal] for equal in (False, True)]
    goal = value(difference(claim)[0])
    goals = (goal, -goal) if claim[0] == "=" else (goal,)
    return all(sum_of_squares(goal, *sides, time_limit=SECONDS) is not None for goal in goals)


def timed(solver, lemma):
    """The seconds that a solver takes in a copy of this process, or None if it fails or overruns."""

    def work():
        start = time.perf_counter()
        try:
            is_solved = solver(lemma)
            sender.send(time.perf_counter() - start if is_solved else None)
        except Exception:  # a peer refuses the lemma
            sender.send(None)

    receiver, sender = multiprocessing.Pipe(duplex=False)
    (process := multiprocessing.get_context("fork").Process(target=work)).start()
    seconds = receiver.recv() if receiver.poll(SECONDS + 1) else None
    process.kill()
    process.join()
    return seconds


def suites(*names):
    for name in names or SUITES:
        lemmas, times, certified, settled, wrong = suite(name), [], 0, 0, 0
        for title, lemma in lemmas.items():
            start = time.perf_counter()
            result = ours(lemma)
            times.append(time.perf_counter() - start)
            settled += result.holds == lemma.expect["holds"]
            wrong += result.holds == (not lemma.expect["holds"])
            certified += result.evidence == "certificate"
            if result.evidence != "certificate" or result.holds != lemma.expect["holds"] or times[-1] > 3:
                print(
                    f"  {title}: {result.holds}, {result.evidence}, {times[-1]:.1f} s {result.reason}",
                    flush=True,
                )
        print(
            f"{name}: {len(lemmas)} lemmas, {settled} settled, {certified} certified, {wrong} wrong,", end=" "
        )
        print(f"median {statistics.median(times):.2f} s", flush=True)


def command():
    times, settled = [], 0
    for title in suite("gallery"):
        start = time.perf_counter()
        arguments = [
            Path(sys.executable).with_name("exactgames"),
            "prove",
            title,
            "--time-limit",
            str(SECONDS),
        ]
        settled += subprocess.run(arguments, capture_output=True).returncode == 0
        times.append(time.perf_counter() - start)
    print(f"gallery: {settled} settled, median {statistics.median(times):.2f} s, longest {max(times):.1f} s")


def peers(name="gallery"):
    """Libraries are loaded, and used once, before the clock starts. Triples is asked only about true lemmas."""
    for module in ("triples", "exactgames.lemmas.search.semidefinite", "scipy.optimize"):
        import_module(module)
    for solver in (by_triples, ours):
        solver(suite("classical")["parrilo-quartic"])
    lemmas = suite(name)
    theirs = {title: timed(by_triples, lemma) for title, lemma in lemmas.items() if lemma.expect["holds"]}
    both = {title: timed(lambda lemma: ours(lemma).holds, lemmas[title]) for title in theirs if theirs[title]}
    ratio = statistics.geometric_mean(theirs[title] / seconds for title, seconds in both.items() if seconds)
    print(f"{name}: Triples proves {len(both)} of {len(lemmas)}, in {ratio:.1f} times our time", flush=True)
    print(f"{name}: Z3 settles {sum(map(by_z3, lemmas.values()))} of {len(lemmas)}")


def growth():
    def joined(pattern, count):
        return " + ".join(pattern.format(i=i, j=(i + 1) % count) for i in range(count))

    families = {
        "variables": {
            n: {"claim": f"({joined('x{i}^2', n)})^2 <= {n}({joined('x{i}^4', n)})"} for n in (2, 4, 8, 12)
        },
        "vectors": {
            n: {
                "vectors": [f"v{i}" for i in range(n)],
                "claim": f"‖{joined('v{i}', n)}‖^2 <= {n}({joined('‖v{i}‖^2', n)})",
            }
            for n in (2, 4, 8, 16)
        },
        "degree": {d: {"claim": f"(x + y)^{d} <= 2^{d - 1}(x^{d} + y^{d})"} for d in (4, 8, 16, 32)},
    }
    import_module("exactgames.lemmas.search.semidefinite")
    for family, tables in families.items():
        for size, table in tables.items():
            seconds = timed(lambda lemma: ours(lemma).certificate, Lemma.from_table(table, infer=True))
            print(family, size, "no certificate" if seconds is None else f"{seconds:.2f} s", flush=True)


if __name__ == "__main__":
    part, *arguments = sys.argv[1:] or ["suites"]
    start_without_blas_threads()  # for scipy, which is loaded later
    with one_blas_thread():  # as in the process that `prove` starts
        {"suites": suites, "command": command, "peers": peers, "growth": growth}[part](*arguments)
