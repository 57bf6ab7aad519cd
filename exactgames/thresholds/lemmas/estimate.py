"""Guesses at a best constant, and at points that show it to be sharp. They only choose what is to be proved."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from math import log, prod
from typing import NamedTuple

import numpy as np

from exactgames.checker.lemma import failing_outcome, meets, read_point
from exactgames.checker.lemma.terms import OPPOSITE, Condition, Term, difference, minus, negation
from exactgames.checker.reading import Invalid
from exactgames.exact.algebraic import middle
from exactgames.exact.numbers import simplest_between
from exactgames.exact.result import Json
from exactgames.lemmas.search.points import DIGITS, Finder
from exactgames.lemmas.search.trees import simple, times, total, whole
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.thresholds.lemmas.closed_forms import is_certain, roots
from exactgames.thresholds.lemmas.family import LemmaFamily, Point

_ROUNDS = 60  # half of them bisect, so these reach the precision of floats
_SECONDS_FOR_A_POINT = 2.0  # the last search of each estimate finds nothing, so it must be short
_MOST_CASES = 16  # each takes up to a tenth of those seconds
_FINE = Fraction(1, 10**30)  # far below any gain that floats can see
_NEAR = 1e-4  # how far, relatively, a point is from a smooth maximum if its value is right to eight digits
_ON_THE_WAY = 2e-2  # how far a point may be from its limit when floats no longer see the claim fail
_SHORT = 1000  # a longer numerator or denominator is not recognised at such distances


class Counterexample(NamedTuple):
    """`point`, as certificates write it, breaks the link `link` up to the value `edge` of the parameter."""

    point: Json
    link: int
    edge: Fraction


@dataclass
class Estimator:
    """`inside` is the value nearest to the change at which no counterexample was found."""

    family: LemmaFamily
    inside: Fraction
    precision: Fraction

    def pushed(self, point: Json, link: int, outside: Fraction) -> Counterexample:
        """The point fails at `outside`. Bisect for the last value at which it does."""
        outcomes, inside = read_point(self.family.statement, point, DIGITS), self.inside
        while abs(inside - outside) > min(_FINE, self.precision / 4):
            statement = self.family.at(value := middle(*sorted((inside, outside))))
            if meets(statement, outcomes) and failing_outcome(statement, statement.claim[link], outcomes):
                outside = value
            else:
                inside = value
        return Counterexample(point, link, outside)

    def best(self, found: Counterexample, deadline: Deadline) -> Counterexample:
        """Look for points that fail further in. Three kinds of value take turns.

        Just past the last edge, a search that finds nothing ends the estimate. Just short of the simplest
        value that is left, a point shows a limit. Otherwise the range is bisected.
        """
        step = -self.family.outward * self.precision / 4
        for count in range(_ROUNDS):
            if abs(self.inside - found.edge) <= self.precision / 2 or not deadline.remaining:
                break
            low, high = sorted((found.edge + 2 * step, self.inside))
            values = (
                found.edge + step,
                middle(low, high),
                simplest_between(low, high) - step,
                middle(low, high),
            )
            value = values[count % len(values)]
            if better := self._counterexample(value, deadline.within(_SECONDS_FOR_A_POINT)):
                found = better
            else:
                self.inside = value
        return found

    def _counterexample(self, value: Fraction, deadline: Deadline) -> Counterexample | None:
        statement = self.family.at(whole(value))
        with suppress(OutOfTime, OverflowError, Invalid, np.linalg.LinAlgError), np.errstate(all="ignore"):
            for find, given in (
                *((Finder.draw, case) for case in _cases(statement.given)),
                (Finder.optimise, statement.given),
            ):
                for k, link in enumerate(statement.claim):
                    aim, test = negation(link, statement.sorts), partial(failing_outcome, statement, link)
                    if found := find(Finder(statement._replace(given=given), aim, test), deadline):
                        return self.pushed(found["point"], k, value)
        return None


def _cases(given: tuple[Condition, ...]) -> Iterable[tuple[Condition, ...]]:
    """The hypotheses under each choice of their options, since random points seldom meet "u = 0 or u = 1"."""
    options = [condition[1:] if condition[0] == "or" else (condition,) for condition in given]
    return product(*options) if prod(map(len, options)) <= _MOST_CASES else [given]


def as_point(family: LemmaFamily, found: Counterexample, entry: Callable[[Fraction], Term]) -> Point:
    """`entry` makes a term of each coordinate. An integer variable stays as it is."""
    sorts = family.statement.sorts
    return [
        {
            name: [whole(x) if sorts[name] == "integers" else entry(Fraction(x)) for x, _ in value]
            for name, value in outcome.items()
        }
        for outcome in read_point(family.statement, found.point, DIGITS)[0].outcomes
    ]


def attained(family: LemmaFamily, found: Counterexample) -> Iterator[tuple[Term, Point]]:
    """Values at which a hypothesis or the link is an equality, at the counterexample or a simpler point near it."""
    points = [as_point(family, found, entry) for entry in (_recognised, whole)]
    conditions = (family.statement.claim[found.link], *family.statement.given)
    for point in points[: 1 if points[0] == points[1] else 2]:
        for condition in conditions:
            for outcome in range(len(point) if condition[0] in OPPOSITE else 0):
                gap = difference(family.written_out(condition, point, outcome))[0]
                yield from ((value, point) for value in roots(gap, family.name))


def approaches(family: LemmaFamily, found: Counterexample, distance: str) -> Iterator[Point]:
    """Points that depend on the distance from the constant, and tend to where the counterexample seems to go."""

    def moving(step: Term, limit_of: Callable[[Fraction], Term], x: Fraction) -> Term:
        if abs(x) > _SHORT:
            return times(1 if x > 0 else -1, ("^", step, -1))
        if (limit := limit_of(x)) == x:
            return limit
        return total([limit, times(1 if is_certain((">", x, limit)) else -1, step)])

    limits = (lambda x: simple(float(x), _ON_THE_WAY), _recognised)
    for step, limit_of in product((distance, ("^", distance, 2)), limits):
        yield as_point(family, found, partial(moving, step, limit_of))


def _recognised(x: Fraction) -> Term:
    """The shortest of the fractions, square roots of fractions and exponentials of fractions that are near x."""
    if not 1 / _SHORT < abs(x) < _SHORT:
        return whole(x)
    size = abs(float(x))
    plain, square, power = (
        simple(size, _NEAR * size),
        simple(size**2, 2 * _NEAR * size**2),
        simple(log(size), _NEAR),
    )
    forms = [(plain, plain), (square, ("sqrt", square)), (power, ("exp", power))]
    _, shortest = min(forms, key=lambda form: max(1, abs(form[0].numerator), form[0].denominator))
    return shortest if x > 0 else minus(shortest)
