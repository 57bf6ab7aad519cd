"""Rational points on the boundary of a set given by polynomials, near a point that is known roughly.

Guess which constraints are active there. Solve the affine ones, and round the coordinates that stay free. Then move
onto each curved one: along a line on which it has a rational root, or along a chord of a conic.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, combinations, product

from exactgames.approach.nonconvex.pieces import roots_on_line
from exactgames.checker.pieces import Piece, affine, ray_of, substitute, value_at
from exactgames.checker.polynomials import Polynomial, combine
from exactgames.checker.sets import Form
from exactgames.exact.linear import echelon, null_space, solve
from exactgames.exact.numbers import simplest_between
from exactgames.exact.vectors import Rational, Vector, dot
from exactgames.limits.deadline import Deadline

_NEARLY_ZERO = Fraction(1, 10**5)  # relative to a constraint's terms; generous, as a wrong guess is only slow
_MOST_ACTIVE = 6  # every subset of them is tried
_PRECISIONS = [Fraction(1, 2**bits) for bits in (3, 6, 12, 24, 48, 96, 192)]  # simple points first
_LARGEST_CONIC_COEFFICIENT = 10**10  # finding a point of a conic factors its coefficients


def rational_points(pieces: Sequence[Piece], near: Vector, deadline: Deadline) -> Iterator[Vector]:
    """Points of the set at which some of the constraints that nearly vanish at `near` do vanish."""
    active: dict[object, Polynomial] = {}
    for f in (f for piece in pieces for f in piece.constraints):
        size = value_at({m: abs(Fraction(w)) for m, w in f.items()}, [1 + abs(entry) for entry in near])
        is_active = abs(Fraction(value_at(f, near))) <= _NEARLY_ZERO * size
        if is_active and ray_of(combine([(-1, f)])) not in active:  # the two halves of an equation count once
            active[ray_of(f)] = f
    kept = list(active.values())[:_MOST_ACTIVE]
    subsets = [chosen for size in range(len(kept), 0, -1) for chosen in combinations(kept, size)]
    seen = set()
    for precision, chosen in product(_PRECISIONS, subsets):
        for z in _zeros(chosen, near, precision):
            deadline.check()
            if z not in seen and any(piece.contains(z) for piece in pieces):
                seen.add(z)
                yield z


def _zeros(polynomials: Sequence[Polynomial], near: Vector, precision: Fraction) -> Iterator[Vector]:
    """Points, within about the precision or else farther, at which all the polynomials vanish."""
    d = len(near)
    curved = [f for f in polynomials if max(map(len, f)) > 1]
    rows = [[*(f.get((i,), 0) for i in range(d)), -f.get((), 0)] for f in polynomials if f not in curved]
    origin = solve([row[:-1] for row in rows], [row[-1] for row in rows]) if rows else (Fraction(0),) * d
    if origin is None:
        return
    pivots = echelon(rows)
    free = [i for i in range(d) if i not in pivots]
    steps = null_space([row[:-1] for row in rows], d)
    for low, high in ((-1, 1), (1, 2), (-2, -1)):  # around the point, then to either side
        z = origin
        for i, step in zip(free, steps):
            coordinate = simplest_between(near[i] + low * precision, near[i] + high * precision)
            z = _moved(z, step, coordinate / step[i])
        yield from _onto_surfaces(z, curved, steps)


def _onto_surfaces(z: Vector, curved: Sequence[Polynomial], steps: Sequence[Form]) -> Iterator[Vector]:
    """Move onto each surface in turn, by those of the steps that leave the earlier ones' variables alone."""
    if not curved:
        yield z
        return
    f, *others = curved
    found: Iterable[Vector] = [z]
    if value_at(f, z):
        on_lines = (_moved(z, step, t) for step in steps for t in roots_on_line(f, z, step))
        planes = combinations(steps, 2) if max(map(len, f)) == 2 else ()
        found = chain(on_lines, *(_on_conic(f, z, *plane) for plane in planes))
    free = [step for step in steps if not any(step[i] for monomial in f for i in monomial)]
    for point in found:
        yield from _onto_surfaces(point, others, free)


def _moved(start: Sequence[Rational], step: Sequence[Rational], t: Rational) -> Vector:
    return tuple(Fraction(s + t * v) for s, v in zip(start, step))


def _on_conic(f: Polynomial, z: Vector, u: Sequence[int], v: Sequence[int]) -> Iterator[Vector]:
    """In the plane z + su + tv, the chord from any rational point of the conic towards z ends at another."""
    corner = z  # moved within the plane until two coordinates are 0, so that the coefficients stay short
    for step in (u, v):
        free = max(i for i, entry in enumerate(step) if entry)
        corner = _moved(corner, step, -corner[free] / step[free])
    section = substitute(f, [affine(entries) for entries in zip(u, v, corner)])
    if (found := _conic_point(ray_of(section))) is None:
        return
    s, t, w = found
    toward = [s * a + t * b + w * (c - entry) for a, b, c, entry in zip(u, v, corner, z)]
    if dot(toward, toward):
        yield from (_moved(z, toward, root) for root in roots_on_line(f, z, toward))


@lru_cache(maxsize=64)
def _conic_point(terms: frozenset[tuple[tuple[int, ...], int]]) -> tuple[int, ...] | None:
    """Integers (s, t, w) for which (s/w, t/w) is on the conic, if it has a rational point (Legendre)."""
    weights = {(*monomial, 2, 2)[:2]: weight for monomial, weight in terms}
    matrix = [[weights.get((i, j), 0) + weights.get((j, i), 0) for j in range(3)] for i in range(3)]
    for i in range(3):
        if not matrix[i][i]:
            return tuple(int(i == j) for j in range(3))
    # sympy fails on a pair of lines, which the other ways of finding points cover.
    if len(echelon(matrix)) < 3 or max(map(abs, weights.values())) > _LARGEST_CONIC_COEFFICIENT:
        return None
    from sympy import symbols
    from sympy.solvers.diophantine.diophantine import diop_ternary_quadratic

    names = symbols("s t w", integer=True)
    found = diop_ternary_quadratic(sum(weight * names[i] * names[j] for (i, j), weight in weights.items()))
    return None if not found or found[0] is None else tuple(map(int, found))
