"""Numbers, labels and formulas in the words of a statement."""

from collections.abc import Iterable, Sequence

from .reading import Rational, text


def plain(label: str) -> str:
    """A user's text on one line, with nothing in it that a terminal would obey."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in label)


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
