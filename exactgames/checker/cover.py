"""Proofs of Blackwell's condition: a cover of an orthant by cells, with a response on each."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any

from .cells import Cell, Vertex, leaves
from .games import Game
from .polynomials import Polynomial, combine, linear, product, read_polynomial
from .reading import Invalid, N, Rational, at, dot, index, integers, items, require, vector
from .sets import Conic, is_semidefinite

Tensor = Sequence[Sequence[Sequence[int]]]


def weighted_sum(weights: Sequence[N | int], vectors: Sequence[Sequence[N]]) -> list[N]:
    total: list[Any] = [0] * len(vectors[0])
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
    """The claim that for almost every p >= 0 some x >= 0, x ≠ 0 and u put Σ p_i x_a slices[i][a] + Bu in K.

    K is the cone of `constraints`, and B holds the coefficients of its auxiliary variables.
    """

    def __init__(self, slices: Tensor, constraints: Conic) -> None:
        self.slices, self.constraints = slices, constraints
        self.actions = len(slices[0])
        self.lifts = [form[constraints.dimension : -1] for form in constraints.forms]
        self._matrices: dict[Vertex, Sequence[Sequence[int]]] = {}

    def at_vertex(self, vertex: Vertex) -> Sequence[Sequence[int]]:
        """M[k][a] = Σ_i vertex[i]·slices[i][a][k]."""
        if vertex not in self._matrices:
            self._matrices[vertex] = list(zip(*(weighted_sum(vertex, rows) for rows in zip(*self.slices))))
        return self._matrices[vertex]


def system_over(over: str, game: Game, target: Conic) -> System:
    """What a cover must show, when its points are Nature's mixes, weights on the facets, or directions."""
    rows, columns, dimension = game.shape
    nonnegative = Conic(0, ((0,),) * columns)
    if over == "mixes":
        tensor = slacks(game, target.forms)
        by_row = [list(zip(*(matrix[a] for matrix in tensor))) or [()] * columns for a in range(rows)]
        return System(list(zip(*by_row)), target)
    if over == "normals":
        require(target.has_facets_only and target.inequalities, "normals need a set given by facets alone")
        return System(slacks(game, target.inequalities), nonnegative)
    require(over == "directions", "a cover is over mixes, normals or directions")
    axes = [[sign * (i == j) for j in range(dimension + 1)] for i in range(dimension) for sign in (-1, 1)]
    return System(slacks(game, axes), nonnegative)


def check_cover(game: Game, target: Conic, proof: Any) -> None:
    """Accept only if every mix y has a mix x with g(x, y) in the target."""
    over = proof["over"]
    system = system_over(over, game, target)
    for place, cell, step in leaves(len(system.slices), proof["steps"]):
        with at(place):
            if over == "directions":
                support_leaf(system, cell, step, target, game.denominator)
            elif step["rule"] == "linear":
                linear_leaf(system, cell, step)
            else:
                polynomial_leaf(system, cell, step)


def vertex_responses(system: System, cell: Cell, step: Any) -> list[list[int]]:
    responses = [integers(x, system.actions) for x in items(step["response"], len(cell.vertices))]
    require(min(map(min, responses)) >= 0, "the response has a negative weight")
    require(any(map(any, responses)), "the response is zero")
    return responses


def pairs(cell: Cell) -> list[tuple[int, int]]:
    return list(combinations_with_replacement(range(len(cell.vertices)), 2))


def linear_leaf(system: System, cell: Cell, step: Any) -> None:
    """x = Σ μ_i x_i makes the constraints quadratic in μ, and each of their coefficients is in K."""
    x = vertex_responses(system, cell, step)
    matrices = [system.at_vertex(vertex) for vertex in cell.vertices]
    auxiliary = system.constraints.auxiliary
    lifted = iter(items(step["auxiliary"], len(pairs(cell))) if auxiliary else ())
    for i, j in pairs(cell):
        values: list[Rational] = [
            dot(x[i], at_j) + dot(x[j], at_i) for at_i, at_j in zip(matrices[i], matrices[j])
        ]
        if auxiliary:
            u = vector(next(lifted), auxiliary)
            values = [value + dot(lift, u) for value, lift in zip(values, system.lifts)]
        if not system.constraints.in_cone(values):
            raise Invalid(f"the response fails between vertices {i} and {j}")


