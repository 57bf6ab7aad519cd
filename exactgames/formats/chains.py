"""Chain files: TOML or JSON with the key `matrix`, or a table."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any
from unicodedata import lookup

from exactgames.checker.chain import read_matrix
from exactgames.checker.games import coordinate_names
from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions import quantity
from exactgames.exact.result import Displayed
from exactgames.exact.vectors import Matrix
from exactgames.exact.words import plain, shown
from exactgames.formats import tables
from exactgames.formats.documents import read_subject
from exactgames.formats.game_tables import game_from_table
from exactgames.formats.matrices import Layout, edges_in, is_square, layout
from exactgames.formats.shipped import locate
from exactgames.model.chain import Chain, written
from exactgames.model.row_sums import RowSums
from exactgames.tables.arguments import to_matrix
from exactgames.tables.choices import Choices, Read, Reading, to_choices
from exactgames.tables.keys import (
    Keys,
    known_keys,
    read_labels,
    read_parameters,
    read_text_entry,
    substituted,
)
from exactgames.tables.labels import aligned
from exactgames.tables.square import Square, from_edge_list, from_labelled, have_different_labels

KEYS = ("matrix", "states", "from", "read", "parameters", "symbols", "title", "notes", "expect")
_GAME_KEYS = {"payoffs", "question"}


@dataclass(frozen=True)
class ChainFile(Displayed):
    """A chain, with rows as "from", and what its file says about it."""

    chain: Chain
    title: str = ""
    notes: str = ""
    expected: Matrix | None = None

    @property
    def reading(self) -> Reading:
        return self.chain.reading

    def to_json(self) -> dict[str, Any]:
        states = range(len(self.chain.states))
        matrix = [[written(self.chain.entry(i, j)) for j in states] for i in states]
        return {"title": self.title, "states": list(self.chain.states), "matrix": matrix, "notes": self.notes}

    def __str__(self) -> str:
        states = list(map(shown, self.chain.states))
        lines = [self.title] if self.title else []
        lines.append(f"A chain on the states {', '.join(states)}, with these entries other than 0:")
        lines += [f"  {states[i]} -> {states[j]}: {written(entry)}" for i, j, entry in self.chain.edges()]
        if (
            coordinate_names(names := list(map(str, self.chain.symbols))) != names
        ):  # they may look like digits
            lines.append(f"Its symbols are {', '.join(map(ascii, names))}.")
        return "\n".join(map(plain, lines))


def read_chain(
    path: str | Path,
    *,
    parameters: Keys | None = None,
    rationalize: bool = False,
    origin: str | None = None,
    symbols: Collection[str] = (),
    read: Read = None,
) -> ChainFile:
    """Read a chain file. `origin`, `symbols` and `read` replace its keys `from`, `symbols` and `read`."""
    file = locate(path)
    with located(str(path)):
        if tables.is_table(file):
            table = tables.read_table(file, rationalize=rationalize, read=read)
            matrix = _square(table, to_choices(read), {*symbols, *(parameters or ())})
            document: dict[str, Any] = {"title": table.title, "matrix": matrix}
        elif (
            file.suffix.lower() == ".nfg" or _GAME_KEYS & (document := read_subject(file, rationalize)).keys()
        ):
            raise InputError("this is a game, and a chain is needed: a file with the key `matrix`")
        if origin:
            document["from"] = origin
        if read:
            document["read"] = read
        if symbols:
            document["symbols"] = list(symbols)
        return chain_from_document(document, parameters=parameters)


def chain_from_document(document: Keys, parameters: Keys | None = None) -> ChainFile:
    """`parameters` override the document's own, or give its symbols values."""
    known_keys(document, KEYS, ["matrix"])
    own = read_parameters(document.get("parameters"))
    overrides = {name: value for name, value in (parameters or {}).items() if name in own}
    values = read_parameters(document.get("parameters"), overrides)
    matrix, states = document["matrix"], read_labels(document.get("states"), "states")
    choices = to_choices(document.get("read"))
    if others := {name: value for name, value in (parameters or {}).items() if name not in own}:
        as_it_is = choices._replace(words=choices.words - {"counts"} | {"rates"})
        Chain(matrix, states, values, origin="rows", read=as_it_is).at(others)  # refuses an unknown name
    chain = Chain(matrix, states, values | others, origin=document.get("from"), read=choices)
    _require_declared(chain, document.get("symbols", []))
    with located("expect"):
        expected = known_keys(document.get("expect", {}), ["measures"]).get("measures")
        if expected is not None:
            expected = to_matrix(substituted(expected, values, "measures"), "measures", len(chain.states))
    return ChainFile(chain, read_text_entry(document, "title"), read_text_entry(document, "notes"), expected)


