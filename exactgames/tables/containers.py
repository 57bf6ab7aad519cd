"""Whatever holds a table or a vector in Python, as nested lists with their labels.

Containers are told apart by their methods, so that no library is imported to recognise its own. Entries stay
as they were given, for `to_fraction` to read.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from math import prod
from typing import Any

from exactgames.exact.errors import InputError, located
from exactgames.exact.numbers import to_fraction
from exactgames.tables.choices import Reading
from exactgames.tables.labels import aligned, heads_labels, is_word

MAX_CELLS = 50_000_000


@dataclass(slots=True)
class Labelled:
    """entries[i][j] has the labels rows[i] and columns[j], where the container has any. `corner` heads them.

    A range stands for the numbering that pandas gives to a table without labels.
    """

    entries: Sequence[Any]
    rows: Sequence[Any] | None = None
    columns: Sequence[Any] | None = None
    coordinates: Sequence[str] | None = None
    corner: str = ""
    reading: Reading = ()

    def noting(self, *sentences: str) -> "Labelled":
        return replace(self, reading=(*self.reading, *sentences))

    def in_order(self, rows: Sequence[Any] | None, columns: Sequence[Any] | None = None) -> "Labelled":
        """The table with its own labels matched with these. Wrong sizes are left for the caller to name."""
        table = self
        if rows is not None and self.rows is not None and len(rows) == len(self.rows):
            order = aligned(rows, self.rows, len(rows))
            table = replace(table, entries=[self.entries[i] for i in order], rows=rows)
        if columns is not None and self.columns is not None and len(columns) == len(self.columns):
            order = aligned(columns, self.columns, len(columns))
            entries = [[row[j] for j in order] for row in table.entries]
            table = replace(table, entries=entries, columns=columns)
        return table


def is_sequence(value: Any) -> bool:
    """Whether the value holds several things in some order. `listed` refuses those of them that are unclear."""
    if isinstance(value, list | tuple):
        return True
    if hasattr(value, "shape"):
        return bool(len(value.shape))
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | set | frozenset)


def listed(value: Any, name: str) -> Sequence[Any]:
    """The members of a container, without their labels."""
    return read_array(value, name).entries


def read_array(value: Any, name: str) -> Labelled:
    """Lists and tuples, numpy arrays, pandas frames and series, and matrices of scipy and sympy."""
    if isinstance(value, Labelled):
        return value
    if type(value) in (list, tuple) and not (value and hasattr(value[0], "iloc")):
        return Labelled(value)
    try:
        if isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray):
            return _from_series(value) if value and _is_series(value[0]) else Labelled(value)
        if not getattr(value, "shape", ()):
            raise InputError(f"a list of rows or entries is needed, not {_described(value)}")
        if hasattr(value, "iloc"):
            return _from_frame(value) if value.ndim == 2 else Labelled(_column(value), _labels(value.index))
        if prod(value.shape) > MAX_CELLS:
            raise InputError(f"has more cells than the limit of {MAX_CELLS}")
        if hasattr(value, "tocoo") and value.ndim == 2:
            width = range(value.shape[1])
            return Labelled([[row.get(j, 0) for j in width] for row in sparse_rows(value)])
        if hasattr(value, "dtype") and hasattr(value.dtype, "kind"):
            return _from_numpy(value.toarray() if hasattr(value, "tocoo") else value)
        if hasattr(value, "applyfunc") and hasattr(value, "tolist"):  # sympy
            return Labelled(value.tolist())
        raise InputError(f"{_described(value)} is not read; convert it to a numpy array or a pandas frame")
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _described(value: Any) -> str:
    """A value that is no table, by name, with what stands against it."""
    kind = f"this {type(value).__name__}"
    if isinstance(value, str | bytes) or hasattr(value, "__fspath__"):
        return f"{kind}; exactgames.load reads a file"
    if isinstance(value, set | frozenset):
        return f"{kind}, which has no order"
    if isinstance(value, Mapping):
        return f"{kind}, whose keys may label rows or columns"
    if hasattr(value, "is_multigraph"):
        return f"{kind}; a graph is read as a chain only"
    return f"{kind}; make a list of it" if isinstance(value, Iterable) else kind


def scalars(array: Any) -> list[Any]:
    """A numpy array as nested lists. A float32 keeps its type, as a Python float would print 0.1 otherwise."""
    kind = array.dtype.kind
    if kind in "mM":  # these would pass for integers
        raise InputError("dates and durations are not numbers")
    if kind == "f" and array.dtype.itemsize != 8:
        return list(map(scalars, array) if array.ndim > 1 else array)
    return list((array.astype(int) if kind == "b" else array).tolist())


def sparse_rows(matrix: Any) -> list[dict[int, Any]]:
    """The stored entries of a scipy matrix in any format."""
    stored = matrix.tocoo()
    if (by_row := stored.tocsr()).nnz == stored.nnz:  # no entry is stored twice
        entries = zip(by_row.indices.tolist(), scalars(by_row.data))
        return [dict(islice(entries, end - start)) for start, end in pairwise(by_row.indptr.tolist())]
    return added(matrix.shape[0], zip(stored.row.tolist(), stored.col.tolist(), scalars(stored.data)))


def added(height: int, entries: Iterable[tuple[int, int, Any]]) -> list[dict[int, Any]]:
    """Entries at one place are added exactly, which their own library would do in floating point."""
    rows: list[dict[int, Any]] = [{} for _ in range(height)]
    for i, j, value in entries:
        if j in rows[i]:
            with located(f"matrix[{i}][{j}]"):
                both = rows[i][j], value
                value = sum(v if getattr(v, "free_symbols", None) else to_fraction(v) for v in both)
        rows[i][j] = value
    return rows


def _from_numpy(array: Any) -> Labelled:
    """The fields of a structured array are columns if it is a list of records, and else coordinates."""
    if names := array.dtype.names:
        fields = [_from_numpy(array[name]).entries for name in names]
        if array.ndim == 1:
            return _with_row_labels(fields, None, names)
        return Labelled([list(zip(*lines)) for lines in zip(*fields)], coordinates=names)
    if hasattr(array, "mask") and array.mask.any():
        place = "".join(f"[{indices[0]}]" for indices in array.mask.nonzero())
        raise InputError(f"the entry {place} is masked; say what it is with .filled(...)")
    return Labelled(scalars(array.__array__()))


def _is_series(value: Any) -> bool:
    return hasattr(value, "iloc") and value.ndim == 1


def _column(series: Any) -> list[Any]:
    return scalars(series.to_numpy())


def _labels(index: Any) -> Sequence[Any]:
    while index.nlevels > 1 and index.get_level_values(0).nunique() == 1:  # as pivot tables have
        index = index.droplevel(0)
    labels = list(index)
    return range(len(labels)) if index.dtype.kind in "iu" and labels == [*range(len(labels))] else labels


def _from_series(rows: Sequence[Any]) -> Labelled:
    columns = _labels(rows[0].index)
    entries = [read_array(row, f"row {i}").in_order(columns).entries for i, row in enumerate(rows)]
    return Labelled(entries, None, columns if len(set(map(len, entries))) == 1 else None)


def _from_frame(frame: Any) -> Labelled:
    fields = [_column(column) for _, column in frame.items()]
    table = _with_row_labels(fields, _labels(frame.index), _labels(frame.columns))
    return replace(table, corner=table.corner or f"{frame.index.name or ''}\\{frame.columns.name or ''}")


def _with_row_labels(fields: Sequence[Any], rows: Sequence[Any] | None, names: Sequence[Any]) -> Labelled:
    """A file's labels stay in the first column unless its reader was told to make an index of them."""
    if len(fields) > 1 and isinstance(rows, range | None) and isinstance(names[0], str):
        first, second = (all(map(is_word, field)) for field in fields[:2])
        is_headed = heads_labels(names[0]) and not any(map(heads_labels, map(str, names[1:])))
        if (first and not any(map(is_word, fields[1]))) or (is_headed and not second):
            reading = (f"Read the first column, {names[0]!r}, as the labels of the rows.",)
            return Labelled(list(zip(*fields[1:])), fields[0], names[1:], None, names[0], reading)
    return Labelled(list(zip(*fields)), rows, names)
