"""The matrix in a table file: which cells are its entries, and which are labels or to be set aside."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from exactgames.exact.errors import InputError
from exactgames.formats.csv.cells import CsvTable, Row, is_failed_number, is_number, lines_of
from exactgames.tables.choices import Choices, Reading, two_readings
from exactgames.tables.containers import Labelled
from exactgames.tables.edge_lists import EdgeList, read_edges
from exactgames.tables.labels import are_alike, are_counted, heads_labels, is_binary, matching
from exactgames.tables.totals import without_margins

Fits = Callable[[int, int], bool]
"""Whether a matrix of this height and width could be meant."""

_FOOTNOTE = re.compile(r"[#*]|(source|note)s?\b", re.IGNORECASE)
_LABEL_AND_ENTRY = re.compile(r".*[^\d:]\d*: *[-+]?[\d.][\d./]*")


class MatrixLayout(NamedTuple):
    """`cells` has the matrix as text. Its entries stand in `rows` of the file, at the positions `columns`.

    `height` is the number of rows that a size line announced, if there was one.
    """

    cells: Labelled
    rows: Sequence[Row]
    columns: Sequence[int]
    height: int | None

    def read(self, entry: Callable[[Row, int], Any]) -> Labelled:
        return replace(self.cells, entries=[[entry(row, j) for j in self.columns] for row in self.rows])


def is_square(height: int, width: int) -> bool:
    return height == width


def layout(
    table: CsvTable, choices: Choices, is_entry: Callable[[str], bool] = is_number, fits: Fits | None = None
) -> MatrixLayout:
    """Tell labels from entries. A mistyped entry must not pass for a label, since that would drop its row."""
    table, height = _without_size_line(_without_footnotes(table, is_entry), choices, fits)
    headed, labelled, doubts = (False, False, ()) if height else _labelling(table, choices, is_entry, fits)
    first, rows = table.rows[0], table.rows[headed:]
    if not rows or len(first.cells) == labelled:
        raise InputError(f"line {first.line}: the table has labels, but no entries")
    side = [row.cells[0] for row in rows]
    if labelled and not (headed or choices.says("row-labels")) and all(map(_LABEL_AND_ENTRY.fullmatch, side)):
        raise InputError(
            f"line {first.line}: {side[0][:40]!r} may be a label and an entry. Part them as the other cells are, "
            "or give --read row-labels if it is all a label"
        )
    cells = Labelled(
        [row.cells[labelled:] for row in rows],
        side if labelled and any(side) else None,
        first.cells[labelled:] if headed else None,
        corner=first.cells[0] if headed and labelled else "",
    )
    if cells.corner and table.title:  # R prints the name of the columns above them
        cells = replace(cells, corner=f"{cells.corner}\\{table.title}")
    body = without_margins(cells, choices, table.parse, square=fits is is_square)
    size = len(body.entries), len(body.entries[0])
    if choices.says("drop-margins") is not False:
        _require_labels(body, first.line)
    places = [f"on line {first.line}"] if headed else []
    if labelled:
        places.append(f"in column {table.margin + 1}")
    labels = [f"Read as a {size[0]} x {size[1]} table, with labels {' and '.join(places)}."] if places else []
    body = replace(body, reading=(*labels, *doubts, *table.reading, *body.reading))
    return MatrixLayout(body, rows[: size[0]], range(labelled, labelled + size[1]), height)


def _require_labels(body: Labelled, line: int) -> None:
    """A row or column that alone has no label is likely to be someone's working beside the matrix."""
    for kind, labels in (("row", body.rows), ("column", body.columns)):
        if labels and any(labels) and not labels[-1]:
            raise InputError(
                f"line {line}: the table's last {kind} has no label. Remove it, "
                "or give it a label or --read keep-margins"
            )


def edges_in(
    table: CsvTable, choices: Choices, is_entry: Callable[[str], bool] = is_number
) -> EdgeList | None:
    """The edges, with their entries as numbers or formulas, if the file is a list of them."""
    table = _without_footnotes(table, is_entry)
    first = table.rows[0]
    headed = choices.says("header")
    if headed is None:
        headed = not any(map(is_entry, first.cells))
    rows = table.rows[headed:]
    if table.bare and not choices.says("edges") and is_entry(first.cells[0]):
        return None
    lines = Labelled([row.cells for row in rows], None, first.cells if headed else None)
    if (listing := read_edges(lines, choices, lambda cell: bool(cell) and not is_entry(cell))) is None:
        return None
    if (j := listing.weight) is not None:
        entries = (
            row.cells[j] if is_entry(row.cells[j]) and not is_number(row.cells[j]) else table.number(row, j)
            for row in rows
        )
        listing = listing._replace(edges=[(a, b, entry) for (a, b, _), entry in zip(listing.edges, entries)])
    return listing._replace(reading=(*listing.reading, *table.reading))


