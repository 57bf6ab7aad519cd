"""The B-set test for a set given by polynomials.

Where no combination of a piece's active gradients vanishes, its proximal normals are the negative
combinations of them (Karush, Kuhn and Tucker). Z3 looks for a failing pair among these. The other points,
the singular ones, are examined one by one.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, pairwise, product
from math import prod

from flint import fmpq_mpoly

from exactgames.approach.nonconvex.bsets.pairs import FailingPair, RoundedPair, failing_pair_at, point_in_ball
from exactgames.approach.nonconvex.bsets.rational import rational_points
from exactgames.approach.nonconvex.context import Context, Proved, Refutation
from exactgames.approach.nonconvex.pieces import inside, outside
from exactgames.checker.games import Game as IntegerGame
from exactgames.checker.pieces import Piece, affine, substitute
from exactgames.checker.polynomials import Polynomial, combine
from exactgames.checker.regions import dual
from exactgames.checker.sets import Form
from exactgames.exact.linear import to_flint
from exactgames.exact.mixes import rounded_mix
from exactgames.exact.polynomials import And, Atom, Condition, Or, ring, to_mpoly
from exactgames.exact.vectors import Vector, dot, primitive
from exactgames.sets.combinations import closed_set, pieces_of
from exactgames.solvers.z3 import satisfy

Variables = Sequence[fmpq_mpoly]

# There may be infinitely many of each, so the test gives up after so many.
_MOST_SINGULAR_POINTS, _MOST_TANGENTS, _MOST_RATIONAL_POINTS = 12, 8, 200
_TINY = Fraction(1, 2**40)  # a point of the set this near to e shows the direction of a tangent
_TANGENT_DENOMINATOR = 1000  # coarse, so that the direction is rounded to the exact tangent
_PAIR_DENOMINATOR = 2**64  # fine, so that the rounded pair still leads to a removal


def by_gradients(context: Context) -> Proved | FailingPair | None:
    """For a set that is not empty. None is undecided."""
    _, columns, d = context.game.shape
    factored = _irreducible(context.pieces, d)
    status, found = satisfy(_has_failing_pair(context.game, factored), context.deadline)
    if status == "sat":
        near, p, nature = (found[i:j] for i, j in pairwise((0, d, 2 * d, 2 * d + columns)))
        normal = tuple(map(Fraction, _rounded_direction(p, _PAIR_DENOMINATOR)))
        return RoundedPair(near, normal, rounded_mix(nature, _PAIR_DENOMINATOR))
    singular = _singular_points(context, factored)
    return None if status == "unknown" and isinstance(singular, Proved) else singular


def rational_pair_near(context: Context, near: Vector) -> FailingPair | None:
    """A failing pair at a rational point, looked for around a point that is known roughly."""
    factored = _irreducible(context.pieces, len(near))
    points = islice(rational_points(factored, near, context.deadline), _MOST_RATIONAL_POINTS)
    return next(filter(None, (failing_pair_at(context, factored, e) for e in points)), None)


def _irreducible(pieces: Sequence[Piece], d: int) -> Sequence[Piece]:
    """The same set by the signs of irreducible polynomials, whose gradients vanish less often."""
    return pieces_of(closed_set(d, Or([_factored(piece, d) for piece in pieces])))


def _signed(piece: Piece) -> Iterator[tuple[Polynomial, bool]]:
    """The constraints, each with whether it is an equation; f >= 0 and −f >= 0 come as one."""
    constraints = piece.constraints
    for k, f in enumerate(constraints):
        if (negated := combine([(-1, f)])) not in constraints[:k]:
            yield f, negated in constraints


def _factored(piece: Piece, d: int) -> Condition:
    """A product is >= 0 where a squared factor vanishes, or the signs of the other factors multiply to +."""
    conditions: list[Condition] = []
    for f, is_equation in _signed(piece):
        constant, factors = to_mpoly(f, ring(d).gens()).factor()
        if not constant:  # 0 >= 0 holds everywhere
            continue
        cases: list[Condition] = [Atom(q, "=") for q, power in factors if is_equation or power % 2 == 0]
        odd = [q for q, power in factors if power % 2]
        for signs in () if is_equation else product((1, -1), repeat=len(odd)):
            if constant * prod(signs) > 0:
                cases.append(And([Atom(sign * q) for sign, q in zip(signs, odd)]))
        conditions.append(Or(cases))
    return And(conditions)


def _combination(piece: Piece, e: Variables, weights: Variables, total: Variables) -> Condition:
    """Σ weights[k]·∇f_k(e) = total, with weight only on active constraints, of the right sign."""
    conditions: list[Condition] = []
    slopes = []
    for (written, is_equation), weight in zip(_signed(piece), weights):
        f = to_mpoly(written, e)
        slopes.append([f.derivative(i) for i in range(len(e))])
        if not is_equation:
            conditions += [Atom(weight), Or([Atom(weight, "="), Atom(f, "=")])]
    for i, entry in enumerate(total):
        conditions.append(Atom(sum((w * slope[i] for w, slope in zip(weights, slopes)), -entry), "="))
    return And(conditions)


def _has_failing_pair(game: IntegerGame, pieces: Sequence[Piece]) -> Condition:
    """The first variables are e; then come p, y and the multipliers of each piece."""
    _, columns, d = game.shape
    counts = [sum(1 for _ in _signed(piece)) for piece in pieces]
    variables = iter(ring(2 * d + columns + sum(counts)).gens())
    e, p, y, *multipliers = (list(islice(variables, count)) for count in (d, d, columns, *counts))

    def excess(g: Sequence[int]) -> fmpq_mpoly:
        return _inner(p, [entry - game.denominator * variable for entry, variable in zip(g, e)])

    is_mix = [*map(Atom, y), Atom(sum(y[1:], y[0]) - 1, "=")]
    fails = [Atom(_inner(y, list(map(excess, row))), ">") for row in game.payoffs]
    is_normal = [
        Or([outside([piece], e), _combination(piece, e, weights, [-entry for entry in p])])
        for piece, weights in zip(pieces, multipliers)
    ]
    return And([inside(pieces, e), *is_normal, *is_mix, *fails])


def _singular_points(context: Context, factored: Sequence[Piece]) -> Proved | FailingPair | None:
    """Examine the points at which a combination of active gradients, not all of affine forms, vanishes."""
    d = context.dimension
    variables = ring(d + max((len(piece.constraints) for piece in factored), default=0)).gens()
    e, weights = variables[:d], variables[d:]
    cases = []
    for piece in factored:
        curved = [w for (f, _), w in zip(_signed(piece), weights) if max(map(len, f)) > 1]
        used = Or([Atom(sign * w - 1, "=") for w in curved for sign in (1, -1)])
        cases.append(And([used, inside([piece], e), _combination(piece, e, weights, [0 * v for v in e])]))
    conditions: list[Condition] = [Or(cases)]
    is_settled = True
    for _ in range(_MOST_SINGULAR_POINTS):
        status, found = satisfy(And(conditions), context.deadline)
        if status != "sat":
            return Proved(None) if is_settled and status == "unsat" else None
        point = found[:d]
        if not any(piece.contains(point) for piece in context.pieces):
            return None
        outcome = _at_singular_point(context, point)
        if isinstance(outcome, FailingPair):
            return outcome
        is_settled &= outcome is not None
        conditions.append(Or([Atom(s * (v - to_flint(c)), ">") for v, c in zip(e, point) for s in (1, -1)]))
    return None


def _at_singular_point(context: Context, e: Vector) -> Proved | FailingPair | None:
    """A proximal normal makes no acute angle with a tangent, so collect tangents until that settles it."""
    tangents: list[Form] = []
    for _ in range(_MOST_TANGENTS):
        forms = [primitive([*q, -dot(q, e)]) for q in dual(tangents, len(e))]
        outcome = context.decide_polyhedron(forms)
        if not isinstance(outcome, Refutation):
            are_true = all(any(_enters(piece, e, v) for piece in context.pieces) for v in tangents)
            return Proved(None) if outcome is not None and are_true else None
        p = tuple(_TINY * entry / max(map(abs, outcome.normal)) for entry in outcome.normal)
        status, z = point_in_ball(context.pieces, e, p, context.deadline)
        if status != "sat":
            return FailingPair.of(e, outcome) if status == "unsat" else None
        tangents.append(_rounded_direction([a - b for a, b in zip(z, e)], _TANGENT_DENOMINATOR))
    return None


def _inner(left: Variables, right: Variables) -> fmpq_mpoly:
    first, *others = (a * b for a, b in zip(left, right))
    return sum(others, first)


def _rounded_direction(vector: Sequence[Fraction], denominator: int) -> Form:
    largest = max(map(abs, vector)) or 1
    return primitive([(entry / largest).limit_denominator(denominator) for entry in vector])


def _enters(piece: Piece, e: Vector, direction: Form) -> bool:
    """Whether e + t·direction is in the piece for all small t >= 0."""
    on_ray = (substitute(f, list(map(affine, zip(direction, e)))) for f in piece.constraints)
    return all(not f or f[min(f, key=len)] > 0 for f in on_ray)
