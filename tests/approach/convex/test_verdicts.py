"""Verdicts, against arguments, Z3 and invariances."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest
import z3
from hypothesis import given, settings, strategies as st

from exactgames import Game, ball, decide, halfspaces, hull, load, semidefinite, verify
from exactgames.approach.convex import subdivision
from exactgames.exact.vectors import dot
from tests.approach.convex import families
from tests.approach.convex.families import HAIR
from tests.bench.peers import by_z3, violations
from tests.corpus import corpus

PENNIES = [[1, -1], [-1, 1]]


def verdict(payoffs, target, **options):
    decision = decide(payoffs, target, **options)
    assert decision.evidence == "certificate"
    assert verify(decision.certificate).valid
    assert decision.excludable is not decision.approachable
    return decision.approachable


@corpus("classic/*.json", "random/*.json", "tight/*.json", "curved/*.json")
def test_corpus(path):
    problem = load(path)
    assert verdict(problem.game, problem.target) is problem.expect["approachable"]


@pytest.mark.parametrize("miss", [0, HAIR, -HAIR], ids=["tight", "under", "over"])
@pytest.mark.parametrize(
    "family",
    [
        lambda miss: families.loads([5, 7], miss),
        lambda miss: families.loads([1, 2, 3, 7], miss),
        lambda miss: families.ball_loads(3, miss),
        lambda miss: families.cubed_ball_loads([1, 2], miss),
        lambda miss: families.calibration(families.even_grid(9), Fraction(1, 18) - miss),
        lambda miss: families.calibration(
            [Fraction(k, 7) for k in (0, 1, 3, 4, 5, 7)], Fraction(1, 7) - miss
        ),
        lambda miss: families.tracking(Random(1), 5, miss),
        lambda miss: families.polynomial([1, -6, 7, 6, 1], miss),
        lambda miss: families.brier(7, miss),
    ],
)
def test_families_at_their_threshold(family, miss):
    assert verdict(*family(miss)) is (miss <= 0)


@pytest.mark.parametrize("miss", [HAIR, -HAIR])
def test_irrational_threshold(miss):
    assert verdict(*families.irrational_loads(5, miss)) is (miss < 0)


@pytest.mark.parametrize("level", [0, Fraction(1, 100)])
@pytest.mark.parametrize(
    ("rows", "columns", "swaps"),
    [
        (7, 3, families.external_swaps),
        (15, 15, families.external_swaps),
        (6, 6, families.internal_swaps),
        (3, 5, families.all_swaps),
    ],
)
def test_regret_can_be_avoided(rows, columns, swaps, level):
    assert verdict(*families.regret(families.rewards(Random(rows), rows, columns), swaps(rows), level))


def test_forecasts_on_a_triangle_are_calibrated():
    assert verdict(*families.nearest_forecast(4))


@pytest.mark.parametrize("speed", [1, 3])
def test_two_cones_that_leave_no_room_anywhere(speed):
    """Splitting in proportion to the other machine's job size meets both bounds with equality."""
    jobs = [(0, 0), (0, speed), (1, 0), (1, speed)]
    payoffs = [[[p * (a == 0), q * (a == 1), p, q] for p, q in jobs] for a in (0, 1)]
    target = "z1*(z3 + z4) <= z3*z4 and z2*(z3 + z4) <= z3*z4 and 0 <= z1 <= z3 and 0 <= z2 <= z4"
    assert verdict(payoffs, target)


def test_a_thin_margin_in_six_dimensions_gets_a_formula():
    decision = decide(*families.loads([1] * 6, Fraction(-1, 10**5)))
    assert [step["rule"] for step in decision.certificate["proof"]["steps"]] == ["polynomial"]


def test_a_needle_is_found():
    assert not verdict(*families.needle(Random(2), 6))


