"""Tables with one entry on each line, such as from, to, probability."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from exactgames.exact.errors import InputError, unknown
from exactgames.tables.choices import Choices, Reading, two_readings
from exactgames.tables.containers import Labelled
from exactgames.tables.labels import FROM, TO, folded, heads_labels, is_binary, is_word, matching


class EdgeList(NamedTuple):
    """Each line's row, column and entry, and which columns of the table hold these.

    Without a column of entries each line counts once. `is_directed` if the headings speak of from and to.
    """

    edges: list[tuple[str, str, Any]]
    weight: int | None
    is_directed: bool
    reading: Reading

    def pivoted(self) -> Labelled:
        """The matrix of a game, which needs every entry once."""
        cells: dict[str, dict[str, Any]] = {}
        for row, column, entry in self.edges:
            if column in cells.setdefault(row, {}) or self.weight is None:
                raise InputError(f"the row {row!r} and the column {column!r} need one payoff")
            cells[row][column] = entry
        columns = list(dict.fromkeys(column for _, column, _ in self.edges))
        for row, entries in cells.items():
            for column in (column for column in columns if column not in entries):
                raise InputError(f"the row {row!r} and the column {column!r} have no payoff")
        matrix = [[entries[column] for column in columns] for entries in cells.values()]
        return Labelled(matrix, list(cells), columns, reading=self.reading)


def read_edges(
    table: Labelled, choices: Choices, is_label: Callable[[Any], bool] = is_word
) -> EdgeList | None:
    """The edges, if the table lists them: its headings say so, or two columns of labels start it."""
    lines, header = table.entries, list(map(folded, table.columns or ()))
    if choices.says("edges") is False or not lines or len(lines[0]) < 2:
        return None
    named = _named_ends(header, lines)
    if named is None and not _has_ends_first(lines, choices, is_label):
        return None
    if named is None and header and _run_backwards(*header[:2]):
        raise InputError(
            f"the headings {header[0]!r} and {header[1]!r} may name the end of each edge before its start. "
            "Head these columns 'from' and 'to', or 'row' and 'column', in the order that is meant"
        )
    start, end = named or (0, 1)
    weight = _weight(len(lines[0]), (start, end), table.columns, choices.weight)

    def column(j: int) -> str:
        return repr(table.columns[j]) if table.columns else f"column {j + 1}"

    weighed = "each counted once" if weight is None else f"with {column(weight)} as the entry"
    for line in lines:
        if len(line) != len(lines[0]) or {folded(line[start]), folded(line[end])} & {"", "nan", "none"}:
            raise InputError(f"the line {', '.join(map(str, line))[:60]!r} is not a whole edge")
    return EdgeList(
        [(str(line[start]), str(line[end]), 1 if weight is None else line[weight]) for line in lines],
        weight,
        named is not None and header[start] != "row",
        (f"Read as a list of {len(lines)} edges from {column(start)} to {column(end)}, {weighed}.",),
    )


def _named_ends(header: Sequence[str], lines: Sequence[Any]) -> tuple[int, int] | None:
    """A matrix may have states called source and target, but has them as its rows' labels too."""
    starts, ends = ([j for j, name in enumerate(header) if words.fullmatch(name)] for words in (FROM, TO))
    if len(starts) != 1 or len(ends) != 1 or matching(header[1:], [line[0] for line in lines]):
        return None
    if any(str(line[j]).startswith("0.") for line in lines for j in (*starts, *ends)):
        return None
    return starts[0], ends[0]


def _run_backwards(first: str, second: str) -> bool:
    """Whether only the first heading speaks of an end, as "new state" does, and the second of a start."""
    ends, starts = rf"\b({TO.pattern}|end|new|final)\b", rf"\b({FROM.pattern}|start|old|initial)\b"
    return bool(re.search(ends, first) and re.search(starts, second) and not re.search(ends, second))


def _has_ends_first(lines: Sequence[Any], choices: Choices, is_label: Callable[[Any], bool]) -> bool:
    if choices.says("edges") or (len(lines[0]) > 2 and all(all(map(is_label, line[:2])) for line in lines)):
        return True
    if len(lines[0]) != 3 or not all(str(end).isdigit() for line in lines for end in line[:2]):
        return False
    starts, ends = ({line[j] for line in lines} for j in (0, 1))
    if min(len(starts), len(ends)) < 2 or len({(*line[:2],) for line in lines}) < len(lines):
        return False
    if is_binary(cell for line in lines for cell in line) and list(lines) != sorted(lines, key=str):
        return False
    are_whole = all(str(line[2]).lstrip("-").isdigit() for line in lines)
    if (len(lines) > 2 and ends <= starts and not are_whole) or len(starts) * len(ends) == len(lines):
        raise two_readings(
            "the first two columns may number rows and columns",
            {"edges": "if each line has a row, a column and its entry", "matrix": "if all are entries"},
        )
    return False


def _weight(width: int, ends: tuple[int, int], header: Sequence[Any] | None, name: str | None) -> int | None:
    """The column of the entries, or None if each line counts once. One before the ends may be a log's date."""
    names = {j: str(header[j]) if header else str(j + 1) for j in range(width) if j not in ends}
    if name == "1":
        return None
    if name is not None:
        if not (found := [j for j in names if folded(names[j]) == folded(name)]):
            raise unknown("column", name, names.values())
        return found[0]
    candidates = [j for j in names if not heads_labels(names[j])]
    if len(candidates) > 1 or (candidates and candidates[0] < min(ends)):
        ways = {f"weight={names[j]}": f"for column {j + 1}" for j in candidates[:10]}
        raise two_readings(
            "it is open which column has the edges' entries", ways | {"weight=1": "to count lines"}
        )
    return candidates[0] if candidates else None
