"""Chain files: TOML or JSON with the key `matrix`, or a table."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any
from unicodedata import lookup

from exactgames.checker.chain import read_matrix
from exactgames.checker.games import coordinate_names
from exactgames.exact.errors import InputError, located
from exactgames.exact.result import Displayed
from exactgames.exact.vectors import Matrix
from exactgames.exact.words import plain, shown, title_lines
from exactgames.formats.documents import is_lemma, read_subject
from exactgames.formats.files import is_nfg, is_table, locate
from exactgames.model.chain import Chain, written
from exactgames.tables.arguments import to_matrix
from exactgames.tables.choices import Read, Reading, to_choices
from exactgames.tables.keys import (
    Keys,
    known_keys,
    read_labels,
    read_parameters,
    read_text_entry,
    substituted,
)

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
        lines = title_lines(self.title)
        lines.append(f"A chain on the states {', '.join(states)}, with these entries other than 0:")
        lines += [f"  {states[i]} -> {states[j]}: {written(entry)}" for i, j, entry in self.chain.edges()]
        names = list(map(str, self.chain.symbols))
        if coordinate_names(names) != names:  # they may look like digits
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
    """The chain in a table or chain file. `origin`, `symbols` and `read` replace the keys from, symbols and read."""
    file = locate(path)
    with located(str(path)):
        if is_table(file):
            from exactgames.formats.csv.cells import read_table
            from exactgames.formats.csv.chains import read_square

            table = read_table(file, rationalize=rationalize, read=read)
            matrix = read_square(table, to_choices(read), {*symbols, *(parameters or ())})
            document: dict[str, Any] = {"title": table.title, "matrix": matrix}
        elif is_nfg(file) or _GAME_KEYS & (document := read_subject(file, rationalize)).keys():
            raise InputError("this is a game, and a chain is needed: a file with the key `matrix`")
        elif is_lemma(document):
            raise InputError("this is a lemma, and a chain is needed; `exactgames prove` takes lemmas")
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
