"""A point of a play, as inequalities see it."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from operator import attrgetter, sub
from typing import Any

from exactgames.exact.balls import STEADY, Ball, Real, to_arb, written
from exactgames.exact.vectors import Vector, dot, normalized, over_common_denominator
from exactgames.strategies.machine import State, Weights


class Stage:
    """The position after n stages, in which the strategy is about to play `mix`.

    `average`, `nearest` and `payoff` are there for strategies that average vector payoffs. `row` and `column`
    are the last actions, on a stage that came from `after`.
    """

    row: int
    column: int

    def __init__(self, strategy: Any, n: int, state: State, weights: Weights | None = None) -> None:
        self.strategy, self.n, self.state = strategy, n, state
        self._next: dict[tuple[int, int], Stage] = {}
        if weights is not None:
            self.weights = weights

    @cached_property
    def weights(self) -> Weights:
        """`mix` as integers in the same proportions."""
        return self.strategy.played(self.state)  # type: ignore[no-any-return]

    @cached_property
    def mix(self) -> Vector:
        return normalized(self.weights)

    @cached_property
    def support(self) -> list[int]:
        return [a for a, weight in enumerate(self.weights) if weight]

    @cached_property
    def squared_distance(self) -> Real:
        return self.strategy.squared_distance(self.state)  # type: ignore[no-any-return]

    @cached_property
    def average(self) -> Vector:
        return self.strategy.average(self.state)  # type: ignore[no-any-return]

    @cached_property
    def nearest(self) -> Vector:
        return self.strategy.nearest(self.state)  # type: ignore[no-any-return]

    @cached_property
    def offset(self) -> Vector:
        """ḡ − π."""
        return tuple(map(sub, self.average, self.nearest))

    @property
    def payoff(self) -> Vector:
        return self.strategy.game.payoffs[self.row][self.column]  # type: ignore[no-any-return]

    def after(self, a: int, b: int) -> "Stage":
        """The next stage, if row a and column b are played."""
        if (then := self._next.get((a, b))) is None:
            then = self._next[a, b] = Stage(self.strategy, self.n + 1, self.strategy.step(self.state, a, b))
            then.row, then.column = a, b
        return then

    def expect(self, value: Callable[["Stage"], Real], b: int) -> Real:
        """The exact conditional expectation of a function of the next stage, if Nature plays column b."""
        return self.mean([value(self.after(a, b)) for a in self.support])

    def mean(self, values: Sequence[Any]) -> Real:
        """The expectation under the mix of one value for each row of `support`."""
        weights = [self.weights[a] for a in self.support]
        if Ball in map(type, values):
            with STEADY:  # once for the whole sum
                return Ball(dot(weights, map(to_arb, values)) / sum(weights))
        numerators, denominator = over_common_denominator(values)
        return Fraction(dot(weights, numerators), denominator * sum(weights))

    def expected_square(self, b: int) -> Real:
        """E d² at the next stage."""
        return self.expect(lambda then: then.squared_distance, b)

    def expected_payoff(self, b: int) -> Vector:
        """g(x, b)."""
        scale = sum(self.weights) * self.strategy.denominator
        return tuple(Fraction(dot(self.weights, values), scale) for values in self.strategy.by_column[b])

    def expected_along(self, vector: Sequence[Fraction], b: int) -> Fraction:
        """E⟨vector, g⟩."""
        (direction, scale), payoffs = over_common_denominator(vector), self.strategy.payoffs
        total = sum(self.weights[a] * dot(direction, payoffs[a][b]) for a in self.support)
        return Fraction(total, scale * sum(self.weights) * self.strategy.denominator)

    def expected_norm(self, b: int) -> Fraction:
        """E‖g‖²."""
        squares = [dot(row[b], row[b]) for row in self.strategy.payoffs]
        return Fraction(dot(self.weights, squares), sum(self.weights) * self.strategy.denominator**2)

    def read(self, number: Callable[[State], Any]) -> Any:
        """A rational function of the state. Vectorized inequalities reach the state in this way only."""
        return number(self.state)

    def __repr__(self) -> str:
        return f"<Stage {self.n}, squared distance {written(self.squared_distance)}>"


SQUARED_DISTANCE: Callable[[Stage], Real] = attrgetter("squared_distance")
"""The default quantity of a rate. The engines know it by identity, and compute it on arrays."""
