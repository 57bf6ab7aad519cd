"""The answer to "is this set approachable?"."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from typing import Any

from exactgames.exact.result import Evidence, Json, Result
from exactgames.exact.vectors import Vector
from exactgames.exact.words import plain, text
from exactgames.model.game import Game
from exactgames.sets.target import Target


@dataclass(frozen=True, kw_only=True, repr=False)
class Decision(Result):
    """Whether `player` can approach `target` in `game`, and whether Nature can exclude it; None is undecided.

    With evidence "certificate" the checker has accepted `certificate`. `nature` is a fixed mix that excludes.
    """

    game: Game
    target: Target
    player: int = 1
    approachable: bool | None = None
    excludable: bool | None = None
    evidence: Evidence | None = None
    certificate: Json | None = None
    nature: Vector | None = None
    interrupted: bool = False

    @property
    def played(self) -> Game:
        """The game with the approaching player's actions as rows."""
        return self.game.for_player(self.player)

    def strategy(self) -> Any:
        """A `Blackwell` strategy with which `player` approaches the target. Raises InputError if none is known.

        Its rows are that player's actions. For a non-convex target it aims at the B-set `subset`.

        >>> from exactgames import decide
        >>> strategy = decide([[1, -1], [-1, 1]], "z1 = 0").strategy()
        >>> strategy.mixed(strategy.step(strategy.start, "row 1", "column 2"))
        (Fraction(1, 2), Fraction(1, 2))
        """
        # The strategies are a higher layer, and are loaded only when one is asked for.
        return import_module("exactgames.strategies.catalog").strategy_of(self)

    def headline(self) -> str:
        who = "the row player" if self.player == 1 else "the column player"
        if self.approachable is None:
            return f"Undecided: it is not settled whether {who} can approach the target."
        if self.approachable:
            return f"Approachable: {who} can approach the target."
        return f"{'Excludable' if self.excludable else 'Not approachable'}: {who} cannot approach the target."

    def content(self) -> Json:
        return {
            "approachable": self.approachable,
            "excludable": self.excludable,
            "evidence": self.evidence,
            "nature": self.nature,
            "player": self.player,
        }


def mix_in_words(mix: Sequence[Fraction], labels: Sequence[str]) -> str:
    """Such as "L: 1/3, R: 2/3", or just "L"."""
    used = [(plain(label), weight) for label, weight in zip(labels, mix) if weight]
    return used[0][0] if len(used) == 1 else ", ".join(f"{label}: {text(weight)}" for label, weight in used)
