"""A game and a target, or a chain, as users pass them to a function."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from exactgames.exact.errors import InputError, located
from exactgames.formulas.targets import read_target
from exactgames.model.chain import Chain
from exactgames.model.game import Game
from exactgames.model.normal_form import NormalForm
from exactgames.problems.problem import Problem
from exactgames.sets.target import Target
from exactgames.tables.arguments import to_labels
from exactgames.tables.choices import Choices
from exactgames.tables.containers import Labelled
from exactgames.tables.payoffs import has_a_matrix_per_player, shape_of


def read_question(game: Any, target: Any = None) -> tuple[Game, Target]:
    """Accept payoffs or a `Problem` in place of a game, and a formula or a file's table in place of a set."""
    parameters: Mapping[str, Any] = {}
    if isinstance(game, Problem):
        game, parameters, target = (
            game.game,
            game.parameters,
            game.required_target() if target is None else target,
        )
    game = to_game(game)
    if target is None:
        raise InputError("target: is missing")
    if not isinstance(target, Target):
        target = read_target(target, game.coordinates, parameters)
    if target.dimension != game.dimension:
        raise InputError(
            f"target: has dimension {target.dimension}, but the payoffs have dimension {game.dimension}"
        )
    with located("target"):
        target.require_order(game.coordinates)
    return game, target


def to_game(game: Any) -> Game:
    """A `Game`, from one, from payoffs, or from what `load` gives."""
    if isinstance(game, Problem | NormalForm):
        return game.game if isinstance(game, Problem) else game.vector_game()
    return game if isinstance(game, Game) else Game(game)


def to_chain(
    matrix: Any,
    states: Sequence[Hashable] | None = None,
    parameters: Mapping[str, Any] | None = None,
    **options: Any,
) -> Chain:
    """A `Chain`, from one, from a matrix with the `options` of `Chain`, or from what `load` gives."""
    if isinstance(matrix, Problem | Game):
        matrix = _bare_table(matrix)
    if not isinstance(chain := getattr(matrix, "chain", matrix), Chain):
        return Chain(matrix, states, parameters, **options)
    if states is not None:
        raise InputError("states: this chain has its labels already")
    for name in filter(options.get, options):
        raise InputError(f"{name}: this chain has been read already; give the option to Chain or read_chain")
    return chain.at(parameters) if parameters else chain


def _bare_table(given: Problem | Game) -> Labelled:
    """A table file is loaded as a game, since it does not say which it is."""
    game = to_game(given)
    if game.dimension != 1 or getattr(given, "target", None) is not None:
        raise InputError("matrix: this is a game with a target or with vector payoffs, and a chain is needed")
    rows, columns = (
        None if labels == to_labels(None, prefix, len(labels), prefix) else labels
        for labels, prefix in ((game.rows, "row "), (game.columns, "column "))
    )
    return Labelled([[cell[0] for cell in row] for row in game.payoffs], rows, columns, reading=game.reading)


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
