"""The offset at which a target becomes approachable, between certified ends."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from exactgames.approach.convex.replies import refute
from exactgames.approach.convex.search import UncheckedVerdict, search_convex
from exactgames.approach.convex.side import Side
from exactgames.approach.convex.witness import Witness, exclusion_proof
from exactgames.checker.cells import Vertex
from exactgames.checker.reading import vector
from exactgames.exact.numbers import simplest_between
from exactgames.exact.result import Json
from exactgames.exact.vectors import opposite, primitive
from exactgames.limits.deadline import Deadline, OutOfTime, Progress
from exactgames.model.certificates import certify, problem_json
from exactgames.model.game import Game
from exactgames.sets.convex import ConvexSet

_SECANT_STEPS = 30
_SECONDS_FOR_SIMPLEST = 0.5
# Coarser upper bounds come first, as shares of the estimate, so that a time-out still leaves a good one.
_COARSE = (Fraction(1, 8), Fraction(1, 10**3), Fraction(1, 10**5))


class End(NamedTuple):
    offset: Fraction
    certificate: Json | None


class Bracket:
    """`family(offset)` grows with the offset. It is excludable at `low` and approachable at `high`."""

    def __init__(
        self,
        game: Game,
        player: int,
        family: Callable[[Fraction], ConvexSet],
        deadline: Deadline,
        progress: Progress | None,
    ) -> None:
        self.game, self.player, self.family, self.deadline, self.progress = (
            game,
            player,
            family,
            deadline,
            progress,
        )
        self.scaled = game.for_player(player).scaled
        self.low: End | None = None
        self.high: End | None = None
        self.direction: Vertex | None = None
        self.shortcut: Callable[[Fraction, Fraction, Vertex], ConvexSet] | None = None
        """A simpler set inside a member, given a lower offset and the direction in which that was excluded."""
        entries = [entry for row in game.payoffs for payoff in row for entry in payoff]
        self.unit = max(entries) - min(entries) or Fraction(1)

    def test(self, offset: Fraction) -> bool:
        """Decide one member of the family, and move an end there. Raises OutOfTime if that fails."""
        if self.shortcut and self.low and self.direction and offset > 0:
            inner = self.shortcut(self.low.offset, offset, self.direction)
            outcome = search_convex(self.scaled, inner, self.deadline.within(self.deadline.remaining / 3))
            if outcome.approachable and outcome.proof:
                return self._record(offset, inner, outcome)
        target = self.family(offset)
        return self._record(
            offset, target, search_convex(self.scaled, target, self.deadline, progress=self.progress)
        )

    def _record(self, offset: Fraction, target: ConvexSet, outcome: UncheckedVerdict) -> bool:
        # A low end is reported with Nature's mix, which only a proof has. Z3 may vouch for a high end.
        if outcome.approachable is None or not (outcome.approachable or outcome.proof):
            raise OutOfTime
        claim = "approachable" if outcome.approachable else "excludable"
        end = End(
            offset,
            outcome.proof
            and certify("convex", claim, problem_json(self.game, target, self.player), outcome.proof),
        )
        if outcome.approachable:
            self.high = end
        else:
            self.low = end
        return outcome.approachable

    @property
    def nature(self) -> Vertex | None:
        return (
            primitive(vector(self.low.certificate["proof"]["nature"]))
            if self.low and self.low.certificate
            else None
        )

    def tighten(self, precision: Fraction) -> None:
        """From a low end, until the ends are within `precision`."""
        assert self.low
        while not self.high or self.high.offset - self.low.offset > precision:
            start, width = self.low.offset, self.high.offset - self.low.offset if self.high else None
            estimate, nature = self._estimate(precision)
            self._raise_low(simplest_between(estimate - precision / 4, estimate - precision / 8), nature)
            for gap in [
                *(max(abs(estimate) * share, self.unit * share / 100, precision) for share in _COARSE),
                precision / 2,
            ]:
                above = simplest_between(estimate + gap / 2, estimate + gap)
                if self._is_inside(above) and not self.test(above):
                    break
            # Whatever the estimate was worth, the bracket must at least halve, or its low end run ahead.
            if self.high and self.high.offset - self.low.offset > max(precision, (width or 0) / 2):
                third = (self.high.offset - self.low.offset) / 3
                self.test(simplest_between(self.low.offset + third, self.high.offset - third))
            elif not self.high:
                self.test(self.low.offset + max(self.unit, abs(start)))

    def try_simplest(self, precision: Fraction) -> None:
        """A fraction too simple to lie between the ends by chance is likely the offset itself."""
        assert self.low and self.high
        simplest = simplest_between(self.low.offset, self.high.offset)
        if self._is_inside(simplest) and 1000 * simplest.denominator**2 * precision <= 1:
            target = self.family(simplest)
            if (
                outcome := search_convex(self.scaled, target, self.deadline.within(_SECONDS_FOR_SIMPLEST))
            ).proof:
                self._record(simplest, target, outcome)

    def _is_inside(self, offset: Fraction) -> bool:
        return (not self.low or self.low.offset < offset) and (not self.high or offset < self.high.offset)

    def _raise_low(self, offset: Fraction, nature: Vertex) -> None:
        assert self.low
        mixes = Side("mixes", self.scaled, self.family(max(offset, self.low.offset)), self.deadline)
        if multipliers := refute(mixes, nature):
            self.direction = opposite(primitive(mixes.target.valid_inequality(multipliers)[:-1]))
            if self._is_inside(offset):
                self._record(
                    offset,
                    mixes.target,
                    UncheckedVerdict(False, exclusion_proof(mixes, Witness(nature, multipliers))),
                )

    def _estimate(self, precision: Fraction) -> tuple[Fraction, Vertex]:
        """Follow the summit nearest the last witness, by the secant method, to where its height is zero."""
        assert self.low
        assert self.nature
        offset, nature = self.low.offset, self.nature
        height, nature = self._summit(offset, nature, precision)
        step = ((self.high.offset - offset) if self.high else self.unit) / 64
        for _ in range(_SECANT_STEPS):
            moved = simplest_between(*sorted((offset + step * Fraction(1023, 1024), offset + step)))
            moved = min(max(moved, self.low.offset), self.high.offset if self.high else moved)
            new_height, nature = self._summit(moved, nature, precision)
            if new_height == height or moved == offset:
                return moved, nature
            step = (moved - offset) * new_height / (height - new_height)
            offset, height = moved, new_height
            if abs(step) < precision / 64:
                break
        return offset + step, nature

    def _summit(self, offset: Fraction, nature: Vertex, precision: Fraction) -> tuple[Fraction, Vertex]:
        from exactgames.approach.convex.summit import Landscape

        mixes = Side("mixes", self.scaled, self.family(offset), self.deadline)
        if not mixes.binding:
            return Fraction(-1), nature
        bits = 64 + 2 * int(self.unit / precision).bit_length()
        landscape = Landscape(mixes, range(mixes.size), bits)
        height = landscape.ascend(nature)
        return (
            landscape.refined() if abs(height) < 1e-3 and precision < self.unit / 10**7 else landscape.rough()
        )
