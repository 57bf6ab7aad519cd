"""Vectors, matrices, mixes, counts and actions, as users pass them to a function."""

import numbers
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from exactgames.exact.decimals import from_float
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.numbers import to_fraction
from exactgames.exact.vectors import Matrix, Vector, normalized, primitive
from exactgames.tables.containers import is_sequence, read_array
from exactgames.tables.labels import margin_kind

# Enough for a softmax in single precision, and far below a slip such as 0.33 for a third.
_ROUNDING = Fraction(1, 10**6)
_PLAIN = (tuple, list)


def rationalize(values: Any) -> Any:
    """Floats, alone or in any table, as fractions; a rounded 1/3 or 0.1 + 0.2 is undone.

    pandas objects and dicts keep their labels, and a tuple of matrices stays one. Anything else gives lists.

    >>> rationalize([1 / 3, 0.1 + 0.2])
    [Fraction(1, 3), Fraction(3, 10)]
    """
    if hasattr(values, "iloc"):
        return _rationalized_frame(values)
    if isinstance(values, Mapping) and not hasattr(values, "tocoo"):
        return {key: rationalize(value) for key, value in values.items()}
    if is_sequence(values):
        members = [rationalize(value) for value in read_array(values, "values").entries]
        if isinstance(values, tuple) and any(len(getattr(value, "shape", ())) == 2 for value in values):
            from numpy import array  # by which they are known as the players' matrices

            return tuple(array(m, dtype=object) if isinstance(m, list) else m for m in members)
        return tuple(members) if isinstance(values, tuple) and not any(map(is_sequence, members)) else members
    if isinstance(values, Decimal) or _is_float(values):
        return from_float(values, rationalize=True)
    return to_fraction(values)


def _rationalized_frame(frame: Any) -> Any:
    """Columns of text stay as they are, since they may be labels."""
    if frame.ndim == 1:
        entries = [v if isinstance(v, str) else rationalize(v) for v in read_array(frame, "values").entries]
        return type(frame)(entries, frame.index, dtype=object, name=frame.name)
    columns = [_rationalized_frame(column).tolist() for _, column in frame.items()]
    return type(frame)(list(zip(*columns)), frame.index, frame.columns, dtype=object)


def to_entries(values: Any, name: str, labels: Sequence[Any] | None = None) -> Sequence[Any]:
    """A vector's entries as they were given. A matrix of one row or one column will do.

    Where the container has labels of its own, they are matched with `labels`.
    """
    if type(values) in _PLAIN:
        return values  # type: ignore[no-any-return]
    table = read_array(values, name)
    with located(name):
        if len(shape := list(getattr(values, "shape", ()))) != 2 or 1 not in shape:
            return table.in_order(labels).entries
        lines = table.in_order(None, labels) if shape[0] == 1 else table.in_order(labels)
        return [entry for line in lines.entries for entry in line]


def to_vector(
    values: Any, name: str = "vector", length: int | None = None, labels: Sequence[Any] | None = None
) -> Vector:
    """A list of numbers, as `to_entries` takes it; a bare number is a list of one. Errors give name[i]."""
    bare = False
    if type(values) not in _PLAIN:
        bare = not is_sequence(values)
        values = (values,) if bare else to_entries(values, name, labels)
    entries: list[Fraction] = []
    try:
        for value in values:
            entries.append(to_fraction(value))
    except InputError as error:
        raise InputError(f"{name}{'' if bare else [len(entries)]}: {error}") from None
    if length is not None and len(entries) != length:
        raise InputError(f"{name}: has length {len(entries)}, but length {length} is needed")
    return tuple(entries)


def to_matrix(
    rows: Any,
    name: str = "matrix",
    width: int | None = None,
    labels: tuple[Sequence[Any] | None, Sequence[Any] | None] = (None, None),
) -> Matrix:
    """Rows of one length, from any container. Its own labels, if it has any, are matched with `labels`."""
    table = read_array(rows, name)
    if table.rows is not None or table.columns is not None:
        with located(name):
            for label in filter(margin_kind, (*(table.rows or ()), *(table.columns or ()))):
                raise InputError(f"{label!r} looks like a summary. Remove it, or give it another label")
            table = table.in_order(*labels)
    matrix: list[Vector] = []
    for i, row in enumerate(table.entries):
        matrix.append(to_vector(row, f"{name}[{i}]", len(matrix[0]) if matrix else width))
    return tuple(matrix)


def to_mix(weights: Any, name: str, length: int) -> Vector:
    mix = to_vector(weights, name, length)
    if min(mix) < 0 or sum(mix) != 1:
        raise InputError(f"{name}: the weights of a mix must be non-negative and sum to 1")
    return mix


