"""What the questions about equilibria share: their game, their set, and their certificates."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from exactgames.checker.equilibrium import SETS, Form
from exactgames.checker.reading import text
from exactgames.checker.wording import plain
from exactgames.exact.choices import Choices
from exactgames.exact.errors import InputError
from exactgames.exact.numbers import Vector
from exactgames.exact.payoffs import has_a_matrix_per_player, shape_of
from exactgames.model.certificates import Json, certify
from exactgames.model.game import Game
from exactgames.model.normal_form import NormalForm
from exactgames.model.problem import Problem

Concept = Literal["hannan", "correlated"]
EVIDENCE = "Evidence: a certificate, accepted by the checker."


def to_normal_form(game: Any) -> NormalForm:
    """A `NormalForm`; or a `Problem`, `Game` or payoffs, with a number (zero-sum) or a pair in each cell.

    An array for each player will do too, where it cannot be taken for rows of pairs.
    """
    if isinstance(game, NormalForm):
        return game
    if isinstance(game, Problem):
        if game.reduction is not None:  # its coordinates are no players' payoffs
            raise InputError(
                "this file asks a question about its game; give the game alone, without `question`"
            )
        return NormalForm.from_game(game.game, game.title, game.notes)
    if isinstance(game, Game):
        return NormalForm.from_game(game)
    if len(shape := shape_of(game)) > 3 and shape[0] == len(shape) - 1:
        return NormalForm(game)
    return NormalForm.from_game(
        Game(game, read="players" if has_a_matrix_per_player(game, Choices(), True) else "rows")
    )


def certified(claim: str, game: NormalForm, proof: Json) -> Json:
    problem = {"shape": list(game.shape), "payoffs": [list(map(text, table)) for table in game.tables]}
    return certify("equilibrium", claim, problem, proof)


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
        about = {
            "set": self.concept,
            "players": list(self.players),
            "distribution": list(map(text, distribution)),
        }
        return certified(claim, self.game, about | proof)

    def __str__(self) -> str:
        if len(self.players) == len(self.game.players):
            return SETS[self.concept]
        return f"{SETS[self.concept]} of {player_name(self.game, self.players[0])}"


def player_name(game: NormalForm, i: int) -> str:
    """Files may leave names empty, or repeat them."""
    name = game.players[i]
    return plain(name) if name.strip() and game.players.count(name) == 1 else f"player {i + 1}"
