"""The B-set test for any target, and its result."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from exactgames.approach.convex.search import search_convex
from exactgames.approach.decision import mix_in_words
from exactgames.approach.nonconvex.bsets.gradients import by_gradients, rational_pair_near
from exactgames.approach.nonconvex.bsets.pairs import FailingPair, RoundedPair, failing_pair_at, made_proximal
from exactgames.approach.nonconvex.bsets.strata import FEW_PIECES, by_strata
from exactgames.approach.nonconvex.context import Context, Proved, Refutation
from exactgames.approach.nonconvex.pieces import PieceIndex, inside
from exactgames.approach.size import needs_own_process
from exactgames.checker.cones import TooManyRays
from exactgames.checker.games import Game as IntegerGame
from exactgames.checker.regions import Region
from exactgames.exact.numbers import simplest_between
from exactgames.exact.polynomials import ring
from exactgames.exact.result import Evidence, Json, Result
from exactgames.exact.vectors import Vector, dot
from exactgames.exact.words import point as point_in_words, rounded, text
from exactgames.limits.deadline import Deadline, OutOfTime
from exactgames.limits.watchdog import apart, time_limited
from exactgames.model.certificates import certify, problem_json
from exactgames.model.game import Game
from exactgames.model.question import read_question
from exactgames.sets.combinations import pieces_of
from exactgames.sets.convex import ConvexSet
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.solvers.z3 import satisfy


@dataclass(frozen=True, kw_only=True, repr=False)
class BSet(Result):
    """Whether `target` is a B-set for `player` in `game`; None is undecided.

    If it is not, `failure` holds a rational failing pair. Where only irrational ones were found, `near` is close
    to the point of one. A set that `is_empty` is not a B-set, and has neither.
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

    def content(self) -> Json:
        names = ("b_set", "evidence", "player", "point", "normal", "nature", "near")
        return {name: getattr(self, name) for name in names}

    def headline(self) -> str:
        who = "the row player" if self.player == 1 else "the column player"
        if self.b_set is None:
            return f"Undecided: it is not settled whether the target is a B-set for {who}."
        if self.b_set:
            return f"B-set: {who} has an answer to every proximal normal of the target."
        return f"Not a B-set for {who}{': the target is empty' if self.is_empty else ''}."

    def reasons(self) -> Iterator[str]:
        if self.failure:
            (e, p, nature), played = self.failure, self.game.for_player(self.player)
            gap = min(dot(p, g) for g in played.against(nature)) - dot(p, e)
            yield (
                f"p = {point_in_words(p)} is a proximal normal at e = {point_in_words(e)}, and against "
                f"({mix_in_words(nature, played.columns)}) every action has <p, g - e> >= {text(gap)}."
            )
        if self.near:
            place = ", ".join(rounded(entry, 6, up=True) for entry in self.near)
            yield f"A normal fails near ({place}); no rational pair was found."


@time_limited
def bset(game: Any, target: Any = None, *, time_limit: float | None = 60, player: int = 1) -> BSet:
    """Decide whether each proximal normal p at each point e of the target has an x with
    ⟨p, g(x, y) − e⟩ <= 0 for all y (Perchet 2014, Lemma 1.2). The empty set does not count as a B-set.

    The game and the target are as for `decide`. At the time limit, or on Ctrl-C, the answer is undecided.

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


class EmptySet:
    """The set has no point, so it is not a B-set."""


def b_set_test(context: Context) -> Proved | FailingPair | EmptySet | None:
    """Whether the union of the context's pieces is a B-set. None is undecided."""
    if context.is_polyhedral:
        try:
            return EmptySet() if _is_visibly_empty(context) else by_strata(context, context.index)
        except TooManyRays:
            return _without_vertices(context)
    if not isinstance(outcome := by_gradients(context), Proved):
        return outcome
    status = satisfy(inside(context.pieces, ring(context.dimension).gens()), context.deadline).status
    return outcome if status == "sat" else EmptySet() if status == "unsat" else None


def _is_visibly_empty(context: Context) -> bool:
    """Whether the affine constraints alone leave no point."""
    return all(Polyhedron(context.dimension, piece.inequalities).is_empty for piece in context.pieces)


