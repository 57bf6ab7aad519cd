"""`exactgames report`, and results in a notebook."""

import json
import re
import shlex
import subprocess
import sys

import pytest
from jupyter_client.manager import run_kernel
from typer.testing import CliRunner

import exactgames
import proofs_check
from exactgames import bset, decide, invariant_measures, load, margin
from exactgames.cli import application
from exactgames.replay import replay
from exactgames.reports import render
from exactgames.reports.plots import plot_distance
from exactgames.strategies import make_strategy
from tests.reports.reading import Page


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(application(("report",)), ["report", *shlex.split(line)])


@pytest.mark.parametrize(
    "line, status, phrase",
    [
        ("two-machines", 0, "**Approachable.**"),
        ("two-machines --set t=1/5 --title Sheet", 0, "# Sheet\n\n> **Excludable.**"),
        ("two-machines --time-limit 0", 3, "**Undecided.**"),
        ("either-or --bset", 0, "**Not a B-set.**"),
        ("calibration --set eps=1/9", 0, "> No: "),
        ("weather", 0, "exactly one invariant measure"),
        ("two-machines --stages 5", 0, "After 5 stages"),
        ("rock-paper-scissors --strategy regret-matching", 0, "regret-matching against random"),
        ("two-machines --nature greedy --check d2<=0", 1, "Violated"),
    ],
)
def test_the_question_comes_from_the_file_and_the_options(command, tmp_path, line, status, phrase):
    assert command(f"{line} --output out.md").exit_code == status
    assert phrase in (tmp_path / "out.md").read_text(encoding="utf-8")


def test_a_csv_file_is_a_chain_unless_it_gets_a_target(command, tmp_path):
    (tmp_path / "m.csv").write_text("0,1\n1,0\n")
    assert json.loads(command("m.csv -o a.HTML --json").stdout)["measures"] == [["1/2", "1/2"]]
    assert json.loads(command("m.csv -o a.tex --json --target z1>=1").stdout)["excludable"]
    assert (tmp_path / "a.HTML").read_text(encoding="utf-8").startswith("<!DOCTYPE html>")


@pytest.mark.parametrize(
    "line, cause",
    [
        ("two-machines -o old.pdf", ".html, .tex or .md"),
        ("two-machines -o absent/new.md", "folder does not exist"),
        ("absent.toml -o old.md", "no such file"),
        ("weather --bset -o old.md", "this is a chain"),
        ("two-machines --bset --stages 3 -o old.md", "different reports"),
        ("two-machines --symbols p -o old.md", "for a chain"),
        ("two-machines --strategy blackwel -o old.md", "did you mean"),
        ("calibration --player 2 -o old.md", "choice of player"),
    ],
)
def test_bad_input_leaves_the_old_file(command, tmp_path, line, cause):
    (tmp_path / "old.md").write_text("kept")
    result = command(line)
    assert result.exit_code == 2 and cause in result.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.md", "kept")]


def test_results_show_as_formulas_and_figures_in_a_notebook():
    problem = load("two-machines")
    question = problem.game, problem.target
    run = replay(make_strategy("blackwell", *question), "random", 3)
    for result in (problem, problem.game, decide(*question), bset(*question), run, invariant_measures([[1]])):
        tags = Page(result._repr_mimebundle_(include=None, exclude=None)["text/html"]).tags
        assert {"math", "svg"} <= set(tags) and "body" not in tags
    assert "math" in Page(margin(*question)._repr_mimebundle_()["text/html"]).tags


