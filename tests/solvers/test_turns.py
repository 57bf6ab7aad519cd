"""The scheduler, on a clock that the attempts move themselves."""

from collections import Counter
from itertools import islice
from types import SimpleNamespace

import pytest

from exactgames.checker.cones import TooManyRays
from exactgames.solvers import turns
from exactgames.solvers.turns import Handicapped, SitOut, first_finding, take_turns, waiting


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(working=0.0, idle=0.0)
    fake = SimpleNamespace(thread_time=lambda: clock.working, monotonic=lambda: clock.working + clock.idle)
    monkeypatch.setattr(turns, "time", fake)
    return clock


def working(clock, finding, seconds=1):
    while True:
        clock.working += seconds
        yield finding


def test_time_is_shared_in_inverse_proportion_to_the_handicaps(clock):
    attempts = [working(clock, "a"), working(clock, "b", 2), Handicapped(working(clock, "c"), handicap=4)]
    assert Counter(islice(take_turns(attempts), 70)) == {"a": 40, "b": 20, "c": 10}


def test_sitting_out_lets_the_others_go_ahead(clock):
    order = take_turns([Handicapped(iter([SitOut(2.5), "late"])), working(clock, "a")])
    assert list(islice(order, 5)) == [None, "a", "a", "a", "late"]


def test_waiting_for_a_process_is_charged_but_a_busy_machine_is_not(clock):
    def delegating():
        while True:
            with waiting():
                clock.idle += 3
            yield "waits"

    def delayed():
        for finding in working(clock, "works"):
            clock.idle += 100
            yield finding

    assert Counter(islice(take_turns([delegating(), delayed()]), 40)) == {"waits": 10, "works": 30}


def test_an_attempt_with_too_many_vertices_drops_out():
    def too_large():
        yield None
        raise TooManyRays

    assert first_finding(take_turns([too_large(), iter([None, None, "found"])])) == "found"


def test_a_paused_attempt_resumes(clock):
    attempt = (stage if stage == 5 else None for stage, _ in enumerate(working(clock, None)))
    assert first_finding(attempt, 2.5) is None
    assert first_finding(attempt) == 5
