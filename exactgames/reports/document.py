"""What a report says, in no particular format.

A `str` is always literal text, so users' titles and labels can go wherever an `Inline` can. They never go
into `Math`, or through `prose`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from exactgames.exact.result import Displayed
from exactgames.reports.figure import Drawing, Mark


@dataclass(frozen=True)
class Math:
    r"""A formula in Unicode, with TeX's ^, _, braces, \frac, \sqrt, \mathit, \mathrm, \quad and \log and its like."""

    source: str


@dataclass(frozen=True)
class Strong:
    """Literal text in bold."""

    text: str


@dataclass(frozen=True)
class Code:
    text: str


Inline: TypeAlias = "str | Math | Strong | Code | Sequence[Inline]"
Rows: TypeAlias = "list[list[Inline]]"
Tone = Literal["yes", "no", "open"]
TONES: dict[bool | None, Tone] = {True: "yes", False: "no", None: "open"}


@dataclass(frozen=True)
class Paragraph:
    """`depth` indents it, as a proof within a proof."""

    text: Inline
    depth: int = 0


@dataclass(frozen=True)
class Display:
    """A line set apart in the middle, usually a formula."""

    text: Inline


@dataclass(frozen=True)
class Verdict:
    """The statement that the report proves, in a box."""

    text: Inline
    tone: Tone


@dataclass(frozen=True)
class Table:
    """A header and rows of cells, each of which may mix text and formulas."""

    header: Sequence[Inline]
    rows: Sequence[Sequence[Inline]]


@dataclass(frozen=True)
class Figure:
    drawing: Drawing
    caption: Inline


@dataclass(frozen=True)
class Section:
    """Sections may be nested. In a notebook, a `folded` one starts closed."""

    title: str
    blocks: Sequence["Block"]
    folded: bool = False


@dataclass(frozen=True)
class Step:
    """One step of a `Stepper`. Its `marks` are laid over the figure, and the first stays for later steps."""

    title: str
    blocks: Sequence["Block"]
    marks: Sequence[Mark] = ()


@dataclass(frozen=True)
class Stepper:
    """Steps that a browser shows one at a time. Paper has room for the first few and the last."""

    steps: Sequence[Step]
    figure: Figure | None = None

    def on_paper(self) -> list["Block"]:
        steps = [*self.steps[:-1][:3], self.steps[-1]]
        return [*filter(None, [self.figure]), *(Section(step.title, step.blocks) for step in steps)]


Block: TypeAlias = Paragraph | Display | Verdict | Table | Figure | Section | Stepper


@dataclass(frozen=True)
class Document(Displayed):
    """A title and blocks. `exactgames.report` writes it as HTML, LaTeX or Markdown.

    >>> from exactgames.reports import render
    >>> print(render(Document("A *note*", [Paragraph(prose("Let $x ≥ 0$."))]), "md"))
    # A \\*note\\*
    <BLANKLINE>
    Let $x \\ge 0$.
    """

    title: str
    blocks: Sequence[Block]


def prose(markup: str) -> list[Inline]:
    """The project's own words, with $formulas$ and **strong** parts."""
    parts = re.split(r"\$(.+?)\$|\*\*(.+?)\*\*", markup)
    return [(str, Math, Strong)[k % 3](part) for k, part in enumerate(parts) if part]


def say(markup: str) -> Paragraph:
    return Paragraph(prose(markup))


def table_if_any(header: Sequence[Inline], rows: Sequence[Sequence[Inline]]) -> list[Block]:
    return [Table(header, rows)] if rows else []


def joined(parts: Sequence[Inline], separator: Inline = ", ") -> list[Inline]:
    return [piece for part in parts for piece in (separator, part)][1:]


def spans(text: Inline) -> list[str | Math | Strong | Code]:
    """The parts in order, with neighbouring strings as one, so that markup cannot form across their seam."""
    if isinstance(text, str | Math | Strong | Code):
        return [text]
    flat: list[str | Math | Strong | Code] = []
    for span in (span for part in text for span in spans(part)):
        if isinstance(span, str) and flat and isinstance(flat[-1], str):
            flat[-1] += span
        else:
            flat.append(span)
    return flat
