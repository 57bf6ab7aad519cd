"""The labels of rows and columns, and how two lists of them are matched."""

import re
from collections.abc import Sequence
from typing import Any

from exactgames.exact.errors import InputError


def folded(label: Any) -> str:
    """A heading or label without the differences of case and spacing that people do not mean."""
    return " ".join(str(label).replace("_", " ").casefold().split())


def _stem(label: Any) -> str:
    """The state in a label such as "to sun", and the 2 of 2.0, as which pandas may hold it."""
    return re.sub(r"^(from|to|next|current)\b\W*(?=\w)|(?<=\d)\.0$", "", folded(label))


def matching(wanted: Sequence[Any], given: Sequence[Any]) -> list[int] | None:
    """The position in `given` of each of `wanted`, if they are the same distinct labels in some order."""
    # R puts an X before a column's label that starts with a digit.
    for spelling in (str, folded, _stem, lambda label: re.sub(r"^x(?=\d)", "", _stem(label))):
        positions = {spelling(label): i for i, label in enumerate(given)}
        if len(positions) == len(given) == len(wanted) and positions.keys() == set(map(spelling, wanted)):
            return [positions[spelling(label)] for label in wanted]
    return None


def aligned(wanted: Sequence[Any] | None, given: Sequence[Any] | None, count: int) -> Sequence[int]:
    """As `matching`. Labels that are worded otherwise go by position, unless that contradicts one of them.

    A range is the numbering of a container that was given no labels, and contradicts nothing.
    """
    if wanted is None or given is None:
        return range(count)
    if (positions := matching(wanted, given)) is not None:
        return positions
    known = set() if range in (type(wanted), type(given)) else set(map(_stem, wanted))
    for expected, label in zip(wanted, given):
        if _stem(label) != _stem(expected) and _stem(label) in known:
            raise InputError(f"the label {str(label)[:60]!r} stands where {str(expected)[:60]!r} is expected")
    return range(count)


def are_alike(labels: Sequence[Any]) -> bool:
    """Whether the labels are of one series, as L, C, R or s1, s2, s3, so that none stands out as a heading."""
    shapes = {re.sub(r"[\d.]+|\b[a-z]{1,2}\b", "#", folded(label)) for label in labels}
    return len(shapes) == 1


def are_counted(labels: Sequence[Any], starts: Sequence[int] = (0, 1)) -> bool:
    """Whether the labels are the whole numbers from 0 or from 1, in order."""
    return any(all(str(label) == str(start + k) for k, label in enumerate(labels)) for start in starts)
