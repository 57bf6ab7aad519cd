"""Random points that meet the facts of a context, and the bounds that these facts put on single names."""

from fractions import Fraction

import numpy as np

from exactgames.checker.lemma.facts import Context
from exactgames.checker.lemma.terms import Sorts, Term
from exactgames.exact.vectors import Rational
from exactgames.lemmas.search.floats import Array, signs, to_float, value
from exactgames.lemmas.search.trees import calls, names, whole

Bounds = dict[str, tuple[Rational | None, Rational | None]]

# Enough to see the sign of a term in a few variables, in about a millisecond.
_SAMPLES = 1500
# An equation that this share of the points meets, such as max(x, 0) = x, describes a region and is not solved.
_OFTEN = 0.15
# Equality usually holds at such values, and random points never hit them.
_SIMPLE = np.array([0, 0, 0, 1, 1, 1, -1, -1, 2, -2, 0.5, -0.5, 3])


def bounds(context: Context) -> Bounds:
    found: dict[str, tuple[list[Rational], list[Rational]]] = {name: ([], []) for name in context.sorts}
    for fact in context.facts.values():
        monomials = [m for m in fact.polynomial if m]
        if len(monomials) == 1 and len(monomials[0]) == 1 and context.atoms[monomials[0][0]].kind == "number":
            slope = fact.polynomial[monomials[0]]
            for side in (0, 1) if fact.relation == "=" else (int(slope < 0),):
                end = whole(-Fraction(fact.polynomial.get((), 0)) / slope)
                found[context.atoms[monomials[0][0]].term][side].append(end)
    return {
        name: (max(lows, default=None), min(highs, default=None)) for name, (lows, highs) in found.items()
    }


def random_points(
    sorts: Sorts, limits: Bounds, count: int, dimension: int, decades: float, seed: int = 0
) -> dict[str, Array]:
    """The first third has simple values, the second sizes near 1, and the last sizes within so many decades of 1."""
    generator = np.random.default_rng(seed)
    third = (np.arange(count) * 3 // count).reshape(-1, 1, 1)
    common = 10 ** generator.uniform(-decades, decades, (count, 1, 1))
    points = {}
    for name, sort in sorts.items():
        shape = (count, 2 if sort == "random" else 1, dimension if sort in ("vectors", "random") else 1)
        own = 10 ** generator.uniform(-decades, decades, (count, 1, 1))
        size = np.where(third < 2, 1, np.where(generator.random((count, 1, 1)) < 0.5, own, common))
        drawn = np.where(third == 0, generator.choice(_SIMPLE, shape), size * generator.normal(size=shape))
        low, high = (None if end is None else to_float(end) for end in limits.get(name, (None, None)))
        with np.errstate(all="ignore"):
            if low is not None and high is not None:
                share = np.where(third == 0, generator.integers(0, 5, shape) / 4, generator.random(shape))
                share = np.where(third == 2, np.where(drawn > 0, 1, 0) - drawn / (1 + np.abs(drawn)), share)
                drawn = np.where(share == 1, high, low + (high - low) * share)
            elif low is not None:
                drawn = low + np.abs(drawn)
            elif high is not None:
                drawn = high - np.abs(drawn)
        points[name] = np.round(drawn) if sort == "integers" else drawn
    return points


class Samples:
    """There may be none, since an equation is met only by chance unless it is affine in some number."""

    def __init__(self, context: Context, relaxed: bool = False) -> None:
        """With `relaxed`, integers may take any real value."""
        sorts = {
            n: "numbers" if relaxed and sort == "integers" else sort for n, sort in context.sorts.items()
        }
        points = random_points(sorts, bounds(context), _SAMPLES, dimension=2, decades=2.5)
        free = [name for name, sort in sorts.items() if sort == "numbers"]
        for fact in context.facts.values():
            if fact.relation == "=" and not calls(fact.term, "dot", "norm", "E"):
                points = _solved(fact.term, free, points)
                free = [name for name in free if name not in names(fact.term)]
        kept = np.ones(_SAMPLES, dtype=bool)
        for fact in context.facts.values():
            if not fact.is_definition:
                kept &= _meets(fact.term, fact.relation, points)
        self.points = {name: values[kept] for name, values in points.items()}
        self.count = int(kept.sum())

    def signs(self, term: Term) -> set[int]:
        """The signs that the term is seen to take."""
        seen = signs(term, self.points)
        return {sign for sign in (-1, 0, 1) if self.count and (seen == sign).any()}


def _solved(term: Term, free: list[str], points: dict[str, Array]) -> dict[str, Array]:
    """The points with one free name changed to make the term 0, if that succeeds more often than chance does."""
    trials = [points]
    for name in free if _meets(term, "=", points).mean() < _OFTEN else ():
        if name in names(term):
            at_0, at_1 = (value(term, points | {name: np.full((_SAMPLES, 1, 1), x)}) for x in (0.0, 1.0))
            with np.errstate(all="ignore"):
                trials.append(points | {name: at_0 / (at_0 - at_1)})
    return max(trials, key=lambda trial: _meets(term, "=", trial).sum())


def _meets(term: Term, relation: str, points: dict[str, Array]) -> Array:
    seen = signs(term, points)
    return np.asarray(
        (seen == 0 if relation == "=" else seen > 0 if relation == ">" else seen >= 0).all(axis=(1, 2))
    )