def to_played_mix(weights: Any, name: str, labels: Sequence[str]) -> Vector:
    """A mix of these actions. If there are floats among its weights, their sum need only be 1 up to rounding."""
    if isinstance(weights, Mapping) and not is_sequence(weights):
        with located(name):
            chosen = {to_action(action, labels): weight for action, weight in weights.items()}
        weights = [chosen.get(i, 0) for i in range(len(labels))]
    entries, length = to_entries(weights, name, labels) if is_sequence(weights) else [weights], len(labels)
    if not any(map(_is_float, entries)):
        return to_mix(entries, name, length)
    exact = _exact(entries, name, length)
    return to_mix(normalized(exact) if abs(sum(exact, Fraction(-1))) <= _ROUNDING else exact, name, length)


def to_proportions(weights: Any, name: str, length: int) -> Sequence[int]:
    """Non-negative weights with any sum, as integers in the same proportions."""
    try:  # as at nearly every stage of a run
        are_whole = type(weights) in _PLAIN and type(sum(weights)) is int
        if are_whole and len(weights) == length and min(weights) >= 0:
            return weights  # type: ignore[no-any-return]
    except TypeError:
        pass
    if is_sequence(weights) and min(exact := _exact(to_entries(weights, name), name, length)) >= 0:
        return primitive(exact)
    raise InputError(f"{name} must be {length} non-negative numbers, not {repr(weights)[:200]}")


def _is_float(weight: Any) -> bool:
    return isinstance(weight, numbers.Real) and not isinstance(weight, numbers.Rational)


def _exact(weights: Sequence[Any], name: str, length: int) -> Vector:
    with located(name):
        entries = [rationalize(weight) if _is_float(weight) else weight for weight in weights]
    return to_vector(entries, name, length)


def to_count(value: Any, name: str, least: int = 1, most: int | None = None) -> int:
    with located(name):
        count = to_fraction(value)
        if count.denominator != 1 or count < least:
            raise InputError(f"must be a whole number, {least} or more")
        if most is not None and count > most:
            raise InputError(f"is beyond the limit of {most:,}")
    return int(count)


def to_positive(value: Any, name: str) -> Fraction:
    with located(name):
        if (number := to_fraction(value)) <= 0:
            raise InputError("must be positive")
    return number


def to_flag(value: Any, name: str) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "1", "false", "no", "0"):
        raise InputError(f"{name}: must be true or false")
    return word in ("true", "yes", "1")


def to_action(action: Any, labels: Sequence[str]) -> int:
    """The index of an action that is given as one, or by its label in any letter case."""
    if isinstance(action, numbers.Integral) and not isinstance(action, bool):
        if not 0 <= int(action) < len(labels):
            raise InputError(f"the index {action} is not between 0 and {len(labels) - 1}")
        return int(action)
    if not isinstance(action, str):
        raise InputError(f"{repr(action)[:60]} is not an action")
    if not action:
        raise InputError("an action is missing")
    matches = _labelled(action, labels)
    if len(matches) > 1:
        raise InputError(f"more than one action is labelled {action[:60]!r}")
    if not matches:
        raise unknown("action", action, labels)
    return matches[0]


def _labelled(name: str, labels: Sequence[str]) -> list[int]:
    """Default labels such as "column 2" also answer to their number."""
    spellings: list[Callable[[str], str]] = [
        str,
        lambda label: " ".join(label.casefold().split()),
        lambda label: re.sub(r"^(row|column) ", "", label.strip()),
    ]
    matches = ([i for i, label in enumerate(labels) if spell(label) == spell(name)] for spell in spellings)
    return next(filter(None, matches), [])


def to_move(move: Any, labels: Sequence[str], name: str) -> Sequence[int]:
    """An action, or a mix as a list, as text with commas or as {action: weight}; as integer weights."""
    if isinstance(move, str) and "," in move and not _labelled(move, labels):
        move = move.split(",")
    if not (is_sequence(move) or isinstance(move, Mapping)):
        with located(name):
            move = {to_action(move, labels): 1}
    return primitive(to_played_mix(move, name, labels))


def to_table(value: Any) -> Any:
    """A table as it is, or from text such as "1, 2; 2, 1", in which spaces part the entries of a vector."""
    if not isinstance(value, str):
        return value
    cells = [[cell.split() for cell in row.split(",")] for row in value.split(";")]
    return [[cell[0] if len(cell) == 1 else cell for cell in row] for row in cells]


def to_labels(labels: Sequence[str] | None, name: str, count: int, prefix: str) -> tuple[str, ...]:
    """A user's labels for `count` things, or the prefix numbered from 1."""
    if labels is None:
        return tuple(f"{prefix}{i + 1}" for i in range(count))
    if not is_sequence(labels):
        raise InputError(f"{name}: a list of labels is needed")
    if len(labels := list(labels)) != count:
        raise InputError(f"{name}: has {len(labels)} labels, but {count} are needed")
    return tuple(map(str, labels))
