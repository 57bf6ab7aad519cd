"""The margins of a table: a last row or column that sums up the others, and is no action or state."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactgames.exact.errors import InputError
from exactgames.exact.numbers import to_fraction
from exactgames.exact.vectors import Rational
from exactgames.tables.choices import Choices, two_readings
from exactgames.tables.containers import Labelled
from exactgames.tables.labels import are_alike, folded, hints_at_margin, is_binary, margin_kind, matching

_SUMMARIES: dict[str, Callable[[list[Rational]], Rational]] = {
    "sum": sum,
    "mean": lambda values: Fraction(sum(values), len(values)),
    "min": min,
    "max": max,
}
_WORDS = {"sum": "sums", "mean": "means", "min": "minima", "max": "maxima"}
_MIX = re.compile(r"prob(s?\.?|abilit.*)|priors?|(optimal )?mix|[pq]\*?")
_ROW, _COLUMN = 0, 1
_LINES = ("row", "column")
# A line with this many different values is unlikely to sum up the others by chance.
_MANY_VALUES = 3


def without_margins(
    table: Labelled, choices: Choices, number: Callable[[Any], Fraction] = to_fraction, square: bool = False
) -> Labelled:
    """A margin is set aside if its label and its values both show it. If only one of them does, the user says.

    `square` is for a table that must end up square, so that its shape is a third sign.
    """
    if choices.says("drop-margins") is False or not table.entries:
        return table
    body = _Body(table, number)
    dropped = body.drop_named(choices) + body.drop_unnamed(choices, square)
    if not square and (mix := body.mix()):
        raise InputError(
            f"{mix} looks like a mix of the actions. Remove it, or give --read keep-margins if it is an action"
        )
    height, width = body.size
    if (height, width) != (len(table.entries), len(table.entries[0])):
        table = replace(
            table,
            entries=[row[:width] for row in table.entries[:height]],
            rows=table.rows and table.rows[:height],
            columns=table.columns and table.columns[:width],
        )
    return table.noting(*dropped)


def _ambiguous(cause: str) -> InputError:
    ways = {"drop-margins": "to set it aside", "keep-margins": "if it is a part of the matrix"}
    return two_readings(cause, ways)


class _Body:
    """The top left part of a table, which shrinks as margins are found."""

    def __init__(self, table: Labelled, number: Callable[[Any], Fraction]) -> None:
        self.entries, self.number = table.entries, number
        self.labels = [None if isinstance(side, range) else side for side in (table.rows, table.columns)]
        self.size = [len(table.entries), len(table.entries[0])]

    def at(self, axis: int, line: int, position: int) -> Rational:
        entry = self.entries[line][position] if axis == _ROW else self.entries[position][line]
        return entry if type(entry) is int else self.number(entry)

    def sums_up(self, axis: int, line: int, kind: str, size: Sequence[int]) -> bool:
        """Whether this row or column is that summary of a body of this size."""
        try:
            return size[axis] > 1 and all(
                self.at(axis, line, k) == _SUMMARIES[kind]([self.at(axis, i, k) for i in range(size[axis])])
                for k in range(size[1 - axis])
            )
        except (InputError, IndexError):  # a faulty entry is refused later, with its place
            return False

    def name(self, axis: int, line: int) -> str:
        labels = self.labels[axis]
        return f"the {_LINES[axis]} {str(labels[line])[:40]!r}" if labels else f"the last {_LINES[axis]}"

    def mix(self) -> str | None:
        """The name of a line whose label and values are those of probabilities written beside the payoffs."""
        for axis, labels in enumerate(self.labels):
            for line, label in enumerate(labels or ()):
                if labels and _MIX.fullmatch(folded(label)) and not are_alike(labels):
                    with suppress(InputError, IndexError):
                        values = [self.at(axis, line, k) for k in range(self.size[1 - axis])]
                        if sum(values) == 1 and all(0 <= value < 1 for value in values):
                            return self.name(axis, line)
        return None

    def drop_named(self, choices: Choices) -> list[str]:
        named = [
            (axis, line, kind)
            for axis, labels in enumerate(self.labels)
            for line, label in enumerate(labels or ())
            if (kind := margin_kind(label))
        ]
        for axis, line, _ in reversed(named):
            if line != self.size[axis] - 1 or not line:
                raise InputError(
                    f"{self.name(axis, line)} looks like a summary, but does not come last. Remove it, or give "
                    '--read keep-margins if it is a part of the matrix (in Python, read="keep-margins")'
                )
            self.size[axis] -= 1
        for axis, line, kind in named:
            if not choices.says("drop-margins") and not self.sums_up(axis, line, kind, self.size):
                raise _ambiguous(
                    f"{self.name(axis, line)} looks like a summary, but does not hold the others' exact {_WORDS[kind]}"
                )
        return [f"Set aside {self.name(axis, line)} as a margin." for axis, line, _ in named]

    def drop_unnamed(self, choices: Choices, square: bool) -> list[str]:
        if not (found := self.unnamed(square)):
            return []
        names = " and ".join(self.name(axis, self.size[axis] - 1) for axis in found)
        kinds = " and ".join(dict.fromkeys(_WORDS[kind] for kind in found.values()))
        if choices.says("drop-margins") or (square and len(found) == 1):
            for axis in found:
                self.size[axis] -= 1
            return [f"Set aside {names}, with the {kinds} of the others."]
        if self.is_unlikely_by_chance(found):
            raise _ambiguous(f"a margin may stand in {names}, where the {kinds} of the others are")
        return [
            f"Kept {names}, though the {kinds} of the others are there; --read drop-margins sets that aside."
        ]

    def unnamed(self, square: bool) -> dict[int, str]:
        """The summary that the last row holds, or the last column, or each."""
        height, width = self.size
        rows, columns = (labels and labels[:count] for labels, count in zip(self.labels, self.size))
        is_square = height == width and (square or bool(rows and columns and matching(rows, columns)))
        for axes in [(_ROW, _COLUMN)] if is_square else [(_ROW, _COLUMN), (_COLUMN,), (_ROW,)]:
            inner = [count - (axis in axes) for axis, count in enumerate(self.size)]
            if min(inner) < 2 or (square and inner[0] != inner[1]):
                continue
            kinds = {
                axis: self.summary(axis, inner, ["sum"] if square else list(_SUMMARIES)) for axis in axes
            }
            if all(kinds.values()):
                return kinds
        return {}

    def summary(self, axis: int, inner: Sequence[int], kinds: Sequence[str]) -> str:
        """Nothing if the line repeats another, as it is then a second name for one action at worst."""
        last = inner[axis]
        kind = next((kind for kind in kinds if self.sums_up(axis, last, kind, inner)), "")
        if kind:
            lines = [[self.at(axis, i, k) for k in range(inner[1 - axis])] for i in range(last + 1)]
            if lines[-1] in lines[:-1]:
                return ""
        return kind

    def is_unlikely_by_chance(self, found: dict[int, str]) -> bool:
        """Whether a label stands out, or the values are beyond the chances of a small game."""
        is_plain = is_binary(entry for row in self.entries for entry in row)
        for axis in found:
            labels = (self.labels[axis] or ())[: self.size[axis]]
            are_unlike = labels and not are_alike(labels)
            if are_unlike and (not is_plain or are_alike(labels[:-1]) or hints_at_margin(labels[-1])):
                return True
        values = [
            self.at(axis, self.size[axis] - 1, k)
            for axis in found
            for k in range(self.size[1 - axis] - (1 - axis in found))
        ]
        are_totals = len(found) == 2 and set(found.values()) == {"sum"} and all(values)
        return not is_plain and (are_totals or len(set(values)) >= _MANY_VALUES)
