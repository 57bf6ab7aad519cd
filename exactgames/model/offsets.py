"""Convex sets widened or narrowed by a distance, in the Euclidean norm or the sup norm."""

from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Literal

from exactgames.checker.cones import TooManyRays
from exactgames.checker.reading import dot
from exactgames.checker.sets import Conic
from exactgames.exact.rounding import root_bounds
from exactgames.model.convex import ConvexSet, all_of, as_set, convex_set, intersection, substituted
from exactgames.model.polyhedron import Polyhedron
from exactgames.model.shapes import MAX_FACETS, ball

Norm = Literal[2, "inf"]

MAX_CORNER_DIMENSION = 5


def widened(target: ConvexSet, distance: Fraction, norm: Norm) -> ConvexSet:
    """The points within `distance` of the set: z such that z − c is in a ball, for some c in the set."""
    if not distance:
        return target
    d, zero = target.dimension, [0] * target.dimension
    step = ball(zero, distance, norm)
    near = [
        (*form[:d], *(-entry for entry in form[:d]), *[0] * target.auxiliary, form[-1]) for form in step.forms
    ]
    inside = [(*zero, *form) for form in target.forms]
    both = as_set(all_of([substituted(step, near, d), substituted(target, inside, d)]))
    if isinstance(both, Polyhedron):
        with suppress(TooManyRays):
            return both.eliminate(MAX_FACETS)
    return both


def narrowed(target: ConvexSet, distance: Fraction, norm: Norm, bits: int) -> ConvexSet | None:
    """The points whose ball of that radius lies in the set, or None if that cannot be written down.

    Where this takes a square root, the distance may be larger by a relative 2^-bits.
    """
    if target.has_facets_only:

        def length(normal: tuple[int, ...]) -> Fraction | int:
            return root_bounds(dot(normal, normal), bits)[1] if norm == 2 else sum(map(abs, normal))

        moved = [(*form[:-1], form[-1] - distance * length(form[:-1])) for form in target.inequalities]
        return convex_set(target.dimension, moved)
    if norm == 2:
        return _smaller_ball(target, distance, bits)
    if target.dimension > MAX_CORNER_DIMENSION:
        return None
    return intersection(
        *(_shifted(target, corner, distance) for corner in product((-1, 1), repeat=target.dimension))
    )


def _shifted(target: Conic, corner: tuple[int, ...], distance: Fraction) -> ConvexSet:
    top, bottom = distance.as_integer_ratio()
    forms = [
        (*(bottom * c for c in form[:-1]), bottom * form[-1] + top * dot(form, corner))
        for form in target.forms
    ]
    return as_set(substituted(target, forms, target.dimension))


def _smaller_ball(target: Conic, distance: Fraction, bits: int) -> ConvexSet | None:
    if target.inequalities or target.auxiliary or target.matrices or len(target.cones) != 1:
        return None
    left, right, weights, terms = target.cones[0]
    axes = {
        i: (w * c * c, Fraction(-t[-1], c)) for w, t in zip(weights, terms) for i, c in enumerate(t[:-1]) if c
    }
    stretches = {stretch for stretch, _ in axes.values()}
    one_axis_each = sum(c != 0 for t in terms for c in t[:-1]) == len(terms) == len(axes) == target.dimension
    if any(left[:-1] + right[:-1]) or not one_axis_each or len(stretches) != 1:
        return None
    square = Fraction(left[-1] * right[-1], stretches.pop())
    radius = root_bounds(square, bits + int(square / distance**2).bit_length())[0] - distance
    if radius < 0:
        return convex_set(target.dimension, [[0] * target.dimension + [-1]])
    return ball([axes[i][1] for i in range(target.dimension)], radius)
