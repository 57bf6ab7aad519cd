"""A chain's graph as a matplotlib figure, which can be saved as PNG, PDF or SVG."""

from typing import TYPE_CHECKING, Any

from exactgames.chains.measures import InvariantMeasures
from exactgames.reports.figure import POINT, WHITE, Disc, Label, Mark
from exactgames.reports.pictures.chains import graph

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def draw_chain(result: InvariantMeasures) -> "Figure":
    """The states on a circle. Each closed class has a colour, and shows its states' masses."""
    from exactgames.reports.canvas import ShownFigure

    drawing = graph(result)
    width, height = drawing.size.real, drawing.size.imag
    figure = ShownFigure(figsize=(width / (72 * POINT), height / (72 * POINT)), dpi=200)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    for mark in drawing.marks:
        _draw(axes, mark)
    return figure


def _draw(axes: "Axes", mark: Mark) -> None:
    from matplotlib.patches import Circle, Polygon

    if isinstance(mark, Label):
        literal: dict[str, Any] = {"ha": "center", "va": "center", "parse_math": False, "usetex": False}
        backing = {"color": WHITE, "pad": 1} if mark.backed else None
        axes.text(mark.place.real, mark.place.imag, mark.text, size=mark.size, bbox=backing, **literal)
        return
    style = mark.style
    paint: dict[str, Any] = {"ec": style.line or "none", "fc": style.fill or "none", "lw": style.width}
    paint["ls"] = "--" if style.dashed else "-"
    if isinstance(mark, Disc):
        axes.add_patch(Circle((mark.centre.real, mark.centre.imag), mark.radius, **paint))
        return
    for line in mark.lines:
        axes.add_patch(Polygon([(p.real, p.imag) for p in line], closed=mark.closed, **paint))
