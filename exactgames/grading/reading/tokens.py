"""A sentence as words, signs and whole formulas. A token may be of several kinds: "first" can be a label."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from exactgames.exact.expressions.tree import MAX_NESTING
from exactgames.grading.reading.notation import plain_notation
from exactgames.grading.reading.vectors import NUMERAL

_RELATION = r"[<>!=]=|[<>=≤≥≠≈]"
_NUMBER = r"\d\d?\.\d\d?\.\d{2,4}|(?:\d+(?:,\d+|\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_ATOM = rf"[\w.+-]{{1,60}}@[\w.-]*\w|{_NUMBER}|[^\W\d]\w*|'s\b|->|=>|:=|\*\*|{_RELATION}|\S"
_MATHEMATICAL = re.compile(
    rf"{_NUMBER}|[^\W\d]|\w*[\d_]\w*|[xy][A-Z]|pi|mu|nu|sigma|tau|alpha|beta|lambda|abs|max|min|norm|sqrt|val"
)
_OPERATORS = ("+", "-", "*", "/", "^", "**", "√")
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
_NUMERALS = re.compile(r"[-\d.,/e ]*\d")


class Word(NamedTuple):
    """`kinds` are the terminals of the grammar that its spelling alone does not tell."""

    text: str
    kinds: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Vocabulary:
    """What a problem adds to the language. Its `names` are its coordinates, parameters and symbols."""

    labels: tuple[str, ...]
    names: tuple[str, ...]
    title: str = ""
    player: int = 1

    @cached_property
    def _folded(self) -> frozenset[str]:
        return frozenset(label.casefold() for label in self.labels)

    @cached_property
    def plain_title(self) -> str:
        return plain_notation(self.title[:200])

    @cached_property
    def atoms(self) -> re.Pattern[str]:
        """A label or the title is one atom, whatever is in it."""
        phrases = [
            self.plain_title,
            *(label for label in self.labels if not re.fullmatch(r"[\w.,/-]*\d|\w*", label)),
        ]
        phrases += [label for label in self.labels if " " in label]
        longest_first = sorted(filter(str.strip, phrases), key=len, reverse=True)
        own = "".join(rf"(?<!\w)(?i:{re.escape(phrase)})(?!\w)|" for phrase in longest_first)
        return re.compile(own + _ATOM)

    def is_label(self, text: str) -> bool:
        """Letter case matters only where it tells a label from a name, as with T and t."""
        reserved = text in self.names or text in ("x", "y", "e", "p")
        return text in self.labels or (not reserved and text.casefold() in self._folded)

    def is_operand(self, text: str) -> bool:
        if "@" in text:  # an address
            return False
        return bool(_MATHEMATICAL.fullmatch(text) or text in self.names or self.is_label(text))


class _Piece(NamedTuple):
    """An atom or a bracket of mathematics. `kind` is "operand", "vector" or empty."""

    text: str
    kind: str
    start: int
    end: int


def words(sentence: str, vocabulary: Vocabulary) -> tuple[Word, ...]:
    """
    >>> [word.text for word in words("so x = (1, 2)/3, with 2 y1 <= 1", Vocabulary((), ()))]
    ['so', 'x', '=', '(1, 2)/3', ',', 'with', '2 y1', '<=', '1']
    """
    found = []
    for run in _runs(_pieces(sentence, vocabulary)):
        text, kinds = sentence[run[0].start : run[-1].end], set()
        if any(piece.kind for piece in run):
            kinds.add("VECTOR" if any(piece.kind == "vector" for piece in run) else "FORMULA")
        if vocabulary.is_label(text):
            kinds.add("LABEL")
        if text in vocabulary.names:
            kinds.add("NAME")
        if text.casefold() == vocabulary.plain_title.casefold():
            kinds.add("TITLE")
        found.append(Word(text, frozenset(kinds)))
    return tuple(found)


def _pieces(sentence: str, vocabulary: Vocabulary) -> list[_Piece]:
    """A bracket without prose or comparisons becomes one piece."""
    pieces: list[_Piece] = []
    opened: list[int] = []
    for atom in vocabulary.atoms.finditer(sentence):
        pieces.append(_Piece(atom[0], "operand" if vocabulary.is_operand(atom[0]) else "", *atom.span()))
        if atom[0] in _OPENING:
            opened.append(len(pieces) - 1)
        elif atom[0] in _CLOSING and opened:
            first, *inner, last = pieces[opened[-1] :]
            if (
                inner
                and len(opened) <= MAX_NESTING
                and all(piece.kind or piece.text in (*_OPERATORS, *",;:.|\"'") for piece in inner)
            ):
                is_call = bool(opened[-1]) and pieces[opened[-1] - 1].text in ("max", "min", "norm")
                is_list = not is_call and _is_list(inner, sentence[first.end : last.start].strip())
                kind = "vector" if is_list else "operand"
                bracket = _Piece(sentence[first.start : last.end], kind, first.start, last.end)
                pieces[opened.pop() :] = [bracket]
            else:
                opened.clear()  # the brackets around it hold the same prose
    return pieces


def _is_list(inner: Sequence[_Piece], text: str) -> bool:
    if any(piece.kind == "vector" or piece.text in (",", ";", ":") for piece in inner):
        return True
    has_comma = any("," in piece.text and piece.text[0].isdigit() for piece in inner)  # as in (0,1)
    return has_comma or (len(entries := text.split()) > 1 and all(map(NUMERAL.fullmatch, entries)))


def _runs(pieces: Sequence[_Piece]) -> Iterator[list[_Piece]]:
    """The longest formulas, and every other piece alone."""
    run: list[_Piece] = []
    for i, piece in enumerate(pieces):
        following = pieces[i + 1] if i + 1 < len(pieces) else None
        if run and not _continues(run, piece, following):
            yield run
            run = []
        run.append(piece)
        is_sign = piece.text in _OPERATORS and following is not None and following.kind
        # A dash after a word is punctuation, as in "value - 3/4".
        if len(run) == 1 and not piece.kind and not (is_sign and _is_signed(pieces, i)):
            yield run
            run = []
    if run:
        yield run


def _is_signed(pieces: Sequence[_Piece], i: int) -> bool:
    return pieces[i].end == pieces[i + 1].start or bool(i and re.fullmatch(_RELATION, pieces[i - 1].text))


def _continues(run: Sequence[_Piece], piece: _Piece, following: _Piece | None) -> bool:
    last = run[-1]
    if piece.text in _OPERATORS:
        return following is not None and bool(following.kind or following.text in _OPERATORS)
    if piece.text == "'":
        return last.kind == "vector"
    if not piece.kind:
        return False
    if last.text in _OPERATORS or last.end == piece.start:
        return True
    if piece.text[0].isdigit() or piece.text[0] == ".":  # a row of numbers
        return bool(_NUMERALS.fullmatch(last.text))
    if piece.kind == "vector":  # a factor before it
        return last.kind == "operand" and not last.text[0].isalpha()
    return last.kind != "vector" and {last.text, piece.text}.isdisjoint(("a", "A", "I", "on"))
