"""The last resort: ask Z3 for a mix that excludes."""

from exactgames.approach.convex.side import Side
from exactgames.checker.reading import dot
from exactgames.exact.deadline import Deadline
from exactgames.exact.logic import And, Atom, Condition, Or, ring
from exactgames.exact.solver import Answer, satisfy
from exactgames.model.conditions import in_cone


def ask_solver(mixes: Side, deadline: Deadline, digits: int) -> Answer:
    """ "unsat" means approachable. With "sat", the point starts with Nature's mix and the multipliers."""
    target, binding = mixes.target, mixes.binding
    polynomials = ring(mixes.size + len(target.forms))
    nature, weights = polynomials.gens()[: mixes.size], polynomials.gens()[mixes.size :]
    zero = polynomials.constant(0)
    # Both vectors matter only up to a factor; fixing it removes two variables from the search.
    linear, cones, matrices = target.blocks(weights)
    size = sum(
        [*linear, *(c[0] + c[1] for c in cones), *(row[i] for m in matrices for i, row in enumerate(m))], zero
    )
    separated = [
        Atom(-sum((y * dot(row, weights) for y, row in zip(nature, rows)), zero), ">")  # type: ignore[type-var]
        for rows in zip(*mixes.system.slices)
    ]
    question: Condition = And(
        [
            *map(Atom, nature),
            *(Atom(total - 1, "=") for total in (sum(nature, zero), size)),
            *(Atom(weight, "=") for k, weight in enumerate(weights) if k not in binding),
            *(Atom(zero + dot(lift, weights), "=") for lift in zip(*mixes.system.lifts)),  # type: ignore[type-var]
            *in_cone(target, weights, dual=True),
            *separated,
        ]
    )
    if mixes.is_curved and target.auxiliary:
        # If u can run off to infinity, an excluding mix may have no multipliers, and "unsat" would prove nothing.
        polynomials = ring(target.auxiliary)
        values = [polynomials.constant(0) + dot(lift, polynomials.gens()) for lift in mixes.system.lifts]  # type: ignore[type-var]
        escapes = And([*in_cone(target, values), Or([Atom(value * value, ">") for value in values])])
        if satisfy(escapes, deadline).status != "unsat":
            return Answer("unknown")
    return satisfy(question, deadline, digits)