@pytest.mark.parametrize(
    ("payoffs", "target", "approachable"),
    [
        (PENNIES, "z1 >= 0", True),
        (PENNIES, "z1 >= 1e-9", False),
        (PENNIES, "z1 >= 1e-30", False),
        (np.array([[2**62, 0], [0, 2**62]]), f"z1 >= {2**61}", True),
        (np.array([[2**62, 0], [0, 2**62]]), f"z1 >= {2**61 + 1}", False),
        ([["1e-400", 0], [0, "1e-400"]], "z1 >= 1e-400/2", True),
        ([["1e-400", 0], [0, "1e-400"]], "z1 >= 2e-400/3", False),
        (families.diagonal([10**400, 10**400]), "max(z1, z2) <= 1e400/4", True),
        (families.diagonal([10**5000, 1]), "z1 <= 1e5000/4 and z2 <= 1/5", False),
        (PENNIES, {"box": {"lower": [None]}}, True),
        ([[0, 1]], "z1 <= 1/2", False),
        ([[[-1, 2], [-1, 1]], [[1, 2], [0, 1]]], "norm(z1 - 1, z2) <= 2 - 1e-13", False),
        ([[[-1, 2], [-1, 1]], [[1, 2], [0, 1]]], "norm(z1 - 1, z2) <= 2 + 1e-13", True),
        ([[["1e-13", 0]], [[1, 1]], [[-2, 0]]], "z1^2 + z2 <= -1e-13", False),
        ([[[0, 1]], [[1, 0]]], "z1^2 + z2^2 <= 1/2", True),
        ([[[0, 1]], [[1, 0]]], "z1^2 + z2^2 <= 1/2 - 1e-30", False),
    ],
)
def test_extreme_data(payoffs, target, approachable):
    assert verdict(payoffs, target) is approachable


@pytest.mark.parametrize(
    "target", ["z1 >= 0 and z1 + z2 = 1 and 2 z1 + z2 = 0", "z1^2 + z2^2 <= 1 and z1 >= 2"]
)
def test_an_empty_target_is_called_empty(target):
    decision = decide(families.diagonal([1, 1]), target)
    assert decision.approachable is False
    assert "empty" in str(decision)
    assert "empty" in verify(decision.certificate).statement


def test_the_column_player_can_approach_too():
    assert verdict([[0, 1]], "z1 <= 0", player=2)
    assert not verdict([[0, 1]], "z1 <= 0")
    assert "column player" in verify(decide([[0, 1]], "z1 <= 0", player=2).certificate).statement


@st.composite
def problems(draw):
    """Small games and targets with many ties and zeros; a third of the targets have an equation."""
    random = draw(st.randoms(use_true_random=False))
    rows, columns, dimension = random.randint(1, 4), random.randint(1, 3), random.randint(1, 3)

    def vector():
        return [random.choice([-1, 0, 0, 1, 2]) for _ in range(dimension)]

    normals = [vector() for _ in range(random.randint(1, 3))]
    bounds = [Fraction(random.randint(0, 4), 2) for _ in normals]
    if random.randrange(3) == 0:
        normals, bounds = [*normals, [-c for c in normals[0]]], [*bounds, -bounds[0]]
    return [[vector() for _ in range(columns)] for _ in range(rows)], normals, bounds


@settings(max_examples=150)
@given(problems())
def test_agreement_with_z3(problem):
    payoffs, normals, bounds = problem
    game, target = Game(payoffs), halfspaces(normals, bounds)
    assert verdict(game, target) is by_z3(violations(game, target))


