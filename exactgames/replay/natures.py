"""Strategies of Nature."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from exactgames.checker.reading import primitive
from exactgames.exact.errors import unknown
from exactgames.exact.numbers import to_mix
from exactgames.strategies.machine import State, Strategy, Weights


class Nature(ABC):
    """A strategy of Nature against one strategy of the player, whose state she sees.

    If she needs more of the history than that, she keeps it in a hashable memory.
    """

    start: Any = None

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy

    @abstractmethod
    def move(self, n: int, state: State, memory: Any) -> int | Weights:
        """After n stages: a column, or a mix as non-negative integers in its proportions."""

    def step(self, memory: Any, a: int, b: int) -> Any:
        return memory


class FixedMix(Nature):
    """The same mix at every stage; by default the uniform one."""

    def __init__(self, strategy: Strategy, mix: Any = None) -> None:
        width = len(strategy.columns)
        self.weights = (1,) * width if mix is None else primitive(to_mix(mix, "Nature's mix", width))

    def move(self, n: int, state: State, memory: Any) -> Weights:
        return self.weights


NATURES: dict[str, Callable[..., Nature]] = {"random": FixedMix}


def make_nature(name: Any, strategy: Strategy) -> Nature:
    if isinstance(name, Nature):
        return name
    if name not in NATURES:
        raise unknown("Nature", name, NATURES)
    return NATURES[name](strategy)
