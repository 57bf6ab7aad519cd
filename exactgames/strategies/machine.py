"""Strategies as pure state machines, and the parts that many of them share."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, wraps
from inspect import getattr_static, isfunction
from operator import add
from typing import Any
from weakref import WeakSet

from exactgames.exact.balls import Real
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Vector, dot, normalized
from exactgames.model.game import Game
from exactgames.model.question import read_question, to_game
from exactgames.problems.problem import Problem
from exactgames.sets.projection import projector
from exactgames.tables.arguments import to_action, to_proportions
from exactgames.tables.choices import Reading

State = Any
"""Anything hashable; tuples of ints are the quickest."""
Weights = Sequence[int]
"""A mix, as non-negative integers in its proportions. Floats that a user's class returns are scaled to these."""


STATES_CACHED = 5000
"""A replay draws up to 4,096 stages before it checks them, and then asks for their moves again."""

# The methods that each declaration of a strategy speaks of. Overriding one of them withdraws it.
_DECLARED_OF = {
    "additive": ("step",),
    "equally_weighted": ("position",),
    "euclidean": ("squared_distance", "average", "nearest"),
    "vectorized": ("weights",),
    "by_direction": ("weights",),
}
_STEPS_TAKING_LABELS: WeakSet[Callable[..., State]] = WeakSet()


def _taking_labels(method: Any) -> Callable[..., State]:
    """A class's `step`, which is written for indices, as one that takes labels too."""
    by_index: Any = method if isfunction(method) else lambda self, *move: method.__get__(self)(*move)

    @wraps(by_index)
    def step(self: "Strategy", state: State, a: Any, b: Any) -> State:
        if type(a) is not int or not 0 <= a < len(self.rows):
            a = to_action(a, self.rows)
        if type(b) is not int or not 0 <= b < len(self.columns):
            b = to_action(b, self.columns)
        return by_index(self, state, a, b)

    _STEPS_TAKING_LABELS.add(step)
    return step


class Strategy:
    """A strategy of the row player: a mix for each state, and the state that follows each pair of actions.

    A subclass sets `rows` and `columns`, which are labels, and the state `start`. It defines `weights`, `step`
    and `squared_distance` as functions of their arguments alone, so one definition serves a sampled run, a
    recorded history and backward induction. The state also holds whatever the strategy is judged by.
    """

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    start: State

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        step = getattr_static(cls, "step")
        if hasattr(step, "__get__") and step is not Strategy.step and step not in _STEPS_TAKING_LABELS:
            cls.step = _taking_labels(step)  # type: ignore[method-assign]

    @abstractmethod
    def weights(self, state: State) -> Weights:
        """The mix to play, in any proportions. All zeros leave the move free."""

    @abstractmethod
    def step(self, state: State, a: Any, b: Any) -> State:
        """The state after row a and column b. Callers give labels or indices; a subclass receives indices."""

    @abstractmethod
    def squared_distance(self, state: State) -> Real:
        """The square of what the strategy drives to 0: a distance, a regret or a calibration score."""

    def quantities(self, state: State) -> dict[str, Real]:
        """Further numbers that describe the state, by the names they have in formulas and exports."""
        return {}

    def inequalities(self) -> Sequence[Any]:
        """Formulas, `Inequality`s, `Rate`s and `Tail`s to check, beside those registered for the class."""
        return ()

    @cached_property
    def reading(self) -> Reading:
        """Sentences on how the table of its game was read."""
        return getattr(getattr(self, "game", None), "reading", ())

    @property
    def step_by_index(self) -> Callable[[State, int, int], State]:
        """`step` without the look at its arguments, for the engines' loops."""
        step: Any = self.step
        is_wrapped = getattr(step, "__func__", None) in _STEPS_TAKING_LABELS
        return step.__wrapped__.__get__(step.__self__) if is_wrapped else step  # type: ignore[no-any-return]

    def declares(self, name: str) -> bool:
        """Whether a declaration such as `additive` is true, and no method that it speaks of was overridden since.

        The engines then use a formula on arrays in place of those methods.
        """
        for members in map(vars, (self, *type(self).__mro__)):
            if name in members:
                return members[name] is True
            if not members.keys().isdisjoint(_DECLARED_OF[name]):
                break
        return False

    def checked(self, state: State) -> Weights:
        """`weights` as integers. A subclass may give floats or fractions."""
        return to_proportions(self.weights(state), "a strategy's weights", len(self.rows))

    def played(self, state: State) -> Weights:
        """`weights`, with a free move played uniformly."""
        weights = to_proportions(self.weights(state), "a strategy's weights", len(self.rows))
        return weights if any(weights) else (1,) * len(weights)

    def mixed(self, state: State) -> Vector:
        """The probability of each row."""
        return normalized(self.played(state))


