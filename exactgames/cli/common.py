"""What the commands share: options, printing, exit statuses and the progress display."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, NoReturn, Protocol

import typer

from exactgames.cli.status import Status as Status
from exactgames.exact.errors import InputError
from exactgames.exact.words import plain
from exactgames.formats.output import output_file
from exactgames.limits.deadline import Deadline
from exactgames.tables.choices import Reading, reading_json

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exactgames.limits.deadline import Progress
    from exactgames.problems.problem import Problem

DEFAULT_TIME_LIMIT = 60.0
_QUIET_SECONDS = 1.0
_SECONDS_FOR_CLUSTER, _LEAST_SECONDS_TO_CONNECT, _SECONDS_BETWEEN_LOOKS = 30.0, 0.5, 0.1

File = Annotated[str, typer.Argument(metavar="FILE", help="A file, or the name of a gallery example.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Override a parameter. May be repeated."),
]
Rationalize = Annotated[
    bool, typer.Option("--rationalize", help="Read a rounded decimal such as 0.3333333333333333 as 1/3.")
]
Read = Annotated[
    list[str] | None,
    typer.Option(
        "--read",
        metavar="WORD",
        help="Choose between two readings of a table, such as header, no-header, counts, rates or sheet=NAME.",
    ),
]
TargetFormula = Annotated[
    str | None, typer.Option("--target", metavar="FORMULA", help="The target, in place of the file's.")
]
Regret = Annotated[
    str | None,
    typer.Option("--regret", metavar="PLAYER", help="Ask whether this player can have no external regret."),
]
Origin = Annotated[
    str | None,
    typer.Option("--from", metavar="rows|columns", help="Which are the states that a chain's step leaves."),
]
TimeLimit = Annotated[
    float, typer.Option("--time-limit", metavar="SECONDS", help="Answer 'undecided' after this long.")
]
CertificatePath = Annotated[
    Path | None, typer.Option("--certificate", metavar="OUT", help="Write the certificate to this file.")
]
Player = Annotated[
    int, typer.Option("--player", min=1, max=2, help="Who approaches: 1 chooses rows, 2 chooses columns.")
]
Jobs = Annotated[int, typer.Option("--jobs", min=1, help="How many cores to use.")]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
]


class Result(Protocol):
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


class AsRead(NamedTuple):
    """A result under the sentences on how its table was read, unless it starts with them itself."""

    reading: Reading
    result: Result

    def to_json(self) -> dict[str, Any]:
        return self.result.to_json() | reading_json(self.reading)

    def __str__(self) -> str:
        preface, answer = [f"{plain(sentence)}\n" for sentence in self.reading], str(self.result)
        for line in preface:
            answer = answer.removeprefix(line)
        return "".join(preface) + answer


class Finished(Exception):
    """A command's output. It is printed outside the time limit, which a slow reader would otherwise use up."""

    def __init__(self, text: str, status: Status) -> None:
        self.text, self.status = text, status


def finish(result: Result, as_json: bool, status: Status = Status.ANSWERED) -> NoReturn:
    """End the command with this result."""
    raise Finished(json.dumps(result.to_json()) if as_json else str(result), status)


def answered(verdict: object) -> Status:
    """The status of a command whose main question has this answer; None is undecided."""
    return Status.UNDECIDED if verdict is None else Status.ANSWERED


def note(message: str) -> None:
    """Tell the user something that is no part of the result."""
    print(plain(message), file=sys.stderr)


def parameters(assignments: list[str] | None) -> dict[str, str]:
    """The values given with --set."""
    values: dict[str, str] = {}
    for assignment in assignments or ():
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f"--set {assignment[:60]}: write NAME=VALUE, such as t=1/5")
        if values.setdefault(name, value) != value:
            raise InputError(f"--set: {name} is given two values")
    return values


def load_problem(
    file: str,
    assignments: list[str] | None = None,
    rationalize: bool = False,
    target: str | None = None,
    regret: str | None = None,
    read: list[str] | None = None,
) -> "Problem":
    """The game, and the target if there is one, in a file or a gallery example."""
    from exactgames.formats import problems

    return problems.load_problem(
        file, parameters(assignments), rationalize, target=target, regret=regret, read=read
    )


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
def progress_display() -> Iterator["Progress"]:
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
