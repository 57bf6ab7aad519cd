"""A lemma and its proof as a LaTeX fragment."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from exactgames.checker.lemma.notation import factors, is_reciprocal
from exactgames.checker.lemma.terms import SORTS, Condition, Term, is_random
from exactgames.exact.words import text
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.readable import Formula, Line
from exactgames.lemmas.reading import GREEK

_SIGNS = {
    "<=": r"\le",
    ">=": r"\ge",
    "<": "<",
    ">": ">",
    "=": "=",
    "and": r"\text{ and }",
    "or": r"\text{ or }",
}
_AROUND = {
    "norm": (r"\lVert ", r"\rVert "), "abs": (r"\lvert ", r"\rvert "), "dot": (r"\langle ", r"\rangle "),
    "sqrt": (r"\sqrt{", "}"), "E": (r"\mathbb{E}[", "]"),
}  # fmt: skip
_ESCAPES = {
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "–": "--",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
}
_ESCAPES |= {"‖": r"$\|$", "⟨": r"$\langle$", "⟩": r"$\rangle$"} | {sign: "\\" + sign for sign in "#$%&_{}"}
_OWN_CAPITALS = ("gamma", "delta", "theta", "lambda", "xi", "pi", "sigma", "phi", "psi", "omega")
_SORT_WORDS = ("real", "integer", "vector", "random vector")


def proved(lemma: Lemma, proof: Sequence[Line]) -> str:
    title = f"[{{{_words(lemma.title)}}}]" if lemma.title else ""
    body = "\n\n".join(
        r"\hspace*{" + f"{line.depth}em}}" + _line(line) if line.depth else _line(line) for line in proof
    )
    return f"\\begin{{lemma}}{title}\n{_statement(lemma)}\n\\end{{lemma}}\n\\begin{{proof}}\n{body}\n\\end{{proof}}\n"


def remark(lemma: Lemma, verdict: str) -> str:
    return f"Consider this statement. {_statement(lemma)}\n{_words(verdict)}\n"


def _statement(lemma: Lemma) -> str:
    sorts, given, claim = lemma.statement

    def listed(conditions: tuple[Condition, ...]) -> str:
        surely = " almost surely" if is_random(("and", *conditions), sorts) else ""
        return " and ".join(f"${_grouped(condition, 'or')}$" for condition in conditions) + surely

    groups = [
        (word, [name for name in sorts if sorts[name] == sort]) for sort, word in zip(SORTS, _SORT_WORDS)
    ]
    scope = " and ".join(f"{word}s ${', '.join(map(formula, names))}$" for word, names in groups if names)
    if "random" in sorts.values():
        scope += " of a real Hilbert space, with finite second moments"
    elif "vectors" in sorts.values():
        scope += " of a real inner-product space"
    body = f"if {listed(given)}, then {listed(claim)}." if given else f"we have {listed(claim)}."
    return f"For all {scope}, {body}" if scope else body[0].upper() + body[1:]


def _line(line: Line) -> str:
    def shown(part: str | Formula) -> str:
        if isinstance(part, str):
            return _words(part)
        if not part.is_displayed:
            return f"${formula(part.term)}$"
        # Inline mathematics breaks at + and =, so a long identity stays on the page.
        return f"\n\\begin{{center}}$\\displaystyle {formula(part.term)}$\\end{{center}}\n"

    return "".join(map(shown, line.parts))


def _words(words: str) -> str:
    return "".join(
        _ESCAPES.get(c) or (c if c.isascii() and c.isprintable() else f"${_letter(c)}$") for c in words
    )


def formula(term: Term) -> str:
    """A term or a condition, without the dollar signs."""
    if isinstance(term, str):
        return _name(term)
    if not isinstance(term, tuple) or term[0] == "*" or is_reciprocal(term):
        return _product(factors(term))
    operation, *operands = term
    if operation in _SIGNS:
        return f" {_SIGNS[operation]} ".join(_grouped(operand, "and", "or") for operand in operands)
    if operation == "+":
        first, *others = map(formula, operands)
        return first + "".join(f" {other}" if other[0] == "-" else f" + {other}" for other in others)
    if operation == "^":
        base, exponent = operands
        is_plain = (
            isinstance(base, str)
            or (type(base) is int and base >= 0)
            or _last(base) in ("norm", "abs", "dot")
        )
        return (f"{{{formula(base)}}}" if is_plain else f"({formula(base)})") + f"^{{{formula(exponent)}}}"
    opening, closing = _AROUND.get(operation, (f"\\{operation}(", ")"))
    return opening + ", ".join(map(formula, operands)) + closing


def _last(term: Term) -> str:
    return str(term[0]) if isinstance(term, tuple) else ""


def _grouped(term: Term, *loose: str) -> str:
    return f"({formula(term)})" if _last(term) in loose else formula(term)


def _product(parts: list[Term]) -> str:
    size, above = Fraction(1), []
    below: list[Term] = []
    for part in parts:
        if isinstance(part, int | Fraction):
            size *= part
        elif is_reciprocal(part):
            below += factors(part[1]) if part[2] == -1 else [("^", part[1], -part[2])]
        else:
            above.append(part)
    sign, top, bottom = "-" if size < 0 else "", abs(size.numerator), size.denominator
    if below:
        return rf"{sign}\frac{{{_side([top, *above])}}}{{{_side([bottom, *below])}}}"
    if bottom > 1:
        return rf"{sign}\tfrac{{{text(top)}}}{{{text(bottom)}}}" + (_beside(above) if above else "")
    return sign + _beside(above if top == 1 and above else [top, *above])


def _side(parts: list[Term]) -> str:
    parts = [part for part in parts if part != 1] or [1]
    return formula(parts[0]) if len(parts) == 1 else _beside(parts)


def _beside(parts: list[Term]) -> str:
    """A dot keeps a factor that starts with a digit apart from the one before."""
    first, *others = (text(p) if type(p) is int and p >= 0 else _grouped(p, "+") for p in parts)
    others = [f"({other})" if other[0] == "-" else other for other in others]
    return first + "".join(
        (r" \cdot " if re.match(r"\{?\d|\\t?frac", other) else r"\,") + other for other in others
    )


def _name(name: str) -> str:
    stem = name.rstrip("'")
    parts = re.fullmatch(r"(.+?)(?:_(.+)|([0-9₀-₉]+))?", stem)
    assert parts
    base, subscript = parts[1], unicodedata.normalize("NFKC", parts[2] or parts[3] or "")
    if base in GREEK and base not in ("eps", "lam"):
        base = "\\" + base
    else:
        base = _letter(base) if len(base) == 1 else rf"\mathit{{{''.join(map(_letter, base))}}}"
    return base + (f"_{{{''.join(map(_letter, subscript))}}}" if subscript else "") + name[len(stem) :]


def _letter(letter: str) -> str:
    """In mathematics. One that plain LaTeX lacks is written as its code point."""
    if letter.isascii() and letter.isprintable():
        return _ESCAPES.get(letter, letter)
    kind, _, word = unicodedata.name(letter, "").replace("LAMDA", "LAMBDA").lower().rpartition(" ")
    if kind == "greek small letter" and word in (*GREEK, "pi"):
        return f"{{\\{word}}}"
    if kind == "greek capital letter" and word in _OWN_CAPITALS:
        return f"{{\\{word.title()}}}"
    return r"\ell " if letter == "ℓ" else rf"\mathrm{{U{ord(letter):04X}}}"
