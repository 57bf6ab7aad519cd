"""Numbers, labels and formulas in the words of a statement."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from .reading import Rational, text

# Unicode's default-ignorable letters and marks, and two blank symbols: printable, yet drawn as nothing.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U0001d159\U000e0100-\U000e01ef]"
)
_OVERLAY = 1  # the combining class of marks that strike a character through
# Only these letters are taken for names: other scripts have blanks, and the likes of digits and of signs.
LETTERS = "A-Za-z_À-ÅÇ-ÏÑ-ÖÙ-Ýß-åç-ïñ-öù-ýÿα-ξπ-ωϑϕϵΓΔΘΛΞΠΣΦΨΩ"
_ALIKE = str.maketrans("I10ινρυß", "llOivpuβ")


def look(name: str) -> str:
    """The same for names that a reader may take for each other."""
    return unicodedata.normalize("NFKC", name).translate(_ALIKE)


def plain(label: str) -> str:
    """A user's text on one line, with nothing in it that a terminal would obey, hide or draw over a sign."""
    if label.isascii() and label.isprintable():
        return label
    written, after_letter = [], False
    for letter in label:
        is_mark = unicodedata.category(letter).startswith("M")
        is_stray = is_mark and (not after_letter or unicodedata.combining(letter) == _OVERLAY)
        is_shown = letter.isprintable() and not is_stray and not _BLANK.match(letter)
        written.append(letter if is_shown else ascii(letter)[1:-1])
        after_letter = is_shown and (is_mark or letter.isalpha())
    return "".join(written)


def point(values: Iterable[Rational]) -> str:
    return "(" + ", ".join(map(text, values)) + ")"


def combination(weights: Iterable[Rational], names: Iterable[str]) -> str:
    """Σ weight·name as on paper, such as "2 u - v + 1/2". An empty name marks the constant."""
    written = ""
    for weight, name in zip(weights, names):
        if weight:
            size = "" if abs(weight) == 1 and name else text(weight).lstrip("-")
            written += (" - " if weight < 0 else " + ") + f"{size} {name}".strip()
    return "0" if not written else written[3:] if written[1] == "+" else "-" + written[3:]


def relation(form: Sequence[Rational], names: Sequence[str], *, equal: bool = False) -> str:
    """The inequality form·(z, 1) >= 0, or the equation, with the constant on the right."""
    *weights, constant = form
    if next((weight for weight in weights if weight), 1) > 0:
        return f"{combination(weights, names)} {'=' if equal else '>='} {text(-constant)}"
    return f"{combination([-weight for weight in weights], names)} {'=' if equal else '<='} {text(constant)}"
