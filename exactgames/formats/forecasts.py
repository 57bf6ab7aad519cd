"""A record of forecasts and outcomes, from a table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.vectors import Vector, normalized
from exactgames.formats.forecast_columns import Columns, find_columns
from exactgames.formats.logs import ignored, log_table, named
from exactgames.formats.tables import Row, Table, folded, is_failed_number, is_number
from exactgames.strategies.calibration.grids import as_forecast, point_masses
from exactgames.strategies.calibration.scores import Record
from exactgames.tables.choices import Read
from exactgames.tables.labels import margin_kind

_ANSWERS = {"no": 0, "false": 0, "n": 0, "yes": 1, "true": 1, "y": 1}
_GAPS = ("", ".", "none", "nil", "<na>", "n.a.", "nat", "missing", "unknown", "pending", "tbd", "–", "—")


def read_forecasts(
    path: Any,
    *,
    forecast: str | Sequence[str] = (),
    outcome: str | Sequence[str] | None = None,
    count: str | None = None,
    ignore: str | Sequence[str] = (),
    event: Any = None,
    normalize: bool = False,
    rationalize: bool = False,
    read: Read = None,
) -> Record:
    """Read one forecast and its outcome from each row of a file, a data frame or an array.

    With two outcomes, one column holds the chance of an event, and the outcome is 1 or 0, yes or no, true or
    false, or else is compared with `event`. With more, each outcome has a column of chances, and either one
    column names what happened or each outcome has a column of 0 and 1. `forecast`, `outcome`, `count` and
    `ignore` are headings, for when the usual ones are not used; a table with no header has the outcome last.
    `normalize` scales each row's chances to sum to 1. The record's `reading` says how all this was settled.
    """
    with log_table(path, rationalize, read) as table:
        columns = find_columns(table, _headings(forecast), _headings(outcome), count, _headings(ignore))
        if normalize and not forecast and columns.chances[1:] and not columns.outcomes[1:]:
            _check_complete(table, columns, _headings(ignore))
        if event is not None and columns.chances[1:]:
            raise InputError("--event goes with one column of forecasts")
        outcomes = _Outcomes(table, columns, None if event is None else str(event))
        size, counts = max(len(columns.chances), 2), dict[Vector, list[int]]()
        for row, times in _distinct(table, columns):
            made = _forecast(table, row, columns.chances, normalize)
            counts.setdefault(made, [0] * size)[outcomes.of(row)] += times
        if not (counts := {made: times for made, times in counts.items() if any(times)}):
            raise InputError("every count is 0")
        reading = (*table.reading, *_reading(columns, outcomes.in_words(), normalize))
        return Record(counts, point_masses(size), tuple(outcomes.names), reading)


def _headings(given: str | Sequence[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else list(map(str, given or ()))


def _distinct(table: Table, columns: Columns) -> Iterator[tuple[Row, int]]:
    """Real records repeat their rows, so each different one is read once, where it first stands."""
    used = [*columns.chances, *columns.outcomes, *([] if columns.counts is None else [columns.counts])]
    if 0 not in used and margin_kind((last := columns.rows[-1]).cells[0]):
        raise InputError(f"line {last.line}: {last.cells[0]!r} looks like a summary of the others; remove it")
    keys = [tuple([row.cells[j] for j in used]) for row in columns.rows]
    first = dict(zip(reversed(keys), reversed(columns.rows)))
    for key, repeats in Counter(keys).items():
        row = first[key]
        times = Fraction(1) if columns.counts is None else table.number(row, columns.counts)
        if times < 0 or times.denominator > 1:
            raise InputError(f"{table.place(row, used[-1])}: a count must be a whole number, 0 or more")
        yield row, repeats * int(times)


def _reading(columns: Columns, outcomes: str, normalize: bool) -> Iterator[str]:
    header, _, chances, happened, count = columns
    if header is None:
        yield "Read the forecasts from the first column, and the outcomes from the second."
    else:
        made, seen = (named(header[j] for j in group) for group in (chances, happened))
        yield f"Read the forecasts from {made}, and the outcomes from {seen}."
        if count is not None:
            yield f"Counted each line as often as {header[count]!r} says."
        yield from ignored(header, [*chances, *happened, count])
    yield outcomes
    if normalize and chances[1:]:
        yield "Scaled the chances of each line to sum to 1."


def _forecast(table: Table, row: Row, columns: Sequence[int], normalize: bool) -> Vector:
    chances = tuple([table.number(row, j) for j in columns])
    scaled = normalize and len(chances) > 1
    for j, chance in zip(columns, chances):
        if chance.numerator < 0 or (chance.numerator > chance.denominator and not scaled):
            raise InputError(
                f"{table.place(row, j)}: {row.cells[j][:40]!r} is not between 0 and 1; "
                "a percentage needs its % sign"
            )
    if len(chances) == 1:
        return chances
    if sum(chances) != 1 and not (scaled and any(chances)):
        raise InputError(
            f"line {row.line}: the chances do not sum to 1; name each outcome's column with --forecast, "
            "or scale them with --normalize"
        )
    return as_forecast(normalized(chances))


class _Outcomes:
    """Reads each row's outcome as a number from 0, and remembers how each spelling was read."""

    def __init__(self, table: Table, columns: Columns, event: str | None) -> None:
        self.table, self.columns, self.event = table, columns.outcomes, event
        heads = columns.outcomes if columns.outcomes[1:] else columns.chances
        self.names = [folded(columns.header[j]) for j in heads] if columns.header and heads[1:] else []
        self.spellings: dict[str, int] = {}

    def meaning(self, cell: str) -> int | Fraction | str:
        """1, 1.0 and yes are one outcome."""
        if is_number(cell):
            return self.table.value(cell, self.table.rows[0], self.columns[0])
        return _ANSWERS.get(folded(cell), folded(cell))

    def of(self, row: Row) -> int:
        if not self.columns[1:]:
            if (cell := row.cells[self.columns[0]]) not in self.spellings:
                with located(self.table.place(row, self.columns[0])):
                    self.spellings[cell] = self.spelled(cell)
            return self.spellings[cell]
        marks = [self.meaning(row.cells[j]) for j in self.columns]
        if marks.count(1) != 1 or marks.count(0) != len(marks) - 1:
            raise InputError(f"line {row.line}: of {named(self.names)}, one must be 1 and the others 0")
        return marks.index(1)

    def spelled(self, cell: str) -> int:
        meaning, names = self.meaning(cell), list(map(self.meaning, self.names))
        if cell and meaning in names:
            return self.names.index(folded(cell)) if folded(cell) in self.names else names.index(meaning)
        if cell and self.event is not None and meaning == self.meaning(self.event):
            return 1
        if not is_number(cell) and (folded(cell) in _GAPS or is_failed_number(cell)):
            raise InputError(f"the outcome is missing ({cell[:40]!r}); remove the line, or give the outcome")
        if self.names:
            raise unknown("outcome", cell, self.names)
        if self.event is None and meaning not in (0, 1):
            raise InputError(
                f"the outcome {cell[:40]!r} is not 0, 1, yes or no; say with --event which outcome was forecast"
            )
        return int(self.event is None and meaning == 1)

    def in_words(self) -> str:
        if self.columns[1:]:
            return "A 1 marks the outcome that happened; the two lists are in the same order."
        if self.names:
            return "Each outcome names the column of its chance."
        no, yes = ([cell for cell, k in self.spellings.items() if k == side] for side in (0, 1))
        if self.event is not None and not yes and len(set(map(self.meaning, no))) > 1:  # a slip of the pen
            raise unknown("event", self.event, no)
        parts = [f"{named(cells)} as {words}" for cells, words in ((yes, "yes"), (no, "no")) if cells]
        return f"A forecast is the chance of yes. Read {', and '.join(parts)}."


def _check_complete(table: Table, columns: Columns, ignore: Sequence[str]) -> None:
    """An outcome that never happened is not found by its heading, and scaling would hide the loss."""
    settled = [*columns.chances, *columns.outcomes, columns.counts, *map(table.column, ignore)]
    for j, (heading, cell) in enumerate(zip(table.rows[0].cells, table.rows[1].cells)):
        if j not in settled and is_number(cell):
            raise InputError(f"column {heading[:40]!r} may hold chances too: name them all with --forecast")
