"""Newton's method on the conditions that hold at a threshold. It only proposes: `decide` has the last word.

At a threshold t, mixes x and y and multipliers w form a saddle point of w·S(x, y, t) with value 0, and the
slacks S(x, y, t) are complementary to w. Each complementary pair (a, b) becomes the equation
a + b − √(a² + b²) = 0 of Fischer and Burmeister, so no active set has to be guessed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import fmpq

from exactgames.exact.linear import from_flint
from exactgames.exact.vectors import Vector
from exactgames.limits.deadline import Deadline
from exactgames.thresholds.family import Array, ConvexFamily

_FINEST = Fraction(1, 10**250)  # residuals pass through floats, which end not far below this
_MAX_UNKNOWNS = 1000  # each step takes a dense singular value decomposition
_REACH = 10  # the larger the problem, the narrower the bracket must be for its mix to be a good start
_MAX_STEPS, _MOST_DAMPING = 120, 1e8  # beyond either the descent has stalled
_ROUGH_ACCURACY, _FLOAT_ACCURACY = 1e-6, 1e-13  # enough for a start; the best that floats can do
_COMPLEX_STEP = 1e-30  # its square is lost in rounding

_to_exact = np.frompyfunc(lambda value: fmpq(*float(value).as_integer_ratio()), 1, 1)


class Estimate(NamedTuple):
    """A likely threshold, good to about `error`, with Nature's mix and the multipliers there."""

    value: Fraction
    error: Fraction
    nature: Vector
    multipliers: Vector


@dataclass(frozen=True)
class _System:
    """The conditions, in floats or in fractions. A state is (x, y, multipliers, u, two values, t).

    The constraints are that the first `linear` slacks s are >= 0, and s·Q·s/(axis·s) >= 0 for each of
    `cones`: unlike s·Q·s alone, that quotient is concave. The values are what the best row and the worst
    column get. Both end at 0, but leaving them free keeps the method from stalling.
    """

    slacks: Array
    lifts: Array
    linear: int
    cones: Sequence[tuple[Array, Array]]

    def in_floats(self) -> "_System":
        cones = [(quadric.astype(float), axis.astype(float)) for quadric, axis in self.cones]
        return _System(self.slacks.astype(float), self.lifts.astype(float), self.linear, cones)

    @property
    def sizes(self) -> list[int]:
        return [*self.slacks.shape[2:], self.linear + len(self.cones), self.lifts.shape[1], 1, 1, 1]

    def evaluate(self, states: Array) -> tuple[Array, Array, Array]:
        """For each state: what is complementary to (x, y, multipliers), what must vanish, and w."""
        x, y, weights, u, best, worst, t = np.split(states, np.cumsum(self.sizes[:-1]), axis=1)
        against = np.tensordot(y, self.slacks, (1, 3))
        powers = np.hstack([t**j for j in range(len(self.slacks))])
        by_row = np.einsum("nj,njka->nka", powers, against)
        by_column = np.einsum("nj,njkb->nkb", powers, np.tensordot(x, self.slacks, (1, 2)))
        rates = np.hstack([j * t ** max(j - 1, 0) for j in range(len(self.slacks))])
        slope = np.einsum("nj,njk->nk", rates, np.einsum("njka,na->njk", against, x))
        slack = np.einsum("nka,na->nk", by_row, x) + u @ self.lifts.T
        w = 0 * slack
        w[:, : self.linear] = weights[:, : self.linear]
        constraints = [slack[:, : self.linear]]
        for j, (quadric, axis) in enumerate(self.cones, self.linear):
            gradient, height = slack @ quadric, (slack @ axis)[:, None]
            constraints.append(quotient := (gradient * slack).sum(1, keepdims=True) / height)
            w += weights[:, [j]] * (2 * gradient - quotient * axis) / height
        regrets = [best - np.einsum("nk,nka->na", w, by_row), np.einsum("nk,nkb->nb", w, by_column) - worst]
        totals = [part.sum(1, keepdims=True) - 1 for part in (x, y, w * slope)]
        return np.hstack([*regrets, *constraints]), np.hstack([*totals, w @ self.lifts]), w

    def residual(self, state: Array) -> tuple[Array, Array, Array]:
        """The equations' values, and the derivatives of each Fischer–Burmeister term in its two arguments."""
        partners, equations, _ = self.evaluate(state[None])
        a, b = state[: partners.size].astype(float), partners[0].astype(float)
        length = np.maximum(np.hypot(a, b), np.finfo(float).tiny)
        # Where a + b > 0 the plain formula cancels.
        terms = np.where(a + b > 0, 2 * a * (b / (np.abs(a + b) + length)), a + b - length)
        return np.concatenate([terms, equations[0].astype(float)]), 1 - a / length, 1 - b / length

    def jacobian(self, state: Array, in_first: Array, in_second: Array) -> Array:
        """Everything is polynomial, so a tiny imaginary step gives derivatives to the last digit."""
        partners, equations, _ = self.evaluate(state + 1j * _COMPLEX_STEP * np.eye(len(state)))
        pairs = in_second[:, None] * partners.imag.T / _COMPLEX_STEP
        pairs[np.diag_indices(len(pairs))] += in_first
        return np.vstack([pairs, equations.imag.T / _COMPLEX_STEP])


