"""Instances of known facts that may turn a goal into algebra.

For norms these are Cauchy and Schwarz's inequality. For exp and log they are the functional equations, the tangents
at the arguments that occur and where the goal is nearly sharp, monotonicity, and bounds on constants such as log 2.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import Any

import numpy as np

from exactgames.checker.lemma.terms import Condition, Term, difference, is_random, minus, negation
from exactgames.exact.linear import null_space
from exactgames.exact.vectors import Rational
from exactgames.lemmas.search.boxes import bound_constant
from exactgames.lemmas.search.draft import Draft
from exactgames.lemmas.search.floats import value
from exactgames.lemmas.search.identities import (
    by_linear_identity,
    by_semidefinite_identity,
    by_small_identity,
)
from exactgames.lemmas.search.system import Ring, atoms_under, squares_step, summand_json
from exactgames.lemmas.search.trees import Steps, calls, names, simple, times, total

# The number of facts grows as the square of these, and the programs as the square of that.
_MOST_NORMS = 6
_MOST_ARGUMENTS = 5
_LONGEST_RELATION = 24
_SMALL_CONSTANT = 10**12  # can be factored at once


def by_algebra(draft: Draft, goal: Condition) -> Steps | None:
    return by_linear_identity(draft, goal) or by_semidefinite_identity(draft, goal)


def by_cauchy_schwarz(draft: Draft, goal: Condition) -> Steps | None:
    """First for the inner products that are written, then for each two vectors whose norms are."""
    kinds, context = draft.kinds(goal), draft.context
    degree = max(
        (
            sum(context.atoms[i].kind in ("dot", "covariance") for i in m)
            for m in context.translate(difference(goal)[0])
        ),
        default=0,
    )
    if "dot" not in kinds or not (degree > 1 or kinds.keys() & {"root", "max", "min"} or draft.effort):
        return None
    everything = ("and", goal, *(fact.term for fact in context.facts.values() if not fact.is_definition))
    is_averaged = is_random(everything, context.sorts)
    normed = [
        call[1] for call in calls(everything, "norm") if is_averaged or not is_random(call, context.sorts)
    ]
    written = [
        call[1:] for call in calls(everything, "dot") if is_averaged or not is_random(call, context.sorts)
    ]
    if "covariance" in kinds and (degree > 1 or "root" in kinds):
        means = calls(everything, "E")
        for _, u, v in (call for mean in means for call in calls(mean[1], "dot")):
            for pair in ((u, v), [("+", w, minus(("E", w))) for w in (u, v)]):
                _add_cauchy_schwarz_in_mean(draft, *pair)
        if draft.steps and (proof := by_linear_identity(draft, goal)):
            return proof
    for pairs in (written, list(combinations(normed, 2))):
        if pairs and len({vector for pair in pairs for vector in pair}) <= _MOST_NORMS:
            for u, v in pairs:
                draft.known("cauchy-schwarz", u, v)
                draft.known("cauchy-schwarz", u, minus(v))
            if proof := by_linear_identity(draft, goal):
                return proof
    return by_semidefinite_identity(draft, goal) if draft.steps else None


def _add_cauchy_schwarz_in_mean(draft: Draft, u: Term, v: Term) -> None:
    """B² <= AC, for A = E‖u‖², B = E⟨u, v⟩ and C = E‖v‖². The checker does not know it, so it is proved.

    With D = B² − AC: 4D² + 4DAC + D·E‖u − v‖²·E‖u + v‖² + (A + C)(E‖Bu − Av‖² + E‖Cu − Bv‖²) = 0.
    """

    def mean_square(k: Term, m: Term) -> Term:
        return ("E", ("^", ("norm", total(times(c, w) for c, w in ((k, u), (m, v)) if c != 0)), 2))

    a, b, c, apart = mean_square(1, 0), ("E", ("dot", u, v)), mean_square(0, 1), mean_square(1, -1)
    fact = ("<=", ("^", b, 2), ("*", a, c))
    if all(draft.show((">=", term, 0), by_linear_identity) for term in (a, c, apart)):
        d = difference(negation(fact, {}))[0]
        summands = [
            summand_json(4, [d, d], []),
            summand_json(4, [d], [a, c]),
            summand_json(1, [d], [apart], mean_square(1, 1)),
            *(
                summand_json(1, [], [s], mean_square(k, minus(m)))
                for s in (a, c)
                for k, m in ((b, a), (c, b))
            ),
        ]
        draft.show(fact, lambda *_: [squares_step(summands)])


def by_tangents(draft: Draft, goal: Condition) -> Steps | None:
    return _by_tangents(draft, goal, is_thorough=False)


def by_more_tangents(draft: Draft, goal: Condition) -> Steps | None:
    return _by_tangents(draft, goal, is_thorough=True)


def _by_tangents(draft: Draft, goal: Condition, is_thorough: bool) -> Steps | None:
    kinds = draft.kinds(goal)
    exps, logs = ([draft.context.atoms[i].term[1] for i in kinds.get(kind, ())] for kind in ("exp", "log"))
    if not exps and not logs:
        return None
    before = len(draft.steps)
    add_relations(draft, goal)
    if not any(map(names, exps + logs)):  # with bounds on its constants, the goal is algebra
        _bound_constants(draft, goal)
        return by_algebra(draft, goal)
    by_identity = by_linear_identity if is_thorough else by_small_identity
    if len(draft.steps) > before and (proof := by_identity(draft, goal)):
        return proof
    if len(exps) + len(logs) > _MOST_ARGUMENTS + 1:
        return None
    groups = {"exp": [0, *exps], "log": [1, *logs]}
    crossed = {"exp": [("log", u) for u in logs], "log": [("exp", k) for u in exps for k in (u, minus(u))]}
    _bound_constants(draft, goal)
    for function, arguments in groups.items():
        for u, a in permutations(arguments, 2):
            if names(u) or names(a):
                draft.known(f"{function}-tangent", u, a)
    if (proof := by_identity(draft, goal)) or not is_thorough:
        return proof
    for extend in (_add_crossed, _add_order, _add_nearest):
        trial = draft.copy()
        extend(trial, goal, groups, crossed)
        if len(trial.steps) > len(draft.steps) and (proof := by_algebra(trial, goal)):
            return proof
    return by_semidefinite_identity(draft, goal)


Arguments = Mapping[str, list[Term]]


def _add_crossed(draft: Draft, _: Condition, groups: Arguments, crossed: Arguments) -> None:
    """Tangents of exp at the logarithms that occur, and of log at the exponentials."""
    for function, arguments in groups.items():
        for u in arguments[1:]:
            for a in crossed[function] if names(u) else ():
                draft.known(f"{function}-tangent", u, a)
                draft.known(f"{function}-tangent", a, u)


def _add_order(draft: Draft, goal: Condition, groups: Arguments, crossed: Arguments) -> None:
    """exp and log are increasing, so arguments that seem to be in order are proved to be."""
    if draft.depth > 2:
        return
    for function in ("log", "exp"):
        own = groups[function]
        arguments = [*own, *map(minus, own[1:]), *crossed["exp"]] if function == "exp" else own
        for u, v in permutations(arguments if len(own) > 1 else (), 2):
            if {u, v} & {*own[1:]} and draft.samples.signs(("+", u, minus(v))) in ({1}, {0, 1}):
                draft.show((">=", (function, u), (function, v)), _by_monotonicity)


def _by_monotonicity(draft: Draft, fact: Condition) -> Steps | None:
    (function, u), (_, v) = fact[1:]
    context = draft.context
    own = atoms_under(context, [context.translate(u), context.translate(v)])
    context.facts = {  # tangents of other arguments would only enlarge the programs
        key: f
        for key, f in context.facts.items()
        if f.is_definition
        or all(
            i in own or context.atoms[i].kind not in ("exp", "log")
            for i in atoms_under(context, [f.polynomial])
        )
    }
    if not draft.show((">=", u, v), deeper=2):
        return None
    draft.known(f"{function}-tangent", *((u, v) if function == "exp" else (v, u)))
    return by_linear_identity(draft, fact)


def _add_nearest(draft: Draft, goal: Condition, groups: Arguments, _: Arguments) -> None:
    """Tangents at the sample where the goal has least room."""
    room = value(difference(goal)[0], draft.samples.points)[:, 0, 0]
    if len(room) != draft.samples.count or not np.isfinite(room).any() or not np.nanmin(room) > 0:
        return
    nearest = {name: values[[np.nanargmin(room)]] for name, values in draft.samples.points.items()}
    for function, arguments in groups.items():
        for u in filter(names, arguments):
            if abs(size := float(value(u, nearest)[0, 0, 0])) < 100:
                a = simple(size, 0.01 * (size if function == "log" else 1))
                draft.known(f"{function}-tangent", u, a)
                draft.known(f"{function}-tangent", a, u)
    _bound_constants(draft, goal)


def _bound_constants(draft: Draft, goal: Condition) -> None:
    kinds = draft.kinds(goal)
    for i in (*kinds.get("exp", ()), *kinds.get("log", ())):
        if not names(term := draft.context.atoms[i].term):
            bound_constant(draft, term)


def add_relations(draft: Draft, goal: Condition) -> None:
    """The equations that hold among exponentials and logarithms because of relations among their arguments."""
    kinds, atoms = draft.kinds(goal), draft.context.atoms
    exps, logs = kinds.get("exp", []), kinds.get("log", [])
    ring = Ring(draft.context)
    factored = [_exponents(ring, atoms[i].arguments[0]) for i in logs] + [
        _exponents(ring, {(i,): 1}) for i in exps
    ]
    terms = [atoms[i].term[1] for i in logs] + [atoms[i].term for i in exps]
    for relation in _relations(factored):
        for sign in (1, -1):
            if len(side := [term for term, c in zip(terms, relation) for _ in range(sign * c)]) > 1:
                draft.known("log-product", *side)
    terms = [atoms[i].term[1] for i in exps] + [atoms[i].term for i in logs]
    for relation in _relations([atoms[i].arguments[0] for i in exps] + [{(i,): 1} for i in logs]):
        draft.known(
            "exp-sum", *(u if c > 0 else minus(u) for u, c in zip(terms, relation) for _ in range(abs(c)))
        )


def _relations(members: Sequence[Mapping[Any, Rational]]) -> Iterator[tuple[int, ...]]:
    rows = [
        [member.get(key, 0) for member in members] for key in dict.fromkeys(k for m in members for k in m)
    ]
    return (
        relation
        for relation in null_space(rows, len(members))
        if sum(map(abs, relation)) <= _LONGEST_RELATION
    )


def _exponents(ring: Ring, polynomial: Any) -> Counter[str]:
    """The power of each prime and of each irreducible polynomial in a rational function."""
    numerator, denominators = ring.cleared(polynomial)
    content, factors = numerator.factor()
    powers = Counter({str(factor): int(k) for factor, k in factors})
    for part, sign in ((abs(content.p), 1), (content.q, -1)):
        primes = part.factor() if 0 < part < _SMALL_CONSTANT else [(part, 1)]
        powers.update({str(prime): sign * int(k) for prime, k in primes})
    for term in denominators:
        powers.subtract(_exponents(ring, ring.context.translate(term)))
    return powers
