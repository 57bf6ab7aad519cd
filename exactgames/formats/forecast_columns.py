"""Which columns of a record hold the forecasts, the outcomes and the counts."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from exactgames.exact.errors import InputError, unknown
from exactgames.formats.logs import may_count, named
from exactgames.formats.tables import Row, Table, folded, is_number
from exactgames.tables.labels import are_counted

FORECAST_HEADINGS = ("forecast", "probability", "prediction", "predicted", "prob", "p", "y prob", "y pred")
OUTCOME_HEADINGS = ("outcome", "observed", "actual", "result", "label", "y", "y true")
_SHORTEST_STEM = 3
_FEWEST_NUMBERED = 5


class Columns(NamedTuple):
    """Of several `outcomes`, each marks with 1 the outcome whose chance is at the same place in `chances`."""

    header: Sequence[str] | None
    rows: Sequence[Row]
    chances: list[int]
    outcomes: list[int]
    counts: int | None = None


def find_columns(
    table: Table, forecast: Sequence[str], outcome: Sequence[str], count: str | None, ignore: Sequence[str]
) -> Columns:
    """The columns with these headings, and the others by their usual headings or by what they hold."""
    (line, header), *rows = table.rows
    if len(header) < 2:
        raise InputError("a column of forecasts and a column of outcomes are needed")
    if not (forecast or outcome or count or ignore) and _has_no_header(table):
        if len(header) > 2:
            raise InputError(f"line {line}: a file with more than two columns needs a header")
        return Columns(None, table.rows, [0], [1])
    if not rows:
        raise InputError("there are no forecasts below the header")
    given = [_headed(table, headings) for headings in (forecast, outcome, [count] if count else [], ignore)]
    if len(taken := [j for columns in given for j in columns]) > len(set(taken)):
        raise InputError(
            "the forecasts, the outcomes, the counts and what is ignored must be in different columns"
        )
    chances, outcomes, counts, _ = given
    free = _Free(table, taken)
    outcomes = outcomes or free.usual(OUTCOME_HEADINGS, "--outcome")
    if len(outcomes) == 1:
        chances = chances or free.chances(outcomes[0])
    else:
        chances, outcomes = free.one_hot(chances, outcomes)
    return Columns(
        header, rows, chances, outcomes, counts[0] if counts else free.count([*chances, *outcomes])
    )


def _has_no_header(table: Table) -> bool:
    return is_number(table.rows[0].cells[0]) and table.column(*OUTCOME_HEADINGS) is None


def _headed(table: Table, headings: Sequence[str]) -> list[int]:
    columns = []
    for heading in headings:
        if (column := table.column(heading)) is None:
            raise unknown("column", heading, table.rows[0].cells)
        columns.append(column)
    return list(dict.fromkeys(columns))


class _Free:
    """The columns to which the user gave no role."""

    def __init__(self, table: Table, taken: Sequence[int]) -> None:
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
