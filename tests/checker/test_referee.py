"""Certificates that a suspicious referee would try: misleading ones, and small ones that ask for vast work."""

import gc
import json
import sys

import pytest
from typer.testing import CliRunner

from exactgames.checker import check, limits
from exactgames.checker.__main__ import main
from exactgames.cli import application
from tests.checker.test_rules import SOUND, certificate, changed, cover, facets, linear

needs_timers = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no interval timers")


def of_kind(kind, claim, problem, proof):
    return SOUND["cut"] | {"kind": kind, "claim": claim, "problem": problem, "proof": proof}


def saved(folder, content):
    (path := folder / "proof.json").write_text(json.dumps(content))
    return str(path)


def test_swapped_labels_show_in_the_statement():
    first_is_zero = certificate([[[0, 5]]], facets([-1, 0, 0]), cover("mixes", linear([1])))
    first_is_zero["problem"]["coordinates"] = ["z2", "z1"]
    statement = check(first_is_zero).statement
    assert "{z2 <= 0}" in statement
    assert "[(0, 5)] and coordinates (z2, z1)" in statement


def test_a_set_that_is_not_closed_is_called_a_closure():
    """z·u >= 1 is z > 0, and the first column pays 0."""
    cone = {"left": ["1", "0", "0"], "right": ["0", "1", "0"], "weights": ["1"], "terms": [["0", "0", "1"]]}
    step = {
        "rule": "polynomial",
        "response": [[["1", [1]]]],
        "auxiliary": [[["1", [0, 0]], ["2", [0, 1]], ["1", [1, 1]]]],
    }
    positive = certificate([[[0], [1]]], facets(auxiliary=1, cones=[cone]), cover("mixes", step))
    assert "can approach the closure of the set" in check(positive).statement


@pytest.mark.parametrize(
    ("name", "path", "value", "complaint"),
    [
        ("cut", "problem.target.union", [], "more than one set"),
        ("cone", "problem.target.convex.cones.0.strict", True, "does not know"),
    ],
)
def test_no_part_of_a_target_goes_unread(name, path, value, complaint):
    verification = check(changed(name, path, value))
    assert not verification.valid
    assert complaint in verification.statement


def test_a_repeated_key_is_refused(tmp_path, capsys):
    (path := tmp_path / "proof.json").write_text('{"claim": "excludable", ' + json.dumps(SOUND["cut"])[1:])
    assert main([str(path)]) == 2
    assert "same key twice" in capsys.readouterr().err


def test_a_chain_too_long_for_words_says_how_to_read_its_measures():
    problem = {"symbols": [], "targets": [[0]], "rates": [["0x" + "f" * 900_000]], "denominators": ["1"]}
    proof = {"classes": [{"states": [0], "flows": ["1"]}]}
    assert check(of_kind("chain", "measures", problem, proof)).statement.endswith("times the denominators.")


def costly(name):
    whole_space, players = facets(), 30_000
    if name == "columns":
        return certificate([[[0]] * 50_000], whole_space, cover("mixes"))
    if name == "forms":
        return certificate(
            [[[0]]], whole_space, cover("mixes", {"rule": "largest", "forms": [["1"]] * 50_000})
        )
    if name == "denominators":
        return certificate([[[f"1/{10**9 + i}"] for i in range(40_000)]], whole_space, cover("mixes"))
    if name == "players":
        proof = {"set": "hannan", "players": list(range(players)), "distribution": ["1"]}
        return of_kind("equilibrium", "member", {"shape": [1] * players, "payoffs": [["0"]] * players}, proof)
    target = {"union": [{"inequalities": [], "polynomials": [[["1", list(range(8)) * 25]]]}]}
    problem = {"payoffs": [[["2"] * 8]], "player": 1, "coordinates": list("abcdefgh"), "target": target}
    proof = {"point": ["1"] * 8, "normal": ["1"] * 8, "nature": ["1"], "multipliers": [["1"]]}
    return of_kind("nonconvex", "not_b_set", problem, proof)


@needs_timers
@pytest.mark.parametrize("name", ["columns", "forms", "denominators", "players", "degree"])
def test_vast_work_is_stopped_without_a_verdict(name, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_PER_MEGABYTE", 0.2)
    path = saved(tmp_path, costly(name))
    gc.disable()  # a stop that lands in hypothesis's hook on collections is an error to pytest
    try:
        result = CliRunner().invoke(application(("verify",)), ["verify", path, "--json"])
    finally:
        gc.enable()
    assert (result.exit_code, json.loads(result.stdout)["valid"]) == (3, None)


@needs_timers
def test_the_limit_on_memory_stops_a_check_unless_it_is_lifted(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BYTES_PER_MEGABYTE", -1)
    path = saved(tmp_path, certificate([[[0]] * 400], facets(), cover("mixes", linear(*[[1]] * 400))))
    assert (main([path]), main([path, "--unlimited"])) == (3, 0)
