"""The margin of a convex target (Perchet 2014, Cor 1.6).

The target widened by δ is approachable from δ = margin on, so deciding such sets brackets the margin. To choose δ,
the secant method follows the tightest point to where its shortfall is zero. Narrowed targets give the room.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from exactgames.approach.bracket import Bracket, End, step_from
from exactgames.approach.convex.exclusion.witness import Witness, exclusion_proof
from exactgames.approach.convex.restatement import Restatement
from exactgames.approach.convex.result import checked_decision
from exactgames.approach.convex.search import UncheckedVerdict, search_convex
from exactgames.approach.decision import Decision, mix_in_words
from exactgames.approach.size import needs_own_process
from exactgames.checker.cells import Vertex
from exactgames.exact.errors import InputError, located
from exactgames.exact.numbers import simplest_between, to_fraction
from exactgames.exact.result import Evidence, Json, Result
from exactgames.exact.rounding import root_bounds
from exactgames.exact.vectors import Vector, opposite, primitive
from exactgames.exact.words import interval
from exactgames.limits.deadline import Deadline, OutOfTime, Progress
from exactgames.limits.watchdog import apart, time_limited
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.sets.convex import ConvexSet
from exactgames.sets.offsets import Norm, narrowed, pushed, widened

_ROOM_SECONDS, _SECONDS_FOR_SIMPLEST = 5, 0.5  # these are extras, so they do not get the whole time limit
_FINEST_PRECISION = Fraction(1, 10**300)  # floats end soon after
_SECANT_STEPS, _SMALL_STEP = 30, Fraction(1, 64)  # it converges long before, from a step that stays local
# Newton's method pays near the end, if floats will not do.
_NEAR_ZERO, _FLOAT_PRECISION = 1e-3, Fraction(1, 10**7)
_BY_CHANCE = 1000  # a fraction as simple as one in this many brackets holds is likely the margin itself
# Coarser upper bounds come first, as shares of the estimate, so that a time-out still leaves a good one.
_COARSE = (Fraction(1, 8), Fraction(1, 10**3), Fraction(1, 10**5))


@dataclass(frozen=True, kw_only=True, repr=False)
class Margin(Result):
    """`lower` <= max_y min_x d(g(x, y), C) <= `upper`. `settled` says that they are as close as was asked.

    Against `nature` the distance is at least `lower`. For an approachable set, `room` bounds the largest r for
    which the points at depth r in it are still approachable; its upper end is None if no limit was found.
    `certificates` prove the ends of the margin, or else of the room: first an exclusion, then a cover,
    each of the target widened or narrowed by that end. The cover may be of a simpler set inside that one.
    """

    game: Game
    norm: Norm
    lower: Fraction
    upper: Fraction | None
    settled: bool
    evidence: Evidence
    nature: Vector | None = None
    room: tuple[Fraction, Fraction | None] | None = None
    certificates: tuple[Json | None, Json | None] = (None, None)

    def content(self) -> Json:
        return {
            "lower": self.lower,
            "upper": self.upper,
            "settled": self.settled,
            "norm": str(self.norm),
            "evidence": self.evidence,
            "nature": self.nature,
            "room": self.room and dict(zip(("lower", "upper"), self.room)),
        }

    @property
    def _norm_in_words(self) -> str:
        return "Euclidean norm" if self.norm == 2 else "sup norm"

    def lines(self) -> list[str]:
        return [self.headline(), *self.reasons()]  # the reasons give the evidence

    def headline(self) -> str:
        if self.upper == 0:
            return "Margin 0: the target is approachable."
        bounds = interval(self.lower, self.upper)
        return f"Margin {bounds} ({self._norm_in_words}): that is how near the target the player can stay."

    def reasons(self) -> Iterator[str]:
        if self.room:
            depth = interval(*self.room)
            yield f"Its room, the depth to which it can be approached, is {depth} ({self._norm_in_words})."
        if self.nature:
            yield f"Nature forces the lower bound by playing {mix_in_words(self.nature, self.game.columns)}."
        if not self.settled:
            yield "The search stopped before the bounds were as close as was asked."
        if self.evidence == "solver":
            yield "One bound rests on the Z3 solver, which gives no certificate."


@time_limited
def margin(
    game: Any,
    target: Any = None,
    *,
    precision: Any = "1e-6",
    norm: Any = 2,
    player: int = 1,
    time_limit: float | None = 60,
    progress: Progress | None = None,
) -> Margin:
    """Bounds, at most `precision` apart, on the least δ for which the δ-neighbourhood is approachable.

    The norm is 2 or "inf". At the time limit, or on Ctrl-C, the bounds are those proved so far.

    >>> bounds = margin([[1, -1], [-1, 1]], "z1 >= 1/3")
    >>> bounds.lower <= Fraction(1, 3) <= bounds.upper <= bounds.lower + Fraction(1, 10**6)
    True
    """
    deadline = Deadline.after(time_limit)
    game, target = read_question(game, target)
    with located("precision"):
        if (tolerance := to_fraction(precision)) < _FINEST_PRECISION:
            raise InputError("must be positive, and no finer than 1e-300")
    if (name := str(norm).strip().lower()) not in ("2", "inf"):
        raise InputError(f'norm: must be 2 or "inf", not {name[:40]!r}')
    if not isinstance(target, ConvexSet):
        raise InputError(
            "target: a margin is defined for convex sets, and this one is not recognised as convex"
        )
    offsets = _Offsets(game, target, player, 2 if name == "2" else "inf", tolerance, deadline)
    with suppress(OutOfTime, KeyboardInterrupt):
        return apart(offsets.margin, progress, needed=needs_own_process(game, target))
    return offsets.as_margin()


def bounds_so_far(
    game: Game, target: ConvexSet, player: int, deadline: Deadline
) -> tuple[Fraction | None, Fraction | None]:
    """Offsets in the sup norm at which the target is excludable and approachable, as near 0 as time allows."""
    proved: dict[bool | None, Fraction] = {}
    with suppress(KeyboardInterrupt):
        offsets = _Offsets(game, target, player, "inf", Fraction(1), deadline)
        offset, signs = offsets.unit, [1, -1]
        while signs and deadline.remaining:
            for sign in list(signs):
                offsets.deadline = deadline.within(deadline.remaining / len(signs))
                try:
                    if (decision := offsets.decide_at(sign * offset)).certificate:
                        proved[decision.approachable] = sign * offset
                except OutOfTime:
                    signs.remove(sign)
            offset /= 4
    return proved.get(False), proved.get(True)


@dataclass
class _Offsets:
    """The target widened by positive offsets and narrowed by negative ones, with a bracket on the change."""

    game: Game
    target: ConvexSet
    player: int
    norm: Norm
    precision: Fraction
    deadline: Deadline
    progress: Progress | None = None
    direction: Vertex | None = None
    """In which the last estimate was excluded."""

    def __post_init__(self) -> None:
        self.played = self.game.for_player(self.player)
        self.bracket = Bracket(self.decide_at, self.deadline, outward=-1)
        entries = [entry for row in self.game.payoffs for payoff in row for entry in payoff]
        self.unit = max(entries) - min(entries) or Fraction(1)
        self.root_bits = 16 + int((1 + max(map(abs, entries))) / self.precision).bit_length()

    def margin(self, progress: Progress | None = None) -> Margin:
        if self.target.is_empty:
            raise InputError("target: the set is empty, so there is no distance to it")
        self.progress = progress
        with suppress(OutOfTime, KeyboardInterrupt):
            if self.bracket.probe(Fraction(0)):
                return self._with_room()
            self._narrow(self.precision)
            simplest = simplest_between(*self.bracket.values)
            if (
                self.bracket.implied(simplest) is None
                and _BY_CHANCE * simplest.denominator**2 * self.precision <= 1
            ):
                target, deadline = self._at(simplest), self.deadline.within(_SECONDS_FOR_SIMPLEST)
                if (verdict := search_convex(self.played.scaled, target, deadline)).proof:
                    self._record(simplest, target, verdict)
        return self.as_margin()

    def as_margin(self) -> Margin:
        low, high = self.bracket.ends.get(False), self.bracket.ends.get(True)
        lower = low.value if low else Fraction(0)
        return Margin(
            game=self.played,
            norm=self.norm,
            lower=lower,
            upper=high.value if high else None,
            settled=high is not None and high.value - lower <= self.precision,
            evidence="solver" if high and not high.decision.certificate else "certificate",
            nature=low.decision.nature if low else None,
            certificates=(
                low.decision.certificate if low else None,
                high.decision.certificate if high else None,
            ),
        )

    def _with_room(self) -> Margin:
        """Narrow an approachable target until it is excludable."""
        norm, stretch = self.norm, 1 + Fraction(1, 1 << self.root_bits) if self.norm == 2 else Fraction(1)
        if (
            narrowed(self.target, self.precision, norm, 1) is None
        ):  # cubes lie between balls of radii r and r√d
            norm, stretch = "inf", root_bounds(self.target.dimension, 20)[1]
        inner = replace(self, norm=norm, deadline=self.deadline.within(_ROOM_SECONDS), progress=None)
        ends = inner.bracket.ends = dict(self.bracket.ends)
        with suppress(OutOfTime, KeyboardInterrupt):
            # A polyhedron without room is seen at once; a curved set is easier to exclude from farther in.
            depth = self.precision / 2 if self.target.has_facets_only else self.unit * _SMALL_STEP
            while self.target.forms and inner.bracket.probe(-depth):
                depth = max(4 * depth, self.unit * _SMALL_STEP)
            if False in ends:
                inner._narrow(self.precision / 2)
        room = -ends[True].value, -ends[False].value * stretch if False in ends else None
        zero, proofs = self.as_margin(), inner.as_margin()
        return replace(zero, room=room, evidence=proofs.evidence, certificates=proofs.certificates)

    def _at(self, offset: Fraction) -> ConvexSet:
        if offset >= 0:
            return widened(self.target, offset, self.norm)
        if (inner := narrowed(self.target, -offset, self.norm, self.root_bits)) is None:
            raise OutOfTime
        return inner

    def decide_at(self, offset: Fraction) -> Decision:
        """Raises OutOfTime if that fails. Z3 may vouch for an upper bound, but a lower one needs Nature's mix."""
        if self.direction and offset > 0 and self.norm == 2 and not self.target.as_ball:
            # A part of the neighbourhood that is no more curved than the target is far easier to cover.
            part = pushed(self.target, self.bracket.outside.value, offset, self.direction)
            verdict = search_convex(
                self.played.scaled, part, self.deadline.within(self.deadline.remaining / 3)
            )
            if verdict.approachable and verdict.proof:
                return checked_decision(self.game, part, self.player, verdict)
        target = self._at(offset)
        verdict = search_convex(self.played.scaled, target, self.deadline, progress=self.progress)
        if not (verdict.approachable or verdict.proof):
            raise OutOfTime
        return checked_decision(self.game, target, self.player, verdict)

    def _record(self, offset: Fraction, target: ConvexSet, verdict: UncheckedVerdict) -> None:
        decision = checked_decision(self.game, target, self.player, verdict)
        self.bracket.ends[bool(decision.approachable)] = End(offset, decision)

    def _narrow(self, precision: Fraction) -> None:
        """From an excludable end. While there is no other, that one at least doubles in each round."""
        bracket, estimator = self.bracket, partial(self._probe_around_estimate, precision)
        if True in bracket.ends and bracket.width > precision:
            estimator()
        while True not in bracket.ends:
            estimator()
            if True not in bracket.ends:
                bracket.probe(bracket.outside.value + max(self.unit, abs(bracket.outside.value)))
        bracket.narrow(precision, estimator)

    def _probe_around_estimate(self, precision: Fraction) -> bool:
        """Just below it the estimated mix should exclude, which takes no search. Returns whether above it is fine."""
        estimate, nature = self._estimate(precision)
        below = step_from(estimate, -precision / 4)
        mixes = self._mixes(max(below, self.bracket.outside.value))
        if multipliers := mixes.refute(nature):
            self.direction = opposite(primitive(mixes.target.valid_inequality(multipliers)[:-1]))
            if self.bracket.implied(below) is None:
                proof = exclusion_proof(mixes, Witness(nature, multipliers))
                self._record(below, mixes.target, UncheckedVerdict(False, proof))
        gaps = [max(abs(estimate) * share, self.unit * share / 100, precision) for share in _COARSE]
        return all(self.bracket.probe(step_from(estimate, gap)) for gap in [*gaps, precision / 2])

    def _estimate(self, precision: Fraction) -> tuple[Fraction, Vertex]:
        """Follow the tightest point nearest the last witness to the offset at which its shortfall is zero."""
        (offset, excluded), high = self.bracket.outside, self.bracket.ends.get(True)
        shortfall, nature = self._tightest(offset, primitive(excluded.nature or ()), precision)
        step = (high.value - offset if high else self.unit) * _SMALL_STEP
        for _ in range(_SECANT_STEPS):
            moved = simplest_between(*sorted((offset + step * Fraction(1023, 1024), offset + step)))
            moved = min(max(moved, self.bracket.outside.value), high.value if high else moved)
            new_shortfall, nature = self._tightest(moved, nature, precision)
            if new_shortfall == shortfall or moved == offset:
                return moved, nature
            step = (moved - offset) * new_shortfall / (shortfall - new_shortfall)
            offset, shortfall = moved, new_shortfall
            if abs(step) < precision * _SMALL_STEP:
                break
        return offset + step, nature

    def _mixes(self, offset: Fraction) -> Restatement:
        return Restatement("mixes", self.played.scaled, self._at(offset), self.deadline)

    def _tightest(self, offset: Fraction, nature: Vertex, precision: Fraction) -> tuple[Fraction, Vertex]:
        from exactgames.approach.convex.exclusion.tightest import TightestPointSearch

        if not (mixes := self._mixes(offset)).breakable:
            return Fraction(-1), nature
        search = TightestPointSearch(
            mixes, range(mixes.size), 64 + 2 * int(self.unit / precision).bit_length()
        )
        is_near = abs(search.ascend(nature)) < _NEAR_ZERO
        return search.refined() if is_near and precision < self.unit * _FLOAT_PRECISION else search.rough()
