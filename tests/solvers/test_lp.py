"""Linear programs and matrix games, against duality and Z3."""

from fractions import Fraction
from random import Random

import pytest
import z3
from hypothesis import given, strategies as st

from exactgames import InputError, game_value, linear_program
from exactgames.exact.vectors import dot
from exactgames.solvers.lp import maximize


def random_program(random, rows, columns, hair=0):
    matrix = [[random.randint(-2, 2) for _ in range(columns)] for _ in range(rows)]
    bounds = [
        Fraction(random.randint(-1, 4), random.randint(1, 3)) + hair * random.randint(-9, 9) for _ in matrix
    ]
    return (
        [Fraction(random.randint(-2, 2), 2) for _ in range(columns)],
        matrix,
        bounds,
        random.randint(0, columns),
    )


def has_improving_ray(objective, matrix, free):
    ray, solver = z3.RealVector("r", len(objective)), z3.Solver()
    solver.add(*(r >= 0 for r in ray[free:]), *(dot(row, ray) <= 0 for row in matrix))
    solver.add(dot([int(2 * c) for c in objective], ray) > 0)
    return solver.check() == z3.sat


@pytest.mark.parametrize(
    ("rows", "columns", "hair"), [(3, 2, 0), (6, 5, 0), (30, 20, 0), (30, 20, Fraction(1, 10**30))]
)
def test_each_outcome_comes_with_its_proof(rows, columns, hair):
    random, seen = Random(rows), set()
    for _ in range(60 if rows < 10 else 14):
        objective, matrix, bounds, free = random_program(random, rows, columns, hair)
        found = maximize(objective, matrix, bounds, free=free)
        seen.add(found.status)
        if found.status == "unbounded":
            assert has_improving_ray(objective, matrix, free)
            continue
        costs = objective if found.status == "optimal" else [0] * columns
        excess = [dot(found.dual, column) - cost for column, cost in zip(zip(*matrix), costs)]
        assert min(*found.dual, *excess) >= 0
        assert not any(excess[:free])
        if found.status == "optimal":
            assert dot(found.dual, bounds) == found.value == dot(objective, found.point)
            assert all(dot(row, found.point) <= bound for row, bound in zip(matrix, bounds))
            assert min(found.point[free:], default=0) >= 0
        else:
            assert dot(found.dual, bounds) < 0
    assert seen >= {"optimal", "infeasible"}


def test_beales_cycling_example():
    rows = [["1/4", -8, -1, 9], ["1/2", -12, "-1/2", 3], [0, 0, 1, 0]]
    assert linear_program(["3/4", -20, "1/2", -6], rows, [0, 0, 1], nonnegative=True).value == Fraction(5, 4)


def assert_optimal(matrix, solution):
    assert sum(solution.row) == sum(solution.column) == 1
    assert min(*solution.row, *solution.column) >= 0
    assert min(dot(solution.row, column) for column in zip(*matrix)) == solution.value
    assert max(dot(row, solution.column) for row in matrix) == solution.value


@given(st.randoms(use_true_random=False), st.sampled_from([2, 5, 25]))
def test_skew_symmetric_games_with_repeated_actions_are_fair(random, size):
    half = [[random.randint(-1, 1) for _ in range(4)] for _ in range(4)]
    kinds = [random.randrange(4) for _ in range(size)]
    matrix = [[half[i][j] - half[j][i] for j in kinds] for i in kinds]
    assert game_value(matrix).value == 0
    assert_optimal(matrix, game_value(matrix))


@pytest.mark.parametrize("seed", range(6))
def test_games_whose_ties_are_broken_below_float_precision(seed):
    random = Random(seed)
    matrix = [
        [random.randint(0, 1) + Fraction(random.randint(-5, 5), 10**25) for _ in range(22)] for _ in range(22)
    ]
    assert_optimal(matrix, game_value(matrix))


@pytest.mark.parametrize("matrix", [[], [[]], [[1, 2], [3]], [[float("nan")]]])
def test_bad_matrices_are_refused(matrix):
    with pytest.raises(InputError, match="matrix"):
        game_value(matrix)


def test_results_are_tuples_with_json_and_evidence():
    value, row, column = solved = game_value([[3, 0], [0, 1]])
    assert solved == (value, row, column) and repr(solved).startswith("GameValue(value=Fraction(3, 4), row=")
    mix = ["1/4", "3/4"]
    assert solved.to_json() == {"value": "3/4", "row": mix, "column": mix, "evidence": solved.evidence}
    assert linear_program([1, 1], [[2, 1], [1, 3]], [1, 1]).to_json() == {
        "status": "optimal",
        "value": "3/5",
        "point": ["2/5", "1/5"],
        "dual": ["2/5", "1/5"],
        "evidence": "arithmetic",
    }
