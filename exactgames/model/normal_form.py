"""Games of any number of players, in normal form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from typing import Any

from exactgames.exact.errors import InputError, located
from exactgames.exact.result import Displayed, Json, to_json_value
from exactgames.exact.vectors import Matrix, Vector
from exactgames.exact.words import plain, point, shown, title_lines
from exactgames.model.game import Game
from exactgames.tables.arguments import to_labels, to_vector
from exactgames.tables.choices import Choices, Reading
from exactgames.tables.containers import Labelled, is_sequence, listed, read_array
from exactgames.tables.payoffs import stacked

MAX_PLAYERS = 64


@dataclass(frozen=True, init=False)
class NormalForm(Displayed):
    """A game in which the actions s1, s2, ... pay payoffs[i][s1][s2]... to the i-th player.

    Methods number the players from 1, or take a player's name. Actions are numbered from 0. `tables[i]` lists
    the i-th player's payoffs in the order of `profiles()`, in which the last player's action changes fastest.

    >>> chicken = NormalForm([[[6, 2], [7, 0]], [[6, 7], [2, 0]]], actions=[["yield", "dare"]] * 2)
    >>> chicken.payoff([1, 0])
    (Fraction(7, 1), Fraction(2, 1))
    >>> chicken.player_game(2).rows
    ('yield', 'dare')
    """

    tables: Matrix
    players: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]
    title: str
    notes: str
    reading: Reading = field(default=(), compare=False, repr=False)

    def __init__(
        self,
        payoffs: Any,
        players: Sequence[str] | None = None,
        actions: Sequence[Sequence[str] | None] | None = None,
        title: str = "",
        notes: str = "",
        reading: Reading = (),
    ) -> None:
        arrays = _entries(payoffs, "payoffs")
        if len(arrays) == 2 and any(hasattr(array, "iloc") for array in arrays):
            both = stacked({f"payoffs[{i}]": array for i, array in enumerate(arrays)}, Choices())
            arrays = [
                replace(both, entries=[[cell[i] for cell in row] for row in both.entries]) for i in (0, 1)
            ]
            own = [None if isinstance(labels, range) else labels for labels in (both.rows, both.columns)]
            actions, reading = actions or own, (*reading, *both.reading)
        if len(arrays) > MAX_PLAYERS:
            raise InputError(f"payoffs: the limit is {MAX_PLAYERS} players")
        shape, part = [], arrays
        for depth in range(len(arrays)):
            part = _entries(part[0], "payoffs" + "[0]" * (depth + 1))
            shape.append(len(part))
        if actions is not None and len(actions) != len(shape):
            raise InputError(f"actions: {len(shape)} lists of labels are needed, one for each player")
        tables = tuple(flattened(array, shape, f"payoffs[{i}]", actions) for i, array in enumerate(arrays))
        labels = tuple(
            to_labels(actions[i] if actions else None, f"actions[{i}]", count, "")
            for i, count in enumerate(shape)
        )
        players = to_labels(players, "players", len(shape), "Player ")
        vars(self).update(tables=tables, players=players, actions=labels)
        vars(self).update(title=title, notes=notes, reading=reading)

    @classmethod
    def from_game(cls, game: Game, title: str = "", notes: str = "") -> "NormalForm":
        """A scalar game as a zero-sum game, or a game with two coordinates as the two players' payoffs."""
        if game.dimension > 2:
            raise InputError(f"payoffs have {game.dimension} coordinates, but there are only two players")
        first = [[cell[0] for cell in row] for row in game.payoffs]
        second = [[cell[1] if cell[1:] else -cell[0] for cell in row] for row in game.payoffs]
        return cls([first, second], None, [game.rows, game.columns], title, notes, game.reading)

    @property
    def shape(self) -> tuple[int, ...]:
        """Each player's number of actions."""
        return tuple(map(len, self.actions))

    def profiles(self) -> Iterator[tuple[int, ...]]:
        """Every choice of one action for each player."""
        return product(*map(range, self.shape))

    def position(self, profile: Sequence[int]) -> int:
        """Where `profile` stands in `profiles()`."""
        if len(profile) != len(self.actions):
            raise InputError(f"a profile needs {len(self.actions)} actions, one for each player")
        position = 0
        for action, labels in zip(profile, self.actions):
            if not 0 <= action < len(labels):
                raise InputError(f"action {action} is not between 0 and {len(labels) - 1}")
            position = position * len(labels) + action
        return position

    def payoff(self, profile: Sequence[int]) -> Vector:
        """What each player receives."""
        position = self.position(profile)
        return tuple(table[position] for table in self.tables)

    def profile_name(self, profile: Sequence[int]) -> str:
        return "(" + ", ".join(shown(labels[action]) for labels, action in zip(self.actions, profile)) + ")"

    def player_index(self, player: int | str) -> int:
        """The place, from 0, of a player given by name or by a number from 1."""
        if isinstance(player, str) and self.players.count(player) == 1:
            return self.players.index(player)
        numbers = [str(i + 1) for i in range(len(self.players))]
        if str(player) not in numbers:
            raise InputError(
                f"player: {player!r} is not a player's name or a number from 1 to {len(numbers)}"
            )
        return numbers.index(str(player))

    def player_game(self, player: int | str = 1) -> Game:
        """The player's own payoff. Nature chooses the others' joint action, in the order of profiles."""
        i = self.player_index(player)
        return self._against_the_others(i, self.tables[i], None)

    def vector_game(self, player: int | str = 1) -> Game:
        """As `player_game`, with everyone's payoffs as the coordinates u1, u2, ..."""
        coordinates = [f"u{i + 1}" for i in range(len(self.players))]
        return self._against_the_others(self.player_index(player), list(zip(*self.tables)), coordinates)

    def _against_the_others(self, i: int, payoffs: Sequence[Any], coordinates: list[str] | None) -> Game:
        rows: list[list[Any]] = [[] for _ in self.actions[i]]
        for profile, payoff in zip(self.profiles(), payoffs):
            rows[profile[i]].append(payoff)
        columns = [" ".join(joint) for joint in product(*self.actions[:i], *self.actions[i + 1 :])]
        return Game(Labelled(rows, reading=self.reading), self.actions[i], columns, coordinates)

    def to_json(self) -> Json:
        payoffs = [nested(table, self.shape) for table in self.tables]
        about = {key: getattr(self, key) for key in ("title", "players", "actions", "shape")}
        return dict(to_json_value(about | {"payoffs": payoffs, "notes": self.notes}))

    def __str__(self) -> str:
        lines = title_lines(self.title)
        for player, labels in zip(self.players, self.actions):
            lines.append(f"{shown(player)}: {', '.join(map(shown, labels))}")
        for profile, payoff in zip(self.profiles(), zip(*self.tables)):
            lines.append(f"{self.profile_name(profile)}: {point(payoff)}")
        return "\n".join(map(plain, lines))


