"""What tables with one line for each stage have in common: records of forecasts, and histories of play."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from os import PathLike, fspath
from typing import Any

from exactgames.exact.errors import located
from exactgames.formats.csv.cells import CsvTable, Row, read_table
from exactgames.tables.choices import Read, Reading
from exactgames.tables.containers import is_sequence, read_array
from exactgames.tables.labels import folded

_REPEATS = re.compile(
    r"(.* )?(counts?|weights?|freq|frequency|times|repeats?)( .*)?|n|num|number|cases|total"
)
_MOST_NAMED = 12  # about a line of a message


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
