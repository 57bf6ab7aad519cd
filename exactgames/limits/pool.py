"""An executor on several workers, for `--jobs`."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.limits.processes import supervised
from exactgames.limits.workers import borrowed

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 0.05


def _supervised(call: Callable[[], T]) -> T:
    supervised.set(True)
    return call()


class Pool(ThreadPoolExecutor):
    """Each thread hands its task to a worker. Leaving the `with` block stops the tasks that still run.

    A task that takes longer than `time_limit` is stopped, and raises OutOfTime.
    """

    def __init__(self, jobs: int, time_limit: float | None = None) -> None:
        super().__init__(jobs)
        Deadline.after(time_limit)  # refuses a limit that is no number of seconds
        self._time_limit, self._is_closed = time_limit, False

    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return super().submit(self._in_worker, partial(function, *args, **kwargs))

    def _in_worker(self, call: Callable[[], T]) -> T:
        deadline = Deadline.after(self._time_limit)
        with borrowed() as worker:
            worker.begin(partial(_supervised, call) if deadline.timeout is not None else call)
            while not self._is_closed:
                try:
                    return worker.result(deadline.within(_SECONDS_BETWEEN_LOOKS))  # type: ignore[no-any-return]
                except OutOfTime:
                    if not (worker.is_busy and deadline.remaining):
                        raise
                except ChildProcessError as error:
                    raise BrokenExecutor(str(error)) from None
        raise CancelledError

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        self.shutdown(cancel_futures=True)
