"""The last resort: ask Z3 for a mix that excludes."""

from exactgames.approach.convex.side import Side
from exactgames.approach.convex.witness import Excluded, Witness, separates, try_mix
from exactgames.exact.polynomials import And, Atom, Condition, Or, combination, in_cone, ring
from exactgames.exact.vectors import Vector, primitive
from exactgames.limits.deadline import Deadline
from exactgames.solvers.z3 import satisfy


def exclusion_system(mixes: Side) -> Condition:
    """Blackwell's condition fails iff this has a solution, which starts with Nature's mix."""
    target, binding = mixes.target, mixes.binding
    polynomials = ring(mixes.size + len(target.forms))
    nature, weights = polynomials.gens()[: mixes.size], polynomials.gens()[mixes.size :]
    # Both vectors matter only up to a factor; fixing it removes two variables from the search.
    linear, cones, matrices = target.blocks(weights)
    size = sum(
        [*linear, *(c[0] + c[1] for c in cones), *(row[i] for m in matrices for i, row in enumerate(m))]
    )
    shortfalls = [
        -combination(polynomials, nature, [combination(polynomials, row, weights) for row in rows])
        for rows in zip(*mixes.system.slices)
    ]
    one = polynomials.constant(1)
    zeros = [sum(nature) - one, size - one, *(weight for k, weight in enumerate(weights) if k not in binding)]
    zeros += [combination(polynomials, lift, weights) for lift in zip(*mixes.system.lifts)]
    return And(
        [
            *map(Atom, nature),
            *(Atom(polynomial, "=") for polynomial in zeros),
            *in_cone(target, weights, dual=True),
            *(Atom(shortfall, ">") for shortfall in shortfalls),
        ]
    )


def try_solution(mixes: Side, solution: Vector) -> None:
    """Raise `Excluded` if the solution leads to a witness. Irrational values come back rounded, and may not."""
    witness = Witness(primitive(solution[: mixes.size]), solution[mixes.size :])
    if (
        not mixes.target.auxiliary
        and mixes.target.in_dual_cone(witness.multipliers)
        and separates(mixes, witness)
    ):
        raise Excluded(witness)
    try_mix(mixes, witness.nature)


def is_complete(mixes: Side, deadline: Deadline) -> bool:
    """Whether every mix that excludes has multipliers. It may not if u can run off to infinity in a curved cone."""
    if not (mixes.is_curved and mixes.target.auxiliary):
        return True
    polynomials = ring(mixes.target.auxiliary)
    values = [combination(polynomials, lift, polynomials.gens()) for lift in mixes.system.lifts]
    escapes = And([*in_cone(mixes.target, values), Or([Atom(value * value, ">") for value in values])])
    return satisfy(escapes, deadline).status == "unsat"
