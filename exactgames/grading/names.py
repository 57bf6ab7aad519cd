"""The names under which an answer refers to the weights of Nature's mix."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from exactgames.exact.errors import InputError
from exactgames.exact.expressions import Node, substitute
from exactgames.grading.formulas import branches, free_weights
from exactgames.grading.reading.claims import Witness
from exactgames.grading.reading.vectors import Typed, VectorReader
from exactgames.grading.setting import Setting


class NatureNames:
    """y1, y_L, y(L), L and their like, and the student's own `letters`."""

    def __init__(self, setting: Setting) -> None:
        self.columns, self.parameters, self.size = (
            setting.columns,
            setting.parameters,
            len(setting.game.columns),
        )
        self.letters: dict[str, int] = {}

    @property
    def lone(self) -> set[str]:
        """The letters that stand for the chance of the first of two columns, though nothing says so."""
        taken = {*self.columns.aliases, *self.parameters, *self.letters}
        return {"y", "p", "q"} - taken if self.size == 2 else set()

    def define(self, entries: Sequence[Node]) -> bool:
        """Take the letters of y = (q, 1 - q). False if the entries are then not the weights of every mix."""
        used = {name for entry in entries for name in entry.names}
        known = self.columns.counting_as(used).aliases
        self.letters |= {e.name: i for i, e in enumerate(entries) if e.name and e.name not in known}
        y = free_weights(self.size)
        try:
            values = self.values(y, used)
            found = branches(
                [substitute(entry, values) - weight for entry, weight in zip(entries, y)], self.size
            )
        except InputError:
            return False
        return len(found) == 1 and all(top.is_zero() for top in found[0].tops)

    def values(self, y: Sequence[Node], used: Collection[str]) -> dict[str, Fraction | Node]:
        """What each name stands for at the mix y."""
        places = self.columns.counting_as(used).aliases | {f"y__{i}": i for i in range(self.size)}
        own = self.letters | dict.fromkeys(self.lone, 0)
        weights: dict[str, Fraction | Node] = {name: y[i] for name, i in places.items()}
        return weights | dict(self.parameters) | {name: y[i] for name, i in own.items()}

    def spelled(self, written: str) -> str:
        """With y(L) and y[column 1] under names that a formula can hold."""

        def name(match: re.Match[str]) -> str:
            label = match[1].strip("\"'")
            if label.isdigit():  # whether positions count from 0 is seen later
                return f"y_{label}"
            return match[0] if (i := self.columns.aliases.get(f"y_{label}")) is None else f"y__{i}"

        return re.sub(r"(?<![^\W\d])y[(\[]([^()\[\]]+)[)\]]", name, written)

    def entries(self, reader: VectorReader, witness: Witness) -> Typed:
        def spelled(entry: object) -> object:
            return self.spelled(entry) if isinstance(entry, str) else entry

        written = witness.written
        if isinstance(written, Mapping):
            written = {label: spelled(entry) for label, entry in written.items()}
        elif isinstance(written, list):
            written = list(map(spelled, written))
        typed = reader.typed(replace(witness, written=spelled(written)))
        if typed.implicit and typed.entries[0].name in self.columns.labels:
            raise InputError(f"{typed.entries[0].name!r} is an action of Nature, not a mix of the player")
        return typed
