"""The value of a zero-sum game."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactgames.equilibria.games import certified, player_name
from exactgames.exact.errors import InputError
from exactgames.exact.result import Json, Result
from exactgames.exact.vectors import Vector
from exactgames.exact.words import plain, text
from exactgames.limits.deadline import Deadline
from exactgames.limits.watchdog import time_limited
from exactgames.model.normal_form import NormalForm, nested
from exactgames.model.question import to_normal_form
from exactgames.solvers.lp import solve_game


@dataclass(frozen=True, repr=False)
class Value(Result):
    """The first player gets at least `value` with the mix `row`, and at most that against `column`."""

    game: NormalForm
    value: Fraction
    row: Vector
    column: Vector
    certificate: Json
    evidence = "certificate"

    def content(self) -> Json:
        return {"value": self.value, "row": self.row, "column": self.column}

    def headline(self) -> str:
        return f"The value to {player_name(self.game, 0)} is {text(self.value)}."

    def reasons(self) -> Iterator[str]:
        for i, (labels, mix) in enumerate(zip(self.game.actions, (self.row, self.column))):
            used = (f"{plain(label)}: {text(weight)}" for label, weight in zip(labels, mix) if weight)
            yield f"An optimal mix of {player_name(self.game, i)}: {', '.join(used)}"


@time_limited
def zero_sum_value(game: Any, *, time_limit: float | None = None) -> Value:
    """max_x min_y of the first player's payoff, with an optimal mix for each player (von Neumann 1928).

    `game` is a matrix or `Game` of payoffs to the row player, or a `NormalForm` of two players whose payoffs
    have a constant sum. Past `time_limit` seconds, OutOfTime is raised.

    >>> zero_sum_value([[3, 0], [0, 1]]).value
    Fraction(3, 4)
    """
    form = to_normal_form(game)
    if len(form.players) != 2:
        raise InputError(f"a value needs two players, and this game has {len(form.players)}")
    sums = list(map(Fraction.__add__, *form.tables))
    for profile, total in zip(form.profiles(), sums):
        if total != sums[0]:
            raise InputError(
                f"the game is not zero-sum or constant-sum: the payoffs add up to {text(sums[0])} at "
                f"{form.profile_name((0, 0))}, and to {text(total)} at {form.profile_name(profile)}"
            )
    solved = solve_game(nested(form.tables[0], form.shape), Deadline.after(time_limit))
    return Value(form, *solved, certified("value", form, solved._asdict()))
