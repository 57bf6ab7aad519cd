"""What each process of ours arranges for itself: no BLAS threads, and an end with its parent's.

The matrices here are small, and BLAS threads that wait for each other double the time of a search.
"""

import ctypes
import os
import signal
import sys
import threading
import time
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import Any

_BLAS_SETTINGS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS")
_PR_SET_PDEATHSIG = 1
_SECONDS_BETWEEN_LOOKS = 0.2

supervised = ContextVar("supervised", default=False)
"""Whether another process will end this one if it ignores its time limit."""


def start_without_blas_threads() -> None:
    """For a process of our own, before it loads numpy."""
    for name in _BLAS_SETTINGS:
        os.environ.setdefault(name, "1")


def one_blas_thread() -> AbstractContextManager[Any]:
    """For a user's process, once numpy is loaded."""
    if all(os.environ.get(name) == "1" for name in _BLAS_SETTINGS):
        return nullcontext()  # finding the libraries takes a measured 6 ms
    limit: AbstractContextManager[Any] = _blas().limit(limits=1, user_api="blas")
    return limit


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def end_with_parent(parent: int) -> None:
    """End this process when that one ends, however it does. On Windows a worker sees its input close."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    if sys.platform == "linux":  # the kernel needs no thread of ours, which a compiled call could hold up
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)
    elif sys.platform != "win32":
        threading.Thread(target=watch, daemon=True).start()
