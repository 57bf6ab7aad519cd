"""Outlines against areas that are known, and against membership."""

from fractions import Fraction as F
from itertools import combinations, pairwise
from math import log10, pi

import networkx as nx
import pytest
from matplotlib.path import Path

from exactgames import Blackwell, Game, ball, box, decide, invariant_measures, load, make_strategy, union
from exactgames.model.question import read_question
from exactgames.replay import replay
from exactgames.reports import plots
from exactgames.reports.figure import Disc, Label, Shape
from exactgames.reports.pictures.chains import graph
from exactgames.reports.pictures.games import cover, failing_pair, pruning
from exactgames.reports.pictures.placement import places_of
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


def test_gamblers_ruin_is_a_line():
    marks = graph(invariant_measures(load("gamblers-ruin"))).marks
    centres = [mark.centre for mark in marks if isinstance(mark, Disc)]
    names = {m.place.real: m.text for m in marks if isinstance(m, Label) and m.text.isalpha()}
    assert len({centre.imag for centre in centres}) == 1
    assert [names[x] for x in sorted(names)] == ["broke", "one", "two", "rich"]


def test_a_path_is_a_line_in_whatever_order_its_states_come():
    places = places_of(range(4), [(2, 0), (0, 3), (3, 1), (1, 1)])
    assert {p.imag for p in places.values()} == {0}
    assert sorted(places, key=lambda i: places[i].real) in ([2, 0, 3, 1], [1, 3, 0, 2])


@pytest.mark.parametrize(
    "links",
    [
        *(nx.empty_graph(1), nx.empty_graph(12), nx.path_graph(20), nx.star_graph(9), nx.complete_graph(4)),
        *(nx.octahedral_graph(), nx.icosahedral_graph(), nx.cubical_graph(), nx.grid_2d_graph(4, 4)),
        nx.disjoint_union(nx.wheel_graph(6), nx.complete_bipartite_graph(2, 4)),
    ],
    ids=str,
)
def test_a_planar_chain_has_no_crossing(links):
    links = nx.convert_node_labels_to_integers(links)
    places = {i: (p.real, p.imag) for i, p in places_of(list(links), list(links.edges)).items()}
    assert len(set(places.values())) == len(links)
    for one, other in combinations(links.edges, 2):
        paths = [Path([places[i] for i in link]) for link in (one, other)]
        assert set(one) & set(other) or not paths[0].intersects_path(paths[1], filled=False)


def read_off(axes, points, ticks, scale=float):
    """The values of points on the axes, by the places of two named ticks along each side."""
    frame = axes.patches[0].get_path().vertices.min(axis=0)
    values = []
    for k, names in enumerate(ticks):
        beside = {
            t.get_text(): t.get_position()[k] for t in axes.texts if t.get_position()[1 - k] < frame[1 - k]
        }
        (a, b), (low, high) = (beside[name] for name in names), (scale(float(name)) for name in names)
        values.append([low + (high - low) * (point[k] - a) / (b - a) for point in points])
    return list(zip(*values))


def test_plots_show_the_run():
    problem = load("two-machines")
    run = replay(Blackwell(problem.game, problem.target), "greedy", 50)
    axes = plots.plot_trajectory(run, coordinates=["v", "u"])
    path = next(p.get_path().vertices for p in axes.patches[2:] if len(p.get_path().vertices) == 50)
    target = next(p.get_path().vertices for p in axes.patches if p.get_facecolor()[3])
    last, corner = read_off(axes, [path[-1], target.max(axis=0)], [("0", "1")] * 2)
    assert last == pytest.approx(tuple(map(float, run.final.average[::-1])))
    assert corner == pytest.approx((0.25, 0.25))

    run = replay(Blackwell(Game([[0, 1]]), box(-1, "-1/2")), "cycle", 50, inequalities=[])
    axes = plots.plot_distance(run)
    (line,) = (p.get_path().vertices for p in axes.patches if len(p.get_path().vertices) == 50)
    (end,) = read_off(axes, line[-1:], [("1", "10"), ("0.1", "1")], log10)
    assert 100 ** end[1] == pytest.approx(float(run.final.squared_distance))

    axes = plots.plot_distance(replay(Blackwell(problem.game, problem.target), "greedy", 50))
    bound = next(p.get_path().vertices for p in axes.patches if p.get_linestyle() == "--")
    (end,) = read_off(axes, bound[-1:], [("1", "10"), ("0.1", "1")], log10)
    assert (10 ** end[0], 100 ** end[1]) == pytest.approx((50, 4 / 50))


def test_plots_of_unions_forecasts_and_empty_runs():
    apart = replay(Blackwell(Game([[0, 1]]), union(box(0, 0), box("1/2", 1))), "random", 9, inequalities=[])
    patches = plots.plot_trajectory(apart).patches
    assert sum(p.get_linewidth() == 5 for p in patches) == 1  # the point
    assert (
        sum(p.get_facecolor()[3] > 0 and len(p.get_path().vertices) == 5 for p in patches) == 2
    )  # and its key
    axes = plots.plot_calibration(replay(make_strategy("foster", 2, cells=2), "fixed:1", 20))
    assert read_off(axes, [axes.patches[-1].center], [("0", "1")] * 2) == [pytest.approx((0.75, 1))]
    empty = replay(make_strategy("soft-max", [[1, -1], [-1, 1]], "z1 = 0"), "random", 0)
    assert len(plots.plot_run(empty).axes) == 3
