"""Users' own strategies and Natures, and what they are told when something is missing."""

import json
import re
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from typer.testing import CliRunner

import exactgames as eg
from exactgames import Averaging, Inequality, InputError, Nature, Rate, Strategy, Tail
from exactgames.cli import application
from exactgames.replay import law, replay, worst_case

MANUAL = (Path(__file__).parents[2] / "docs" / "replay.md").read_text(encoding="utf-8")
MINE = re.search(r'```python title="mine.py"\n(.*?)```', MANUAL, re.DOTALL)[1]
PENNIES = [[1, -1], [-1, 1]]
APPLICATION = application()
ENGINES = [
    lambda strategy: replay(strategy, "cycle", 4),
    lambda strategy: worst_case(strategy, 4),
    lambda strategy: law(strategy, "cycle", 4),
    lambda strategy: eg.self_play(PENNIES, lambda game: strategy, 4),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE, encoding="utf-8")


def walk(**changes):
    """A random walk, with members replaced, or removed by None."""
    members = {
        "rows": ("up", "down"),
        "columns": ("L", "R"),
        "start": 0,
        "weights": lambda self, state: (1, 1),
        "step": lambda self, state, a, b: state + (1 if a == b else -1),
        "squared_distance": lambda self, state: Fraction(state**2),
    }
    return type("Walk", (Strategy,), {k: v for k, v in (members | changes).items() if v is not None})()


def test_the_worst_case_of_the_manuals_strategy_is_that_of_a_plain_recursion():
    plus = eg.make_strategy("mine.py:Plus", eg.load("rock-paper-scissors"))

    def value(state, left):
        if not left:
            return plus.squared_distance(state)
        mix = dict(zip(plus.rows, plus.mixed(state)))
        return max(
            sum(p * value(plus.step(state, a, b), left - 1) for a, p in mix.items() if p)
            for b in plus.columns
        )

    result = worst_case(plus, 4)
    assert result.mean_square == value(plus.start, 4) == law(plus, result.nature, 4).mean_square
    assert result.tallies["growth"].status == "holds"


def test_self_play_with_a_users_class_is_that_of_the_strategy_it_copies():
    class Copy(Strategy):
        def __init__(self, payoffs):
            self.inner = eg.RegretMatching(payoffs)
            self.rows, self.columns, self.start = payoffs.rows, payoffs.columns, self.inner.start
            self.weights, self.step = self.inner.weights, self.inner.step
            self.squared_distance = self.inner.squared_distance

        inequalities = ("d2 <= 0",)

    game = [[3, 0, 1], [0, 2, 1]]
    mine, theirs = (eg.self_play(game, kind, 200) for kind in (Copy, "regret-matching"))
    assert (mine.distribution, mine.internal_regrets) == (theirs.distribution, theirs.internal_regrets)
    assert {check.name for check in mine.violations} == {"d2 <= 0"}


def test_registered_and_declared_inequalities_add_up_and_are_inherited():
    parent = type(walk(inequalities=lambda self: ["d2 >= 0"]))
    eg.standard_inequalities.register(parent, lambda strategy: ["next_d2 = d2 + 1", Rate("n", Fraction)])
    result = worst_case(type("Child", (parent,), {})(), 3)
    assert {name: tally.status for name, tally in result.tallies.items()} == {
        "next_d2 = d2 + 1": "holds",
        "d2 >= 0": "holds",
    }
    assert result.bounds["n"].value == 3


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rows": None}, "Walk: set the attribute rows"),
        ({"columns": None}, "set the attribute columns"),
        ({"rows": 2}, "set the attribute rows"),
        ({"start": None}, "set the attribute start"),
        ({"weights": None}, r"add the method weights\(self, state\)"),
        ({"step": None}, r"add the method step\(self, state, a, b\)"),
        ({"squared_distance": None}, r"add the method squared_distance\(self, state\)"),
        ({"weights": lambda self: (1, 1)}, r"write it as weights\(self, state\)"),
        ({"step": lambda self, state, a: 0}, r"write it as step\(self, state, a, b\)"),
        ({"step": lambda self, state, a, b: None}, "must return the next state"),
        ({"start": [0]}, "start must be hashable"),
        ({"step": lambda self, state, a, b: [state]}, "step returns must be hashable"),
        ({"squared_distance": lambda self, state: 0.5}, "squared_distance: 0.5 is a float"),
        ({"quantities": lambda self, state: [1]}, "quantities: must return a dict"),
    ],
)
def test_what_a_strategy_lacks_is_named(engine, changes, message):
    with pytest.raises(InputError, match=message):
        engine(walk(**changes))


class Forgetful(Averaging):
    def __init__(self):
        pass


class Idle(Nature):
    pass


class Terse(Nature):
    def move(self, n):
        return 0


class Hoarding(Nature):
    def move(self, n, state, memory):
        return "L"

    def step(self, memory, a, b):
        return [a]


