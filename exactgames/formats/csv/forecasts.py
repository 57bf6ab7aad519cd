"""A record of forecasts, from a table: which columns hold the chances, outcomes and counts, and what they say."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.vectors import Vector, normalized
from exactgames.formats.csv.cells import CsvTable, Row, is_failed_number, is_number
from exactgames.formats.csv.logs import ignored, log_table, may_count, named
from exactgames.strategies.calibration.grids import as_forecast, point_masses
from exactgames.strategies.calibration.scores import Record
from exactgames.tables.choices import Read
from exactgames.tables.labels import are_counted, folded, margin_kind

FORECAST_HEADINGS = ("forecast", "probability", "prediction", "predicted", "prob", "p", "y prob", "y pred")
OUTCOME_HEADINGS = ("outcome", "observed", "actual", "result", "label", "y", "y true")
_SHORTEST_STEM = 3  # shorter words start alike by chance
_FEWEST_NUMBERED = 5  # fewer counts may well be 1, 2, 3 by chance
_ANSWERS = {"no": 0, "false": 0, "n": 0, "yes": 1, "true": 1, "y": 1}
_GAPS = ("", ".", "none", "nil", "<na>", "n.a.", "nat", "missing", "unknown", "pending", "tbd", "–", "—")


class _Columns(NamedTuple):
    """Of several `outcomes`, each marks with 1 the outcome whose chance is at the same place in `chances`."""

    header: Sequence[str] | None
    rows: Sequence[Row]
    chances: list[int]
    outcomes: list[int]
    counts: int | None = None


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
        columns = _find_columns(table, _headings(forecast), _headings(outcome), count, _headings(ignore))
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


def _find_columns(
    table: CsvTable, forecast: Sequence[str], outcome: Sequence[str], count: str | None, ignore: Sequence[str]
) -> _Columns:
    """The columns with these headings, and the others by their usual headings or by what they hold."""
    (line, header), *rows = table.rows
    if len(header) < 2:
        raise InputError("a column of forecasts and a column of outcomes are needed")
    if not (forecast or outcome or count or ignore) and _has_no_header(table):
        if len(header) > 2:
            raise InputError(f"line {line}: a file with more than two columns needs a header")
        return _Columns(None, table.rows, [0], [1])
    if not rows:
        raise InputError("there are no forecasts below the header")
    given = [_headed(table, headings) for headings in (forecast, outcome, [count] if count else [], ignore)]
    if len(taken := [j for columns in given for j in columns]) > len(set(taken)):
        raise InputError(
            "the forecasts, the outcomes, the counts and what is ignored must be in different columns"
        )
    chances, outcomes, counts, _ = given
    unassigned = _Unassigned(table, taken)
    outcomes = outcomes or unassigned.usual(OUTCOME_HEADINGS, "--outcome")
    if len(outcomes) == 1:
        chances = chances or unassigned.chances(outcomes[0])
    else:
        chances, outcomes = unassigned.one_hot(chances, outcomes)
    return _Columns(
        header, rows, chances, outcomes, counts[0] if counts else unassigned.count([*chances, *outcomes])
    )


def _has_no_header(table: CsvTable) -> bool:
    return is_number(table.rows[0].cells[0]) and table.column(*OUTCOME_HEADINGS) is None


def _headed(table: CsvTable, headings: Sequence[str]) -> list[int]:
    columns = []
    for heading in headings:
        if (column := table.column(heading)) is None:
            raise unknown("column", heading, table.rows[0].cells)
        columns.append(column)
    return list(dict.fromkeys(columns))


class _Unassigned:
    """The columns to which the user gave no role."""

    def __init__(self, table: CsvTable, taken: Sequence[int]) -> None:
        self.table, ((self.line, self.header), *self.rows) = table, table.rows
        self.columns = [j for j in range(len(self.header)) if j not in taken]

    def named(self, columns: Sequence[int]) -> str:
        return named(self.header[j] for j in columns)

    def usual(self, headings: Sequence[str], option: str) -> list[int]:
        found = [j for j in self.columns if folded(self.header[j]) in headings]
        if found[1:]:
            raise InputError(f"columns {self.named(found[:2])} could both be meant: name one with {option}")
        return found

    def kind(self, j: int) -> str | None:
        """Whether the column holds "marks" of 0 and 1, or "chances" between them, apart from any gaps."""
        cells = {row.cells[j]: row for row in self.rows}
        try:
            values = {self.table.number(row, j) for cell, row in cells.items() if is_number(cell)}
        except InputError:  # an ambiguous decimal, which is refused where it stands if the column is used
            return "chances"
        if not values or not 0 <= min(values) <= max(values) <= 1:
            return None
        return "marks" if values <= {0, 1} else "chances"

    def chances(self, outcome: int) -> list[int]:
        seen = set(map(folded, {row.cells[outcome] for row in self.rows}))
        by_outcome = [j for j in self.columns if self.header[j] and folded(self.header[j]) in seen]
        if not (usual := self.usual(FORECAST_HEADINGS, "--forecast")):
            if len(by_outcome) < 2:
                raise InputError(
                    f"line {self.line}: no column is headed 'forecast'; name one with --forecast"
                )
            return by_outcome
        others = [j for j in self.columns if j not in (outcome, *usual)]
        if (
            others
            and self.kind(*usual) == "marks"
            and (rivals := [j for j in others if self.kind(j) == "chances"])
        ):
            raise InputError(
                f"{self.named(usual)} holds only 0 and 1, and {self.named(rivals)} may hold the chances: "
                "name the column to score with --forecast"
            )
        return usual

    def one_hot(self, chances: list[int], marks: list[int]) -> tuple[list[int], list[int]]:
        """A column of chances and a column of marks for each outcome. Their headings pair them."""
        in_given_order = bool(chances and marks)
        kinds = {} if in_given_order else {j: self.kind(j) for j in self.columns}
        chances = chances or [j for j, kind in kinds.items() if kind == "chances"]
        marks = marks or [j for j, kind in kinds.items() if kind == "marks"]
        if len(chances) == len(marks) > 1:
            order = _paired(*([self.header[j] for j in columns] for columns in (chances, marks)))
            paired = order and [marks[k] for k in order]
            if not in_given_order and paired:
                return chances, paired
            if in_given_order and paired in (None, marks):
                return chances, marks
        raise InputError(
            f"line {self.line}: name the column of outcomes with --outcome. If each outcome has a column of 0 "
            "and 1, give one --forecast and one --outcome for each, in the same order"
        )

    def count(self, used: Sequence[int]) -> int | None:
        found = [j for j in self.columns if j not in used and may_count(self.header[j])]
        if len(self.rows) >= _FEWEST_NUMBERED:  # a column of 1, 2, 3, ... only numbers the lines
            found = [j for j in found if not are_counted([row.cells[j] for row in self.rows])]
        if not found or [folded(self.header[j]) for j in found] in (["count"], ["counts"]):
            return found[0] if found else None
        raise InputError(
            f"{self.named(found)} may say how often each line happened: name that column with --count, "
            "or set it aside with --ignore"
        )


def _paired(first: Sequence[str], second: Sequence[str]) -> list[int] | None:
    """For each of the first headings, the only one of the second that shares a word, as p_draw and drawn do."""

    def telling_words(headings: Sequence[str]) -> list[set[str]]:
        words = [set(re.findall(r"[^\W\d]+|\d+", folded(heading))) for heading in headings]
        return [own - set.intersection(*words) for own in words]

    def agree(a: str, b: str) -> bool:
        return a == b or (min(len(a), len(b)) >= _SHORTEST_STEM and (a.startswith(b) or b.startswith(a)))

    candidates = list(enumerate(telling_words(second)))
    order = []
    for own in telling_words(first):
        matches = [k for k, words in candidates if any(agree(a, b) for a in own for b in words)]
        if len(matches) != 1 or matches[0] in order:
            return None
        order += matches
    return order


def _headings(given: str | Sequence[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else list(map(str, given or ()))


def _distinct(table: CsvTable, columns: _Columns) -> Iterator[tuple[Row, int]]:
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


def _reading(columns: _Columns, outcomes: str, normalize: bool) -> Iterator[str]:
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


def _forecast(table: CsvTable, row: Row, columns: Sequence[int], normalize: bool) -> Vector:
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

    def __init__(self, table: CsvTable, columns: _Columns, event: str | None) -> None:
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


def _check_complete(table: CsvTable, columns: _Columns, ignore: Sequence[str]) -> None:
    """An outcome that never happened is not found by its heading, and scaling would hide the loss."""
    settled = [*columns.chances, *columns.outcomes, columns.counts, *map(table.column, ignore)]
    for j, (heading, cell) in enumerate(zip(table.rows[0].cells, table.rows[1].cells)):
        if j not in settled and is_number(cell):
            raise InputError(f"column {heading[:40]!r} may hold chances too: name them all with --forecast")
