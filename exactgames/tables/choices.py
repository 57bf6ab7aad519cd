"""How to read a table that has two readings: the words of `--read`, which Python takes as `read=`."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from exactgames.exact.errors import InputError, unknown

Reading = tuple[str, ...]
"""Sentences on what was set aside or interpreted. They come first in an answer."""

OPPOSITES = {
    "header": "no-header",
    "row-labels": "no-row-labels",
    "drop-margins": "keep-margins",
    "pairs": "decimals",
    "players": "rows",
    "edges": "matrix",
    "counts": "rates",
    "chain": "game",
}
_NAMED = ("sheet", "weight")


class Choices(NamedTuple):
    """What the user said of a table: words of OPPOSITES, its sheet, and the column that weighs its edges."""

    words: frozenset[str] = frozenset()
    sheet: str | None = None
    weight: str | None = None

    def says(self, word: str) -> bool | None:
        """True if the word was given, False if its opposite was, and None if the question is open."""
        return True if word in self.words else False if OPPOSITES[word] in self.words else None


Read: TypeAlias = str | Iterable[str] | Choices | None


def to_choices(read: Read) -> Choices:
    """Words come in a list or with commas. A name runs to the end of its string, so it may hold commas.

    >>> to_choices("header, sheet=Q1, 2024")
    Choices(words=frozenset({'header'}), sheet='Q1, 2024', weight=None)
    """
    if read is None or isinstance(read, Choices):
        return read or Choices()
    words, names = set(), {}
    for given in read if isinstance(read, Iterable) and not isinstance(read, str) else [read]:
        before, equals, name = str(given).partition("=")
        listed = re.findall(r"[^\s,]+", before.lower().replace("_", "-"))
        if equals and listed and listed[-1] in _NAMED:
            names[listed.pop()] = name.strip()
        words.update(listed)
    valid = [*OPPOSITES, *OPPOSITES.values()]
    for word in sorted(words.difference(valid)):
        raise InputError(f"read: {unknown('word', word, [*valid, *(f'{key}=NAME' for key in _NAMED)])}")
    for word, opposite in OPPOSITES.items():
        if {word, opposite} <= words:
            raise InputError(f"read: {word} and {opposite} contradict each other")
    return Choices(frozenset(words), **names)


def two_readings(cause: str, ways: Mapping[str, str]) -> InputError:
    """The refusal of an ambiguous table. `ways` maps the words that choose a reading to when it is right."""
    options = ", or ".join(f"--read {words} {when}" for words, when in ways.items())
    in_python = f'in Python, load, Game and Chain take read="{next(iter(ways))}"'
    return InputError(f"{cause}. Give {options} ({in_python})")
