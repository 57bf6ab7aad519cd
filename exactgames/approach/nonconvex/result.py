"""The answer to "is this non-convex set approachable?"."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exactgames.approach.decision import Decision, mix_in_words
from exactgames.approach.nonconvex.atlas import written
from exactgames.checker.games import coordinate_names
from exactgames.exact.result import Json
from exactgames.exact.vectors import Vector
from exactgames.exact.words import text
from exactgames.sets.target import Target

_MOST_REMOVALS_IN_WORDS = 12


class Removal(NamedTuple):
    """From any point of `region`, Nature steers the average clear of all that remained before this removal:
    she plays the mix `nature` until those stages are the `share` of all stages."""

    nature: Vector
    share: Fraction
    region: Target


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

    def reasons(self) -> list[str]:
        names = coordinate_names(self.game.coordinates)
        lines = [f"The proposed subset was not used: {self.objection}."] if self.objection else []
        if self.subset is self.target:
            lines.append("The target is itself a B-set.")
        elif self.subset is not None:
            lines.append(f"It contains the B-set {self.subset.describe(names)}.")
        if self.nature is not None:
            mix = mix_in_words(self.nature, self.played.columns)
            lines.append(f"Against the fixed mix ({mix}) no expected payoff is in the target.")
        elif self.haven is not None:
            lines.append(
                f"Nature can approach {self.haven.describe(names)}, which stays clear of the target."
            )
        elif self.removals:
            lines += self._removals_in_words(names)
        if self.remaining is not None:
            lines.append(f"Not ruled out: {self.remaining.describe(names)}.")
        if self.approachable is False and self.excludable is None:
            lines.append("It is not settled whether Nature can exclude the target.")
        elif self.approachable is False and not self.excludable:
            lines.append("Nor can Nature exclude the target: the player can return to it again and again.")
        return lines

    def _removals_in_words(self, names: list[str]) -> list[str]:
        lines = []
        for number, (nature, share, region) in enumerate(self.removals, 1):
            mix = mix_in_words(nature, self.played.columns)
            start = f"from {region.describe(names)}" if share < 1 else "from anywhere"
            length = f"for {text(share)} of all stages" if share < 1 else "for ever"
            lines.append(f"  {number}. {start}, by playing ({mix}) {length}")
        if (hidden := len(lines) - _MOST_REMOVALS_IN_WORDS) > 0:
            lines[_MOST_REMOVALS_IN_WORDS - 1 : -1] = [f"  ... {hidden} more"]
        return ["Nature steers clear of all that remains, so each of these is removed in turn:", *lines]

    def content(self) -> Json:
        sets = {"subset": self.subset, "haven": self.haven, "remaining": self.remaining}
        removals = [
            {"nature": written(nature), "share": text(share), "region": region.to_json()}
            for nature, share, region in self.removals
        ]
        explanation = {name: target and target.to_json() for name, target in sets.items()}
        return super().content() | explanation | {"removals": removals, "objection": self.objection}
