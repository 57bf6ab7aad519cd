"""Each builder against the definition that it encodes, worked out directly on a play or with Z3."""

from fractions import Fraction as F
from itertools import product

import pytest
import z3
from hypothesis import given, strategies as st

from exactgames import reductions as R
from exactgames.approach.decide import decide
from exactgames.exact.errors import InputError
from exactgames.formulas import formula
from exactgames.model.game import Game
from exactgames.sets.shapes import ball, box, hull
from exactgames.solvers.lp import game_value

RPS = Game([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], rows=["rock", "paper", "scissors"])


def tables(entries, rows=2, columns=2):
    return st.lists(st.lists(entries, min_size=columns, max_size=columns), min_size=rows, max_size=rows)


def plays(rows=2, columns=2):
    return st.lists(st.tuples(st.integers(0, rows - 1), st.integers(0, columns - 1)), min_size=1, max_size=8)


SMALL = st.integers(-3, 3)
PAIRS = st.tuples(SMALL, SMALL)


def average(reduction, play):
    return [sum(values) / len(play) for values in zip(*(reduction.game.payoffs[a][b] for a, b in play))]


def reached(reduction, play):
    return reduction.target.contains(average(reduction, play))


@given(tables(SMALL, 3), plays(3))
def test_regrets_of_a_play(gains, play):
    def regret(phi):
        return F(sum(gains[phi(a)][b] - gains[a][b] for a, b in play), len(play))

    external = [regret(lambda _, new=new: new) for new in range(3)]
    moves = [(old, new) for old in range(3) for new in range(3) if old != new]
    assert average(R.external_regret_game(gains), play) == external
    assert average(R.internal_regret_game(gains), play) == [
        regret(lambda a, m=m: m[1] if a == m[0] else a) for m in moves
    ]
    swaps = [regret(phi.__getitem__) for phi in product(range(3), repeat=3)]
    assert average(R.swap_regret_game(gains), play) == swaps
    assert average(R.external_regret_game(gains, losses=True), play) == [-r for r in external]
    for form in ("outcomes", "frequencies"):
        assert reached(R.blackwell_game(gains, form, tolerance="1/2"), play) == (max(external) <= F(1, 2))


@pytest.mark.parametrize("builder", [R.external_regret_game, R.internal_regret_game, R.blackwell_game])
def test_no_regret_is_possible_and_negative_regret_is_not(builder):
    assert builder(RPS).decide().possible is True
    assert builder(RPS, tolerance="-1/100").decide().possible is False
    assert builder([[5, 1]]).decide().possible is True


def test_maps_by_label_and_the_obstacle():
    shift = {"rock": "paper", "paper": "scissors", "scissors": "rock"}
    question = R.phi_regret_game(RPS, [shift, ["rock", 1, 1]], tolerance="-1/10")
    assert question.maps == ((1, 2, 0), (0, 1, 1))
    answer = question.decide()
    y, weights = answer.witness["nature"], answer.witness["weights"]
    assert min(sum(map(F.__mul__, weights, regrets)) for regrets in question.game.against(y)) > F(-1, 10)
    assert repr(answer).startswith("No: the player cannot") and "regret[" in answer.statement


@given(plays(3), st.integers(0, 4))
def test_calibration_of_a_play(play, quarters):
    grid, radius, weights = [F(0), F(1, 3), F(1)], F(quarters, 4), [0, F(1, 10), 0]
    after = {a: [b for made, b in play if made == a] for a, _ in play}
    means = {a: F(sum(seen), len(seen)) for a, seen in after.items()}
    power = [lambda mean, p=p, w=w: (mean - p) ** 2 - w for p, w in zip(grid, weights)]
    in_cells = all(power[a](mean) <= min(f(mean) for f in power) for a, mean in means.items())
    assert reached(R.calibration_game(grid, weights=weights), play) == in_cells
    errors = {a: abs(mean - grid[a]) for a, mean in means.items()}
    assert reached(R.calibration_game(grid, tolerance=radius), play) == (max(errors.values()) <= radius)
    weighted = sum(error * len(after[a]) for a, error in errors.items()) / len(play)
    assert reached(R.calibration_game(grid, tolerance=radius, norm=1), play) == (weighted <= radius)


def test_a_grid_is_calibrated_to_half_its_step():
    assert R.calibration_game(3, tolerance="1/6").decide().possible is True
    missed = R.calibration_game(3, ["dry", "wet"], tolerance="1/7").decide()
    assert min(abs(missed.witness["nature"][1] - F(k, 3)) for k in range(4)) > F(1, 7)
    assert "wet" in missed.statement
    assert len(R.regular_grid(3, 3)) == 10
    assert R.calibration_game(2, 3).decide().possible is True


