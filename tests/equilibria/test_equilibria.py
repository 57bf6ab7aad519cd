import copy
import json
from fractions import Fraction as F
from itertools import product
from math import prod
from random import Random

import pytest
import z3
from typer.testing import CliRunner

from exactgames import checker, load
from exactgames.cli import application
from exactgames.equilibria.membership import in_hannan_set, is_correlated_equilibrium
from exactgames.equilibria.optimum import optimal_correlated_equilibrium, optimal_hannan_distribution
from exactgames.equilibria.value import zero_sum_value
from exactgames.exact.errors import InputError
from exactgames.formats.certificates import verify
from exactgames.formats.nfg import read_nfg
from exactgames.model.normal_form import NormalForm, nested
from tests.chains.mutations import damaged
from tests.corpus import corpus

CHICKEN = NormalForm([[[6, 2], [7, 0]], [[6, 7], [2, 0]]], ["Ann", "Bob"], [["yield", "dare"]] * 2)
SETS = {
    "hannan": (in_hannan_set, optimal_hannan_distribution),
    "correlated": (is_correlated_equilibrium, optimal_correlated_equilibrium),
}


def random_game(random):
    shape = random.choice([(3,), (2, 3), (3, 3), (2, 1, 3), (2, 2, 2)])
    tables = [[F(random.randint(-4, 4), random.randint(1, 2)) for _ in range(prod(shape))] for _ in shape]
    return NormalForm([nested(table, shape) for table in tables])


def gains_by_definition(game, concept, q, players=None):
    return {
        (i + 1, old, new): sum(
            weight * (game.payoff((*s[:i], new, *s[i + 1 :]))[i] - game.payoff(s)[i])
            for s, weight in zip(game.profiles(), q)
            if old in (None, s[i])
        )
        for i in players or range(len(game.shape))
        for old, new in product([None] if concept == "hannan" else range(game.shape[i]), range(game.shape[i]))
    }


def can_exceed(game, concept, objective, value, players=None):
    q, solver = z3.RealVector("q", len(objective)), z3.Solver()
    solver.add(sum(q) == 1, *(weight >= 0 for weight in q), sum(w * c for w, c in zip(q, objective)) > value)
    solver.add(*(gain <= 0 for gain in gains_by_definition(game, concept, q, players).values()))
    return solver.check() == z3.sat


def test_values():
    result = zero_sum_value([[3, 0, 1], [0, 2, 1]])
    assert (result.value, result.column) == (1, (0, 0, 1))
    assert zero_sum_value([[1e-300, 0], [0, "3e-300"]]).row == (F(3, 4), F(1, 4))
    assert zero_sum_value([[(2, 0), (0, 2)], [(0, 2), (1, 1)]]).value == F(2, 3)
    order = [0, 1, 2, 0, 1, 2, 2]
    assert zero_sum_value([[(a - b + 1) % 3 - 1 for b in order] for a in order]).value == 0
    with pytest.raises(InputError, match=r"12 at \(yield, yield\), and to 9 at \(yield, dare\)"):
        zero_sum_value(CHICKEN)


def test_chicken():
    best = optimal_correlated_equilibrium(CHICKEN)
    assert (best.distribution, best.payoffs) == ([[F(1, 2), F(1, 4)], [F(1, 4), 0]], (F(21, 4),) * 2)
    assert optimal_correlated_equilibrium(CHICKEN, "u1").value == 7
    assert optimal_correlated_equilibrium(CHICKEN, [[0, 0], [0, 0]]).value == 0
    polite = is_correlated_equilibrium(CHICKEN, {("yield", "yield"): 1}, player="Bob")
    assert not polite and "Bob gains 1 by playing dare in place of yield" in repr(polite)


