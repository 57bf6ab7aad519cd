"""The B-set test for a set given by polynomials.

Where no combination of a piece's active gradients vanishes, its proximal normals are the negative
combinations of them (Karush, Kuhn and Tucker). Z3 looks for one without an answer. The other points, the
singular ones, are examined one by one.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, pairwise, product
from math import prod

from flint import fmpq_mpoly

from exactgames.approach.nonconvex.bsets.pairs import failure_at
from exactgames.approach.nonconvex.bsets.rational import rational_points
from exactgames.approach.nonconvex.conditions import Variables, inner, inside, meets_ball, outside
from exactgames.approach.nonconvex.questions import ConvexQuestions, Failure, Holds, Refutation
from exactgames.checker.games import Game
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

_MOST_SINGULAR_POINTS = 12
_MOST_TANGENTS = 8
_MOST_RATIONAL_POINTS = 200
_TINY = Fraction(1, 2**40)


class Roughly(Failure):
    """A failure that Z3 has shown to exist, with its numbers rounded."""


def by_gradients(questions: ConvexQuestions, pieces: Sequence[Piece]) -> Holds | Failure | None:
    """For a set that is not empty. None is undecided."""
    _, columns, d = questions.game.shape
    factored = _irreducible(pieces, d)
    unanswered = satisfy(_unanswered_normal(questions.game, factored), questions.deadline)
    if unanswered.status == "sat":
        near, normal, nature = (unanswered.point[i:j] for i, j in pairwise((0, d, 2 * d, 2 * d + columns)))
        return Roughly(near, _rounded_direction(normal, 2**64), rounded_mix(nature, 2**64))
    singular = _singular_points(questions, pieces, factored)
    return None if unanswered.status == "unknown" and isinstance(singular, Holds) else singular


def failure_near(questions: ConvexQuestions, pieces: Sequence[Piece], near: Vector) -> Failure | None:
    """A failure at a rational point, looked for around a point that is known roughly."""
    factored = _irreducible(pieces, len(near))
    points = islice(rational_points(factored, near, questions.deadline), _MOST_RATIONAL_POINTS)
    return next(filter(None, (failure_at(questions, factored, e) for e in points)), None)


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


def _unanswered_normal(game: Game, pieces: Sequence[Piece]) -> Condition:
    """The first variables are e; then come p, y and the multipliers of each piece."""
    _, columns, d = game.shape
    counts = [sum(1 for _ in _signed(piece)) for piece in pieces]
    variables = iter(ring(2 * d + columns + sum(counts)).gens())
    e, p, y, *multipliers = (list(islice(variables, count)) for count in (d, d, columns, *counts))

    def excess(g: Sequence[int]) -> fmpq_mpoly:
        return inner(p, [entry - game.denominator * variable for entry, variable in zip(g, e)])

    is_mix = [*map(Atom, y), Atom(sum(y[1:], y[0]) - 1, "=")]
    no_answer = [Atom(inner(y, list(map(excess, row))), ">") for row in game.payoffs]
    is_normal = [
        Or([outside([piece], e), _combination(piece, e, weights, [-entry for entry in p])])
        for piece, weights in zip(pieces, multipliers)
    ]
    return And([inside(pieces, e), *is_normal, *is_mix, *no_answer])


def _singular_points(
    questions: ConvexQuestions, pieces: Sequence[Piece], factored: Sequence[Piece]
) -> Holds | Failure | None:
    """Examine the points at which a combination of active gradients, not all of affine forms, vanishes."""
    d = questions.game.shape[2]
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
        status, found = satisfy(And(conditions), questions.deadline)
        if status != "sat":
            return Holds(None) if is_settled and status == "unsat" else None
        point = found[:d]
        if not any(piece.contains(point) for piece in pieces):
            return None
        answer = _at_singular_point(questions, pieces, point)
        if isinstance(answer, Failure):
            return answer
        is_settled &= answer is not None
        conditions.append(Or([Atom(s * (v - to_flint(c)), ">") for v, c in zip(e, point) for s in (1, -1)]))
    return None


def _at_singular_point(
    questions: ConvexQuestions, pieces: Sequence[Piece], e: Vector
) -> Holds | Failure | None:
    """A proximal normal makes no acute angle with a tangent, so collect tangents until that settles it."""
    tangents: list[Form] = []
    for _ in range(_MOST_TANGENTS):
        forms = [primitive([*q, -dot(q, e)]) for q in dual(tangents, len(e))]
        answer = questions.polyhedron(forms)
        if not isinstance(answer, Refutation):
            are_true = all(any(_enters(piece, e, v) for piece in pieces) for v in tangents)
            return Holds(None) if answer is not None and are_true else None
        p = tuple(_TINY * entry / max(map(abs, answer.normal)) for entry in answer.normal)
        status, z = meets_ball(pieces, e, p, questions.deadline)
        if status != "sat":
            return Failure(e, answer.normal, answer.nature) if status == "unsat" else None
        tangents.append(_rounded_direction([a - b for a, b in zip(z, e)], 1000))
    return None


def _rounded_direction(vector: Sequence[Fraction], denominator: int) -> Form:
    largest = max(map(abs, vector)) or 1
    return primitive([(entry / largest).limit_denominator(denominator) for entry in vector])


def _enters(piece: Piece, e: Vector, direction: Form) -> bool:
    """Whether e + t·direction is in the piece for all small t >= 0."""
    on_ray = (substitute(f, list(map(affine, zip(direction, e)))) for f in piece.constraints)
    return all(not f or f[min(f, key=len)] > 0 for f in on_ray)
