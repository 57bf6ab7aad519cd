"""Proofs of Blackwell's condition: a cover of an orthant by cells, with a response on each."""

from itertools import combinations_with_replacement
from operator import add
from typing import Any

from .cells import Cell, leaves
from .games import Game
from .polynomials import Polynomial, combine, linear, product, read_polynomial
from .reading import Invalid, Rational, at, dot, index, integers, items, require, vector
from .sets import Conic, is_semidefinite
from .systems import System, system_over, weighted_sum


def check_cover(game: Game, target: Conic, proof: Any) -> None:
    """Accept only if every mix y has a mix x with g(x, y) in the target."""
    system = system_over(proof["over"], game, target)
    for place, cell, step in leaves(len(system.slices), proof["steps"]):
        with at(place):
            require(step["rule"] in ("linear", "polynomial"), "unknown rule")
            (linear_leaf if step["rule"] == "linear" else polynomial_leaf)(system, cell, step)


def pairs(cell: Cell) -> list[tuple[int, int]]:
    return list(combinations_with_replacement(range(len(cell.vertices)), 2))


def linear_leaf(system: System, cell: Cell, step: Any) -> None:
    """x = Σ μ_i x_i makes the constraints quadratic in μ, and each of their coefficients is in K."""
    x = [integers(weights, system.actions) for weights in items(step["response"], len(cell.vertices))]
    require(min(map(min, x)) >= 0, "the response has a negative weight")
    require(any(map(any, x)), "the response is zero")
    matrices = [system.at_vertex(vertex) for vertex in cell.vertices]
    auxiliary = system.constraints.auxiliary
    lifted = iter(items(step["auxiliary"], len(pairs(cell))) if auxiliary else ())
    levels = chosen_levels(system, cell, step)

    def met(i: int, j: int) -> list[int]:
        return [dot(x[i], row) for row in matrices[j]] if any(x[i]) else [0] * len(matrices[j])

    for i, j in pairs(cell):
        values: list[Rational] = list(map(add, met(i, j), met(j, i)))
        if auxiliary:
            u = vector(next(lifted), auxiliary)
            values = [value + dot(lift, u) for value, lift in zip(values, system.lifts)]
        if levels:  # the same for every entry, and K is an orthant
            values = [min(values) + sum(x[i]) * levels[i][j] + sum(x[j]) * levels[j][i]] * len(values)
        if not system.constraints.in_cone(values):
            raise Invalid(f"the response fails between vertices {i} and {j}")


def chosen_levels(system: System, cell: Cell, step: Any) -> list[list[Rational]]:
    """What the point chosen at vertex i adds at vertex j."""
    if not system.choices:
        return []
    points = [vector(point, system.choices.dimension) for point in items(step["points"], len(cell.vertices))]
    require(all(map(system.choices.holds_at, points)), "a chosen point is outside its set")
    directions = [weighted_sum(vertex, system.moves) for vertex in cell.vertices]
    return [[dot(direction, point) for direction in directions] for point in points]


def polynomial_leaf(system: System, cell: Cell, step: Any) -> None:
    """x and u are polynomials in μ, and each condition on them is a sum of visibly non-negative terms."""
    require(not system.choices, "a polynomial response cannot choose points")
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
            block = [[entry.get(monomial, 0) for entry in row] for row in matrix]
            require(is_semidefinite(block), "a matrix has a coefficient that is not semidefinite")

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
