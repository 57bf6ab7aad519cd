"""Time limits and Ctrl-C that hold whether or not the work looks at its deadline.

A watchdog thread raises `Overrun` in a function that is past its deadline or was interrupted, and does so again
until the function returns. That stops any Python code. One long call of a compiled library can only be stopped
with its process, so work that may make such a call goes through `apart`.
"""

import ctypes
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from types import FrameType
from typing import ParamSpec, TypeVar

from exactgames.limits.deadline import LEAST_GRACE, Deadline, OutOfTime, enclosing
from exactgames.limits.processes import supervised

P = ParamSpec("P")
T = TypeVar("T")

# The shares of the grace after which a function is stopped, then the command that prints its result, and last
# the command's process. Each has the time between to give what it has.
FUNCTION_PATIENCE, COMMAND_PATIENCE, PROCESS_PATIENCE = 0.25, 0.6, 0.75
_SECONDS_BETWEEN_STOPS = 0.4
_SECONDS_BETWEEN_LOOKS = 0.05


class Overrun(KeyboardInterrupt):
    """The watchdog's Ctrl-C: stop at once, and give what is proved so far. Users see `OutOfTime` in its place."""


def is_ctrl_c(stop: BaseException) -> bool:
    """Whether it was the user who stopped a search, and not its time limit."""
    return isinstance(stop, KeyboardInterrupt) and enclosing.get().remaining > 0


def time_limited(function: Callable[P, T]) -> Callable[P, T]:
    """Hold a function to its keyword `time_limit`, and to Ctrl-C."""
    default = (function.__kwdefaults__ or {}).get("time_limit")

    @wraps(function)
    def limited_function(*args: P.args, **kwargs: P.kwargs) -> T:
        seconds: float | None = kwargs.get("time_limit", default)  # type: ignore[assignment]
        if seconds is None and default is None:  # such a function has no partial answer, so Ctrl-C ends it
            return function(*args, **kwargs)
        return limited(Deadline.after(seconds), lambda: function(*args, **kwargs))

    return limited_function


def limited(deadline: Deadline, work: Callable[[], T], patience: float = FUNCTION_PATIENCE) -> T:
    """The result of `work`. If it has to be stopped and gives none, OutOfTime or KeyboardInterrupt is raised."""
    watch = _Watch(threading.get_ident(), sys._getframe(), patience, deadline.later(patience).end)
    hears_ctrl_c = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    outer, results = enclosing.get(), []

    def leave() -> None:
        _watchdog.remove(watch)
        enclosing.set(outer)
        if hears_ctrl_c:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    try:
        try:
            enclosing.set(deadline)
            if hears_ctrl_c:
                signal.signal(signal.SIGINT, _on_ctrl_c)
            _watchdog.add(watch)
            results.append(work())
        finally:
            leave()
    except KeyboardInterrupt as stop:
        leave()  # the stop may have landed in the first call
        if not isinstance(stop, Overrun) or not watch.has_stopped:
            raise
        if not results:
            raise (OutOfTime if watch.interrupted_at is None else KeyboardInterrupt) from None
    return results[0]


def apart(call: Callable[..., T], progress: Callable[..., None] | None = None, *, needed: bool = True) -> T:
    """`call()`, or `call(progress=progress)`, in a process that is ended if it ignores the limit or Ctrl-C.

    The call is made here if that is not `needed`, or if this process is itself supervised.
    """
    if not needed or supervised.get():
        return call(progress=progress) if progress else call()
    from exactgames.limits.workers import call_in_worker

    return call_in_worker(partial(_supervised, call, enclosing.get()), progress)


def _supervised(call: Callable[..., T], deadline: Deadline, **options: object) -> T:
    supervised.set(True)
    return limited(deadline, partial(call, **options))


@dataclass(eq=False)
class _Watch:
    """One call of `limited`, which runs in `frame` and is to be stopped at the moment `due`."""

    thread: int
    frame: FrameType | None
    patience: float
    due: float
    has_stopped: bool = False
    interrupted_at: float | None = None

    def can_be_stopped(self) -> bool:
        """Whether the work is still running, and not in an import, which would leave a module half made."""
        frame = sys._current_frames().get(self.thread)
        while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
            if (frame := frame.f_back) and frame is self.frame:
                return True
        return False


class _Watchdog:
    """A thread that runs while there is something to watch."""

    def __init__(self) -> None:
        self.watches: list[_Watch] = []
        self._lock, self._is_running = threading.Lock(), False

    def add(self, watch: _Watch) -> None:
        with self._lock:
            self.watches.append(watch)
            if not self._is_running:
                threading.Thread(target=self._run, name="exactgames watchdog", daemon=True).start()
                self._is_running = True

    def remove(self, watch: _Watch) -> None:
        with self._lock:
            self.watches = [other for other in self.watches if other is not watch]
            watch.frame = None

    def _run(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            with self._lock:
                if not self.watches:
                    self._is_running = False
                    return
                for watch in self.watches:
                    if watch.due <= time.monotonic() and watch.can_be_stopped():
                        self._stop(watch.thread)

    def _stop(self, thread: int) -> None:
        now = time.monotonic()
        for watch in self.watches:
            if watch.thread == thread:
                watch.has_stopped |= watch.due <= now
                watch.due = max(watch.due, now + _SECONDS_BETWEEN_STOPS)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Overrun))


def _on_ctrl_c(*_: object) -> None:
    """Interrupt as usual, and treat this moment as the deadline, in case the work goes on."""
    now = time.monotonic()
    watches = [watch for watch in _watchdog.watches if watch.thread == threading.get_ident()]
    # One key press arrives twice: from the terminal, and from the process that supervises this one.
    if any(watch.interrupted_at and now < watch.interrupted_at + _SECONDS_BETWEEN_STOPS for watch in watches):
        return
    for watch in watches:
        watch.interrupted_at, watch.due = now, min(watch.due, now + watch.patience * LEAST_GRACE)
    raise KeyboardInterrupt


def _start_afresh() -> None:
    global _watchdog
    _watchdog = _Watchdog()


_watchdog = _Watchdog()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_start_afresh)  # a fork has no threads, and may hold a locked lock
