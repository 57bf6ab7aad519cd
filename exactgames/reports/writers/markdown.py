"""A document as one Markdown file, with TeX between dollars and its pictures embedded."""

import re
from base64 import b64encode
from collections.abc import Sequence

from exactgames.checker.wording import plain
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

# What is markup anywhere, what would become a link or an emoji, and what would start a list or a rule.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|$~^#@{}]|:(?=\S)|(?<=www)\.|^[-+=:]|(?<=\d)[.)](?= |$)", re.IGNORECASE)


def markdown(document: Document) -> str:
    return _block(Section(document.title, document.blocks), 1) + "\n"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", plain(text))


def _inline(text: Inline) -> str:
    def written(span: str | Math | Strong | Code) -> str:
        if isinstance(span, Math):
            return f"${formula(span.source)}$"
        if isinstance(span, str):
            return _escaped(span)
        # Asterisks and backticks are markup only around some texts; tags are around any.
        tag, sign = ("strong", "**") if isinstance(span, Strong) else ("code", "`")
        if re.fullmatch(r"[^\W_][^`|*\\]*" if sign == "`" else r"[^\W_]([\w ]*[^\W_])?", plain(span.text)):
            return sign + (span.text if sign == "`" else _escaped(span.text)) + sign
        return f"<{tag}>{_escaped(span.text)}</{tag}>"

    return re.sub(r"^ +([-+=:]?)", lambda m: m[1] and f"\\{m[1]}", "".join(map(written, spans(text))))


def _blocks(blocks: Sequence[Block], level: int) -> str:
    return "\n\n".join(_block(block, level) for block in blocks)


def _block(block: Block, level: int) -> str:
    match block:
        case Display(Math(source)):
            return f"$$\n{formula(source)}\n$$"
        case Paragraph(text) | Display(text):
            return _inline(text)
        case Verdict(text):
            return f"> {_inline(text)}"
        case Table(header, rows):
            lines = [map(_inline, header), ["---"] * len(header), *(map(_inline, row) for row in rows)]
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case Figure(drawing, caption):
            data = b64encode(svg(drawing).encode()).decode()
            return f'<img alt="Figure" src="data:image/svg+xml;base64,{data}">\n\n{_inline(caption)}'
        case Section(title, blocks):
            return f"{'#' * min(level, 6)} {_inline(title)}\n\n{_blocks(blocks, level + 1)}"
        case Stepper():
            return _blocks(block.on_paper(), level)
