"""The game that answers are graded against."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from exactgames.approach.decide import decide
from exactgames.approach.decision import Decision, mix_in_words
from exactgames.checker.sets import Form
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Vector
from exactgames.exact.words import point, relation, text
from exactgames.grading.reading.vectors import VectorReader
from exactgames.grading.values import ZeroSum
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.model.game import Game
from exactgames.problems.problem import Problem
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.solvers.lp import solve_game

if TYPE_CHECKING:
    from exactgames.approach.nonconvex.bsets.decide import BSet
    from exactgames.grading.thresholds import Parameter

_AMPLE_SECONDS = 30  # a decision is begun with this much time left, however long the limit is
_NAMED_COORDINATES = 6  # a longer payoff is written without the names, to fit on a line


@dataclass(frozen=True)
class Exercise:
    """What is the same for every answer. The problem's own decision is made once, if it is needed."""

    problem: Problem
    player: int
    time_limit: float | None
    _varied: dict[str, "Parameter"] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def game(self) -> Game:
        return self.problem.game.for_player(self.player)

    @property
    def target(self) -> Target:
        return self.problem.required_target()

    @property
    def parameters(self) -> Mapping[str, Fraction]:
        return self.problem.parameters

    def parameter(self, name: str) -> "Parameter":
        from exactgames.grading.thresholds import Parameter

        if self.player != 1:
            raise InputError("thresholds are checked for the row player only")
        return self._varied.setdefault(name, Parameter(self.problem, name))

    @cached_property
    def zero_sum(self) -> ZeroSum | None:
        """The game, if it has numbers for payoffs, or no target and two payoffs of constant sum.

        The player minimises if the target bounds the payoff from above only.
        """
        target, cells = self.problem.target, [g for row in self.game.payoffs for g in row]
        is_constant_sum = target is None and self.game.dimension == 2 and len(set(map(sum, cells))) == 1
        if self.game.dimension != 1 and not is_constant_sum:
            return None
        is_cost = isinstance(target, Polyhedron) and not target.is_empty and target.support([-1]) is None
        return ZeroSum(self.game, -1 if is_cost else 1, self.time_limit)

    @property
    def is_unusual(self) -> bool:
        """Whether the table's rows minimise, so that a student may mean the other value."""
        return self.zero_sum is not None and (self.zero_sum.sign == 1) != (self.player == 1)

    @cached_property
    def decision(self) -> Decision:
        return self.decide(self.game, self._fair_time())

    def _fair_time(self) -> float | None:
        """A decision is kept for every answer, so it is not begun in the last moments of one."""
        limit = self.time_limit
        if limit is not None and Deadline.after(limit).remaining < min(limit / 2, _AMPLE_SECONDS):
            raise OutOfTime
        return limit

    def decide(self, game: Game, time_limit: float | None) -> Decision:
        """Ctrl-C stops the grading, rather than leaving one answer undecided."""
        if (decision := decide(game, self.target, time_limit=time_limit)).interrupted:
            raise KeyboardInterrupt
        return decision

    @cached_property
    def b_set(self) -> "BSet":
        from exactgames.approach.nonconvex.bsets.decide import bset

        return bset(self.game, self.target, time_limit=self._fair_time())

    @property
    def needs_a_response(self) -> bool:
        """Whether the target is approachable, but by no fixed mix."""
        response = getattr(self.decision, "response", None)
        return isinstance(self.target, Polyhedron) and response is not None and response.fixed is None

    @cached_property
    def rows(self) -> VectorReader:
        return VectorReader(self.game.rows, ("x", "row", "action", "machine"))

    @cached_property
    def columns(self) -> VectorReader:
        return VectorReader(self.game.columns, ("y", "column", "action"))

    @cached_property
    def space(self) -> VectorReader:
        return VectorReader(self.game.coordinates, ("e", "p", "z"), is_mix=False)

    def row_mix(self, mix: Vector) -> str:
        return f"({mix_in_words(mix, self.game.rows)})"

    def column_mix(self, mix: Vector) -> str:
        return f"({mix_in_words(mix, self.game.columns)})"

    def paid(self, payoff: Vector) -> str:
        return f"({', '.join(f'{name} = {text(z)}' for name, z in zip(self.game.coordinates, payoff))})"

    def outside(self, payoff: Vector) -> str:
        """That a payoff is not in the target, with the inequality that it breaks if the target has facets."""
        form = self.target.separate(payoff) if isinstance(self.target, Polyhedron) else None
        paid = self.paid(payoff) if len(payoff) <= _NAMED_COORDINATES else point(payoff)
        if form and any(form[:-1]):
            return f"{paid}, which breaks {relation(form, self.game.coordinates)}"
        return f"{paid}, which is outside the target"

    @cached_property
    def misreadings(self) -> list[tuple[str, Game]]:
        """The games that someone may have solved in place of this one, each with the name of the slip."""
        payoffs = self.game.payoffs
        mirrored = [row[::-1] for row in payoffs]
        games = [("order", Game(table)) for table in (payoffs[::-1], mirrored, mirrored[::-1])]
        if len(self.game.rows) == len(self.game.columns):
            games.insert(0, ("transposed", self.game.transposed()))
        return games

    @cached_property
    def facets_are_approachable(self) -> bool:
        """Whether the target has several inequalities, and each alone can be met whatever Nature plays."""
        target = self.target
        if not isinstance(target, Polyhedron) or target.auxiliary or len(target.inequalities) < 2:
            return False
        slacks = ([[slack(f, g) for g in row] for row in self.game.payoffs] for f in target.inequalities)
        return all(solve_game(matrix).value >= 0 for matrix in slacks)


def slack(form: Form, payoff: Vector) -> Fraction:
    return sum(map(Fraction.__mul__, payoff, form), Fraction(form[-1]))
