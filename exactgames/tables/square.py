"""A square matrix in any of the containers that users have, as sparse rows."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from exactgames.exact.errors import InputError, located, unknown
from exactgames.tables.choices import Choices, Reading, two_readings
from exactgames.tables.containers import (
    Labelled,
    added,
    is_sequence,
    listed,
    read_array,
    scalars,
    sparse_rows,
)
from exactgames.tables.edge_lists import EdgeList, read_edges
from exactgames.tables.labels import aligned, are_counted, matching, origin_of
from exactgames.tables.totals import without_margins

MAX_STATES = 1_000_000
_FEW_STATES = 100  # up to this many, it costs little to read each zero in Python

_PLAIN = frozenset([int, float, str])
_ZEROS = frozenset([0, "0"])


class Square(NamedTuple):
    """rows[i][j] is the entry as it was given; most zeros are left out. `labels` are the container's own.

    `origin` is "rows" or "columns" where the container itself says which are "from".
    """

    rows: list[dict[int, Any]]
    labels: Sequence[Hashable] | None = None
    origin: str | None = None
    reading: Reading = ()


def read_square(matrix: Any, states: Sequence[Hashable] | None, choices: Choices) -> Square:
    """What `read_array` takes, and what only a chain can be: graphs, tables of tables, and sparse rows.

    `states` labels a matrix that has no labels, and else lists its labels in the order wanted.
    """
    square = _in_own_order(matrix, choices)
    if states is None or square.labels is None:
        return square
    if isinstance(square.labels, range) and matching(square.labels, states) is None:
        return square._replace(labels=None)
    index = {str(label): i for i, label in enumerate(states)}
    if len(index) != len(states) or not index.keys() >= set(map(str, square.labels)):
        raise InputError("states: each of the matrix's own labels must be listed, and only once")
    new = [index[str(label)] for label in square.labels]
    entries = ((new[i], new[j], value) for i, row in enumerate(square.rows) for j, value in row.items())
    return square._replace(rows=added(len(index), entries), labels=states)


def _in_own_order(matrix: Any, choices: Choices) -> Square:
    if isinstance(matrix, Square):
        return matrix
    if hasattr(matrix, "is_multigraph"):
        return _from_graph(matrix, choices.weight)
    if hasattr(matrix, "tocoo"):  # before mappings, since one of scipy's formats is a dict
        _size(matrix.shape)
        return Square(sparse_rows(matrix))
    if isinstance(matrix, Mapping):
        return _from_mapping(matrix)
    if hasattr(matrix, "todok"):
        return Square(added(_size(matrix.shape), ((*at, value) for at, value in matrix.todok().items())))
    if _is_mostly_empty(matrix):
        rows, columns = matrix.nonzero()
        entries = zip(rows.tolist(), columns.tolist(), scalars(matrix[rows, columns]))
        return Square(added(len(matrix), entries))
    table = read_array(matrix, "matrix")
    if all(isinstance(row, list | tuple) for row in table.entries) and len(set(map(len, table.entries))) == 1:
        with located("matrix"):
            if edges := _edges_of(table, choices):
                return from_edge_list(edges)
            table = without_margins(table, choices, square=True)
    return from_labelled(table)


def _is_mostly_empty(matrix: Any) -> bool:
    """A large numpy array whose last row cannot be a margin. Its zeros are best skipped by numpy."""
    if type(matrix).__name__ != "ndarray" or matrix.dtype.kind not in "iuf" or matrix.ndim != 2:
        return False
    return bool(len(matrix) == matrix.shape[1] > _FEW_STATES and not matrix[-1].all())


def _edges_of(table: Labelled, choices: Choices) -> EdgeList | None:
    """Three edges between named states have the shape of a symbolic matrix too."""
    lines = table.entries
    if len(lines) != len(lines[0]) or choices.says("edges") is not None:
        return read_edges(table, choices)
    if table.columns is not None and not isinstance(table.columns, range):
        return None if matching(table.rows or (), table.columns) else read_edges(table, choices)
    if len(lines) == 3 and all(
        isinstance(end, str) and end.isidentifier() for line in lines for end in line[:2]
    ):
        starts, ends = ({line[j] for line in lines} for j in (0, 1))
        if ends <= starts:
            ways = {"edges": "if they are from, to and rate", "matrix": "if the names are symbols"}
            raise two_readings("each row has two names and an entry", ways)
    return read_edges(table, choices, lambda entry: False)


def _size(shape: Sequence[int]) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(f"matrix: its shape is {tuple(shape)}, but a chain's matrix is square")
    if not 0 < shape[0] <= MAX_STATES:
        raise InputError(f"matrix: has {shape[0]} states, and there must be from 1 to {MAX_STATES}")
    return shape[0]


def from_labelled(table: Labelled) -> Square:
    """Columns that bear the rows' labels are matched by label, and any others by position."""
    rows, starts, ends = _sparse(table.entries), table.rows, table.columns
    if starts is not None and ends is not None and list(starts) != list(ends):
        with located("the columns must be the rows' states"):
            order = list(aligned(starts, ends, len(rows)))
        if order != sorted(order):
            new = {old: j for j, old in enumerate(order)}
            rows = [dict(sorted((new[j], value) for j, value in row.items())) for row in rows]
            table = table.noting(
                "Matched the columns with the rows by their labels, which are in another order."
            )
        elif have_different_labels(table):
            table = table.noting("Matched the columns with the rows by position, since their labels differ.")
    labels = ends if starts is None or (isinstance(starts, range) and ends) else starts
    if starts is not None and ends is not None and matching(starts, ends):
        labels = starts
    if labels is not None and len(set(labels)) < len(labels):
        repeated = next(label for label in labels if labels.count(label) > 1)
        raise InputError(f"states: {str(repeated)[:60]!r} labels more than one state")
    if (origin := origin_of(table.corner, starts, ends)) == "columns":
        table = table.noting('Read the columns as "from", as their labels say.')
    return Square(rows, labels, origin, table.reading)


