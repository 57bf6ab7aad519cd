"""Mixes and other vectors as people type them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple
from unicodedata import normalize

from exactgames.checker.reading import text
from exactgames.checker.wording import point
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.expressions import Node, exact_value, quantity, quoted
from exactgames.exact.expressions.tree import number
from exactgames.exact.numbers import Vector, is_sequence, simplest_between, to_fraction

_NUMERAL = r"[-+−]?[\d.]+(?:/\d+)?"
_LABELLED = re.compile(r"([^:=]+?)(?:[:=]| with probability |(?<=[^\W\d]) (?=[\d./e-]+$))(.+)")
_REWRITES = (
    (r"[^\S\n]+", " "),
    (r"\n\s*\n", "\n"),
    (r"[₀-₉]", lambda match: normalize("NFKC", match[0])),
    (r"[¼-¾⅐-⅞]", lambda match: f"({normalize('NFKC', match[0])})"),
    (r"\$|\\left|\\right|\\[,; ]", ""),
    (r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}", r"((\1)/(\2))"),
    (r"\\leq?\b", "<="),
    (r"\\geq?\b", ">="),
    (r"\\(?:cdot|times)\b", "*"),
    (r"_\{(\w+)\}", r"_\1"),
    (r"(?<![\d.])([\d.]+) ?%", r"\1e-2"),
)


def tidied(written: str) -> str:
    """Without LaTeX, subscripts, percent signs and the full stop."""
    for pattern, replacement in _REWRITES:
        written = re.sub(pattern, replacement, written)
    return written.strip().rstrip(".,;").strip()


def split(written: str, separators: str) -> list[str]:
    """The parts between those separators that are outside all brackets."""
    parts, depth, start = [], 0, 0
    for i, letter in enumerate(written):
        depth += (letter in "([{") - (letter in ")]}")
        if not depth and letter in separators:
            parts.append(written[start:i])
            start = i + 1
    return [part.strip() for part in (*parts, written[start:]) if part.strip()]


def unbracketed(written: str) -> str:
    inner, depth = written[1:-1], 0
    encloses = all((depth := depth + (c in "([{") - (c in ")]}")) >= 0 for c in inner)
    return inner.strip() if encloses and written[:1] + written[-1:] in ("()", "[]", "{}") else written


def key(label: str) -> str:
    """A label without the spacing, case, quotes and brackets that people vary."""
    return re.sub(r"""[\s_()\[\]"'“”-]""", "", label).casefold()


class Typed(NamedTuple):
    """A formula for each entry. It is `implicit` if one number stood for a mix of two."""

    entries: list[Node]
    implicit: bool = False

    def values(self, parameters: Mapping[str, Fraction]) -> Vector:
        return tuple(exact_value(entry, parameters) for entry in self.entries)


def is_mix(weights: Vector) -> bool:
    return min(weights) >= 0 and sum(weights) == 1


def not_a_mix(weights: Vector) -> str:
    why = "has a negative weight" if min(weights) < 0 else f"sums to {text(sum(weights))}, not to 1"
    return f"{point(weights)} {why}."


def unrounded(values: Vector) -> Vector:
    """The simplest fractions that would round to these decimals."""
    places = next((k for k in range(1, 30) if all(10**k % value.denominator == 0 for value in values)), None)
    error = Fraction(1, 10**places + 1) if places and places > 1 else Fraction(0)
    return tuple(simplest_between(value - error, value + error) for value in values)


