"""Statements about a strategy, each with its source and two sides."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from operator import attrgetter
from typing import Literal

from exactgames.exact.balls import Real
from exactgames.replay.stage import Stage

Sides = tuple[Real, Real]


@dataclass(frozen=True)
class Inequality:
    """left <= right at every stage from `first` on, or left = right if it is an `identity`.

    `over` says what `sides` takes after the stage: nothing ("state"), each column b of Nature ("columns"), or
    each row a that may be played and each column b ("moves"). It returns None where the statement says nothing.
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


@dataclass(frozen=True)
class Rate:
    """E quantity <= bound(n) at stage n, against every strategy of Nature.

    The bound is vacuous where it reaches `ceiling`, the most that the quantity can be under any play. By default
    that is its largest value after one stage, which is right for a convex function of an average.
    """

    name: str
    bound: Callable[[int], Real]
    _: KW_ONLY
    quantity: Callable[[Stage], Real] = attrgetter("squared_distance")
    statement: str = ""
    source: str = ""
    first: int = 1
    ceiling: Real | None = None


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
