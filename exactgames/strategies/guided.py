"""Strategies that play as Blackwell's would on other data: recent payoffs, expected ones, or another game."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from math import ceil, lcm
from operator import add
from typing import Any

from exactgames.exact.balls import Real
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import dot, over_common_denominator
from exactgames.model.game import Game
from exactgames.reductions.averages import activation_game, duration_game, information_game
from exactgames.reductions.reduction import Reduction
from exactgames.sets.projection import BoxProjector
from exactgames.sets.target import Target
from exactgames.strategies.blackwell import Blackwell
from exactgames.strategies.machine import STATES_CACHED, Averaging, State, Weights, required
from exactgames.tables.arguments import to_count, to_table

# Each state holds its whole window.
MAX_MEMORY = 100_000
# Mixes with small denominators, which are the usual ones, are not rounded at all.
_RESOLUTION = lcm(*range(1, 17)) << 8


class Guided(Averaging):
    """It plays the mix of `guide`, whose state is by default its memory."""

    guide: Blackwell

    def guide_state(self, state: State) -> State:
        return self.remembered(state)

    def weights(self, state: State) -> Weights:
        return self.guide.weights(self.guide_state(state))

    def remember(self, state: State, a: int, b: int) -> tuple[Any, ...]:
        return self.guide.step(self.guide_state(state), a, b)  # type: ignore[no-any-return]

    def quantities(self, state: State) -> dict[str, Real]:
        return super().quantities(state) | {"guide_d2": self.guide.squared_distance(self.guide_state(state))}


class Restarts(Guided):
    """Play Blackwell's strategy for `memory` stages, forget them and start again (Perchet 2014, 1.3.7)."""

    def __init__(self, game: Any, target: Any = None, memory: Any = 16) -> None:
        super().__init__(game, target)
        self.guide, self.length = Blackwell(self.game, self.target), to_count(memory, "memory")
        self.memory = self.guide.start

    def remember(self, state: State, a: int, b: int) -> tuple[Any, ...]:
        return super().remember(state, a, b) if (state[0] + 1) % self.length else self.memory


class BoundedMemory(Guided):
    """Steer by the average of the last `memory` payoffs, which Nature can keep away from the target.

    This is Zapechelnyuk's strategy (Perchet 2014, Section 1.3.7). The memory ends with those payoffs.
    """

    def __init__(self, game: Any, target: Any = None, memory: Any = 8, free: Any = None) -> None:
        super().__init__(game, target)
        self.guide = Blackwell(self.game, self.target, free)
        self.length = to_count(memory, "memory", most=MAX_MEMORY)
        self.memory = (*self.guide.start, ())

    def guide_state(self, state: State) -> State:
        return state[self.summed.stop : -1]

    def remember(self, state: State, a: int, b: int) -> tuple[Any, ...]:
        summed, window = super().remember(state, a, b), (*state[-1], self.increments[a][b])
        if len(window) > self.length:
            return (*(total - old for total, old in zip(summed, window[0])), window[1:])
        return (*summed, window)


