"""Users' labels beside numbers and formulas, where they must not pass for either."""

import re
import unicodedata
from collections.abc import Sequence

from exactgames.checker.games import coordinate_names
from exactgames.exact.words import plain

_LAYOUT = re.compile(r"""^$|^ | $|  |->|[,:'"(){}]""")
_RIGHT_TO_LEFT = ("R", "AL", "AN")


def shown(label: str) -> str:
    """The label, in quotes if it could pass for part of a table, or make a terminal reverse its line."""
    if any(unicodedata.bidirectional(letter) in _RIGHT_TO_LEFT for letter in label):
        return ascii(label)
    return plain(repr(label)) if _LAYOUT.search(label) or plain(label) != label else label


def key_to_coordinates(labels: Sequence[str]) -> list[str]:
    """What the names in a formula stand for, where the labels themselves could not serve."""
    pairs = zip(coordinate_names(labels), labels)
    key = ", ".join(f"{name} is {shown(label)}" for name, label in pairs if name != label)
    return [f"Coordinates: {key}"] if key else []
