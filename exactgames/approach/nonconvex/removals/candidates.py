"""Guessing good removals in floating point. Nothing here is trusted.

Along any axis, the gap between a landing set and a cell is a lower bound on their distance. Moving e by r moves
its landing set by (1 − s)·r. So the gap to the nearest cell, over 1 − s, estimates the radius that can be removed.
The axes are the normals of the cell's facets and of those of R(y), and lengths are in widths of the payoffs.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactgames.approach.nonconvex.context import Context
from exactgames.approach.nonconvex.payoffs import PayoffHull, random_mix
from exactgames.approach.nonconvex.pieces import extent, to_point, vertices
from exactgames.checker.cones import Ray
from exactgames.checker.regions import Region
from exactgames.checker.sets import Form
from exactgames.exact.mixes import rounded_mix, simple_mixes
from exactgames.exact.vectors import Vector, dot, normalized, opposite, primitive

Floats = NDArray[np.float64]

# A round costs points × mixes × shares × facets. These bounds keep it short, so that other searches get turns.
_MOST_GAPS, _MOST_POINTS = 12_000_000, 150
_FIRST_MIXES, _MIXES_OF_A_KIND, _RANDOM_MIXES = 18, 6, 4
_NOISE = 1e-12  # a smaller gap may be a rounding error
_COST_OF_SPLIT = 8  # a removal away from the vertices splits its cell, which slows all later ones


class Candidate(NamedTuple):
    """A ball around `point` can be removed with this mix and share. Its `radius` is discounted if it splits a cell."""

    radius: float
    point: Ray
    nature: Vector
    share: Fraction


def mixes_to_try(
    hull: PayoffHull, useful: Sequence[Vector], random: Random, *, is_first: bool
) -> list[Vector]:
    """Simple mixes, those that were `useful` in the last round, some near these, and some random ones."""
    size, columns = hull.game.shape[1], hull.columns
    count = _FIRST_MIXES if is_first else min(len(columns), _MIXES_OF_A_KIND)
    simple = list(islice(simple_mixes(size, columns), count))
    kept, nearby = list(dict.fromkeys(useful))[:_MIXES_OF_A_KIND], []
    for mix in random.choices(kept, k=_MIXES_OF_A_KIND) if kept else ():
        other = random.choice([*simple[: len(columns)], random_mix(size, columns, random)])
        weight = 2 ** random.randint(1, 6)  # so 1/3 to 1/65 of the new mix is the other one
        nearby.append(rounded_mix(normalized([weight * w + o for w, o in zip(mix, other)]), 8 * weight))
    return [*simple, *kept, *nearby, *(random_mix(size, columns, random) for _ in range(_RANDOM_MIXES))]


def shares_to_try(random: Random, *, is_first: bool) -> list[Fraction]:
    """Simple shares at first, which read well, and then random ones at every scale."""
    if is_first:
        return [*(Fraction(1, n) for n in (1, 2, 3, 4, 8, 16)), Fraction(3, 4), Fraction(7, 8)]
    # One ratio s/(1 − s) from each octave between 1/8 and 8; then a share of 1/16 or 1/32, and a smaller one.
    odds = (Fraction(random.randint(4, 7), 2**power) for power in range(6))
    small = [Fraction(1, 2 ** random.randint(*powers)) for powers in ((4, 5), (6, 12))]
    return [Fraction(1), *(t / (1 + t) for t in odds), *small]


def ranked(
    context: Context,
    cells: Sequence[Region],
    reach: dict[Vector, Region],
    shares: list[Fraction],
    random: Random,
) -> list[Candidate]:
    """For a sample of the cells' points, the best mix and share; the best first. `reach` maps each y to R(y)."""
    # Arrays are indexed by cell c, vertex v, facet f, point p, action a and coordinate d.
    box = _UnitBox(context.hull)
    corners = _padded([box.points(cell.generators) for cell in cells])
    cell_axes = _padded([[box.axis(opposite(form[:-1])) for form in cell.forms] for cell in cells])
    cell_tops = np.einsum("cvd,cfd->fcv", corners, cell_axes).max(axis=2)
    rays = list(dict.fromkeys(ray for cell in cells for ray in (*cell.generators, *_facet_centres(cell))))
    gaps_per_point = len(reach) * len(shares) * len(cells) * 2 * cell_axes.shape[1]
    rays = random.sample(rays, min(len(rays), _MOST_POINTS, 1 + _MOST_GAPS // gaps_per_point))
    points, s = np.array(box.points(rays)), np.array(list(map(float, shares)))
    starts = np.einsum("pd,cfd->fpc", points, cell_axes)

    radii = []  # for each mix, by share and point
    for polytope in reach.values():
        context.deadline.check()
        ends = np.array(box.points(polytope.generators))
        axes = np.array([box.axis(form[:-1]) for form in polytope.forms])
        tops = np.einsum("cvd,fd->fcv", corners, axes).max(axis=2)
        gaps = np.full((len(s), len(rays), len(cells)), -np.inf)
        _raise_gaps(gaps, s, starts, np.einsum("ad,cfd->fca", ends, cell_axes).min(axis=2), cell_tops)
        _raise_gaps(gaps, s, (axes @ points.T)[:, :, None], (axes @ ends.T).min(axis=1)[:, None], tops)
        radii.append((gaps.min(axis=2) - _NOISE) / (1 - s + _NOISE)[:, None])
    at_corners, choices = set(vertices(cells)), [(nature, share) for nature in reach for share in shares]
    table = np.concatenate(radii) / [1 if ray in at_corners else _COST_OF_SPLIT for ray in rays]
    best = [Candidate(table[k, p], rays[p], *choices[k]) for p, k in enumerate(table.argmax(axis=0))]
    return sorted((candidate for candidate in best if candidate.radius > 0), reverse=True)


class _UnitBox:
    """Float coordinates in which the payoffs fill the unit box, so that nothing overflows."""

    def __init__(self, hull: PayoffHull) -> None:
        self._hull, self._units = hull, list(map(hull.unit, hull.axes))
        self._maps = [
            primitive([*axis, -extent(hull.points, axis)[0], hull.unit(axis)]) for axis in hull.axes
        ]
        self._axes: dict[Form, list[float]] = {}

    def points(self, rays: Sequence[Ray]) -> list[list[float]]:
        return [[dot(form, ray) / (form[-1] * ray[-1]) for form in self._maps] for ray in rays]

    def axis(self, direction: Form) -> list[float]:
        """The linear function, scaled to a range of 1 over the payoffs; or 0, if it is constant on them."""
        if direction not in self._axes:
            width = self._hull.width(direction)
            self._axes[direction] = [float(width and v * u / width) for v, u in zip(direction, self._units)]
        return self._axes[direction]


def _facet_centres(cell: Region) -> list[Ray]:
    facets = ([to_point(ray) for ray in cell.generators if not dot(form, ray)] for form in cell.forms)
    return [primitive([*map(sum, zip(*points)), len(points)]) for points in facets if points]


def _raise_gaps(gaps: Floats, shares: Floats, starts: Floats, ends: Floats, tops: Floats) -> None:
    """Raise gaps[s, point, cell] to (1 − s)·start + s·end less the cell's greatest value, on each axis."""
    s = shares[:, None, None]
    for start, end, top in zip(starts, ends, tops):
        np.maximum(gaps, (start - top) + s * (end - start), out=gaps)


def _padded(lists: Sequence[list[list[float]]]) -> Floats:
    """One array, in which the shorter lists repeat their first row."""
    longest = max(map(len, lists))
    return np.array([rows + rows[:1] * (longest - len(rows)) for rows in lists])
