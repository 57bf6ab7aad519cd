"""A table of payoffs in any container: one matrix, or one for each player."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from exactgames.exact.errors import InputError, located
from exactgames.tables.choices import Choices, two_readings
from exactgames.tables.containers import Labelled, is_sequence, listed, read_array
from exactgames.tables.edge_lists import read_edges
from exactgames.tables.totals import without_margins


def read_payoffs(payoffs: Any, name: str, choices: Choices) -> Labelled:
    """entries[row][column], a number or a vector. Only a table with labels can have margins or list edges."""
    if isinstance(payoffs, Labelled):
        return payoffs
    if has_a_matrix_per_player(payoffs, choices):
        members = listed(payoffs, name)
        table = stacked({f"{name}[{i}]": member for i, member in enumerate(members)}, choices)
        coordinates = [f"u{i + 1}" for i in range(len(members))]
        sentence = f"Read as one matrix for each player, whose payoffs are {', '.join(coordinates)}."
        return replace(table, coordinates=coordinates).noting(sentence)
    table = read_array(payoffs, name)
    if table.columns is None:
        return table
    with located(name):
        edges = None if isinstance(table.columns, range) else read_edges(table, choices)
        return without_margins(edges.pivoted() if edges else table, choices)


def stacked(matrices: Mapping[str, Any], choices: Choices) -> Labelled:
    """Matrices of one shape, by their names in messages, as one matrix of vectors. Labels are matched."""
    tables = {
        name: read_payoffs(matrix, name, choices._replace(words=choices.words - {"players"}))
        for name, matrix in matrices.items()
    }
    rows = next((table.rows for table in tables.values() if table.rows is not None), None)
    columns = next((table.columns for table in tables.values() if table.columns is not None), None)
    layers = []
    for name, table in tables.items():
        with located(name):
            entries = table.in_order(rows, columns).entries
        layers.append([listed(row, f"{name}[{i}]") for i, row in enumerate(entries)])
        if list(map(len, layers[-1])) != list(map(len, layers[0])):
            raise InputError(f"{name}: the matrices must all have the same numbers of rows and of columns")
    reading = tuple(dict.fromkeys(sentence for table in tables.values() for sentence in table.reading))
    return Labelled([list(zip(*lines)) for lines in zip(*layers)], rows, columns, reading=reading)


def shape_of(array: Any) -> tuple[int, ...]:
    """The lengths met on the way to the first entry."""
    if hasattr(array, "shape"):
        return tuple(array.shape)
    if isinstance(array, Sequence) and is_sequence(array):
        return (len(array), *shape_of(array[0])) if array else (0,)
    return ()


def has_a_matrix_per_player(payoffs: Any, choices: Choices, two_players: bool = False) -> bool:
    """Whether three levels are payoffs[player][row][column], and not payoffs[row][column][coordinate].

    A pair of arrays is one for each player, and a tuple in a list is a cell. With `two_players`, a cell is
    known to hold at most a pair.
    """
    if (said := choices.says("players")) is not None:
        return said
    if not (two_players or isinstance(payoffs, list | tuple)) or len(shape := shape_of(payoffs)) != 3:
        return False
    count, _, last = shape
    first = payoffs[0]
    if isinstance(payoffs, list | tuple) and any(hasattr(member, "shape") for member in payoffs):
        # Only numpy's own arrays come from taking the rows of an array with three axes.
        may_be_rows = type(first).__name__ in ("ndarray", "list")
        are_slices = getattr(getattr(first, "base", None), "size", None) == prod(shape)
        is_pair = count == 2 and (two_players or (isinstance(payoffs, tuple) and not are_slices))
        if is_pair or not may_be_rows:
            return True
        is_open = count == 2 or isinstance(payoffs, tuple)
    elif isinstance(first, list) and isinstance(first[0], tuple):
        return False
    elif two_players:
        if count == 2 and last > 2:
            return True
        is_open = count == last == 2
    else:
        is_open = count == 2 and isinstance(payoffs, tuple) and isinstance(first, list)
    if is_open:
        raise two_readings(
            "payoffs: this may be a matrix for each player, or rows with a vector in each cell",
            {"players": "for the first", "rows": "for the second"},
        )
    return False
