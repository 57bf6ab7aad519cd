"""Each line of each proof holds for its strategy, and fails for a wrong strategy or constant."""

from dataclasses import replace
from fractions import Fraction as F
from functools import cache

import pytest

from exactgames.replay import Inequality, Rate, replay, standard_inequalities, worst_case
from exactgames.strategies import calibration, regret
from exactgames.strategies.calibration import Foster, Grid
from exactgames.strategies.calibration.fixed_points import TOTAL
from exactgames.strategies.catalog import STRATEGIES
from tests.strategies.cases import CASES, build


def test_every_strategy_has_a_case():
    assert {case.split()[0] for case in CASES} == {
        name for name, kind in STRATEGIES.items() if kind.__name__ in (*regret.__all__, *calibration.__all__)
    }


@pytest.mark.parametrize("case", CASES)
def test_the_proof_holds(case):
    strategy = build(case)
    worst = worst_case(strategy, 3)
    for result in (worst, replay(strategy, "greedy", 60), replay(strategy, "random", 60)):
        assert {tally.status for tally in result.tallies.values()} == {"holds"}
    assert {verdict.status for verdict in worst.bounds.values()} <= {"holds", "vacuous"}


def stubborn(strategy):
    """It keeps to its first row, or to one forecast."""
    size, width = len(strategy.rows), len(strategy.columns)
    strategy.weights = lambda state: (1,) + (0,) * (size - 1)
    strategy.vectorized = False
    if isinstance(strategy, calibration.SmoothCalibration | calibration.CheckingRules):
        strategy.law = lambda *state: (TOTAL - width + 1,) + (1,) * (width - 1)


def off_the_forecast(strategy):
    strategy.weights = lambda state: (1,) * len(strategy.rows)


def outward(strategy):
    strategy.into_ball = lambda theta: tuple(2 * entry for entry in theta)


def downhill(strategy):
    strategy.ascended = lambda n, mix, b: [sum(mix)] + [0] * (len(mix) - 1)


def wrong_mesh(strategy):
    strategy.grid = Grid(strategy.grid.points, strategy.grid.weights)
    vars(strategy.grid)["squared_radius"] = F(-1, 4)


def wrong_aims(strategy):
    strategy.aims = [(F(1), F(0))] * len(strategy.aims)


FAULTS = {
    "unbiased": off_the_forecast,
    "nearby": off_the_forecast,
    "projection": outward,
    "gradient-step": downhill,
    "mesh": wrong_mesh,
    "convexity": wrong_aims,
}


def claims(kind):
    return [
        (case, c.name) for case in CASES for c in standard_inequalities(build(case)) if isinstance(c, kind)
    ]


def only(strategy, name):
    return [claim for claim in standard_inequalities(strategy) if claim.name == name]


@pytest.mark.parametrize(("case", "name"), claims(Inequality))
def test_a_wrong_strategy_breaks_the_inequality(case, name):
    strategy = build(case)
    FAULTS.get(name, stubborn)(strategy)
    runs = (
        replay(strategy, nature, 100, inequalities=only(strategy, name)) for nature in ("greedy", "random")
    )
    assert any(run.violations for run in runs)


@cache
def bounds_with_a_small_constant(case):
    strategy = build(case)
    rates = [claim for claim in standard_inequalities(strategy) if isinstance(claim, Rate)]
    tightened = [replace(rate, bound=lambda n, rate=rate: rate.bound(n) / 200) for rate in rates]
    return worst_case(strategy, 2, inequalities=tightened).bounds


@pytest.mark.parametrize(("case", "name"), claims(Rate))
def test_a_wrong_constant_breaks_the_rate(case, name):
    assert bounds_with_a_small_constant(case)[name].status == "violated"


@pytest.mark.parametrize("case", ["regret-matching", "exponential-weights", "perturbed-leader", "foster"])
def test_a_wrong_strategy_breaks_the_rates_and_tails(case):
    strategy = build(case)
    stubborn(strategy)
    bounds = [claim for claim in standard_inequalities(strategy) if not isinstance(claim, Inequality)]
    verdicts = worst_case(strategy, 40, inequalities=bounds, eta=2).bounds
    assert {verdict.status for verdict in verdicts.values()} == {"violated"}


def test_fosters_weights_the_other_way_round_break_the_proof():
    class Swapped(Foster):
        def weights(self, state):
            weights = super().weights(state)
            return weights[::-1] if all(weights) else weights

    assert 144 * worst_case(Foster(cells=2), 12).mean_square <= 3
    wrong = worst_case(Swapped(cells=2), 12)
    assert wrong.tallies["orthogonality"].status == wrong.tallies["one-step"].status == "violated"
