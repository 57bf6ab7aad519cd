"""A document as one HTML page that needs no network, or as a part of a notebook."""

from collections.abc import Sequence
from html import escape

from exactgames.exact.words import plain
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
from exactgames.reports.writers.mathml import mathml
from exactgames.reports.writers.svg import elements, svg
from exactgames.reports.writers.templates import filled


def page(document: Document) -> str:
    title, heading = escape(plain(document.title)), f"<h1>{_inline(document.title)}</h1>"
    return filled("page.html", title=title, report=_report(heading, document, folding=False))


def fragment(document: Document) -> str:
    """For a notebook, where the cell above is title enough and the longer sections start closed."""
    return _report("", document, folding=True)


def _report(heading: str, document: Document, folding: bool) -> str:
    body = _blocks(document.blocks, 3 if folding else 2, folding)
    return f'<style>\n{filled("report.css")}</style>\n<div class="exactgames">\n{heading}\n{body}\n</div>'


def _inline(text: Inline, display: bool = False) -> str:
    def written(span: str | Math | Strong | Code) -> str:
        if isinstance(span, Math):
            return mathml(span.source, display)
        if isinstance(span, str):
            # A notebook's MathJax would read what lies between dollars, unless they are set apart.
            return escape(plain(span)).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")
        tag = "strong" if isinstance(span, Strong) else "code"
        return f"<{tag}>{written(span.text)}</{tag}>"

    return "".join(map(written, spans(text)))


def _blocks(blocks: Sequence[Block], level: int, folding: bool = False) -> str:
    return "\n".join(_block(block, level, folding) for block in blocks)


def _block(block: Block, level: int, folding: bool) -> str:
    match block:
        case Paragraph(text, depth):
            indent = f' style="margin-left: {depth}em"' if depth else ""
            return f"<p{indent}>{_inline(text)}</p>"
        case Display(text):
            return f'<p class="display">{_inline(text, display=True)}</p>'
        case Verdict(text, tone):
            return f'<p class="verdict {tone}">{_inline(text)}</p>'
        case Table(header, rows):
            head, body = _row(header, "th"), "\n".join(_row(row, "td") for row in rows)
            return f'<div class="table"><table><thead>{head}</thead><tbody>\n{body}</tbody></table></div>'
        case Figure():
            return _figure(block)
        case Section(title, blocks, folded):
            body, tag = _blocks(blocks, level + 1, folding), f"h{min(level, 6)}"
            if folded and folding:
                return f"<details><summary>{_inline(title)}</summary>\n{body}</details>"
            return f"<section><{tag}>{_inline(title)}</{tag}>\n{body}</section>"
        case Stepper():
            return _stepper(block, level)


def _row(cells: Sequence[Inline], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{_inline(cell)}</{tag}>" for cell in cells) + "</tr>"


def _figure(figure: Figure, overlay: str = "") -> str:
    return (
        f"<figure>{svg(figure.drawing, overlay)}\n<figcaption>{_inline(figure.caption)}</figcaption></figure>"
    )


def _stepper(stepper: Stepper, level: int) -> str:
    """Every step is in the page. The script only chooses which one shows, and the marks up to it."""
    layers = "".join(f'<g class="layer">{elements(step.marks)}</g>' for step in stepper.steps)
    frames = (_block(Section(step.title, step.blocks), level, False) for step in stepper.steps)
    return filled(
        "stepper.html",
        last=str(len(stepper.steps) - 1),
        figure=_figure(stepper.figure, layers) if stepper.figure else "",
        frames="\n".join(frames),
    )
