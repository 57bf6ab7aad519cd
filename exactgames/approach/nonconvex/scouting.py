"""Choosing promising removals in floating point. Nothing here is trusted."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactgames.approach.nonconvex.arena import Arena
from exactgames.approach.nonconvex.atlas import extent, middle
from exactgames.approach.nonconvex.mixes import random_mix
from exactgames.approach.nonconvex.payoffs import Payoffs
from exactgames.checker.cells import orthant
from exactgames.checker.cones import Ray
from exactgames.checker.regions import Region
from exactgames.checker.sets import Form
from exactgames.exact.mixes import rounded_mix, simple_mixes
from exactgames.exact.vectors import Vector, dot, normalized, opposite, primitive

Floats = NDArray[np.float64]

# About how many numbers one survey may compute.
_BUDGET = 12_000_000
_MOST_POINTS = 150
_MIXES = 18
_NOISE = 1e-12
# A removal away from the vertices splits its cell, which slows all later ones.
_COST_OF_SPLIT = 8


class Prospect(NamedTuple):
    """A ball of about this `radius` around `point` can be removed with this mix and share."""

    radius: float
    point: Ray
    nature: Vector
    share: Fraction


def mixes_to_try(
    payoffs: Payoffs, winners: Sequence[Vector], random: Random, *, is_first: bool
) -> list[Vector]:
    """Mixes that served in the last round, some near them, and some new ones."""
    size, columns = payoffs.game.shape[1], payoffs.columns
    simple = list(islice(simple_mixes(size, columns), _MIXES if is_first else min(len(columns), _MIXES // 3)))
    pool = list(dict.fromkeys(winners))[: _MIXES // 3]
    for winner in random.choices(pool, k=_MIXES // 3) if pool else ():
        other = random.choice([*simple[: len(columns)], random_mix(size, columns, random)])
        weight = 2 ** random.randint(1, 6)
        pool.append(rounded_mix(normalized([weight * w + o for w, o in zip(winner, other)]), 8 * weight))
    return [*simple, *pool, *(random_mix(size, columns, random) for _ in range(_MIXES // 4))]


def shares_to_try(random: Random, *, is_first: bool) -> list[Fraction]:
    """Simple shares at first, which read well, and then random ones at every scale."""
    if is_first:
        return [*(Fraction(1, n) for n in (1, 2, 3, 4, 8, 16)), Fraction(3, 4), Fraction(7, 8)]
    odds = (Fraction(random.randint(4, 7), 2**power) for power in range(6))
    small = [Fraction(1, 2 ** random.randint(*powers)) for powers in ((4, 5), (6, 12))]
    return [Fraction(1), *(t / (1 + t) for t in odds), *small]


class Scout:
    """Works in coordinates in which the payoffs fill the unit box."""

    def __init__(self, arena: Arena) -> None:
        axes = orthant(arena.dimension).vertices
        self._widths = [arena.payoffs.width(axis) or Fraction(1) for axis in axes]
        self._charts = [
            primitive([*axis, -extent(arena.payoffs.points, axis)[0], width])
            for axis, width in zip(axes, self._widths)
        ]
        self._arena = arena
        self._axes: dict[Form, list[float]] = {}

    def _points(self, rays: Sequence[Ray]) -> list[list[float]]:
        return [[dot(chart, ray) / (chart[-1] * ray[-1]) for chart in self._charts] for ray in rays]

    def _axis(self, direction: Form) -> list[float]:
        if direction not in self._axes:
            width = self._arena.payoffs.width(direction)
            self._axes[direction] = [float(width and v * w / width) for v, w in zip(direction, self._widths)]
        return self._axes[direction]

    def survey(
        self, cells: Sequence[Region], reach: dict[Vector, Region], shares: Sequence[Fraction], random: Random
    ) -> list[Prospect]:
        """The best mix and share for a sample of the cells' landmarks, the best first."""
        corners = _padded([self._points(cell.generators) for cell in cells])
        own = _padded([[self._axis(opposite(form[:-1])) for form in cell.forms] for cell in cells])
        own_top = np.einsum("cvd,cfd->fcv", corners, own).max(axis=2)
        rays = list(dict.fromkeys(ray for cell in cells for ray in _landmarks(cell)))
        each = len(reach) * len(shares) * len(cells) * 2 * own.shape[1]
        rays = random.sample(rays, min(len(rays), _MOST_POINTS, 1 + _BUDGET // each))
        points, s = np.array(self._points(rays)), np.array(list(map(float, shares)))
        own_start = np.einsum("pd,cfd->fpc", points, own)

        radii = []
        for polytope in reach.values():
            self._arena.deadline.check()
            ends = np.array(self._points(polytope.generators))
            facets = np.array([self._axis(form[:-1]) for form in polytope.forms])
            top = np.einsum("cvd,fd->fcv", corners, facets).max(axis=2)
            gaps = np.full((len(s), len(rays), len(cells)), -np.inf)
            _widen(gaps, s, own_start, np.einsum("ad,cfd->fca", ends, own).min(axis=2), own_top)
            _widen(gaps, s, (facets @ points.T)[:, :, None], (facets @ ends.T).min(axis=1)[:, None], top)
            radii.append((gaps.min(axis=2) - _NOISE) / (1 - s + _NOISE)[:, None])
        vertices = {ray for cell in cells for ray in cell.generators}
        table = np.concatenate(radii) / [1 if ray in vertices else _COST_OF_SPLIT for ray in rays]
        mixes = list(reach)
        best = [
            Prospect(table[choice, p], ray, mixes[choice // len(s)], shares[choice % len(s)])
            for p, (ray, choice) in enumerate(zip(rays, table.argmax(axis=0)))
        ]
        return sorted((prospect for prospect in best if prospect.radius > 0), reverse=True)


def _landmarks(cell: Region) -> list[Ray]:
    """The vertices, and a point in the middle of each facet."""
    facets = (tuple(ray for ray in cell.generators if not dot(form, ray)) for form in cell.forms)
    return [*cell.generators, *(middle(rays) for rays in facets if rays)]


def _widen(gaps: Floats, shares: Floats, starts: Floats, ends: Floats, tops: Floats) -> None:
    """Raise gaps[s, point, cell] to the lead of (1 − s)·start + s·end over the cell's top, on each axis."""
    s = shares[:, None, None]
    for start, end, top in zip(starts, ends, tops):
        np.maximum(gaps, (start - top) + s * (end - start), out=gaps)


def _padded(lists: Sequence[list[list[float]]]) -> Floats:
    """One array, in which the shorter lists repeat their first row."""
    longest = max(map(len, lists))
    return np.array([rows + rows[:1] * (longest - len(rows)) for rows in lists])
