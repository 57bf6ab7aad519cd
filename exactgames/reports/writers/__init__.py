"""A document as HTML, LaTeX or Markdown. Nothing here knows about games."""
