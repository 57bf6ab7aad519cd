"""The terms and conditions of a lemma, in the source language of `Math` and in the user's own symbols."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from fractions import Fraction

from exactgames.checker.lemma.notation import factors, is_reciprocal
from exactgames.checker.lemma.terms import Term
from exactgames.lemmas.search.trees import names
from exactgames.reports.content.notation import number
from exactgames.reports.document import Inline, Math, joined

_RELATIONS = {"<=": "≤", ">=": "≥", "<": "<", ">": ">", "=": "="}
_AROUND = {"norm": "‖‖", "abs": "||", "dot": "⟨⟩", "sqrt": (r"\sqrt{", "}"), "E": ("𝔼[", "]")}
_GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_GREEK |= {word.title(): letter.upper() for word, letter in _GREEK.items() if letter in "γδθλξπσφψω"}


class Typesetter:
    """For one lemma. Names that would look alike, as x1 and x_1 do, are set letter by letter."""

    def __init__(self, declared: Collection[str]) -> None:
        self.looks, self.declared = Counter(map(_symbol, declared)), declared

    def inline(self, term: Term) -> Inline:
        """A term or a condition. "and" and "or" are words between formulas."""
        match term:
            case ("and", ("<" | "<=" as first, a, b), ("<" | "<=" as second, same, c)) if b == same:
                return Math(f"{self.formula((first, a, b))} {_RELATIONS[second]} {self.formula(c)}")
            case ("and" | "or", only):
                return self.inline(only)
            case ("and" | "or" as word, *parts):
                return joined([self._option(part) for part in parts], f" {word} ")
        return Math(self.formula(term))

    def _option(self, condition: Term) -> Inline:
        inner = self.inline(condition)
        return inner if isinstance(inner, Math) else ["(", inner, ")"]

    def formula(self, term: Term) -> str:
        if isinstance(term, str):
            is_clear = self.looks[_symbol(term)] == (term in self.declared)
            return _symbol(term) if is_clear else _spelled(term)
        if not isinstance(term, tuple) or term[0] == "*" or is_reciprocal(term):
            return self._product(_factors(term))
        operation, *operands = term
        if operation in _RELATIONS:
            return f" {_RELATIONS[operation]} ".join(map(self.formula, operands))
        if operation == "+":
            first, *others = map(self.formula, operands)
            return first + "".join(f" {other}" if other[0] == "−" else f" + {other}" for other in others)
        if operation == "^":
            base, exponent = operands
            written = self.formula(base)
            is_plain = isinstance(base, str) or written.isdigit() or _last(base) in ("norm", "abs", "dot")
            if isinstance(base, str) and "^" in written:  # a prime
                written = f"{{{written}}}"
            return (written if is_plain else f"({written})") + f"^{{{self.formula(exponent)}}}"
        opening, closing = _AROUND.get(operation, (f"\\{operation}(", ")"))
        # A line may break after a comma only if a space follows it.
        return opening + ",".join(map(self.formula, operands)) + closing

    def _product(self, parts: list[Term]) -> str:
        size, above = Fraction(1), []
        below: list[Term] = []
        for part in parts:
            match part:
                case int() | Fraction():
                    size *= part
                case ("^", int() | Fraction() as divisor, -1) if divisor:
                    size /= divisor
                case ("^", base, exponent) if is_reciprocal(part):
                    below += factors(base) if exponent == -1 else [("^", base, -exponent)]
                case _:
                    above.append(part)
        sign, size = "−" if size < 0 else "", abs(size)
        if below:
            top, bottom = self._side([size.numerator, *above]), self._side([size.denominator, *below])
            return rf"{sign}\frac{{{top}}}{{{bottom}}}"
        return sign + self._beside(above if size == 1 and above else [size, *above])

    def _side(self, parts: list[Term]) -> str:
        parts = [part for part in parts if part != 1] or [1]
        return self.formula(parts[0]) if len(parts) == 1 else self._beside(parts)

    def _beside(self, parts: list[Term]) -> str:
        """A dot keeps a number or a word apart from the factor before it."""

        def factor(part: Term) -> str:
            written = number(part) if isinstance(part, int | Fraction) else self.formula(part)
            return f"({written})" if _last(part) == "+" or written[0] == "−" else written

        first, *others = map(factor, parts)
        for other in others:
            is_apart = re.match(r"\d|\\frac|\\mathit", other) or re.search(r"\\mathit\{[^{}]*\}$", first)
            first += f" ⋅ {other}" if is_apart else f" {other}"
        return first


def _factors(term: Term) -> list[Term]:
    """A quotient that follows another factor stays a fraction of its own."""
    parts: list[Term] = []
    for operand in term[1:] if _last(term) == "*" else [term]:
        inner = _factors(operand) if _last(operand) == "*" else [operand]
        is_apart = len(inner) > 1 and any(map(is_reciprocal, inner)) and any(map(names, parts))
        parts += [operand] if is_apart else inner
    return parts


def _last(term: Term) -> str:
    return str(term[0]) if isinstance(term, tuple) else ""


def _symbol(name: str) -> str:
    """eta_t' is η with a subscript and a prime. The checker allows only letters, digits, _ and primes in a name."""
    parts = re.fullmatch(r"([^_']+?)(?:_([^_']+)|([0-9₀-₉]+))?('*)", name)
    if parts is None:
        return _spelled(name)
    stem, index = parts[1], unicodedata.normalize("NFKC", parts[2] or parts[3] or "")
    if index and not index.isalnum():
        return _spelled(name)
    subscript = f"_{{{index if re.fullmatch('[0-9]+', index) else _word(index)}}}" if index else ""
    return _word(stem) + subscript + _primes(name)


def _word(word: str) -> str:
    return _GREEK.get(word) or (word if len(word) == 1 else rf"\mathit{{{word}}}")


def _spelled(name: str) -> str:
    return r"\mathit{" + name.rstrip("'").replace("_", r"\_") + "}" + _primes(name)


def _primes(name: str) -> str:
    primes = "".join("′" for letter in name if letter == "'")
    return f"^{{{primes}}}" if primes else ""
