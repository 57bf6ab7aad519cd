"""Drawings as a matplotlib figure, which can be saved as PNG, PDF or SVG."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, PathPatch
from matplotlib.path import Path

from exactgames.reports.figure import POINT, WHITE, Disc, Drawing, Label, Mark

_INCH = 72 * POINT
_DOTS_PER_INCH = 150  # sharp on a slide


class _NotebookFigure(Figure):
    """A notebook shows it, and its axes, even if pyplot has never been imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(picture := BytesIO(), format="png")
        return picture.getvalue()


class _NotebookAxes(Axes):
    def _repr_png_(self) -> bytes | None:
        return self.figure._repr_png_() if isinstance(self.figure, _NotebookFigure) else None


def figure_of(drawings: Sequence[Drawing]) -> Figure:
    """The drawings side by side, each on axes of its own."""
    widths, height = [d.size.real for d in drawings], max(d.size.imag for d in drawings)
    figure = _NotebookFigure(figsize=(sum(widths) / _INCH, height / _INCH), dpi=_DOTS_PER_INCH)
    grid = figure.add_gridspec(
        1, len(widths), width_ratios=widths, left=0, right=1, bottom=0, top=1, wspace=0
    )
    for k, drawing in enumerate(drawings):
        paint(drawing, figure.add_subplot(grid[k], axes_class=_NotebookAxes))
    return figure


def paint(drawing: Drawing, axes: Axes) -> Axes:
    axes.set(xlim=(0, drawing.size.real), ylim=(0, drawing.size.imag), aspect="equal")
    axes.set_axis_off()
    for mark in drawing.marks:
        _add(axes, mark)
    return axes


def _add(axes: Axes, mark: Mark) -> None:
    if isinstance(mark, Label):
        literal: dict[str, Any] = {"parse_math": False, "usetex": False, "size": mark.size, "va": "center"}
        literal["family"] = ["STIXGeneral", "DejaVu Sans"]  # the first is as narrow as `Label.extent` expects
        backing = {"color": WHITE, "pad": 1} if mark.backed else None
        side = "center" if mark.centred else "left"
        axes.text(
            mark.place.real, mark.place.imag, mark.text, color=mark.colour, ha=side, bbox=backing, **literal
        )
        return
    style = mark.style
    pen: dict[str, Any] = {"ec": style.line or "none", "lw": style.width, "ls": "--" if style.dashed else "-"}
    pen["fc"] = (style.fill, style.opacity) if style.fill else "none"
    if isinstance(mark, Disc):
        axes.add_artist(Circle((mark.centre.real, mark.centre.imag), mark.radius, **pen))
        return
    lines = ([*line, line[0]] if mark.closed else line for line in mark.lines if line)
    paths = (Path([(p.real, p.imag) for p in line], closed=mark.closed) for line in lines)
    axes.add_artist(PathPatch(Path.make_compound_path(*paths), joinstyle="round", **pen))
