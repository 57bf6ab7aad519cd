"""Proving a goal that has room on a bounded box, by halving the box until interval arithmetic settles each piece.

See Moore, Interval Analysis, 1966.
"""

from typing import Any

import numpy as np

from exactgames.checker.lemma.steps import BOX_DIGITS
from exactgames.checker.lemma.terms import Condition, Term, difference, negation
from exactgames.checker.lemma.values import Interval, Valuation
from exactgames.exact.words import text
from exactgames.lemmas.search.draft import Draft
from exactgames.lemmas.search.factors import middle
from exactgames.lemmas.search.floats import value
from exactgames.lemmas.search.samples import bounds
from exactgames.lemmas.search.trees import Steps, names, simple, to_json

# A piece takes about half a millisecond.
_PIECES_BY_EFFORT = (200, 1500, 6000)
# A piece this deep is a point of equality or a singularity, which no halving removes.
_MOST_HALVINGS_OF_A_SIDE = 20
# Close enough for most lemmas, and short enough to read.
_CONSTANT_ERRORS = (1e-3, 1e-6, 1e-12)


def by_intervals(draft: Draft, goal: Condition) -> Steps | None:
    limits, variables = bounds(draft.context), sorted(names(goal))
    box = {
        name: (low, high)
        for name in variables
        for low, high in [limits[name]]
        if low is not None and high is not None
    }
    if len(box) < len(variables) or (box and 0 in draft.samples.signs(difference(goal)[0])):
        return None
    facts = [negation(goal, {})] + [
        (fact.relation, fact.term, 0)
        for fact in draft.context.facts.values()
        if fact.relation != "="
        and not fact.is_definition
        and len(names(fact.term)) > 1
        and names(fact.term) <= {*box}
    ]
    budget = iter(range(_PIECES_BY_EFFORT[min(draft.effort, len(_PIECES_BY_EFFORT) - 1)]))

    def pieces(part: dict[str, Interval], depth: int) -> Any:
        draft.deadline.check()
        values = Valuation([{name: [ends] for name, ends in part.items()}], BOX_DIGITS)
        if (
            false := next((k for k, fact in enumerate(facts) if values.holds(negation(fact, {}))), None)
        ) is not None:
            return false
        wide = [name for name, (low, high) in part.items() if low < high]
        if not wide or depth > _MOST_HALVINGS_OF_A_SIDE * len(wide) or next(budget, None) is None:
            return None
        low, high = part[name := wide[depth % len(wide)]]
        cut = middle(low, high)
        below = pieces(part | {name: (low, cut)}, depth + 1)
        above = None if below is None else pieces(part | {name: (cut, high)}, depth + 1)
        return None if above is None else [name, text(cut), below, above]

    if (tree := pieces(dict(box), 0)) is None:
        return None
    written = {name: list(map(text, ends)) for name, ends in box.items()}
    return [
        *draft.steps,
        {"rule": "intervals", "facts": list(map(to_json, facts)), "box": written, "pieces": tree},
    ]


def bound_constant(draft: Draft, term: Term) -> None:
    """Add a lower and an upper bound on a term without names."""
    if np.isfinite(size := float(value(term, {})[0, 0, 0])):
        error = abs(size) * _CONSTANT_ERRORS[min(draft.effort, len(_CONSTANT_ERRORS) - 1)]
        draft.show((">", term, simple(size - error, error * 0.9)), by_intervals)
        draft.show(("<", term, simple(size + error, error * 0.9)), by_intervals)
