"""Blackwell's condition restated as a claim about every point of an orthant, in one of three ways."""

from collections.abc import Sequence
from typing import Any

from .cells import Vertex
from .games import Game
from .reading import require
from .sets import Conic, all_of, substituted

Tensor = Sequence[Sequence[Sequence[int]]]


def weighted_sum(weights: Sequence[Any], vectors: Sequence[Sequence[Any]]) -> list[Any]:
    total = [0] * len(vectors[0])
    for weight, entries in zip(weights, vectors):
        if weight:
            total = [value + weight * entry for value, entry in zip(total, entries)]
    return total


def slacks(game: Game, forms: Sequence[Sequence[int]]) -> Tensor:
    """S[k][a][b]: form k at (z, u) = (g(a, b), 0), times the game's denominator."""
    _, columns, dimension = game.shape
    rows = [[*zip(*row), [game.denominator] * columns] for row in game.payoffs]
    return [[weighted_sum((*form[:dimension], form[-1]), row) for row in rows] for form in forms]


class System:
    """The claim that for almost every p >= 0 some mix x and some u put Σ p_i x_a slices[i][a] + Bu in K.

    K is the cone of `constraints`, and B holds the coefficients of its auxiliary variables. If there are
    `choices`, the player also picks a point c among them, which adds Σ p_i·⟨moves[i], c⟩ to every entry.
    """

    def __init__(
        self,
        slices: Tensor,
        constraints: Conic,
        choices: Conic | None = None,
        moves: Sequence[Sequence[int]] = (),
    ) -> None:
        self.slices, self.constraints, self.choices, self.moves = slices, constraints, choices, moves
        self.actions = len(slices[0])
        self.lifts = [form[constraints.dimension : -1] for form in constraints.forms]
        self._matrices: dict[Vertex, Sequence[Sequence[int]]] = {}

    def at_vertex(self, vertex: Vertex) -> Sequence[Sequence[int]]:
        """M[k][a] = Σ_i vertex[i]·slices[i][a][k]."""
        if vertex not in self._matrices:
            self._matrices[vertex] = list(zip(*(weighted_sum(vertex, rows) for rows in zip(*self.slices))))
        return self._matrices[vertex]


def system_over(over: str, game: Game, target: Conic) -> System:
    rows, columns, d = game.shape
    if over == "mixes":
        tensor = slacks(game, target.forms)
        by_row = [list(zip(*(matrix[a] for matrix in tensor))) or [()] * columns for a in range(rows)]
        return System(list(zip(*by_row)), target)
    require(over in ("normals", "directions"), "a cover is over mixes, normals or directions")
    if over == "directions":
        target = _as_equations(target)
    facets, choices = facets_and_choices(target)
    moves = [[game.denominator * entry for entry in form[d:-1]] for form in facets]
    return System(slacks(game, facets), Conic(0, ((0,),) * columns), choices, moves)


def facets_and_choices(target: Conic) -> tuple[list[Vertex], Conic | None]:
    """The inequalities that involve z, and the set to which the other constraints confine u."""
    d, count = target.dimension, len(target.inequalities)
    require(
        not any(any(form[:d]) for form in target.forms[count:]), "normals need z to be in inequalities only"
    )
    facets = [form for form in target.inequalities if any(form[:d]) or not target.auxiliary]
    require(facets, "normals need a facet")
    if target.has_facets_only:
        return facets, None
    require(target.auxiliary, "a cone or matrix has no variable")
    moved = substituted(target, [form[d:] for form in target.forms], target.auxiliary)
    own = tuple(form[d:] for form in target.inequalities if not any(form[:d]))
    return facets, Conic(target.auxiliary, own, 0, moved.cones, moved.matrices)


def _as_equations(target: Conic) -> Conic:
    """The same set as {z : z = c for some c in the set}. Facet 2i is z_i <= c_i, and facet 2i + 1 the reverse."""
    d = target.dimension
    axes = [[sign * (i == j) for j in range(d)] for i in range(d) for sign in (1, -1)]
    equations = tuple((*(-entry for entry in axis), *axis, *[0] * target.auxiliary, 0) for axis in axes)
    inside = substituted(target, [(*[0] * d, *form) for form in target.forms], d)
    return all_of([Conic(d, equations, d + target.auxiliary), inside])
