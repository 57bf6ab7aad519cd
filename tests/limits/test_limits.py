"""Time limits and Ctrl-C hold for work that never looks at the clock, and no process outlives its parent.

The work here would take minutes or for ever, so these tests need no stopwatch: `PATIENCE` only keeps a failure
from hanging. `tests/bench/limits.py` measures how long after the limit each answer comes.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from itertools import count
from pathlib import Path

import psutil
import pytest

import exactgames as eg
from exactgames.limits.deadline import Deadline, OutOfTime, enclosing
from exactgames.limits.pool import Pool
from exactgames.limits.watchdog import apart, limited, time_limited
from exactgames.replay import replay

PATIENCE = 20
OVERRUN = sorted((Path(__file__).parent / "overrun").iterdir())
MAIN = "from exactgames.cli import main; main()"
# One power modulo a long number: a single call that holds the interpreter for hours.
STUCK = "__import__('flint').fmpz(3).__pow__(2**10**7, 7**10**6)"
STUCK_COMMAND = f"import exactgames.approach.decide as a; a.decide = lambda *_, **__: {STUCK}; {MAIN}"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


def start(script, *words, **options):
    command = [sys.executable, "-c", script, *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def ended(process):
    try:
        out, err = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    assert "Traceback" not in err or "KeyboardInterrupt" in err, err
    return process.returncode, out, err


def busy_descendants(process, number=1):
    """All of them, once so many have computed for a second."""
    end = time.monotonic() + PATIENCE
    while time.monotonic() < end:
        family = psutil.Process(process.pid).children(recursive=True)
        if sum(member.cpu_times().user > 1 for member in family) >= number:
            return family
        time.sleep(0.05)
    process.kill()
    raise AssertionError(process.communicate())


def assert_all_end(family):
    _, alive = psutil.wait_procs(family, timeout=2)
    alive = [member for member in alive if member.status() != psutil.STATUS_ZOMBIE]
    for member in alive:
        member.kill()
    assert not alive


def spin():
    for _ in count():
        pass


def test_a_loop_that_never_looks_at_the_clock_is_stopped_in_any_thread():
    with ThreadPoolExecutor(2) as threads:
        for future in [threads.submit(limited, Deadline.after(0), spin) for _ in range(2)]:
            with pytest.raises(OutOfTime):
                future.result(PATIENCE)


def test_work_that_swallows_one_stop_is_stopped_again_and_nothing_is_left_behind():
    @time_limited
    def stubborn(*, time_limit=0):
        try:
            spin()
        except KeyboardInterrupt:
            spin()

    with pytest.raises(OutOfTime):
        stubborn()
    assert enclosing.get() == Deadline() and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    end = time.monotonic() + 0.6
    while time.monotonic() < end:  # a stop that came late would land here
        pass


def test_an_outer_limit_holds_over_a_longer_inner_one():
    inner = partial(limited, Deadline(time.monotonic() + 1000), spin)
    with pytest.raises(OutOfTime):
        limited(Deadline.after(0), inner)
    assert limited(Deadline.after(5), lambda: Deadline.after(1000).remaining) <= 5


def test_a_compiled_call_is_stopped_with_its_process():
    with pytest.raises(OutOfTime):
        limited(Deadline.after(0.5), partial(apart, partial(eval, STUCK)))
    assert limited(Deadline.after(PATIENCE), partial(apart, os.getpid)) != os.getpid()


def test_a_worker_that_dies_is_reported_and_replaced():
    with pytest.raises(ChildProcessError, match="status 7"):
        apart(partial(os._exit, 7))
    assert apart(partial(print, "not a reply")) is None


def test_a_result_from_another_process_is_that_of_this_one(monkeypatch):
    game, target = eg.Game([[["1/3", 0], [0, 0]], [[0, 0], [0, "1/3"]]]), "max(z1, z2) <= 1/12"
    here = eg.decide(game, target)
    monkeypatch.setattr("exactgames.approach.size._MOST_FOR_FACETS", 0)
    reports = []
    there = eg.decide(game, target, progress=lambda *report: reports.append(report))
    assert (there.game, there.certificate, repr(there)) == (game, here.certificate, repr(here))
    assert reports and there.response([1, 0]) == here.response([1, 0])


def test_a_large_symbolic_chain_crosses_to_a_worker():
    rates = [[f"p + {i + j} q + {i * j + 1}" for j in range(5)] for i in range(5)]
    assert eg.invariant_measures(rates)[0] == pytest.approx([0.2] * 5)  # symmetric rates


@pytest.mark.parametrize("file", OVERRUN, ids=lambda file: file.stem)
def test_commands_and_functions_return_from_searches_that_ignore_the_clock(file):
    name, key = ("margin", "upper") if "margin" in file.name else ("decide", "approachable")
    command = start(MAIN, name, file, "--time-limit", "0.5", "--json")
    function = start(f"import exactgames as eg; print(eg.{name}(eg.load({str(file)!r}), time_limit=0.5))")
    status, out, _ = ended(command)
    assert (status, json.loads(out)[key] is None) in [(0, False), (3, True), (3, False)]
    assert ended(function)[0] == 0


@posix
def test_a_command_that_is_stuck_in_a_compiled_call_answers_undecided():
    status, out, _ = ended(start(STUCK_COMMAND, "decide", "pennies", "--time-limit", "0.1", "--json"))
    assert (status, json.loads(out)) == (
        3,
        dict.fromkeys(["approachable", "excludable", "evidence", "nature"]),
    )


@posix
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda sent: sent.name)
@pytest.mark.parametrize(
    "words",
    [
        [STUCK_COMMAND, "decide", "pennies"],
        [MAIN, "check", *(file for file in OVERRUN if "calibration" in file.name), "--jobs", 2],
        [
            f"from exactgames.limits.watchdog import *; import functools as f; apart(f.partial(eval, {STUCK!r}))"
        ],
    ],
    ids=["command", "jobs", "function"],
)
def test_no_process_outlives_its_parent(words, sent):
    process = start(*words)
    family = busy_descendants(process)
    process.send_signal(sent)
    assert ended(process)[0] in (130, -sent)
    assert_all_end(family)


@posix
def test_ctrl_c_at_a_terminal_gives_what_is_proved_so_far():
    process = start(MAIN, "decide", OVERRUN[1], "--json", start_new_session=True)
    busy_descendants(process)
    time.sleep(1)
    os.killpg(process.pid, signal.SIGINT)
    status, out, _ = ended(process)
    assert (status, json.loads(out).get("approachable")) in [(3, None), (130, None)]


@posix
def test_ctrl_c_stops_a_function_that_goes_on_after_it():
    def stubborn():
        try:
            threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
            spin()
        except KeyboardInterrupt:
            spin()

    with pytest.raises(KeyboardInterrupt) as stop:
        limited(Deadline(), stubborn)
    assert stop.type is KeyboardInterrupt


@posix
def test_a_slow_reader_gets_the_whole_answer(tmp_path):
    ring = [{str((i + 1) % 9000): 1} for i in range(9000)]
    (tmp_path / "ring.json").write_text(json.dumps({"matrix": {str(i): row for i, row in enumerate(ring)}}))
    process = start(MAIN, "invariant", tmp_path / "ring.json", "--json", "--time-limit", 3)
    time.sleep(5.5)
    status, out, _ = ended(process)
    assert (status, json.loads(out)["measures"]) == (0, [["1/9000"] * 9000])


def test_printing_a_decision_runs_no_search(monkeypatch):
    size = 9  # too large for the exact test of a fixed mix
    game = [[[int(a == b == k) for k in range(size)] for b in range(size)] for a in range(size)]
    decision = eg.decide(game, eg.box(upper=["1/2"] + [1] * (size - 1)))
    tracking = eg.decide([[b - a for b in range(size)] for a in range(size)], "z1 = 0")
    for name in ("Restatement", "search_convex"):
        monkeypatch.setattr(f"exactgames.approach.convex.response.{name}", None)
    assert "One fixed mix is enough" in repr(decision) and decision.to_json()["fixed_mix_is_enough"]
    assert "No fixed mix is enough" in repr(tracking) and tracking.to_json()["fixed_mix_is_enough"] is False


@pytest.mark.parametrize("limit", [1e7, 1e300, 10**400, float("inf"), Fraction(10**9)], ids=type)
def test_a_huge_limit_is_no_limit(limit):
    assert eg.bset([[[0, 0]]], "z1 z2 >= 0", time_limit=limit).b_set is not None


@pytest.mark.parametrize("limit", [-1, float("nan"), "soon"])
def test_a_limit_is_a_number_of_seconds(limit):
    with pytest.raises(eg.InputError, match="time limit"):
        eg.decide([[1]], "z1 >= 0", time_limit=limit)


def test_a_solver_that_cannot_start_is_named(tmp_path):
    (tmp_path / "z3.py").write_text("raise ImportError('libz3 is missing')")
    (tmp_path / "set.json").write_text('{"payoffs": [[[0, 0]]], "target": "z1 z2 >= 0"}')
    process = start(MAIN, "bset", tmp_path / "set.json", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    status, _, err = ended(process)
    assert status == 3 and "Z3 could not be run" in err and "libz3 is missing" in err


def test_a_pool_has_no_limit_on_jobs_and_stops_a_task_that_is_late():
    with Pool(100, time_limit=3) as pool:
        late, quick = pool.submit(eval, STUCK), pool.submit(pow, 2, 5)
        assert quick.result(PATIENCE) == 32 and isinstance(late.exception(PATIENCE), OutOfTime)


class WithoutWorkers(Executor):
    def submit(self, *_, **__):
        return Future()


def test_an_executor_without_workers_is_given_up():
    suite = eg.check_files(["pennies", "weather"], time_limit=0, executor=WithoutWorkers())
    assert [file.status for file in suite.files] == ["undecided"] * 2


def test_a_scheduler_without_workers_is_named():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        process = start(MAIN, "check", "pennies", "--scheduler", cluster.scheduler_address, "--time-limit", 3)
        status, _, err = ended(process)
    assert status == 3 and "no workers" in err


class RegretMatchingPlus(eg.Strategy):
    """On expected payoffs, the digits of its regrets double at each stage."""

    rows = columns = ("a", "b", "c")
    start = (Fraction(1), Fraction(2), Fraction(4))

    def weights(self, state):
        scale = state[0].denominator * state[1].denominator * state[2].denominator
        return [int(regret * scale) for regret in state]

    def step(self, state, a, b):
        return tuple(max(Fraction(0), q + (k == b) - state[b] / sum(state)) for k, q in enumerate(state))

    def squared_distance(self, state):
        return Fraction(0)


def test_numbers_that_grow_without_bound_end_a_play():
    with pytest.raises(eg.InputError, match="more than 50,000 digits"):
        replay(RegretMatchingPlus(), "cycle", 1000)
    with pytest.raises(eg.InputError, match="more than 50,000 digits"):
        eg.law(RegretMatchingPlus(), "cycle", 1000)


def test_a_strategy_that_never_returns_ends_the_run_at_the_last_checked_stage():
    class Hanging(RegretMatchingPlus):
        start = 0

        def weights(self, state):
            return spin() if state > 40 else (1, 1, 1)

        def step(self, state, a, b):
            return state + 1

    run = replay(Hanging(), "cycle", 1000, time_limit=1)
    assert run.out_of_time and 0 < run.stages <= 41
