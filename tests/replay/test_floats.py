"""Float weights where no verdict is at stake, and Arb's precision under threads."""

import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import numpy as np
import pytest

import exactgames
from exactgames import InputError, decide, law, make_strategy
from exactgames.replay import replay
from exactgames.replay.natures import Nature
from exactgames.strategies.blackwell import Custom
from exactgames.strategies.machine import Averaging

PENNIES = [[1, -1], [-1, 1]]


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_response_takes_dirichlet_draws(kind):
    problem = exactgames.load("two-machines")
    response = decide(problem).response
    for y in np.random.default_rng(0).dirichlet([1, 1], 200).astype(kind):
        assert sum(x := response(y)) == 1
        assert max(problem.game.payoff(x, y)) <= Fraction(1, 4)
    assert response([1 / 3, 2 / 3]) == response(["1/3", "2/3"])


@pytest.mark.parametrize("y", [[0.33, 0.66], [1.0, 1.0], [1.5, -0.5], [np.nan, 1.0], ["0.5", "0.5000000001"]])
def test_weights_that_are_no_mix_are_refused(y):
    with pytest.raises(InputError, match="Nature's mix"):
        decide(exactgames.load("two-machines")).response(y)


class Thirds(Averaging):
    def weights(self, state):
        return np.array([0.1, 0.2])


class Quarters(Nature):
    def move(self, n, state, memory):
        return [0.25, 0.75]


def test_strategies_and_natures_may_return_floats():
    exact = Custom(PENNIES, "z1 = 0", lambda n, average: ["1/3", "2/3"])
    expected = replay(exact, "fixed:1/4,3/4", 30, inequalities=[]).final.state
    for strategy in (
        Thirds(PENNIES, "z1 = 0"),
        Custom(PENNIES, "z1 = 0", lambda n, average: [1 / 3, 1 - 1 / 3]),
    ):
        for nature in (Quarters(strategy), lambda at: [0.25, 0.75]):
            assert replay(strategy, nature, 30, inequalities=[]).final.state == expected
            assert law(strategy, nature, 2).mean_square == Fraction(37, 72)  # (1 + (1/6)²)/2
        assert exactgames.worst_case(strategy, 1, inequalities=[]).mean_square == 1


def test_replays_in_threads_are_those_of_one_thread():
    def run(seed):
        strategy = make_strategy("exponential-weights", [[1, 0], [0, 2]])
        return replay(strategy, "random", 60, seed=seed).to_json()

    before, interval = flint.ctx.prec, sys.getswitchinterval()
    alone = list(map(run, range(4)))
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(run, range(4))) == alone
    finally:
        sys.setswitchinterval(interval)
    assert flint.ctx.prec == before
