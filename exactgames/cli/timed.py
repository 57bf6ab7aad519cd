"""The answer of a command whose computation either ends with a certificate or runs out of time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from exactgames.cli import common
from exactgames.exact.deadline import OutOfTime


class _Undecided(NamedTuple):
    key: str

    def to_json(self) -> dict[str, Any]:
        return {self.key: None, "evidence": None}

    def __str__(self) -> str:
        return "Undecided: the time ran out. Raise --time-limit."


@contextmanager
def undecided_when_late(key: str, as_json: bool) -> Iterator[None]:
    """If time runs out inside the block, exit as undecided, with null under the command's main key."""
    try:
        yield
    except OutOfTime:
        common.finish(_Undecided(key), as_json, common.Status.UNDECIDED)
