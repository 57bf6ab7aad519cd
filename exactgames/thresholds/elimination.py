"""Polynomials in the parameter among whose roots every change of verdict lies.

Whether some x is a reply to the mix y at t stays the same on any connected set of (y, t) on which no minor of a
certain matrix vanishes, unless it does so everywhere. The (y, t) without a reply form an open set, so only
open cells matter, and for those a cylindrical decomposition needs only leading coefficients, discriminants
and resultants (Strzeboński 2000). docs/thresholds.md has the argument.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb, prod
from typing import NamedTuple

from flint import arb, fmpq_mpoly, fmpq_poly

from exactgames.exact.algebraic import Algebraic
from exactgames.exact.balls import working_precision
from exactgames.exact.linear import to_flint
from exactgames.exact.polynomials import ring
from exactgames.exact.vectors import Vector
from exactgames.limits.deadline import Deadline
from exactgames.sets.convex import ConvexSet
from exactgames.thresholds.family import Array, ConvexFamily

MAX_MINORS, MAX_MIX_SIZE = 20_000, 5  # beyond these there is no hope within seconds
_MAX_BITS, _MAX_DEGREE = 5_000_000, 300  # flint cannot be interrupted, so a larger resultant is not begun
_MAX_GROWTH = 10**8  # of the number of polynomials, which each elimination about squares

Indices = tuple[int, ...]
Test = Callable[[fmpq_mpoly], bool]
Polynomials = list[list[fmpq_mpoly]]


class TooLarge(Exception):
    """The problem is beyond this method."""


class ExclusionRegion(NamedTuple):
    """Where exclusion may happen: t between `low` and `high` and, if there is a `center`, each weight of
    Nature's mix within `radius` of its own."""

    low: Fraction
    high: Fraction
    center: Vector | None = None
    radius: Fraction = Fraction(0)


def critical_values(family: ConvexFamily, region: ExclusionRegion, deadline: Deadline) -> list[Algebraic]:
    """Numbers between which the verdict is constant in the region. Raises TooLarge or OutOfTime."""
    slacks, may_vanish = family.slacks, _test_on_simplex(region)
    if region.center:
        order = sorted(range(len(region.center)), key=region.center.__getitem__)
        slacks, may_vanish = slacks[..., order], _test_near_center(region)
    elif not family.target.cones and slacks.shape[1] < slacks.shape[3]:
        slacks = slacks.swapaxes(1, 3)  # Nature's mix and the multipliers play the same part
    polynomials = _factors(_minors(family.target, slacks), may_vanish, deadline)
    while moving := {i for p in polynomials for i, degree in enumerate(p.degrees()[:-1]) if degree}:
        index = min(moving, key=lambda i: sum(p.degrees()[i] for p in polynomials))
        polynomials = _factors(_eliminate(polynomials, index), may_vanish, deadline)
    roots = []
    for polynomial in polynomials:
        deadline.check()
        (in_t,) = _by_monomial(polynomial)
        roots += Algebraic.real_roots(in_t.numer())
    return [root for root in roots if root.compare(region.low) >= 0 >= root.compare(region.high)]


def _test_on_simplex(region: ExclusionRegion) -> Test:
    """A polynomial has no zero at a positive mix if its coefficients keep one sign as t moves."""
    bits = 256 + 2 * max(end.denominator.bit_length() for end in (region.low, region.high))

    def may_vanish(polynomial: fmpq_mpoly) -> bool:
        with working_precision(bits):
            interval = arb(to_flint(region.low)).union(arb(to_flint(region.high)))
            values = [in_t.numer()(interval) for in_t in _by_monomial(polynomial)]
        return not (all(value > 0 for value in values) or all(value < 0 for value in values))

    return may_vanish


def _test_near_center(region: ExclusionRegion) -> Test:
    """A polynomial has no zero in a box if its value at the middle outweighs its other Taylor terms."""
    assert region.center
    *others, largest = sorted(region.center)
    radius = region.radius
    sides = [((w - radius) / (largest + radius), (w + radius) / (largest - radius)) for w in others]
    variables = ring(len(region.center)).gens()
    moved = []
    for v, (low, high) in zip(variables, [*sides, (region.low, region.high)]):
        width = high - low
        step = Fraction(2) ** (width.numerator.bit_length() - width.denominator.bit_length() - 2)
        first, last = low // step, -(-high // step)  # short ends keep the coefficients short
        moved.append((v * (last - first) + (last + first)) * to_flint(step / 2))

    def may_vanish(polynomial: fmpq_mpoly) -> bool:
        series = polynomial.compose(*moved)
        return bool(2 * abs(series[(0,) * len(moved)]) <= sum(map(abs, series.coeffs())))

    return may_vanish


