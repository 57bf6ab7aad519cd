"""CSV files as spreadsheets save them and as people type them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TextIO

from exactgames.checker.reading import Rational, text
from exactgames.exact.errors import InputError
from exactgames.exact.numbers import from_decimal, from_unquoted, rounded_fraction
from exactgames.formats.documents import read_text

SUFFIXES = (".csv", ".tsv", ".txt")
SEPARATORS = "\t;,|"
MAX_CELLS = 50_000_000
_LINES_THAT_VOTE = 200
_USUAL_DECIMAL_MARK = {";": ","}

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_FORMULA_START = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_SIGNS = str.maketrans("−–\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}’", "--   '")
_RATIO = re.compile(r"([+-]?[0-9]+) ?/ ?([0-9]+)")
# Too short to be a rounded fraction, and with no mark that could group thousands.
_SHORT_AND_PLAIN = re.compile(r"(?=.{1,14}$)(?!-?[1-9][0-9]*[.,][0-9]{3}$)(-?[0-9]+)(?:[.,]([0-9]+))?")
_DECIMAL = {
    mark: re.compile(
        rf"(?P<whole>[+-]?(?=[{mark}]?[0-9])(?:[1-9][0-9]{{0,2}}(?:[{group} '][0-9]{{3}})+|[0-9]*))"
        rf"(?:[{mark}](?P<places>[0-9]*))?(?P<exponent>[eE][+-]?[0-9]{{1,9}})?(?P<percent> ?%)?"
    )
    for mark, group in (".,", ",.")
}


class Row(NamedTuple):
    """A row's cells without the space around them, and the line of the file on which it starts."""

    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """The rows of a CSV file, all of one length, without its empty rows, empty margins and title rows.

    A header, if the file has one, is rows[0].

    >>> table = parse_table("Rain, 2024\\n\\nDay;Forecast\\nMon;12,5 %\\n")
    >>> table.title, table.number(table.rows[1], table.column("forecast"))
    ('Rain, 2024', Fraction(1, 8))
    """

    rows: tuple[Row, ...]
    title: str
    separator: str
    margin: int
    quoted: frozenset[str]
    rationalize: bool

    def column(self, *names: str) -> int | None:
        """The column headed by the first of `names` that the header has, whatever its case and spacing."""
        header = list(map(folded, self.rows[0].cells))
        for name in names:
            if header.count(folded(name)) > 1:
                raise InputError(f"line {self.rows[0].line}: more than one column is headed {name!r}")
            if folded(name) in header:
                return header.index(folded(name))
        return None

    def place(self, row: Row, column: int) -> str:
        return f"line {row.line}, column {self.margin + column + 1}"

    def number(self, row: Row, column: int) -> Fraction:
        """The cell's exact value: an integer, a fraction, or a decimal or percentage with either mark."""
        cell = row.cells[column]
        if (value := self._values.get(cell)) is None:
            try:
                value = self._values[cell] = self._read(cell)
            except InputError as error:
                raise InputError(f"{self.place(row, column)}: {error}") from None
        return value

    @cached_property
    def _values(self) -> dict[str, Fraction]:
        return {}

    def _read(self, cell: str) -> Fraction:
        if short := _SHORT_AND_PLAIN.fullmatch(cell):  # most cells
            whole, places = short.groups("")
            return Fraction(int(whole + places), 10 ** len(places))
        if ratio := _RATIO.fullmatch(cell.translate(_SIGNS)):
            top, bottom = (int(Decimal(part)) for part in ratio.groups())
            if not bottom:
                raise InputError(f"{cell[:40]!r} divides by zero")
            return Fraction(top, bottom)
        readings = _readings(cell)
        if not readings:
            raise InputError(f"{cell[:40]!r} is not a number" if cell else "a number is missing")
        value = readings.popitem()[1] if len(set(readings.values())) == 1 else readings[self._mark_in(cell)]
        if cell in self.quoted and self.separator not in cell:
            return from_decimal(value)
        return rounded_fraction(value) or from_decimal(value) if self.rationalize else from_unquoted(value)

    def _mark_in(self, cell: str) -> str:
        """The decimal mark for a cell such as 1,250, which can be read with either."""
        if len(self._certain_marks) == 1:
            return next(iter(self._certain_marks))
        usual = _USUAL_DECIMAL_MARK.get(self.separator, ".")
        if usual in cell and not self._certain_marks:
            return usual
        raise InputError(
            f"{cell!r} is ambiguous: its mark may start the decimals or group the thousands. "
            "Write it with a fourth decimal place, or without the mark"
        )

    @cached_property
    def _certain_marks(self) -> set[str]:
        cells = {cell for row in self.rows for cell in row.cells}
        return {mark for readings in map(_readings, cells) if len(readings) == 1 for mark in readings}


