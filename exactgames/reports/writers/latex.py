"""A document as a LaTeX article, for pdflatex and the packages of a basic TeX Live."""

import re
from collections.abc import Sequence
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
from exactgames.reports.writers.templates import filled
from exactgames.reports.writers.tex import escaped, formula
from exactgames.reports.writers.tikz import tikz

_HEADINGS = ("section", "subsection", "subsubsection")
_TINTS = {"yes": "green!45!black!10", "no": "red!8", "open": "black!7"}
_LINE = 88
"""About how many letters fill a line."""
_NARROW_COLUMN, _SHORT_TABLE, _SHORT_FORMULA = 24, 14, 50


def article(document: Document) -> str:
    return filled("article.tex", title=_wrapped(document.title), body=_blocks(document.blocks, 0))


def _inline(text: Inline, style: str = "") -> str:
    def written(span: str | Math | Strong | Code) -> str:
        if isinstance(span, Math):
            tex = formula(span.source)
            if len(span.source) > _SHORT_FORMULA:
                tex = tex.replace(", ", r",\allowbreak ").replace(r"\quad", r"\quad\allowbreak")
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
        case Paragraph(text):
            return _wrapped(text)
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
    """Wide columns wrap, and then, or if it is long, the table may run over pages. Any other is shrunk to fit."""
    widths = [max(map(_width, column)) for column in zip(table.header, *table.rows)]
    header, *rows = (" & ".join(map(_wrapped, row)) + r" \\" for row in (table.header, *table.rows))
    spare = _LINE - sum(2 + width * (width <= _NARROW_COLUMN) for width in widths)
    wide = sum(width for width in widths if width > _NARROW_COLUMN)
    columns = ["l"] * len(widths)
    if wraps := wide > spare > _NARROW_COLUMN * sum(width > _NARROW_COLUMN for width in widths) * 0.7:
        roots = [width**0.5 * (width > _NARROW_COLUMN) for width in widths]
        shares = (spare / _LINE * root / sum(roots) for root in roots)
        columns = [rf">{{\raggedright\arraybackslash}}p{{{s:.2f}\linewidth}}" if s else "l" for s in shares]
    layout = f"{{{''.join(columns)}}}\n\\toprule\n{header}\n\\midrule"
    if wraps or (len(rows) > _SHORT_TABLE and wide <= spare):
        return "\n".join([rf"\begin{{longtable}}{layout}\endhead", *rows, r"\bottomrule", r"\end{longtable}"])
    parts = (rows[k : k + 2 * _SHORT_TABLE] for k in range(0, len(rows) or 1, 2 * _SHORT_TABLE))
    return "\n".join(
        _centred("\n".join([rf"\fit{{\begin{{tabular}}{layout}", *part, r"\bottomrule", r"\end{tabular}}"]))
        for part in parts
    )


def _width(text: Inline) -> int:
    """About how many letters wide."""

    def visible(span: str | Math | Strong | Code) -> str:
        if isinstance(span, Math):
            stacked = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", lambda m: max(m.groups(), key=len), span.source)
            return re.sub(r"\\[a-z]+|[{}^_]", "", stacked)
        return span if isinstance(span, str) else span.text

    shown = "".join(map(visible, spans(text)))
    return len(shown) + 5 * escaped(shown).count("[U+")
