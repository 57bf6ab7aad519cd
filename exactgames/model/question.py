"""A game and a target, a game in normal form, or a chain, from whatever users pass to a function."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exactgames.exact.errors import InputError, located
from exactgames.model.game import Game
from exactgames.model.normal_form import NormalForm
from exactgames.sets.target import Target
from exactgames.tables.arguments import to_labels
from exactgames.tables.choices import Choices
from exactgames.tables.containers import Labelled
from exactgames.tables.payoffs import has_a_matrix_per_player, shape_of

# Formulas and chains load flint, which a game in normal form does not need. So they are imported on use.
if TYPE_CHECKING:
    from exactgames.model.chain import Chain


@dataclass(frozen=True, kw_only=True, repr=False)
class StatedGame:
    """The part of a `Problem` that the searches and builders, which it rests on, need to know."""

    title: str
    game: Game
    target: Target | None
    parameters: Mapping[str, Fraction]
    notes: str
    reduction: object = None

    def required_target(self) -> Target:
        if self.target is None:
            raise InputError("the game has no target: add the key `target`, or give --target FORMULA")
        return self.target


def as_target(
    thing: Any, game: StatedGame | Game | Sequence[str] | int, parameters: Mapping[str, Any] | None = None
) -> Target:
    """The set that a function which takes a target makes of `thing`, for a game or in the given coordinates.

    `thing` is a Target, a formula, a table as in problem files, a sympy relation in the coordinates' names,
    a cvxpy constraint, or a list of these, which must all hold. The cvxpy constraints are on one vector
    variable, or on scalar variables named as the coordinates. What cannot be taken exactly is refused.

    >>> from sympy.abc import u, v
    >>> as_target([u + v / 3 <= 1, "v >= 0"], ["u", "v"])
    <Polyhedron {3 z1 + z2 <= 3, z2 >= 0}>
    """
    from exactgames.formulas.targets import read_target

    if isinstance(game, StatedGame):
        return read_target(thing, game.game.coordinates, {**game.parameters, **(parameters or {})})
    return read_target(thing, game.coordinates if isinstance(game, Game) else game, parameters)


def read_question(game: Any, target: Any = None) -> tuple[Game, Target]:
    """Accept payoffs or a `Problem` in place of a game, and a formula or a file's table in place of a set."""
    parameters: Mapping[str, Any] = {}
    if isinstance(game, StatedGame):
        target = game.required_target() if target is None else target
        parameters = game.parameters
    game = to_game(game)
    if target is None:
        raise InputError("target: is missing")
    if not isinstance(target, Target):
        target = as_target(target, game, parameters)
    if target.dimension != game.dimension:
        raise InputError(
            f"target: has dimension {target.dimension}, but the payoffs have dimension {game.dimension}"
        )
    with located("target"):
        target.require_order(game.coordinates)
    return game, target


def to_game(game: Any) -> Game:
    """A `Game`, from one, from payoffs, or from what `load` gives."""
    if isinstance(game, StatedGame | NormalForm):
        return game.game if isinstance(game, StatedGame) else game.vector_game()
    _refuse_lemma(game, "game")
    return game if isinstance(game, Game) else Game(game)


def _refuse_lemma(given: Any, needed: str) -> None:
    if hasattr(given, "is_subject_of"):  # a Lemma, which is of a higher layer
        raise InputError(f"this is a lemma, and a {needed} is needed; `prove` takes lemmas")


def to_chain(
    matrix: Any,
    states: Sequence[Hashable] | None = None,
    parameters: Mapping[str, Any] | None = None,
    **options: Any,
) -> "Chain":
    """A `Chain`, from one, from a matrix with the `options` of `Chain`, or from what `load` gives."""
    from exactgames.model.chain import Chain

    _refuse_lemma(matrix, "chain")
    if isinstance(matrix, StatedGame | Game):
        matrix = _bare_table(matrix)
    if not isinstance(chain := getattr(matrix, "chain", matrix), Chain):
        return Chain(matrix, states, parameters, **options)
    if states is not None:
        raise InputError("states: this chain has its labels already")
    for name in filter(options.get, options):
        raise InputError(f"{name}: this chain has been read already; give the option to Chain or read_chain")
    return chain.at(parameters) if parameters else chain


def _bare_table(given: StatedGame | Game) -> Labelled:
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
    _refuse_lemma(game, "game")
    if isinstance(game, NormalForm):
        return game
    if isinstance(game, StatedGame):
        if game.reduction is not None:  # its coordinates are no players' payoffs
            raise InputError(
                "this file asks a question about its game; give the game alone, without `question`"
            )
        return NormalForm.from_game(game.game, game.title, game.notes)
    if isinstance(game, Game):
        return NormalForm.from_game(game)
    if len(shape := shape_of(game)) > 3 and shape[0] == len(shape) - 1:
        return NormalForm(game)
    read = "players" if has_a_matrix_per_player(game, Choices(), two_players=True) else "rows"
    return NormalForm.from_game(Game(game, read=read))
