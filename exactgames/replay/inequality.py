"""Statements about a strategy, each with its source and two sides, and what comes of checking them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from functools import singledispatch
from itertools import product
from typing import Any, Literal, NamedTuple

from exactgames.exact.balls import Ball, Real, compare, sign, to_real
from exactgames.exact.errors import InputError, located, unknown
from exactgames.replay.stage import SQUARED_DISTANCE, Stage
from exactgames.strategies.machine import State, Strategy
from exactgames.strategies.protocol import accepts

Sides = tuple[Real, Real]
_PARAMETERS = {"state": "at", "columns": "at, b", "moves": "at, a, b"}


def _require_function(name: str, function: Any, parameters: str, when: str = "") -> None:
    if not callable(function) or not accepts(function, parameters.count(",") + 1):
        raise InputError(f"{name}: needs a function of ({parameters}){when}")


@dataclass(frozen=True)
class Inequality:
    """left <= right at every stage from `first` on, or left = right if it is an `identity`.

    `over` says what `sides` takes after the stage: nothing ("state"), each column b of Nature ("columns"), or
    each row a that may be played and each column b ("moves"). It returns None where the statement says
    nothing.

    `sides` is `vectorized` if it also runs on many stages at once (see `StageArrays`); a `screen` is a
    floating-point version for that case, with a proved error. A `guided` inequality is about the guide of a
    `Guided` strategy.

    >>> bounded = Inequality("bounded", lambda at: (at.squared_distance, 1), over="state")
    """

    name: str
    sides: Callable[..., Sides | None]
    _: KW_ONLY
    over: Literal["state", "columns", "moves"] = "columns"
    statement: str = ""
    source: str = ""
    first: int = 0
    identity: bool = False
    vectorized: bool = False
    screen: Callable[..., Any] | None = None
    guided: bool = False

    def __post_init__(self) -> None:
        if self.over not in _PARAMETERS:
            raise unknown("value of over", str(self.over), _PARAMETERS)
        _require_function(self.name, self.sides, _PARAMETERS[self.over], f' with over="{self.over}"')


@dataclass(frozen=True)
class Rate:
    """E quantity <= bound(n) at stage n, against every strategy of Nature.

    The bound is vacuous where it reaches `ceiling`, the most that the quantity can be under any play: a
    number, or a function of n. By default it is the largest value after one stage, which is right for a
    convex function of an average.
    """

    name: str
    bound: Callable[[int], Real]
    _: KW_ONLY
    quantity: Callable[[Stage], Real] = SQUARED_DISTANCE
    statement: str = ""
    source: str = ""
    first: int = 1
    ceiling: Real | Callable[[int], Real] | None = None

    def __post_init__(self) -> None:
        _require_function(self.name, self.bound, "n")
        _require_function(self.name, self.quantity, "at", " as its quantity")


@dataclass(frozen=True)
class Tail:
    """P(d_m >= η for some m >= n) <= bound(n, η), against every strategy of Nature. It is vacuous from 1 up.

    `sides(stage, η)` replaces the event by left <= right. A bound of None makes no claim.
    """

    name: str
    bound: Callable[[int, Fraction], Real | None]
    _: KW_ONLY
    sides: Callable[[Stage, Fraction], Sides] | None = None
    statement: str = ""
    source: str = ""

    def __post_init__(self) -> None:
        _require_function(self.name, self.bound, "n, eta")


Bound = Inequality | Rate | Tail
"""Anything that can be claimed of a strategy."""


@singledispatch
def standard_inequalities(strategy: Strategy) -> list[Bound]:
    """What the published proof claims of this strategy, or of the nearest class that it derives from.

    For a class of your own, decorate a function of the strategy with `@standard_inequalities.register(Mine)`.
    """
    return []


CheckStatus = Literal["holds", "violated", "vacuous", "undecided"]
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
        slack = float(self.slack) if isinstance(self.slack, Ball) else self.slack
        return self.holds is not False, slack, self.n


def checks_at(inequality: Inequality, at: Stage) -> Iterator[Check]:
    """Each comparison that the inequality asks for at this stage."""
    if at.n < inequality.first:
        return
    ranges: list[Iterable[int]] = [] if inequality.over == "state" else [range(len(at.strategy.columns))]
    if inequality.over == "moves":
        ranges.insert(0, at.support)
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
    def status(self) -> CheckStatus:
        if self.violation:
            return "violated"
        if self.undecided:
            return "undecided"
        return "holds" if self.checks else "vacuous"

    def add(self, count: int, notable: Iterable[Check]) -> None:
        """Take in `count` comparisons, of which `notable` has the tightest and all that are in doubt."""
        self.checks += count
        for check in notable:
            self.undecided += check.holds is None
            if self.tightest is None or check.severity() < self.tightest.severity():
                self.tightest = check
            if check.holds is False and (self.violation is None or check.n < self.violation.n):
                self.violation = check
