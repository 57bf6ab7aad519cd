"""The closed classes of a chain, or of any directed graph."""

from exactgames.checker.chain import Graph, reversed_graph
from exactgames.model.chain import Chain


def classes_of(chain: Chain) -> list[tuple[int, ...]]:
    """Its `closed_classes`. Numeric chains may have a million states, too many to copy into networkx."""
    if not chain.symbols:
        return closed_classes(chain.rates)
    from networkx import DiGraph, attracting_components

    graph: DiGraph[int] = DiGraph((i, j) for i, row in enumerate(chain.rates) for j in (i, *row))
    return sorted(tuple(sorted(states)) for states in attracting_components(graph))


def closed_classes(graph: Graph) -> list[tuple[int, ...]]:
    """The sets of states that reach each other and nothing else, ordered by their smallest states.

    Each search backwards gathers the states, not yet gathered, that reach its root. A closed class is
    gathered only from its smallest state, and a root is in one iff it reaches nothing outside its batch.

    >>> closed_classes([[1], [2], [1], []])
    [(1, 2), (3,)]
    """
    starts = reversed_graph(graph)
    left = set(range(len(graph)))
    classes = []
    for root in range(len(graph)):
        if root in left:
            batch = set(_take_reached(starts, root, left))
            reached = set(_take_reached(graph, root, batch))
            if all(reached.issuperset(graph[i]) for i in reached):
                classes.append(tuple(sorted(reached)))
    return classes


def _take_reached(graph: Graph, root: int, allowed: set[int]) -> list[int]:
    """Remove from `allowed`, and return, the states that `root` reaches without leaving it."""
    allowed.remove(root)
    reached = [root]
    for i in reached:
        if not allowed:
            break
        found = allowed.intersection(graph[i])
        allowed -= found
        reached += found
    return reached
