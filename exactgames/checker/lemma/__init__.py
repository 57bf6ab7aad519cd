"""Certificates of lemmas. docs/certificates-lemmas.md gives each rule with the argument that it is sound."""

from typing import Any

from ..reading import Invalid, at, index, items, number, require, vector
from ..wording import point
from .facts import Context
from .notation import conjunction, scope, sentence, unmistakable, written
from .steps import follow, refute
from .terms import Condition, Statement, is_random, negation, read_statement
from .values import Undefined, Valuation, Value

MAX_POINT_DIGITS = 2000


def check(claim: Any, problem: Any, proof: Any) -> str:
    with at("problem"):
        statement = read_statement(problem)
    require(claim in ("holds", "contradictory", "fails", "undefined"), "unknown claim")
    with at("proof"):
        rules = _check_point if claim in ("fails", "undefined") else _check_steps
        return unmistakable(rules(claim, statement, proof), statement.sorts)


def _check_steps(claim: str, statement: Statement, proof: Any) -> str:
    sorts, given, links = statement
    context = Context(sorts)
    context.assume(("and", *given))
    is_closed = follow(context, proof["steps"])
    if claim == "contradictory":
        require(is_closed, "the proof ends without a contradiction")
        among = f" by any {scope(statement)}" if sorts else ""
        surely = " almost surely" if is_random(("and", *given), sorts) else ""
        return f"The hypotheses {conjunction(given)} are never met{surely}{among}."
    context.define(("and", *links))
    for k, (link, steps) in enumerate(zip(links, items(proof["links"], len(links))), 1):
        with at(f"link {k}"):
            refute(context, negation(link, sorts), steps)
    return f"It is true that {sentence(statement)}. Each term of the claim is defined there."


def _check_point(claim: str, statement: Statement, proof: Any) -> str:
    outcomes = read_point(statement, proof["point"], proof["digits"])
    require(meets(statement, outcomes), "the point is not shown to meet the hypotheses")
    link = statement.claim[index(proof["link"], len(statement.claim))]
    values = ", ".join(f"{name} = {written_value(value)}" for name, value in proof["point"].items())
    if len(outcomes) > 1 and [*statement.sorts.values()].count("random") > 1:
        values += ", with the random vectors' k-th values taken together"
    if claim == "fails":
        require(failing_outcome(statement, link, outcomes), "the claim is not shown to fail at the point")
        fault = f"{written(link)} fails"
    else:
        require((term := undefined_term(link, outcomes)) is not None, "no term is shown to be undefined")
        fault = f"{written(term)} is not defined"
    return f"It is false that {sentence(statement)}. {f'At {values}, ' if values else 'Indeed '}{fault}."


def read_point(statement: Statement, point: Any, digits: Any) -> list[Valuation]:
    """One valuation for each outcome. A random vector is the list of its equally likely values."""
    sorts = statement.sorts
    require(point.keys() == sorts.keys(), "the point must give each name a value")
    require(type(digits) is int and 0 < digits <= MAX_POINT_DIGITS, "the number of digits is out of range")
    count = max((len(items(point[name])) for name in sorts if sorts[name] == "random"), default=1)
    require(count, "a random vector has no value")
    outcomes: list[dict[str, Value]] = [{} for _ in range(count)]
    dimensions = set()
    for name, sort in sorts.items():
        values = items(point[name], count) if sort == "random" else [point[name]] * count
        for outcome, value in zip(outcomes, values):
            entries = vector(value) if sort in ("vectors", "random") else [number(value)]
            require(sort != "integers" or entries[0].denominator == 1, f"{name} is not an integer")
            if sort in ("vectors", "random"):
                dimensions.add(len(entries))
            outcome[name] = [(entry, entry) for entry in entries]
    require(len(dimensions) <= 1 and 0 not in dimensions, "the vectors must have one dimension, at least 1")
    return [Valuation(outcomes, digits, k) for k in range(count)]


def meets(statement: Statement, outcomes: list[Valuation]) -> bool:
    return all(outcome.holds(("and", *statement.given)) for outcome in outcomes)


def failing_outcome(statement: Statement, link: Condition, outcomes: list[Valuation]) -> Valuation | None:
    return next((outcome for outcome in outcomes if outcome.holds(negation(link, statement.sorts))), None)


def undefined_term(condition: Condition, outcomes: list[Valuation]) -> Any:
    """A term of the condition that is certainly not defined at some outcome, or None."""
    if condition[0] in ("and", "or"):
        return next(filter(None, (undefined_term(part, outcomes) for part in condition[1:])), None)
    for outcome in outcomes:
        for side in condition[1:]:
            try:
                outcome.of(side)
            except Undefined as error:
                return error.args[0]
            except Invalid:
                continue
    return None


def written_value(value: Any) -> str:
    """A name's value in a point that has been read."""
    if isinstance(value, str):
        return value
    if isinstance(value[0], str):
        return point(vector(value))
    return " or ".join(map(written_value, value)) + " (equally likely)"