def test_deciding_does_not_load_the_reports():
    code = (
        "import sys, exactgames as e; e.decide([[1]], 'z1 >= 0'); exit('exactgames.reports' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


FILES = {
    "third one.json": '{"payoffs": [[0.3333333333333333]], "target": "z1 >= 1/3"}',
    "lopsided.json": '{"payoffs": [[0, 0], [1, 1]], "target": "z1 >= 1"}',
    "game.nfg": 'NFG 1 R "" { "Ann" "Bob" } { 3 2 } 1 2 3 4 5 6 7 8 9 0 1 2',
    "columns.csv": "0.9,0.5\n0.1,0.5\n",
    "rates.csv": "0,p\nq,0\n",
    "hidden.toml": 'rows = ["T", "B"]\ncolumns = ["L", "M", "R"]\ncoordinates = ["A", "B"]\n'
    "payoffs = [[[1, 0], [0, 0], [5, 5]], [[0, 0], [0, 1], [7, 7]]]\n"
    'question = { kind = "incomplete-information", guarantee = ["1/2", "1/2"] }',
}


@pytest.fixture
def written(command, tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_text(content)

    def report(line):
        result = command(f"{line} --output out.md --json")
        return json.loads(result.stdout), (tmp_path / "out.md").read_text(encoding="utf-8")

    return report


@pytest.mark.parametrize(
    "line",
    [
        "two-machines --set t=1/5",
        "two-machines --target '-u >= 1'",
        "lopsided.json --player 2",
        "'third one.json' --rationalize",
        "game.nfg --regret Bob",
        "game.nfg --regret 2 --bset",
        "two-machines --bset --set t=1/5",
        "columns.csv --from columns",
        "rates.csv --symbols p,q --set q=2",
    ],
)
def test_the_evidence_names_a_command_that_certifies_this_verdict(written, line):
    answer, text = written(line)
    _, *arguments = shlex.split(re.search("`(exactgames [^`]* --certificate OUT)`", text)[1])
    again = json.loads(CliRunner().invoke(application(arguments[:1]), [*arguments, "--json"]).stdout)
    shared = {"approachable", "b_set", "measures", "nature"} & answer.keys()
    assert shared and all(again[key] == answer[key] for key in shared)
    assert exactgames.verify("OUT").valid


def test_a_question_is_reported_in_its_own_terms(written):
    _, text = written("hidden.toml")
    order = ["| T | $(1, 0)$ | $(0, 0)$ | $(5, 5)$ |", "transposed", "| R | $(5, 5)$ | $(7, 7)$ |"]
    assert sorted(order, key=text.index) == order
    assert "Whatever the informed player does, the uninformed player can" in text
    assert "The row player is Bob" in written("game.nfg --regret 2")[1]
    assert "the table is transposed" in written("lopsided.json --player 2 --stages 3")[1]


@pytest.mark.parametrize(
    "line, reason",
    [
        ("--set t=1/5 --nature fixed:L", "the target is not approachable"),
        ("--set t=1/5 --nature fixed:L --strategy restarts", "the target is not approachable"),
        ("--strategy constant --option mix=first --nature fixed:L", "is violated"),
        ("--nature fixed:L --check d2<=1/100", None),
    ],
)
def test_bounds_whose_hypothesis_fails_are_left_out(written, line, reason):
    _, text = written(f"two-machines --stages 9 {line}")
    assert ("hypothesis fails" in text) == bool(reason)
    assert not reason or (reason in text and "over all runs" not in text)


@pytest.mark.parametrize("t, lines", [("1/4", 3), ("1/5", 1)])
def test_plots_leave_them_out_too(t, lines):
    problem = load("two-machines", {"t": t})
    axes = plot_distance(replay(make_strategy("blackwell", problem.game, problem.target), "fixed:L", 9))
    assert sum(len(patch.get_path().vertices) > 5 for patch in axes.patches) == lines  # the frame has 5
    assert ("not approachable" in " ".join(text.get_text() for text in axes.texts)) == (lines == 1)


def test_every_result_has_a_notebook_form():
    eg, marked = exactgames, "<script>$x$"
    game = eg.NormalForm([[[3, 0], [0, 1]], [[-3, 0], [0, -1]]], [marked, "B"], [[marked, "b"], ["c", "d"]])
    matching, record = make_strategy("regret-matching", [[1, 0], [0, 1]]), eg.Record.of([0.7, 0.2], [1, 0])
    regret = eg.external_regret_game([[1, 0], [0, 1]])
    results = [
        *(
            game,
            eg.game_value([[3, 0], [0, 1]]),
            eg.zero_sum_value(game),
            eg.self_play(game, "regret-matching", 3),
        ),
        *(eg.optimal_correlated_equilibrium(game), eg.in_hannan_set(game, [[1, 0], [0, 0]])),
        *(eg.linear_program([1], [[a], [b]], [-1, -1]) for a, b in [(1, 1), (1, -1), (-1, -1)]),
        *(
            eg.ball([0, 0], 1),
            eg.ball([0, 0], 1).project([1, 1]),
            eg.formula("|z1| >= 1", 1),
            regret,
            regret.decide(),
        ),
        *(eg.law(matching, "random", 2), eg.worst_case(matching, 2), record, eg.score(record, grid=2)),
        *(eg.check_pair([[1]], "z1 <= 0", [0], [1]), eg.finite_horizon_value([[1]], "z1 <= 0", 1)),
        *(load("weather"), load("weather").chain, eg.spanning_trees([[0, "p"], [1, 0]], [marked, "b"])),
        *(decide(load("two-machines")).response, eg.check_files([eg.gallery()["weather"]])),
    ]
    for result in [*results, proofs_check.at_most(3, 2, marked)]:
        page = Page(result._repr_mimebundle_()["text/html"])
        assert {"p", "table"} & set(page.tags) and "script" not in page.tags
    assert r"The value is $\frac{3}{4}$" in render(results[1], "md")


def test_pictures_show_in_a_fresh_kernel():
    cells = {
        "import exactgames as eg; eg.draw_chain(eg.invariant_measures([[0, 1], [1, 0]]))": "image/png",
        "eg.game_value([[3, 0], [0, 1]])": "text/html",
        "eg.verify(eg.zero_sum_value([[1]]).certificate)": "text/html",
    }
    with run_kernel() as kernel:
        for cell, kind in cells.items():
            messages = []
            kernel.execute_interactive(cell, output_hook=messages.append, timeout=60)
            assert any(kind in message["content"].get("data", ()) for message in messages), cell
