"""Proofs that the verdict changes at one algebraic number: the approachable end, or the only critical value."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from exactgames.approach.bracket import Bracket
from exactgames.approach.decide import decide
from exactgames.approach.decision import Decision
from exactgames.checker.reading import Invalid
from exactgames.exact.algebraic import Algebraic
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.rounding import on_grid, simplest_near
from exactgames.exact.vectors import Vector, normalized
from exactgames.exact.words import point
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.model.game import Game
from exactgames.solvers.lp import maximize
from exactgames.thresholds.elimination import MAX_MIX_SIZE, ExclusionRegion, TooLarge, critical_values
from exactgames.thresholds.estimate import Estimate
from exactgames.thresholds.family import Array, ConvexFamily
from exactgames.thresholds.monotone import slacks_are_monotone

_QUICK_SECONDS = 0.1  # an elimination that takes longer is worth confining to few mixes first
_RADIUS = Fraction(1, 1024)  # of that set of mixes: few minors vanish in it, yet the rest is easy to cover


class ExactThreshold(NamedTuple):
    """A value that is approachable, with values that are not arbitrarily near it; and why."""

    value: Algebraic
    proof: str


def prove_exact(
    family: ConvexFamily, bracket: Bracket[Decision], found: Estimate | None, deadline: Deadline
) -> ExactThreshold | None:
    """`found` is the last estimate, whose mix and multipliers are tried beside those of the excludable end."""
    mixes = [nature] if (nature := bracket.outside.decision.nature) else []
    if found:
        mixes.append(normalized([max(weight, Fraction(0)) for weight in _rounded(found.nature, found)]))
    multipliers = _rounded(found.multipliers, found) if found else ()
    with suppress(OutOfTime, TooLarge):
        rational = _at_approachable_end(family, bracket, mixes, multipliers, deadline)
        return rational or _by_elimination(family, bracket, mixes, deadline)
    return None


def _at_approachable_end(
    family: ConvexFamily,
    bracket: Bracket[Decision],
    mixes: list[Vector],
    multipliers: Vector,
    deadline: Deadline,
) -> ExactThreshold | None:
    """One mix and one direction exclude the target at every value just beyond the approachable end."""
    end = bracket.inside.value
    slacks = family.around(end, bracket.outside.value - end)
    for nature in mixes:
        against = np.vectorize(from_flint, otypes=[object])(slacks @ np.array(list(map(to_flint, nature))))
        if not family.target.cones and not family.target.matrices:
            multipliers = _linear_multipliers(against, family, deadline)
        if multipliers and _excludes_at_once(family, against, multipliers):
            side = "above" if bracket.outward > 0 else "below"
            reason = f"Nature's mix {point(nature)} excludes it at every value just {side}"
            return ExactThreshold(Algebraic.rational(end), f"the target is approachable there, and {reason}")
    return None


def _rounded(values: Sequence[Fraction], found: Estimate) -> Vector:
    """Simple fractions in the same ratios, as far as the estimate can tell."""
    largest = max(map(abs, values)) or 1
    return simplest_near([value / largest for value in values], int(1 / found.error).bit_length() * 7 // 8)


def _linear_multipliers(against: Array, family: ConvexFamily, deadline: Deadline) -> Vector:
    """Weights that separate weakly at the approachable end and strictly at the other, if there are any."""
    lifts = [list(map(from_flint, column)) for column in (*family.lifts.T, *-family.lifts.T)]
    weak, strict = [*against[0].T.tolist(), *lifts], against.sum(0).T.tolist()
    bounds = [0] * len(weak) + [-1] * len(strict)
    return maximize([0] * against.shape[1], weak + strict, bounds, deadline=deadline).point


def _excludes_at_once(family: ConvexFamily, against: Array, multipliers: Vector) -> bool:
    """A form that is >= 0 on the target is, at each action, a polynomial with a negative lowest term."""
    try:
        family.target.valid_inequality(multipliers)
    except Invalid:
        return False
    polynomials = (np.array(multipliers) @ against).T
    return all(next(filter(None, powers), 0) < 0 for powers in polynomials)


def _by_elimination(
    family: ConvexFamily, bracket: Bracket[Decision], mixes: list[Vector], deadline: Deadline
) -> ExactThreshold | None:
    """The verdict changes in the bracket, and only at a critical value: probe until just one is left."""
    whole = ExclusionRegion(min(bracket.values), max(bracket.values))
    try:
        candidates = critical_values(family, whole, deadline.within(_QUICK_SECONDS))
    except (OutOfTime, TooLarge):
        region = _narrowed(whole, family, bracket.outside.decision, mixes, deadline)
        candidates = critical_values(family, region, deadline)
    while True:
        # Exclusion is an open condition, so the change is not at the excludable end.
        candidates = [
            root
            for root in candidates
            if root.compare(bracket.inside.value) != -bracket.outward
            and root.compare(bracket.outside.value) == -bracket.outward
        ]
        if len(candidates) == 1:
            return ExactThreshold(
                candidates[0],
                "eliminating Nature's mix gives polynomials at whose roots alone the verdict can change, "
                "and this is their only root between the ends",
            )
        deadline.check()
        if not candidates or bracket.probe(candidates[0].separator(candidates[1])) is None:
            return None


def _narrowed(
    whole: ExclusionRegion, family: ConvexFamily, excluded: Decision, mixes: list[Vector], deadline: Deadline
) -> ExclusionRegion:
    """Often all the mixes that exclude are near one, and then most minors can be left out.

    The mixes outside a small copy of the simplex lie in prisms, one on each facet. If each prism has replies
    at the excludable end, and the slacks are monotone, then it has replies throughout the bracket.
    """
    size = len(excluded.game.columns)
    if not (1 < size <= MAX_MIX_SIZE and mixes and slacks_are_monotone(family, whole.low, whole.high)):
        return whole
    center = normalized(on_grid(mixes[-1], 20))
    corners = [tuple(Fraction(i == b) for i in range(size)) for b in range(size)]
    inner = [tuple(c + _RADIUS * (e - c) for c, e in zip(center, corner)) for corner in corners]
    for b in (b for b in range(size) if center[b]):  # the other prisms are flat
        vertices = [layer[j] for layer in (corners, inner) for j in range(size) if j != b]
        prism = Game(list(zip(*map(excluded.game.against, vertices))))
        if not decide(prism, excluded.target, time_limit=deadline.remaining / 2).approachable:
            return whole
    return whole._replace(center=center, radius=_RADIUS)
