"""Calls in other processes, which can be stopped at any moment and never outlive this one.

A worker is a fresh interpreter that reads pickled calls from its standard input, and answers on its standard
output. Unlike `multiprocessing`, this neither forks a process that has threads nor runs the user's script again.
"""

import _thread
import atexit
import os
import pickle
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import partial
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen
from typing import IO, Any, TypeVar

from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.limits.processes import end_with_parent

T = TypeVar("T")

# A worker is kept for as long as a person takes between two calls, to spare them its imports. It ends a little later.
_SECONDS_KEPT, _SECONDS_IDLE = 59.0, 60.0
# Waits are cut this short, because the watchdog cannot stop a thread that waits.
_SECONDS_OF_WAITING = 0.05
_SECONDS_TO_ANSWER = 1.0
_INTERRUPT = b""

_idle: list["Worker"] = []
_alive: set["Worker"] = set()
_report: ContextVar[Callable[..., None]] = ContextVar("report")


class Worker:
    """A process that makes one call at a time. ChildProcessError is raised if it cannot start, or dies."""

    def __init__(self) -> None:
        self.is_busy, self.last_used = False, time.monotonic()
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()
        started: SimpleQueue[Popen[bytes] | OSError] = SimpleQueue()
        threading.Thread(target=self._listen, args=[started], name="exactgames worker", daemon=True).start()
        if isinstance(process := started.get(), OSError):
            raise ChildProcessError(f"a second Python process could not start: {process}")
        self._process = process
        _alive.add(self)

    def _listen(self, started: "SimpleQueue[Popen[bytes] | OSError]") -> None:
        """Linux ends the worker with the thread that starts it, so that must be this one."""
        command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({os.getpid()})"]
        paths = os.pathsep.join(map(os.path.abspath, sys.path))
        environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": paths}
        try:
            # In a session of its own, it hears of Ctrl-C only from us.
            process = Popen(command, stdin=PIPE, stdout=PIPE, env=environment, start_new_session=True)
        except OSError as error:
            started.put(error)
            return
        started.put(process)
        with suppress(OSError), process:
            assert process.stdout
            _forward(process.stdout, self._replies.put)
        _alive.discard(self)
        self._replies.put(None)

    def begin(self, call: Callable[[], Any]) -> None:
        self.is_busy = True
        self._send(pickle.dumps((os.getcwd(), call)))  # noqa: PTH109

    def interrupt(self) -> None:
        self._send(_INTERRUPT)

    def _send(self, message: bytes) -> None:
        with suppress(OSError, ValueError):  # `result` reports a worker that has died
            assert self._process.stdin
            _write(self._process.stdin, message)

    def result(self, deadline: Deadline, progress: Callable[..., None] | None = None) -> Any:
        """What the call returns or raises. At the deadline OutOfTime is raised, and the call goes on."""
        while True:
            try:
                reply = self._replies.get(timeout=min(_SECONDS_OF_WAITING, deadline.remaining))
            except Empty:
                deadline.check()
                continue
            if reply is None:
                raise ChildProcessError(f"a worker process ended with status {self._process.returncode}")
            kind, content = pickle.loads(reply)
            if kind == "warning":
                warnings.warn(content, stacklevel=2)
            elif kind == "progress":
                if progress:
                    progress(*content)
            else:
                self.is_busy, self.last_used = False, time.monotonic()
                if kind == "error":
                    raise content
                return content

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()


@contextmanager
def borrowed() -> Iterator[Worker]:
    """A worker for one call. If the block is left before its result, it is stopped."""
    worker = None
    with suppress(IndexError):
        while not worker:
            candidate = _idle.pop()
            if candidate in _alive and time.monotonic() < candidate.last_used + _SECONDS_KEPT:
                worker = candidate
    worker = worker or Worker()
    try:
        yield worker
    except KeyboardInterrupt:
        worker.is_busy = True
        raise
    finally:
        if worker.is_busy:
            worker.stop()
        else:
            _idle.append(worker)


def call_in_worker(call: Callable[..., T], progress: Callable[..., None] | None) -> T:
    """The worker is told of a Ctrl-C or an `Overrun`, and has a moment to give what it has."""
    with borrowed() as worker:
        worker.begin(call if progress is None else partial(_with_progress, call))
        try:
            return worker.result(Deadline(), progress)  # type: ignore[no-any-return]
        except KeyboardInterrupt as stop:
            if not worker.is_busy:
                raise
            worker.interrupt()
            with suppress(ChildProcessError, OutOfTime, KeyboardInterrupt):
                try:
                    return worker.result(Deadline(time.monotonic() + _SECONDS_TO_ANSWER))  # type: ignore[no-any-return]
                finally:
                    worker.is_busy = True  # the interruption may still be on its way
            raise stop from None


def _with_progress(call: Callable[..., T]) -> T:
    return call(progress=_report.get())


@atexit.register
def _stop_all() -> None:
    for worker in list(_alive):
        worker.stop()


def serve(parent: int) -> None:
    """The worker's own main function."""
    end_with_parent(parent)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    incoming, outgoing = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: PTH123, SIM115
    os.dup2(2, 1)  # what a call prints must not pass for a reply
    calls: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        _forward(incoming, lambda message: calls.put(message) if message else _thread.interrupt_main())
        os._exit(0)

    def reply(kind: str, content: Any) -> None:
        _write(outgoing, pickle.dumps((kind, content)))

    threading.Thread(target=listen, daemon=True).start()
    warnings.showwarning = lambda message, *_: reply("warning", message)
    _report.set(lambda *progress: reply("progress", progress))
    with suppress(Empty, KeyboardInterrupt, BrokenPipeError):
        while request := calls.get(timeout=_SECONDS_IDLE):
            try:
                folder, call = pickle.loads(request)
                os.chdir(folder)
                reply("value", copy_context().run(call))
            except Exception as error:
                if not isinstance(error, ValueError | OutOfTime):
                    error.add_note(traceback.format_exc())
                reply("error", error)
    os._exit(0)


def _write(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(8) + message)
    stream.flush()


def _forward(stream: IO[bytes], receive: Callable[[bytes], Any]) -> None:
    """Pass on each whole message, until the stream ends."""
    while len(header := stream.read(8)) == 8:
        if len(message := stream.read(length := int.from_bytes(header))) == length:
            receive(message)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_alive.clear)  # they are the parent's
