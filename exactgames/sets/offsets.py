"""Convex sets widened or narrowed by a distance, in the Euclidean norm or the sup norm."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Literal

from exactgames.checker.cones import TooManyRays
from exactgames.checker.sets import Conic, all_of, substituted
from exactgames.exact.numbers import simplest_between
from exactgames.exact.rounding import root_bounds
from exactgames.exact.vectors import Rational, dot, opposite, over_common_denominator
from exactgames.sets.combinations import as_set, convex_set
from exactgames.sets.convex import ConvexSet, EuclideanBall, intersection, moved
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.shapes import MAX_FACETS, ball, hull

Norm = Literal[2, "inf"]

MAX_CORNER_DIMENSION = 5  # narrowing by a cube takes a copy of the set for each of its 2^d corners


def widened(target: ConvexSet, distance: Fraction, norm: Norm) -> ConvexSet:
    """The points within `distance` of the set: z such that z − q is in the set, for some q in a ball."""
    if not distance or not target.forms:
        return target
    if norm == 2 and (shape := target.as_ball):
        radius, above = root_bounds(shape.squared_radius, 0)
        if radius == above:
            return ball(shape.center, radius + distance)
    d, zero = target.dimension, [0] * target.dimension
    step = ball(zero, distance, norm)
    near = [(*zero, *form[:d], *[0] * target.auxiliary, form[-1]) for form in step.forms]
    inside = [(*form[:d], *opposite(form[:d]), *form[d:]) for form in target.forms]
    both = as_set(all_of([substituted(step, near, d), substituted(target, inside, d)]))
    if isinstance(both, Polyhedron):
        with suppress(TooManyRays):
            return both.eliminate(MAX_FACETS)
    return both


def pushed(target: ConvexSet, length: Fraction, distance: Fraction, direction: Sequence[int]) -> ConvexSet:
    """A part of the Euclidean `distance`-neighbourhood that is no more curved than the set itself.

    A curved set is swept along the direction. A polyhedron is moved by `length`, and the rest goes to a cube.
    """
    d, spare = target.dimension, distance - length
    if not target.has_facets_only:
        length, spare = distance, spare / 4
    bits = 8 + int(length / spare).bit_length()
    stretch = length / root_bounds(dot(direction, direction), bits)[1]
    error = spare / (32 * d)
    # Rounding towards zero keeps the step short enough.
    step = [
        simplest_between(*sorted((v, v - min(abs(v), error) * (1 if v > 0 else -1))))
        for v in (stretch * p for p in direction)
    ]
    if not target.has_facets_only:
        whole, parts = over_common_denominator(step)
        swept = [
            (*(parts * c for c in form[:d]), -dot(form, whole), *(parts * c for c in form[d:]))
            for form in target.forms
        ]
        share = (*[0] * d, 1, *[0] * target.auxiliary, 0)
        ends = Conic(d, (share, (*opposite(share[:-1]), 1)), target.auxiliary + 1)
        return as_set(all_of([substituted(target, swept, d), ends]))
    side = spare / root_bounds(d, 8)[1]
    shifted = as_set(moved(target, [-entry for entry in step]))
    return widened(shifted, simplest_between(side * 7 / 8, side), "inf")


def narrowed(target: ConvexSet, distance: Fraction, norm: Norm, bits: int) -> ConvexSet | None:
    """The points whose ball of that radius lies in the set, or None if that cannot be written down.

    Where this takes a square root, the distance may be larger by a relative 2^-bits.
    """
    if target.has_facets_only:

        def length(normal: tuple[int, ...]) -> Fraction | int:
            return root_bounds(dot(normal, normal), bits)[1] if norm == 2 else sum(map(abs, normal))

        facets: list[list[Rational]] = [
            [*form[:-1], form[-1] - distance * length(form[:-1])] for form in target.inequalities
        ]
        return convex_set(target.dimension, facets)
    if norm == 2:
        shape = target.as_ball
        return shape and _smaller_ball(shape, distance, bits)
    if target.dimension > MAX_CORNER_DIMENSION:
        return None
    corners = product((-distance, distance), repeat=target.dimension)
    return intersection(*(as_set(moved(target, corner)) for corner in corners))


def _smaller_ball(shape: EuclideanBall, distance: Fraction, bits: int) -> ConvexSet:
    bits += int(shape.squared_radius / distance**2).bit_length()
    radius = root_bounds(shape.squared_radius, bits)[0] - distance
    return ball(shape.center, radius) if radius >= 0 else hull([], dimension=len(shape.center))
