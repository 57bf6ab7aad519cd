"""A run as a path among the payoffs, its distance against the bounds, and the calibration of its forecasts."""

from collections.abc import Sequence
from itertools import cycle, product
from math import floor, inf, log10, sqrt
from textwrap import wrap

from exactgames.exact.balls import Real, estimate
from exactgames.exact.vectors import Vector
from exactgames.exact.words import plain
from exactgames.replay.inequality import Rate
from exactgames.replay.run import Run
from exactgames.replay.stage import SQUARED_DISTANCE, Stage
from exactgames.reports.figure import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    RED,
    Disc,
    Mark,
    Shape,
    Style,
    dot,
    shortened,
)
from exactgames.reports.pictures.games import scene
from exactgames.reports.pictures.plane import Chart, Plane

_BOUND_COLOURS = (RED, ORANGE, PURPLE, GREEN)
_BOUND_POINTS = 60  # enough for a curve to look smooth
_MOST_DECADES = 8  # more ticks would overlap
_MOST_SIZED_DOTS = 1000  # more of them would hide one another
_LARGEST_TARGET_DRAWN = 40  # coordinates; its projection takes a program for each direction


def _place(plane: Plane, at: Stage, last: int, point: str = "average") -> complex:
    """On a line, time runs upwards."""
    return plane.place(getattr(at, point), 0.08 + 0.84 * log10(max(at.n, 1)) / log10(max(last, 2)))


def trajectory(run: Run, shown: Sequence[int] = ()) -> Plane:
    """The average payoff of a strategy that has one."""
    strategy, stages = run.final.strategy, run.trace[1:]
    target = strategy.target if strategy.game.dimension <= _LARGEST_TARGET_DRAWN else None
    plane = scene(strategy.game, target, [at.average for at in stages], shown)
    style = Style("#9dbcdc", width=0.6)
    plane.add(Shape([[_place(plane, at, run.stages) for at in stages]], style))
    plane.add(*(dot(_place(plane, at, run.stages), INK) for at in stages[-1:]))
    plane.legend(style, "the average payoff")
    return plane


def step(plane: Plane, run: Run, before: Stage, at: Stage) -> list[Mark]:
    """The move from the stage before, the average, and its nearest point of the target."""
    if not at.n:
        return []
    here, start = (
        _place(plane, at, run.stages),
        _place(plane, before if before.n == at.n - 1 > 0 else at, run.stages),
    )
    marks: list[Mark] = [Shape([[start, here]], Style(BLUE, width=1.1))]
    if all(plane.lower[k] <= at.nearest[k] <= plane.upper[k] for k in plane.shown):
        nearest = _place(plane, at, run.stages, "nearest")
        marks += [Shape([[here, nearest]], Style(GREY, dashed=True)), dot(nearest, GREEN, 0.08)]
    return [*marks, dot(here, BLUE, 0.09)]


def decay(run: Run, standing: Sequence[Rate], reason: str | None, rate: Rate | None = None) -> Chart:
    """A rate's quantity against its bound, on log scales. What is 0 or less is drawn at the bottom.

    By default, the distance against the roots of the bounds on its mean square. Only `standing` bounds are drawn,
    and the legend gives the `reason` why others are not.
    """
    quantity, root = (rate.quantity, 1) if rate else (SQUARED_DISTANCE, 2)
    curves = [("this run", Style(BLUE), [(at.n, quantity(at)) for at in run.trace[1:]])]
    drawn = [other for other in standing if (other == rate if rate else other.quantity is quantity)]
    for other, colour in zip((other for other in drawn if other.first <= run.stages), _BOUND_COLOURS):
        bounds = [(n, other.bound(n)) for n in _sampled_stages(run.stages) if n >= other.first]
        curves.append((shortened(other.name, 24), Style(colour, dashed=True), bounds))
    logs = [[(log10(n), _log(value) / root) for n, value in points] for *_, points in curves]
    heights = [y for points in logs for _, y in points if y > -inf] or [0]
    top, width = floor(max(heights)) + 1, log10(max(run.stages, 2))
    decades = min(top - floor(min(heights)), _MOST_DECADES)
    chart = Chart(8 + 5j, ["stage", rate.name if rate else "distance"])
    for k in range(int(width) + 1):
        chart.tick(0, k / width, _power(k))
    for k in range(decades + 1):
        chart.tick(1, 1 - k / decades, _power(top - k))
    for (name, style, _), points in zip(curves, logs):
        line = [chart.stretched(complex(x / width, max(0, 1 - (top - y) / decades))) for x, y in points]
        chart.add(Shape([line], style))
        chart.legend(style, name)
    remark = "Bounds hold in expectation." if len(curves) > 1 else ""
    for words in wrap(plain(f"No published bounds: {reason}.") if reason else remark, 30, max_lines=8):
        chart.legend(Style(None), words)
    return chart


def _sampled_stages(last: int) -> list[int]:
    """Evenly spaced on a logarithmic scale."""
    return sorted({round(last ** (k / _BOUND_POINTS)) for k in range(_BOUND_POINTS + 1)})


def _log(value: Real) -> float:
    """It may be too large or too small for a float."""
    near = estimate(value)
    return log10(near.numerator) - log10(near.denominator) if near > 0 else -inf


def _power(exponent: int) -> str:
    return f"{10.0**exponent:g}" if abs(exponent) < 5 else f"1e{exponent}"


def calibration(bins: Sequence[tuple[Vector, Vector, int]]) -> Chart:
    """For each forecast, the frequency of each outcome against its chance. Areas grow with the number of stages."""
    chart, most = Chart(6.5 + 6.5j, ["forecast", "frequency"]), max((count for *_, count in bins), default=1)
    for axis, share in product((0, 1), (0, 0.25, 0.5, 0.75, 1)):
        chart.tick(axis, share, f"{share:g}")
    chart.add(Shape([[chart.stretched(0), chart.stretched(1 + 1j)]], Style(GREEN)))
    for chances, frequencies, count in bins:
        radius = 0.05 + 0.25 * sqrt(count / most) if len(bins) < _MOST_SIZED_DOTS else 0.05
        for said, seen, colour in zip(chances, frequencies, cycle((BLUE, *_BOUND_COLOURS))):
            chart.add(Disc(chart.stretched(complex(said, seen)), radius, Style(None, colour, opacity=0.6)))
    return chart
