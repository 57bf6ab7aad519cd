import csv
import json

import pytest
from typer.testing import CliRunner

from exactgames.cli import application

PROBLEM = """
rows = ["T", "B"]
columns = ["L", "R"]
payoffs = [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]
target = "max(z1, z2) <= t"
parameters = { t = "1/4" }
"""
ANSWERS = {
    "a.txt": ("\ufeffName: Ada\r\nx = (y2, y1)\r\n".encode(), "right"),
    "b.toml": (b'name = "=B"\n[[cases]]\nif = "y1 <= 1"\nmix = { T = "y2", B = "y1" }', "right"),
    "c.toml": (b"mix = [1/2, 1/2]", "wrong"),
    "d.json": (b'{"Verdict": "excludable", "mix": [0.5, 0.5]}', "wrong"),
    "e.json": (b'{"x": [1, 0', "unreadable"),
    "f.docx": (b"PK\x03\x04\x00\x81\xff\xfe", "unreadable"),
    "g.txt": (b"", "unreadable"),
    "h.json": (b'{"x": [null, {"a": []}]}', "unreadable"),
    "late/i.md": (b"# Sheet 1\n\nName: \x1b[2J\n\n- x = (4t*y2, 4t*y1)\n", "review"),
    "late/j.md": (b"# Sheet 1\n\n- x = (4t*y2, 4t*y1)\n", "right"),
    "k.toml": (b'x = ["y2", "y1"]  # no, this fails', "review"),
    "l.txt": (b"y1 = 0.5\ny2 = 0.5", "wrong"),
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "answers" / "late").mkdir(parents=True)
    (tmp_path / "answers" / "problem.toml").write_text(PROBLEM)
    (tmp_path / "answers" / ".DS_Store").write_bytes(b"\0")
    for name, (content, _) in ANSWERS.items():
        (tmp_path / "answers" / name).write_bytes(content)
    return lambda *words: CliRunner().invoke(
        application(("grade",)), ["grade", "answers/problem.toml", *words]
    )


def test_a_folder_gives_one_table(run, tmp_path):
    for _ in range(2):  # the second time, the table itself is in the folder
        result = run("answers", "--csv", "answers/grades.csv")
        assert result.exit_code == 1 and "\x1b" not in result.stdout
        assert result.stdout.endswith("3 right, 3 wrong, 2 review, 0 undecided, 4 unreadable\n")
    rows = list(csv.DictReader((tmp_path / "answers" / "grades.csv").read_text().splitlines()))
    assert {row["file"]: row["status"] for row in rows} == {
        name: status for name, (_, status) in ANSWERS.items()
    }
    assert [row["student"] for row in rows[:2]] == ["Ada", "'=B"]


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["answers/a.txt"], 0),
        (["answers/a.txt", "--set", "t=1/5"], 1),
        (["answers/e.json"], 2),
        (["nowhere"], 2),
        (["answers/k.toml"], 3),
        (["answers/a.txt", "--require", "witness"], 0),
        (["answers/a.txt", "--require", "threshold"], 3),
        (["answers/a.txt", "--require", "proof"], 2),
        (["answers/a.txt", "--time-limit", "0"], 3),
    ],
)
def test_exit_statuses(run, words, status):
    assert run(*words).exit_code == status


def test_json(run):
    result = json.loads(run("answers/c.toml", "--json").stdout)
    assert result["correct"] is False
    assert result["counterexample"] == {"nature": ["1", "0"], "mix": ["1/2", "1/2"], "payoff": ["1/2", "0"]}


@pytest.mark.parametrize(
    ("answers", "output"),
    [("work", "problem.toml"), ("work", "work/ada.csv"), ("work/ada.csv", "work/ada.csv")],
)
def test_grades_never_replace_an_input(tmp_path, monkeypatch, answers, output):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "work").mkdir()
    files = {tmp_path / "problem.toml": PROBLEM, tmp_path / "work/ada.csv": "x = (y2, y1)"}
    for path, content in files.items():
        path.write_text(content)
    command = ["grade", "problem.toml", answers, "--csv"]
    result = CliRunner().invoke(application(("grade",)), [*command, output])
    assert result.exit_code == 2 and "would replace" in result.stderr
    assert {path: path.read_text() for path in files} == files
    for _ in range(2):  # an earlier table of grades may be replaced
        assert CliRunner().invoke(application(("grade",)), [*command, "work/grades.csv"]).exit_code == 0


@pytest.mark.parametrize(
    ("matrix", "options", "status"),
    [("0.5,0.5\n0.25,0.75", [], 0), ("0.5,0.25\n0.5,0.75", ["--from", "columns"], 0), ("0,1\n1,0", [], 1)],
)
def test_a_table_without_a_target_is_a_chain(tmp_path, monkeypatch, matrix, options, status):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chain.csv").write_text(matrix)
    (tmp_path / "ada.txt").write_text("pi = (1/3, 2/3)")
    result = CliRunner().invoke(application(("grade",)), ["grade", "chain.csv", "ada.txt", *options])
    assert result.exit_code == status and "(measure)" in result.stdout


@pytest.mark.parametrize(
    ("table", "options", "answer", "status"),
    [
        (",L,R\nT,3,1\nB,1,2", [], "x = (1/3, 2/3), and the value is 5/3", 0),
        (",L,R\nT,3,1\nB,1,2", [], "x = (1/2, 1/2)", 1),  # which is invariant, if the table is a chain
        ("3,1\n1,2", [], "x = (1/2, 1/2)", 2),
        ("3,1\n1,2", ["--read", "game"], "x = (1/2, 1/2)", 1),
        ("3,1\n1,2", ["--read", "chain,rates"], "x = (1/2, 1/2)", 0),
    ],
)
def test_a_game_is_not_taken_for_a_chain(tmp_path, monkeypatch, table, options, answer, status):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text(table)
    (tmp_path / "1.txt").write_text(answer)
    result = CliRunner().invoke(application(("grade",)), ["grade", "table.csv", "1.txt", *options])
    assert result.exit_code == status, result.output
