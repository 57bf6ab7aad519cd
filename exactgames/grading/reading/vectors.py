"""Mixes and other vectors as people type them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.expressions import Node, condition, exact_value, quantity, quoted
from exactgames.exact.expressions.tree import apply, number
from exactgames.exact.numbers import simplest_between, to_fraction
from exactgames.exact.vectors import Vector
from exactgames.exact.words import point, text
from exactgames.grading.reading.claims import ClaimedVector
from exactgames.grading.reading.notation import plain_notation
from exactgames.tables.containers import is_sequence

NUMERAL = re.compile(r"[-+]?[\d.]+(?:/\d+)?(?:e[-+]?\d+)?|\(\d+/\d+\)")
_LABELLED = re.compile(r"([^:=]+?)(?:[:=]|(?<=[^\W\d]) (?!-)(?=[\d./e-]+$))(.+)")
_WEIGHT = r"\(?(\d{1,9}/[1-9]\d{0,8}|\d{0,9}\.?\d{1,9}(?:e-2)?)\)?"
_SHARES = re.compile(rf"{_WEIGHT} ?[-+/] ?{_WEIGHT}")
_MOST_BRACKETS = 3  # as in array([[0.5, 0.5]])
_INTERVAL = re.compile(r"\b(\w+) in ([\[(])([^,;]+)[,;]((?:[^][()]|\((?:[^()]|\([^()]*\))*\))+)([\])])")
_TRANSPOSED = re.compile(r"(?<=[)\]]) ?(?:\^ ?[Tt]|')$")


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


def _unwrapped(written: str) -> str:
    for _ in range(_MOST_BRACKETS):
        written = unbracketed(written)
    return written


def key(label: str) -> str:
    """A label without the spacing, case, quotes and brackets that people vary."""
    return re.sub(r"""[\s_()\[\]"'“”-]""", "", label).casefold()


class TypedVector(NamedTuple):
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

    def __init__(
        self, labels: Sequence[str], letters: Sequence[str], is_mix: bool = True, first: int = 1
    ) -> None:
        self.labels, self.letters, self.is_mix, self.first = labels, letters, is_mix, first

    def counting_as(self, names: Iterable[str]) -> "VectorReader":
        """This reader, or one that counts from 0 if a name such as y0 or pi_0 is among those used."""
        if {letter + "0" for letter in self.letters}.isdisjoint(map(key, names)):
            return self
        return VectorReader(self.labels, self.letters, self.is_mix, first=0)

    def typed(self, witness: ClaimedVector) -> TypedVector:
        entries, implicit = self.read(witness.written)
        if witness.proportional and self.is_mix:
            entries = [entry * apply("+", *entries) ** -1 for entry in entries]
        return TypedVector(entries, implicit)

    def read(self, written: Any) -> TypedVector:
        if isinstance(written, Mapping):
            return self._labelled([(str(label), entry) for label, entry in written.items()])
        if isinstance(written, str):
            return self._read_text(plain_notation(written))
        return self._listed(list(written) if is_sequence(written) else [written])

    @cached_property
    def aliases(self) -> dict[str, int]:
        """Positions count from `first`, unless some label is a number: then only labels are used."""
        counts = Counter(self.labels)
        own = {label: i for i, label in enumerate(self.labels) if counts[label] == 1}
        positions = () if any(map(str.isdigit, self.labels)) else range(len(self.labels))
        numbered = {str(i + self.first): i for i in positions}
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

    def _read_text(self, written: str) -> TypedVector:
        size = len(self.labels)
        if self.is_mix and key(written) in ("uniform", "uniformly"):
            return TypedVector([number(Fraction(1, size))] * size)
        if self.is_mix and not re.search("[,;]", written) and (pure := self.position(written)) is not None:
            return TypedVector([number(i == pure) for i in range(size)])
        if self.is_mix and written.startswith("each "):
            return TypedVector([_formula(written.removeprefix("each "))] * size)
        body = _TRANSPOSED.sub("", written)
        if scaled := _scaled(body):
            return TypedVector([entry * _formula(scaled[1]) for entry in self._read_text(scaled[0]).entries])
        body = _unwrapped(body)
        shares = _SHARES.fullmatch(body) if self.is_mix else None
        if shares and sum(map(Fraction, shares.groups())) in (1, 100):
            raise InputError(f"{quoted(body)} may be one number or two weights; part weights with a comma")
        parts = self._parts(body)
        if all(pairs := [_LABELLED.fullmatch(part) for part in parts]):
            return self._labelled([(pair[1].strip(), pair[2]) for pair in pairs if pair])
        if body == written and all(re.match(r"[\d(.]", part) for part in parts):
            body = "+".join(parts)  # 1/4 T, 3/4 B
        terms = list(self._terms(body)) if self.is_mix and len(split(body, ",;")) == 1 else []
        if terms and len(terms) == len(split(body, "+")):
            return self._labelled(terms)
        return self._listed(parts)

    def _parts(self, body: str) -> list[str]:
        """A comma between digits is a decimal mark beside semicolons, or where that makes the count right."""
        with_points = re.sub(r"(?<![.\d])(\d+),(?=\d+(?![.\d]))", r"\1.", body)
        if ";" in body or len(split(body, ",\n")) > len(split(with_points, ",\n")) == len(self.labels):
            body = with_points
        if all(map(NUMERAL.fullmatch, body.split())):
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

    def _listed(self, entries: Sequence[Any]) -> TypedVector:
        formulas = list(map(_formula, entries))
        if self.is_mix and (len(formulas), len(self.labels)) == (1, 2):
            return TypedVector([formulas[0], number(1) - formulas[0]], implicit=True)
        if len(formulas) != len(self.labels):
            names = ", ".join(self.labels if len(self.labels) <= 8 else [*self.labels[:8], "..."])
            raise InputError(f"has {len(formulas)} entries, but one is needed for each of {names}")
        return TypedVector(formulas)

    def _labelled(self, pairs: Sequence[tuple[str, Any]]) -> TypedVector:
        """What is left out is 0, but of two actions one weight settles the other."""
        given: dict[int, Node] = {}
        reader = self.counting_as(label for label, _ in pairs)
        for label, entry in pairs:
            if (i := reader.position(label)) is None:
                raise unknown("label", label, self.labels)
            if i in given:
                raise InputError(f"{quoted(label)} is given twice")
            given[i] = _formula(entry)
        rest = number(0)
        if self.is_mix and (len(given), len(self.labels)) == (1, 2):
            rest = number(1) - next(iter(given.values()))
        elif self.is_mix and len(given) < len(self.labels) and _fall_short(given.values()):
            raise InputError("some weights are left out, and the others do not sum to 1")
        return TypedVector([given.get(i, rest) for i in range(len(self.labels))])


