"""`exactgames report`, and results in a notebook."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from exactgames import bset, decide, invariant_measures, load, margin
from exactgames.cli import application
from exactgames.replay import replay
from exactgames.strategies import make_strategy
from tests.reports.reading import Page


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(application(("report",)), ["report", *line.split()])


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
