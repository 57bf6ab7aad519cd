"""Strategies as pure state machines."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from math import gcd
from operator import add
from typing import Any

from flint import fmpz_mat

from exactgames.exact.balls import Real
from exactgames.exact.vectors import Vector, dot, normalized, primitive
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.sets.projection import projector
from exactgames.sets.target import Target
from exactgames.solvers.lp import solve_game
from exactgames.tables.arguments import to_proportions

State = Any
"""Anything hashable; tuples of ints are the quickest."""
Weights = Sequence[int]
"""A mix, as non-negative integers in its proportions. Floats that a user's class returns are scaled to these."""


class Strategy(ABC):
    """A strategy of the row player: a mix for each state, and the state that follows each pair of actions.

    Both are functions of their arguments alone, so one definition serves a sampled run, a recorded history
    and backward induction. The state also holds whatever the strategy is judged by.
    """

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    start: State

    @abstractmethod
    def weights(self, state: State) -> Weights:
        """The mix to play. All zeros mean that the text leaves the move free."""

    @abstractmethod
    def step(self, state: State, a: int, b: int) -> State:
        """The state after row a and column b."""

    @abstractmethod
    def squared_distance(self, state: State) -> Real:
        """The square of what the strategy drives to 0: a distance, a regret or a calibration score."""

    def quantities(self, state: State) -> dict[str, Real]:
        """Further numbers that describe the state, by the names they have in formulas and exports."""
        return {}

    def checked(self, state: State) -> Weights:
        """`weights` as integers. A subclass may give floats or fractions."""
        return to_proportions(self.weights(state), "a strategy's weights", len(self.rows))

    def played(self, state: State) -> Weights:
        """`weights`, with a free move played uniformly."""
        weights = self.checked(state)
        return weights if any(weights) else (1,) * len(weights)

    def mixed(self, state: State) -> Vector:
        """The probability of each row."""
        return normalized(self.played(state))


class Averaging(Strategy):
    """A strategy judged by the distance from the average of a game's vector payoffs to a target.

    The state is (n, *sums, *memory): the number of stages, the sum of the payoffs in units of 1/denominator,
    and whatever else a subclass keeps by setting `memory` and overriding `remember`.
    """

    memory: tuple[Any, ...] = ()
    vectorized = False
    """Whether `weights` also works on a state whose entries are arrays, one entry for each of many states."""

    def __init__(self, game: Game, target: Target) -> None:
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

    def keeps(self, *methods: str) -> bool:
        """Whether these methods are still the ones above, which the engines can run on arrays."""
        return all(
            getattr(getattr(self, name), "__func__", None) is vars(Averaging)[name] for name in methods
        )

    @cached_property
    def squared_norm(self) -> Fraction:
        """M², the largest squared norm of a payoff."""
        return Fraction(max(dot(g, g) for row in self.payoffs for g in row), self.denominator**2)


_DIRECTIONS_KEPT = 2**15


class ProjectedGame:
    """For each direction p, a mix x that minimises the largest ⟨p, g(x, b)⟩ over the columns b."""

    def __init__(self, payoffs: Sequence[Sequence[Sequence[int]]]) -> None:
        self.width = len(payoffs[0])
        self.losses = -fmpz_mat([list(g) for row in payoffs for g in row])
        self._known = lru_cache(_DIRECTIONS_KEPT)(self._solve)

    def mix(self, direction: Sequence[int]) -> Weights:
        """The optimal mix. If there are several, the choice depends on the direction alone."""
        divisor = gcd(*direction) or 1
        return self._known(tuple([entry // divisor for entry in direction]))

    def _solve(self, direction: tuple[int, ...]) -> Weights:
        entries = list(map(int, (self.losses * fmpz_mat(len(direction), 1, list(direction))).entries()))
        return primitive(
            solve_game([entries[i : i + self.width] for i in range(0, len(entries), self.width)]).row
        )
