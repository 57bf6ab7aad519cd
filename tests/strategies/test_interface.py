"""A decision's strategy, labels in `step`, problems and constraints as arguments, and declarations."""

import csv
import json
import pickle
from fractions import Fraction
from itertools import product

import cvxpy
import pytest
import sympy
from typer.testing import CliRunner

import exactgames as eg
from exactgames import InputError
from exactgames.cli import application
from exactgames.replay import law, replay, worst_case
from exactgames.strategies.catalog import STRATEGIES, options_of

MACHINES = {"payoffs": [[[1, 0], [0, 0]], [[0, 0], [0, 1]]], "rows": ["T", "B"], "columns": ["L", "R"]}
TARGET = "z1 <= 1/2 and z2 <= 1/2"
NEEDED = {"durations": "1,2;2,1", "active": "1,1;1,1", "potential": "z1^2"}


def example(name):
    """A problem that the strategy can play, and its options."""
    options = {key: value for key, value in NEEDED.items() if key in options_of(STRATEGIES[name])}
    is_scalar = name == "minimax" or issubclass(STRATEGIES[name], eg.RegretStrategy)
    table = MACHINES | ({"payoffs": [[1, 0], [0, 2]]} if is_scalar else {"target": TARGET})
    return eg.Problem.from_table(table).with_reading(("Read so.",)), options


@pytest.mark.parametrize("name", STRATEGIES)
def test_a_problem_gives_the_strategy_of_its_game_and_target(name):
    problem, options = example(name)
    expected = replay(eg.make_strategy(name, problem.game, problem.target, **options), "cycle", 5).to_json()
    for strategy in (eg.make_strategy(name, problem, **options), STRATEGIES[name](problem, **options)):
        assert replay(strategy, "cycle", 5).to_json() == expected
        for result in (replay(strategy, "cycle", 1), worst_case(strategy, 1), law(strategy, "cycle", 1)):
            assert result.to_json()["reading"] == ["Read so."] and str(result).count("Read so.") == 1


@pytest.mark.parametrize("name", STRATEGIES)
def test_step_takes_labels(name):
    problem, options = example(name)
    strategy = eg.make_strategy(name, problem, **options)
    for (a, row), (b, column) in product(enumerate(strategy.rows), enumerate(strategy.columns)):
        assert strategy.step(strategy.start, row, column) == strategy.step_by_index(strategy.start, a, b)
    for move in ((-1, 0), (0, len(strategy.columns)), ("nothing", 0), (0, None)):
        with pytest.raises(InputError):
            strategy.step(strategy.start, *move)


def test_the_step_of_a_mixin_or_a_static_method_takes_labels():
    class Recording:
        def step(self, state, a, b):
            return (*state, a, b)

    class Mixed(Recording, eg.Strategy):
        rows, columns = ("T", "B"), ("L", "R")

    class Static(Mixed):
        step = staticmethod(lambda state, a, b: (a, b))

    assert (
        Mixed().step((), "B", "L")
        == Static().step((), "B", "L")
        == Static().step_by_index((), 1, 0)
        == (1, 0)
    )


@pytest.mark.parametrize("name", ["blackwell", "restarts", "from-regret", "from-calibration"])
def test_targets_may_be_sympy_or_cvxpy_constraints(name):
    (z1, z2), z = sympy.symbols("z1 z2"), cvxpy.Variable(2)
    for target in ([2 * z1 <= 1, 2 * z2 <= 1], [2 * z <= 1]):
        for strategy in (
            eg.make_strategy(name, MACHINES["payoffs"], target),
            STRATEGIES[name](MACHINES["payoffs"], target),
        ):
            assert strategy.target.same_set(eg.box(upper=["1/2", "1/2"]))


def test_a_learner_takes_the_table_that_a_question_asks_about():
    problem = eg.Problem.from_table({"payoffs": [[1, 0], [0, 2]], "question": {"kind": "external-regret"}})
    assert eg.RegretMatching(problem).game == eg.RegretMatching([[1, 0], [0, 2]]).game


@pytest.mark.parametrize(
    ("problem", "target", "player"),
    [
        (eg.load("two-machines"), None, 1),
        (eg.load("two-machines"), "u^2 + v^2 <= 1/4", 1),
        ([[1, -1, 5], [-1, 1, 5]], "z1 >= 4", 2),
        (eg.load("either-or"), None, 1),
    ],
)
def test_a_decisions_strategy_approaches_against_every_nature(problem, target, player):
    decision = pickle.loads(pickle.dumps(eg.decide(problem, target, player=player)))
    strategy = decision.strategy()
    assert strategy.rows == (decision.game.rows if player == 1 else decision.game.columns)
    result = worst_case(strategy, 7)
    assert not result.violated and result.tallies["separation"].status == "holds"
    assert all(decision.target.contains(at.nearest) for at in result.plays)


def test_no_strategy_is_given_without_approachability():
    with pytest.raises(InputError, match="not approachable"):
        eg.decide([[1, -1], [-1, 1]], "z1 >= 1").strategy()
    with pytest.raises(InputError, match="undecided"):
        eg.Decision(game=eg.Game([[0]]), target=eg.box(0, 0)).strategy()


@pytest.mark.parametrize("base", [eg.Blackwell, eg.RegretMatching])
def test_overriding_a_method_withdraws_the_shortcut_that_replaces_it(base):
    class Twice(base):
        def step(self, state, a, b):
            return super().step(super().step(state, a, b), a, 0)

    class Alternating(base):
        def weights(self, state):
            return (1, 2) if state[0] % 2 or state[1] > 1 else (1, 0)

    class Scaled(base):
        def squared_distance(self, state):
            return 3 * super().squared_distance(state)

    class Seasoned(base):
        @property
        def start(self):
            return (3,) + (1,) * self.game.dimension

    def value(strategy, state, left):
        if not left:
            return strategy.squared_distance(state)
        mix = list(enumerate(strategy.mixed(state)))
        return max(
            sum(p * value(strategy, strategy.step(state, a, b), left - 1) for a, p in mix) for b in (0, 1)
        )

    for kind in (Twice, Alternating, Scaled, Seasoned):
        strategy = eg.make_strategy(kind, [[2, -1], [-1, Fraction(1, 2)]], "z1 = 0")
        assert worst_case(strategy, 4, inequalities=[]).mean_square == value(strategy, strategy.start, 4)


def test_a_learner_minimises_the_losses_of_a_question(tmp_path):
    table = {"payoffs": [[0, 0], [1, 1]], "question": {"kind": "external-regret", "losses": True}}
    learner = eg.make_strategy("regret-matching", eg.Problem.from_table(table))
    assert learner.mixed(learner.step(learner.start, 1, 0)) == (1, 0)  # the first row loses nothing
    (tmp_path / "losses.json").write_text(json.dumps(table))
    words = [str(tmp_path / "losses.json"), "--strategy", "regret-matching", "--stages", "9", "--export"]
    CliRunner().invoke(application(("replay",)), ["replay", *words, str(tmp_path / "run.csv")])
    played = [line["row"] for line in csv.DictReader((tmp_path / "run.csv").read_text().splitlines())]
    assert played.count("row 2") <= 4 and played[-3:-1] == ["row 1", "row 1"]
