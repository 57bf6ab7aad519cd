"""What the commands share: their output, their output files, the progress bar and the cluster."""

import json
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, Protocol

from exactgames.cli.status import ExitStatus
from exactgames.exact.errors import InputError
from exactgames.exact.words import plain
from exactgames.formats.files import output_file
from exactgames.limits.deadline import Deadline, Progress
from exactgames.tables.choices import Reading

if TYPE_CHECKING:
    from concurrent.futures import Executor

PICTURES = (".png", ".svg", ".pdf")
_QUIET_SECONDS = 1.0  # a bar for shorter work would only flicker
_SECONDS_FOR_CLUSTER = 30.0  # Dask's own default for connecting
_LEAST_SECONDS_TO_CONNECT = 0.5  # so that a spent limit is not reported as a bad address
_SECONDS_BETWEEN_LOOKS = 0.1  # too short a wait for a person to notice


class Printable(Protocol):
    """Something that reads well as `str` and has a JSON form."""

    def to_json(self) -> dict[str, Any]: ...


class Output(NamedTuple):
    """A result that a command puts together itself."""

    content: dict[str, Any]
    text: str

    def to_json(self) -> dict[str, Any]:
        return self.content

    def __str__(self) -> str:
        return self.text


class Finished(Exception):
    """A command's output. It is printed outside the time limit, which a slow reader would otherwise use up."""

    def __init__(self, text: str, status: ExitStatus) -> None:
        self.text, self.status = text, status


def finish(
    result: Printable, as_json: bool, status: ExitStatus = ExitStatus.ANSWERED, reading: Reading = ()
) -> NoReturn:
    """End the command with this result, under the sentences on how its tables were read."""
    if as_json:
        raise Finished(json.dumps(result.to_json() | ({"reading": reading} if reading else {})), status)
    raise Finished("\n".join([*map(plain, reading), text_without(reading, result)]), status)


def text_without(reading: Reading, result: Printable) -> str:
    """The result in words, less those sentences of the reading with which it starts."""
    words = str(result)
    for sentence in reading:
        words = words.removeprefix(f"{plain(sentence)}\n")
    return words


def status_of(*, false: object = False, undecided: object = False) -> ExitStatus:
    """Something found false outranks something left undecided."""
    if false:
        return ExitStatus.FALSE
    return ExitStatus.UNDECIDED if undecided else ExitStatus.ANSWERED


def note(message: str) -> None:
    """Tell the user something that is no part of the result."""
    print(plain(message), file=sys.stderr)


def require_suffix(path: Path | None, suffixes: Sequence[str]) -> None:
    if path and path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the name must end in {' or '.join(suffixes)}")


def require_writable(path: Path | None, *inputs: str) -> None:
    """Refuse, before a long search, an output that cannot be written or would replace one of the inputs."""
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path}: {'this is a folder' if path.is_dir() else 'its folder does not exist'}")
    # An input may be a formula too long for a file's name, on which Path.exists raises.
    if path.is_file() and any(map(path.samefile, filter(os.path.exists, inputs))):
        raise InputError(f"{path}: the output would replace the input")


def write_certificate(path: Path | None, certificate: dict[str, Any] | None) -> None:
    """Serve --certificate. Without a certificate the file is left as it is, and the user is told."""
    if path is None:
        return
    if certificate is None:
        note(f"There is no certificate, so {path} was not written.")
        return
    with output_file(path) as stream:
        stream.write(json.dumps(certificate, separators=(",", ":")) + "\n")


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A callback that draws a bar on standard error, if that is a terminal and the work takes a while."""
    start = time.monotonic()
    bar: Any = None

    def report(share: float, words: str) -> None:
        nonlocal bar
        if time.monotonic() < start + _QUIET_SECONDS or not sys.stderr.isatty():
            return
        bar = bar or shown.enter_context(_bar())
        bar.update(bar.task_ids[0], completed=share, description=plain(words))

    with ExitStack() as shown:
        yield report


def _bar() -> Any:
    from rich import console, progress

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=1)
    return bar


@contextmanager
def cluster(scheduler: str | None, time_limit: float) -> Iterator["Executor | None"]:
    """Serve --scheduler: the executor of that Dask cluster, or None without an address."""
    if scheduler is None:
        yield None
        return
    deadline = Deadline.after(time_limit).within(_SECONDS_FOR_CLUSTER)
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install exactgames[cluster]") from None
    try:
        client = Client(scheduler, timeout=max(deadline.remaining, _LEAST_SECONDS_TO_CONNECT))
    except (ValueError, OSError) as error:
        raise InputError(f"--scheduler: {error}") from None
    with client:
        if not client.nthreads():
            note(f"The scheduler at {scheduler} has no workers. Waiting for one.")
        while not client.nthreads():
            if not deadline.remaining:
                raise ChildProcessError("--scheduler: no worker came in time")
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        yield client.get_executor(pure=False)
