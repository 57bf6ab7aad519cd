"""Tables with one line for each stage: a recorded history of play, and what records of forecasts share with it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from os import PathLike, fspath
from typing import Any, NamedTuple

from exactgames.exact.errors import InputError, located
from exactgames.formats.csv.cells import CsvTable, Row, read_table
from exactgames.replay.natures import Recorded
from exactgames.strategies.machine import Strategy
from exactgames.tables.choices import Read, Reading
from exactgames.tables.containers import is_sequence, read_array
from exactgames.tables.labels import are_counted, folded

_REPEATS = re.compile(
    r"(.* )?(counts?|weights?|freq|frequency|times|repeats?|occurrences|multiplicity)( .*)?"
    r"|(n|num|number)( .*)?|cases|days|total"
)
_MOST_NAMED = 12  # about a line of a message
NATURE_HEADINGS = ("column", "nature", "outcome", "opponent", "player 2", "b", "action", "move")
PLAYER_HEADINGS = ("row", "player", "player 1", "a")
_HEADER_LINES = 5  # a header is looked for below a few lines of titles


@contextmanager
def log_table(source: Any, rationalize: bool = False, read: Read = None) -> Iterator[CsvTable]:
    """The cells of a file, a data frame or an array. An error inside the block names the file."""
    if isinstance(source, str | PathLike):
        with located(fspath(source)):
            yield read_table(fspath(source), rationalize=rationalize, read=read)
        return
    lines = _lines(source)
    texts = frozenset(cell.strip() for line in lines for cell in line if isinstance(cell, str))
    width = max(map(len, lines))
    cells = (tuple(str(cell).strip() for cell in line) + ("",) * (width - len(line)) for line in lines)
    yield CsvTable(tuple(map(Row, count(1), cells)), "", ",", 0, texts, rationalize)


def _lines(container: Any) -> list[list[Any]]:
    """The entries under their header, if they have one."""
    if hasattr(container, "columns") and hasattr(container, "iloc"):  # a column of dates is only a label
        dated = [name for name, kind in container.dtypes.items() if kind.kind in "mM"]
        container = container.astype(dict.fromkeys(dated, str))
    given = read_array(container, "table")
    lines = [list(line) if is_sequence(line) else [line] for line in given.entries]
    if given.columns is None or isinstance(given.columns, range):
        return lines or [[]]
    if given.rows is not None and (corner := given.corner.partition("\\")[0]):  # they may be the outcomes
        return [[corner, *given.columns], *([label, *line] for label, line in zip(given.rows, lines))]
    return [list(given.columns), *lines]


def may_count(heading: str) -> bool:
    """Whether a column with this heading may say how often its line happened."""
    return _REPEATS.fullmatch(folded(heading)) is not None


def named(labels: Iterable[str]) -> str:
    labels = list(labels)
    words = ", ".join(repr(label[:40]) for label in labels[:_MOST_NAMED])
    return f"{words} and {len(labels) - _MOST_NAMED:,} more" if labels[_MOST_NAMED:] else words


def ignored(header: Sequence[str], used: Iterable[int | None]) -> Reading:
    others = sorted(set(range(len(header))).difference(used))
    return (f"Ignored {named(header[j] for j in others)}.",) if others else ()


class _Stages(NamedTuple):
    """The lines of the stages, and where the row and the column stand in them."""

    lines: Sequence[Row]
    row: int | None
    column: int
    reading: Reading = ()


def read_history(path: Any, strategy: Strategy, *, read: Read = None) -> Recorded:
    """The Nature that repeats a file or a data frame. Each line has her column, or a row and then a column.

    Under a header with `column`, and optionally `row`, other columns are ignored, so an exported run can be
    read. Recorded rows replace the strategy's draws. Her `reading` says which columns were used.
    """
    with log_table(path, read=read) as table:
        lines, row, column, reading = _layout(table, strategy)
        moves = [(None if row is None else line.cells[row] or None, line.cells[column]) for line in lines]
        if moves and moves[-1] == (None, ""):  # the last stage of an exported run
            moves.pop()
        if not moves:
            raise InputError("the history has no stages")
    source = f"{path}: " if isinstance(path, str | PathLike) else ""
    places = [f"{source}line {line.line}" for line in lines]
    return Recorded(strategy, moves, places, (*table.reading, *reading))


def _layout(table: CsvTable, strategy: Strategy) -> _Stages:
    rows, columns = set(map(folded, strategy.rows)), set(map(folded, strategy.columns))
    for k, header in enumerate(table.rows[:_HEADER_LINES]):
        if (rows | columns).issuperset(map(folded, header.cells)):
            break
        if (column := _headed(header, NATURE_HEADINGS)) is not None:
            return _under(header, table.rows[:k], table.rows[k + 1 :], column)
    first = table.rows[0]
    if len(first.cells) > 2 and len(table.rows) == 1:
        return _Stages([Row(first.line, (cell,)) for cell in first.cells], None, 0)
    if len(first.cells) not in (1, 2) or folded(table.title) in rows | columns:
        raise InputError(
            f"line {first.line}: each line needs a column, or each a row and a column; or add a header"
        )
    if len(first.cells) == 1:
        return _Stages(table.rows, None, 0)
    side = [line.cells[0] for line in table.rows]
    if are_counted(side) if side[1:] else folded(side[0]) in columns:
        raise InputError(
            f"line {first.line}: {side[0]!r} may be the player's row, or a stage; "
            "add the header row,column or stage,column, or give one column on each line"
        )
    return _Stages(table.rows, 0, 1, ("Read each line as the player's action and then Nature's.",))


def _headed(header: Row, headings: Sequence[str]) -> int | None:
    """The first of `headings` is never in doubt, and any other serves only alone."""
    found = [j for j, cell in enumerate(header.cells) if folded(cell) in headings]
    found = [j for j in found if folded(header.cells[j]) == headings[0]] or found
    if found[1:]:
        raise InputError(
            f"line {header.line}: {named(header.cells[j] for j in found)} could each be meant; "
            f"give just one of them the heading {headings[0]!r}"
        )
    return found[0] if found else None


def _under(header: Row, above: Sequence[Row], lines: Sequence[Row], column: int) -> _Stages:
    names, row = header.cells, _headed(header, PLAYER_HEADINGS)
    for j in (j for j, name in enumerate(names) if may_count(name) and name[:1] != "["):
        if not are_counted([line.cells[j] for line in lines]):  # else it numbers the stages
            raise InputError(
                f"line {header.line}: {names[j]!r} may say how often each line happened, but a history has "
                "one line for each stage; repeat the lines, or remove that column"
            )
    own = "" if row is None else f", and the player's from {names[row]!r}"
    skipped = [f"Set aside the lines above the header, which is line {header.line}."] if above else []
    reading = (
        *skipped,
        f"Read Nature's actions from {names[column]!r}{own}.",
        *ignored(names, [row, column]),
    )
    return _Stages(lines, row, column, reading)
