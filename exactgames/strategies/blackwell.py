"""Blackwell's strategy."""

from exactgames.checker.reading import dot, primitive
from exactgames.exact.lp import solve_game
from exactgames.strategies.machine import Averaging, State, Weights


class Blackwell(Averaging):
    """Play optimally in the game projected on the direction from the nearest target point to the average."""

    def weights(self, state: State) -> Weights:
        offset, _ = self.projector.offset(*self.position(state))
        if not state[0] or not any(offset):
            return (0,) * len(self.rows)
        return primitive(solve_game([[-dot(offset, g) for g in row] for row in self.payoffs]).row)
