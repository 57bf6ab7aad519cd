"""Drawing the actions of a run."""

from array import array
from bisect import bisect_right
from itertools import accumulate, chain
from random import Random
from time import monotonic
from typing import IO

from exactgames.exact.errors import InputError
from exactgames.replay.checks import History
from exactgames.replay.growth import require_short_numbers
from exactgames.replay.natures import Nature
from exactgames.strategies.machine import State, Strategy, Weights

# Where digits double at each stage, this stops play while the numbers are still short enough to check.
_SECONDS_AT_A_TIME = 0.05


class Play:
    """A strategy against a Nature. The history goes to `spool`, so that a long run needs no more memory."""

    def __init__(self, strategy: Strategy, nature: Nature, seed: int, spool: IO[bytes]) -> None:
        self.strategy, self.nature, self.spool = strategy, nature, spool
        self.n, self.state, self.memory = 0, strategy.start, nature.start
        self.bits = Random(seed).getrandbits

    def draw(self, weights: Weights) -> int:
        """An index with exactly these odds."""
        ends = list(accumulate(weights))
        if ends[-1] <= 0:
            raise InputError("a mix needs a positive weight")
        length = (ends[-1] - 1).bit_length()
        while (ticket := self.bits(length)) >= ends[-1]:
            pass
        return bisect_right(ends, ticket)

    def advance(self, stages: int) -> tuple[list[State], list[Weights], list[tuple[int, int]]]:
        """Play on, for fewer stages if they are slow. Returns each stage's state, mix, and row and column."""
        strategy, nature, state, memory = self.strategy, self.nature, self.state, self.memory
        require_short_numbers(state, self.n)
        states, mixes, moves, end = [], [], [], monotonic() + _SECONDS_AT_A_TIME
        for n in range(self.n, self.n + stages):
            states.append(state)
            mixes.append(weights := strategy.played(state))
            move, a = nature.checked(n, state, memory), nature.row(n, state)
            moves.append(
                (
                    a := self.draw(weights) if a is None else a,
                    b := move if isinstance(move, int) else self.draw(move),
                )
            )
            state, memory = strategy.step(state, a, b), nature.step(memory, a, b)
            if monotonic() > end:
                break
        require_short_numbers(weights, n)
        self.n, self.state, self.memory = self.n + len(moves), state, memory
        self.spool.write(array("I", chain.from_iterable(moves)))
        return states, mixes, moves

    def history(self, stages: int) -> History:
        self.spool.seek(0)
        actions = array("I", self.spool.read())
        return tuple(zip(actions[: 2 * stages : 2], actions[1::2]))
