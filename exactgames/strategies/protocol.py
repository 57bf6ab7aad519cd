"""Telling users what is wrong with their own strategy, before it is played and while it is."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from inspect import ismethod, signature
from numbers import Rational
from traceback import walk_tb
from typing import Any

from exactgames.exact.balls import to_real
from exactgames.exact.errors import InputError, located
from exactgames.limits.deadline import OutOfTime
from exactgames.strategies.machine import Averaging, Strategy

USERS_MODULE = "_exactgames_user_file"
"""How the name of a module starts if it was loaded from `file.py:Name`."""

_METHODS = {
    "weights(self, state)": "a non-negative number for each row",
    "step(self, state, a, b)": "the state after row a and column b",
    "squared_distance(self, state)": "the square of what the strategy drives to 0",
    "quantities(self, state)": "a dict from names to numbers",
}
_HASHABLE = "must be hashable: use tuples in place of lists, dicts and arrays"
# Arithmetic on longer numbers is slow, and a few more doublings would exhaust the memory.
MAX_DIGITS = 50_000
_MAX_BITS = MAX_DIGITS * 10 // 3
_STATES_MEASURED = 16  # of all that one stage can reach: numbers that grow, grow in most of them


def accepts(function: Callable[..., Any], count: int) -> bool:
    """Whether the function can be called with so many arguments."""
    try:
        signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # a method without `self`, or a compiled function, which does not say
        return not ismethod(function)
    return True


def require_methods(owner: object, methods: Mapping[str, str]) -> None:
    """`methods` has the heading of each, and what it returns."""
    for heading, result in methods.items():
        method = getattr(owner, name := heading.partition("(")[0], None)
        if not callable(method) or getattr(method, "__isabstractmethod__", False):
            raise InputError(f"add the method {heading}, which returns {result}")
        if not accepts(method, heading.count(",")):
            raise InputError(f"{name} has the wrong parameters: write it as {heading}")


def require_strategy(strategy: Any) -> Strategy:
    """The strategy, if it has all that the engines use and its first stage can be played."""
    if isinstance(strategy, type):
        raise InputError(f"a strategy is needed, not its class: write {strategy.__name__}(...)")
    if not isinstance(strategy, Strategy):
        raise InputError(
            f"a strategy is needed, not a {type(strategy).__name__}: build one with "
            "make_strategy(name, game, target) or Custom, or derive your class from exactgames.Strategy"
        )
    with located(type(strategy).__name__):
        if isinstance(strategy, Averaging) and not hasattr(strategy, "projector"):
            raise InputError("add super().__init__(game, target) to its __init__")
        for name in ("rows", "columns"):
            labels = getattr(strategy, name, None)
            is_listed = isinstance(labels, Sequence) and not isinstance(labels, str)
            if not is_listed or not labels or not all(isinstance(label, str) for label in labels):
                raise InputError(f"set the attribute {name} to the labels of the {name}, such as ('A', 'B')")
        if not hasattr(strategy, "start"):
            raise InputError("set the attribute start to the state before the first stage")
        require_methods(strategy, _METHODS)
        _try_first_stage(strategy)
    return strategy


def _try_first_stage(strategy: Strategy) -> None:
    _require_hashable(strategy.start, "start")
    weights = strategy.played(strategy.start)
    state = strategy.step(strategy.start, weights.index(max(weights)), 0)
    if state is None and strategy.start is not None:
        raise InputError("step must return the next state")
    _require_hashable(state, "the state that step returns")
    with located("squared_distance"):
        to_real(strategy.squared_distance(state))
    with located("quantities"):
        if not isinstance(quantities := strategy.quantities(state), Mapping):
            raise InputError("must return a dict from names to numbers")
        for value in quantities.values():
            to_real(value)


def _require_hashable(state: Any, name: str) -> None:
    try:
        hash(state)
    except TypeError:
        raise InputError(f"{name} {_HASHABLE}") from None


@contextmanager
def explaining_mistakes() -> Iterator[None]:
    """Give an InputError for an exception that a user's class causes in the engines, or raises in its file.

    An exception in code that did not come from `file.py:Name` keeps its traceback.
    """
    try:
        yield
    except (InputError, OutOfTime, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        frames = list(walk_tb(error.__traceback__))
        for frame, line in reversed(frames):
            if frame.f_globals.get("__name__", "").startswith(USERS_MODULE):
                place = f"{frame.f_code.co_filename}, line {line}"
                raise InputError(f"{place}: {type(error).__name__}: {error}") from error
        if not frames[-1][0].f_globals.get("__name__", "").startswith("exactgames."):
            raise
        if isinstance(error, TypeError) and str(error).startswith("unhashable"):
            raise InputError(f"{error}. Every state, and Nature's memory, {_HASHABLE}") from error
        if isinstance(error, AttributeError) and isinstance(error.obj, Strategy):
            advice = "add it, or derive the class from Averaging if it averages vector payoffs"
            raise InputError(f"{type(error.obj).__name__} has no {error.name}: {advice}") from error
        raise


def require_short_numbers(content: Any, stage: int) -> None:
    """End a play whose exact numbers grow without bound, as when their digits double at each stage."""
    if any(bits > _MAX_BITS for bits in _lengths(content)):
        raise InputError(
            f"the strategy's exact numbers grow too fast: at stage {stage:,} one has more than {MAX_DIGITS:,} "
            "digits. Round its weights or its state, or play fewer stages"
        )


def require_short_states(states: Any, stage: int) -> None:
    require_short_numbers(states[:: 1 + len(states) // _STATES_MEASURED], stage)


def _lengths(content: Any) -> Iterator[int]:
    if isinstance(content, tuple | list | frozenset):
        for part in content:
            yield from _lengths(part)
    elif isinstance(content, Rational) or hasattr(content, "height_bits"):
        yield max(int(content.numerator).bit_length(), int(content.denominator).bit_length())
    elif is_dataclass(content):
        yield from _lengths([getattr(content, field.name) for field in fields(content)])
