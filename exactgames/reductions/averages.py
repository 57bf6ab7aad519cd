"""Other averages than Cesàro's: with activation, with durations, and of the pairs of actions played."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exactgames.exact.errors import InputError, located
from exactgames.exact.vectors import Matrix
from exactgames.exact.words import plain
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.reductions.reduction import Reduction, check_size, identity
from exactgames.sets.combinations import Forms, convex_set, preimage
from exactgames.sets.polyhedron import Polyhedron
from exactgames.tables.arguments import to_matrix, to_vector
from exactgames.tables.containers import is_sequence, listed, read_array


def activation_game(game: Any, target: Any = None, active: Any = None) -> Reduction:
    """Each coordinate is averaged over the stages at which it is active (Perchet 2014, Prop 1.9).

    active[a][b] gives for each coordinate, or for all at once, the probability X that it is active. The new
    payoff is (X·g, X), and the new target is the cone over the old one. The target must be a box, or a
    polyhedron in which each inequality binds only coordinates that are always active together.

    >>> activation_game([[2, 5]], "z1 <= 3", [[1, 0]]).target.describe(["z", "w"])
    '{z - 3 w <= 0, w >= 0}'
    """
    _require(active, "active")
    game, target = read_question(game, target)
    if not isinstance(target, Polyhedron) or target.is_empty:
        raise InputError("target: activation needs a box or another polyhedron, and not an empty one")
    chances, d = _read_activation(active, game), game.dimension
    patterns = list(zip(*(cell for row in chances for cell in row)))
    forms = []
    for form in target.unlifted.inequalities:
        first, *others = (k for k in range(d) if form[k])
        if (apart := next((k for k in others if patterns[k] != patterns[first]), None)) is not None:
            bound = " and ".join(plain(game.coordinates[k]) for k in (first, apart))
            raise InputError(f"target: an inequality binds {bound}, which are not always active together")
        forms.append((*form[:d], *(form[-1] if k == first else 0 for k in range(d)), 0))
    payoffs = [
        [(*map(Fraction.__mul__, x, g), *x) for x, g in zip(*pair)] for pair in zip(chances, game.payoffs)
    ]
    names = [f"{kind}[{name}]" for kind in ("total", "active") for name in game.coordinates]
    return Reduction(
        game=Game(payoffs, game.rows, game.columns, names),
        target=convex_set(2 * d, [*forms, *identity(2 * d + 1)[d:-1]]),
        goal="bring each coordinate's average over its active stages to the target",
        given=game,
        given_target=target,
        step=(
            "The new payoff is each coordinate times its chance of being active, followed by those chances. "
            "The new target asks that the ratios be in the given one."
        ),
        assumption=_idle_coordinates(game, patterns),
    )


def _require(table: Any, name: str) -> None:
    if table is None:
        raise InputError(f"{name}: is missing; after a Problem, give it by name, as {name}=...")


def _read_activation(active: Any, game: Game) -> list[Matrix]:
    rows: Sequence[Any] = []
    if is_sequence(active):
        with located("active"):
            rows = read_array(active, "it").in_order(game.rows, game.columns).entries
    rows = [listed(row, f"active[{a}]") if is_sequence(row) else row for a, row in enumerate(rows)]
    if len(rows) != len(game.rows) or not all(is_sequence(r) and len(r) == len(game.columns) for r in rows):
        raise InputError(
            f"active: needs {len(game.rows)} rows of {len(game.columns)} entries, as the payoffs"
        )

    def chances(a: int, b: int) -> tuple[Fraction, ...]:
        place, cell = f"active[{a}][{b}]", rows[a][b]
        entries = listed(cell, place) if is_sequence(cell) else [cell] * game.dimension
        values = to_vector([int(v) if isinstance(v, bool) else v for v in entries], place, game.dimension)
        if not 0 <= min(values) <= max(values) <= 1:
            raise InputError(f"{place}: a probability lies between 0 and 1")
        return values

    return [tuple(chances(a, b) for b in range(len(game.columns))) for a in range(len(rows))]


def _idle_coordinates(game: Game, patterns: Sequence[Sequence[Fraction]]) -> str | None:
    """The cone bounds the error times the share of active stages: nothing, if that share vanishes."""
    idle = [k for k, pattern in enumerate(patterns) if not all(pattern)]
    if not idle:
        return None
    a, b = divmod(patterns[idle[0]].index(Fraction(0)), len(game.columns))
    names = [plain(game.coordinates[k]) for k in idle]
    return (
        f"this covers {', '.join(names)} only along plays on which each is active at a positive share of the "
        f"stages. Not every play is such: ({plain(game.rows[a])}, {plain(game.columns[b])}) never activates "
        f"{names[0]}."
    )


def duration_game(game: Any, target: Any = None, durations: Any = None) -> Reduction:
    """A stage lasts durations[a][b] > 0, and payoffs are averaged over time (Perchet 2014, Prop 1.11).

    The new payoff is (ω·g, ω), and the new target is {(z, ω) : z/ω is in the target}, with ω between the
    shortest and the longest duration.

    >>> duration_game([[2, 5]], "z1 <= 3", [[2, 1]]).target.describe(["z", "w"])
    '{z - 3 w <= 0, w >= 1, w <= 2}'
    """
    _require(durations, "durations")
    game, target = read_question(game, target)
    lengths, d = (
        to_matrix(durations, "durations", len(game.columns), (game.rows, game.columns)),
        game.dimension,
    )
    if len(lengths) != len(game.rows):
        raise InputError(f"durations: has {len(lengths)} rows, but the payoffs have {len(game.rows)}")
    shortest, longest = min(map(min, lengths)), max(map(max, lengths))
    if shortest <= 0:
        raise InputError("durations: each must be positive")
    payoffs = [[(*(w * z for z in g), w) for w, g in zip(*pair)] for pair in zip(lengths, game.payoffs)]
    names = [*(f"total[{name}]" for name in game.coordinates), "duration"]
    domain: Forms = [(*[0] * d, 1, -shortest), (*[0] * d, -1, longest)]
    return Reduction(
        game=Game(payoffs, game.rows, game.columns, names),
        target=preimage(target, identity(d + 2)[:-1], domain),
        goal="bring the average payoff per unit of time to the target",
        given=game,
        given_target=target,
        step=(
            "The new payoff is the given one times the duration of the stage, followed by that duration. "
            "The new target asks that the ratio be in the given one."
        ),
    )


def information_game(game: Any, target: Any = None) -> Reduction:
    """The payoff is the pair of actions itself, so that play needs no payoffs (Perchet 2014, Section 1.4.2).

    The new target holds the laws θ on pairs whose expected payoff is in the old one.

    >>> information_game([[2, 5]], "z1 <= 3").target.contains(["2/3", "1/3"])
    True
    """
    game, target = read_question(game, target)
    width = len(game.columns)
    pairs = len(game.rows) * width
    check_size(len(game.rows), width, pairs)
    masses = identity(pairs)
    means = [(*values, 0) for values in zip(*(g for row in game.payoffs for g in row))]
    simplex: Forms = [*identity(pairs + 1)[:-1], (*[1] * pairs, -1), (*[-1] * pairs, 1)]
    names = [f"frequency[{row}, {column}]" for row in game.rows for column in game.columns]
    return Reduction(
        game=Game([masses[i : i + width] for i in range(0, pairs, width)], game.rows, game.columns, names),
        target=preimage(target, [*means, (*[0] * pairs, 1)], simplex),
        goal="steer the frequencies of the pairs of actions to those whose mean payoff is in the target",
        given=game,
        given_target=target,
        step=(
            "The new payoff marks the pair of actions that was played. The new target holds the frequencies "
            "of pairs whose mean payoff is in the given one."
        ),
    )