def _without_footnotes(table: CsvTable, is_entry: Callable[[str], bool]) -> CsvTable:
    """Lone sentences at the end, if an empty line or their first word sets them apart from a row without entries."""
    rows, end = table.rows, len(table.rows)
    while (
        end > 1 and not any(map(is_entry, rows[end - 1].cells)) and sum(map(bool, rows[end - 1].cells)) == 1
    ):
        end -= 1
    if end == len(rows) or len(rows[0].cells) == 1:
        return table
    if rows[end].line == rows[end - 1].line + 1 and not _FOOTNOTE.match(rows[end].cells[0]):
        return table
    return replace(
        table, rows=rows[:end], reading=(*table.reading, f"Set aside {lines_of(rows[end:])} as a note.")
    )


def _without_size_line(table: CsvTable, choices: Choices, fits: Fits | None) -> tuple[CsvTable, int | None]:
    """Solvers' input starts with the numbers of rows and columns, and may go on with a matrix for each player."""
    first, *rows = table.rows
    sizes = list(filter(None, first.cells))
    if table.bare or choices.says("header") is False or not all(re.fullmatch("[0-9]{1,6}", n) for n in sizes):
        return table, None
    height, width = int(sizes[0]), int(sizes[-1])
    if len(sizes) > 2 or min(height, width) < 2 or not rows or len(rows) not in (height, 2 * height):
        return table, None
    if width != len(first.cells) or not all(all(row.cells) for row in rows):
        return table, None
    is_apart = len(sizes) < width or (
        rows[0].line > first.line + 1 and rows[-1].line < rows[0].line + 2 * len(rows) - 2
    )
    if not (is_apart or choices.says("header") or (fits and not fits(len(table.rows), width))):
        ways = {"header": "if it does", "no-header": "if it is a row of the matrix"}
        raise two_readings(f"line {first.line} may give the numbers of rows and columns", ways)
    sentence = f"Read line {first.line} as the size, {height} x {width}."
    return replace(table, rows=tuple(rows), reading=(*table.reading, sentence)), height


def _labelling(
    table: CsvTable, choices: Choices, is_entry: Callable[[str], bool], fits: Fits | None
) -> tuple[bool, bool, Reading]:
    """Whether the first row is a header, whether the first column has labels, and what to say of a slight doubt."""
    first, header, side = table.rows[0], choices.says("header"), choices.says("row-labels")
    candidates = _candidates(table, is_entry)
    if not first.cells[0] and (header or side):  # an empty corner can only stand between labels
        candidates = [(True, True)]
    readings = [
        *dict.fromkeys((a if header is None else header, b if side is None else side) for a, b in candidates)
    ]
    if fits:
        readings = [
            (a, b) for a, b in readings if fits(len(table.rows) - a, len(first.cells) - b)
        ] or readings[:1]
    if len(readings) == 1:
        return *readings[0], ()
    in_doubt = [len({reading[k] for reading in readings}) > 1 for k in (0, 1)]
    places = [
        place for place, doubt in zip((f"line {first.line}", f"column {table.margin + 1}"), in_doubt) if doubt
    ]
    ways = {
        ",".join(
            word if present else f"no-{word}"
            for word, present, doubt in zip(("header", "row-labels"), (a, b), in_doubt)
            if doubt
        ): f"for a {len(table.rows) - a} x {len(first.cells) - b} matrix"
        for a, b in readings
    }
    numbers, (a, b) = f"the numbers in {' or '.join(places)}", readings[0]
    words = first.cells[1:] if a else [row.cells[0] for row in table.rows[1:]] if b else []
    # pandas writes the header 0, 1 unasked, so a doubt on that is never slight.
    is_slight = not in_doubt[0] and not are_alike(words)
    if is_slight and is_binary(cell for row in table.rows[a:] for cell in row.cells[b:]):
        return a, b, (f"Kept {numbers} as entries; --read {[*ways][1]} takes them for labels.",)
    raise two_readings(f"{numbers} may be labels or entries", ways)


