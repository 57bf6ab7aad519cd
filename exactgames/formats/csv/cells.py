"""The cells of a table file: CSV as programs save it and people type it, a spreadsheet, or a pasted matrix."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TextIO

from exactgames.exact.decimals import from_decimal, from_printed
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Rational
from exactgames.exact.words import text
from exactgames.formats.files import SHEET_SUFFIXES, read_text
from exactgames.tables.choices import Read, Reading, to_choices
from exactgames.tables.containers import MAX_CELLS
from exactgames.tables.labels import are_counted, folded

SEPARATORS = "\t;,|"
_MARKS_OF_PASTING = (*"[{(&|=:*`", "%%", "Column")
_LINES_THAT_VOTE = 200  # enough to outvote any title, and quick on a long file
_USUAL_DECIMAL_MARK = {";": ","}

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_FORMULA_START = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_SIGNS = str.maketrans("−–\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}’", "--   '")
_BRACKETED = re.compile(r"(?<![^\s,;|])(\([-+−\d\s./]+(?:[,;][-+−\d\s./]+)+\))(?![^\s,;|])")
_RATIO = re.compile(r"([+-]?[0-9]+) ?/ ?([0-9]+)")
# Too short to be a rounded fraction, and with no mark that could group thousands.
_SHORT_AND_PLAIN = re.compile(r"(?=.{1,14}$)(?!-?[1-9][0-9]*[.,][0-9]{3}$)(-?[0-9]+)(?:[.,]([0-9]+))?")
# These two are seldom needed, so they are compiled on first use.
_DATE = r"\d+([-/.])\d+\1\d+( [\d:]+)?|\d\d?[-. ]+[A-Z][a-z]{2}(-\d+)?|[A-Z][a-z]{2}-\d\d"
_FAILED = r"(?i)#[A-Z/0]+[!?]?|Err:\d+|[-+]?(nan|inf)|n/?a|null|-+|\?+|\.\.\.|[-+]?(\d*\.\d+\W*|\d*[¼-¾⅐-⅞])"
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
class CsvTable:
    """The rows of a file, all of one length, without its empty rows, empty margins and title rows.

    A header, if the file has one, is rows[0]; a `bare` table is code, whose numbers are never labels. `reading`
    says what was set aside. `margin` counts the empty columns at the left, and `quoted` has the cells that were
    written as text.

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
    reading: Reading = ()
    bare: bool = False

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
        known = self._values.get(cell := row.cells[column])
        return self.value(cell, row, column) if known is None else known

    def value(self, cell: str, row: Row, column: int) -> Fraction:
        """As `number`, for any text that stands at this place."""
        try:
            return self.parse(cell)
        except InputError as error:
            raise InputError(f"{self.place(row, column)}: {error}") from None

    def parse(self, cell: str) -> Fraction:
        if (value := self._values.get(cell)) is None:
            value = self._values[cell] = self._read(cell)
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
            hint = "; a spreadsheet turns 1/2 into a date, so type =1/2" if re.fullmatch(_DATE, cell) else ""
            raise InputError(f"{cell[:40]!r} is not a number{hint}" if cell else "a number is missing")
        value = readings.popitem()[1] if len(set(readings.values())) == 1 else readings[self._mark_in(cell)]
        if cell in self.quoted and self.separator not in cell:
            return from_decimal(value)
        return from_printed(value, self.rationalize)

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


def is_failed_number(cell: str) -> bool:
    """Whether the cell is what programs put in place of a number: an error, a gap, or a date made of 1/2."""
    return bool(re.fullmatch(_FAILED, cell) or re.fullmatch(_DATE, cell))


def read_table(path: str | Path, *, rationalize: bool = False, read: Read = None) -> CsvTable:
    """Read a table file of any kind. Errors give the line; callers add the file's name with `located`."""
    if Path(path).suffix.lower() not in SHEET_SUFFIXES:
        return parse_table(read_text(path), rationalize=rationalize)
    from exactgames.formats.csv.sheets import read_sheet

    sheet = read_sheet(Path(path), to_choices(read).sheet)
    return _table(_filled(enumerate(sheet.cells, 1)), "\t", sheet.texts, rationalize)


def parse_table(source: str, *, rationalize: bool = False) -> CsvTable:
    """With `rationalize`, a decimal such as 0.333333333333333 is read as the fraction that it rounds."""
    separator = None
    if any(mark in source for mark in _MARKS_OF_PASTING):  # plain CSV does not wait for those patterns
        from exactgames.formats.csv import pasted

        if code := pasted.read_code(source):
            quoted = frozenset(re.findall(r"""["']([^"',\s]+)["']""", source))
            return _table(_filled(code.rows), ",", quoted, rationalize, code.bare)
        source, separator = pasted.as_delimited(source)
    if declared := re.match(r'"?sep=([^\w\s"]|\t)"?$', source, re.IGNORECASE | re.MULTILINE):
        source, separator = source[declared.end() :], declared[1]
    if "(" in source and '"' not in source:  # a vector is one cell, whatever parts its entries
        source = _BRACKETED.sub(r'"\1"', source)
    separator = separator or _separator(source)
    rows = _filled(_records(source, separator))
    return _table(rows, separator, frozenset(_QUOTED.findall(source)), rationalize)