LATE = {"step": lambda self, state, a, b: 1 if state == 0 else [1]}


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: replay(Forgetful(), "random", 1), r"add super\(\).__init__\(game, target\)"),
        (lambda: replay(Forgetful, "random", 1), "not its class"),
        (lambda: law(object(), "random", 1), "derive your class from exactgames.Strategy"),
        (lambda: worst_case(walk(**LATE), 3), "must be hashable"),
        (lambda: replay(walk(inequalities=lambda: []), "random", 1), r"inequalities\(self\)"),
        (lambda: replay(walk(inequalities=lambda self: None), "random", 1), "must be a formula.*not None"),
        (
            lambda: replay(walk(), "random", 2, also=[eg.replay.distance.separation()]),
            "Walk has no .*Averaging",
        ),
        (lambda: Inequality("mine", lambda at: (0, 1)), r"function of \(at, b\)"),
        (lambda: Inequality("mine", lambda at: (0, 1), over="states"), "did you mean 'state'"),
        (lambda: Rate("mine", 1), r"function of \(n\)"),
        (lambda: Tail("mine", lambda n: 1), r"function of \(n, eta\)"),
        (lambda: eg.self_play([[1, 2, 3]], type(walk()), 1), "rows = game.rows and columns = game.columns"),
        (lambda: eg.self_play(PENNIES, walk(), 1), "class or function that takes the player's game"),
        (lambda: replay(walk(), Idle, 1), r"Idle: add the method move\(self, n, state, memory\)"),
        (lambda: replay(walk(), Terse(walk()), 1), r"write it as move\(self, n, state, memory\)"),
        (lambda: law(walk(), Hoarding, 2), "Nature's memory, must be hashable"),
        (lambda: replay(walk(), dict, 1), "derive the class from exactgames.Nature"),
        (lambda: replay(walk(), lambda: 0, 1), "a function of the stage"),
    ],
)
def test_other_mistakes_are_named(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


def test_an_exception_in_a_users_own_code_keeps_its_traceback():
    with pytest.raises(ZeroDivisionError):
        replay(walk(weights=lambda self, state: (1 // state, 1)), "random", 1)


def test_a_nature_may_change_the_list_that_she_returns():
    class Switching(Nature):
        weights = [0, 1]  # noqa: RUF012

        def move(self, n, state, memory):
            self.weights.reverse()
            return self.weights

    assert [record.move[1] for record in replay(walk(), Switching, 4, keep=True).records[:-1]] == [0, 1, 0, 1]


COMMANDS = [
    ["replay", "--stages", "9"],
    ["worst-case", "--horizon", "5"],
    ["self-play"],
    ["report", "-o", "out.md"],
]


def command(words, *more):
    return CliRunner().invoke(APPLICATION, [words[0], "rock-paper-scissors", *words[1:], *more])


@pytest.mark.parametrize("words", COMMANDS)
def test_commands_play_a_class_from_a_file(words):
    result = command(words, "--strategy", "mine.py:Plus")
    assert result.exit_code == 0, result.output


def test_a_command_gives_the_run_that_python_gives():
    result = command(COMMANDS[0], "--strategy", "mine.py:Plus", "--nature", "mine.py:Copycat", "--json")
    plus = eg.make_strategy("mine.py:Plus", eg.load("rock-paper-scissors"))
    assert json.loads(result.stdout) == replay(plus, "mine.py:Copycat", 9).to_json()
    assert command(COMMANDS[0], "--strategy", "mine.py:Plus", "--option", "bound=0").exit_code == 1
    assert (
        command(COMMANDS[0], "--strategy", "mine.py:Plus", "--option=bound=0", "--skip=growth").exit_code == 0
    )


FILES = [
    (MINE, "absent.py:Plus", "absent.py: No such file"),
    (MINE, "bad.py", "add the name of a class"),
    (MINE, "bad.py:Minus", "add a class or function 'Minus'; the file defines Plus, Copycat"),
    ("Plus = 3", "bad.py:Plus", "must be a class or a function"),
    ("class Plus: pass", "bad.py:Plus", "derive your class from exactgames.Strategy"),
    ("\ndef (", "bad.py:Plus", "bad.py, line 2: SyntaxError"),
    ("\0", "bad.py:Plus", "bad.py"),
    ("\n\n1 / 0", "bad.py:Plus", "bad.py, line 3: ZeroDivisionError"),
    ("open('absent')", "bad.py:Plus", "bad.py, line 1: FileNotFoundError"),
    ("raise SystemExit(0)", "bad.py:Plus", "bad.py, line 1: SystemExit"),
    (MINE.replace("self, game,", "self, payoffs,"), "bad.py:Plus", "a parameter named game"),
    (MINE.replace("def weights", "def weight"), "bad.py:Plus", "add the method weights"),
    (MINE.replace("return n + 1,", "return n + 1 + 0 // (3 - n),"), "bad.py:Plus", "ZeroDivisionError"),
    (MINE.replace("at.expected_square", "at.square"), "bad.py:Plus", "no attribute 'square'"),
]


@pytest.mark.parametrize(("words", "case"), list(product(COMMANDS, FILES)), ids=lambda value: value[-1][:20])
def test_a_bad_file_is_bad_input(words, case):
    source, name, message = case
    Path("bad.py").write_text(source, encoding="utf-8")
    result = command(words, "--strategy", name)
    assert result.exit_code == 2 and message in result.output, result.output


def test_a_mistake_that_only_the_report_meets_is_bad_input():
    source = MINE.replace("max(n, 1) ** 2", "n**2").replace("def inequalities", "def unused")
    Path("bad.py").write_text(source, encoding="utf-8")
    result = command(COMMANDS[-1], "--strategy", "bad.py:Plus")
    assert result.exit_code == 2 and "ZeroDivisionError" in result.output
