"""The game in a table file: one matrix, a vector in each cell, a matrix for each player, or a list of payoffs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from exactgames.exact.errors import InputError, located
from exactgames.formats.csv.cells import CsvTable, Row, is_number, read_table
from exactgames.formats.csv.layout import MatrixLayout, edges_in, layout
from exactgames.model.game import Game
from exactgames.tables.choices import Choices, Read, to_choices, two_readings
from exactgames.tables.containers import Labelled
from exactgames.tables.labels import origin_of
from exactgames.tables.payoffs import has_a_matrix_per_player, read_payoffs

_BRACKETED = re.compile(r"\((.*[,;].*)\)|\[(.*[,;].*)\]")
_PAIR_OR_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*),(0|[1-9][0-9]*)")
_OF_A_CHAIN = (
    ', which `exactgames invariant` takes. If the entries are payoffs, give --read game (read="game")'
)


def read_csv_game(path: str | Path, *, rationalize: bool = False, read: Read = None) -> Game:
    """The game whose payoffs a table file holds: CSV, a spreadsheet or a pasted matrix."""
    with located(str(path)):
        return game_from_table(read_table(path, rationalize=rationalize, read=read), read)


def game_from_table(table: CsvTable, read: Read = None) -> Game:
    choices = to_choices(read)
    if choices.says("chain") or choices.says("counts") is not None:
        raise InputError("--read chain, counts and rates are for a chain, and a game is needed here")
    if listing := edges_in(table, choices, _is_payoff):
        if listing.is_directed and choices.says("chain") is None:
            raise InputError(f"this lists the edges of a chain{_OF_A_CHAIN}")
        return Game(listing.pivoted())
    found = layout(table, choices, _is_payoff)
    cells = found.cells
    if origin_of(cells.corner, cells.rows, cells.columns) == "columns" and choices.says("chain") is None:
        raise InputError(f"its labels speak of from and to, as those of a chain{_OF_A_CHAIN}")

    def vector(row: Row, j: int) -> Any:
        parts = _parts(row.cells[j])
        values = [table.value(part, row, j) for part in parts]
        return tuple(values) if row.cells[j].startswith("(") else values  # round brackets mark a cell

    if not _has_vectors(cells.entries, choices):
        return Game(_by_player(found, found.read(table.number), choices))
    vectors = found.read(vector)
    if table.bare and has_a_matrix_per_player(vectors.entries, choices, two_players=True):
        return Game(vectors.entries, read="players")
    return Game(vectors.noting("Read each cell as a vector of payoffs."))


def _parts(cell: str) -> list[str]:
    """The entries of (3, 0), of 3, 0 or of (0,5; 1)."""
    inside = "".join(match.groups("")) if (match := _BRACKETED.fullmatch(cell)) else cell
    return [part.strip() for part in inside.split(";" if ";" in inside else ",")]


def _is_payoff(cell: str) -> bool:
    return is_number(cell) or all(map(is_number, _parts(cell)))


def _has_vectors(lines: Sequence[Sequence[str]], choices: Choices) -> bool:
    """3,3 is a pair in a book on games, and 3.3 in much of Europe."""
    if (said := choices.says("pairs")) is not None:
        return said
    if not all("," in cell or ";" in cell for line in lines for cell in line):
        return False
    cells = {cell for line in lines for cell in line}
    if any(_is_payoff(cell) and not is_number(cell) for cell in cells):
        return True
    # No game pays its first player 0 throughout, but every probability starts with it.
    if all(map(_PAIR_OR_DECIMAL.fullmatch, cells)) and not all(cell.lstrip("-")[0] == "0" for cell in cells):
        ways = {"pairs": "for two players' payoffs", "decimals": "for one number"}
        raise two_readings(f"every cell, such as {lines[0][0]!r}, may be a pair or a decimal", ways)
    return False


def _by_player(found: MatrixLayout, payoffs: Labelled, choices: Choices) -> Labelled:
    """Blocks of one height with empty lines between them may be the players' matrices."""
    heights = [len(list(block)) for _, block in groupby(row.line - i for i, row in enumerate(found.rows))]
    are_blocks = len(heights) > 1 and len(set(heights)) == 1 and heights[0] > 1
    count = len(found.rows) // found.height if found.height else len(heights) if are_blocks else 1
    said = choices.says("players")
    if said is None and count > 1 and not found.height:
        ways = {"players": "if each is a player's matrix", "rows": "if they are the rows of one"}
        raise two_readings(f"empty lines part the table into {count} blocks of one size", ways)
    if said and count == 1:
        count = 2
    if said is None and heights[1:] == [1] and heights[0] > 1:
        return payoffs.noting(
            f"Kept line {found.rows[-1].line} as a row, though it stands apart from the others."
        )
    if said is False or count == 1:
        return payoffs
    height, left = divmod(len(found.rows), count)
    if left:
        raise InputError(f"{len(found.rows)} rows do not make a matrix for each of two players")
    matrices = [
        Labelled(
            payoffs.entries[i : i + height], payoffs.rows and payoffs.rows[i : i + height], payoffs.columns
        )
        for i in range(0, len(found.rows), height)
    ]
    stack = read_payoffs(matrices, "payoffs", to_choices("players"))
    return replace(stack, reading=(*payoffs.reading, *stack.reading))
