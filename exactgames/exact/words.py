"""Exact numbers, labels and tables as text. Statements and answers are worded alike, by the checker's functions."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from exactgames.checker.games import coordinate_names
from exactgames.checker.wording import (
    combination as combination,
    plain as plain,
    point as point,
    relation as relation,
)


def text(value: int | Fraction) -> str:
    """A number as the checker reads it. Python writes a million digits in a minute, and flint in a moment."""
    try:
        return str(value)
    except ValueError:
        from flint import fmpz

        return "/".join(str(fmpz(part)) for part in value.as_integer_ratio()).removesuffix("/1")


def rows_json(rows: Iterable[Iterable[int | Fraction]]) -> list[list[str]]:
    return [list(map(text, row)) for row in rows]


def rounded(value: Fraction, digits: int, *, up: bool) -> str:
    context = Context(digits, ROUND_CEILING if up else ROUND_FLOOR, MIN_EMIN, MAX_EMAX)
    return format(context.divide(Decimal(text(value.numerator)), Decimal(text(value.denominator))), "g")


def interval(lower: Fraction, upper: Fraction | None) -> str:
    """Such as "between 0.0353 and 0.0354", with enough digits to tell the ends apart."""
    if upper is None:
        return f"at least {rounded(lower, 6, up=False)}"
    spread = int(max(abs(lower), abs(upper)) / (upper - lower)) if upper > lower else 10**4
    digits = 2 + spread.bit_length() // 3
    return f"between {rounded(lower, digits, up=False)} and {rounded(upper, digits, up=True)}"


def aligned(rows: Sequence[Sequence[str]], widest: int = sys.maxsize) -> list[str]:
    """The rows with their cells in columns. A cell longer than `widest` does not widen the others."""
    widths = [min(max(map(len, column)), widest) for column in zip(*rows)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


_LAYOUT = re.compile(r"""^$|^ | $|  |->|[,:'"(){}]""")
_RIGHT_TO_LEFT = ("R", "AL", "AN")


def shown(label: str) -> str:
    """The label, in quotes if it could pass for part of a table, or make a terminal reverse its line."""
    if any(unicodedata.bidirectional(letter) in _RIGHT_TO_LEFT for letter in label):
        return ascii(label)
    return plain(repr(label)) if _LAYOUT.search(label) or plain(label) != label else label


def title_lines(title: str) -> list[str]:
    """A file's title, marked as such if it could pass for one of the lines below it."""
    if not title:
        return []
    return [f"Title: {title}" if re.search(r"^\s|[:{(]|\.\s*$", title) else title]


def key_to_coordinates(labels: Sequence[str]) -> list[str]:
    """What the names in a formula stand for, where the labels themselves could not serve."""
    pairs = zip(coordinate_names(labels), labels)
    key = ", ".join(f"{name} is {shown(label)}" for name, label in pairs if name != label)
    return [f"Coordinates: {key}"] if key else []
