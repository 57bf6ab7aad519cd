"""cvxpy constraints as formulas. cvxpy's canonical form rounds, so this walks the expressions themselves."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import cvxpy
import numpy as np

from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.expressions import quoted
from exactgames.exact.expressions.tree import Node, apply, number, variable
from exactgames.formats.foreign import float_constant

Array = Any
"""A numpy array of Nodes, shaped as the expression for which it stands."""

_ZERO = number(0)
_ELEMENTWISE: dict[str, Callable[..., Node]] = {
    "AddExpression": partial(apply, "+"),
    "NegExpression": Node.__neg__,
    "multiply": Node.__mul__,
    "DivExpression": lambda top, bottom: top * bottom**-1,
    "abs": partial(apply, "abs"),
    "maximum": partial(apply, "max"),
    "minimum": partial(apply, "min"),
}
_ALONG_AN_AXIS: dict[str, Callable[..., Node]] = {
    "Sum": partial(apply, "+"),
    "max": partial(apply, "max"),
    "min": partial(apply, "min"),
    "norm1": lambda *entries: apply("+", *(apply("abs", entry) for entry in entries)),
    "norm_inf": lambda *entries: apply("max", *(apply("abs", entry) for entry in entries)),
}
# These only move entries about, or add zeros.
_REARRANGEMENTS = (
    "index", "special_index", "reshape", "transpose", "Promote", "broadcast_to", "Hstack", "Vstack",
    "Concatenate", "diag_vec", "diag_mat", "upper_tri", "conj", "real", "Wrap", "psd_wrap", "symmetric_wrap",
)  # fmt: skip
_SIGNS = {"Equality": "=", "Zero": "=", "NonNeg": ">=", "Inequality": "<=", "NonPos": "<="}


def read_constraints(constraints: Sequence[Any], coordinates: Sequence[str]) -> Node:
    """The constraints, with the domains of their functions and the attributes of their variables."""
    for constraint in constraints:
        if not isinstance(constraint, cvxpy.constraints.Constraint):
            raise InputError(f"{quoted(str(constraint))}: a constraint is needed, with <=, >=, == or >>")
    reader = _Reader({v.id: v for c in constraints for v in c.variables()}.values(), coordinates)
    domains = [condition for c in constraints for side in c.args for condition in side.domain]
    return apply("and", *(part for c in (*constraints, *domains) for part in reader.conditions(c)))


class _Reader:
    def __init__(self, variables: Any, coordinates: Sequence[str]) -> None:
        self.entries: dict[int, Array] = {}
        for z in variables:
            for attribute, value in z.attributes.items():
                if value and attribute not in ("nonneg", "nonpos", "bounds"):
                    raise InputError(
                        f"the variable {z.name()} has the attribute {attribute}, which is refused"
                    )
            if len(variables) == 1 and z.size == len(coordinates) == max(z.shape, default=1):
                names = coordinates
            elif z.size == 1 and z.name() in coordinates:
                names = [z.name()]
            elif z.size == 1 and len(variables) == len(coordinates):
                raise unknown("coordinate", z.name(), coordinates)
            else:
                raise InputError(
                    f"the variable {z.name()} of shape {z.shape} does not fit: use one vector of length "
                    f"{len(coordinates)}, or scalars named as the coordinates"
                )
            self.entries[z.id] = _array(list(map(variable, names)), z.shape)

    def conditions(self, constraint: Any) -> Iterator[Node]:
        kind = type(constraint).__name__
        with located(quoted(str(constraint))):
            if kind in _SIGNS:
                yield from self.signs(_SIGNS[kind], *constraint.args)
            elif kind == "SOC":
                bounds, vectors = map(self.array, constraint.args)
                lengths = _reduced(
                    partial(apply, "norm"), vectors, constraint.axis if vectors.ndim > 1 else None
                )
                yield from map(partial(apply, ">="), bounds.flat, lengths.flat)
            elif kind == "PSD" and constraint.expr.ndim == 2:  # cvxpy constrains the symmetric part
                matrix = self.array(constraint.expr)
                yield apply("semidefinite", *(matrix + matrix.T).flat)
            else:
                raise InputError(f"cvxpy's {kind} cannot be taken exactly")

    def signs(self, relation: str, left: Any, right: Any = 0) -> Iterator[Node]:
        sides = (self.array(left), self.array(cvxpy.Constant(0) if isinstance(right, int) else right))
        for a, b in np.broadcast(*sides):
            yield apply(">=", b, a) if relation == "<=" else apply(relation, a, b)

    def array(self, expression: Any) -> Array:
        if isinstance(expression, cvxpy.Variable):
            return self.entries[expression.id]
        if not expression.args:
            return _constant(expression)
        return _array(self.atom(expression, *map(self.array, expression.args)), expression.shape)

    def atom(self, atom: Any, *arguments: Array) -> Any:
        kind, first = type(atom).__name__.removesuffix("Approx"), arguments[0]
        if kind in _ELEMENTWISE:
            return [_ELEMENTWISE[kind](*entries) for entries in np.broadcast(*arguments)]
        if kind in _ALONG_AN_AXIS:
            return _reduced(_ALONG_AN_AXIS[kind], first, atom.axis)
        if kind in _REARRANGEMENTS:
            return _rearranged(atom, arguments)
        if kind in ("Power", "power"):
            return [_power(entry, atom) for entry in first.flat]
        if kind == "Pnorm" and atom.original_p == 2:
            return _reduced(partial(apply, "norm"), first, atom.axis)
        if kind == "quad_over_lin" and atom.args[1].is_constant():
            total = _reduced(partial(apply, "+"), first**2, getattr(atom, "axis", None))
            return [entry * arguments[1].item() ** -1 for entry in total.flat]
        return _algebraic(kind, atom, *arguments)


def _algebraic(kind: str, atom: Any, first: Array, second: Array = None) -> Any:
    if kind == "MulExpression" and first.ndim <= 2 and second.ndim <= 2:
        rows, columns = np.atleast_2d(first), np.atleast_2d(second.T)
        return [_dot(row, column) for row in rows for column in columns]
    if kind == "QuadForm":
        return [_dot(first.flat, [_dot(row, first.flat) for row in second])]
    if kind in ("Trace", "trace"):
        return [apply("+", *first.diagonal())]
    if kind == "cumsum" and first.ndim == 1:
        return [apply("+", *first[: i + 1]) for i in range(len(first))]
    if kind in ("GeoMean", "geo_mean") and first.size == 2 and len(set(atom.p)) == 1 and atom.size == 1:
        return [apply("sqrt", apply("*", *first.flat))]
    raise InputError(f"cvxpy's {kind} in {quoted(str(atom))} cannot be taken exactly")


def _dot(left: Any, right: Any) -> Node:
    return apply("+", _ZERO, *(a * b for a, b in zip(left, right) if _ZERO not in (a, b)))


def _power(base: Node, atom: Any) -> Node:
    """Where the exponent is not even, cvxpy's domain keeps the base non-negative."""
    exponent = Fraction(float(atom.p.value))
    if exponent == Fraction(1, 2):
        return apply("sqrt", base)
    if exponent < 0 or exponent.denominator > 1:
        raise InputError(f"cvxpy's power {atom.p.value} in {quoted(str(atom))} cannot be taken exactly")
    return (apply("abs", base) if exponent % 2 and exponent > 1 else base) ** int(exponent)