@given(problems(), st.randoms(use_true_random=False))
def test_affine_maps_relabelling_and_repeats_change_nothing(problem, random):
    payoffs, normals, bounds = problem
    size = range(len(normals[0]))
    # z = Lw + c with L triangular, so the payoffs w follow by substitution.
    matrix = [
        [random.randint(1, 3) if i == j else random.randint(-2, 2) * (j < i) for j in size] for i in size
    ]
    shift = [Fraction(random.randint(-5, 5), 7) for _ in size]

    def pulled_back(z):
        w = []
        for i in size:
            w.append((z[i] - shift[i] - dot(matrix[i], w)) / matrix[i][i])
        return w

    rows, columns = (
        [*random.sample(range(n), n), random.randrange(n)] for n in (len(payoffs), len(payoffs[0]))
    )
    moved = [[pulled_back(payoffs[a][b]) for b in columns] for a in rows]
    target = halfspaces(
        [[dot(n, c) for c in zip(*matrix)] for n in normals],
        [b - dot(n, shift) for n, b in zip(normals, bounds)],
    )
    assert verdict(moved, target) is verdict(payoffs, halfspaces(normals, bounds))


@given(st.randoms(use_true_random=False))
def test_discs_agree_with_z3(random):
    """Two rows reach a disc iff the segment between their payoffs does."""
    payoffs = [[[random.randint(-2, 2) for _ in "uv"] for _ in "LR"] for _ in "TB"]
    square = Fraction(random.randint(1, 12), 4)
    y, solver = z3.Real("y"), z3.SolverFor("QF_NRA")
    p, q = ([y * left + (1 - y) * right for left, right in zip(*row)] for row in payoffs)
    edge, limit = [b - a for a, b in zip(p, q)], z3.RealVal(str(square))
    beside = z3.Or(
        dot(p, edge) >= 0, dot(q, edge) <= 0, (p[0] * q[1] - p[1] * q[0]) ** 2 > limit * dot(edge, edge)
    )
    solver.add(y >= 0, y <= 1, dot(p, p) > limit, dot(q, q) > limit, beside)
    assert decide(payoffs, f"z1^2 + z2^2 <= {square}").approachable is (solver.check() == z3.unsat)


@pytest.mark.parametrize(("level", "approachable"), [("0.26", True), ("0.24", False)])
def test_matrix_inequality(level, approachable):
    """The largest eigenvalue of a diagonal matrix is its largest entry."""
    target = semidefinite([[f"{level} - z1", 0], [0, f"{level} - z2"]], 2)
    assert verdict(families.diagonal([1, 1]), target) is approachable


@pytest.mark.parametrize(("radius", "approachable"), [("0.051", True), ("0.049", False), ("0.05", True)])
def test_a_set_with_too_many_facets_to_list(radius, approachable):
    """The 1-norm of the biases is least for the nearest forecast."""
    payoffs = [
        [[(a == k) * (outcome - p) for k in range(10)] for outcome in (0, 1)]
        for a, p in enumerate(families.even_grid(10))
    ]
    target = ball([0] * 10, radius, norm=1)
    assert target.auxiliary
    assert verdict(payoffs, target) is approachable


def test_a_ball_lies_between_its_inner_and_outer_polytopes():
    """With many columns the cover runs over directions."""
    payoffs, verdicts = families.random_game(Random(3), 9, 12, 2), []
    for radius in (2, 4, 5, 6, 9):
        inner, outer = ball([0, 0], radius, 1), ball([0, 0], radius, "inf")
        verdicts.append(verdict(payoffs, ball([0, 0], radius)))
        assert verdict(payoffs, inner) <= verdicts[-1] <= verdict(payoffs, outer)
    assert set(verdicts) == {True, False}


def test_the_solver_settles_what_the_search_cannot(monkeypatch):
    monkeypatch.setattr(subdivision, "MAX_UNKNOWNS", 0)
    tight, under = decide(*families.ball_loads(2)), decide(*families.ball_loads(2, HAIR))
    assert (tight.approachable, tight.evidence, tight.certificate) == (True, "solver", None)
    assert (under.approachable, under.evidence) == (False, "certificate")


def test_a_single_point_as_a_curved_set():
    assert verdict([[0, -1], [1, 0]], hull([[0]]))
    assert decide([[[0, 0], [-1, 0]], [[1, 0], [0, 0]]], ball([0, 1], 1) & ball([0, -1], 1)).approachable
