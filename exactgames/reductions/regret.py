"""Regret as a vector payoff (Perchet 2014, Sections 2.1 and 4.1.1)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations, product
from numbers import Integral
from typing import Any

from exactgames.approach.decision import mix_in_words
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.numbers import to_fraction
from exactgames.exact.vectors import Matrix, Vector
from exactgames.exact.words import plain, text
from exactgames.model.game import Game
from exactgames.model.question import to_game
from exactgames.reductions.reduction import Obstacle, Reduction, check_size, identity
from exactgames.sets.shapes import box, halfspaces
from exactgames.solvers.lp import solve_game
from exactgames.tables.containers import is_sequence, listed

Map = tuple[int, ...]
"""A map φ from actions to actions, as (φ(0), φ(1), ...)."""


@dataclass(frozen=True, kw_only=True, repr=False)
class RegretReduction(Reduction):
    """Coordinate k is the regret for maps[k], and the target is that none is above one bound."""

    maps: tuple[Map, ...]

    def obstacle(self, nature: Vector) -> Obstacle:
        least = solve_game(list(zip(*self.game.against(nature))))
        mix = mix_in_words(nature, self.game.columns)
        used = ", ".join(plain(name) for name, weight in zip(self.game.coordinates, least.row) if weight)
        return Obstacle(
            f"If Nature plays ({mix}) at every stage, the largest of {used} is at least {text(least.value)} "
            "in the long run.",
            {"nature": nature, "weights": least.row},
        )


def external_maps(actions: int) -> list[Map]:
    """The constant maps."""
    return [(other,) * actions for other in range(actions)]


def internal_maps(actions: int) -> list[Map]:
    """The maps that replace one action by another, ordered by the pair."""
    pairs = permutations(range(actions), 2)
    return [tuple(new if a == old else a for a in range(actions)) for old, new in pairs]


def swap_maps(actions: int) -> list[Map]:
    """All maps, in lexicographic order."""
    return list(product(range(actions), repeat=actions))


def external_regret_game(game: Any, *, tolerance: Any = 0, losses: bool = False) -> RegretReduction:
    """Coordinate a′ pays ρ(a′, b) − ρ(a, b): what a′ would have gained (Perchet 2014, Def 2.1).

    `game` is a scalar game, a `Problem` or a matrix. Its entries are gains, or costs if `losses` is set.
    The target is that no coordinate is above `tolerance`.

    >>> external_regret_game([[3, 0], [0, 2]]).game.payoffs[0][1]
    (Fraction(0, 1), Fraction(2, 1))
    """
    game = to_game(game)
    return _regret_game(game, "external", external_maps(len(game.rows)), tolerance, losses, game.rows)


def internal_regret_game(game: Any, *, tolerance: Any = 0, losses: bool = False) -> RegretReduction:
    """Coordinate (a, a′) pays ρ(a′, b) − ρ(a, b) when a is played, else 0 (Perchet 2014, Def 2.2).

    >>> internal_regret_game(Game([[3, 0], [0, 2]], rows=["T", "B"])).game.coordinates
    ('regret[T->B]', 'regret[B->T]')
    """
    game = to_game(game)
    actions = len(game.rows)
    check_size(actions, len(game.columns), actions * (actions - 1))
    return _regret_game(game, "internal", internal_maps(actions) or [(0,)], tolerance, losses)


def swap_regret_game(game: Any, *, tolerance: Any = 0, losses: bool = False) -> RegretReduction:
    """Φ-regret for all the A^A maps from actions to actions, with the options of `external_regret_game`."""
    game = to_game(game)
    actions = len(game.rows)
    check_size(actions, len(game.columns), actions**actions)
    return _regret_game(game, "swap", swap_maps(actions), tolerance, losses)


def phi_regret_game(game: Any, maps: Any, *, tolerance: Any = 0, losses: bool = False) -> RegretReduction:
    """Coordinate φ pays ρ(φ(a), b) − ρ(a, b) (Perchet 2014, Def 2.3).

    A map lists the image of each row, or is a dict of the rows that it moves. A row is given by its label,
    or by its position from 0.

    >>> phi_regret_game(Game([[3, 0], [0, 2]], rows=["T", "B"]), [{"T": "B"}, [1, 0]]).game.coordinates
    ('regret[T->B]', 'regret[T->B, B->T]')
    """
    game = to_game(game)
    if not is_sequence(maps) or not (written := listed(maps, "maps")):
        raise InputError("maps: a list of at least one map is needed")
    read = [_read_map(phi, game.rows, f"maps[{i}]") for i, phi in enumerate(written)]
    return _regret_game(game, "Φ", read, tolerance, losses)


def blackwell_game(
    game: Any, form: str = "outcomes", *, tolerance: Any = 0, losses: bool = False
) -> Reduction:
    """Blackwell's reduction of external regret: the payoff is at least that of the best action.

    With "outcomes" the vector payoff is (ρ(a, b), ρ(·, b)), as in Perchet 2014, Prop 4.2. With "frequencies"
    it is (ρ(a, b), δ_b), Blackwell's own form, whose dimension does not grow with the player's actions.

    >>> blackwell_game([[3, 0], [0, 2]]).target.contains([2, 2, 1])
    True
    """
    game = to_game(game)
    gains, slack = _gains(game, losses), _tolerance(tolerance)
    if form == "outcomes":
        names = [f"payoff[{row}]" for row in game.rows]
        observed, worth = list(zip(*gains)), identity(len(game.rows))
    elif form == "frequencies":
        names = [f"frequency[{column}]" for column in game.columns]
        observed, worth = list(identity(len(game.columns))), gains
    else:
        raise unknown("form", str(form), ["outcomes", "frequencies"])
    check_size(len(game.rows), len(game.columns), 1 + len(names))
    payoffs = [[(gain, *seen) for gain, seen in zip(row, observed)] for row in gains]
    normals, bounds = [(-1, *row) for row in worth], [slack] * len(worth)
    if form == "frequencies":
        simplex = [(0, *(-entry for entry in row)) for row in observed]
        normals += [*simplex, (0, *[1] * len(names)), (0, *[-1] * len(names))]
        bounds += map(Fraction, [*[0] * len(names), 1, -1])
    return Reduction(
        game=Game(payoffs, game.rows, game.columns, ["payoff", *names]),
        target=halfspaces(normals, bounds),
        goal=_goal("external", slack),
        given=game,
        given_as_losses=losses,
        step=(
            f"{_entries(losses)} The new payoff is the player's gain, followed by "
            f"{'the gain of each row against' if form == 'outcomes' else 'a mark for'} the column that was played."
        ),
    )


def _regret_game(
    game: Game, kind: str, maps: Sequence[Map], tolerance: Any, losses: bool, names: Sequence[str] = ()
) -> RegretReduction:
    check_size(len(game.rows), len(game.columns), len(maps))
    gains, slack = _gains(game, losses), _tolerance(tolerance)
    payoffs = []
    for a in range(len(gains)):
        regrets = ([other - column[a] for other in column] for column in zip(*gains))
        payoffs.append([[regret[phi[a]] for phi in maps] for regret in regrets])
    coordinates = [f"regret[{name}]" for name in names or (_moves(phi, game.rows) for phi in maps)]
    return RegretReduction(
        game=Game(payoffs, game.rows, game.columns, coordinates),
        target=box(upper=[slack] * len(maps)),
        goal=_goal(kind, slack),
        maps=tuple(maps),
        given=game,
        given_as_losses=losses,
        step=(
            f"{_entries(losses)} Each new coordinate is a regret: what the player would have gained at this "
            "stage by one way of changing rows."
        ),
    )


def _entries(losses: bool) -> str:
    return f"The given entries are the row player's {'losses, and a gain is minus a loss' if losses else 'gains'}."


def _goal(kind: str, tolerance: Fraction) -> str:
    name = "Φ-regret" if kind == "Φ" else f"{kind} regret"
    return f"keep the average {name} at most {text(tolerance)} in the long run"


def _gains(game: Game, losses: bool) -> Matrix:
    if game.dimension != 1:
        raise InputError(
            f"payoffs: regret needs one number in each cell, not vectors of length {game.dimension}"
        )
    return tuple(tuple(-value if losses else value for (value,) in row) for row in game.payoffs)


def _tolerance(value: Any) -> Fraction:
    with located("tolerance"):
        return to_fraction(value)


def _moves(phi: Map, rows: Sequence[str]) -> str:
    return ", ".join(f"{rows[a]}->{rows[image]}" for a, image in enumerate(phi) if image != a) or "no change"


def _read_map(written: Any, rows: Sequence[str], place: str) -> Map:
    def position(row: Any) -> int:
        if isinstance(row, str):
            if rows.count(row) > 1:
                raise InputError(f"several rows have the label {row!r}")
            if row not in rows:
                raise unknown("row", row, rows)
            return rows.index(row)
        if isinstance(row, bool) or not isinstance(row, Integral) or int(row) not in range(len(rows)):
            raise InputError(f"a row is a label, or a position from 0 to {len(rows) - 1}")
        return int(row)

    with located(place):
        if isinstance(written, Mapping):
            moved = {position(row): position(image) for row, image in written.items()}
            return tuple(moved.get(a, a) for a in range(len(rows)))
        if not is_sequence(written) or len(images := tuple(map(position, written))) != len(rows):
            raise InputError(f"a map lists the image of each of the {len(rows)} rows, or is a table of moves")
        return images
