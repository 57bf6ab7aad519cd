"""Where the states of a chain are drawn: on a line or a circle if no two links then cross, or else by networkx."""

import cmath
from collections.abc import Iterator, Sequence
from itertools import combinations, cycle, islice, product
from random import Random

import networkx as nx

_LONGEST_LINE = 8  # states; a longer path is easier to fit on a page as a circle
_MOVES = 4000  # measured: they halve the width of a planar layout of 12 states, in a third of a second
# In centimetres:
_SPACING = 3.4  # between states, with room for an arrow and its rate
_CLEARANCE = 1.2  # between a state and an arrow that passes it
_WIDEST = 200  # a larger drawing would take gigabytes as a PNG

Places = dict[int, complex]


def places_of(states: Sequence[int], edges: Sequence[tuple[int, int]]) -> Places:
    """A layout without crossings, if the graph has one of a reasonable size. Otherwise a circle, in this order."""
    graph: nx.Graph[int] = nx.empty_graph(states)
    graph.add_edges_from((i, j) for i, j in edges if i != j)
    for places in _layouts(graph) if nx.is_planar(graph) else ():
        is_small = all(abs(p - q) <= _WIDEST for p, q in combinations(places.values(), 2))
        if is_small and all(_is_clear(places, graph, i) for i in graph):
            return places
    return _spread(_circle(states), nx.empty_graph(0))


def _layouts(graph: "nx.Graph[int]") -> Iterator[Places]:
    """The plainest first. The last never has a crossing."""
    from_an_end: nx.Graph[int] = nx.empty_graph(sorted(graph, key=lambda i: (len(graph[i]), i)))
    from_an_end.add_edges_from(graph.edges)
    order = list(nx.dfs_preorder_nodes(from_an_end))
    if len(order) <= _LONGEST_LINE:  # this is clear only for paths
        yield {i: complex(k * _SPACING) for k, i in enumerate(order)}
    if len(order) <= _LONGEST_LINE or max(len(graph[i]) for i in graph) <= 2:
        yield _spread(_circle(order), graph)
    planar = nx.planar_layout(graph)
    yield _spread({i: complex(*p) for i, p in nx.kamada_kawai_layout(graph, pos=planar).items()}, graph)
    yield _drawn_together(_spread({i: complex(*p) for i, p in planar.items()}, graph), graph)


def _circle(order: Sequence[int]) -> Places:
    return {i: cmath.rect(1, cmath.pi * (1 - 2 * k / len(order))) for k, i in enumerate(order)}


def _spread(places: Places, graph: "nx.Graph[int]") -> Places:
    """Scaled so that the states keep their distance from one another and from the links."""
    room = [abs(p - q) / _SPACING for p, q in combinations(places.values(), 2)]
    room += [
        _distance(places[k], places[i], places[j]) / _CLEARANCE
        for (i, j), k in product(graph.edges, places)
        if k not in (i, j)
    ]
    return {i: p / (min(room, default=1) or 1) for i, p in places.items()}


def _drawn_together(places: Places, graph: "nx.Graph[int]") -> Places:
    """Move each state at random, and keep the moves that shorten its links and leave the drawing clear."""
    random = Random(0)
    for i in islice(cycle(graph), _MOVES):
        others = graph[i] or places
        centre = sum(places[j] for j in others) / len(others)
        moved = places[i] + (centre - places[i]) * cmath.rect(random.random() ** 3, random.uniform(-1.8, 1.8))
        if _is_clear(places | {i: moved}, graph, i):
            places[i] = moved
    return places


def _is_clear(places: Places, graph: "nx.Graph[int]", i: int) -> bool:
    """Whether this state and its links keep their distance from all else, up to rounding."""
    here, others = places[i], [(j, k) for j, k in graph.edges if i not in (j, k)]
    return (
        all(abs(here - p) > 0.99 * _SPACING for j, p in places.items() if j != i)
        and all(_distance(here, places[j], places[k]) > 0.99 * _CLEARANCE for j, k in others)
        and all(
            _distance(places[k], here, places[j]) > 0.99 * _CLEARANCE
            for j, k in product(graph[i], places)
            if k not in (i, j)
        )
        and not any(
            _parts(here, places[j], places[k], places[m]) and _parts(places[k], places[m], here, places[j])
            for j, (k, m) in product(graph[i], others)
            if j not in (k, m)
        )
    )


def _distance(point: complex, start: complex, end: complex) -> float:
    """From a point to a segment."""
    share = ((point - start) / (end - start or 1)).real
    return abs(point - start - (end - start) * min(max(share, 0), 1))


def _parts(start: complex, end: complex, p: complex, q: complex) -> bool:
    """Whether p and q lie on opposite sides of the line through start and end."""
    direction = (end - start).conjugate()
    return ((p - start) * direction).imag * ((q - start) * direction).imag < 0
