"""Proofs that the verdict changes at one algebraic number."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exactgames.approach.decide import decide
from exactgames.checker.reading import Invalid
from exactgames.exact.algebraic import Algebraic
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.rounding import on_grid, simplest_near
from exactgames.exact.vectors import Vector, normalized
from exactgames.exact.words import point
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.model.game import Game
from exactgames.solvers.lp import maximize
from exactgames.thresholds.bracket import Bracket
from exactgames.thresholds.elimination import MAX_MIX_SIZE, Region, TooLarge, critical_values
from exactgames.thresholds.estimate import Estimate
from exactgames.thresholds.family import Array, Family
from exactgames.thresholds.monotone import slacks_are_monotone

_QUICK_SECONDS = 0.1
_RADIUS = Fraction(1, 1024)


class Exact(NamedTuple):
    """A value that is approachable, with values that are not arbitrarily near it; and why."""

    value: Algebraic
    proof: str


def prove_exact(family: Family, bracket: Bracket, deadline: Deadline) -> Exact | None:
    try:
        return _at_approachable_end(family, bracket, deadline) or _by_projection(family, bracket, deadline)
    except (OutOfTime, TooLarge):
        return None


def _at_approachable_end(family: Family, bracket: Bracket, deadline: Deadline) -> Exact | None:
    """One mix and one direction exclude the target at every value just beyond the approachable end."""
    end = bracket.inside.value
    slacks = family.around(end, bracket.outside.value - end)
    for nature in _mixes(bracket):
        against = np.vectorize(from_flint, otypes=[object])(slacks @ np.array(list(map(to_flint, nature))))
        if not family.target.cones and not family.target.matrices:
            multipliers = _linear_multipliers(against, family, deadline)
        else:
            multipliers = _rounded(found.multipliers, found) if (found := bracket.estimate) else ()
        if multipliers and _excludes_at_once(family, against, multipliers):
            side = "above" if bracket.outward > 0 else "below"
            return Exact(
                Algebraic.rational(end),
                f"the target is approachable there, and Nature's mix {point(nature)} excludes it at "
                f"every value just {side}",
            )
    return None


def _mixes(bracket: Bracket) -> Iterator[Vector]:
    if bracket.outside.decision.nature:
        yield bracket.outside.decision.nature
    if found := bracket.estimate:
        yield normalized([max(weight, Fraction(0)) for weight in _rounded(found.nature, found)])


def _rounded(values: Sequence[Fraction], found: Estimate) -> Vector:
    """Simple fractions in the same ratios, as far as the estimate can tell."""
    largest = max(map(abs, values)) or 1
    return simplest_near([value / largest for value in values], int(1 / found.error).bit_length() * 7 // 8)


def _linear_multipliers(against: Array, family: Family, deadline: Deadline) -> Vector:
    """Weights that separate weakly at the approachable end and strictly at the other, if there are any."""
    lifts = [list(map(from_flint, column)) for column in (*family.lifts.T, *-family.lifts.T)]
    weak, strict = [*against[0].T.tolist(), *lifts], against.sum(0).T.tolist()
    bounds = [0] * len(weak) + [-1] * len(strict)
    return maximize([0] * against.shape[1], weak + strict, bounds, deadline=deadline).point


def _excludes_at_once(family: Family, against: Array, multipliers: Vector) -> bool:
    """A form that is >= 0 on the target is, at each action, a polynomial with a negative lowest term."""
    try:
        family.target.valid_inequality(multipliers)
    except Invalid:
        return False
    polynomials = (np.array(multipliers) @ against).T
    return all(next(filter(None, powers), 0) < 0 for powers in polynomials)


def _by_projection(family: Family, bracket: Bracket, deadline: Deadline) -> Exact | None:
    """The verdict changes in the bracket, and only at a critical value: probe until just one is left."""
    whole = Region(bracket.ends[0].value, bracket.ends[1].value)
    try:
        candidates = critical_values(family, whole, deadline.within(_QUICK_SECONDS))
    except (OutOfTime, TooLarge):
        candidates = critical_values(family, _narrowed(whole, family, bracket, deadline), deadline)
    while True:
        # Exclusion is an open condition, so the change is not at the excludable end.
        candidates = [
            root
            for root in candidates
            if root.compare(bracket.inside.value) != -bracket.outward
            and root.compare(bracket.outside.value) == -bracket.outward
        ]
        if len(candidates) == 1:
            return Exact(
                candidates[0],
                "eliminating Nature's mix gives polynomials at whose roots alone the verdict can change, "
                "and this is their only root between the ends",
            )
        deadline.check()
        if not candidates or bracket.probe(candidates[0].separator(candidates[1])) is None:
            return None


def _narrowed(whole: Region, family: Family, bracket: Bracket, deadline: Deadline) -> Region:
    """Often all the mixes that exclude are near one, and then most minors can be left out.

    The mixes outside a small copy of the simplex lie in prisms, one on each facet. If each prism is answered
    at the excludable end, and the slacks are monotone, then it is answered throughout the bracket.
    """
    excluded = bracket.outside.decision
    size, mixes = len(excluded.game.columns), list(_mixes(bracket))
    if not (1 < size <= MAX_MIX_SIZE and mixes and slacks_are_monotone(family, whole.low, whole.high)):
        return whole
    center = normalized(on_grid(mixes[-1], 20))
    corners = [tuple(Fraction(i == b) for i in range(size)) for b in range(size)]
    inner = [tuple(c + _RADIUS * (e - c) for c, e in zip(center, corner)) for corner in corners]
    for b in (b for b in range(size) if center[b]):  # the other prisms are flat
        columns = [
            excluded.game.against(layer[j]) for layer in (corners, inner) for j in range(size) if j != b
        ]
        if not decide(
            Game(list(zip(*columns))), excluded.target, time_limit=deadline.remaining / 2
        ).approachable:
            return whole
    return whole._replace(center=center, radius=_RADIUS)
