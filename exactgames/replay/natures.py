"""Strategies of Nature."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from exactgames import checker
from exactgames.exact.errors import InputError, located
from exactgames.model.normal_form import NormalForm
from exactgames.replay.stage import Stage
from exactgames.strategies.calibration.grids import as_law
from exactgames.strategies.machine import Averaging, State, Strategy, Weights
from exactgames.tables.arguments import to_action, to_count, to_move, to_proportions
from exactgames.tables.choices import Reading
from exactgames.tables.containers import is_sequence, listed


class Nature:
    """A strategy of Nature against one strategy of the player, whose state she sees.

    A subclass defines `move`. If she needs more of the history than the state, she keeps it in a hashable memory,
    which begins as `start` and is updated by `step`.
    """

    start: Any = None
    length: int | None = None
    """The number of stages that she can play, if there is a limit."""
    reading: Reading = ()
    """How her table was read, if she came from one."""

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy

    @abstractmethod
    def move(self, n: int, state: State, memory: Any) -> int | Weights:
        """After n stages: a column, by label or index, or a mix as non-negative numbers in its proportions."""

    def step(self, memory: Any, a: int, b: int) -> Any:
        """Her memory after row a and column b."""
        return memory

    def row(self, n: int, state: State) -> int | None:
        """The player's row, where that is not left to chance: in a record, or as the worst free move."""
        return None

    def require(self, stages: int) -> None:
        if self.length is not None and stages > self.length:
            raise InputError(f"this Nature has moves for {self.length:,} stages only, not for {stages:,}")


def to_column_or_weights(move: Any, columns: Sequence[str]) -> int | Weights:
    """What `Nature.move` returned, as an index or as integers."""
    if type(move) is int and 0 <= move < len(columns):
        return move
    if type(move) is tuple or is_sequence(move):
        return to_proportions(move, "Nature's weights", len(columns))
    with located("Nature's move"):
        return to_action(move, columns)


class FixedMix(Nature):
    """The same column or mix at every stage; by default the uniform mix."""

    def __init__(self, strategy: Strategy, mix: Any = None) -> None:
        super().__init__(strategy)
        columns = strategy.columns
        self.weights = (1,) * len(columns) if mix is None else to_move(mix, columns, "Nature's mix")

    def move(self, n: int, state: State, memory: Any) -> Weights:
        return self.weights


class Cycle(Nature):
    """These columns in turn, for ever; by default all of them."""

    def __init__(self, strategy: Strategy, columns: Any = None) -> None:
        super().__init__(strategy)
        if isinstance(columns, str):
            columns = [name.strip() for name in columns.split(",")]
        given = range(len(strategy.columns)) if columns is None else columns
        self.columns = [to_action(column, strategy.columns) for column in given]
        if not self.columns:
            raise InputError("a cycle needs a column")

    def move(self, n: int, state: State, memory: Any) -> int:
        return self.columns[n % len(self.columns)]


class Zapechelnyuk(Nature):
    """Runs of each column in turn, timed to keep a bounded memory away from its target.

    Against a memory of m stages the runs have length m if m is odd, and m + 1 if it is even (Perchet 2014,
    1.3.7).
    """

    def __init__(self, strategy: Strategy, memory: Any = None) -> None:
        super().__init__(strategy)
        if (memory := memory or getattr(strategy, "length", None)) is None:
            raise InputError("the strategy has no bounded memory, so give a length, as in zapechelnyuk:8")
        self.run = to_count(memory, "memory") // 2 * 2 + 1

    def move(self, n: int, state: State, memory: Any) -> int:
        return n // self.run % len(self.strategy.columns)


class Greedy(Nature):
    """The first column that makes the expected squared distance largest one stage later."""

    def __init__(self, strategy: Strategy) -> None:
        from exactgames.replay.batch.stages import lookahead

        super().__init__(strategy)
        self.scores = lookahead(strategy)

    def move(self, n: int, state: State, memory: Any) -> int:
        scores = self.scores(n, state)
        return scores.index(max(scores))


class Excluding(FixedMix):
    """The fixed mix that excludes the target: from a certificate or a decision, or else from `decide`."""

    def __init__(self, strategy: Strategy, certificate: Any = None) -> None:
        if certificate is None:
            from exactgames.approach.decide import decide

            if not isinstance(strategy, Averaging):
                raise InputError("the strategy has no target to exclude")
            certificate = decide(strategy.game, strategy.target)
            if certificate.approachable:
                raise InputError("the target is approachable, so no mix excludes it")
        mix = getattr(certificate, "nature", None)
        if isinstance(certificate, Mapping):
            if not (verification := checker.check(certificate)):
                raise InputError(f"the certificate is not valid: {verification.statement}")
            mix = certificate["proof"].get("nature") if certificate["claim"] == "excludable" else None
        if mix is None:
            raise InputError("there is no fixed mix that is known to exclude the target")
        super().__init__(strategy, mix)


