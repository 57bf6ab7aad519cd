"""A convex problem with its parameter moved into the payoffs, so that the target stands still."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from operator import sub
from typing import Any

import numpy as np
from flint import fmpq, fmpq_poly
from numpy.typing import NDArray

from exactgames.exact.errors import InputError
from exactgames.exact.linear import to_flint
from exactgames.exact.polynomials import And, Atom, Condition, coefficients, ring
from exactgames.exact.vectors import primitive
from exactgames.formulas.quadratics import NotConvex, select_nappes, two_sided_cones
from exactgames.problems.problem import Problem
from exactgames.sets.combinations import convex_set
from exactgames.sets.convex import ConvexSet
from exactgames.tables.keys import Keys

Array = NDArray[Any]
Payoffs = Sequence[Sequence[Sequence[fmpq_poly]]]


@dataclass(frozen=True)
class ConvexFamily:
    """At t, form k of `target` has the value Σ_j t^j·slacks[j, k, a, b] + lifts[k]·u at the pair (a, b).

    So t is approachable when each y has an x and a u that put these values in the target's cone K.
    """

    slacks: Array
    lifts: Array
    target: ConvexSet

    @classmethod
    def of(cls, payoffs: Payoffs, target: ConvexSet) -> "ConvexFamily":
        d, forms = target.dimension, target.forms or [(0,) * (target.dimension + target.auxiliary + 1)]
        powers = range(max(2, *(len(p) for row in payoffs for g in row for p in g)))
        one = fmpq_poly([1])
        table = [[[[p[j] for p in (*g, one)] for g in row] for row in payoffs] for j in powers]
        matrix = np.array([list(map(fmpq, form)) for form in forms], dtype=object)
        slacks = np.array(table, dtype=object) @ np.delete(matrix, np.s_[d:-1], axis=1).T
        return cls(np.moveaxis(slacks, -1, 1), matrix[:, d:-1], target)

    def around(self, origin: Fraction, unit: Fraction) -> Array:
        """`slacks` for the parameter s, where t = origin + unit·s."""
        start, step, layers = to_flint(origin), to_flint(unit), list(self.slacks)
        return np.array(
            [
                sum(layers[i] * (comb(i, j) * start ** (i - j) * step**j) for i in range(j, len(layers)))
                for j in range(len(layers))
            ]
        )


def read_family(problem: Problem, name: str) -> ConvexFamily | None:
    """None unless the target is convex and everything depends on the parameter as a polynomial."""
    try:
        if problem.reduction:
            return _of_question(problem, name)
        payoffs: Payoffs = problem.payoff_polynomials(name)
        if isinstance(hull := problem.source["target"], Mapping) and "vertices" in hull:
            problem, payoffs = _with_vertices_as_actions(problem, name, hull, payoffs)
        joint = problem.joint_target(name)
        if isinstance(joint, ConvexSet):
            return ConvexFamily.of([[[*g, fmpq_poly([0, 1])] for g in row] for row in payoffs], joint)
        return _with_affine_parts(payoffs, problem.joint_condition(name))
    except (InputError, NotConvex):
        return None


def _of_question(problem: Problem, name: str) -> ConvexFamily | None:
    """A builder's game is known as a polynomial only where the parameter moves just a bound."""
    written_out = problem.reduction and problem.reduction.written_out
    if not written_out or ("payoffs" in problem.source and payoffs_move(problem, name)):
        return None
    table = written_out() | {"parameters": problem.source["parameters"]}
    return read_family(Problem.from_table(table), name)


def _with_vertices_as_actions(
    problem: Problem, name: str, hull: Keys, payoffs: Payoffs
) -> tuple[Problem, Payoffs]:
    """If the vertices move, let the player also pick one, to take off the payoff; the rays are left."""
    cone = {**hull, "vertices": [[0] * problem.game.dimension]}
    table = {"payoffs": [hull["vertices"]], "target": cone, "parameters": problem.source["parameters"]}
    if not payoffs_move(corners := Problem.from_table(table), name):
        return problem, payoffs
    (vertices,) = corners.payoff_polynomials(name)
    return corners, [[list(map(sub, g, vertex)) for g in row] for row in payoffs for vertex in vertices]


def payoffs_move(problem: Problem, name: str) -> bool:
    return any(p.degree() > 0 for row in problem.payoff_polynomials(name) for g in row for p in g)


def _with_affine_parts(payoffs: Payoffs, condition: Condition) -> ConvexFamily:
    """In q(z) + ℓ(z, t) >= 0, with ℓ affine in z, the value of ℓ becomes a coordinate of the payoff."""
    d, polynomials = len(payoffs[0][0]), []
    for atom in condition.parts if isinstance(condition, And) else [condition]:
        if not isinstance(atom, Atom):
            raise NotConvex
        polynomials += [atom.polynomial, -atom.polynomial] if atom.relation == "=" else [atom.polynomial]
    width = d + len(polynomials)
    extended = [[list(g) for g in row] for row in payoffs]
    linear, two_sided = [], []
    for j, polynomial in enumerate(polynomials):
        affine, curved = [fmpq_poly() for _ in range(d + 1)], {}
        for (*powers, degree), weight in polynomial.terms():
            if sum(powers) <= 1:
                affine[[*powers, 1].index(1)] += fmpq_poly([0] * int(degree) + [weight])
            elif degree:
                raise NotConvex
            else:
                curved[(*powers, *[0] * len(polynomials))] = weight
        for g in (g for row in extended for g in row):
            g.append(sum((weight * z for weight, z in zip(affine[:d], g)), affine[d]))
        constraint = ring(width).from_dict(curved) + ring(width).gen(d + j)
        if curved:
            two_sided += two_sided_cones(constraint, width)
        else:
            linear.append(primitive(coefficients(constraint, width)))
    inequalities, cones = select_nappes(linear, two_sided)
    return ConvexFamily.of(extended, convex_set(width, inequalities, cones=cones))
