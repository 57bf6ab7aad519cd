"""Results as HTML, LaTeX, Markdown and figures.

`content` turns a result into a `Document`, which says what the report holds in no particular format. Its figures
are `Drawing`s of plain geometry, made by `pictures`. Each of the `writers` spells these out in one format.
"""

from exactgames.reports.document import Code, Document, Math, Paragraph, Section, Strong, Table, Verdict
from exactgames.reports.reporting import draw_chain, render, report

__all__ = [
    "Code",
    "Document",
    "Math",
    "Paragraph",
    "Section",
    "Strong",
    "Table",
    "Verdict",
    "draw_chain",
    "render",
    "report",
]
