"""Files with `expect`, run as a regression suite."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from exactgames.exact.errors import InputError
from exactgames.exact.result import Result
from exactgames.exact.words import plain
from exactgames.formats.chains import ChainFile
from exactgames.formats.documents import read_document
from exactgames.formats.files import is_nfg, is_table, locate
from exactgames.formats.problems import from_table
from exactgames.limits.deadline import NEVER, Deadline, OutOfTime, Progress, enclosing
from exactgames.limits.watchdog import COMMAND_PATIENCE, limited
from exactgames.model.chain import written
from exactgames.problems.problem import Problem
from exactgames.tables.keys import Keys

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exactgames.lemmas.lemma import Lemma

FileStatus = Literal["passed", "failed", "undecided", "unreadable", "skipped"]
STATUSES: tuple[FileStatus, ...] = get_args(FileStatus)
_KEYS_OF_A_QUESTION = {"payoffs", "question", "matrix", "expect"}
_SHARE_BEFORE_B_SET = 2 / 3  # of the time limit; the rest is kept for the B-set test, if that is expected too
_NOTHING_EXPECTED = "it has no `expect`"
_LATE = "the time limit was reached"


class FileResult(NamedTuple):
    path: str
    status: FileStatus
    detail: str
    seconds: float = 0.0


@dataclass(frozen=True, repr=False)
class SuiteResult(Result):
    """How each file fared. It is true if every file with `expect` passed, and there was at least one."""

    files: tuple[FileResult, ...]
    evidence = None  # the files may rest on different kinds

    def count(self, status: FileStatus) -> int:
        return sum(file.status == status for file in self.files)

    def headline(self) -> str:
        """The counts. The last two are given only if they are not 0."""
        return ", ".join(f"{self.count(s)} {s}" for s in STATUSES if s in STATUSES[:3] or self.count(s))

    def content(self) -> dict[str, Any]:
        counts = {str(status): self.count(status) for status in STATUSES}
        return counts | {"files": [file._asdict() for file in self.files]}

    def __bool__(self) -> bool:
        return 0 < self.count("passed") == len(self.files) - self.count("skipped")

    def __repr__(self) -> str:
        lines = [plain(f"{file.status:<10}  {file.path}: {file.detail}") for file in self.files]
        return "\n".join([*lines, self.headline()])


def check_files(
    paths: str | Path | Iterable[str | Path],
    *,
    time_limit: float | None = 60,
    rationalize: bool = False,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
) -> SuiteResult:
    """Compare problem, chain and lemma files with their `expect`. Folders are searched for TOML and JSON files.

    The time limit is for reading and checking each file.
    An executor gets one task for each file, and need not see the files.

    >>> check_files(["pennies"])
    passed      pennies: approachable = true
    1 passed, 0 failed, 0 undecided
    """
    Deadline.after(time_limit)  # refuses a limit that is no number of seconds, once for all files
    names = list(dict.fromkeys(_files([paths] if isinstance(paths, str | Path) else paths)))

    def check_all() -> SuiteResult:
        tasks = (_task(name, rationalize, time_limit) for name in names)
        results: list[FileResult] = []
        for result in _run_on(executor, names, tasks, time_limit) if executor else (task() for task in tasks):
            results.append(result)
            if progress:
                progress(len(results) / len(names), f"{len(results)} of {len(names)} files")
        return SuiteResult(tuple(results))

    return limited(NEVER, check_all)  # for Ctrl-C


def _run_on(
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


def _task(name: str, rationalize: bool, time_limit: float | None) -> Callable[[], FileResult]:
    """Read the file here. What is left to do may be sent elsewhere, with what is left of the time limit."""
    start, deadline = time.monotonic(), Deadline.after(time_limit)
    if is_nfg(name) or is_table(name):  # these have no place for `expect`
        return partial(FileResult, name, "skipped", _NOTHING_EXPECTED)
    try:
        keys = limited(deadline, lambda: read_document(locate(name), rationalize))
    except OutOfTime:
        return partial(FileResult, name, "undecided", _LATE, round(time.monotonic() - start, 3))
    except InputError as error:
        return partial(FileResult, name, "unreadable", str(error))
    if not _KEYS_OF_A_QUESTION & {key.lower() for key in keys}:  # a certificate, say
        return partial(FileResult, name, "skipped", _NOTHING_EXPECTED)
    return partial(_check, name, keys, deadline.timeout, time.monotonic() - start)


def _check(name: str, keys: Keys, seconds_left: float | None, seconds_spent: float) -> FileResult:
    start = time.monotonic() - seconds_spent
    try:
        outcome = limited(Deadline.after(seconds_left), partial(_check_table, keys))
    except OutOfTime:
        outcome = "undecided", _LATE
    except InputError as error:
        outcome = "unreadable", str(error)
    return FileResult(name, *outcome, round(time.monotonic() - start, 3))


def _check_table(table: Keys) -> tuple[FileStatus, str]:
    content = from_table(table)
    if isinstance(content, Problem):
        return _check_problem(content)
    return _check_chain(content) if isinstance(content, ChainFile) else _check_lemma(content)


def _check_problem(problem: Problem) -> tuple[FileStatus, str]:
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
    return _compared(found, problem.expect)


def _check_lemma(lemma: "Lemma") -> tuple[FileStatus, str]:
    from exactgames.lemmas.proving import prove

    if not lemma.expect:
        return "skipped", _NOTHING_EXPECTED
    result = prove(lemma, time_limit=None)
    status, detail = _compared({"holds": result.holds}, lemma.expect)
    return status, detail + (", but the hypotheses contradict each other" if result.is_contradictory else "")


def _compared(found: Mapping[str, bool | None], expect: Mapping[str, bool]) -> tuple[FileStatus, str]:
    words = {True: "true", False: "false", None: "undecided"}
    remarks = {
        key: "" if found[key] == value else f" (expected {words[value]})" for key, value in expect.items()
    }
    detail = ", ".join(f"{key} = {words[found[key]]}{remark}" for key, remark in remarks.items())
    if any(found[key] == (not expected) for key, expected in expect.items()):
        return "failed", detail
    return "undecided" if any(found[key] is None for key in expect) else "passed", detail


def _check_chain(file: ChainFile) -> tuple[FileStatus, str]:
    from exactgames.chains.measures import invariant_measures

    if file.expected is None:
        return "skipped", _NOTHING_EXPECTED
    measures = invariant_measures(file.chain).measures
    if set(measures) == set(file.expected):
        return "passed", f"{len(measures)} extreme measure{'s' if len(measures) > 1 else ''}"
    listed = "; ".join(", ".join(map(written, measure)) for measure in measures)
    return "failed", f"the extreme measures are {listed[:200]}"
