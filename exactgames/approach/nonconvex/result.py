"""What a search on a non-convex target concludes, and the decision that the user gets."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exactgames.approach.decision import Decision, mix_in_words
from exactgames.checker.games import coordinate_names
from exactgames.exact.result import Json
from exactgames.exact.vectors import Vector
from exactgames.exact.words import text
from exactgames.sets.combinations import pieces_of
from exactgames.sets.target import Target

_MOST_REMOVALS_IN_WORDS = 12  # about half a screen
_LONGEST_REMAINDER_IN_WORDS = 140  # characters: with its heading, two lines of a terminal


class Removal(NamedTuple):
    """From any point of `region`, Nature steers the average clear of all that remained before this removal:
    she plays the mix `nature` until those stages are the `share` of all stages (Perchet 2014, proof of Prop 1.4)."""

    nature: Vector
    share: Fraction
    region: Target


class Conclusion(NamedTuple):
    """The claim of a certificate with its proof, or without one if it rests on Z3, and what a reader is shown."""

    claim: str
    proof: Json | None
    subset: Target | None = None
    removals: tuple[Removal, ...] = ()
    haven: Target | None = None

    @property
    def nature(self) -> Vector | None:
        """A fixed mix that excludes."""
        return self.removals[0].nature if self.claim == "excludable" and self.removals else None


Attempt = Iterator[Conclusion | None]
"""A search that yields None after each short stretch of work, so that several can take turns."""


@dataclass(frozen=True, kw_only=True, repr=False)
class NonconvexDecision(Decision):
    """A decision with the sets that explain it.

    `subset` is a B-set inside an approachable target. `removals` take away, in order, all of a target that is
    not approachable. `haven` is a B-set of Nature that stays clear of the target. If approachability is
    undecided, a B-set inside the target has no point of the payoffs' convex hull outside `remaining`.
    `objection` says why a proposed subset was not used.
    """

    subset: Target | None = None
    removals: tuple[Removal, ...] = ()
    haven: Target | None = None
    remaining: Target | None = None
    objection: str | None = None

    def reasons(self) -> Iterator[str]:
        names = coordinate_names(self.game.coordinates)
        if self.objection:
            yield f"The proposed subset was not used: {self.objection}."
        if self.subset is self.target:
            yield "The target is itself a B-set."
        elif self.subset is not None:
            yield f"It contains the B-set {self.subset.describe(names)}."
        if self.nature is not None:
            mix = mix_in_words(self.nature, self.played.columns)
            yield f"Against the fixed mix ({mix}) no expected payoff is in the target."
        elif self.haven is not None:
            yield f"Nature can approach {self.haven.describe(names)}, which stays clear of the target."
        elif self.removals:
            yield "Nature steers clear of all that remains, so each of these is removed in turn:"
            yield from self._removals_in_words(names)
        if self.remaining is not None and self.remaining is not self.target:
            if len(words := self.remaining.describe(names)) > _LONGEST_REMAINDER_IN_WORDS:
                count = len(pieces_of(self.remaining))
                words = f"{count} polytope{'s' if count > 1 else ''}, listed under `remaining`"
            yield f"Not ruled out: {words}."
        if self.approachable is False and self.excludable is None:
            yield "It is not settled whether Nature can exclude the target."
        elif self.approachable is False and not self.excludable:
            yield "Nor can Nature exclude the target: the player can return to it again and again."

    def _removals_in_words(self, names: list[str]) -> list[str]:
        lines = []
        for number, (nature, share, region) in enumerate(self.removals, 1):
            start = f"from {region.describe(names)}" if share < 1 else "from anywhere"
            length = f"for {text(share)} of all stages" if share < 1 else "for ever"
            mix = mix_in_words(nature, self.played.columns)
            lines.append(f"  {number}. {start}, by playing ({mix}) {length}")
        if (hidden := len(lines) - _MOST_REMOVALS_IN_WORDS) > 0:
            lines[_MOST_REMOVALS_IN_WORDS - 1 : -1] = [f"  ... {hidden} more"]
        return lines

    def content(self) -> Json:
        sets = {"subset": self.subset, "haven": self.haven, "remaining": self.remaining}
        removals = [removal._asdict() for removal in self.removals]
        return super().content() | sets | {"removals": removals, "objection": self.objection}
