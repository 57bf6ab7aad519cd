"""Targets as Python users have them, in this library's terms or in cvxpy's or sympy's."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from exactgames.exact.errors import InputError
from exactgames.exact.expressions.tree import Node, number
from exactgames.exact.numbers import from_decimal
from exactgames.model.formulas import coordinate_labels
from exactgames.model.game import Game
from exactgames.model.tables import Table
from exactgames.model.target import Target
from exactgames.model.targets import read_target

_SAFE_DIGITS = 14
_LARGEST_SAFE_INTEGER = 2**53 - 1


def as_target(thing: Any, game: Game | Sequence[str] | int, parameters: Table | None = None) -> Target:
    """A target for a game, or in the given coordinates.

    `thing` is a Target, a formula, a table as in problem files, a sympy relation in the coordinates' names,
    a cvxpy constraint, or a list of these, which must all hold. The cvxpy constraints are on one vector
    variable, or on scalar variables named as the coordinates. What cannot be taken exactly is refused.

    >>> from sympy.abc import u, v
    >>> as_target([u + v / 3 <= 1, "v >= 0"], ["u", "v"])
    <Polyhedron {3 z1 + z2 <= 3, z2 >= 0}>
    """
    coordinates = coordinate_labels(game.coordinates if isinstance(game, Game) else game)
    things = list(thing) if isinstance(thing, list | tuple) else [thing]
    parts = [_from_sympy(part) for part in things if not _is_from("cvxpy", part)]
    if constraints := [part for part in things if _is_from("cvxpy", part)]:
        from exactgames.formats.cvxpy_sets import read_constraints

        parts.append(read_constraints(constraints, coordinates))
    return read_target(parts[0] if len(parts) == 1 else parts, coordinates, parameters)


def _is_from(library: str, thing: Any) -> bool:
    return type(thing).__module__.partition(".")[0] == library


def _from_sympy(thing: Any) -> Any:
    if not _is_from("sympy", thing):
        return thing
    from exactgames.formats.sympy_sets import read_relation

    return read_relation(thing)


def float_constant(value: float) -> Node:
    """A constant that a library holds as a float, as the decimal that it prints as.

    One that uses all of a float's digits has most likely been rounded, from a Fraction or by arithmetic.
    """
    written = Decimal(repr(value))
    exact = from_decimal(written)
    too_long = exact.denominator > 1 and len(written.as_tuple().digits) > _SAFE_DIGITS
    if too_long or abs(exact) > _LARGEST_SAFE_INTEGER:
        raise InputError(
            f"the constant {value!r} is a float that may have been rounded; "
            "write it with small integers, as in 3 * z <= 1 or z / 3, or give the target as a formula"
        )
    return number(exact)
