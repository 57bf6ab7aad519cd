"""A run as a path among the payoffs, and its distance against the bounds."""

from collections.abc import Sequence
from fractions import Fraction
from math import log10

from exactgames.exact.balls import estimate
from exactgames.replay.inequality import SQUARED_DISTANCE, Rate
from exactgames.replay.run import Run
from exactgames.replay.stage import Stage
from exactgames.reports.figure import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    RED,
    Drawing,
    Mark,
    Shape,
    Style,
    dot,
    shortened,
)
from exactgames.reports.pictures.games import scene
from exactgames.reports.pictures.plane import Frame, Plane

_BOUND_COLOURS = (RED, ORANGE, PURPLE, GREEN)
_BOUND_POINTS = 60
_MOST_DECADES = 8


def _place(plane: Plane, at: Stage, last: int, point: str = "average") -> complex:
    """On a line, time runs upwards."""
    return plane.place(getattr(at, point), 0.08 + 0.84 * log10(max(at.n, 1)) / log10(max(last, 2)))


def trajectory(run: Run) -> Plane:
    """The average payoff of a strategy that has one."""
    strategy, stages = run.final.strategy, run.trace[1:]
    plane = scene(strategy.game, strategy.target, [at.average for at in stages])
    style = Style("#9dbcdc", width=0.6)
    plane.add(Shape([[_place(plane, at, run.stages) for at in stages]], style))
    plane.add(dot(_place(plane, run.final, run.stages), INK))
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


def sampled_stages(run: Run, rate: Rate) -> list[int]:
    """Where a bound is drawn: at stages that are evenly spaced on a logarithmic scale."""
    stages = {round(max(run.stages, 1) ** (k / _BOUND_POINTS)) for k in range(_BOUND_POINTS + 1)}
    return sorted(n for n in stages if n >= rate.first)


def decay(run: Run, standing: Sequence[Rate]) -> Drawing | None:
    """The distance and the roots of the bounds on its mean square, on log scales. None if all are 0."""
    curves = [("this run", Style(BLUE), [(at.n, estimate(at.squared_distance)) for at in run.trace[1:]])]
    rates = (rate for rate in standing if rate.quantity is SQUARED_DISTANCE and rate.first <= run.stages)
    for rate, colour in zip(rates, _BOUND_COLOURS):
        bounds = [(n, estimate(rate.bound(n))) for n in sampled_stages(run, rate)]
        curves.append((shortened(rate.name, 24), Style(colour, dashed=True), bounds))
    if not (heights := [_log_root(square) for *_, points in curves for _, square in points if square > 0]):
        return None
    top = int(max(heights) // 1) + 1
    decades = min(top - int(min(heights) // 1), _MOST_DECADES)
    frame, width = Frame(8 + 5j, ["stage", "distance"]), log10(run.stages)
    for k in range(int(width) + 1):
        frame.tick(0, k / width, _power(k))
    for k in range(decades + 1):
        frame.tick(1, 1 - k / decades, _power(top - k))
    for name, style, points in curves:
        shares = (max(0, 1 - (top - _log_root(s)) / decades) if s > 0 else 0 for _, s in points)
        line = [frame.stretched(complex(log10(n) / width, share)) for (n, _), share in zip(points, shares)]
        frame.add(Shape([line], style))
        frame.legend(style, name)
    return frame


def _log_root(square: Fraction) -> float:
    return (log10(square.numerator) - log10(square.denominator)) / 2


def _power(exponent: int) -> str:
    return f"{10.0**exponent:g}" if abs(exponent) < 5 else f"1e{exponent}"