class Recorded(Nature):
    """A history: for each stage a column, or a row and a column. `places` name the stages in errors."""

    def __init__(
        self,
        strategy: Strategy,
        history: Iterable[Any],
        places: Sequence[str] | None = None,
        reading: Reading = (),
    ) -> None:
        super().__init__(strategy)
        if len(getattr(history, "shape", ())) == 2:
            if hasattr(history, "columns"):
                raise InputError("a data frame's columns are found by their headings: use read_history")
            history = [line[0] if len(line) == 1 else line for line in listed(history, "history")]
        self.places, self.reading = places, reading
        self.moves: list[tuple[int | None, int]] = []
        known: dict[Any, tuple[int | None, int]] = {}
        for n, move in enumerate(history):
            row, column = move if isinstance(move, tuple | list) and len(move) == 2 else (None, move)
            # True, 1 and 1.0 are equal as keys, but are not the same action.
            key = (row, column) if type(row) is type(column) is int else repr((row, column))
            if key not in known:
                with located(self.place(n)):
                    a = None if row is None else to_action(row, strategy.rows)
                    known[key] = a, to_action(column, strategy.columns)
            self.moves.append(known[key])
        self.length = len(self.moves)

    def place(self, n: int) -> str:
        return self.places[n] if self.places else f"stage {n + 1}"

    def move(self, n: int, state: State, memory: Any) -> int:
        return self.moves[n][1]

    def row(self, n: int, state: State) -> int | None:
        a = self.moves[n][0]
        if a is not None and not self.strategy.played(state)[a]:
            row = self.strategy.rows[a]
            raise InputError(f"{self.place(n)}: the strategy never plays {row!r} at this point")
        return a


class FromFunction(Nature):
    """Your own rule: `choose(stage)` returns a column (its label or index) or a mix.

    The stage has the last actions as `row` and `column`, which are None at the start.
    """

    start = (None, None)

    def __init__(self, strategy: Strategy, choose: Callable[[Stage], Any]) -> None:
        super().__init__(strategy)
        self.choose = choose

    def move(self, n: int, state: State, memory: Any) -> Weights:
        at = Stage(self.strategy, n, state)
        at.row, at.column = memory
        return to_move(self.choose(at), self.strategy.columns, f"Nature's move at stage {n + 1}")

    def step(self, memory: Any, a: int, b: int) -> Any:
        return a, b


class OakesDawid(Nature):
    """The outcome that the mean forecast finds least likely: with two, the second if its chance is below 1/2.

    Against a strategy that does not forecast, the mix on the rows of a square game stands for the forecast.
    No deterministic forecaster is calibrated against it (Perchet 2014, Section 3.1.1).
    """

    def __init__(self, strategy: Strategy) -> None:
        super().__init__(strategy)
        self.forecast = getattr(strategy, "forecast", strategy.mixed)
        if len(as_law(self.forecast(strategy.start))) != len(strategy.columns):
            raise InputError("oakes-dawid: needs a forecaster, or a game with one row for each column")

    def move(self, n: int, state: State, memory: Any) -> int:
        law = as_law(self.forecast(state))
        return law.index(min(law))


class OtherPlayers(Nature):
    """All players but the first, each with a strategy for `player_game`. Her memory is their states."""

    def __init__(self, strategy: Strategy, game: NormalForm, learners: Sequence[Strategy]) -> None:
        super().__init__(strategy)
        self.learners, self.start = learners, tuple(learner.start for learner in learners)
        self._steps = [learner.step_by_index for learner in learners]
        # Profiles are numbered in mixed radix. A player's row is his digit, and his column the other digits.
        strides = [prod(game.shape[i + 1 :]) for i in range(len(game.shape))]
        self.views = [
            [(k // low % size, k // (low * size) * low + k % low) for size, low in zip(game.shape, strides)]
            for k in range(prod(game.shape))
        ]
        """For each profile, the row and the column that it is to each player."""

    def move(self, n: int, state: State, memory: Any) -> Weights:
        mixes = [learner.played(own) for learner, own in zip(self.learners, memory)]
        return mixes[0] if len(mixes) == 1 else list(map(prod, product(*mixes)))

    def step(self, memory: Any, a: int, b: int) -> Any:
        views = self.views[a * len(self.strategy.columns) + b][1:]
        return tuple([step(own, *view) for step, own, view in zip(self._steps, memory, views)])