def test_the_hannan_set_is_larger_and_is_decided_exactly():
    game = [[(1, 1), (1, -1), (-1, 1)][(a - b) % 3] for a in range(3) for b in range(3)]
    game = nested([(0, 0) if cell == (1, 1) else cell for cell in game], (3, 3))

    def ties(tilt):
        return {(0, 0): F(1, 3) + tilt, (1, 1): F(1, 3) - tilt, (2, 2): F(1, 3)}

    assert in_hannan_set(game, ties(0)) and not is_correlated_equilibrium(game, ties(0))
    assert in_hannan_set(game, ties(F(1, 10**30))).deviation.gain == F(1, 10**30)


@pytest.mark.parametrize("concept", SETS)
@pytest.mark.parametrize("seed", range(12))
def test_against_the_definitions_and_z3(concept, seed):
    random, (test, find) = Random(seed), SETS[concept]
    game = random_game(random)
    objective = [random.randint(-5, 5) for _ in game.profiles()]
    best = find(game, nested(objective, game.shape))
    assert max(gains_by_definition(game, concept, best.weights).values()) == 0 and test(
        game, best.distribution
    )
    assert not can_exceed(game, concept, objective, best.value)

    counts = [1 + abs(c) if c % 2 or not k else 0 for k, c in enumerate(objective)]
    q = [F(count, sum(counts)) for count in counts]
    gains, deviation = gains_by_definition(game, concept, q), test(game, nested(q, game.shape)).deviation
    assert max(gains.values()) == (deviation.gain if deviation else 0)
    assert deviation is None or gains[deviation[:3]] == deviation.gain


@corpus("nfg/*.nfg")
def test_corpus_games_have_nested_sets(path):
    game = read_nfg(path)
    best = optimal_correlated_equilibrium(game)
    assert in_hannan_set(game, best.distribution) and best.value <= optimal_hannan_distribution(game).value


@pytest.mark.parametrize(
    ("distribution", "message"),
    [
        ([[1, 1], [0, 0]], "sum to 1"),
        ([[2, -1], [0, 0]], "non-negative"),
        ([1, 0, 0, 0], "length"),
        ({("yeild", "dare"): 1}, "did you mean 'yield'"),
        ({(0, 2): 1}, "not between"),
        ({0: 1}, "tuple of 2"),
    ],
)
def test_bad_distributions(distribution, message):
    with pytest.raises(InputError, match=message):
        in_hannan_set(CHICKEN, distribution)


VALUE = zero_sum_value([[3, 0], [0, 1]]).certificate
MEMBER = is_correlated_equilibrium(CHICKEN, [["1/3", "1/3"], ["1/3", 0]]).certificate
OUTSIDER = is_correlated_equilibrium(CHICKEN, [["1/2", 0], [0, "1/2"]]).certificate
OPTIMAL = optimal_correlated_equilibrium(CHICKEN).certificate
MULTIPLIERS = OPTIMAL["proof"]["multipliers"]


