"""Sets given by polynomials, as questions for Z3."""

from collections.abc import Sequence

from flint import fmpq_mpoly

from exactgames.checker.pieces import Piece
from exactgames.exact.linear import to_flint
from exactgames.exact.polynomials import And, Atom, Condition, Or, ring, to_mpoly
from exactgames.exact.vectors import Rational, dot
from exactgames.limits.deadline import Deadline
from exactgames.solvers.z3 import Z3Result, satisfy

Variables = Sequence[fmpq_mpoly]


def inside(pieces: Sequence[Piece], z: Variables) -> Condition:
    return Or([And([Atom(to_mpoly(f, z)) for f in piece.constraints]) for piece in pieces])


def outside(pieces: Sequence[Piece], z: Variables) -> Condition:
    return And([Or([Atom(-to_mpoly(f, z), ">") for f in piece.constraints]) for piece in pieces])


def meets_ball(
    pieces: Sequence[Piece], e: Sequence[Rational], p: Sequence[Rational], deadline: Deadline
) -> Z3Result:
    """A point of the set in the open ball of centre e + p and radius |p|."""
    z = ring(len(e)).gens()
    offset = [variable - to_flint(a + b) for variable, a, b in zip(z, e, p)]
    in_ball = Atom(to_flint(dot(p, p)) - inner(offset, offset), ">")
    return satisfy(And([inside(pieces, z), in_ball]), deadline)


def sticks_out(
    inner_pieces: Sequence[Piece], pieces: Sequence[Piece], d: int, deadline: Deadline
) -> Z3Result:
    """A point of the first union that is not in the second."""
    z = ring(d).gens()
    return satisfy(And([inside(inner_pieces, z), outside(pieces, z)]), deadline)


def inner(left: Variables, right: Variables) -> fmpq_mpoly:
    first, *others = (a * b for a, b in zip(left, right))
    return sum(others, first)
