"""What a decision tells its user."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from exactgames import Game, InputError, ball, decide, load, verify
from exactgames.approach.convex.leaves import linear
from exactgames.exact.vectors import dot, normalized
from tests.approach.convex import families

MACHINES = Game(families.diagonal([1, 1]), ["first", "second"], ["L", "R"], ["u", "v"])


def grid(columns, steps):
    return [
        normalized(counts) for counts in product(range(steps + 1), repeat=columns) if sum(counts) == steps
    ]


@pytest.mark.parametrize(
    "problem",
    [
        families.loads([1, 2, 2]),
        families.ball_loads(3),
        families.brier(3),
        families.polynomial([1, 0, -4, 0, 4]),
        families.tracking(Random(0), 2),
        families.regret(families.rewards(Random(0), 4, 3), families.internal_swaps(4)),
        (families.random_game(Random(5), 5, 5, 2), families.orthant(2, 5)),
    ],
)
def test_the_response_and_each_of_its_cases_land_in_the_target(problem):
    decision = decide(*problem)
    game, target, response = decision.game, decision.target, decision.response
    mixes = grid(len(game.columns), 6)
    assert all(game.payoff(response(y), y) in target for y in mixes)
    for y in mixes:
        cases = [case for case in response.cases() if all(dot(form, y) >= 0 for form in case.conditions)]
        assert cases
        assert all(game.payoff(x, y) in target for case in cases if (x := case.at(y)))


def test_whether_one_mix_is_enough():
    assert decide(MACHINES, "max(u, v) <= 1/2").response.fixed == (Fraction(1, 2), Fraction(1, 2))
    assert decide(MACHINES, "max(u, v) <= 1/2 - 1e-30").response.fixed_is_enough is False
    assert decide(MACHINES, "u^2 + v^2 <= 1/4").response.fixed == (Fraction(1, 2), Fraction(1, 2))
    assert decide(MACHINES, "u^2 + v^2 <= 1/5").response.fixed_is_enough is False


def test_a_problem_brings_its_target_and_parameters():
    problem = load("two-machines")
    assert decide(problem).approachable
    assert not decide(problem, "u + v <= t").approachable


def test_reasons_use_the_labels():
    assert "first : second = y[R] : y[L]" in str(decide(MACHINES, "max(u, v) <= 1/4"))
    assert "L: 1/2, R: 1/2" in str(decide(MACHINES, "max(u, v) <= 1/5"))


@pytest.mark.parametrize("bound", ["35/408", "1/12", "0.08", "0.0857"])
def test_nature_plays_the_simplest_fraction_that_excludes(bound):
    """Against (p, 1 − p) both loads can be kept down iff 1/(2p) + bound/(1 − p) >= 1."""
    fractions = (Fraction(top, bottom) for bottom in range(2, 99) for top in range(1, bottom))
    simplest = next(p for p in fractions if 1 / (2 * p) + Fraction(bound) / (1 - p) < 1)
    assert decide(MACHINES, f"u <= 1/2 and v <= {bound}").nature[0].denominator == simplest.denominator


@pytest.mark.parametrize("seed", range(4))
def test_the_gap_is_exact(seed):
    decision = decide(families.random_game(Random(seed), 5, 6, 3), ball([0, 0, 0], 1, norm=1))
    least = min(dot(decision.direction, payoff) for payoff in decision.game.against(decision.nature))
    assert decision.gap == least - decision.target.support(decision.direction) > 0


HARD = families.random_game(Random(0), 12, 12, 8), families.orthant(8, "3.6")


def test_no_time_is_undecided():
    decision = decide(*HARD, time_limit=0)
    assert (decision.approachable, decision.excludable, decision.evidence, decision.certificate) == (
        None,
    ) * 4


def test_a_game_with_many_rows_is_solved_from_the_other_side():
    payoffs = families.random_game(Random(1), 6, 4, 3)
    for level in range(-2, 12, 2):
        assert (
            decide(payoffs * 20, families.orthant(3, level)).approachable
            is decide(payoffs, families.orthant(3, level)).approachable
        )


def test_an_interrupt_leaves_bounds_that_bracket_the_threshold():
    def interrupt(share, words):
        raise KeyboardInterrupt

    decision = decide(MACHINES, "max(u, v) <= 0.26", progress=interrupt)
    assert (decision.approachable, decision.interrupted) == (None, True)
    assert decision.bounds[0] < Fraction(-1, 100) <= decision.bounds[1]
    assert "Proved so far" in str(decision)


def test_workers_reach_the_same_verdict(monkeypatch):
    monkeypatch.setattr(linear, "_BATCH_ENTRIES", 1)
    submitted = []

    class Counting(ThreadPoolExecutor):
        def submit(self, *work):
            submitted.append(work)
            return super().submit(*work)

    with Counting(2) as pool:
        assert (
            decide(*HARD, executor=pool).approachable
            is decide(*HARD, jobs=2).approachable
            is decide(*HARD).approachable
        )
    assert submitted


def test_a_cluster_survives_the_loss_of_a_worker(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(linear, "_BATCH_ENTRIES", 1)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1, "n_workers": 2}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        lost = []

        def lose_a_worker(share, words):
            if not lost and share > 0:
                lost.append(cluster.workers[0].process.pid)
                cluster.workers[0].process.process.kill()

        decision = decide(*HARD, executor=client.get_executor(), progress=lose_a_worker)
    assert lost
    assert decision.approachable
    assert verify(decision.certificate).valid


@pytest.mark.parametrize(
    ("options", "place"),
    [
        ({"player": 3}, "player"),
        ({"time_limit": -1}, "time limit"),
        ({"jobs": 0}, "jobs"),
        ({"subset": "u = 0"}, "subset"),
    ],
)
def test_bad_options_are_refused(options, place):
    with pytest.raises(InputError, match=place):
        decide(MACHINES, "u <= 1", **options)


@pytest.mark.parametrize("radius", ["0.36", "0.45", "0.4999", "0.5001", "0.7"])
def test_whether_a_fixed_mix_is_enough_for_a_ball(radius):
    """The best fixed mix, (1/2, 1/2), has a load of length 1/2 against either column."""
    shown = decide(MACHINES, f"u^2 + v^2 <= {radius}^2").to_json()
    assert shown["fixed_mix_is_enough"] is (Fraction(radius) >= Fraction(1, 2))
