"""The scalar games that directions cut out of a game with vector payoffs."""

from collections.abc import Sequence
from functools import lru_cache
from math import gcd

from flint import fmpz_mat

from exactgames.exact.vectors import primitive
from exactgames.solvers.lp import solve_game
from exactgames.strategies.machine import Weights

_DIRECTIONS_KEPT = 2**15


class ProjectedGame:
    """For each direction p, a mix x that minimises the largest ⟨p, g(x, b)⟩ over the columns b."""

    def __init__(self, payoffs: Sequence[Sequence[Sequence[int]]]) -> None:
        self.width = len(payoffs[0])
        self.losses = -fmpz_mat([list(g) for row in payoffs for g in row])
        self._known = lru_cache(_DIRECTIONS_KEPT)(self._solve)

    def mix(self, direction: Sequence[int]) -> Weights:
        """The optimal mix. If there are several, the choice depends on the direction alone."""
        divisor = gcd(*direction) or 1
        return self._known(tuple([entry // divisor for entry in direction]))

    def _solve(self, direction: tuple[int, ...]) -> Weights:
        entries = list(map(int, (self.losses * fmpz_mat(len(direction), 1, list(direction))).entries()))
        return primitive(
            solve_game([entries[i : i + self.width] for i in range(0, len(entries), self.width)]).row
        )
