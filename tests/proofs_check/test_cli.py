"""The `proofs-check` command."""

import json

import pytest
from typer.testing import CliRunner

from proofs_check.catalogue import claims
from proofs_check.cli import app

OWN = '''"""My \\x1b[31m theorems."""
import time
from proofs_check import *
from proofs_check.sorin.part1_1_geometry import geometric_principle

@claim("true", "here", VERIFIED)
def true(): yield at_most(0, 1)

@claim("overstated", "here", PROVED)
def overstated(): yield at_most(0, 1)

@claim("faulty", "here", VERIFIED)
def faulty(): yield at_most(1 // 0, 1)

@claim("slow", "here", VERIFIED, on=scalar_games(instance("any", None)))
def slow(game): time.sleep(600)

@claim("positive", "here", VERIFIED, on=scalar_games())
def positive(game): yield at_most(0, min(min(game.payoffs))[0])
'''


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.py").write_text(OWN, encoding="utf-8")
    (tmp_path / "unfinished.py").write_text("import proofs_check\nclaim(\n")
    (tmp_path / "misspelt.py").write_text("import proofs_check\nclame\n")
    (tmp_path / "empty.py").write_text("")
    (tmp_path / "game.toml").write_text("payoffs = [[1, -1], [-1, 1]]")
    (tmp_path / "arc.toml").write_text('payoffs = [[[0, 0]]]\ntarget = "z1 * z2 = 0 or z1^3 = z2"')


def command(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def statuses(line, status=0):
    result = command(f"{line} --json")
    assert result.exit_code == status, result.output
    return {claim["id"]: claim["status"] for claim in json.loads(result.stdout)["claims"]}


def test_list_gives_every_claim_with_its_recorded_status():
    assert statuses("list") == {id: claim.status for id, claim in claims().items()}
    assert set(statuses("list sorin --status refuted").values()) == {"refuted"}


@pytest.mark.parametrize("pattern", ["perchet.cor-1.15", "Perchet.Cor-1.15", "cor-1.15", "*cor-1.1[5]"])
def test_ways_to_name_a_claim(pattern):
    assert statuses(f"run {pattern}") == {"perchet.cor-1.15": "verified"}


def test_show_gives_the_counterexample_and_the_correction():
    shown = command("show sorin.b-set.mean").stdout
    assert all(part in shown for part in ("Counterexample:", "Corrected:", "refuted", "part1_2_b_sets.py"))


@pytest.mark.parametrize(
    ("line", "status", "exit_status"),
    [
        ("perchet.thm-1.1 --problem two-machines", "verified", 0),
        ("perchet.thm-1.1 --problem two-machines --set t=1/5", "inapplicable", 0),
        ("perchet.def-1.2 --problem arc.toml", "undecided", 3),
        ("sorin.b-set.w --problem pennies", "refuted", 0),
        ("positive --claims own.py --problem game.toml", "refuted", 1),
        ("perchet.cor-1.15 --search --examples 10", "verified", 0),
        ("slow --claims own.py --search --time-limit 2", "undecided", 3),
        ("true --claims own.py", "verified", 0),
        ("overstated --claims own.py", "verified", 1),
        ("faulty --claims own.py", "failed", 1),
    ],
)
def test_outcomes(line, status, exit_status):
    assert list(statuses(f"run {line}", exit_status).values()) == [status]


def test_the_claims_after_a_slow_one_still_run():
    found = statuses("run slow positive --claims own.py --time-limit 3 --jobs 1", 1)
    assert found == {"slow": "undecided", "positive": "vacuous"}


def test_a_pattern_keeps_the_claims_that_suit_the_file():
    assert list(statuses("run sorin.minmax* sorin.b-set* --problem game.toml")) == [
        "sorin.minmax",
        "sorin.minmax.step",
    ]


def test_a_users_module_lists_its_own_claims_as_plain_text():
    listed = command("list --claims own.py").stdout
    assert "5 claims" in listed and "\x1b" not in listed


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run perchet.cor-1.51", "did you mean"),
        ("run sorin.potential --search", "neither --problem nor --search"),
        ("run sorin.b-set --problem game.toml", "target"),
        ("run sorin.minmax --problem two-machines", "one number in each cell"),
        ("run sorin.b-set --problem missing.toml", "missing.toml"),
        ("run sorin.b-set --problem pennies --search", "give one of them"),
        ("run sorin.b-set --set t=1", "--problem"),
        ("list --claims missing.py", "missing.py"),
        ("list --claims unfinished.py", "line 2"),
        ("list --claims misspelt.py", "line 2"),
        ("list --claims empty.py", "declares no claim"),
        ("report --output out.pdf", ".tex"),
    ],
)
def test_bad_input(line, message):
    result = command(line)
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize("suffix", ["html", "tex", "md"])
def test_a_report_has_the_chosen_claims(tmp_path, suffix):
    assert command(f"report sorin --output out.{suffix}").exit_code == 0
    written = (tmp_path / f"out.{suffix}").read_text(encoding="utf-8")
    assert "sorin.potential" in written and "perchet.cor-1.15" not in written
