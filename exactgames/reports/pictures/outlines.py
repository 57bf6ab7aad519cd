"""The outlines of sets, within a rectangle."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from math import cos, pi, prod, sin
from typing import Any, NamedTuple

from exactgames.checker.pieces import Piece, affine, substitute
from exactgames.checker.polynomials import Polynomial, combine
from exactgames.exact.errors import InputError
from exactgames.exact.vectors import Rational, Vector, dot
from exactgames.sets.combinations import pieces_of
from exactgames.sets.convex import ConvexSet
from exactgames.sets.shapes import box
from exactgames.sets.target import Target

_DIRECTIONS = 72  # one support point for each 5 degrees looks round
_GRID = 141  # about half a millimetre between points
_HIGHEST_DEGREE = 16  # above it, floats give noise
_MARGIN = Fraction(1, 6)  # room for labels around the outermost points
_SQUARE = tuple((Fraction(s), Fraction(t)) for s, t in ((0, 0), (1, 0), (1, 1), (0, 1)))


class Outline(NamedTuple):
    """In the unit square: the rings around an area, or else curves, of which some may be single points."""

    lines: Sequence[Sequence[complex]]
    is_area: bool


def clipped(polygon: Sequence[Vector], forms: Iterable[Sequence[Rational]]) -> list[Vector]:
    """The corners of the part of a convex polygon where each form, affine or linear, is >= 0."""
    for form in forms:
        values, corners = [Fraction(dot(form, (*z, Fraction(1)))) for z in polygon], []
        for k, (z, value) in enumerate(zip(polygon, values)):
            if (before := values[k - 1]) * value < 0:
                corners.append(
                    tuple((value * a - before * b) / (value - before) for a, b in zip(polygon[k - 1], z))
                )
            if value >= 0:
                corners.append(z)
        polygon = list(dict.fromkeys(corners))
    return list(polygon)


def convex_outline(points: Iterable[complex]) -> list[complex]:
    """The corners of the convex hull, in order (Andrew's monotone chain)."""
    ordered = sorted(set(points), key=lambda p: (p.real, p.imag))

    def half(points: Iterable[complex]) -> list[complex]:
        chain: list[complex] = []
        for p in points:
            while len(chain) > 1 and ((chain[-1] - chain[-2]).conjugate() * (p - chain[-1])).imag <= 1e-9:
                chain.pop()
            chain.append(p)
        return chain[:-1]

    return half(ordered) + half(reversed(ordered)) or ordered


def window(points: Sequence[Sequence[Rational]]) -> tuple[Vector, Vector]:
    """The lower and upper corners of a box around the points, with a margin."""
    ranges = [(Fraction(min(values)), Fraction(max(values))) for values in zip(*points)]
    widest = max(high - low for low, high in ranges) or 1
    lower, upper = zip(
        *((low - m, high + m) for low, high in ranges for m in [_MARGIN * (high - low or widest)])
    )
    return lower, upper


def projections_of(target: Target, lower: Vector, upper: Vector, shown: Sequence[int]) -> list[list[Vector]]:
    """For each convex piece within a box, points around its image in one or two `shown` coordinates."""
    projections = []
    for piece in getattr(target, "polyhedra", [target]):
        with suppress(InputError):  # a curved piece may have no rational point there
            projections.append(
                _projection(piece, lower, upper, shown) if isinstance(piece, ConvexSet) else []
            )
    return [projection for projection in projections if projection]


def _projection(convex: ConvexSet, lower: Vector, upper: Vector, shown: Sequence[int]) -> list[Vector]:
    if (visible := convex & box(lower, upper)).is_empty:
        return []
    angles = [2 * pi * (k + 0.5) / _DIRECTIONS for k in range(_DIRECTIONS)] if len(shown) == 2 else [0, pi]
    corners = []
    for angle in angles:
        direction = {
            k: round(1000 * wave(angle)) / (upper[k] - lower[k]) for k, wave in zip(shown, (cos, sin))
        }
        if corner := visible.support_point([direction.get(k, 0) for k in range(len(lower))]):
            corners.append(tuple(corner[k] for k in shown))
    return corners


def traceable_pieces(target: Target) -> Sequence[Piece]:
    """All the pieces, or none if one of them is beyond a grid."""
    with suppress(InputError):  # a lifted or a large matrix constraint has no polynomials at hand
        pieces = pieces_of(target)
        if all(len(m) <= _HIGHEST_DEGREE for piece in pieces for f in piece.polynomials for m in f):
            return pieces
    return []


def piece_outline(piece: Piece, lower: Vector, upper: Vector) -> Outline:
    """A piece of dimension 1 or 2, with the box from `lower` to `upper` as the unit square.

    The change of scale is exact, so floats meet only numbers of moderate size.
    """
    axes = [
        combine([(high - low, {(k,): 1}), (low, {(): 1})]) for k, (low, high) in enumerate(zip(lower, upper))
    ]
    flat = [substitute(affine(form), axes) for form in piece.inequalities]
    polygon = clipped(_SQUARE, ([f.get(m, 0) for m in ((0,), (1,), ())] for f in flat))
    corners = [complex(*map(float, corner)) for corner in polygon]
    if not corners or not piece.polynomials:
        return Outline([corners] if corners else [], len(corners) > 2)
    return _sampled([substitute(f, axes) for f in piece.polynomials], flat, corners)


def _sampled(curved: list[Polynomial], flat: list[Polynomial], corners: list[complex]) -> Outline:
    """Level lines on a grid. An equation, which comes as f and −f, gives curves in place of an area."""
    import numpy as np
    from contourpy import contour_generator

    def least(polynomials: Sequence[Polynomial], at: Any) -> Any:
        sizes = (max(abs(Fraction(w)) for w in f.values()) for f in polynomials)
        values: Any = (
            sum((float(w / size) * prod((at.real, at.imag)[k] for k in m) for m, w in f.items()), 0 * at.real)
            for f, size in zip(polynomials, sizes)
        )
        return np.min([np.full(at.shape, np.inf), *values], axis=0)

    def kept(line: Any, polynomials: Sequence[Polynomial]) -> Iterator[list[complex]]:
        runs = groupby(zip(line.tolist(), least(polynomials, line) >= -1e-9), key=lambda pair: pair[1])
        return ([p for p, _ in run] for inside, run in runs if inside)

    steps = np.linspace(0, 1, _GRID)
    if len(corners) <= 2:
        runs = kept(corners[0] + steps * (corners[-1] - corners[0]), curved)
        return Outline([[run[0], run[-1]] for run in runs], False)
    grid = steps + 1j * steps[:, None]
    if equations := [f for f in curved if combine([(-1, f)]) in curved]:
        others = [f for f in (*curved, *flat) if f not in (equations[0], combine([(-1, equations[0])]))]
        lines: Any = contour_generator(steps, steps, least(equations[:1], grid)).lines(0)
        return Outline([run for line in lines for run in kept(line @ [1, 1j], others)], False)
    heights = least([f for f in (*curved, *flat) if f], grid)
    areas: Any = contour_generator(steps, steps, heights).filled(0, np.inf)
    rings = (ring for points, starts in zip(*areas) for ring in np.split(points @ [1, 1j], starts[1:-1]))
    return Outline([ring.tolist() for ring in rings], True)
