"""The nearest point of a polyhedral cone."""

from collections.abc import Sequence
from fractions import Fraction

from exactgames.exact.linear import solve
from exactgames.exact.vectors import Rational, dot, primitive


def nearest_combination(rays: Sequence[Sequence[Rational]], goal: Sequence[Rational]) -> dict[int, Fraction]:
    """The positive weights, by index, of the point of cone(rays) nearest to `goal` (Lawson and Hanson 1974)."""
    weights: dict[int, Fraction] = {}
    while True:
        residual = primitive(
            [g - sum(w * rays[k][i] for k, w in weights.items()) for i, g in enumerate(goal)]
        )
        gains = [dot(ray, residual) for ray in rays]
        if max(gains, default=0) <= 0:
            return weights
        weights[gains.index(max(gains))] = Fraction(0)
        while True:
            used = [rays[k] for k in weights]
            best = solve([[dot(r, s) for s in used] for r in used], [dot(ray, goal) for ray in used])
            assert best is not None  # normal equations always have a solution
            # Walk towards the unconstrained optimum, and drop the weights that reach zero first.
            step = min((w / (w - b) for w, b in zip(weights.values(), best) if b < 0), default=1)
            weights = {k: moved for (k, w), b in zip(weights.items(), best) if (moved := w + step * (b - w))}
            if step == 1:
                break
