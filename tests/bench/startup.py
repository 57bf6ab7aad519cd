"""Whole commands and file reading, as multiples of `python -c "import numpy"`.

Each figure is the least CPU time (user and system) of several runs in fresh processes, taken in turns.
Bytecode is cached, as it is in an installed package.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

RUNS = 7
COMMAND = str(Path(sys.executable).with_name("exactgames"))


def cpu_seconds(command):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime


def large_game(folder, size):
    random = Random(0)
    payoffs = [[[random.randint(-20, 20) for _ in range(3)] for _ in range(size)] for _ in range(size)]
    (folder / "large.json").write_text(json.dumps({"payoffs": payoffs}))
    (folder / "large.toml").write_text(f"payoffs = {payoffs}")


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(OPENBLAS_NUM_THREADS="1", PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=name)
        folder = Path(name)
        large_game(folder, 100)
        certificate = str(folder / "certificate.json")
        load = "import sys, exactgames; exactgames.load(sys.argv[1])"
        commands = {
            "import numpy": [sys.executable, "-c", "import numpy"],
            "decide, 2 x 2, with room to spare": [COMMAND, "decide", "two-machines", "--set", "t=1/3"],
            "decide, 2 x 2, tight": [COMMAND, "decide", "two-machines", "--certificate", certificate],
            "decide, 2 x 2, excludable": [COMMAND, "decide", "two-machines", "--set", "t=1/5"],
            "decide, 2 x 2, a disc": [COMMAND, "decide", "disc"],
            "verify, 2 x 2": [COMMAND, "verify", certificate],
            "show, 2 x 2": [COMMAND, "show", "two-machines"],
            "load 100 x 100 x 3, JSON": [sys.executable, "-c", load, folder / "large.json"],
            "load 100 x 100 x 3, TOML": [sys.executable, "-c", load, folder / "large.toml"],
        }
        rounds = [list(map(cpu_seconds, commands.values())) for _ in range(RUNS)]
    seconds = list(map(min, zip(*rounds)))
    print("| process | seconds | × import numpy |\n|---|---|---|")
    for label, time in zip(commands, seconds):
        print(f"| {label} | {time:.3f} | {time / seconds[0]:.1f} |")


if __name__ == "__main__":
    main()
