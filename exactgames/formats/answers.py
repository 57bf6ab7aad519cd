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
from exactgames.grading.cases import KEYWORD
from exactgames.grading.result import Status
from exactgames.grading.submission import KEYS, WITNESSES, read_verdict
from exactgames.grading.vectors import key, split, tidied

MAX_ANSWER_LENGTH = 1_000_000
MAX_TYPED_LINE = 20_000

_ASSIGNMENT = re.compile(r"([^:=∝]{1,40}?)\s*(?::?=|:|(?=∝))\s*(.*)")
_COMPONENT = re.compile(r"(x|y|mu|μ|pi|π)(?:\d+|_\w+|[(\[]\w+[)\]])")
_MATHEMATICS = re.compile(r"[()\[\]<>=≤≥%]|\d[/.,]\d|^[\d\s]+$")
_UNFINISHED = re.compile(r"(?i)(^|[:,]|\bthen|\belse)$")
_BARE = "bare"  # mathematics under no key: the answer, if the file has no other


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


def parse_answer(source: str) -> dict[str, Any]:
    """Lines such as "x = (1/3, 2/3)". Titles and prose are passed over.

    >>> parse_answer("Homework 3\\nName: Ada\\nNot approachable.\\ny = (1/2, 1/2)")
    {'student': 'Ada', 'verdict': 'Not approachable.', 'nature': '(1/2, 1/2)'}
    """
    answer: dict[str, str] = {}
    current = ""
    for line in _statements(source):
        current, value = _place(answer, current, line)
        answer[current] = f"{answer.get(current, '')}\n{value}".strip("\n")
    if (bare := answer.pop(_BARE, None)) and not any(map(answer.get, WITNESSES)):
        answer["mix"] = bare
    return {name: _unquoted(value.strip()) for name, value in answer.items() if name and value}


def _statements(source: str) -> Iterator[str]:
    """The lines without comments and Markdown. One such as "e = (0, 0), p = (1, 1)" holds two statements."""
    for number, line in enumerate(source.splitlines(), 1):
        if len(line) > MAX_TYPED_LINE:
            raise InputError(f"line {number}: is longer than the limit of {MAX_TYPED_LINE} characters")
        bare = re.sub(r"^\s*[-*•] |^\s*```.*|`|^\s*\*\*(.*?)\*\*", r"\1", line.partition("#")[0]).strip()
        parts = split(re.sub(r"\s+(?:and|with)\s+(?=\w ?=)", ",", bare), ",;")
        if (
            len(parts) > 1
            and not KEYWORD.search(bare)
            and all(_assignment(p) or read_verdict(p) for p in parts)
        ):
            yield from parts
        elif bare:
            yield " " * line[0].isspace() + bare


def _assignment(line: str) -> tuple[str, str] | None:
    """The canonical key that the line gives a value to, and that value."""
    if not (match := _ASSIGNMENT.fullmatch(line.strip())):
        return None
    name = tidied(match[1]).lstrip("\\")
    if key(name) in KEYS:
        return KEYS[key(name)], match[2]
    component = _COMPONENT.fullmatch(name)
    return component and (KEYS[component[1]], f"{name} = {match[2]}")


def _place(answer: Mapping[str, str], current: str, line: str) -> tuple[str, str]:
    """The key under which a line belongs, given that of the line before, and what it adds there."""
    if read_verdict(line):
        return "verdict", line.strip()
    in_proof = current == "notes" and any(map(answer.get, WITNESSES))
    if (assigned := _assignment(line)) and (assigned[0] not in WITNESSES or not in_proof):
        return assigned
    if current == "notes":
        return current, line
    if KEYWORD.search(line) and (_MATHEMATICS.search(line) or len(line.split()) < 5):
        return "mix" if current == "mix" and answer[current] else "response", line
    if current and (
        _UNFINISHED.search(answer[current]) or (current in WITNESSES and _MATHEMATICS.search(line))
    ):
        return current, line
    if re.match(r"(?i)\s*(always )?play ", line):
        return "response", line
    return (_BARE, line) if _MATHEMATICS.search(line) else (current, "")


def _unquoted(value: str) -> str:
    return value[1:-1] if re.fullmatch(r'["“][^"“”]*["”]', value) else value


@dataclass(frozen=True, repr=False)
class GradeSheet:
    """The grade of each file in a folder, by its path within that folder."""

    grades: Mapping[str, Grade]

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(grade.status for grade in self.grades.values())
        return {status: found[status] for status in get_args(Status)}

    def write_csv(self, stream: TextIO) -> None:
        header = ["file", "student", "status", "kind", "slips", "explanation"]
        write_rows(stream, [header, *self._rows()])

    def to_json(self) -> dict[str, Any]:
        return self.counts | {
            "answers": [{"file": file} | grade.to_json() for file, grade in self.grades.items()]
        }

    def __repr__(self) -> str:
        rows = [list(map(plain, row)) for row in self._rows()]
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ("  ".join(cell.ljust(w) for cell, w in zip(row, widths) if w).rstrip() for row in rows)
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
