"""The order in which the tactics are tried on a goal.

A compound goal is reduced to inequalities. An inequality that fails at a sample is given up at once. Otherwise linear
algebra comes first, then the cases of a disjunction, and then each other tactic, from the one whose proofs read best.
"""

from math import floor

import numpy as np

from exactgames.checker.lemma.terms import Condition, difference, is_vector, negation
from exactgames.exact.words import text
from exactgames.lemmas.search.approximants import by_approximant, by_whole_squares
from exactgames.lemmas.search.boxes import by_intervals
from exactgames.lemmas.search.calculus import by_derivative, by_pieces, by_substitution
from exactgames.lemmas.search.draft import Draft, Tactic, cases_step
from exactgames.lemmas.search.elimination import by_elimination
from exactgames.lemmas.search.ends import by_ends
from exactgames.lemmas.search.factors import by_bernstein_basis, by_factors
from exactgames.lemmas.search.floats import signs
from exactgames.lemmas.search.identities import (
    by_known_fact,
    by_linear_identity,
    by_semidefinite_identity,
    by_small_identity,
    sign_denominators,
)
from exactgames.lemmas.search.inverses import by_exponentiating, by_logarithm, by_squaring
from exactgames.lemmas.search.known import by_cauchy_schwarz, by_more_tangents, by_tangents
from exactgames.lemmas.search.samples import Samples
from exactgames.lemmas.search.trees import Steps, names

FALSE: Condition = (">", 0, 0)

_MOST_INTEGER_SPLITS = 12  # a goal that fails between more integers than this needs another idea


def search(draft: Draft, goal: Condition) -> Steps | None:
    """Steps that refute the negation of the goal, whose terms are defined. The draft has no steps yet."""
    draft.deadline.check()
    context = draft.context
    key = (goal, *context.sorts, *(fact[::2] for fact in context.facts.values()), *context.alternatives)
    proof: Steps | None
    proof, effort, depth = draft.memory.get(key, (None, -1, 0))
    if proof is None and (effort < draft.effort or depth > draft.depth):
        proof = (_compound if goal[0] in ("and", "or", "=") else _inequality)(draft, goal)
        draft.memory[key] = (proof, draft.effort, draft.depth)
    return proof


def _compound(draft: Draft, goal: Condition) -> Steps | None:
    sorts = draft.context.sorts
    denied = negation(goal, sorts)
    if goal[0] == "or":
        *others, last = goal[1:]
        return search(draft.inner(*(negation(other, sorts) for other in others)), last)
    if goal[0] == "=" and is_vector(difference(goal)[0], sorts):
        return search(draft, negation(denied, sorts))
    proofs = []
    for part in goal[1:] if goal[0] == "and" else [(relation, *goal[1:]) for relation in (">=", "<=")]:
        if (proof := search(draft.inner(), part)) is None:
            return None
        proofs.append(proof)
    return [cases_step(denied, proofs)]


def _inequality(draft: Draft, goal: Condition) -> Steps | None:
    if proof := by_known_fact(draft, goal):
        return proof
    # Samples meet the facts, but not the disjunctions among the hypotheses.
    if -1 in draft.samples.signs(difference(goal)[0]) and not any(
        map(_is_stated, draft.context.alternatives)
    ):
        return None
    choice = _open_choice(draft, goal)
    if choice is None and (proof := _by_integer_gap(draft.copy(), goal)):
        return proof
    sign_denominators(draft, goal)
    by_identity = by_linear_identity if choice is None else by_small_identity
    if not draft.samples.count and goal != FALSE and (proof := by_identity(draft, FALSE)):
        return proof
    if choice is not None:
        return (
            by_identity(draft, goal) or by_whole_squares(draft.copy(), goal) or draft.by_cases(choice, goal)
        )
    for tactic in _tactics(draft, goal):
        trial = draft.copy()
        trial.samples = draft.samples
        if proof := tactic(trial, goal):
            return proof
    return None


def _tactics(draft: Draft, goal: Condition) -> tuple[Tactic, ...]:
    kinds = draft.kinds(goal)
    if not names(goal) and goal != FALSE:
        return by_intervals, by_linear_identity, by_more_tangents, by_semidefinite_identity
    if not kinds.keys() & {"exp", "log"}:
        last = (by_intervals,) if draft.effort > 1 else ()
        return (
            by_linear_identity,
            by_factors,
            by_bernstein_basis,
            by_ends,
            by_elimination,
            by_semidefinite_identity,
            by_cauchy_schwarz,
            by_squaring,
            *last,
        )
    first = (by_small_identity, by_substitution, by_logarithm, by_exponentiating, by_tangents)
    calculus = (by_factors, by_derivative, by_intervals)
    # In one name, derivatives give the shorter proof. In several, they often lead nowhere.
    usual = (
        (*first, by_approximant, *calculus) if len(names(goal)) > 1 else (*first, *calculus, by_approximant)
    )
    # More tangents make large programs. Under several derivatives they take more time than they are worth.
    return (*usual, by_pieces, by_more_tangents) if draft.depth <= draft.effort else (*usual, by_pieces)


def _is_stated(choice: Condition) -> bool:
    """Whether it is a hypothesis, and not the definition of a max, min or abs."""
    subject = choice[1][1]
    is_extreme = isinstance(subject, tuple) and subject[0] in ("max", "min", "abs")
    return not (is_extreme and all(option[:2] == ("=", subject) for option in choice[1:]))


def _open_choice(draft: Draft, goal: Condition) -> Condition | None:
    """A disjunction that bears on the goal, and of which no option is known yet."""
    context, kinds = draft.context, draft.kinds(goal)
    extremes = [{(i,): 1} for kind in ("max", "min") for i in kinds.get(kind, ())]
    for choice in list(context.alternatives):
        if _is_stated(choice):
            return choice
        is_live = draft.missing(choice) is None and context.translate(choice[1][1]) in extremes
        if is_live and not any(map(draft.knows, choice[1:])):
            return choice
    return None


def _by_integer_gap(draft: Draft, goal: Condition) -> Steps | None:
    """If the goal fails between two integers, or the facts hold only there, leave that gap out."""
    context = draft.context
    integers = [
        name for name, sort in context.sorts.items() if sort == "integers" and name in _linked(draft, goal)
    ]
    if not integers or draft.depth > _MOST_INTEGER_SPLITS:
        return None
    relaxed = Samples(context, relaxed=True)
    seen = np.broadcast_to(signs(difference(goal)[0], relaxed.points).min(axis=(1, 2)), relaxed.count)
    fails = seen < 0 if difference(goal)[1] == ">=" else seen <= 0
    gaps = [(name, x) for name in integers for x in relaxed.points[name][fails].ravel()[:50] if x != floor(x)]
    if not gaps:
        return None
    name, x = min(gaps, key=lambda gap: abs(gap[1]))
    choice = ("or", ("<=", name, floor(x)), (">=", name, floor(x) + 1))
    draft.add({"rule": "integer", "name": name, "at_most": text(floor(x))}, choice)
    return draft.by_cases(choice, goal, deeper=1)


def _linked(draft: Draft, goal: Condition) -> set[str]:
    return {draft.context.atoms[i].term for i in draft.kinds(goal).get("number", ())}
