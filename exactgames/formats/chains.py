"""Chain files: TOML or JSON with the key `matrix`, or CSV."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any
from unicodedata import lookup

from exactgames.checker.chain import read_matrix, reversed_graph
from exactgames.checker.wording import plain
from exactgames.exact.errors import InputError, located
from exactgames.exact.expressions import quantity
from exactgames.exact.numbers import Matrix, to_matrix
from exactgames.formats import tables
from exactgames.formats.documents import read_subject
from exactgames.formats.matrices import aligned, layout
from exactgames.formats.shipped import locate
from exactgames.model.chain import Chain, written
from exactgames.model.display import Displayed
from exactgames.model.labels import shown
from exactgames.model.tables import (
    Table,
    known_keys,
    read_labels,
    read_parameters,
    read_text_entry,
    substituted,
)

KEYS = ("matrix", "states", "from", "parameters", "symbols", "title", "notes", "expect")
_GAME_KEYS = {"payoffs", "question"}

# Lines that sum to these are those of a stochastic matrix, of one in per cent, and of a generator.
_TOTALS = (1, 100, 0)
# Rounded entries must not hide that a matrix is the wrong way round. This only ever causes a refusal.
_ROUNDING = Fraction(1, 50)
_CORNERS = {"from\\to": "rows", "to\\from": "columns"}
_AMBIGUOUS = (
    'the matrix is ambiguous: its columns sum to {} and its rows do not, but rows are read as "from". State '
    'which are "from" with --from columns or --from rows, with the key from = "columns" or "rows", or in the '
    "corner of a CSV file with to\\from or from\\to"
)


@dataclass(frozen=True)
class ChainFile(Displayed):
    """A chain, with rows as "from", and what its file says about it."""

    chain: Chain
    title: str = ""
    notes: str = ""
    expected: Matrix | None = None

    def to_json(self) -> dict[str, Any]:
        states = range(len(self.chain.states))
        matrix = [[written(self.chain.entry(i, j)) for j in states] for i in states]
        return {"title": self.title, "states": list(self.chain.states), "matrix": matrix, "notes": self.notes}

    def __str__(self) -> str:
        states = list(map(shown, self.chain.states))
        lines = [self.title] if self.title else []
        lines.append(f"A chain on the states {', '.join(states)}, with these entries other than 0:")
        lines += [f"  {states[i]} -> {states[j]}: {written(entry)}" for i, j, entry in self.chain.edges()]
        return "\n".join(map(plain, lines))


def read_chain(
    path: str | Path,
    *,
    parameters: Table | None = None,
    rationalize: bool = False,
    origin: str | None = None,
    symbols: Collection[str] = (),
) -> ChainFile:
    """Read a chain file. `origin` and `symbols` replace its keys `from` and `symbols`."""
    file = locate(path)
    with located(str(path)):
        if file.suffix.lower() in tables.SUFFIXES:
            table = tables.read_table(file, rationalize=rationalize)
            document = _from_table(table, {*symbols, *(parameters or ())})
        elif (
            file.suffix.lower() == ".nfg" or _GAME_KEYS & (document := read_subject(file, rationalize)).keys()
        ):
            raise InputError("this is a game, and a chain is needed: a file with the key `matrix`")
        if origin:
            document["from"] = origin
        if symbols:
            document["symbols"] = list(symbols)
        return chain_from_document(document, parameters=parameters)


def chain_from_document(document: Table, parameters: Table | None = None) -> ChainFile:
    """`parameters` override the document's own, or give its symbols values."""
    known_keys(document, KEYS, ["matrix"])
    own = read_parameters(document.get("parameters"))
    overrides = {name: value for name, value in (parameters or {}).items() if name in own}
    values = read_parameters(document.get("parameters"), overrides)
    chain = Chain(document["matrix"], read_labels(document.get("states"), "states"), values)
    if others := {name: value for name, value in (parameters or {}).items() if name not in own}:
        chain = chain.at(others)
    _require_declared(chain, document.get("symbols", []))
    chain = _oriented(chain, document.get("from"))
    with located("expect"):
        expected = known_keys(document.get("expect", {}), ["measures"]).get("measures")
        if expected is not None:
            expected = to_matrix(substituted(expected, values, "measures"), "measures", len(chain.states))
    return ChainFile(chain, read_text_entry(document, "title"), read_text_entry(document, "notes"), expected)


