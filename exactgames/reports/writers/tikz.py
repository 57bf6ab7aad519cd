"""A drawing as TikZ."""

from textwrap import fill

from exactgames.reports.figure import Disc, Drawing, Label, Mark, Style
from exactgames.reports.writers.tex import escaped


def tikz(drawing: Drawing) -> str:
    marks = drawing.marks
    used = (c for m in marks for c in ([m.colour] if isinstance(m, Label) else [m.style.line, m.style.fill]))
    colours = [rf"\definecolor{{{_name(c)}}}{{HTML}}{{{c[1:].upper()}}}" for c in dict.fromkeys(used) if c]
    return "\n".join(
        [
            r"\begin{tikzpicture}[line join=round, line cap=round, even odd rule, inner sep=0.5pt]",
            *colours,
            rf"\useasboundingbox (0,0) rectangle {_point(drawing.size)};",
            *map(_command, marks),
            r"\end{tikzpicture}",
        ]
    )


def _command(mark: Mark) -> str:
    if isinstance(mark, Label):
        side, backing = "" if mark.centred else ", right", ", fill=white" if mark.backed else ""
        options = f"text={_name(mark.colour)}{side}{backing}"
        font = rf"\fontsize{{{mark.size:.1f}}}{{{mark.size:.1f}}}\selectfont"
        return rf"\node[{options}] at {_point(mark.place)} {{{font} {escaped(mark.text)}}};"
    if isinstance(mark, Disc):
        return rf"\path[{_paint(mark.style)}] {_point(mark.centre)} circle ({mark.radius:.2f});"
    end = " -- cycle" if mark.closed else ""
    lines = (" -- ".join(map(_point, line)) + end for line in mark.lines)
    return rf"\path[{_paint(mark.style)}] " + fill(" ".join(lines), 100, break_on_hyphens=False) + ";"


def _point(place: complex) -> str:
    return f"({place.real:.2f},{place.imag:.2f})"


def _name(colour: str) -> str:
    return f"c{colour[1:]}"


def _paint(style: Style) -> str:
    options = [f"draw={_name(style.line)}, line width={style.width}pt"] if style.line else []
    options += [f"fill={_name(style.fill)}, fill opacity={style.opacity}"] if style.fill else []
    return ", ".join([*options, "dashed"] if style.dashed else options)
