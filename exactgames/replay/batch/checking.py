"""Checking inequalities on a batch of stages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from exactgames.exact.balls import Real, between
from exactgames.replay.batch.rationals import SCREEN_ERROR, Array, Rationals
from exactgames.replay.batch.stages import Batch, StageArrays, has_arrays
from exactgames.replay.inequality import Check, Inequality, checks_at

Placed = tuple[int, Check]
"""A check, after the place of its stage in the batch."""


@dataclass
class Findings:
    """The number of comparisons. `notable` has the tightest, the first violation and those in doubt."""

    count: int = 0
    notable: list[Placed] = field(default_factory=list)

    def extend(self, count: int, notable: Sequence[Placed], places: Sequence[int] | Array) -> None:
        self.count += count
        self.notable += [(int(places[i]), check) for i, check in notable]


def examine(inequalities: Sequence[Inequality], batch: Batch, every: bool = False) -> dict[str, Findings]:
    """The findings on each inequality, by name. With `every`, they hold the tightest check of each stage."""
    found = _examine([each for each in inequalities if not each.guided], batch, every)
    if guided := [each for each in inequalities if each.guided]:
        for name, findings in _examine(guided, batch.guide(), every).items():
            stages = ((i, check, batch.stage(i)) for i, check in findings.notable)
            findings.notable = [(i, check._replace(n=at.n, state=at.state)) for i, check, at in stages]
            found[name] = findings
    return found


def tightest_by_stage(found: dict[str, Findings], stages: int) -> list[dict[str, Check]]:
    """For each stage of a batch that was examined with `every`, each inequality's tightest check there."""
    checks: list[dict[str, Check]] = [{} for _ in range(stages)]
    for name, findings in found.items():
        for i, check in findings.notable:
            checks[i][name] = min(checks[i].get(name, check), check, key=Check.severity)
    return checks


def _examine(inequalities: Sequence[Inequality], batch: Batch, every: bool) -> dict[str, Findings]:
    found = {each.name: Findings() for each in inequalities}
    on_arrays = has_arrays(batch.strategy)
    together = [each for each in inequalities if on_arrays and (each.vectorized or each.screen)]
    singly = [each for each in inequalities if each not in together]
    for places, at in batch.parts() if together else ():
        for each in together:
            found[each.name].extend(*(_screened if each.screen else _exact)(each, at, every), places)
    for i in range(len(batch.n)) if singly else ():
        stage = batch.stage(i)
        for each in singly:
            checks = list(checks_at(each, stage))
            found[each.name].extend(len(checks), _notable(checks, 0), [i])
    return found


def _notable(checks: Sequence[Check], place: int) -> list[Placed]:
    doubtful = [(place, check) for check in checks if not check.holds]
    return doubtful or [(place, min(checks, key=Check.severity))] if checks else []


def _grid(inequality: Inequality, at: StageArrays) -> tuple[tuple[int, ...], tuple[int, int, int], Array]:
    """The arguments of the sides, their shape, and the stages that the inequality speaks of."""
    by_column = inequality.over == "columns"
    shape = (len(at.strategy.columns) if by_column else 1, 1, len(at.batch.n))
    return (0,) if by_column else (), shape, np.flatnonzero(at.batch.n >= inequality.first)


def _exact(inequality: Inequality, at: StageArrays, every: bool) -> tuple[int, list[Placed]]:
    case, shape, stages = _grid(inequality, at)
    if not stages.size:
        return 0, []
    left, right = map(Rationals.of, inequality.sides(at, *case))  # type: ignore[arg-type]
    slack = (right - left).spread(shape).map(lambda part: part[:, 0, stages].T)
    left, right = left.spread(shape), right.spread(shape)
    failed = slack.top != 0 if inequality.identity else slack.top < 0
    cells = [*enumerate(slack.map(np.transpose).least().tolist())] if every else [slack.argmin()]
    if failed.any():
        cells.append(divmod(int(failed.argmax()), shape[0]))

    def check(k: int, b: int) -> Placed:
        stage, cell = at.batch.stage(i := int(stages[k])), (b, 0, stages[k])
        sides, column = (left[cell], right[cell], slack[k, b]), b if case else None
        return i, Check(inequality.name, stage.n, stage.state, *sides, not failed[k, b], None, column)

    return failed.size, [check(k, b) for k, b in cells]


def _screened(inequality: Inequality, at: StageArrays, every: bool) -> tuple[int, list[Placed]]:
    """Floats settle the stages whose sides differ by more than the proved error. The rest go one by one."""
    case, shape, stages = _grid(inequality, at)
    assert inequality.screen
    left, right = (np.broadcast_to(side, shape)[:, 0] for side in inequality.screen(at, *case))
    clear = (left * (1 + 4 * SCREEN_ERROR) < right).all(axis=0)[stages]
    notable = []
    for i in stages[~clear].tolist():
        notable += _notable(list(checks_at(inequality, at.batch.stage(i))), i)
    slack, settled = right - left, stages[clear]
    if settled.size and not every:
        settled = settled[[slack.min(axis=0)[settled].argmin()]]
    for i in settled.tolist():
        stage, b = at.batch.stage(i), int(slack[:, i].argmin())
        low, high = _around(left[b, i]), _around(right[b, i])
        column = b if case else None
        check = Check(inequality.name, stage.n, stage.state, low, high, high - low, True, None, column)
        notable.append((i, check))
    return shape[0] * len(stages), notable


def _around(value: float) -> Real:
    return between(Fraction(value * (1 - SCREEN_ERROR)), Fraction(value * (1 + SCREEN_ERROR)))
