"""What every target set can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from exactgames.model.display import Displayed


class Target(Displayed, ABC):
    """A closed set of payoff vectors."""

    dimension: int

    @abstractmethod
    def contains(self, point: Any) -> bool:
        """Whether the point is in the set, exactly."""

    @abstractmethod
    def describe(self, coordinates: Sequence[str]) -> str:
        """The set as formulas in the given names."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """The set as the `target` of a certificate."""

    def same_set(self, other: "Target") -> bool:
        """True only if both are the same set. Different descriptions of one curved set may give False."""
        return self.to_json() == other.to_json()

    def __contains__(self, point: Any) -> bool:
        return self.contains(point)

    def __str__(self) -> str:
        return self.describe([f"z{i + 1}" for i in range(self.dimension)])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"
