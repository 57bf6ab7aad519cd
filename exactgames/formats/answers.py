"""Answer files as students type them, and the table of grades for a folder of them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO, get_args

from exactgames.approach.decision import Progress
from exactgames.checker.wording import plain
from exactgames.exact.errors import InputError
from exactgames.formats.documents import read_document, read_text
from exactgames.formats.tables import write_rows
from exactgames.grading import Grade, Grader
from exactgames.grading.result import Status
from exactgames.grading.typed import parse_answer
from exactgames.model.columns import aligned

MAX_ANSWER_LENGTH = 1_000_000
_HEADER = ("file", "student", "status", "kind", "slips", "explanation")


def read_answer(path: str | Path, rationalize: bool = False) -> dict[str, Any]:
    """The answer in a JSON, TOML or text file, as `grade` takes it. Errors do not repeat the path."""
    if len(source := read_text(path)) > MAX_ANSWER_LENGTH:
        raise InputError(f"the answer is longer than the limit of {MAX_ANSWER_LENGTH} characters")
    try:
        return read_document(path, rationalize)
    except InputError:
        if not source.strip() or re.match(r'\s*\{\s*"', source):
            raise
    return parse_answer(source)  # this also takes TOML whose fractions lack their quotes


@dataclass(frozen=True, repr=False)
class GradeSheet:
    """The grade of each file in a folder, by its path within that folder."""

    grades: Mapping[str, Grade]

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(grade.status for grade in self.grades.values())
        return {status: found[status] for status in get_args(Status)}

    def write_csv(self, stream: TextIO) -> None:
        write_rows(stream, [_HEADER, *self._rows()])

    def to_json(self) -> dict[str, Any]:
        return self.counts | {
            "answers": [{"file": file} | grade.to_json() for file, grade in self.grades.items()]
        }

    def __repr__(self) -> str:
        filled = (list(map(plain, column)) for column in zip(*self._rows()) if any(column))
        lines = aligned(list(zip(*filled)))
        return "\n".join([*lines, ", ".join(f"{count} {status}" for status, count in self.counts.items())])

    def _rows(self) -> Iterator[list[str]]:
        for file, grade in self.grades.items():
            yield [
                plain(file),
                grade.student,
                grade.status,
                grade.kind,
                ", ".join(grade.slips),
                grade.explanation,
            ]


def is_answer_in(folder: Path, path: Path) -> bool:
    """Whether the file is in or below the folder, and is not a table of grades from an earlier run."""
    if not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        return stream.readline(100).strip() != ",".join(_HEADER)


def grade_folder(
    problem: Any,
    folder: str | Path,
    *,
    rationalize: bool = False,
    skip: Collection[Path] = (),
    progress: Progress | None = None,
    **options: Any,
) -> GradeSheet:
    """Grade each file in and below a folder, with the options of `grade`.

    Hidden files and those in `skip` are left out. A file that cannot be read gets the status "unreadable".
    """
    grader, root, skipped = Grader(problem, **options), Path(folder), {path.resolve() for path in skip}
    names = sorted(
        path.relative_to(root).as_posix()
        for path in root.rglob("*")
        if path.is_file() and path.resolve() not in skipped
    )
    names = [name for name in names if not re.search(r"(^|/)(\.|~\$|__MACOSX/)", name)]
    if not names:
        raise InputError(f"{folder}: holds no answer files")
    grades = {}
    for done, name in enumerate(names):
        if progress:
            progress(done / len(names), name)
        try:
            grades[name] = grader.grade(read_answer(root / name, rationalize))
        except InputError as error:
            grades[name] = Grade("unreadable", str(error))
    return GradeSheet(grades)
