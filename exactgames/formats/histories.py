"""A recorded history of actions, from CSV."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from exactgames.exact.errors import InputError, located
from exactgames.formats.tables import Row, Table, folded, read_table
from exactgames.replay.natures import Recorded
from exactgames.strategies.machine import Strategy

NATURE_HEADINGS = ("column", "nature", "outcome", "opponent", "player 2", "b", "action", "move")
PLAYER_HEADINGS = ("row", "player", "player 1", "a")
_HEADER_LINES = 5


def read_history(path: str | Path, strategy: Strategy) -> Recorded:
    """The Nature that repeats a history. Each line has her column, or a row and then a column.

    Under a header with `column`, and optionally `row`, other columns are ignored, so an exported run can be
    read. Recorded rows replace the strategy's draws.
    """
    with located(str(path)):
        table = read_table(path)
        lines, row, column = _layout(table, {folded(label) for label in (*strategy.rows, *strategy.columns)})
        moves = [(None if row is None else line.cells[row] or None, line.cells[column]) for line in lines]
        if moves and moves[-1] == (None, ""):  # the last stage of an exported run
            moves.pop()
        if not moves:
            raise InputError("the history has no stages")
    return Recorded(strategy, moves, [f"{path}: line {line.line}" for line in lines])


def _layout(table: Table, actions: set[str]) -> tuple[Sequence[Row], int | None, int]:
    """The lines of the stages, and where the row and the column stand in them."""
    for k, header in enumerate(table.rows[:_HEADER_LINES]):
        if actions.issuperset(map(folded, header.cells)):
            break
        headed = replace(table, rows=table.rows[k:])
        if (column := headed.column(*NATURE_HEADINGS)) is not None:
            return headed.rows[1:], headed.column(*PLAYER_HEADINGS), column
    first = table.rows[0]
    if len(first.cells) > 2 and len(table.rows) == 1:
        return [Row(first.line, (cell,)) for cell in first.cells], None, 0
    if len(first.cells) > 2 or folded(table.title) in actions:
        raise InputError(
            f"line {first.line}: each line needs a column, or each a row and a column; or add a header"
        )
    return table.rows, 0 if len(first.cells) == 2 else None, len(first.cells) - 1
