"""A proof in the making: the steps so far, and the context that the checker will have after them.

A tactic takes a draft of its own and a goal, which is an inequality. It returns all the steps of a proof, or None.
The checker assumes the goal's negation before these steps. The draft leaves it out, so that the goal can be tested
on samples, and so that it does not enlarge the search for each fact on the way.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from exactgames.checker.lemma.facts import Context, Unproved
from exactgames.checker.lemma.steps import KNOWN
from exactgames.checker.lemma.terms import Condition, Term, difference, negation
from exactgames.lemmas.search.samples import Samples
from exactgames.lemmas.search.system import relevant
from exactgames.lemmas.search.trees import Json, Steps, is_square, names, to_json
from exactgames.limits.deadline import Deadline

Tactic = Callable[["Draft", Condition], Steps | None]


@dataclass
class Draft:
    """`search` proves any condition. `effort` is 0 without semidefinite programs, and rises with their size.

    `depth` counts the steps above this one that could be repeated for ever. `memory` is shared by all drafts.
    """

    context: Context
    search: Tactic
    deadline: Deadline
    effort: int = 0
    depth: int = 0
    steps: Steps = field(default_factory=list)
    memory: dict[Any, Any] = field(default_factory=dict)

    def copy(self) -> "Draft":
        return replace(self, context=self.context.branch(), steps=list(self.steps))

    def inner(self, *conditions: Condition, deeper: int = 0) -> "Draft":
        """An empty draft for a proof within this one, where the conditions hold too."""
        return replace(self, context=self.context.branch(*conditions), steps=[], depth=self.depth + deeper)

    @cached_property
    def samples(self) -> Samples:
        return Samples(self.context)

    def knows(self, comparison: Condition) -> bool:
        try:
            self.context.cite(*difference(comparison))
        except Unproved:
            return False
        return True

    def kinds(self, goal: Condition) -> dict[str, list[int]]:
        """The atoms that bear on the goal, by kind."""
        found: dict[str, list[int]] = {}
        for i in sorted(relevant(self.context, self.context.translate(difference(goal)[0]))[0]):
            found.setdefault(self.context.atoms[i].kind, []).append(i)
        return found

    def add(self, step: Json, fact: Condition) -> None:
        self.steps.append(step)
        self.context.assume(fact)

    def forget(self, name: str) -> None:
        """Leave out of the search what is known about a name that the goal no longer has."""
        context = self.context
        context.facts = {key: fact for key, fact in context.facts.items() if name not in names(fact.term)}
        context.alternatives = [choice for choice in context.alternatives if name not in names(choice)]

    def show(self, fact: Condition, tactic: Tactic | None = None, deeper: int = 0) -> bool:
        """Add the fact as a lemma, if it can be proved."""
        if not self.define(fact):
            return False
        if fact[0] not in ("and", "or", "=") and self.knows(fact):
            return True
        proof = (tactic or self.search)(self.inner(deeper=deeper), fact)
        if proof is not None:
            self.add(lemma_step(fact, proof), fact)
        return proof is not None

    def define(self, condition: Condition) -> bool:
        """Prove what the terms of the condition need to be defined."""
        while (need := self.missing(condition)) is not None:
            relation, term, _ = need
            if relation == ">" and is_square(term):  # a denominator, which usually has a sign
                has_sign = self.show((">", term[1], 0)) or self.show(("<", term[1], 0))
                if has_sign and self.missing(condition) != need:
                    continue
            if not self.show(need):
                return False
        return True

    def missing(self, condition: Condition) -> Condition | None:
        try:
            self.context.define(condition)
        except Unproved as error:
            need: Condition = error.args[0]
            return need
        return None

    def known(self, name: str, *terms: Term) -> None:
        """Add an instance of a known fact, if its terms are defined."""
        if self.define(fact := KNOWN[name](*terms)) and not self.knows(fact):
            self.add({"rule": "known", "name": name, "terms": list(map(to_json, terms))}, fact)

    def by_cases(
        self, choice: Condition, goal: Condition, tactic: Tactic | None = None, deeper: int = 0
    ) -> Steps | None:
        """Finish with a proof of the goal under each option of the disjunction."""
        proofs = []
        for option in choice[1:]:
            case = self.inner(option, deeper=deeper)
            case.context.alternatives = [other for other in case.context.alternatives if other != choice]
            if (proof := (tactic or self.search)(case, goal)) is None:
                return None
            proofs.append(proof)
        return [*self.steps, cases_step(choice, proofs)]

    def split(
        self, on: Condition, goal: Condition, tactic: Tactic | None = None, deeper: int = 1
    ) -> Steps | None:
        """Finish with a proof of the goal where `on` holds, and one where it does not."""
        return self.by_cases(("or", on, negation(on, self.context.sorts)), goal, tactic, deeper)

    def finish(self, goal: Condition, tactic: Tactic | None = None, deeper: int = 0) -> Steps | None:
        proof = (tactic or self.search)(self.inner(deeper=deeper), goal)
        return None if proof is None else self.steps + proof


def lemma_step(fact: Condition, proof: Steps) -> Json:
    return {"rule": "lemma", "fact": to_json(fact), "proof": proof}


def cases_step(choice: Condition, proofs: list[Steps]) -> Json:
    return {"rule": "cases", "of": to_json(choice), "proofs": proofs}
