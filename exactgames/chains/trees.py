"""The spanning-tree formula: a second derivation of the invariant measures, for small chains."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from exactgames.chains.classes import classes_of
from exactgames.chains.measures import Measure
from exactgames.checker.chain import depths
from exactgames.exact.errors import InputError
from exactgames.exact.result import Json, Result
from exactgames.exact.words import plain
from exactgames.model.chain import Chain, written
from exactgames.model.question import to_chain
from exactgames.tables.choices import Reading

MAX_CANDIDATES = 20_000
MAX_STATES = 200


class Tree(NamedTuple):
    """An edge out of each state of a class but the root, all leading there, and their rates' product."""

    edges: tuple[tuple[int, int], ...]
    weight: Any


@dataclass(frozen=True, repr=False)
class TreeFormula(Result):
    """trees[i] are the spanning trees of i's closed class rooted at i; a transient state has none."""

    chain: Chain
    classes: tuple[tuple[int, ...], ...]
    trees: tuple[tuple[Tree, ...], ...]

    @property
    def reading(self) -> Reading:
        return self.chain.reading

    @property
    def weights(self) -> Measure:
        """For each state, the sum of its trees' weights."""
        return tuple(self._sum([tree.weight for tree in trees]) for trees in self.trees)

    @property
    def measures(self) -> tuple[Measure, ...]:
        """For each closed class, the weights on it divided by their sum."""
        weights, zero = self.weights, self._sum([])
        return tuple(
            tuple(self._tidy(weight / total) if i in members else zero for i, weight in enumerate(weights))
            for members in self.classes
            for total in [self._sum([weights[i] for i in members])]
        )

    def _sum(self, terms: Sequence[Any]) -> Any:
        if not self.chain.symbols:
            return sum(terms, Fraction(0))
        from sympy import Add

        return Add(*terms)

    def _tidy(self, value: Any) -> Any:
        return value.factor() if self.chain.symbols else value

    def content(self) -> Json:
        trees = [[{"edges": edges, "weight": written(w)} for edges, w in rooted] for rooted in self.trees]
        return {"trees": trees, "tree_weights": list(map(written, self.weights))}

    def headline(self) -> str:
        return "Within its class, a state's mass is proportional to the weight of the trees that lead to it."

    def reasons(self) -> Iterator[str]:
        names, weights = list(map(plain, self.chain.states)), self.weights
        for root in (i for members in self.classes for i in members):
            yield f"Trees to {names[root]}, of total weight {written(weights[root])}:"
            for edges, weight in self.trees[root]:
                arrows = ", ".join(f"{names[i]} -> {names[j]}" for i, j in edges)
                yield f"  {arrows or 'no edges'}: {written(weight)}"


def spanning_trees(matrix: Any, states: Sequence[str] | None = None, **options: Any) -> TreeFormula:
    """The Markov chain tree theorem, tree by tree. It solves no equations, so it checks `invariant_measures`.

    Within a closed class, the mass of state i is proportional to the sum, over the spanning trees whose edges
    lead to i, of the product of their edges' rates (Leighton and Rivest 1986). `options` are those of `Chain`.

    >>> spanning_trees([[0, 1, 2], [3, 0, 0], [0, 4, 0]]).weights
    (Fraction(12, 1), Fraction(12, 1), Fraction(6, 1))
    """
    chain = to_chain(matrix, states, **options)
    classes = classes_of(chain)
    exits = [[j for j in row if j != i] for i, row in enumerate(chain.rates)]
    choices = (prod(len(exits[i]) for i in members if i != root) for members in classes for root in members)
    if len(exits) > MAX_STATES or sum(choices) > MAX_CANDIDATES:
        raise InputError(
            f"the tree formula is for small chains: the limits are {MAX_STATES} states and {MAX_CANDIDATES} "
            "ways to choose edges, which any chain of 6 states meets"
        )
    rates = {(i, j): rate for i, j, rate in chain.edges()}
    one = chain.entry(0, 0) ** 0
    trees: list[list[Tree]] = [[] for _ in exits]
    for members in classes:
        for root in members:
            for edges in _trees_to(root, members, exits):
                trees[root].append(Tree(edges, prod((rates[edge] for edge in edges), start=one)))
    return TreeFormula(chain, tuple(classes), tuple(map(tuple, trees)))


def _trees_to(
    root: int, members: Sequence[int], exits: Sequence[Sequence[int]]
) -> Iterator[tuple[tuple[int, int], ...]]:
    for edges in product(*([(i, j) for j in exits[i]] for i in members if i != root)):
        graph: list[list[int]] = [[] for _ in exits]
        for i, j in edges:
            graph[j].append(i)
        if len(depths(graph, [root])) == len(members):
            yield edges
