"""Rational points on the boundary of a set given by polynomials, near a point that is known roughly."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Any

from exactgames.approach.nonconvex.atlas import roots_on_line
from exactgames.checker.pieces import Piece, affine, ray_of, substitute, value_at
from exactgames.checker.polynomials import Polynomial, combine
from exactgames.checker.reading import Rational, dot, primitive
from exactgames.exact.linear import echelon, null_space, solve
from exactgames.exact.numbers import Vector, simplest_between

_NEARLY_ZERO = Fraction(1, 10**5)
_MOST_ACTIVE = 6
_PRECISIONS = [Fraction(1, 2**bits) for bits in (3, 6, 12, 24, 48, 96, 192)]
# Finding a point of a conic factors its coefficients.
_LARGEST_CONIC_COEFFICIENT = 10**12


def rational_points(pieces: Sequence[Piece], near: Vector) -> Iterator[Vector]:
    """Points of the set at which some of the constraints that nearly vanish at `near` do vanish."""
    active: dict[object, Polynomial] = {}
    for f in (f for piece in pieces for f in piece.constraints):
        size = value_at({m: abs(Fraction(w)) for m, w in f.items()}, [1 + abs(entry) for entry in near])
        if (
            abs(Fraction(value_at(f, near))) <= _NEARLY_ZERO * size
            and ray_of(combine([(-1, f)])) not in active
        ):
            active[ray_of(f)] = f
    kept = list(active.values())[:_MOST_ACTIVE]
    subsets = [chosen for size in range(len(kept), 0, -1) for chosen in combinations(kept, size)]
    seen = set()
    for precision, chosen in product(_PRECISIONS, subsets):
        for z in _zeros(chosen, near, precision):
            if z not in seen and any(piece.contains(z) for piece in pieces):
                seen.add(z)
                yield z


def _zeros(polynomials: Sequence[Polynomial], near: Vector, precision: Fraction) -> Iterator[Vector]:
    """Points at which the affine ones among the polynomials vanish, and the first of the others."""
    d = len(near)
    curved = [f for f in polynomials if max(map(len, f)) > 1]
    rows = [[*(f.get((i,), 0) for i in range(d)), -f.get((), 0)] for f in polynomials if f not in curved]
    origin = solve([row[:-1] for row in rows], [row[-1] for row in rows]) if rows else (Fraction(0),) * d
    if origin is None:
        return
    pivots = echelon(rows)
    free = [i for i in range(d) if i not in pivots]
    steps = null_space([row[:-1] for row in rows], d)
    for low, high in ((-1, 1), (1, 2), (-2, -1)):
        z = origin
        for i, step in zip(free, steps):
            z = _moved(
                z, step, simplest_between(near[i] + low * precision, near[i] + high * precision) / step[i]
            )
        if not curved or not value_at(curved[0], z):
            yield z
            continue
        for step in steps:
            yield from (_moved(z, step, t) for t in roots_on_line(curved[0], z, step))
        if max(map(len, curved[0])) == 2:
            for plane in combinations(steps, 2):
                yield from _on_conic(curved[0], z, *plane)


def _moved(start: Sequence[Rational], step: Sequence[Rational], t: Rational) -> Vector:
    return tuple(Fraction(s + t * v) for s, v in zip(start, step))


def _on_conic(f: Polynomial, z: Vector, u: Sequence[int], v: Sequence[int]) -> Iterator[Vector]:
    """In the plane z + su + tv, the chord from any rational point of the conic towards z ends at another."""
    from sympy import symbols
    from sympy.solvers.diophantine.diophantine import diop_ternary_quadratic

    corner = z  # moved within the plane until two coordinates are 0, so that the coefficients stay short
    for step in (u, v):
        free = max(i for i, entry in enumerate(step) if entry)
        corner = _moved(corner, step, -corner[free] / step[free])
    section = substitute(f, [affine(entries) for entries in zip(u, v, corner)])
    weights = primitive(list(section.values()))
    if max(map(abs, weights), default=0) > _LARGEST_CONIC_COEFFICIENT:
        return
    names = symbols("s t w", integer=True)
    conic: Any = sum(
        weight * names[(*m, 2, 2)[0]] * names[(*m, 2, 2)[1]] for m, weight in zip(section, weights)
    )
    found = diop_ternary_quadratic(conic) if len(conic.free_symbols) == 3 else None
    if not found or found[0] is None:
        return
    s, t, w = map(int, found)
    toward = [s * a + t * b + w * (c - entry) for a, b, c, entry in zip(u, v, corner, z)]
    if dot(toward, toward):
        yield from (_moved(z, toward, root) for root in roots_on_line(f, z, toward))
