"""The expected squared distance one stage ahead, for a Nature who asks for it at every stage."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exactgames.exact.balls import estimate
from exactgames.replay.batch.rationals import integers, size
from exactgames.replay.batch.stages import Batch, StageArrays, by_coordinate, has_arrays
from exactgames.replay.stage import Stage
from exactgames.strategies.machine import State

Scores = Callable[[int, State], list[Any]]
"""From n and the state, a positive multiple of E d'² for each column."""

# With fewer pairs of actions, setting up arrays takes longer than projecting one by one.
_MANY_MOVES = 100


def lookahead(strategy: Any) -> Scores:
    columns = range(len(strategy.columns))

    def singly(n: int, state: State) -> list[Any]:
        at = Stage(strategy, n, state)
        return [estimate(at.expected_square(b)) for b in columns]

    def together(n: int, state: State) -> list[Any]:
        at = StageArrays(Batch(strategy, np.array([n]), [state], integers([strategy.played(state)])))
        squares = at.expected_square(0).spread((len(columns), 1, 1))
        return [squares[b, 0, 0] for b in columns]

    general = (
        together if has_arrays(strategy) and len(strategy.rows) * len(columns) >= _MANY_MOVES else singly
    )
    return _from_box(strategy, general) if has_arrays(strategy) and by_coordinate(strategy) else general


def _from_box(strategy: Any, otherwise: Scores) -> Scores:
    """In int64, with one bound on all the numbers of a stage in place of a guard on each operation."""
    box, summed = strategy.projector, strategy.summed
    payoffs = integers([[[box.denominator * entry for entry in g] for g in row] for row in strategy.payoffs])
    walls = [[end and end * strategy.denominator for end in side] for side in (box.lower, box.upper)]
    far = max([size(payoffs), *(abs(end) for side in walls for end in side if end)])
    lower, upper = (
        integers([sign * far if end is None else end for end in side]) for sign, side in zip((-1, 1), walls)
    )
    has_lower = any(end is not None for end in box.lower)

    def scores(n: int, state: State) -> list[Any]:
        weights = strategy.played(state)
        if (2 * far * (n + 1)) ** 2 * len(lower) * sum(weights) >= 2**62:
            return otherwise(n, state)
        rows = [a for a, weight in enumerate(weights) if weight]
        sums = payoffs.take(rows, 0) + [box.denominator * total for total in state[summed]]
        sums -= np.minimum(np.maximum(sums, lower * (n + 1)) if has_lower else sums, upper * (n + 1))
        return np.dot([weights[a] for a in rows], np.einsum("abk,abk->ab", sums, sums)).tolist()  # type: ignore[no-any-return]

    return scores
