"""How long after its time limit, or after Ctrl-C, each command and function returns, and its peak memory.

The arguments are the limit in seconds, and a word that selects cases.
"""

import json
import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

OVERRUN = Path(__file__).parents[1] / "limits" / "overrun"
FUNCTIONS = {
    "decide": "eg.decide(p, time_limit=limit)",
    "bset": "eg.bset(p, time_limit=limit)",
    "margin": "eg.margin(p, time_limit=limit)",
    "threshold": "eg.threshold(p, 't', -9, 9, time_limit=limit)",
    "weak-value": "eg.finite_horizon_value(p, None, 12, time_limit=limit)",
    "invariant": "eg.invariant_measures(p, time_limit=limit)",
    "value": "eg.zero_sum_value(p.game, time_limit=limit)",
    "worst-case": "eg.worst_case(eg.make_strategy('blackwell', p.game, p.target), 30, time_limit=limit)",
}
OPTIONS = {
    "threshold": ["t", "--between", "-9", "9"],
    "weak-value": ["--horizon", "12"],
    "worst-case": ["--horizon", "30"],
    "replay": ["--stages", "100000000"],
    "report": ["--output", "report.html"],
}


def numbers(shape, digits=1):
    if not shape:
        return str(random.randint(-(10**digits), 10**digits))
    return [numbers(shape[1:], digits) for _ in range(shape[0])]


def cases(folder):
    def file(name, **content):
        (folder / f"{name}.json").write_text(json.dumps(content))
        return folder / f"{name}.json"

    random.seed(0)
    for path in sorted(OVERRUN.iterdir()):
        yield "margin" if "margin" in path.name else "decide", path
    orthant = {"box": {"upper": "t"}}
    large = file("40x40x40", payoffs=numbers((40, 40, 40)), target=orthant, parameters={"t": "1.2"})
    for command in ("decide", "margin", "threshold", "report", "replay", "worst-case", "weak-value"):
        yield command, large
    yield "decide", file("ball-40x40x9", payoffs=numbers((40, 40, 9)), target={"ball": {"radius": 1}})
    yield "decide", file("long-numbers", payoffs=numbers((12, 12, 4), 4000), target={"box": {"upper": 0}})
    yield "margin", file("swap-regret", payoffs=numbers((5, 5)), question={"kind": "swap-regret"})
    power = file("power", payoffs=numbers((3, 3, 3)), target="(z1^2 - z2 z3 + z1 + 1)^30 >= z2^7 z3^5 + 2")
    yield from [("decide", power), ("bset", power)]
    yield "value", file("long-300x300", payoffs=numbers((300, 300), 60))
    rates = [[entry.lstrip("-") for entry in row] for row in numbers((250, 250), 60)]
    yield "invariant", file("long-chain", matrix=rates)


def measure(command, folder, interrupt_after=None):
    """Seconds from the start, or from Ctrl-C, and the most megabytes that all processes held together."""
    is_function = "-uc" in command
    output = subprocess.PIPE if is_function else subprocess.DEVNULL
    process = psutil.Popen(command, cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
    if is_function:  # its clock starts once the file is loaded
        process.stdout.readline()
    start, peak = time.monotonic(), 0
    while process.poll() is None:
        if interrupt_after and time.monotonic() > start + interrupt_after:
            process.send_signal(signal.SIGINT)
            start, interrupt_after = time.monotonic(), None
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
        time.sleep(0.03)
    return 0 if interrupt_after else time.monotonic() - start, peak / 1e6


def main(limit="2", word=""):
    print("| case | command | function | command, Ctrl-C | function, Ctrl-C | MB |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, file in cases(Path(folder)):
            if word not in f"{name} {file.stem}":
                continue
            command = [Path(sys.executable).with_name("exactgames"), name, file, *OPTIONS.get(name, [])]
            script = "import exactgames as eg, sys; p, limit = eg.load(sys.argv[1]), float(sys.argv[2]); "
            function = [sys.executable, "-uc", f"{script}print(); repr({FUNCTIONS.get(name)})", file]
            calls = [[*command, "--time-limit"], function][: 1 + (name in FUNCTIONS)]
            timed = [measure([*call, limit], folder) for call in calls]
            stopped = [measure([*call, "60"], folder, float(limit)) for call in calls]
            late = [f"{max(0, seconds - float(limit)):.1f}" for seconds, _ in timed]
            after = [f"{seconds:.1f}" for seconds, _ in stopped]
            cells = [*(*late, "")[:2], *(*after, "")[:2], f"{max(peak for _, peak in timed):.0f}"]
            print(f"| `{name}` {file.stem} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
