"""The game of a certificate."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from .reading import Rational, dot, items, over_common_denominator, require, vector
from .wording import LETTERS, look

LARGEST_GAME_IN_WORDS = 200
_NAME = re.compile(f"[{LETTERS}][0-9{LETTERS}]*")


class Game(NamedTuple):
    """g(a, b) = payoffs[a][b] / denominator. The player who approaches chooses a; Nature chooses b."""

    payoffs: Sequence[Sequence[Sequence[int]]]
    denominator: int

    @classmethod
    def from_entries(cls, entries: Sequence[int], denominator: int, columns: int, dimension: int) -> "Game":
        cells = list(zip(*[iter(entries)] * dimension))
        return cls([cells[start : start + columns] for start in range(0, len(cells), columns)], denominator)

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.payoffs), len(self.payoffs[0]), len(self.payoffs[0][0])

    def against(self, nature: Sequence[Rational]) -> list[list[Fraction]]:
        """g(a, y) for each action a of the player."""
        weights, scale = over_common_denominator(nature)
        scale *= self.denominator
        return [[Fraction(dot(weights, values), scale) for values in zip(*row)] for row in self.payoffs]

    def transposed(self) -> "Game":
        return Game(list(zip(*self.payoffs)), self.denominator)


class Setting(NamedTuple):
    """A certificate's game, turned so that its player chooses rows, and the words for it."""

    game: Game
    player: str
    coordinates: list[str]
    description: str


def read_setting(problem: Any) -> Setting:
    table = items(problem["payoffs"])
    rows, columns, dimension = len(table), len(table[0]), len(table[0][0])
    require(dimension, "payoffs have no coordinates")
    written = [entry for row in table for cell in items(row, columns) for entry in items(cell, dimension)]
    entries, denominator = over_common_denominator(vector(written))
    game = Game.from_entries(entries, denominator, columns, dimension)

    description = f"the {rows} x {columns} game with payoffs "
    if len(entries) <= LARGEST_GAME_IN_WORDS:
        lines = (", ".join("(" + ", ".join(cell) + ")" for cell in row) for row in table)
        description += "[" + "; ".join(lines) + "]"
    else:
        description += f"in dimension {dimension} that the certificate lists"
    player = problem["player"]
    require(type(player) is int and player in (1, 2), "the player must be 1 or 2")
    names = coordinate_names(items(problem["coordinates"], dimension))
    if names != _numbered(dimension):  # else z2 could name the first coordinate unnoticed
        description += f" and coordinates ({', '.join(names)})"
    if player == 1:
        return Setting(game, "row player", names, description)
    return Setting(game.transposed(), "column player", names, description)


def coordinate_names(labels: Sequence[str]) -> list[str]:
    """Labels are not part of the proof, so they are used only if they cannot change how a formula reads."""
    if len({*map(look, labels)}) == len(labels) and all(map(_NAME.fullmatch, labels)):
        return list(labels)
    return _numbered(len(labels))


def _numbered(count: int) -> list[str]:
    return [f"z{i + 1}" for i in range(count)]
