"""Repeated zero-sum games with incomplete information on one side."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from exactgames.approach.decision import mix_in_words
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Vector, dot
from exactgames.exact.words import plain, text
from exactgames.model.game import Game
from exactgames.model.question import StatedGame, to_game
from exactgames.reductions.reduction import Obstacle, Reduction
from exactgames.sets.shapes import box
from exactgames.solvers.lp import solve_game
from exactgames.tables.arguments import to_vector
from exactgames.tables.choices import Choices
from exactgames.tables.containers import is_sequence, listed
from exactgames.tables.payoffs import stacked


@dataclass(frozen=True, kw_only=True, repr=False)
class IncompleteInformation(Reduction):
    """The uninformed player chooses rows here, and each coordinate is the payoff in one state."""

    guarantee: Vector
    who: str = "the uninformed player"
    opponent: str = "the informed player"

    def obstacle(self, nature: Vector) -> Obstacle:
        by_state = zip(*self.game.against(nature))
        excess = solve_game([[z - bound for z in row] for row, bound in zip(by_state, self.guarantee)])
        allowed = dot(excess.row, self.guarantee)
        prior, mix = mix_in_words(excess.row, self.game.coordinates), mix_in_words(nature, self.game.columns)
        return Obstacle(
            f"With the prior ({prior}), the informed player gets at least {text(allowed + excess.value)} by "
            f"playing ({mix}) in every state, while the bounds average to {text(allowed)}.",
            {"informed": nature, "prior": excess.row},
        )


def incomplete_information_game(states: Any, guarantee: Any) -> IncompleteInformation:
    """Can the uninformed player hold the payoff to at most guarantee[k] in every state k at once?

    The informed player knows the state, chooses rows and maximises; actions are observed and payoffs are not.
    `states` holds a matrix for each state, as a list or by name, or is a `Game` or `Problem` with one
    coordinate for each state. The answer is yes if and only if ⟨p, guarantee⟩ is at least the value of the
    average game for every prior p. This is Aumann and Maschler's model.

    >>> question = incomplete_information_game({"A": [[1, 0], [0, 0]], "B": [[0, 0], [0, 1]]}, ["1/4", "1/4"])
    >>> question.question
    'Can the uninformed player hold the payoff to 1/4 in A and 1/4 in B?'
    """
    game = to_game(states) if isinstance(states, Game | StatedGame) else _stacked(states)
    bounds = to_vector(guarantee, "guarantee", game.dimension, game.coordinates)
    promises = " and ".join(
        f"{text(bound)} in {plain(state)}" for bound, state in zip(bounds, game.coordinates)
    )
    return IncompleteInformation(
        game=game.transposed(),
        target=box(upper=bounds),
        goal=f"hold the payoff to {promises}",
        guarantee=bounds,
        given=game,
        step=(
            "In the given table the informed player chooses a row and receives the payoff, which has one entry "
            "for each state, and the uninformed player chooses a column. The table is now transposed: below, "
            "the row player is the uninformed player, and Nature is the informed player."
        ),
    )


def _stacked(states: Any) -> Game:
    """One matrix for each state, as a game with one coordinate for each state."""
    if is_sequence(states):
        states = {f"state {k + 1}": matrix for k, matrix in enumerate(listed(states, "states"))}
    if not isinstance(states, Mapping) or not states:
        raise InputError("states: a matrix is needed for each state, in a list or by name")
    matrices = {f"states[{name!r}]": matrix for name, matrix in states.items()}
    return Game(stacked(matrices, Choices()), coordinates=list(states))
