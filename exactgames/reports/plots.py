"""The pictures of a run as matplotlib figures. They are drawn in floating point, and prove nothing.

A picture brings its own frame and ticks, so the coordinates of its axes are centimetres.
"""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exactgames.exact.errors import InputError
from exactgames.replay.hypotheses import standing_rates
from exactgames.replay.inequality import Rate
from exactgames.replay.run import Run
from exactgames.replay.stage import SQUARED_DISTANCE
from exactgames.reports.figure import Drawing
from exactgames.reports.pictures import runs
from exactgames.reports.writers.matplotlib import figure_of, paint
from exactgames.strategies.machine import Averaging
from exactgames.tables.arguments import to_action


def plot_run(run: Run) -> Figure:
    """All the pictures that suit the run's strategy, side by side."""
    standing = standing_rates(run)
    drawings: list[Drawing] = [runs.decay(run, *standing)]
    if hasattr(run.strategy, "reliability"):
        drawings.insert(0, runs.calibration(run.strategy.reliability(run.final.state)))
    elif isinstance(run.strategy, Averaging):
        drawings.insert(0, runs.trajectory(run))
    drawings += [
        runs.decay(run, *standing, rate) for rate in run.rates if rate.quantity is not SQUARED_DISTANCE
    ]
    return figure_of(drawings)


def plot_trajectory(run: Run, axes: Axes | None = None, coordinates: Sequence[Any] | None = None) -> Axes:
    """The average payoff against the target, in the first coordinates or in one or two chosen ones.

    In more dimensions than are shown, the target appears as its projection.
    """
    if not isinstance(run.strategy, Averaging):
        raise InputError("a trajectory needs a strategy that averages vector payoffs")
    shown = [to_action(name, run.strategy.game.coordinates) for name in coordinates or ()]
    if len(set(shown)) != len(shown) or len(shown) > 2:
        raise InputError("coordinates: give one, or two different ones")
    return _on(axes, runs.trajectory(run, shown))


def plot_distance(run: Run, axes: Axes | None = None) -> Axes:
    """The distance against the roots of the bounds on its mean square. One run may well cross them."""
    return _on(axes, runs.decay(run, *standing_rates(run)))


def plot_rate(run: Run, rate: Rate, axes: Axes | None = None) -> Axes:
    """The quantity of one of `run.rates` against the bound on its expectation."""
    return _on(axes, runs.decay(run, *standing_rates(run), rate))


def plot_calibration(forecasts: Any, axes: Axes | None = None) -> Axes:
    """The frequency of each outcome against its forecast chance, in a forecaster's run or a record of forecasts."""
    if not isinstance(forecasts, Run):
        return _on(axes, runs.calibration(forecasts.bins()))
    if not hasattr(forecasts.strategy, "reliability"):
        raise InputError("a calibration diagram needs a strategy that forecasts")
    return _on(axes, runs.calibration(forecasts.strategy.reliability(forecasts.final.state)))


def _on(axes: Axes | None, drawing: Drawing) -> Axes:
    return paint(drawing, axes) if axes else figure_of([drawing]).axes[0]
