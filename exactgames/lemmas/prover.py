"""Settling a lemma: searches for a proof and for a counterexample take turns, and the checker has the last word."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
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
from exactgames.model.certificates import certify

T = TypeVar("T")

# Without a time limit, shares are taken of this.
_LONGEST_PLAN = 600.0
# An example, or the contradiction, is wanted beside a proof, but not at the price of a long wait.
_SECONDS_FOR_EXAMPLE = 3.0
_GRACE_FOR_EXAMPLE = 0.1
# The first question to Z3 is for a quick counterexample at a hairline.
_SECONDS_FOR_FIRST_QUESTION = 1.0


def settle(lemma: Lemma, deadline: Deadline, *, example: bool = True) -> LemmaResult:
    """Prove or refute the lemma in this process, and return by the deadline if the libraries do.

    With `example`, a proof comes with a point that meets the hypotheses, or with a proof that there is none.
    """
    attempt = _Attempt(lemma, deadline)
    for share, search in attempt.plan():
        if result := attempt.within(share, search):
            return attempt.with_example(result[0]) if example and result[0].holds else result[0]
    if attempt.is_unsatisfiable:
        result_of_z3 = LemmaResult(lemma, True, "solver")
        return attempt.with_example(result_of_z3) if example else result_of_z3
    return LemmaResult(lemma, reason=attempt.reason or _NOTHING_FOUND)


_NOTHING_FOUND = "neither a proof nor a counterexample was found"
_Found = tuple[LemmaResult] | None  # in a tuple, since a result has no truth value


class _Attempt:
    def __init__(self, lemma: Lemma, deadline: Deadline) -> None:
        self.lemma, self.statement, self.deadline = lemma, lemma.statement, deadline
        self.finders = [
            Finder(
                self.statement,
                negation(link, self.statement.sorts),
                partial(failing_outcome, self.statement, link),
            )
            for link in self.statement.claim
        ]
        self._prover: Prover | None = None
        self.reason = ""
        self.is_unsatisfiable = False

    def plan(self) -> Iterator[tuple[float, Callable[[Deadline], _Found]]]:
        """Each search, with the share of the remaining time that it may take."""
        yield 0.5, partial(self.refute, Finder.draw)
        yield 0.5, partial(self.prove, 0)
        yield 0.3, self.find_undefined
        yield 0.25, partial(self.refute, Finder.optimise)
        yield 0.6, partial(self.prove, 1)
        yield 0.2, lambda deadline: self.ask_z3(deadline.within(_SECONDS_FOR_FIRST_QUESTION))
        for effort in (2, 3):
            if not self.is_unsatisfiable:
                yield 0.2, partial(self.refute, partial(Finder.optimise, seed=effort - 1))
            yield 0.6, partial(self.prove, effort)
        if not self.is_unsatisfiable:
            yield 0.3, self.contradict
            yield 0.9, self.ask_z3

    def within(self, share: float, search: Callable[[Deadline], T | None]) -> T | None:
        try:
            self.deadline.check()
            with np.errstate(all="ignore"):
                return search(self.deadline.within(share * min(self.deadline.remaining, _LONGEST_PLAN)))
        except (
            OutOfTime,
            OverflowError,
            np.linalg.LinAlgError,
        ):  # the last two, if floats cannot hold the lemma
            return None
        except Invalid as error:  # the lemma has a term without rules, or passes a limit
            self.reason = str(error)
        except CheckerRejected as error:
            self.reason = f"the checker rejected a proof, which is a fault of the search ({error})"
        return None

    @property
    def prover(self) -> Prover:
        self._prover = self._prover or Prover(self.statement, self.deadline)
        return self._prover

    def certified(self, claim: str, proof: Json) -> _Found:
        if "steps" in proof:
            with suppress(Invalid):  # the checker will say why
                proof = tidied(self.statement, proof)
        return (LemmaResult.of(self.lemma, certify("lemma", claim, self.lemma.problem, proof)),)

    def prove(self, effort: int, deadline: Deadline) -> _Found:
        proof = self.prover.proof(effort, deadline)
        return None if proof is None else self.certified("holds", proof)

    def contradict(self, deadline: Deadline) -> _Found:
        for effort in (0, 1) if self.statement.given else ():
            if proof := self.prover.contradiction(effort, deadline):
                return self.certified("contradictory", proof)
        return None

    def refute(self, find: Callable[[Finder, Deadline], Json | None], deadline: Deadline) -> _Found:
        for k, finder in enumerate(self.finders):
            if point := find(finder, deadline):
                return self.first_false(k, "fails", point)
        return None

    def first_false(self, k: int, claim: str, point: Json) -> _Found:
        """Link k is false. The links before it are settled first, for half of the time that is left."""
        found = self.certified(claim, point | {"link": k})
        if k == 0 or found is None:
            return found
        before = self.lemma.with_claim(self.statement.claim[:k])
        earlier = settle(
            before, self.deadline.within(min(self.deadline.remaining, _LONGEST_PLAN) / 2), example=False
        )
        if earlier.holds is False and earlier.certificate:
            return self.certified(earlier.certificate["claim"], earlier.certificate["proof"])
        return found if earlier.holds else (found[0].noting("the links before it are undecided"),)

    def find_undefined(self, deadline: Deadline) -> _Found:
        """A point at which a term of the claim is not defined, if it has not been shown that there is none."""
        with suppress(Invalid):
            if self.prover.defined(0, deadline):
                return None
        for k, link in enumerate(self.statement.claim):
            for aim in _outside_domains(link):
                finder = Finder(self.statement, aim, partial(undefined_term, link))
                if point := finder.draw(deadline) or finder.optimise(deadline):
                    return self.first_false(k, "undefined", point)
        return None

    def ask_z3(self, deadline: Deadline) -> _Found:
        if (draft := self.prover.defined(1, deadline)) is None:
            return self._ask_for_undefined(deadline)
        context = Context(self.statement.sorts)  # Z3 is told only what the checker has accepted
        context.assume(("and", *self.statement.given))
        follow(context, draft.steps)
        context.define(("and", *self.statement.claim))
        statuses = []
        for k, (link, finder) in enumerate(zip(self.statement.claim, self.finders)):
            status, point = _point_of_z3(
                context.branch(negation(link, self.statement.sorts)), finder, deadline
            )
            if point:
                return self.first_false(k, "fails", point)
            statuses.append(status)
        self.is_unsatisfiable = set(statuses) == {"unsat"}
        return None

    def _ask_for_undefined(self, deadline: Deadline) -> _Found:
        self.reason = "it could not be shown that each term of the claim is defined"
        for k, link in enumerate(self.statement.claim):
            for aim in _outside_domains(link):
                finder = Finder(self.statement, aim, partial(undefined_term, link))
                if point := _point_of_z3(self.prover.draft.context.branch(aim), finder, deadline)[1]:
                    return self.first_false(k, "undefined", point)
        return None

    def with_example(self, result: LemmaResult) -> LemmaResult:
        if not self.statement.given or result.is_contradictory:
            return result
        finder = Finder(self.statement, ("and",), bool)
        self.deadline = self.deadline.later(_GRACE_FOR_EXAMPLE).within(_SECONDS_FOR_EXAMPLE)
        if point := self.within(0.5, finder.draw):
            return result.with_example(point["point"])
        if found := self.within(0.3, self._plainly_contradictory):
            return found[0]
        point = self.within(0.5, finder.optimise)
        status = "unknown"
        if point is None:
            status, point = self.within(0.5, partial(_point_of_z3, self.prover.draft.context, finder)) or (
                status,
                None,
            )
        if point:
            return result.with_example(point["point"])
        if status != "sat" and (found := self.within(1, self.contradict)):
            return found[0]
        return result.noting(_NO_EXAMPLE[status])

    def _plainly_contradictory(self, deadline: Deadline) -> _Found:
        proof = self.prover.contradiction(0, deadline)
        return None if proof is None else self.certified("contradictory", proof)


_NO_EXAMPLE = {
    "unsat": "Z3 finds that the hypotheses contradict each other; look for a typing slip",
    "sat": "no point with rational values was found that meets the hypotheses",
    "unknown": "no point was found that meets the hypotheses, so they may contradict each other",
}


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
    status, numbers, dimension = ask(context, deadline)
    if status != "sat":
        return status, None
    rounded = finder.near(np.array(list(map(to_float, numbers))), dimension)
    return status, rounded or finder.exactly(numbers, dimension)
