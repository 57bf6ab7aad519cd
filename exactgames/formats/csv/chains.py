"""The matrix of a chain in a table file, and whether a table holds a chain or a game."""

import re
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions import quantity
from exactgames.formats.csv.cells import CsvTable, Row, is_number, lines_of
from exactgames.formats.csv.games import game_from_table
from exactgames.formats.csv.layout import MatrixLayout, edges_in, is_square, layout
from exactgames.model.chain import Chain
from exactgames.model.row_sums import RowSums
from exactgames.tables.choices import Choices, two_readings
from exactgames.tables.containers import Labelled
from exactgames.tables.labels import aligned, matching
from exactgames.tables.square import Square, from_edge_list, from_labelled, have_different_labels


def table_holds_chain(table: CsvTable, choices: Choices) -> bool | None:
    """True if the table names from and to, or shares out probabilities. False if it is a game's alone."""
    try:
        if listing := edges_in(table, choices):
            return listing.is_directed or {a for a, _, _ in listing.edges} >= {b for _, b, _ in listing.edges}
        cells = layout(table, choices, fits=is_square).cells
        square = read_square(table, choices, ())
        sums = RowSums(chain := Chain(square, origin=square.origin or "rows", read="rates"))
    except InputError:
        try:
            game_from_table(table, choices)
        except InputError:
            return None  # a symbolic chain, or a faulty table of either kind
        return False
    if square.origin:
        return True
    if have_different_labels(cells):
        return False
    return True if sums.all_at(1, roughly=True) and set(chain.denominators) != {1} else None


def read_square(table: CsvTable, choices: Choices, symbols: Collection[str]) -> Square:
    """The matrix of a table file. What would be refused later is refused here, where its line is known."""

    @cache
    def is_formula(cell: str) -> bool:
        """In the symbols, or with a power as in 1-1e-30. A bare 1-2 is more likely a date."""
        has_power = re.search("[0-9][eE^]", cell) is not None
        if not (symbols or has_power) or is_number(cell):
            return False
        try:
            names = quantity(cell).names
        except InputError:
            return False
        return names.issubset(symbols) and (bool(names) or has_power)

    def is_entry(cell: str) -> bool:
        return is_number(cell) or is_formula(cell)

    def entry(row: Row, j: int) -> Any:
        cell = row.cells[j]
        return 0 if cell == "0" else cell if is_formula(cell) else table.number(row, j)

    if listing := edges_in(table, choices, is_entry):
        return from_edge_list(listing)
    found = layout(table, choices, is_entry, is_square)
    _require_square(found, entry)
    if not choices.words & {"matrix", "row-labels"} and _may_be_two_edges(found.cells):
        ways = {"edges": "if they are from, to and rate", "matrix": "if the first column has labels"}
        raise two_readings("the two lines may be the edges between two states", ways)
    matrix = found.read(entry)
    with located(f"line {table.rows[0].line}"):
        if have_different_labels(matrix) and all(
            map(is_number, (*(matrix.rows or ()), *(matrix.columns or ())))
        ):
            raise InputError("the columns are not numbered as the rows are, so they are not the same states")
        order = aligned(matrix.rows, matrix.columns, len(found.rows))
        square = from_labelled(matrix)
    for i, (row, entries) in enumerate(zip(found.rows, square.rows)):
        for j, value in entries.items():
            if j != i and not isinstance(value, str) and value.numerator < 0:
                place = table.place(row, found.columns[order[j]])
                raise InputError(f"{place}: the rate is negative, and only the diagonal may be")
    return square


def _may_be_two_edges(cells: Labelled) -> bool:
    """The lines 1, 2, a and 2, 1, b have the shape of a matrix beside its labels too."""
    starts, ends = cells.rows or (), [row[0] for row in cells.entries]
    return len(starts) == 2 and starts[::-1] == ends and not matching(starts, cells.columns or ())


def _require_square(found: MatrixLayout, entry: Callable[[Row, int], Any]) -> None:
    rows, size = found.rows, len(found.rows)
    for row, cells in zip(rows, found.cells.entries):
        count = next((j + 1 for j in reversed(range(len(cells))) if cells[j]), 0)
        if count != size:
            for line in rows:  # a cell that is no number is the likelier cause
                for j in (j for j in found.columns if any(line.cells[j:])):
                    entry(line, j)
            edges = "; for lines of from, to and rate, give --read edges" if count == 3 else ""
            raise InputError(
                f"line {row.line}: has {count} entries, but there are {size} rows ({lines_of(rows)}). "
                f"The matrix must be square, with its zeros{edges}"
            )
    if len(found.columns) != size:
        raise InputError(
            f"line {rows[0].line - 1}: has {len(found.columns)} labels, but there are {size} rows; "
            "the matrix must be square"
        )
