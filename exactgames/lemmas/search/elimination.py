"""Proving a goal that is linear in a name, from one bound on it, which may depend on other names.

If the goal is a·v + b ≥ 0, a fact is c·v + d ≥ 0, and a and c have one sign, then |c|·goal is |a|·fact plus a rest
without v. This is a step of Fourier and Motzkin's elimination, with coefficients that are polynomials.
"""

from fractions import Fraction

from flint import fmpq_mpoly

from exactgames.checker.lemma.facts import Fact
from exactgames.checker.lemma.terms import Condition
from exactgames.lemmas.search.draft import Draft
from exactgames.lemmas.search.system import NonNegative, Summand, System
from exactgames.lemmas.search.trees import Steps

# With fewer variables, one identity is quick to find and reads better, so that is tried first.
_MANY_VARIABLES = 5
_MOST_DEPTH = 8  # a bound may bring back a name that was removed


def by_elimination(draft: Draft, goal: Condition) -> Steps | None:
    system = System(draft.context, goal)
    is_due = draft.effort > 1 or len(system.variables) >= _MANY_VARIABLES
    return _eliminating(draft, system) if is_due else None


def _eliminating(draft: Draft, system: System) -> Steps | None:
    denied, *facts = system.inequalities
    if draft.depth >= _MOST_DEPTH:
        return None
    choices = [
        (v, fact)
        for v, degree in enumerate(denied.polynomial.degrees())
        for fact in facts
        if degree == 1 == fact.polynomial.degrees()[v] and draft.context.atoms[v].kind == "number"
    ]
    # A name in few facts is least likely to be needed in the bounds of another.
    choices.sort(key=lambda choice: sum(fact.polynomial.degrees()[choice[0]] > 0 for fact in facts))
    for v, fact in choices:
        a, c = -denied.polynomial.derivative(v), fact.polynomial.derivative(v)
        signs = {*draft.samples.signs(system.term(a)), *draft.samples.signs(system.term(c))} - {0}
        if len(signs) == 1:
            a, c = a * min(signs), c * min(signs)
            rest = -denied.polynomial * c - a * fact.polynomial
            if -1 not in draft.samples.signs(system.term(rest)):
                return _combined(draft, system, v, fact, (a, c, rest))
    return None


def _combined(
    draft: Draft, system: System, v: int, fact: NonNegative, parts: tuple[fmpq_mpoly, ...]
) -> Steps | None:
    def without_v(inner: Draft, goal: Condition) -> Steps | None:
        inner.forget(draft.context.atoms[v].term)
        return inner.search(inner.inner(), goal) or _eliminating(inner, System(inner.context, goal))

    denied, shown = system.inequalities[0], []
    for polynomial, relation in zip(parts, (">=", ">", ">" if denied.nonnegative else ">=")):
        if not draft.show((relation, term := system.term(polynomial), 0), without_v, deeper=1):
            return None
        shown.append(system.inequality(Fact(term, system.lower(polynomial), relation)))
    a, c, rest = shown
    products = ([denied, c], [fact, a], [rest])
    return [*draft.steps, system.step([Summand(Fraction(1), p, {None: system.one}) for p in products])]
