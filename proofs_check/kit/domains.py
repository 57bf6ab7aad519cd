"""What a statement is about: its named instances, how to read a user's own, and how to draw random ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from exactgames import Game, InputError, Problem, Target, load_problem, read_chain
from exactgames.exact.balls import written

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Arguments = tuple[Any, ...]
Draw = Callable[[], "SearchStrategy[Arguments]"]


class Instance(NamedTuple):
    """The arguments of one call of a check, under a name."""

    name: str
    arguments: Arguments

    def __str__(self) -> str:
        return "; ".join(map(_describe, self.arguments))


def instance(name: str, *arguments: Any) -> Instance:
    """Such as `instance("pennies", game, target)`."""
    return Instance(name, arguments)


def _describe(part: Any) -> str:
    if isinstance(part, Game):
        return "payoffs " + _describe([[g[0] if len(g) == 1 else g for g in row] for row in part.payoffs])
    if isinstance(part, list | tuple):
        return "[" + ", ".join(map(_describe, part)) + "]"
    if isinstance(part, Target):
        return f"target {part}"
    return written(part) if isinstance(part, Fraction) else str(part)


@dataclass(frozen=True)
class UserFile:
    """A file or a gallery example, with the options for reading it."""

    name: str
    parameters: Mapping[str, Any] | None = None
    rationalize: bool = False

    @cached_property
    def problem(self) -> Problem:
        return load_problem(self.name, parameters=self.parameters, rationalize=self.rationalize)


@dataclass(frozen=True)
class Domain:
    """Named instances of one kind. `read` serves `--problem` and `draw` serves `--search`, where they exist."""

    instances: tuple[Instance, ...]
    read: Callable[[UserFile], Arguments] | None = None
    draw: Draw | None = None


def problems(*instances: Instance, draw: Draw | None = None) -> Domain:
    """For a check that takes (game, target). `draw` replaces the default of small games and targets."""

    def read(file: UserFile) -> Arguments:
        return file.problem.game, file.problem.required_target()

    return Domain(instances, read, draw or drawn("problems"))


def convex_problems(*instances: Instance) -> Domain:
    """`problems`, for which a search draws convex targets only."""
    return problems(*instances, draw=drawn("problems", convex=True))


def vector_games(*instances: Instance) -> Domain:
    """For a check that takes (game,), with payoffs of any dimension."""
    return Domain(instances, lambda file: (file.problem.game,), drawn("games"))


def scalar_games(*instances: Instance, draw: Draw | None = None) -> Domain:
    """For a check that takes (game,), with one number in each cell. Random ones pay 0, 1/2 or 1."""

    def read(file: UserFile) -> Arguments:
        game = file.problem.game
        if game.dimension != 1:
            raise InputError(f"{file.name}: this statement is about games with one number in each cell")
        return (game,)

    return Domain(instances, read, draw or drawn("scalar_games"))


def chains(*instances: Instance) -> Domain:
    """For a check that takes (matrix,), a square table of non-negative fractions."""

    def read(file: UserFile) -> Arguments:
        chain = read_chain(file.name, parameters=file.parameters, rationalize=file.rationalize).chain
        if chain.symbols:
            raise InputError(f"{file.name}: the chain has symbols; give them values with --set")
        states = range(len(chain.states))
        return (tuple(tuple(chain.entry(i, j) for j in states) for i in states),)

    return Domain(instances, read, drawn("chains"))


def drawn(name: str, **options: Any) -> Draw:
    """The strategy of `proofs_check.testing` with this name, imported only when a search asks for it."""

    def draw() -> "SearchStrategy[Arguments]":
        from proofs_check.kit import random_instances

        strategy: SearchStrategy[Any] = getattr(random_instances, name)(**options)
        return strategy if name.endswith("problems") else strategy.map(lambda value: (value,))

    return draw