def certificate_is_about(certificate: Mapping[str, Any], chain: Chain) -> bool:
    """Whether a valid certificate of kind "chain" has this matrix, whatever the labels."""
    return _entries(certificate["problem"]) == _entries(chain.to_json())


def _entries(problem: Any) -> object:
    rates, denominators, symbols = read_matrix(problem)
    if symbols:
        return rates, denominators, symbols
    return [{j: Fraction(rate, d) for j, rate in row.items()} for row, d in zip(rates, denominators)]


def _require_declared(chain: Chain, declared: Any) -> None:
    """A word in place of a number is more often a slip than a symbol."""
    if not isinstance(declared, list):
        raise InputError('symbols: a list of names is needed, such as ["rate"]')
    for symbol in chain.symbols:
        if symbol.name not in declared and not _is_letter(symbol.name):
            i, j = next((i, j) for i, j, entry in chain.edges() if symbol in entry.free_symbols)
            raise InputError(
                f"matrix[{i}][{j}]: {symbol.name[:60]!r} is not a number. "
                "If it is a symbol, list it under `symbols`"
            )


def _is_letter(name: str) -> bool:
    """A letter, or the name of a Greek one, perhaps with an index."""
    stem = re.split("[_0-9']", name)[0]
    try:
        return len(stem) == 1 or stem in ("eps", "lambda") or bool(lookup(f"GREEK SMALL LETTER {stem}"))
    except KeyError:
        return False


def table_holds_chain(table: tables.Table, choices: Choices) -> bool | None:
    """True if the table names from and to, or shares out probabilities. False if it is a game's alone."""
    try:
        if listing := edges_in(table, choices):
            return listing.is_directed or {a for a, _, _ in listing.edges} >= {b for _, b, _ in listing.edges}
        cells = layout(table, choices, fits=is_square).cells
        square = _square(table, choices, ())
        sums = RowSums(chain := Chain(square, origin=square.origin or "rows", read="rates"))
    except InputError:
        try:
            game_from_table(table, choices)
        except InputError:
            return None  # a symbolic chain, or a faulty table of either kind
        return False
    if square.origin:
        return True
    if have_different_labels(cells):
        return False
    return True if sums.all_at(1, roughly=True) and set(chain.denominators) != {1} else None


def _square(table: tables.Table, choices: Choices, symbols: Collection[str]) -> Square:
    """The matrix of a table file. What would be refused later is refused here, where its line is known."""

    @cache
    def is_formula(cell: str) -> bool:
        """In the symbols, or with a power as in 1-1e-30. A bare 1-2 is more likely a date."""
        has_power = re.search("[0-9][eE^]", cell) is not None
        if not (symbols or has_power) or tables.is_number(cell):
            return False
        try:
            names = quantity(cell).names
        except InputError:
            return False
        return names.issubset(symbols) and (bool(names) or has_power)

    def is_entry(cell: str) -> bool:
        return tables.is_number(cell) or is_formula(cell)

    def entry(row: tables.Row, j: int) -> Any:
        cell = row.cells[j]
        return 0 if cell == "0" else cell if is_formula(cell) else table.number(row, j)

    if listing := edges_in(table, choices, is_entry):
        return from_edge_list(listing)
    found = layout(table, choices, is_entry, is_square)
    _require_square(found, entry)
    matrix = found.read(entry)
    with located(f"line {table.rows[0].line}"):
        if have_different_labels(matrix) and all(
            map(tables.is_number, (*(matrix.rows or ()), *(matrix.columns or ())))
        ):
            raise InputError("the columns are not numbered as the rows are, so they are not the same states")
        order = aligned(matrix.rows, matrix.columns, len(found.rows))
        square = from_labelled(matrix)
    for i, (row, entries) in enumerate(zip(found.rows, square.rows)):
        for j, value in entries.items():
            if j != i and not isinstance(value, str) and value.numerator < 0:
                place = table.place(row, found.columns[order[j]])
                raise InputError(f"{place}: the rate is negative, and only the diagonal may be")
    return square


def _require_square(found: Layout, entry: Callable[[tables.Row, int], Any]) -> None:
    rows, size = found.rows, len(found.rows)
    for row, cells in zip(rows, found.cells.entries):
        count = next((j + 1 for j in reversed(range(len(cells))) if cells[j]), 0)
        if count != size:
            for line in rows:  # a cell that is no number is the likelier cause
                for j in (j for j in found.columns if any(line.cells[j:])):
                    entry(line, j)
            edges = "; for lines of from, to and rate, give --read edges" if count == 3 else ""
            raise InputError(
                f"line {row.line}: has {count} entries, but there are {size} rows ({tables.lines_of(rows)}). "
                f"The matrix must be square, with its zeros{edges}"
            )
    if len(found.columns) != size:
        raise InputError(
            f"line {rows[0].line - 1}: has {len(found.columns)} labels, but there are {size} rows; "
            "the matrix must be square"
        )
