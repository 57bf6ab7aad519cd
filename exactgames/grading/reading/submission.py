"""The claims of a whole answer, which is a text or a table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.numbers import to_fraction
from exactgames.exact.words import text
from exactgames.grading.reading.claims import Assertion, ClaimedVector, Heading, Unread, VectorRole
from exactgames.grading.reading.grammar import parse
from exactgames.grading.reading.meaning import Meaning
from exactgames.grading.reading.notation import fragments, plain_notation
from exactgames.grading.reading.parts import Senseless
from exactgames.grading.reading.tokens import Vocabulary, words
from exactgames.grading.reading.vectors import key
from exactgames.tables.containers import is_sequence

MAX_LENGTH = 100_000
MAX_WORDS = 10_000
_MOST_LINES = 4  # of one sentence

# Wherever these words stand, a sentence claims the same without them.
EMPHASIS = {
    "indeed", "simply", "clearly", "obviously", "evidently", "certainly", "definitely", "easily", "explicitly",
    "therefore", "thus", "hence", "consequently", "also",
}  # fmt: skip

# A table's entry is read as the sentence that starts with the first of its names.
_NAMES = (
    "name, student, author",
    "verdict, claim, conclusion",
    "approachable",
    "excludable",
    "b_set",
    "response, x, x(y), cases, fixed mix, player, play, best response",
    "mix, strategy",
    "answer, solution",
    "nature, y, excluding mix, nature's mix",
    "point, e",
    "normal, p, direction",
    "measure, mu, μ, pi, π, invariant measure, stationary distribution, distribution",
    "measures, invariant measures, extreme measures",
    "value",
    "threshold",
    "notes, note, proof, reason, because, comment, comments",
    "title, heading, course",
    "exercise",
    "date",
    "id",
)
KEYS = {key(name): names.partition(",")[0] for names in _NAMES for name in names.split(", ")}
_ROLES: dict[str, VectorRole] = {
    "response": "response", "mix": "mix", "answer": "mix", "nature": "nature", "point": "point", "normal": "normal",
    "measure": "measure", "measures": "measures",
}  # fmt: skip
_CASE_KEYS = dict.fromkeys(("if", "when", "where"), "if") | dict.fromkeys(("mix", "x", "play", "then"), "mix")


def read_claims(answer: Any, vocabulary: Vocabulary) -> list[Assertion]:
    """Every sentence gives its claims, or is Unread.

    >>> [type(claim).__name__ for claim in read_claims("No: y = (1, 0). Or is it?", Vocabulary((), ()))]
    ['YesOrNo', 'ClaimedVector', 'Unread']
    """
    if isinstance(answer, str):
        return _from_text(answer, vocabulary)
    if not isinstance(answer, Mapping):
        raise InputError('an answer is a text, or a table such as {"x": ["1/2", "1/2"]}')
    claims: list[Assertion] = []
    for name, value in answer.items():
        if (canonical := KEYS.get(key(str(name)))) is None:
            raise unknown("key", str(name), KEYS)
        if value is not None:
            with located(str(name)):
                claims += _from_entry(canonical, value, vocabulary)
    return claims


def _from_text(source: str, vocabulary: Vocabulary) -> list[Assertion]:
    """A line that is no sentence may be one with the lines after it, or with the line before."""
    if len(source) > MAX_LENGTH:
        raise InputError(f"the text is longer than the limit of {MAX_LENGTH} characters")
    pieces = list(fragments(plain_notation(source)))
    if sum(len(words(piece, vocabulary)) for piece in pieces) > MAX_WORDS:
        raise InputError(f"the text has more words than the limit of {MAX_WORDS}")
    read: list[tuple[int, list[Assertion]]] = []  # where each sentence starts, and its claims
    start = 0
    while start < len(pieces):
        firsts = [start, read[-1][0]] if read else [start]
        spans = ((first, end) for first in firsts for end in range(start + 1, len(pieces) + 1)[:_MOST_LINES])
        for first, end in spans:
            if (claims := _sentence(pieces[first:end], vocabulary)) is not None:
                break
        else:
            first, end, claims = start, start + 1, _sentence([pieces[start]], vocabulary, "caption")
        if first < start:
            read.pop()
        read.append((first, [Unread(quote=pieces[start])] if claims is None else claims))
        start = end
    return [claim for _, claims in read for claim in claims]


def _sentence(pieces: Sequence[str], vocabulary: Vocabulary, start: str = "start") -> list[Assertion] | None:
    """A comment may hold a claim that was given up, so its claims are tentative."""
    if any(re.search(r"[.!?]$", piece) for piece in pieces[:-1]):
        return None
    quote = " ".join(piece.strip("# ") for piece in pieces)
    sentence = words(re.sub(r"(?<!\.)[.!]$", "", quote), vocabulary)
    plainer = tuple(word for word in sentence if word.kinds or word.text.casefold() not in EMPHASIS)
    if tree := parse(sentence, start) or (plainer and parse(plainer, start)):
        with suppress(Senseless):
            is_comment = any(piece.startswith("#") for piece in pieces)
            claims = Meaning(vocabulary).claims(tree)
            return [replace(c, quote=quote, tentative=c.tentative or is_comment) for c in claims]
    return None


def _from_entry(name: str, value: Any, vocabulary: Vocabulary) -> list[Assertion]:
    if name == "name":  # programs fill this in, with names of any shape
        claims = _from_text(f"name: {value}", vocabulary)
        is_harmless = len(str(value).split()) == 1 and not str(value).isalpha()
        return [*([] if is_harmless else claims), Heading("student", str(value))]
    if name in _ROLES and not isinstance(value, str):
        entries = list(value) if is_sequence(value) else None
        if not (entries and all(isinstance(e, str) for e in entries) and _has_cases(entries)):
            return list(_witnesses(_ROLES[name], value if entries is None else entries, vocabulary))
        value = entries
    if name == "verdict" and str(value).casefold() in ("true", "false"):
        name = "approachable"
    elif is_sequence(value):
        value = "\n".join(map(str, value))
    elif name in ("value", "threshold") and not isinstance(value, str):
        value = text(to_fraction(value))
    return _from_text(
        str(value) if name == "notes" else f"{name}{' ' if name == 'exercise' else ': '}{value}", vocabulary
    )


def _has_cases(lines: Sequence[str]) -> bool:
    return any(re.search(r"(?i)[<>≤≥∈]|\b(?:if|when|for|else|otherwise)\b", line) for line in lines)


def _witnesses(role: VectorRole, written: Any, vocabulary: Vocabulary) -> Iterator[ClaimedVector]:
    """One vector, several measures, or tables with `if` and `mix`."""
    nested = isinstance(written, list) and any(is_sequence(e) or isinstance(e, Mapping) for e in written)
    if nested and role == "measures":
        yield from (ClaimedVector(role, entry, quote=role) for entry in written)
    elif nested and role in ("response", "mix") and all(isinstance(entry, Mapping) for entry in written):
        yield from (_case(table, vocabulary) for table in written)
    else:
        yield ClaimedVector(role, written, quote=role)


def _case(table: Mapping[Any, Any], vocabulary: Vocabulary) -> ClaimedVector:
    for name in table:
        if key(str(name)) not in _CASE_KEYS:
            raise unknown("key", str(name), _CASE_KEYS)
    parts = {_CASE_KEYS[key(name)]: value for name, value in table.items()}
    where, mix = parts.get("if", "else"), parts.get("mix")
    if mix is None or not isinstance(where, str):
        raise InputError("a case has a `mix`, and a condition in quotes under `if`")
    otherwise = key(where) in ("else", "otherwise")
    case = ClaimedVector(
        "response", mix, quote="cases", where="" if otherwise else plain_notation(where), unless=otherwise
    )
    if isinstance(mix, str):  # it may be typed in any way, as in "proportional to (y2, y1)"
        match _from_text(f"play {mix}", vocabulary):
            case [ClaimedVector(where=None) as read]:
                return replace(case, written=read.written, proportional=read.proportional)
    return case