def support_leaf(system: System, cell: Cell, step: Any, target: Conic, denominator: int) -> None:
    """In each direction p of the cell, the response keeps ⟨p, g⟩ below its value at a point of the target."""
    require(step["rule"] == "support", "unknown rule")
    x = vertex_responses(system, cell, step)
    points = [vector(p, target.dimension + target.auxiliary) for p in items(step["points"], len(x))]
    require(all(map(target.holds_at, points)), "a point is outside the set")
    directions = [[plus - minus for plus, minus in zip(v[::2], v[1::2])] for v in cell.vertices]
    matrices = [system.at_vertex(vertex) for vertex in cell.vertices]
    for i, j in pairs(cell):
        level = sum(x[i]) * dot(directions[j], points[i]) + sum(x[j]) * dot(directions[i], points[j])
        worst = min(dot(x[i], at_j) + dot(x[j], at_i) for at_i, at_j in zip(matrices[i], matrices[j]))
        require(worst + denominator * level >= 0, f"the response fails between vertices {i} and {j}")


def polynomial_leaf(system: System, cell: Cell, step: Any) -> None:
    """x and u are polynomials in μ, and each condition on them is a sum of visibly non-negative terms."""
    require(step["rule"] == "polynomial", "unknown rule")
    size, constraints = len(cell.vertices), system.constraints
    x = [read_polynomial(p, size) for p in items(step["response"], system.actions)]
    u = [read_polynomial(p, size) for p in items(step.get("auxiliary", []), constraints.auxiliary)]
    require(any(x), "the response is zero")
    values = [combine(zip(lift, u)) for lift in system.lifts]
    for i, vertex in enumerate(cell.vertices):
        for a in (a for a, weight in enumerate(x) if weight):
            monomials = product(x[a], {(i,): 1}).items()
            for value, row in zip(values, system.at_vertex(vertex)):
                for monomial, coefficient in monomials if row[a] else ():
                    value[monomial] = value.get(monomial, 0) + row[a] * coefficient

    inequalities, cones, matrices = constraints.blocks(values)
    conditions = [*x, *inequalities]
    for cone, (left, right, *squared) in zip(constraints.cones, cones):
        squares = [(-weight, product(term, term)) for weight, term in zip(cone.weights, squared)]
        conditions += [left, right, combine([(1, product(left, right)), *squares])]
    for matrix in matrices:
        for monomial in {monomial for row in matrix for entry in row for monomial in entry}:
            coefficient = [[entry.get(monomial, 0) for entry in row] for row in matrix]
            require(is_semidefinite(coefficient), "a matrix has a coefficient that is not semidefinite")

    for term in items(step.get("terms", [])):
        k = index(term["condition"], len(conditions))
        conditions[k] = combine([(1, conditions[k]), (-1, nonnegative_term(cell, term))])
    for k, remainder in enumerate(conditions):
        require(min(remainder.values(), default=0) >= 0, f"condition {k} is not shown to be non-negative")


def nonnegative_term(cell: Cell, term: Any) -> Polynomial:
    """A polynomial with non-negative coefficients, times forms of the cell, times a square."""
    size = len(cell.vertices)
    weight = read_polynomial(term["weight"], size)
    require(min(weight.values(), default=0) >= 0, "a term has a negative weight")
    forms = [linear(cell.local(cell.forms[index(i, len(cell.forms))])) for i in items(term.get("forms", []))]
    roots = [read_polynomial(term["square"], size)] * 2 if "square" in term else []
    return product(weight, *forms, *roots)
