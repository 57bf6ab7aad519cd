"""`replay` and `worst-case` as users run them, with histories, exports and plots."""

import csv
import json
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import exactgames
from exactgames.cli import application

APPLICATION = application(("replay", "worst-case", "decide"))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line, status=0):
    result = CliRunner().invoke(APPLICATION, [*line.split(), "--json"], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def test_the_keys_and_statuses():
    passed = run("replay rock-paper-scissors --strategy regret-matching --nature greedy --stages 10 --seed 3")
    assert (passed["stages"], passed["checks"], passed["violations"]) == (10, 87, [])
    failed = run("replay two-machines --set t=1/5 --strategy blackwell --nature random --stages 1000", 1)
    assert failed["violations"][0]["name"] == "separation"
    assert len(failed["violations"][0]["history"]) == failed["stages"] < 1000
    assert (
        run("worst-case rock-paper-scissors --strategy regret-matching --horizon 4")["mean_square"]
        == "503/2592"
    )
    assert (
        run("worst-case external-regret --strategy regret-matching --horizon 4")["mean_square"] == "503/648"
    )
    curved = run("worst-case disc --strategy blackwell --horizon 2")
    assert curved["mean_square"] is None and Fraction(curved["lower"]) < Fraction(curved["upper"])
    assert (
        run("worst-case pennies --horizon 3 --check mean_d2<=1/100", 1)["bounds"][-1]["status"] == "violated"
    )
    assert run("worst-case pennies --horizon 9 --time-limit 0", 3)["mean_square"] is None
    assert run("replay pennies --time-limit 0", 3)["stages"] == 0
    assert run("replay two-machines --set t=1/5 --skip all --stages 50")["checks"] == 0


def test_a_tail_the_attaining_nature_and_a_law():
    result = run("worst-case pennies --target gain=0 --horizon 3 --eta 1 --since 2 --attaining nature.csv")
    assert result["tail"]["probability"] == "1/2"
    assert [line["n"] for line in csv.DictReader(Path("nature.csv").read_text().splitlines())] == list(
        "011222"
    )
    law = run("worst-case pennies --target gain=0 --horizon 2 --nature random")["law"]
    assert law == [{"squared_distance": square, "probability": "1/2"} for square in "01"]


def test_the_mix_of_a_certificate():
    run("decide two-machines --set t=1/5 --certificate proof.json")
    assert run("replay two-machines --set t=1/5 --nature excluding:proof.json", 1)["violations"]
    assert "certificate is about" in run("replay two-machines --nature excluding:proof.json", 2)["error"]


def test_exports_agree_and_can_be_replayed():
    first = run("replay two-machines --stages 70 --seed 5 --export run.csv --export run.jsonl")
    lines = [json.loads(line) for line in Path("run.jsonl").read_text(encoding="utf-8").splitlines()]
    rows = list(csv.DictReader(Path("run.csv").read_text(encoding="utf-8").splitlines()))
    assert [line["n"] for line in lines] == list(range(71))
    for line, row in zip(lines[:-1], rows):
        step = line["checks"]["one-step"]
        assert (row["d2"], row["column"], row["one-step left"]) == (
            line["squared_distance"],
            line["column"],
            step["left"],
        )
        assert Fraction(step["right"]) == line["n"] ** 2 * Fraction(row["d2"]) + 4
    again = run("replay two-machines --nature recorded:run.csv")
    assert again.pop("reading")[0] == "Read Nature's actions from 'column', and the player's from 'row'."
    assert again == first | {"seed": 0}


@pytest.mark.parametrize(
    "history",
    [
        "L\nR\nR\n",
        "\ufeffNature\r\nl\r\n\r\nr\r\n R \r\n",
        "My game\n\nStage;Column\n1;L\n2;R\n3;R",
        "My game\nnature\nL\nR\nR",
        "L,R,R",
    ],
)
def test_a_history_as_people_save_it(history):
    Path("history.csv").write_bytes(history.encode())
    recorded = run("replay two-machines --nature recorded:history.csv")
    assert ("reading" in recorded) == ("nature" in history.lower() or "Column" in history)
    recorded.pop("reading", None)
    assert recorded == run("replay two-machines --nature cycle:L,R,R --stages 3")


@pytest.mark.parametrize(
    ("history", "message"),
    [
        ("column\nL\n\nM\n", "history.csv: line 4: unknown action 'M'"),
        ("first,L\nthird,R\n", "line 2: unknown action 'third'"),
        ("first,L\nfirst,L\n", "line 2: the strategy never plays 'first'"),
        ("row,column\nfirst,\nfirst,L\n", "line 2: an action is missing"),
        ("L\nfirst,L\nsecond,R\n", "each line needs"),
        ("action,outcome\nL,R\n", "'action', 'outcome' could each be meant"),
        ("column,count\nL,80\nR,20\n", "'count' may say how often"),
        ("1,L\n2,R\n", "may be the player's row, or a stage"),
        ("L,R\n", "may be the player's row, or a stage"),
        ("column\n", "no stages"),
        ("", "no table"),
    ],
)
def test_a_bad_history_is_refused_with_its_line(history, message):
    Path("history.csv").write_text(history)
    Path("run.csv").write_text("kept")
    assert message in run("replay two-machines --nature recorded:history.csv --export run.csv", 2)["error"]
    assert Path("run.csv").read_text() == "kept"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("replay pennies --option memory", "NAME=VALUE"),
        ("replay pennies --export run.txt", ".csv or .jsonl"),
        ("replay pennies --plot nowhere/run.png", "folder"),
        ("replay pennies --skip seperation", "did you mean 'separation'"),
        ("replay pennies --check mean_d2<=1", "use worst-case"),
        ("replay two-machines --strategy regret-matching", "regret-matching"),
        ("worst-case pennies --horizon 3 --since 2", "needs eta"),
        ("worst-case pennies --horizon 3 --nature random --eta 1", "gives a law"),
        ("worst-case pennies --horizon 999 --max-states 20", "the largest horizon that fits is 4"),
    ],
)
def test_bad_options(line, message):
    assert message in run(line, 2)["error"]


def test_labels_stay_text():
    labels = {"rows": ["=1+1", "b"], "columns": ["\x1b[31m", "$x^$"], "coordinates": ["$\\bad{$"]}
    Path("game.json").write_text(
        json.dumps({"payoffs": [[1, 2], [3, 4]], "target": {"box": {"upper": [0]}}} | labels)
    )
    result = CliRunner().invoke(
        APPLICATION,
        ["replay", "game.json", "--export", "run.csv", "--plot", "run.svg"],
        catch_exceptions=False,
    )
    assert result.exit_code == 1 and "\x1b" not in result.output
    assert not any(
        cell.startswith("=")
        for row in csv.reader(Path("run.csv").read_text(encoding="utf-8").splitlines())
        for cell in row
    )
    assert "<svg" in Path("run.svg").read_text(encoding="utf-8")


def test_a_history_says_how_it_was_read():
    Path("history.csv").write_text("day,nature\nMon,L\nTue,R\n")
    printed = (
        CliRunner()
        .invoke(application(("replay",)), "replay two-machines --nature recorded:history.csv")
        .stdout
    )
    assert printed.splitlines()[:2] == ["Read Nature's actions from 'nature'.", "Ignored 'day'."]
    problem = exactgames.load("two-machines")
    strategy = exactgames.make_strategy("blackwell", problem.game, problem.target)
    frame = pd.DataFrame({"column": ["R", "L"], "n": [1, 2]})
    assert exactgames.read_history(frame, strategy).moves == [(None, 1), (None, 0)]
