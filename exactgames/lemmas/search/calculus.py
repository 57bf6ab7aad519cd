"""Proving a goal with exp or log by differentiating it, as one does on paper.

If g(a) >= 0 and g grows as x moves away from a, then g(x) >= 0. Here g is the goal divided by something positive,
chosen so that its derivative loses a logarithm or an exponential, and a is a point of equality or an end of x's
range. Samples show which choices can work. In one variable, if none does, the range is cut into pieces.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from exactgames.checker.lemma.facts import ONE, Context, constant
from exactgames.checker.lemma.steps import mean_value_equation
from exactgames.checker.lemma.terms import (
    Condition,
    Term,
    derivative,
    difference,
    minus,
    negation,
    substituted,
    walk,
)
from exactgames.checker.polynomials import Polynomial, combine
from exactgames.checker.reading import Invalid
from exactgames.lemmas.search.draft import Draft, cases_step
from exactgames.lemmas.search.factors import middle
from exactgames.lemmas.search.floats import signs, value
from exactgames.lemmas.search.identities import by_linear_identity
from exactgames.lemmas.search.samples import bounds
from exactgames.lemmas.search.system import (
    against_negation,
    atoms_under,
    in_lowest_terms,
    squares_step,
    summand_json,
)
from exactgames.lemmas.search.trees import Steps, calls, names, replaced, term_of, times, to_json, whole

# Taylor bounds of order k take k derivatives, and each cut takes a level too.
_DEPTH_BY_EFFORT = (6, 8, 12)
_PLANS_BY_EFFORT = (2, 3, 5)
# Where a derivative's sign is tested, between the anchor (0) and a sample (1).
_SHARES_OF_SEGMENT = (1, 0.9, 0.7, 0.5, 0.3, 0.1, 0.01)
# A term may overflow at some samples. Where it has no value at more than these shares, it is taken to be undefined.
_UNDEFINED_START, _UNDEFINED_SLOPE = 0.3, 0.5
# Points of equality are looked for among these.
_SIMPLE_POINTS = sorted({Fraction(p, q) for q in (1, 2, 3, 4) for p in range(-4 * q, 4 * q + 1)}, key=abs)


class Plan(NamedTuple):
    """Differentiate the goal times `weight` in `name`, from `anchor`. It `is_sharp` if equality holds there."""

    name: str
    weight: Term
    anchor: Term
    is_sharp: bool


def _is_worthwhile(draft: Draft, goal: Condition) -> bool:
    under = atoms_under(draft.context, [draft.context.translate(difference(goal)[0])])
    atoms = (draft.context.atoms[i] for i in under)
    has_function = any(atom.kind in ("exp", "log") and names(atom.term) for atom in atoms)
    return has_function and draft.samples.count > 0 and draft.depth < _DEPTH_BY_EFFORT[min(draft.effort, 2)]


def by_derivative(draft: Draft, goal: Condition) -> Steps | None:
    if not _is_worthwhile(draft, goal):
        return None
    plans = sorted(_plans(draft, difference(goal)[0]), key=lambda plan: not plan.is_sharp)
    for plan in islice(plans, _PLANS_BY_EFFORT[min(draft.effort, 2)]):
        if proof := _follow(draft.copy(), goal, plan):
            return proof
    return None


def by_pieces(draft: Draft, goal: Condition) -> Steps | None:
    """In one variable: cut at a point of equality, or else near the middle."""
    if len(names(goal)) != 1 or not _is_worthwhile(draft, goal):
        return None
    (name,) = names(goal)
    low, high = bounds(draft.context)[name]
    if draft.context.sorts[name] not in ("numbers", "integers") or (low is not None and low == high):
        return None
    inside = [
        z
        for z in _zeros(difference(goal)[0], name)
        if (low is None or low < z) and (high is None or z < high)
    ]
    return draft.split(("<=", name, inside[0] if inside else middle(low, high)), goal)


def _zeros(term: Term, name: str) -> list[Term]:
    seen = signs(term, {name: np.array(_SIMPLE_POINTS, dtype=float).reshape(-1, 1, 1)})
    return [whole(z) for z, sign in zip(_SIMPLE_POINTS, seen.ravel()) if sign == 0][:3]


def _plans(draft: Draft, term: Term) -> Iterator[Plan]:
    context = draft.context
    f = context.translate(term)
    under = [context.atoms[i] for i in atoms_under(context, [f])]
    inside = Counter(name for atom in under if atom.kind in ("exp", "log") for name in names(atom.term))
    outside = Counter(
        context.atoms[i].term for m in f for i in m if any(context.atoms[j].kind == "log" for j in m)
    )
    for name in sorted(inside, key=lambda name: (outside[name], -inside[name], name)):
        if context.sorts[name] in ("numbers", "integers"):
            anchors = list(dict.fromkeys(_anchors(draft, term, name)))
            for weight in dict.fromkeys(_weights(draft, f, name)):
                draft.deadline.check()
                with suppress(Invalid):  # the name stands in a term that has no derivative
                    yield from islice(
                        filter(None, (_tested(draft, term, name, weight, a) for a in anchors)), 2
                    )


def _weights(draft: Draft, f: Polynomial, name: str) -> Iterator[Term]:
    """Reciprocals of what multiplies a logarithm, of exponentials, and of what multiplies the name itself."""
    context = draft.context
    varying = {i for m in f for i in m if name in names(context.atoms[i].term)}
    exps = {i for i in varying if context.atoms[i].term[0] == "exp" and context.atoms[i].kind != "number"}
    logs = sorted(i for i in varying if context.atoms[i].kind == "log")

    def coefficient(i: int) -> Polynomial:
        return combine((c, {m[: m.index(i)] + m[m.index(i) + 1 :]: 1}) for m, c in f.items() if i in m)

    divisors = [coefficient(i) for i in logs]
    if logs:
        divisors.append(ONE)
    linear = [coefficient(i) for i in varying if context.atoms[i].kind == "number"]
    divisors += [d for d in linear if len(d) > 1 and all(varying & {*m} <= exps for m in d)]
    degrees: dict[tuple[int, ...], int] = {}
    for m in f:  # the part with the lowest degree in the name is gone soonest
        key = tuple(i for i in m if i in exps)
        degrees[key] = max(degrees.get(key, 0), sum(i in varying - exps for i in m))
    curved = {i for i in exps if _is_curved(context, context.atoms[i].term[1], name)}
    divisors += [{m: 1} for m in sorted(degrees, key=lambda m: (curved.isdisjoint(m), degrees[m], len(m)))]
    for divisor in (*divisors, ONE):
        if varying.isdisjoint(i for m in divisor for i in m):
            yield 1
        elif len(seen := draft.samples.signs(term_of(context, divisor))) == 1 and 0 not in seen:
            yield ("^", term_of(context, combine([(seen.pop(), divisor)])), -1)


def _is_curved(context: Context, term: Term, name: str) -> bool:
    """Whether it is not linear in the name. The exponential of such a term is best divided out first."""
    return any(sum(name in names(context.atoms[i].term) for i in m) > 1 for m in context.translate(term))


def _anchors(draft: Draft, term: Term, name: str) -> Iterator[Term]:
    """Values at which equality is likely: simple ones, and those that make a fact sharp or two arguments equal."""
    context = draft.context
    others = sorted(
        other for other in names(term) - {name} if context.sorts[other] in ("numbers", "integers")
    )
    yield from (0, 1, *others) if names(term) != {name} else _zeros(term, name)
    equations = [fact.polynomial for fact in context.facts.values() if not fact.is_definition]
    for kind, neutral in (("exp", context.translate(0)), ("log", ONE)):
        arguments = [neutral, *(atom.arguments[0] for atom in context.atoms if atom.kind == kind)]
        equations += [combine([(1, u), (-1, v)]) for k, u in enumerate(arguments) for v in arguments[:k]]
    for equation in equations:
        if (solution := solved_for(context, equation, name)) is not None:
            yield solution
    yield from (Fraction(1, 2), *(("^", other, -1) for other in others))


def solved_for(context: Context, equation: Polynomial, unknown: Term) -> Term:
    """The value of a name, max or min that makes the polynomial 0, if it stands there linearly. Else None."""
    (((i,), _),) = context.translate(unknown).items()
    if any(
        m.count(i) > 1 or any(j != i and i in atoms_under(context, [{(j,): 1}]) for j in m) for m in equation
    ):
        return None
    slope = {tuple(j for j in m if j != i): c for m, c in equation.items() if i in m}
    rest = {m: -c for m, c in equation.items() if i not in m}
    if slope.keys() == {()}:
        return term_of(context, combine([(1 / Fraction(slope[()]), rest)]))
    return times(term_of(context, rest), ("^", term_of(context, slope), -1)) if slope and rest else None


def _tested(draft: Draft, term: Term, name: str, weight: Term, anchor: Term) -> Plan | None:
    """The plan, if at each sample the goal holds at the anchor and gains room on the way from there."""
    g, points = times(term, weight), draft.samples.points
    start = signs(substituted(g, name, anchor), points)
    if (start < 0).any() or np.isnan(start).mean() > _UNDEFINED_START:
        return None
    slope, a = derivative(g, name), value(anchor, points)
    for share in _SHARES_OF_SEGMENT:
        growth = signs(slope, {**points, name: a + share * (points[name] - a)}) * np.sign(points[name] - a)
        if (growth < 0).any() or np.isnan(growth).mean() > _UNDEFINED_SLOPE:
            return None
    return Plan(name, weight, anchor, not (start > 0).any())


def _follow(draft: Draft, goal: Condition, plan: Plan) -> Steps | None:
    term, relation = difference(goal)
    start = substituted(_with_exp(draft.context, times(term, plan.weight)), plan.name, plan.anchor)
    is_start_strict = relation == ">" and not plan.is_sharp
    if not draft.define(("=", plan.anchor, 0)) or not draft.show((">", plan.weight, 0)):
        return None
    if not draft.show((">" if is_start_strict else ">=", start, 0), deeper=1):
        return None
    one_side = partial(_on_one_side, plan=plan, is_start_strict=is_start_strict)
    if draft.samples.signs(("+", plan.name, minus(plan.anchor))) >= {-1, 1}:
        return draft.split((">=", plan.name, plan.anchor), goal, one_side, deeper=0)
    return one_side(draft, goal)


def _on_one_side(draft: Draft, goal: Condition, plan: Plan, is_start_strict: bool) -> Steps | None:
    """g(x) = g(anchor) + (x − anchor)·g′(t), for a new name t between them. The last product is shown to be >= 0."""
    (term, relation), x = difference(goal), plan.name
    is_rising = -1 not in draft.samples.signs(("+", x, minus(plan.anchor)))
    low, high = (plan.anchor, x) if is_rising else (x, plan.anchor)
    t = fresh_name(draft.context)
    g = substituted(_with_exp(draft.context, times(term, plan.weight)), x, t)
    slope = derivative(g, t)
    needs_growth = relation == ">" and not is_start_strict
    is_singular = bool(
        np.isnan(value(substituted(slope, t, plan.anchor), draft.samples.points)).mean() > _UNDEFINED_SLOPE
    )
    order = "<" if needs_growth or is_singular or draft.knows(("<", low, high)) else "<="
    if not draft.show((order, low, high)):
        if is_singular and draft.show(("<=", low, high)):
            return draft.split(("<", low, high), goal)
        return None
    draft.context.sorts[t] = "numbers"
    defined, smooth = (draft.inner((r, low, t), (r, t, high)) for r in ("<=", order))
    if not (defined.define(("=", g, 0)) and smooth.define(("=", slope, 0))):
        return None
    equation = mean_value_equation(g, t, low, high)
    step = {
        "rule": "mean_value",
        "name": t,
        "function": to_json(g),
        "from": to_json(low),
        "to": to_json(high),
    }
    step |= {"order": order, "defined": defined.steps, "smooth": smooth.steps}
    draft.add(step, ("and", (order, low, t), (order, t, high)))
    between = draft.context.branch()
    draft.context.assume(equation)
    neat = in_lowest_terms(draft.context, slope)
    growth = ((">" if is_rising else "<") + ("" if needs_growth else "="), neat, 0)
    if not draft.show(growth, partial(_in_place_of, old=x, new=t, known=between), deeper=1):
        return None
    denied = difference(negation(goal, {}))[0]
    start, factors = substituted(g, t, plan.anchor), [difference(("<=", low, high))[0], difference(growth)[0]]
    summands = [
        summand_json(1, [plan.weight], [denied])
        if relation == ">"
        else summand_json(1, [denied, plan.weight], []),
        summand_json(1, [start], []) if is_start_strict else summand_json(1, [], [start]),
        summand_json(1, factors, []) if needs_growth else summand_json(1, [], factors),
    ]
    if not is_start_strict and draft.context.is_zero(draft.context.translate(start)):
        del summands[1]
    return [*draft.steps, squares_step(summands, [(difference(equation)[0], 1 if is_rising else -1)])]


def _with_exp(context: Context, term: Term) -> Term:
    """With u^v as exp(v log u) where v is not constant, since the checker never assumes that such a u is positive."""
    if not isinstance(term, tuple):
        return term
    operation, *operands = term[0], *(_with_exp(context, operand) for operand in term[1:])
    if operation == "^" and constant(context.translate(operands[1])) is None:
        return ("exp", ("*", operands[1], ("log", operands[0])))
    return (operation, *operands)


def _in_place_of(draft: Draft, goal: Condition, old: str, new: Term, known: Context) -> Steps | None:
    """Prove the goal from the facts without `old`, and from those of `known` that can be carried over to `new`."""
    context = draft.context
    context.facts = {k: f for k, f in context.facts.items() if old not in names(f.term) or k in known.facts}
    for fact in known.facts.values():
        is_algebraic = not calls(fact.term, "exp", "log", "cosh", "sinh", "tanh", "E")
        if old in names(fact.term) and is_algebraic and not fact.is_definition and fact.relation != "=":
            moved = replaced(fact.term, old, new)
            if draft.missing(("=", moved, 0)) is None and -1 not in (seen := draft.samples.signs(moved)):
                draft.show((">=" if 0 in seen else fact.relation, moved, 0), by_linear_identity)
    draft.forget(old)
    return draft.finish(goal)


def by_substitution(draft: Draft, goal: Condition) -> Steps | None:
    """Put the value of a name, max or min into the goal, where it is known. Algebra does not see inside exp or log."""
    context, (term, relation) = draft.context, difference(goal)
    if not draft.kinds(goal).keys() & {"exp", "log"} or calls(goal, "E"):
        return None
    for name, (low, high) in bounds(context).items():
        if low is not None and low == high and name in names(goal) and not draft.knows(("=", name, low)):
            draft.show(("=", name, low), _by_both_bounds)
    numbers = sorted(name for name in names(goal) if context.sorts[name] in ("numbers", "integers"))
    for unknown in (*calls(goal, "max", "min", "abs"), *reversed(numbers)):
        for fact in [fact for fact in context.facts.values() if fact.relation == "="]:
            new = solved_for(context, fact.polynomial, unknown)
            if (
                new is None
                or unknown in walk(new)
                or draft.missing(("=", new, 0))
                or not draft.knows(("=", unknown, new))
            ):
                continue
            t, changed = fresh_name(context), (relation, replaced(term, unknown, new), 0)
            tactic = (
                partial(_in_place_of, old=unknown, new=new, known=context) if unknown in numbers else None
            )
            if not draft.show(changed, tactic):
                return None
            context.sorts[t] = "numbers"
            step = {"rule": "substitute", "name": t, "function": to_json(replaced(term, unknown, t))}
            draft.add(
                step | {"from": to_json(unknown), "to": to_json(new)}, equation := ("=", term, changed[1])
            )
            summands = against_negation(goal, changed[1])
            return [*draft.steps, squares_step(summands, [(difference(equation)[0], 1)])]
    return None


def _by_both_bounds(draft: Draft, equation: Condition) -> Steps | None:
    proofs = [by_linear_identity(draft.inner(), (relation, *equation[1:])) for relation in (">=", "<=")]
    return (
        [cases_step(negation(equation, draft.context.sorts), [p for p in proofs if p])]
        if all(proofs)
        else None
    )


def fresh_name(context: Context) -> str:
    candidates = (letter + (str(k) if k else "") for k in count() for letter in "tsrξ")
    return next(name for name in candidates if name not in context.sorts)
