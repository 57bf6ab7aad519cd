"""Checking inequalities stage by stage, and keeping count."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from exactgames.exact.balls import Real, compare, enclosure, sign
from exactgames.replay.inequality import Inequality
from exactgames.replay.stage import Stage

Status = Literal["holds", "violated", "vacuous", "undecided"]


@dataclass(frozen=True)
class Check:
    """Both sides of an inequality after n stages, at a row and a column if it ranges over them."""

    name: str
    n: int
    left: Real
    right: Real
    holds: bool | None
    row: int | None = None
    column: int | None = None
    history: tuple[tuple[int, int], ...] = ()

    @property
    def slack(self) -> Real:
        return self.right - self.left


def checks_at(inequality: Inequality, at: Stage) -> Iterator[Check]:
    if at.n < inequality.first:
        return
    columns = range(len(at.strategy.columns))
    cases: list[Any] = [()]
    if inequality.over != "state":
        cases = (
            [(b,) for b in columns]
            if inequality.over == "columns"
            else [(a, b) for a in at.support for b in columns]
        )
    for case in cases:
        if (sides := inequality.sides(at, *case)) is None:
            continue
        left, right = sides
        order = sign(right - left)
        if order is None:
            left, right, order = compare(
                lambda: inequality.sides(Stage(at.strategy, at.n, at.state, at.weights), *case)
            )
        holds = None if order is None else order == 0 or (order > 0 and not inequality.identity)
        yield Check(inequality.name, at.n, left, right, holds, *(None, None, *case)[-2:])


@dataclass
class Tally:
    """How one inequality fared."""

    inequality: Inequality
    checks: int = 0
    undecided: int = 0
    tightest: Check | None = None
    violation: Check | None = None

    @property
    def status(self) -> Status:
        return (
            "violated"
            if self.violation
            else "undecided"
            if self.undecided
            else "holds"
            if self.checks
            else "vacuous"
        )

    def examine(self, at: Stage) -> None:
        for check in checks_at(self.inequality, at):
            self.checks += 1
            self.undecided += check.holds is None
            if self.tightest is None or enclosure(check.slack)[0] < enclosure(self.tightest.slack)[0]:
                self.tightest = check
            if check.holds is False and not self.violation:
                self.violation = check
