"""Options of strategies and runs, which may arrive as text."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from numbers import Integral
from typing import Any

from exactgames.checker.reading import primitive
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.mixes import to_played_mix
from exactgames.exact.numbers import is_sequence, to_fraction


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
    if isinstance(action, Integral) and not isinstance(action, bool):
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
    if not is_sequence(move):
        with located(name):
            given = move.items() if isinstance(move, Mapping) else [(move, 1)]
            chosen = {to_action(action, labels): weight for action, weight in given}
        move = [chosen.get(i, 0) for i in range(len(labels))]
    return primitive(to_played_mix(move, name, labels))


def to_table(value: Any) -> Any:
    """A table as it is, or from text such as "1, 2; 2, 1", in which spaces part the entries of a vector."""
    if not isinstance(value, str):
        return value
    cells = [[cell.split() for cell in row.split(",")] for row in value.split(";")]
    return [[cell[0] if len(cell) == 1 else cell for cell in row] for row in cells]
