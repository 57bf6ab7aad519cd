"""Grading the value of a zero-sum game, and optimal mixes."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from exactgames.approach.decision import mix_in_words
from exactgames.exact.algebraic import Algebraic
from exactgames.exact.vectors import Vector, dot, normalized
from exactgames.exact.words import plain, text
from exactgames.grading.reading.vectors import is_mix, not_a_mix, unrounded
from exactgames.grading.result import AMBIGUOUS, Grade
from exactgames.limits.deadline import Deadline
from exactgames.model.game import Game
from exactgames.solvers.lp import solve_game


@dataclass(frozen=True)
class ZeroSum:
    """The row player maximises `sign` times the first coordinate, and the column player minimises that."""

    game: Game
    sign: int
    time_limit: float | None

    @cached_property
    def _solution(self) -> tuple[Fraction, Vector, Vector]:
        gains = [[self.sign * g[0] for g in row] for row in self.game.payoffs]
        value, row, column = solve_game(gains, Deadline.after(self.time_limit))
        return self.sign * value, row, column

    def grade_value(self, claimed: Algebraic) -> Grade:
        value, row, column = self._solution
        if not claimed.compare(value):
            return Grade("right", f"the value is {text(value)}.")
        x, y = mix_in_words(row, self.game.rows), mix_in_words(column, self.game.columns)
        is_rounded = claimed.degree == 1 and unrounded(next(claimed.enclosures())[:1]) == (value,)
        why = f"the value is {text(value)}, not {claimed}: the mixes ({x}) and ({y}) both guarantee it."
        return Grade("wrong", why, {"mix": row, "nature": column}, ("rounded",) if is_rounded else ())

    def grade_mix(self, mix: Vector, of_rows: bool, implicit: bool) -> Grade:
        value, name = self._solution[0], "mix" if of_rows else "nature"
        own, others = (self.game.rows, self.game.columns) if of_rows else (self.game.columns, self.game.rows)
        if self._is_optimal(mix, of_rows):
            return Grade("right", f"({mix_in_words(mix, own)}) guarantees the value, {text(value)}.")
        slips = tuple(self._slips(mix, of_rows))
        if implicit and "order" in slips:
            return AMBIGUOUS
        if not is_mix(mix):
            return Grade("wrong", not_a_mix(mix), {name: mix}, slips)
        paid, reply = self._worst(mix, of_rows)
        why = f"against {plain(others[reply])}, ({mix_in_words(mix, own)}) pays {text(paid)}"
        return Grade("wrong", f"{why}, and the value is {text(value)}.", {name: mix}, slips)

    def _worst(self, mix: Vector, of_rows: bool) -> tuple[Fraction, int]:
        """What the mix guarantees, and the best reply to it."""
        lines = zip(*self.game.payoffs) if of_rows else self.game.payoffs
        paid = [(Fraction(dot(mix, [g[0] for g in line])), i) for i, line in enumerate(lines)]
        return min(paid) if of_rows == (self.sign > 0) else max(paid)

    def _is_optimal(self, mix: Vector, of_rows: bool) -> bool:
        return is_mix(mix) and self._worst(mix, of_rows)[0] == self._solution[0]

    def _slips(self, mix: Vector, of_rows: bool) -> Iterator[str]:
        repairs = {
            "not normalised": normalized(mix) if sum(mix) else mix,
            "rounded": unrounded(mix),
            "order": mix[::-1],
        }
        yield from (slip for slip, repaired in repairs.items() if self._is_optimal(repaired, of_rows))
        if len(self.game.rows) == len(self.game.columns) and self._is_optimal(mix, not of_rows):
            yield "other player"
