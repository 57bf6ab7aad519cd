"""The last resort: ask Z3 for a mix that excludes. It works in a process of its own while the search goes on."""

from collections.abc import Callable, Generator

from exactgames.approach.convex.exclusion.witness import Excluded, Witness, separates, try_mix
from exactgames.approach.convex.restatement import Restatement
from exactgames.exact.polynomials import And, Atom, Condition, Or, combination, in_cone, ring
from exactgames.exact.vectors import primitive
from exactgames.solvers.turns import SitOut
from exactgames.solvers.z3 import asking, satisfy

_POLL_SECONDS, _BRIEF_WAIT = 0.2, 0.001  # how often to look for the answer; how long, if others want the time


def ask_z3(mixes: Restatement, others_work: Callable[[], bool]) -> Generator[SitOut, None, bool | None]:
    """Z3's word on whether the target is approachable. Raises `Excluded` if its solution leads to a witness."""
    with asking(_exclusion_system(mixes), mixes.deadline, mixes.working_bits) as wait:
        while not (result := wait(_BRIEF_WAIT if others_work() else _POLL_SECONDS)):
            yield SitOut(_POLL_SECONDS)
    if result.status != "sat":
        return True if result.status == "unsat" and _is_complete(mixes) else None
    # Irrational values come back rounded, so they may fail to be a witness.
    witness = Witness(primitive(result.point[: mixes.size]), result.point[mixes.size :])
    is_valid = not mixes.target.auxiliary and mixes.target.in_dual_cone(witness.multipliers)
    if is_valid and separates(mixes, witness):
        raise Excluded(witness)
    try_mix(mixes, witness.nature)
    return False


def _exclusion_system(mixes: Restatement) -> Condition:
    """Blackwell's condition fails iff this has a solution, which starts with Nature's mix."""
    target, breakable = mixes.target, mixes.breakable
    polynomials = ring(mixes.size + len(target.forms))
    nature, weights = polynomials.gens()[: mixes.size], polynomials.gens()[mixes.size :]
    # Both vectors matter only up to a factor; fixing it removes two variables from the search.
    linear, cones, matrices = target.blocks(weights)
    diagonals = [row[i] for matrix in matrices for i, row in enumerate(matrix)]
    size = sum([*linear, *(cone[0] + cone[1] for cone in cones), *diagonals])
    shortfalls = [
        -combination(polynomials, nature, [combination(polynomials, row, weights) for row in rows])
        for rows in zip(*mixes.system.slices)
    ]
    one = polynomials.constant(1)
    unused = [weight for k, weight in enumerate(weights) if k not in breakable]
    zeros = [sum(nature) - one, size - one, *unused]
    zeros += [combination(polynomials, lift, weights) for lift in zip(*mixes.system.lifts)]
    signs = [*map(Atom, nature), *(Atom(zero, "=") for zero in zeros), *in_cone(target, weights, dual=True)]
    return And([*signs, *(Atom(shortfall, ">") for shortfall in shortfalls)])


def _is_complete(mixes: Restatement) -> bool:
    """Whether every mix that excludes has multipliers. It may not if u can run off to infinity in a curved cone."""
    if not (mixes.is_curved and mixes.target.auxiliary):
        return True
    polynomials = ring(mixes.target.auxiliary)
    values = [combination(polynomials, lift, polynomials.gens()) for lift in mixes.system.lifts]
    escapes = And([*in_cone(mixes.target, values), Or([Atom(value * value, ">") for value in values])])
    return satisfy(escapes, mixes.deadline).status == "unsat"