def _candidates(table: CsvTable, is_entry: Callable[[str], bool]) -> list[tuple[bool, bool]]:
    """Each reading as (has a header, has row labels): the plain one, then those in which numbers are labels."""
    corner, *top = table.rows[0].cells
    side = [row.cells[0] for row in table.rows[1:]]

    def are_labels(cells: Sequence[str]) -> bool:
        return not any(map(is_entry, cells)) and not all(map(is_failed_number, cells))

    def stand_out(cells: Sequence[str], across: Sequence[str]) -> bool:
        """Whether rising whole numbers, such as years or prices, are alone in quotes or above every entry."""
        if len(across) < 2 or not (all(map(str.isdecimal, cells)) and _rise(cells)):
            return False
        inner = {cell for row in table.rows[1:] for cell in row.cells[1:]}.union(across)
        if table.quoted.issuperset(cells) and not table.quoted.issuperset(inner):
            return True
        with suppress(InputError):
            return all(abs(table.parse(cell)) < int(cells[0]) for cell in filter(is_number, inner))
        return False

    if is_entry(corner):
        is_grid = corner == "0" and top == side and _rise(top) and not are_counted(top)  # 0 in the corner
        numbered = {
            (True, False): _may_be_labels([corner, *top], len(side)) or stand_out([corner, *top], side),
            (False, True): _may_be_labels([corner, *side], len(top)) or stand_out([corner, *side], top),
            (True, True): is_grid,
        }
        return [(False, False), *(reading for reading, may in numbered.items() if may and not table.bare)]
    if _is_corner(corner, top, side):
        return [(True, True)]
    headed = bool(side) and are_labels(top or [corner])
    labelled = bool(top) and are_labels(side or [corner])
    if headed != labelled:
        words, numbers = (top, side) if headed else (side, top)
        if not are_alike([corner, *words]) and (
            _may_be_labels(numbers, len(words))
            or stand_out(numbers, words)
            or (are_alike(words) and len(words) > 1 and _rise(numbers))
        ):
            return [(headed, labelled), (True, True)]
    elif (
        not headed
        and top
        and side
        and all(map(is_number, (*top, *side)))
        and not re.search(r"\d", corner)
        and not is_failed_number(corner)
    ):
        return [(False, False), (True, True)]  # an entry is mistyped, or else the numbers are labels
    return [(headed, labelled)]


def _may_be_labels(cells: Sequence[str], others: int) -> bool:
    """Whether the cells, beside so many other lines, number them as pandas does, or in even steps as people do."""
    if len(cells) < 2 or others < 2:
        return False
    if are_counted(cells, [0]) or (are_counted(cells, [1]) and others == len(cells)):
        return True
    if len(cells) < 3 or others != len(cells) or not _rise(cells):
        return False
    return len({b - a for a, b in pairwise(map(Fraction, cells))}) == 1


def _rise(cells: Sequence[str]) -> bool:
    """Whether the cells are two or more plain numbers in increasing order."""
    are_plain = all(re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]{1,9})?", cell) for cell in cells)
    return len(cells) > 1 and are_plain and all(a < b for a, b in pairwise(map(Fraction, cells)))


def _is_corner(cell: str, top: Sequence[str], side: Sequence[str]) -> bool:
    """Whether the first cell has labels beside and below it, even if some of those are numbers."""
    if not (top and side and all(top) and all(side)):
        return False
    # Strategies may be called C/D, so a heading counts only if no other label looks like one.
    is_heading = heads_labels(cell) and not (cell and any(map(heads_labels, side)))
    are_same = matching(side, top) is not None
    if not all(map(is_number, (*top, *side))):
        is_mixed = any(map(is_number, top)) and any(map(is_number, side))
        return are_same or (is_heading and (not is_mixed or (_rise(top[:-1]) and _rise(side[:-1]))))
    # In a table of nothing but numbers, one sign of labels could be chance.
    are_ordered = (_rise(top) and _rise(side)) or (are_same and (_rise(top) or _rise(side)))
    signs = [is_heading, is_heading and bool(cell), are_same, are_ordered]
    return len(top) + len(side) > 2 and signs.count(True) >= 2