def _readings(cell: str) -> dict[str, Decimal]:
    """The cell's value under each decimal mark with which it can be read."""
    readings = {}
    for mark, pattern in _DECIMAL.items():
        if match := pattern.fullmatch(cell if cell.isascii() else cell.translate(_SIGNS)):
            whole, places, exponent, percent = match.groups("")
            digits = re.sub("[., ']", "", whole) + places
            readings[mark] = Decimal(f"{digits}e{int(exponent[1:] or 0) - len(places) - 2 * bool(percent)}")
    return readings


def is_number(cell: str) -> bool:
    """Whether the cell is written as a number, and so is not a heading or a missing value."""
    spelled = cell.translate(_SIGNS)
    return any(pattern.fullmatch(spelled) for pattern in (*_DECIMAL.values(), _RATIO))


def folded(label: str) -> str:
    """A heading or label without the differences of case and spacing that people do not mean."""
    return " ".join(label.replace("_", " ").casefold().split())


def read_table(path: str | Path, *, rationalize: bool = False) -> Table:
    """Read a CSV file. Errors give the line; callers add the file's name with `located`."""
    return parse_table(read_text(path), rationalize=rationalize)


def parse_table(source: str, *, rationalize: bool = False) -> Table:
    """With `rationalize`, a decimal such as 0.333333333333333 is read as the fraction that it rounds."""
    if declared := re.match(r'"?sep=([^\w\s"]|\t)"?$', source, re.IGNORECASE | re.MULTILINE):
        source = source[declared.end() :]
    separator = declared[1] if declared else _separator(source)
    rows = _rows(source, separator)
    if not rows:
        raise InputError("the file holds no table")
    titles = _count_titles(rows)
    body = rows[titles:]
    margin = min(map(_indent, body))
    width = max(len(row.cells) for row in body)
    if len(body) * width > MAX_CELLS:
        raise InputError(f"the table has more cells than the limit of {MAX_CELLS}")
    return Table(
        tuple(Row(line, (cells + ("",) * (width - len(cells)))[margin:]) for line, cells in body),
        ", ".join(filter(None, rows[0].cells)) if titles else "",
        separator,
        margin,
        frozenset(_QUOTED.findall(source)),
        rationalize,
    )


def _separator(source: str) -> str:
    """Each line votes for the first separator that it holds, weighted by the numbers that this reveals."""
    votes: Counter[str] = Counter()
    for line in _QUOTED.sub("", source).strip().split("\n", _LINES_THAT_VOTE)[:_LINES_THAT_VOTE]:
        line = line.strip()
        if len(words := line.split()) > 1 and all(is_number(word) and "," not in word for word in words):
            votes["\t" if "\t" in line else " "] += len(words)
        elif separator := next((mark for mark in SEPARATORS if mark in line), None):
            votes[separator] += 1 + sum(is_number(cell.strip()) for cell in line.split(separator))
    return max(SEPARATORS + " ", key=votes.__getitem__) if votes else ","


def _rows(source: str, separator: str) -> list[Row]:
    """The rows that hold something, each up to its last cell that does."""
    # The added empty line comes out as an empty record, unless an open quote swallows it.
    lines = io.StringIO(source + "\n\n", newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, line, guarded = [], 1, "'" in source
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(line, tuple(map(_unguarded, cells) if guarded else cells)))
            start, line = line, reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}") from None
    if record:
        raise InputError(f"line {start}: a quote is never closed")
    return rows


def _count_titles(rows: Sequence[Row]) -> int:
    """Titles are the short rows at the top. One with a number may be data, unless a header follows it."""
    lengths = Counter(len(row.cells) for row in rows)
    usual = max(lengths, key=lambda length: (lengths[length] * length, length))
    short = next(i for i, row in enumerate(rows) if len(row.cells) >= usual)
    first, last = rows[short], rows[-1]
    if _indent(first) > _indent(last) or not any(map(is_number, first.cells)):
        return next((i for i in range(short) if is_number(rows[i].cells[_indent(rows[i])])), short)
    return next(i for i, row in enumerate(rows) if any(map(is_number, row.cells)))


def _indent(row: Row) -> int:
    return next(j for j, cell in enumerate(row.cells) if cell)


def write_rows(stream: TextIO, rows: Iterable[Iterable[str | Rational | None]]) -> None:
    """Write CSV with exact numbers. Text that a spreadsheet would run as a formula gets an apostrophe first.

    `parse_table` takes that apostrophe off again.

    >>> import sys
    >>> write_rows(sys.stdout, [["=A1", Fraction(-1, 3), None, "a, b"]])
    '=A1,-1/3,,"a, b"
    """
    for row in rows:
        stream.write(",".join(map(_cell, row)) + "\n")


def _cell(value: str | Rational | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else text(value)
    guarded = "'" + value if _FORMULA_START.match(value) else value
    # Any separator is quoted, since a spreadsheet set to another one would start a new cell there.
    return '"' + guarded.replace('"', '""') + '"' if re.search(f'[{SEPARATORS}"\r\n]', guarded) else guarded


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA_START.match(cell, 1) else cell
