"""Calibration on a grid of forecasts (Perchet 2014, Section 3.1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import comb
from numbers import Integral
from typing import Any

from exactgames.approach.decision import mix_in_words
from exactgames.exact.errors import InputError, located
from exactgames.exact.mixes import grid_mixes
from exactgames.exact.numbers import to_fraction
from exactgames.exact.vectors import Matrix, Vector
from exactgames.exact.words import point, text
from exactgames.model.game import Game
from exactgames.reductions.reduction import MAX_COORDINATES, Obstacle, Reduction, check_size, identity
from exactgames.reductions.regret import internal_regret_game
from exactgames.sets.shapes import ball, box
from exactgames.tables.arguments import to_labels, to_matrix, to_mix, to_vector
from exactgames.tables.containers import is_sequence

_FORECASTS = "The rows are the forecasts of the grid, and the columns are the outcomes."
_BY_REGRET = (
    f"{_FORECASTS} Each coordinate is the regret, in squared error, for one forecast against another."
)
_BY_ERRORS = f"{_FORECASTS} Each forecast has its own coordinates, which add up its errors when it is made."


@dataclass(frozen=True, kw_only=True, repr=False)
class CalibrationReduction(Reduction):
    """Row ℓ forecasts grid[ℓ], and the columns are the outcomes."""

    grid: Matrix
    who: str = "the forecaster"

    def obstacle(self, nature: Vector) -> Obstacle:
        law = mix_in_words(nature, self.game.columns)
        sentence = f"It fails when outcomes are drawn independently with the law ({law})."
        return Obstacle(sentence, {"nature": nature})


def regular_grid(steps: int, outcomes: int = 2) -> Matrix:
    """The forecasts in multiples of 1/steps. With two outcomes, each is just the chance of the second.

    >>> [text(p) for (p,) in regular_grid(4)]
    ['0', '1/4', '1/2', '3/4', '1']
    """
    if steps < 1 or outcomes < 2:
        raise InputError("a regular grid needs at least 1 step and 2 outcomes")
    if max(steps, outcomes) > MAX_COORDINATES or comb(steps + outcomes - 1, steps) > MAX_COORDINATES:
        raise InputError(f"the grid would have more forecasts than the limit of {MAX_COORDINATES}")
    laws = tuple(reversed(grid_mixes(outcomes, steps)))
    return tuple(law[:1] for law in laws) if outcomes == 2 else laws


def calibration_game(
    grid: Any, outcomes: Any = None, *, tolerance: Any = None, norm: Any = None, weights: Any = None
) -> CalibrationReduction:
    """Can forecasts from `grid` be calibrated, whatever the outcomes?

    `grid` lists the forecasts: laws on the outcomes or, with two outcomes, chances of the second. An integer
    stands for `regular_grid`. `outcomes` is their number or their labels.

    - By default, the frequencies that follow a forecast must be nearer to it than to any other forecast
      (Perchet 2014, Def 3.2), with squared distances lowered by `weights` (Cor 3.1).
    - With `tolerance`, they must be within it of the forecast, in each outcome (Section 3.1.2).
    - With `tolerance` and `norm` (1, 2 or "inf"), that norm of all the errors, each weighted by how often its
      forecast is made, must be within the tolerance.

    >>> calibration_game(["1/4", "3/4"], tolerance="1/4").game.coordinates
    ('over[1/4]', 'under[1/4]', 'over[3/4]', 'under[3/4]')
    """
    forecasts, columns = _read_grid(grid, outcomes)
    binary = len(forecasts[0]) == 1
    rows = [text(p[0]) if binary else point(p) for p in forecasts]
    happened = ((Fraction(0),), (Fraction(1),)) if binary else identity(len(columns))
    check_size(len(rows), len(columns), len(rows) * len(forecasts[0]))
    errors = [[[w - q for w, q in zip(outcome, p)] for outcome in happened] for p in forecasts]
    reduction = partial(CalibrationReduction, grid=forecasts)
    if tolerance is None:
        if norm is not None:
            raise InputError("norm: needs a tolerance")
        offsets = to_vector([0] * len(rows) if weights is None else weights, "weights", len(rows))
        brier = [
            [offset - sum(e * e for e in error) for error in row] for offset, row in zip(offsets, errors)
        ]
        regret = internal_regret_game(Game(brier, rows, columns))
        goal = "keep the frequencies after each forecast in that forecast's cell of the grid"
        return reduction(game=regret.game, target=regret.target, goal=goal, step=_BY_REGRET)

    if weights is not None:
        raise InputError("weights: they shape the cells of the grid, so they do not go with a tolerance")
    with located("tolerance"):
        if (radius := to_fraction(tolerance)) < 0:
            raise InputError("must not be negative")
    places = rows if binary else [f"{row}, {column}" for row in rows for column in columns]
    if norm is None:
        sides = [[[s * e - radius for e in error for s in (1, -1)] for error in row] for row in errors]
        names = [f"{side}[{place}]" for place in places for side in ("over", "under")]
        game = Game(_in_own_block(sides), rows, columns, names)
        goal = f"keep the frequencies after each forecast within {text(radius)} of it"
        return reduction(game=game, target=box(upper=[0] * len(names)), goal=goal, step=_BY_ERRORS)
    game = Game(_in_own_block(errors), rows, columns, [f"error[{place}]" for place in places])
    target = ball([0] * len(places), radius, norm)
    goal = f"keep the {norm}-norm of the calibration errors at most {text(radius)}"
    return reduction(game=game, target=target, goal=goal, step=_BY_ERRORS)


def _in_own_block(blocks: Sequence[Sequence[Sequence[Fraction]]]) -> list[list[list[Fraction]]]:
    """Each forecast has its own coordinates, which are 0 when another forecast is made."""
    empty, count = [Fraction(0)] * len(blocks[0][0]), len(blocks)
    check_size(count, len(blocks[0]), count * len(empty))
    return [[[*empty * i, *cell, *empty * (count - 1 - i)] for cell in row] for i, row in enumerate(blocks)]


def _read_grid(grid: Any, outcomes: Any) -> tuple[Matrix, tuple[str, ...]]:
    labels = None if outcomes is None or isinstance(outcomes, Integral) else outcomes
    if labels is not None and not is_sequence(labels):
        raise InputError("outcomes: their number or a list of labels is needed")
    count = outcomes if labels is None else len(labels)
    if is_sequence(grid):
        forecasts = to_matrix(grid, "grid")
    else:
        with located("grid"):
            if (steps := to_fraction(grid)).denominator != 1:
                raise InputError("a whole number of steps or a list of forecasts is needed")
            forecasts = regular_grid(int(steps), 2 if count is None else int(count))
    if not forecasts or not forecasts[0]:
        raise InputError("grid: at least one forecast is needed")
    size = max(2, len(forecasts[0]))
    if count not in (None, size):
        raise InputError(f"outcomes: the forecasts of the grid are on {size} outcomes")
    for i, p in enumerate(forecasts):
        if len(p) > 1:
            to_mix(p, f"grid[{i}]", size)
        elif not 0 <= p[0] <= 1:
            raise InputError(f"grid[{i}]: a probability lies between 0 and 1")
    return forecasts, to_labels(labels or list(map(str, range(size))), "outcomes", size, "")
