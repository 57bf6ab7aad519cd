"""Proving a goal by putting a Taylor or Padé bound in place of one exponential or logarithm, or x² for max(x, 0)².

Samples show which bounds leave a true goal. The checker knows none of them: a bound is proved for a new name, by
differentiating, and the argument is then put for that name throughout the proof.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from exactgames.checker.lemma.steps import refute
from exactgames.checker.lemma.terms import Condition, Term, difference, minus, negation
from exactgames.checker.polynomials import combine
from exactgames.checker.reading import Invalid
from exactgames.lemmas.search.calculus import by_derivative, fresh_name
from exactgames.lemmas.search.draft import Draft
from exactgames.lemmas.search.identities import by_small_identity
from exactgames.lemmas.search.system import squares_step, summand_json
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


def by_approximant(draft: Draft, goal: Condition) -> Steps | None:
    context, samples = draft.context, draft.samples
    if draft.depth >= _MOST_REPLACED or not samples.count:
        return None
    f = context.translate(difference(goal)[0])
    for i in sorted({i for m in f for i in m if context.atoms[i].kind != "number"}, reverse=True):
        call = context.atoms[i].term
        if call[0] not in ("exp", "log") or not names(call) or any(m.count(i) > 1 for m in f):
            continue
        slope = {tuple(j for j in m if j != i): c for m, c in f.items() if i in m}
        rest = term_of(context, {m: c for m, c in f.items() if i not in m})
        seen = samples.signs(term_of(context, slope))
        for side, bound, conditions in _bounds(*call):
            if -side in seen or any(-1 in samples.signs(difference(c)[0]) for c in conditions):
                continue
            weaker = ("+", times(term_of(context, slope), bound), rest)
            if -1 not in samples.signs(weaker):
                weight = term_of(context, combine([(side, slope)]))
                gap = difference((">=" if side > 0 else "<=", call, bound))[0]
                is_sharp = 0 in samples.signs(weaker)
                if proof := _through(draft.copy(), goal, weaker, weight, gap, call[1], conditions, is_sharp):
                    return proof
                break  # a finer bound would leave a harder goal
    return None


def _through(
    draft: Draft,
    goal: Condition,
    weaker: Term,
    weight: Term,
    gap: Term,
    argument: Term,
    conditions: list[Condition],
    is_sharp: bool,
) -> Steps | None:
    """The goal is `weaker` + `weight`·`gap`, where `gap` is the error of the bound under the conditions."""
    relation, denied = difference(goal)[1], difference(negation(goal, {}))[0]
    is_gap_strict = relation == ">" and is_sharp
    if is_gap_strict:  # so the argument must avoid the point of contact
        sign = max(draft.samples.signs(("+", argument, -1)), default=1)
        conditions = [(c[0][0], *c[1:]) for c in conditions] or [(">" if sign > 0 else "<", argument, 1)]
    of_gap, of_weaker = (">", ">=") if is_gap_strict else (">=", relation)
    is_shown = (
        all(draft.show(fact, deeper=1) for fact in (*conditions, (of_gap, weight, 0), (of_weaker, weaker, 0)))
        and draft.show((of_gap, gap, 0), partial(_as_instance, argument=argument, conditions=conditions))
    )  # fmt: skip
    if not is_shown:
        return None
    strict = [weight, gap] if is_gap_strict else [weaker] if relation == ">" else [denied]
    summands = [
        summand_json(1, part, []) if part == strict else summand_json(1, [], part)
        for part in ([denied], [weaker], [weight, gap])
    ]
    return [*draft.steps, squares_step(summands)]


def by_whole_squares(draft: Draft, goal: Condition) -> Steps | None:
    """Where the square of a positive or negative part is subtracted, subtract the square of the whole instead."""
    context, (term, relation) = draft.context, difference(goal)
    f = context.translate(term)
    weaker, gaps = [(1, f)], []
    for m, c in f.items():
        if c < 0 and len(m) == 2 and m[0] == m[1] and (atom := context.atoms[m[0]]).kind in ("max", "min"):
            if len(atom.term) == 3 and len(options := [u for u in atom.term[1:] if u != 0]) == 1:
                gap = ("+", ("^", options[0], 2), minus(("^", atom.term, 2)))
                weaker.append((c, context.translate(gap)))
                gaps.append((-c, gap, ("or", *(("=", atom.term, u) for u in atom.term[1:]))))
    rest = term_of(context, combine(weaker))
    if not gaps or not draft.samples.count or -1 in draft.samples.signs(rest):
        return None
    if not draft.show((relation, rest, 0)):
        return None
    for _, gap, choice in gaps:
        if not draft.show((">=", gap, 0), partial(_in_each_case, choice=choice)):
            return None
    denied = difference(negation(goal, {}))[0]
    strict, weak = (rest, denied) if relation == ">" else (denied, rest)
    summands = [summand_json(1, [strict], []), summand_json(1, [], [weak])]
    return [*draft.steps, squares_step(summands + [summand_json(c, [], [gap]) for c, gap, _ in gaps])]


def _in_each_case(draft: Draft, goal: Condition, choice: Condition) -> Steps | None:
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
