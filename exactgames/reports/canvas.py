"""matplotlib figures and axes that a notebook shows even if pyplot has never been imported."""

from io import BytesIO

from matplotlib.axes import Axes
from matplotlib.figure import Figure

_DOTS_PER_INCH = 120


class ShownFigure(Figure):
    def _repr_png_(self) -> bytes:
        self.savefig(picture := BytesIO(), format="png", dpi=_DOTS_PER_INCH)
        return picture.getvalue()


class ShownAxes(Axes):
    def _repr_png_(self) -> bytes | None:
        return self.figure._repr_png_() if isinstance(self.figure, ShownFigure) else None
