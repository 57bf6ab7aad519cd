"""Zero, constant and repeated constraints, which only a set's own constructor lets in."""

from fractions import Fraction
from itertools import product
from math import prod

import z3
from hypothesis import given, strategies as st

from exactgames import Polyhedron, PolynomialSet, box, bset, intersect, union
from exactgames.approach.nonconvex.bsets.gradients import _factored
from exactgames.approach.nonconvex.pieces import inside, outside
from exactgames.checker import polynomials
from exactgames.checker.pieces import Piece
from exactgames.checker.sets import Cone, Conic
from exactgames.exact.polynomials import And, Or, in_cone, ring
from exactgames.solvers import z3 as solver

FACTORS = st.sampled_from(
    [{}, {(): -1}, {(): 2}, {(0,): 1}, {(0,): -1}, {(1,): 1, (): -1}, {(0, 1): 1, (): 1}]
)
POLYNOMIALS = st.lists(FACTORS, min_size=1, max_size=3).map(lambda factors: polynomials.product(*factors))
FORMS = st.sampled_from([(0, 0, 0), (0, 0, 1), (0, 0, -1), (1, 0, 0), (-1, 0, 0), (2, 2, 2)])
PIECES = st.lists(
    st.builds(Piece, st.lists(FORMS, max_size=2).map(tuple), st.lists(POLYNOMIALS, max_size=3).map(tuple)),
    min_size=1,
    max_size=2,
)
POINTS = list(product([-1, 0, 1, Fraction(3, 2)], repeat=2))


def holds(pieces, z):
    return any(
        all(a * z[0] + b * z[1] + c >= 0 for a, b, c in piece.inequalities)
        and all(sum(w * prod(z[i] for i in m) for m, w in f.items()) >= 0 for f in piece.polynomials)
        for piece in pieces
    )


def by_z3(condition):
    """The points at which the text that Z3 is sent is true."""
    names = {f"v{i}": z3.Real(f"v{i}") for i in range(2)}
    (formula,) = z3.parse_smt2_string(f"(assert {solver._condition(condition)})", decls=names)
    at = (z3.substitute(formula, *zip(names.values(), map(z3.RealVal, z))) for z in POINTS)
    return [z3.is_true(z3.simplify(value)) for value in at]


@given(PIECES)
def test_every_encoding_is_the_set(pieces):
    expected, z = [holds(pieces, point) for point in POINTS], ring(2).gens()
    assert by_z3(inside(pieces, z)) == expected
    assert by_z3(outside(pieces, z)) == [not member for member in expected]
    assert by_z3(Or([_factored(piece, 2) for piece in pieces])) == expected
    target = PolynomialSet(2, tuple(pieces))
    for same in (target, union(target, target), intersect(target, box([-2, -2], [2, 2]))):
        assert [point in same for point in POINTS] == expected


def test_a_zero_form_does_not_empty_its_piece():
    game = [[(2, -2), (-2, 1)], [(0, -1), (2, 0)], [(2, 1), (0, -2)]]
    hyperbola = {(0, 1): 2, (): 1}
    for piece in (
        Piece(((0, 0, 0),), (hyperbola,)),
        Piece((), (hyperbola, {})),
        Piece((), (hyperbola, {(1,): 0})),
    ):
        assert bset(game, PolynomialSet(2, (piece,))).b_set is False
    assert [5] in union(Polyhedron(1, ((0, 0), (1, -4))), box(upper=0))


@given(st.lists(FORMS, min_size=7, max_size=7))
def test_cones_and_matrices_with_degenerate_forms(forms):
    left, right, term, a, b, c, flat = forms
    conic = Conic(2, (flat,), 0, (Cone(left, right, (2,), (term,)),), (((a, b), (b, c)),))

    def expected(z):
        left, right, term, a, b, c, flat = (p * z[0] + q * z[1] + r for p, q, r in forms)
        return min(flat, left, right, left * right - 2 * term**2, a, c, a * c - b * b) >= 0

    u, v = ring(2).gens()
    values = [p * u + q * v + r for p, q, r in conic.forms]
    assert by_z3(And(in_cone(conic, values))) == list(map(expected, POINTS))
