"""A document as a LaTeX article with TikZ figures, for pdflatex and the packages of a basic TeX Live."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby
from math import ceil
from textwrap import fill

from exactgames.reports.document import (
    Block,
    Code,
    Display,
    Document,
    Figure,
    Inline,
    Math,
    Paragraph,
    Section,
    Stepper,
    Strong,
    Table,
    Verdict,
    spans,
)
from exactgames.reports.figure import Disc, Drawing, Label, Mark, Style
from exactgames.reports.writers.templates import filled
from exactgames.reports.writers.tex import LONGEST_WORD, escaped, formula

_HEADINGS = ("section", "subsection", "subsubsection")
_TINTS = {"yes": "green!45!black!10", "no": "red!8", "open": "black!7"}
_LINE = 88  # about how many letters fill a line
_NARROW_COLUMN = 24  # letters; a narrower column would break after every few words
_TABLE_LINES = 26  # a longer table is split, since a tabular cannot cross a page
_DEEPEST = 12  # indents; more would leave too little of the line
_SHORT_FORMULA = 24  # a longer one may be broken between lines


def article(document: Document) -> str:
    return filled("article.tex", title=_wrapped(document.title), body=body(document.blocks))


def body(blocks: Sequence[Block]) -> str:
    return _blocks(blocks, 0)


def _inline(text: Inline, style: str = "") -> str:
    def written(span: str | Math | Strong | Code) -> str:
        if isinstance(span, Math):
            tex = formula(span.source)
            if len(span.source) > _SHORT_FORMULA:
                tex = re.sub(r",(?= )(?! [ijy]\))", r",\\allowbreak", tex)  # but not within g(x, y)
            return f"${style}{tex}$"
        if isinstance(span, str):
            return escaped(span)
        return rf"\{'textbf' if isinstance(span, Strong) else 'texttt'}{{{escaped(span.text)}}}"

    return "".join(map(written, spans(text)))


def _wrapped(text: Inline, style: str = "") -> str:
    """TeX reads a line at a time, into a buffer of limited size."""
    tex = _inline(text, style).replace(r"\allowbreak{}", "\\allowbreak ")
    return fill(tex, 110, break_long_words=False, break_on_hyphens=False)


def _blocks(blocks: Sequence[Block], level: int) -> str:
    return "\n\n".join(_block(block, level) for block in blocks)


def _block(block: Block, level: int) -> str:
    match block:
        case Paragraph(text, 0):
            return _wrapped(text)
        case Paragraph(text, depth):
            return rf"{{\leftskip={min(depth, _DEEPEST)}em\relax {_wrapped(text)}\par}}"
        case Display(text):
            return "\\nopagebreak" + _centred(r"\lineskip=6pt " + _wrapped(text, r"\displaystyle "))
        case Verdict(text, tone):
            box = rf"\parbox{{\dimexpr\linewidth-16pt}}{{{_wrapped(text)}}}"
            return rf"{{\fboxsep=8pt\colorbox{{{_TINTS[tone]}}}{{{box}}}}}"
        case Table():
            return _table(block)
        case Figure(drawing, caption):
            lines = [rf"\fit{{{tikz(drawing)}}}\par\smallskip", rf"\small {_wrapped(caption)}"]
            return _centred(
                "\n".join([r"\begin{minipage}{0.94\linewidth}\centering", *lines, r"\end{minipage}"])
            )
        case Section(title, blocks):
            return f"\\{_HEADINGS[min(level, 2)]}{{{_wrapped(title)}}}\n\n{_blocks(blocks, level + 1)}"
        case Stepper():
            return _blocks(block.on_paper(), level)


def _centred(content: str) -> str:
    return f"\\begin{{center}}\n{content}\n\\end{{center}}"


def _table(table: Table) -> str:
    """Wide columns wrap, what is still too wide is shrunk, and a long table comes in parts."""
    texts = [list(map(_visible, row)) for row in (table.header, *table.rows)]
    natural = [max(map(len, column)) for column in zip(*texts)]
    longest_words = [max(map(len, " ".join(column).split()), default=0) for column in zip(*texts)]
    caps = range(min(max(natural), _LINE), _NARROW_COLUMN, -1)
    cap = next((c for c in caps if sum(2 + min(c, width) for width in natural) <= _LINE), _NARROW_COLUMN)
    widths = [min(width, max(cap, word), _LINE) for width, word in zip(natural, longest_words)]
    columns = "".join(
        "l" if width == full else rf">{{\raggedright\arraybackslash}}p{{{width / 2:g}em}}"
        for width, full in zip(widths, natural)
    )
    header, *rows = (" & ".join(map(_wrapped, row)) + r" \\" for row in (table.header, *table.rows))
    lines = accumulate(
        max(ceil(len(cell) / (w or 1)) for cell, w in zip(row, widths)) or 1 for row in texts[1:]
    )
    parts = [
        [row for row, _ in part]
        for _, part in groupby(zip(rows, lines), lambda pair: pair[1] // _TABLE_LINES)
    ]
    opening = [rf"\fit{{\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule"]
    return "\n".join(
        _centred("\n".join([*opening, *part, r"\bottomrule", r"\end{tabular}}"])) for part in parts or [[]]
    )


def _visible(text: Inline) -> str:
    """A text that is about as wide, with spaces where it may be broken."""

    def shown(span: str | Math | Strong | Code) -> str:
        if isinstance(span, Math):
            stacked = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", lambda m: max(m.groups(), key=len), span.source)
            whole = (
                re.sub(r"\\frac\{.*\}", lambda m: m[0].replace(" ", ""), stacked)
                if "}{" in stacked
                else stacked
            )
            return re.sub(r"\\[a-z]+|[{}^_]", "", whole)
        words = span if isinstance(span, str) else span.text
        return re.sub(rf"\S{{{LONGEST_WORD}}}", r"\g<0> ", words) + " wide" * escaped(words).count("[U+")

    return "".join(map(shown, spans(text)))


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
