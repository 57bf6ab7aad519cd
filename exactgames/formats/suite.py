"""Files with `expect`, run as a regression suite."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from exactgames.checker.wording import plain
from exactgames.exact.deadline import Deadline, OutOfTime
from exactgames.exact.errors import InputError
from exactgames.formats.chains import ChainFile
from exactgames.formats.documents import read_document
from exactgames.formats.problems import from_table
from exactgames.formats.shipped import locate
from exactgames.formats.tables import SUFFIXES
from exactgames.model.chain import written
from exactgames.model.display import Displayed
from exactgames.model.problem import Problem
from exactgames.model.tables import Table

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exactgames.approach.decision import Progress

Status = Literal["passed", "failed", "undecided", "unreadable", "skipped"]
STATUSES: tuple[Status, ...] = ("passed", "failed", "undecided", "unreadable", "skipped")
_TELLING_KEYS = {"payoffs", "question", "matrix", "expect"}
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

    The time limit is for each question. An executor gets one task for each file, and need not see the files.

    >>> check_files(["pennies"])
    passed      pennies: approachable = true
    1 passed, 0 failed, 0 undecided
    """
    Deadline.after(time_limit)  # refuses a limit that is no number of seconds, once for all files
    names = list(dict.fromkeys(_files([paths] if isinstance(paths, str | Path) else paths)))
    run = partial(_check, time_limit=time_limit)
    tables = map(partial(_read, rationalize=rationalize), names)
    results: list[FileResult] = []
    for result in executor.map(run, names, list(tables)) if executor else map(run, names, tables):
        results.append(result)
        if progress:
            progress(len(results) / len(names), f"{len(results)} of {len(names)} files")
    return SuiteResult(tuple(results))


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


def _read(name: str, rationalize: bool) -> Table | InputError:
    if Path(name).suffix.lower() in (".nfg", *SUFFIXES):  # these have no place for `expect`
        return {}
    try:
        return read_document(locate(name), rationalize)
    except InputError as error:
        return error


def _check(name: str, table: Table | InputError, time_limit: float | None) -> FileResult:
    if isinstance(table, InputError):
        return FileResult(name, "unreadable", str(table))
    if not _TELLING_KEYS & {key.lower() for key in table}:  # a certificate, say
        return FileResult(name, "skipped", _NOTHING_EXPECTED)
    start = time.monotonic()
    try:
        content = from_table(table)
        outcome = (
            _check_problem(content, time_limit)
            if isinstance(content, Problem)
            else _check_chain(content, time_limit)
        )
    except InputError as error:
        outcome = "unreadable", str(error)
    return FileResult(name, *outcome, round(time.monotonic() - start, 3))


def _check_problem(problem: Problem, time_limit: float | None) -> tuple[Status, str]:
    if not problem.expect:
        return "skipped", _NOTHING_EXPECTED
    found: dict[str, bool | None] = {}
    if problem.expect.keys() & {"approachable", "excludable"}:
        from exactgames.approach import decide

        decision = decide(problem.game, problem.required_target(), time_limit=time_limit)
        if decision.interrupted:
            raise KeyboardInterrupt
        found |= {"approachable": decision.approachable, "excludable": decision.excludable}
    if "b_set" in problem.expect:
        from exactgames.approach.nonconvex import bset

        found["b_set"] = bset(problem.game, problem.required_target(), time_limit=time_limit).b_set
    words = {True: "true", False: "false", None: "undecided"}
    detail = ", ".join(
        f"{key} = {words[found[key]]}" + f" (expected {words[expected]})" * (found[key] != expected)
        for key, expected in problem.expect.items()
    )
    if any(found[key] == (not expected) for key, expected in problem.expect.items()):
        return "failed", detail
    return "undecided" if any(found[key] is None for key in problem.expect) else "passed", detail


def _check_chain(file: ChainFile, time_limit: float | None) -> tuple[Status, str]:
    from exactgames.chains import invariant_measures

    if file.expected is None:
        return "skipped", _NOTHING_EXPECTED
    try:
        measures = invariant_measures(file.chain, time_limit=time_limit).measures
    except OutOfTime:
        return "undecided", "the time limit was reached"
    if set(measures) == set(file.expected):
        return "passed", f"{len(measures)} extreme measure{'s' * (len(measures) > 1)}"
    return (
        "failed",
        f"the extreme measures are {'; '.join(', '.join(map(written, m)) for m in measures)[:200]}",
    )
