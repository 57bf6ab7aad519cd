"""Results as text, HTML, LaTeX and figures."""

from exactgames.reports.chain_drawing import draw_chain

__all__ = ["draw_chain"]
