"""Writing the report of a result, or drawing a chain."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exactgames.exact.errors import InputError
from exactgames.formats.files import output_file
from exactgames.reports.document import Document
from exactgames.reports.writers import html, latex, markdown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from exactgames.chains.measures import InvariantMeasures

_WRITERS: dict[str, Callable[[Document], str]] = {
    "html": html.page,
    "tex": latex.article,
    "md": markdown.markdown,
}


def format_of(path: Path) -> str:
    if (suffix := path.suffix.lower()[1:]) not in _WRITERS:
        raise InputError(f"{path}: the name must end in .html, .tex or .md")
    return suffix


def _document(
    result: Any, problem: Any = None, title: str | None = None, command: str | None = None
) -> Document:
    if isinstance(result, Document):
        return Document(title or result.title, result.blocks)
    from exactgames.reports.content.results import document_of

    return document_of(result, problem, title, command)


def render(
    result: Any, format: str, *, problem: Any = None, title: str | None = None, command: str | None = None
) -> str:
    """The text that `report` writes, in the format "html", "tex" or "md".

    `command` is a command line that gives this result. The report tells its reader to run it.

    >>> from exactgames import decide
    >>> print(render(decide([[1, -1], [-1, 1]], "z1 >= 1/2"), "md"))
    # Is the target approachable?
    <BLANKLINE>
    > **Excludable.** Whatever the row player does, Nature can keep the average payoff away ...
    """
    if format not in _WRITERS:
        raise InputError(f"format: must be 'html', 'tex' or 'md', not {format!r}")
    return _WRITERS[format](_document(result, problem, title, command))


def report(result: Any, path: str | Path, *, problem: Any = None, title: str | None = None) -> None:
    """Write a result as a proof to hand out: in HTML, LaTeX or Markdown, by the suffix of `path`.

    `result` is what a function of this library returned, or a `Document`. `problem`, from `load`, adds its
    title, notes, parameters and question.
    """
    text = render(result, format_of(Path(path)), problem=problem, title=title)
    with output_file(Path(path)) as stream:
        stream.write(text)


def draw_chain(result: "InvariantMeasures") -> "Figure":
    """The chain's graph as a matplotlib figure. Each closed class has a colour, and shows its states' masses."""
    from exactgames.reports.pictures.chains import graph
    from exactgames.reports.writers.matplotlib import figure_of

    return figure_of([graph(result)])


def notebook_html(result: Any) -> str:
    return html.fragment(_document(result))
