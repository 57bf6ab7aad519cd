"""The margin of a convex target (Perchet 2014, Cor 1.6)."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from exactgames.approach.bracket import Bracket, End
from exactgames.approach.decision import mix_in_words
from exactgames.approach.size import needs_own_process
from exactgames.exact.errors import InputError, located
from exactgames.exact.numbers import to_fraction
from exactgames.exact.result import Evidence, Json
from exactgames.exact.rounding import root_bounds
from exactgames.exact.vectors import Vector, normalized
from exactgames.exact.words import interval, text
from exactgames.limits.deadline import Deadline, OutOfTime, Progress
from exactgames.limits.watchdog import apart, time_limited
from exactgames.model.display import AboutATable
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.sets.convex import ConvexSet
from exactgames.sets.offsets import Norm, narrowed, pushed, widened

# The room is an extra, so it does not get the whole time limit.
_ROOM_SECONDS = 5
_FINEST_PRECISION = Fraction(1, 10**300)


@dataclass(frozen=True, kw_only=True, repr=False)
class Margin(AboutATable):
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

    def to_json(self) -> Json:
        def written(value: Fraction | None) -> str | None:
            return None if value is None else text(value)

        return {
            "lower": text(self.lower),
            "upper": written(self.upper),
            "settled": self.settled,
            "norm": str(self.norm),
            "evidence": self.evidence,
            "nature": self.nature and list(map(text, self.nature)),
            "room": self.room and dict(zip(("lower", "upper"), map(written, self.room))),
        }

    def __repr__(self) -> str:
        norm = "Euclidean norm" if self.norm == 2 else "sup norm"
        if self.upper == 0:
            lines = ["Margin 0: the target is approachable."]
            if self.room:
                lines.append(
                    f"Its room, the depth to which it can be approached, is {interval(*self.room)} ({norm})."
                )
        else:
            lines = [
                f"Margin {interval(self.lower, self.upper)} ({norm}): that is how near the target the player can stay."
            ]
        if self.nature:
            lines.append(
                f"Nature forces the lower bound by playing {mix_in_words(self.nature, self.game.columns)}."
            )
        if not self.settled:
            lines.append("The search stopped before the bounds were as close as was asked.")
        if self.evidence == "solver":
            lines.append("One bound rests on the Z3 solver, which gives no certificate.")
        return "\n".join(lines)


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
    played = game.for_player(player)
    kind: Norm = 2 if name == "2" else "inf"
    search = partial(_bounds, game, target, player, kind, tolerance, deadline)
    with suppress(OutOfTime, KeyboardInterrupt):
        return apart(search, progress, needed=needs_own_process(game, target))
    return Margin(
        game=played, norm=kind, lower=Fraction(0), upper=None, settled=False, evidence="certificate"
    )


def _bounds(
    game: Game,
    target: ConvexSet,
    player: int,
    kind: Norm,
    tolerance: Fraction,
    deadline: Deadline,
    progress: Progress | None = None,
) -> Margin:
    if target.is_empty:
        raise InputError("target: the set is empty, so there is no distance to it")
    bracket, room = offsets(game, target, player, kind, tolerance, deadline, progress), None
    with suppress(OutOfTime, KeyboardInterrupt):
        if not bracket.test(Fraction(0)):
            if kind == 2 and not target.as_ball:
                bracket.shortcut = partial(pushed, target)
            bracket.tighten(tolerance)
            bracket.try_simplest(tolerance)
    low, high = bracket.low, bracket.high
    lower, upper, nature = low.offset if low else Fraction(0), high.offset if high else None, bracket.nature
    if high and upper == 0:
        room, low, high = _room(game, target, player, kind, tolerance, high, deadline.within(_ROOM_SECONDS))
    return Margin(
        game=game.for_player(player),
        norm=kind,
        lower=lower,
        upper=upper,
        settled=upper is not None and upper - lower <= tolerance,
        evidence="solver" if high and not high.certificate else "certificate",
        nature=normalized(nature) if nature else None,
        room=room,
        certificates=(low.certificate if low else None, high.certificate if high else None),
    )


def _root_bits(precision: Fraction, game: Game) -> int:
    largest = max(abs(entry) for row in game.payoffs for payoff in row for entry in payoff)
    return 16 + int((1 + largest) / precision).bit_length()


def offsets(
    game: Game,
    target: ConvexSet,
    player: int,
    norm: Norm,
    precision: Fraction,
    deadline: Deadline,
    progress: Progress | None = None,
) -> Bracket:
    """The family of the target widened by positive offsets, and narrowed by negative ones."""

    def family(offset: Fraction) -> ConvexSet:
        if offset >= 0:
            return widened(target, offset, norm)
        if (inner := narrowed(target, -offset, norm, _root_bits(precision, game))) is None:
            raise OutOfTime
        return inner

    return Bracket(game, player, family, deadline, progress)


def _room(
    game: Game,
    target: ConvexSet,
    player: int,
    norm: Norm,
    precision: Fraction,
    approachable: End,
    deadline: Deadline,
) -> tuple[tuple[Fraction, Fraction | None], End | None, End]:
    """Bounds on the room, with the ends that prove them."""
    stretch = 1 + Fraction(1, 1 << _root_bits(precision, game)) if norm == 2 else Fraction(1)
    if (
        narrowed(target, precision, norm, 1) is None
    ):  # then use cubes, which lie between balls of radii r and r√d
        norm, stretch = "inf", root_bounds(target.dimension, 20)[1]
    bracket = offsets(game, target, player, norm, precision, deadline)
    bracket.high = approachable
    with suppress(OutOfTime, KeyboardInterrupt):
        # A polyhedron without room is seen at once; a curved set is easier to exclude from farther in.
        depth = precision / 2 if target.has_facets_only else bracket.unit / 64
        while target.forms and bracket.test(-depth):
            depth = max(4 * depth, bracket.unit / 64)
        if bracket.low:
            bracket.tighten(precision / 2)
    deepest = bracket.low and -bracket.low.offset * stretch
    return (-bracket.high.offset, deepest), bracket.low, bracket.high


def bounds_so_far(
    game: Game, target: ConvexSet, player: int, deadline: Deadline
) -> tuple[Fraction | None, Fraction | None]:
    """Offsets in the sup norm at which the target is excludable and approachable, as near 0 as time allows."""
    low = high = None
    with suppress(KeyboardInterrupt):
        bracket = offsets(game, target, player, "inf", Fraction(1), deadline)
        offset, signs = bracket.unit, [1, -1]
        while signs and deadline.remaining:
            for sign in list(signs):
                bracket.deadline = deadline.within(deadline.remaining / len(signs))
                try:
                    bracket.test(sign * offset)
                except OutOfTime:
                    signs.remove(sign)
                low = bracket.low and bracket.low.offset
                if bracket.high and bracket.high.certificate:  # these bounds are called proved
                    high = bracket.high.offset
            offset /= 4
    return low, high
