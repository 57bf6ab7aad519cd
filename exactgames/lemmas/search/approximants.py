"""Proving a goal by putting a Taylor or Padé bound in place of one exponential or logarithm, or x² for max(x, 0)².

Samples show which bounds leave a true goal. The checker knows none of them: a bound is proved for a new name, by
differentiating, and the argument is then put for that name throughout the proof.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from exactgames.checker.lemma.steps import refute
from exactgames.checker.lemma.terms import Condition, Term, difference, minus, negation
from exactgames.checker.polynomials import Polynomial, combine
from exactgames.checker.reading import Invalid
from exactgames.lemmas.search.calculus import by_derivative, fresh_name
from exactgames.lemmas.search.draft import Draft
from exactgames.lemmas.search.identities import by_small_identity
from exactgames.lemmas.search.system import against_negation, squares_step, summand_json
from exactgames.lemmas.search.trees import Steps, names, replaced, term_of, times, to_json

# Each level replaces one function, and a step of a paper seldom has more.
_MOST_REPLACED = 4


def _bounds(function: str, u: Term) -> Iterator[tuple[int, Term, list[Condition]]]:
    """1 for a lower bound or -1 for an upper one, the bound, and where it holds. The simplest come first."""
    if function == "exp":
        quadratic = ("+", 1, u, ("*", Fraction(1, 2), ("^", u, 2)))
        yield 1, ("+", 1, u), []
        yield 1, quadratic, [(">=", u, 0)]
        yield -1, quadratic, [("<=", u, 0)]
        yield -1, ("+", 1, u, ("^", u, 2)), [("<=", u, 1)]
        return
    x = ("+", u, -1)
    yield -1, x, []
    yield 1, ("+", 1, minus(("^", u, -1))), []
    for side, relation in ((1, ">="), (-1, "<=")):
        yield side, ("*", 2, x, ("^", ("+", u, 1), -1)), [(relation, u, 1)]
        yield -side, ("*", x, ("^", ("sqrt", u), -1)), [(relation, u, 1)]
    yield 1, ("+", x, minus(("^", x, 2))), [(">=", u, Fraction(1, 2))]


class _Replacement(NamedTuple):
    """The goal's term is `weaker` + `weight`·`error`. Under `conditions` on `argument`, the error is >= 0."""

    weaker: Term
    weight: Term
    error: Term
    argument: Term
    conditions: list[Condition]


def by_approximant(draft: Draft, goal: Condition) -> Steps | None:
    """The outermost function first. For each, only the simplest bound that seems to suffice is tried."""
    context = draft.context
    if draft.depth >= _MOST_REPLACED or not draft.samples.count:
        return None
    f = context.translate(difference(goal)[0])
    for i in sorted({i for m in f for i in m if context.atoms[i].kind != "number"}, reverse=True):
        call = context.atoms[i].term
        if call[0] in ("exp", "log") and names(call) and all(m.count(i) <= 1 for m in f):
            replacement = next(_replacements(draft, f, i), None)
            if replacement and (proof := _by_replacement(draft.copy(), goal, replacement)):
                return proof
    return None


def _replacements(draft: Draft, f: Polynomial, atom: int) -> Iterator[_Replacement]:
    context, call = draft.context, draft.context.atoms[atom].term
    slope = {tuple(i for i in m if i != atom): c for m, c in f.items() if atom in m}
    rest = term_of(context, {m: c for m, c in f.items() if atom not in m})
    for side, bound, conditions in _bounds(*call):
        weight = term_of(context, combine([(side, slope)]))
        weaker = ("+", times(term_of(context, slope), bound), rest)
        needed = (weight, *(difference(condition)[0] for condition in conditions), weaker)
        if not any(-1 in draft.samples.signs(term) for term in needed):
            error = difference((">=" if side > 0 else "<=", call, bound))[0]
            yield _Replacement(weaker, weight, error, call[1], conditions)