def _table(
    rows: list[Row], separator: str, quoted: frozenset[str], rationalize: bool, bare: bool = False
) -> CsvTable:
    if not rows:
        raise InputError("the file holds no table")
    if not bare:
        rows = _with_corner(_with_axis_names(_whole_titles(rows)) if separator == " " else rows)
    titles = 0 if bare else _count_titles(rows)
    body = rows[titles:]
    margin = min(map(_indent, body))
    width = max(len(row.cells) for row in body)
    if len(body) * width > MAX_CELLS:
        raise InputError(f"the table has more cells than the limit of {MAX_CELLS}")
    title = ", ".join(filter(None, rows[0].cells)) if titles else ""
    return CsvTable(
        tuple(Row(line, (cells + ("",) * (width - len(cells)))[margin:]) for line, cells in body),
        title,
        separator,
        margin,
        quoted,
        rationalize,
        (f"Set aside {lines_of(rows[:titles])} as a title: {title[:60]!r}.",) if titles else (),
        bare,
    )


def lines_of(rows: Sequence[Row]) -> str:
    return f"line {rows[0].line}" if len(rows) == 1 else f"lines {rows[0].line} to {rows[-1].line}"


def _separator(source: str) -> str:
    """Each line votes for the first separator that it holds, with more votes the more numbers it parts."""
    votes: Counter[str] = Counter()
    for line in _QUOTED.sub("", source).strip().split("\n", _LINES_THAT_VOTE)[:_LINES_THAT_VOTE]:
        line = line.strip()
        words = line.split()
        numbers = words[2:] or words  # the first two may be labels
        if len(words) > 1 and all(map(is_number, numbers)) and not any(mark in line for mark in ",;|"):
            votes["\t" if "\t" in line else " "] += len(words)
        elif separator := next((mark for mark in SEPARATORS if mark in line), None):
            votes[separator] += 1 + sum(is_number(cell.strip()) for cell in line.split(separator))
    return max(SEPARATORS + " ", key=votes.__getitem__) if votes else ","


def _records(source: str, separator: str) -> Iterator[tuple[int, Iterable[str]]]:
    """The cells of each record, with the line on which it starts."""
    if separator == " ":
        source = source.replace("\t", " ")
    # The added empty line comes out as an empty record, unless an open quote swallows it.
    lines = io.StringIO(source + "\n\n", newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, guarded = 1, "'" in source
    try:
        for record in reader:
            yield line, (_unguarded(cell.strip()) for cell in record) if guarded else record
            start, line = line, reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}") from None
    if record:
        raise InputError(f"line {start}: a quote is never closed")


def _filled(records: Iterable[tuple[int, Iterable[str]]]) -> list[Row]:
    """The rows that hold something, each up to its last cell that does."""
    rows = []
    for line, record in records:
        cells = [cell.strip() for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line, tuple(cells)))
    return rows


def _whole_titles(rows: list[Row]) -> list[Row]:
    """Where spaces part the cells, a sentence or a comment is one cell, not a long row."""
    width = max((len(cells) for _, cells in rows if is_number(cells[-1]) and cells[0] != "#"), default=0)
    return [
        Row(line, (" ".join(cells),))
        if cells[0] == "#" or (len(cells) > width > 0 and not any(map(is_number, cells)))
        else Row(line, cells)
        for line, cells in rows
    ]


def _with_axis_names(rows: list[Row]) -> list[Row]:
    """pandas prints the name of the rows on a line of its own, below the header. It belongs in the corner."""
    width = len(rows[-1].cells)
    for k, (header, name, first) in enumerate(zip(rows[:2], rows[1:], rows[2:])):
        is_lone = len(name.cells) == 1 and not is_number(name.cells[0]) and name.line == header.line + 1
        if is_lone and len(first.cells) == width > 2 and len(header.cells) in (width - 1, width):
            top, labels = "".join(header.cells[: 1 - width]), header.cells[1 - width :]
            if not is_number(top):
                return [*rows[:k], Row(header.line, (f"{name.cells[0]}\\{top}", *labels)), *rows[k + 2 :]]
    return rows


def _with_corner(rows: list[Row]) -> list[Row]:
    """R and pandas leave out the cell above the rows' labels, so that their header is one cell short."""
    width = len(rows[-1].cells)
    start = next(i for i, row in enumerate(rows) if len(row.cells) >= width)
    if not start or len(header := rows[start - 1].cells) != width - 1 or width < 3 or not all(header):
        return rows
    side = [row.cells[0] for row in rows[start:]]
    if (
        all(map(is_number, rows[start].cells[1:]))
        and (are_counted(header) or not any(map(is_number, header)))
        and (are_counted(side) or (all(side) and not any(map(is_number, side))))
    ):
        return [*rows[: start - 1], Row(rows[start - 1].line, ("", *header)), *rows[start:]]
    return rows


def _count_titles(rows: Sequence[Row]) -> int:
    """Titles are the short rows at the top. One with a number may be data, unless a header follows it."""
    lengths = Counter(len(row.cells) for row in rows)
    usual = max(lengths, key=lambda length: (lengths[length] * length, length))
    short = next(i for i, row in enumerate(rows) if len(row.cells) >= usual)
    first, last = rows[short], rows[-1]
    above = rows[max(short - 1, 0)]
    if (
        _indent(above) == _indent(first) + 1
        and sum(map(bool, above.cells)) > 1
        and is_number(first.cells[-1])
    ):
        return short - 1  # a header, though it leaves the last columns without labels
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
