"""Facts about all values of some symbols: identities, and inequalities between rational functions."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from typing import Any

import sympy

from proofs_check.kit.facts import Fact
from proofs_check.kit.reals import sign

Expression = Any
Point = Mapping[Any, Expression]
Ranges = Mapping[Any, tuple[Expression, Expression]]

_SAMPLES = (1, 0, 2, 7, 100, sympy.Rational(1, 10), -1, -3)
_MAX_SAMPLES = 3000


def vectors(names: str) -> list[Any]:
    """Symbolic vectors of an inner-product space of any dimension, as sympy columns.

    k vectors span at most k dimensions, where an orthonormal basis makes their coordinates triangular. So a
    statement in their sums, multiples and inner products that holds for these holds in every such space.
    """
    labels = names.split()
    return [
        sympy.Matrix(
            [sympy.Symbol(f"{label}{i + 1}", real=True) if i <= k else 0 for i in range(len(labels))]
        )
        for k, label in enumerate(labels)
    ]


def identity(left: Expression, right: Expression, /, **only: object) -> Fact:
    """left = right for all values of the symbols, entry by entry for matrices.

    It is a general fact, unless keywords such as `K=3` say that it is one size of a larger statement.

    >>> u, v = vectors("u v")
    >>> identity((u + v).dot(u + v), u.dot(u) + 2 * u.dot(v) + v.dot(v)).holds
    True
    """
    difference = sympy.Matrix([_exact(left) - _exact(right)])
    for entry in difference:
        rest = sympy.cancel(entry) if entry.is_rational_function() else sympy.simplify(entry)
        if rest != 0:
            return _refutation(rest, _points(rest.free_symbols), (-1, 1), only)
    return Fact(True, lambda: "the two sides are the same expression", only, general=not only)


def for_all(left: Expression, right: Expression, ranges: Ranges, /, **only: object) -> Fact:
    """left ≤ right wherever both are defined and each symbol is in its range (low, high); None is no bound.

    An end may depend on the symbols before it. Each range is mapped onto [0, ∞), and the proof is that every
    factor of the difference is then a square or has coefficients of one sign. `only` is as for `identity`.

    >>> n = sympy.Symbol("n")
    >>> for_all(1 / (n + 1) ** 2, 1 / n - 1 / (n + 1), {n: (1, None)}).holds
    True
    """
    values: dict[Any, Expression] = {}
    for symbol, ends in ranges.items():
        low, high = (None if end is None else _exact(end).subs(values) for end in ends)
        if low is None and high is None:
            continue
        t = sympy.Dummy(nonnegative=True)
        values[symbol] = high - t if low is None else low + t if high is None else (low + high * t) / (1 + t)
    excess = _exact(left) - _exact(right)
    if _constant_sign(sympy.factor(excess.subs(values, simultaneous=True))) in (-1, 0):
        return Fact(True, lambda: "the difference has factors of constant sign", only, general=not only)
    return _refutation(excess, _points_within(ranges, values, excess), (1,), only)


def _exact(expression: Expression) -> Expression:
    converted = sympy.sympify(expression, strict=True)
    if converted.has(sympy.Float):
        raise TypeError(f"{expression} has a float in it: use a Fraction")
    return converted


def _constant_sign(product_of_factors: Expression) -> int | None:
    """The sign that a factored expression has wherever it is not 0, if its coefficients show it."""
    overall = 1
    for factor in sympy.Mul.make_args(product_of_factors):
        base, exponent = factor.as_base_exp()
        if factor.is_number:
            signs = {sign(factor)}
        elif exponent.is_even and base.is_polynomial():
            continue
        elif exponent.is_Integer and base.is_polynomial():
            polynomial = sympy.Poly(base, *base.free_symbols)
            signs = {_term_sign(c, polynomial.gens, powers) for powers, c in polynomial.terms()}
        else:
            return None
        if len(signs) > 1 or (found := signs.pop()) is None:
            return None
        overall *= found
    return overall


def _term_sign(coefficient: Expression, symbols: tuple[Any, ...], powers: tuple[int, ...]) -> int | None:
    steady = all(symbol.is_nonnegative or power % 2 == 0 for symbol, power in zip(symbols, powers))
    return sign(coefficient) if steady else None


def _refutation(
    difference: Expression, points: Iterable[Point], wrong: tuple[int, ...], only: Mapping[str, object]
) -> Fact:
    """A point at which left − right has a `wrong` sign, or an unsettled fact if none is found."""
    for point in points:
        found = difference.subs(point)
        allowed = all(sympy.check_assumptions(value, symbol) for symbol, value in point.items())
        if allowed and found.is_number and found.is_real and sign(found) in wrong:
            place = {**only, **{str(symbol): value for symbol, value in point.items()}}
            return Fact(False, f"left − right = {found}", place)
    return Fact(None, lambda: f"the sign of {difference} is not settled", only)


def _points(symbols: Iterable[Any]) -> Iterator[Point]:
    ordered = sorted(symbols, key=sympy.default_sort_key)
    choices = [[v for v in map(sympy.Rational, _SAMPLES) if sympy.check_assumptions(v, s)] for s in ordered]
    # The first point has unequal coordinates, because a small grid of many symbols starts with long ties.
    yield {symbol: sympy.Integer(sympy.prime(k + 1)) for k, symbol in enumerate(ordered)}
    for point in islice(product(*choices), _MAX_SAMPLES):
        yield dict(zip(ordered, point))


def _points_within(ranges: Ranges, values: Point, expression: Expression) -> Iterator[Point]:
    """`values` give the symbols in terms of others. A range may be empty at a point, which is then left out."""
    values = {symbol: symbol for symbol in expression.free_symbols | set(ranges)} | dict(values)
    for sample in _points(set().union(*(value.free_symbols for value in values.values()))):
        point = {symbol: values[symbol].subs(sample) for symbol in sorted(values, key=str)}
        steps = (
            pair for s, (low, high) in ranges.items() for pair in ((low, s), (s, high)) if None not in pair
        )
        if all(_exact(above - below).subs(point).is_nonnegative for below, above in steps):
            yield point
