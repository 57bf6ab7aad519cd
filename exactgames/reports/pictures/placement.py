"""Where the states of a chain are drawn: on a line or a circle if no two links then cross, or else by networkx."""

import cmath
from collections.abc import Iterator, Sequence
from itertools import combinations, cycle, islice, product
from random import Random

_LONGEST_LINE = 8  # states; a longer path is easier to fit on a page as a circle
_MOVES = 4000  # measured: they halve the width of a planar layout of 12 states, in a third of a second
# In centimetres:
_SPACING = 3.4  # between states, with room for an arrow and its rate
_CLEARANCE = 1.2  # between a state and an arrow that passes it
_WIDEST = 200  # a larger drawing would take gigabytes as a PNG

Places = dict[int, complex]
Links = dict[int, set[int]]
"""The neighbours of each state, along an arrow in either direction."""


def places_of(states: Sequence[int], edges: Sequence[tuple[int, int]]) -> Places:
    """A layout without crossings, if the graph has one of a reasonable size. Otherwise a circle, in this order."""
    links = {i: {j for edge in edges if i in edge for j in edge} - {i} for i in states}
    for places in _layouts(links):
        is_small = all(abs(p - q) <= _WIDEST for p, q in combinations(places.values(), 2))
        if is_small and all(_is_clear(places, links, i) for i in links):
            return places
    return _spread(_circle(states), {})


def _layouts(links: Links) -> Iterator[Places]:
    """The plainest first. For a planar graph, the last never has a crossing."""
    yield from _in_order(sorted(links), links)  # this spares most small chains the loading of networkx
    import networkx as nx

    graph: nx.Graph[int] = nx.empty_graph(
        sorted(links, key=lambda i: len(links[i]))
    )  # a path's end comes first
    graph.add_edges_from(_pairs(links))
    if nx.is_planar(graph):
        yield from _in_order(list(nx.dfs_preorder_nodes(graph)), links)
        planar = nx.planar_layout(graph)
        yield _spread({i: complex(*p) for i, p in nx.kamada_kawai_layout(graph, pos=planar).items()}, links)
        yield _drawn_together(_spread({i: complex(*p) for i, p in planar.items()}, links), links)


def _in_order(order: Sequence[int], links: Links) -> Iterator[Places]:
    """A line, which is clear only for a path, and a circle. Chords make a large circle too wide."""
    if len(order) <= _LONGEST_LINE:
        yield {i: complex(k * _SPACING) for k, i in enumerate(order)}
    if len(order) <= _LONGEST_LINE or max(map(len, links.values())) <= 2:
        yield _spread(_circle(order), links)


def _pairs(links: Links) -> list[tuple[int, int]]:
    return [(i, j) for i in links for j in links[i] if i < j]


def _circle(order: Sequence[int]) -> Places:
    return {i: cmath.rect(1, cmath.pi * (1 - 2 * k / len(order))) for k, i in enumerate(order)}


def _spread(places: Places, links: Links) -> Places:
    """Scaled so that the states keep their distance from one another and from the links."""
    room = [abs(p - q) / _SPACING for p, q in combinations(places.values(), 2)]
    room += [
        _distance(places[k], places[i], places[j]) / _CLEARANCE
        for (i, j), k in product(_pairs(links), places)
        if k not in (i, j)
    ]
    return {i: p / (min(room, default=1) or 1) for i, p in places.items()}


def _drawn_together(places: Places, links: Links) -> Places:
    """Move each state at random, and keep the moves that shorten its links and leave the drawing clear."""
    random = Random(0)
    for i in islice(cycle(links), _MOVES):
        others = links[i] or places
        centre = sum(places[j] for j in others) / len(others)
        moved = places[i] + (centre - places[i]) * cmath.rect(random.random() ** 3, random.uniform(-1.8, 1.8))
        if _is_clear(places | {i: moved}, links, i):
            places[i] = moved
    return places


def _is_clear(places: Places, links: Links, i: int) -> bool:
    """Whether this state and its links keep their distance from all else, up to rounding."""
    here, others = places[i], [(j, k) for j, k in _pairs(links) if i not in (j, k)]
    return (
        all(abs(here - p) > 0.99 * _SPACING for j, p in places.items() if j != i)
        and all(_distance(here, places[j], places[k]) > 0.99 * _CLEARANCE for j, k in others)
        and all(
            _distance(places[k], here, places[j]) > 0.99 * _CLEARANCE
            for j, k in product(links[i], places)
            if k not in (i, j)
        )
        and not any(
            _parts(here, places[j], places[k], places[m]) and _parts(places[k], places[m], here, places[j])
            for j, (k, m) in product(links[i], others)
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
