"""Constraints written in sympy or cvxpy. Neither library is loaded unless the target holds one of its objects."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

from exactgames.exact.expressions import Node
from exactgames.formulas import Names, names_of

_LIBRARIES = ("sympy", "cvxpy")
_COMBINATIONS = ("constraints", "intersection", "union")


class Translator(Protocol):
    """It is made from all the objects of one library in a target, because they share their variables."""

    assumptions: list[Node]
    """What the variables were declared to satisfy, such as being non-negative."""

    def __call__(self, constraint: Any, /) -> Node: ...


def translated(written: Any, coordinates: Sequence[str], parameters: Names) -> Any:
    """The target with formulas in place of those objects, and within what their variables assume."""
    found: dict[str, list[Any]] = {}
    for member in _members(written):
        if library := _library_of(member):
            found.setdefault(library, []).append(member)
    if not found:
        return written
    names = names_of(coordinates, parameters)
    translators: dict[str, Translator] = {}
    if "sympy" in found:
        from exactgames.formulas.sympy_sets import SympyTranslator

        translators["sympy"] = SympyTranslator(found["sympy"], coordinates, names)
    if "cvxpy" in found:
        from exactgames.formulas.cvxpy_sets import CvxpyTranslator

        translators["cvxpy"] = CvxpyTranslator(found["cvxpy"], coordinates)

    def translate(part: Any) -> Any:
        if library := _library_of(part):
            return translators[library](part)
        if isinstance(part, Mapping):
            return {key: translate(value) if key in _COMBINATIONS else value for key, value in part.items()}
        return list(map(translate, part)) if isinstance(part, list | tuple) else part

    assumptions = [assumption for each in translators.values() for assumption in each.assumptions]
    return [translate(written), *assumptions] if assumptions else translate(written)


def _members(written: Any) -> Iterator[Any]:
    """The sets of which a target is made, by lists, unions and intersections."""
    if isinstance(written, Mapping):
        yield from _members([written[key] for key in _COMBINATIONS if key in written])
    elif isinstance(written, list | tuple):
        for part in written:
            yield from _members(part)
    else:
        yield written


def _library_of(thing: Any) -> str | None:
    packages = (kind.__module__.partition(".")[0] for kind in type(thing).__mro__)
    return next((package for package in packages if package in _LIBRARIES), None)
