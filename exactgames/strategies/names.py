"""Strategies by name."""

from collections.abc import Callable, Iterator
from importlib import import_module
from inspect import signature
from typing import Any

from exactgames.exact.errors import InputError, located, unknown
from exactgames.strategies.machine import Strategy

Builder = Callable[..., Strategy]

# Each of these modules has a table STRATEGIES from names to builders. They load only until a name is found.
FAMILIES = ("approachability", "regret", "calibration")


def builders() -> Iterator[tuple[str, Builder]]:
    for family in FAMILIES:
        yield from import_module(f"exactgames.strategies.{family}").STRATEGIES.items()


def options_of(builder: Builder) -> dict[str, Any]:
    """The options of a strategy, with their defaults."""
    parameters = signature(builder).parameters
    return {name: given.default for name, given in parameters.items() if name not in ("game", "target")}


def find_builder(name: str) -> Builder:
    wanted = name.strip().lower().replace("_", "-").replace(" ", "-")
    if (builder := next((builder for known, builder in builders() if known == wanted), None)) is None:
        raise unknown("strategy", name, dict(builders()))
    return builder


def make_strategy(name: str, /, game: Any = None, target: Any = None, **options: Any) -> Strategy:
    """The strategy of that name. It takes the game and the target if it needs them; options may be text.

    >>> make_strategy("restarts", [[1, -1], [-1, 1]], "z1 = 0", memory=4).length
    4
    """
    builder = find_builder(name)
    parameters, valid = signature(builder).parameters, options_of(builder)
    given = {key: value for key, value in (("game", game), ("target", target)) if value is not None} | options
    with located(name):
        for option in options.keys() - valid.keys():
            raise unknown("option", option, valid)
        for key, parameter in parameters.items():
            if key not in given and parameter.default is parameter.empty:
                raise InputError(f"needs the option {key}" if key in valid else f"needs a {key}")
        return builder(**{key: value for key, value in given.items() if key in parameters})
