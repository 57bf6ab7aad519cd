"""What the questions about equilibria share: their game, their set, and their certificates."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from exactgames.checker.equilibrium import SETS, Form
from exactgames.exact.result import Json, to_json_value
from exactgames.exact.vectors import Vector
from exactgames.exact.words import plain
from exactgames.model.certificates import certify
from exactgames.model.normal_form import NormalForm
from exactgames.model.question import to_normal_form

Concept = Literal["hannan", "correlated"]


def certified(claim: str, game: NormalForm, proof: Json) -> Json:
    problem = {"shape": game.shape, "payoffs": game.tables}
    return certify("equilibrium", claim, to_json_value(problem), to_json_value(proof))


class EquilibriumSet(NamedTuple):
    """The distributions at which no deviation of this concept gains, for `players`, counted from 0."""

    game: NormalForm
    concept: Concept
    players: Sequence[int]

    @classmethod
    def of(cls, game: Any, concept: Concept, player: int | str | None) -> "EquilibriumSet":
        form = to_normal_form(game)
        return cls(form, concept, range(len(form.players)) if player is None else [form.player_index(player)])

    @property
    def form(self) -> Form:
        return Form(self.game.shape, self.game.tables)

    def certified(self, claim: str, distribution: Vector, **proof: Any) -> Json:
        about = {"set": self.concept, "players": list(self.players), "distribution": distribution}
        return certified(claim, self.game, about | proof)

    def __str__(self) -> str:
        if len(self.players) == len(self.game.players):
            return SETS[self.concept]
        return f"{SETS[self.concept]} of {player_name(self.game, self.players[0])}"


def player_name(game: NormalForm, i: int) -> str:
    """Files may leave names empty, or repeat them."""
    name = game.players[i]
    return plain(name) if name.strip() and game.players.count(name) == 1 else f"player {i + 1}"
