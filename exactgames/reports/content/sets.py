"""Sets as formulas, and their constraints at a point."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from exactgames.checker.pieces import Piece, affine, value_at
from exactgames.checker.polynomials import Polynomial, combine, product
from exactgames.checker.sets import Cone, Conic, Form
from exactgames.exact.vectors import Rational, dot, opposite
from exactgames.reports.content.notation import (
    factor,
    indexed,
    left_out,
    listed,
    number,
    polynomial,
    some,
    vector,
    weighted,
)
from exactgames.reports.document import Block, Display, Inline, Math, Table
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.sets.unions import PolynomialSet

# A definition is cut so that it keeps to a few lines.
_MOST_CONSTRAINTS = 8
_MOST_PIECES = 12
_MOST_TERMS = 30
_NOT_FLAT = ("polynomials", "auxiliary", "cones", "matrices")


class Constraint(NamedTuple):
    """A formula, and a function that writes it with the numbers of a point put in."""

    formula: str
    at: Callable[[Sequence[Rational]], str]


def scale_of(form: Form) -> Fraction:
    """The positive number by which a form is divided to be shown: a lone variable has the coefficient 1."""
    weights = [weight for weight in form[:-1] if weight]
    return Fraction(abs(weights[0]) if len(set(map(abs, weights))) == 1 else 1)


def relation(form: Form, names: Sequence[str], equal: bool = False, at_most: bool = False) -> Constraint:
    """form >= 0, or form = 0, with the constant on the right. It starts with a plus sign unless `at_most`."""
    rising = not at_most and next((weight for weight in form[:-1] if weight), 1) > 0
    *weights, constant = (entry / scale_of(form) * (1 if rising else -1) for entry in form)
    bound = f"{'=' if equal else '≥' if rising else '≤'} {number(-constant)}"
    return Constraint(
        f"{_short(affine([*weights, 0]), names)} {bound}", lambda z: f"{number(dot(weights, z))} {bound}"
    )


def _short(f: Polynomial, names: Sequence[str]) -> str:
    start = polynomial(dict(list(f.items())[:_MOST_TERMS]), names)
    return f"{start} + …" if len(f) > _MOST_TERMS else start


def quadratic(cone: Cone, names: Sequence[str]) -> Constraint:
    """Σ weight·term² <= left·right, scaled so that it starts as u² does."""
    scales = [scale_of(term) for term in cone.terms]
    terms = [affine([entry / scale for entry in term]) for term, scale in zip(cone.terms, scales)]
    unit = Fraction(cone.weights[0] * scales[0] ** 2 if terms else 1)
    weights = [weight * scale**2 / unit for weight, scale in zip(cone.weights, scales)]
    left, right = affine(cone.left), affine(cone.right)
    bound = product(left, right, {(): 1 / unit})
    written = polynomial(bound, names)
    if any(cone.left[:-1]) and any(cone.right[:-1]):
        written = weighted([(1 / unit, f"{factor(left, names)} {factor(right, names)}")])

    def at(z: Sequence[Rational]) -> str:
        squares = sum(weight * value_at(term, z) ** 2 for weight, term in zip(weights, terms))
        return f"{number(squares)} ≤ {number(value_at(bound, z))}"

    squares = weighted((weight, factor(term, names) + "^{2}") for weight, term in zip(weights, terms))
    return Constraint(f"{squares} ≤ {written}", at)


def _matrix(matrix: Sequence[Sequence[Form]], names: Sequence[str]) -> Constraint:
    def written(entry: Callable[[Form], str]) -> str:
        return f"[{', '.join(listed(list(map(entry, row))) for row in matrix)}] ⪰ 0"

    return Constraint(
        written(lambda form: polynomial(affine(form), names)),
        lambda z: written(lambda form: number(dot(form, (*z, 1)))),
    )


def constraints(conic: Conic, names: Sequence[str]) -> Iterator[Constraint]:
    """Those of a convex set, whose auxiliary variables are ξ₁, ξ₂, …"""
    names = [*names, *indexed("ξ", conic.auxiliary)]
    sides = (
        side for cone in conic.cones for side in (cone.left, cone.right) if any(side[:-1]) or side[-1] < 0
    )
    position = {form: k for k, form in enumerate(dict.fromkeys((*conic.inequalities, *sides)))}
    for form, k in position.items():
        if k <= position.get(opposite(form), k):
            yield relation(form, names, opposite(form) in position)
    yield from (quadratic(cone, names) for cone in conic.cones)
    yield from (_matrix(matrix, names) for matrix in conic.matrices)


def formulas(part: Conic | Piece, names: Sequence[str]) -> list[str]:
    if isinstance(part, Conic):
        return [constraint.formula for constraint in constraints(part, names)]
    curved = [
        f"{_short(f, names)} {'=' if negated in part.polynomials else '≥'} 0"
        for k, f in enumerate(part.polynomials)
        if (negated := combine([(-1, f)])) not in part.polynomials[:k]
    ]
    return curved + formulas(Conic(len(names), part.inequalities), names)


def in_line(part: Conic | Piece, names: Sequence[str]) -> Inline:
    """The constraints or, for a segment in the plane or in space, its ends."""
    if len(names) in (2, 3) and not any(getattr(part, curved, None) for curved in _NOT_FLAT):
        few = len(part.inequalities) <= _MOST_CONSTRAINTS
        ends, rays, lines = Polyhedron(len(names), part.inequalities).generators if few else ((), (), ())
        if len(ends) in (1, 2) and not rays and not lines:
            first, *last = (Math(vector(end)) for end in sorted(ends))
            return ["the segment from ", first, " to ", last] if last else ["the point ", first]
    return some(list(map(Math, formulas(part, names)))) if formulas(part, names) else "everywhere"


def definition(letter: str, target: Target, names: Sequence[str]) -> list[Block]:
    """`letter` = the set: on one line if it is short, and else as a table."""
    point = listed(names) if len(names) > 1 else names[0]
    if isinstance(target, PolynomialSet) and len(target.pieces) != 1:
        pieces = target.pieces
        rows = [
            [Math(f"{letter}_{{{k + 1}}}"), in_line(p, names)] for k, p in enumerate(pieces[:_MOST_PIECES])
        ]
        terms = indexed(letter, len(pieces))
        union = " ∪ ".join(terms if len(terms) <= 4 else [terms[0], "…", terms[-1]]) or "∅"
        table = Table(["piece", ["its points ", Math(point)]], rows)
        return [Display(Math(f"{letter} = {union}")), table, *left_out(len(pieces), "pieces", _MOST_PIECES)]
    part = target.pieces[0] if isinstance(target, PolynomialSet) else target
    assert isinstance(part, Conic | Piece)
    written = formulas(part, names)
    shown = r", \quad ".join(
        [*written[:_MOST_CONSTRAINTS], "…"] if len(written) > _MOST_CONSTRAINTS else written
    )
    line: list[Inline] = [Math(f"{letter} = ⦃ {point} {':' if shown else ''} {shown} ⦄")]
    if getattr(part, "auxiliary", 0):
        line += [" for some ", Math("ξ")]
    return [Display(line if line[1:] else line[0]), *left_out(len(written), "constraints", _MOST_CONSTRAINTS)]


def membership(
    heading: Sequence[Inline],
    points: Sequence[tuple[Sequence[Inline], Sequence[Rational]]],
    conic: Conic,
    names: Sequence[str],
) -> Table:
    """Each point after its own cells and, if they are few, with both sides of each constraint there."""
    shown = list(islice(constraints(conic, names), _MOST_CONSTRAINTS + 1))
    shown = [] if conic.auxiliary or len(shown) > _MOST_CONSTRAINTS else shown
    rows = [
        [*cells, Math(vector(z)), *(Math(constraint.at(z)) for constraint in shown)] for cells, z in points
    ]
    return Table([*heading, *(Math(constraint.formula) for constraint in shown)], rows)
