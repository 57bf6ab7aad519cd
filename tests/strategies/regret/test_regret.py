"""The regret strategies against published values and plain computations from their definitions."""

import math
from fractions import Fraction as F
from itertools import product
from random import Random

import pytest
from hypothesis import given, strategies as st

from exactgames.exact.errors import InputError
from exactgames.model.game import Game
from exactgames.reductions.reduction import identity
from exactgames.reductions.regret import internal_maps, swap_maps
from exactgames.replay import replay, worst_case
from exactgames.sets.combinations import union
from exactgames.sets.shapes import box, hull
from exactgames.strategies import catalog, make_strategy
from exactgames.strategies.regret import (
    ExponentialWeights,
    ExternalToPhi,
    FromRegret,
    InternalRegretMatching,
    PerturbedLeader,
    PhiRegretMatching,
    ProjectedGradient,
    RegretMatching,
    SmoothFictitiousPlay,
    follow_experts,
)
from exactgames.strategies.regret.gradient import Blocks
from tests.strategies.cases import MACHINES, MATCHING, QUARTER, ROCK_PAPER_SCISSORS, TALL, after

entries = st.fractions(-2, 2, max_denominator=3)
matrices = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.lists(entries, min_size=width, max_size=width), min_size=1, max_size=4)
)
STRATEGIES = {name: kind for name, kind in catalog.STRATEGIES.items() if ".regret." in kind.__module__}


def histories(game, stages, seed=0):
    random = Random(seed)
    return [(random.randrange(len(game.rows)), random.randrange(len(game.columns))) for _ in range(stages)]


def regrets(game, maps, history):
    return [sum(game.payoffs[phi[a]][b][0] - game.payoffs[a][b][0] for a, b in history) for phi in maps]


def test_rock_paper_scissors_worst_cases():
    strategy = make_strategy("regret-matching", ROCK_PAPER_SCISSORS)
    found = [worst_case(strategy, horizon).mean_square for horizon in range(1, 6)]
    assert found == [F(1, 2), F(49, 144), F(59, 243), F(503, 2592), F(5257, 32400)]


def test_a_game_that_is_not_square():
    strategy = RegretMatching([[3, 0, 1], [0, 2, 1]])
    state = after(strategy, [(0, 1), (1, 0), (0, 2)])
    assert [3 * regret for regret in strategy.average(state)] == [3, 2]
    assert strategy.mixed(state) == (F(3, 5), F(2, 5))


@pytest.mark.parametrize("name", ["regret-matching", "internal-regret-matching"])
def test_play_is_uniform_while_no_regret_is_positive(name):
    strategy = make_strategy(name, TALL)
    assert strategy.mixed(strategy.start) == strategy.mixed(after(strategy, [(0, 0)])) == (F(1, 3),) * 3


@pytest.mark.parametrize(
    "name", ["regret-matching", "internal-regret-matching", "projected-gradient", "experts"]
)
def test_worst_case_agrees_with_enumerating_histories(name):
    strategy = make_strategy(name, TALL)

    def value(history):
        if len(history) == 3:
            return sum(max(regret, 0) ** 2 for regret in regrets(TALL, strategy.maps, history)) / F(9)
        mix = strategy.mixed(after(strategy, history))
        return max(sum(x * value([*history, (a, b)]) for a, x in enumerate(mix) if x) for b in range(2))

    assert worst_case(strategy, 3).mean_square == value([])


@pytest.mark.parametrize("maps", [internal_maps(3), swap_maps(3), [(1, 2, 0), (0, 0, 2)]])
@pytest.mark.parametrize("seed", range(5))
def test_the_mix_is_a_fixed_point_of_the_positive_regrets(maps, seed):
    strategy, history = PhiRegretMatching(TALL, maps), histories(TALL, 7, seed)
    theta = [max(regret, 0) for regret in regrets(TALL, maps, history)]
    p = strategy.mixed(after(strategy, history))
    image = [sum(t * p[a] for t, phi in zip(theta, maps) for a in range(3) if phi[a] == c) for c in range(3)]
    assert image == [sum(theta) * chance for chance in p]


def test_internal_regret_matching_balances_the_flows():
    state = after(InternalRegretMatching(MATCHING), [(0, 1), (0, 1), (1, 0)])
    assert InternalRegretMatching(MATCHING).mixed(state) == (F(1, 3), F(2, 3))


def test_projected_gradient_follows_the_exact_projections():
    game, simplex = Game([[1, 0], [0, 1], ["1/2", 0]]), hull(identity(3))
    strategy, x = ProjectedGradient(game, horizon=48), (F(1, 3),) * 3
    state = strategy.start
    for a, b in histories(game, 47):
        x = simplex.project([old + row[b][0] / 12 for old, row in zip(x, game.payoffs)])
        state = strategy.step(state, a, b)
        assert max(abs(p - q) for p, q in zip(x, strategy.mixed(state))) < F(1, 10**12)
    assert strategy.mixed(strategy.step(state, 0, 0)) == (F(1, 3),) * 3


def test_blocks_double_or_repeat():
    assert list(Blocks().begun(9)) == [(0, 1), (1, 2), (3, 4), (7, 2)]
    assert [n for n in range(9) if Blocks().starts(n)] == [0, 1, 3, 7]
    assert list(Blocks("4").begun(9)) == [(0, 4), (4, 4), (8, 1)]


