"""Several learners at once."""

import json
from fractions import Fraction as F
from random import Random

import pytest
from typer.testing import CliRunner

from exactgames.cli import application
from exactgames.equilibria.membership import in_hannan_set, is_correlated_equilibrium
from exactgames.exact.errors import InputError
from exactgames.model.normal_form import NormalForm, nested
from exactgames.replay import replay
from exactgames.replay.learners import self_play
from exactgames.strategies.regret import RegretMatching
from tests.strategies.cases import ROCK_PAPER_SCISSORS, TALL


def three_players():
    random = Random(4)
    return NormalForm([nested([random.randint(0, 9) for _ in range(12)], (2, 3, 2)) for _ in range(3)])


@pytest.mark.parametrize("stages", [3, 200])
def test_regrets_are_the_gains_from_deviating(stages):
    game = three_players()
    result = self_play(game, ["regret-matching", "internal-regret-matching", "exponential-weights"], stages)
    assert not result.violations and sum(result.distribution) == 1
    joint = nested(result.distribution, game.shape)
    for i, run in enumerate(result.runs):
        hannan = in_hannan_set(game, joint, player=i + 1)
        correlated = is_correlated_equilibrium(game, joint, player=i + 1)
        assert max(result.external_regrets[i], 0) == (0 if hannan.member else hannan.deviation.gain)
        assert result.internal_regrets[i] == (0 if correlated.member else correlated.deviation.gain)
        assert run.stages == stages
    assert max(result.runs[2].final.average) == result.external_regrets[2]


def test_a_seed_fixes_the_play():
    game = NormalForm.from_game(ROCK_PAPER_SCISSORS)
    first, again, other = (self_play(game, "regret-matching", 50, seed=seed) for seed in (1, 1, 2))
    assert first.distribution == again.distribution != other.distribution


def test_a_wrong_learner_is_named():
    class Stubborn(RegretMatching):
        def weights(self, state):
            return (1, 0, 0)

    result = self_play(NormalForm.from_game(ROCK_PAPER_SCISSORS), ["regret-matching", Stubborn], 50)
    assert {found["player"] for found in result.to_json()["violations"]} == {"Player 2"}


def test_nature_as_a_learner_holds_the_payoff_to_the_value():
    run = replay(RegretMatching(TALL), "learner:exponential-weights", 1500, keep=True, inequalities=[])
    mean = sum(TALL.payoffs[a][b][0] for a, b in (record.move for record in run.records[:-1])) / 1500
    assert abs(mean - F(24, 17)) < F(1, 8)


@pytest.mark.parametrize(
    ("strategies", "message"),
    [(["regret-matching"] * 2, "each of the 3"), ("foster", "two outcomes|not a regret")],
)
def test_bad_input(strategies, message):
    with pytest.raises(InputError, match=message):
        self_play(three_players(), strategies, 5)


def test_the_command(tmp_path):
    (path := tmp_path / "dilemma.nfg").write_text('NFG 1 R "" { "A" "B" } { 2 2 } 3 3 4 0 0 4 1 1')
    arguments = ["self-play", str(path), "--stages", "100", "--json"]
    result = json.loads(CliRunner().invoke(application(("self-play",)), arguments).stdout)
    assert result["violations"] == [] and F(result["distribution"][1][1]) > F(9, 10)


def test_a_game_or_its_payoffs_will_do():
    forms = NormalForm.from_game(ROCK_PAPER_SCISSORS), ROCK_PAPER_SCISSORS, ROCK_PAPER_SCISSORS.payoffs
    assert len({tuple(self_play(game, "regret-matching", 30).internal_regrets) for game in forms}) == 1