@pytest.mark.parametrize(
    ("original", "changes", "reason"),
    [
        (VALUE, {"value": "1"}, "does not guarantee"),
        (VALUE, {"value": "1/2"}, "does not hold"),
        (VALUE, {"row": ["1", "3"]}, "sum to 1"),
        (VALUE, {"payoffs": [["3", "0", "0", "1"]] * 2}, "not constant"),
        (VALUE, {"shape": [4], "payoffs": [["0"] * 4]}, "two players"),
        (VALUE, {"shape": [-2, -2]}, "needs an action"),
        (MEMBER, {"distribution": ["1", "0", "0", "0"]}, "some deviation gains"),
        (MEMBER, {"distribution": ["0"] * 4}, "sum to 1"),
        (MEMBER, {"players": []}, "unknown set"),
        (MEMBER, {"players": [0, 0]}, "unknown set"),
        (MEMBER, {"set": "nash"}, "unknown set"),
        (OUTSIDER, {"deviation": [0, 0, 0]}, "gains nothing"),
        (OUTSIDER, {"deviation": [0, None, 0]}, "gains nothing"),
        (OUTSIDER, {"deviation": [0, 0, 1]}, "gains more"),
        (OUTSIDER, {"deviation": [0, True, 0]}, "not an integer"),
        (OPTIMAL, {"distribution": ["1/3", "1/3", "1/3", "0"]}, "do not bound"),
        (OPTIMAL, {"distribution": ["1", "0", "0", "0"]}, "some deviation gains"),
        (OPTIMAL, {"multipliers": []}, "do not bound"),
        (OPTIMAL, {"multipliers": [*MULTIPLIERS, [0, 0, 0, "-1"]]}, "negative"),
        (OPTIMAL, {"multipliers": [*MULTIPLIERS, [0, -1, 0, "0"]]}, "out of range"),
        (OPTIMAL, {"players": [0]}, "outside"),
        (OPTIMAL, {"set": "hannan"}, "the other set"),
    ],
)
def test_broken_proofs(original, changes, reason):
    broken = copy.deepcopy(original)
    for key, value in changes.items():
        broken["problem" if key in original["problem"] else "proof"][key] = value
    verification = checker.check(broken)
    assert not verification.valid and reason in verification.statement


@pytest.mark.parametrize("original", [VALUE, MEMBER, OUTSIDER, OPTIMAL])
def test_whatever_survives_damage_is_still_true(original):
    random = Random(0)
    assert not checker.check(original | {"claim": "unique"})
    for changed in filter(checker.check, (damaged(original, random) for _ in range(600))):
        problem, proof = changed["problem"], changed["proof"]
        game = NormalForm([nested(table, problem["shape"]) for table in problem["payoffs"]])
        if original is VALUE:
            assert zero_sum_value(game).value == F(proof["value"])
            continue
        q = list(map(F, proof["distribution"]))
        gains = gains_by_definition(game, proof["set"], q, proof["players"])
        assert (max(gains.values()) > 0) == (original is OUTSIDER)
        if original is OPTIMAL:
            objective = list(map(F, proof["objective"]))
            value = sum(c * weight for c, weight in zip(objective, q))
            assert not can_exceed(game, proof["set"], objective, value, proof["players"])


def answer(*arguments):
    result = CliRunner().invoke(application(("value", "equilibrium")), [*map(str, arguments), "--json"])
    return result.exit_code, json.loads(result.stdout)


def test_the_commands(tmp_path):
    game, other, joint, proof = (tmp_path / name for name in ("g.csv", "h.csv", "q.csv", "c.json"))
    game.write_text(",L,R\nT,3,0\nB,0,1\n")
    other.write_text("3,0,0,1\n")
    assert answer("value", game, "--certificate", proof)[1]["value"] == "3/4"
    certificate = json.loads(proof.read_text())
    assert verify(certificate, game).valid and not verify(certificate, other).valid

    assert answer("equilibrium", game, "--maximize", "2u1 + 1")[1]["value"] == "5/2"
    joint.write_text(";R;L\nB;56,25%;18,75%\nT;18,75%;6,25%\n")
    assert answer("equilibrium", game, "--distribution", joint)[1]["member"] is True
    status, outsider = answer("equilibrium", game, "--hannan", "--distribution", "1, 0; 0, 0")
    assert (status, outsider["deviation"]) == (0, {"player": 2, "old": None, "new": 1, "gain": "3"})
    assert answer("equilibrium", game, "--maximize", "u1 u2")[0] == 2
    assert answer("equilibrium", game, "--time-limit", 0) == (3, {"value": None, "evidence": None})


def test_a_loaded_file_serves_as_a_game(tmp_path):
    (tmp_path / "game.csv").write_text("4,1\n2,3\n")
    assert zero_sum_value(load(tmp_path / "game.csv")).value == F(5, 2)
    with pytest.raises(InputError, match="without `question`"):
        optimal_correlated_equilibrium(load("external-regret"))
