"""The game of n stages whose only payoff is the final squared distance (Perchet 2014, Section 1.4.4).

Only the sum of the payoffs so far matters, so backward induction solves one matrix game for each stage and sum.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import add
from typing import Any

from flint import fmpq

from exactgames.approach.decision import mix_in_words
from exactgames.exact.errors import InputError
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.result import Evidence, Json, Result
from exactgames.exact.vectors import Vector
from exactgames.exact.words import rounded, text
from exactgames.limits.deadline import Deadline, OutOfTime, Progress
from exactgames.limits.watchdog import time_limited
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.sets.unions import PolyhedralUnion
from exactgames.solvers.lp import solve_game
from exactgames.tables.arguments import to_count

Total = tuple[int, ...]  # the sum of the payoffs so far, times the game's denominator

MAX_STATES = 1_000_000  # all their values are kept in memory
_MOST_BITS_IN_WORDS = 100  # a longer fraction would not fit on its line


@dataclass(frozen=True)
class OptimalPlay:
    """Optimal mixes after some history, and the value of the rest of the game."""

    value: Fraction
    mix: Vector
    nature: Vector


@dataclass(frozen=True, kw_only=True, repr=False)
class HorizonValue(Result):
    """The value of the game in which the player pays the squared distance from the average payoff of
    `horizon` stages to the target; None if time ran out. `values[n]` holds that of each total after n stages.
    """

    game: Game
    target: Target
    horizon: int
    player: int = 1
    value: Fraction | None = None
    values: Sequence[dict[Total, fmpq]] = ()
    first_play: OptimalPlay | None = None
    evidence: Evidence | None = None

    def play(self, history: Iterable[tuple[int, int]] = ()) -> OptimalPlay:
        """Optimal play after these moves, each the index of the player's action and that of Nature's."""
        if self.value is None:
            raise InputError("the value was not found in time, so there is no optimal play")
        payoffs = self.game.for_player(self.player).scaled.payoffs
        total, moves = (0,) * self.game.dimension, list(history)
        if len(moves) >= self.horizon:
            raise InputError(f"history: the game is over after {self.horizon} stages")
        for a, b in moves:
            if a not in range(len(payoffs)) or b not in range(len(payoffs[0])):
                raise InputError(f"history: ({a}, {b}) is not a pair of actions, counted from 0")
            total = tuple(map(add, total, payoffs[a][b]))
        return _solved(_continuations(payoffs, total, self.values[len(moves) + 1]), Deadline())

    def content(self) -> Json:
        first = self.first_play
        mixes = {"mix": first and first.mix, "nature": first and first.nature}
        return {"value": self.value, "horizon": self.horizon, "player": self.player} | mixes

    def headline(self) -> str:
        stages = "1 stage" if self.horizon == 1 else f"{self.horizon} stages"
        if self.value is None:
            return f"Undecided: the value of the game of {stages} was not found in time."
        if _is_long(self.value):
            near = rounded(self.value, 6, up=True)
            return f"Over {stages} the mean squared distance has a value near {near}."
        return f"Over {stages} the mean squared distance has the value {text(self.value)}."

    def reasons(self) -> Iterator[str]:
        if (first := self.first_play) and not _is_long(first.value):
            played = self.game.for_player(self.player)
            mix, nature = mix_in_words(first.mix, played.rows), mix_in_words(first.nature, played.columns)
            yield f"At the first stage the player's mix is ({mix}), and Nature's is ({nature})."


def _is_long(value: Fraction) -> bool:
    return value.denominator.bit_length() > _MOST_BITS_IN_WORDS


@time_limited
def finite_horizon_value(
    game: Any,
    target: Any = None,
    horizon: int | None = None,
    *,
    time_limit: float | None = 60,
    player: int = 1,
    progress: Progress | None = None,
) -> HorizonValue:
    """min over the player's strategies of max over Nature's of E[d²(average payoff at the horizon, target)].

    The target is weakly approachable exactly when this tends to 0 (Perchet 2014, Def 1.6). It must be a
    polyhedron or a union of polyhedra, for which the value is rational. A `Problem` stands for the game and the
    target, as in `finite_horizon_value(problem, 10)`. At the time limit the value is None.

    >>> finite_horizon_value([[1, -1], [-1, 1]], "z1 = 0", 4).value
    Fraction(1, 4)
    """
    if horizon is None and hasattr(game, "target"):
        target, horizon = None, target
    game, target = read_question(game, target)
    if not isinstance(target, Polyhedron | PolyhedralUnion):
        raise InputError("target: exact values need a polyhedron or a union of polyhedra")
    horizon = to_count(horizon, "horizon")
    deadline, played = Deadline.after(time_limit), game.for_player(player).scaled
    undecided = HorizonValue(game=game, target=target, horizon=horizon, player=player)
    try:
        totals = _totals({tuple(g) for row in played.payoffs for g in row}, horizon, deadline)
        values = [dict[Total, fmpq]() for _ in totals]
        for total in totals[-1]:
            deadline.check()
            average = [Fraction(entry, horizon * played.denominator) for entry in total]
            values[-1][total] = to_flint(target.squared_distance(average))
        for n in reversed(range(horizon)):
            for total in totals[n]:
                deadline.check()
                values[n][total] = _value(_continuations(played.payoffs, total, values[n + 1]), deadline)
            if progress is not None:
                progress(1 - sum(map(len, totals[:n])) / sum(map(len, totals)), f"stage {n + 1}")
        (start,) = totals[0]
        first = _solved(_continuations(played.payoffs, start, values[1]), deadline)
    except (OutOfTime, KeyboardInterrupt):
        return undecided
    return replace(undecided, value=first.value, values=values, first_play=first, evidence="arithmetic")


def _totals(payoffs: set[Total], horizon: int, deadline: Deadline) -> list[set[Total]]:
    """The totals that can be reached after each number of stages."""
    layers, states = [{(0,) * len(next(iter(payoffs)))}], 1
    for n in range(horizon):
        layers.append(set())
        for g in payoffs:
            deadline.check()
            layers[-1].update(tuple(map(add, total, g)) for total in layers[-2])
            # No later layer is smaller than this one.
            if states + len(layers[-1]) * (horizon - n) > MAX_STATES:
                raise InputError(f"horizon: {horizon} stages have more states than the limit of {MAX_STATES}")
        states += len(layers[-1])
    return layers


def _continuations(
    payoffs: Sequence[Sequence[Sequence[int]]], total: Total, later: dict[Total, fmpq]
) -> list[list[fmpq]]:
    return [[later[tuple(map(add, total, g))] for g in row] for row in payoffs]


def _value(costs: list[list[fmpq]], deadline: Deadline) -> fmpq:
    """The value for a row player who minimises. Most states have a saddle point or are 2 x 2."""
    upper = min(map(max, costs))
    if upper == max(map(min, zip(*costs))):
        return upper
    if len(costs) == len(costs[0]) == 2:
        (a, b), (c, d) = costs
        return (a * d - b * c) / (a + d - b - c)
    return to_flint(_solved(costs, deadline).value)


def _solved(costs: list[list[fmpq]], deadline: Deadline) -> OptimalPlay:
    """The usual cases stay in flint, since the costs can have a million digits."""
    rows, columns = list(map(max, costs)), list(map(min, zip(*costs)))
    if min(rows) == max(columns):
        mix, nature = (
            tuple(Fraction(k == line.index(min(rows))) for k in range(len(line))) for line in (rows, columns)
        )
        return OptimalPlay(from_flint(min(rows)), mix, nature)
    if len(rows) == len(columns) == 2:
        (a, b), (c, d) = costs
        x, y = (d - c) / (a + d - b - c), (d - b) / (a + d - b - c)
        mix, nature = (tuple(map(from_flint, (p, 1 - p))) for p in (x, y))
        return OptimalPlay(from_flint(_value(costs, deadline)), mix, nature)
    gain, mix, nature = solve_game([[-from_flint(cost) for cost in row] for row in costs], deadline)
    return OptimalPlay(-gain, mix, nature)
