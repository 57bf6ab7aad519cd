"""Proofs that the verdict changes at most once on an interval."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb
from typing import Any

from flint import fmpq, fmpq_poly

from exactgames.exact.errors import InputError
from exactgames.exact.linear import from_flint, to_flint
from exactgames.exact.polynomials import atoms
from exactgames.problems.problem import Problem
from exactgames.thresholds.family import ConvexFamily, payoffs_move


def monotonicity(
    problem: Problem,
    name: str,
    family: ConvexFamily | None,
    ends: tuple[Fraction, Fraction],
    approachable: bool,
) -> str | None:
    """Why the verdict is monotone between the ends, or None. `approachable` is whether it is so at an end."""
    if family and slacks_are_monotone(family, *ends):
        return f"as {name} moves one way, the payoffs only move deeper into the target"
    if family and approachable and _only_translates(family):
        return f"the target is convex in the payoff and {name} together"
    if not problem.reduction and _targets_are_nested(problem, name, *ends):
        return "the targets are nested"
    return None


def _slope_controls(powers: Sequence[Any]) -> list[Any]:
    """Bernstein coefficients of the derivative of Σ powers[j]·s^j: on [0, 1] it stays in their hull."""
    slopes = [power * j for j, power in enumerate(powers)][1:]
    n = len(slopes) - 1
    return [sum(slopes[j] * fmpq(comb(i, j), comb(n, j)) for j in range(i + 1)) for i in range(n + 1)]


def slacks_are_monotone(family: ConvexFamily, low: Fraction, high: Fraction) -> bool:
    """The derivative of the slacks lies in the cone K, or its opposite does."""
    controls = _slope_controls(list(family.around(low, high - low)))
    slopes = {tuple(pair) for control in controls for pair in control.reshape(len(control), -1).T}
    return any(
        all(family.target.in_cone([sign * from_flint(entry) for entry in slope]) for slope in slopes)
        for sign in (1, -1)
    )


def _only_translates(family: ConvexFamily) -> bool:
    """If t adds one vector to every pair's slacks, the replies to y at two values mix into one in between."""
    slope = family.slacks[1]
    return len(family.slacks) == 2 and bool((slope == slope[:, :1, :1]).all())


def _targets_are_nested(problem: Problem, name: str, low: Fraction, high: Fraction) -> bool:
    """The payoffs stand still, and each inequality is p(z) + f(t) >= 0 with all the f moving one way."""
    try:
        if payoffs_move(problem, name):
            return False
        condition = problem.joint_condition(name)
    except InputError:
        return False
    slopes = []
    for atom in atoms(condition):
        moving = [(powers, weight) for powers, weight in atom.polynomial.terms() if powers[-1]]
        if moving and (atom.relation == "=" or any(any(powers[:-1]) for powers, _ in moving)):
            return False
        t = fmpq_poly([to_flint(low), to_flint(high - low)])
        slopes += _slope_controls(sum((w * t ** int(powers[-1]) for powers, w in moving), 0 * t).coeffs())
    return all(slope >= 0 for slope in slopes) or all(slope <= 0 for slope in slopes)
