"""Files with `expect`, run as a regression suite."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from exactgames.exact.errors import InputError
from exactgames.exact.result import Displayed
from exactgames.exact.words import plain
from exactgames.formats.chains import ChainFile
from exactgames.formats.documents import read_document
from exactgames.formats.problems import from_table
from exactgames.formats.shipped import locate
from exactgames.formats.tables import SUFFIXES
from exactgames.limits.deadline import NEVER, Deadline, OutOfTime, enclosing
from exactgames.limits.watchdog import COMMAND_PATIENCE, limited
from exactgames.model.chain import written
from exactgames.problems.problem import Problem
from exactgames.tables.keys import Keys

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exactgames.limits.deadline import Progress

Status = Literal["passed", "failed", "undecided", "unreadable", "skipped"]
STATUSES: tuple[Status, ...] = ("passed", "failed", "undecided", "unreadable", "skipped")
_TELLING_KEYS = {"payoffs", "question", "matrix", "expect"}
_SHARE_BEFORE_B_SET = 2 / 3
_NOTHING_EXPECTED = "it has no `expect`"


class FileResult(NamedTuple):
    path: str
    status: Status
    detail: str
    seconds: float = 0.0


@dataclass(frozen=True, repr=False)
class SuiteResult(Displayed):
    """How each file fared. It is true if every file with `expect` passed, and there was at least one."""

    files: tuple[FileResult, ...]

    def count(self, status: Status) -> int:
        return sum(file.status == status for file in self.files)

    def to_json(self) -> dict[str, Any]:
        counts = {str(status): self.count(status) for status in STATUSES}
        return counts | {"files": [file._asdict() for file in self.files]}

    def __bool__(self) -> bool:
        return 0 < self.count("passed") == len(self.files) - self.count("skipped")

    def __repr__(self) -> str:
        lines = [plain(f"{file.status:<10}  {file.path}: {file.detail}") for file in self.files]
        counts = (f"{self.count(s)} {s}" for s in STATUSES if s in STATUSES[:3] or self.count(s))
        return "\n".join([*lines, ", ".join(counts)])


def check_files(
    paths: str | Path | Iterable[str | Path],
    *,
    time_limit: float | None = 60,
    rationalize: bool = False,
    executor: "Executor | None" = None,
    progress: "Progress | None" = None,
) -> SuiteResult:
    """Compare problem and chain files with their `expect`. Folders are searched for TOML and JSON files.

    The time limit is for each file. An executor gets one task for each file, and need not see the files.

    >>> check_files(["pennies"])
    passed      pennies: approachable = true
    1 passed, 0 failed, 0 undecided
    """
    Deadline.after(time_limit)  # refuses a limit that is no number of seconds, once for all files
    names = list(dict.fromkeys(_files([paths] if isinstance(paths, str | Path) else paths)))
    return limited(NEVER, partial(_check_all, names, time_limit, rationalize, executor, progress))


def _check_all(
    names: list[str],
    time_limit: float | None,
    rationalize: bool,
    executor: "Executor | None",
    progress: "Progress | None",
) -> SuiteResult:
    tasks = (partial(_check, name, _read(name, rationalize), time_limit) for name in names)
    results: list[FileResult] = []
    for result in _on(executor, names, tasks, time_limit) if executor else (task() for task in tasks):
        results.append(result)
        if progress:
            progress(len(results) / len(names), f"{len(results)} of {len(names)} files")
    return SuiteResult(tuple(results))


def _on(
    executor: "Executor",
    names: list[str],
    tasks: Iterable[Callable[[], FileResult]],
    time_limit: float | None,
) -> Iterator[FileResult]:
    """While it has a worker, an executor ends some task within each time limit. If not, it is given up."""
    from concurrent.futures import FIRST_COMPLETED, wait

    futures, is_working = list(map(executor.submit, tasks)), True
    try:
        for name, future in zip(names, futures):
            while is_working and not future.done():
                patience = Deadline.after(time_limit).later(COMMAND_PATIENCE).timeout
                waiting = [other for other in futures if not other.done()]
                is_working = bool(wait([future, *waiting], patience, FIRST_COMPLETED).done)
            yield (
                future.result()
                if future.done()
                else FileResult(name, "undecided", "no worker ran it in time")
            )
    finally:
        for future in futures:
            future.cancel()


def _files(paths: Iterable[str | Path]) -> Iterator[str]:
    for name in paths:
        if not (folder := locate(name)).is_dir():
            yield str(name)
            continue
        found = [
            str(path)
            for path in sorted(folder.rglob("*"))
            if path.suffix.lower() in (".toml", ".json") and path.is_file()
            if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        ]
        if not found:
            raise InputError(f"{name}: the folder has no TOML or JSON files")
        yield from found


def _read(name: str, rationalize: bool) -> Keys | InputError:
    if Path(name).suffix.lower() in (".nfg", *SUFFIXES):  # these have no place for `expect`
        return {}
    try:
        return read_document(locate(name), rationalize)
    except InputError as error:
        return error


def _check(name: str, table: Keys | InputError, time_limit: float | None) -> FileResult:
    if isinstance(table, InputError):
        return FileResult(name, "unreadable", str(table))
    if not _TELLING_KEYS & {key.lower() for key in table}:  # a certificate, say
        return FileResult(name, "skipped", _NOTHING_EXPECTED)
    start = time.monotonic()
    try:
        outcome = limited(Deadline.after(time_limit), partial(_check_table, table))
    except OutOfTime:
        outcome = "undecided", "the time limit was reached"
    except InputError as error:
        outcome = "unreadable", str(error)
    return FileResult(name, *outcome, round(time.monotonic() - start, 3))


def _check_table(table: Keys) -> tuple[Status, str]:
    content = from_table(table)
    return _check_problem(content) if isinstance(content, Problem) else _check_chain(content)


def _check_problem(problem: Problem) -> tuple[Status, str]:
    if not problem.expect:
        return "skipped", _NOTHING_EXPECTED
    found: dict[str, bool | None] = {}
    if problem.expect.keys() & {"approachable", "excludable"}:
        from exactgames.approach.decide import decide

        share = _SHARE_BEFORE_B_SET if "b_set" in problem.expect else 1
        decision = decide(problem, time_limit=share * enclosing.get().remaining)
        if decision.interrupted:
            raise KeyboardInterrupt
        found |= {"approachable": decision.approachable, "excludable": decision.excludable}
    if "b_set" in problem.expect:
        from exactgames.approach.nonconvex.bsets.decide import bset

        found["b_set"] = bset(problem, time_limit=None).b_set
    words = {True: "true", False: "false", None: "undecided"}
    detail = ", ".join(
        f"{key} = {words[found[key]]}" + f" (expected {words[expected]})" * (found[key] != expected)
        for key, expected in problem.expect.items()
    )
    if any(found[key] == (not expected) for key, expected in problem.expect.items()):
        return "failed", detail
    return "undecided" if any(found[key] is None for key in problem.expect) else "passed", detail


def _check_chain(file: ChainFile) -> tuple[Status, str]:
    from exactgames.chains.measures import invariant_measures

    if file.expected is None:
        return "skipped", _NOTHING_EXPECTED
    measures = invariant_measures(file.chain).measures
    if set(measures) == set(file.expected):
        return "passed", f"{len(measures)} extreme measure{'s' * (len(measures) > 1)}"
    return (
        "failed",
        f"the extreme measures are {'; '.join(', '.join(map(written, m)) for m in measures)[:200]}",
    )
