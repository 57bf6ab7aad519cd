"""The convex questions to which the others come down, and their answers."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from exactgames.approach.convex.search import search_convex
from exactgames.approach.nonconvex.payoffs import Payoffs
from exactgames.approach.nonconvex.summands import factored
from exactgames.checker.convex import check_exclusion
from exactgames.checker.games import Game
from exactgames.checker.sets import Form
from exactgames.checker.strata import Factor, are_independent, factor
from exactgames.exact.mixes import spread_over
from exactgames.exact.result import Json
from exactgames.exact.vectors import Vector, dot, normalized, opposite, primitive
from exactgames.exact.words import rows_json
from exactgames.limits.deadline import Deadline
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron

# One hard convex question may take this share of the time that is left.
_SHARE_OF_TIME = 1 / 2
_MOST_EQUATIONS = 3


class Refutation(NamedTuple):
    """`form` is >= 0 on a convex set, and negative at g(a, nature) for every action a."""

    form: Form
    nature: Vector

    @property
    def normal(self) -> Form:
        return primitive(opposite(self.form[:-1]))


class Failure(NamedTuple):
    """A positive multiple of `normal` is a proximal normal at `point`, and `nature` leaves it no answer."""

    point: Vector
    normal: Form
    nature: Vector


class Holds(NamedTuple):
    """A claim is true. Without a proof, it rests on Z3."""

    proof: Json | None


Answer = Holds | Refutation | None
"""None if the question stays open."""


class ConvexQuestions:
    """Whether convex sets are approachable in one game. Each is settled once."""

    def __init__(self, game: Game, deadline: Deadline) -> None:
        self.game, self.deadline, self.payoffs = game, deadline, Payoffs(game)
        self._answers: dict[tuple[Form, ...], Answer] = {}
        self._entries: dict[tuple[Form, ...], Answer] = {}
        self._factors: dict[tuple[Form, ...], tuple[Factor, Answer]] = {}

    def entry(self, forms: tuple[Form, ...]) -> Answer:
        """The answer for a polyhedron, with the proof that `approachable_set` accepts."""
        if forms not in self._entries:
            self._entries[forms] = self._by_factors(forms) or _as_entry(forms, self.polyhedron(forms))
        return self._entries[forms]

    def _by_factors(self, forms: tuple[Form, ...]) -> Answer:
        """In a product of games the convex search is slow, while each factor's question is tiny."""
        if not self.payoffs.summands or not (cylinders := factored(forms, self.payoffs.summands)):
            return None
        factors, answers = zip(*map(self._factor, cylinders))
        for own, answer in zip(factors, answers):
            if isinstance(answer, Refutation):
                return answer._replace(nature=spread_over(self.game.shape[1], own.columns, answer.nature))
        if None in answers or not are_independent(factors):
            return None
        proofs = [answer.proof for answer in answers]
        return Holds({"rows": self.payoffs.rows, "factors": proofs} if all(proofs) else None)

    def _factor(self, forms: tuple[Form, ...]) -> tuple[Factor, Answer]:
        if forms not in self._factors:
            own = factor(self.game, self.payoffs.rows, forms)
            answer = ConvexQuestions(own.game, self.deadline).polyhedron(forms)
            self._factors[forms] = own, _as_entry(forms, answer)
        return self._factors[forms]

    def polyhedron(self, forms: Sequence[Form]) -> Answer:
        """The answer, with a cover as its proof."""
        key = tuple(forms)
        if key not in self._answers:
            steps = _pure_steps(self.game, key)
            target = Polyhedron(self.game.shape[2], key)
            self._answers[key] = Holds({"over": "normals", "steps": steps}) if steps else self.convex(target)
        return self._answers[key]

    def convex(self, target: ConvexSet) -> Answer:
        self.deadline.check()
        allowed = self.deadline.within(self.deadline.remaining * _SHARE_OF_TIME)
        approachable, proof = search_convex(self.game, target, allowed)
        if approachable:
            return Holds(proof)
        return None if proof is None else refutation(self.game, target, proof)


def _pure_steps(game: Game, forms: Sequence[Form]) -> list[Json] | None:
    """A cover of the normals by single actions, one for each side of the equations.

    Most strata of a large union have one, and it takes no linear program to find.
    """
    kept = [
        {k for k, f in enumerate(forms) if all(dot(f, (*g, game.denominator)) >= 0 for g in row)}
        for row in game.payoffs
    ]
    equations = [(i, j) for i, j in combinations(range(len(forms)), 2) if forms[i] == opposite(forms[j])]

    def steps(needed: set[int], pairs: Sequence[tuple[int, int]]) -> list[Json] | None:
        if (a := next((a for a, own in enumerate(kept) if needed <= own), None)) is not None:
            return [{"rule": "linear", "response": [_indicator([a], len(kept))] * len(forms)}]
        if not pairs:
            return None
        (i, j), *others = pairs
        first = steps(needed - {i}, others)
        second = first and steps(needed - {j}, others)
        return first and second and [{"rule": "cut", "at": _indicator([i, j], len(forms))}, *first, *second]

    is_simple = forms and len(set(forms)) == len(forms) and len(equations) <= _MOST_EQUATIONS
    return steps(set(range(len(forms))), equations) if is_simple else None


def _indicator(chosen: Sequence[int], size: int) -> list[str]:
    return ["1" if k in chosen else "0" for k in range(size)]


def _as_entry(forms: Sequence[Form], answer: Answer) -> Answer:
    if isinstance(answer, Holds) and answer.proof:
        return Holds({"inequalities": rows_json(forms), "cover": answer.proof})
    return answer


def refutation(game: Game, target: ConvexSet, exclusion: Json) -> Refutation:
    nature, form, _ = check_exclusion(game, target, exclusion)
    return Refutation(primitive(form), normalized(nature))


def supported_failure(target: ConvexSet, refuted: Refutation) -> Failure | None:
    """The refutation's normal where it supports the set: exactly for a polyhedron, else nearly."""
    if not any(refuted.normal) or (isinstance(target, Polyhedron) and target.is_empty):
        return None
    point = target.support_point(refuted.normal)
    return None if point is None else Failure(point[: target.dimension], refuted.normal, refuted.nature)
