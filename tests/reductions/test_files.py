import json

import pytest
from typer.testing import CliRunner

from exactgames.cli import application

PENNIES = "payoffs = [[1, -1], [-1, 1]]\n"


@pytest.fixture
def decide(tmp_path):
    def run(source, *words):
        (path := tmp_path / "question.toml").write_text(
            'parameters = { t = 0, s = "2t" }\n' + source, "utf-8"
        )
        return CliRunner().invoke(application(("decide",)), ["decide", str(path), *words])

    return run


@pytest.mark.parametrize(
    ("source", "yes", "no"),
    [
        (PENNIES + 'question = { kind = "External regret", tolerance = "s" }', "0", "-1/9"),
        (PENNIES + 'question = { kind = "Φ-regret", maps = [[1, 0]], tolerance = "t" }', "0", "-1/9"),
        (PENNIES + 'question = { kind = "blackwell", form = "frequencies", tolerance = "t" }', "0", "-1/9"),
        ('[question]\nkind = "calibration"\ngrid = ["t", "1 - t"]\ntolerance = 0.25', "1/4", "1/5"),
        (
            "payoffs = [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]\n"
            'question = { kind = "incomplete_information", guarantee = ["t", "t"] }',
            "1/4",
            "1/5",
        ),
        (
            PENNIES
            + 'target = "z1 >= t"\nquestion = { kind = "activation", active = [[true, 0.5], [0.5, true]] }',
            "1/3",
            "0.34",
        ),
        (
            PENNIES
            + 'target = "z1 >= 1/3"\nquestion = { kind = "durations", durations = [["t", 1], [1, "t"]] }',
            "2",
            "1.9",
        ),
        (
            'payoffs = [[1]]\nrows = ["x"]\ntarget = "z1 >= 2"\n'
            '[question]\nkind = "polytopes"\nplayer = "|x| <= t"\nnature = { vertices = [[1], [3]] }',
            "2",
            "1.9",
        ),
        (PENNIES + 'target = "z1 >= t"\nquestion = "information"', "0", "1/9"),
    ],
)
def test_each_kind_on_both_sides_of_its_threshold(decide, source, yes, no):
    assert json.loads(decide(source, "--set", f"t={yes}", "--json").stdout)["answer"]["possible"] is True
    assert "No: the " in decide(source, "--set", f"t={no}").stdout


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (PENNIES + 'question = "external-regert"', "did you mean 'external-regret'"),
        ('question = "swap-regret"', "needs the file's `payoffs`"),
        (PENNIES + 'target = "z1 <= 0"\nquestion = "swap-regret"', "does not use the file's `target`"),
        ('question = "calibration"', "needs the key `grid`"),
        ('question = { kind = "calibration", grid = 2, tolerence = 1 }', "did you mean 'tolerance'"),
        ('question = { kind = "calibration", grid = [0, "u"] }', "grid[1]"),
        ('question = { kind = "calibration", grid = 2, outcomes = 2.5 }', "outcomes"),
        ('question = { kind = "calibration", grid = 2, tolerance = [1] }', "tolerance"),
        (PENNIES + 'question = { kind = "phi-regret", maps = [0, 1] }', "maps[0]"),
        (PENNIES + 'target = "z1 <= 0"\nquestion = { kind = "activation", active = 1 }', "active"),
        ("question = 3", "`kind` is needed"),
    ],
)
def test_bad_questions(decide, source, cause):
    result = decide(source)
    assert result.exit_code == 2 and cause in result.stderr
