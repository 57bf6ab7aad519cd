"""Proofs that a value is the best constant, and that the verdict changes once. Each part is a certified lemma."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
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
_BY_CHANCE = Fraction(1, 100)  # about this share of such ranges hold so simple a fraction
_RADII = (Fraction(1, 10), Fraction(1, 1000))  # "nearby"; the prover's floats need some room


class BestConstant(NamedTuple):
    """The lemma holds at `value`, by `holds`. `sharp` proves that it fails just beyond, as `words` say."""

    value: Term
    holds: LemmaResult
    sharp: LemmaResult
    words: str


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
    distance = family.fresh("ε")
    holding: dict[Term, LemmaResult | None] = {}
    for value, point in _candidates(family, found, inside, distance):
        if holding.get(value, True) is None:
            continue
        beyond = family.beyond(value, distance)
        for radius in _RADII:
            given = ((">", distance, 0), ("<=", distance, radius))
            claim = _open(family.refutation(beyond, point, found.link))
            side = deadline.within(_SECONDS_FOR_A_SIDE_LEMMA)
            if (sharp := proved(Statement({distance: "numbers"}, given, claim), side)) is None:
                continue
            holds = holding[value] = proved(family.at(value), deadline.within(deadline.remaining * 2 / 3))
            if holds is None:
                break
            words = (
                f"the lemma holds there, and at {family.name} = {written(beyond)} it fails{_place(family, point)} "
                f"whenever 0 < {distance} <= {text(radius)}; each has a certificate"
            )
            return BestConstant(value, holds, sharp, words)
    return None


def _candidates(
    family: LemmaFamily, found: Counterexample, inside: Fraction, distance: str
) -> Iterator[tuple[Term, Point]]:
    """The simplest fraction as a limit comes last, unless it is too simple to lie in so short a range by chance."""
    low, high = sorted((found.edge, inside))
    simplest = simplest_between(low, high)
    limits = [(whole(simplest), point) for point in approaches(family, found, distance)]
    is_plain = simplest.denominator**2 * (high - low) < _BY_CHANCE
    for value, point in attained(family, found):
        if is_certain(("and", ("<=", low, value), ("<=", value, high))):
            if is_plain and value != simplest:
                yield from limits
                is_plain = False
            yield value, point
    if is_plain:
        yield from limits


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
    """A certificate of the lemma at a rational `value` just inside the best constant, from the proof at that.

    A direct proof would have to see through a slack of the size of the precision.
    """
    sorts, given, claim = lemma.statement
    order: Condition = (">=" if family.outward > 0 else "<=", best.value, value)
    known = best.holds.lemma.statement.claim
    ordered = proved(Statement({}, (), (order,)), deadline)
    rest = proved(Statement(sorts, (*given, order, *known), claim), deadline)
    if ordered is None or rest is None:
        return None
    steps = [*_as_steps(best.holds), *_as_steps(ordered), *_proof(rest)["steps"]]
    with suppress(CheckerRejected):  # as when the hypotheses hold the parameter
        proof = {"steps": steps, "links": _proof(rest)["links"]}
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