class VectorReader:
    """Reads a vector with one entry for each label. `letters` may stand before a label, as in x_T or x1."""

    def __init__(self, labels: Sequence[str], letters: Sequence[str], is_mix: bool = True) -> None:
        self.labels, self.letters, self.is_mix = labels, letters, is_mix

    def read(self, written: Any) -> Typed:
        if isinstance(written, Mapping):
            return self._labelled([(str(label), entry) for label, entry in written.items()])
        if isinstance(written, str):
            return self._read_text(tidied(written))
        return self._listed(list(written) if is_sequence(written) else [written])

    @cached_property
    def aliases(self) -> dict[str, int]:
        """Positions count from 1, unless some label is a number: then only labels are used."""
        counts = Counter(self.labels)
        own = {label: i for i, label in enumerate(self.labels) if counts[label] == 1}
        numbered = (
            {} if any(map(str.isdigit, self.labels)) else {str(i + 1): i for i in range(len(self.labels))}
        )
        prefixes = [letter + bar for letter in self.letters for bar in ("", "_")]
        return {prefix + suffix: i for prefix in prefixes for suffix, i in (numbered | own).items()} | own

    @cached_property
    def _by_key(self) -> dict[str, int | None]:
        """None where case or spacing alone tells two labels apart."""
        found: dict[str, int | None] = {}
        for alias, i in self.aliases.items():
            found[key(alias)] = i if found.get(key(alias), i) == i else None
        return found

    def position(self, name: str) -> int | None:
        return self.aliases[name] if name in self.aliases else self._by_key.get(key(name))

    def _read_text(self, written: str) -> Typed:
        size = len(self.labels)
        if self.is_mix and key(written) in ("uniform", "uniformly"):
            return Typed([number(Fraction(1, size))] * size)
        if self.is_mix and not re.search("[,;]", written) and (pure := self.position(written)) is not None:
            return Typed([number(i == pure) for i in range(size)])
        body = unbracketed(written)
        parts = self._parts(body)
        if all(pairs := [_LABELLED.fullmatch(part) for part in parts]):
            return self._labelled([(pair[1].strip(), pair[2]) for pair in pairs if pair])
        if len(parts) == 1 and self.is_mix and len(terms := list(self._terms(body))) == len(split(body, "+")):
            return self._labelled(terms)
        return self._listed(parts)

    def _parts(self, body: str) -> list[str]:
        """A comma between digits is a decimal mark beside semicolons, or where that makes the count right."""
        with_points = re.sub(r"(?<![.\d])(\d+),(?=\d+(?![.\d]))", r"\1.", body)
        if ";" in body or len(split(body, ",\n")) > len(split(with_points, ",\n")) == len(self.labels):
            body = with_points
        if all(re.fullmatch(_NUMERAL + "(?:e-?\\d+)?", word) for word in body.split()):
            return body.split()
        return [part.rstrip(",") for part in split(body, ";\n" if ";" in body else ",\n")]

    def _terms(self, body: str) -> Iterator[tuple[str, str]]:
        """The terms of a sum such as 1/3 T + 2/3 B."""
        words = sorted((label for label in self.labels if label[:1].isalpha()), key=len, reverse=True)
        for term in split(body, "+"):
            for label in words:
                if match := re.fullmatch(rf"(?:(.*[\d)\s])[*·]?)?\s*{re.escape(label)}", term, re.IGNORECASE):
                    yield term[-len(label) :], (match[1] or "1").strip().rstrip("*·")
                    break

    def _listed(self, entries: Sequence[Any]) -> Typed:
        formulas = list(map(_formula, entries))
        if self.is_mix and (len(formulas), len(self.labels)) == (1, 2):
            return Typed([formulas[0], number(1) - formulas[0]], implicit=True)
        if len(formulas) != len(self.labels):
            names = ", ".join(self.labels[:8]) + ", ..." * (len(self.labels) > 8)
            raise InputError(f"has {len(formulas)} entries, but one is needed for each of {names}")
        return Typed(formulas)

    def _labelled(self, pairs: Sequence[tuple[str, Any]]) -> Typed:
        """What is left out is 0, but of two actions one weight settles the other."""
        given: dict[int, Node] = {}
        for label, entry in pairs:
            if (i := self.position(label)) is None:
                raise unknown("label", label, self.labels)
            if i in given:
                raise InputError(f"{quoted(label)} is given twice")
            given[i] = _formula(entry)
        rest = number(0)
        if self.is_mix and (len(given), len(self.labels)) == (1, 2):
            rest = number(1) - next(iter(given.values()))
        return Typed([given.get(i, rest) for i in range(len(self.labels))])


def _formula(entry: Any) -> Node:
    if not isinstance(entry, str):
        return number(to_fraction(entry))
    with located(quoted(entry.strip())):
        return quantity(tidied(entry).strip("\"'“”"))
