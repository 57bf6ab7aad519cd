"""Whether a joint distribution is in the Hannan set, or is a correlated equilibrium."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from operator import itemgetter
from typing import Any, NamedTuple

from exactgames.checker.equilibrium import gains
from exactgames.equilibria.games import EquilibriumSet, player_name
from exactgames.exact.errors import InputError, located
from exactgames.exact.numbers import to_fraction
from exactgames.exact.result import Json, Result
from exactgames.exact.vectors import Vector
from exactgames.exact.words import plain, text
from exactgames.model.normal_form import NormalForm, flattened
from exactgames.tables.arguments import to_action, to_mix
from exactgames.tables.choices import Reading
from exactgames.tables.containers import is_sequence


class BestDeviation(NamedTuple):
    """`player`, from 1, gains `gain` on average by playing `new` in place of `old` (None: every action)."""

    player: int
    old: int | None
    new: int
    gain: Fraction


@dataclass(frozen=True, repr=False)
class Membership(Result):
    """Whether `distribution`, in the order of the game's `profiles()`, is in `set`. It is true just if so.

    `deviation` is the one that gains most, or None for a member.
    """

    set: EquilibriumSet
    distribution: Vector
    deviation: BestDeviation | None
    certificate: Json
    evidence = "certificate"

    @property
    def reading(self) -> Reading:
        return self.set.game.reading

    @property
    def member(self) -> bool:
        return self.deviation is None

    def __bool__(self) -> bool:
        return self.member

    def content(self) -> Json:
        best = self.deviation and self.deviation._asdict()
        return {"member": self.member, "set": self.set.concept, "deviation": best}

    def headline(self) -> str:
        if self.member:
            return f"The distribution is in {self.set}: no deviation gains."
        return f"The distribution is not in {self.set}."

    def reasons(self) -> Iterator[str]:
        if self.deviation:
            player, old, new, gain = self.deviation
            who, labels = player_name(self.set.game, player - 1), self.set.game.actions[player - 1]
            change = f"always playing {plain(labels[new])}"
            if old is not None:
                change = f"playing {plain(labels[new])} in place of {plain(labels[old])}"
            yield f"The best deviation: {who} gains {text(gain)} by {change}."


def in_hannan_set(game: Any, distribution: Any, *, player: int | str | None = None) -> Membership:
    """Whether no player (or just `player`) gains by always playing one action (Perchet 2014, Sect. 2.3).

    `distribution` is an array q[s1][s2]..., or maps profiles, of labels or indices, to probabilities.

    >>> in_hannan_set([[1, -1], [-1, 1]], [["1/2", 0], [0, "1/2"]]).deviation
    BestDeviation(player=2, old=None, new=0, gain=Fraction(1, 1))
    """
    return membership(EquilibriumSet.of(game, "hannan", player), distribution)


def is_correlated_equilibrium(game: Any, distribution: Any, *, player: int | str | None = None) -> Membership:
    """Whether no player (or just `player`) gains by replacing a recommended action by another (Aumann 1974).

    A gain is not conditional on the recommendation: it is the internal regret of play with these frequencies.

    >>> chicken = [[(6, 6), (2, 7)], [(7, 2), (0, 0)]]
    >>> is_correlated_equilibrium(chicken, [["1/3", "1/3"], ["1/3", 0]]).member
    True
    """
    return membership(EquilibriumSet.of(game, "correlated", player), distribution)


def membership(equilibria: EquilibriumSet, distribution: Any) -> Membership:
    joint = _joint(equilibria.game, distribution)
    best, gain = max(gains(equilibria.form, equilibria.concept, equilibria.players, joint), key=itemgetter(1))
    if gain <= 0:
        return Membership(equilibria, joint, None, equilibria.certified("member", joint))
    deviation = BestDeviation(best.player + 1, best.old, best.new, Fraction(gain))
    return Membership(equilibria, joint, deviation, equilibria.certified("non-member", joint, deviation=best))


def _joint(game: NormalForm, distribution: Any) -> Vector:
    size = prod(game.shape)
    if not isinstance(distribution, Mapping) or hasattr(distribution, "tocoo"):
        return to_mix(flattened(distribution, game.shape, "distribution", game.actions), "distribution", size)
    weights = [Fraction(0)] * size
    for profile, weight in distribution.items():
        with located(f"distribution[{profile!r}]"):
            if not is_sequence(profile) or len(profile) != len(game.actions):
                raise InputError(f"a profile is a tuple of {len(game.actions)} actions")
            weights[game.position(list(map(to_action, profile, game.actions)))] += to_fraction(weight)
    return to_mix(weights, "distribution", size)