@given(tables(SMALL, 2, 3), tables(SMALL, 2, 3), PAIRS)
def test_incomplete_information_against_the_average_games(first, second, guarantee):
    def value(p):
        return game_value([[p * u + (1 - p) * v for u, v in zip(*rows)] for rows in zip(first, second)]).value

    def allowed(p):
        return p * guarantee[0] + (1 - p) * guarantee[1]

    answer = R.incomplete_information_game([first, second], guarantee).decide()
    if answer.possible:
        assert all(value(F(k, 12)) <= allowed(F(k, 12)) for k in range(13))
    else:
        assert value(answer.witness["prior"][0]) > allowed(answer.witness["prior"][0])


@given(tables(PAIRS), tables(st.tuples(st.booleans(), st.booleans())), plays())
def test_activation_of_a_play(payoffs, active, play):
    question = R.activation_game(payoffs, box([-1, None], [1, "1/2"]), active)
    seen = [[payoffs[a][b][k] for a, b in play if active[a][b][k]] for k in range(2)]
    first, second = (F(sum(values), len(values) or 1) for values in seen)
    assert reached(question, play) == (-1 <= first <= 1 and second <= F(1, 2))
    assert (question.assumption is None) == all(all(cell) for row in active for cell in row)


def test_an_idle_coordinate_is_reported_with_a_yes_only():
    game = Game([[5], [5]], rows=["work", "rest"])
    assert "(rest, column 1) never activates z1" in repr(
        R.activation_game(game, box(upper=0), [[1], [0]]).decide()
    )
    refused = R.activation_game([[5, 5]], box(upper=0), [[1, 0]]).decide()
    assert (refused.possible, refused.assumption) == (False, None)


TARGETS = [
    box(upper=[0, 1]),
    ball([1, 0], "3/2"),
    formula("z1 <= -1 or z2 >= 1/2", 2),
    formula("z1^2 + z2^2 >= 2", 2),
    formula("norm(z1, z2) + abs(z1) <= 2", 2),
]


@pytest.mark.parametrize("target", TARGETS, ids=range(len(TARGETS)))
@given(tables(PAIRS), tables(st.integers(1, 3)), plays())
def test_durations_and_frequencies_of_a_play(target, payoffs, durations, play):
    def mean(weights):
        return [
            F(sum(weights[a][b] * payoffs[a][b][k] for a, b in play), sum(weights[a][b] for a, b in play))
            for k in range(2)
        ]

    assert reached(R.duration_game(payoffs, target, durations), play) == target.contains(mean(durations))
    assert reached(R.information_game(payoffs, target), play) == target.contains(mean([[1, 1], [1, 1]]))


@given(tables(PAIRS), SMALL)
def test_the_information_based_game_has_the_same_verdict(payoffs, level):
    target = box(upper=[F(level, 3)] * 2)
    assert R.information_game(payoffs, target).decide().possible == decide(payoffs, target).approachable


@given(tables(SMALL), st.integers(-6, 6))
def test_polytopes_against_z3(form, level):
    question = R.polytope_game(
        form, box(lower=level), player=box([0, 1], [1, 2]), nature=[[1, 0], [-1, 1], [1, 2]]
    )
    answer = question.decide()
    (u, v), solver = z3.Reals("u v"), z3.Solver()
    solver.add(u <= 1, u + 2 * v >= 1, 2 * v - u <= 3)
    for x in product((0, 1), (1, 2)):
        solver.add(sum(x[i] * (form[i][0] * u + form[i][1] * v) for i in range(2)) < level)
    assert answer.possible == (solver.check() == z3.unsat)
    if answer.possible:
        x = question.respond(answer, [0, 1])
        assert 0 <= x[0] <= 1 <= x[1] <= 2 and x[0] * form[0][1] + x[1] * form[1][1] >= level
    else:
        assert solver.check(*(w == str(c) for w, c in zip((u, v), answer.witness["nature"]))) == z3.sat


def test_a_decision_on_another_problem_is_refused():
    with pytest.raises(InputError, match="another game or target"):
        R.external_regret_game(RPS).answer(R.external_regret_game(RPS, tolerance=-1).decide().decision)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: R.external_regret_game([[[1, 2]]]), "one number in each cell"),
        (lambda: R.swap_regret_game([[0]] * 9), "limit"),
        (lambda: R.calibration_game(10**9), "limit"),
        (lambda: R.calibration_game(["1/2", 2]), r"grid\[1\]"),
        (lambda: R.phi_regret_game(RPS, [{"rock": "papre"}]), "did you mean 'paper'"),
        (
            lambda: R.activation_game([[[1, 1]]], formula("z1 <= z2", 2), [[[1, 0]]]),
            "not always active together",
        ),
        (lambda: R.duration_game([[1]], box(upper=0), [[0]]), "positive"),
        (lambda: R.polytope_game([[1]], box(upper=0), player=box(lower=0)), "bounded"),
        (lambda: R.polytope_game([[1]], formula("z1^2 >= 1", 1), player=hull([[1]])), "convex"),
        (lambda: R.incomplete_information_game([[[1]], [[1, 2]]], [0, 0]), "same numbers"),
    ],
)
def test_refusals(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()