def _minors(target: ConvexSet, slacks: Array) -> Iterator[fmpq_mpoly]:
    """Those of the linear constraints on x and, with a cone, the principal ones of its bordered matrix."""
    if target.auxiliary or target.matrices or len(target.cones) > 1:
        raise TooLarge
    _, forms, actions, columns = slacks.shape
    if columns > MAX_MIX_SIZE or forms * actions > MAX_MINORS:
        raise TooLarge
    rows = _at_generic_mix(slacks)
    linear = rows[: len(target.inequalities) + 2] if target.cones else rows
    border = list({min(str(row), str([-entry for entry in row])): row for row in linear}.values())
    if comb(len(border) + actions, actions) > MAX_MINORS:
        raise TooLarge
    minor = _expansion(border)
    for support in _subsets(range(actions), range(1, len(border) + 1)):
        yield from (minor(tight, support) for tight in combinations(range(len(border)), len(support)))
    if target.cones:
        minor = _expansion(_bordered(target.cones[0].weights, rows[len(target.inequalities) :], border))
        for support in _subsets(range(actions), range(1, actions + 1)):
            for tight in _subsets(range(actions, actions + len(border)), range(len(support))):
                yield minor(tight + support, tight + support)


def _subsets(indices: range, sizes: range) -> Iterator[Indices]:
    return (subset for size in sizes for subset in combinations(indices, size))


def _at_generic_mix(slacks: Array) -> Polynomials:
    """Entry [k][a] at the mix proportional to (v0, v1, ..., 1), with t as the last variable."""
    powers, forms, actions, columns = slacks.shape
    monomials = [
        (*(int(i == b) for i in range(columns - 1)), j) for j in range(powers) for b in range(columns)
    ]
    return [
        [ring(columns).from_dict(dict(zip(monomials, slacks[:, k, a].flat))) for a in range(actions)]
        for k in range(forms)
    ]


def _bordered(weights: Sequence[int], cone: Polynomials, border: Polynomials) -> Polynomials:
    """[[Q, Lᵀ], [L, 0]], where x·Q·x is twice left·right − Σ weight·term², and L is the border."""
    (left, right, *terms), actions = cone, range(len(cone[0]))

    def quadric(a: int, b: int) -> fmpq_mpoly:
        squares = (-2 * weight * term[a] * term[b] for weight, term in zip(weights, terms))
        return sum(squares, left[a] * right[b] + left[b] * right[a])

    top = [[*(quadric(a, b) for b in actions), *(row[a] for row in border)] for a in actions]
    return top + [[*row, *[0 * row[0]] * len(border)] for row in border]


def _expansion(matrix: Polynomials) -> Callable[[Indices, Indices], fmpq_mpoly]:
    """The minor on given rows and columns, by Laplace's expansion with shared subproblems."""

    @cache
    def minor(rows: Indices, columns: Indices) -> fmpq_mpoly:
        line = matrix[rows[0]]
        total: fmpq_mpoly = line[columns[0]]
        if len(rows) == 1:
            return total
        total = 0 * total
        for j, column in enumerate(columns):
            if not line[column].is_zero():
                rest = minor(rows[1:], columns[:j] + columns[j + 1 :])
                _require_small(len(rest) * _height(rest))
                total += (-1) ** j * line[column] * rest
        return total

    return minor


def _factors(polynomials: Iterable[fmpq_mpoly], may_vanish: Test, deadline: Deadline) -> list[fmpq_mpoly]:
    """The distinct irreducible factors that may vanish in the region."""
    kept: dict[str, fmpq_mpoly] = {}
    for polynomial in polynomials:
        deadline.check()
        if may_vanish(polynomial):
            kept |= {str(factor): factor for factor, _ in polynomial.factor()[1] if may_vanish(factor)}
            if len(kept) ** 2 ** sum(degree > 0 for degree in polynomial.degrees()[:-1]) > _MAX_GROWTH:
                raise TooLarge
    return list(kept.values())


def _by_monomial(polynomial: fmpq_mpoly) -> list[fmpq_poly]:
    """The coefficients, as polynomials in t, of the monomials in the mix."""
    grouped: dict[Indices, fmpq_poly] = defaultdict(fmpq_poly)
    for powers, weight in polynomial.terms():
        grouped[powers[:-1]][int(powers[-1])] = weight
    return list(grouped.values())


def _eliminate(polynomials: list[fmpq_mpoly], index: int) -> Iterator[fmpq_mpoly]:
    """Where none of these vanishes, the positive roots in one variable keep their number and order."""
    involved = [p for p in polynomials if p.degrees()[index]]
    yield from (p for p in polynomials if not p.degrees()[index])
    for p in involved:
        yield p.subs({index: 0})
        yield _resultant(p, p.derivative(index), index)  # the leading coefficient times the discriminant
    for p, q in combinations(involved, 2):
        yield _resultant(p, q, index)


def _resultant(p: fmpq_mpoly, q: fmpq_mpoly, index: int) -> fmpq_mpoly:
    m, n = int(p.degrees()[index]), int(q.degrees()[index])
    degrees = [
        n * int(a) + m * int(b) for i, (a, b) in enumerate(zip(p.degrees(), q.degrees())) if i != index
    ]
    if max(degrees) > _MAX_DEGREE:
        raise TooLarge
    _require_small(prod(degree + 1 for degree in degrees) * (n * _height(p) + m * _height(q)))
    return p.resultant(q, index)


def _height(polynomial: fmpq_mpoly) -> int:
    return max((int(weight.height_bits()) for weight in polynomial.coeffs()), default=0)


def _require_small(bits: int) -> None:
    if bits > _MAX_BITS:
        raise TooLarge
