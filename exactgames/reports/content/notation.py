"""Numbers, polynomials and mixes, in the source language of `Math`."""

import re
from collections.abc import Iterable, Sequence

from exactgames.checker.polynomials import Polynomial
from exactgames.exact.polynomials import monomial_text
from exactgames.exact.vectors import Rational
from exactgames.exact.words import text
from exactgames.model.game import Game
from exactgames.reports.document import Inline, Math, Paragraph, joined
from exactgames.reports.figure import shortened

MOST_ROWS = 24  # a table is cut at about a page
_MOST_ENTRIES = 12  # a vector is cut at about a line
_LONGEST_LABEL = 100  # and so is a label
_TAKEN = frozenset("xygepswijklμξBCEFHNR")
"""The letters that the proofs use."""


def number(value: Rational) -> str:
    top, bottom = (_integer(abs(part)) for part in (value.numerator, value.denominator))
    size = top if bottom == "1" else rf"\frac{{{top}}}{{{bottom}}}"
    return f"−{size}" if value < 0 else size


def _integer(value: int) -> str:
    digits = text(value)
    head = digits.rstrip("0")
    if (zeros := len(digits) - len(head)) < 9:
        return digits
    return f"10^{{{zeros}}}" if head == "1" else f"{head} ⋅ 10^{{{zeros}}}"


def vector(values: Sequence[Rational]) -> str:
    """A vector of length 1 is a bare number."""
    return listed(list(map(number, values))) if len(values) > 1 else number(values[0])


def listed(entries: Sequence[str]) -> str:
    if len(entries) > _MOST_ENTRIES:
        entries = [*entries[: _MOST_ENTRIES - 2], "…", entries[-1]]
    return f"({', '.join(entries)})"


def weighted(terms: Iterable[tuple[Rational, str]]) -> str:
    """Σ weight·term, where an empty term is 1."""
    written = "".join(
        f" {'−' if weight < 0 else '+'} {'' if abs(weight) == 1 and term else number(max(weight, -weight))} "
        f"{term}"
        for weight, term in terms
        if weight
    )
    return " ".join(written.removeprefix(" +").split()) or "0"


def monomial(factors: Sequence[int], names: Sequence[str]) -> str:
    return monomial_text(factors, names, "^{{{}}}")


def polynomial(f: Polynomial, names: Sequence[str]) -> str:
    return weighted((f[m], monomial(m, names)) for m in sorted(f, key=lambda m: (-len(m), m)))


def factor(f: Polynomial, names: Sequence[str]) -> str:
    """In brackets, unless it is one variable."""
    written = polynomial(f, names)
    return written if written in names else f"({written})"


def indexed(letter: str, count: int) -> list[str]:
    return [f"{letter}_{{{k + 1}}}" for k in range(count)]


def symbol(name: str) -> str | None:
    """A user's name as a variable, if it is plain enough to be one."""
    if parts := re.fullmatch(r"([A-Za-zα-ω]|[A-Za-z]{2,14})_?([0-9]{0,4})", name):
        stem, index = parts.groups()
        stem = stem if len(stem) == 1 else rf"\mathit{{{stem}}}"
        return f"{stem}_{{{index}}}" if index else stem
    return None


def coordinates(game: Game) -> list[str]:
    """The user's names if they can be variables, and else z₁, z₂, …"""
    names = [symbol(name) or "" for name in game.coordinates]
    usable = len(set(names)) == len(names) and all(n and n.split("_")[0] not in _TAKEN for n in names)
    return names if usable else indexed("z", len(names))


def nature_weights(game: Game) -> list[str]:
    """The entries of y, by their columns' labels if those are short words, and else by number."""
    labels = game.columns
    if len(set(labels)) == len(labels) and all(re.fullmatch("[A-Za-z]{1,8}", name) for name in labels):
        return [rf"y_{{\mathrm{{{name}}}}}" for name in labels]
    return indexed("y", len(labels))


def label(name: str) -> str:
    return shortened(name, _LONGEST_LABEL)


def mix(weights: Sequence[Rational], labels: Sequence[str]) -> Inline:
    """Such as "L: ⅓, R: ⅔", or just "L"."""
    used = [(label(name), weight) for name, weight in zip(labels, weights) if weight]
    return used[0][0] if len(used) == 1 else some([[name, ": ", Math(number(w))] for name, w in used])


def some(parts: Sequence[Inline], separator: str = ", ") -> Inline:
    """The parts, or the first of them and the number of the others."""
    others = f" and {len(parts) - MOST_ROWS:,} more" if len(parts) > MOST_ROWS else ""
    return [joined(parts[:MOST_ROWS], separator), others]


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def left_out(total: int, things: str, shown: int = MOST_ROWS) -> list[Paragraph]:
    """What follows a table that was cut."""
    return [Paragraph(f"These are the first {shown} of {total:,} {things}.")] if total > shown else []
