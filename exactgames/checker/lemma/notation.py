"""Terms and statements in words, written so that they can be typed again."""

import re
from collections import Counter
from fractions import Fraction

from ..reading import text
from ..wording import LETTERS, look
from .terms import NAME, OPPOSITE, SORTS, Condition, Sorts, Statement, Term, is_random

_SORT_WORDS = ("real", "integers", "vectors", "random vectors")
_CLEAR_NAME = re.compile(f"[{LETTERS}ℓ][0-9₀-₉ᵢⱼₐ-ₜ{LETTERS}ℓ]*'*")


def written(term: Term) -> str:
    """A term or a condition."""
    if not isinstance(term, tuple):
        return term if isinstance(term, str) else text(term)
    operation, *operands = term
    if operation in ("and", "or"):
        return f" {operation} ".join(_bracketed(part, "and", "or") for part in operands)
    if operation in ("=", *OPPOSITE):
        return f" {operation} ".join(map(written, operands))
    if operation == "+":
        first, *others = map(written, operands)
        return first + "".join(f" - {other[1:]}" if other[0] == "-" else f" + {other}" for other in others)
    if operation == "*" or is_reciprocal(term):
        return _product(factors(term))
    if operation == "^":
        base, exponent = (_bracketed(operand, "+", "*", "^", "-", "/") for operand in operands)
        return f"{base}^(1)" if exponent == "1" else f"{base}^{exponent}"  # x^1/2 would pass for a root
    inside = ", ".join(map(written, operands))
    return {"norm": f"‖{inside}‖", "dot": f"⟨{inside}⟩", "E": f"E[{inside}]"}.get(
        operation, f"{operation}({inside})"
    )


def is_reciprocal(term: Term) -> bool:
    return isinstance(term, tuple) and term[0] == "^" and isinstance(term[2], int | Fraction) and term[2] < 0


def factors(term: Term) -> list[Term]:
    is_product = isinstance(term, tuple) and term[0] == "*"
    return [factor for operand in term[1:] for factor in factors(operand)] if is_product else [term]


def _product(parts: list[Term]) -> str:
    is_negative, result = False, ""
    for part in parts:
        if isinstance(part, int | Fraction):
            is_negative, part = is_negative != (part < 0), abs(part)
        if is_reciprocal(part):
            divisor = part[1] if part[2] == -1 else ("^", part[1], -part[2])
            result = f"{result or 1}/{_bracketed(divisor, '+', '*', '-', '/')}"
        elif part != 1:
            result += ("*" if result else "") + _bracketed(part, "+")
    return ("-" if is_negative else "") + (result or "1")


def _bracketed(term: Term, *loose: str) -> str:
    """In brackets if its last operation is among `loose`, where "-" is a negative number and "/" a quotient."""
    if isinstance(term, int | Fraction):
        last = "-" if term < 0 else "/" if term.denominator > 1 else ""
    else:
        last = "/" if is_reciprocal(term) else term[0] if isinstance(term, tuple) else ""
    return f"({written(term)})" if last in loose else written(term)


def conjunction(conditions: tuple[Condition, ...]) -> str:
    return written(("and", *conditions))


def scope(statement: Statement) -> str:
    """Such as "real n and vectors z, p of any real inner-product space"."""
    sorts = statement.sorts
    groups = {word: [name for name in sorts if sorts[name] == sort] for sort, word in zip(SORTS, _SORT_WORDS)}
    words = " and ".join(f"{word} {', '.join(names)}" for word, names in groups.items() if names)
    if groups["random vectors"]:
        return f"{words} of any real Hilbert space, with finite second moments"
    return f"{words} of any real inner-product space" if groups["vectors"] else words


def sentence(statement: Statement) -> str:
    """The lemma, without a capital or a full stop."""
    sorts, given, claim = statement
    premise, conclusion = (
        conjunction(part) + (" almost surely" if is_random(("and", *part), sorts) else "")
        for part in (given, claim)
    )
    body = f"if {premise}, then {conclusion}" if given else conclusion
    return f"for all {scope(statement)}: {body}" if sorts else body


def unmistakable(words: str, sorts: Sorts) -> str:
    """With codes for letters that may pass for digits, signs or other letters, and a note on names that look alike."""
    looks = Counter(map(look, sorts))
    if alike := [name for name in sorts if looks[look(name)] > 1]:
        words += f" The names {', '.join(alike)} are all different."
    return NAME.sub(lambda name: name[0] if _CLEAR_NAME.fullmatch(name[0]) else ascii(name[0])[1:-1], words)
