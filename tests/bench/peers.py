"""Blackwell's condition through outside solvers.

For C = {Hz <= h} put T[k, a, b] = H_k·g(a, b) − h_k. The set is excludable iff some mixes λ and y have
λᵀT[:, a, :]y > 0 for every row a. Each function returns True (approachable), False or None (out of time).
"""

from fractions import Fraction
from itertools import product

import z3


def violations(game, target):
    def excess(form, payoff):
        return -(sum(w * z for w, z in zip(form, payoff)) + form[-1]) / Fraction(
            max(map(abs, form[:-1])) or 1
        )

    return [
        [[excess(form, payoff) for payoff in row] for row in game.payoffs] for form in target.inequalities
    ]


def by_z3(tensor, seconds=None):
    """The strict system in QF_NRA: exact, with no certificate."""
    if not tensor:
        return True
    weights, nature = z3.RealVector("w", len(tensor)), z3.RealVector("y", len(tensor[0][0]))
    solver = z3.SolverFor("QF_NRA")
    if seconds:
        solver.set("timeout", int(1000 * seconds))
    solver.add(*(v >= 0 for v in weights + nature), z3.Sum(weights) == 1, z3.Sum(nature) == 1)
    for rows in zip(*tensor):
        terms = [z3.RealVal(str(t)) * w * y for w, row in zip(weights, rows) for y, t in zip(nature, row)]
        solver.add(z3.Sum(terms) > 0)
    return {"sat": False, "unsat": True}.get(str(solver.check()))


def by_scip(tensor, seconds):
    """The products λ_k·y_b with their row and column sums, on one thread: floating point, with no proof."""
    from pyscipopt import Model, quicksum

    facets, columns = range(len(tensor)), range(len(tensor[0][0]))
    scale = max(abs(t) for matrix in tensor for row in matrix for t in row)
    model = Model()
    model.hideOutput()
    model.setParams({"limits/time": seconds, "limits/solutions": 1, "lp/threads": 1})
    weights, nature = [model.addVar(ub=1) for _ in facets], [model.addVar(ub=1) for _ in columns]
    joint = {pair: model.addVar(ub=1) for pair in product(facets, columns)}
    gap = model.addVar(lb=1e-5, ub=1)
    model.addCons(quicksum(weights) == 1)
    model.addCons(quicksum(nature) == 1)
    for (k, b), both in joint.items():
        model.addCons(both == weights[k] * nature[b])
    for k in facets:
        model.addCons(quicksum(joint[k, b] for b in columns) == weights[k])
    for b in columns:
        model.addCons(quicksum(joint[k, b] for k in facets) == nature[b])
    for rows in zip(*tensor):
        model.addCons(quicksum(float(rows[k][b] / scale) * both for (k, b), both in joint.items()) >= gap)
    model.setObjective(gap, "maximize")
    model.optimize()
    if model.getNSols():
        return False
    return True if model.getStatus() == "infeasible" else None
