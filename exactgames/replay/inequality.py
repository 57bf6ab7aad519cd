"""Statements about a strategy, each with its source and two sides."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from operator import attrgetter
from typing import Any, Literal

from exactgames.exact.balls import Real
from exactgames.replay.stage import Stage

Sides = tuple[Real, Real]
SQUARED_DISTANCE = attrgetter("squared_distance")


@dataclass(frozen=True)
class Inequality:
    """left <= right at every stage from `first` on, or left = right if it is an `identity`.

    `over` says what `sides` takes after the stage: nothing ("state"), each column b of Nature ("columns"), or
    each row a that may be played and each column b ("moves"). It returns None where the statement says
    nothing.

    `sides` is `vectorized` if it also runs on many stages at once (see `Arrays`); a `screen` is a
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


Claim = Inequality | Rate | Tail
