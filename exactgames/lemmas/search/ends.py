"""Proving a goal that is concave in a bounded name, from its values at the two ends.

If f has degree at most 2 in x, and c is its coefficient of x², then

    (b − a)·f(x) = (b − x)·f(a) + (x − a)·f(b) − c·(b − a)(x − a)(b − x).
"""

from fractions import Fraction
from typing import NamedTuple

from exactgames.checker.lemma.facts import Fact
from exactgames.checker.lemma.terms import Condition, Term, difference
from exactgames.exact.linear import to_flint
from exactgames.exact.vectors import Rational
from exactgames.lemmas.search.draft import Draft
from exactgames.lemmas.search.identities import by_small_identity
from exactgames.lemmas.search.samples import bounds
from exactgames.lemmas.search.system import NonNegative, Summand, System
from exactgames.lemmas.search.trees import Steps, names, simple

# Each name doubles the number of cases.
_MOST_NAMES = 4


class _Chord(NamedTuple):
    """`parts` are f(a), f(b) and −c."""

    system: System
    name: str
    low: Rational
    high: Rational
    parts: list[Term]


def by_ends(draft: Draft, goal: Condition) -> Steps | None:
    _add_bounds(draft, goal)
    chord = _chord(draft, goal)
    return None if chord is None else _by_chord(draft, chord)


def _add_bounds(draft: Draft, goal: Condition) -> None:
    """Bounds that follow from a fact on one name, such as x² <= 1 or x(1 − x) = 0, and that samples attain."""
    limits = bounds(draft.context)
    for fact in list(draft.context.facts.values()) if draft.samples.count else ():
        if not fact.is_definition and len(own := names(fact.term)) == 1 and own <= names(goal):
            (name,) = own
            if draft.context.sorts[name] == "numbers" and limits[name] == (None, None):
                seen = draft.samples.points[name]
                for relation, end in ((">=", float(seen.min())), ("<=", float(seen.max()))):
                    if (2 * end).is_integer():  # as the simple samples are
                        draft.show((relation, name, simple(end, 0)), by_small_identity)


def _chord(draft: Draft, goal: Condition) -> _Chord | None:
    """For a name in which samples show the goal to be concave, and true at both ends."""
    if difference(goal)[1] == ">" or not draft.samples.count or draft.depth >= _MOST_NAMES:
        return None
    system, limits = System(draft.context, goal), bounds(draft.context)
    f = -system.inequalities[0].polynomial
    for i, degree in enumerate(f.degrees()):
        if degree not in (1, 2) or draft.context.atoms[i].kind != "number":
            continue
        low, high = limits[name := draft.context.atoms[i].term]
        if low is None or high is None or low >= high:
            continue
        values = [f.subs({i: to_flint(end)}) for end in (low, high)]
        parts = [system.term(part) for part in (*values, -f.derivative(i).derivative(i) / 2)]
        if not any(name in names(part) or -1 in draft.samples.signs(part) for part in parts):
            return _Chord(system, name, low, high, parts)
    return None


def _by_chord(draft: Draft, chord: _Chord) -> Steps | None:
    system, name, low, high, parts = chord

    def without_name(inner: Draft, goal: Condition) -> Steps | None:
        inner.forget(name)
        further = _chord(inner, goal)
        return _by_chord(inner, further) if further else inner.search(inner, goal)

    def known(term: Term) -> NonNegative:
        return system.inequality(Fact(term, system.context.translate(term), ">="))

    if not all(draft.show((">=", part, 0), without_name, deeper=1) for part in parts):
        return None
    above, below = (known(difference(side)[0]) for side in ((">=", name, low), ("<=", name, high)))
    at_low, at_high, bend = map(known, parts)
    length = Fraction(high - low)
    products = [
        (length, system.inequalities[:1]),
        (Fraction(1), [below, at_low]),
        (Fraction(1), [above, at_high]),
        (length, [bend, above, below]),
    ]
    summands = [
        Summand(weight, factors, {None: system.one})
        for weight, factors in products
        if all(factor.nonnegative != (0,) for factor in factors)
    ]
    return [*draft.steps, system.step(summands)]
