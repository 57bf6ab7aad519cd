"""The proof of a whole lemma: means of the hypotheses, then that the claim is defined, then each link."""

from contextlib import suppress
from dataclasses import replace

from exactgames.checker.lemma.facts import Context
from exactgames.checker.lemma.terms import Condition, Statement, is_random
from exactgames.checker.reading import Invalid
from exactgames.lemmas.search.draft import Draft, lemma_step
from exactgames.lemmas.search.goals import FALSE, search
from exactgames.lemmas.search.known import by_algebra
from exactgames.lemmas.search.system import squares_step, summand_json
from exactgames.lemmas.search.trees import Json, calls, to_json
from exactgames.limits.deadline import Deadline


class Prover:
    """It may be asked again with more effort, and remembers what it has proved and tried."""

    def __init__(self, statement: Statement, deadline: Deadline) -> None:
        self.statement = statement
        self.draft = Draft(Context(statement.sorts), search, deadline)
        self.draft.context.assume(("and", *statement.given))
        if calls(("and", *statement.given, *statement.claim), "E"):
            self._average()

    def defined(self, effort: int, deadline: Deadline) -> Draft | None:
        """A draft in which the terms of the claim are shown to be defined."""
        draft = replace(self.draft.copy(), effort=effort, deadline=deadline)
        return draft if draft.define(("and", *self.statement.claim)) else None

    def proof(self, effort: int, deadline: Deadline) -> Json | None:
        if (draft := self.defined(effort, deadline)) is None:
            return None
        links = []
        for link in self.statement.claim:
            if (steps := search(draft.inner(), link)) is None:
                return None
            links.append(steps)
        return {"steps": draft.steps, "links": links}

    def contradiction(self, effort: int, deadline: Deadline) -> Json | None:
        draft = replace(self.draft.copy(), effort=effort, deadline=deadline)
        inner = search(draft.inner(), FALSE)
        if inner is None:
            return None
        # From 0 > 0, which the lemma adds, one step leads to the contradiction.
        end = squares_step([summand_json(1, [0], [])])
        return {"steps": [*draft.steps, lemma_step(FALSE, inner), end], "links": []}

    def _average(self) -> None:
        """Take the mean of each hypothesis on outcomes, after squaring it if it compares norms."""
        draft, sorts = self.draft, self.statement.sorts
        for comparison in self.statement.given:
            if (
                comparison[0] not in ("and", "or")
                and is_random(comparison, sorts)
                and calls(comparison, "norm")
            ):
                relation, left, right = comparison
                squared: Condition = (relation, ("^", left, 2), ("^", right, 2))
                if any(isinstance(side, tuple) and side[0] == "norm" for side in (left, right)):
                    draft.show(squared, search if relation == "=" else by_algebra)
        for fact in list(draft.context.facts.values()):
            if is_random(fact.term, sorts) and not fact.is_definition:
                with suppress(Invalid):  # E has no rule for it
                    draft.context.translate(("E", fact.term))
                    step = {"rule": "average", "term": to_json(fact.term), "relation": fact.relation}
                    draft.add(step, (fact.relation, ("E", fact.term), 0))