def _by_replacement(draft: Draft, goal: Condition, replacement: _Replacement) -> Steps | None:
    weaker, weight, error, argument, conditions = replacement
    of_error, of_weaker = ">=", difference(goal)[1]
    summands = [*against_negation(goal, weaker), summand_json(1, [], [weight, error])]
    if of_weaker == ">" and 0 in draft.samples.signs(weaker):  # then all the room is in the error
        of_error, of_weaker = ">", ">="
        beside_one = ("<" if -1 in draft.samples.signs(("+", argument, -1)) else ">", argument, 1)
        conditions = [(relation.rstrip("="), *sides) for relation, *sides in conditions] or [beside_one]
        summands = [summand_json(1, [], [term]) for term in (difference(negation(goal, {}))[0], weaker)]
        summands.append(summand_json(1, [weight, error], []))
    if not all(
        draft.show(fact, deeper=1) for fact in (*conditions, (of_error, weight, 0), (of_weaker, weaker, 0))
    ):
        return None
    if not draft.show((of_error, error, 0), partial(_as_instance, argument=argument, conditions=conditions)):
        return None
    return [*draft.steps, squares_step(summands)]


def by_whole_squares(draft: Draft, goal: Condition) -> Steps | None:
    """Where the square of a positive or negative part is subtracted, subtract the square of the whole instead."""
    context, (term, relation) = draft.context, difference(goal)
    f = context.translate(term)
    squared = [(c, context.atoms[m[0]]) for m, c in f.items() if c < 0 and len(m) == 2 and m[0] == m[1]]
    errors = [
        (c, atom.term, ("+", ("^", options[0], 2), minus(("^", atom.term, 2))))
        for c, atom in squared
        if atom.kind in ("max", "min") and 0 in atom.term[1:]
        for options in [[u for u in atom.term[1:] if u != 0]]
        if len(options) == 1
    ]
    if not errors or not draft.samples.count:
        return None
    weaker = term_of(context, combine([(1, f), *((c, context.translate(error)) for c, _, error in errors)]))
    if -1 in draft.samples.signs(weaker) or not draft.show((relation, weaker, 0)):
        return None
    for _, part, error in errors:
        choice = ("or", *(("=", part, u) for u in part[1:]))
        if choice not in context.alternatives or not draft.show(
            (">=", error, 0), partial(_in_each_case, choice=choice)
        ):
            return None
    summands = [summand_json(-c, [], [error]) for c, _, error in errors]
    return [*draft.steps, squares_step([*against_negation(goal, weaker), *summands])]


def _in_each_case(draft: Draft, goal: Condition, choice: Condition) -> Steps | None:
    """From the definitions and the signs of denominators. Other facts would only enlarge the programs."""
    facts = draft.context.facts.items()
    draft.context.facts = {key: fact for key, fact in facts if fact.is_definition or fact.relation == ">"}
    return draft.by_cases(choice, goal, by_small_identity)


def _as_instance(draft: Draft, goal: Condition, argument: Term, conditions: list[Condition]) -> Steps | None:
    """Prove the goal with a new name for the argument, of which only the conditions are known."""
    general, name = draft.inner(), fresh_name(draft.context)
    general.depth, general.context.facts, general.context.alternatives = 1, {}, []
    general.context.sorts[name] = "numbers"
    named = replaced(goal, argument, name)
    for condition in (*conditions, ("=", goal[1], goal[1])):  # the last says that its terms are defined
        general.context.assume(replaced(condition, argument, name))
    if (proof := by_derivative(general, named)) is None:
        return None
    instance: Steps = _put(proof, name, to_json(argument))
    try:
        refute(draft.context, negation(goal, {}), instance)
    except Invalid:  # a rule needed a name
        return None
    return instance


def _put(written: Any, name: str, term: Any) -> Any:
    if isinstance(written, dict):
        return {key: _put(part, name, term) for key, part in written.items()}
    if isinstance(written, list):
        return [_put(part, name, term) for part in written]
    return term if written == name else written
