"""The question "is this set a B-set?"."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from exactgames.approach.convex.search import search_convex
from exactgames.approach.decision import EVIDENCE_IN_WORDS, mix_in_words
from exactgames.approach.nonconvex.arena import Arena, Empty
from exactgames.approach.nonconvex.atlas import written
from exactgames.approach.nonconvex.bsets.gradients import Roughly, failure_near
from exactgames.approach.nonconvex.bsets.pairs import FailingPair, with_ball
from exactgames.approach.nonconvex.questions import ConvexQuestions, Holds, refutation, supported_failure
from exactgames.approach.size import needs_own_process
from exactgames.checker.cones import TooManyRays
from exactgames.exact.numbers import simplest_between
from exactgames.exact.result import Evidence, Json
from exactgames.exact.vectors import Vector, dot
from exactgames.exact.words import point as point_in_words, rounded, text
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.limits.watchdog import apart, time_limited
from exactgames.model.certificates import certify, problem_json
from exactgames.model.display import AboutATable
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.sets.combinations import pieces_of
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target


@dataclass(frozen=True, kw_only=True, repr=False)
class BSet(AboutATable):
    """Whether `target` is a B-set for `player` in `game`; None is undecided.

    If it is not, `failure` holds a rational pair without an answer. Where only irrational ones were found,
    `near` is close to the point of one. A set that `is_empty` is not a B-set, and has neither.
    """

    game: Game
    target: Target
    player: int = 1
    b_set: bool | None = None
    evidence: Evidence | None = None
    certificate: Json | None = None
    failure: FailingPair | None = None
    near: Vector | None = None
    is_empty: bool = False

    @property
    def point(self) -> Vector | None:
        return None if self.failure is None else self.failure.point

    @property
    def normal(self) -> Vector | None:
        return None if self.failure is None else self.failure.normal

    @property
    def nature(self) -> Vector | None:
        return None if self.failure is None else self.failure.nature

    def to_json(self) -> Json:
        vectors = {name: getattr(self, name) for name in ("point", "normal", "nature", "near")}
        answer = {"b_set": self.b_set, "evidence": self.evidence, "player": self.player}
        return answer | {name: vector and written(vector) for name, vector in vectors.items()}

    def __bool__(self) -> bool:
        raise TypeError("the answer may be undecided: test its `b_set` attribute")

    def __repr__(self) -> str:
        who = "the row player" if self.player == 1 else "the column player"
        if self.b_set is None:
            return f"Undecided: it is not settled whether the target is a B-set for {who}."
        if self.b_set:
            lines = [f"B-set: {who} has an answer to every proximal normal of the target."]
        else:
            lines = [f"Not a B-set for {who}{': the target is empty' * self.is_empty}."]
        if self.failure:
            lines.append(_failure_in_words(self.game.for_player(self.player), self.failure))
        if self.near:
            place = ", ".join(rounded(entry, 6, up=True) for entry in self.near)
            lines.append(f"A normal fails near ({place}); no rational pair was found.")
        return "\n".join([*lines, *EVIDENCE_IN_WORDS[self.evidence]])


def _failure_in_words(played: Game, failure: FailingPair) -> str:
    e, p, nature = failure
    gap = min(dot(p, g) for g in played.against(nature)) - dot(p, e)
    return (
        f"p = {point_in_words(p)} is a proximal normal at e = {point_in_words(e)}, and against "
        f"({mix_in_words(nature, played.columns)}) every action has <p, g - e> >= {text(gap)}."
    )


@time_limited
def bset(game: Any, target: Any = None, *, time_limit: float | None = 60, player: int = 1) -> BSet:
    """Decide whether each proximal normal p at each point e of the target has an x with
    ⟨p, g(x, y) − e⟩ <= 0 for all y (Perchet 2014, Lemma 1.2). The empty set does not count as a B-set.

    >>> bset([[0, 2], [1, 3]], "0 <= z1 <= 7/5 or 8/5 <= z1 <= 3").point
    (Fraction(7, 5),)
    """
    game, target = read_question(game, target)
    undecided = BSet(game=game, target=target, player=player)
    try:
        test = partial(_tested, undecided, Deadline.after(time_limit))
        return apart(test, needed=needs_own_process(game, target))
    except (OutOfTime, KeyboardInterrupt, TooManyRays):
        return undecided


def _tested(question: BSet, deadline: Deadline) -> BSet:
    played, target = question.game.for_player(question.player).scaled, question.target
    if isinstance(target, ConvexSet):
        return _convex(question, ConvexQuestions(played, deadline), target)
    return _nonconvex(question, Arena(played, pieces_of(target), deadline))


def _settled(question: BSet, verdict: bool, proof: Json | None) -> BSet:
    if proof is None:
        return replace(question, b_set=verdict, evidence="solver")
    problem = problem_json(question.game, question.target, question.player)
    certificate = certify("nonconvex", "b_set" if verdict else "not_b_set", problem, proof)
    return replace(question, b_set=verdict, evidence="certificate", certificate=certificate)


def _convex(question: BSet, questions: ConvexQuestions, target: ConvexSet) -> BSet:
    """A convex set is a B-set exactly when it is approachable (Perchet 2014, Thm 1.3)."""
    approachable, proof = search_convex(questions.game, target, questions.deadline)
    if approachable is None:
        return question
    answer = _settled(question, approachable, proof)
    if approachable or proof is None:
        return answer
    failure = supported_failure(target, refutation(questions.game, target, proof))
    if failure is None:
        return replace(answer, is_empty=isinstance(target, Polyhedron) and target.is_empty)
    answer = replace(answer, near=failure.point)
    if not isinstance(target, Polyhedron):
        try:
            failure = None if target.auxiliary else failure_near(questions, pieces_of(target), failure.point)
        except OutOfTime:
            return answer
    if failure is None:
        return answer
    e, normal, nature = failure
    return replace(answer, near=None, failure=FailingPair(e, _scaled(normal, question.game), nature))


def _nonconvex(question: BSet, arena: Arena) -> BSet:
    found = arena.b_set_test()
    if found is None:
        return question
    if isinstance(found, Empty):
        trees: list[Json] = [{} for piece in arena.pieces if piece.polynomials]
        proof = {"bounds": [], "enclosures": trees, "removals": []}
        return replace(_settled(question, False, proof if arena.is_visibly_empty() else None), is_empty=True)
    if isinstance(found, Holds):
        return _settled(question, True, found.proof)
    with suppress(OutOfTime):
        exact = (
            failure_near(arena.questions, arena.pieces, found.point) if isinstance(found, Roughly) else found
        )
        if exact is not None:
            pair, ball = with_ball(arena.pieces, exact, _scaled(exact.normal, question.game), arena.deadline)
            return replace(_settled(question, False, ball), failure=pair)
    return question if arena.is_polyhedral else replace(_settled(question, False, None), near=found.point)


def _scaled(direction: Sequence[int], game: Game) -> Vector:
    """The direction at about a quarter of the size of the payoffs' range, so that its ball can be drawn."""
    spread = max(max(v) - min(v) for v in zip(*(g for row in game.payoffs for g in row))) or Fraction(1)
    size = simplest_between(spread / 5, spread / 3) / max(map(abs, direction))
    return tuple(size * entry for entry in direction)
