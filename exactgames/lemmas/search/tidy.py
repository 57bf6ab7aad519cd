"""Removing from a proof the facts that it does not use. The checker's own rules are run, and its look-ups recorded."""

from collections.abc import Callable
from typing import Any

from exactgames.checker.lemma.facts import Context, Fact
from exactgames.checker.lemma.steps import KNOWN, follow, refute
from exactgames.checker.lemma.terms import Condition, Statement, Term, difference, negation, tree
from exactgames.checker.polynomials import Polynomial
from exactgames.lemmas.search.trees import Json, Steps


class _Recording(Context):
    """All its branches share `used`."""

    def __init__(self, statement: Statement) -> None:
        super().__init__(statement.sorts)
        self.used: set[Term] = set()

    def find(self, polynomial: Polynomial, relation: str) -> Fact | None:
        if fact := super().find(polynomial, relation):
            self.used.add(fact.term)
        return fact


def tidied(statement: Statement, proof: Json) -> Json:
    while _pruned(proof, lambda _: False) != proof:
        context = _Recording(statement)
        context.assume(("and", *statement.given))
        if not follow(context, proof["steps"]):
            context.define(("and", *statement.claim))
            for link, steps in zip(statement.claim, proof["links"]):
                refute(context, negation(link, statement.sorts), steps)
        if (shorter := _pruned(proof, context.used.__contains__)) == proof:
            break
        proof = shorter
    return proof


def _pruned(proof: Json, is_used: Callable[[Term], bool]) -> Json:
    def kept(steps: Steps) -> Steps:
        facts = map(added_fact, steps)
        return [
            inside(step) for step, fact in zip(steps, facts) if fact is None or is_used(difference(fact)[0])
        ]

    def inside(step: Json) -> Json:
        changed: dict[str, Any] = {
            key: kept(step[key]) for key in ("proof", "defined", "smooth", "steps") if key in step
        }
        return (
            step | changed | {key: list(map(kept, step[key])) for key in ("proofs", "links") if key in step}
        )

    return inside(proof)


def added_fact(step: Json) -> Condition | None:
    """The one comparison of numbers that the step adds, if that is all it does."""
    if step["rule"] == "known":
        return KNOWN[step["name"]](*map(tree, step["terms"]))
    if step["rule"] == "average":
        return (step["relation"], ("E", tree(step["term"])), 0)
    if step["rule"] == "lemma" and step["fact"][0] not in ("and", "or"):
        return (step["fact"][0], *map(tree, step["fact"][1:]))
    return None
