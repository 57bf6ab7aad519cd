"""One comparison of the two sides of an inequality, and the count of many."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import Any, Literal, NamedTuple

from exactgames.exact.balls import Ball, Real, compare, sign
from exactgames.exact.errors import InputError, located
from exactgames.exact.numbers import to_fraction
from exactgames.replay.inequality import Inequality, Sides
from exactgames.replay.stage import Stage
from exactgames.strategies.machine import State

Status = Literal["holds", "violated", "vacuous", "undecided"]
History = tuple[tuple[int, int], ...]
_REALS = {int, Fraction, Ball}


class Check(NamedTuple):
    """Both sides of an inequality after n stages, at a row and a column if it ranges over them.

    `holds` is None if the sides are irrational and agree to all the bits that were tried. A violation carries
    the `history` of rows and columns that leads to it.
    """

    name: str
    n: int
    state: State
    left: Real
    right: Real
    slack: Real
    holds: bool | None
    row: int | None = None
    column: int | None = None
    history: History = ()

    def severity(self) -> tuple[Any, ...]:
        """Violations sort first, and then the least slack."""
        return (
            self.holds is not False,
            float(self.slack) if isinstance(self.slack, Ball) else self.slack,
            self.n,
        )


def to_real(value: Any) -> Real:
    """A side as a user's function returned it. A float there has been rounded, so it would decide nothing."""
    if isinstance(value, float):
        raise InputError(
            f"{value} is a float; use Fractions, and sqrt, exp and log from exactgames.exact.balls"
        )
    return value if type(value) is int or isinstance(value, Ball) else to_fraction(value)


def checks_at(inequality: Inequality, at: Stage) -> Iterator[Check]:
    """Each comparison that the inequality asks for at this stage."""
    if at.n < inequality.first:
        return
    columns = range(len(at.strategy.columns))
    ranges = (
        ()
        if inequality.over == "state"
        else (columns,)
        if inequality.over == "columns"
        else (at.support, columns)
    )
    for case in product(*ranges):
        if (check := _check(inequality, at, case)) is not None:
            yield check


def _check(inequality: Inequality, at: Stage, case: tuple[int, ...]) -> Check | None:
    def afresh() -> Sides:
        return inequality.sides(Stage(at.strategy, at.n, at.state, vars(at).get("weights")), *case)  # type: ignore[return-value]

    if (sides := inequality.sides(at, *case)) is None:
        return None
    if not isinstance(sides, tuple | list) or len(sides) != 2:
        raise InputError(f"{inequality.name}: the function must return both sides, as (left, right)")
    left, right = sides
    if not _REALS.issuperset(map(type, sides)):
        with located(inequality.name):
            left, right = map(to_real, sides)
    slack = 0 if left is right else right - left  # one ball for both sides says that they are proved equal
    if (order := sign(slack)) is None:
        left, right, order = compare(afresh)
        slack = right - left
    holds = None if order is None else order == 0 or (order > 0 and not inequality.identity)
    row, column = (None, None, *case)[-2:]
    return Check(inequality.name, at.n, at.state, left, right, slack, holds, row, column)


@dataclass
class Tally:
    """How one inequality fared. It is "vacuous" if it never had anything to say."""

    inequality: Inequality = field(repr=False)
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

    def add(self, count: int, notable: Iterable[Check]) -> None:
        """Take in `count` comparisons, of which `notable` has the tightest and all that are in doubt."""
        self.checks += count
        for check in notable:
            self.undecided += check.holds is None
            if self.tightest is None or check.severity() < self.tightest.severity():
                self.tightest = check
            if check.holds is False and (self.violation is None or check.n < self.violation.n):
                self.violation = check
