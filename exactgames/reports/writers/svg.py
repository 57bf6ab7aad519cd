"""A drawing as SVG."""

from collections.abc import Sequence
from html import escape

from exactgames.exact.words import plain
from exactgames.reports.figure import POINT, WHITE, Disc, Drawing, Label, Mark, Style

_PIXELS = 48
"""To a centimetre. A screen is further from the eye than a sheet of paper."""


def svg(drawing: Drawing, overlay: str = "") -> str:
    width, height = (f"{side * _PIXELS:.0f}" for side in (drawing.size.real, drawing.size.imag))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 -{height} {width} {height}" font-family="Georgia, \'Times New Roman\', serif" '
        f'stroke-linejoin="round" stroke-linecap="round" fill-rule="evenodd">'
        f'<rect y="-{height}" width="{width}" height="{height}" fill="{WHITE}"/>'
        f"{elements(drawing.marks)}{overlay}</svg>"
    )


def elements(marks: Sequence[Mark]) -> str:
    return "\n".join(map(_element, marks))


def _element(mark: Mark) -> str:
    if isinstance(mark, Label):
        (x, y), size = _pixels(mark.place), mark.size * POINT * _PIXELS
        halo = f' stroke="{WHITE}" stroke-width="6" paint-order="stroke"' if mark.backed else ""
        anchor = ' text-anchor="middle"' if mark.centred else ""
        return (
            f'<text x="{x}" y="{y}" dy="0.33em" font-size="{size:.1f}" fill="{mark.colour}"{anchor}{halo}>'
            f"{escape(plain(mark.text))}</text>"
        )
    if isinstance(mark, Disc):
        x, y = _pixels(mark.centre)
        return f'<circle cx="{x}" cy="{y}" r="{mark.radius * _PIXELS:.1f}" {_paint(mark.style)}/>'
    end = "Z" if mark.closed else ""
    lines = ("M" + " ".join(",".join(_pixels(p)) for p in line) + end for line in mark.lines)
    return f'<path d="{"".join(lines)}" {_paint(mark.style)}/>'


def _pixels(place: complex) -> tuple[str, str]:
    return f"{place.real * _PIXELS:.1f}", f"{-place.imag * _PIXELS:.1f}"


def _paint(style: Style) -> str:
    opacity = f' fill-opacity="{style.opacity}"' if style.opacity < 1 else ""
    line = f' stroke="{style.line}" stroke-width="{style.width * POINT * _PIXELS:.1f}"' if style.line else ""
    dashes = ' stroke-dasharray="5 5"' if style.dashed else ""
    return f'fill="{style.fill or "none"}"{opacity}{line}{dashes}'
