"""What the rules of the grammar hand to one another, on the way from a sentence's words to its claims."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, TypeVar

from lark import Token

from exactgames.grading.reading.claims import Assertion, ClaimedVector, Compared, VectorRole
from exactgames.grading.reading.tokens import Vocabulary

T = TypeVar("T")
Parts = list[Any]

_LETTERS: dict[str, VectorRole] = {
    "x": "response", "y": "nature", "q": "nature", "tau": "nature", "sigma": "mix", "P": "mix", "e": "point",
    "p": "normal", "pi": "measure", "mu": "measure", "nu": "measure",
}  # fmt: skip
_SYMBOL = re.compile(
    r"(pi|mu|nu|sigma|tau|[xyqepP])(?:_star)?(?:\(y\)|\^T|(\d+|_\w+|[(\[][\w ]+[)\]]|[A-Z])(?:\(y\))?)?"
)


class Cue(Enum):
    """What a word says about the claims beside it."""

    NOT = auto()
    OPTIMAL = auto()
    PLAYER = auto()
    NATURE = auto()
    OTHERWISE = auto()
    UNSURE = auto()


class Where(str):
    """The text of a condition."""


class Senseless(Exception):
    """The sentence fits the grammar but has no meaning here, as when Nature is said to approach."""


def of(kind: type[T], parts: Parts) -> list[T]:
    return [part for part in parts if isinstance(part, kind)]


def texts_of(parts: Parts) -> list[str]:
    """What the rules below gave as text, which is not the rule's own tokens."""
    return [part for part in parts if type(part) is str]


def spelling(parts: Parts) -> list[str]:
    return [token.casefold() for token in of(Token, parts)]


def owner(parts: Parts) -> VectorRole:
    if Cue.PLAYER in parts and Cue.NATURE in parts:
        raise Senseless
    return "response" if Cue.PLAYER in parts else "nature" if Cue.NATURE in parts else "mix"


def in_role(parts: Parts, role: VectorRole) -> Parts:
    """The claims, with their vectors in this role. Only x and y are never anyone else's."""
    claims = of(Assertion, parts)
    if not of(ClaimedVector, claims):
        raise Senseless
    for i, claim in enumerate(claims):
        if isinstance(claim, ClaimedVector) and not claim.supposed:
            if {claim.role, role} == {"response", "nature"}:
                raise Senseless
            keeps = role == "mix" and claim.role in ("response", "nature", "point", "normal")
            tentative = claim.tentative or Cue.UNSURE in parts
            optimal = claim.optimal or Cue.OPTIMAL in parts
            new_role = claim.role if keeps else role
            claims[i] = replace(claim, role=new_role, optimal=optimal, tentative=tentative)
    return list(claims)


def links_of(sides: Sequence[str], relations: Sequence[str]) -> Parts:
    return [Compared(*link) for link in zip(sides, relations, sides[1:])]


def is_weight(symbol: str) -> bool:
    match = _SYMBOL.fullmatch(symbol)
    return bool(match and match[2])


@dataclass
class Rules:
    """Rules of the grammar, for the labels and names of one problem."""

    vocabulary: Vocabulary

    def role_of(self, symbol: str) -> VectorRole | None:
        """The role that a symbol such as x, y* or pi_1 has in this problem."""
        match = _SYMBOL.fullmatch(symbol.replace("X", "x", 1).replace("Y", "y", 1))
        is_taken = symbol in self.vocabulary.labels or (symbol in self.vocabulary.names and symbol != "pi")
        return _LETTERS[match[1]] if match and not is_taken else None
