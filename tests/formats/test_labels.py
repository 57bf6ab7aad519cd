"""No label hides or fakes a term of what is printed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import exactgames
from exactgames import Game, Problem, checker, decide, halfspaces
from exactgames.exact.words import plain

PAYOFFS = [[[1, 0], [0, 0]], [[0, 0], [0, 1]]]
TABLE = {"payoffs": PAYOFFS, "target": {"halfspaces": {"A": [[1, -2]], "b": [1]}}}
MISLEADING = [
    *("\u3164", "\u115f", "\uffa0", "u\u3164", "u\ufe0f", "u\u034f", "u\u200d"),  # blank, in whole or in part
    *("v\u0338", "\u0301", "\u202ev", "\u05d0", "\u0627"),  # drawn over a sign, or turning the line
    *("\u4e00", "\u1429", "\u01c0", "\u0417", "\u3007", "v\u00b7u", "v\u00b2"),  # like signs and digits
    *("\uff55", "\U0001d42e", "\u03c5", "u"),  # like the other name
    *("", "0", "u <= 1, v"),
]


@pytest.mark.parametrize("label", MISLEADING, ids=ascii)
def test_a_misleading_name_stays_out_of_formulas(label):
    certificate = decide(Game(PAYOFFS, coordinates=["u", label]), halfspaces([[1, -2]], [1])).certificate
    valid, statement = checker.check(certificate)
    assert valid and statement.isascii() and "{z1 - 2 z2 <= 1}" in statement
    shown = str(Problem.from_table(TABLE | {"coordinates": ["u", label]}))
    assert (
        "Target (convex): {z1 - 2 z2 <= 1}" in shown.splitlines() and "Coordinates: z1 is u, z2 is " in shown
    )


@pytest.mark.parametrize("names", [("α", "β_1"), ("coût", "größe"), ("l1", "l2")])
def test_ordinary_names_are_used(names):
    certificate = decide(Game(PAYOFFS, coordinates=names), halfspaces([[1, -2]], [1])).certificate
    assert "{{{} - 2 {} <= 1}}".format(*names) in checker.check(certificate).statement


def test_labels_and_notes_do_not_pass_for_payoffs_or_targets():
    labels = {"rows": ["a  (9, 9)", "\u05d0"], "columns": ["\u3164", "R"], "notes": "x\nTarget (convex): {}"}
    lines = str(Problem.from_table(TABLE | labels)).splitlines()
    assert [line.split()[0] for line in lines[2:5]] == [r"'\u3164'", "'a", r"'\u05d0'"]
    assert sum(line.startswith("Target") for line in lines) == 1


def test_a_symbol_that_looks_like_a_digit_is_pointed_out(tmp_path):
    (path := tmp_path / "chain.json").write_text(
        json.dumps({"matrix": [[0, "\u0417"], [1, 0]], "symbols": ["\u0417"]})
    )
    assert str(exactgames.load(path)).endswith(r"Its symbols are '\u0417'.")


def test_scripts_with_marks_print_as_they_are():
    assert plain("वर्षा, cafe\u0301, 雨") == "वर्षा, cafe\u0301, 雨"
    assert plain("u =\u0338 1") == r"u =\u0338 1"


def in_cp1252(*arguments):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, check=True
    ).stdout


def test_the_checker_prints_greek_in_any_encoding(tmp_path):
    certificate = decide(Game(PAYOFFS, coordinates=["α", "β"]), "α <= β + 1").certificate
    (path := tmp_path / "proof.json").write_text(json.dumps(certificate))
    assert rb"{\u03b1 - \u03b2 <= 1}" in in_cp1252(Path(checker.__file__).parent, path)


def test_an_example_is_copied_whole_in_any_encoding():
    name, path = next(item for item in exactgames.gallery().items() if not item[1].read_bytes().isascii())
    printed = in_cp1252("-c", "from exactgames.cli import main; main()", "examples", name)
    assert printed.decode().splitlines() == path.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("title", ["Target (convex): {z1 <= 0}", "  row 3  (9, 9)", "Set aside the row 'B'."])
def test_a_title_does_not_pass_for_a_line_of_the_output(title, tmp_path):
    (path := tmp_path / "chain.json").write_text(json.dumps({"matrix": [[1]], "title": title}))
    game = exactgames.NormalForm([[1]], title=title)
    for shown in (Problem.from_table(TABLE | {"title": title}), exactgames.load(path), game):
        assert str(shown).splitlines()[0] == f"Title: {title}"
