"""A game and a union of pieces, with the geometry that every search on them shares."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

from exactgames.approach.nonconvex.atlas import Atlas
from exactgames.approach.nonconvex.bsets.gradients import by_gradients
from exactgames.approach.nonconvex.bsets.pairs import failure_at
from exactgames.approach.nonconvex.bsets.strata import FEW_PIECES, Strata
from exactgames.approach.nonconvex.conditions import inside
from exactgames.approach.nonconvex.questions import (
    ConvexQuestions,
    Failure,
    Holds,
    Refutation,
    supported_failure,
)
from exactgames.approach.nonconvex.result import Removal
from exactgames.checker.cones import TooManyRays
from exactgames.checker.games import Game
from exactgames.checker.pieces import Piece
from exactgames.checker.regions import Region
from exactgames.exact.polynomials import ring
from exactgames.exact.result import Json
from exactgames.exact.vectors import Vector
from exactgames.limits.deadline import Deadline
from exactgames.sets.polyhedron import Polyhedron
from exactgames.sets.target import Target
from exactgames.solvers.z3 import satisfy


class Empty:
    """The set has no point, so it is not a B-set."""


class Finding(NamedTuple):
    """A claim with its proof, or without one if it rests on Z3, and what a reader is shown."""

    claim: str
    proof: Json | None
    subset: Target | None = None
    removals: tuple[Removal, ...] = ()
    haven: Target | None = None

    @property
    def nature(self) -> Vector | None:
        """A fixed mix that excludes."""
        return self.removals[0].nature if self.claim == "excludable" and self.removals else None


Search = Iterator[Finding | None]
"""A search yields None after each short stretch of work, so that several can take turns."""


class Arena:
    """The row player of `game` aims at the union of `pieces`.

    Searches leave two things here: `failure`, a normal of the set without an answer, and `remaining`,
    polytopes outside which no B-set of the set has a point in the payoffs' convex hull.
    """

    def __init__(self, game: Game, pieces: Sequence[Piece], deadline: Deadline) -> None:
        self.game, self.pieces, self.deadline = game, pieces, deadline
        self.dimension = game.shape[2]
        self.is_polyhedral = not any(piece.polynomials for piece in pieces)
        self.questions = ConvexQuestions(game, deadline)
        self.payoffs = self.questions.payoffs
        self.failure: Failure | None = None
        self.remaining: Sequence[Region] | None = None

    def sooner(self, share: float, seconds: float = math.inf) -> "Arena":
        """The same problem, with a deadline after this share of the time that is left, or these seconds."""
        hurried = copy(self)
        hurried.deadline = self.deadline.within(min(seconds, self.deadline.remaining * share))
        hurried.questions = copy(self.questions)
        hurried.questions.deadline = hurried.deadline
        return hurried

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas.of_pieces(self.pieces, self.dimension, self.deadline)

    @cached_property
    def clipped(self) -> list[Region]:
        """Each piece within the bounds, without its polynomial constraints."""
        regions = []
        for region in self.atlas.regions:
            self.deadline.check()
            regions.append(region.cut(*self.payoffs.bounds))
        return regions

    @cached_property
    def cells(self) -> list[Region]:
        """Those of the clipped pieces that are not empty."""
        return [region for region in self.clipped if region.generators]

    def b_set_test(self) -> Holds | Failure | Empty | None:
        """Whether the set is a B-set. None is undecided."""
        if self.is_polyhedral:
            if self.is_visibly_empty():
                return Empty()
            try:
                return Strata(self.questions, self.atlas).test()
            except TooManyRays:
                return self._test_without_vertices()
        if not isinstance(answer := by_gradients(self.questions, self.pieces), Holds):
            return answer
        status = satisfy(inside(self.pieces, ring(self.dimension).gens()), self.deadline).status
        return answer if status == "sat" else Empty() if status == "unsat" else None

    def is_visibly_empty(self) -> bool:
        """Whether the affine constraints alone leave no point."""
        return all(Polyhedron(self.dimension, piece.inequalities).is_empty for piece in self.pieces)

    def _test_without_vertices(self) -> Holds | Failure | None:
        """With too many vertices to list, each piece may still be approachable, or fail where refuted."""
        answers = [self.questions.polyhedron(piece.inequalities) for piece in self.pieces]
        if len(answers) <= FEW_PIECES and all(isinstance(answer, Holds) for answer in answers):
            bare = [Region(piece.inequalities, ()) for piece in self.pieces]
            return Strata(self.questions, Atlas.of_regions(bare)).test()
        for piece, answer in zip(self.pieces, answers):
            if isinstance(answer, Refutation):
                alone = supported_failure(Polyhedron(self.dimension, piece.inequalities), answer)
                if alone and (failure := failure_at(self.questions, self.pieces, alone.point)):
                    return failure
        return None