class Averaging(Strategy):
    """A strategy judged by the distance from the average of a game's vector payoffs to a target.

    The state is (n, *sums, *memory): the number of stages, the sum of the payoffs in units of 1/denominator,
    and whatever else a subclass keeps by setting `memory` and overriding `remember`. The game may be a
    `Problem` or a table, and the target a set, a formula, or sympy or cvxpy constraints.
    """

    memory: tuple[Any, ...] = ()
    additive = True
    """`step` adds increments[a][b] to (n, *sums)."""
    equally_weighted = True
    """`position` is sums/n."""
    euclidean = True
    """`squared_distance` is that from `position` to the target, in the Euclidean norm."""
    vectorized = False
    """`weights` also works on a state whose entries are arrays, one entry for each of many states."""
    by_direction = False
    """After the first stage, `weights` depends only on the direction from the target to the average."""

    def __init__(self, game: Any, target: Any = None) -> None:
        game, target = read_question(game, target)
        self.game, self.target = game, target
        self.rows, self.columns = game.rows, game.columns
        self.payoffs, self.denominator = game.scaled
        self.summed = slice(1, 1 + game.dimension)
        self.increments = [[(1, *payoff) for payoff in row] for row in self.payoffs]
        self.projector = projector(target)

    @cached_property
    def start(self) -> State:
        return (0,) * self.summed.stop + self.memory

    def remembered(self, state: State) -> tuple[Any, ...]:
        """The memory in a state."""
        return state[self.summed.stop :]  # type: ignore[no-any-return]

    def remember(self, state: State, a: int, b: int) -> tuple[Any, ...]:
        """The memory after row a and column b."""
        return ()

    def step(self, state: State, a: int, b: int) -> State:
        summed = tuple(map(add, state, self.increments[a][b]))
        return summed + self.remember(state, a, b) if self.memory else summed

    def position(self, state: State) -> tuple[Sequence[int], int]:
        """The average payoff as integers over a denominator. It is 0 before the first stage."""
        return state[self.summed], state[0] * self.denominator or 1

    def average(self, state: State) -> Vector:
        sums, scale = self.position(state)
        return tuple(Fraction(total, scale) for total in sums)

    def nearest(self, state: State) -> Vector:
        """The point of the target nearest to the average payoff."""
        offset, scale = self.projector.offset(*self.position(state))
        return tuple(z - Fraction(away, scale) for z, away in zip(self.average(state), offset))

    def squared_distance(self, state: State) -> Real:
        return self.projector.squared_distance(*self.position(state))

    def quantities(self, state: State) -> dict[str, Real]:
        return dict(zip(self.game.coordinates, self.average(state)))

    @cached_property
    def by_column(self) -> list[list[tuple[int, ...]]]:
        """`payoffs` by column, coordinate and row."""
        return [list(zip(*column)) for column in zip(*self.payoffs)]

    @cached_property
    def squared_norm(self) -> Fraction:
        """M², the largest squared norm of a payoff."""
        return Fraction(max(dot(g, g) for row in self.payoffs for g in row), self.denominator**2)


def game_as_given(game: Any) -> Game:
    """For a strategy that builds its own vector game: of a `Problem` with a question, the table that it asks about."""
    if isinstance(game, Problem) and game.reduction and game.reduction.given:
        given = game.reduction.given
        if game.reduction.given_as_losses:  # strategies maximise
            given = Game([[-loss for (loss,) in row] for row in given.payoffs], given.rows, given.columns)
        return given.with_reading(game.reading)
    return to_game(game)


def required(option: Any, name: str) -> Any:
    """An option that has no default, but follows the target, which a `Problem` makes optional."""
    if option is None:
        raise InputError(f"needs the option {name}")
    return option