def read_condition(written: str) -> Node:
    """Comparisons, among which an interval such as y1 in [0, 1/2) may stand."""
    with located(quoted(written)):
        return condition(_INTERVAL.sub(_as_inequalities, written), strict=True)


def _as_inequalities(interval: re.Match[str]) -> str:
    name, opening, low, high, closing = interval.groups()
    return f"({low} {'<=' if opening == '[' else '<'} {name} {'<=' if closing == ']' else '<'} {high})"


def listed(written: str) -> list[Node]:
    """The entries of a vector of any length. A number is a vector of one."""
    if scaled := _scaled(written := _TRANSPOSED.sub("", written)):
        return [entry * _formula(scaled[1]) for entry in listed(scaled[0])]
    return list(map(_formula, split(unbracketed(written), ",")))


def _fall_short(weights: Collection[Node]) -> bool:
    return not any(w.names for w in weights) and sum(exact_value(w, {}) for w in weights) < 1


def _scaled(written: str) -> tuple[str, str] | None:
    """The list and the factor in (1, 2, 1)/4 or 1/4 (1, 2, 1)."""
    depth = start = 0
    for end, letter in enumerate(written, 1):
        if letter in "([" and not depth:
            start = end - 1
        depth += (letter in "([") - (letter in ")]")
        if letter in ")]" and not depth:
            before, vector, after = written[:start].rstrip(" *"), written[start:end], written[end:].strip()
            body = _unwrapped(vector)
            is_list = len(split(body, ",;")) > 1 or re.fullmatch(r"[\d.]+( [\d.]+)+", body)
            if is_list and not before.endswith(("max", "min")):
                after = _TRANSPOSED.sub("", ")" + after)[1:]
                is_factor = after[:1] in "*/" and len(split(f"1{before}1{after}", "+-,;:")) == 1
                return (vector, f"({before or 1}){after}") if is_factor and (before or after) else None
    return None


def _formula(entry: Any) -> Node:
    if not isinstance(entry, str):
        return number(to_fraction(entry))
    with located(quoted(entry.strip())):
        return quantity(entry if NUMERAL.fullmatch(entry) else plain_notation(entry).strip("\"'"))
