"""Two values of a parameter with opposite verdicts, and how to bring them together.

Bisection is sure but gains one bit a decision. So every few steps an estimator guesses where the verdict changes,
and probes on both sides of its guess. It only chooses where to decide: a bad guess costs time, never a verdict.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from exactgames.exact.algebraic import middle
from exactgames.exact.numbers import simplest_between
from exactgames.limits.deadline import Deadline, Progress

# There is little to gain once undecided values span this much of the bracket.
_HOPELESS_SHARE = Fraction(7, 8)
# When one end has moved this often in a row, the change is likely at the other, or a hair from it.
_STREAK = 4


D = TypeVar("D")


class End(NamedTuple, Generic[D]):
    value: Fraction
    decision: D


@dataclass
class Bracket(Generic[D]):
    """The verdict is true at the end `inside`, and false at `outside`, which is in the direction `outward`."""

    decide_at: Callable[[Fraction], D]
    deadline: Deadline
    outward: int
    ends: dict[bool, End[D]] = field(default_factory=dict)
    """By verdict. One that has not been met yet is missing."""
    undecided: list[Fraction] = field(default_factory=list)
    verdict: Callable[[D], bool | None] = field(default=attrgetter("approachable"))

    @property
    def inside(self) -> End[D]:
        return self.ends[True]

    @property
    def outside(self) -> End[D]:
        return self.ends[False]

    @property
    def values(self) -> list[Fraction]:
        return sorted(end.value for end in self.ends.values())

    @property
    def width(self) -> Fraction:
        return abs(self.inside.value - self.outside.value)

    def implied(self, value: Fraction) -> bool | None:
        """The verdict of the end at or beyond which the value lies. None between the ends."""
        for verdict, end in self.ends.items():
            if (value - end.value) * (-self.outward if verdict else self.outward) >= 0:
                return verdict
        return None

    def probe(self, value: Fraction) -> bool | None:
        """The verdict at a value, which becomes an end. Beyond an end, that end's verdict stands in."""
        if (implied := self.implied(value)) is not None or value in self.undecided:
            return implied
        decision = self.decide_at(value)
        if (verdict := self.verdict(decision)) is None:
            self.undecided.append(value)
        else:
            self.ends[verdict] = End(value, decision)
        return verdict

    def narrow(
        self, precision: Fraction, estimator: Callable[[], bool], progress: Progress | None = None
    ) -> None:
        """Until the ends are within `precision`. An estimator that returns False is asked less often."""
        steps, due, streak, first_width = 0, 2, 0, self.width
        while self.width > precision and not self._is_hopeless() and self.deadline.remaining:
            steps += 1
            if progress:
                left, whole = (int(width / precision).bit_length() for width in (self.width, first_width))
                progress(1 - left / whole, f"narrowing, step {steps}")
            if steps == due:
                due += 2 if estimator() else 2 + steps // 4
            else:
                move = {True: 1, False: -1, None: 0}[self.probe(self._next_value(streak, precision))]
                streak = streak + move if streak * move > 0 else move

    def _undecided_between(self) -> list[Fraction]:
        return sorted(value for value in self.undecided if self.implied(value) is None)

    def _is_hopeless(self) -> bool:
        stuck = self._undecided_between()
        return bool(stuck) and stuck[-1] - stuck[0] >= self.width * _HOPELESS_SHARE

    def _next_value(self, streak: int, precision: Fraction) -> Fraction:
        """`streak` counts the last moves of the inside end or, if it is negative, of the other."""
        low, high = self.values
        if stuck := self._undecided_between():
            low, high = max((low, stuck[0]), (stuck[-1], high), key=lambda gap: gap[1] - gap[0])
        elif abs(streak) >= _STREAK:  # go ever faster towards the end that stays
            step = self.outward * max(self.width / 4 ** (2 ** (abs(streak) - _STREAK)), precision)
            return step_from(self.inside.value, step) if streak < 0 else step_from(self.outside.value, -step)
        return middle(low, high)


def step_from(origin: Fraction, step: Fraction) -> Fraction:
    """The simplest fraction between half a step and a whole step from the origin."""
    return simplest_between(*sorted((origin + step / 2, origin + step)))