def flattened(array: Any, shape: Sequence[int], name: str, actions: Sequence[Any] | None = None) -> Vector:
    """The numbers array[s1][s2]..., with the last index changing fastest. Labels are matched with `actions`."""
    if actions and (isinstance(array, Labelled) or hasattr(array, "iloc")):
        table = read_array(array, name)
        with located(name):
            array = table.in_order(*actions[:2]).entries
    if len(shape) == 1:
        return to_vector(_entries(array, name), name, shape[0])
    if len(parts := _entries(array, name)) != shape[0]:
        raise InputError(f"{name}: has length {len(parts)}, but length {shape[0]} is needed")
    return tuple(
        value for i, part in enumerate(parts) for value in flattened(part, shape[1:], f"{name}[{i}]")
    )


def nested(values: Sequence[Any], shape: Sequence[int]) -> list[Any]:
    """The inverse of `flattened`."""
    if len(shape) == 1:
        return list(values)
    step = prod(shape[1:])
    return [nested(values[start : start + step], shape[1:]) for start in range(0, len(values), step)]


def _entries(array: Any, name: str) -> Sequence[Any]:
    if not (is_sequence(array) or isinstance(array, Labelled)) or not (entries := listed(array, name)):
        raise InputError(f"{name}: a list is needed here, since there is one index for each player")
    return entries
