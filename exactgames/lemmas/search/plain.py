"""An identity of squares for a plain polynomial, for searches whose certificates are not those of lemmas.

Such a search is in a hurry, and its polynomials may have a hairline of room. So there is one program, in the
polynomial's own degrees, and exact pivoting takes over where floats fail.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from flint import fmpq_mpoly

from exactgames.checker.lemma.facts import Context
from exactgames.exact.linear import to_flint
from exactgames.exact.polynomials import from_mpoly
from exactgames.exact.vectors import Rational
from exactgames.lemmas.search.linear import forced, usual_squares, weigh
from exactgames.lemmas.search.program import (
    BlockSquare,
    Decomposition,
    Element,
    Level,
    Program,
    ProgramTooLarge,
    Shapes,
)
from exactgames.lemmas.search.system import System
from exactgames.lemmas.search.trees import term_of
from exactgames.limits.deadline import Deadline
from exactgames.solvers.lp import maximize

_MOST_PRODUCTS = 12_000  # with more, building the program takes seconds
_SECONDS_FOR_SEMIDEFINITE = 5.0  # with less time left, importing cvxpy would take too much of it


class WeightedSquare(NamedTuple):
    """weight·root², where the weight is known not to be negative."""

    weight: fmpq_mpoly
    root: fmpq_mpoly


def as_squares(
    polynomial: fmpq_mpoly,
    forms: Sequence[fmpq_mpoly],
    deadline: Deadline,
    suggestions: Iterable[Sequence[fmpq_mpoly]] = ((),),
) -> list[WeightedSquare] | None:
    """Terms that add up to the polynomial, each weight a positive multiple of a product of the forms; or None.

    Each of the `suggestions` is a set of polynomials whose squares, times those of monomials, may be enough.
    """
    ring = polynomial.context()
    context = Context(dict.fromkeys(ring.names(), "numbers"))
    for name in ring.names():  # so that the atoms are in the order of the variables
        context.translate(name)
    goal, *facts = ((">=", term_of(context, from_mpoly(p)), 0) for p in (polynomial, *forms))
    context.assume(("and", *facts))
    shapes = Shapes(system := System(context, goal))
    level = Level(int(polynomial.total_degree()), is_capped=True, most_products=_MOST_PRODUCTS)
    try:
        program = Program(shapes, level)
    except ProgramTooLarge:
        return None

    def term(weight: Fraction, square: BlockSquare) -> WeightedSquare:
        block = square.block
        factors = (system.inequalities[k].polynomial for k in block.factors)
        root = {shapes.unpack(block.basis[i][0]): to_flint(c) for i, c in square.combination.items()}
        return WeightedSquare(
            prod(factors, start=ring.constant(to_flint(weight * block.scale))), ring.from_dict(root)
        )

    if not any(block.has_goal for block in program.blocks):
        return None
    for solution in filter(None, _solutions(program, suggestions, deadline)):
        terms = [term(weight, square) for weight, square in solution.squares if not square.block.has_goal]
        if total := sum(weight * root**2 for weight, root in terms):  # a positive multiple of the polynomial
            scale = polynomial.leading_coefficient() / total.leading_coefficient()
            return [WeightedSquare(scale * weight, root) for weight, root in terms]
    return None


def _solutions(
    program: Program, suggestions: Iterable[Sequence[fmpq_mpoly]], deadline: Deadline
) -> Iterator[Decomposition | None]:
    for roots in suggestions:
        deadline.check()
        written: list[dict[Element, Rational]] = [
            {(m, None): c for m, c in program.shapes.column(root).items()} for root in roots
        ]
        yield weigh(program, usual_squares(program, written), deadline)
        # With more squares than are needed, the basis that floats guess is seldom exactly feasible.
        yield _weigh_exactly(program, usual_squares(program, written, with_pairs=False), deadline)
    yield forced(program)
    if deadline.remaining > _SECONDS_FOR_SEMIDEFINITE:
        from exactgames.lemmas.search.semidefinite import solve_exactly

        yield solve_exactly(program, deadline)


def _weigh_exactly(
    program: Program, squares: Sequence[BlockSquare], deadline: Deadline
) -> Decomposition | None:
    """The goal is scaled to size 1. A square that is a single monomial is the slack of that monomial's row."""
    goal = next(square for square in squares if square.block.has_goal)
    unit = Fraction(1) / max(max(c, -c) for c in goal.block.polynomial.values())
    bounds = {m: -c * unit for m, c in program.expanded(goal).items()}
    rows: dict[int, dict[int, Rational]] = {m: {} for m in bounds}
    slacks: dict[int, tuple[BlockSquare, Rational]] = {}
    unknowns: list[BlockSquare] = []
    for square in (square for square in squares if square is not goal):
        column = program.expanded(square)
        if len(column) == 1 and min(column.values()) > 0:
            slacks[min(column)] = square, min(column.values())
            continue
        for m, c in column.items():
            rows.setdefault(m, {})[len(unknowns)] = c
        unknowns.append(square)
    sides = [(m, sign) for m in rows for sign in ((1,) if m in slacks else (1, -1))]
    found = maximize(
        [0] * len(unknowns),
        [{j: sign * c for j, c in rows[m].items()} for m, sign in sides],
        [sign * bounds.get(m, 0) for m, sign in sides],
        deadline=deadline,
        give_up=True,
    )
    if found.status != "optimal":
        return None
    weighted = [(unit, goal), *zip(found.point, unknowns)]
    for m, (square, c) in slacks.items():
        used = sum(entry * found.point[j] for j, entry in rows.get(m, {}).items())
        weighted.append((Fraction(bounds.get(m, 0) - used) / c, square))
    return Decomposition([(weight, square) for weight, square in weighted if weight], ())
