"""A matrix in a CSV file, with or without labels for its rows and columns."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from exactgames.exact.errors import InputError, located
from exactgames.formats.tables import Row, Table, folded, is_number, read_table
from exactgames.model.game import Game

_HEADS_THE_LABELS = re.compile(
    r"|(row|action|strategy|player|state|from|to|id|index|name|label)s?|\D+[\\/]\D+"
)
_HEADS_A_SUMMARY = re.compile("(row |column |grand )?(total|sum)s?:?")


class Layout(NamedTuple):
    """A table's entries stand in `rows`, at the positions `columns`. `corner` heads the rows' labels."""

    rows: Sequence[Row]
    columns: Sequence[int]
    row_labels: Sequence[str] | None
    column_labels: Sequence[str] | None
    corner: str


def layout(table: Table, is_entry: Callable[[str], bool] = is_number) -> Layout:
    """Tell labels from entries. A mistyped entry must not pass for a label, since that would drop its row."""
    first, *others = table.rows
    corner, *top = first.cells
    side = [row.cells[0] for row in others]
    if is_entry(corner):
        headed = labelled = False
    elif _is_corner(corner, top, side):
        headed = labelled = True
    else:
        headed = bool(side) and not any(map(is_entry, top))
        labelled = bool(top) and not any(map(is_entry, side))
    rows = table.rows[headed:]
    for row, j in [(rows[-1], 0)] * labelled + [(first, len(top))] * headed:
        if _HEADS_A_SUMMARY.fullmatch(folded(row.cells[j])):
            raise InputError(
                f"{table.place(row, j)}: {row.cells[j]!r} looks like a summary, not a part of the matrix. "
                "Remove it, or give it another label"
            )
    row_labels = [row.cells[0] for row in rows]
    return Layout(
        rows,
        range(labelled, len(first.cells)),
        row_labels if labelled and any(row_labels) else None,
        first.cells[labelled:] if headed else None,
        corner if headed and labelled else "",
    )


def _is_corner(cell: str, top: Sequence[str], side: Sequence[str]) -> bool:
    """Whether the first cell has labels beside and below it, even if some of those are numbers."""
    if not (top and side and all(top) and all(side)):
        return False
    # Strategies may be called C/D, so a heading counts only if no other row's label looks like one.
    is_heading = bool(_HEADS_THE_LABELS.fullmatch(folded(cell))) and not any(
        map(_HEADS_THE_LABELS.fullmatch, side)
    )
    are_same = matching(side, top) is not None
    if not all(map(is_number, (*top, *side))):
        return are_same or (is_heading and not (any(map(is_number, top)) and any(map(is_number, side))))
    are_counted = _counts(top) and _counts(side)
    # In a table of nothing but numbers, one sign of labels could be chance.
    return len(top) + len(side) > 2 and is_heading + are_same + are_counted >= 2


def _counts(cells: Sequence[str]) -> bool:
    return any(set(cells) == {str(start + k) for k in range(len(cells))} for start in (0, 1))


def matching(wanted: Sequence[str], given: Sequence[str]) -> list[int] | None:
    """The position in `given` of each of `wanted`, if they are the same distinct labels in some order."""
    for spelling in (str, folded):
        positions = {spelling(label): i for i, label in enumerate(given)}
        if len(positions) == len(given) == len(wanted) and positions.keys() == set(map(spelling, wanted)):
            return [positions[spelling(label)] for label in wanted]
    return None


def aligned(wanted: Sequence[str], given: Sequence[str] | None) -> Sequence[int]:
    """As `matching`. Labels that are worded otherwise go by position, unless that contradicts one of them."""
    if given is None:
        return range(len(wanted))
    if (positions := matching(wanted, given)) is not None:
        return positions
    known = set(map(folded, wanted))
    for expected, label in zip(wanted, given):
        if folded(label) != folded(expected) and folded(label) in known:
            raise InputError(f"the label {label[:60]!r} stands where {expected[:60]!r} is expected")
    return range(len(wanted))


def game_from_table(table: Table) -> Game:
    rows, columns, row_labels, column_labels, _ = layout(table)
    return Game([[table.number(row, j) for j in columns] for row in rows], row_labels, column_labels)


def read_csv_game(path: str | Path, *, rationalize: bool = False) -> Game:
    """The scalar game whose payoffs to the row player a CSV file holds."""
    with located(str(path)):
        return game_from_table(read_table(path, rationalize=rationalize))
