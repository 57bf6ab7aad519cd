"""Outlines against areas that are known, and against membership."""

from fractions import Fraction as F
from itertools import pairwise
from math import pi

import pytest
from matplotlib.path import Path

from exactgames import Game, ball, decide, load
from exactgames.model.question import read_question
from exactgames.reports.figure import Label, Shape
from exactgames.reports.pictures.cover import cover
from exactgames.reports.pictures.games import failing_pair, pruning
from exactgames.reports.pictures.plane import Plane

SQUARE = Game([[[-3, -3], [3, 3]]], coordinates=["u", "v"])


def area(ring):
    return sum((a.conjugate() * b).imag for a, b in zip(ring, [*ring[1:], ring[0]])) / 2


def outlines(target):
    """In the window [-4, 4]²."""
    return Plane(SQUARE.payoffs[0], SQUARE.coordinates).outlines(read_question(SQUARE, target)[1])


@pytest.mark.parametrize(
    "target, expected",
    [
        ("u + v <= 0", 32),
        ("abs(u) + abs(v) <= 1", 2),
        (ball([1, 0], 2), 4 * pi),
        ("1 <= u^2 + v^2 <= 9", 8 * pi),
        ("v >= u^2", 32 / 3),
        ("u <= -3 or v^2 + u^2 <= 4", 8 + 4 * pi),
        ("norm(u - 1, v) + norm(u + 1, v) <= 4", 2 * 3**0.5 * pi),
    ],
)
def test_areas(target, expected):
    rings = [ring for outline in outlines(target) if outline.is_area for ring in outline.lines]
    assert 64 * sum(map(area, rings)) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    "target, length",
    [("u^2 + v^2 = 9 and v >= 0", 3 * pi), ("u = 0 and v^2 >= 1", 6), ("u = 1 and v = 2", 0)],
)
def test_curves(target, length):
    (outline,) = outlines(target)
    drawn = sum(abs(b - a) for line in outline.lines for a, b in pairwise(line))
    assert not outline.is_area and 8 * drawn == pytest.approx(length, rel=0.02)


def test_a_set_of_high_degree_is_left_out_whole():
    assert not outlines("u <= 0 or (u + v - 1)^50 >= u")


def test_each_mix_is_drawn_in_a_case_that_answers_it():
    problem = load("external-regret")
    cases = decide(problem.game, problem.target).response.cases()
    marks = cover(cases, problem.game.columns).marks
    rings = [mark.lines[0] for mark in marks if isinstance(mark, Shape)]
    points = [p for ring in rings for p in ring]
    corners = (
        min(points, key=lambda p: p.real),
        max(points, key=lambda p: p.real),
        max(points, key=lambda p: p.imag),
    )
    assert sum(abs(area(ring)) for ring in rings) == pytest.approx(area(corners))
    for y in [(F(a, 17), F(b, 17), F(17 - a - b, 17)) for a in range(1, 16) for b in range(1, 17 - a)]:
        place = sum(float(weight) * corner for weight, corner in zip(y, corners))
        inside = [
            Path([(p.real, p.imag) for p in ring]).contains_point((place.real, place.imag)) for ring in rings
        ]
        assert inside == [case.at(y) is not None for case in cases]


def test_the_ball_is_round_and_touches_its_point():
    target = read_question(SQUARE, "u <= 0")[1]
    plane = failing_pair(SQUARE, target, (F(0), F(1)), (F(2), F(0)), (F(0), F(1)))
    (circle,) = (m.lines[0] for m in plane.marks if isinstance(m, Shape) and len(m.lines[0]) > 30)
    centre, e = plane.place((2, 1)), plane.place((0, 1))
    assert [abs(p - centre) for p in circle] == pytest.approx([abs(e - centre)] * len(circle))


def test_the_removals_are_numbered():
    problem = load("two-segments")
    removals = decide(problem.game, problem.target).removals
    texts = [m.text for m in pruning(problem.game, problem.target, removals).marks if isinstance(m, Label)]
    assert texts[-len(removals) :] == [str(k + 1) for k in range(len(removals))]
