"""A square matrix in any of the containers that users have, as sparse rows."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.numbers import is_sequence, to_fraction

MAX_STATES = 1_000_000

_PLAIN = frozenset([int, float, str])
_ZEROS = frozenset([0, "0"])


class Square(NamedTuple):
    """rows[i][j] is the entry as it was given; most zeros are left out. `labels` are the container's own."""

    rows: list[dict[int, Any]]
    labels: Sequence[Hashable] | None = None


def read_square(matrix: Any, states: Sequence[Hashable] | None = None) -> Square:
    """Containers are told apart by their methods, so that no library is imported to recognise its own."""
    if hasattr(matrix, "is_multigraph"):
        return _from_graph(matrix, states)
    if isinstance(matrix, Mapping):
        return _from_mapping(matrix, states)
    if hasattr(matrix, "iloc") and hasattr(matrix, "columns"):
        return _from_frame(matrix, states)
    if hasattr(matrix, "tocoo"):
        stored = matrix.tocoo()
        size = _size(matrix.shape)
        return Square(_added(size, zip(stored.row.tolist(), stored.col.tolist(), _scalars(stored.data))))
    if hasattr(matrix, "todok"):
        return Square(_added(_size(matrix.shape), ((*at, value) for at, value in matrix.todok().items())))
    if hasattr(matrix, "dtype") and matrix.dtype.kind in "iuf":
        size = _size(matrix.shape)
        rows, columns = matrix.nonzero()
        values = matrix.__array__()[rows, columns]
        return Square(_added(size, zip(rows.tolist(), columns.tolist(), _scalars(values))))
    return _from_lists(matrix.tolist() if hasattr(matrix, "tolist") else matrix)


def _size(shape: Sequence[int]) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(f"matrix: its shape is {tuple(shape)}, but a chain's matrix is square")
    if not 0 < shape[0] <= MAX_STATES:
        raise InputError(f"matrix: has {shape[0]} states, and there must be from 1 to {MAX_STATES}")
    return shape[0]


def _scalars(array: Any) -> Any:
    """A float32 keeps its type, since as a Python float 0.1 would print as 0.10000000149011612."""
    return list(array) if array.dtype.kind == "f" and array.dtype.itemsize != 8 else array.tolist()


def _added(size: int, entries: Iterable[tuple[int, int, Any]]) -> list[dict[int, Any]]:
    """Entries at one place are added exactly, which their own library would do in floating point."""
    rows: list[dict[int, Any]] = [{} for _ in range(size)]
    for i, j, value in entries:
        if j in rows[i]:
            with located(f"matrix[{i}][{j}]"):
                value = _plus(rows[i][j], value)
        rows[i][j] = value
    return rows


def _plus(*values: Any) -> Any:
    return sum(value if getattr(value, "free_symbols", None) else to_fraction(value) for value in values)


def _from_lists(matrix: Any) -> Square:
    if not is_sequence(matrix):
        raise InputError("matrix: a list of rows is needed")
    given = list(matrix)
    size = _size((len(given), len(given)))
    rows = []
    for i, row in enumerate(given):
        if isinstance(row, dict):
            if not all(type(j) is int and 0 <= j < size for j in row):
                raise InputError(f"matrix[{i}]: the keys of a sparse row are integers from 0 to {size - 1}")
            rows.append(row)
        elif not is_sequence(row):
            raise InputError(f"matrix[{i}]: a row is a list of entries, one for each state")
        elif len(entries := list(row)) != size:
            raise InputError(
                f"matrix[{i}]: has {len(entries)} entries, but the matrix has {size} rows and must be square"
            )
        else:
            rows.append({j: v for j, v in enumerate(entries) if type(v) not in _PLAIN or v not in _ZEROS})
    return Square(rows)


def _from_mapping(matrix: Mapping[Any, Any], states: Sequence[Hashable] | None) -> Square:
    for start, row in matrix.items():
        if not isinstance(row, Mapping):
            raise InputError(f"matrix[{start!r}]: a table is needed, from each next state to its rate")
    edges = ((start, end, value) for start, row in matrix.items() for end, value in row.items())
    return _from_edges(list(matrix), edges, states)


def _from_graph(graph: Any, states: Sequence[Hashable] | None) -> Square:
    edges = list(graph.edges(data="weight"))
    if all(weight is None for *_, weight in edges):
        edges = [(start, end, 1) for start, end, _ in edges]
    for start, end, weight in edges:
        if weight is None:
            raise InputError(f"the edge from {start!r} to {end!r} has no weight, though other edges have")
    if not graph.is_directed():
        edges += [(end, start, weight) for start, end, weight in edges if start != end]
    return _from_edges(list(graph), edges, states)


def _from_frame(frame: Any, states: Sequence[Hashable] | None) -> Square:
    """Columns that bear the rows' labels are matched by label, and any others by position."""
    _size(frame.shape)
    labels, columns = list(frame.index), list(frame.columns)
    ends = columns if set(columns) == set(labels) else labels
    edges = (
        (start, end, value)
        for j, end in enumerate(ends)
        for start, value in zip(labels, _scalars(frame.iloc[:, j].to_numpy()))
    )
    return _from_edges(labels, edges, states)


def _from_edges(
    labels: Sequence[Hashable], edges: Iterable[tuple[Any, Any, Any]], states: Sequence[Hashable] | None
) -> Square:
    """`states`, if given, lists the labels in the order wanted. A misspelt end is no new state."""
    order = list(labels if states is None else states)
    index = {label: i for i, label in enumerate(order)}
    if len(index) != len(order) or not index.keys() >= set(labels):
        raise InputError("states: each of the matrix's own labels must be listed, and only once")

    def position(label: Hashable) -> int:
        if label not in index:
            raise InputError(
                f"matrix: each state needs a row: {unknown('state', str(label), map(str, index))}"
            )
        return index[label]

    size = _size((len(index), len(index)))
    rows = _added(size, ((position(start), position(end), value) for start, end, value in edges))
    return Square(rows, order)
