"""Proofs that a value is the best constant, and that the verdict changes once. Each part is a certified lemma."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from exactgames.checker.lemma.notation import written
from exactgames.checker.lemma.terms import Condition, Statement, Term
from exactgames.exact.errors import CheckerRejected, InputError
from exactgames.exact.numbers import simplest_between
from exactgames.exact.result import Json
from exactgames.exact.words import text
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.prover import settle
from exactgames.lemmas.result import LemmaResult
from exactgames.lemmas.search.draft import lemma_step
from exactgames.lemmas.search.trees import names, whole
from exactgames.limits.deadline import Deadline
from exactgames.model.certificates import certify
from exactgames.thresholds.lemmas.closed_forms import is_certain
from exactgames.thresholds.lemmas.estimate import Counterexample, approaches, attained
from exactgames.thresholds.lemmas.family import LemmaFamily, Point

_SECONDS_FOR_A_SIDE_LEMMA = 4.0  # these are small, and several may be tried
_BY_CHANCE = Fraction(1, 50)  # at most about this share of ranges hold by chance a fraction that is tried
# Towards a limit, floats lose sight of the failure early. So the constant may be this much further in, relatively.
_OVERLOOKED = (Fraction(0), Fraction(1, 10**6), Fraction(1, 10**3))
_RADII = (Fraction(1, 10), Fraction(1, 1000))  # "nearby"; the prover's floats need some room


class BestConstant(NamedTuple):
    """The lemma holds at `value`, by `holds`. `sharp` proves that it fails just beyond, as `words` say."""

    value: Term
    holds: LemmaResult
    sharp: LemmaResult
    words: str
    link: int
    point: Point


def proved(statement: Statement, deadline: Deadline) -> LemmaResult | None:
    """Only a certificate counts, and not one that rests on contradictory hypotheses."""
    try:
        result = settle(Lemma.from_trees(*statement), deadline, example=False)
    except InputError:  # it passes a limit
        return None
    return result if result.holds and result.certificate and not result.is_contradictory else None


def prove_best(
    family: LemmaFamily, found: Counterexample, inside: Fraction, deadline: Deadline
) -> BestConstant | None:
    """`inside` is a value just past the edge of the counterexample, at which the lemma seems to hold."""
    distance = family.distance
    moving = list(approaches(family, found, distance))
    for value, points in _candidates(family, found, inside):
        beyond = family.beyond(value, distance)
        claims = {_open(family.refutation(beyond, point, found.link)): point for point in (*points, *moving)}
        for (claim, point), radius in product(claims.items(), _RADII):
            given = ((">", distance, 0), ("<=", distance, radius))
            side = deadline.within(_SECONDS_FOR_A_SIDE_LEMMA)
            if (sharp := proved(Statement({distance: "numbers"}, given, claim), side)) is None:
                continue
            if (holds := proved(family.at(value), deadline.within(deadline.remaining * 3 / 4))) is None:
                break
            words = (
                f"the lemma holds there, and at {family.name} = {written(beyond)} it fails{_place(family, point)} "
                f"whenever 0 < {distance} <= {text(radius)}; each has a certificate"
            )
            return BestConstant(value, holds, sharp, words, found.link, point)
    return None


def _candidates(
    family: LemmaFamily, found: Counterexample, inside: Fraction
) -> list[tuple[Term, list[Point]]]:
    """Values with the points, if any, at which they make an equality. The shortest formula comes first."""
    values: dict[Term, list[Point]] = {}
    for share in _OVERLOOKED:
        low, high = sorted((found.edge, inside - family.outward * share * abs(inside)))
        if (simplest := simplest_between(low, high)).denominator ** 2 * (high - low) < _BY_CHANCE:
            values[whole(simplest)] = []
    for value, point in attained(family, found):
        if is_certain(("and", ("<=", low, value), ("<=", value, high))):
            values.setdefault(value, []).append(point)
    return sorted(values.items(), key=lambda entry: len(written(entry[0])))


def _open(conditions: Sequence[Condition]) -> tuple[Condition, ...]:
    """Without the hypotheses that the checker's enclosures confirm at once. The last is the link."""
    return (*(c for c in conditions[:-1] if names(c) or not is_certain(c)), conditions[-1])


def _place(family: LemmaFamily, point: Point) -> str:
    def value(name: str, sort: str) -> str:
        options = dict.fromkeys(", ".join(map(written, outcome[name])) for outcome in point)
        if sort in ("numbers", "integers"):
            return next(iter(options))
        return " or ".join(f"({option})" for option in options) + (
            " (equally likely)" if len(options) > 1 else ""
        )

    values = [f"{name} = {value(name, sort)}" for name, sort in family.statement.sorts.items()]
    return f" at {', '.join(values)}" if values else ""


def carried_over(
    family: LemmaFamily, best: BestConstant, lemma: Lemma, value: Fraction, deadline: Deadline
) -> LemmaResult | None:
    """A certificate of the lemma at a rational `value` at or just inside the best constant, from the proof there.

    A direct proof would have to see through a slack of the size of the precision.
    """
    sorts, given, claim = lemma.statement
    if value == best.value:
        return _certified(lemma, _proof(best.holds))
    order: Condition = (">=" if family.outward > 0 else "<=", best.value, value)
    known = best.holds.lemma.statement.claim
    ordered = proved(Statement({}, (), (order,)), deadline)
    rest = proved(Statement(sorts, (*given, order, *known), claim), deadline)
    if ordered is None or rest is None:
        return None
    steps = [*_as_steps(best.holds), *_as_steps(ordered), *_proof(rest)["steps"]]
    return _certified(lemma, {"steps": steps, "links": _proof(rest)["links"]})


def _certified(lemma: Lemma, proof: Json) -> LemmaResult | None:
    with suppress(CheckerRejected):  # as when the hypotheses hold the parameter
        return LemmaResult.of(lemma, certify("lemma", "holds", lemma.problem, proof))
    return None


def _proof(result: LemmaResult) -> Json:
    assert result.certificate
    return dict(result.certificate["proof"])


def _as_steps(result: LemmaResult) -> list[Json]:
    """Steps after which the links of a proved lemma are facts."""
    proof = _proof(result)
    return [*proof["steps"], *map(lemma_step, result.lemma.statement.claim, proof["links"])]


def prove_monotone(
    family: LemmaFamily, inside: Fraction | None, outside: Fraction | None, deadline: Deadline
) -> str | None:
    """Why the lemma, if it holds at one value between these, holds at each further inside. None is infinite."""
    lemma = family.monotony(inside, outside)
    if lemma is None or proved(lemma.statement, deadline.within(_SECONDS_FOR_A_SIDE_LEMMA)) is None:
        return None
    way = "smaller" if family.outward > 0 else "larger"
    return f"a certificate shows that a {way} {family.name} admits no new point and takes no slack from the claim"