def _array(entries: Any, shape: tuple[int, ...]) -> Array:
    return np.array(entries, dtype=object).reshape(shape)


def _constant(leaf: Any) -> Array:
    if leaf.value is None or leaf.is_complex():
        raise InputError(f"{quoted(str(leaf))} has no real value")
    values = leaf.value.toarray() if hasattr(leaf.value, "toarray") else np.asarray(leaf.value)
    return _array([float_constant(float(value)) for value in values.flat], leaf.shape)


def _reduced(combine: Callable[..., Node], array: Array, axis: Any) -> Array:
    axes = list(range(array.ndim)) if axis is None else list(np.atleast_1d(axis))
    length = int(np.prod([array.shape[i] for i in axes]))
    lines = np.moveaxis(array, axes, range(-len(axes), 0)).reshape(-1, length)
    return _array([combine(*line) for line in lines], (-1,))


def _rearranged(atom: Any, arguments: Sequence[Array]) -> list[Node]:
    """Apply the atom to the entries' serial numbers, of which 0 stands for zero."""
    entries, serials = [_ZERO], []
    for argument in arguments:
        serials.append(np.arange(len(entries), len(entries) + argument.size).reshape(argument.shape))
        entries += argument.flat
    return [entries[int(serial)] for serial in np.asarray(atom.numeric(serials)).flat]
