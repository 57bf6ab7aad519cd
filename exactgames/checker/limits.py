"""Bounds on the time and memory that a command spends on one certificate file. No proof depends on them.

A few lines can ask for a huge product or enumeration under almost any rule, so the whole check is watched.
"""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SECONDS_PER_MEGABYTE = 15.0
BYTES_PER_MEGABYTE = 750_000_000
_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_OF_GRACE = 15


class TooCostly(Exception):
    """The check was stopped, so the certificate is neither accepted nor rejected."""

    def __str__(self) -> str:
        return (
            "Undecided: the check needs more time or memory than a file of this size gets. Try --unlimited."
        )


@contextmanager
def limited(path: Path, *, unlimited: bool = False) -> Iterator[None]:
    """Raise TooCostly in the main thread once the block passes the file's limits. Windows has no such timers."""
    if unlimited or sys.platform == "win32":
        yield
        return
    from resource import RUSAGE_SELF, getrusage

    megabytes = 1.0
    with suppress(OSError):  # reading the file will report it
        megabytes = max(megabytes, path.stat().st_size / 10**6)
    seconds, start = SECONDS_PER_MEGABYTE * megabytes, getrusage(RUSAGE_SELF)

    def look(*_: object) -> None:
        now = getrusage(RUSAGE_SELF)
        grown = (now.ru_maxrss - start.ru_maxrss) * (1 if sys.platform == "darwin" else 1024)
        if now.ru_utime - start.ru_utime > seconds or grown > BYTES_PER_MEGABYTE * megabytes:
            raise TooCostly  # and again at the next look, should this land in a finaliser that drops it

    previous = signal.signal(signal.SIGPROF, look)
    signal.setitimer(signal.ITIMER_PROF, _SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_LOOKS)
    # Python runs no handler during one gcd, however long. This signal has none, so it ends the process.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds + _SECONDS_OF_GRACE)
    try:
        yield
    except MemoryError:
        raise TooCostly from None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGPROF, previous)
