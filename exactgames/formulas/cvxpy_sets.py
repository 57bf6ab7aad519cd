"""cvxpy constraints as formulas. cvxpy's canonical form rounds, so this walks the expressions themselves."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

import cvxpy
import numpy as np

from exactgames.exact.decimals import from_decimal
from exactgames.exact.errors import InputError, located, unknown
from exactgames.exact.expressions import quoted
from exactgames.exact.expressions.tree import Node, apply, number, variable

Array = Any
"""A numpy array of Nodes, shaped as the expression for which it stands."""

_ZERO = number(0)
_SAFE_DIGITS = 14  # a float with no more digits was typed, not rounded
_LARGEST_SAFE_INTEGER = 2**53 - 1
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


class CvxpyTranslator:
    """Constraints on one vector variable, or on scalar variables named as the coordinates."""

    def __init__(self, constraints: Sequence[Any], coordinates: Sequence[str]) -> None:
        for constraint in constraints:
            if not isinstance(constraint, cvxpy.constraints.Constraint):
                raise InputError(f"{quoted(str(constraint))}: a constraint is needed, with <=, >=, == or >>")
        variables = list({z.id: z for constraint in constraints for z in constraint.variables()}.values())
        self.entries = {z.id: _coordinates_of(z, variables, coordinates) for z in variables}
        self.domain: list[Node] = []
        self.assumptions = [self(condition) for z in variables for condition in z.domain]

    def __call__(self, constraint: Any) -> Node:
        """The constraint, within the domains of its functions."""
        self.domain = []
        with located(quoted(str(constraint))):
            conditions = list(self.conditions(constraint))
        return apply("and", *conditions, *self.domain)

    def conditions(self, constraint: Any) -> Iterator[Node]:
        kind = type(constraint).__name__
        if kind in _SIGNS:
            left, right, *_ = *map(self.array, constraint.args), _array(_ZERO, ())
            for a, b in np.broadcast(left, right):
                yield apply(">=", b, a) if _SIGNS[kind] == "<=" else apply(_SIGNS[kind], a, b)
        elif kind == "SOC":
            bounds, vectors = map(self.array, constraint.args)
            lengths = _reduced(partial(apply, "norm"), vectors, constraint.axis if vectors.ndim > 1 else None)
            yield from (apply(">=", *sides) for sides in zip(bounds.flat, lengths.flat, strict=True))
        elif kind == "PSD" and constraint.expr.ndim == 2:  # cvxpy constrains the symmetric part
            matrix = self.array(constraint.expr)
            yield apply("semidefinite", *(matrix + matrix.T).flat)
        else:
            raise InputError(f"cvxpy's {kind} cannot be taken exactly")

    def array(self, expression: Any) -> Array:
        if isinstance(expression, cvxpy.Variable):
            return self.entries[expression.id]
        if isinstance(expression, cvxpy.Constant | cvxpy.Parameter):
            return _constant(expression)
        if not isinstance(expression, cvxpy.atoms.atom.Atom):
            raise _refused(expression)
        return _array(self.atom(expression, *map(self.array, expression.args)), expression.shape)

    def atom(self, atom: Any, *arguments: Array) -> Any:
        kind, first = _kind(atom), arguments[0]
        if kind in _ELEMENTWISE:
            columns = (np.broadcast_to(argument, atom.shape).flat for argument in arguments)
            return list(map(_ELEMENTWISE[kind], *columns))
        if kind in _ALONG_AN_AXIS:
            return _reduced(_ALONG_AN_AXIS[kind], first, atom.axis)
        if kind in _REARRANGEMENTS:
            return _rearranged(atom, arguments)
        if kind in ("Power", "power"):
            return self.power(atom, first)
        if kind in ("GeoMean", "geo_mean"):
            return self.geometric_mean(atom, first)
        if kind == "Pnorm" and atom.original_p == 2:
            return _reduced(partial(apply, "norm"), first, atom.axis)
        if kind == "quad_over_lin" and atom.args[1].is_constant():
            self.require_nonnegative(atom.args[1], arguments[1].flat)
            total = _reduced(partial(apply, "+"), _array(first**2, first.shape), getattr(atom, "axis", None))
            return [entry * arguments[1].item() ** -1 for entry in total.flat]
        return _algebraic(atom, *arguments)

    def require_nonnegative(self, argument: Any, entries: Any) -> None:
        if not argument.is_nonneg():  # a needless |z| >= 0 would hide that the set is convex
            self.domain += [apply(">=", entry, _ZERO) for entry in entries]

    def power(self, atom: Any, base: Array) -> list[Node]:
        """cvxpy defines the powers 0, 1, 2, 4, 8, ... everywhere, and the others where the base is >= 0."""
        exponent = _constant(atom.p).item().value
        if exponent < 0 or (exponent.denominator > 1 and exponent != Fraction(1, 2)):
            raise _refused(atom, f" {atom.p.value}")
        if exponent.denominator > 1 or exponent.numerator.bit_count() > 1:
            self.require_nonnegative(atom.args[0], base.flat)
        if exponent.denominator > 1:
            return [apply("sqrt", entry) for entry in base.flat]
        is_odd = exponent > 1 and exponent % 2  # on the domain this is a power of |entry|, which is convex
        return [(apply("abs", entry) if is_odd else entry) ** int(exponent) for entry in base.flat]

    def geometric_mean(self, atom: Any, argument: Array) -> list[Node]:
        """Of one entry, or of two with equal weights. Entries of weight 0 take no part."""
        weights = [weight for weight in atom.p if weight]
        if len(weights) > 2 or len(set(weights)) > 1:
            raise _refused(atom, f" with the weights {', '.join(map(str, weights[:9]))}")
        # The factors of a mean are the entries that make it 0 by being 0, however cvxpy orders them.
        factors: list[list[Node]] = [[] for _ in range(atom.size)]
        for entry, ones in zip(argument.flat, 1 - np.eye(argument.size)):
            for k in np.flatnonzero(np.asarray(atom.numeric([ones.reshape(argument.shape)])) == 0):
                factors[k].append(entry)
        self.require_nonnegative(atom.args[0], (entry for entries in factors for entry in entries))
        return [apply("sqrt", apply("*", *entries)) if entries[1:] else entries[0] for entries in factors]


def _coordinates_of(z: Any, variables: Sequence[Any], coordinates: Sequence[str]) -> Array:
    for attribute, value in z.attributes.items():
        if value is not None and value is not False and attribute not in ("nonneg", "nonpos", "bounds"):
            raise InputError(f"the variable {z.name()} has the attribute {attribute}, which is refused")
    if len(variables) == 1 and z.size == len(coordinates) == max(z.shape, default=1):
        return _array(list(map(variable, coordinates)), z.shape)
    if z.size == 1 and z.name() in coordinates:
        if sum(other.name() == z.name() for other in variables) > 1:
            raise InputError(f"two different cvxpy variables are named {quoted(z.name())}")
        return _array(variable(z.name()), z.shape)
    if z.size == 1 and len(variables) == len(coordinates):
        raise unknown("coordinate", z.name(), coordinates)
    raise InputError(
        f"the variable {z.name()} of shape {z.shape} does not fit: use one vector of length "
        f"{len(coordinates)}, or scalars named as the coordinates"
    )


def _kind(atom: Any) -> str:
    return type(atom).__name__.removesuffix("Approx")


def _refused(atom: Any, detail: str = "") -> InputError:
    return InputError(f"cvxpy's {_kind(atom)}{detail} in {quoted(str(atom))} cannot be taken exactly")


def _algebraic(atom: Any, first: Array, second: Array = None, *_: Array) -> Any:
    kind = _kind(atom)
    if kind == "MulExpression" and {first.ndim, second.ndim} <= {1, 2}:
        rows, columns = np.atleast_2d(first), np.atleast_2d(second.T)
        return [_dot(row, column) for row in rows for column in columns]
    if kind == "QuadForm":
        return [_dot(first.flat, [_dot(row, first.flat) for row in np.atleast_2d(second)])]
    if kind in ("Trace", "trace") and first.ndim == 2:
        return [apply("+", *first.diagonal())]
    if kind == "cumsum" and first.ndim == 1:
        return [apply("+", *first[: i + 1]) for i in range(len(first))]
    raise _refused(atom)


def _dot(left: Any, right: Any) -> Node:
    return apply("+", _ZERO, *(a * b for a, b in zip(left, right, strict=True) if _ZERO not in (a, b)))


def _array(entries: Any, shape: tuple[int, ...]) -> Array:
    return np.array(entries, dtype=object).reshape(shape)


def _constant(leaf: Any) -> Array:
    if leaf.value is None or leaf.is_complex():
        raise InputError(f"{quoted(str(leaf))} has no real value")
    values = leaf.value.toarray() if hasattr(leaf.value, "toarray") else np.asarray(leaf.value)
    return _array([_float(float(value)) for value in values.flat], leaf.shape)


def _float(value: float) -> Node:
    """cvxpy keeps even a Fraction as a float, so one that uses all its digits has most likely been rounded."""
    written = Decimal(repr(value))
    exact = from_decimal(written)
    too_long = exact.denominator > 1 and len(written.as_tuple().digits) > _SAFE_DIGITS
    if too_long or abs(exact) > _LARGEST_SAFE_INTEGER:
        raise InputError(
            f"the constant {value!r} is a float that may have been rounded; "
            "write it with small integers, as in 3 * z <= 1 or z / 3, or give the target as a formula"
        )
    return number(exact)


def _reduced(combine: Callable[..., Node], array: Array, axis: Any) -> Array:
    axes = list(range(array.ndim)) if axis is None else list(np.atleast_1d(axis))
    if any(not -array.ndim <= i < array.ndim for i in axes):
        raise InputError(f"an expression of shape {array.shape} has no axis {axis}")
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
