"""The generators of a polyhedral cone."""

from collections.abc import Sequence
from typing import NamedTuple

from .cells import orthant
from .reading import Invalid, dot, primitive

Ray = tuple[int, ...]


class TooManyRays(Invalid):
    """An enumeration passed its limit."""


class Generators(NamedTuple):
    """The cone span(lines) + cone(rays). The rays are extreme."""

    lines: list[Ray]
    rays: list[Ray]


def generators(forms: Sequence[Sequence[int]], width: int, limit: int | None = None) -> Generators:
    """The generators of {v : form·v >= 0 for each form}, by double description (Motzkin et al. 1953).

    By duality, the generators of a cone go in and its equations and facets come out.
    """
    lines = list(orthant(width).vertices)
    rays: dict[Ray, int] = {}  # each ray with the set of forms that vanish on it, as bits
    for k, form in enumerate(forms):
        bit = 1 << k
        if crossing := next((line for line in lines if dot(form, line)), None):
            lines.remove(crossing)
            inward = crossing if dot(form, crossing) > 0 else tuple(-entry for entry in crossing)
            lines = [_meet(form, inward, line) for line in lines]
            rays = {_meet(form, inward, ray): zeros | bit for ray, zeros in rays.items()} | {inward: bit - 1}
            continue
        values = {ray: dot(form, ray) for ray in rays}
        kept = {ray: zeros | bit * (not values[ray]) for ray, zeros in rays.items() if values[ray] >= 0}
        outside = [ray for ray in rays if values[ray] < 0]
        for inner in (ray for ray in rays if values[ray] > 0):
            for outer in outside:
                # Two rays span an edge when no third one lies on all the facets that they share.
                shared = rays[inner] & rays[outer]
                enough = shared.bit_count() >= width - len(lines) - 2
                if enough and sum(shared & zeros == shared for zeros in rays.values()) == 2:
                    kept[_meet(form, inner, outer)] = shared | bit
            if limit is not None and len(kept) > limit:
                raise TooManyRays(f"a cone has more than {limit} extreme rays")
        rays = kept
    return Generators(lines, list(rays))


def _meet(form: Sequence[int], inner: Ray, other: Ray) -> Ray:
    """Slide `other` along `inner`, on which the form is positive, until the form vanishes."""
    at_inner, at_other = dot(form, inner), dot(form, other)
    return primitive([at_inner * o - at_other * i for i, o in zip(inner, other)])
