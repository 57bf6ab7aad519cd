"""A document as one Markdown file, with TeX between dollars and its pictures embedded."""

import re
from base64 import b64encode
from collections.abc import Sequence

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
from exactgames.reports.writers.svg import svg
from exactgames.reports.writers.tex import formula

# What is markup anywhere, then what would open a tag or an entity, or become a link or an emoji.
_MARKUP = re.compile(
    r"[\\`*\[\]|$~^#@]|(?<![^\W_])_|_(?![^\W_])|<(?=[^\s=]|$)|&(?=\S)|:(?=//|[\w+-]+:)|(?<=www)\.",
    re.IGNORECASE,
)
_START_OF_A_BLOCK = re.compile(r"^([0-9]+(?=[.)](?: |$))|(?=[-+=:>]))")


def markdown(document: Document) -> str:
    return _block(Section(document.title, document.blocks), 1) + "\n"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", plain(text))


def _inline(text: Inline) -> str:
    parts = spans(text)
    return "".join(_span(span, after) for span, after in zip(parts, [*parts[1:], " "])).lstrip(" ")


def _span(span: str | Math | Strong | Code, after: object) -> str:
    if isinstance(span, Math):
        return f"${formula(span.source)}$"
    if isinstance(span, str):
        return _escaped(span)
    # Asterisks and backticks are markup only around some texts; tags are around any.
    words, is_set_off = plain(span.text), isinstance(after, str) and after.startswith((" ", ",", "."))
    if is_set_off and words[:1].isalnum() and words[-1] != " ":
        if isinstance(span, Strong):
            return f"**{_escaped(words)}**"
        if not set(words) & set("`|"):
            return f"`{words}`"
    tag = "strong" if isinstance(span, Strong) else "code"
    return f"<{tag}>{_escaped(words)}</{tag}>"


def _line(text: Inline) -> str:
    """A text that starts a line, where more is markup."""
    return _START_OF_A_BLOCK.sub(r"\1\\", _inline(text))


def _blocks(blocks: Sequence[Block], level: int) -> str:
    return "\n\n".join(_block(block, level) for block in blocks)


def _block(block: Block, level: int) -> str:
    match block:
        case Display(Math(source)):
            return f"$$\n{formula(source)}\n$$"
        case Paragraph(text, depth):
            return "> " * depth + _line(text)
        case Display(text):
            return _line(text)
        case Verdict(text):
            return f"> {_line(text)}"
        case Table(header, rows):
            lines = [map(_inline, header), ["---"] * len(header), *(map(_inline, row) for row in rows)]
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case Figure(drawing, caption):
            data = b64encode(svg(drawing).encode()).decode()
            return f'<img alt="Figure" src="data:image/svg+xml;base64,{data}">\n\n{_line(caption)}'
        case Section(title, blocks):
            return f"{'#' * min(level, 6)} {_inline(title)}\n\n{_blocks(blocks, level + 1)}"
        case Stepper():
            return _blocks(block.on_paper(), level)
