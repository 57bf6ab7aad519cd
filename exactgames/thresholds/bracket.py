"""Two values of the parameter with opposite verdicts, and how to bring them together."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from exactgames.approach.decision import Decision
from exactgames.exact.algebraic import middle
from exactgames.exact.numbers import simplest_between
from exactgames.limits.deadline import Deadline, Progress
from exactgames.thresholds.estimate import Estimate

_HOPELESS_SHARE = Fraction(7, 8)
_STREAK = 4


class End(NamedTuple):
    value: Fraction
    decision: Decision


class Bracket:
    """The target is approachable at `inside` and not at `outside`. Only `probe` moves them."""

    def __init__(
        self, inside: End, outside: End, decide_at: Callable[[Fraction], Decision], deadline: Deadline
    ) -> None:
        self.inside, self.outside, self.decide_at, self.deadline = inside, outside, decide_at, deadline
        self.undecided: list[Fraction] = []
        self.estimate: Estimate | None = None

    @property
    def ends(self) -> tuple[End, End]:
        pair = self.inside, self.outside
        return pair if self.inside.value < self.outside.value else pair[::-1]

    @property
    def width(self) -> Fraction:
        return abs(self.inside.value - self.outside.value)

    @property
    def outward(self) -> int:
        return 1 if self.outside.value > self.inside.value else -1

    def holds(self, value: Fraction) -> bool:
        return self.ends[0].value < value < self.ends[1].value

    def probe(self, value: Fraction) -> bool | None:
        """The verdict at a value, which becomes an end. Beyond an end, that end's verdict stands in."""
        if not self.holds(value):
            return (value - self.inside.value) * self.outward <= 0
        if value in self.undecided:
            return None
        end = End(value, self.decide_at(value))
        if end.decision.approachable is None:
            self.undecided.append(value)
        elif end.decision.approachable:
            self.inside = end
        else:
            self.outside = end
        return end.decision.approachable

    def narrow(
        self, precision: Fraction, estimate: Callable[["Bracket"], Estimate | None], progress: Progress | None
    ) -> None:
        """Bisect, and jump to each estimate. While estimates fail, the steps between them grow."""
        steps, due, streak, halvings = 0, 2, 0, _halvings(self.width, precision)
        while self.width > precision and self._has_room() and self.deadline.remaining:
            if progress:
                progress(1 - _halvings(self.width, precision) / halvings, f"narrowing, step {steps + 1}")
            steps += 1
            if steps == due:
                due += 2 + steps // 4
                if (found := estimate(self)) and self._pinch(found, precision):
                    due = steps + 2
            else:
                verdict = self.probe(self._next_value(streak, precision))
                move = {True: 1, False: -1, None: 0}[verdict]
                streak = streak + move if streak * move > 0 else move

    def _stuck(self) -> list[Fraction]:
        return sorted(filter(self.holds, self.undecided))

    def _has_room(self) -> bool:
        """There is little to gain once undecided values span nearly all that is left."""
        stuck = self._stuck()
        return not stuck or stuck[-1] - stuck[0] < self.width * _HOPELESS_SHARE

    def _next_value(self, streak: int, precision: Fraction) -> Fraction:
        """An end is often the threshold itself, or a hair from it: gallop towards one that has not moved.

        `streak` counts the last moves of the approachable end or, if it is negative, of the other.
        """
        low, high = (end.value for end in self.ends)
        if stuck := self._stuck():
            low, high = max((low, stuck[0]), (stuck[-1], high), key=lambda gap: gap[1] - gap[0])
        elif abs(streak) >= _STREAK:
            step = self.outward * max(self.width / 4 ** (2 ** (abs(streak) - _STREAK)), precision)
            return _simplest(self.inside.value, step) if streak < 0 else _simplest(self.outside.value, -step)
        return middle(low, high)

    def _pinch(self, found: Estimate, precision: Fraction) -> bool:
        """Probe on both sides of an estimate. Returns whether that moved the excludable end."""
        low, high = found.value - found.error, found.value + found.error
        if high < self.ends[0].value or low > self.ends[1].value:
            return False
        self.estimate, before = found, self.outside
        step = self.outward * max(precision / 2, 4 * found.error)
        if self.probe(_simplest(found.value, step)) is False:
            simple = simplest_between(low, high)
            # A fraction far simpler than chance would put there is likely to be the threshold.
            if simple.denominator**2 * found.error * 10**6 > 1 or self.probe(simple) is None:
                self.probe(_simplest(found.value, -step))
        return self.outside is not before


def _halvings(width: Fraction, precision: Fraction) -> int:
    return int(width / precision).bit_length()


def _simplest(origin: Fraction, step: Fraction) -> Fraction:
    """The simplest fraction between half a step and a whole step from the origin."""
    return simplest_between(*sorted((origin + step / 2, origin + step)))
