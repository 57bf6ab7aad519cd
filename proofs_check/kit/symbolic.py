"""Facts about all values of some symbols: identities, and inequalities that `exactgames.prove` settles."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from typing import Any

import sympy

from exactgames import InputError, prove
from proofs_check.kit.facts import Fact
from proofs_check.kit.reals import bounds, sign

Expression = Any
Point = Mapping[Any, Expression]
Ranges = Mapping[Any, tuple[Expression, Expression]]

_SAMPLES = (1, 0, 2, 7, 100, sympy.Rational(1, 10), -1, -3)
_MAX_SAMPLES = 3000
_SECONDS_FOR_LEMMA = 10  # what is not proved by then seldom is later, and a check may hold many facts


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

    An end may depend on other symbols. It holds only if `exactgames.prove` finds a certificate, so Z3's word
    leaves it unsettled. `only` is as for `identity`.

    >>> n = sympy.Symbol("n")
    >>> for_all(1 / (n + 1) ** 2, 1 / n - 1 / (n + 1), {n: (1, None)}).holds
    True
    """
    excess = _exact(left) - _exact(right)
    steps = [pair for symbol, (low, high) in ranges.items() for pair in ((low, symbol), (symbol, high))]
    ordered = [(_exact(below), _exact(above)) for below, above in steps if None not in (below, above)]
    # A hypothesis holds only where its terms are defined, so u ≤ u says just that u is.
    powers = (u for u in excess.atoms(sympy.Pow) if u.exp.is_Rational and not u.is_polynomial())
    ordered += [(u, u) for u in sympy.ordered([*powers, *excess.atoms(sympy.log)])]
    everything = sympy.Tuple(excess, *ordered)
    constants = list(sympy.ordered(everything.atoms(sympy.NumberSymbol) - {sympy.E}))
    symbols = sorted(everything.free_symbols, key=str)
    names = {old: _renamed(old, f"x{k}") for k, old in enumerate([*symbols, *constants])}
    for constant in constants:  # such as π, which a lemma knows only by its bounds
        lower, upper = map(_exact, bounds(constant))
        ordered += [(lower, constant), (constant, upper)]
    claim, *given = (
        sympy.Le(below.xreplace(names), above.xreplace(names), evaluate=False)
        for below, above in [(excess, sympy.S.Zero), *ordered]
    )
    try:
        result = prove(claim, given, time_limit=_SECONDS_FOR_LEMMA)
    except InputError as error:
        return Fact(None, f"the sign of {excess} is not settled: {error}", only)
    if result.is_contradictory:
        return Fact(True, "no point of the ranges has both sides defined", only, vacuous=True)
    if result.holds and result.evidence == "certificate":
        return Fact(True, "the checker accepted a proof", only, general=not only)
    found = result.counterexample
    points = [] if found is None else [{s: _exact(found.get(names[s].name, 0)) for s in symbols}]
    inside = (p for p in points if all((b - a).subs(p).is_nonnegative for a, b in ordered if a != b))
    return _refutation(excess, inside, (1,), only)


def _renamed(symbol: Any, name: str) -> Any:
    """A real symbol with the assumptions that a lemma can state. Without the others, a proof says more."""
    kept = ("integer", "nonnegative", "nonpositive", "nonzero")
    return sympy.Symbol(name, real=True, **{fact: True for fact in kept if symbol.assumptions0.get(fact)})


def _exact(expression: Expression) -> Expression:
    converted = sympy.sympify(expression, strict=True)
    if converted.has(sympy.Float):
        raise TypeError(f"{expression} has a float in it: use a Fraction")
    return converted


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
