"""Answer files as students type them, and the table of grades for a folder of them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, TextIO, get_args

from exactgames.exact.errors import InputError
from exactgames.exact.result import Result
from exactgames.exact.words import aligned, plain
from exactgames.formats.csv.cells import write_rows
from exactgames.formats.documents import read_document
from exactgames.formats.files import read_text
from exactgames.grading.grader import Grader
from exactgames.grading.reading.lemmas import LEMMA_KEYS
from exactgames.grading.reading.submission import KEYS
from exactgames.grading.reading.vectors import key
from exactgames.grading.result import Grade, GradeStatus
from exactgames.limits.deadline import Progress

MAX_ANSWER_LENGTH = 1_000_000  # characters; far beyond anything typed
_HEADER = ("file", "student", "status", "kind", "slips", "explanation", "evidence")
_STRING_OR_COMMENT = re.compile(
    r""" "{3}(?:\\.|[^\\])*?"{3} | '{3}.*?'{3} | "(?:\\.|[^"\\])*" | '[^']*' | \#[^\n]* """, re.X | re.S
)


def read_answer(path: str | Path, rationalize: bool = False) -> dict[str, Any] | str:
    """The table in a JSON or TOML file, or else the text, as `grade` takes them. Errors do not repeat the path."""
    if len(source := read_text(path)) > MAX_ANSWER_LENGTH:
        raise InputError(f"the answer is longer than the limit of {MAX_ANSWER_LENGTH} characters")
    try:
        table = read_document(path, rationalize)
    except InputError:
        if not source.strip() or re.match(r'\s*\{\s*"', source):
            raise
        return source  # this also takes TOML whose fractions lack their quotes
    if source.lstrip().startswith("{"):
        return table
    if not table or (
        Path(path).suffix.lower() != ".toml" and any(key(name) not in KEYS | LEMMA_KEYS for name in table)
    ):
        return source  # it is TOML by chance, as "x1 = 0.25" is
    comments = [found[0] for found in _STRING_OR_COMMENT.finditer(source) if found[0].startswith("#")]
    return table | {"comments": [table.get("comments", ""), *comments]} if comments else table


@dataclass(frozen=True, repr=False)
class GradeSheet(Result):
    """The grade of each file in a folder, by its path within that folder."""

    grades: Mapping[str, Grade]
    evidence = None  # each grade has its own

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(grade.status for grade in self.grades.values())
        return {status: found[status] for status in get_args(GradeStatus)}

    def write_csv(self, stream: TextIO) -> None:
        write_rows(stream, [_HEADER, *self._rows()])

    def headline(self) -> str:
        return ", ".join(f"{count} {status}" for status, count in self.counts.items())

    def content(self) -> dict[str, Any]:
        answers = [{"file": file} | grade.to_json() for file, grade in self.grades.items()]
        return self.counts | {"answers": answers}

    def __repr__(self) -> str:
        rows = [
            [*row[:5], row[5] + (" This rests on Z3." if row[6] == "solver" else "")] for row in self._rows()
        ]
        filled = (list(map(plain, column)) for column in zip(*rows) if any(column))
        return "\n".join([*aligned(list(zip(*filled))), self.headline()])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        lines = [("th", _HEADER), *(("td", row) for row in self._rows())]
        rows = (
            "".join(f'<{tag} style="text-align: left">{escape(plain(c))}</{tag}>' for c in row)
            for tag, row in lines
        )
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        return {"text/html": f"<table>{table}</table><p>{self.headline()}</p>"}

    def _rows(self) -> Iterator[list[str]]:
        for file, grade in self.grades.items():
            yield [
                plain(file),
                grade.student,
                grade.status,
                grade.kind,
                ", ".join(grade.slips),
                grade.explanation,
                grade.evidence or "",
            ]


def is_answer_in(folder: Path, path: Path) -> bool:
    """Whether the file is in or below the folder, and is not a table of grades from an earlier run."""
    if not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        return not stream.readline(100).startswith(",".join(_HEADER[:6]))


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
