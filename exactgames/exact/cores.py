"""Using several cores: by processes, and never by the threads of numpy's BLAS.

The matrices here are small, and BLAS threads that wait for each other double the time of a search.
"""

import os
import signal
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from concurrent.futures import Executor


def start_without_blas_threads() -> None:
    """For a process of our own, before it loads numpy."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def one_blas_thread() -> AbstractContextManager[Any]:
    """For a user's process, once numpy is loaded."""
    limit: AbstractContextManager[Any] = _blas().limit(limits=1, user_api="blas")
    return limit


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _start_worker() -> None:
    start_without_blas_threads()
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def processes(jobs: int) -> Iterator["Executor"]:
    """A pool whose processes start at the first task, and stop at once and without a word on Ctrl-C."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    others = set(active_children())
    with ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker) as pool:
        try:
            yield pool
        except KeyboardInterrupt:
            for worker in set(active_children()) - others:
                worker.terminate()
            raise