def certificate_is_about(
    certificate: Mapping[str, Any],
    path: str | Path,
    parameters: Table | None = None,
    rationalize: bool = False,
    origin: str | None = None,
) -> bool:
    """Whether a valid certificate of kind "chain" has the file's matrix, whatever the labels."""
    is_table = locate(path).suffix.lower() in tables.SUFFIXES  # which cannot declare its own symbols
    symbols = certificate["problem"]["symbols"] if is_table else ()
    file = read_chain(path, parameters=parameters, rationalize=rationalize, origin=origin, symbols=symbols)
    return _entries(certificate["problem"]) == _entries(file.chain.to_json())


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


def _oriented(chain: Chain, origin: Any) -> Chain:
    if origin is not None:
        if str(origin).lower() not in ("rows", "columns"):
            raise InputError('from: must be "rows" or "columns"')
        return chain if origin.lower() == "rows" else chain.transposed()
    states = range(len(chain.states))
    row_sums = [
        chain.quotient(sum(row.values(), 0 * d), d) for row, d in zip(chain.rates, chain.denominators)
    ]
    starts = reversed_graph(chain.rates)
    for total in _TOTALS:
        for slack in (0,) if chain.symbols or not total else (0, total * _ROUNDING):
            column_sums = (sum(chain.entry(i, j) for i in starts[j]) for j in states)
            if not _all_near(row_sums, total, slack) and _all_near(column_sums, total, slack):
                raise InputError(_AMBIGUOUS.format(f"about {total}" if slack else total))
    return chain


def _all_near(sums: Iterable[Any], total: int, slack: int | Fraction) -> bool:
    differences = (value - total for value in sums)
    return all(d.cancel() == 0 if hasattr(d, "cancel") else abs(d) <= slack for d in differences)


def _from_table(table: tables.Table, symbols: Collection[str]) -> dict[str, Any]:
    """The document that a CSV file stands for."""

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

    def entry(row: tables.Row, j: int) -> Any:
        cell = row.cells[j]
        return 0 if cell == "0" else cell if is_formula(cell) else table.number(row, j)

    rows, columns, states, ends, corner = layout(table, lambda c: tables.is_number(c) or is_formula(c))
    ends_of_rows = (max(j for j, cell in enumerate(row.cells) if cell) + 1 for row in rows)
    matrix = [[entry(row, j) for j in range(columns[0], end)] for row, end in zip(rows, ends_of_rows)]
    for row, entries in zip(rows, matrix):
        if len(entries) != len(rows):
            raise InputError(
                f"line {row.line}: has {len(entries)} entries, but there are {len(rows)} rows (lines "
                f"{rows[0].line} to {rows[-1].line}). The matrix must be square, with its zeros and no totals"
            )
    with located(f"line {table.rows[0].line}"):
        if ends and len(ends) != len(rows):
            raise InputError(
                f"has {len(ends)} labels, but there are {len(rows)} rows; the matrix must be square"
            )
        order = aligned(states, ends) if states else range(len(rows))
    matrix = [[entries[k] for k in order] for entries in matrix]
    for i, (row, entries) in enumerate(zip(rows, matrix)):
        for j, value in enumerate(entries):
            if j != i and not isinstance(value, str) and value.numerator < 0:
                place = table.place(row, columns[order[j]])
                raise InputError(f"{place}: the rate is negative, and only the diagonal may be")
    return {
        "title": table.title,
        "states": states or ends,
        "from": _CORNERS.get(corner.lower().replace(" ", "")),
        "matrix": matrix,
    }