class OnExpectedPayoffs(Blackwell):
    """Blackwell's strategy on the expected payoffs γ = g(x, b), with x rounded to keep the numbers short.

    The state is (n, *sums of γ, debt): `debt` is Σ 2m·ε_m in units of 1/resolution², for the errors ε_m
    below.
    """

    def __init__(self, game: Game, target: Target, resolution: int) -> None:
        super().__init__(game, target)
        self.resolution, self.memory = resolution, (0,)
        self._rounding = lru_cache(STATES_CACHED)(self._round)

    def position(self, state: State) -> tuple[Sequence[int], int]:
        return state[self.summed], state[0] * self.denominator * self.resolution or 1

    def _round(self, state: State) -> tuple[Weights, int]:
        exact = super().weights(state)
        total = sum(exact := exact if any(exact) else (1,) * len(exact))
        weights = [weight * self.resolution // total for weight in exact]
        weights[weights.index(max(weights))] += self.resolution - sum(weights)
        shift = [new * total - old * self.resolution for new, old in zip(weights, exact)]
        offset, scale = self.projector.offset(*self.position(state))
        harm = max(dot(offset, [dot(shift, values) for values in column]) for column in self.by_column)
        return weights, max(0, ceil(Fraction(harm * self.resolution, scale * total * self.denominator)))

    def weights(self, state: State) -> Weights:
        return self._rounding(state)[0]

    def error(self, state: State) -> Fraction:
        """ε_n: the most that rounding the mix adds to ⟨γ̄ − π, γ − π⟩, itself rounded up."""
        return Fraction(self._rounding(state)[1], self.resolution**2)

    def debt(self, state: State) -> Fraction:
        return Fraction(state[-1], self.resolution**2)

    def step(self, state: State, a: int, b: int) -> State:
        weights, error = self._rounding(state)
        expected = [dot(weights, values) for values in self.by_column[b]]
        return tuple(map(add, state, (1, *expected, 2 * state[0] * error)))


class InLaw(Guided):
    """Steer by the expected payoffs, whose average then approaches on every path (Perchet 2014, 1.3.1).

    Mixes are rounded to multiples of 1/resolution, and the error is carried as the ε_n of Prop 1.7.
    """

    guide: OnExpectedPayoffs

    def __init__(self, game: Any, target: Any = None, resolution: Any = _RESOLUTION) -> None:
        super().__init__(game, target)
        self.guide = OnExpectedPayoffs(self.game, self.target, to_count(resolution, "resolution"))
        self.memory = self.guide.start


class Reduced(Guided):
    """Blackwell's strategy for a reduction's game. The state is the guide's; `position` maps it back."""

    stretch: Fraction
    """The squared distance is at most this many times the guide's."""

    def __init__(self, game: Any, target: Any, build: Callable[..., Reduction], *tables: Any) -> None:
        super().__init__(game, target)
        reduction = build(self.game, self.target, *map(to_table, tables))
        self.guide = Blackwell(reduction.game, reduction.target)
        self.start, self.increments = self.guide.start, self.guide.increments

    def guide_state(self, state: State) -> State:
        return state

    def share(self, state: State) -> Fraction:
        """What the distance is multiplied by before it is compared with the guide's."""
        return Fraction(1)


class Durations(Reduced):
    """Approach with the average over time, when a stage lasts durations[a][b] (Perchet 2014, Prop 1.11)."""

    def __init__(self, game: Any, target: Any = None, durations: Any = None) -> None:
        super().__init__(game, target, duration_game, required(durations, "durations"))
        shortest = min(g[-1] for row in self.guide.game.payoffs for g in row)
        self.stretch = (1 + self.squared_norm) / shortest**2

    def position(self, state: State) -> tuple[Sequence[int], int]:
        return state[self.summed], state[-1] or 1


class Activation(Reduced):
    """Approach a box with each coordinate's average over its active stages (Perchet 2014, Prop 1.9).

    active[a][b] is 0 or 1, for each coordinate or for all. A coordinate that was never active counts as
    inside.
    """

    def __init__(self, game: Any, target: Any = None, active: Any = None) -> None:
        super().__init__(game, target, activation_game, required(active, "active"))
        if not isinstance(box := self.projector, BoxProjector):
            raise InputError("the target must be a box")
        farthest = max((abs(end) for end in (*box.lower, *box.upper) if end), default=0)
        self.stretch = 1 + Fraction(farthest, box.denominator) ** 2

    @cached_property
    def _inside(self) -> list[Fraction]:
        offset, denominator = self.projector.offset((0,) * self.game.dimension, 1)
        return [Fraction(-entry, denominator) for entry in offset]

    def position(self, state: State) -> tuple[Sequence[int], int]:
        averages = zip(state[self.summed], self.remembered(state), self._inside)
        means = [Fraction(total, count) if count else idle for total, count, idle in averages]
        return over_common_denominator(means)

    def share(self, state: State) -> Fraction:
        """The least positive frequency of activation."""
        least = min(filter(None, self.remembered(state)), default=0)
        return Fraction(least, state[0] * self.guide.denominator or 1)


class Information(Reduced):
    """Steer the frequencies of the pairs of actions, without looking at payoffs (Perchet 2014, 1.4.2)."""

    def __init__(self, game: Any, target: Any = None) -> None:
        super().__init__(game, target, information_game)
        self.stretch = self.squared_norm * len(self.rows) * len(self.columns)
        self.by_coordinate = list(zip(*(g for row in self.payoffs for g in row)))

    def position(self, state: State) -> tuple[Sequence[int], int]:
        counts = state[1:]
        return [dot(counts, values) for values in self.by_coordinate], state[0] * self.denominator or 1
