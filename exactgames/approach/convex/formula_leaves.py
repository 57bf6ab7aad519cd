"""Polynomial responses, for cells on which the margin reaches zero."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from flint import fmpq_mpoly

from exactgames.approach.convex.formulas import Formula, Frame, Replies, guesses
from exactgames.approach.convex.positivity import Term, decompose
from exactgames.checker.polynomials import MAX_DEGREE
from exactgames.exact.linear import from_flint
from exactgames.exact.polynomials import in_cone
from exactgames.exact.result import Json
from exactgames.exact.rounding import on_grid
from exactgames.exact.vectors import Rational
from exactgames.exact.words import text


def formula_step(frame: Frame, replies: Replies, summit: Sequence[Rational], *, exact: bool) -> Json | None:
    """A proof step for the cell, whose tightest point has the coordinates `summit`, exactly or not."""
    # Near the summit, but off every wall through it.
    offsets = [Fraction(37 + (i + 2) ** 3 % 29, 1024 * len(summit)) for i in range(len(summit))]
    sample = [weight + offset for weight, offset in zip(on_grid(summit, 8), offsets)]
    for formula in guesses(frame, replies, sample):
        if step := _prove(frame, formula, summit if exact else None):
            return step
    return None


def _prove(frame: Frame, formula: Formula, zero: Sequence[Rational] | None) -> Json | None:
    side = frame.side
    if side.constraints.matrices or 2 * max(p.total_degree() for p in formula.mix) + 2 > MAX_DEGREE:
        return None
    values = [frame.combine(row, [*formula.mix, *formula.lift]) for row in frame.rows]
    conditions = [*formula.mix, *(atom.polynomial for atom in in_cone(side.constraints, values))]
    proved: dict[str, list[Term] | None] = {}
    terms = []
    for number, condition in enumerate(conditions):
        scale = max(map(abs, condition.coeffs()), default=1)
        if (key := str(condition / scale)) not in proved:  # equalised constraints repeat one polynomial
            proved[key] = decompose(condition / scale, zero, frame.deadline)
        if (found := proved[key]) is None:
            return None
        terms += [
            {"condition": number, "weight": _written(frame, scale * weight), "square": _written(frame, root)}
            for weight, root in found
            if not root.is_constant()
        ]
    step = {"rule": "polynomial", "response": [_written(frame, p) for p in formula.mix], "terms": terms}
    return step | {"auxiliary": [_written(frame, p) for p in formula.lift]} if formula.lift else step


def _written(frame: Frame, polynomial: fmpq_mpoly) -> list[list[object]]:
    """The polynomial in the checker's coordinates, which weigh the vertices as they stand."""
    written: list[list[object]] = []
    for exponents, coefficient in polynomial.terms():
        factors = [i for i, power in enumerate(exponents) for _ in range(power)]
        written.append(
            [
                text(from_flint(coefficient) * prod(frame.masses[i] for i in factors)),
                [frame.places[i] for i in factors],
            ]
        )
    return written
