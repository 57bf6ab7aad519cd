"""Two-player games with vector payoffs."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from exactgames.checker.games import Game as IntegerGame
from exactgames.exact.errors import InputError, located
from exactgames.exact.result import Displayed
from exactgames.exact.vectors import Matrix, Vector, dot, over_common_denominator
from exactgames.tables.arguments import to_labels, to_played_mix, to_vector
from exactgames.tables.choices import Read, Reading, to_choices
from exactgames.tables.containers import is_sequence, listed
from exactgames.tables.payoffs import read_payoffs


@dataclass(frozen=True, init=False)
class Game(Displayed):
    """A game in which row a and column b pay the vector payoffs[a][b]. A bare number is a vector of length 1.

    The row player approaches, and Nature chooses the column. `payoffs` is any table, or a tuple with a matrix for
    each coordinate. Its own labels are kept, or matched with those given. `read` chooses between two readings,
    and `reading` says what was interpreted.

    >>> Game([[[1, 0], [0, 0]], [[0, 0], [0, 1]]]).payoff(["1/2", "1/2"], [1, 0])
    (Fraction(1, 2), Fraction(0, 1))
    """

    payoffs: tuple[Matrix, ...]
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    coordinates: tuple[str, ...]
    reading: Reading = field(default=(), compare=False, repr=False)

    def __init__(
        self,
        payoffs: Any,
        rows: Sequence[str] | None = None,
        columns: Sequence[str] | None = None,
        coordinates: Sequence[str] | None = None,
        *,
        read: Read = None,
    ) -> None:
        given = read_payoffs(payoffs, "payoffs", to_choices(read))
        if given.rows is not None or given.columns is not None:
            wanted = (labels if is_sequence(labels) else None for labels in (rows, columns))
            with located("payoffs"):
                given = given.in_order(*wanted)
        object.__setattr__(self, "payoffs", table := _table(given.entries))
        for name, labels, count, prefix in (
            ("rows", rows, len(table), "row "),
            ("columns", columns, len(table[0]), "column "),
            ("coordinates", coordinates, len(table[0][0]), "z"),
        ):
            if labels is None and not isinstance(own := getattr(given, name), range):
                labels = own
            object.__setattr__(self, name, to_labels(labels, name, count, prefix))
        object.__setattr__(self, "reading", given.reading)

    @property
    def dimension(self) -> int:
        return len(self.coordinates)

    @cached_property
    def scaled(self) -> IntegerGame:
        """The payoffs as integers over one denominator, which is how hot loops and the checker take them."""
        entries, denominator = over_common_denominator([v for row in self.payoffs for g in row for v in g])
        return IntegerGame.from_entries(entries, denominator, len(self.columns), self.dimension)

    def __getstate__(self) -> dict[str, Any]:
        """Integers go to another process twenty times as fast as fractions."""
        others = {name: value for name, value in vars(self).items() if name != "payoffs"}
        return others | {"scaled": self.scaled}

    def __setstate__(self, state: dict[str, Any]) -> None:
        payoffs, denominator = state["scaled"]
        fraction = cache(lambda entry: Fraction(entry, denominator))
        table = tuple(tuple(tuple(map(fraction, g)) for g in row) for row in payoffs)
        vars(self).update(state, payoffs=table)

    def against(self, nature: Any) -> Matrix:
        """g(a, y) for each row a, where y is Nature's mix."""
        return tuple(map(tuple, self.scaled.against(to_played_mix(nature, "Nature's mix", self.columns))))

    def payoff(self, mix: Any, nature: Any) -> Vector:
        """The expected payoff g(x, y)."""
        x = to_played_mix(mix, "the player's mix", self.rows)
        return tuple(Fraction(dot(x, values)) for values in zip(*self.against(nature)))

    def with_reading(self, reading: Reading) -> "Game":
        object.__setattr__(game := copy(self), "reading", reading)
        return game

    def transposed(self) -> "Game":
        """The same game as the column player sees it."""
        return Game(list(zip(*self.payoffs)), self.columns, self.rows, self.coordinates)

    def for_player(self, player: int) -> "Game":
        """The game in which `player`, 1 or 2, chooses rows."""
        if player not in (1, 2):
            raise InputError(f"player: must be 1 (rows) or 2 (columns), not {player!r}")
        return self if player == 1 else self.transposed()


def _table(rows: Sequence[Any]) -> tuple[Matrix, ...]:
    if not rows:
        raise InputError("payoffs: a list of rows is needed, with at least one row")
    table: list[Matrix] = []
    dimension = None
    for a, row in enumerate(rows):
        if not is_sequence(row) or not (cells := listed(row, f"payoffs[{a}]")):
            raise InputError(f"payoffs[{a}]: a row is a list of payoffs, one for each column")
        if table and len(cells) != len(table[0]):
            raise InputError(f"payoffs[{a}]: has {len(cells)} columns, but payoffs[0] has {len(table[0])}")
        dimension = dimension or len(to_vector(cells[0], "payoffs[0][0]")) or 1
        table.append(tuple(to_vector(cell, f"payoffs[{a}][{b}]", dimension) for b, cell in enumerate(cells)))
    return tuple(table)
