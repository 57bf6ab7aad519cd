"""The process that answers for a command which is stuck in a compiled library, past its time limit or Ctrl-C.

The program forks before it loads anything. The child goes on as the program, and the parent only waits.
Windows cannot fork; there the functions themselves send such work to another process.
"""

import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from exactgames.cli.status import OUT_OF_TIME, ExitStatus

_SECONDS_AFTER_CTRL_C = 1.5  # within the 2 seconds that the manual promises

_to_parent: int | None = None


def continue_in_child() -> None:
    """Returns only in the child. The parent exits as the child does."""
    global _to_parent
    if sys.platform == "win32":
        return
    parent, (reader, writer) = os.getpid(), os.pipe()
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # until the parent is ready for it
    if child := os.fork():
        _supervise(child, reader)
    _to_parent = writer
    from exactgames.limits.processes import end_with_parent

    end_with_parent(parent)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def start_the_clock(seconds: float | None, undecided_json: str) -> bool:
    """Have the system end this process after so long, and the parent print the JSON. False without a parent."""
    if not _to_parent:
        return False
    os.write(_to_parent, undecided_json.encode())
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds or 0)
    return True


def stop_the_clock() -> None:
    """The answer is ready. Its reader, such as a pager, may take any time."""
    if _to_parent:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _supervise(child: int, reader: int) -> NoReturn:
    is_interrupted = False

    def send(number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(child, number)

    def on_ctrl_c(*_: object) -> None:
        nonlocal is_interrupted
        send(signal.SIGINT)
        if not is_interrupted:
            is_interrupted = True
            signal.setitimer(signal.ITIMER_REAL, _SECONDS_AFTER_CTRL_C)

    signal.signal(signal.SIGALRM, lambda *_: send(signal.SIGKILL))
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, on_ctrl_c)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) >= 0:
        os._exit(status)
    os.set_blocking(reader, False)
    undecided_json = ""
    with suppress(BlockingIOError):
        undecided_json = os.read(reader, 2**12).decode()
    is_late = status == -signal.SIGALRM and not is_interrupted
    with suppress(OSError):
        if not is_late:
            cause = f"the system ended the computation ({signal.strsignal(-status)})"
            print(f"error: {'interrupted' if is_interrupted else cause}", file=sys.stderr, flush=True)
        if undecided_json or is_late:
            print(undecided_json or OUT_OF_TIME, flush=True)
    os._exit(ExitStatus.INTERRUPTED if is_interrupted else ExitStatus.UNDECIDED)
