"""Pictures of a run. They are drawn in floating point, and prove nothing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from exactgames.exact.balls import Real, estimate, sqrt
from exactgames.exact.errors import InputError
from exactgames.exact.words import plain
from exactgames.replay.hypotheses import standing_rates
from exactgames.replay.inequality import SQUARED_DISTANCE, Rate
from exactgames.replay.run import Run
from exactgames.reports.pictures.outlines import shadows_of, window
from exactgames.reports.pictures.runs import sampled_stages
from exactgames.strategies.machine import Averaging
from exactgames.tables.arguments import to_action

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LARGEST_SHADOW = 40
_TARGET, _PATH = "tab:green", "tab:blue"


def _floats(values: Sequence[Real]) -> list[float]:
    try:
        return [float(estimate(value)) for value in values]
    except OverflowError:
        raise InputError("the numbers are too large to be drawn") from None


def _literal(label: str) -> str:
    """Text that matplotlib does not read as mathematics, or leave out of a legend."""
    return " " * label.startswith("_") + plain(label).replace("$", r"\$")


def _figure(panels: int) -> tuple["Figure", list["Axes"]]:
    from exactgames.reports.canvas import ShownAxes, ShownFigure

    figure = ShownFigure(figsize=(5 * panels, 4.4), layout="constrained")
    return figure, list(figure.subplots(1, panels, squeeze=False, subplot_kw={"axes_class": ShownAxes})[0])


def plot_trajectory(run: Run, axes: "Axes | None" = None, coordinates: Sequence[Any] | None = None) -> "Axes":
    """The average payoff against the target, in the first coordinates or in one or two chosen ones.

    In more dimensions than are shown, the target appears as its shadow.
    """
    if not isinstance(strategy := run.strategy, Averaging):
        raise InputError("a trajectory needs a strategy that averages vector payoffs")
    names, axes = strategy.game.coordinates, axes or _figure(1)[1][0]
    shown = [to_action(name, names) for name in coordinates] if coordinates else list(range(len(names))[:2])
    if len(set(shown)) != len(shown) or len(shown) > 2:
        raise InputError("coordinates: give one, or two different ones")
    stages = run.trace[1:] or run.trace
    path = [_floats([at.average[k] for at in stages]) for k in shown]
    lower, upper = window(
        [*(g for row in strategy.game.payoffs for g in row), strategy.nearest(strategy.start)]
    )
    shadows = shadows_of(strategy.target, lower, upper, shown) if len(names) <= _LARGEST_SHADOW else []
    for k, outline in enumerate([_floats(corner) for corner in shadow] for shadow in shadows):
        style: dict[str, Any] = {
            "color": _TARGET,
            "alpha": 0.35,
            "linewidth": 2,
            "label": None if k else "target",
        }
        if len(shown) == 1:
            axes.axhspan(min(outline)[0], max(outline)[0], **style)
        elif min(outline) == max(outline):
            axes.plot(*outline[0], "o", markersize=12, **style)
        else:
            axes.fill(*zip(*outline), **style)
    # The view ends where the target was cut off, so that the cut is not taken for its boundary.
    axes.set(**{name: _floats([lower[k], upper[k]]) for name, k in zip(("ylim", "xlim"), reversed(shown))})
    if len(shown) == 1:
        path.insert(0, [max(at.n, 1) for at in stages])
        axes.set_xscale("log")
    axes.plot(*path, color=_PATH, linewidth=0.8, label="average")
    axes.plot(
        *(values[-1] for values in path), "o", color="black", markersize=4, label=f"stage {run.stages:,}"
    )
    labels = ["stage", *(_literal(names[k]) for k in shown)][-2:]
    axes.set(xlabel=labels[0], ylabel=labels[1], title="Trajectory")
    axes.legend()
    return axes


def _plot_against(
    run: Run, axes: "Axes", values: list[float], rates: Sequence[Rate], scale: Callable[[Any], Real]
) -> None:
    stages = [at.n for at in run.trace[1:]]
    axes.plot(stages, values, color=_PATH, linewidth=0.8, label="this run")
    standing, reason = standing_rates(run)
    for k, rate in enumerate(rate for rate in rates if rate in standing):
        times = sampled_stages(run, rate)
        bounds = _floats([scale(rate.bound(n)) for n in times])
        axes.plot(times, bounds, "--", color=f"C{k + 1}", label=_literal(f"{rate.name} (in expectation)"))
    axes.set(xscale="log", xlabel="stage")
    axes.legend(title=reason and f"Published bounds are left out:\n{_literal(reason)}")


def plot_distance(run: Run, axes: "Axes | None" = None) -> "Axes":
    """The distance against the roots of the bounds on its mean square. One run may well cross them.

    A bound whose hypothesis is known to fail is left out, and the legend says why.
    """
    axes = axes or _figure(1)[1][0]
    rates = [rate for rate in run.rates if rate.quantity is SQUARED_DISTANCE]
    _plot_against(run, axes, _floats([sqrt(at.squared_distance) for at in run.trace[1:]]), rates, sqrt)
    axes.set(ylabel="distance", title="Distance")
    return axes


def plot_rate(run: Run, rate: Rate, axes: "Axes | None" = None) -> "Axes":
    """The quantity of one of `run.rates` against the bound on its expectation."""
    axes = axes or _figure(1)[1][0]
    _plot_against(run, axes, _floats(list(map(rate.quantity, run.trace[1:]))), [rate], lambda bound: bound)
    axes.set_title(_literal(rate.name))
    return axes


def plot_calibration(forecasts: Any, axes: "Axes | None" = None) -> "Axes":
    """The frequency of each outcome against its forecast chance. Areas grow with the number of stages.

    `forecasts` is a run of a forecaster, or a record of forecasts and outcomes.
    """
    if not isinstance(forecasts, Run):
        bins = forecasts.bins()
    elif hasattr(forecasts.strategy, "reliability"):
        bins = forecasts.strategy.reliability(forecasts.final.state)
    else:
        raise InputError("a calibration diagram needs a strategy that forecasts")
    axes = axes or _figure(1)[1][0]
    axes.plot([0, 1], [0, 1], color=_TARGET, linewidth=1)
    if bins:
        chances, frequencies, counts = zip(*bins)
        areas = [8 + 300 * count / max(counts) for count in counts] if len(bins) < 1000 else 8
        for said, seen in zip(zip(*chances), zip(*frequencies)):
            axes.scatter(_floats(said), _floats(seen), areas, alpha=0.6)
    axes.set(xlabel="forecast", ylabel="frequency", title="Calibration", aspect="equal")
    return axes


def plot_run(run: Run) -> "Figure":
    """All the pictures that suit the run's strategy, side by side."""
    panels: list[Callable[[Axes], Any]] = [partial(plot_distance, run)]
    if hasattr(run.strategy, "reliability"):
        panels.insert(0, partial(plot_calibration, run))
    elif isinstance(run.strategy, Averaging):
        panels.insert(0, partial(plot_trajectory, run))
    panels += [partial(plot_rate, run, rate) for rate in run.rates if rate.quantity is not SQUARED_DISTANCE]
    figure, places = _figure(len(panels))
    for draw, axes in zip(panels, places):
        draw(axes)
    return figure
