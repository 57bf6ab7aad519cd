"""The tables that input files hold: their keys, and numbers that depend on parameters."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from numbers import Number
from typing import Any

from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.expressions import constant
from exactgames.exact.numbers import to_fraction
from exactgames.exact.words import text
from exactgames.tables.containers import is_sequence, listed, read_array

Keys = Mapping[str, Any]


def known_keys(table: Any, valid: Collection[str], required: Collection[str] = ()) -> Keys:
    """The table, if it has only valid keys and all the required ones."""
    if not isinstance(table, Mapping):
        raise InputError(f"a table is needed, with keys among {', '.join(valid)}")
    for key in table:
        if key not in valid:
            raise unknown("key", str(key), valid)
    for key in required:
        if key not in table:
            raise InputError(f"the key {key!r} is missing")
    return table


def read_text_entry(table: Keys, key: str) -> str:
    """A title or notes; empty if the key is absent."""
    entry = table.get(key)
    if entry is not None and not isinstance(entry, str):
        raise InputError(f"{key}: text in quotes is needed")
    return entry or ""


def read_labels(labels: Any, place: str) -> Any:
    """A list of labels as text, or None. A number may serve as a label."""

    def label(entry: Any) -> str:
        if not isinstance(entry, str | Number):
            raise InputError("a label is text in quotes")
        return text(entry) if isinstance(entry, int) else str(entry)

    if not is_sequence(labels):
        return labels  # None, or something that `to_labels` refuses
    with located(place):
        return list(map(label, labels))


def read_number(value: Any, parameters: Mapping[str, Fraction]) -> Fraction:
    """A number, or a formula in the parameters."""
    return constant(value, parameters) if isinstance(value, str) else to_fraction(value)


def read_parameters(table: Any, overrides: Keys | None = None) -> dict[str, Fraction]:
    """The values of parameters. Each may be a formula in those before it. Only these can be overridden."""
    if not isinstance(table := {} if table is None else table, Mapping):
        raise InputError('parameters: a table is needed, such as { t = "1/4" }')
    for name in overrides or ():
        if name not in table:
            raise unknown("parameter", name, table)
    values: dict[str, Fraction] = {}
    for name, value in {**table, **(overrides or {})}.items():
        with located(f"parameters.{name}"):
            if not str(name).rstrip("'").isidentifier():
                raise InputError("a name is a letter, then letters or digits")
            if name in ("payoffs", "target", "expect", "notes", "matrix", "question"):
                raise InputError("this key of the file must stand above the line [parameters]")
            values[name] = read_number(value, values)
    return values


def map_entries(read: Callable[[Any], Any], value: Any, place: str) -> Any:
    """Nested lists with `read` applied to each entry, which errors give as place[i][j]. A series stays one."""
    if is_sequence(value):
        entries = [map_entries(read, entry, f"{place}[{i}]") for i, entry in enumerate(listed(value, place))]
        is_series = hasattr(value, "iloc") and value.ndim == 1
        return type(value)(entries, value.index, dtype=object) if is_series else entries
    try:
        return read(value)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def substituted(value: Any, parameters: Mapping[str, Fraction], place: str) -> Any:
    """Nested lists of numbers, with formulas in the parameters worked out."""
    if not parameters:
        return value
    entries = map_entries(lambda entry: read_number(entry, parameters), value, place)
    return replace(read_array(value, place), entries=entries) if hasattr(value, "columns") else entries
