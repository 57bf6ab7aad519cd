"""Results as HTML, LaTeX, Markdown and figures."""

from exactgames.reports.chain_drawing import draw_chain
from exactgames.reports.document import Code, Document, Math, Paragraph, Section, Strong, Table, Verdict
from exactgames.reports.reporting import render, report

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
