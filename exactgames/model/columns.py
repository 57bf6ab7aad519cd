"""Tables as lines of text."""

import sys
from collections.abc import Sequence


def aligned(rows: Sequence[Sequence[str]], widest: int = sys.maxsize) -> list[str]:
    """The rows with their cells in columns. A cell longer than `widest` does not widen the others."""
    widths = [min(max(map(len, column)), widest) for column in zip(*rows)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