@pytest.mark.parametrize(
    ("strategy", "eta"),
    [
        (ExponentialWeights(ROCK_PAPER_SCISSORS), math.sqrt(8 * 7 * math.log(3))),
        (SmoothFictitiousPlay(ROCK_PAPER_SCISSORS, "1/5"), 5),
        (SmoothFictitiousPlay(ROCK_PAPER_SCISSORS, 1, "1/3"), 7 ** (1 / 3)),
    ],
)
def test_logit_mixes(strategy, eta):
    history = histories(ROCK_PAPER_SCISSORS, 7, 3)
    powers = [math.exp(eta * sum(row[b][0] for _, b in history) / 7) for row in ROCK_PAPER_SCISSORS.payoffs]
    assert list(map(float, strategy.mixed(after(strategy, history)))) == pytest.approx(
        [p / sum(powers) for p in powers]
    )


def test_the_perturbed_leader_has_the_law_of_its_noise():
    potential, totals = PerturbedLeader([[2, 0], [0, 1], [1, 1]]).potential, (3, 0, 2)
    width, ticks = potential.width(2), 24
    wins, top = [0, 0, 0], 0
    for noise in product(range(ticks), repeat=3):
        noisy = [total + width * (tick + 0.5) / ticks for total, tick in zip(totals, noise)]
        top += max(noisy)
        for a in (leaders := [a for a in range(3) if noisy[a] == max(noisy)]):
            wins[a] += 1 / len(leaders)
    weights = potential.gradient(2, totals)
    assert [w / sum(weights) for w in weights] == pytest.approx([w / ticks**3 for w in wins], abs=2e-3)
    assert potential.value(2, totals) == pytest.approx(top / ticks**3 - width * 3 / 4, abs=1e-2)


def test_the_reduction_learns_from_expected_regrets_only():
    strategy = ExternalToPhi(TALL)
    assert strategy.mixed(after(strategy, [(0, 1), (2, 0)])) == strategy.mixed(
        after(strategy, [(1, 1), (1, 0)])
    )


def test_fictitious_play_has_linear_regret_where_regret_matching_has_none():
    regret = {
        name: replay(make_strategy(name, MATCHING), "oakes-dawid", 400).final
        for name in ("fictitious-play", "regret-matching")
    }
    assert max(regret["fictitious-play"].average) == F(1, 2)
    assert max(regret["regret-matching"].average) < F(1, 10)


def test_experts_come_within_the_bound_of_the_best():
    random = Random(1)
    rounds = [([0, 1, F(random.randrange(5), 4)], int(random.random() < 0.8)) for _ in range(150)]

    def loss(decision, outcome):
        return (decision[0] - outcome) ** 2

    own = sum(loss(decision, outcome) for decision, (_, outcome) in zip(follow_experts(rounds, loss), rounds))
    best = min(sum(loss([advice[k]], outcome) for advice, outcome in rounds) for k in range(3))
    assert own - best <= 2 * math.sqrt(150 * math.log(3))
    with pytest.raises(InputError, match="round 1: a loss is 4"):
        list(follow_experts([([2], 0)], loss))


@given(matrices, st.sampled_from(sorted(STRATEGIES.keys() - {"from-regret", "swap-regret-matching"})))
def test_every_proof_holds_on_any_game(matrix, name):
    run = replay(make_strategy(name, Game(matrix)), "random", 12)
    assert not run.violations
    assert all(tally.status != "undecided" for tally in run.tallies.values())


@pytest.mark.parametrize("size", [F(1, 10**60), 10**60])
@pytest.mark.parametrize("name", sorted(STRATEGIES.keys() - {"from-regret"}))
def test_rounding_breaks_no_proof_at_any_scale(name, size):
    run = replay(make_strategy(name, Game([[size, 0], [0, size]])), "cycle", 6)
    assert {tally.status for tally in run.tallies.values()} == {"holds"}


def test_from_regret_has_the_rate_of_the_largest_payoff_for_a_point():
    pennies = Game([[[1, 0], [-1, 0]], [[-1, 0], [1, 0]]])
    verdict = worst_case(FromRegret(pennies, hull([[0, 0]]), horizon=9), 9).bounds["distance-rate"]
    assert (verdict.bound, verdict.status) == (F(1, 3), "holds")


def test_from_regret_reports_a_target_that_is_not_approachable():
    run = replay(FromRegret(MACHINES, box(upper=["1/5", "1/5"])), "random", 300)
    assert [check.name for check in run.violations] == ["separation"]


@pytest.mark.parametrize(
    ("name", "game", "target", "options", "message"),
    [
        ("regret-matching", MACHINES, None, {}, "one number in each cell"),
        ("phi-regret-matching", TALL, None, {"maps": "intrenal"}, "did you mean 'internal'"),
        ("phi-regret-matching", TALL, None, {"maps": "row 1->row 9"}, "unknown row"),
        ("swap-regret-matching", Game([[0]] * 9), None, {}, "limit"),
        ("smooth-fictitious-play", TALL, None, {"decay": 1}, "below 1"),
        ("external-to-phi", TALL, None, {"rule": "hedge"}, "unknown rule"),
        ("projected-gradient", TALL, None, {"horizon": 0}, "horizon"),
        ("from-regret", MACHINES, union(QUARTER, box([1, 1])), {}, "polyhedron"),
        ("from-regret", MACHINES, box(upper=[-1, 0]), {}, "no average"),
        ("from-regret", MACHINES, QUARTER, {"horizon": "1/2"}, "whole number"),
    ],
)
def test_bad_input(name, game, target, options, message):
    with pytest.raises(InputError, match=message):
        make_strategy(name, game, target, **options)