def estimate(
    family: ConvexFamily,
    nature: Vector,
    start: Fraction,
    towards: Fraction,
    error: Fraction,
    deadline: Deadline,
) -> Estimate | None:
    """Follow the mix `nature`, which excludes at `start`, to a nearby threshold on the side of `towards`."""
    if family.target.matrices or sum(family.slacks.shape[1:]) + family.lifts.shape[1] > _MAX_UNKNOWNS:
        return None
    exact, scales, unit = _scaled(family, start, towards)
    if abs((towards - start) / unit) * sum(exact.sizes) > _REACH:
        return None
    try:
        with np.errstate(all="ignore"):
            rough = exact.in_floats()
            if (state := _converge(rough, nature, deadline)) is None:
                return None
            state, reached = _polish(exact, rough, state, float(max(error / abs(unit), _FINEST)), deadline)
    except (ArithmeticError, np.linalg.LinAlgError):
        return None
    rows, columns = exact.sizes[:2]
    multipliers = exact.evaluate(state[None])[2][0] / scales
    return Estimate(
        start + unit * from_flint(state[-1]),
        abs(unit) * Fraction(reached),
        tuple(map(from_flint, state[rows : rows + columns])),
        tuple(map(from_flint, multipliers)),
    )


def _scaled(family: ConvexFamily, start: Fraction, towards: Fraction) -> tuple[_System, Array, Fraction]:
    """The system with each form, and the parameter, in units that make the entries about 1; and the units."""
    slacks, target = family.around(start, towards - start), family.target
    sizes = np.hstack([slacks[0].reshape(len(family.lifts), -1), family.lifts])
    scales = np.array([max(map(abs, row)) or fmpq(1) for row in sizes])
    slacks = slacks / scales[:, None, None]
    stretch = 1 / (max(map(abs, slacks[1].flat)) or fmpq(1))
    slacks = np.array([layer * stretch**j for j, layer in enumerate(slacks)])
    linear, cones, _ = target.blocks(range(len(target.forms)))
    quadrics = []
    for cone, (left, right, *terms) in zip(target.cones, cones):
        quadric = np.full((len(scales), len(scales)), fmpq())
        quadric[left, right] = quadric[right, left] = scales[left] * scales[right] / 2
        quadric[terms, terms] = [-weight * scales[k] ** 2 for weight, k in zip(cone.weights, terms)]
        axis = np.array([fmpq(k in (left, right), 2) for k in range(len(scales))])
        quadrics.append((quadric / quadric[left, right], axis))
    system = _System(slacks, family.lifts / scales[:, None], len(linear), quadrics)
    return system, scales, (towards - start) * from_flint(stretch)


def _converge(system: _System, nature: Vector, deadline: Deadline) -> Array | None:
    """First find the best reply to the given mix, which is a convex problem; then let the mix move."""
    rows, columns, constraints, auxiliary, *_ = system.sizes
    x, weights = np.full(rows, 1 / rows), np.full(constraints, 1 / max(constraints, 1))
    state = np.concatenate([x, np.array(nature, dtype=float), weights, np.zeros(auxiliary + 3)])
    state, _ = _descend(system, state, range(rows, rows + columns), _ROUGH_ACCURACY, deadline)
    state, size = _descend(system, state, range(0), _FLOAT_ACCURACY, deadline)
    return state if size < _FLOAT_ACCURACY**0.5 else None


def _descend(
    system: _System, state: Array, frozen: range, accuracy: float, deadline: Deadline
) -> tuple[Array, float]:
    """Levenberg and Marquardt's method, without the unknowns in `frozen` and their complementary pairs."""

    def size(values: Array) -> float:
        return float(np.linalg.norm(np.delete(values, frozen)))

    (values, *derivatives), damping = system.residual(state), 1.0
    for _ in range(_MAX_STEPS):
        if size(values) < accuracy or not deadline.remaining:
            break
        jacobian = system.jacobian(state, *derivatives)
        jacobian[frozen, :] = jacobian[:, frozen] = 0
        left, singular, right = np.linalg.svd(jacobian, full_matrices=False)
        while True:
            moved = state - (values @ left * singular / (singular**2 + damping * size(values))) @ right
            if size((trial := system.residual(moved))[0]) < size(values):
                break
            if (damping := damping * 8) > _MOST_DAMPING:
                return state, size(values)
        state, (values, *derivatives), damping = moved, trial, damping / 8
    return state, size(values)


def _polish(
    exact: _System, rough: _System, state: Array, accuracy: float, deadline: Deadline
) -> tuple[Array, float]:
    """With exact residuals, each step in floats gains about ten digits. Returns the accuracy too."""
    state = _to_exact(state)
    values, *derivatives = exact.residual(state)
    while (size := float(abs(values).max())) > accuracy and deadline.remaining:
        jacobian = rough.jacobian(state.astype(float), *derivatives)
        moved = state - _to_exact(np.linalg.lstsq(jacobian, values / size, rcond=1e-9)[0] * size)
        trial = exact.residual(moved)
        if not abs(trial[0]).max() < size / 2:
            break
        state, (values, *derivatives) = moved, trial
    return state, 1000 * max(size, accuracy)
