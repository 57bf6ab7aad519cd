"""What every target set can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Any, Self

from exactgames.exact.errors import InputError
from exactgames.exact.result import Displayed
from exactgames.tables.labels import aligned


class Target(Displayed, ABC):
    """A closed set of payoff vectors. `point in target` is decided exactly.

    Sets are built, from formulas or by `box`, `ball`, `hull`, `halfspaces`, `union` and `intersect`. A subclass
    is refused, because a proof needs the set's constraints, and a test of membership does not give them.
    """

    dimension: int

    def __init_subclass__(cls) -> None:
        if not cls.__module__.startswith(f"{__package__}."):
            raise InputError(
                f"{cls.__name__}: sets are built, not derived from Target. Use a formula, sympy or cvxpy "
                "constraints, or box, ball, hull, halfspaces, union and intersect"
            )

    @property
    def labels(self) -> Sequence[Any] | None:
        """The names of the coordinates in the table from which the set was made, if it had any."""
        return vars(self).get("_labels")

    def labelled(self, labels: Sequence[Any] | None) -> Self:
        if labels is None or isinstance(labels, range):
            return self
        vars(named := copy(self))["_labels"] = tuple(labels)
        return named

    def require_order(self, coordinates: Sequence[Any] | None) -> None:
        """Refuse a set whose table has the names of these coordinates in other places."""
        if list(aligned(coordinates, self.labels, self.dimension)) != [*range(self.dimension)]:
            names = ", ".join(map(str, coordinates or ()))
            raise InputError(f"the set's table has its coordinates in another order; put them as {names}")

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
