"""A game with its target, its parameters and the answers that are expected."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from flint import fmpq_poly

from exactgames.checker.games import coordinate_names
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.expressions import Node, evaluate
from exactgames.exact.linear import to_flint
from exactgames.exact.polynomials import Condition
from exactgames.exact.result import Displayed
from exactgames.exact.words import aligned, key_to_coordinates, plain, point, shown, text, title_lines
from exactgames.formulas import Names, coordinate, to_target
from exactgames.formulas.cases import expand
from exactgames.formulas.targets import read_quantity, read_target, target_formula
from exactgames.model.game import Game
from exactgames.model.question import StatedGame
from exactgames.sets.convex import ConvexSet
from exactgames.sets.target import Target
from exactgames.tables.choices import Reading
from exactgames.tables.keys import (
    Keys,
    known_keys,
    map_entries,
    read_labels,
    read_parameters,
    read_text_entry,
    substituted,
)

if TYPE_CHECKING:
    from exactgames.reductions.reduction import Reduction

LABELS = ("rows", "columns", "coordinates")
KEYS = ("title", *LABELS, "payoffs", "target", "question", "parameters", "expect", "notes")
VERDICTS = ("approachable", "excludable", "b_set")
_WIDEST_COLUMN = 60


@dataclass(frozen=True, kw_only=True, repr=False)
class Problem(StatedGame, Displayed):
    """What a problem file says. `target` is None for a bare game, and `source` is the table that was read.

    If the file asks a `question`, such as one on regret, then `reduction` is what its builder made of it, and
    `game` and `target` are the reduction's.

    >>> problem = Problem.from_table({"payoffs": [[1, "2t"]], "target": "z1 <= t", "parameters": {"t": 3}})
    >>> problem.with_parameters(t="1/2").target
    <Polyhedron {2 z1 <= 1}>
    """

    expect: Mapping[str, bool]
    source: Keys
    reduction: "Reduction | None" = None

    @classmethod
    def from_table(cls, table: Keys, parameters: Keys | None = None) -> "Problem":
        """Read the keys of a problem file. `parameters` override the table's own."""
        known_keys(table, KEYS, () if "question" in table else ["payoffs"])
        values = read_parameters(table.get("parameters"), parameters)
        if parameters:
            table = {**table, "parameters": {**table["parameters"], **parameters}}
        game, target, reduction = _read_game(table, values), None, None
        reading = game.reading if game else ()
        if table.get("target") is not None:
            if game is None:
                raise InputError("target: needs `payoffs`")
            with located("target"):
                target = read_target(table["target"], game.coordinates, values)
        if "question" in table or game is None:
            from exactgames.problems.builders import build  # only a table with a question loads them

            reduction = build(table["question"], game, target, values)
            game, target = reduction.game, reduction.target
        return cls(
            title=read_text_entry(table, "title"),
            game=game,
            target=target,
            parameters=values,
            expect=_read_expectations(table.get("expect", {})),
            notes=read_text_entry(table, "notes"),
            source=table,
            reduction=reduction,
        ).with_reading(reading)

    @property
    def reading(self) -> Reading:
        return self.game.reading

    def with_reading(self, reading: Reading) -> "Problem":
        """The problem, with the sentences on how its table was read."""
        if not reading:
            return self
        game = self.game.with_reading(reading)
        return replace(self, game=game, reduction=self.reduction and replace(self.reduction, game=game))

    def with_parameters(self, /, **values: Any) -> "Problem":
        """The same problem, read again at other values of some parameters."""
        return self.from_table(self.source, values)

    def payoff_polynomials(self, name: str) -> list[list[list[fmpq_poly]]]:
        """payoffs[a][b][k] as written, as polynomials in one parameter. Raises InputError if they are not."""
        coordinates, parameters = self._with_free(name, "payoffs")
        variable = {coordinate(len(coordinates)).name: fmpq_poly([0, 1])}

        def polynomial(entry: Any) -> fmpq_poly:
            return evaluate(read_quantity(entry, parameters), variable, lambda v: fmpq_poly([to_flint(v)]))

        table = map_entries(polynomial, self.source["payoffs"], "payoffs")
        return [[cell if isinstance(cell, list) else [cell] for cell in row] for row in table]

    def joint_target(self, name: str) -> Target:
        """{(z, t) : z is in the target, as written, when the parameter is t}. It may not be convex."""
        return to_target(*self._joint_formula(name))

    def joint_condition(self, name: str) -> Condition:
        """`joint_target` as polynomial conditions. Both raise InputError where there are none."""
        return expand(*self._joint_formula(name))

    def _joint_formula(self, name: str) -> tuple[Node, int]:
        coordinates, parameters = self._with_free(name, "target")
        with located("target"):
            return target_formula(self.source["target"], coordinates, parameters), len(coordinates) + 1

    def _with_free(self, name: str, key: str) -> tuple[Sequence[str], Names]:
        """The coordinates as written, and the parameters when `name` is the variable that follows them."""
        written = _read_game(self.source, self.parameters) if self.reduction else self.game
        if written is None or self.source.get(key) is None:
            raise InputError(f"the problem has no `{key}`")
        if name not in self.parameters:
            raise unknown("parameter", name, self.parameters)
        values: dict[str, Node] = {}
        for other, value in self.source["parameters"].items():
            values[other] = coordinate(written.dimension) if other == name else read_quantity(value, values)
        return written.coordinates, values

    def to_json(self) -> dict[str, Any]:
        game, target = self.game, self.target
        return {
            "title": self.title,
            **{key: list(getattr(game, key)) for key in LABELS},
            "payoffs": [[list(map(text, payoff)) for payoff in row] for row in game.payoffs],
            "approaching_player": "row",
            "question": self.reduction and self.reduction.question,
            "target": target and target.to_json(),
            "target_in_words": target and target.describe(coordinate_names(game.coordinates)),
            "parameters": {name: text(value) for name, value in self.parameters.items()},
            "expect": dict(self.expect),
            "notes": self.notes,
        }

    def __str__(self) -> str:
        return "\n".join(map(plain, self._lines()))

    def __repr__(self) -> str:
        shape = f"{len(self.game.rows)} x {len(self.game.columns)} game in dimension {self.game.dimension}"
        return f"<Problem {self.title!r}: a {shape}>" if self.title else f"<Problem: a {shape}>"

    def _lines(self) -> Iterator[str]:
        game, names = self.game, coordinate_names(self.game.coordinates)
        yield from title_lines(self.title)
        if self.reduction:
            yield f"Question: {self.reduction.question}"
            yield self.reduction.step
        yield f"The row player approaches; Nature chooses a column. Payoffs ({', '.join(names)}):"
        yield from ("", *_payoff_lines(game), "", *key_to_coordinates(game.coordinates))
        if self.target is None:
            yield "Target: none"
        else:
            kind = "convex" if isinstance(self.target, ConvexSet) else "not taken to be convex"
            yield f"Target ({kind}): {self.target.describe(names)}"
        if self.parameters:
            values = (f"{shown(name)} = {text(value)}" for name, value in self.parameters.items())
            yield f"Parameters: {', '.join(values)}"
        if self.expect:
            yield "Expected: " + ", ".join(f"{key} = {str(v).lower()}" for key, v in self.expect.items())
        # Notes are indented, so that none passes for a target.
        for k, line in enumerate(self.notes.strip().splitlines()):
            yield f"{'' if k else 'Notes:':<6} {line}".rstrip()


def _read_game(table: Keys, parameters: Mapping[str, Fraction]) -> Game | None:
    if "payoffs" not in table:
        known_keys(table, [key for key in KEYS if key not in LABELS])
        return None
    labels = (read_labels(table.get(key), key) for key in LABELS)
    return Game(substituted(table["payoffs"], parameters, "payoffs"), *labels)


def _read_expectations(table: Any) -> dict[str, bool]:
    with located("expect"):
        for key, value in known_keys(table, VERDICTS).items():
            if not isinstance(value, bool):
                raise InputError(f"{key}: must be true or false, without quotes")
    return dict(table)


def _payoff_lines(game: Game) -> Iterator[str]:
    cells = [["", *map(shown, game.columns)]]
    for label, row in zip(game.rows, game.payoffs):
        cells.append([shown(label), *(point(payoff) if payoff[1:] else text(payoff[0]) for payoff in row)])
    return (f"  {line}".rstrip() for line in aligned(cells, _WIDEST_COLUMN))
