"""Certified bounds on a margin."""

from dataclasses import dataclass
from fractions import Fraction

from exactgames.approach.decision import mix_in_words
from exactgames.exact.result import Evidence, Json
from exactgames.exact.vectors import Vector
from exactgames.exact.words import interval, text
from exactgames.model.display import AboutATable
from exactgames.model.game import Game
from exactgames.sets.offsets import Norm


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
