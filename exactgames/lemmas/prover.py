"""Settling a lemma: searches for a proof and for a counterexample take turns, and the checker has the last word."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from exactgames.checker.lemma import failing_outcome, undefined_term
from exactgames.checker.lemma.facts import Context
from exactgames.checker.lemma.steps import follow
from exactgames.checker.lemma.terms import Condition, negation
from exactgames.checker.reading import Invalid
from exactgames.exact.errors import CheckerRejected
from exactgames.lemmas.lemma import Lemma
from exactgames.lemmas.result import LemmaResult
from exactgames.lemmas.search.floats import to_float
from exactgames.lemmas.search.points import Finder
from exactgames.lemmas.search.proofs import Prover
from exactgames.lemmas.search.solver import ask
from exactgames.lemmas.search.tidy import tidied
from exactgames.lemmas.search.trees import Json, calls
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.limits.watchdog import limited
from exactgames.model.certificates import certify

T = TypeVar("T")

# Without a time limit, shares are taken of this.
_LONGEST_PLAN = 600.0
# An example, or the contradiction, is wanted beside a proof, but not at the price of a long wait.
_SECONDS_FOR_EXAMPLE = 3.0
_GRACE_FOR_EXAMPLE = 0.1
# The first question to Z3 is for a quick counterexample at a hairline.
_SECONDS_FOR_FIRST_QUESTION = 1.0


_NOTHING_FOUND = "neither a proof nor a counterexample was found"
# By Z3's answer on the hypotheses.
_NO_EXAMPLE = {
    "unsat": "Z3 finds that the hypotheses contradict each other; look for a typing slip",
    "sat": "no point with rational values was found that meets the hypotheses",
    "unknown": "no point was found that meets the hypotheses, so they may contradict each other",
}


def settle(lemma: Lemma, deadline: Deadline, *, example: bool = True) -> LemmaResult:
    """Prove or refute the lemma in this process. Only one long call of a compiled library can delay the answer.

    With `example`, a proof comes with a point that meets the hypotheses, or with a proof that there is none.
    """
    attempt = _Attempt(lemma, deadline)
    results = (attempt.within(share, search) for share, search in attempt.plan())
    result = next((result for result in results if result is not None), None)
    if result is None:
        if not attempt.is_true_by_z3:
            return LemmaResult(lemma, reason=attempt.reason)
        result = LemmaResult(lemma, True, "solver")
    return attempt.with_example(result) if example and result.holds else result


class _Attempt:
    """The searches on one lemma, and what they have learnt. Each returns a certified result, or None."""

    def __init__(self, lemma: Lemma, deadline: Deadline) -> None:
        self.lemma, self.statement, self.deadline = lemma, lemma.statement, deadline
        self.reason = _NOTHING_FOUND
        self.is_true_by_z3 = False

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.statement, self.deadline)

    @cached_property
    def finders(self) -> list[Finder]:
        """For each link, of a point at which it is false."""
        statement = self.statement
        return [
            Finder(statement, negation(link, statement.sorts), partial(failing_outcome, statement, link))
            for link in statement.claim
        ]

    def finders_of_undefined(self) -> Iterator[tuple[int, Finder]]:
        """Of a point at which a term is not defined, each with the position of its link."""
        for k, link in enumerate(self.statement.claim):
            for aim in _outside_domains(link):
                yield k, Finder(self.statement, aim, partial(undefined_term, link))

    def plan(self) -> Iterator[tuple[float, Callable[[Deadline], LemmaResult | None]]]:
        """Each search, with the share of the remaining time that it may take.

        Most end long before that. The cheap ones come first, and proofs get most, since a counterexample is found
        soon or not at all. A search cannot be resumed, but the prover remembers the goals that it has settled.
        """
        yield 0.5, partial(self.refute, Finder.draw)
        yield 0.5, partial(self.prove, 0)
        yield 0.3, self.find_undefined
        yield 0.25, partial(self.refute, Finder.optimise)
        yield 0.6, partial(self.prove, 1)
        yield 0.2, lambda deadline: self.ask_z3(deadline.within(_SECONDS_FOR_FIRST_QUESTION))
        for effort in (2, 3):
            if not self.is_true_by_z3:
                yield 0.2, partial(self.refute, partial(Finder.optimise, seed=effort - 1))
            yield 0.6, partial(self.prove, effort)
        if not self.is_true_by_z3:
            yield 0.3, self.contradict
            yield 0.9, self.ask_z3

    def within(self, share: float, search: Callable[[Deadline], T | None]) -> T | None:
        try:
            self.deadline.check()
            with np.errstate(all="ignore"):
                return limited(self.deadline, partial(search, self.share_of_time(share)))
        except (OutOfTime, OverflowError, np.linalg.LinAlgError):  # or floats cannot hold the lemma
            return None
        except Invalid as error:  # the lemma has a term without rules, or passes a limit
            self.reason = str(error)
        except CheckerRejected as error:
            self.reason = f"the checker rejected a proof, which is a fault of the search ({error})"
        return None

    def share_of_time(self, share: float) -> Deadline:
        return self.deadline.within(share * min(self.deadline.remaining, _LONGEST_PLAN))

    def certified(self, claim: str, proof: Json) -> LemmaResult:
        if "steps" in proof:
            with suppress(Invalid):  # the checker will say why
                proof = tidied(self.statement, proof)
        return LemmaResult.of(self.lemma, certify("lemma", claim, self.lemma.problem, proof))

    def prove(self, effort: int, deadline: Deadline) -> LemmaResult | None:
        # Checking a proof that has been found may take longer than this search's share.
        proof = limited(deadline, partial(self.prover.proof, effort, deadline))
        return None if proof is None else self.certified("holds", proof)

    def contradict(self, deadline: Deadline, efforts: tuple[int, ...] = (0, 1)) -> LemmaResult | None:
        for effort in efforts if self.statement.given else ():
            if proof := self.prover.contradiction(effort, deadline):
                return self.certified("contradictory", proof)
        return None

    def refute(
        self, find: Callable[[Finder, Deadline], Json | None], deadline: Deadline
    ) -> LemmaResult | None:
        for k, finder in enumerate(self.finders):
            if point := find(finder, deadline):
                return self.first_false(k, "fails", point)
        return None

    def first_false(self, k: int, claim: str, point: Json) -> LemmaResult | None:
        """Link k is false. The links before it are settled first, for half of the time that is left."""
        found = self.certified(claim, point | {"link": k})
        if k == 0:
            return found
        before = self.lemma.with_claim(self.statement.claim[:k])
        earlier = settle(before, self.share_of_time(0.5), example=False)
        if earlier.holds is False and earlier.certificate:
            return self.certified(earlier.certificate["claim"], earlier.certificate["proof"])
        return found if earlier.holds else found.noting("the links before it are undecided")

    def find_undefined(self, deadline: Deadline) -> LemmaResult | None:
        """A point at which a term of the claim is not defined, if it has not been shown that there is none."""
        with suppress(Invalid):
            if self.prover.defined(0, deadline):
                return None
        for k, finder in self.finders_of_undefined():
            if point := finder.draw(deadline) or finder.optimise(deadline):
                return self.first_false(k, "undefined", point)
        return None

    def ask_z3(self, deadline: Deadline) -> LemmaResult | None:
        if (draft := self.prover.defined(1, deadline)) is None:
            return self._ask_for_undefined(deadline)
        context = Context(self.statement.sorts)  # Z3 is told only what the checker has accepted
        context.assume(("and", *self.statement.given))
        follow(context, draft.steps)
        context.define(("and", *self.statement.claim))
        statuses = []
        for k, finder in enumerate(self.finders):
            status, point = _point_of_z3(context, finder, deadline)
            if point:
                return self.first_false(k, "fails", point)
            statuses.append(status)
        self.is_true_by_z3 = set(statuses) == {"unsat"}
        return None

    def _ask_for_undefined(self, deadline: Deadline) -> LemmaResult | None:
        self.reason = "it could not be shown that each term of the claim is defined"
        for k, finder in self.finders_of_undefined():
            if point := _point_of_z3(self.prover.draft.context, finder, deadline)[1]:
                return self.first_false(k, "undefined", point)
        return None

    def with_example(self, result: LemmaResult) -> LemmaResult:
        if not self.statement.given or result.is_contradictory:
            return result
        finder = Finder(self.statement, ("and",), bool)
        self.deadline = self.deadline.later(_GRACE_FOR_EXAMPLE).within(_SECONDS_FOR_EXAMPLE)
        if point := self.within(0.5, finder.draw):
            return result.with_example(point["point"])
        if (found := self.within(0.3, partial(self.contradict, efforts=(0,)))) is not None:
            return found
        status, point = "unknown", self.within(0.5, finder.optimise)
        if point is None and (
            answer := self.within(0.5, partial(_point_of_z3, self.prover.draft.context, finder))
        ):
            status, point = answer
        if point:
            return result.with_example(point["point"])
        if status != "sat" and (found := self.within(1, self.contradict)) is not None:
            return found
        return result.noting(_NO_EXAMPLE[status])


def _outside_domains(link: Condition) -> Iterator[Condition]:
    """Conditions under which a term of the link may not be defined."""
    for operation, u, *exponent in calls(link, "log", "sqrt", "^"):
        if operation != "^":
            yield ("<=" if operation == "log" else "<", u, 0)
        elif type(exponent[0]) is not int or exponent[0] < 0:
            yield ("=", u, 0)
            if type(exponent[0]) is not int:
                yield ("<", u, 0)


def _point_of_z3(context: Context, finder: Finder, deadline: Deadline) -> tuple[str, Json | None]:
    """Z3's answer on the facts and the finder's aim, and its point if that passes the finder's test."""
    status, numbers, dimension = ask(context.branch(finder.aim), deadline)
    if status != "sat":
        return status, None
    rounded = finder.near(np.array(list(map(to_float, numbers))), dimension)
    return status, rounded or finder.exactly(numbers, dimension)