def have_different_labels(table: Labelled) -> bool:
    """Whether rows and columns are named apart, as a game's are. Mere numbering names nothing."""
    starts, ends = table.rows, table.columns
    return bool(starts and ends and not (matching(starts, ends) or are_counted(starts) or are_counted(ends)))


def _sparse(given: Sequence[Any]) -> list[dict[int, Any]]:
    size = _size((len(given), len(given)))
    rows = []
    for i, row in enumerate(given):
        if isinstance(row, dict):
            if not all(type(j) is int and 0 <= j < size for j in row):
                raise InputError(f"matrix[{i}]: the keys of a sparse row are integers from 0 to {size - 1}")
            rows.append(row)
        elif not is_sequence(row):
            raise InputError(f"matrix[{i}]: a row is a list of entries, one for each state")
        elif len(entries := listed(row, f"matrix[{i}]")) != size:
            raise InputError(
                f"matrix[{i}]: has {len(entries)} entries, but the matrix has {size} rows and must be square"
                + ('; for a list of edges, give read="edges"' if len(entries) == 3 else "")
            )
        else:
            rows.append({j: v for j, v in enumerate(entries) if type(v) not in _PLAIN or v not in _ZEROS})
    return rows


def _from_mapping(matrix: Mapping[Any, Any]) -> Square:
    for start, row in matrix.items():
        if not isinstance(row, Mapping):
            raise InputError(f"matrix[{start!r}]: a table is needed, from each next state to its rate")
    edges = ((start, end, value) for start, row in matrix.items() for end, value in row.items())
    # pandas writes such a table column by column, so that it does not settle which are "from".
    return _from_edges(list(matrix), edges)._replace(origin=None)


def _from_graph(graph: Any, weight: str | None) -> Square:
    attributes = {str(key) for *_, data in graph.edges(data=True) for key in data}
    if weight is None and attributes and "weight" not in attributes:
        names = " or ".join(f"weight={name!r}" for name in sorted(attributes)[:10])
        raise InputError(
            f"matrix: no edge has a 'weight'. Name the rates with {names}, or make each 1 with weight=1"
        )
    edges = list(graph.edges(data=(weight := weight or ("weight" if attributes else "1"))))
    if weight == "1":
        edges = [(start, end, 1) for start, end, _ in edges]
    elif weight not in attributes:
        raise unknown("edge attribute", weight, attributes)
    for start, end, rate in edges:
        if rate is None:
            raise InputError(f"the edge from {start!r} to {end!r} has no {weight}, though other edges have")
    if not graph.is_directed():
        edges += [(end, start, rate) for start, end, rate in edges if start != end]
    rates = "1 on every edge" if weight == "1" else f"the edges' attribute {weight!r}"
    reading = () if attributes == {weight} else (f"Took {rates} as the rates.",)
    return _from_edges(list(graph), edges)._replace(reading=reading)


def from_edge_list(listing: EdgeList) -> Square:
    """States are in the order of their first lines, or of their numbers."""
    labels = list(dict.fromkeys(start for start, _, _ in listing.edges))
    if all(label.isdecimal() for label in labels):
        labels.sort(key=lambda label: (len(label), label))
    square = _from_edges(labels, listing.edges)
    reading = list(listing.reading)
    if listing.weight is not None and sum(map(len, square.rows)) < len(listing.edges):
        reading.append("Added up the edges that are listed more than once.")
    return square._replace(reading=tuple(reading), origin="rows" if listing.is_directed else None)


def _from_edges(labels: Sequence[Hashable], edges: Iterable[tuple[Any, Any, Any]]) -> Square:
    """A misspelt end is no new state."""
    index = {label: i for i, label in enumerate(labels)}

    def position(label: Hashable) -> int:
        if label not in index:
            raise InputError(
                "matrix: each state needs a row, and one that is never left an edge to itself: "
                f"{unknown('state', str(label), map(str, index))}"
            )
        return index[label]

    size = _size((len(index), len(index)))
    return Square(added(size, ((position(a), position(b), value) for a, b, value in edges)), labels, "rows")