def _without_vertices(context: Context) -> Proved | FailingPair | None:
    """With too many vertices to list, each piece may still be approachable, or fail where it is refuted."""
    polyhedra = [piece.inequalities for piece in context.pieces]
    outcomes = list(map(context.decide_polyhedron, polyhedra))
    if len(outcomes) <= FEW_PIECES and all(isinstance(outcome, Proved) for outcome in outcomes):
        return by_strata(context, PieceIndex([Region(forms, ()) for forms in polyhedra]))
    for forms, outcome in zip(polyhedra, outcomes):
        if isinstance(outcome, Refutation):
            alone = _supporting_pair(Polyhedron(context.dimension, forms), outcome)
            if alone and (pair := failing_pair_at(context, context.pieces, alone.point)):
                return pair
    return None


def _supporting_pair(target: ConvexSet, refuted: Refutation) -> FailingPair | None:
    """The refutation's normal where it supports the set: exactly for a polyhedron, else nearly."""
    if not any(refuted.normal) or (isinstance(target, Polyhedron) and target.is_empty):
        return None
    point = target.support_point(refuted.normal)
    return None if point is None else FailingPair.of(point[: target.dimension], refuted)


def _tested_as_convex(undecided: BSet, game: IntegerGame, target: ConvexSet, deadline: Deadline) -> BSet:
    """A convex set is a B-set exactly when it is approachable (Perchet 2014, Thm 1.3)."""
    approachable, proof = search_convex(game, target, deadline)
    if approachable is None:
        return undecided
    result = _decided(undecided, approachable, proof)
    if approachable or proof is None:
        return result
    if (pair := _supporting_pair(target, Refutation.of(game, target, proof))) is None:
        return replace(result, is_empty=isinstance(target, Polyhedron) and target.is_empty)
    exact = pair if isinstance(target, Polyhedron) else None
    if exact is None and not target.auxiliary:
        with suppress(OutOfTime):
            exact = rational_pair_near(Context(game, pieces_of(target), deadline), pair.point)
    if exact is None:
        return replace(result, near=pair.point)
    return replace(result, failure=_drawable(exact, result.game))


def _tested(undecided: BSet, deadline: Deadline) -> BSet:
    game, target = undecided.game.for_player(undecided.player).scaled, undecided.target
    if isinstance(target, ConvexSet):
        return _tested_as_convex(undecided, game, target, deadline)
    context = Context(game, pieces_of(target), deadline)
    if (outcome := b_set_test(context)) is None:
        return undecided
    if isinstance(outcome, Proved):
        return _decided(undecided, True, outcome.proof)
    if isinstance(outcome, EmptySet):  # a cover without cells needs no removal
        trees: list[Json] = [{} for piece in context.pieces if piece.polynomials]
        proof = {"bounds": [], "enclosures": trees, "removals": []} if _is_visibly_empty(context) else None
        return replace(_decided(undecided, False, proof), is_empty=True)
    with suppress(OutOfTime):
        exact = rational_pair_near(context, outcome.point) if isinstance(outcome, RoundedPair) else outcome
        if exact:
            pair, empty_ball = made_proximal(_drawable(exact, undecided.game), context.pieces, deadline)
            return replace(_decided(undecided, False, empty_ball), failure=pair)
    if context.is_polyhedral:  # time ran out before the pair was proved
        return undecided
    return replace(_decided(undecided, False, None), near=outcome.point)


def _decided(undecided: BSet, verdict: bool, proof: Json | None) -> BSet:
    if proof is None:
        return replace(undecided, b_set=verdict, evidence="solver")
    problem = problem_json(undecided.game, undecided.target, undecided.player)
    certificate = certify("nonconvex", "b_set" if verdict else "not_b_set", problem, proof)
    return replace(undecided, b_set=verdict, evidence="certificate", certificate=certificate)


def _drawable(pair: FailingPair, game: Game) -> FailingPair:
    """The pair with its normal at about a quarter of the payoffs' range, so that its ball can be drawn."""
    spread = max(max(v) - min(v) for v in zip(*(g for row in game.payoffs for g in row))) or Fraction(1)
    size = simplest_between(spread / 5, spread / 3) / max(map(abs, pair.normal))
    return pair._replace(normal=tuple(size * entry for entry in pair.normal))
